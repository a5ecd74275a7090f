//! Ticking, halting and suspending the tables of controls.

use super::control::{Kind, MARK, SUSPENDED, Table};
use super::program::{CURSOR, MEMORY, Operation, Program, TermId};
use super::tasks::Manager;
use super::trace::{Finding, Tracer};
use super::{Host, Status};

/// Sums of steps such as 0.1 s fall just short of round times, which must not cost a tick.
pub(super) const TIME_TOLERANCE: f64 = 1e-6;

/// One entity's tick in progress.
pub(super) struct Ticker<'a, H, T> {
    pub(super) program: &'a Program,
    pub(super) words: &'a mut [f64],
    pub(super) host: &'a mut H,
    pub(super) tracer: &'a mut T,
}

/// Running tables that must be halted before any action starts in the one that is being tried.
pub(super) struct Displaced<'a> {
    pub(super) table: &'a Table,
    pub(super) outer: Option<&'a Displaced<'a>>,
}

/// The circumstances of one tick of a control.
#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    pub(super) step: u32,
    pub(super) tables: &'a [Table],
    pub(super) starting: bool,
    /// The word that is the control's while it runs. It starts as 0.
    pub(super) memory: usize,
    pub(super) displaced: Option<&'a Displaced<'a>>,
}

impl<H: Host, T: Tracer> Ticker<'_, H, T> {
    #[inline(never)]
    pub(super) fn tick(&mut self, table: &Table, displaced: Option<&Displaced<'_>>) -> Status {
        self.program.run(Some(table), displaced, self.words, self.host, self.tracer)
    }

    pub(super) fn value(&mut self, term: TermId) -> f64 {
        self.program.value(term, self.words, self.host)
    }

    /// Whether the time that `duration` gives has passed. An unknown one never does.
    pub(super) fn has_passed(&mut self, duration: TermId, since: f64) -> bool {
        self.host.now() - since >= self.value(duration) - TIME_TOLERANCE
    }

    pub(super) fn mark(&mut self, table: &Table) -> &mut f64 {
        &mut self.words[table.word(MARK)]
    }

    pub(super) fn running(&self, tables: &[Table]) -> Option<usize> {
        tables.iter().position(|table| table.cursor(self.words).is_some())
    }

    /// Halts whatever runs in a table, so that it next starts from its first step.
    pub(super) fn halt(&mut self, table: &Table) {
        self.tracer.forget(table.steps.clone());
        let Some(step) = table.cursor(self.words) else { return };
        match self.program.steps[step as usize].operation {
            Operation::Act { id, .. } if !table.is_suspended(self.words) => self.host.halt(id),
            Operation::Control(index) => {
                let control = &self.program.controls[index as usize];
                if let Kind::Network(network) = &control.kind {
                    self.halt_network(network, &control.tables);
                }
                if let Kind::Tasks(library) = &control.kind {
                    let tables = &control.tables;
                    Manager { ticker: self, library, step, tables, displaced: None }.halt();
                }
                for child in &control.tables {
                    self.halt(child);
                    match control.kind {
                        Kind::Persistent { .. } => {}
                        Kind::Cooldown(_) => *self.mark(child) = self.host.now(),
                        _ => *self.mark(child) = 0.0,
                    }
                }
            }
            _ => {}
        }
        (self.words[table.word(CURSOR)], self.words[table.word(MEMORY)]) = (0.0, 0.0);
    }

    #[inline(never)]
    pub(super) fn halt_displaced(&mut self, mut displaced: Option<&Displaced<'_>>) {
        while let Some(Displaced { table, outer }) = displaced {
            self.halt(table);
            displaced = *outer;
        }
    }

    /// Has the host halt the actions that run in a table, which keeps its place.
    pub(super) fn suspend(&mut self, table: &Table) {
        let Some(step) = table.cursor(self.words) else { return };
        match self.program.steps[step as usize].operation {
            Operation::Act { id, .. } if !table.is_suspended(self.words) => {
                self.host.halt(id);
                self.words[table.word(CURSOR)] = f64::from_bits((u64::from(step) + 1) | SUSPENDED);
                self.tracer.forget(step..step + 1);
                self.note(step, Finding::Suspended);
            }
            Operation::Control(index) => {
                let program = self.program;
                program.controls[index as usize]
                    .tables
                    .iter()
                    .for_each(|child| self.suspend(child));
            }
            _ => {}
        }
    }

    /// Whether something uninterruptible runs in a table.
    pub(super) fn is_committed(&self, table: &Table) -> bool {
        self.program.has_uninterruptible
            && table.cursor(self.words).and_then(|step| self.program.control_at(step)).is_some_and(
                |control| {
                    matches!(control.kind, Kind::Uninterruptible)
                        || control.tables.iter().any(|child| self.is_committed(child))
                },
            )
    }

    /// The entity's next random number, from 0 up to but excluding 1.
    pub(super) fn draw(&mut self) -> f64 {
        let key = self.program.dice.expect("whatever draws has declared the dice") as usize;
        self.words[key + 1] += 1.0;
        let bits = mix(mix(self.words[key] as u64) ^ self.words[key + 1] as u64);
        (bits >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub(super) fn note(&mut self, step: u32, finding: Finding) {
        self.program.note(step, finding, self.host, self.tracer);
    }

    /// Notes something that the control at `step` found about one of its children.
    pub(super) fn note_about(&mut self, step: u32, child: &Table, finding: Finding) {
        if T::IS_ON {
            self.tracer.note(step, child.node, child.span, self.host.now(), finding);
        }
    }
}

/// One step of SplitMix64.
pub(super) fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}
