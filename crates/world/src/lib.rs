//! What every world has in common: entities, their bodies, recordings of them, and the words
//! that behaviors use to observe and move them.

mod geodesy;
mod marking;
mod recording;
mod vec2;

pub use geodesy::{Coordinates, Geodetic, LocalFrame};
pub use marking::Marking;
pub use recording::{Column, Event, Recording, Stance, Track, Values};
pub use vec2::Vec2;
