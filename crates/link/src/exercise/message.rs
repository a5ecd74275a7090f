//! What the members of an exercise tell each other.

use std::sync::Arc;

use drillmaster_world::{AT_REST, Stance};

use super::{Enumeration, Identifier, Spatial};

/// Meters a second from which someone upright is shown running.
const RUNNING: f64 = 2.5;

/// A message, and when what it tells was true.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamped {
    /// Seconds on the exercise's clock.
    pub time: f64,
    /// What it tells.
    pub message: Message,
}

/// What a member of an exercise tells the others.
#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    /// The state of an entity.
    Entity(EntityReport),
    /// An entity is no longer in the exercise.
    Left(Identifier),
    /// A weapon was fired.
    Fire(Fire),
    /// A round came down.
    Detonation(Detonation),
    /// An entity was given an action that a mapping names. No protocol sends this by itself.
    Action {
        /// The mapping's name for it.
        name: Arc<str>,
        /// Who is to take it.
        entity: Option<Identifier>,
        /// On whom.
        target: Option<Identifier>,
    },
    /// The exercise starts, or goes on after a stop.
    Start,
    /// The exercise stops.
    Stop {
        /// Whether it is over, and not just paused.
        is_final: bool,
    },
}

/// A start or a stop, which its sender wants acknowledged.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub(crate) from: Identifier,
    pub(crate) number: u32,
    pub(crate) is_start: bool,
}

impl Request {
    /// The oddity of those that are not obeyed.
    pub(crate) const FOR_ONE_ENTITY: &str = "starts and stops for single entities";

    /// In DIS and RPR: what is acknowledged, and that we comply.
    pub(crate) fn flags(self) -> [[u8; 2]; 2] {
        [[0, if self.is_start { 3 } else { 4 }], [0, 1]]
    }
}

/// The state of an entity, as its owner tells it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EntityReport {
    /// Unique in the exercise.
    pub id: Identifier,
    /// Its label, which may be empty or repeated. Protocols carry [11 characters](super::fitted_marking).
    pub marking: Arc<str>,
    /// What it is.
    pub enumeration: Enumeration,
    /// 0 other, 1 friendly, 2 opposing, 3 neutral, and then further ones in that order.
    pub force: u8,
    /// Where it is and how it moves.
    pub spatial: Spatial,
    /// For a life form.
    pub stance: Option<Stance>,
    /// From 0, unharmed, to 1, destroyed.
    pub damage: f64,
    /// Where its weapon points, in degrees clockwise from north.
    pub aim: Option<f64>,
    /// Further values by name, which become columns of its track.
    pub values: Vec<(Arc<str>, Value)>,
}

/// A further value of an entity.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Also a truth, as 0 or 1.
    Number(f64),
    /// Also the name of an enumerator.
    Text(Arc<str>),
}

/// The firing of a weapon.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fire {
    /// Ties it to its detonation.
    pub event: Identifier,
    /// Who fired.
    pub shooter: Option<Identifier>,
    /// At whom.
    pub target: Option<Identifier>,
    /// With what.
    pub munition: Enumeration,
    /// From where, in earth-centered meters.
    pub position: [f64; 3],
    /// Of the round, in earth-centered meters a second.
    pub velocity: [f64; 3],
    /// Meters to the mark; zero if unknown.
    pub range: f64,
}

/// The end of a round's flight. What it does to an entity is for that entity's owner to decide.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Detonation {
    /// That of its fire.
    pub event: Identifier,
    /// Who fired.
    pub shooter: Option<Identifier>,
    /// Whom it struck or came near.
    pub target: Option<Identifier>,
    /// What it was.
    pub munition: Enumeration,
    /// Where, in earth-centered meters.
    pub position: [f64; 3],
    /// How it ended.
    pub impact: Impact,
}

/// How a round's flight ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Impact {
    /// It struck its target.
    Hit,
    /// It came down, or burst, near its target.
    Near,
    /// It came down, or burst, elsewhere.
    #[default]
    Elsewhere,
    /// It did not go off.
    Dud,
}

impl Impact {
    /// From the detonation result of DIS and RPR.
    pub(crate) fn from_code(code: u8) -> Self {
        match code {
            // On an entity; of high explosive or armor piercing; in the air; by fragments.
            1 | 7..=10 | 17 | 26..=30 => Self::Hit,
            2 => Self::Near,
            6 => Self::Dud,
            _ => Self::Elsewhere,
        }
    }

    /// The detonation result of DIS and RPR.
    pub(crate) fn code(self) -> u8 {
        match self {
            Self::Hit => 1,
            Self::Near => 2,
            Self::Elsewhere => 3,
            Self::Dud => 6,
        }
    }
}

/// The damage state of DIS and RPR: none, slight, moderate or destroyed.
pub(crate) fn damage_to_code(damage: f64) -> u32 {
    match damage {
        1.0.. => 3,
        0.5.. => 2,
        _ => u32::from(damage > 0.0),
    }
}

/// A damage state as a share, in thirds.
pub(crate) fn damage_from_code(code: u32) -> f64 {
    f64::from(code.min(3)) / 3.0
}

/// The life form state of DIS and stance code of RPR, which also tell the gait.
pub(crate) fn stance_to_code(stance: Option<Stance>, speed: f64) -> u32 {
    match stance {
        None => 0,
        Some(Stance::Standing) => 1 + u32::from(speed >= AT_REST) + u32::from(speed >= RUNNING),
        Some(Stance::Kneeling) => 4,
        Some(Stance::Prone) => 5 + u32::from(speed >= AT_REST),
    }
}

/// The nearest stance to a life form state. Swimming and parachuting have none.
pub(crate) fn stance_from_code(code: u32) -> Option<Stance> {
    match code {
        1..=3 | 9 | 13..=15 => Some(Stance::Standing),
        4 | 10..=12 => Some(Stance::Kneeling),
        5 | 6 => Some(Stance::Prone),
        _ => None,
    }
}
