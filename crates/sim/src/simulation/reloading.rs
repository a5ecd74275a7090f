//! Putting edited behaviors into a run that is under way.

use std::sync::Arc;

use drillmaster_behavior::{Behavior, State, Type, Variable};
use drillmaster_world::{Agent, EntityId};

use super::start::{self, Traits};
use super::witness::Witness;
use super::{Sharing, Simulation};
use crate::Scenario;
use crate::scenario::Assignment;
use crate::words::MESSAGE;

/// Why a run cannot go on with an edited scenario.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ReloadError {
    /// More than behaviors has changed.
    #[error("only behaviors can change during a run, but the scenario or another of its files has")]
    OtherScenario,
    /// The world's step would change from the first of these seconds to the second.
    #[error(
        "the new ticks would change the step from {0} s to {1} s; give the scenario a `step` that divides them all"
    )]
    OtherStep(f64, f64),
}

impl Simulation {
    /// Goes on with `edited`, which is this run's scenario read again with other behavior files.
    /// Actions that are still there go on, and the others are halted. An error changes nothing.
    pub fn reload_behaviors(&mut self, edited: Arc<Scenario>) -> Result<(), ReloadError> {
        let (old, edited) = (self.scenario.clone(), edited.drawn(self.seed()));
        if edited.setting != old.setting {
            return Err(ReloadError::OtherScenario);
        }
        if edited.step != old.step {
            return Err(ReloadError::OtherStep(old.step, edited.step));
        }
        self.go_on_with(self.with_remotes(edited), None);
        self.traces.values_mut().for_each(|trace| *trace = Default::default());
        self.log(None, "reloaded", |_, _| {});
        Ok(())
    }

    /// Carries each behavior over to the entity's in `edited`, except that of `restarted`, which is
    /// halted. A trace is kept where the text has not changed.
    pub(super) fn go_on_with(&mut self, edited: Arc<Scenario>, restarted: Option<EntityId>) {
        let old = self.scenario.clone();
        // Behaviors bring messages of their own, so an edit can number them differently.
        let messages: Vec<_> =
            old.messages.iter().map(|(name, _)| edited.messages.number(name)).collect();
        let starts = start::agents(&old, self.seed());
        let mut agents = start::agents(&edited, self.seed());
        for (mut was, start) in std::mem::take(&mut self.agents).into_iter().zip(starts) {
            let (id, before) = (was.entity, assignment_of(&old, was.entity));
            let same = agents.binary_search_by_key(&id, |agent| agent.entity).ok();
            let Some(same) = same.filter(|_| restarted != Some(id)) else {
                self.halt_agent(before.drill.behavior(), &mut was);
                self.traces.remove(&id);
                continue;
            };
            let (agent, after) = (&mut agents[same], assignment_of(&edited, id));
            let behaviors = (before.drill.behavior(), after.drill.behavior());
            let fresh = agent.state.clone();
            agent.state = self.adopt(behaviors, &mut was, fresh.clone());
            agent.trail_place = was.trail_place;
            rebind(behaviors, (&start.state, &fresh), &was.state, &mut agent.state, &messages);
            if before.source.text() != after.source.text() {
                self.traces.entry(id).and_modify(|trace| *trace = Default::default());
            }
        }
        if let Some(agent) = agents.iter_mut().find(|agent| Some(agent.entity) == restarted) {
            self.sharing.welcome(
                &edited,
                assignment_of(&edited, agent.entity).drill.behavior(),
                agent,
            );
        }
        self.renumber_messages(&messages, edited.messages.len());
        self.traits = edited.entities.iter().map(|it| Traits::new(&edited, it)).collect();
        self.retention = start::retention(&edited, &self.traits);
        self.sharing = Sharing::new(&edited, &mut agents);
        (self.agents, self.scenario) = (agents, edited);
    }

    fn halt_agent(&mut self, behavior: &Behavior, agent: &mut Agent) {
        let (scenario, mut recorder) = (self.scenario.clone(), self.recorder.take());
        let (state, mut host) = agent.parts(self);
        match &mut recorder {
            None => behavior.halt(state, &mut host),
            Some(recorder) => {
                let findings = &mut Vec::new();
                behavior.halt(
                    state,
                    &mut Witness::new(host, &scenario, behavior.name(), recorder, findings),
                );
            }
        }
        self.recorder = recorder;
    }

    fn adopt(
        &mut self,
        (old, new): (&Behavior, &Behavior),
        was: &mut Agent,
        fresh: State,
    ) -> State {
        let (scenario, mut recorder) = (self.scenario.clone(), self.recorder.take());
        let (state, mut host) = was.parts(self);
        let adopted = match &mut recorder {
            None => new.adopt_onto(fresh, old, state, &mut host),
            Some(recorder) => {
                let findings = &mut Vec::new();
                let witness = &mut Witness::new(host, &scenario, old.name(), recorder, findings);
                new.adopt_onto(fresh, old, state, witness)
            }
        };
        self.recorder = recorder;
        adopted
    }

    /// A message that no behavior or event names any longer is dropped.
    fn renumber_messages(&mut self, numbers: &[Option<usize>], count: usize) {
        let renumber = |message: &mut usize| numbers[*message].map(|new| *message = new).is_some();
        for entity in &mut self.state.entities {
            entity.inbox.retain_mut(|letter| renumber(&mut letter.message));
            entity.heard.retain_mut(|(message, _)| renumber(message));
        }
        let sent = std::mem::replace(&mut self.state.sent, vec![0; count]);
        for (times, number) in sent.into_iter().zip(numbers) {
            number.iter().for_each(|&number| self.state.sent[number] = times);
        }
    }
}

fn assignment_of(scenario: &Scenario, entity: EntityId) -> &Assignment {
    let assignment = scenario.placement(entity).control.assignment();
    assignment.expect("the scenario itself says who has a behavior")
}

/// Gives parameters that are still as they started their new starting values, and messages their
/// new numbers.
fn rebind(
    (old, new): (&Behavior, &Behavior),
    (old_start, new_start): (&State, &State),
    was: &State,
    state: &mut State,
    messages: &[Option<usize>],
) {
    let namesake = |among: &[Variable], wanted: &Variable| {
        among.iter().position(|it| it.name == wanted.name && it.ty == wanted.ty)
    };
    let renumbered = |variable: &Variable, value: f64| match &variable.ty {
        Type::Handle(kind) if &**kind == MESSAGE && value >= 0.0 => {
            messages[value as usize].map_or(f64::NAN, |number| number as f64)
        }
        _ => value,
    };
    for (index, parameter) in new.parameters().iter().enumerate() {
        let Some(before) = namesake(old.parameters(), parameter) else { continue };
        let value = match old.parameter(was, before) {
            value if value == old.parameter(old_start, before) => new.parameter(new_start, index),
            value => renumbered(parameter, value),
        };
        new.set_parameter(state, index, value);
    }
    for (index, variable) in new.variables().iter().enumerate() {
        if let Some(before) = namesake(old.variables(), variable) {
            new.set_variable(state, index, renumbered(variable, old.variable(was, before)));
        }
    }
}
