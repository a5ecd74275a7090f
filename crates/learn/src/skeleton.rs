//! The file that learning fills in: features, other trees, and the one part that is searched.

use drillmaster_behavior::ast::{self, Composite, Expr, File, Item, Node, NodeKind, Parameter};
use drillmaster_behavior::{
    Behavior, Diagnostic, Dimension, Expression, Type, Vocabulary, compile,
};
use drillmaster_world::TARGET;

use crate::error::{LearnError, Result};

/// A file with one open part.
#[derive(Clone, Debug)]
pub struct Skeleton {
    /// Without `body` and `individual` blocks.
    file: File,
    /// The index of the item that has the open part.
    item: usize,
    /// The way down to it from that tree's root, by child.
    path: Vec<usize>,
    is_users: bool,
}

impl Skeleton {
    /// A new tree, to be learned whole, that may use these features.
    pub fn blank(features: Vec<ast::Feature>) -> Self {
        let target = vec![Parameter::new(TARGET, Type::entity())];
        let tree = ast::Tree::new("learned", target, Node::leaf(Expr::bool(true)));
        let mut items: Vec<Item> = features.into_iter().map(Item::Feature).collect();
        items.push(Item::Tree(tree));
        Self { item: items.len() - 1, file: File { items }, path: Vec::new(), is_users: false }
    }

    /// The user's own behavior. The open part is the node marked `@learn`, or else the first tree.
    pub fn around(mut file: File) -> Result<Self> {
        file.items.retain(|item| !matches!(item, Item::Block(_)));
        let trees = file.items.iter().enumerate().filter_map(|(index, item)| match item {
            Item::Tree(tree) => Some((index, tree)),
            _ => None,
        });
        let (mut first, mut marked) = (None, Vec::new());
        for (item, tree) in trees {
            first.get_or_insert((item, Vec::new()));
            find_marked(&tree.root, &mut Vec::new(), &mut |path| {
                marked.push((item, path.to_vec()))
            });
        }
        if marked.len() > 1 {
            return Err(LearnError::Input(format!(
                "{} nodes are marked `@learn`; mark one, or mark none and put `@locked` on the parts to keep",
                marked.len()
            )));
        }
        let (item, path) =
            marked.pop().or(first).ok_or(LearnError::Input("the file has no tree".into()))?;
        Ok(Self { file, item, path, is_users: true })
    }

    fn tree(&self) -> &ast::Tree {
        match &self.file.items[self.item] {
            Item::Tree(tree) => tree,
            _ => unreachable!("the open part is in a tree"),
        }
    }

    /// What the user wrote in the open part.
    pub fn users_part(&self) -> Option<&Node> {
        let part = self.path.iter().fold(&self.tree().root, |node, &child| &node.children()[child]);
        self.is_users.then_some(part)
    }

    /// Whether the open part is the whole of the tree that entities run.
    pub(crate) fn is_whole(&self) -> bool {
        self.path.is_empty() && self.is_in_entry()
    }

    pub(crate) fn is_in_entry(&self) -> bool {
        self.entry().name == self.tree().name
    }

    pub(crate) fn entry(&self) -> &ast::Tree {
        self.file.trees().next().expect("a skeleton has a tree")
    }

    /// The file with `part` in its open part, and further parameters on that tree.
    pub(crate) fn filled(&self, part: Node, parameters: &[Parameter]) -> File {
        let mut file = self.file.clone();
        if let Item::Tree(tree) = &mut file.items[self.item] {
            tree.parameters.extend_from_slice(parameters);
            let mut node = &mut tree.root;
            for &child in &self.path {
                node = &mut node.children_mut().expect("the path goes through composites")[child];
            }
            *node = part;
        }
        file
    }

    pub(crate) fn compile(
        &self,
        part: Node,
        vocabulary: &Vocabulary,
    ) -> Result<Behavior, Vec<Diagnostic>> {
        compile(&self.filled(part, &[]), None, vocabulary)
    }

    /// Compiles `part` as a behavior of its own, whose only parameter is the target.
    pub(crate) fn compile_alone(&self, part: Node, vocabulary: &Vocabulary) -> Option<Behavior> {
        Self::blank(self.file.features().cloned().collect()).compile(part, vocabulary).ok()
    }

    /// Compiles an expression over the target and, if it has a dimension, one number called `slot`.
    pub(crate) fn expression(
        &self,
        expr: &Expr,
        slot: Option<Dimension>,
        vocabulary: &Vocabulary,
    ) -> Option<Expression> {
        let slot = Type::Number(slot.unwrap_or(Dimension::NONE));
        let parameters = [Parameter::new(TARGET, Type::entity()), Parameter::new("slot", slot)];
        Expression::compile(expr, &parameters, &self.file, vocabulary).ok()
    }

    /// What `expr` measures, if it is a number.
    pub(crate) fn dimension_of(&self, expr: &Expr, vocabulary: &Vocabulary) -> Option<Dimension> {
        match self.expression(expr, None, vocabulary)?.ty() {
            Type::Number(dimension) => Some(*dimension),
            _ => None,
        }
    }

    pub(crate) fn calls_tree(&self, name: &str) -> bool {
        name != &*self.tree().name && self.file.tree(name).is_some()
    }

    /// Whether the file gives `name` a meaning in the open part.
    pub(crate) fn defines(&self, name: &str) -> bool {
        let variables = self.file.blackboards().flat_map(|blackboard| &blackboard.variables);
        self.tree().parameters.iter().chain(variables).any(|parameter| &*parameter.name == name)
            || self.file.features().any(|feature| &*feature.name == name)
            || self.calls_tree(name)
    }
}

fn find_marked(node: &Node, path: &mut Vec<usize>, found: &mut impl FnMut(&[usize])) {
    if node.has_mark("learn") {
        found(path);
    }
    for (index, child) in node.children().iter().enumerate() {
        path.push(index);
        find_marked(child, path, found);
        path.pop();
    }
}

/// The kind of a node that is a resuming sequence or selector, which the search knows how to breed.
pub(crate) fn plain_composite(node: &Node) -> Option<Composite> {
    match node.kind {
        NodeKind::Composite {
            kind: kind @ (Composite::Sequence | Composite::Selector), ..
        } => Some(kind),
        _ => None,
    }
}
