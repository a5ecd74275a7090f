//! Who stands for whom: targets that go by a rule, places in a unit, and who leads it on its route.

use drillmaster_world::{AT_REST, Agent, Command, EntityId, Vec2, World};

use super::Simulation;
use crate::scenario::{Assignment, Control, Rule};
use crate::words::Relation;

/// Meters from its place beside a halted entity within which one stays put.
const IN_PLACE: f64 = 0.3;

impl Simulation {
    /// Gives each parameter that goes by a rule the entity that the rule means now.
    pub(super) fn bind(&mut self, agents: &mut [Agent]) {
        let scenario = self.scenario.clone();
        for agent in agents {
            if let Control::Behavior(assignment) = &scenario.placement(agent.entity).control
                && !assignment.rules.is_empty()
                && self.entity(agent.entity).is_active()
            {
                self.bind_agent(agent, assignment);
            }
        }
    }

    fn bind_agent(&mut self, agent: &mut Agent, assignment: &Assignment) {
        let (id, behavior) = (agent.entity, assignment.drill.behavior());
        for &(index, rule) in &assignment.rules {
            let meant = self.meant_by(rule, id);
            if meant != EntityId::from_value(behavior.parameter(&agent.state, index)) {
                behavior.set_parameter(
                    &mut agent.state,
                    index,
                    meant.map_or(f64::NAN, EntityId::value),
                );
                self.log(Some(id), "bound", |scenario, details| {
                    details.put("parameter", &*behavior.parameters()[index].name);
                    details.entity("to", meant, scenario);
                });
            }
        }
    }

    fn meant_by(&self, rule: Rule, id: EntityId) -> Option<EntityId> {
        let ranks = self.ranks(id);
        match rule {
            Rule::Leader => ranks.first().copied().filter(|&leader| leader != id),
            Rule::Ahead => ranks.windows(2).find(|pair| pair[1] == id).map(|pair| pair[0]),
            Rule::Superior => self.superior(id),
            Rule::NearestEnemy => self.nearest(id, Relation::Enemy, 1.0),
            Rule::NearestFriend => self.nearest(id, Relation::Friend, 1.0),
        }
    }

    /// Logs the numbers that were drawn for each entity.
    pub(super) fn log_draws(&mut self) {
        let scenario = self.scenario.clone();
        for (id, placement) in (0..).map(EntityId).zip(&scenario.entities) {
            if let Control::Behavior(Assignment { drawn, .. }) = &placement.control
                && !drawn.is_empty()
            {
                let values = drawn.iter().map(|(name, value)| (name.clone(), (*value).into()));
                self.log(Some(id), "drew", |_, details| {
                    details.put("values", values.collect::<serde_json::Map<_, _>>());
                });
            }
        }
    }

    /// Whether an entity leads a unit with a route, and has no other way to go.
    pub(super) fn takes_unit_route(&self, id: EntityId) -> bool {
        let placement = self.scenario.placement(id);
        placement.unit.is_some_and(|unit| self.scenario.organization.units[unit].route.is_some())
            && self.ranks(id).first() == Some(&id)
            && self.present_order(id) == 0
            && match &placement.control {
                Control::Behavior(assignment) => assignment.only_follows(),
                other => matches!(other, Control::Idle),
            }
    }

    /// Steers those who [take their unit's route](Self::takes_unit_route).
    pub(super) fn lead_units(&mut self) {
        let scenario = self.scenario.clone();
        for (index, (_, unit)) in scenario.organization.units.iter().enumerate() {
            let leader = self.state.units[index].ranks.first().copied();
            let Some((number, id)) = unit.route.zip(leader) else { continue };
            if !self.takes_unit_route(id) {
                continue;
            }
            let (route, driver) = (&scenario.routes[number], self.driver(id, scenario.step));
            let speed = unit.speed.unwrap_or(scenario.placement(id).entity_type.body.speed);
            let mut progress = self.entity(id).progress_on(Some(number));
            let command = driver.along_to_rest(route, &mut progress, speed, self.time());
            self.entity_mut(id).set_progress(Some(number), progress);
            self.command(id, command);
        }
    }

    /// Lets a new leader go on along each route from where the old one had come.
    pub(super) fn hand_over(&mut self, old: EntityId, new: EntityId) {
        for (route, progress) in self.entity(old).progress.clone() {
            if route.is_some() && self.entity(new).progress.iter().all(|own| own.0 != route) {
                self.entity_mut(new).set_progress(route, progress);
            }
        }
    }

    /// The command of `keep_place`.
    pub(super) fn keep_place(&self, id: EntityId, arguments: &[f64]) -> Option<Command> {
        let &[right, ahead, keeps_to_trail, response, other] = arguments else { return None };
        let other = EntityId::from_value(other).filter(|&other| other != id)?;
        let is_in_view = self.belief(id, other)?.memory.is_none();
        let offset = Vec2::new(right, ahead);
        (is_in_view && offset.length().is_finite() && response.is_finite()).then_some(())?;
        let (guide, own) = (self.entity(other).state, self.entity(id).state);
        let trail = if keeps_to_trail == 0.0 { Default::default() } else { self.trail(id, other) };
        let (place, direction) = trail.place_beside(guide.position, guide.heading, offset);
        let slack = IN_PLACE + self.scenario.placement(id).body.turn_radius;
        Some(match guide.speed < AT_REST && own.position.distance(place) < slack {
            true => Command::Stop,
            false => self.keeping(id, place, direction * guide.speed, response),
        })
    }
}
