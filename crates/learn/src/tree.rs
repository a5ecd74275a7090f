//! The trees that the search breeds: composites over leaves drawn from [`Leaves`](crate::Leaves).

use drillmaster_behavior::ast::Composite;

/// One of the [`Leaves`](crate::Leaves), with a number in each of its slots.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaf {
    /// Its index among the leaves.
    pub template: usize,
    /// One per slot, in the unit that the slot is written in.
    pub values: Vec<f64>,
}

/// A behavior tree, or a part of one. Nodes are numbered from 0, parents first.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Tree {
    /// A sequence or selector.
    Composite(Composite, Vec<Tree>),
    /// Any other node with children, such as a guard or a timeout: its head, and those.
    Branch(Leaf, Vec<Tree>),
    /// A condition, an action, or a part of the user's tree that the search cannot look into.
    Leaf(Leaf),
}

impl Tree {
    /// The number of nodes, each leaf counting as one.
    pub fn size(&self) -> usize {
        1 + self.children().iter().map(Self::size).sum::<usize>()
    }

    /// The nodes directly below.
    pub fn children(&self) -> &[Self] {
        match self {
            Self::Composite(_, children) | Self::Branch(_, children) => children,
            Self::Leaf(_) => &[],
        }
    }

    pub(crate) fn children_mut(&mut self) -> Option<&mut Vec<Self>> {
        match self {
            Self::Composite(_, children) | Self::Branch(_, children) => Some(children),
            Self::Leaf(_) => None,
        }
    }

    /// This kind of node with other children. A leaf stays as it is.
    pub(crate) fn with_children(&self, children: Vec<Self>) -> Self {
        match self {
            Self::Composite(kind, _) => Self::Composite(*kind, children),
            Self::Branch(head, _) => Self::Branch(head.clone(), children),
            Self::Leaf(_) => self.clone(),
        }
    }

    /// This node if it is a leaf, or its head if it is a branch.
    pub(crate) fn numbers(&self) -> Option<&Leaf> {
        match self {
            Self::Leaf(leaf) | Self::Branch(leaf, _) => Some(leaf),
            Self::Composite(..) => None,
        }
    }

    /// This node, if it is a leaf.
    pub fn as_leaf(&self) -> Option<&Leaf> {
        match self {
            Self::Leaf(leaf) => Some(leaf),
            Self::Composite(..) | Self::Branch(..) => None,
        }
    }

    /// Every node, by number.
    pub fn nodes(&self) -> Vec<&Self> {
        let (mut nodes, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            nodes.push(node);
            pending.extend(node.children().iter().rev());
        }
        nodes
    }

    /// The node with this number.
    ///
    /// # Panics
    /// If there is none.
    pub fn node_mut(&mut self, mut number: usize) -> &mut Self {
        if number == 0 {
            return self;
        }
        number -= 1;
        if let Some(children) = self.children_mut() {
            for child in children {
                match number.checked_sub(child.size()) {
                    Some(rest) => number = rest,
                    None => return child.node_mut(number),
                }
            }
        }
        panic!("the tree has no such node")
    }

    /// A copy in which the node with this number is `replacement`.
    #[must_use]
    pub fn with_node(&self, number: usize, replacement: Self) -> Self {
        let mut tree = self.clone();
        *tree.node_mut(number) = replacement;
        tree
    }

    /// The leaves and the heads of branches, from left to right.
    pub fn leaves(&self) -> impl Iterator<Item = &Leaf> {
        self.nodes().into_iter().filter_map(Self::numbers)
    }

    /// Visits those in the same order, to change them.
    pub fn change_leaves(&mut self, change: &mut impl FnMut(&mut Leaf)) {
        if let Self::Leaf(leaf) | Self::Branch(leaf, _) = self {
            change(leaf);
        }
        self.children_mut().into_iter().flatten().for_each(|child| child.change_leaves(change));
    }
}
