//! Random trees, crossover, and the seven mutations of Berthling-Hansen and Morch.

use drillmaster_behavior::ast::Composite;
use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};
use serde::{Deserialize, Serialize};

use crate::{Leaf, Leaves, Tree};

/// The sizes of the subtree that [`Mutation::AddSubtree`] adds.
const ADDED_SIZES: std::ops::RangeInclusive<usize> = 3..=5;

/// A way to change one tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mutation {
    /// Inserts a random leaf anywhere.
    AddLeaf,
    /// Inserts a small random tree anywhere.
    AddSubtree,
    /// Removes a node with all below it.
    RemoveSubtree,
    /// Has two children of one composite change places.
    SwapSiblings,
    /// Keeps only one of the subtrees.
    ReplaceWithSubtree,
    /// Turns a sequence into a selector or back, or a leaf into any other.
    ReplaceNode,
    /// Draws one or more of a leaf's numbers again.
    RandomizeParameters,
}

/// How often a mutation is chosen: in proportion to `weight` × `factor` ^ epoch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MutationWeight {
    /// Which one.
    pub mutation: Mutation,
    /// At epoch 0.
    pub weight: f64,
    /// Per epoch.
    pub factor: f64,
}

impl MutationWeight {
    /// The thesis's. Its table gives 0.995 to adding a leaf, but its text to adding a subtree.
    pub const THESIS: [Self; 7] = [
        Self::new(Mutation::AddLeaf, 1.0),
        Self::new(Mutation::AddSubtree, 0.995),
        Self::new(Mutation::RemoveSubtree, 1.0),
        Self::new(Mutation::SwapSiblings, 1.0),
        Self::new(Mutation::ReplaceWithSubtree, 0.99),
        Self::new(Mutation::ReplaceNode, 1.0),
        Self::new(Mutation::RandomizeParameters, 1.02),
    ];

    const fn new(mutation: Mutation, factor: f64) -> Self {
        Self { mutation, weight: 1.0, factor }
    }

    /// Draws one of the mutations that apply to `tree`, if any has a weight.
    pub fn choose(
        weights: &[Self],
        epoch: usize,
        tree: &Tree,
        random: &mut impl Rng,
    ) -> Option<Mutation> {
        let usable =
            || weights.iter().filter(|entry| entry.weight > 0.0 && entry.mutation.applies_to(tree));
        // In logarithms, because a factor of 1.02 overflows after 36,000 epochs.
        let logarithm =
            |entry: &Self| libm::log(entry.weight) + epoch as f64 * libm::log(entry.factor);
        let greatest = usable().map(logarithm).fold(f64::NEG_INFINITY, f64::max);
        let shares: Vec<_> = usable()
            .map(|entry| (entry.mutation, libm::exp(logarithm(entry) - greatest)))
            .collect();
        shares.choose_weighted(random, |share| share.1).ok().map(|share| share.0)
    }
}

impl Mutation {
    fn suits(self, number: usize, node: &Tree) -> bool {
        match self {
            Self::AddLeaf | Self::AddSubtree => number == 0 || node.as_leaf().is_none(),
            Self::RemoveSubtree | Self::ReplaceWithSubtree => number > 0,
            Self::SwapSiblings => node.children().len() > 1,
            Self::ReplaceNode => true,
            Self::RandomizeParameters => node.numbers().is_some_and(|leaf| !leaf.values.is_empty()),
        }
    }

    /// Whether `tree` has a node that this mutation can change.
    pub fn applies_to(self, tree: &Tree) -> bool {
        tree.nodes().into_iter().enumerate().any(|(number, node)| self.suits(number, node))
    }

    /// A changed copy of `tree`; unchanged if this mutation does not apply.
    pub fn apply(self, tree: &Tree, leaves: &Leaves, random: &mut impl Rng) -> Tree {
        let nodes = tree.nodes();
        let suitable: Vec<usize> =
            (0..nodes.len()).filter(|&number| self.suits(number, nodes[number])).collect();
        let Some(&number) = suitable.choose(random) else { return tree.clone() };
        let mut node = nodes[number].clone();
        match (self, &mut node) {
            (Self::ReplaceWithSubtree, _) => return node,
            (Self::RemoveSubtree, _) => {
                return without(tree, nodes[number]).unwrap_or_else(|| tree.clone());
            }
            (Self::AddLeaf, _) => node = inserting(node, random_tree(1, leaves, random), random),
            (Self::AddSubtree, _) => {
                let added = random_tree(random.random_range(ADDED_SIZES), leaves, random);
                node = inserting(node, added, random);
            }
            (Self::SwapSiblings, Tree::Composite(_, children) | Tree::Branch(_, children)) => {
                let pair = rand::seq::index::sample(random, children.len(), 2);
                children.swap(pair.index(0), pair.index(1));
            }
            (Self::ReplaceNode, Tree::Composite(kind, _)) => *kind = opposite(*kind),
            (Self::ReplaceNode, Tree::Leaf(leaf)) => *leaf = random_leaf(leaves, random),
            (Self::ReplaceNode, Tree::Branch(_, children)) => {
                node = Tree::Composite(random_kind(random), std::mem::take(children));
            }
            (Self::RandomizeParameters, Tree::Leaf(leaf) | Tree::Branch(leaf, _)) => {
                let (drawn, count) = (leaves.draw(leaf.template, random), leaf.values.len());
                let changed = random.random_range(1..=count);
                for slot in rand::seq::index::sample(random, count, changed) {
                    leaf.values[slot] = drawn.values[slot];
                }
            }
            (Self::SwapSiblings | Self::RandomizeParameters, _) => {
                unreachable!("the node suits the mutation")
            }
        }
        tree.with_node(number, node)
    }
}

/// A copy of `first` with a random subtree replaced by one of `second`. A tree crossed with itself
/// has two of its subtrees change places, where neither holds the other.
pub fn crossover(first: &Tree, second: &Tree, random: &mut impl Rng) -> Tree {
    let (own, donated) = (first.nodes(), second.nodes());
    let (a, b) = (random.random_range(0..own.len()), random.random_range(0..donated.len()));
    let (earlier, later) = (a.min(b), a.max(b));
    if first == second && earlier + own[earlier].size() <= later {
        return first.with_node(later, own[earlier].clone()).with_node(earlier, own[later].clone());
    }
    first.with_node(a, donated[b].clone())
}

/// A tree of `size` nodes in which every composite has at least two children; a leaf below 3.
pub fn random_tree(size: usize, leaves: &Leaves, random: &mut impl Rng) -> Tree {
    grow(size, random_kind(random), leaves, random)
}

fn grow(size: usize, kind: Composite, leaves: &Leaves, random: &mut impl Rng) -> Tree {
    if size < 3 {
        return Tree::Leaf(random_leaf(leaves, random));
    }
    let (mut children, mut left) = (Vec::new(), size - 1);
    while left > 0 {
        let most = if children.is_empty() { left - 1 } else { left };
        let share =
            if most >= 3 && random.random_bool(0.5) { random.random_range(3..=most) } else { 1 };
        children.push(grow(share, opposite(kind), leaves, random));
        left -= share;
    }
    Tree::Composite(kind, children)
}

fn random_leaf(leaves: &Leaves, random: &mut impl Rng) -> Leaf {
    let template = leaves.offered().choose_stable(random).expect("some leaf is offered");
    leaves.draw(template, random)
}

fn random_kind(random: &mut impl Rng) -> Composite {
    if random.random_bool(0.5) { Composite::Sequence } else { Composite::Selector }
}

fn opposite(kind: Composite) -> Composite {
    if kind == Composite::Sequence { Composite::Selector } else { Composite::Sequence }
}

/// `parent` with one more child. A lone leaf first gets a composite above it.
fn inserting(parent: Tree, added: Tree, random: &mut impl Rng) -> Tree {
    let parent = match parent {
        Tree::Leaf(_) => Tree::Composite(random_kind(random), vec![parent]),
        _ => parent,
    };
    let mut children = parent.children().to_vec();
    children.insert(random.random_range(0..=children.len()), added);
    parent.with_children(children)
}

/// `tree` without each of its subtrees in turn.
pub(crate) fn removals(tree: &Tree) -> Vec<Tree> {
    tree.nodes().into_iter().filter_map(|node| without(tree, node)).collect()
}

/// `tree` without its node `removed`, and without the composites that this leaves empty.
fn without(tree: &Tree, removed: &Tree) -> Option<Tree> {
    match tree {
        _ if std::ptr::eq(tree, removed) => None,
        Tree::Leaf(_) => Some(tree.clone()),
        Tree::Composite(_, children) | Tree::Branch(_, children) => {
            let kept: Vec<Tree> =
                children.iter().filter_map(|child| without(child, removed)).collect();
            (!kept.is_empty()).then(|| tree.with_children(kept))
        }
    }
}
