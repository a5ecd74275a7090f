//! Learning a behavior from recordings.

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

pub(crate) use drillmaster_learn::{Generation, LearnError, Score, Scored, Watcher};

pub use self::checkpoint::Checkpoint;
pub use self::experiment::{Experiment, Method};
pub use self::farming::{Farm, Worker};
pub(crate) use self::options::MethodName;
pub use self::options::Options;
pub use self::own::{Imitation, Practice, World};
pub(crate) use self::practice::Estimate;
pub(crate) use self::result::LearningResult;
pub(crate) use self::summary::{LearningSummary, PairSummary};
pub(crate) use self::tracks::replayed;
use crate::Error;

#[doc(hidden)]
impl From<LearnError> for Error {
    fn from(error: LearnError) -> Self {
        match error {
            LearnError::Input(message) => Self::input(message),
            LearnError::World(error) => Self::failure(error),
        }
    }
}

#[doc(hidden)]
impl From<Error> for LearnError {
    fn from(error: Error) -> Self {
        match error.is_bad_input() {
            true => Self::Input(error.to_string()),
            false => drillmaster_world::WorldError(error.to_string()).into(),
        }
    }
}
