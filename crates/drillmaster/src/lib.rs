//! Learn readable behaviors for simulated entities from recordings, and run them.

mod error;
mod files;

pub use error::{Error, Result};
pub use files::{ResultFolder, read_text, write_atomically};
