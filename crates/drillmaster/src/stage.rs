//! The world in which `learn`, `replay` and `score` try behaviors.

use drillmaster_sim::OpenGround;
use drillmaster_world::Simulator;

use crate::Result;

/// Where a subject is simulated. The default is open ground, with ground truth and no collisions.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stage {}

impl Stage {
    /// Text that differs between any two stages that could give different scores, for checkpoints.
    pub(crate) fn identity(&self) -> String {
        "open ground".to_owned()
    }

    /// The one place that picks a simulator, so that all commands give the same scores.
    pub(crate) fn simulator(&self) -> Result<Box<dyn Simulator>> {
        Ok(Box::new(OpenGround::default()))
    }
}
