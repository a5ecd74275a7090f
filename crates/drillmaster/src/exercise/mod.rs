//! Recording live exercises, and running scenarios in them, over any protocol.

mod recorder;

pub use self::recorder::{RecordSummary, Recorder};
use crate::Error;

fn failed(error: drillmaster_link::exercise::ExerciseError) -> Error {
    Error::failure(error)
}

/// For a summary's JSON.
fn counts(oddities: &drillmaster_link::exercise::Oddities) -> Counts {
    oddities.iter().collect()
}

/// How often each kind of odd input came.
type Counts = std::collections::BTreeMap<&'static str, u64>;
