//! Compiled behaviors and how they run. Nothing here allocates during a tick, unless it is traced.

mod behavior;
mod boards;
mod composites;
pub(crate) mod control;
mod evaluate;
mod expression;
mod flat;
pub(crate) mod history;
mod host;
pub mod inspect;
mod network;
mod notice;
mod plain;
pub(crate) mod program;
mod reasoner;
mod reload;
mod save;
pub(crate) mod sheet;
mod stack;
mod state;
pub(crate) mod tasks;
mod tick;
mod ticker;
mod trace;
mod watch;

pub use behavior::{Behavior, Variable};
pub use boards::{BoardError, Boards, Membership};
pub use expression::Expression;
pub use flat::{FlatLeaf, FlatStep, Nowhere};
pub use host::{Call, Host, Status};
pub use notice::{Notice, Part, Situation};
pub use plain::Plain;
pub use save::RestoreError;
pub use state::State;
pub use trace::{Finding, Reason, Trace};
pub use watch::Watch;
