use drillmaster_behavior::ast::Composite;
use drillmaster_behavior::{ActionId, Call, Host, ObservationId, Status};
use drillmaster_sim::OpenGround;
use drillmaster_world::Simulator;
use rand::Rng;

use super::*;
use crate::numeric::seeded;
use crate::{Leaf, Leaves, Skeleton, THESIS_LEAVES, Tree};

/// The thesis's leaves, and an action that can fail.
fn leaves() -> Leaves {
    let texts: Vec<String> =
        THESIS_LEAVES.into_iter().chain(["move_away(target_speed)"]).map(str::to_owned).collect();
    Leaves::parse(&texts, &Skeleton::blank(Vec::new()), &crate::Words::of(&OpenGround::default()))
        .unwrap()
}

/// Any shape at all: empty composites, single children, and a kind within its own kind.
fn bloated(depth: usize, leaves: &Leaves, random: &mut impl Rng) -> Tree {
    if depth == 0 || random.random_bool(0.35) {
        return Tree::Leaf(leaves.draw(random.random_range(0..6), random));
    }
    let kind = if random.random_bool(0.5) { Composite::Sequence } else { Composite::Selector };
    Tree::Composite(
        kind,
        (0..random.random_range(0..4)).map(|_| bloated(depth - 1, leaves, random)).collect(),
    )
}

/// Answers by chance, but alike for one question at one tick, and notes every action.
struct Dice {
    tick: u64,
    may_fail: ActionId,
    log: Vec<(u64, ActionId, bool)>,
}

impl Host for Dice {
    fn now(&self) -> f64 {
        self.tick as f64
    }

    fn observe(&mut self, id: ObservationId, arguments: &[f64]) -> f64 {
        f64::from(seeded(self.tick, arguments[0].to_bits() ^ u64::from(id.0)).random_bool(0.5))
    }

    fn act(&mut self, id: ActionId, _: &[f64], call: Call<'_>) -> Status {
        self.log.push((self.tick, id, call.starting));
        match call.starting {
            true => Status::Running,
            false if id == self.may_fail && self.tick.is_multiple_of(3) => Status::Failure,
            false => Status::Success,
        }
    }

    fn halt(&mut self, _: ActionId) {
        panic!("resuming composites never halt");
    }
}

#[test]
fn bloat_control_never_changes_what_a_tree_does() {
    let (leaves, ground, mut removed) = (leaves(), OpenGround::default(), 0);
    let trace = |tree: &Tree| {
        let behavior =
            Skeleton::blank(Vec::new()).compile(leaves.node(tree), ground.vocabulary()).unwrap();
        let may_fail = ground.vocabulary().find_action("move_away").unwrap();
        let (mut state, mut dice) =
            (behavior.new_state(), Dice { tick: 0, may_fail, log: Vec::new() });
        let tick = |tick| {
            dice.tick = tick;
            behavior.tick(&mut state, &mut dice)
        };
        ((0..40).map(tick).collect::<Vec<Status>>(), dice.log)
    };
    for seed in 0..500 {
        let tree = bloated(4, &leaves, &mut seeded(seed, 0));
        let simple = simplify(&tree, &leaves);
        assert_eq!(trace(&tree), trace(&simple), "seed {seed}");
        assert_eq!(simplify(&simple, &leaves), simple, "seed {seed}");
        removed += tree.size() - simple.size();
    }
    assert!(removed > 1000, "only {removed} nodes were removed");
}

fn leaf(template: usize, values: &[f64]) -> Tree {
    Tree::Leaf(Leaf { template, values: values.to_vec() })
}

#[test]
fn empty_unreachable_and_nested_nodes_go() {
    let (go, wait, near) = (leaf(0, &[]), leaf(2, &[]), leaf(3, &[30.0]));
    let selector = |children: &[Tree]| Tree::Composite(Composite::Selector, children.to_vec());
    let wrapped = Tree::Composite(Composite::Sequence, vec![go.clone()]);
    let tree = selector(&[selector(&[]), selector(&[near.clone(), wrapped]), wait]);
    assert_eq!(simplify(&tree, &leaves()), selector(&[near, go]));
}

#[test]
fn each_mutation_makes_its_own_kind_of_change() {
    let leaves = leaves();
    let sorted = |tree: &Tree| {
        let mut templates: Vec<usize> = tree.leaves().map(|leaf| leaf.template).collect();
        templates.sort_unstable();
        templates
    };
    for MutationWeight { mutation, .. } in MutationWeight::THESIS {
        let mut changes = 0;
        for seed in 0..100 {
            let random = &mut seeded(seed, 0);
            let parent = random_tree(9, &leaves, random);
            let child = mutation.apply(&parent, &leaves, random);
            let is_right = match mutation {
                Mutation::AddLeaf => child.size() == 10,
                Mutation::AddSubtree => (12..=14).contains(&child.size()),
                Mutation::RemoveSubtree => child.size() < 9,
                Mutation::ReplaceWithSubtree => parent.nodes()[1..].contains(&&child),
                Mutation::ReplaceNode => child.size() == 9,
                Mutation::SwapSiblings | Mutation::RandomizeParameters => {
                    child.size() == 9 && sorted(&child) == sorted(&parent)
                }
            };
            assert!(is_right && parent.size() == 9, "{mutation:?}, seed {seed}");
            assert!(
                child
                    .leaves()
                    .flat_map(|leaf| &leaf.values)
                    .all(|value| (1.0..=45.0).contains(value))
            );
            changes += usize::from(child != parent);
        }
        assert!(changes > 75, "{mutation:?} changed {changes} of 100");
    }
}

#[test]
fn mutations_are_chosen_by_weight_times_factor_to_the_epoch() {
    let tree = Tree::Composite(Composite::Selector, vec![leaf(3, &[30.0]), leaf(0, &[])]);
    let random = &mut seeded(1, 0);
    let drawn: Vec<_> = (0..20_000)
        .filter_map(|_| MutationWeight::choose(&MutationWeight::THESIS, 100, &tree, random))
        .collect();
    // 0.995, 0.99 and 1.02 to the hundredth power; the other four stay at 1.
    let weights = [
        (Mutation::AddLeaf, 1.0),
        (Mutation::AddSubtree, 0.606),
        (Mutation::ReplaceWithSubtree, 0.366),
        (Mutation::RandomizeParameters, 7.245),
    ];
    for (mutation, weight) in weights {
        let share = drawn.iter().filter(|&&own| own == mutation).count() as f64 / 20_000.0;
        assert!((share - weight / 12.217).abs() < 0.008, "{mutation:?}: {share}");
    }
}

#[test]
fn a_tree_crossed_with_itself_can_have_two_subtrees_change_places() {
    let tree = |order: [usize; 3]| {
        Tree::Composite(Composite::Sequence, order.map(|template| leaf(template, &[])).to_vec())
    };
    let children: Vec<Tree> = (0..200)
        .map(|seed| crossover(&tree([0, 1, 2]), &tree([0, 1, 2]), &mut seeded(seed, 0)))
        .collect();
    assert!(children.contains(&tree([2, 1, 0])));
    assert!(!children.contains(&tree([2, 1, 2])));
}
