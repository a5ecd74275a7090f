//! Controlling the entities of a simulator: loading, starting, tasking and stopping.

mod gathering;
mod tasking;

use std::collections::{BTreeMap, BTreeSet};

use drillmaster_world::{
    EntityId, EntityState, Happening, HappeningKind, Identity, LocalFrame, OutsideWorld, Sighting,
    Snapshot, Task, Vec2, WorldError,
};

pub use self::gathering::Loading;
use super::etr::{self, Ability, Ground, Status};
use super::objects::Object;

use super::{Federation, FederationError, Interaction, Result, Settings, Uuid, tidy};
use crate::exercise::{self, Identifier, Impact, Message, Spatial, Stamped};
use crate::hla::federate::{Advance, ObjectHandle};
use crate::hla::fom::Value;

/// An entity of the run.
#[derive(Default)]
struct Part {
    object: Option<ObjectHandle>,
    /// The tasks under way for its movement and for its weapon.
    tasks: [Option<Uuid>; 2],
    sightings: Option<Vec<Sighting>>,
}

/// A member of a federation that tasks a simulator's entities.
pub struct Controller {
    federation: Federation,
    /// The member's time, without the lateness of a clock on the wall.
    time: f64,
    frame: LocalFrame,
    names: exercise::Mapping,
    identities: Vec<Identity>,
    parts: Vec<Part>,
    /// The objects that were there before the latest load.
    stale: BTreeSet<ObjectHandle>,
    /// The tasks whose fate is not known, each with its entity and its name.
    open: BTreeMap<Uuid, (EntityId, String)>,
    has_loaded: bool,
    has_ended: bool,
    failure: Option<FederationError>,
}

impl Controller {
    /// Joins a federation.
    pub fn join(settings: &Settings) -> Result<Self> {
        let federation = Federation::join_with(
            settings,
            &[etr::STATUS, etr::SENSOR_UPDATE],
            Advance::Available,
        )?;
        Ok(Self {
            time: federation.epoch,
            federation,
            frame: LocalFrame::at(0.0, 0.0),
            names: exercise::Mapping::default(),
            identities: Vec::new(),
            parts: Vec::new(),
            stale: BTreeSet::new(),
            open: BTreeMap::new(),
            has_loaded: false,
            has_ended: false,
            failure: None,
        })
    }

    /// Starts a run in which entities are numbered as in `identities`, and lie in `frame`.
    pub fn begin(&mut self, identities: Vec<Identity>, frame: LocalFrame) -> Result<()> {
        self.names = exercise::Mapping::default();
        self.names.add_sides(identities.iter().filter_map(|it| it.side.as_deref()));
        self.parts = identities.iter().map(|_| Part::default()).collect();
        (self.identities, self.frame, self.has_ended, self.failure) =
            (identities, frame, false, None);
        self.open.clear();
        self.cast_newcomers();
        self.start()
    }

    /// Starts the scenario, and gives the exercise to record: its clock starts now.
    pub fn into_exercise(mut self) -> Result<Federation> {
        self.start()?;
        let (time, federation) = (self.time, &self.federation);
        let report = |object| {
            Message::Entity(federation.objects.report_at(&federation.member.model, object, time))
        };
        self.federation.messages =
            self.present().map(|it| Stamped { time, message: report(it.1) }).collect();
        Ok(Federation { epoch: time, ..self.federation })
    }

    /// Cancels the tasks under way, and stops a scenario that was loaded.
    pub fn finish(&mut self) -> Result<()> {
        for entity in (0..self.parts.len() as u32).map(EntityId) {
            (0..2).try_for_each(|slot| self.cancel(entity, slot))?;
        }
        if self.has_loaded && !self.has_ended {
            self.federation.tell(self.time, &Message::Stop { is_final: true })?;
        }
        Ok(self.federation.member.federate.sync()?)
    }

    /// What lay behind the latest error of this [`OutsideWorld`].
    pub fn take_failure(&mut self) -> Option<FederationError> {
        self.failure.take()
    }

    fn cast_newcomers(&mut self) {
        let cast: BTreeSet<ObjectHandle> = self.parts.iter().filter_map(|it| it.object).collect();
        let mut newcomers: Vec<ObjectHandle> =
            self.present().map(|it| it.0).filter(|it| !cast.contains(it)).collect();
        for index in 0..self.parts.len() {
            if !newcomers.is_empty() && self.object(EntityId(index as u32)).is_none() {
                let found = self.find(&self.identities[index].name);
                self.parts[index].object = newcomers.extract_if(.., |it| Some(*it) == found).next();
            }
        }
        for handle in newcomers {
            let object = &self.federation.objects.theirs[&handle];
            let is_taken = self.identities.iter().any(|it| it.name == object.name());
            self.identities.push(Identity {
                name: if is_taken { object.report.id.to_string() } else { object.name() },
                side: self.names.side(object.report.force),
                entity_type: self.names.type_label(object.report.enumeration),
            });
            self.parts.push(Part { object: Some(handle), ..Part::default() });
        }
    }

    fn object(&self, entity: EntityId) -> Option<&Object> {
        self.federation.objects.theirs.get(&self.parts.get(entity.0 as usize)?.object?)
    }

    fn entity(&self, is_it: impl Fn(&Object) -> bool) -> Option<EntityId> {
        (0..self.parts.len() as u32)
            .map(EntityId)
            .find(|&entity| self.object(entity).is_some_and(&is_it))
    }

    fn pass(&mut self, seconds: f64) -> Result<Vec<Happening>> {
        self.time = tidy(self.time + seconds);
        self.federation.pass(self.time, Advance::Available)?;
        self.cast_newcomers();
        let mut happenings = Vec::new();
        for Stamped { message, .. } in std::mem::take(&mut self.federation.messages) {
            self.has_ended |= message == Message::Stop { is_final: true };
            happenings.extend(self.fire_in(&message));
        }
        for interaction in std::mem::take(&mut self.federation.interactions) {
            happenings.extend(self.hear(&interaction));
        }
        Ok(happenings)
    }

    fn fire_in(&self, message: &Message) -> Option<Happening> {
        let (entity, kind, other, munition) = match *message {
            Message::Fire(it) => (it.shooter, HappeningKind::Fired, it.target, it.munition),
            Message::Detonation(it) if it.impact == Impact::Hit => {
                (it.target, HappeningKind::Hit, it.shooter, it.munition)
            }
            Message::Detonation(it) => (it.target, HappeningKind::FiredOn, it.shooter, it.munition),
            _ => return None,
        };
        let known = |id: Option<Identifier>| self.entity(|it| Some(it.report.id) == id);
        Some(Happening {
            entity: known(entity)?,
            kind,
            other: known(other),
            name: self.names.weapon_label(munition),
        })
    }

    /// Takes in perceived truth and the status of tasks. Gives a refusal.
    fn hear(&mut self, Interaction { class, parameters, .. }: &Interaction) -> Option<Happening> {
        let known = |id: &Value| self.entity(|it| it.unique_id.is_some_and(|it| it == id.bytes()));
        if self.federation.member.model.interaction_name(*class) == etr::SENSOR_UPDATE {
            let (observer, ground) = (
                known(parameters.at("ProducingEntity"))?,
                Ground { frame: self.frame, height: 0.0 },
            );
            let tracks = parameters.at("Tracks").items().iter();
            self.parts[observer.0 as usize].sightings =
                Some(tracks.filter_map(|it| etr::sighting(it, ground, &known)).collect());
            return None;
        }
        let status = parameters.at("TaskStatus").number()? as i32;
        let is_among = |all: &[Status]| all.iter().any(|&it| it as i32 == status);
        let has_failed = is_among(&[Status::Refused, Status::Error]);
        let task = Uuid::try_from(parameters.at("Task").bytes()).ok();
        let (entity, name) = self.open.remove(
            &task.filter(|_| has_failed || is_among(&[Status::Canceled, Status::Completed]))?,
        )?;
        has_failed.then_some(Happening {
            entity,
            kind: HappeningKind::Refused,
            other: None,
            name: Some(name),
        })
    }

    fn noting<T>(&mut self, result: Result<T>) -> std::result::Result<T, WorldError> {
        result.map_err(|error| WorldError(self.failure.insert(error).to_string()))
    }
}

impl OutsideWorld for Controller {
    fn identities(&self) -> &[Identity] {
        &self.identities
    }

    fn snapshot(&self, entity: EntityId) -> Option<Snapshot> {
        let (object, Federation { member, objects, .. }) = (self.object(entity)?, &self.federation);
        let report = &object.report;
        let spatial = report.spatial.after(if self.has_ended {
            0.0
        } else {
            (self.time - object.time?).max(0.0)
        });
        let pose = Spatial { is_frozen: false, ..spatial }.pose();
        let position = Ground { frame: self.frame, height: 0.0 }.project(pose.place)?;
        Some(Snapshot {
            state: EntityState {
                position,
                heading: Vec2::from_heading(pose.heading),
                speed: tidy(pose.speed()),
            },
            height: pose.place.alt - self.frame.origin().alt,
            stance: report.stance,
            aim: report.aim.map(Vec2::from_heading),
            damage: report.damage,
            values: objects.values_of(&member.model, object),
            sightings: self.parts[entity.0 as usize].sightings.clone(),
        })
    }

    fn task(&mut self, entity: EntityId, task: &Task) -> std::result::Result<(), WorldError> {
        let given = self.give(entity, task);
        self.noting(given)
    }

    fn advance(&mut self, seconds: f64) -> std::result::Result<Vec<Happening>, WorldError> {
        let passed = self.pass(seconds);
        self.noting(passed)
    }

    fn has_ended(&self) -> bool {
        self.has_ended
    }

    fn takes_reloads(&self) -> bool {
        self.federation.member.model.lack(Ability::Reload).is_none()
    }
}
