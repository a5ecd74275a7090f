//! From a candidate's runs through the episodes to its score.

use drillmaster_world::lockstep::{Course, Instructions, LANES, Lap, Pursuer, Weights};
use drillmaster_world::{Drill, Episode, Outcome, Trial};
use rayon::prelude::*;

use super::{HOPELESS, Score};
use crate::error::Result;
use crate::split::{Stretch, restarts};
use crate::{Candidate, Scoring, Study};

/// The weight of restarted stretches beside whole runs, unless the subjects follow crisp rules.
///
/// Whole runs of crisp rules are chaotic, and stretches must steady the score. People's are not,
/// and there a restart rewards a tree for merely holding whatever gap it is handed.
const SMOOTH_RESTART_WEIGHT: f64 = 0.1;

/// One episode's part in a score.
struct Part {
    stretches: Vec<Stretch>,
    restarts: Vec<usize>,
    /// The index of its recording.
    recording: usize,
}

/// One run that a candidate makes.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    episode: usize,
    restarts: &'a [usize],
}

/// The runs that candidates make.
pub(super) struct Trials<'a> {
    study: &'a Study<'a>,
    parts: Vec<Part>,
    pub(super) recordings: Vec<&'a str>,
    /// A course for each episode and the weights of each objective, where lock step is possible.
    lock_step: Option<(Vec<Course<'a>>, Vec<Weights>)>,
}

impl<'a> Trials<'a> {
    pub(super) fn new(study: &'a Study<'a>) -> Self {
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
        let course = |(episode, part): (&'a Episode, &Part)| {
            let ends = part.stretches.iter().map(|stretch| stretch.ticks.end - 1).collect();
            Course::new(episode, &study.body(), ends)
        };
        let weights: Option<Vec<_>> = study.objectives().iter().map(|it| it.weights()).collect();
        let lock_step = weights
            .filter(|_| study.simulator().allows_lock_step() && study.farm().is_none())
            .map(|weights| (study.episodes().iter().zip(&parts).map(course).collect(), weights));
        Self { study, parts, recordings, lock_step }
    }

    /// The runs of each candidate: on the episodes of one subject, or on all.
    pub(super) fn runs(&self, subject: Option<&str>) -> Vec<Run<'_>> {
        let mut runs = Vec::new();
        for (episode, part) in self.parts.iter().enumerate() {
            if subject.is_none_or(|it| self.study.episodes()[episode].pair.subject().name == it) {
                runs.push(Run { episode, restarts: &[] });
                let restarts = &part.restarts;
                runs.extend((!restarts.is_empty()).then_some(Run { episode, restarts }));
            }
        }
        runs
    }

    pub(super) fn ticks(&self, runs: &[Run<'_>]) -> u64 {
        runs.iter().map(|run| self.study.episodes()[run.episode].ticks() as u64 - 1).sum()
    }

    /// How many candidates fill the lanes on one episode.
    pub(super) fn batch(&self) -> usize {
        let has_restarts = self.parts.iter().any(|part| !part.restarts.is_empty());
        self.lock_step.as_ref().map_or(1, |_| if has_restarts { LANES / 2 } else { LANES })
    }

    /// How many candidates with these runs take little longer than one.
    pub(super) fn room(&self, runs: &[Run<'_>]) -> usize {
        self.lock_step.as_ref().map_or(1, |_| (LANES / runs.len().max(1)).max(1))
    }

    /// The scores of those candidates that can run in lock step.
    pub(super) fn together(
        &self,
        candidates: &[&Candidate],
        runs: &[Run<'_>],
    ) -> Vec<Option<Score>> {
        let mut scores = vec![None; candidates.len()];
        let Some((courses, weights)) = &self.lock_step else { return scores };
        let prepare = |(index, candidate): (usize, &&Candidate)| {
            let pursuer = Pursuer::new(&self.study.drill(candidate)?)?;
            courses[0].suits(&pursuer).then_some((index, pursuer))
        };
        let pursuers: Vec<_> = candidates.iter().enumerate().filter_map(prepare).collect();
        let laps: Vec<Lap<'_>> = (runs.iter())
            .flat_map(|&Run { episode, restarts }| {
                let course = &courses[episode];
                pursuers.iter().map(move |(_, pursuer)| Lap { course, pursuer, restarts })
            })
            .collect();
        // Packs of one size keep the threads equally busy.
        let size = laps.len().div_ceil(laps.len().div_ceil(LANES).max(1)).max(1);
        let packs = laps.par_chunks(size).with_max_len(1);
        let run = |laps| Instructions::best().run(laps, weights);
        let errors: Vec<_> = packs.flat_map_iter(run).collect();
        for (place, &(index, _)) in pursuers.iter().enumerate() {
            let (mut tally, own) =
                (Tally::new(self), errors[place..].iter().step_by(pursuers.len()));
            let added = runs.iter().zip(own).try_for_each(|(run, errors)| {
                errors.as_ref().map(|errors| tally.add(run, errors.iter().copied()))
            });
            scores[index] = added.map(|()| tally.score());
        }
        scores
    }

    /// The score of any candidate, from the simulator.
    pub(super) fn alone(&self, candidate: &Candidate, runs: &[Run<'_>]) -> Result<Score> {
        let (study, mut tally, mut outcome) = (self.study, Tally::new(self), Outcome::default());
        let Some(drill): Option<Drill> = study.drill(candidate) else {
            let hopeless = |count| vec![HOPELESS; count];
            return Ok(Score {
                training: hopeless(tally.training.len()),
                held_out: hopeless(tally.held_out.len()),
            });
        };
        for run in runs.iter().flat_map(|run| std::iter::repeat_n(run, study.simulator().repeats()))
        {
            let episode = &study.episodes()[run.episode];
            let trial = Trial { episode, drill: &drill, restarts: run.restarts };
            study.simulator().simulate(&trial, &mut outcome)?;
            let states = &outcome.states;
            let errors = self.parts[run.episode].stretches.iter().flat_map(|stretch| {
                study.objectives().iter().map(|it| it.error(episode, states, stretch.ticks.clone()))
            });
            tally.add(run, errors);
        }
        Ok(tally.score())
    }
}

/// A score in the making.
struct Tally<'a> {
    trials: &'a Trials<'a>,
    is_pooled: bool,
    /// Each sum of errors, with the ticks that it covers.
    training: Vec<(f64, f64)>,
    held_out: Vec<f64>,
    held_ticks: f64,
}

impl<'a> Tally<'a> {
    fn new(trials: &'a Trials<'a>) -> Self {
        let (study, recordings) = (trials.study, trials.recordings.len());
        let is_pooled = study.scoring() == Scoring::Stretches;
        let cells = if is_pooled { 1 } else { study.objectives().len() * recordings };
        let (training, held_out) = (vec![(0.0, 0.0); cells], vec![0.0; study.split().blocks()]);
        Self { trials, is_pooled, training, held_out, held_ticks: 0.0 }
    }

    /// `errors` has each objective's for the first stretch, then for the second, and so on.
    fn add(&mut self, run: &Run<'_>, mut errors: impl Iterator<Item = f64>) {
        let Trials { study, parts, recordings, .. } = self.trials;
        let is_crisp = study.induction().is_some_and(|induction| induction.trust.is_some());
        let weight = if run.restarts.is_empty() || is_crisp { 1.0 } else { SMOOTH_RESTART_WEIGHT };
        let (part, objectives) = (&parts[run.episode], study.objectives().len());
        for stretch in &part.stretches {
            for (number, error) in errors.by_ref().take(objectives).enumerate() {
                let counts = number == 0 || !self.is_pooled && stretch.block.is_none();
                let cell =
                    if self.is_pooled { 0 } else { number * recordings.len() + part.recording };
                let (sum, ticks) = match stretch.block {
                    Some(block) => (&mut self.held_out[block], &mut self.held_ticks),
                    None => {
                        let (sum, ticks) = &mut self.training[cell];
                        (sum, ticks)
                    }
                };
                *sum += weight * error;
                *ticks += if counts { weight * stretch.known as f64 } else { 0.0 };
            }
        }
    }

    fn score(&self) -> Score {
        let mean = |sum: f64, ticks: f64| (sum / ticks.max(1.0)).min(HOPELESS);
        let blocks = self.held_out.len() as f64;
        Score {
            training: self.training.iter().map(|&(sum, ticks)| mean(sum, ticks)).collect(),
            held_out: self.held_out.iter().map(|sum| mean(sum * blocks, self.held_ticks)).collect(),
        }
    }
}
