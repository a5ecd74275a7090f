//! Scoring candidates in closed loop, on all cores, each only once.

use std::collections::HashMap;

use drillmaster_world::{Outcome, Setting, Trial};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::error::Result;
use crate::farm::{Job, ask};
use crate::split::{Stretch, restarts};
use crate::{Candidate, Epoch, Generation, Leaves, Scored, Scoring, Study, Tree, Watcher};

/// Stands in for an error that is infinite or unknown, so that scores can be summed and stored.
pub(crate) const HOPELESS: f64 = 1e30;

/// The weight of restarted stretches beside whole runs, unless the subjects follow crisp rules.
///
/// Whole runs of crisp rules are chaotic, and stretches must steady the score. People's are not,
/// and there a restart rewards a tree for merely holding whatever gap it is handed.
const SMOOTH_RESTART_WEIGHT: f64 = 0.1;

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

/// One episode's part in a score.
struct Part {
    stretches: Vec<Stretch>,
    restarts: Vec<usize>,
    /// The index of its recording.
    recording: usize,
}

/// Scores candidates and keeps count of the work.
pub struct Judge<'a> {
    study: &'a Study<'a>,
    watcher: &'a dyn Watcher,
    parts: Vec<Part>,
    recordings: Vec<&'a str>,
    cache: HashMap<u128, Score>,
    ticks: u64,
    epochs: Vec<Epoch>,
    /// What [`score`](Self::score) has given since the last epoch.
    offspring: Vec<Scored>,
}

/// Scores candidates one after another for one of several parallel jobs. It sees only what the
/// judge knew when they began, so no job depends on how fast another runs.
pub(crate) struct Clerk<'a> {
    judge: &'a Judge<'a>,
    /// Scores only this subject, if set.
    pub(crate) subject: Option<String>,
    /// Evaluations that it may yet make.
    pub(crate) allowance: usize,
    scored: Vec<(u128, Candidate, Score, u64)>,
    outcome: Outcome,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(study: &'a Study<'a>, watcher: &'a dyn Watcher) -> Self {
        let mut recordings: Vec<&str> = Vec::new();
        let mut parts = Vec::new();
        for (index, episode) in study.episodes().iter().enumerate() {
            let source = episode.pair.source.as_str();
            if index < study.training_episodes() && !recordings.contains(&source) {
                recordings.push(source);
            }
            let stretches = study.split().stretches(index, episode);
            let can_restart =
                study.scoring() == Scoring::Stretches && study.simulator().can_restart();
            let restarts = if can_restart { restarts(&stretches, episode) } else { Vec::new() };
            parts.push(Part {
                stretches,
                restarts,
                recording: recordings.iter().position(|&known| known == source).unwrap_or(0),
            });
        }
        Self {
            study,
            watcher,
            parts,
            recordings,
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
        let scored = self.in_parallel(candidates, 1, |candidate, clerk| clerk.score(candidate))?;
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
                    self.recordings.iter().map(move |recording| format!("{name} in {recording}"))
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
        let (scored, outcome) = Default::default();
        Clerk { judge: self, subject, allowance: 1, scored, outcome }.simulate(&candidate)
    }

    /// Runs `work` on each job, with `allowance` evaluations for each.
    pub(crate) fn in_parallel<J: Send, T: Send>(
        &mut self,
        jobs: Vec<J>,
        allowance: usize,
        work: impl for<'b> Fn(J, &mut Clerk<'b>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let run = |job: J| {
            let mut clerk = Clerk {
                judge: self,
                subject: None,
                allowance,
                scored: Vec::new(),
                outcome: Outcome::default(),
            };
            Ok((work(job, &mut clerk)?, clerk.scored))
        };
        let done: Vec<_> = jobs.into_par_iter().with_max_len(1).map(run).collect::<Result<_>>()?;
        let mut results = Vec::new();
        for (result, scored) in done {
            results.push(result);
            for (key, candidate, score, ticks) in scored {
                if self.cache.insert(key, score).is_none() {
                    self.ticks += ticks;
                    self.watcher.evaluated(&|| self.study.file(&candidate));
                }
            }
        }
        Ok(results)
    }
}

impl<'a> Clerk<'a> {
    pub(crate) fn study(&self) -> &'a Study<'a> {
        self.judge.study
    }

    /// None once the allowance is spent or the user has asked to stop.
    pub(crate) fn score(&mut self, candidate: Candidate) -> Result<Option<Scored>> {
        let Judge { study, watcher, cache, .. } = self.judge;
        let key = key(&candidate, self.subject.as_deref(), study.leaves());
        let nodes = study.leaves().size(&candidate.tree);
        if let Some(score) = cache
            .get(&key)
            .or_else(|| self.scored.iter().find(|own| own.0 == key).map(|own| &own.2))
        {
            return Ok(Some(Scored { candidate, nodes, score: score.clone() }));
        }
        if self.allowance == 0 || self.judge.should_stop() {
            return Ok(None);
        }
        self.allowance -= 1;
        let score = match watcher.recall(key) {
            Some(score) => score,
            None => {
                let score = match study.farm() {
                    Some(farm) => ask(farm, &Job::of(&candidate, self.subject.clone()))?,
                    None => self.simulate(&candidate)?,
                };
                watcher.remember(key, &score)?;
                score
            }
        };
        let runs = |part: &Part| 1 + u64::from(!part.restarts.is_empty());
        let ticks = self
            .parts()
            .map(|(index, part)| runs(part) * (study.episodes()[index].ticks() as u64 - 1))
            .sum();
        self.scored.push((key, candidate.clone(), score.clone(), ticks));
        Ok(Some(Scored { candidate, nodes, score }))
    }

    fn parts(&self) -> impl Iterator<Item = (usize, &'a Part)> + use<'a> {
        let (episodes, subject) = (self.judge.study.episodes(), self.subject.clone());
        let is_wanted = move |index: usize| {
            subject.as_ref().is_none_or(|name| episodes[index].pair.subject().name == *name)
        };
        self.judge.parts.iter().enumerate().filter(move |&(index, _)| is_wanted(index))
    }

    fn simulate(&mut self, candidate: &Candidate) -> Result<Score> {
        let study = self.judge.study;
        let (objectives, recordings) = (study.objectives(), self.judge.recordings.len());
        let is_pooled = study.scoring() == Scoring::Stretches;
        // Each sum of errors, with the ticks that it covers.
        let mut training =
            vec![(0.0, 0.0); if is_pooled { 1 } else { objectives.len() * recordings }];
        let (mut held_out, mut held_ticks) = (vec![0.0; study.split().blocks()], 0.0);
        let is_crisp = study.induction().is_some_and(|induction| induction.trust.is_some());
        let Some(drill) = study.drill(candidate) else {
            return Ok(Score {
                training: vec![HOPELESS; training.len()],
                held_out: vec![HOPELESS; held_out.len()],
            });
        };
        for (index, part) in self.parts() {
            let episode = &study.episodes()[index];
            for restarts in [&[][..], &part.restarts]
                .into_iter()
                .take(1 + usize::from(!part.restarts.is_empty()))
                .flat_map(|restarts| std::iter::repeat_n(restarts, study.simulator().repeats()))
            {
                study
                    .simulator()
                    .simulate(&Trial { episode, drill: &drill, restarts }, &mut self.outcome)?;
                let weight =
                    if restarts.is_empty() || is_crisp { 1.0 } else { SMOOTH_RESTART_WEIGHT };
                for stretch in &part.stretches {
                    for (number, objective) in objectives.iter().enumerate() {
                        let error =
                            objective.error(episode, &self.outcome.states, stretch.ticks.clone());
                        let ticks = if number == 0 || !is_pooled && stretch.block.is_none() {
                            stretch.known
                        } else {
                            0
                        };
                        let (sum, count) = match stretch.block {
                            Some(block) => (&mut held_out[block], &mut held_ticks),
                            None => {
                                let cell = &mut training[if is_pooled {
                                    0
                                } else {
                                    number * recordings + part.recording
                                }];
                                (&mut cell.0, &mut cell.1)
                            }
                        };
                        *sum += weight * error;
                        *count += weight * ticks as f64;
                    }
                }
            }
        }
        let mean = |sum: f64, ticks: f64| (sum / ticks.max(1.0)).min(HOPELESS);
        Ok(Score {
            training: training.iter().map(|&(sum, ticks)| mean(sum, ticks)).collect(),
            held_out: held_out
                .iter()
                .map(|sum| mean(sum * held_out.len() as f64, held_ticks))
                .collect(),
        })
    }
}

/// The same for candidates that differ only in the order of neighboring conditions.
fn key(candidate: &Candidate, subject: Option<&str>, leaves: &Leaves) -> u128 {
    let mut hash = Xxh3::new();
    let body = Setting::ALL.map(|setting| candidate.body.get(setting).to_bits());
    for word in body.into_iter().chain(words(&candidate.tree, leaves)) {
        hash.update(&word.to_le_bytes());
    }
    subject.inspect(|name| hash.update(format!(":{name}").as_bytes()));
    hash.digest128()
}

pub(crate) fn words(tree: &Tree, leaves: &Leaves) -> Vec<u64> {
    match tree {
        Tree::Leaf(leaf) => [leaf.template as u64]
            .into_iter()
            .chain(leaf.values.iter().map(|value| value.to_bits()))
            .collect(),
        Tree::Branch(head, children) => {
            let mut all = words(&Tree::Leaf(head.clone()), leaves);
            all.push(children.len() as u64);
            all.extend(children.iter().flat_map(|child| words(child, leaves)));
            all
        }
        Tree::Composite(kind, children) => {
            let is_condition = |child: &Tree| {
                child.as_leaf().is_some_and(|leaf| leaves.is_condition(leaf.template))
            };
            let mut all = vec![u64::MAX - *kind as u64, children.len() as u64];
            for run in children.chunk_by(|a, b| is_condition(a) && is_condition(b)) {
                let mut run: Vec<Vec<u64>> = run.iter().map(|child| words(child, leaves)).collect();
                run.sort_unstable();
                all.extend(run.concat());
            }
            all
        }
    }
}
