//! A reasoner's scores as one flat list of instructions over registers.
//!
//! It gives the numbers that evaluating each score's term gives, and asks the host nothing that
//! those terms would not ask. But it reads a shared input once, and seldom branches on a value.

use std::hint::select_unpredictable;

use super::Host;
use super::control::Table;
use super::program::{Arguments, Program, Slot, TermId, apply, is_true, ramp};
use crate::ast::BinaryOperator;
use crate::{ActionId, NodeId, ObservationId};

pub(crate) type Register = u8;

/// The numbers of registers that a sheet can have. Each choice begins by copying them all.
pub(crate) const SMALL: usize = 16;
pub(crate) const MEDIUM: usize = 64;
pub(crate) const LARGE: usize = 1 << Register::BITS;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sheet {
    /// The registers at the start, with the constants in their places.
    pub(crate) initial: Vec<f64>,
    /// Observations without arguments that every choice needs. They fill the first registers.
    pub(crate) readings: Vec<ObservationId>,
    /// Each with the register that takes its result.
    pub(crate) instructions: Vec<(Register, Instruction)>,
    pub(crate) options: Vec<Entry>,
    /// Whether the best score simply wins, without a draw or inertia.
    pub(crate) is_plain: bool,
}

/// All that a choice needs of one option, in one place.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// Multiplied from left to right, they give its score.
    pub(crate) factors: [Register; 3],
    /// The `MARK` of its table.
    pub(crate) mark: Slot,
    pub(crate) table: Table,
    pub(crate) action: Option<LoneAction>,
}

/// An action that is all of its table, and gives the table its result.
#[derive(Clone, Debug)]
pub(crate) struct LoneAction {
    pub(crate) id: ActionId,
    pub(crate) arguments: Arguments,
    pub(crate) node: NodeId,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Instruction {
    Add(Register, Register),
    Subtract(Register, Register),
    Multiply(Register, Register),
    Divide(Register, Register),
    /// Any other operator.
    Apply(BinaryOperator, Register, Register),
    Ramp {
        x: Register,
        origin: Register,
        width: Register,
    },
    /// Compares two registers, and takes the first of the others if that holds, or else the second.
    IfLess([Register; 2], [Register; 2]),
    IfAtMost([Register; 2], [Register; 2]),
    Function(fn(f64) -> f64, Register),
    Function2(fn(f64, f64) -> f64, Register, Register),
    Membership(u32, Register),
    /// A term that is not taken apart.
    Evaluate(TermId),
    /// Leaves out the next instruction, and this many more, if the truth of `condition` is `when`.
    Skip {
        condition: Register,
        when: bool,
        beyond_next: u32,
    },
}

/// `N` is a power of two, so that no index needs a check.
pub(super) struct Registers<const N: usize>([f64; N]);

impl<const N: usize> Registers<N> {
    #[inline(always)]
    pub(super) fn of(sheet: &Sheet) -> Self {
        Self(*sheet.initial.first_chunk().expect("the sheet has this many registers"))
    }

    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        sheet: &Sheet,
        program: &Program,
        words: &[f64],
        host: &mut impl Host,
    ) {
        for (register, &id) in self.0.iter_mut().zip(&sheet.readings) {
            *register = host.observe(id, &[]);
        }
        let mut rest = sheet.instructions.iter();
        while let Some((target, instruction)) = rest.next() {
            let get = |register| self.get(register);
            self.0[usize::from(*target) % N] = match *instruction {
                Instruction::Add(a, b) => get(a) + get(b),
                Instruction::Subtract(a, b) => get(a) - get(b),
                Instruction::Multiply(a, b) => get(a) * get(b),
                Instruction::Divide(a, b) => get(a) / get(b),
                Instruction::Apply(operator, a, b) => apply(operator, get(a), get(b)),
                Instruction::Ramp { x, origin, width } => ramp((get(x) - get(origin)) / get(width)),
                Instruction::IfLess([a, b], [then, otherwise]) => {
                    get(select_unpredictable(get(a) < get(b), then, otherwise))
                }
                Instruction::IfAtMost([a, b], [then, otherwise]) => {
                    get(select_unpredictable(get(a) <= get(b), then, otherwise))
                }
                Instruction::Function(function, x) => function(get(x)),
                Instruction::Function2(function, a, b) => function(get(a), get(b)),
                Instruction::Membership(set, x) => program.sets[set as usize].degree(get(x)),
                Instruction::Evaluate(term) => program.value(term, words, host),
                Instruction::Skip { condition, when, beyond_next } => {
                    if is_true(get(condition)) == when {
                        rest.nth(beyond_next as usize);
                    }
                    continue;
                }
            };
        }
    }

    #[inline(always)]
    pub(super) fn score(&self, Entry { factors, .. }: &Entry) -> f64 {
        self.get(factors[0]) * self.get(factors[1]) * self.get(factors[2])
    }

    #[inline(always)]
    fn get(&self, register: Register) -> f64 {
        self.0[usize::from(register) % N]
    }
}
