//! Choosing among finalists by what they do on the held-out stretches.

use crate::Scored;

/// The share of the held-out error that each further node must save.
const GAIN_PER_NODE: f64 = 0.01;
/// How many times better a tree must be to displace one that foresees the recorded decisions.
///
/// A subject that stops and goes is out of step with its own replay half of the time, so a smooth
/// tree that merely keeps to the middle can halve its error without being anything like it.
const TRUSTED_MARGIN: f64 = 3.0;

fn held_out(scored: &Scored) -> f64 {
    scored.score.held_out_error().unwrap_or(scored.score.training_error())
}

/// The best of `incumbent` and `challengers`, never worse on the held-out stretches than the first.
/// `is_trusted` says whether a candidate decides as the recorded subjects were seen to.
pub(super) fn choose(
    incumbent: Scored,
    challengers: &[Scored],
    is_trusted: impl Fn(&Scored) -> bool,
) -> Scored {
    let mut challengers: Vec<&Scored> = challengers.iter().collect();
    challengers.sort_by(|a, b| {
        a.nodes.cmp(&b.nodes).then(a.score.training_error().total_cmp(&b.score.training_error()))
    });
    let mut best = &incumbent;
    for challenger in challengers {
        let (own, other) = (challenger.score.training_error(), best.score.training_error());
        let displaces = if is_trusted(best) && !is_trusted(challenger) {
            TRUSTED_MARGIN * held_out(challenger) < held_out(best) && TRUSTED_MARGIN * own < other
        } else if challenger.nodes < best.nodes
            || challenger.nodes == best.nodes && !is_trusted(best)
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

/// Whether `challenger` gains enough for its size, and more than chance would among the blocks.
pub(super) fn is_clearly_better(challenger: &Scored, incumbent: &Scored) -> bool {
    let gain = held_out(incumbent) - held_out(challenger);
    let added = challenger.nodes.saturating_sub(incumbent.nodes).max(1) as f64;
    let gains = || {
        incumbent.score.held_out.iter().zip(&challenger.score.held_out).map(|(old, new)| old - new)
    };
    let blocks = gains().count() as f64;
    let variance =
        gains().map(|own| (own - gain) * (own - gain)).sum::<f64>() / (blocks - 1.0).max(1.0);
    let is_beyond_chance = gain * gain * blocks.max(1.0) > 4.0 * variance;
    let is_beyond_doubt = TRUSTED_MARGIN * held_out(challenger) < held_out(incumbent);
    gain > GAIN_PER_NODE * added * held_out(incumbent) && (is_beyond_chance || is_beyond_doubt)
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
