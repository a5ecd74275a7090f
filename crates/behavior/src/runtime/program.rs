//! The compiled form: a jump table of steps, and the terms that they evaluate.
//!
//! Sequences, selectors, subtrees, `and`, `or` and `not` leave no step of their own. They only
//! decide where each leaf's success and failure lead, so a running tree's whole position is one
//! step. Jumps go forward, so every tick ends. A node that needs more than that becomes one step
//! that owns further tables, each with its own pair of `CURSOR` and `MEMORY` words.

use std::sync::Arc;

use super::control::{Control, Gauge, Shared, Table};
use super::history::History;
use crate::ast::{BinaryOperator, Neural};
use crate::{ActionId, FuzzySet, NodeId, ObservationId, Span};

/// An index into an entity's words.
pub(crate) type Slot = u32;
/// An index into [`Program::terms`].
pub(crate) type TermId = u32;

/// The word whose bits are 1 more than the running step, or 0 if none is running.
pub(crate) const CURSOR: usize = 0;
/// The word that belongs to the running action.
pub(crate) const MEMORY: usize = 1;
/// The entry's parameters start here. Variables follow, and then [`Recall`]'s words.
pub(crate) const FIRST_PARAMETER: usize = 2;

/// The jump that ends a table with success.
pub(crate) const SUCCEED: u32 = u32::MAX;
/// The jump that ends a table with failure.
pub(crate) const FAIL: u32 = u32::MAX - 1;

#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    /// A tick starts at the first, unless one is running.
    pub(crate) steps: Vec<Step>,
    pub(crate) terms: Vec<Term>,
    /// The arguments of all calls, in runs.
    pub(crate) operands: Vec<Operand>,
    pub(crate) recall: Recall,
    /// One for each step. Ticks read them only for a trace.
    pub(crate) origins: Vec<Origin>,
    /// The steps of each call of a behavior, and the leaf that makes it; inner calls first.
    pub(crate) calls: Vec<(std::ops::Range<u32>, Span)>,
    pub(crate) controls: Vec<Control>,
    pub(crate) sets: Vec<FuzzySet>,
    pub(crate) gauges: Vec<Gauge>,
    pub(crate) histories: Vec<History>,
    pub(crate) neurals: Vec<Arc<Neural>>,
    pub(crate) shared: Vec<Shared>,
    /// The entity's key for random draws, followed by the number that it has made.
    pub(crate) dice: Option<Slot>,
    /// The words of locals and gauges, each under a name by which a reload finds it again.
    pub(crate) named: Vec<(NodeId, Slot)>,
    /// If there are tasks, the word that is 0 while they keep to their first plans.
    pub(crate) replanning: Option<Slot>,
    pub(crate) has_uninterruptible: bool,
}

/// Where in the file a step comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub(crate) node: NodeId,
    pub(crate) span: Span,
    /// The node's result if the step fails and if it succeeds, where that settles it.
    pub(crate) verdicts: [Option<bool>; 2],
}

/// Where `doing` and `time_in_action` keep their memory, in behaviors that use them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Recall {
    /// Like `CURSOR`, for the action that started last.
    pub(crate) last_action: Option<Slot>,
    /// When a different action last started; NaN before the first.
    pub(crate) since: Option<Slot>,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) operation: Operation,
    /// Where failure and success lead, in that order.
    pub(crate) next: [u32; 2],
}

#[derive(Clone, Debug)]
pub(crate) enum Operation {
    /// Succeeds if an observation lies in `low..=high`. Most conditions come down to this.
    Within {
        id: ObservationId,
        arguments: Arguments,
        low: f64,
        high: f64,
    },
    /// Succeeds if the term is true.
    Test(TermId),
    Act {
        id: ActionId,
        arguments: Arguments,
        node: NodeId,
    },
    Set(Slot, TermId),
    /// An index into [`Program::controls`].
    Control(u32),
}

/// An expression. Terms refer only to earlier terms, and may share them.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Term {
    Constant(f64),
    Load(Slot),
    Observe(ObservationId, Arguments),
    Not(TermId),
    Binary(BinaryOperator, TermId, TermId),
    Ramp(TermId),
    Function(fn(f64) -> f64, TermId),
    Function2(fn(f64, f64) -> f64, TermId, TermId),
    If(TermId, TermId, TermId),
    /// The arguments that are fixed must match those of the last action.
    Doing(ActionId, Run),
    TimeInAction,
    /// This tick's random number of this id.
    Draw(u64),
    /// One of [`Program::neurals`]. Without answers to choose among, it gives a number.
    Neural {
        network: u32,
        inputs: Run,
        answers: Run,
    },
    /// The degree to which one of [`Program::sets`] fits a value.
    Membership(u32, TermId),
    /// Whether a degree reaches the usual threshold.
    Fuzzy(TermId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Operand {
    pub(crate) term: TermId,
    /// Whether it depends on nothing but constants and the entry's parameters.
    pub(crate) is_fixed: bool,
}

/// A stretch of [`Program::operands`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub(crate) start: u32,
    pub(crate) count: u8,
}

/// The arguments of an observation or action.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arguments {
    pub(crate) operands: Run,
    /// The same in a form that needs no evaluation, where they allow it.
    pub(crate) template: Option<Template>,
}

/// A few constants, of which at most one is to be replaced by a word of the state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Template {
    pub(crate) values: [f64; Self::CAPACITY],
    pub(crate) replaced: Option<(u8, Slot)>,
}

impl Template {
    pub(crate) const CAPACITY: usize = 6;
}

impl Program {
    pub(crate) fn root(&self) -> Table {
        Table { steps: 0..self.steps.len() as u32, ..Table::default() }
    }

    pub(crate) fn control_at(&self, step: u32) -> Option<&Control> {
        match self.steps[step as usize].operation {
            Operation::Control(index) => Some(&self.controls[index as usize]),
            _ => None,
        }
    }

    /// Visits the steps that are running or suspended in a table, outer ones first.
    pub(crate) fn visit_running(
        &self,
        table: &Table,
        words: &[f64],
        visitor: &mut impl FnMut(u32, &Table),
    ) {
        let Some(step) = table.cursor(words) else { return };
        visitor(step, table);
        for child in self.control_at(step).iter().flat_map(|control| &control.tables) {
            self.visit_running(child, words, visitor);
        }
    }

    pub(crate) fn operands(&self, run: Run) -> &[Operand] {
        &self.operands[run.start as usize..][..run.count.into()]
    }

    /// The action at the step that a word like `CURSOR` names.
    pub(crate) fn action_at(&self, cursor: f64) -> Option<(ActionId, Run, NodeId)> {
        match self.steps.get((cursor.to_bits() as usize).checked_sub(1)?)?.operation {
            Operation::Act { id, arguments, node } => Some((id, arguments.operands, node)),
            _ => None,
        }
    }
}

/// Unknown is not true.
#[inline]
pub(crate) fn is_true(value: f64) -> bool {
    value > 0.0
}

/// Keeps a share within 0 and 1.
#[inline]
pub(crate) fn ramp(share: f64) -> f64 {
    // Adding zero turns -0 into 0.
    share.clamp(0.0, 1.0) + 0.0
}

/// What an operator gives, at load and at run time alike.
#[inline]
pub(crate) fn apply(operator: BinaryOperator, left: f64, right: f64) -> f64 {
    f64::from(match operator {
        BinaryOperator::Add => return left + right,
        BinaryOperator::Subtract => return left - right,
        BinaryOperator::Multiply => return left * right,
        BinaryOperator::Divide => return left / right,
        BinaryOperator::Or => is_true(left) || is_true(right),
        BinaryOperator::And => is_true(left) && is_true(right),
        BinaryOperator::Less => left < right,
        BinaryOperator::LessOrEqual => left <= right,
        BinaryOperator::Greater => left > right,
        BinaryOperator::GreaterOrEqual => left >= right,
        BinaryOperator::Equal | BinaryOperator::Is => left == right,
        BinaryOperator::NotEqual => left.partial_cmp(&right).is_some_and(|order| order.is_ne()),
    })
}

/// A condition as a term that must lie between two constants, both included, if it is one.
pub(crate) fn interval(terms: &[Term], condition: TermId) -> Option<(Term, f64, f64)> {
    use BinaryOperator::*;
    let term = |id: TermId| terms[id as usize];
    let (tested, operator, bound, is_reversed) = match term(condition) {
        Term::Binary(operator, left, right) => match (term(left), term(right)) {
            (tested, Term::Constant(bound)) => (tested, operator, bound, false),
            (Term::Constant(bound), tested) => (tested, operator, bound, true),
            _ => return None,
        },
        tested => (tested, Greater, 0.0, false),
    };
    let (low, high) = match (operator, is_reversed) {
        _ if !bound.is_finite() => return None,
        (Less, false) | (Greater, true) => (f64::NEG_INFINITY, bound.next_down()),
        (LessOrEqual, false) | (GreaterOrEqual, true) => (f64::NEG_INFINITY, bound),
        (Greater, false) | (Less, true) => (bound.next_up(), f64::INFINITY),
        (GreaterOrEqual, false) | (LessOrEqual, true) => (bound, f64::INFINITY),
        (Equal, _) => (bound, bound),
        _ => return None,
    };
    Some((tested, low, high))
}
