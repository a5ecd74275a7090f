//! What DIS and RPR federations have in common: entities that report their state, fire, and the
//! signals to start and stop.
//!
//! A protocol implements [`Exercise`]. A [`Sampler`] turns what it receives into rows and events,
//! which [`recording`] collects. A [`Publisher`] decides when an entity of ours must be reported.

mod collecting;
mod mapping;
mod message;
mod names;
mod numbers;
mod oddities;
mod pace;
mod playing;
mod publisher;
mod sampler;
mod spatial;

pub use collecting::{ENUMERATION_COLUMN, IDENTIFIER_COLUMN, recording};
pub use mapping::Mapping;
pub use message::{Detonation, EntityReport, Fire, Impact, Message, Stamped, Value};
pub(crate) use message::{
    Request, damage_from_code, damage_to_code, stance_from_code, stance_to_code,
};
pub use names::{Names, fitted_marking};
pub use numbers::{Enumeration, Identifier};
pub use oddities::Oddities;
pub use pace::Pace;
pub use playing::messages;
pub use publisher::{Publisher, Thresholds};
pub use sampler::{Row, Sampler, Sampling, Sink, Timeouts};
pub use spatial::{Pose, Spatial};

/// Why an exercise cannot be joined, or cannot go on: the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ExerciseError(pub String);

/// An exercise that we have joined. Its clock counts seconds from the moment of joining.
pub trait Exercise {
    /// Tells the others of something that happened at `time`, which is that of the latest
    /// [`advance`](Self::advance). The first report of an entity makes it ours. It may be held
    /// back until the next `advance`.
    fn send(&mut self, time: f64, message: &Message) -> Result<(), ExerciseError>;

    /// Waits until the clock reads `time`, and appends what the others have said meanwhile, in
    /// order of arrival. Reports are complete, even where the protocol sends only changes.
    fn advance(&mut self, time: f64, received: &mut Vec<Stamped>) -> Result<(), ExerciseError>;

    /// Sends what is held back, and leaves.
    fn leave(&mut self) -> Result<(), ExerciseError>;

    /// How long an entity may stay silent before it counts as gone, and so must repeat itself.
    /// None where entities exist until they [leave](Message::Left).
    fn timeouts(&self) -> Option<Timeouts> {
        None
    }

    /// The names of all further [values](EntityReport::values) that reports may have.
    fn value_names(&self) -> Vec<String> {
        Vec::new()
    }

    /// What a recording of it should say about it, as keys and values.
    fn notes(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// What has come and could not be used.
    fn oddities(&self) -> Oddities {
        Oddities::default()
    }
}
