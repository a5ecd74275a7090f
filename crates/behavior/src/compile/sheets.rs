//! Turns the terms of a reasoner's scores into a sheet.

use crate::ast::BinaryOperator::*;
use crate::runtime::control::{Kind, MARK, Reasoner, Table};
use crate::runtime::program::{FAIL, Operation, Program, SUCCEED, Slot, Step, Term, TermId};
use crate::runtime::sheet::{
    Entry, Instruction, LARGE, LoneAction, MEDIUM, Register, SMALL, Sheet,
};

/// Up to this many arithmetic instructions cost less than a mispredicted skip over them.
const CHEAPER_THAN_A_SKIP: usize = 4;

/// Gives a sheet to each reasoner that has no candidates and fits in the registers.
pub(super) fn add_sheets(program: &mut Program) {
    for index in 0..program.controls.len() {
        let Kind::Reasoner(reasoner) = &program.controls[index].kind else { continue };
        let sheet = sheet_of(reasoner, &program.controls[index].tables, program);
        if let Kind::Reasoner(reasoner) = &mut program.controls[index].kind {
            reasoner.sheet = sheet;
        }
    }
}

fn sheet_of(reasoner: &Reasoner, tables: &[Table], program: &Program) -> Option<Sheet> {
    if reasoner.options.iter().any(|option| option.candidates.is_some()) {
        return None;
    }
    let mut writer =
        Writer { program, sheet: Sheet::default(), constants: Vec::new(), known: Vec::new() };
    let mut certain = Vec::new();
    reasoner.options.iter().for_each(|option| find_certain(option.score, program, &mut certain));
    writer.read(&certain)?;
    for (option, table) in reasoner.options.iter().zip(tables) {
        let (factors, mark) = (writer.factors(option.score)?, table.word(MARK) as Slot);
        let action = lone_action(table, program);
        writer.sheet.options.push(Entry { factors, mark, table: table.clone(), action });
    }
    let lacks_inertia = matches!(writer.term(reasoner.inertia), Term::Constant(0.0));
    let mut sheet = Sheet { is_plain: lacks_inertia && !reasoner.draws, ..writer.sheet };
    let size = [SMALL, MEDIUM, LARGE].into_iter().find(|&size| size >= sheet.initial.len())?;
    sheet.initial.resize(size, 0.0);
    Some(sheet)
}

/// Lists the observations that evaluating a term asks for whatever their values.
fn find_certain(id: TermId, program: &Program, found: &mut Vec<TermId>) {
    match program.terms[id as usize] {
        Term::Observe(..) => found.push(id),
        Term::Binary(And | Or, first, _)
        | Term::If(first, ..)
        | Term::Not(first)
        | Term::Ramp(first)
        | Term::Function(_, first)
        | Term::Membership(_, first) => find_certain(first, program, found),
        Term::Binary(_, first, second) | Term::Function2(_, first, second) => {
            find_certain(first, program, found);
            find_certain(second, program, found);
        }
        _ => {}
    }
}

fn lone_action(table: &Table, program: &Program) -> Option<LoneAction> {
    match program.steps[table.steps.start as usize..table.steps.end as usize] {
        [Step { operation: Operation::Act { id, arguments, node }, next: [FAIL, SUCCEED] }] => {
            Some(LoneAction { id, arguments, node })
        }
        _ => None,
    }
}

/// Its methods give `None` once the registers have run out.
struct Writer<'a> {
    program: &'a Program,
    sheet: Sheet,
    constants: Vec<Register>,
    /// The terms that have been worked out whenever the next instruction is reached.
    known: Vec<(TermId, Register)>,
}

impl Writer<'_> {
    fn term(&self, id: TermId) -> Term {
        self.program.terms[id as usize]
    }

    /// Begins the sheet with these observations, so that no skip hides them from a later score.
    fn read(&mut self, observations: &[TermId]) -> Option<()> {
        for &id in observations {
            if let Term::Observe(observation, arguments) = self.term(id)
                && arguments.operands.count == 0
                && self.find(id).is_none()
            {
                let target = self.new_register(0.0)?;
                self.sheet.readings.push(observation);
                self.known.push((id, target));
            }
        }
        observations.iter().try_for_each(|&id| self.register(id).map(drop))
    }

    /// Multiplying by 1 changes nothing, so it fills the places that a score does not need.
    fn factors(&mut self, mut score: TermId) -> Option<[Register; 3]> {
        let mut factors = [self.constant(1.0)?; 3];
        for place in [2, 1] {
            if let Term::Binary(Multiply, left, right) = self.term(score) {
                (score, factors[place]) = (left, self.register(right)?);
            }
        }
        factors[0] = self.register(score)?;
        Some(factors)
    }

    /// The register that holds a term after the instructions so far, to which it adds as needed.
    fn register(&mut self, id: TermId) -> Option<Register> {
        if let Some(register) = self.find(id) {
            return Some(register);
        }
        let instruction = match self.term(id) {
            Term::Constant(value) => return self.constant(value),
            Term::Binary(operator @ (And | Or), left, right) => {
                let left = self.register(left)?;
                Instruction::Apply(operator, left, self.needed_if(left, operator == And, right)?)
            }
            Term::Binary(Less | LessOrEqual | Greater | GreaterOrEqual, ..) => {
                let truths = [self.constant(1.0)?, self.constant(0.0)?];
                self.comparison(id, truths)?
            }
            Term::Binary(operator, left, right) => {
                let (left, right) = (self.register(left)?, self.register(right)?);
                match operator {
                    Add => Instruction::Add(left, right),
                    Subtract => Instruction::Subtract(left, right),
                    Multiply => Instruction::Multiply(left, right),
                    Divide => Instruction::Divide(left, right),
                    _ => Instruction::Apply(operator, left, right),
                }
            }
            Term::Not(condition) => {
                let truths = [self.constant(0.0)?, self.constant(1.0)?];
                self.comparison(condition, truths)?
            }
            Term::If(condition, then, otherwise) => self.choice(condition, then, otherwise)?,
            Term::Ramp(share) => self.ramp(share)?,
            Term::Function(function, x) => Instruction::Function(function, self.register(x)?),
            Term::Function2(function, first, second) => {
                Instruction::Function2(function, self.register(first)?, self.register(second)?)
            }
            Term::Membership(set, x) => Instruction::Membership(set, self.register(x)?),
            _ => Instruction::Evaluate(id),
        };
        let target = self.new_register(0.0)?;
        self.sheet.instructions.push((target, instruction));
        self.known.push((id, target));
        Some(target)
    }

    fn ramp(&mut self, share: TermId) -> Option<Instruction> {
        let (x, origin, width) = if let Term::Binary(Divide, offset, width) = self.term(share)
            && let Term::Binary(Subtract, x, origin) = self.term(offset)
        {
            (self.register(x)?, self.register(origin)?, self.register(width)?)
        } else {
            (self.register(share)?, self.constant(0.0)?, self.constant(1.0)?)
        };
        Some(Instruction::Ramp { x, origin, width })
    }

    /// What takes the first of `answers` if a condition is true, and else the second.
    fn comparison(&mut self, condition: TermId, answers: [Register; 2]) -> Option<Instruction> {
        Some(match self.term(condition) {
            Term::Binary(Less, low, high) | Term::Binary(Greater, high, low) => {
                Instruction::IfLess([self.register(low)?, self.register(high)?], answers)
            }
            Term::Binary(LessOrEqual, low, high) | Term::Binary(GreaterOrEqual, high, low) => {
                Instruction::IfAtMost([self.register(low)?, self.register(high)?], answers)
            }
            _ => Instruction::IfLess([self.constant(0.0)?, self.register(condition)?], answers),
        })
    }

    fn choice(
        &mut self,
        condition: TermId,
        then: TermId,
        otherwise: TermId,
    ) -> Option<Instruction> {
        if self.is_cheap(then) && self.is_cheap(otherwise) {
            let answers = [self.register(then)?, self.register(otherwise)?];
            return self.comparison(condition, answers);
        }
        let holds = self.register(condition)?;
        let answers =
            [self.needed_if(holds, true, then)?, self.needed_if(holds, false, otherwise)?];
        Some(Instruction::IfLess([self.constant(0.0)?, holds], answers))
    }

    /// A register that holds a term at least if the truth of `condition` is `truth`.
    fn needed_if(&mut self, condition: Register, truth: bool, id: TermId) -> Option<Register> {
        if self.is_cheap(id) {
            return self.register(id);
        }
        let (start, known) = (self.sheet.instructions.len(), self.known.len());
        let register = self.register(id)?;
        self.known.truncate(known);
        // What is not cheap is not known either, so it has taken an instruction.
        let beyond_next = (self.sheet.instructions.len() - start - 1) as u32;
        let skip = Instruction::Skip { condition, when: !truth, beyond_next };
        self.sheet.instructions.insert(start, (register, skip));
        Some(register)
    }

    /// Whether a term takes only a little arithmetic, and asks the host nothing new.
    fn is_cheap(&self, id: TermId) -> bool {
        self.fits_in(id, &mut { CHEAPER_THAN_A_SKIP })
    }

    fn fits_in(&self, id: TermId, instructions: &mut usize) -> bool {
        let operands: &[TermId] = match self.term(id) {
            Term::Constant(_) => return true,
            _ if self.find(id).is_some() => return true,
            Term::Load(_) => &[],
            Term::Not(operand) | Term::Ramp(operand) => &[operand],
            Term::Binary(_, left, right) => &[left, right],
            _ => return false,
        };
        *instructions > 0 && {
            *instructions -= 1;
            operands.iter().all(|&operand| self.fits_in(operand, instructions))
        }
    }

    fn find(&self, id: TermId) -> Option<Register> {
        self.known.iter().find(|known| self.are_same_input(known.0, id)).map(|known| known.1)
    }

    /// Each use of a name makes a new term, so inputs are compared by what they read.
    fn are_same_input(&self, first: TermId, second: TermId) -> bool {
        let terms = &self.program.terms;
        match (&terms[first as usize], &terms[second as usize]) {
            (Term::Constant(a), Term::Constant(b)) => a.to_bits() == b.to_bits(),
            (Term::Load(a), Term::Load(b)) => a == b,
            (Term::Observe(a, of_a), Term::Observe(b, of_b)) if a == b => {
                let [of_a, of_b] = [of_a, of_b].map(|it| self.program.operands(it.operands));
                of_a.iter().zip(of_b).all(|(a, b)| self.are_same_input(a.term, b.term))
            }
            _ => first == second,
        }
    }

    fn constant(&mut self, value: f64) -> Option<Register> {
        let holds_it =
            |&it: &Register| self.sheet.initial[usize::from(it)].to_bits() == value.to_bits();
        self.constants.iter().copied().find(holds_it).or_else(|| {
            let register = self.new_register(value)?;
            self.constants.push(register);
            Some(register)
        })
    }

    fn new_register(&mut self, initial: f64) -> Option<Register> {
        let register = Register::try_from(self.sheet.initial.len()).ok()?;
        self.sheet.initial.push(initial);
        Some(register)
    }
}
