//! Adding, removing, reading and changing entities.

use drillmaster_behavior::{Type, Variable};

use super::Runtime;
use crate::entity::Agent;
use crate::host::Seat;
use crate::messages::Inbox;
use crate::{ActionId, Behavior, Entity, EntityId, Error, ErrorKind, Host, Result, Status};

impl Runtime {
    /// Adds an entity, which starts its behavior on the next tick. Parameters without a default are
    /// unknown until they are [set](Self::set).
    pub fn add(&mut self, entity: Entity<'_>) -> Result<()> {
        let Entity { id, behavior, details } = entity;
        let index = self.find_behavior(behavior)?;
        let Err(place) = self.agents.binary_search_by_key(&id, |agent| agent.id) else {
            let message = format!("there is an entity {id} already; give each its own number");
            return Err(Error::new(ErrorKind::InUse, message));
        };
        let behavior = &self.behaviors[usize::from(index)];
        let state = behavior.new_state(self.seed, id, details.name.as_deref());
        self.agents.insert(place, Agent::new(id, index, state, details));
        self.join_boards(place);
        Ok(())
    }

    /// Halts what an entity is doing, and forgets it.
    pub fn remove(&mut self, id: EntityId, host: &mut impl Host) -> Result<()> {
        self.halt(id, host)?;
        let agent = self.agents.remove(self.place(id)?);
        if self.behaviors[usize::from(agent.behavior)].shares() {
            self.boards = None;
        }
        Ok(())
    }

    /// Halts what an entity is doing, so that its next tick starts at the root. It keeps its
    /// variables, cooldowns and messages.
    pub fn halt(&mut self, id: EntityId, host: &mut impl Host) -> Result<()> {
        let seat = &mut Seat { host: host as &mut dyn Host, entity: id, now: self.now };
        let (agent, behavior) = self.agent_mut(id)?;
        behavior.compiled.halt(&mut agent.state, seat);
        agent.status = None;
        agent.forget_reasons();
        Ok(())
    }

    /// Halts an entity, and has it forget all but its parameters, descriptors and random draws.
    pub fn reset(&mut self, id: EntityId, host: &mut impl Host) -> Result<()> {
        self.halt(id, host)?;
        let seat = &mut Seat { host: host as &mut dyn Host, entity: id, now: self.now };
        let (agent, behavior) = self.agent_mut(id)?;
        let (state, details) = agent.parts();
        behavior.compiled.reset(state, seat);
        behavior.name_messages(state);
        details.inbox = Inbox::default();
        self.join_boards(self.place(id)?);
        Ok(())
    }

    /// All entities, in the order in which they are ticked.
    pub fn entities(&self) -> impl ExactSizeIterator<Item = EntityId> {
        self.agents.iter().map(|agent| agent.id)
    }

    /// The behavior that an entity runs.
    pub fn behavior_of(&self, id: EntityId) -> Result<&Behavior> {
        Ok(self.agent(id)?.1)
    }

    /// How an entity's last tick ended; `None` before its first, and after a halt.
    pub fn status(&self, id: EntityId) -> Result<Option<Status>> {
        Ok(self.agent(id)?.0.status)
    }

    /// The action that an entity is running; under a parallel, the first.
    pub fn running(&self, id: EntityId) -> Result<Option<ActionId>> {
        let (agent, behavior) = self.agent(id)?;
        Ok(behavior.compiled.running(&agent.state).map(|(action, _)| action))
    }

    /// An entity's value of one of its behavior's [variables](Behavior::variables).
    pub fn get(&self, id: EntityId, name: &str) -> Result<f64> {
        let (agent, behavior) = self.agent(id)?;
        Ok(behavior.get(&agent.state, behavior.find(name)?.0))
    }

    /// Sets a parameter or variable. A shared one changes at once for the entity's whole group.
    pub fn set(&mut self, id: EntityId, name: &str, value: impl Into<f64>) -> Result<()> {
        let value = value.into();
        let (agent, behavior) = self.agent_mut(id)?;
        let (index, variable) = behavior.find(name)?;
        check_value(variable, value, index < behavior.compiled.parameters().len())?;
        behavior.set(&mut agent.state, index, value);
        if let Some(kind) = behavior.sharers(name).map(str::to_owned) {
            let group = agent.group(&kind);
            self.set_shared(&kind, group, name, value);
        }
        Ok(())
    }

    /// Starts or stops keeping the reasons for what an entity does. Its ticks are slower meanwhile,
    /// and nobody else's.
    pub fn watch(&mut self, id: EntityId, is_watched: bool) -> Result<()> {
        let (agent, _) = self.agent_mut(id)?;
        if std::mem::replace(&mut agent.is_watched, is_watched) != is_watched {
            agent.forget_reasons();
        }
        Ok(())
    }

    /// What the present action of a [watched](Self::watch) entity rests on, from the root down: a
    /// line for each condition, score, state and transition, with its place and time. What was
    /// found before the watch began, or before a reload or restore, is missing.
    pub fn why(&self, id: EntityId) -> Result<String> {
        let (agent, behavior) = self.agent(id)?;
        if !agent.is_watched {
            let message = format!("no reasons are kept for entity {id}; watch it, and then tick");
            return Err(Error::new(ErrorKind::NotFound, message));
        }
        let mut lines =
            agent.details().map_or(String::new(), |it| it.trace.explain(&behavior.source));
        if let Some(action) = self.running(id)?.filter(|_| lines.is_empty()) {
            let (file, action) = (behavior.name(), &self.words.all.action_word(action).name);
            lines = format!("{file}: `{action}` is running, for reasons that were not kept\n");
        }
        Ok(lines)
    }
}

/// A choice among the parameters may be a descriptor, which always has a value.
fn check_value(variable: &Variable, value: f64, is_parameter: bool) -> Result<()> {
    let is_index_below =
        |count: usize| EntityId::from_value(value).is_some_and(|it| (it.0 as usize) < count);
    let (fits, wanted) = match &variable.ty {
        Type::Bool => (is_index_below(2) || value.is_nan(), "0 or 1".to_owned()),
        Type::Choice(names) => (
            is_index_below(names.len()) || value.is_nan() && !is_parameter,
            format!("an index into `{}`", names.join("`, `")),
        ),
        _ => return Ok(()),
    };
    let refuse =
        || Error::new(ErrorKind::Value, format!("`{}` takes {wanted}, not {value}", variable.name));
    fits.then_some(()).ok_or_else(refuse)
}
