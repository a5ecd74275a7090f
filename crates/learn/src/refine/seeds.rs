//! The candidates that refinement starts from.

use drillmaster_behavior::Dimension;
use drillmaster_behavior::ast::Composite;
use drillmaster_world::{Body, Setting};
use rand::Rng;

use crate::calibrate::brisk_speed;
use crate::evolve::branched;
use crate::leaves::Role;
use crate::numeric::{gaussian, to_digits};
use crate::{Candidate, Study, Tree, simplify};

/// Random forms of each action to try for a start.
const DRAWS: usize = 6;

/// The induced trees. Where the user's own tree surrounds the open part or has locked parts, they
/// are taken apart and tried in every place of it.
pub(super) fn induced(study: &Study<'_>) -> Vec<Candidate> {
    let Some(induction) = study.induction() else { return Vec::new() };
    let has_locks = study
        .start()
        .is_some_and(|start| start.leaves().any(|leaf| is_locked(leaf.template, study)));
    let trees = match study.start().filter(|_| has_locks || !study.skeleton().is_whole()) {
        None => induction.trees.clone(),
        Some(start) => {
            let donors: Vec<Tree> = [&induction.refitted]
                .into_iter()
                .chain(&induction.trees)
                .flat_map(pieces)
                .collect();
            let is_free = |node: &Tree| !node.leaves().any(|leaf| is_locked(leaf.template, study));
            let places: Vec<usize> = (start.nodes().into_iter().enumerate())
                .filter(|(_, node)| is_free(node))
                .map(|(number, _)| number)
                .collect();
            donors
                .iter()
                .flat_map(|donor| places.iter().map(|&place| start.with_node(place, donor.clone())))
                .collect()
        }
    };
    trees
        .iter()
        .map(|tree| Candidate { tree: simplify(tree, study.leaves()), body: study.body() })
        .collect()
}

/// `parent` with each kind of branch that the leaves offer, in a few forms: at each of its nodes,
/// and around an action that goes before it. No rule that is induced has one.
pub(super) fn with_branches(
    parent: &Candidate,
    study: &Study<'_>,
    random: &mut impl Rng,
) -> Vec<Candidate> {
    let (leaves, mut trees) = (study.leaves(), Vec::new());
    for template in leaves.heads() {
        for _ in 0..(DRAWS * leaves.template(template).slots().len()).max(1) {
            let head = leaves.draw(template, random);
            for (number, node) in parent.tree.nodes().into_iter().enumerate() {
                trees.push(parent.tree.with_node(number, branched(node, head.clone(), leaves)));
            }
            for action in leaves.actions() {
                let first =
                    Tree::Branch(head.clone(), vec![Tree::Leaf(leaves.draw(action, random))]);
                trees.push(Tree::Composite(Composite::Selector, vec![first, parent.tree.clone()]));
            }
        }
    }
    trees.iter().map(|tree| Candidate { tree: simplify(tree, leaves), body: parent.body }).collect()
}

fn is_locked(template: usize, study: &Study<'_>) -> bool {
    study.leaves().role(template) == Role::Locked
}

/// Every subtree, and every composite without its last child: rules without their default, and
/// guards without their action.
fn pieces(tree: &Tree) -> Vec<Tree> {
    let shortened = |node: &Tree| match node {
        Tree::Composite(kind, children) => {
            Some(Tree::Composite(*kind, children[..children.len() - 1].to_vec()))
        }
        Tree::Leaf(_) | Tree::Branch(..) => None,
    };
    tree.nodes()
        .into_iter()
        .flat_map(|node| [Some(node.clone()), shortened(node)])
        .flatten()
        .collect()
}

/// Each action by itself, in a few forms. People respond smoothly, and often one `follow` is all
/// that there is to find; its body then has a lag and no other limits, for tuning to fit.
pub(super) fn lone_actions(study: &Study<'_>, random: &mut impl Rng) -> Vec<Candidate> {
    let leaves = study.leaves();
    let mut body = study.body();
    for setting in [
        Setting::MaxSpeed,
        Setting::Acceleration,
        Setting::Braking,
        Setting::TurnRate,
        Setting::TurnRadius,
        Setting::Step,
        Setting::Delay,
        Setting::Window,
    ] {
        if study.is_open(setting) {
            body.set(setting, Body::default().get(setting));
        }
    }
    if study.is_open(Setting::Cadence) {
        body.ticks_per_decision = 1;
    }
    if study.is_open(Setting::Speed) {
        body.speed = to_digits(brisk_speed(study.episodes()), 2);
    }
    if study.is_open(Setting::Lag) {
        body.lag = 0.5 * body.tick.max(1.0);
    }
    let mut candidates = Vec::new();
    for template in leaves.actions() {
        let slots = leaves.template(template).slots();
        let mut forms: Vec<_> =
            (0..(DRAWS * slots.len()).max(1)).map(|_| leaves.draw(template, random)).collect();
        // Ranges of lengths and times are generous, and the truth is mostly in their lower part.
        for form in forms.iter_mut().step_by(2) {
            form.values
                .iter_mut()
                .zip(slots)
                .filter(|(_, slot)| slot.unit.dimension() != Dimension::SPEED)
                .for_each(|(value, slot)| {
                    *value = to_digits(slot.low + (*value - slot.low) / 3.0, 4)
                });
        }
        candidates.extend(forms.into_iter().map(|leaf| Candidate { tree: Tree::Leaf(leaf), body }));
    }
    candidates
}

/// `tree` with one action split in two by a random condition. The new tree does the same as the
/// old until one of the two is changed, so a search can grow a rule without first getting worse.
pub(super) fn split_action(tree: &Tree, study: &Study<'_>, random: &mut impl Rng) -> Tree {
    use rand::seq::{IndexedRandom, IteratorRandom};
    let (leaves, nodes) = (study.leaves(), tree.nodes());
    let is_action = |number: &usize| {
        nodes[*number]
            .as_leaf()
            .is_some_and(|leaf| matches!(leaves.role(leaf.template), Role::Action { .. }))
    };
    let actions: Vec<usize> = (0..nodes.len()).filter(is_action).collect();
    let condition =
        leaves.offered().filter(|&template| leaves.is_threshold(template)).choose_stable(random);
    let (Some(&number), Some(condition)) = (actions.choose(random), condition) else {
        return tree.clone();
    };
    let mut variant = nodes[number].clone();
    variant.change_leaves(&mut |leaf| {
        for (value, slot) in leaf.values.iter_mut().zip(leaves.template(leaf.template).slots()) {
            *value = to_digits(*value * libm::exp(0.25 * gaussian(random)), 4)
                .clamp(slot.low, slot.high);
        }
    });
    let branch = Tree::Composite(
        Composite::Sequence,
        vec![Tree::Leaf(leaves.draw(condition, random)), variant],
    );
    tree.with_node(
        number,
        Tree::Composite(Composite::Selector, vec![branch, nodes[number].clone()]),
    )
}
