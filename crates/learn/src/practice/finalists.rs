//! Choosing among the last parents, on seeds that the search has not seen.

use super::best_of;
use super::coach::{Aim, Coach};
use crate::error::Result;
use crate::evolve::{nsga2, removals};
use crate::numeric::least;
use crate::refine::front;
use crate::{Scored, Tree, simplify};

const FINALISTS: usize = 30;
/// Finalists get this many times the seeds of a generation.
const THOROUGHNESS: usize = 6;
/// Trade-offs beyond this number are no longer read.
const MOST_TRADE_OFFS: usize = 8;
/// A tree is as good as the best if it is within this share of it.
const TOLERANCE: f64 = 0.01;

/// The result, and the trade-offs in order of the last objective, or of size if there is only one.
pub(super) fn choose(
    parents: Vec<Scored>,
    start: &Tree,
    seeds: usize,
    coach: &mut Coach<'_>,
) -> Result<(Tree, Vec<Tree>)> {
    let seeds = coach.new_seeds(THOROUGHNESS * seeds);
    let mut trees = vec![start.clone()];
    trees.extend(parents.iter().take(FINALISTS).map(|it| it.candidate.tree.clone()));
    let scored = coach.score(trees, Aim::Performance, &seeds, true)?;
    // Whoever has asked to stop does not wait for these runs. The parents have had their own.
    let scored = best_of(if coach.watcher.should_stop() { parents } else { scored }, usize::MAX);
    let is_single = scored[0].score.training.len() == 1;
    let front = if is_single { front(&scored) } else { trade_offs(&scored) };
    let mut front =
        (front.into_iter().map(|it| pruned(it, &seeds, coach))).collect::<Result<Vec<_>>>()?;
    if is_single {
        front = crate::refine::front(&front);
    }
    let best = if is_single { simplest_of_best(&front) } else { most_balanced(&front) };
    Ok((best.candidate.tree.clone(), front.into_iter().map(|it| it.candidate.tree).collect()))
}

/// By the first objective.
pub(super) fn simplest_of_best(scored: &[Scored]) -> &Scored {
    let value = |it: &Scored| it.score.training[0];
    let best = scored.iter().map(value).fold(f64::INFINITY, f64::min);
    let close = scored.iter().filter(|it| value(it) <= best + TOLERANCE * best.abs());
    least(close, |it| it.nodes as f64).expect("the best is close to itself")
}

fn trade_offs(scored: &[Scored]) -> Vec<Scored> {
    let objectives: Vec<Vec<f64>> = scored.iter().map(|it| it.score.training.clone()).collect();
    let count = nsga2::fronts(&objectives)[0].len().min(MOST_TRADE_OFFS);
    let mut front = best_of(scored.to_vec(), count);
    let last = objectives[0].len() - 1;
    front.sort_by(|a, b| a.score.training[last].total_cmp(&b.score.training[last]));
    front
}

/// The nearest to being best at everything, with each objective scaled to its range among them.
fn most_balanced(front: &[Scored]) -> &Scored {
    let shortfall = |own: &Scored| {
        let share = |(index, value): (usize, &f64)| {
            let all = || front.iter().map(|it| it.score.training[index]);
            let (low, high) = (all().fold(*value, f64::min), all().fold(*value, f64::max));
            if high > low { (value - low) / (high - low) } else { 0.0 }
        };
        own.score.training.iter().enumerate().map(share).map(|it| it * it).sum()
    };
    least(front, |it| shortfall(it)).expect("a front is not empty")
}

/// Without the nodes that make no difference in any run.
fn pruned(mut scored: Scored, seeds: &[u64], coach: &mut Coach<'_>) -> Result<Scored> {
    'shrinking: while !coach.watcher.should_stop() {
        let tree = &scored.candidate.tree;
        let mut smaller: Vec<Tree> =
            removals(tree).iter().map(|it| simplify(it, coach.stock.leaves())).collect();
        smaller.retain(|it| coach.stock.keeps_locks(it));
        smaller.sort_by_key(Tree::size);
        smaller.insert(0, tree.clone());
        // Nearly every removal shows in the first run already.
        let glimpsed = coach.score(smaller, Aim::Performance, &seeds[..1], false)?;
        for alike in glimpsed[1..].iter().filter(|it| it.score == glimpsed[0].score) {
            let tree = vec![alike.candidate.tree.clone()];
            let mut whole = coach.score(tree, Aim::Performance, seeds, false)?;
            if let Some(same) = whole.pop_if(|it| it.score == scored.score) {
                scored = same;
                continue 'shrinking;
            }
        }
        break;
    }
    Ok(scored)
}
