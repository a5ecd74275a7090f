//! Bloat control: removing nodes that make no difference to what a tree does.

use drillmaster_behavior::ast::Composite;

use crate::leaves::Role;
use crate::{Leaves, Tree};

/// `tree` without empty, unreachable and needlessly nested nodes. On every tick it takes the same
/// actions and returns the same status.
pub fn simplify(tree: &Tree, leaves: &Leaves) -> Tree {
    if let Tree::Branch(head, children) = tree {
        let children = match leaves.is_decorator(head.template) {
            // A decorator's children are a sequence.
            true => match simplify(&Tree::Composite(Composite::Sequence, children.clone()), leaves)
            {
                Tree::Composite(Composite::Sequence, children) => children,
                only => vec![only],
            },
            false => children.iter().map(|child| simplify(child, leaves)).collect(),
        };
        return tree.with_children(children);
    }
    let Tree::Composite(kind, children) = tree else { return tree.clone() };
    let mut kept: Vec<Tree> = Vec::new();
    for child in children {
        match simplify(child, leaves) {
            Tree::Composite(inner, grandchildren) if inner == *kind => kept.extend(grandchildren),
            child => kept.push(child),
        }
    }
    // A sequence goes on only after a success, and a selector only after a failure.
    let goes_on = *kind == Composite::Sequence;
    if let Some(last) = kept.iter().position(|child| !can_end(child, goes_on, leaves)) {
        kept.truncate(last + 1);
    }
    match <[Tree; 1]>::try_from(kept) {
        Ok([only]) => only,
        Err(kept) => Tree::Composite(*kind, kept),
    }
}

/// False only if `tree` can never end in success (or else in failure).
fn can_end(tree: &Tree, in_success: bool, leaves: &Leaves) -> bool {
    match tree {
        Tree::Leaf(leaf) => {
            in_success || leaves.role(leaf.template) != Role::Action { never_fails: true }
        }
        Tree::Branch(..) => true,
        Tree::Composite(kind, children) => {
            let mut children = children.iter().map(|child| can_end(child, in_success, leaves));
            match in_success == (*kind == Composite::Sequence) {
                true => children.all(|can| can),
                false => children.any(|can| can),
            }
        }
    }
}
