//! The order of the strategies, and how far it can be trusted.

use crate::chance::Chance;
use crate::{Estimate, Goal, Polynomial, Space};

/// One strategy is clearly better than another if it is so in this share of the draws.
pub const CLEAR: f64 = 0.95;
const DRAWS: usize = 20_000;
/// Values that differ by less than this share of their size differ only by rounding.
const ROUNDING: f64 = 1e-12;

/// Strategies, compared by their values in `A`.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    /// Each strategy's mean value over the space.
    pub means: Vec<f64>,
    /// The strategies' indices by that, best first.
    pub order: Vec<usize>,
    /// For each strategy, the chance that it is the best. Those that tie share it.
    pub firsts: Vec<f64>,
    /// Pairs of which the first is clearly better, less those that follow from others.
    pub edges: Vec<(usize, usize)>,
}

impl Ranking {
    /// Compares the values at random points of the space, each time moved by a random error of
    /// the estimate if they come from one.
    pub fn new(
        values: &[Polynomial],
        estimate: Option<&Estimate>,
        space: &Space,
        goal: Goal,
        seed: u64,
    ) -> Self {
        let count = values.len();
        let means: Vec<f64> = values.iter().map(|value| value.mean(space)).collect();
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by(|&a, &b| goal.merit(means[b]).total_cmp(&goal.merit(means[a])));

        let mut chance = Chance::new(seed);
        let (mut firsts, mut wins) = (vec![0.0; count], vec![vec![0_u32; count]; count]);
        for _ in 0..DRAWS {
            let point = space.draw(&mut chance);
            let errors = estimate.map_or(vec![0.0; count], |it| it.deviation(&mut chance));
            let merits: Vec<f64> =
                (0..count).map(|it| goal.merit(values[it].at(&point) + errors[it])).collect();
            let beats = |a: usize, b: usize| merits[a] - merits[b] > ROUNDING * merits[a].abs();
            for (a, row) in wins.iter_mut().enumerate() {
                row.iter_mut().enumerate().for_each(|(b, won)| *won += u32::from(beats(a, b)));
            }
            let unbeaten: Vec<usize> =
                (0..count).filter(|&b| !(0..count).any(|a| beats(a, b))).collect();
            unbeaten.iter().for_each(|&it| firsts[it] += 1.0 / unbeaten.len() as f64);
        }
        firsts.iter_mut().for_each(|first| *first /= DRAWS as f64);
        let edges = fewest_edges(&order, |a, b| f64::from(wins[a][b]) >= CLEAR * DRAWS as f64);
        Self { means, order, firsts, edges }
    }
}

/// The transitive reduction of a relation, among the pairs that agree with `order`.
fn fewest_edges(order: &[usize], relates: impl Fn(usize, usize) -> bool) -> Vec<(usize, usize)> {
    let mut reaches = vec![vec![false; order.len()]; order.len()];
    let mut edges = Vec::new();
    for (place, &a) in order.iter().enumerate().rev() {
        for &b in &order[place + 1..] {
            if relates(a, b) && !reaches[a][b] {
                edges.push((a, b));
                reaches[a] = reaches[a].iter().zip(&reaches[b]).map(|(x, y)| x | y).collect();
                reaches[a][b] = true;
            }
        }
    }
    edges.reverse();
    edges
}
