//! Ids for nodes that do not depend on where in the tree a node stands.

use std::fmt;

use super::{Expr, ExprKind, Node, NodeKind, Tree};

/// Names a node across edits, runs and machines.
///
/// It is a hash of the tree's name and the node's `@id`, or without one, of what a leaf says or
/// of a composite's kind and first child. Unmarked nodes that are alike in that are told apart by
/// their order. A node of a called tree has a different id for each call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NodeId(pub u64);

impl NodeId {
    /// The id that this node of a subtree has when the leaf `call` runs it.
    #[must_use]
    pub fn within(self, call: Self) -> Self {
        call.with_word(self.0.rotate_left(17))
    }

    pub(crate) fn with_word(self, word: u64) -> Self {
        let mixed = (self.0 ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self(mixed ^ (mixed >> 29))
    }

    pub(crate) fn with_text(self, text: &str) -> Self {
        let word = |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let start = self.with_word(text.len() as u64);
        text.as_bytes().chunks(8).fold(start, |id, bytes| id.with_word(word(bytes)))
    }

    pub(crate) fn with_expr(self, expr: &Expr) -> Self {
        let mut id = self;
        expr.visit(&mut |expr| {
            id = match &expr.kind {
                ExprKind::Number { value, unit } => id.with_word(unit.to_runtime(*value).to_bits()),
                ExprKind::Bool(value) => id.with_text(if *value { "true" } else { "false" }),
                ExprKind::Text(text) => id.with_text("\"").with_text(text),
                ExprKind::Call { name, arguments } => (arguments.iter())
                    .map(|argument| argument.name.as_deref().unwrap_or(""))
                    .fold(id.with_text(name), Self::with_text),
                ExprKind::Unary { operator, .. } => id.with_text("-").with_word(*operator as u64),
                ExprKind::Binary { operator, .. } => id.with_text(operator.symbol()),
            };
        });
        id
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:016x}", self.0)
    }
}

impl Tree {
    /// The id of each node, parents first, as [`Node::visit_nodes`] goes.
    pub fn node_ids(&self) -> Vec<NodeId> {
        let mut contents = Vec::with_capacity(self.root.size());
        let tree = self.version.iter().fold(NodeId(0).with_text(&self.name), |id, qualifier| {
            id.with_text(&qualifier.descriptor).with_text(&qualifier.value)
        });
        describe(&self.root, tree, &mut contents);
        contents.sort_unstable();
        let mut ids = vec![NodeId(0); contents.len()];
        for alike in contents.chunk_by(|a, b| a.0 == b.0) {
            for (occurrence, &(content, position)) in (0..).zip(alike) {
                ids[position] = content.with_word(occurrence);
            }
        }
        ids
    }
}

/// Lists the hash of each node with its position, and returns the hash of `node`.
fn describe(node: &Node, tree: NodeId, contents: &mut Vec<(NodeId, usize)>) -> NodeId {
    let position = contents.len();
    contents.push((tree, position));
    let mut first_child = None;
    for child in node.children() {
        first_child.get_or_insert(describe(child, tree, contents));
    }
    let content = match (node.id_mark().and_then(|mark| mark.argument.as_ref()), &node.kind) {
        (Some(name), _) => tree.with_text("@").with_text(name),
        (None, NodeKind::Composite { kind, .. }) => {
            first_child.unwrap_or(tree).with_text(kind.keyword())
        }
        (None, NodeKind::Control { kind, .. }) => {
            first_child.unwrap_or(tree).with_text(kind.keyword())
        }
        (None, NodeKind::Network { .. }) => tree.with_text("network"),
        (None, NodeKind::Task { .. }) => tree.with_text("task"),
        (None, NodeKind::State { name, .. }) => tree.with_text("state").with_text(name),
        (None, NodeKind::Leaf(expr)) => tree.with_expr(expr),
        (None, NodeKind::Set { variable, value }) => {
            tree.with_text("=").with_text(variable).with_expr(value)
        }
    };
    contents[position].0 = content;
    content
}
