//! Choosing the factors of a pace.

use super::Stretch;
use super::factor::{Factor, Hill, KNOTS, Link, product, shares};
use crate::numeric::{least, quantile, roundest, to_digits};
use crate::team::record::Record;
use crate::team::words::Sense;

/// Neighboring stretches err alike, so no more than this many count as independent.
const INDEPENDENT: f64 = 60.0;
/// A relative error in speed that is not worth explaining.
const FINE: f64 = 0.02;
/// The least change of speed, as a logarithm, that a condition must bring.
const NOTICEABLE: f64 = 0.08;
const MOST_FACTORS: usize = 3;

pub(super) struct Fit<'a> {
    pub(super) record: &'a Record,
    pub(super) stretches: &'a [Stretch],
    pub(super) allows_hills: bool,
}

impl Fit<'_> {
    /// Adds factors, and fits each again beside the others, while that shortens the description.
    pub(super) fn factors(&self) -> Vec<Factor> {
        let mut factors: Vec<Factor> = Vec::new();
        while factors.len() < MOST_FACTORS && self.stretches.len() >= 8 {
            let Some(mut more) = self.extended(&factors) else { break };
            for _ in 0..4 * (more.len() - 1) {
                more = self
                    .extended(&more[1..])
                    .filter(|it| self.cost(it) <= self.cost(&more))
                    .unwrap_or_else(|| {
                        more.rotate_left(1);
                        more.clone()
                    });
            }
            if self.cost(&more) >= self.cost(&factors) {
                break;
            }
            factors = more;
        }
        factors
    }

    /// With the one further factor that helps most.
    fn extended(&self, factors: &[Factor]) -> Option<Vec<Factor>> {
        let residuals = self.residuals(factors);
        let has_hill = !self.allows_hills
            || factors.iter().any(|it| matches!(it, Factor::Hill(_) | Factor::Curve(_)));
        let mut candidates = if has_hill { Vec::new() } else { self.hills(&residuals) };
        for (index, column) in self.record.columns.iter().enumerate() {
            let values = || self.stretches.iter().map(|it| column.values[it.tick]);
            match column.word.sense {
                Sense::Slope | Sense::Range | Sense::Stimulus | Sense::Message(_) => {
                    candidates.extend(step(index, values(), &residuals));
                }
                Sense::SinceStart => candidates.extend(trend(index, values(), &residuals)),
                _ => {}
            }
        }
        least(candidates.into_iter().map(|it| [factors, &[it]].concat()), |it| self.cost(it))
    }

    /// The logarithms of the speeds that some factors leave unexplained.
    fn residuals(&self, factors: &[Factor]) -> Vec<f64> {
        let residual = |it: &Stretch| libm::log(it.speed() / product(factors, it, self.record));
        self.stretches.iter().map(residual).collect()
    }

    pub(super) fn cost(&self, factors: &[Factor]) -> f64 {
        let residuals = self.residuals(factors);
        let center = mean(residuals.iter().copied());
        let variance = mean(residuals.iter().map(|it| (it - center) * (it - center)));
        let count = INDEPENDENT.min(residuals.len() as f64);
        let freedom: f64 = factors.iter().map(Factor::freedom).sum();
        count * libm::log(variance + FINE * FINE) + 2.0 * freedom * libm::log(count)
    }

    /// Each point is fitted in turn with the others held, which settles on the least squares.
    fn curve(&self, residuals: &[f64]) -> Option<Factor> {
        let slopes = || self.stretches.iter().map(|it| it.slope);
        let knots =
            KNOTS.map(|share| (100.0 * quantile(slopes(), share).unwrap_or(0.0)).round() / 100.0);
        (knots.is_sorted_by(|a, b| a < b) && residuals.len() >= 4 * KNOTS.len()).then_some(())?;
        let rows: Vec<_> = slopes()
            .zip(residuals)
            .map(|(slope, &it)| (shares(&knots, slope), libm::exp(it)))
            .collect();
        let mut speeds = [mean(rows.iter().map(|it| it.1)); KNOTS.len()];
        for knot in (0..KNOTS.len()).cycle().take(30 * KNOTS.len()) {
            let (mut pull, mut weight) = (0.0, 1e-9);
            for (shares, speed) in &rows {
                let fitted: f64 = shares.iter().zip(speeds).map(|(share, own)| share * own).sum();
                pull += shares[knot] * (speed - fitted);
                weight += shares[knot] * shares[knot];
            }
            speeds[knot] += pull / weight;
        }
        let fastest = speeds.into_iter().fold(0.0, f64::max);
        let points =
            std::array::from_fn(|knot| (knots[knot], to_digits(speeds[knot] / fastest, 3)));
        speeds.iter().all(|&it| it > 0.0).then_some(Factor::Curve(points))
    }

    /// For each link, the straight line and the best line with each kink.
    fn hills(&self, residuals: &[f64]) -> Vec<Factor> {
        let mut hills: Vec<Factor> = self.curve(residuals).into_iter().collect();
        for link in [Link::Exponential, Link::Linear, Link::Reciprocal] {
            let linked = |&it: &f64| match link {
                Link::Exponential => it,
                Link::Linear => libm::exp(it),
                Link::Reciprocal => libm::exp(-it),
            };
            let ys: Vec<f64> = residuals.iter().map(linked).collect();
            let hill = |kink: f64, [level, up, down]: [f64; 3]| {
                let scale = match link {
                    Link::Exponential => -1.0,
                    Link::Linear => -1.0 / level,
                    Link::Reciprocal => 1.0 / level,
                };
                let losses = [up, down].map(|it| to_digits(it * scale, 3));
                // A line that does not bend is written as from level ground.
                let is_sound = kink == 0.0 || losses[0] != -losses[1];
                (is_sound && (link == Link::Exponential || level > 0.0))
                    .then_some(Factor::Hill(Hill { link, kink, losses }))
            };
            let slopes = || self.stretches.iter().map(|it| it.slope);
            hills.extend(
                line(slopes(), &ys).and_then(|(level, rise)| hill(0.0, [level, rise, -rise])),
            );
            for kink in (-15..=5).map(|percent| f64::from(percent) / 100.0) {
                hills.extend(
                    kinked(slopes().map(|it| it - kink), &ys).and_then(|it| hill(kink, it)),
                );
            }
        }
        hills
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// The level at zero and the rise of the least-squares line, unless `xs` hardly vary.
fn line(xs: impl ExactSizeIterator<Item = f64> + Clone, ys: &[f64]) -> Option<(f64, f64)> {
    let (x, y) = (mean(xs.clone()), mean(ys.iter().copied()));
    let variance = mean(xs.clone().map(|it| (it - x) * (it - x)));
    let rise = mean(xs.zip(ys).map(|(own, other)| (own - x) * (other - y))) / variance;
    (variance > 1e-5).then_some((y - rise * x, rise))
}

/// The level at zero, and the rises away from it on either side, of two lines that meet there.
fn kinked(xs: impl Iterator<Item = f64>, ys: &[f64]) -> Option<[f64; 3]> {
    // For each side: the count, and the sums of x, x² and xy.
    let mut sums = [[0.0; 4]; 2];
    for (x, y) in xs.zip(ys) {
        let (side, x) = (&mut sums[usize::from(x <= 0.0)], x.abs());
        *side = [side[0] + 1.0, side[1] + x, side[2] + x * x, side[3] + x * y];
    }
    sums.iter().all(|side| side[0] >= 3.0 && side[2] > 1e-3).then_some(())?;
    let less = |term: fn(&[f64; 4]) -> f64| sums.iter().map(term).sum::<f64>();
    let weight = ys.len() as f64 - less(|it| it[1] * it[1] / it[2]);
    let level = (ys.iter().sum::<f64>() - less(|it| it[1] * it[3] / it[2])) / weight;
    let [up, down] = sums.map(|it| (it[3] - level * it[1]) / it[2]);
    (weight > 0.5).then_some([level, up, down])
}

fn trend(
    column: usize,
    values: impl ExactSizeIterator<Item = f64> + Clone,
    residuals: &[f64],
) -> Option<Factor> {
    let (longest, (_, rate)) = (values.clone().fold(0.0, f64::max), line(values, residuals)?);
    // Only tiring is carried over to longer runs; a pace that rose would rise without end.
    (rate * longest < -NOTICEABLE).then_some(Factor::Trend { column, rate })
}

/// The threshold that best divides the residuals in two.
fn step(column: usize, values: impl Iterator<Item = f64>, residuals: &[f64]) -> Option<Factor> {
    let known = values.map(|it| if it.is_nan() { f64::INFINITY } else { it });
    let mut rows: Vec<(f64, f64)> = known.zip(residuals.iter().copied()).collect();
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (count, total, mut below) = (rows.len() as f64, residuals.iter().sum::<f64>(), 0.0);
    let splits = rows.windows(2).zip(1..).filter_map(|(pair, taken): (_, u32)| {
        below += pair[0].1;
        let (taken, left) = (f64::from(taken), count - f64::from(taken));
        let change = below / taken - (total - below) / left;
        let is_sound =
            taken.min(left) >= 3.0 && pair[1].0 > pair[0].0 + 1e-4 && change.abs() > NOTICEABLE;
        is_sound.then_some((pair[0].0, pair[1].0, change, taken * left * change * change))
    });
    let (low, high, change, _) = least(splits, |it| -it.3)?;
    let threshold = roundest(low, if high.is_finite() { high } else { 1.2 * low + 1.0 });
    Some(Factor::Step { column, threshold, factor: to_digits(libm::exp(change), 3) })
}
