//! Entities that a person drives, while their behaviors rest.

use std::sync::Arc;

use drillmaster_world::{Command, EntityId, Stance, Vec2, World};
use serde::{Deserialize, Serialize};

use super::Simulation;
use super::state::{AimOrder, Mark, Request};
use super::witness::Witness;
use crate::words::Relation;

/// Meters from the point aimed at within which someone is the target, and the share of the range
/// that is allowed instead if it is more.
const SLACK: (f64, f64) = (2.0, 0.05);

/// What a driver asks for. It is in force until the next one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Steering {
    /// How to move. Speeds are multiples of the body's usual one.
    pub course: Command,
    /// The stance to take, if the entity has stances.
    pub stance: Option<Stance>,
    /// Where to look and aim. Without it, that is straight ahead.
    pub aim: Option<Vec2>,
    /// Whether to fire there. An empty weapon is reloaded.
    pub fires: bool,
}

impl Simulation {
    /// Stops an entity, which from now on does what it is [steered](Self::steer) to. Its behavior
    /// keeps its place, as for an interrupt.
    pub fn take_control(&mut self, id: EntityId) -> Result<(), String> {
        self.require_ours(id)?;
        if self.interventions.driven.insert(id, Steering::default()).is_some() {
            return Ok(());
        }
        let scenario = self.scenario.clone();
        match self.agent_of(&scenario, id) {
            Some((assignment, agent)) => {
                let (mut agents, behavior) =
                    (std::mem::take(&mut self.agents), assignment.drill.behavior());
                let (mut recorder, findings) = (self.recorder.take(), &mut Vec::new());
                let (state, mut host) = agents[agent].parts(self);
                match &mut recorder {
                    None => behavior.suspend(state, &mut host),
                    Some(recorder) => {
                        let name = behavior.name();
                        let witness = &mut Witness::new(host, &scenario, name, recorder, findings);
                        behavior.suspend(state, witness);
                    }
                }
                (self.agents, self.recorder) = (agents, recorder);
            }
            None => Arc::make_mut(&mut self.scenario).entities[id.0 as usize].is_surveyed = true,
        }
        self.log(Some(id), "taken over", |_, _| {});
        Ok(())
    }

    /// Lets a driven entity's behavior or route go on.
    pub fn hand_back(&mut self, id: EntityId) {
        if self.interventions.driven.remove(&id).is_some() {
            self.come_to_rest(id);
            self.log(Some(id), "handed back", |_, _| {});
        }
    }

    /// Changes what a driven entity does. For any other it does nothing.
    pub fn steer(&mut self, id: EntityId, steering: Steering) {
        self.interventions.driven.entry(id).and_modify(|it| *it = steering);
    }

    /// The entities that are driven, each with what it does.
    pub fn driven(&self) -> impl Iterator<Item = (EntityId, Steering)> {
        self.interventions.driven.iter().map(|(&id, &steering)| (id, steering))
    }

    #[inline]
    pub(super) fn is_driven(&self, id: EntityId) -> bool {
        self.interventions.driven.contains_key(&id) && self.entity(id).is_active()
    }

    pub(super) fn come_to_rest(&mut self, id: EntityId) {
        self.command(id, Command::Stop);
        self.entity_mut(id).gun.order = None;
    }

    /// Comes after all else that gives commands, and so replaces those.
    pub(super) fn steer_driven(&mut self) {
        for (id, Steering { mut course, stance, aim, fires }) in self.driven().collect::<Vec<_>>() {
            if !self.entity(id).is_active() {
                continue;
            }
            let placement = self.scenario.placement(id);
            if let Command::Go { speed, .. } | Command::GoTo { speed, .. } = &mut course {
                *speed *= placement.body.speed;
            }
            let is_new = |stance: &Stance| {
                placement.entity_type.stances.is_some() && *stance != self.entity(id).stance
            };
            let request = stance.filter(is_new).map(|stance| (id, Request::Stance(stance)));
            self.state.requests.extend(request);
            self.command(id, course);
            self.reload_if_empty(id);
            let until = self.time() + self.scenario.step;
            let order = aim.map(|point| AimOrder { mark: self.mark_at(id, point), fires, until });
            self.entity_mut(id).gun.order = order;
        }
    }

    /// Only a target can be hit, so aiming near someone that the entity knows of makes one.
    fn mark_at(&self, id: EntityId, point: Vec2) -> Mark {
        let range = self.entity(id).state.position.distance(point);
        let mut best = (SLACK.0.max(SLACK.1 * range), Mark::Point(point));
        for relation in [Relation::Enemy, Relation::Neutral] {
            self.each_known(id, relation, |other, position| {
                if position.distance(point) < best.0 {
                    best = (position.distance(point), Mark::Entity(other));
                }
            });
        }
        best.1
    }
}
