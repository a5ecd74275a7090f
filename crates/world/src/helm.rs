//! Under a parallel, several movement actions can run while only one command is in force.

use drillmaster_behavior::ActionId;
use serde::{Deserialize, Serialize};

/// The action that gave an entity's movement command. Halting any other leaves the command alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Helm(Option<u16>);

impl Helm {
    /// Notes that an action has given a command.
    #[inline]
    pub fn take(&mut self, action: ActionId) {
        self.0 = Some(action.0);
    }

    /// Notes that an action was halted, and says whether the entity must stop.
    pub fn release(&mut self, action: ActionId) -> bool {
        self.0.take_if(|holder| *holder == action.0).is_some()
    }

    /// Whether the last command was withdrawn, so that an action that goes on should give its own.
    #[inline]
    pub fn is_free(self) -> bool {
        self.0.is_none()
    }
}
