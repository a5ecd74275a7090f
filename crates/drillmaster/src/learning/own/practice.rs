//! Breeding trees for the reward that a host's own world gives them.

use std::path::Path;
use std::sync::Arc;

use drillmaster_behavior::ast::{File, Item};
use drillmaster_behavior::{ActionId, Expression, Type, Vocabulary, compile, parse_expr};
use drillmaster_learn::practice::{self, Arena, Exercise, Likeness};
use drillmaster_learn::{Breeding, Farm, LearnError, Skeleton, Watcher, Words, answer, ask};
use rayon::prelude::*;

use super::{RewardResult, TREE};
use crate::learning::farming::{Dispatcher, inside, with_threads};
use crate::learning::fingerprint::{Fingerprint, fingerprint_of};
use crate::learning::{Checkpoint, Worker};
use crate::{Behavior, Error, Result, runtime};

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
#[non_exhaustive]
pub struct Practice {
    /// The leaves that trees may use, such as `heat` and `temperature < 10..30`.
    pub leaves: Vec<String>,
    /// A behavior to improve on, or to fill in where it is marked `@learn`.
    pub start: Option<Behavior>,
    /// How trees are bred.
    pub breeding: Breeding,
    /// Generations, the first random one included.
    pub generations: usize,
    /// The episodes of a promising tree in each generation.
    pub seeds: usize,
    /// The result is tested with the seeds from 1 to this, which the search never uses.
    pub test_seeds: usize,
    /// The seed of every random choice.
    pub seed: u64,
    /// Where episodes are played, if not here. Each of its workers is a [`worker`](Self::worker).
    pub farm: Option<Arc<dyn Farm>>,
    pub(super) world: Arc<dyn World>,
    pub(super) vocabulary: Vocabulary,
}

impl Practice {
    /// With the usual settings.
    pub fn new(world: impl World + 'static, leaves: &[impl AsRef<str>]) -> Self {
        let practice::Practice { breeding, generations, seeds } = Default::default();
        Self {
            leaves: leaves.iter().map(|leaf| leaf.as_ref().to_owned()).collect(),
            start: None,
            breeding,
            generations,
            seeds,
            test_seeds: 100,
            seed: 1,
            farm: None,
            vocabulary: world.vocabulary().into(),
            world: Arc::new(world),
        }
    }

    /// Searches, on the threads of the current `rayon` pool or on the farm; neither changes the
    /// result. `&()` is a watcher that does nothing.
    pub fn learn(&self, watcher: &dyn Watcher) -> Result<RewardResult> {
        let counts = [
            ("generations", self.generations),
            ("seeds", self.seeds),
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
            Some(start) => (start.source().file_name(), start.source().text().to_owned()),
            None => ("start", format!("drill 1  tree {TREE} {{ false }}")),
        };
        let start = Behavior::parse(name, &text, vocabulary)?;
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
        let Self { generations, seeds, .. } = *self;
        let search = practice::Practice { breeding: self.breeding.clone(), generations, seeds };
        with_threads(court.farm.map_or(0, Farm::width), || {
            let training = search.run(&exercise, &court, watcher)?;
            watcher.stage("testing on unseen seeds");
            RewardResult::new(self, &court, training, watcher)
        })?
    }

    /// A worker for the [`farm`](Self::farm) of a search with the same settings.
    pub fn worker(&self) -> Result<Worker> {
        let (world, vocabulary) = (self.world.clone(), self.vocabulary.clone());
        Worker::start(self.inputs(), move |serve| {
            let play = |(text, seed): (String, u64)| {
                Ok(world.play(&Behavior::parse("candidate", &text, &vocabulary)?, seed)?)
            };
            serve(&inside(&|job| answer(job, play)));
            Ok(())
        })
    }

    /// A watcher that keeps every score at `path`, and if `resumes` goes on from those there.
    pub fn checkpoint(&self, path: &Path, resumes: bool) -> Result<Checkpoint> {
        Checkpoint::of(path, self.inputs(), resumes)
    }

    fn inputs(&self) -> Fingerprint {
        fingerprint_of([
            ("world", &(self.world.name(), self.vocabulary.names().collect::<Vec<_>>()) as _),
            ("leaves", &self.leaves as _),
            ("start file", &self.start.as_ref().map(|it| it.source().file().to_string()) as _),
        ])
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
            Some(farm) => ask(farm, &(behavior.source().text(), seed)),
            None => Ok(self.practice.world.play(behavior, seed)?),
        }
    }
}

impl Arena for Court<'_> {
    fn play(&self, file: &File, seeds: &[u64]) -> Result<Option<Vec<f64>>, LearnError> {
        let text = self.completed(file).to_string();
        let Ok(behavior) = Behavior::parse("candidate", &text, &self.practice.vocabulary) else {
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
