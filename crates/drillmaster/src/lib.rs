//! Learn readable behaviors for simulated entities from recordings, and run them.

mod behavior;
mod error;
mod files;
mod recordings;
pub mod runtime;
mod scenario;

pub use behavior::{Behavior, vocabulary};
pub use drillmaster_formats::ReadOptions;
pub use error::{Error, Result};
pub use files::{ResultFolder, read_text, write_atomically};
pub use recordings::{read_recording, write_recording};
pub use scenario::{Run, RunSummary, Scenario};
