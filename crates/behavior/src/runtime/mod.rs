//! Compiled behaviors and how they run. Nothing here allocates during a tick.

mod behavior;
mod evaluate;
mod expression;
mod host;
pub(crate) mod program;
mod state;
mod tick;

pub use behavior::{Behavior, Variable};
pub use expression::Expression;
pub use host::{Call, GroupHost, Host, Status};
pub use state::{State, States};
