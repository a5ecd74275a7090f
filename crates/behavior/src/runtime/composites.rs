//! What each control does on a tick. None ticks a table twice, so every tick ends.

use super::Host;
use super::Status::{self, Failure, Running, Success};
use super::control::{Kind, MARK, Table};
use super::program::{TermId, is_true};
use super::tasks::Manager;
use super::ticker::{Displaced, Ticker, Turn};
use super::trace::{Finding, Tracer};

impl<H: Host, T: Tracer> Ticker<'_, H, T> {
    #[inline(never)]
    pub(super) fn control(&mut self, kind: &Kind, turn: Turn<'_>) -> Status {
        match *kind {
            Kind::Reactive { goes_on } => self.reactive(goes_on, turn),
            Kind::Persistent { goes_on } => self.persistent(goes_on, turn),
            Kind::Random { goes_on } => self.random(goes_on, turn),
            Kind::Parallel { successes } => self.parallel(successes, turn),
            Kind::Guard(condition) => self.guard(condition, turn),
            Kind::Loop { goes_on, times } => self.round(goes_on, times, turn),
            Kind::Timeout(duration) => self.timeout(duration, turn),
            Kind::Cooldown(duration) => self.cooldown(duration, turn),
            Kind::Uninterruptible => self.tick(&turn.tables[0], turn.displaced),
            Kind::Reasoner(ref reasoner) => self.reasoner(reasoner, turn),
            Kind::Tasks(ref library) => {
                let Turn { step, tables, displaced, .. } = turn;
                Manager { ticker: self, library, step, tables, displaced }.tick(turn.starting)
            }
            Kind::Network(ref network) => self.network(network, turn),
        }
    }

    fn reactive(&mut self, goes_on: Status, turn: Turn<'_>) -> Status {
        let running = self.running(turn.tables);
        let first = running.filter(|&index| self.is_committed(&turn.tables[index])).unwrap_or(0);
        for (index, table) in turn.tables.iter().enumerate().skip(first) {
            let later = running.filter(|&running| running > index).map(|at| &turn.tables[at]);
            let displaced = later.map(|table| Displaced { table, outer: turn.displaced });
            let status = self.tick(table, displaced.as_ref().or(turn.displaced));
            if status != goes_on {
                later.into_iter().for_each(|table| self.halt(table));
                return status;
            }
        }
        goes_on
    }

    fn persistent(&mut self, goes_on: Status, turn: Turn<'_>) -> Status {
        // The last mark counts, so that a child that a reload puts before it does not run.
        let after_finished =
            turn.tables.iter().rposition(|table| self.is_marked(table)).map(|last| last + 1);
        let first = self.running(turn.tables).or(after_finished).unwrap_or(0);
        for table in &turn.tables[first..] {
            match self.tick(table, turn.displaced) {
                status if status == goes_on => *self.mark(table) = 1.0,
                status => return self.unless_running_clear(status, turn),
            }
        }
        self.unless_running_clear(goes_on, turn)
    }

    fn random(&mut self, goes_on: Option<Status>, turn: Turn<'_>) -> Status {
        let mut running = self.running(turn.tables).map(|index| &turn.tables[index]);
        while let Some(table) = running.take().or_else(|| self.draw_unmarked(turn)) {
            match self.tick(table, turn.displaced) {
                status if Some(status) == goes_on => *self.mark(table) = 1.0,
                status => return self.unless_running_clear(status, turn),
            }
        }
        self.unless_running_clear(goes_on.unwrap_or(Failure), turn)
    }

    fn draw_unmarked<'t>(&mut self, turn: Turn<'t>) -> Option<&'t Table> {
        let count = turn.tables.iter().filter(|table| !self.is_marked(table)).count();
        let index = if count > 0 { (self.draw() * count as f64) as usize } else { return None };
        let table = turn.tables.iter().filter(|table| !self.is_marked(table)).nth(index)?;
        self.note_about(turn.step, table, Finding::Chosen { candidate: None });
        Some(table)
    }

    fn parallel(&mut self, needed: usize, turn: Turn<'_>) -> Status {
        let count =
            |mark| turn.tables.iter().filter(|table| self.words[table.word(MARK)] == mark).count();
        let (mut successes, mut possible) = (count(1.0), turn.tables.len() - count(-1.0));
        for table in turn.tables {
            if successes < needed && possible >= needed && !self.is_marked(table) {
                match self.tick(table, turn.displaced) {
                    Success => (successes, *self.mark(table)) = (successes + 1, 1.0),
                    Failure => (possible, *self.mark(table)) = (possible - 1, -1.0),
                    Running => {}
                }
            }
        }
        if successes < needed && possible >= needed {
            return Running;
        }
        for table in turn.tables {
            if table.cursor(self.words).is_some() {
                self.halt(table);
            }
        }
        self.unless_running_clear(if successes >= needed { Success } else { Failure }, turn)
    }

    fn guard(&mut self, condition: TermId, turn: Turn<'_>) -> Status {
        let table = &turn.tables[0];
        if !self.is_committed(table) {
            let holds = is_true(self.value(condition));
            self.tracer.forget(turn.step..turn.step + 1);
            self.note(turn.step, Finding::Condition(holds));
            if !holds {
                self.halt(table);
                return Failure;
            }
        }
        self.tick(table, turn.displaced)
    }

    fn round(&mut self, goes_on: Status, times: TermId, turn: Turn<'_>) -> Status {
        if turn.starting && !self.is_another_round_due(times, turn) {
            return goes_on;
        }
        let status = self.tick(&turn.tables[0], turn.displaced);
        if status != goes_on {
            return status;
        }
        self.words[turn.memory] += 1.0;
        if self.is_another_round_due(times, turn) { Running } else { goes_on }
    }

    fn is_another_round_due(&mut self, times: TermId, turn: Turn<'_>) -> bool {
        self.words[turn.memory] + 1.0 <= self.value(times)
    }

    fn timeout(&mut self, duration: TermId, turn: Turn<'_>) -> Status {
        if turn.starting {
            self.words[turn.memory] = self.host.now();
        }
        if self.has_passed(duration, self.words[turn.memory]) {
            self.halt(&turn.tables[0]);
            self.note(turn.step, Finding::TimedOut);
            return Failure;
        }
        self.tick(&turn.tables[0], turn.displaced)
    }

    fn cooldown(&mut self, duration: TermId, turn: Turn<'_>) -> Status {
        let table = &turn.tables[0];
        let last = *self.mark(table);
        if turn.starting && !last.is_nan() && !self.has_passed(duration, last) {
            self.note(turn.step, Finding::CoolingDown);
            return Failure;
        }
        let status = self.tick(table, turn.displaced);
        if status == Success {
            *self.mark(table) = self.host.now();
        }
        status
    }

    pub(super) fn is_marked(&self, table: &Table) -> bool {
        self.words[table.word(MARK)] != 0.0
    }

    /// Gives `status`, having cleared the marks if it ends the control.
    fn unless_running_clear(&mut self, status: Status, turn: Turn<'_>) -> Status {
        if status != Running {
            turn.tables.iter().for_each(|table| *self.mark(table) = 0.0);
        }
        status
    }
}
