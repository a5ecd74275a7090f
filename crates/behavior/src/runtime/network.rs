//! Transition networks. A network tries its transitions before it ticks its state, and so before
//! any network that the state calls: the stack of behaviors is checked from the bottom up.

use super::control::{DETAIL, Destination, Link, MARK, Network, Table, Transition};
use super::program::is_true;
use super::ticker::{Ticker, Turn};
use super::trace::{Finding, Tracer};
use super::{Host, Notice, Status};
use crate::limits;

impl<H: Host, T: Tracer> Ticker<'_, H, T> {
    pub(super) fn network(&mut self, network: &Network, turn: Turn<'_>) -> Status {
        if turn.starting {
            self.host.notice(Notice::Started(network.whole()));
            for &(slot, start) in &network.locals {
                self.words[slot as usize] = self.value(start);
            }
        }
        // Each pass runs a state that has not run on this tick, or leads to a pass that does,
        // or shortens the stack.
        let mut has_run = [false; limits::STATES];
        loop {
            let Some(state) = self.top(turn.tables) else {
                self.enter(network, 0, 1.0, turn);
                continue;
            };
            let mut status = Status::Running;
            let may_leave =
                self.words[turn.memory] != 0.0 && !self.is_committed(&turn.tables[state]);
            let mut taken =
                if may_leave { self.transition(network, state, status, turn) } else { None };
            if taken.is_none() {
                if std::mem::replace(&mut has_run[state], true) {
                    return Status::Running;
                }
                self.words[turn.memory] = 1.0;
                status = self.tick(&turn.tables[state], turn.displaced);
                if status == Status::Running {
                    return status;
                }
                taken = self.transition(network, state, status, turn);
            }
            let is_final = || {
                (network.from_state[state].iter())
                    .all(|it| matches!(it.destination, Destination::Interrupt(_)))
            };
            let (destination, lowest) = match taken {
                Some(taken) => taken,
                None if status == Status::Success && !is_final() => return Status::Running,
                None => (Destination::End(status), self.height(&turn.tables[state])),
            };
            if status != Status::Running {
                self.host.notice(Notice::Ended(network.state(state), status));
                self.tracer.forget(turn.tables[state].steps.clone());
                *self.mark(&turn.tables[state]) = 0.0;
            }
            if let Some(result) = self.take(network, destination, state, lowest, turn) {
                self.host.notice(Notice::Ended(network.whole(), result));
                return result;
            }
        }
    }

    fn height(&self, state: &Table) -> f64 {
        self.words[state.word(MARK)]
    }

    fn top(&self, states: &[Table]) -> Option<usize> {
        let stacked = (0..states.len()).filter(|&state| self.is_marked(&states[state]));
        stacked.max_by_key(|&state| self.height(&states[state]) as u32)
    }

    fn enter(&mut self, network: &Network, state: usize, height: f64, turn: Turn<'_>) {
        let table = &turn.tables[state];
        (*self.mark(table), self.words[table.word(DETAIL)]) = (height, self.host.now());
        self.words[turn.memory] = 0.0;
        self.host.notice(Notice::Started(network.state(state)));
        self.note_about(turn.step, table, Finding::Entered);
    }

    /// Halts the states from this height up, and takes them off the stack.
    fn discard(&mut self, network: &Network, lowest: f64, states: &[Table]) {
        while let Some(top) = self.top(states).filter(|&top| self.height(&states[top]) >= lowest) {
            self.halt(&states[top]);
            *self.mark(&states[top]) = 0.0;
            self.host.notice(Notice::Halted(network.state(top)));
        }
    }

    pub(super) fn halt_network(&mut self, network: &Network, states: &[Table]) {
        self.discard(network, 1.0, states);
        self.host.notice(Notice::Halted(network.whole()));
    }

    /// Follows a transition that ends the states from `lowest` up, and gives the network's result
    /// if that is its end.
    fn take(
        &mut self,
        network: &Network,
        destination: Destination,
        from: usize,
        lowest: f64,
        turn: Turn<'_>,
    ) -> Option<Status> {
        match destination {
            Destination::Goto(state) => {
                let table = &turn.tables[state];
                let height = if self.is_marked(table) { self.height(table) } else { lowest };
                self.discard(network, height, turn.tables);
                self.enter(network, state, height, turn);
            }
            Destination::Interrupt(state) => {
                self.suspend(&turn.tables[from]);
                self.host.notice(Notice::Suspended(network.state(from)));
                self.enter(network, state, self.height(&turn.tables[from]) + 1.0, turn);
            }
            Destination::End(result) => {
                self.discard(network, lowest, turn.tables);
                let Some(interrupted) = self.top(turn.tables) else { return Some(result) };
                self.host.notice(Notice::Resumed(network.state(interrupted)));
                self.tracer.forget(turn.step..turn.step + 1);
                self.note_about(turn.step, &turn.tables[interrupted], Finding::Resumed);
            }
        }
        None
    }

    /// The first transition that holds, and the height from which it ends the stack.
    fn transition(
        &mut self,
        network: &Network,
        state: usize,
        status: Status,
        turn: Turn<'_>,
    ) -> Option<(Destination, f64)> {
        let table = &turn.tables[state];
        self.words[network.outcome as usize] =
            f64::from(status == Status::Success) - f64::from(status == Status::Failure);
        self.words[network.elapsed as usize] = self.host.now() - self.words[table.word(DETAIL)];
        let from_any = network.from_any.iter().map(|transition| (transition, true));
        let own = network.from_state[state].iter().map(|transition| (transition, false));
        for (transition, is_from_any) in from_any.chain(own) {
            let is_open = match transition.destination {
                Destination::Goto(to) => !(is_from_any && self.is_marked(&turn.tables[to])),
                Destination::Interrupt(to) => {
                    let is_nested = is_from_any && self.height(table) > 1.0;
                    status == Status::Running && !is_nested && !self.is_marked(&turn.tables[to])
                }
                Destination::End(_) => true,
            };
            if is_open && self.holds(transition) {
                if T::IS_ON {
                    if !matches!(transition.destination, Destination::Interrupt(_)) {
                        self.tracer.forget(turn.step..turn.step + 1);
                    }
                    self.tracer.note(
                        turn.step,
                        table.node,
                        transition.span,
                        self.host.now(),
                        Finding::Taken,
                    );
                }
                return Some((
                    transition.destination,
                    if is_from_any { 1.0 } else { self.height(table) },
                ));
            }
        }
        None
    }

    /// Goes through a chain, and undoes what it has set if a condition does not hold.
    fn holds(&mut self, transition: &Transition) -> bool {
        let broken = transition.links.iter().position(|link| match *link {
            Link::When(condition) => !is_true(self.value(condition)),
            Link::Set { slot, value, saved } => {
                let value = self.value(value);
                self.words[saved as usize] =
                    std::mem::replace(&mut self.words[slot as usize], value);
                false
            }
        });
        for link in transition.links[..broken.unwrap_or(0)].iter().rev() {
            if let Link::Set { slot, saved, .. } = *link {
                self.words[slot as usize] = self.words[saved as usize];
            }
        }
        broken.is_none()
    }
}
