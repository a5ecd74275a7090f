//! The agenda: a stack of tasks, with the one to attend to on top.
//!
//! Above each task that has plans lie their steps, the next one uppermost. An entry is one word, and
//! names its task by a key, so a plan outlives an edit of the library.

use super::library::{Condition, FactId, Library, Task};
use crate::ast::ClauseKind;
use crate::runtime::control::Table;
use crate::runtime::ticker::{Displaced, Ticker};
use crate::runtime::trace::{Finding, Tracer};
use crate::runtime::{Host, Notice, Situation, Status};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::runtime) enum Stage {
    /// A step whose turn has not come.
    Planned,
    /// Its turn has come, and others have been linked in before it can start.
    Waiting,
    Running,
    Suspended,
}

#[derive(Clone, Copy)]
pub(in crate::runtime) struct Entry<'a> {
    /// Of the task in the library, and of its table.
    pub(in crate::runtime) index: usize,
    pub(in crate::runtime) task: &'a Task,
    pub(in crate::runtime) stage: Stage,
}

#[inline]
fn decode(library: &Library, word: f64) -> Option<Entry<'_>> {
    use Stage::*;
    let word = word as u64;
    let found = library.by_key.binary_search_by_key(&(word >> 2), |it| it.0).ok()?;
    let (index, stage) =
        (library.by_key[found].1, [Planned, Waiting, Running, Suspended][word as usize & 3]);
    Some(Entry { index, task: &library.tasks[index], stage })
}

/// An entry between ticks, counted from the bottom; none above the top, or if its task is gone.
pub(in crate::runtime) fn entry_at<'a>(
    library: &'a Library,
    words: &[f64],
    at: usize,
) -> Option<Entry<'a>> {
    let (height, entries) = words[library.height as usize..].split_first()?;
    decode(library, *entries[..(*height as usize).min(library.capacity)].get(at)?)
}

/// One entity's tasks during a tick.
pub(in crate::runtime) struct Manager<'a, 't, H, T> {
    pub(in crate::runtime) ticker: &'a mut Ticker<'t, H, T>,
    pub(in crate::runtime) library: &'a Library,
    /// Of the control.
    pub(in crate::runtime) step: u32,
    pub(in crate::runtime) tables: &'a [Table],
    pub(in crate::runtime) displaced: Option<&'a Displaced<'a>>,
}

impl<'a, H: Host, T: Tracer> Manager<'a, '_, H, T> {
    pub(super) fn word(&mut self, slot: u32) -> &mut f64 {
        &mut self.ticker.words[slot as usize]
    }

    pub(super) fn height(&self) -> usize {
        (self.ticker.words[self.library.height as usize] as usize).min(self.library.capacity)
    }

    /// None if a reload has removed its task.
    fn find(&self, at: usize) -> Option<Entry<'a>> {
        decode(self.library, self.ticker.words[self.library.height as usize + 1 + at])
    }

    pub(super) fn entry(&self, at: usize) -> Entry<'a> {
        self.find(at).expect("each tick first drops the entries without a task")
    }

    pub(super) fn drop_strays(&mut self) {
        if let Some(at) = (0..self.height()).find(|&at| self.find(at).is_none()) {
            self.discard(at, false);
        }
    }

    pub(super) fn put(&mut self, at: usize, task: &Task, stage: Stage) {
        *self.word(self.library.height + 1 + at as u32) = (task.key << 2 | stage as u64) as f64;
    }

    /// Adds tasks so that the first is on top. Planning leaves room for them.
    pub(super) fn push(&mut self, steps: &[usize]) {
        for &index in steps.iter().rev() {
            let at = self.height();
            self.put(at, &self.library.tasks[index], Stage::Planned);
            *self.word(self.library.height) = (at + 1) as f64;
        }
    }

    /// Takes the top entry off, and halts its nodes. It has ended if it has a `result`.
    pub(super) fn pop(&mut self, result: Option<Status>) {
        let at = self.height() - 1;
        *self.word(self.library.height) = at as f64;
        let Some(Entry { index, task, stage }) = self.find(at) else { return };
        if stage == Stage::Planned {
            return;
        }
        self.ticker.halt(&self.tables[index]);
        match (result, stage) {
            (_, Stage::Waiting) | (None, Stage::Suspended) => {}
            (None, _) => self.ticker.host.notice(Notice::Halted(task.part())),
            (Some(result), _) => {
                if result == Status::Success {
                    self.tell_all(index, &[ClauseKind::Achieves]);
                }
                self.ticker.host.notice(Notice::Ended(task.part(), result));
            }
        }
        self.ticker.tracer.forget_about(self.step, self.tables[index].node);
    }

    /// Takes off the entries from `lowest` up. If it `looks`, one that is seen to have reached its
    /// postcondition ends with success.
    pub(super) fn discard(&mut self, lowest: usize, looks: bool) {
        while self.height() > lowest {
            let top = self.find(self.height() - 1).filter(|it| looks && it.stage != Stage::Planned);
            let is_achieved = top.is_some_and(|top| self.is_achieved(top.task));
            self.pop(is_achieved.then_some(Status::Success));
        }
    }

    pub(in crate::runtime) fn halt(&mut self) {
        self.discard(0, false);
    }

    /// The first of a task's conditions of these kinds that is not satisfied, and its rate.
    pub(super) fn unsatisfied(
        &mut self,
        task: &'a Task,
        kinds: &[ClauseKind],
    ) -> Option<(&'a Condition, f64)> {
        let conditions = task.conditions.iter().filter(|it| kinds.contains(&it.kind));
        let mut rated = conditions.map(|it| (it, self.ticker.value(it.degree)));
        rated.find(|(condition, rate)| !condition.is_satisfied(*rate))
    }

    /// Whether its postcondition is observed. Without one a reaction is over when its cause is,
    /// and any other task never.
    pub(super) fn is_achieved(&mut self, task: &'a Task) -> bool {
        if task.conditions.iter().any(|it| it.kind == ClauseKind::Achieves) {
            return self.unsatisfied(task, &[ClauseKind::Achieves]).is_none()
                && (!task.breaks_ties || task.outcomes.iter().any(|it| self.all_hold(it)));
        }
        task.kind == crate::ast::TaskKind::Reaction
            && self.unsatisfied(task, &[ClauseKind::When]).is_some()
    }

    fn all_hold(&mut self, facts: &[FactId]) -> bool {
        let library = self.library;
        let mut facts = facts.iter().map(|&id| library.fact(id));
        facts.all(|fact| fact.holds(self.ticker.value(library.atoms[fact.atom])))
    }

    /// Tells the host and the trace how well a condition matches.
    pub(super) fn tell(&mut self, index: usize, (condition, rate): (&Condition, f64)) {
        let Condition { kind: clause, threshold, ref text, span, .. } = *condition;
        let is_contingency = !condition.is_satisfied(rate);
        let situation = Situation { clause, condition: text, rate, threshold, is_contingency };
        self.ticker.host.notice(Notice::Situation(self.library.tasks[index].part(), situation));
        self.note(index, span, Finding::Matched { rate, threshold });
    }

    pub(super) fn tell_all(&mut self, index: usize, kinds: &[ClauseKind]) {
        let conditions = &self.library.tasks[index].conditions;
        for condition in conditions.iter().filter(|it| kinds.contains(&it.kind)) {
            let rate = self.ticker.value(condition.degree);
            self.tell(index, (condition, rate));
        }
    }

    pub(super) fn note(&mut self, index: usize, span: crate::Span, finding: Finding) {
        if T::IS_ON {
            let (node, now) = (self.tables[index].node, self.ticker.host.now());
            self.ticker.tracer.note(self.step, node, span, now, finding);
        }
    }
}
