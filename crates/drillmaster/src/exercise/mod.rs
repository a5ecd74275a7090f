//! Recording live exercises, and running scenarios in them, over any protocol.

mod ground;
mod member;
mod others;
mod ours;
mod recorder;
mod settings;

pub(crate) use self::member::{ExerciseSummary, Member};
pub(crate) use self::recorder::Recorder;
pub(crate) use self::settings::{SPEEDS, Settings};
use crate::Error;

/// The outcome of a run that the others have ended.
pub(crate) const ENDED: &str = "ended by the exercise";

fn failed(error: drillmaster_link::exercise::ExerciseError) -> Error {
    Error::failure(error)
}

/// For a summary's JSON.
fn counts(oddities: &drillmaster_link::exercise::Oddities) -> Counts {
    oddities.iter().collect()
}

/// How often each kind of odd input came.
type Counts = std::collections::BTreeMap<&'static str, u64>;
