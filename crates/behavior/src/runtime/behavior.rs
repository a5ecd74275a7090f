//! A compiled behavior.

use super::program::{FIRST_PARAMETER, Operation, Program, Term};
use super::ticker::{Ticker, mix};
use super::{Host, State, Status, Trace};
use crate::{ActionId, Name, NodeId, ObservationId, Type};

/// A parameter of a behavior, or one of its blackboard variables.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variable {
    /// As in the file.
    pub name: Name,
    /// What it holds.
    pub ty: Type,
    /// Its value in a new state. Without one it is unknown until it is set.
    pub default: Option<f64>,
}

/// A behavior that is ready to run. It never changes, and any number of entities can share it.
///
/// Methods panic if given an index that does not exist, or a state of another behavior's size.
#[derive(Clone, Debug)]
pub struct Behavior {
    pub(crate) name: Name,
    pub(crate) parameters: Vec<Variable>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) program: Program,
    /// The words of a new state.
    pub(crate) initial: Vec<f64>,
}

impl Behavior {
    /// The name of the entry.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The entry's parameters, in declared order, and then the file's descriptors.
    pub fn parameters(&self) -> &[Variable] {
        &self.parameters
    }

    /// The file's blackboard variables, gauges and modes, in declared order.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The index of the parameter of this name.
    pub fn find_parameter(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|parameter| &*parameter.name == name)
    }

    /// The index of the variable of this name.
    pub fn find_variable(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|variable| &*variable.name == name)
    }

    /// The actions that it can take, each once, in order of id.
    pub fn actions(&self) -> Vec<ActionId> {
        distinct(self.program.steps.iter().filter_map(|step| match step.operation {
            Operation::Act { id, .. } => Some(id),
            _ => None,
        }))
    }

    /// The observations that it can read, each once, in order of id.
    pub fn observations(&self) -> Vec<ObservationId> {
        self.program.observations()
    }

    /// The bytes that each entity needs.
    pub fn state_size(&self) -> usize {
        size_of_val(self.initial.as_slice())
    }

    /// The state of an entity that has not been ticked, with defaults applied.
    pub fn new_state(&self) -> State {
        State(self.initial.as_slice().into())
    }

    /// One entity's value of a parameter.
    pub fn parameter(&self, state: &State, index: usize) -> f64 {
        state.0[FIRST_PARAMETER..][..self.parameters.len()][index]
    }

    /// Sets a parameter for one entity.
    pub fn set_parameter(&self, state: &mut State, index: usize, value: f64) {
        state.0[FIRST_PARAMETER..][..self.parameters.len()][index] = value;
    }

    /// One entity's value of a variable.
    pub fn variable(&self, state: &State, index: usize) -> f64 {
        state.0[self.first_variable()..][..self.variables.len()][index]
    }

    /// Sets a variable for one entity.
    pub fn set_variable(&self, state: &mut State, index: usize, value: f64) {
        state.0[self.first_variable()..][..self.variables.len()][index] = value;
    }

    pub(super) fn first_variable(&self) -> usize {
        FIRST_PARAMETER + self.parameters.len()
    }

    /// Gives one entity its own random draws, from the seed of the run and a number that tells it
    /// from the others.
    pub fn seed(&self, state: &mut State, seed: u64, entity: u64) {
        if let Some(dice) = self.program.dice {
            // 53 bits, so that the word is a whole number.
            let key = mix(mix(seed) ^ entity) >> 11;
            state.0[dice as usize..][..2].copy_from_slice(&[key as f64, 0.0]);
        }
    }

    /// The action that is running, and its leaf; under a parallel, the first.
    pub fn running(&self, state: &State) -> Option<(ActionId, NodeId)> {
        let (words, mut first) = (&*state.0, None);
        self.program.visit_running(&self.program.root(), words, &mut |step, table| {
            if let Operation::Act { id, node, .. } = self.program.steps[step as usize].operation
                && !table.is_suspended(words)
            {
                first.get_or_insert((id, node));
            }
        });
        first
    }

    /// Goes on from the running action, or else from the root, until an action is running or the
    /// root has finished.
    #[inline]
    pub fn tick(&self, state: &mut State, host: &mut impl Host) -> Status {
        let words = &mut *state.0;
        self.assert_fits(words.len());
        self.program.tick(words, host, &mut ())
    }

    /// Like [`tick`](Self::tick), and keeps the reasons for what the entity does in `trace`.
    pub fn tick_traced(
        &self,
        state: &mut State,
        host: &mut impl Host,
        trace: &mut Trace,
    ) -> Status {
        let words = &mut *state.0;
        self.assert_fits(words.len());
        trace.latest.clear();
        self.program.tick(words, host, trace)
    }

    /// Halts whatever is running, so that the next tick starts at the root. Parameters, variables,
    /// cooldowns, the places of persistent composites and the memory of the last action are kept.
    pub fn halt(&self, state: &mut State, host: &mut impl Host) {
        let words = &mut *state.0;
        self.assert_fits(words.len());
        Ticker { program: &self.program, words, host, tracer: &mut () }.halt(&self.program.root());
    }

    /// Halts the running actions as an interrupt does: networks, tasks and loops keep their places,
    /// and the next tick goes on there. An action directly under the root's sequences starts over.
    pub fn suspend(&self, state: &mut State, host: &mut impl Host) {
        let (words, root) = (&mut *state.0, self.program.root());
        self.assert_fits(words.len());
        let is_in_control =
            root.cursor(words).and_then(|step| self.program.control_at(step)).is_some();
        let mut ticker = Ticker { program: &self.program, words, host, tracer: &mut () };
        if is_in_control { ticker.suspend(&root) } else { ticker.halt(&root) }
    }

    /// Halts, and forgets all but the entity's parameters, descriptors and random draws.
    pub fn reset(&self, state: &mut State, host: &mut impl Host) {
        self.halt(state, host);
        let dice = self.program.dice.map_or(0..0, |dice| dice as usize..dice as usize + 2);
        let is_kept =
            |slot: &usize| dice.contains(slot) || self.program.replanning == Some(*slot as u32);
        for slot in (self.first_variable()..self.initial.len()).filter(|slot| !is_kept(slot)) {
            state.0[slot] = self.initial[slot];
        }
    }

    #[inline]
    pub(super) fn assert_fits(&self, words: usize) {
        assert!(words == self.initial.len(), "this state belongs to another behavior");
    }
}

impl Program {
    pub(super) fn observations(&self) -> Vec<ObservationId> {
        distinct(self.terms.iter().filter_map(|term| match term {
            Term::Observe(id, _) => Some(*id),
            _ => None,
        }))
    }
}

fn distinct<T: Ord>(ids: impl Iterator<Item = T>) -> Vec<T> {
    let mut ids: Vec<T> = ids.collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}
