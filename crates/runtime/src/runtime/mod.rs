//! The behaviors and entities of one simulation.

mod entities;
mod loading;
mod saving;
mod sharing;
mod ticking;

use std::sync::{Arc, Weak};

use drillmaster_behavior::Boards;

use crate::entity::Agent;
use crate::messages::{Outbox, Words};
use crate::{Behavior, EntityId, Error, ErrorKind, Result, Vocabulary};

/// The behaviors of one simulation, and all that its entities remember.
///
/// It has no clock, thread or file of its own. The same calls give the same results on any machine.
#[derive(Clone, Debug)]
pub struct Runtime {
    pub(crate) words: Words,
    seed: u64,
    now: f64,
    pub(crate) behaviors: Vec<Behavior>,
    /// In order of id.
    pub(crate) agents: Vec<Agent>,
    /// Between ticks every member's copies equal the boards, so they can be made again at any
    /// time. `None` until that is next done.
    boards: Option<Boards>,
    outbox: Outbox,
    /// How many ticks this process has made. A restore does not change it.
    pub(crate) ticks: u64,
    /// Alive while a debugger has a client.
    attachment: Weak<()>,
}

impl Runtime {
    /// A runtime with no behaviors or entities. An entity's random draws derive from `seed` and
    /// its id, so adding one changes no other's luck.
    ///
    /// Behaviors can also use `me` and the words for messages: `send`, `tell`, `take_message`,
    /// `has_message`, `message_sender`, `message_value`, `message_about` and `time_since_message`.
    /// A word of the same name in `vocabulary` takes the place of one of these.
    pub fn new(vocabulary: Vocabulary, seed: u64) -> Self {
        Self {
            words: Words::new(vocabulary),
            seed,
            now: 0.0,
            behaviors: Vec::new(),
            agents: Vec::new(),
            boards: None,
            outbox: Outbox::new(),
            ticks: 0,
            attachment: Weak::new(),
        }
    }

    /// The words that it was made with.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.words.hosts
    }

    /// The time of the last tick, or 0 before the first.
    pub fn now(&self) -> f64 {
        self.now
    }

    pub(crate) fn trace_all_during(&mut self, attachment: &Arc<()>) {
        self.agents.iter_mut().filter(|agent| !agent.is_watched).for_each(Agent::forget_reasons);
        self.attachment = Arc::downgrade(attachment);
    }

    fn place(&self, id: EntityId) -> Result<usize> {
        self.agents.binary_search_by_key(&id, |agent| agent.id).map_err(|_| {
            Error::new(ErrorKind::NotFound, format!("there is no entity {id}; add it first"))
        })
    }

    pub(crate) fn agent(&self, id: EntityId) -> Result<(&Agent, &Behavior)> {
        let agent = &self.agents[self.place(id)?];
        Ok((agent, &self.behaviors[usize::from(agent.behavior)]))
    }

    pub(crate) fn agent_mut(&mut self, id: EntityId) -> Result<(&mut Agent, &Behavior)> {
        let place = self.place(id)?;
        let agent = &mut self.agents[place];
        let behavior = &self.behaviors[usize::from(agent.behavior)];
        Ok((agent, behavior))
    }
}
