//! What a simulator provides to the behaviors that run in it.

use drillmaster_behavior as core;

use crate::debug::Pose;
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

    /// Where an entity is. Only a [debugger](crate::debug) asks, for its map.
    fn pose(&mut self, _entity: EntityId) -> Option<Pose> {
        None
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
    fn act(&mut self, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        self.host.act(self.entity, id, arguments, call)
    }

    #[inline]
    fn halt(&mut self, id: ActionId) {
        self.host.halt(self.entity, id);
    }
}
