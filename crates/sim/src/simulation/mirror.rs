//! Behaviors whose entities live in another simulator.
//!
//! A copy of the built-in world shows what that simulator tells, and gives every word its usual
//! meaning. It moves nobody and lands no rounds: what its behaviors do becomes tasks.

use std::sync::Arc;

use drillmaster_behavior::{ActionId, Call, ObservationId, Status};
use drillmaster_world::{
    Command, Condition, EntityId, EntityState, Happening, HappeningKind, Helm, Motion,
    OutsideWorld, SAME_TIME, Sighting, Task, Trail, Vec2, World, WorldError, bearing,
};

use super::Simulation;
use super::history::History;
use super::recorder::Recorder;
use super::remote;
use super::state::{AimOrder, Contact, Mark, Request};
use crate::Scenario;
use crate::scenario::Control;
use crate::words::Stimulus;

/// Meters by which a told position may differ from a known one, and still be the same.
const SAME_PLACE: f64 = 0.001;

/// What a mirroring world keeps beside its state.
#[derive(Clone, Debug, Default)]
pub(super) struct Told {
    /// By entity, its added observations.
    pub(super) values: Vec<Vec<f64>>,
    /// The added actions of this step, and whether each replaces the movement command.
    pub(super) tasks: Vec<(EntityId, Task, bool)>,
    /// The movement commands of this step.
    pub(super) commands: Vec<(EntityId, Command)>,
}

/// What a controlled entity was last told.
struct Charge {
    entity: EntityId,
    command: Option<Command>,
    weapon: Option<AimOrder>,
    /// When its reloading ends.
    loaded_at: Option<f64>,
}

/// The built-in world as a view of an outside one, whose first entities are the scenario's.
pub struct Mirror<'a> {
    simulation: Simulation,
    outside: &'a mut dyn OutsideWorld,
    charges: Vec<Charge>,
}

impl<'a> Mirror<'a> {
    /// Takes over the `controlled` entities, and leaves all others to the outside world.
    pub fn new(
        scenario: &Scenario,
        seed: u64,
        controlled: &[EntityId],
        outside: &'a mut dyn OutsideWorld,
    ) -> Result<Self, WorldError> {
        let mut scenario = Scenario { cues: Arc::default(), ..scenario.clone() };
        for (id, placement) in (0..).map(EntityId).zip(&mut scenario.entities) {
            if !controlled.contains(&id) {
                placement.control = Control::Idle;
            }
        }
        let recorder = Some(Recorder::new(scenario.entities.len()));
        let unstarted = Simulation::unstarted(scenario.into(), seed);
        let simulation = Simulation { recorder, told: Some(Told::default()), ..unstarted };
        let charges = controlled.iter().map(|&entity| Charge {
            entity,
            command: None,
            weapon: None,
            loaded_at: None,
        });
        let mut mirror = Self { simulation, outside, charges: charges.collect() };
        mirror.simulation.state.entities.iter_mut().for_each(|entity| entity.is_present = false);
        let sightings = mirror.reflect();
        mirror.simulation = mirror.simulation.started();
        mirror.believe(sightings);
        controlled.iter().try_for_each(|&entity| mirror.outside.task(entity, &Task::TakeOver))?;
        Ok(mirror)
    }

    /// The view, with the recording of the run so far.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// The same, for an instructor to change between steps.
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    /// The same, for good.
    pub fn into_simulation(self) -> Simulation {
        self.simulation
    }

    /// Whether the scenario or the outside world has come to its end.
    pub fn has_ended(&self) -> bool {
        self.simulation.has_ended() || self.outside.has_ended()
    }

    fn send_tasks(&mut self) -> Result<(), WorldError> {
        let world = &mut self.simulation;
        let told = world.told.as_mut().expect("a mirror is told");
        let (added, commands) =
            (std::mem::take(&mut told.tasks), std::mem::take(&mut told.commands));
        let stances: Vec<_> =
            world.state.requests.extract_if(.., |it| matches!(it.1, Request::Stance(_))).collect();
        let now = world.time();
        for charge in &mut self.charges {
            let (id, mut tasks) = (charge.entity, Vec::new());
            if let Some(&(_, command)) = commands.iter().rfind(|it| it.0 == id)
                && charge.command.replace(command) != Some(command)
            {
                tasks.push(Task::Move(command));
            }
            for (_, task, moves) in added.iter().filter(|it| it.0 == id) {
                charge.command = charge.command.filter(|_| !moves);
                tasks.push(task.clone());
            }
            tasks.extend(stances.iter().filter_map(|request| match *request {
                (entity, Request::Stance(stance)) if entity == id => Some(Task::Stance(stance)),
                _ => None,
            }));
            let is_current = |order: &AimOrder| now < order.until - SAME_TIME;
            let order = world.entity(id).gun.order.filter(is_current);
            if std::mem::replace(&mut charge.weapon, order).filter(is_current) != order {
                tasks.push(
                    order.map_or(Task::HoldFire, |order| weapon_task(order, world.state(id), now)),
                );
            }
            let loaded_at = world.entity(id).gun.loaded_at;
            if std::mem::replace(&mut charge.loaded_at, loaded_at) != loaded_at
                && loaded_at.is_some()
            {
                tasks.push(Task::Reload);
            }
            if world.entity(id).is_active() {
                tasks.iter().try_for_each(|task| self.outside.task(id, task))?;
            }
        }
        Ok(())
    }

    /// Makes every entity what the outside world says. Gives what those that tell it perceive.
    fn reflect(&mut self) -> Vec<(EntityId, Vec<Sighting>)> {
        let (world, identities) = (&mut self.simulation, self.outside.identities());
        let strangers =
            identities.iter().skip(world.state.entities.len()).map(|it| remote::Identity {
                name: &it.name,
                side: it.side.as_deref(),
                entity_type: it.entity_type.as_deref().unwrap_or_default(),
            });
        world.admit(&strangers.collect::<Vec<_>>());
        let (mut values, mut sightings) = (Vec::new(), Vec::new());
        for id in (0..world.state.entities.len() as u32).map(EntityId) {
            let (snapshot, retention) = (self.outside.snapshot(id), world.retention);
            let entity = world.entity_mut(id);
            let (was_present, was_active) = (entity.is_present, entity.is_active());
            entity.is_present = snapshot.is_some();
            let mut own_values = Vec::new();
            if let Some(snapshot) = snapshot {
                (entity.state, entity.health) = (snapshot.state, 1.0 - snapshot.damage);
                entity.stance = snapshot.stance.unwrap_or_default();
                entity.aim = snapshot.aim.unwrap_or(snapshot.state.heading);
                if !was_present {
                    entity.history = History::default();
                }
                own_values = snapshot.values;
                sightings.extend(snapshot.sightings.map(|told| (id, told)));
            }
            entity.history.push(entity.state.position, retention);
            values.push(own_values);
            let (is_active, is_destroyed) = (entity.is_active(), was_active && !entity.is_alive());
            world.are_ranks_stale |= was_active != is_active;
            if is_destroyed {
                world.log(Some(id), "destroyed", |_, _| {});
            }
        }
        world.told.as_mut().expect("a mirror is told").values = values;
        world.surroundings.is_current = false;
        sightings
    }

    /// What the simulator says that an entity perceives goes before what the view would have it see.
    fn believe(&mut self, sightings: Vec<(EntityId, Vec<Sighting>)>) {
        let world = &mut self.simulation;
        for (id, told) in sightings {
            let contact = |&Sighting { entity, position, is_in_sight }: &Sighting| {
                let mut known = world.entity(id).contacts.iter().filter(|it| it.entity == entity);
                let same =
                    known.find(|it| !it.is_in_sight && it.position.distance(position) < SAME_PLACE);
                Contact {
                    is_in_sight,
                    position,
                    ..same.copied().unwrap_or_else(|| world.sighting(entity))
                }
            };
            let mut contacts: Vec<Contact> = told.iter().map(contact).collect();
            contacts.sort_by_key(|it| it.entity);
            contacts.dedup_by_key(|it| it.entity);
            world.entity_mut(id).contacts = contacts;
        }
    }

    fn undergo(&mut self, Happening { entity, kind, other, name }: Happening) {
        let (scenario, world) = (self.simulation.scenario.clone(), &mut self.simulation);
        let (now, weapons) = (world.time(), &scenario.catalog.weapons);
        let weapon = name.as_ref().and_then(|name| weapons.number(name));
        match kind {
            HappeningKind::Fired => {
                world.entity_mut(entity).felt[Stimulus::OwnShot as usize] = now;
                let gun = &mut world.entity_mut(entity).gun;
                gun.shots += 1;
                gun.magazine = gun.magazine.saturating_sub(self.outside.takes_reloads().into());
                world.log(Some(entity), Stimulus::OwnShot.event(), |scenario, details| {
                    name.map(|name| details.put("weapon", name));
                    details.entity("target", other, scenario);
                });
            }
            HappeningKind::FiredOn | HappeningKind::Hit => {
                let is_indirect = weapon.is_some_and(|it| weapons[it].is_indirect);
                world.feel(
                    entity,
                    if is_indirect { Stimulus::Shelled } else { Stimulus::FiredOn },
                    now,
                    other,
                    weapon,
                );
                world.suppress(entity, weapon.map_or(0.0, |it| weapons[it].suppression));
                if kind == HappeningKind::Hit {
                    world.feel(entity, Stimulus::Hit, now, other, weapon);
                }
            }
            HappeningKind::Refused => {
                // So that the same command is tried again at the next decision.
                self.charges
                    .iter_mut()
                    .filter(|it| it.entity == entity)
                    .for_each(|it| it.command = None);
                world.log(Some(entity), "task refused", |_, details| _ = details.put("task", name));
            }
        }
    }
}

fn weapon_task(order: AimOrder, state: EntityState, now: f64) -> Task {
    let seconds = order.until - now;
    match order.mark {
        Mark::Entity(target) if order.fires => Task::Fire(target, seconds),
        Mark::Entity(target) => Task::AimAt(target, seconds),
        Mark::Aside(cos, sin) => Task::Look(Vec2::new(-sin, cos).heading(), seconds),
        Mark::Point(point) => Task::Look(bearing(state.heading, point - state.position), seconds),
    }
}

impl World for Mirror<'_> {
    /// Ticks the scenario's behaviors, sends their tasks, and waits for the outside world.
    fn step(&mut self) -> Result<(), WorldError> {
        self.simulation.decide();
        self.simulation.lead_units();
        self.simulation.steer_driven();
        self.send_tasks()?;
        let happenings = self.outside.advance(self.simulation.scenario.step)?;
        self.simulation.state.steps += 1;
        let sightings = self.reflect();
        self.simulation.note_movement();
        self.simulation.recover();
        self.simulation.grant_requests();
        happenings.into_iter().for_each(|happening| self.undergo(happening));
        self.simulation.conclude_step();
        self.simulation.state.rounds.clear();
        self.believe(sightings);
        Ok(())
    }

    fn time(&self) -> f64 {
        self.simulation.time()
    }

    fn state(&self, entity: EntityId) -> EntityState {
        self.simulation.state(entity)
    }

    fn condition(&self, entity: EntityId) -> Option<Condition> {
        self.simulation.condition(entity)
    }

    fn motion(&self, observer: EntityId, entity: EntityId) -> Option<Motion> {
        self.simulation.motion(observer, entity)
    }

    fn trail(&self, observer: EntityId, entity: EntityId) -> Trail<'_> {
        self.simulation.trail(observer, entity)
    }

    fn command(&mut self, entity: EntityId, command: Command) {
        self.simulation.command(entity, command);
    }

    fn helm(&mut self, entity: EntityId) -> Option<&mut Helm> {
        self.simulation.helm(entity)
    }

    fn observe(&mut self, entity: EntityId, id: ObservationId, arguments: &[f64]) -> f64 {
        self.simulation.observe(entity, id, arguments)
    }

    fn act(&mut self, entity: EntityId, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        self.simulation.act(entity, id, arguments, call)
    }

    fn halt(&mut self, entity: EntityId, id: ActionId) {
        self.simulation.halt(entity, id);
    }
}
