//! Learn readable behaviors for simulated entities from recordings, and run them.

mod behavior;
// The program, for its binary and for the wheel. It is not supported API.
#[doc(hidden)]
pub mod cli;
mod disguise;
mod document;
mod error;
mod examples;
mod exchange;
// For the command line. It speaks in the types of an inner crate, and is not supported API.
#[doc(hidden)]
pub mod exercise;
mod files;
pub mod hla;
pub mod learning;
pub mod models;
mod odds;
mod pairs;
mod recordings;
mod replay;
mod scenario;
mod score;
mod stage;
mod studio;
mod suggestions;
mod teams;
mod validation;

pub use behavior::{Behavior, vocabulary};
pub use disguise::{add_noise, shuffle_names};
pub use drillmaster_formats::{DateOrder, Decimal, Delimiter, ReadOptions, Repeated};
#[doc(inline)]
pub use drillmaster_runtime as runtime;
pub use drillmaster_sim::SideLosses;
pub use drillmaster_world::{
    Column, Coordinates, Event, Pair, Recording, Stance, Team, Track, Values, Vec2,
};
pub use error::{Error, Result};
pub use exchange::convert_behavior;
pub use files::{ResultFolder, read_text, write_atomically};
pub use odds::{Analysis, Odds};
pub use pairs::Selection;
pub use recordings::{read_columns, read_recording, write_recording};
pub use replay::replay;
pub use scenario::{
    Changes, Environment, Repeats, Run, RunResult, RunSummary, Running, Scenario, Spread,
};
pub use score::{Scores, score};
pub use stage::Stage;
pub use suggestions::{Suggestion, SuggestionKind, suggest};
pub use teams::{TeamScores, replay_team, score_teams};
pub use validation::Validation;
