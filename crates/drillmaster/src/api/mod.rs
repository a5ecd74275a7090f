//! The types that exist only for the API. They hide those of the inner crates, which may then change.

mod columns;
mod learning;
mod objective;
mod read_options;
mod recording;
mod report;
mod subjects;
mod watcher;

pub use self::columns::Column;
pub use self::learning::Learning;
pub(crate) use self::objective::Failure;
pub use self::objective::{Comparison, Objective};
pub use self::read_options::ReadOptions;
pub use self::recording::{Event, Recording, Track};
pub use self::report::Report;
pub use self::subjects::Subjects;
pub use self::watcher::Watcher;
pub(crate) use self::watcher::{Follower, Journal};
