//! The tick loop.

use super::control::{Kind, Reasoner, SUSPENDED, Table};
use super::program::{CURSOR, MEMORY, Operation, Program, Run, SUCCEED, is_true};
use super::sheet::LoneAction;
use super::ticker::{Displaced, Ticker, Turn};
use super::trace::{Finding, Tracer};
use super::{Call, Host, Status};
use crate::ActionId;

impl Program {
    #[inline(always)]
    pub(super) fn tick(
        &self,
        words: &mut [f64],
        host: &mut impl Host,
        tracer: &mut impl Tracer,
    ) -> Status {
        if self.histories.len() | self.gauges.len() != 0 {
            self.update_histories(words, host);
            self.update_gauges(words, host);
        }
        self.run(None, None, words, host, tracer)
    }

    /// Ticks a table, or else the root. Inlining leaves the root with nothing that only tables need.
    #[inline(always)]
    pub(super) fn run<T: Tracer>(
        &self,
        table: Option<&Table>,
        displaced: Option<&Displaced<'_>>,
        words: &mut [f64],
        host: &mut impl Host,
        tracer: &mut T,
    ) -> Status {
        let (first, base) = table.map_or((0, 0), |table| (table.steps.start, table.base as usize));
        let bits = words[base + CURSOR].to_bits();
        let cursor = bits as u32;
        let mut at = cursor.saturating_sub(1).max(first);
        if T::IS_ON && cursor == 0 {
            tracer.forget(table.map_or(0..u32::MAX, |table| table.steps.clone()));
        }
        while let Some(step) = self.steps.get(at as usize) {
            // Jumps go forward, so a tick meets the running step only as its first.
            let starting = at + 1 != cursor;
            let here = f64::from_bits(u64::from(at) + 1);
            let succeeded = match step.operation {
                Operation::Within { id, ref arguments, low, high } => {
                    let value = self.observe(id, arguments, words, host);
                    let holds = (low <= value) & (value <= high);
                    self.note_test(at, holds, host, tracer);
                    if holds {
                        // Keeps this a real branch. As a conditional move, it would make each step
                        // wait for the observation before it, which is slower by half on large trees.
                        std::hint::black_box(());
                        at = step.next[1];
                    } else {
                        at = step.next[0];
                    }
                    continue;
                }
                Operation::Test(term) => {
                    let holds = is_true(self.value(term, words, host));
                    self.note_test(at, holds, host, tracer);
                    holds
                }
                Operation::Set(slot, term) => {
                    words[slot as usize] = self.value(term, words, host);
                    true
                }
                Operation::Act { id, ref arguments, node } => {
                    let resuming = table.is_some() && !starting && bits & SUSPENDED != 0;
                    let mut memory = if starting { 0.0 } else { words[base + MEMORY] };
                    let starting = starting || resuming;
                    if starting && displaced.is_some() {
                        Ticker { program: self, words, host, tracer }.halt_displaced(displaced);
                    }
                    if starting && self.recall.last_action.is_some() {
                        self.remember_start(here, id, arguments.operands, words, host);
                    }
                    let call = Call { starting, resuming, memory: &mut memory, node };
                    let status = self.with_arguments(arguments, words, host, |host, values| {
                        host.act(id, values, call)
                    });
                    if T::IS_ON && (starting || status != Status::Running) {
                        tracer.forget(at..at + 1);
                        self.note(at, Finding::Action(status), host, tracer);
                    }
                    if status == Status::Running {
                        (words[base + CURSOR], words[base + MEMORY]) = (here, memory);
                        return Status::Running;
                    }
                    status == Status::Success
                }
                Operation::Control(index) => {
                    let control = &self.controls[index as usize];
                    let status = match &control.kind {
                        Kind::Reasoner(Reasoner { sheet: Some(sheet), .. })
                            if !T::IS_ON && starting && sheet.is_plain =>
                        {
                            words[base + MEMORY] = host.now();
                            self.start_best_option(sheet, displaced, words, host)
                        }
                        kind => {
                            if starting {
                                words[base + MEMORY] = 0.0;
                            }
                            let (tables, memory) = (&control.tables, base + MEMORY);
                            let turn = Turn { step: at, tables, starting, memory, displaced };
                            Ticker { program: self, words, host, tracer }.control(kind, turn)
                        }
                    };
                    if status == Status::Running {
                        words[base + CURSOR] = here;
                        return Status::Running;
                    }
                    status == Status::Success
                }
            };
            at = step.next[usize::from(succeeded)];
        }
        (words[base + CURSOR], words[base + MEMORY]) = (0.0, 0.0);
        if at == SUCCEED { Status::Success } else { Status::Failure }
    }

    /// Does what [`run`](Self::run) does without a trace, for an idle table of one action.
    #[inline(always)]
    pub(super) fn start_lone_action(
        &self,
        table: &Table,
        &LoneAction { id, ref arguments, node }: &LoneAction,
        displaced: Option<&Displaced<'_>>,
        words: &mut [f64],
        host: &mut impl Host,
    ) -> Status {
        let (here, mut memory) = (|| f64::from_bits(u64::from(table.steps.start) + 1), 0.0);
        if displaced.is_some() {
            Ticker { program: self, words, host, tracer: &mut () }.halt_displaced(displaced);
        }
        if self.recall.last_action.is_some() {
            self.remember_start(here(), id, arguments.operands, words, host);
        }
        let call = Call { starting: true, resuming: false, memory: &mut memory, node };
        let status =
            self.with_arguments(arguments, words, host, |host, values| host.act(id, values, call));
        if status == Status::Running {
            (words[table.word(CURSOR)], words[table.word(MEMORY)]) = (here(), memory);
        }
        status
    }

    #[inline(never)]
    fn remember_start(
        &self,
        here: f64,
        id: ActionId,
        arguments: Run,
        words: &mut [f64],
        host: &mut impl Host,
    ) {
        let Some(last_action) = self.recall.last_action else { return };
        if words[last_action as usize].to_bits() == here.to_bits() {
            return;
        }
        if let Some(since) = self.recall.since
            && !self.last_action_is(id, arguments, true, words, host)
        {
            words[since as usize] = host.now();
        }
        words[last_action as usize] = here;
    }
}
