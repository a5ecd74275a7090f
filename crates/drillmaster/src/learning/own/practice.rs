//! Breeding trees for the reward that a host's own world gives them.

use std::path::PathBuf;
use std::sync::Arc;

use drillmaster_behavior::ast::{File, Item};
use drillmaster_behavior::{ActionId, Expression, Type, Vocabulary, compile, parse_expr};
use drillmaster_learn::practice::{self, Arena, Exercise, Likeness};
use drillmaster_learn::{self as learn, LearnError, Skeleton, Words, answer, ask};
use drillmaster_runtime::unsupported::words_of;
use rayon::prelude::*;

use super::{RewardResult, TREE};
use crate::api::{Follower, Journal};
use crate::learning::farming::{Dispatcher, inside, with_threads};
use crate::learning::fingerprint::{Fingerprint, fingerprint_of};
use crate::learning::{Checkpoint, Worker};
use crate::{Behavior, Error, Farm, Report, Result, Watcher, runtime};

/// The search's seeds lie from here to twice this: far from those of tests, and within 31 bits.
const FIRST_SEED: u64 = 1 << 30;

/// A simulator of your own, in which behaviors earn a reward. See `examples/world.rs`.
pub trait World: Send + Sync {
    /// What reports call it. Two worlds that differ must differ in name: checkpoints compare it.
    fn name(&self) -> String;

    /// The words that behaviors may use here.
    fn vocabulary(&self) -> runtime::Vocabulary;

    /// Whether an action always succeeds, so that the search can drop what it makes unreachable.
    fn never_fails(&self, _action: ActionId) -> bool {
        false
    }

    /// Runs one episode and gives its reward; more is better, and NaN is the worst. The same
    /// behavior and seed must give the same reward. It is called from several threads at once.
    fn play(&self, behavior: &Behavior, seed: u64) -> Result<f64>;
}

/// A search for the tree that earns most in a [`World`].
#[derive(Clone)]
#[must_use]
pub struct Practice {
    pub(super) world: Arc<dyn World>,
    pub(super) vocabulary: Vocabulary,
    leaves: Vec<String>,
    pub(super) start: Option<Behavior>,
    search: practice::Practice,
    pub(super) test_seeds: usize,
    pub(super) seed: u64,
    journal: Option<Journal>,
    farm: Option<Arc<dyn Farm>>,
}

impl Practice {
    /// With the leaves that trees may use, such as `heat` and `temperature < 10..30`.
    pub fn new(world: impl World + 'static, leaves: &[impl AsRef<str>]) -> Self {
        Self {
            vocabulary: words_of(&world.vocabulary()).clone(),
            world: Arc::new(world),
            leaves: leaves.iter().map(|leaf| leaf.as_ref().to_owned()).collect(),
            start: None,
            search: practice::Practice::default(),
            test_seeds: 100,
            seed: 1,
            journal: None,
            farm: None,
        }
    }

    /// A behavior to improve on, or to fill in where it is marked `@learn`.
    pub fn start(self, behavior: Behavior) -> Self {
        Self { start: Some(behavior), ..self }
    }

    /// The trees of a generation.
    pub fn population(mut self, count: usize) -> Self {
        self.search.breeding.population = count;
        self
    }

    /// The most nodes of a tree.
    pub fn max_nodes(mut self, count: usize) -> Self {
        self.search.breeding.max_nodes = count;
        self
    }

    /// The generations, the first random one included.
    pub fn generations(mut self, count: usize) -> Self {
        self.search.generations = count;
        self
    }

    /// The episodes of a promising tree in each generation.
    pub fn seeds(mut self, count: usize) -> Self {
        self.search.seeds = count;
        self
    }

    /// Tests the result with the seeds from 1 to this, which the search never uses; by default 100.
    pub fn test_seeds(self, test_seeds: usize) -> Self {
        Self { test_seeds, ..self }
    }

    /// The seed of every random choice; by default 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Keeps every score in a file as the search goes, in the place of any earlier checkpoint.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { journal: Some(Journal { path: path.into(), resumes: false }), ..self }
    }

    /// The same, but it goes on from the checkpoint there, if there is one.
    pub fn resume(self, path: impl Into<PathBuf>) -> Self {
        Self { journal: Some(Journal { path: path.into(), resumes: true }), ..self }
    }

    /// Has episodes played by [workers](Self::worker) elsewhere. The result is the same.
    pub fn farm(self, farm: Arc<dyn Farm>) -> Self {
        Self { farm: Some(farm), ..self }
    }

    /// Searches. The best is the smallest tree within 1% of the highest reward.
    pub fn learn(&self, watcher: &dyn Watcher) -> Result<Report> {
        let open = |it: &Journal| Checkpoint::of(&it.path, self.inputs(), it.resumes);
        let checkpoint = self.journal.as_ref().map(open).transpose()?;
        let follower = Follower { watcher, checkpoint, failure: Default::default() };
        follower.follow(|follower| Ok(self.breed(follower)?.report()))
    }

    fn breed(&self, watcher: &dyn learn::Watcher) -> Result<RewardResult> {
        let counts = [
            ("generations", self.search.generations),
            ("seeds", self.search.seeds),
            ("test_seeds", self.test_seeds),
        ];
        if let Some((name, _)) = counts.iter().find(|it| !(1..=10_000).contains(&it.1)) {
            return Err(Error::input(format!("`{name}` must be from 1 to 10000")));
        }
        let Self { vocabulary, leaves, .. } = self;
        let is_number = |leaf: &str| {
            let compiled = parse_expr(leaf)
                .and_then(|it| Expression::compile(&it, &[], &File::default(), vocabulary));
            compiled.is_ok_and(|it| matches!(it.ty(), Type::Number(_)))
        };
        if let Some(leaf) = leaves.iter().find(|leaf| leaf.contains('?') || is_number(leaf)) {
            return Err(Error::input(format!(
                "there are no recordings from which `{leaf}` could take a range; give one, as in `NAME < LOW..HIGH`"
            )));
        }
        let (name, text) = match &self.start {
            Some(start) => (start.name(), start.text().to_owned()),
            None => ("start", format!("drill 1  tree {TREE} {{ false }}")),
        };
        let start = Behavior::checked(name, &text, vocabulary)?;
        let (file, words) =
            (start.source().file(), Words::new(vocabulary, |it| self.world.never_fails(it)));
        compile(file, None, vocabulary).map_err(|it| Error::input(start.source().render(&it)))?;
        let exercise = Exercise {
            skeleton: &Skeleton::around(file.clone())?,
            leaves,
            words: &words,
            // The start's own lengths and speeds may grow up to these, if they are less.
            reach: (10.0, 2.0),
            objectives: 1,
            likeness: Likeness::Ignored,
            seed: self.seed,
        };
        let farm = self.farm.clone().map(|farm| Dispatcher::new(farm, self.inputs()));
        let court = Court { practice: self, start: &start, farm: farm.as_ref() };
        with_threads(court.farm.map_or(0, learn::Farm::width), || {
            let training = self.search.run(&exercise, &court, watcher)?;
            watcher.stage("testing on unseen seeds");
            RewardResult::new(self, &court, training, watcher)
        })?
    }

    /// A worker for the [`farm`](Self::farm) of a search with the same settings.
    pub fn worker(&self) -> Result<Worker> {
        let (world, vocabulary) = (self.world.clone(), self.vocabulary.clone());
        Worker::start(self.inputs(), move |serve| {
            let play = |(text, seed): (String, u64)| {
                Ok(world.play(&Behavior::checked("candidate", &text, &vocabulary)?, seed)?)
            };
            serve(&inside(&|job| answer(job, play)));
            Ok(())
        })
    }

    fn inputs(&self) -> Fingerprint {
        fingerprint_of([
            ("world", &(self.world.name(), self.vocabulary.names().collect::<Vec<_>>()) as _),
            ("leaves", &self.leaves as _),
            ("start file", &self.start.as_ref().map(|it| it.source().file().to_string()) as _),
        ])
    }
}

impl std::fmt::Debug for Practice {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Practice").field("world", &self.world.name()).finish_non_exhaustive()
    }
}

/// The world as an [`Arena`].
pub(super) struct Court<'a> {
    practice: &'a Practice,
    pub(super) start: &'a Behavior,
    farm: Option<&'a Dispatcher>,
}

impl Court<'_> {
    /// A candidate's file, with the user's blocks of settings.
    pub(super) fn completed(&self, file: &File) -> File {
        let blocks = self.start.source().file().blocks().cloned().map(Item::Block);
        File { items: blocks.chain(file.items.iter().cloned()).collect() }
    }

    pub(super) fn reward(&self, behavior: &Behavior, seed: u64) -> Result<f64, LearnError> {
        match self.farm {
            Some(farm) => ask(farm, &(behavior.text(), seed)),
            None => Ok(self.practice.world.play(behavior, seed)?),
        }
    }
}

impl Arena for Court<'_> {
    fn play(&self, file: &File, seeds: &[u64]) -> Result<Option<Vec<f64>>, LearnError> {
        let text = self.completed(file).to_string();
        let Ok(behavior) = Behavior::checked("candidate", &text, &self.practice.vocabulary) else {
            return Ok(None);
        };
        let play = |seed: &u64| self.reward(&behavior, FIRST_SEED + seed % FIRST_SEED);
        let rewards: Vec<f64> =
            seeds.par_iter().with_max_len(1).map(play).collect::<Result<_, _>>()?;
        Ok(Some(vec![-rewards.iter().sum::<f64>() / rewards.len() as f64]))
    }

    fn unlikeness(&self, _: &File) -> Result<Option<f64>, LearnError> {
        Ok(None)
    }
}
