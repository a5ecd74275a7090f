//! Scoring candidates in closed loop, on all cores, each only once.

mod clerk;
mod key;
#[cfg(test)]
mod tests;
mod trials;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

pub(crate) use self::clerk::Clerk;
use self::clerk::Entry;
pub(crate) use self::key::words;
use self::trials::Trials;
use crate::error::Result;
use crate::farm::Job;
use crate::{Candidate, Epoch, Generation, Scored, Scoring, Study, Watcher};

/// Stands in for an error that is infinite or unknown, so that scores can be summed and stored.
pub(crate) const HOPELESS: f64 = 1e30;

/// How far a candidate is from the recordings. Less is better.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// What a search may minimize: see [`Scoring`].
    pub training: Vec<f64>,
    /// The error on each block of held-out stretches, scaled so that their mean is the whole's.
    pub held_out: Vec<f64>,
}

impl Score {
    /// The mean of the training errors.
    pub fn training_error(&self) -> f64 {
        self.training.iter().sum::<f64>() / self.training.len() as f64
    }

    /// The error on all that is held out, if anything is.
    pub fn held_out_error(&self) -> Option<f64> {
        (!self.held_out.is_empty())
            .then(|| self.held_out.iter().sum::<f64>() / self.held_out.len() as f64)
    }
}

/// Scores candidates and keeps count of the work.
pub struct Judge<'a> {
    study: &'a Study<'a>,
    watcher: &'a dyn Watcher,
    trials: Trials<'a>,
    cache: HashMap<u128, Score>,
    ticks: u64,
    epochs: Vec<Epoch>,
    /// What [`score`](Self::score) has given since the last epoch.
    offspring: Vec<Scored>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(study: &'a Study<'a>, watcher: &'a dyn Watcher) -> Self {
        Self {
            study,
            watcher,
            trials: Trials::new(study),
            cache: HashMap::new(),
            ticks: 0,
            epochs: Vec::new(),
            offspring: Vec::new(),
        }
    }

    /// The problem.
    pub fn study(&self) -> &'a Study<'a> {
        self.study
    }

    /// The number of different candidates scored so far.
    pub fn evaluations(&self) -> usize {
        self.cache.len()
    }

    /// Whether the user has asked to stop. The search should then return its best so far.
    pub fn should_stop(&self) -> bool {
        !self.cache.is_empty() && self.watcher.should_stop()
    }

    /// Scores candidates in parallel. After a request to stop, some may be left out.
    pub fn score(&mut self, candidates: Vec<Candidate>) -> Result<Vec<Scored>> {
        let (size, mut rest) = (self.trials.batch(), candidates.into_iter());
        let batches = (0..rest.len().div_ceil(size)).map(|_| rest.by_ref().take(size).collect());
        let scored =
            self.in_parallel(batches.collect(), size, |batch, clerk| clerk.score_all(batch))?;
        let scored: Vec<Scored> = scored.into_iter().flatten().collect();
        self.offspring.extend_from_slice(&scored);
        Ok(scored)
    }

    /// Notes a generation for the report, and shows that `done` of `total` steps are done.
    pub fn end_epoch(&mut self, population: &[Scored], done: usize, total: usize) {
        let epoch = Epoch::of(population, self.evaluations());
        tracing::debug!(
            "epoch {}: {} evaluations, best {:?}",
            self.epochs.len(),
            epoch.evaluations,
            epoch.best
        );
        let best = population
            .iter()
            .map(|scored| scored.score.training_error())
            .fold(f64::INFINITY, f64::min);
        self.watcher.progress(done.min(total), total, best);
        self.watcher.generation(&Generation {
            objectives: &self.objective_names(),
            offspring: &self.offspring,
            population,
            evaluations: epoch.evaluations,
            file: &|candidate| self.study.file(candidate),
        });
        self.offspring.clear();
        self.epochs.push(epoch);
    }

    /// The names of [`Scored::objectives`].
    pub(crate) fn objective_names(&self) -> Vec<String> {
        let names = self.study.objectives().iter().map(|objective| objective.name());
        let mut names: Vec<String> = match self.study.scoring() {
            Scoring::Stretches => vec![names.collect::<Vec<_>>().join(" + ")],
            Scoring::WholeRecordings => names
                .flat_map(|name| {
                    self.trials
                        .recordings
                        .iter()
                        .map(move |recording| format!("{name} in {recording}"))
                })
                .collect(),
        };
        names.push("nodes".to_owned());
        names
    }

    /// The ticks simulated, and the epochs.
    pub(crate) fn finish(self) -> (u64, Vec<Epoch>) {
        (self.ticks, self.epochs)
    }

    /// Scores a candidate for another judge.
    pub(crate) fn score_job(&self, job: Job) -> Result<Score> {
        let (candidate, subject) = job.open(self.study)?;
        let runs = self.trials.runs(subject.as_deref());
        let together = self.trials.together(&[&candidate], &runs).remove(0);
        together.map_or_else(|| self.trials.alone(&candidate, &runs), Ok)
    }

    /// Runs `work` on each job, with `allowance` evaluations for each.
    pub(crate) fn in_parallel<J: Send, T: Send>(
        &mut self,
        jobs: Vec<J>,
        allowance: usize,
        work: impl for<'b> Fn(J, &mut Clerk<'b>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let run = |job: J| {
            let mut clerk = Clerk::new(self, allowance);
            Ok((work(job, &mut clerk)?, clerk.entries))
        };
        let done: Vec<_> = jobs.into_par_iter().with_max_len(1).map(run).collect::<Result<_>>()?;
        let mut results = Vec::new();
        for (result, entries) in done {
            results.push(result);
            for Entry { key, candidate, score, ticks } in entries {
                if self.cache.insert(key, score).is_none() {
                    self.ticks += ticks;
                    self.watcher.evaluated(&|| self.study.file(&candidate));
                }
            }
        }
        Ok(results)
    }
}
