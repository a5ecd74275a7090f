//! The strategies' values, by least squares from the outcomes of runs.

use serde::{Deserialize, Serialize};

use crate::chance::Chance;

/// All that runs have shown, in a size that does not grow with their number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Evidence {
    /// How many runs it is worth.
    runs: f64,
    /// The upper triangle `R` of the QR decomposition of the rows `[emphasis..., outcome]`. Unlike
    /// sums of squares, it keeps its digits when the outcomes are large and close together.
    triangle: Vec<Vec<f64>>,
}

/// What was believed of one strategy before any run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prior {
    /// Its value.
    pub value: f64,
    /// How many runs of that strategy alone the belief is worth.
    pub weight: f64,
}

/// Why runs give no estimate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undetermined {
    /// The strategy with this index was never used, or only in step with earlier ones.
    Strategy(usize),
    /// There are too few runs to tell how much outcomes scatter.
    Scatter,
}

impl Evidence {
    /// No runs yet.
    pub fn new(strategies: usize) -> Self {
        Self { runs: 0.0, triangle: vec![vec![0.0; strategies + 1]; strategies + 1] }
    }

    /// Whether stored evidence is whole, and about this many strategies.
    pub fn fits(&self, strategies: usize) -> bool {
        let is_sound = |row: &Vec<f64>| {
            row.len() == strategies + 1 && row.iter().all(|number| number.abs() < 1e150)
        };
        (0.0..1e15).contains(&self.runs)
            && self.triangle.len() == strategies + 1
            && self.triangle.iter().all(is_sound)
    }

    /// How many runs it is worth.
    pub fn runs(&self) -> f64 {
        self.runs
    }

    /// Adds a run, with the emphasis that it put on each strategy.
    pub fn add(&mut self, emphasis: &[f64], outcome: f64) {
        self.rotate_in([emphasis, &[outcome]].concat());
        self.runs += 1.0;
    }

    /// Makes every run so far count for this fraction of what it did.
    pub fn fade(&mut self, kept: f64) {
        self.runs *= kept;
        self.triangle.iter_mut().flatten().for_each(|number| *number *= kept.sqrt());
    }

    fn rotate_in(&mut self, mut row: Vec<f64>) {
        for (index, upper) in self.triangle.iter_mut().enumerate() {
            if row[index] == 0.0 {
                continue;
            }
            let length = libm::hypot(upper[index], row[index]);
            let (cos, sin) = (upper[index] / length, row[index] / length);
            for (a, b) in upper.iter_mut().zip(&mut row).skip(index) {
                (*a, *b) = (cos * *a + sin * *b, cos * *b - sin * *a);
            }
        }
    }

    /// The values that fit the runs best, given a prior or none for each strategy.
    pub fn estimate(&self, priors: &[Option<Prior>]) -> Result<Estimate, Undetermined> {
        let count = priors.len();
        let mut all = self.clone();
        for (index, prior) in priors.iter().enumerate() {
            let Some(prior) = prior.filter(|prior| prior.weight > 0.0) else { continue };
            let mut row = vec![0.0; count + 1];
            (row[index], row[count]) = (prior.weight.sqrt(), prior.weight.sqrt() * prior.value);
            all.rotate_in(row);
            all.runs += 1.0;
        }
        let triangle = all.triangle;
        for index in 0..count {
            let column = triangle.iter().fold(0.0, |length, row| libm::hypot(length, row[index]));
            if triangle[index][index] <= 1e-9 * column {
                return Err(Undetermined::Strategy(index));
            }
        }
        let freedom = all.runs - count as f64;
        if freedom < 1.0 {
            return Err(Undetermined::Scatter);
        }

        let values = solve(&triangle, triangle[..count].iter().map(|row| row[count]).collect());
        let scatter = scatter(triangle[count][count] / freedom.sqrt(), &values, freedom);
        let mut errors = vec![0.0; count];
        for index in 0..count {
            let mut unit = vec![0.0; count];
            unit[index] = scatter;
            for (error, part) in errors.iter_mut().zip(solve(&triangle, unit)) {
                *error = libm::hypot(*error, part);
            }
        }
        Ok(Estimate { values, errors, scatter, freedom, triangle })
    }
}

/// Runs that all agree do not show that the next will. It is taken to be able to differ by as much
/// as the strategies do, which weighs less the more runs there are.
fn scatter(observed: f64, values: &[f64], freedom: f64) -> f64 {
    let (low, high) =
        values.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &value| {
            (low.min(value), high.max(value))
        });
    let rounding = 1e-13 * low.abs().max(high.abs());
    match (observed > rounding, high - low > rounding) {
        (true, _) => observed,
        (false, true) => (high - low) / (freedom + 1.0).sqrt(),
        (false, false) => 0.0,
    }
}

fn solve(triangle: &[Vec<f64>], mut right: Vec<f64>) -> Vec<f64> {
    for index in (0..right.len()).rev() {
        let known: f64 = (index + 1..right.len()).map(|k| triangle[index][k] * right[k]).sum();
        right[index] = (right[index] - known) / triangle[index][index];
    }
    right
}

/// The strategies' values, and how sure they are.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// `A`.
    pub values: Vec<f64>,
    /// The standard error of each.
    pub errors: Vec<f64>,
    /// The standard deviation of outcomes around `A·X`.
    pub scatter: f64,
    freedom: f64,
    triangle: Vec<Vec<f64>>,
}

impl Estimate {
    /// How far the true values might lie from the estimate: a draw from Student's distribution.
    pub(crate) fn deviation(&self, chance: &mut Chance) -> Vec<f64> {
        let scale = self.scatter * (self.freedom / chance.chi_squared(self.freedom)).sqrt();
        solve(&self.triangle, self.values.iter().map(|_| scale * chance.normal()).collect())
    }
}
