//! Running a scenario with many seeds.

use std::fmt;

use drillmaster_report::number;
use drillmaster_sim::Simulation;
use rayon::prelude::*;
use serde::Serialize;

use super::run::as_map;
use super::{Run, RunResult};
use crate::{Error, Result};

/// How a scenario came out with each of several seeds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub(crate) struct Repeats {
    /// How many runs had each outcome, the most frequent first.
    #[serde(serialize_with = "as_map")]
    pub outcomes: Vec<(String, usize)>,
    /// Of the runs' seconds.
    pub duration: Spread,
    /// Of each side's losses.
    #[serde(serialize_with = "as_map")]
    pub losses: Vec<(String, Spread)>,
    /// Of each of the scenario's measures.
    #[serde(serialize_with = "as_map")]
    pub measures: Vec<(String, Spread)>,
    /// In order of seed.
    pub runs: Vec<RunResult>,
}

/// A number over several runs, leaving out those in which it is unknown. NaN where too few are left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub(crate) struct Spread {
    /// The runs in which it is known.
    pub count: usize,
    /// The mean.
    pub mean: f64,
    /// The sample standard deviation.
    pub deviation: f64,
    /// The least.
    pub least: f64,
    /// The greatest.
    pub greatest: f64,
}

impl Run {
    /// Runs the scenario with the following seeds too, up to `count` runs in all, and adds their
    /// outcomes to the summary. `threads` is one per core if left out, and changes no result.
    /// `on_run` is called as each further run ends.
    pub(crate) fn repeat(
        &mut self,
        count: u32,
        threads: Option<usize>,
        on_run: impl Fn() + Sync,
    ) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
        let run = |offset: u32| {
            let seed = self.summary.result.seed.wrapping_add(offset.into());
            let mut simulation = Simulation::new(self.scenario.0.clone(), seed);
            simulation.run();
            on_run();
            RunResult::of(&simulation)
        };
        let mut runs = vec![self.summary.result.clone()];
        pool.map_err(Error::failure)?
            .install(|| runs.par_extend((1..count).into_par_iter().map(run)));
        self.summary.repeats = Some(Repeats::of(runs));
        Ok(())
    }
}

impl Repeats {
    fn of(runs: Vec<RunResult>) -> Self {
        let mut outcomes: Vec<(String, usize)> = Vec::new();
        for run in &runs {
            match outcomes.iter_mut().find(|it| it.0 == run.outcome) {
                Some(outcome) => outcome.1 += 1,
                None => outcomes.push((run.outcome.clone(), 1)),
            }
        }
        outcomes.sort_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(&b.0)));
        let spread =
            |value: &dyn Fn(&RunResult) -> f64| Spread::of(runs.iter().map(value).collect());
        let losses = (runs[0].sides.iter().enumerate())
            .map(|(index, it)| (it.side.clone(), spread(&|run| run.sides[index].lost as f64)))
            .collect();
        let measures = (runs[0].measures.iter().enumerate())
            .map(|(index, it)| (it.0.clone(), spread(&|run| run.measures[index].1)))
            .collect();
        Self { outcomes, duration: spread(&|run| run.duration), losses, measures, runs }
    }
}

impl Spread {
    pub(crate) fn of(mut values: Vec<f64>) -> Self {
        values.retain(|value| value.is_finite());
        let count = values.len();
        let mean = values.iter().sum::<f64>() / count as f64;
        let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        let extreme = |pick: fn(f64, f64) -> f64| values.iter().copied().fold(f64::NAN, pick);
        let deviation = (squares / count.saturating_sub(1) as f64).sqrt();
        Self { count, mean, deviation, least: extreme(f64::min), greatest: extreme(f64::max) }
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [mean, least, greatest] = [self.mean, self.least, self.greatest].map(number);
        match self.count {
            0 => write!(out, "unknown"),
            _ => write!(out, "{mean} on average, from {least} to {greatest}"),
        }
    }
}

impl fmt::Display for Repeats {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Over {} seeds:", self.runs.len())?;
        for (outcome, count) in &self.outcomes {
            write!(
                out,
                "\n  {outcome}: {count} ({:.0}%)",
                100.0 * *count as f64 / self.runs.len() as f64
            )?;
        }
        write!(out, "\n  seconds: {}", self.duration)?;
        self.losses
            .iter()
            .try_for_each(|(side, spread)| write!(out, "\n  {side} lost {spread}"))?;
        self.measures.iter().try_for_each(|(name, spread)| write!(out, "\n  {name}: {spread}"))
    }
}
