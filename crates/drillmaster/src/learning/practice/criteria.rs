//! What practice can aim at: the numbers that a run's summary has.

use crate::{RunResult, Scenario};

#[derive(Clone, Debug)]
pub(in crate::learning) struct Criterion {
    pub(in crate::learning) name: String,
    pub(in crate::learning) is_maximized: bool,
    pub(in crate::learning) reading: Reading,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::learning) enum Reading {
    Measure(usize),
    /// 1 if the run has the outcome of this name, and else 0.
    Outcome,
    Losses(usize),
    Duration,
}

impl Criterion {
    /// All that a scenario offers, given any run of it.
    pub(in crate::learning) fn all(scenario: &Scenario, run: &RunResult) -> Vec<Self> {
        let measures = run.measures.iter().map(|it| it.0.clone()).zip((0..).map(Reading::Measure));
        let outcomes = scenario.0.outcomes().map(|name| (name.to_owned(), Reading::Outcome));
        let losses = run.sides.iter().map(|it| format!("{} lost", it.side));
        (measures.chain(outcomes).chain(losses.zip((0..).map(Reading::Losses))))
            .chain([("duration".to_owned(), Reading::Duration)])
            .map(|(name, reading)| Self { name, is_maximized: false, reading })
            .collect()
    }

    pub(super) fn value(&self, run: &RunResult) -> f64 {
        match self.reading {
            Reading::Measure(index) => run.measures[index].1,
            Reading::Outcome => f64::from(run.outcome == self.name),
            Reading::Losses(side) => run.sides[side].lost as f64,
            Reading::Duration => run.duration,
        }
    }

    /// Turns a value into something to minimize, and back.
    pub(super) fn signed(&self, value: f64) -> f64 {
        if self.is_maximized { -value } else { value }
    }
}
