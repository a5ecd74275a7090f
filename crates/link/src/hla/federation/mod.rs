//! A federation of RPR entities.
//!
//! A [`Federation`] is an [`Exercise`], to record or to take part in. A [`Controller`] gives the
//! entities of a simulator in it tasks by NETN-ETR, and a [`Server`] makes a simulator take such tasks.
//!
//! Where time is managed, all have lookahead 0. A simulator stamps the state that a step leads to
//! with that step's end, and then asks for that time and all its messages. A controller asks only
//! for the messages available at that time, so it has the state and can still stamp tasks so.

mod controlling;
mod etr;
mod hearing;
mod member;
mod model;
mod objects;
mod orders;
mod participant;
mod serving;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

pub use self::controlling::{Controller, Loading};
pub use self::etr::Ability;
use self::member::Member;
pub use self::model::Model;
use self::objects::{Object, Objects};
pub use self::participant::Participant;
pub use self::serving::{Served, Server, Staged};
use crate::exercise::{
    EntityReport, Exercise, ExerciseError, Identifier, Message, Oddities, Stamped,
};
use crate::hla::federate::{Advance, ConnectOptions, FederateHandle, ObjectHandle, RtiError};
use crate::hla::fom::{ClassId, Value};
use crate::hla::rpr::{INTERACTIONS, Parameters, to_interaction};

/// The attribute by which NETN addresses an entity.
const UNIQUE_ID: &str = "UniqueId";

type Uuid = [u8; 16];
type Result<T> = std::result::Result<T, FederationError>;

/// Why a federation cannot be joined or used: the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct FederationError {
    message: String,
    /// Whether the user's files or options are at fault, so that trying again is of no use.
    pub is_bad_input: bool,
}

impl FederationError {
    /// One that the user can mend by changing a file or an option.
    pub fn input(message: impl Display) -> Self {
        Self { message: message.to_string(), is_bad_input: true }
    }

    /// Any other.
    pub fn failure(message: impl Display) -> Self {
        Self { message: message.to_string(), is_bad_input: false }
    }
}

impl From<RtiError> for FederationError {
    fn from(error: RtiError) -> Self {
        Self { message: error.to_string(), is_bad_input: error.is_bad_input() }
    }
}

impl From<FederationError> for ExerciseError {
    fn from(error: FederationError) -> Self {
        Self(error.message)
    }
}

/// How a member keeps time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// Regulating and constrained, with lookahead 0.
    Managed,
    /// By the wall, whatever stamps say.
    Real,
    /// It holds nobody up, and dates messages by their stamps if they have any.
    Listening,
}

/// Which federation to join, and how.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Its RTI. The patience also holds for entities to appear.
    pub connection: ConnectOptions,
    /// Its name. It is created if it does not exist.
    pub federation: String,
    /// Its FOM.
    pub model: Arc<Model>,
    /// How to keep time.
    pub timing: Timing,
    /// Seconds in one on the wall, unless time is managed.
    pub speed: f64,
    /// A pause at each tick of managed time, for a simulator that tells its state late.
    pub delay: Duration,
}

/// An interaction that is none of RPR's, with its parameters as a record.
struct Interaction {
    class: ClassId,
    parameters: Value,
    time: f64,
}

/// A federation that has been joined.
pub struct Federation {
    member: Member,
    objects: Objects,
    patience: Duration,
    delay: Duration,
    /// The simulators without which the run that is under way is lost.
    needed: BTreeSet<FederateHandle>,
    /// The reports, with their times, of entities that have yet to say who they are.
    unnamed: BTreeMap<ObjectHandle, Vec<(f64, EntityReport)>>,
    /// How many starts and stops have been sent.
    requests: u32,
    /// The member's time at which the exercise's clock read zero.
    epoch: f64,
    /// For a listener, what is taken from a stamp to give the member's time, and the latest so.
    stamps: Option<(f64, f64)>,
    /// What has come and has not been taken yet, in the member's time.
    messages: Vec<Stamped>,
    interactions: Vec<Interaction>,
    oddities: Oddities,
}

impl Federation {
    /// Joins, and subscribes to entities, fire, start and stop, and to what a mapping names.
    pub fn join(settings: &Settings) -> Result<Self> {
        Self::join_with(settings, &[], Advance::Available)
    }

    /// Also listens for those of some interactions that the FOM has.
    fn join_with(settings: &Settings, more: &[&str], how: Advance) -> Result<Self> {
        let (model, mut member) = (&settings.model, Member::join(settings)?);
        let objects = Objects::new(model);
        objects.subscribe(&mut member)?;
        let named = INTERACTIONS.iter().chain(more).filter_map(|name| model.interaction(name));
        let mapped =
            model.binding.orders.iter().chain(&model.binding.load).map(|order| order.class);
        named.chain(mapped).try_for_each(|class| member.listen_for(class))?;
        member.keep_time()?;
        let mut joined = Self {
            member,
            objects,
            // A simulator waits for a controller however long that thinks.
            patience: if how == Advance::Complete {
                Duration::MAX
            } else {
                settings.connection.patience
            },
            needed: BTreeSet::new(),
            unnamed: BTreeMap::new(),
            requests: 0,
            delay: settings.delay,
            epoch: 0.0,
            stamps: None,
            messages: Vec::new(),
            interactions: Vec::new(),
            oddities: Oddities::default(),
        };
        if settings.timing == Timing::Managed {
            // The instant of joining may be closed to messages.
            joined.epoch = joined.member.now().floor() + 1.0;
            joined.pass(joined.epoch, how)?;
        }
        Ok(joined)
    }

    /// Sends a message, stamped with a time of the member's.
    fn tell(&mut self, time: f64, message: &Message) -> Result<()> {
        self.requests += u32::from(matches!(message, Message::Start | Message::Stop { .. }));
        let instance_name = |id: Identifier| {
            self.objects.all().find(|it| it.report.id == id).map(|it| it.instance_name.clone())
        };
        match (message, to_interaction(message, self.requests, &instance_name)) {
            (Message::Entity(report), _) => {
                let object = Object::new(report.clone(), String::new(), Vec::new());
                self.objects.publish(&mut self.member, object, None, time)
            }
            (Message::Left(id), _) => self.objects.withdraw(&mut self.member, *id, time),
            (_, interaction) => interaction.map_or(Ok(()), |it| self.send_encoded(it, Some(time))),
        }
    }

    /// Sends as much of an interaction as the FOM has.
    fn send_encoded(
        &mut self,
        (class, parameters): (&str, Parameters),
        time: Option<f64>,
    ) -> Result<()> {
        let model = self.member.model.clone();
        let Some(class) = model.interaction(class) else { return Ok(()) };
        let member =
            |(name, bytes)| Some((model.fom.interactions.find_member(class, name)?, bytes));
        self.member.send(class, &parameters.into_iter().filter_map(member).collect(), time)
    }
}

impl Exercise for Federation {
    fn send(&mut self, time: f64, message: &Message) -> std::result::Result<(), ExerciseError> {
        Ok(self.tell(tidy(self.epoch + time), message)?)
    }

    fn advance(
        &mut self,
        time: f64,
        received: &mut Vec<Stamped>,
    ) -> std::result::Result<(), ExerciseError> {
        self.pass(tidy(self.epoch + time), Advance::Available)?;
        for interaction in std::mem::take(&mut self.interactions) {
            let order = self.order_as_message(&interaction);
            self.messages.extend(order.map(|message| Stamped { time: interaction.time, message }));
        }
        received.extend(
            self.messages.drain(..).map(|it| Stamped { time: tidy(it.time - self.epoch), ..it }),
        );
        Ok(())
    }

    fn leave(&mut self) -> std::result::Result<(), ExerciseError> {
        Ok(self.member.federate.resign().map_err(FederationError::from)?)
    }

    fn value_names(&self) -> Vec<String> {
        self.member.model.binding.readings.iter().map(|it| it.name.to_string()).collect()
    }

    fn oddities(&self) -> Oddities {
        self.oddities.clone()
    }
}

/// To the microsecond, so that members who add up different steps agree on the time.
fn tidy(time: f64) -> f64 {
    (time * 1e6).round() / 1e6
}

/// A random UUID, of version 4.
fn new_uuid() -> Uuid {
    use std::hash::{BuildHasher, RandomState};
    let half = || u128::from(RandomState::new().hash_one(()));
    let mut bytes = (half() << 64 | half()).to_be_bytes();
    (bytes[6], bytes[8]) = (bytes[6] & 0x0F | 0x40, bytes[8] & 0x3F | 0x80);
    bytes
}
