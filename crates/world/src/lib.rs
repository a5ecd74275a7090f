//! What every world has in common: entities, their bodies, recordings of them, and the words
//! that behaviors use to observe and move them.

mod recording;
mod vec2;

pub use recording::{Event, Recording, Track};
pub use vec2::Vec2;
