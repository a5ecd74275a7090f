//! A plain tree's jump table with every argument worked out, for running it by other means.

use super::program::{Operation, Program, Run, Term, TermId, interval, is_true};
use super::{Behavior, Call, Host, State, Status};
use crate::{ActionId, ObservationId};

/// One step of a [flattened](Behavior::flattened) behavior.
#[derive(Clone, Debug)]
pub struct FlatStep {
    /// What it tests or does.
    pub leaf: FlatLeaf,
    /// The later steps that failure and success lead to. One past the end finishes the tick.
    pub next: [u32; 2],
}

/// Sets of steps have bit `n` for step `n`.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum FlatLeaf {
    /// Holds if an observation lies in `low..=high`.
    Observed {
        id: ObservationId,
        arguments: Vec<f64>,
        low: f64,
        high: f64,
    },
    /// Holds if `time_in_action` does.
    Lasted {
        low: f64,
        high: f64,
    },
    /// Holds if the action that started last is one of these steps.
    Doing(u64),
    Constant(bool),
    /// Unless the last action was one of `same`, starting it sets `time_in_action` to zero.
    Act {
        id: ActionId,
        arguments: Vec<f64>,
        same: u64,
    },
}

impl Behavior {
    /// The steps for an entity with the parameters in `state`. None unless it is a tree of up to 64
    /// leaves in sequences and selectors, whose numbers are all fixed.
    pub fn flattened(&self, state: &State) -> Option<Vec<FlatStep>> {
        let program = &self.program;
        if program.steps.len() > 64 || program.histories.len() + program.gauges.len() > 0 {
            return None;
        }
        let words = &mut state.words().to_vec();
        let flatten = |(index, step): (usize, &super::program::Step)| {
            let leaf = match step.operation {
                Operation::Within { id, arguments, low, high } => {
                    let arguments = program.fixed(arguments.operands, words)?;
                    FlatLeaf::Observed { id, arguments, low, high }
                }
                Operation::Act { id, arguments, .. } => FlatLeaf::Act {
                    id,
                    arguments: program.fixed(arguments.operands, words)?,
                    same: 1 << index | program.steps_doing(id, arguments.operands, true, words),
                },
                Operation::Test(term) => program.flat_test(term, words)?,
                Operation::Set(..) | Operation::Control(_) => return None,
            };
            Some(FlatStep { leaf, next: step.next })
        };
        program.steps.iter().enumerate().map(flatten).collect()
    }
}

impl Program {
    fn fixed(&self, operands: Run, words: &[f64]) -> Option<Vec<f64>> {
        let operands = self.operands(operands).iter();
        operands.map(|it| it.is_fixed.then(|| self.value(it.term, words, &mut Nowhere))).collect()
    }

    fn flat_test(&self, term: TermId, words: &mut [f64]) -> Option<FlatLeaf> {
        match self.terms[term as usize] {
            Term::Constant(value) => Some(FlatLeaf::Constant(is_true(value))),
            Term::Doing(id, pattern) => {
                Some(FlatLeaf::Doing(self.steps_doing(id, pattern, false, words)))
            }
            _ => match interval(&self.terms, term)? {
                (Term::TimeInAction, low, high) => Some(FlatLeaf::Lasted { low, high }),
                _ => None,
            },
        }
    }

    /// The steps after whose start [`last_action_is`](Self::last_action_is) holds.
    fn steps_doing(&self, id: ActionId, pattern: Run, exactly: bool, words: &mut [f64]) -> u64 {
        let Some(slot) = self.recall.last_action else { return 0 };
        (0..self.steps.len() as u64).fold(0, |steps, step| {
            words[slot as usize] = f64::from_bits(step + 1);
            steps
                | u64::from(self.last_action_is(id, pattern, exactly, words, &mut Nowhere)) << step
        })
    }
}

/// The host of what needs no world: it knows nothing, and nothing can be done in it.
pub struct Nowhere;

impl Host for Nowhere {
    fn now(&self) -> f64 {
        f64::NAN
    }

    fn observe(&mut self, _: ObservationId, _: &[f64]) -> f64 {
        f64::NAN
    }

    fn act(&mut self, _: ActionId, _: &[f64], _: Call<'_>) -> Status {
        Status::Failure
    }

    fn halt(&mut self, _: ActionId) {}
}
