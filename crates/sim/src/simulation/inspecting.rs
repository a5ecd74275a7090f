//! What a debugger asks about an entity.

use std::sync::Arc;

use drillmaster_behavior::ast::Expr;
use drillmaster_behavior::{Behavior, Diagnostic, Inspection, Source, Span, Trace, Watch};
use drillmaster_world::{EntityHost, EntityId, Vec2, World};
use serde::Serialize;

use super::Simulation;
use super::witness::describe;
use crate::Scenario;
use crate::scenario::{Assignment, Control};
use crate::words::Relation;

/// The most entities that are listed as known to one, nearest first.
const MOST_PERCEIVED: usize = 100;

/// An entity's body and knowledge at one moment.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Circumstances {
    /// What moves it: `behavior`, `route`, `replay`, `remote`, `driver` or `nothing`.
    pub moved_by: &'static str,
    /// The name of its unit.
    pub unit: Option<String>,
    /// From 0 to 1.
    pub suppression: f64,
    /// The rounds in its weapon and in reserve, if it has one.
    pub rounds: Option<[u32; 2]>,
    /// Whether it can kneel and lie down.
    pub has_stances: bool,
    /// Meters that it can see.
    pub sight_range: f64,
    /// Degrees around its aim in which it does.
    pub field_of_view: f64,
    /// Those that it knows of, nearest first.
    pub perceived: Vec<Perceived>,
    /// The messages that it has not taken, oldest first.
    pub inbox: Vec<String>,
}

/// What one entity knows of another.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Perceived {
    /// The other's.
    pub name: String,
    /// `enemy`, `friend`, `neutral` or `object`.
    pub relation: &'static str,
    /// Where it is taken to be.
    pub position: Vec2,
    /// Meters to there.
    pub distance: f64,
    /// Seconds since that was learned; none if its present state is known.
    pub age: Option<f64>,
    /// As far as is known.
    pub alive: bool,
}

impl Simulation {
    /// Its scenario as it is now, with all who have come since the start.
    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.scenario
    }

    /// How many steps it has taken.
    pub fn steps(&self) -> u64 {
        self.state.steps
    }

    /// An entity's behavior, and the text that it was compiled from.
    pub fn behavior_of(&self, id: EntityId) -> Option<(&Behavior, &Arc<Source>)> {
        let (assignment, _) = self.agent_of(&self.scenario, id)?;
        Some((assignment.drill.behavior(), &assignment.source))
    }

    /// What an entity's behavior is doing. Reasons and scores need a [trace](Self::trace).
    pub fn inspect(&self, id: EntityId) -> Option<Inspection> {
        let (assignment, agent) = self.agent_of(&self.scenario, id)?;
        let untraced = Trace::new();
        Some(assignment.drill.behavior().inspect(
            &self.agents[agent].state,
            self.traces.get(&id).filter(|_| self.entity(id).is_active()).unwrap_or(&untraced),
            &assignment.source,
            &|value, ty| describe(value, ty, &self.scenario),
        ))
    }

    /// Compiles a condition for the entities that have the same behavior as this one.
    pub fn watch(&self, id: EntityId, condition: &Expr) -> Option<Result<Watch, Diagnostic>> {
        let (behavior, source) = self.behavior_of(id)?;
        Some(behavior.watch(condition, source.file(), self.scenario.vocabulary()))
    }

    /// Whether a traced entity's behavior runs, [is at](Behavior::is_at) a span and meets a
    /// condition, of which either may be left out.
    pub fn meets(&mut self, id: EntityId, span: Option<Span>, watch: Option<&Watch>) -> bool {
        let scenario = self.scenario.clone();
        let found = self.agent_of(&scenario, id).zip(self.traces.get(&id));
        let Some(((assignment, agent), trace)) = found else { return false };
        let (behavior, agent) = (assignment.drill.behavior(), &self.agents[agent]);
        if !self.entity(id).is_active()
            || self.is_driven(id)
            || span.is_some_and(|span| !behavior.is_at(&agent.state, trace, span))
        {
            return false;
        }
        let Some(watch) = watch else { return true };
        let (state, body, trail_place) = (agent.state.clone(), &{ agent.body }, &mut None);
        let host = &mut EntityHost { world: self, entity: id, body, trail_place, log: None };
        watch.holds(behavior, &state, host)
    }

    /// An entity's body and knowledge.
    pub fn circumstances(&self, id: EntityId) -> Circumstances {
        let (entity, placement) = (self.entity(id), self.scenario.placement(id));
        let kind = &placement.entity_type;
        Circumstances {
            moved_by: match placement.control {
                _ if self.is_driven(id) => "driver",
                Control::Behavior(_) => "behavior",
                Control::Route { .. } => "route",
                Control::Replay { .. } => "replay",
                Control::Idle if self.told.is_none() => "nothing",
                Control::Idle | Control::Remote | Control::Outside => "remote",
            },
            unit: placement.unit.map(|unit| self.scenario.organization.units.name(unit).to_owned()),
            suppression: entity.suppression,
            rounds: kind.weapon.as_ref().map(|_| [entity.gun.magazine, entity.gun.reserve]),
            has_stances: kind.stances.is_some(),
            sight_range: kind.sensor.range,
            field_of_view: kind.sensor.field_of_view,
            perceived: self.perceived(id),
            inbox: (entity.inbox.iter())
                .map(|letter| self.scenario.messages.name(letter.message).to_owned())
                .collect(),
        }
    }

    fn perceived(&self, id: EntityId) -> Vec<Perceived> {
        let here = self.entity(id).state.position;
        let others = (0..self.state.entities.len() as u32).map(EntityId).filter(|&it| it != id);
        let mut known: Vec<_> = others.filter_map(|it| Some((it, self.belief(id, it)?))).collect();
        known.sort_by(|a, b| here.distance(a.1.position).total_cmp(&here.distance(b.1.position)));
        let relations = [
            (Relation::Enemy, "enemy"),
            (Relation::Friend, "friend"),
            (Relation::Object, "object"),
        ];
        let listed = known.into_iter().take(MOST_PERCEIVED).map(|(other, belief)| Perceived {
            name: self.scenario.placement(other).name.clone(),
            relation: (relations.iter().find(|it| self.is_related(id, other, it.0)))
                .map_or("neutral", |it| it.1),
            position: belief.position,
            distance: here.distance(belief.position),
            age: belief.memory.map(|contact| self.time() - contact.time),
            alive: belief.is_alive,
        });
        listed.collect()
    }

    /// An entity's behavior in `scenario`, which is this world's, and its index among the agents.
    pub(super) fn agent_of<'a>(
        &self,
        scenario: &'a Scenario,
        id: EntityId,
    ) -> Option<(&'a Assignment, usize)> {
        let Control::Behavior(assignment) = &scenario.placement(id).control else { return None };
        Some((assignment, self.agents.binary_search_by_key(&id, |agent| agent.entity).ok()?))
    }
}
