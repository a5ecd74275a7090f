//! What behaviors need from the place where their entities live.

use drillmaster_behavior::{ActionId, Call, ObservationId, Status};
use serde::{Deserialize, Serialize};

use crate::{Command, EntityState, Helm, Motion, Stance, Trail, Vec2};

/// An entity's number in its world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EntityId(pub u32);

impl EntityId {
    /// The entity that a behavior's value names, unless the value is `none`.
    #[inline]
    pub fn from_value(value: f64) -> Option<Self> {
        (value >= 0.0).then_some(Self(value as u32))
    }

    /// This entity as a behavior's value.
    pub fn value(self) -> f64 {
        f64::from(self.0)
    }
}

/// A world could not do what was asked of it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct WorldError(pub String);

/// What a world may know of an entity beside its motion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Condition {
    /// None if its type has no stances.
    pub stance: Option<Stance>,
    /// The direction in which its weapon points.
    pub aim: Vec2,
    /// From 0, unharmed, to 1, destroyed.
    pub damage: f64,
}

/// Where entities live.
///
/// Nothing that an entity does shows before [`step`](Self::step), so all decide from one state.
pub trait World {
    /// Simulation seconds.
    fn time(&self) -> f64;

    /// The true state of an entity that a behavior controls.
    fn state(&self, entity: EntityId) -> EntityState;

    /// The stance, aim and damage of such an entity, if this world has them.
    fn condition(&self, _entity: EntityId) -> Option<Condition> {
        None
    }

    /// Where `observer` takes `entity` to be and to be going, if it knows. Velocity is measured
    /// from positions, over the window of the observer's body, as [`Motion::along`] does.
    fn motion(&self, observer: EntityId, entity: EntityId) -> Option<Motion>;

    /// The position of [`motion`](Self::motion), for worlds that can give it with less work.
    #[inline]
    fn position(&self, observer: EntityId, entity: EntityId) -> Option<Vec2> {
        self.motion(observer, entity).map(|motion| motion.position)
    }

    /// The way that `observer` knows `entity` to have come.
    fn trail(&self, _observer: EntityId, _entity: EntityId) -> Trail<'_> {
        Trail::default()
    }

    /// Replaces the movement command of an entity.
    fn command(&mut self, entity: EntityId, command: Command);

    /// Which action gave the command in force. In a world that does not keep this, halting any
    /// movement action stops the entity.
    fn helm(&mut self, _entity: EntityId) -> Option<&mut Helm> {
        None
    }

    /// Lets one step of time pass.
    fn step(&mut self) -> Result<(), WorldError>;

    /// Puts an entity in the last of the states `past`, as if it had come through the others one
    /// tick apart. Its command stays in force. Not every world can.
    fn restart(&mut self, _entity: EntityId, _past: &[EntityState]) -> Result<(), WorldError> {
        Err(WorldError("this world cannot restart an entity from a recorded state".to_owned()))
    }

    /// Reads an observation that this world added to the standard vocabulary.
    fn observe(&mut self, _entity: EntityId, _id: ObservationId, _arguments: &[f64]) -> f64 {
        f64::NAN
    }

    /// Takes an action that this world added to the standard vocabulary.
    fn act(
        &mut self,
        _entity: EntityId,
        _id: ActionId,
        _arguments: &[f64],
        _call: Call<'_>,
    ) -> Status {
        Status::Failure
    }

    /// Halts a running action that this world added to the standard vocabulary.
    fn halt(&mut self, _entity: EntityId, _id: ActionId) {}
}
