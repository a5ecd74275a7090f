//! Growing a tree by whole rules. A random subtree rarely has its conditions before its action, and
//! a few generations cannot wait for one that does.

use drillmaster_behavior::ast::Composite;
use rand::Rng;
use rand::seq::IteratorRandom;

use crate::{Leaves, Tree};

/// `tree` with a random exception before it: under one or two conditions, another action.
pub(super) fn with_exception(tree: Tree, leaves: &Leaves, random: &mut impl Rng) -> Tree {
    let conditions = random.random_range(1..=2);
    let wanted = std::iter::repeat_n(true, conditions).chain([false]);
    let rule = wanted.filter_map(|is_condition| leaf(is_condition, leaves, random)).collect();
    Tree::Composite(Composite::Selector, vec![Tree::Composite(Composite::Sequence, rule), tree])
}

/// An action, with one exception or two.
pub(super) fn random_rules(leaves: &Leaves, random: &mut impl Rng) -> Tree {
    let usual = leaf(false, leaves, random).expect("the leaves include an action");
    (0..random.random_range(1..=2)).fold(usual, |tree, _| with_exception(tree, leaves, random))
}

fn leaf(is_condition: bool, leaves: &Leaves, random: &mut impl Rng) -> Option<Tree> {
    let fitting = leaves.offered().filter(|&it| leaves.is_condition(it) == is_condition);
    let template = fitting.choose_stable(random)?;
    Some(Tree::Leaf(leaves.draw(template, random)))
}
