//! Learning a behavior from recordings.
//!
//! Describe an [`Experiment`], in code or in a file, and [`learn`](Experiment::learn) from it. The
//! search is an [`Algorithm`] and what it minimizes an [`Objective`]; either may be your own.
//!
//! A host with a vocabulary of its own learns by [`Imitation`] of a table of observations and
//! actions, or by [`Practice`] in its own [`World`]. A [`Farm`] of [`Worker`]s spreads a search
//! over several machines. The crate's `examples/` show each of these.
//!
//! ```no_run
//! use drillmaster::learning::Experiment;
//! use drillmaster::{ResultFolder, Selection};
//!
//! let pairs = Selection::of(["follower:leader"]).read(&["walk.csv".into()])?;
//! let result = Experiment::new(pairs).learn(&())?;
//! println!("{}", result.best().source().text());
//! let mut folder = ResultFolder::new("walk-learned")?;
//! result.add_to(&mut folder);
//! folder.write()?;
//! # Ok::<(), drillmaster::Error>(())
//! ```

mod checkpoint;
mod experiment;
pub(crate) mod farming;
mod file;
mod fingerprint;
mod options;
mod own;
mod practice;
mod result;
mod summary;
mod tracks;
mod types;
mod writing;

pub use drillmaster_behavior::ast::Composite;
pub use drillmaster_learn::{
    Algorithm, Breeding, Candidate, Difference, Farm, Findings, Generation, Judge, Leaf,
    LearnError, Leaves, Mutation, MutationWeight, Objective, Plan, Refinement, Score, Scored,
    Scoring, Stock, Study, Thesis, Tree, Watcher, objective,
};
pub use drillmaster_world::{Body, EntityState, Episode, Setting};

pub use self::checkpoint::Checkpoint;
pub use self::experiment::{Experiment, Method};
pub use self::farming::Worker;
pub use self::options::{MethodName, Options};
pub use self::own::{
    Imitation, ImitationResult, ImitationSummary, Practice, RewardResult, RewardSummary, World,
};
pub use self::practice::{Estimate, PracticeResult, PracticeSummary, Tested};
pub use self::result::LearningResult;
pub use self::summary::{FinalistSummary, LearningSummary, PairSummary};
pub(crate) use self::tracks::replayed;
use crate::Error;
pub use crate::teams::{TeamResult, TeamSummary};

impl From<LearnError> for Error {
    fn from(error: LearnError) -> Self {
        match error {
            LearnError::Input(message) => Self::input(message),
            LearnError::World(error) => Self::failure(error),
        }
    }
}

impl From<Error> for LearnError {
    fn from(error: Error) -> Self {
        match error.is_bad_input() {
            true => Self::Input(error.to_string()),
            false => drillmaster_world::WorldError(error.to_string()).into(),
        }
    }
}
