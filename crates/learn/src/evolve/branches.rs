//! Bringing guards, loops, timers and the other kinds of composite into a tree.

use drillmaster_behavior::ast::Composite;
use rand::Rng;
use rand::seq::IteratorRandom;

use crate::{Leaf, Leaves, Tree};

/// `tree` with one node put under a branch or turned into one, or with a branch taken out.
pub(crate) fn rebranched(tree: &Tree, leaves: &Leaves, random: &mut impl Rng) -> Tree {
    let Some(template) = leaves.heads().choose_stable(random) else { return tree.clone() };
    let number = random.random_range(0..tree.size());
    let node = match tree.nodes()[number] {
        Tree::Branch(_, children) if random.random_bool(0.5) => {
            Tree::Composite(Composite::Sequence, children.clone())
        }
        node => branched(node, leaves.draw(template, random), leaves),
    };
    tree.with_node(number, node)
}

/// A decorator goes above the node. Any other head takes the node's place, with its children.
pub(crate) fn branched(node: &Tree, head: Leaf, leaves: &Leaves) -> Tree {
    let children = match node {
        _ if leaves.is_decorator(head.template) => vec![node.clone()],
        Tree::Leaf(_) => vec![node.clone()],
        _ => node.children().to_vec(),
    };
    Tree::Branch(head, children)
}
