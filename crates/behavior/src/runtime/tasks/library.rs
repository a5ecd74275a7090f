//! The compiled form of the tasks that one call can use.

use super::values::Values;
use crate::ast::{ClauseKind, TaskKind};
use crate::fuzzy::reaches;
use crate::runtime::program::{Slot, TermId};
use crate::runtime::{Behavior, Part, State};
use crate::{Name, NodeId, Span};

/// An index into [`Library::facts`].
pub(crate) type FactId = u32;
/// Facts that must all hold, sorted.
pub(crate) type Conjunction = Vec<FactId>;
/// A condition in disjunctive normal form: it holds if any of these does.
pub(crate) type NormalForm = Vec<Conjunction>;

/// Thresholds this close count as equal, so that `not C` and `unless C` meet.
const SLACK: f64 = 1e-6;

#[derive(Clone, Debug, Default)]
pub(crate) struct Library {
    /// One for each table. The first is the one that was called.
    pub(crate) tasks: Vec<Task>,
    /// Their indices, sorted by key.
    pub(crate) by_key: Vec<(u64, usize)>,
    /// The lists of tasks that others use.
    pub(crate) pools: Vec<Vec<usize>>,
    /// In the order written.
    pub(crate) reactions: Vec<usize>,
    /// The degree of each indivisible condition.
    pub(crate) atoms: Vec<TermId>,
    pub(crate) facts: Vec<Fact>,
    /// By fact: each task, with the index of an outcome, that establishes it.
    pub(crate) achievers: Vec<Vec<(usize, usize)>>,
    /// The number of entries on the agenda. They follow this word.
    pub(crate) height: Slot,
    pub(crate) capacity: usize,
    /// Counts the starts of the control and the successes of its tasks.
    pub(crate) epoch: Slot,
    /// A hash of the last failure to plan, which is not reported twice in a row.
    pub(crate) complaint: Slot,
}

/// One version of a task, with its arguments.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub(crate) name: Name,
    /// Of the name.
    pub(crate) span: Span,
    /// Names it on the agenda, and survives edits.
    pub(crate) key: u64,
    pub(crate) kind: TaskKind,
    /// Whether it has no nodes, and is carried out through other tasks.
    pub(crate) is_composite: bool,
    pub(crate) abandons: bool,
    pub(crate) cost: f64,
    /// Whether this is the entity's version.
    pub(crate) fits: TermId,
    pub(crate) pool: Option<usize>,
    pub(crate) conditions: Vec<Condition>,
    /// All of its preconditions.
    pub(crate) to_start: NormalForm,
    /// Those that are also tested while it runs.
    pub(crate) to_go_on: NormalForm,
    pub(crate) outcomes: NormalForm,
    /// Whether its outcomes ask a hair more than its postconditions, to get past a contingency.
    pub(crate) breaks_ties: bool,
    /// The epoch in which it last failed. It is left out of plans until that is over.
    pub(crate) spent: Slot,
}

/// One clause of a task.
#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub(crate) kind: ClauseKind,
    pub(crate) degree: TermId,
    pub(crate) threshold: f64,
    pub(crate) text: Name,
    pub(crate) span: Span,
}

/// That an atom, or its opposite, is true to at least some degree.
#[derive(Clone, Debug)]
pub(crate) struct Fact {
    pub(crate) atom: usize,
    pub(crate) is_denied: bool,
    pub(crate) threshold: f64,
    pub(crate) text: Name,
    /// The hash of what it is about: a quantity, if it has `values` of that, and else its atom.
    pub(crate) subject: NodeId,
    pub(crate) values: Option<Values>,
}

impl Fact {
    pub(crate) fn literal(&self) -> (usize, bool) {
        (self.atom, self.is_denied)
    }

    pub(crate) fn holds(&self, degree_of_atom: f64) -> bool {
        reaches(self.rate(degree_of_atom), self.threshold)
    }

    pub(crate) fn rate(&self, degree_of_atom: f64) -> f64 {
        if self.is_denied { 1.0 - degree_of_atom } else { degree_of_atom }
    }

    /// Whether both are about one quantity, and their values pass a test.
    fn compares(&self, other: &Self, test: impl Fn(&Values, &Values) -> bool) -> bool {
        self.subject == other.subject
            && self.values.as_ref().zip(other.values.as_ref()).is_some_and(|it| test(it.0, it.1))
    }

    pub(crate) fn implies(&self, other: &Self) -> bool {
        self.literal() == other.literal() && self.threshold >= other.threshold - SLACK
            || self.compares(other, |own, other| !own.is_empty() && own.is_within(other))
    }

    /// Whether it implies `other` but for a degree that is right on the threshold.
    pub(crate) fn ties_with(&self, other: &Self) -> bool {
        self.literal() == other.literal() && self.threshold < other.threshold && self.implies(other)
    }

    fn is_opposite_of(&self, other: &Self) -> bool {
        self.atom == other.atom && self.is_denied != other.is_denied
    }

    fn is_apart_from(&self, other: &Self) -> bool {
        self.compares(other, |own, other| !own.overlaps(other))
    }

    /// Whether bringing this about may make `other` false.
    pub(crate) fn threatens(&self, other: &Self) -> bool {
        self.is_opposite_of(other) || self.is_apart_from(other)
    }

    pub(crate) fn excludes(&self, other: &Self) -> bool {
        self.is_opposite_of(other) && self.threshold + other.threshold > 1.0 + SLACK
            || self.is_apart_from(other)
    }
}

impl Condition {
    /// Whether a precondition lets its task run, or a postcondition is observed.
    pub(crate) fn is_satisfied(&self, rate: f64) -> bool {
        reaches(rate, self.threshold) != (self.kind == ClauseKind::Unless)
    }
}

impl Task {
    pub(crate) fn part(&self) -> Part<'_> {
        Part { kind: self.kind.keyword(), name: &self.name, within: None }
    }
}

impl Library {
    pub(crate) fn fact(&self, id: FactId) -> &Fact {
        &self.facts[id as usize]
    }

    /// Of the best pair of their outcomes: the share of all their facts that both have.
    pub(crate) fn similarity(&self, one: &Task, other: &Task) -> f64 {
        let of_pair = |one: &Conjunction, other: &Conjunction| {
            let is_shared = |id: &&FactId| {
                let own = self.fact(**id);
                let mut others = other.iter().map(|&it| self.fact(it));
                others.any(|it| it.implies(own) || own.implies(it))
            };
            let shared = one.iter().filter(is_shared).count().min(other.len());
            shared as f64 / (one.len() + other.len() - shared).max(1) as f64
        };
        let pairs = one.outcomes.iter().flat_map(|a| other.outcomes.iter().map(move |b| (a, b)));
        pairs.map(|(a, b)| of_pair(a, b)).fold(0.0, f64::max)
    }
}

impl Behavior {
    /// Without replanning, an entity keeps to the first plan of each task, whatever becomes of
    /// the preconditions, and a failure ends it. Reactions still interrupt it.
    pub fn set_replanning(&self, state: &mut State, replans: bool) {
        if let Some(slot) = self.program.replanning {
            state.0[slot as usize] = f64::from(replans);
        }
    }
}
