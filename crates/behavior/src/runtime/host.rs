//! What a simulator provides to the behaviors that run in it.

use super::Notice;
use crate::{ActionId, NodeId, ObservationId};

/// The result of ticking a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Status {
    /// It has finished, and did what it is for.
    Success,
    /// It has finished, and did not.
    Failure,
    /// It wants the next tick too.
    Running,
}

/// The circumstances of one tick of an action.
#[derive(Debug)]
#[non_exhaustive]
pub struct Call<'a> {
    /// Whether this is the first tick of this run of the action.
    pub starting: bool,
    /// Whether it starts because an interrupt that halted it has ended. Its memory is then as it
    /// left it, so that it can go on where it was.
    pub resuming: bool,
    /// One word, such as the starting time, that is kept while the action runs. It starts as 0.
    pub memory: &'a mut f64,
    /// The leaf that is running.
    pub node: NodeId,
}

impl<'a> Call<'a> {
    /// The first tick of an action that is taken by no behavior.
    pub fn first(memory: &'a mut f64) -> Self {
        Self { starting: true, resuming: false, memory, node: NodeId::default() }
    }
}

/// The world as one entity sees it. The host knows which entity is being ticked.
///
/// Arguments come in declared order with defaults filled in, in meters, seconds and degrees.
/// Booleans are 0 or 1, choices and handles are indices, and NaN means unknown or `none`.
pub trait Host {
    /// Simulation time in seconds.
    fn now(&self) -> f64;

    /// The value of an observation, which must not change the world.
    fn observe(&mut self, id: ObservationId, arguments: &[f64]) -> f64;

    /// Starts or continues an action.
    fn act(&mut self, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status;

    /// Stops an action that last returned [`Status::Running`].
    fn halt(&mut self, id: ActionId);

    /// Hears of the behavior's own progress, such as the start of a network's state.
    #[inline]
    fn notice(&mut self, _notice: Notice<'_>) {}
}

/// So that a `&mut dyn Host` can be passed where a host is expected.
impl<H: Host + ?Sized> Host for &mut H {
    fn now(&self) -> f64 {
        (**self).now()
    }

    fn observe(&mut self, id: ObservationId, arguments: &[f64]) -> f64 {
        (**self).observe(id, arguments)
    }

    fn act(&mut self, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        (**self).act(id, arguments, call)
    }

    fn halt(&mut self, id: ActionId) {
        (**self).halt(id);
    }

    fn notice(&mut self, notice: Notice<'_>) {
        (**self).notice(notice);
    }
}
