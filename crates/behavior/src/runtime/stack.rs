//! Where in its behavior an entity is, read from its state between ticks.

use super::control::{Kind, MARK, Table};
use super::program::{Operation, Program};
use super::tasks::{Stage, entry_at};
use super::{Behavior, Finding, State, Status, Trace};
use crate::Span;

/// One level of what an entity is doing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Level {
    pub(super) depth: usize,
    /// `call`, `state`, `action`, or the word that declares a task.
    pub(super) kind: &'static str,
    pub(super) span: Span,
    pub(super) is_suspended: bool,
}

struct Walk<'a> {
    program: &'a Program,
    words: &'a [f64],
    trace: &'a Trace,
    levels: Vec<Level>,
}

impl Walk<'_> {
    /// The calls that begin at or after the step `inside` have not been listed by a table around it.
    fn table(&mut self, table: &Table, inside: u32, mut depth: usize, is_suspended: bool) {
        let (program, words) = (self.program, self.words);
        let running = table.cursor(words);
        let Some(step) = running.or_else(|| self.last_action_in(table)) else { return };
        let mut level = |kind, span| {
            self.levels.push(Level { depth, kind, span, is_suspended });
            depth += 1;
        };
        let calls = program.calls.iter().rev();
        calls
            .filter(|(steps, _)| steps.start >= inside && steps.contains(&step))
            .for_each(|&(_, span)| level("call", span));
        let Some(control) = program.control_at(step) else {
            return level("action", program.origins[step as usize].span);
        };
        let mut part = |kind, table: &Table, depth, is_aside: bool| {
            let is_suspended = is_suspended || is_aside;
            self.levels.push(Level { depth, kind, span: table.span, is_suspended });
            self.table(table, step + 1, depth + 1, is_suspended);
        };
        match &control.kind {
            Kind::Network(_) => {
                let height = |state: &&Table| words[state.word(MARK)] as usize;
                let mut states: Vec<_> =
                    control.tables.iter().filter(|it| height(it) > 0).collect();
                states.sort_by_key(height);
                for (index, state) in states.iter().enumerate() {
                    part("state", state, depth, index + 1 < states.len());
                }
            }
            Kind::Tasks(library) => {
                let entries = (0..).map_while(|at| entry_at(library, words, at));
                for (above, entry) in entries.filter(|it| it.stage != Stage::Planned).enumerate() {
                    let (kind, table) = (entry.task.kind.keyword(), &control.tables[entry.index]);
                    part(kind, table, depth + above, entry.stage != Stage::Running);
                }
            }
            _ => control.tables.iter().for_each(|it| self.table(it, step + 1, depth, is_suspended)),
        }
    }

    /// Most actions succeed within a tick, and leave their command in force.
    fn last_action_in(&self, table: &Table) -> Option<u32> {
        let is_action = |step: u32| {
            matches!(self.program.steps[step as usize].operation, Operation::Act { .. })
        };
        let found = self.trace.latest.iter().rfind(|(step, reason)| {
            table.steps.contains(step)
                && reason.finding == Finding::Action(Status::Success)
                && is_action(*step)
        });
        found.map(|it| it.0)
    }
}

impl Program {
    /// From the root down.
    pub(super) fn levels(&self, words: &[f64], trace: &Trace) -> Vec<Level> {
        let mut walk = Walk { program: self, words, trace, levels: Vec::new() };
        walk.table(&self.root(), 0, 0, false);
        walk.levels
    }
}

pub(super) fn encloses(outer: Span, inner: Span) -> bool {
    inner != Span::default() && outer.start <= inner.start && inner.end <= outer.end
}

impl Behavior {
    /// Whether an entity is at or below the node or transition with this span, or passed through
    /// it on its last traced tick. That is where a breakpoint stops.
    pub fn is_at(&self, state: &State, trace: &Trace, span: Span) -> bool {
        let calls = || self.program.calls.iter().filter(|call| encloses(span, call.1));
        let has_passed = trace.latest.iter().any(|(step, reason)| {
            !matches!(reason.finding, Finding::Scored { .. } | Finding::Suspended)
                && (encloses(span, reason.span) || calls().any(|call| call.0.contains(step)))
        });
        has_passed || {
            let levels = self.program.levels(&state.0, trace);
            levels.iter().any(|level| !level.is_suspended && encloses(span, level.span))
        }
    }
}
