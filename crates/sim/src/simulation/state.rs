//! All that changes in a run, as plain data that can be saved.

use drillmaster_world::{EntityId, EntityState, Orders, Stance, Vec2};
use serde::{Deserialize, Serialize};

use super::advancing::Advance;
use super::command::Operation;
use super::history::History;
use super::navigation::Progress;
use crate::chance::Dice;
use crate::scenario::Recipient;
use crate::terrain::{Hazards, Navigator};
use crate::words::Stimulus;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct State {
    pub(crate) seed: u64,
    pub(crate) steps: u64,
    /// The scenario's own chance.
    pub(crate) dice: Dice,
    pub(crate) entities: Vec<Entity>,
    pub(crate) units: Vec<UnitState>,
    pub(crate) operation: Operation,
    pub(crate) hazards: Hazards,
    /// What entities have asked for since the last step, in order.
    pub(crate) requests: Vec<(EntityId, Request)>,
    /// Rounds that have yet to land.
    pub(crate) rounds: Vec<Round>,
    /// How often each message has been sent.
    pub(crate) sent: Vec<u64>,
    /// When each of the scenario's events last happened.
    pub(crate) happened: Vec<Option<f64>>,
    /// How many of the scenario's cues have been played.
    pub(crate) cues_played: usize,
    /// The end condition that has held.
    pub(crate) end: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entity {
    pub(crate) state: EntityState,
    pub(crate) is_present: bool,
    /// From 1, unharmed, to 0, destroyed.
    pub(crate) health: f64,
    pub(crate) stance: Stance,
    /// The unit vector of its eyes and weapon.
    pub(crate) aim: Vec2,
    pub(crate) suppression: f64,
    /// The latest time of each [`Stimulus`].
    pub(crate) felt: [f64; Stimulus::COUNT],
    pub(crate) dice: Dice,

    pub(crate) orders: Orders,
    pub(crate) navigator: Navigator,
    pub(crate) history: History,
    /// By the route's number; none for its scripted route.
    pub(crate) progress: Vec<(Option<usize>, Progress)>,
    /// The number of the route that it is on, and its meters along that.
    pub(crate) place: Option<(usize, f64)>,
    pub(crate) advance: Option<Advance>,
    /// Whether it moves, and since when that has been so.
    pub(crate) gait: (bool, f64),
    /// Where it wanders to.
    pub(crate) errand: Option<Vec2>,
    /// The sum of its radius and that of whoever it ran into in the last step, or else zero.
    pub(crate) kept_off: f64,

    /// In order of entity.
    pub(crate) contacts: Vec<Contact>,
    /// Oldest first.
    pub(crate) inbox: Vec<Letter>,
    /// When each message that has ever come last did.
    pub(crate) heard: Vec<(usize, f64)>,

    pub(crate) gun: Gun,
    /// Its escort or, for an object, its holder.
    pub(crate) keeper: Option<EntityId>,
    /// How many it escorts.
    pub(crate) escorting: u32,
    pub(crate) held: Option<EntityId>,
    /// For a loose object, who passed it and to whom.
    pub(crate) pass: Option<(EntityId, EntityId)>,
    /// Those of its passes that arrived.
    pub(crate) passes: u64,
}

impl Entity {
    #[inline]
    pub(crate) fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    #[inline]
    pub(crate) fn is_active(&self) -> bool {
        self.is_present && self.is_alive()
    }

    pub(crate) fn progress_on(&self, route: Option<usize>) -> Progress {
        self.progress.iter().find(|it| it.0 == route).map(|it| it.1).unwrap_or_default()
    }

    pub(crate) fn set_progress(&mut self, route: Option<usize>, progress: Progress) {
        self.progress.retain(|it| it.0 != route);
        self.progress.push((route, progress));
    }
}

/// What one entity knows of another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contact {
    pub(crate) entity: EntityId,
    /// Until the next look, its true state is known, and not the fields below.
    pub(crate) is_in_sight: bool,
    pub(crate) is_alive: bool,
    pub(crate) position: Vec2,
    pub(crate) time: f64,
    pub(crate) trail_length: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Letter {
    pub(crate) message: usize,
    /// None for the scenario itself.
    pub(crate) sender: Option<EntityId>,
    pub(crate) value: f64,
    pub(crate) about: Option<EntityId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Gun {
    pub(crate) magazine: u32,
    pub(crate) reserve: u32,
    pub(crate) shots: u64,
    /// The time from which it can fire again.
    pub(crate) ready_at: f64,
    /// The time at which the reloading under way ends.
    pub(crate) loaded_at: Option<f64>,
    pub(crate) order: Option<AimOrder>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct AimOrder {
    pub(crate) mark: Mark,
    pub(crate) fires: bool,
    /// The time at which it lapses.
    pub(crate) until: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Mark {
    Entity(EntityId),
    Point(Vec2),
    /// The cosine and sine of a counterclockwise angle from the heading.
    Aside(f64, f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Round {
    pub(crate) lands_at: f64,
    pub(crate) point: Vec2,
    pub(crate) weapon: usize,
    pub(crate) by: Option<EntityId>,
    pub(crate) hits: Option<EntityId>,
    /// Whether it comes from above.
    pub(crate) is_indirect: bool,
}

/// An action that others can tell, and that therefore waits for the end of the step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Request {
    Stance(Stance),
    Formation(usize),
    /// The last field is where the sender takes the letter's subject to be.
    Send(Recipient, Letter, Option<Contact>),
    /// The same upward, in the name of a unit.
    Report(Letter, Option<Contact>),
    Reassign,
    /// By the message's number.
    CallOn(usize),
    CloseOrder {
        order: usize,
        is_done: bool,
    },
    Escort(EntityId),
    Release,
    Pass {
        to: EntityId,
        point: Vec2,
        speed: f64,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct UnitState {
    pub(crate) formation: usize,
    /// The members who are present and alive, in order of command.
    pub(crate) ranks: Vec<EntityId>,
}
