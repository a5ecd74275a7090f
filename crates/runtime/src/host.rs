//! What a simulator provides to the behaviors that run in it.

use drillmaster_behavior as core;

use crate::debug::Pose;
use crate::{ActionId, EntityId, ObservationId, Status};

/// Your simulator, as behaviors see it.
///
/// Arguments come in declared order, with defaults filled in. So that the order of entities does
/// not matter, answer from the world as it was when the tick began, and apply commands after it.
pub trait Host {
    /// The value of an observation, or NaN if it is unknown. It must not change the world.
    fn observe(&mut self, entity: EntityId, id: ObservationId, arguments: &[f64]) -> f64;

    /// Starts or continues an action.
    fn act(&mut self, entity: EntityId, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status;

    /// Stops an action that last returned [`Status::Running`], before any other starts in its place.
    fn halt(&mut self, entity: EntityId, id: ActionId);

    /// Where an entity is. Only a [debugger](crate::debug) asks, for its map.
    fn pose(&mut self, _entity: EntityId) -> Option<Pose> {
        None
    }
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
    /// One number, such as the starting time, that is kept while the action runs. It starts as 0.
    pub memory: &'a mut f64,
}

impl<'a> Call<'a> {
    /// The first tick of an action, for testing a host without a behavior.
    pub fn first(memory: &'a mut f64) -> Self {
        Self { starting: true, resuming: false, memory }
    }
}

/// So that a `&mut dyn Host` can be passed where a host is expected.
impl<H: Host + ?Sized> Host for &mut H {
    fn observe(&mut self, entity: EntityId, id: ObservationId, arguments: &[f64]) -> f64 {
        (**self).observe(entity, id, arguments)
    }

    fn act(&mut self, entity: EntityId, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        (**self).act(entity, id, arguments, call)
    }

    fn halt(&mut self, entity: EntityId, id: ActionId) {
        (**self).halt(entity, id);
    }

    fn pose(&mut self, entity: EntityId) -> Option<Pose> {
        (**self).pose(entity)
    }
}

/// The host as one entity sees it on one tick.
pub(crate) struct Seat<'a, H: ?Sized> {
    pub(crate) host: &'a mut H,
    pub(crate) entity: EntityId,
    pub(crate) now: f64,
}

impl<H: Host + ?Sized> core::Host for Seat<'_, H> {
    #[inline]
    fn now(&self) -> f64 {
        self.now
    }

    #[inline]
    fn observe(&mut self, id: ObservationId, arguments: &[f64]) -> f64 {
        self.host.observe(self.entity, id, arguments)
    }

    #[inline]
    fn act(&mut self, id: ActionId, arguments: &[f64], call: core::Call<'_>) -> Status {
        let core::Call { starting, resuming, memory, .. } = call;
        self.host.act(self.entity, id, arguments, Call { starting, resuming, memory })
    }

    #[inline]
    fn halt(&mut self, id: ActionId) {
        self.host.halt(self.entity, id);
    }
}
