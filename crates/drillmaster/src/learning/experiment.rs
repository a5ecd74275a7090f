//! What to learn, from what, and scored how.

use std::path::PathBuf;
use std::sync::Arc;

use drillmaster_behavior::ast::{Feature, Item};
use drillmaster_learn::{
    Algorithm, Evaluate, Objective, Problem, Refinement, Skeleton, Thesis, Watcher,
};
use drillmaster_world::{Pair, Setting, Simulator, Team};
use serde_json::{Value, json};

use super::farming::{Dispatcher, inside, with_threads};
use super::fingerprint::fingerprint;
use super::practice::Regimen;
use super::{Farm, LearningResult, Worker};
use crate::hla::{self, HlaOptions};
use crate::{Behavior, Error, Report, Result, Stage};

/// What to learn, from what, and scored how.
#[non_exhaustive]
pub struct Experiment {
    /// The subjects and their targets.
    pub pairs: Vec<Pair>,
    /// Whole runs that only validate. Without any, stretches of `pairs` are held out.
    pub held_out: Vec<Pair>,
    /// In place of pairs, teams or lone subjects, for [`learn_team`](Self::learn_team).
    pub teams: Vec<Team>,
    /// Teams that only validate.
    pub held_out_teams: Vec<Team>,
    /// How to search.
    pub method: Method,
    /// What to minimize; if empty, the method's usual objective.
    pub objectives: Vec<Box<dyn Objective>>,
    /// The leaves that trees may use, such as `is_within(1..45 m)`; by default the method's.
    pub leaves: Option<Vec<String>>,
    /// What is known of the body. The `body` block of `start` goes before it.
    pub body: Vec<(Setting, f64)>,
    /// Whether the rest of the body is fitted. Otherwise it has the defaults.
    pub fits_body: bool,
    /// A behavior to improve on, or to fill in where it is marked `@learn`.
    pub start: Option<Behavior>,
    /// Whether each subject gets numbers of its own.
    pub individuals: bool,
    /// Behaviors to show beside the result. The search never sees them.
    pub compare: Vec<Behavior>,
    /// Where candidates are tried.
    pub stage: Stage,
    /// The outside simulator, if these name one: it calibrates and confirms, or with the thesis's
    /// method scores every candidate.
    pub hla: HlaOptions,
    /// The seed of every random choice.
    pub seed: u64,
    /// Where candidates are scored, if not here. Each of its workers is a [`worker`](Self::worker).
    pub farm: Option<Arc<dyn Farm>>,
    pub(super) regimen: Option<Regimen>,
    pub(super) features: Vec<Feature>,
    pub(super) recordings: Vec<PathBuf>,
}

/// A way to search, with its settings.
#[non_exhaustive]
pub enum Method {
    /// Induces trees from the recordings, and refines them.
    Induce(Refinement),
    /// Evolves random trees, as Berthling-Hansen and Morch did.
    Thesis(Thesis),
    /// Your own.
    Custom(Box<dyn Algorithm + Send>),
}

impl Method {
    pub(crate) fn algorithm(&self) -> &dyn Algorithm {
        match self {
            Self::Induce(refinement) => refinement,
            Self::Thesis(thesis) => thesis,
            Self::Custom(algorithm) => &**algorithm,
        }
    }

    /// Its settings, apart from how long it goes on.
    pub(super) fn settings(&self) -> Value {
        match self {
            Self::Induce(Refinement { breeding, .. }) | Self::Thesis(Thesis { breeding, .. }) => {
                json!(breeding)
            }
            Self::Custom(_) => json!({}),
        }
    }

    /// The name and value of the setting that says how long it goes on.
    pub(super) fn budget(&self) -> Option<(&'static str, usize)> {
        match self {
            Self::Induce(refinement) => Some(("evaluations", refinement.evaluations)),
            Self::Thesis(thesis) => Some(("epochs", thesis.epochs)),
            Self::Custom(_) => None,
        }
    }
}

impl Experiment {
    /// Learning one tree from `pairs` by the default method, with nothing known.
    pub fn new(pairs: Vec<Pair>) -> Self {
        Self {
            pairs,
            held_out: Vec::new(),
            teams: Vec::new(),
            held_out_teams: Vec::new(),
            method: Method::Induce(Refinement::default()),
            objectives: Vec::new(),
            leaves: None,
            body: Vec::new(),
            fits_body: true,
            start: None,
            individuals: false,
            compare: Vec::new(),
            stage: Stage::default(),
            hla: HlaOptions::default(),
            seed: 1,
            farm: None,
            regimen: None,
            features: Vec::new(),
            recordings: Vec::new(),
        }
    }

    /// Whether it is of teams or lone subjects, rather than of pairs.
    pub fn has_teams(&self) -> bool {
        !(self.teams.is_empty() && self.held_out_teams.is_empty())
    }

    /// The files and folders that its recordings were read from, where it knows them.
    pub fn recordings(&self) -> &[PathBuf] {
        &self.recordings
    }

    /// Learns in whichever way its kind needs.
    pub fn report(self, watcher: &dyn Watcher) -> Result<Report> {
        let recordings = self.recordings.clone();
        let report = if self.is_practice() {
            self.practice(watcher)?.report()
        } else if self.has_teams() {
            self.learn_team(watcher)?.report()
        } else {
            self.learn(watcher)?.report()
        };
        Ok(report.made_from(&recordings))
    }

    /// Learns from pairs, on the threads of the current `rayon` pool; their number does not change the
    /// result. `&()` is a watcher that does nothing.
    pub fn learn(mut self, watcher: &dyn Watcher) -> Result<LearningResult> {
        let simulator = self.stage.simulator()?;
        let all_pairs = [&self.pairs[..], &self.held_out].concat();
        for behavior in self.compare.iter().chain(&self.start) {
            behavior.drill_in(&all_pairs, &*simulator)?;
        }
        let farm = self.dispatcher()?;
        let mut problem = self.problem(&*simulator)?;
        problem.farm = farm.clone().map(|farm| farm as _);
        let search = || match self.hla.has_address() {
            true => hla::learn(&self, problem, &*simulator, farm.as_deref(), watcher)
                .map(|it| (it.0, Some(it.1))),
            false => Ok((
                drillmaster_learn::learn(&problem, self.method.algorithm(), &*simulator, watcher)?,
                None,
            )),
        };
        let (learned, external) =
            with_threads(self.farm.as_ref().map_or(0, |it| it.width()), search)??;
        watcher.stage("writing the result");
        LearningResult::new(&self, &learned, external, &*simulator)
    }

    /// A worker for the [`farm`](Self::farm) of the same experiment. It calibrates as the search
    /// does. Number the workers from 0: that gives each a federation of its own, if any is needed.
    pub fn worker(mut self, number: usize) -> Result<Worker> {
        Worker::start(fingerprint(&self)?, move |serve| {
            if self.is_practice() {
                return self.serve_practice(serve);
            }
            let simulator = self.stage.simulator()?;
            let problem = self.problem(&*simulator)?;
            if self.scores_outside() {
                return hla::serve_learning(&self, &problem, number, serve);
            }
            let work = |evaluate: &Evaluate<'_>| serve(&inside(evaluate));
            Ok(drillmaster_learn::serve(&problem, self.method.algorithm(), &*simulator, work)?)
        })
    }

    /// How many workers it can use, if there is a limit: none for teams, which take seconds, and
    /// one for each federation that scores candidates.
    pub fn most_workers(&self) -> Option<usize> {
        match self.has_teams() && !self.is_practice() {
            true => Some(0),
            false => self.hla.most_workers().filter(|_| self.scores_outside()),
        }
    }

    /// Whether an outside simulator scores every candidate.
    pub(crate) fn scores_outside(&self) -> bool {
        self.hla.has_address() && matches!(self.method, Method::Thesis(_))
    }

    pub(super) fn dispatcher(&self) -> Result<Option<Arc<Dispatcher>>> {
        let dispatcher = |farm| Ok(Arc::new(Dispatcher::new(farm, fingerprint(self)?)));
        self.farm.clone().map(dispatcher).transpose()
    }

    /// Takes the objectives.
    fn problem(&mut self, simulator: &dyn Simulator) -> Result<Problem> {
        let mut problem = Problem::new(self.pairs.clone());
        problem.held_out = self.held_out.clone();
        problem.skeleton = self.skeleton()?;
        problem.leaves = self.leaves.clone();
        if let (None, Some(mapping)) = (&self.leaves, self.stage.mapping()) {
            problem.leaves =
                Some([self.method.algorithm().plan()?.leaves, mapping.leaves()].concat());
        }
        problem.body = self.known_body(simulator)?;
        problem.fits_body = self.fits_body;
        problem.objectives = std::mem::take(&mut self.objectives);
        problem.individuals = self.individuals;
        problem.seed = self.seed;
        Ok(problem)
    }

    pub(super) fn skeleton(&self) -> Result<Skeleton> {
        let Some(start) = &self.start else { return Ok(Skeleton::blank(self.features.clone())) };
        let mut file = start.source().file().clone();
        file.items.extend(self.features.iter().cloned().map(Item::Feature));
        let name = start.name();
        Skeleton::around(file).map_err(|error| Error::input(format!("{name}: {error}")))
    }

    fn known_body(&self, simulator: &dyn Simulator) -> Result<Vec<(Setting, f64)>> {
        let Some(start) = &self.start else { return Ok(self.body.clone()) };
        if start.source().file().blocks().any(|block| block.label.is_some()) {
            let name = start.name();
            tracing::warn!(
                "{name}: its `individual` blocks are not used, and the result has none of them"
            );
        }
        let mut body = start.drill_for(&[], simulator.vocabulary())?.stated_settings().to_vec();
        let is_new = |known: &&(Setting, f64)| body.iter().all(|stated| stated.0 != known.0);
        let further: Vec<_> = self.body.iter().filter(is_new).copied().collect();
        body.extend(further);
        Ok(body)
    }
}
