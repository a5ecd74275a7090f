//! A simulator as a federate: it publishes its entities, takes tasks, and loads scenarios.

use std::time::Duration;

use drillmaster_world::{
    Command, EntityId, Happening, HappeningKind, Identity, LocalFrame, SAME_TIME, Snapshot, Task,
};

use super::etr::{self, Ground, Status};
use super::objects::Object;
use super::{Federation, Interaction, Result, Settings, Timing, Uuid, new_uuid, tidy};
use crate::exercise::{
    self, Detonation, EntityReport, Fire, Identifier, Impact, Message, Pose, Spatial,
};
use crate::hla::federate::Advance;
use crate::hla::fom::Value;

/// On the wall, between two looks for messages while nothing runs.
const REST: Duration = Duration::from_millis(20);
/// Meters from its destination at which an entity has completed a move.
const THERE: f64 = 0.01;

/// A simulator that can be served.
pub trait Served {
    /// Puts a scenario at its start, or says why not.
    fn load(&mut self, scenario: &str, seed: Option<u64>) -> std::result::Result<Staged, String>;

    /// An entity as it is now, unless it is absent.
    fn snapshot(&mut self, entity: EntityId) -> Option<Snapshot>;

    /// Gives an entity a task. False if it is refused.
    fn obey(&mut self, entity: EntityId, task: &Task) -> bool;

    /// Lets one step pass.
    fn step(&mut self) -> Vec<Happening>;

    /// Whether the scenario has come to its end.
    fn has_ended(&self) -> bool;
}

/// A scenario that has been loaded.
pub struct Staged {
    /// Its entities, by number.
    pub identities: Vec<Identity>,
    /// Where on earth it lies.
    pub frame: LocalFrame,
    /// Seconds in a step.
    pub step: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// Loaded. A task starts it as well as an order to start does.
    Ready,
    Running,
    Paused,
    /// Or not loaded yet.
    Over,
}

struct Actor {
    unique_id: Uuid,
    command: Command,
    /// The tasks under way for its movement and for its weapon, each with the time of its end.
    tasks: [Option<(Value, f64)>; 2],
}

/// A simulator's place in a federation.
pub struct Server<S> {
    world: S,
    federation: Federation,
    staged: Staged,
    names: exercise::Mapping,
    actors: Vec<Actor>,
    phase: Phase,
    time: f64,
    /// The time of the next state, with which all that is sent is stamped.
    next: f64,
    /// Whether the others have not been told the present state.
    has_changed: bool,
    quiet_turns: u32,
    shots: u16,
}

fn identifier(entity: EntityId) -> Identifier {
    let last = u32::from(Identifier::LAST_ENTITY);
    Identifier::new(1, (entity.0 / last + 1) as u16, (entity.0 % last + 1) as u16)
}

impl<S: Served> Server<S> {
    /// Joins a federation, with no scenario loaded.
    pub fn join(settings: &Settings, world: S) -> Result<Self> {
        let heard = [&[etr::TASK, etr::CANCEL][..], &etr::TASKS].concat();
        let federation = Federation::join_with(settings, &heard, Advance::Complete)?;
        Ok(Self {
            world,
            time: federation.epoch,
            next: federation.epoch,
            federation,
            staged: Staged { identities: Vec::new(), frame: LocalFrame::at(0.0, 0.0), step: 1.0 },
            names: exercise::Mapping::default(),
            actors: Vec::new(),
            phase: Phase::Over,
            has_changed: false,
            quiet_turns: 0,
            shots: 0,
        })
    }

    /// Loads a scenario, which then waits to be started. One that the simulator refuses is logged.
    pub fn load(&mut self, scenario: &str, seed: Option<u64>) {
        match self.world.load(scenario, seed) {
            Ok(staged) => self.staged = staged,
            Err(cause) => return tracing::warn!("{cause}"),
        }
        tracing::debug!("loaded `{scenario}`");
        self.names = exercise::Mapping::default();
        self.names.add_sides(self.staged.identities.iter().filter_map(|it| it.side.as_deref()));
        let actor =
            |_| Actor { unique_id: new_uuid(), command: Command::Stop, tasks: [None, None] };
        (self.actors, self.phase, self.has_changed) =
            (self.staged.identities.iter().map(actor).collect(), Phase::Ready, true);
    }

    /// Starts the scenario, or lets it go on after a pause.
    pub fn start(&mut self) {
        if self.phase != Phase::Over {
            self.phase = Phase::Running;
        }
    }

    /// Whether its scenario has run to the end.
    pub fn has_ended(&self) -> bool {
        self.phase == Phase::Over && !self.actors.is_empty()
    }

    /// Takes what has come, steps if it is running, tells the result, and waits for the others.
    /// Gives the seconds that were simulated.
    pub fn turn(&mut self) -> Result<f64> {
        let orders = self.take_orders();
        let is_managed = self.federation.member.timing == Timing::Managed;
        let is_running = self.phase == Phase::Running;
        self.next = match (is_running, is_managed) {
            (true, _) => tidy(self.time + self.staged.step),
            // A controller starts it on a whole second, and finds it waiting for just that one.
            (false, true) => self.time.floor() + 1.0,
            (false, false) => self.federation.member.now(),
        };
        orders.iter().try_for_each(|interaction| self.take_task(interaction))?;
        let happenings = if is_running { self.world.step() } else { Vec::new() };
        if is_running && self.world.has_ended() {
            self.phase = Phase::Over;
        }
        if std::mem::take(&mut self.has_changed) || is_running {
            self.publish()?;
            self.quiet_turns = 0;
        }
        happenings.iter().try_for_each(|happening| self.tell_fire(happening))?;
        if is_running && self.phase == Phase::Over {
            self.federation.tell(self.next, &Message::Stop { is_final: true })?;
        }
        self.quiet_turns = self.quiet_turns.saturating_add(1);
        if !is_running && (self.quiet_turns > 8 || !is_managed) {
            std::thread::sleep(REST);
        }
        self.time = self.next;
        self.federation.pass(self.time, Advance::Complete)?;
        Ok(if is_running { self.staged.step } else { 0.0 })
    }

    /// Loads, starts and stops. Gives the interactions that may be tasks.
    fn take_orders(&mut self) -> Vec<Interaction> {
        let (model, mut others) = (self.federation.member.model.clone(), Vec::new());
        for interaction in std::mem::take(&mut self.federation.interactions) {
            let load =
                model.binding.load.as_ref().and_then(|it| it.read(&interaction, &self.federation));
            match load.map(|said| (said.scenario.unwrap_or_default(), said.seed)) {
                Some((scenario, seed)) => {
                    self.load(&scenario, seed);
                    others.clear();
                }
                None => others.push(interaction),
            }
        }
        for stamped in std::mem::take(&mut self.federation.messages) {
            match stamped.message {
                Message::Start => self.start(),
                Message::Stop { is_final }
                    if matches!(self.phase, Phase::Running | Phase::Paused) =>
                {
                    (self.phase, self.has_changed) =
                        (if is_final { Phase::Over } else { Phase::Paused }, true);
                }
                _ => {}
            }
        }
        if self.phase == Phase::Ready
            && others.iter().any(|it| self.actor(it.parameters.at("Entity")).is_some())
        {
            self.start();
        }
        others
    }

    fn actor(&self, unique_id: &Value) -> Option<EntityId> {
        self.actors
            .iter()
            .position(|it| it.unique_id == unique_id.bytes())
            .map(|index| EntityId(index as u32))
    }

    fn ground(&self) -> Ground {
        Ground { frame: self.staged.frame, height: 0.0 }
    }

    fn take_task(&mut self, interaction: &Interaction) -> Result<()> {
        let (model, parameters) = (self.federation.member.model.clone(), &interaction.parameters);
        let id = parameters.at("TaskId");
        if let Some((entity, task)) = self.added_task(interaction) {
            let is_taken = self.world.obey(entity, &task);
            return self
                .tell_status(id, if is_taken { Status::Completed } else { Status::Refused });
        }
        let class = model.interaction_name(interaction.class);
        // It may be another simulator's entity.
        let Some(entity) = self.actor(parameters.at("Entity")) else { return Ok(()) };
        let index = entity.0 as usize;
        if class == etr::CANCEL {
            return self.cancel(entity, parameters.at("Tasks").items());
        }
        let (details, state) =
            (parameters.at("TaskParameters"), self.world.snapshot(entity).map(|it| it.state));
        let task = state.and_then(|it| {
            etr::decode(class, details, (self.ground(), it, self.actors[index].command), &|it| {
                self.actor(it)
            })
        });
        let Some(task) = task.filter(|task| self.world.obey(entity, task)) else {
            return self.tell_status(id, Status::Refused);
        };
        let slot = match task {
            Task::Stance(_) => return self.tell_status(id, Status::Completed),
            Task::Move(command) => {
                self.actors[index].command = command;
                0
            }
            _ => 1,
        };
        let end = details
            .at("Duration")
            .number()
            .filter(|it| *it > 0.0)
            .map_or(f64::INFINITY, |it| self.time + it / 1000.0);
        let is_done = task == Task::Move(Command::Stop);
        if let Some((replaced, _)) = std::mem::replace(
            &mut self.actors[index].tasks[slot],
            (!is_done).then(|| (id.clone(), end)),
        ) {
            self.tell_status(&replaced, Status::Canceled)?;
        }
        self.tell_status(id, if is_done { Status::Completed } else { Status::Executing })
    }

    fn added_task(&self, interaction: &Interaction) -> Option<(EntityId, Task)> {
        let mut orders = self.federation.member.model.binding.orders.iter().enumerate();
        let (index, said) = orders
            .find_map(|(index, it)| Some((index, it.read(interaction, &self.federation)?)))?;
        let actor = |object: Option<&Object>| self.actor(&etr::uuid(object?.unique_id?));
        let arguments = said
            .arguments
            .iter()
            .zip(&said.entities)
            .map(|(&number, &it)| actor(it).map_or(number, EntityId::value));
        Some((actor(said.me)?, Task::Added(index, arguments.collect())))
    }

    /// Without any tasks named, this cancels all, and the entity's own plan too.
    fn cancel(&mut self, entity: EntityId, named: &[Value]) -> Result<()> {
        if named.is_empty() {
            self.world.obey(entity, &Task::TakeOver);
        }
        (0..2).try_for_each(|slot| {
            self.end_task(entity, slot, Status::Canceled, |it| {
                named.is_empty() || named.contains(&it.0)
            })
        })
    }

    fn end_task(
        &mut self,
        entity: EntityId,
        slot: usize,
        status: Status,
        is_over: impl Fn(&(Value, f64)) -> bool,
    ) -> Result<()> {
        let actor = &mut self.actors[entity.0 as usize];
        let Some((id, _)) = actor.tasks[slot].take_if(|it| is_over(it)) else { return Ok(()) };
        if slot == 0 {
            actor.command = Command::Stop;
        }
        self.world.obey(entity, &[Task::Move(Command::Stop), Task::HoldFire][slot]);
        self.tell_status(&id, status)
    }

    fn tell_status(&mut self, task: &Value, status: Status) -> Result<()> {
        if *task == Value::Unset {
            Ok(())
        } else {
            self.send(etr::STATUS, &etr::status(task, status))
        }
    }

    fn send(&mut self, class: &str, record: &Value) -> Result<()> {
        let member = &mut self.federation.member;
        member
            .model
            .interaction(class)
            .map_or(Ok(()), |class| member.send_record(class, record, self.next))
    }

    fn publish(&mut self) -> Result<()> {
        let Federation { member, objects, .. } = &mut self.federation;
        let is_current = |(index, actor): (usize, &Actor)| {
            let known = objects.ours.get(&identifier(EntityId(index as u32)));
            known.is_none_or(|it| it.unique_id == Some(actor.unique_id))
        };
        if objects.ours.len() > self.actors.len() || !self.actors.iter().enumerate().all(is_current)
        {
            let old: Vec<Identifier> = objects.ours.keys().copied().collect();
            old.into_iter().try_for_each(|id| objects.withdraw(member, id, self.next))?;
        }
        let entities = (0..self.actors.len() as u32).map(EntityId);
        let snapshots: Vec<_> =
            entities.clone().map(|entity| self.world.snapshot(entity)).collect();
        snapshots
            .iter()
            .flatten()
            .take(1)
            .try_for_each(|it| objects.publish_shared(member, &it.values, self.next))?;
        for (entity, snapshot) in entities.zip(snapshots) {
            match snapshot {
                Some(snapshot) => self.publish_entity(entity, snapshot)?,
                None => self.federation.tell(self.next, &Message::Left(identifier(entity)))?,
            }
        }
        Ok(())
    }

    fn publish_entity(&mut self, entity: EntityId, snapshot: Snapshot) -> Result<()> {
        let Snapshot { state, height, stance, aim, damage, values, sightings } = snapshot;
        let (identity, actor) =
            (&self.staged.identities[entity.0 as usize], &self.actors[entity.0 as usize]);
        let (kind, velocity) =
            (identity.entity_type.as_deref().unwrap_or_default(), state.heading * state.speed);
        let pose = Pose::in_frame(
            &self.staged.frame,
            state.position,
            height,
            state.heading.heading(),
            [velocity.x, velocity.y, 0.0],
        );
        let report = EntityReport {
            id: identifier(entity),
            marking: identity.name.as_str().into(),
            // Only life forms carry a stance.
            enumeration: self
                .names
                .enumeration(kind)
                .or(stance.and(self.names.enumeration("soldier")))
                .unwrap_or_default(),
            force: self.names.force(identity.side.as_deref()),
            spatial: Spatial {
                is_frozen: self.phase != Phase::Running && !self.world.has_ended(),
                ..pose.into()
            },
            stance,
            damage,
            aim: aim.map(|it| it.heading()),
            values: Vec::new(),
        };
        let (Federation { member, objects, .. }, own_id) =
            (&mut self.federation, etr::uuid(actor.unique_id));
        let class = member.model.binding.classes.iter().find(|it| it.0 == kind).map(|it| it.1);
        let mut object = Object::new(report, String::new(), values);
        object.unique_id = Some(actor.unique_id);
        objects.publish(member, object, class, self.next)?;
        let has_arrived = matches!(actor.command, Command::GoTo { point, .. } if point.distance(state.position) < THERE && state.speed == 0.0);
        if let Some(sightings) = sightings {
            let tracks = sightings.iter().map(|it| {
                etr::track(
                    it,
                    self.ground(),
                    etr::uuid(self.actors[it.entity.0 as usize].unique_id),
                )
            });
            self.send(
                etr::SENSOR_UPDATE,
                &Value::record([
                    ("ProducingEntity", own_id),
                    ("Tracks", Value::List(tracks.collect())),
                ]),
            )?;
        }
        let now = self.next + SAME_TIME;
        (0..2).try_for_each(|slot| {
            self.end_task(entity, slot, Status::Completed, |it| {
                it.1 <= now || slot == 0 && has_arrived
            })
        })
    }

    fn tell_fire(&mut self, Happening { entity, kind, other, name }: &Happening) -> Result<()> {
        let (own, other) = (identifier(*entity), other.map(identifier));
        let position = self
            .federation
            .objects
            .ours
            .get(&own)
            .map(|it| it.report.spatial.position)
            .unwrap_or_default();
        let munition = name
            .as_ref()
            .and_then(|it| self.names.munition(it))
            .or(self.names.munition("rifle"))
            .unwrap_or_default();
        self.shots = self.shots.wrapping_add((*kind == HappeningKind::Fired).into());
        let event = Identifier { entity: self.shots, ..own };
        let impact = if *kind == HappeningKind::Hit { Impact::Hit } else { Impact::Near };
        let message = match kind {
            HappeningKind::Fired => Message::Fire(Fire {
                event,
                shooter: Some(own),
                target: other,
                munition,
                position,
                ..Fire::default()
            }),
            _ => Message::Detonation(Detonation {
                event,
                shooter: other,
                target: Some(own),
                munition,
                position,
                impact,
            }),
        };
        self.federation.tell(self.next, &message)
    }
}
