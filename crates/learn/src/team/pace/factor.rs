//! The ways in which a speed may depend on something, and how each is written.

use super::Stretch;
use crate::numeric::to_digits;
use crate::team::record::Record;
use crate::team::words::amount;

/// The slopes at which a free curve has points, as quantiles of those recorded.
pub(super) const KNOTS: [f64; 5] = [0.04, 0.27, 0.5, 0.73, 0.96];

/// What is a straight line in the slope, on either side of a kink.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Link {
    /// The logarithm of the speed, as in Tobler's hiking function.
    Exponential,
    /// The speed.
    Linear,
    /// The time for a meter, as in Naismith's rule.
    Reciprocal,
}

/// A factor on the speed that is 1 at the kink.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hill {
    pub(super) link: Link,
    pub(super) kink: f64,
    /// The loss per unit of slope, above the kink and below it.
    pub(super) losses: [f64; 2],
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Factor {
    Hill(Hill),
    /// Straight lines through points of slope and factor, for what no [`Hill`] fits.
    Curve([(f64, f64); KNOTS.len()]),
    /// Where a column is below a threshold.
    Step {
        column: usize,
        threshold: f64,
        factor: f64,
    },
    /// The speed changes by the factor e for each `1 / rate` of a column.
    Trend {
        column: usize,
        rate: f64,
    },
}

impl Factor {
    fn at(&self, stretch: &Stretch, record: &Record) -> f64 {
        let value = |column: usize| record.columns[column].values[stretch.tick];
        match *self {
            Self::Hill(Hill { link, kink, losses }) => {
                let rise = stretch.slope - kink;
                let loss = if rise > 0.0 { losses[0] * rise } else { -losses[1] * rise };
                match link {
                    Link::Exponential => libm::exp(-loss),
                    Link::Linear => (1.0 - loss).max(0.01),
                    Link::Reciprocal => 1.0 / (1.0 + loss).max(0.01),
                }
            }
            Self::Curve(points) => shares(&points.map(|it| it.0), stretch.slope)
                .iter()
                .zip(points)
                .map(|(share, point)| share * point.1)
                .sum(),
            Self::Step { column, threshold, factor } if value(column) < threshold => factor,
            Self::Step { .. } => 1.0,
            Self::Trend { column, rate } => libm::exp(rate * value(column)),
        }
    }

    /// How many numbers were fitted.
    pub(super) fn freedom(&self) -> f64 {
        match self {
            Self::Hill(Hill { losses: [up, down], .. }) if *up == -*down => 1.0,
            Self::Hill(Hill { kink: 0.0, .. }) | Self::Step { .. } | Self::Trend { .. } => 2.0,
            Self::Hill(_) => 2.2,
            Self::Curve(_) => KNOTS.len() as f64 - 1.0,
        }
    }

    pub(super) fn text(&self, record: &Record) -> String {
        let plus = |value: f64| {
            format!("{} {}", if value < 0.0 { '-' } else { '+' }, amount(value.abs(), ""))
        };
        match *self {
            Self::Hill(Hill { link, kink, losses: [up, down] }) => {
                let rise =
                    if kink == 0.0 { "slope".to_owned() } else { format!("slope {}", plus(-kink)) };
                let sign = if link == Link::Reciprocal { 1.0 } else { -1.0 };
                let terms = match up == -down {
                    true => format!("{} * slope", plus(sign * up)),
                    false => format!(
                        "{} * max({rise}, 0) {} * min({rise}, 0)",
                        plus(sign * up),
                        plus(-sign * down)
                    ),
                };
                match link {
                    Link::Exponential => format!(
                        " * exp({})",
                        terms.replacen("- ", "-", usize::from(up > 0.0)).trim_start_matches("+ ")
                    ),
                    Link::Linear => format!(" * (1 {terms})"),
                    Link::Reciprocal => format!(" / max(1 {terms}, 0.01)"),
                }
            }
            Self::Curve(points) => {
                let points = points.map(|(slope, factor)| {
                    format!("{}, {}", amount(slope, ""), amount(factor, ""))
                });
                format!(" * curve(slope, {})", points.join(", "))
            }
            Self::Step { column, threshold, factor } => {
                format!(
                    " * if({}, {}, 1)",
                    record.columns[column].word.test(false, threshold),
                    amount(factor, "")
                )
            }
            Self::Trend { column, rate } => {
                let word = &record.columns[column].word;
                let (sign, scale) =
                    (if rate < 0.0 { "-" } else { "" }, to_digits(1.0 / rate.abs(), 3));
                format!(" * exp({sign}{} / {})", word.text, amount(scale, word.unit))
            }
        }
    }
}

pub(super) fn product(factors: &[Factor], stretch: &Stretch, record: &Record) -> f64 {
    factors.iter().map(|factor| factor.at(stretch, record)).product()
}

/// How much each knot counts at a slope, on straight lines between them.
pub(super) fn shares(knots: &[f64; KNOTS.len()], slope: f64) -> [f64; KNOTS.len()] {
    let next = knots.partition_point(|&it| it <= slope).clamp(1, KNOTS.len() - 1);
    let share = ((slope - knots[next - 1]) / (knots[next] - knots[next - 1])).clamp(0.0, 1.0);
    let mut shares = [0.0; KNOTS.len()];
    (shares[next - 1], shares[next]) = (1.0 - share, share);
    shares
}
