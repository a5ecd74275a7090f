//! The built-in world.

mod open_ground;

pub use open_ground::OpenGround;
