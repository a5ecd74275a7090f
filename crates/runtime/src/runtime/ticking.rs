//! Ticks, and the messages that are delivered at their end.

use drillmaster_behavior::State;

use super::Runtime;
use crate::entity::Agent;
use crate::host::Seat;
use crate::messages::{Outbox, Postman, Recipient, Words};
use crate::{Behavior, EntityId, Host, Message, Result, Status};

impl Runtime {
    /// Ticks every entity once, in order of id, at the simulation time `now` in seconds. Then the
    /// messages that they have sent arrive, and their writes to shared variables apply.
    #[inline]
    pub fn tick(&mut self, now: f64, host: &mut impl Host) {
        self.now = now;
        self.tick_places(0..self.agents.len(), host);
        self.end_tick();
    }

    /// Like [`tick`](Self::tick), while all other entities rest: they keep their running actions,
    /// and still get messages and shared values. Nobody is ticked twice.
    pub fn tick_only(&mut self, ids: &[EntityId], now: f64, host: &mut impl Host) -> Result<()> {
        let mut places = ids.iter().map(|&id| self.place(id)).collect::<Result<Vec<_>>>()?;
        places.sort_unstable();
        places.dedup();
        self.now = now;
        places.into_iter().for_each(|place| self.tick_places(place..place + 1, host));
        self.end_tick();
        Ok(())
    }

    /// Puts a message in an entity's inbox at once. An inbox holds 32, and drops the oldest.
    pub fn send(&mut self, to: EntityId, message: Message) -> Result<()> {
        let now = self.now;
        self.agent_mut(to)?.0.parts().1.inbox.receive(message, now);
        Ok(())
    }

    #[inline]
    fn tick_places(&mut self, places: std::ops::Range<usize>, host: &mut impl Host) {
        let (mut rest, now) = (&mut self.agents[places], self.now);
        let traces_all = self.attachment.strong_count() > 0;
        while let Some(first) = rest.first_mut() {
            let behavior = &mut self.behaviors[usize::from(first.behavior)];
            let is_traced = traces_all || first.is_watched;
            let ticked = if is_traced || behavior.uses_messages {
                let seat = Seat { host: &mut *host as &mut dyn Host, entity: first.id, now };
                first.status = Some(tick_in_full(
                    first,
                    is_traced,
                    behavior,
                    seat,
                    &self.words,
                    &mut self.outbox,
                ));
                1
            } else if let Some(plain) = &mut behavior.plain {
                tick_alike(rest, now, host, |state, seat| plain.tick(state, seat))
            } else {
                tick_alike(rest, now, host, |state, seat| behavior.compiled.tick(state, seat))
            };
            rest = &mut rest[ticked..];
        }
    }

    fn end_tick(&mut self) {
        self.ticks += 1;
        let mut outbox = std::mem::take(&mut self.outbox);
        for (sender, to, message) in outbox.drain(..) {
            match to {
                // As in the built-in world, a message to nobody or to oneself is lost.
                Recipient::One(id) if id == sender => {}
                Recipient::One(id) => {
                    if let Ok(place) = self.agents.binary_search_by_key(&id, |agent| agent.id) {
                        self.agents[place].parts().1.inbox.receive(message, self.now);
                    }
                }
                Recipient::Group(kind) => {
                    let Ok((from, _)) = self.agent(sender) else { continue };
                    let group = from.group(kind);
                    let hears =
                        |agent: &&mut Agent| agent.id != sender && agent.group(kind) == group;
                    for agent in self.agents.iter_mut().filter(hears) {
                        agent.parts().1.inbox.receive(message, self.now);
                    }
                }
            }
        }
        self.outbox = outbox;
        self.exchange();
    }
}

/// Ticks the first and those after it that are like it, and counts them. As a function of its own,
/// it lets the compiler keep the behavior's tables in registers.
#[inline(never)]
fn tick_alike<H: Host>(
    agents: &mut [Agent],
    now: f64,
    host: &mut H,
    mut tick: impl FnMut(&mut State, &mut Seat<'_, H>) -> Status,
) -> usize {
    let (index, mut ticked) = (agents[0].behavior, 0);
    for agent in agents {
        if agent.behavior != index || agent.is_watched {
            break;
        }
        let seat = &mut Seat { host: &mut *host, entity: agent.id, now };
        agent.status = Some(tick(&mut agent.state, seat));
        ticked += 1;
    }
    ticked
}

/// A tick with messages or reasons. It is compiled once, for any host.
fn tick_in_full<'a>(
    agent: &'a mut Agent,
    is_traced: bool,
    behavior: &Behavior,
    seat: Seat<'a, dyn Host + 'a>,
    words: &'a Words,
    outbox: &'a mut Outbox,
) -> Status {
    let (state, details) = agent.parts();
    let postman = &mut Postman { seat, words, inbox: &mut details.inbox, outbox };
    match is_traced {
        true => behavior.compiled.tick_traced(state, postman, &mut details.trace),
        false => behavior.compiled.tick(state, postman),
    }
}
