//! What a simulator provides to the behaviors that run in it.

use drillmaster_behavior as core;

use crate::{ActionId, Call, EntityId, ObservationId, Status};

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
    fn act(&mut self, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        self.host.act(self.entity, id, arguments, call)
    }

    #[inline]
    fn halt(&mut self, id: ActionId) {
        self.host.halt(self.entity, id);
    }
}
