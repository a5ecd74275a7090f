//! Worlds that another program simulates, whose entities are given tasks.

use crate::{Command, EntityId, EntityState, Stance, Vec2, WorldError};

/// What an entity of another simulator is told to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    /// Give up the plan that the simulator has for it, and await tasks.
    TakeOver,
    /// Move so until told otherwise.
    Move(Command),
    /// Change stance.
    Stance(Stance),
    /// Point its weapon at an entity for some seconds.
    AimAt(EntityId, f64),
    /// Point its weapon some degrees to the right of its heading, for some seconds.
    Look(f64, f64),
    /// Fire on an entity for some seconds.
    Fire(EntityId, f64),
    /// Fill its magazine.
    Reload,
    /// Stop aiming and firing.
    HoldFire,
    /// Take the [added action](crate::AddedWords::actions) with this index, with these arguments.
    Added(usize, Vec<f64>),
}

/// Who an entity is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Identity {
    /// Its name.
    pub name: String,
    /// Its side.
    pub side: Option<String>,
    /// Its type, such as `soldier`.
    pub entity_type: Option<String>,
}

/// An entity at one moment, as its simulator tells it.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    /// Where it is and how it moves.
    pub state: EntityState,
    /// Meters up.
    pub height: f64,
    /// None if it has no stances.
    pub stance: Option<Stance>,
    /// The direction of its weapon, if that is told.
    pub aim: Option<Vec2>,
    /// From 0, unharmed, to 1, destroyed.
    pub damage: f64,
    /// One for each [added observation](crate::AddedWords::observations); NaN where unknown.
    pub values: Vec<f64>,
    /// Its perceived truth, if that is told.
    pub sightings: Option<Vec<Sighting>>,
}

/// What one entity knows of another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// The other.
    pub entity: EntityId,
    /// Where it is taken to be.
    pub position: Vec2,
    /// Otherwise it is only heard or remembered.
    pub is_in_sight: bool,
}

/// Something that happened to an entity during a step.
#[derive(Clone, Debug, PartialEq)]
pub struct Happening {
    /// To whom.
    pub entity: EntityId,
    /// What.
    pub kind: HappeningKind,
    /// Whom it fired on, or who fired on it.
    pub other: Option<EntityId>,
    /// The name of the weapon, or of the task that was refused.
    pub name: Option<String>,
}

/// The kinds of [`Happening`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HappeningKind {
    /// It fired.
    Fired,
    /// A round came near it.
    FiredOn,
    /// A round hit it.
    Hit,
    /// It refused a task, or failed at one.
    Refused,
}

/// A world that another program simulates.
pub trait OutsideWorld {
    /// Its entities by number: those that were asked for, and then any others as they appear.
    fn identities(&self) -> &[Identity];

    /// An entity as it is now, unless it is absent.
    fn snapshot(&self, entity: EntityId) -> Option<Snapshot>;

    /// Gives an entity a task, which holds from this moment.
    fn task(&mut self, entity: EntityId, task: &Task) -> Result<(), WorldError>;

    /// Lets some seconds pass.
    fn advance(&mut self, seconds: f64) -> Result<Vec<Happening>, WorldError>;

    /// Whether the simulator has declared its run to be over.
    fn has_ended(&self) -> bool;

    /// Whether it takes [`Task::Reload`]. If not, it sees to ammunition by itself.
    fn takes_reloads(&self) -> bool;
}
