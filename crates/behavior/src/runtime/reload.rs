//! Carrying a running state over to an edited behavior.

use std::collections::BTreeMap;
use std::mem::discriminant;

use super::control::{Control, DETAIL, Kind, MARK, SUSPENDED, Table};
use super::program::{CURSOR, FIRST_PARAMETER, MEMORY, Operation, Program};
use super::ticker::Ticker;
use super::{Behavior, Host, State, Variable};
use crate::{NodeId, Type};

impl Behavior {
    /// The state in which an entity that has been running `old` goes on with this behavior.
    ///
    /// A running action goes on if its node is still there, under the same kinds of node. Any
    /// other is halted. Parameters, variables and locals keep their values if they keep their names
    /// and types, except that a parameter that had its default gets the new default.
    pub fn adopt(&self, old: &Behavior, state: &State, host: &mut impl Host) -> State {
        self.adopt_onto(self.new_state(), old, state, host)
    }

    /// The same, where whatever `old` does not have is as in `start`, a state that has not been
    /// ticked: its seed, and the values of new parameters.
    pub fn adopt_onto(
        &self,
        start: State,
        old: &Behavior,
        state: &State,
        host: &mut impl Host,
    ) -> State {
        self.assert_fits(start.0.len());
        old.assert_fits(state.0.len());
        let mut from = state.0.to_vec();
        let mut to = start.0.into_vec();
        self.carry_values(old, &from, &mut to);
        let old = Ticker { program: &old.program, words: &mut from, host, tracer: &mut () };
        let mut carrier = Carrier { old, new: &self.program, words: to, kept: Vec::new() };
        carrier.carry(&carrier.old.program.root(), &self.program.root());
        State(carrier.finish().into())
    }

    fn carry_values(&self, old: &Behavior, from: &[f64], to: &mut [f64]) {
        for (slot, variable) in
            (FIRST_PARAMETER..).zip(self.parameters.iter().chain(&self.variables))
        {
            let mut earlier = (FIRST_PARAMETER..).zip(old.parameters.iter().chain(&old.variables));
            let Some((at, before)) = earlier.find(|(_, before)| before.name == variable.name)
            else {
                continue;
            };
            let follows_default = at < old.first_variable()
                && before.default == Some(from[at])
                && variable.default.is_some();
            if let Some(value) = converted(from[at], before, variable).filter(|_| !follows_default)
            {
                to[slot] = value;
            }
        }
        let (old, new) = (&old.program, &self.program);
        let named: BTreeMap<NodeId, u32> = old.named.iter().copied().collect();
        let named = new.named.iter().filter_map(|(name, slot)| Some((*named.get(name)?, *slot)));
        let dice = old
            .dice
            .zip(new.dice)
            .into_iter()
            .flat_map(|(old, new)| [(old, new), (old + 1, new + 1)]);
        for (old, new) in named.chain(dice).chain(old.recall.since.zip(new.recall.since)) {
            to[new as usize] = from[old as usize];
        }
        if let Some((before, slot)) = old.recall.last_action.zip(new.recall.last_action)
            && let Some((id, _, node)) = old.action_at(from[before as usize])
            && let Some(step) =
                (0..new.steps.len() as u32).find(|&step| new.is_action(step, id, node))
        {
            to[slot as usize] = f64::from_bits(u64::from(step) + 1);
        }
    }
}

/// A value for a variable's new type. Choices go by name.
fn converted(value: f64, before: &Variable, after: &Variable) -> Option<f64> {
    match (&before.ty, &after.ty) {
        (old, new) if old == new => Some(value),
        (Type::Choice(old), Type::Choice(new)) if value >= 0.0 => {
            let name = old.get(value as usize)?;
            new.iter().position(|other| other == name).map(|index| index as f64)
        }
        _ => None,
    }
}

struct Carrier<'a, H> {
    /// On a copy of the old state, in which it halts what cannot go on.
    old: Ticker<'a, H, ()>,
    new: &'a Program,
    words: Vec<f64>,
    /// Old and new words that belong to the children of controls that go on.
    kept: Vec<(usize, usize)>,
}

impl<H: Host> Carrier<'_, H> {
    /// Makes what runs in `from` run in `to`, or else halts it.
    fn carry(&mut self, from: &Table, to: &Table) {
        let Some(step) = from.cursor(self.old.words) else { return };
        let Some(same) = self.same_step(step, from, to) else { return self.old.halt(from) };
        let suspended = self.old.words[from.word(CURSOR)].to_bits() & SUSPENDED;
        self.words[to.word(CURSOR)] = f64::from_bits((u64::from(same) + 1) | suspended);
        self.words[to.word(MEMORY)] = self.old.words[from.word(MEMORY)];
        if let Some((old, new)) = self.old.program.control_at(step).zip(self.new.control_at(same)) {
            self.carry_children(old, new);
        }
    }

    fn same_step(&self, step: u32, from: &Table, to: &Table) -> Option<u32> {
        let (old, new) = (self.old.program, self.new);
        let after = |&step: &u32| Some(new.end_of(step));
        let mut own = std::iter::successors(Some(to.steps.start), |step| {
            after(step).filter(|next| *next < to.steps.end)
        });
        let Some(control) = old.control_at(step) else {
            let Operation::Act { id, node, .. } = old.steps[step as usize].operation else {
                return None;
            };
            return own.find(|&step| new.is_action(step, id, node));
        };
        let is_alike = |other: &Control| discriminant(&other.kind) == discriminant(&control.kind);
        let likeness = |other: u32| {
            let is_namesake = new.origins[other as usize].node == old.origins[step as usize].node;
            (self.has_action_of(from, other..new.end_of(other)), is_namesake)
        };
        let alike = own.filter(|&other| new.control_at(other).is_some_and(is_alike));
        alike
            .filter(|&other| likeness(other) != (false, false))
            .max_by_key(|&other| likeness(other))
    }

    /// Whether these new steps hold an action that is running in an old table.
    fn has_action_of(&self, table: &Table, steps: std::ops::Range<u32>) -> bool {
        let mut is_found = false;
        self.old.program.visit_running(table, self.old.words, &mut |step, _| {
            if let Operation::Act { id, node, .. } = self.old.program.steps[step as usize].operation
            {
                is_found |= steps.clone().any(|step| self.new.is_action(step, id, node));
            }
        });
        is_found
    }

    fn carry_children(&mut self, old: &Control, new: &Control) {
        if let Kind::Network(network) = &new.kind {
            self.start_new_locals(&network.locals);
        }
        let is_decorator = matches!(
            new.kind,
            Kind::Guard(_)
                | Kind::Loop { .. }
                | Kind::Timeout(_)
                | Kind::Cooldown(_)
                | Kind::Uninterruptible
        );
        let mut free: Vec<usize> = (0..new.tables.len()).collect();
        for (index, from) in old.tables.iter().enumerate() {
            if from.cursor(self.old.words).is_none() && !self.old.is_marked(from) {
                continue;
            }
            let fitting = || {
                free.iter()
                    .copied()
                    .filter(|&other| old.candidate_type(index) == new.candidate_type(other))
            };
            let is_spoken_for =
                |other: &Table| old.tables.iter().any(|table| table.node == other.node);
            let same = fitting()
                .find(|&other| is_decorator || new.tables[other].node == from.node)
                .or_else(|| {
                    fitting().find(|&other| {
                        self.has_action_of(from, new.tables[other].steps.clone())
                            && !is_spoken_for(&new.tables[other])
                    })
                });
            let Some(same) = same else {
                self.old.halt(from);
                continue;
            };
            free.retain(|&other| other != same);
            self.carry(from, &new.tables[same]);
            self.kept.extend(marks(new, from, &new.tables[same]));
        }
    }

    fn start_new_locals(&mut self, locals: &[(u32, u32)]) {
        let is_old = |slot| {
            let name = self.new.named.iter().find(|named| named.1 == slot);
            name.is_some_and(|name| self.old.program.named.iter().any(|old| old.0 == name.0))
        };
        for &(slot, start) in locals.iter().filter(|local| !is_old(local.0)) {
            self.words[slot as usize] = self.new.value(start, &self.words, self.old.host);
        }
    }

    /// The new words. What controls remember while they are not running is carried over last, as
    /// halting changes it.
    fn finish(mut self) -> Vec<f64> {
        let old: BTreeMap<_, _> =
            remembering(self.old.program).map(|(key, _, table)| (key, table)).collect();
        let idle = remembering(self.new)
            .filter_map(|(key, control, table)| Some(marks(control, old.get(&key)?, table)));
        for (from, to) in idle.flatten().chain(self.kept) {
            self.words[to] = self.old.words[from];
        }
        self.words
    }
}

/// The old and new words in which a control of this kind keeps what it knows about a child.
fn marks(
    control: &Control,
    from: &Table,
    to: &Table,
) -> impl Iterator<Item = (usize, usize)> + use<> {
    let last =
        if matches!(control.kind, Kind::Reasoner(_) | Kind::Network(_)) { DETAIL } else { MARK };
    (from.word(MARK)..).zip(to.word(MARK)..=to.word(last))
}

/// The children of the controls that remember something between runs, each under a key.
fn remembering(program: &Program) -> impl Iterator<Item = ((u8, NodeId), &Control, &Table)> {
    program.controls.iter().flat_map(|control| {
        let kind = match control.kind {
            Kind::Persistent { .. } => Some(0),
            Kind::Cooldown(_) => Some(1),
            Kind::Reasoner(_) => Some(2),
            _ => None,
        };
        control.tables.iter().enumerate().filter_map(move |(child, table)| {
            // An option that has lost its candidates must not inherit one.
            let has_candidates = control.candidate_type(child).is_some();
            Some(((kind? + u8::from(has_candidates), table.node), control, table))
        })
    })
}

impl Program {
    /// The step after this one and the tables that it owns.
    fn end_of(&self, step: u32) -> u32 {
        self.control_at(step)
            .and_then(|control| control.tables.last())
            .map_or(step + 1, |last| last.steps.end)
    }

    fn is_action(&self, step: u32, action: crate::ActionId, leaf: NodeId) -> bool {
        matches!(self.steps[step as usize].operation, Operation::Act { id, node, .. } if (id, node) == (action, leaf))
    }
}
