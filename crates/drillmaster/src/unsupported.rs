//! What the program, the wheel, tests and benchmarks need beyond the API. It is not API itself: any
//! release may change it.

use std::path::Path;

use drillmaster_behavior::Source;
pub use drillmaster_sim::vocabulary;
use drillmaster_world::Recording;

pub use crate::behavior::diagnose;
pub use crate::cli::{Cluster, Request, main, set_cluster, set_launcher};
pub use crate::disguise::{add_noise, shuffle_names};
pub use crate::files::write_atomically;
pub use crate::hla::Mapping;
pub use crate::learning::{Checkpoint, Experiment, Method, Options};
pub use crate::pairs::Selection;
pub use crate::recordings::{read_recording, write_recording};
pub use crate::replay::replay;
pub use crate::scenario::Environment;
pub use crate::showing::Showing;
pub use crate::stage::Stage;
pub use crate::suggestions::suggest;
pub use crate::teams::{TeamResult, replay_team};
use crate::{Behavior, Changes, Result, Scenario};

/// A behavior's text with its syntax tree.
pub fn source_of(behavior: &Behavior) -> &Source {
    behavior.source()
}

/// What the API's recording holds.
pub fn contents_of(recording: &crate::Recording) -> &Recording {
    &recording.contents
}

/// The contents of [`Scenario::record`].
pub fn record(scenario: &Scenario, seed: u64) -> Recording {
    scenario.run(seed).recording
}

/// Loads a scenario with a mapping in the place of its own.
pub fn load_mapped(path: &Path, changes: Changes, mapping: Mapping) -> Result<Scenario> {
    Scenario::load_with(path, &Changes { mapping: Some(mapping), ..changes })
}
