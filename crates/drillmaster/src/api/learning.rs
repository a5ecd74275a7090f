//! One way in to every kind of experiment.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use drillmaster_learn::{Refinement, Thesis, objective};

use super::objective::Adapted;
use super::{Failure, Follower, Journal};
use crate::learning::{Checkpoint, Experiment, Method, Options};
use crate::models::ModelExperiment;
use crate::{Behavior, Error, Farm, Objective, Report, Result, Subjects, Watcher, Worker};

/// What to learn, from what, and scored how: all that `drillmaster learn` does.
///
/// Make one [`of`](Self::of) recorded subjects, or [`load`](Self::load) an experiment's file, in
/// which everything is adjustable and which can also ask for models, for practice in a scenario, or
/// for a simulator over HLA. Settings made here go before the file's. One that does not fit the
/// experiment is refused by [`learn`](Self::learn).
#[must_use]
pub struct Learning {
    kind: Kind,
    journal: Option<Journal>,
    /// Whether the file's objectives have been replaced.
    has_objectives: bool,
    /// Why the first setting that was refused was.
    refusal: Option<Error>,
    failure: Failure,
}

enum Kind {
    Trees(Box<Experiment>),
    Models(Box<ModelExperiment>),
}

impl Learning {
    /// Learning one behavior for these subjects, with no other set-up.
    pub fn of(subjects: &Subjects) -> Result<Self> {
        let (selection, held_out) = (subjects.checked()?.clone(), subjects.held_out.clone());
        let options = Options { selection, held_out, ..Options::default() };
        Experiment::of_recordings(&subjects.paths, &options).map(Self::of_trees)
    }

    /// Reads an experiment's file, and the files that it names from its own folder. Learning will
    /// contact the simulator and start the programs that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        match ModelExperiment::is_in(path.as_ref()) {
            true => ModelExperiment::load(path, &Options::default()).map(Self::of_models),
            false => Experiment::load(path, &Options::default()).map(Self::of_trees),
        }
    }

    pub(crate) fn of_trees(experiment: Experiment) -> Self {
        Self::new(Kind::Trees(experiment.into()))
    }

    pub(crate) fn of_models(experiment: ModelExperiment) -> Self {
        Self::new(Kind::Models(experiment.into()))
    }

    fn new(kind: Kind) -> Self {
        let failure = Failure::default();
        Self { kind, journal: None, has_objectives: false, refusal: None, failure }
    }

    /// The seed of every random choice; by default 1.
    pub fn seed(mut self, seed: u64) -> Self {
        match &mut self.kind {
            Kind::Trees(experiment) => experiment.seed = seed,
            Kind::Models(experiment) => experiment.seed = seed,
        }
        self
    }

    /// Induces trees from pairs and refines them, as by default, and runs at most this many.
    pub fn evaluations(self, evaluations: usize) -> Self {
        self.for_pairs("`evaluations`", |experiment| {
            if evaluations == 0 {
                return Err(Error::input("`evaluations` must be at least 1"));
            }
            match &mut experiment.method {
                Method::Induce(own) => own.evaluations = evaluations,
                other => *other = Method::Induce(Refinement { evaluations, ..Default::default() }),
            }
            Ok(())
        })
    }

    /// Evolves random trees for pairs, as Berthling-Hansen and Morch did, for this many epochs.
    pub fn thesis(self, epochs: usize) -> Self {
        self.for_pairs("the thesis's method", |experiment| {
            match &mut experiment.method {
                Method::Thesis(own) => own.epochs = epochs,
                other => *other = Method::Thesis(Thesis { epochs, ..Default::default() }),
            }
            Ok(())
        })
    }

    /// The leaves that trees may use, such as `is_within(1..45 m)`.
    pub fn leaves(mut self, leaves: &[impl AsRef<str>]) -> Self {
        let Kind::Trees(experiment) = &mut self.kind else {
            return self.refuse(Error::input("learning models takes no leaves; leave them out"));
        };
        experiment.leaves = Some(leaves.iter().map(|leaf| leaf.as_ref().to_owned()).collect());
        self
    }

    /// A behavior for pairs to improve on, or to fill in where it is marked `@learn`.
    pub fn start(self, behavior: Behavior) -> Self {
        self.for_pairs("`start`", |experiment| {
            experiment.start = Some(behavior);
            Ok(())
        })
    }

    /// Whether the body of pairs' subjects is fitted, as by default, where it is not stated.
    pub fn fit_body(self, fits: bool) -> Self {
        self.for_pairs("`fit_body`", |experiment| {
            experiment.fits_body = fits;
            Ok(())
        })
    }

    /// Adds something of your own to minimize for pairs, in the place of the usual objective.
    pub fn objective(self, objective: impl Objective + 'static) -> Self {
        let adapted = Adapted(objective, self.failure.clone());
        self.add_objective(Ok(Box::new(adapted)))
    }

    /// The same for one as an experiment's file writes it, such as `speed`.
    pub fn minimize(self, text: &str) -> Self {
        self.add_objective(objective(text).map_err(Error::from))
    }

    /// Keeps every score in a file as the search goes, in the place of any earlier checkpoint.
    /// Models keep none.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { journal: Some(Journal { path: path.into(), resumes: false }), ..self }
    }

    /// The same, but it goes on from the checkpoint there, if there is one, to the result of an
    /// unbroken search. Only the number of evaluations or epochs may differ from then.
    pub fn resume(self, path: impl Into<PathBuf>) -> Self {
        Self { journal: Some(Journal { path: path.into(), resumes: true }), ..self }
    }

    /// Has candidates scored by [workers](Self::worker) elsewhere. The result is the same.
    pub fn farm(mut self, farm: Arc<dyn Farm>) -> Self {
        if let Kind::Trees(experiment) = &mut self.kind {
            experiment.farm = Some(farm);
        }
        self
    }

    /// How many workers it can use, if there is a limit: none for teams and models, which take
    /// seconds, and one for each federation that scores candidates.
    pub fn most_workers(&self) -> Option<usize> {
        match &self.kind {
            Kind::Trees(experiment) => experiment.most_workers(),
            Kind::Models(_) => Some(0),
        }
    }

    /// A worker for the farm of a search with the same inputs and settings. Number the workers from
    /// 0: that gives each a federation of its own, if any is needed.
    pub fn worker(self, number: usize) -> Result<Worker> {
        let is_of_use = self.most_workers() != Some(0);
        match (self.refusal, self.kind) {
            (Some(refusal), _) => Err(refusal),
            (_, Kind::Trees(it)) if is_of_use => Ok(it.worker(number)?.minding(self.failure)),
            _ => Err(Error::input("this kind of learning has no evaluations for a worker")),
        }
    }

    /// Learns.
    pub fn learn(self, watcher: &dyn Watcher) -> Result<Report> {
        let experiment = match (self.refusal, self.kind) {
            (Some(refusal), _) => return Err(refusal),
            (_, Kind::Models(it)) => return Ok(it.learn()?.report().made_from(it.recordings())),
            (_, Kind::Trees(experiment)) => *experiment,
        };
        let open = |Journal { path, resumes }| Checkpoint::open(&path, &experiment, resumes);
        let checkpoint = self.journal.map(open).transpose()?;
        let follower = Follower { watcher, checkpoint, failure: self.failure };
        follower.follow(|follower| experiment.report(follower))
    }

    fn add_objective(mut self, objective: Result<Box<dyn drillmaster_learn::Objective>>) -> Self {
        let is_first = !std::mem::replace(&mut self.has_objectives, true);
        self.for_pairs("an objective", |experiment| {
            if is_first {
                experiment.objectives.clear();
            }
            experiment.objectives.push(objective?);
            Ok(())
        })
    }

    fn for_pairs(mut self, what: &str, set: impl FnOnce(&mut Experiment) -> Result<()>) -> Self {
        let outcome = match &mut self.kind {
            Kind::Trees(it) if !(it.is_practice() || it.has_teams()) => set(it),
            _ => Err(Error::input(format!(
                "{what} is for pairs of a subject and its target; leave it out"
            ))),
        };
        outcome.err().into_iter().fold(self, Self::refuse)
    }

    fn refuse(self, error: Error) -> Self {
        Self { refusal: self.refusal.or(Some(error)), ..self }
    }

    /// The files and folders that its recordings were read from.
    pub(crate) fn recordings(&self) -> &[PathBuf] {
        match &self.kind {
            Kind::Trees(experiment) => experiment.recordings(),
            Kind::Models(experiment) => experiment.recordings(),
        }
    }
}

impl std::fmt::Debug for Learning {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Learning").finish_non_exhaustive()
    }
}
