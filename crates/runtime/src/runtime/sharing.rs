//! Groups, and the blackboards that they share.

use drillmaster_behavior::Boards;

use super::Runtime;
use crate::entity::Agent;
use crate::{Behavior, EntityId, Error, ErrorKind, Result};

impl Runtime {
    /// Moves an entity to another [group](crate::Entity::group) of a kind, or out of any. It takes
    /// on the shared values of those who are there already, and else brings its own.
    pub fn set_group(&mut self, id: EntityId, kind: &str, number: Option<u32>) -> Result<()> {
        let (agent, behavior) = self.agent_mut(id)?;
        agent.parts().1.set_group(kind, number);
        if behavior.shares() {
            self.make_boards(|agent| agent.id == id);
        }
        Ok(())
    }

    /// Refuses a behavior that disagrees with another on the type of a shared variable.
    pub(super) fn check_sharing(&self, new: &Behavior) -> Result<()> {
        for (kind, ours) in new.compiled.shared() {
            for other in self.behaviors().filter(|other| other.name() != new.name()) {
                let mut theirs =
                    other.compiled.shared().filter(|(it, _)| *it == kind).map(|it| it.1);
                if let Some(theirs) = theirs.find(|it| it.name == ours.name && it.ty != ours.ty) {
                    let message = format!(
                        "the shared variable `{}` is `{}` in {}, but `{}` in {}; give it one type",
                        ours.name,
                        ours.ty,
                        new.name(),
                        theirs.ty,
                        other.name()
                    );
                    return Err(Error::new(ErrorKind::Text, message));
                }
            }
        }
        Ok(())
    }

    /// Gives a newcomer the values of its groups.
    pub(super) fn join_boards(&mut self, place: usize) {
        let agent = &mut self.agents[place];
        let (id, behavior) = (agent.id, &self.behaviors[usize::from(agent.behavior)]);
        match &mut self.boards {
            _ if !behavior.shares() => {}
            Some(boards) => join(boards, agent, behavior),
            None => self.make_boards(|agent| agent.id == id),
        }
    }

    /// A variable gets the value of its first member, so newcomers join last.
    pub(super) fn make_boards(&mut self, is_newcomer: impl Fn(&Agent) -> bool) {
        let boards = self.boards.insert(Boards::new());
        for turn in [false, true] {
            for (agent, behavior) in sharers(&mut self.agents, &self.behaviors) {
                if is_newcomer(agent) == turn {
                    join(boards, agent, behavior);
                }
            }
        }
    }

    pub(super) fn set_shared(&mut self, kind: &str, group: u64, name: &str, value: f64) {
        for (agent, behavior) in sharers(&mut self.agents, &self.behaviors) {
            if behavior.sharers(name) == Some(kind)
                && agent.group(kind) == group
                && let Ok((index, _)) = behavior.find(name)
            {
                behavior.set(&mut agent.state, index, value);
            }
        }
        self.boards = None;
    }

    /// Applies the writes of a tick in entity order, and tells everyone.
    pub(crate) fn exchange(&mut self) {
        if !self.behaviors.iter().any(Behavior::shares) {
            return;
        }
        if self.boards.is_none() {
            // A write does not touch the writer's copy, so the copies are still those of the boards.
            self.make_boards(|_| false);
        }
        let boards = self.boards.get_or_insert_default();
        for (agent, _) in sharers(&mut self.agents, &self.behaviors) {
            let (state, details) = agent.parts();
            boards.collect(&details.membership, state);
        }
        for (agent, _) in sharers(&mut self.agents, &self.behaviors) {
            let (state, details) = agent.parts();
            boards.deliver(&details.membership, state);
        }
    }
}

fn sharers<'a>(
    agents: &'a mut [Agent],
    behaviors: &'a [Behavior],
) -> impl Iterator<Item = (&'a mut Agent, &'a Behavior)> {
    agents.iter_mut().filter_map(|agent| {
        let behavior = &behaviors[usize::from(agent.behavior)];
        behavior.shares().then_some((agent, behavior))
    })
}

fn join(boards: &mut Boards, agent: &mut Agent, behavior: &Behavior) {
    let membership = boards.join(&behavior.compiled, &agent.state, |kind| agent.group(kind));
    let (state, details) = agent.parts();
    details.membership = membership.expect("types were compared at load");
    boards.deliver(&details.membership, state);
}
