//! Builds terms, working out at once those that are constant.

use super::compiler::Compiler;
use crate::Type;
use crate::ast::BinaryOperator;
use crate::runtime::program::{
    Arguments, Operand, Run, Slot, Template, Term, TermId, apply, is_true,
};

/// A term, with what the compiler knows about it.
#[derive(Clone, Copy)]
pub(super) struct Code {
    pub(super) term: TermId,
    /// The most operations that evaluating it takes; a shared term counts each time.
    pub(super) size: usize,
    pub(super) depth: usize,
    /// Whether it depends on nothing but constants and the entry's parameters.
    pub(super) is_fixed: bool,
}

#[derive(Clone)]
pub(super) struct Value {
    pub(super) code: Code,
    pub(super) ty: Type,
}

impl Compiler<'_> {
    /// A term that is computed from `inputs` alone.
    pub(super) fn computed(&mut self, term: Term, inputs: &[Code]) -> Code {
        self.program.terms.push(term);
        Code {
            term: self.program.terms.len() as TermId - 1,
            size: 1 + inputs.iter().map(|input| input.size).sum::<usize>(),
            depth: 1 + inputs.iter().map(|input| input.depth).max().unwrap_or(0),
            is_fixed: inputs.iter().all(|input| input.is_fixed),
        }
    }

    /// A term that also depends on the world or on the entity's memory.
    pub(super) fn varying(&mut self, term: Term, inputs: &[Code]) -> Code {
        Code { is_fixed: false, ..self.computed(term, inputs) }
    }

    pub(super) fn as_constant(&self, code: Code) -> Option<f64> {
        match self.program.terms[code.term as usize] {
            Term::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn number(&mut self, value: f64) -> Code {
        self.computed(Term::Constant(value), &[])
    }

    pub(super) fn load(&mut self, slot: Slot, is_fixed: bool) -> Code {
        Code { is_fixed, ..self.computed(Term::Load(slot), &[]) }
    }

    pub(super) fn not(&mut self, operand: Code) -> Code {
        match self.as_constant(operand) {
            Some(value) => self.number(f64::from(!is_true(value))),
            None if self.is_fuzzy(operand) => self.fuzzy_not(operand),
            None => self.computed(Term::Not(operand.term), &[operand]),
        }
    }

    pub(super) fn operate(&mut self, operator: BinaryOperator, left: Code, right: Code) -> Code {
        let is_logical = matches!(operator, BinaryOperator::And | BinaryOperator::Or);
        if is_logical && (self.is_fuzzy(left) || self.is_fuzzy(right)) {
            return self.fuzzy_join(operator, left, right);
        }
        match self.as_constant(left).zip(self.as_constant(right)) {
            Some((left, right)) => self.number(apply(operator, left, right)),
            None => self.computed(Term::Binary(operator, left.term, right.term), &[left, right]),
        }
    }

    pub(super) fn map(&mut self, function: fn(f64) -> f64, operand: Code) -> Code {
        match self.as_constant(operand) {
            Some(value) => self.number(function(value)),
            None => self.computed(Term::Function(function, operand.term), &[operand]),
        }
    }

    pub(super) fn map2(
        &mut self,
        function: fn(f64, f64) -> f64,
        first: Code,
        second: Code,
    ) -> Code {
        match self.as_constant(first).zip(self.as_constant(second)) {
            Some((first, second)) => self.number(function(first, second)),
            None => {
                self.computed(Term::Function2(function, first.term, second.term), &[first, second])
            }
        }
    }

    pub(super) fn choose(&mut self, condition: Code, then: Code, otherwise: Code) -> Code {
        match self.as_constant(condition).map(is_true) {
            Some(true) => then,
            Some(false) => otherwise,
            None => {
                let term = Term::If(condition.term, then.term, otherwise.term);
                self.computed(term, &[condition, then, otherwise])
            }
        }
    }

    pub(super) fn arguments(&mut self, codes: &[Code]) -> Arguments {
        let operands = Run { start: self.program.operands.len() as u32, count: codes.len() as u8 };
        let operand = |code: &Code| Operand { term: code.term, is_fixed: code.is_fixed };
        self.program.operands.extend(codes.iter().map(operand));
        Arguments { operands, template: self.template(codes) }
    }

    fn template(&self, codes: &[Code]) -> Option<Template> {
        let mut template = Template { values: [0.0; Template::CAPACITY], replaced: None };
        for (position, code) in codes.iter().enumerate() {
            let place = template.values.get_mut(position)?;
            match self.program.terms[code.term as usize] {
                Term::Constant(value) => *place = value,
                Term::Load(slot) if template.replaced.is_none() => {
                    template.replaced = Some((position as u8, slot));
                }
                _ => return None,
            }
        }
        Some(template)
    }
}
