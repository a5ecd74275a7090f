//! The compiled form of what a jump table cannot express.
//!
//! A control is one step that owns further tables, whose steps lie right after it. All that it
//! remembers about a child is in that child's words, and never an index, so that a running state
//! can be carried over to an edited behavior.

use std::ops::Range;

use super::program::{CURSOR, Slot, TermId};
use super::sheet::Sheet;
use super::tasks::library::Library;
use super::{Part, Status};
use crate::{Name, NodeId, Span, Type};

/// After `CURSOR` and `MEMORY`, the word of a table that its control gives a meaning.
pub(crate) const MARK: usize = 2;
/// Only for an option, its candidate; only for a state, when it was entered.
pub(crate) const DETAIL: usize = 3;
/// In a cursor: the host has halted this action for an interrupt, after which it goes on.
pub(crate) const SUSPENDED: u64 = 1 << 32;

/// Steps that run as one child of a control, or as the root.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    /// It starts at the first. The range includes the tables of its own controls.
    pub(crate) steps: Range<u32>,
    /// Its `CURSOR`.
    pub(crate) base: Slot,
    pub(crate) node: NodeId,
    pub(crate) span: Span,
}

impl Table {
    pub(crate) fn word(&self, offset: usize) -> usize {
        self.base as usize + offset
    }

    /// The step that is running or suspended.
    pub(crate) fn cursor(&self, words: &[f64]) -> Option<u32> {
        (words[self.word(CURSOR)].to_bits() as u32).checked_sub(1)
    }

    pub(crate) fn is_suspended(&self, words: &[f64]) -> bool {
        words[self.word(CURSOR)].to_bits() & SUSPENDED != 0
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Control {
    pub(crate) kind: Kind,
    pub(crate) tables: Vec<Table>,
}

impl Control {
    /// If this child is an option with candidates, what those are.
    pub(crate) fn candidate_type(&self, child: usize) -> Option<&Type> {
        let Kind::Reasoner(reasoner) = &self.kind else { return None };
        reasoner.options[child].candidates.as_ref().map(|candidates| &candidates.ty)
    }
}

/// `goes_on` is the result of a child that leads to another child, or to another round.
#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Reactive {
        goes_on: Status,
    },
    /// Marks the children that have finished.
    Persistent {
        goes_on: Status,
    },
    /// Marks the children that have finished.
    Random {
        goes_on: Option<Status>,
    },
    /// Marks the children that have succeeded with 1, and those that have failed with -1.
    Parallel {
        successes: usize,
    },
    Guard(TermId),
    /// Its memory is the number of rounds that have ended.
    Loop {
        goes_on: Status,
        times: TermId,
    },
    /// Its memory is when it started.
    Timeout(TermId),
    /// The mark is when its child last ran, or NaN.
    Cooldown(TermId),
    Uninterruptible,
    /// Marks the option that it chose last. Its memory is when that was.
    Reasoner(Reasoner),
    /// Marks each state on its stack with its height. Its memory is 1 once the top one has run.
    Network(Network),
    /// What it remembers is on its agenda.
    Tasks(Box<Library>),
}

#[derive(Clone, Debug)]
pub(crate) struct Reasoner {
    pub(crate) draws: bool,
    pub(crate) inertia: TermId,
    pub(crate) every: TermId,
    /// One for each table.
    pub(crate) options: Vec<Scoring>,
    /// The same scores in a faster form, where they allow it.
    pub(crate) sheet: Option<Sheet>,
}

#[derive(Clone, Debug)]
pub(crate) struct Scoring {
    pub(crate) score: TermId,
    pub(crate) candidates: Option<Candidates>,
}

#[derive(Clone, Debug)]
pub(crate) struct Candidates {
    /// The candidate of the rank that is in `rank`, or unknown after the last.
    pub(crate) among: TermId,
    pub(crate) rank: Slot,
    pub(crate) up_to: u32,
    pub(crate) ty: Type,
}

#[derive(Clone, Debug)]
pub(crate) struct Network {
    pub(crate) name: Name,
    /// One for each table.
    pub(crate) states: Vec<Name>,
    /// Each with its starting value.
    pub(crate) locals: Vec<(Slot, TermId)>,
    /// Their names and types.
    pub(crate) declared: Vec<(Name, Type)>,
    /// While transitions are tried: 1 if the state has just succeeded, -1 if failed, and else 0.
    pub(crate) outcome: Slot,
    /// While transitions are tried: the time since the state was entered.
    pub(crate) elapsed: Slot,
    pub(crate) from_any: Vec<Transition>,
    /// One list for each table.
    pub(crate) from_state: Vec<Vec<Transition>>,
}

impl Network {
    pub(crate) fn whole(&self) -> Part<'_> {
        Part { kind: "network", name: &self.name, within: None }
    }

    pub(crate) fn state(&self, index: usize) -> Part<'_> {
        Part { kind: "state", name: &self.states[index], within: Some(&self.name) }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Transition {
    pub(crate) links: Vec<Link>,
    pub(crate) destination: Destination,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Link {
    When(TermId),
    Set { slot: Slot, value: TermId, saved: Slot },
}

/// States are indices of tables.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Destination {
    Goto(usize),
    Interrupt(usize),
    End(Status),
}

#[derive(Clone, Debug)]
pub(crate) struct Gauge {
    pub(crate) name: crate::Name,
    pub(crate) value: Slot,
    /// When it was last brought up to date, or NaN.
    pub(crate) updated: Slot,
    pub(crate) limit: f64,
    pub(crate) hold: TermId,
    pub(crate) fade: TermId,
    pub(crate) half_life: TermId,
    pub(crate) raises: Vec<Raise>,
    pub(crate) modes: Vec<Mode>,
}

#[derive(Clone, Debug)]
pub(crate) struct Mode {
    pub(crate) name: crate::Name,
    pub(crate) is_on: Slot,
    /// The values at which it starts, and below which it ends.
    pub(crate) from: TermId,
    pub(crate) until: TermId,
}

#[derive(Clone, Debug)]
pub(crate) struct Raise {
    pub(crate) amount: TermId,
    pub(crate) when: TermId,
    /// Whether the condition held on the tick before. Without it, the amount is a rate.
    pub(crate) held: Option<Slot>,
}

/// A variable of a shared blackboard. The entity reads its own copy, and writes beside it.
#[derive(Clone, Debug)]
pub(crate) struct Shared {
    pub(crate) group: Name,
    pub(crate) copy: Slot,
    /// The value last set, followed by a word that is 1 until the value has been collected.
    pub(crate) written: Slot,
}
