//! All the combinations of emphasis.

use serde::Serialize;

use crate::chance::Chance;

/// The numbers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Range {
    /// The least.
    pub low: f64,
    /// The greatest.
    pub high: f64,
}

impl Range {
    pub(crate) fn spanning(a: f64, b: f64) -> Self {
        Self { low: a.min(b), high: a.max(b) }
    }

    /// The number that lies this fraction of the way from `low` to `high`.
    pub fn at(self, fraction: f64) -> f64 {
        self.low + fraction * self.width()
    }

    /// From `low` to `high`.
    pub fn width(self) -> f64 {
        self.high - self.low
    }

    pub(crate) fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    pub(crate) fn times(self, other: Self) -> Self {
        let [a, b] = [self.low, self.high].map(|x| Self::spanning(x * other.low, x * other.high));
        Self { low: a.low.min(b.low), high: a.high.max(b.high) }
    }

    pub(crate) fn power(self, exponent: u8) -> Self {
        let ends = Self::spanning(power(self.low, exponent), power(self.high, exponent));
        let passes_zero = exponent > 0 && self.low < 0.0 && self.high > 0.0;
        if passes_zero { Self { low: ends.low.min(0.0), ..ends } } else { ends }
    }

    /// The mean of a power of a number that is drawn evenly from the range.
    fn moment(self, exponent: u8) -> f64 {
        // The usual quotient of differences, divided out so that a narrow range loses no digits.
        let products = (0..=exponent).map(|k| power(self.low, k) * power(self.high, exponent - k));
        products.sum::<f64>() / (f64::from(exponent) + 1.0)
    }
}

/// `powi` may round differently from one platform to the next.
pub(crate) fn power(base: f64, exponent: u8) -> f64 {
    (0..exponent).fold(1.0, |product, _| product * base)
}

/// Where the variables of a payoff may lie. All points count alike.
#[derive(Clone, Debug, PartialEq)]
pub enum Space {
    /// Each variable anywhere in its own range.
    Ranges(Vec<Range>),
    /// This many shares, none negative, that add up to 1. Payoffs over it must be linear.
    Shares(usize),
}

impl Space {
    /// The range of each variable.
    pub fn ranges(&self) -> Vec<Range> {
        match self {
            Self::Ranges(ranges) => ranges.clone(),
            Self::Shares(count) => vec![Range { low: 0.0, high: 1.0 }; *count],
        }
    }

    /// An endless series of points, spread evenly at random.
    pub fn points(&self, seed: u64) -> impl Iterator<Item = Vec<f64>> {
        let mut chance = Chance::new(seed);
        std::iter::repeat_with(move || self.draw(&mut chance))
    }

    pub(crate) fn draw(&self, chance: &mut Chance) -> Vec<f64> {
        match self {
            Self::Ranges(ranges) => ranges.iter().map(|range| range.at(chance.uniform())).collect(),
            Self::Shares(count) => {
                let parts: Vec<f64> = (0..*count).map(|_| chance.exponential()).collect();
                let whole: f64 = parts.iter().sum();
                parts.iter().map(|part| part / whole).collect()
            }
        }
    }

    /// The mean of one variable's power.
    pub(crate) fn moment(&self, variable: usize, exponent: u8) -> f64 {
        match self {
            Self::Ranges(ranges) => ranges[variable].moment(exponent),
            Self::Shares(count) => power(1.0 / *count as f64, exponent),
        }
    }
}
