//! Choosing among finalists by what they do on the held-out stretches.

use drillmaster_world::Setting;

use crate::knobs::is_limiting;
use crate::{Candidate, Scored};

/// The share of the held-out error that a more complex tree must save. Stretches of the same runs
/// cannot show what complexity costs in a run at another pace, so a slight gain is not worth it.
const LEAST_GAIN: f64 = 0.05;
/// The share that each further node must save besides.
const GAIN_PER_NODE: f64 = 0.01;
/// How many times better a tree must be for its gain to need no test.
const BEYOND_DOUBT: f64 = 3.0;

/// Nodes, then numbers, then how late its leaves are listed.
fn complexity(scored: &Scored) -> (usize, usize, usize) {
    let Candidate { tree, body } = &scored.candidate;
    let limits = Setting::ALL.into_iter().filter(|&setting| is_limiting(body, setting)).count();
    let numbers = limits + tree.leaves().map(|leaf| leaf.values.len()).sum::<usize>();
    (scored.nodes, numbers, tree.leaves().map(|leaf| leaf.template).sum())
}

fn held_out(scored: &Scored) -> f64 {
    scored.score.held_out_error().unwrap_or(scored.score.training_error())
}

/// The best of `incumbent` and `challengers`, never worse on the held-out stretches than the first.
/// `trust` gives the margin that protects a candidate which decides as the subjects were seen to.
pub(super) fn choose(
    incumbent: Scored,
    challengers: &[Scored],
    trust: impl Fn(&Scored) -> Option<f64>,
) -> Scored {
    let mut challengers: Vec<&Scored> = challengers.iter().collect();
    challengers.sort_by(|a, b| {
        complexity(a)
            .cmp(&complexity(b))
            .then(a.score.training_error().total_cmp(&b.score.training_error()))
    });
    let mut best = &incumbent;
    for challenger in challengers {
        let (own, other) = (challenger.score.training_error(), best.score.training_error());
        let displaces = if let (Some(margin), None) = (trust(best), trust(challenger)) {
            margin * held_out(challenger) < held_out(best) && margin * own < other
        } else if complexity(challenger) < complexity(best)
            || complexity(challenger) == complexity(best) && trust(best).is_none()
        {
            held_out(challenger) <= held_out(best) && own <= 1.02 * other
        } else {
            own < other && is_clearly_better(challenger, best)
        };
        if displaces {
            best = challenger;
        }
    }
    best.clone()
}

/// The best of some lone actions, earlier ones preferred, on training and held-out data together.
/// A few numbers cannot overfit, and the held-out quarter alone is too little to tell them apart.
pub(super) fn best_overall(lone_actions: &[Scored]) -> Option<&Scored> {
    let overall = |scored: &Scored| 0.75 * scored.score.training_error() + 0.25 * held_out(scored);
    lone_actions.iter().reduce(|best, other| {
        if overall(other) < (1.0 - LEAST_GAIN) * overall(best) { other } else { best }
    })
}

/// Whether `challenger` gains enough for its size, and more than chance would among the blocks.
pub(super) fn is_clearly_better(challenger: &Scored, incumbent: &Scored) -> bool {
    let gain = held_out(incumbent) - held_out(challenger);
    let added = challenger.nodes.saturating_sub(incumbent.nodes) as f64;
    let gains = || {
        incumbent.score.held_out.iter().zip(&challenger.score.held_out).map(|(old, new)| old - new)
    };
    let blocks = gains().count() as f64;
    let variance =
        gains().map(|own| (own - gain) * (own - gain)).sum::<f64>() / (blocks - 1.0).max(1.0);
    let is_beyond_chance = gain * gain * blocks.max(1.0) > 4.0 * variance;
    let is_beyond_doubt = BEYOND_DOUBT * held_out(challenger) < held_out(incumbent);
    gain > (LEAST_GAIN + GAIN_PER_NODE * added) * held_out(incumbent)
        && (is_beyond_chance || is_beyond_doubt)
}

/// Those of `population` that no other beats in training error with as few nodes, smallest first.
pub(crate) fn front(population: &[Scored]) -> Vec<Scored> {
    let mut sorted: Vec<&Scored> = population.iter().collect();
    sorted.sort_by(|a, b| {
        a.nodes.cmp(&b.nodes).then(a.score.training_error().total_cmp(&b.score.training_error()))
    });
    let mut front: Vec<Scored> = Vec::new();
    for scored in sorted {
        if front
            .last()
            .is_none_or(|last| scored.score.training_error() < last.score.training_error())
        {
            front.push(scored.clone());
        }
    }
    front
}
