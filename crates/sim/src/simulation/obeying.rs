//! The built-in world as an outside simulator for others: it takes tasks, and tells what it does.

use std::sync::Arc;

use drillmaster_behavior::{Call, Host, Status};
use drillmaster_world::{
    EntityHost, EntityId, Happening, HappeningKind, Sighting, Snapshot, Task, Vec2, World,
};

use super::Simulation;
use super::state::{AimOrder, Mark, Request};
use crate::Scenario;
use crate::scenario::Control;
use crate::words::Stimulus;

impl Simulation {
    /// A world that keeps its [`happenings`](Self::happenings), and no tracks.
    pub fn serving(scenario: &Scenario, seed: u64) -> Self {
        Self::recorded(Arc::new(Scenario { record_period: u64::MAX, ..scenario.clone() }), seed)
    }

    /// Gives an entity a task, in place of its behavior, route or recording from now on. False if
    /// it cannot do that.
    pub fn obey_task(&mut self, id: EntityId, task: &Task) -> bool {
        let placement = self.scenario.placement(id);
        if !self.entity(id).is_active() || placement.entity_type.object.is_some() {
            return false;
        }
        if !matches!(placement.control, Control::Outside) {
            Arc::make_mut(&mut self.scenario).entities[id.0 as usize].control = Control::Outside;
        }
        let now = self.time();
        let order =
            |mark, fires, seconds: f64| Some(AimOrder { mark, fires, until: now + seconds });
        self.entity_mut(id).gun.order = match *task {
            Task::TakeOver | Task::HoldFire => None,
            Task::AimAt(target, seconds) => order(Mark::Entity(target), false, seconds),
            Task::Look(degrees, seconds) => {
                let turn = Vec2::from_heading(degrees);
                order(Mark::Aside(turn.y, -turn.x), false, seconds)
            }
            Task::Fire(target, _) if target == id || self.weapon(id).is_none() => return false,
            Task::Fire(target, seconds) => {
                self.reload_if_empty(id);
                order(Mark::Entity(target), true, seconds)
            }
            Task::Reload => {
                self.start_reloading(id);
                return self.weapon(id).is_some();
            }
            Task::Move(command) => {
                self.command(id, command);
                return true;
            }
            Task::Stance(stance) => {
                let has_stances = self.scenario.placement(id).entity_type.stances.is_some();
                self.state.requests.extend(has_stances.then_some((id, Request::Stance(stance))));
                return has_stances;
            }
            Task::Added(index, ref arguments) => return self.stand_in(id, index, arguments),
        };
        true
    }

    /// RPR and NETN have no task that says when to reload.
    pub(super) fn reload_if_empty(&mut self, id: EntityId) {
        if self.entity(id).gun.magazine == 0 {
            self.start_reloading(id);
        }
    }

    fn start_reloading(&mut self, id: EntityId) {
        let loaded_at = self.weapon(id).map(|weapon| self.time() + weapon.reload);
        let gun = &mut self.entity_mut(id).gun;
        if gun.reserve > 0 {
            gun.loaded_at = gun.loaded_at.or(loaded_at);
        }
    }

    fn stand_in(&mut self, entity: EntityId, index: usize, arguments: &[f64]) -> bool {
        let scenario = self.scenario.clone();
        let Some(like) = scenario.added.as_ref().and_then(|it| it.actions()[index].like) else {
            return true;
        };
        let body = &scenario.placement(entity).body;
        let mut host = EntityHost { world: self, entity, body, trail_place: &mut None, log: None };
        host.act(like, arguments, Call::first(&mut 0.0)) != Status::Failure
    }

    /// An entity as it is now, unless it is absent. Only one that takes tasks tells what it perceives.
    pub fn snapshot(&mut self, id: EntityId) -> Option<Snapshot> {
        let added = self.scenario.added.as_ref().map_or(0, |it| it.observations().len());
        let values =
            (0..added).map(|index| self.added_value(id, index).unwrap_or(f64::NAN)).collect();
        let (entity, condition) = (self.entity(id), self.condition(id)?);
        let tells = !self.scenario.is_ground_truth
            && matches!(self.scenario.placement(id).control, Control::Outside);
        let sightings = entity.contacts.iter().filter_map(|contact| {
            let position = self.position(id, contact.entity)?;
            Some(Sighting { entity: contact.entity, position, is_in_sight: contact.is_in_sight })
        });
        entity.is_present.then(|| Snapshot {
            state: entity.state,
            height: self.scenario.terrain.height(entity.state.position),
            stance: condition.stance,
            aim: Some(condition.aim),
            damage: condition.damage,
            values,
            sightings: tells.then(|| sightings.collect()),
        })
    }

    /// The fire since this was last asked, in a [`serving`](Self::serving) world.
    pub fn happenings(&mut self) -> Vec<Happening> {
        let Some(recorder) = &mut self.recorder else { return Vec::new() };
        let mut happenings: Vec<Happening> = Vec::new();
        for (entity, name, details) in recorder.take_situations() {
            let (kind, role) = match Stimulus::of_event(&name) {
                Some(Stimulus::OwnShot) => (HappeningKind::Fired, "target"),
                Some(Stimulus::Hit) => (HappeningKind::Hit, "by"),
                Some(_) => (HappeningKind::FiredOn, "by"),
                None => continue,
            };
            let text = |key| details.get(key)?.as_str();
            let other = text(role).and_then(|name| self.scenario.entity(name));
            // The round that hits was felt just before, and is told once.
            happenings.pop_if(|last| {
                (kind, last.kind, last.entity)
                    == (HappeningKind::Hit, HappeningKind::FiredOn, entity)
            });
            happenings.push(Happening {
                entity,
                kind,
                other,
                name: text("weapon").map(str::to_owned),
            });
        }
        happenings
    }
}
