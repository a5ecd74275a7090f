//! Why learning or validation failed.

use drillmaster_world::{EpisodeError, WorldError};

/// Why learning or validation failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LearnError {
    /// The recordings or the settings are at fault.
    #[error("{0}")]
    Input(String),
    /// The world that scores candidates failed.
    #[error(transparent)]
    World(#[from] WorldError),
}

impl From<EpisodeError> for LearnError {
    fn from(error: EpisodeError) -> Self {
        Self::Input(error.0)
    }
}

pub(crate) type Result<T, E = LearnError> = std::result::Result<T, E>;
