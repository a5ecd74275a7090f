//! What random points say about the space: how much is favorable, and which term dominates where.

use serde::Serialize;

use crate::{Goal, Polynomial, Range, Space, dominant_term};

/// The normal deviate that leaves 2.5% on either side.
const Z_95: f64 = 1.959_963_984_540_054;

/// A share of the space, estimated by counting random points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Share {
    /// From 0 to 1.
    pub share: f64,
    /// The standard error of that.
    pub error: f64,
    /// Wilson's 95% interval, which has a width even if no point or every point counted.
    pub interval: Range,
}

impl Share {
    fn of(hits: usize, points: usize) -> Self {
        let (n, share) = (points as f64, hits as f64 / points as f64);
        let (variance, pull) = (share * (1.0 - share) / n, Z_95 * Z_95 / n);
        let center = (share + pull / 2.0) / (1.0 + pull);
        let reach = Z_95 * (variance + pull / (4.0 * n)).sqrt() / (1.0 + pull);
        let interval = Range {
            low: (center - reach).clamp(0.0, share),
            high: (center + reach).clamp(share, 1.0),
        };
        Self { share, error: variance.sqrt(), interval }
    }
}

/// Where one term is the largest in magnitude.
#[derive(Clone, Debug, PartialEq)]
pub struct Dominance {
    /// How much of the space that is.
    pub share: Share,
    /// The range of each variable among the points there; empty if there were none.
    pub extent: Vec<Range>,
}

/// A payoff at many random points.
#[derive(Clone, Debug)]
pub struct Survey {
    /// In rising order.
    payoffs: Vec<f64>,
    /// One for each term of the payoff.
    pub dominance: Vec<Dominance>,
}

impl Survey {
    /// Looks at so many points, which must be at least one.
    pub fn new(payoff: &Polynomial, space: &Space, points: usize, seed: u64) -> Self {
        let mut payoffs = Vec::with_capacity(points);
        let mut regions: Vec<(usize, Vec<Range>)> = vec![(0, Vec::new()); payoff.terms().len()];
        for point in space.points(seed).take(points) {
            payoffs.push(payoff.at(&point));
            let Some(term) = dominant_term(payoff, &point) else { continue };
            let (hits, extent) = &mut regions[term];
            *hits += 1;
            if extent.is_empty() {
                extent.extend(point.iter().map(|&x| Range { low: x, high: x }));
            }
            for (range, &x) in extent.iter_mut().zip(&point) {
                *range = Range { low: range.low.min(x), high: range.high.max(x) };
            }
        }
        payoffs.sort_unstable_by(f64::total_cmp);
        let dominance = |(hits, extent)| Dominance { share: Share::of(hits, points), extent };
        Self { payoffs, dominance: regions.into_iter().map(dominance).collect() }
    }

    /// The share of the space where the payoff is as good as `threshold` or better.
    pub fn favorable(&self, goal: Goal, threshold: f64) -> Share {
        let all = self.payoffs.len();
        let hits = match goal {
            Goal::Gain => all - self.payoffs.partition_point(|&payoff| payoff < threshold),
            Goal::Loss => self.payoffs.partition_point(|&payoff| payoff <= threshold),
        };
        Share::of(hits, all)
    }
}
