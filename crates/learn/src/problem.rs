//! What to learn, by which algorithm, and who is watching.

use std::sync::Arc;

use drillmaster_behavior::ast::File;
use drillmaster_world::{Pair, Setting};

use crate::error::Result;
use crate::{Candidate, DEFAULT_LEAVES, Farm, Judge, Objective, Score, Scored, Skeleton};

/// What to learn, and from what.
#[non_exhaustive]
pub struct Problem {
    /// The subjects and their targets.
    pub pairs: Vec<Pair>,
    /// Whole runs that only validate. Without any, stretches of `pairs` are held out.
    pub held_out: Vec<Pair>,
    /// The file to fill in.
    pub skeleton: Skeleton,
    /// The leaves that trees may use, such as `is_within(1..45 m)`; by default the algorithm's.
    pub leaves: Option<Vec<String>>,
    /// What is known of the body.
    pub body: Vec<(Setting, f64)>,
    /// Whether the rest of the body is fitted. Otherwise it has the defaults.
    pub fits_body: bool,
    /// What to minimize; if empty, the algorithm's usual objective.
    pub objectives: Vec<Box<dyn Objective>>,
    /// Whether each subject gets numbers of its own.
    pub individuals: bool,
    /// The seed of every random choice.
    pub seed: u64,
    /// Where candidates are scored, if not here. Its workers [`serve`](crate::serve) this problem.
    pub farm: Option<Arc<dyn Farm>>,
}

impl Problem {
    /// Learning one whole tree from `pairs`, with nothing known.
    pub fn new(pairs: Vec<Pair>) -> Self {
        Self {
            pairs,
            held_out: Vec::new(),
            skeleton: Skeleton::blank(Vec::new()),
            leaves: None,
            body: Vec::new(),
            fits_body: true,
            objectives: Vec::new(),
            individuals: false,
            seed: 0,
            farm: None,
        }
    }
}

/// How a candidate's runs become its [`Score`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scoring {
    /// One error per objective and recording, over whole runs as recorded.
    WholeRecordings,
    /// One error: the objectives summed, over whole runs and short stretches alike, with noise
    /// removed from the recordings and some stretches held out.
    Stretches,
}

/// What an algorithm needs prepared.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// The leaves, unless the problem names its own.
    pub leaves: Vec<String>,
    /// The objective, unless the problem has its own.
    pub objective: &'static str,
    /// How candidates are scored.
    pub scoring: Scoring,
    /// Whether the cadence is fitted. Otherwise, unless it is stated, it is two ticks.
    pub fits_cadence: bool,
    /// The most nodes of the trees to induce before the search, if any are wanted.
    pub(crate) induces: Option<usize>,
}

impl Default for Plan {
    fn default() -> Self {
        let leaves = DEFAULT_LEAVES.map(str::to_owned).to_vec();
        Self {
            leaves,
            objective: "likeness",
            scoring: Scoring::Stretches,
            fits_cadence: true,
            induces: None,
        }
    }
}

/// A way to search for trees.
pub trait Algorithm: Sync {
    /// What reports call it.
    fn name(&self) -> &str;

    /// What it needs prepared, or why its settings cannot work.
    fn plan(&self) -> Result<Plan> {
        Ok(Plan::default())
    }

    /// Searches, drawing its random numbers from the study's seed.
    fn search(&self, judge: &mut Judge<'_>) -> Result<Findings>;
}

/// The end of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Findings {
    /// The result.
    pub best: Scored,
    /// The final population, from which the other trade-offs are taken.
    pub population: Vec<Scored>,
    /// What the search held to be best before it refined anything.
    pub unrefined: Option<Scored>,
    /// Whether `best` had a last fit to the stretches that were held out until then.
    pub is_refitted: bool,
}

impl Findings {
    /// A result and the population that it came from.
    pub fn new(best: Scored, population: Vec<Scored>) -> Self {
        Self { best, population, unrefined: None, is_refitted: false }
    }
}

/// Follows a run, and may stop it or keep its evaluations.
///
/// A run depends only on its inputs and on the scores that it gets. So the scores are a checkpoint:
/// given them again, it retraces its steps at once and goes on as if never broken off.
pub trait Watcher: Sync {
    /// The input has passed every check, and work begins.
    fn accepted(&self) -> Result<()> {
        Ok(())
    }

    /// A stage of the work begins.
    fn stage(&self, _name: &str) {}

    /// The search has done `done` of `total` steps, and its least training error is `best`.
    fn progress(&self, _done: usize, _total: usize, _best: f64) {}

    /// A generation has been bred, and its survivors chosen.
    fn generation(&self, _generation: &Generation<'_>) {}

    /// One more candidate has been scored. They come in the same order on any number of threads.
    fn evaluated(&self, _file: &dyn Fn() -> File) {}

    /// Whether to end early, with the best so far.
    fn should_stop(&self) -> bool {
        false
    }

    /// The score that an earlier run of the same inputs found for the candidate with this key.
    fn recall(&self, _key: u128) -> Option<Score> {
        None
    }

    /// Offers a new score for keeping.
    fn remember(&self, _key: u128, _score: &Score) -> Result<()> {
        Ok(())
    }
}

/// One step of a search, as a [`Watcher`] sees it.
#[non_exhaustive]
pub struct Generation<'a> {
    /// The names of [`Scored::objectives`].
    pub objectives: &'a [String],
    /// The trees that were tried since the generation before.
    pub offspring: &'a [Scored],
    /// Those that go on.
    pub population: &'a [Scored],
    /// The different candidates scored so far.
    pub evaluations: usize,
    /// Writes a candidate as a complete behavior.
    pub file: &'a dyn Fn(&Candidate) -> File,
}

/// Nobody is watching.
impl Watcher for () {}
