//! Scoring for one of several parallel jobs.

use super::key::key;
use super::trials::Run;
use super::{Judge, Score};
use crate::error::Result;
use crate::farm::{Job, ask};
use crate::{Candidate, Scored, Study};

/// A score that is new to the judge.
pub(super) struct Entry {
    pub(super) key: u128,
    pub(super) candidate: Candidate,
    pub(super) score: Score,
    pub(super) ticks: u64,
}

/// Scores candidates one after another. It sees only what the judge knew when the jobs began, so no
/// job depends on how fast another runs.
pub(crate) struct Clerk<'a> {
    judge: &'a Judge<'a>,
    subject: Option<String>,
    runs: Vec<Run<'a>>,
    /// Evaluations that it may yet make.
    pub(crate) allowance: usize,
    pub(super) entries: Vec<Entry>,
    /// What lock step has worked out ahead of need, or could not. A score counts only once it is
    /// asked for, so a search takes the same steps with and without it.
    foreseen: Vec<(u128, Option<Score>)>,
}

impl<'a> Clerk<'a> {
    pub(super) fn new(judge: &'a Judge<'a>, allowance: usize) -> Self {
        let (runs, entries, foreseen) = (judge.trials.runs(None), Vec::new(), Vec::new());
        Self { judge, subject: None, runs, allowance, entries, foreseen }
    }

    pub(crate) fn study(&self) -> &'a Study<'a> {
        self.judge.study
    }

    /// From now on it scores on the episodes of this subject alone.
    pub(crate) fn keep_to(&mut self, subject: &str) {
        (self.runs, self.subject) = (self.judge.trials.runs(Some(subject)), Some(subject.into()));
    }

    /// None once the allowance is spent or the user has asked to stop.
    pub(crate) fn score(&mut self, candidate: Candidate) -> Result<Option<Scored>> {
        self.score_before(candidate, [])
    }

    /// The same. Spare lanes go to the candidates that are `likely` to come next, likeliest first.
    pub(crate) fn score_before(
        &mut self,
        candidate: Candidate,
        likely: impl IntoIterator<Item = Candidate>,
    ) -> Result<Option<Scored>> {
        let key = self.key(&candidate);
        if self.needs_a_run(key) {
            let keyed = likely.into_iter().map(|it| (self.key(&it), it));
            let spare = self.judge.trials.room(&self.runs) - 1;
            let likely: Vec<_> = keyed.filter(|it| self.needs_a_run(it.0)).take(spare).collect();
            let likely = likely.iter().map(|(key, candidate)| (*key, candidate));
            self.foresee([(key, &candidate)].into_iter().chain(likely).collect());
        }
        self.settle(key, candidate)
    }

    /// As many of the candidates as [`score`](Self::score) would give a score.
    pub(super) fn score_all(&mut self, candidates: Vec<Candidate>) -> Result<Vec<Scored>> {
        let keys: Vec<u128> = candidates.iter().map(|candidate| self.key(candidate)).collect();
        let keyed = keys.iter().copied().zip(&candidates);
        self.foresee(keyed.filter(|it| self.needs_a_run(it.0)).collect());
        let keyed = keys.into_iter().zip(candidates);
        keyed.filter_map(|(key, candidate)| self.settle(key, candidate).transpose()).collect()
    }

    fn key(&self, candidate: &Candidate) -> u128 {
        key(candidate, self.subject.as_deref(), self.study().leaves())
    }

    fn known(&self, key: u128) -> Option<&Score> {
        let own = || self.entries.iter().find(|entry| entry.key == key).map(|entry| &entry.score);
        self.judge.cache.get(&key).or_else(own)
    }

    fn may_score(&self) -> bool {
        self.allowance > 0 && !self.judge.should_stop()
    }

    fn needs_a_run(&self, key: u128) -> bool {
        self.known(key).is_none()
            && self.foreseen.iter().all(|it| it.0 != key)
            && self.may_score()
            && self.judge.watcher.recall(key).is_none()
    }

    fn foresee(&mut self, keyed: Vec<(u128, &Candidate)>) {
        let (keys, candidates): (Vec<_>, Vec<_>) = keyed.into_iter().unzip();
        let scores = self.judge.trials.together(&candidates, &self.runs);
        self.foreseen.extend(keys.into_iter().zip(scores));
    }

    fn settle(&mut self, key: u128, candidate: Candidate) -> Result<Option<Scored>> {
        let Judge { study, watcher, trials, .. } = self.judge;
        let nodes = study.leaves().size(&candidate.tree);
        if let Some(score) = self.known(key) {
            return Ok(Some(Scored { candidate, nodes, score: score.clone() }));
        }
        if !self.may_score() {
            return Ok(None);
        }
        self.allowance -= 1;
        let score = match watcher.recall(key) {
            Some(score) => score,
            None => {
                let foreseen = self.foreseen.iter_mut().rfind(|it| it.0 == key);
                let score = match (foreseen.and_then(|it| it.1.take()), study.farm()) {
                    (Some(score), _) => score,
                    (None, Some(farm)) => ask(farm, &Job::of(&candidate, self.subject.clone()))?,
                    (None, None) => trials.alone(&candidate, &self.runs)?,
                };
                watcher.remember(key, &score)?;
                score
            }
        };
        let ticks = trials.ticks(&self.runs);
        self.entries.push(Entry { key, candidate: candidate.clone(), score: score.clone(), ticks });
        Ok(Some(Scored { candidate, nodes, score }))
    }
}
