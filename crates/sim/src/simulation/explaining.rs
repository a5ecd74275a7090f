//! Why an entity is doing what it does.

use drillmaster_world::EntityId;

use super::Simulation;
use super::witness::describe;
use crate::scenario::Control;

impl Simulation {
    /// From now on, a recorded world keeps the reasons for this entity's actions. That changes
    /// nothing else. Returns false if the entity has no behavior.
    pub fn trace(&mut self, entity: EntityId) -> bool {
        let has_behavior = self.agents.iter().any(|agent| agent.entity == entity);
        if has_behavior {
            self.traces.entry(entity).or_default();
        }
        has_behavior
    }

    /// [Traces](Self::trace) every entity that has a behavior.
    pub fn trace_all(&mut self) {
        for agent in &self.agents {
            self.traces.entry(agent.entity).or_default();
        }
    }

    /// The reasons for what a [traced](Self::trace) entity is doing, one to a line.
    pub fn why(&self, entity: EntityId) -> Option<String> {
        let trace = self.traces.get(&entity)?;
        let Control::Behavior(assignment) = &self.scenario.placement(entity).control else {
            return None;
        };
        let name = |option, candidate| {
            let ty = assignment.drill.behavior().candidate_type(option);
            describe(candidate, ty.expect("it has candidates"), &self.scenario)
        };
        Some(match trace.explain_with(&assignment.source, name) {
            _ if !self.entity(entity).is_active() => {
                "It is destroyed, or not in the world.\n".to_owned()
            }
            lines if lines.is_empty() => {
                "It has decided nothing since the run began or was reloaded.\n".to_owned()
            }
            lines => lines,
        })
    }
}
