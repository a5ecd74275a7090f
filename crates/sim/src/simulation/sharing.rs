//! The blackboards that units, sides and everyone share.

use drillmaster_behavior::{Behavior, BoardError, Boards, Membership, State};
use drillmaster_world::{Agent, EntityId};

use crate::Scenario;

/// All of it can be worked out from the agents between steps, so it is not saved.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sharing {
    boards: Boards,
    /// Those that share anything, each after its index among the agents.
    members: Vec<(usize, Membership)>,
}

impl Sharing {
    /// Refuses behaviors that share a variable but disagree on its type.
    pub(crate) fn check(scenario: &Scenario) -> Result<(), BoardError> {
        let mut sharing = Self::default();
        for (id, behavior) in (0..).map(EntityId).zip(behaviors(scenario)) {
            if let Some(behavior) = behavior.filter(|it| it.shared().next().is_some()) {
                sharing.join(scenario, id, behavior, &behavior.new_state())?;
            }
        }
        Ok(())
    }

    pub(super) fn new(scenario: &Scenario, agents: &mut [Agent]) -> Self {
        let mut sharing = Self::default();
        for (index, behavior) in behaviors(scenario).flatten().enumerate() {
            if behavior.shared().next().is_some() {
                let joined =
                    sharing.join(scenario, agents[index].entity, behavior, &agents[index].state);
                sharing.members.push((index, joined.expect("the scenario was checked")));
            }
        }
        sharing.exchange(agents);
        sharing
    }

    fn join(
        &mut self,
        scenario: &Scenario,
        id: EntityId,
        behavior: &Behavior,
        state: &State,
    ) -> Result<Membership, BoardError> {
        let (placement, alone) = (scenario.placement(id), u64::MAX - u64::from(id.0));
        self.boards.join(behavior, state, |kind| match kind {
            "unit" => placement.unit.map_or(alone, |unit| unit as u64),
            "side" => placement.side.map_or(alone, |side| side as u64),
            _ => 0,
        })
    }

    /// Gives an entity whose behavior starts now the values that its groups have.
    pub(super) fn welcome(&mut self, scenario: &Scenario, behavior: &Behavior, agent: &mut Agent) {
        if let Ok(member) = self.join(scenario, agent.entity, behavior, &agent.state) {
            self.boards.deliver(&member, &mut agent.state);
        }
    }

    /// Applies the writes of a step in entity order, and tells everyone.
    pub(super) fn exchange(&mut self, agents: &mut [Agent]) {
        for (index, member) in &self.members {
            self.boards.collect(member, &mut agents[*index].state);
        }
        for (index, member) in &self.members {
            self.boards.deliver(member, &mut agents[*index].state);
        }
    }
}

/// By entity.
fn behaviors(scenario: &Scenario) -> impl Iterator<Item = Option<&Behavior>> {
    scenario.entities.iter().map(|it| Some(it.control.assignment()?.drill.behavior()))
}
