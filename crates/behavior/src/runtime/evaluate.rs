//! The values of terms and arguments.

use super::Host;
use super::program::{Arguments, Program, Run, Template, Term, TermId, apply, is_true, ramp};
use crate::ast::BinaryOperator;
use crate::fuzzy::{USUAL_THRESHOLD, reaches};
use crate::{ActionId, ObservationId, limits};

impl Program {
    /// Most operands are constants or parameters, which are not worth a call.
    #[inline(always)]
    pub(super) fn value(&self, term: TermId, words: &[f64], host: &mut impl Host) -> f64 {
        match &self.terms[term as usize] {
            Term::Constant(value) => *value,
            Term::Load(slot) => words[*slot as usize],
            term => self.evaluate(term, words, host),
        }
    }

    fn evaluate(&self, term: &Term, words: &[f64], host: &mut impl Host) -> f64 {
        match *term {
            Term::Constant(value) => value,
            Term::Load(slot) => words[slot as usize],
            Term::Observe(id, ref arguments) => self.observe(id, arguments, words, host),
            Term::Not(operand) => f64::from(!is_true(self.value(operand, words, host))),
            Term::Binary(operator, left, right) => {
                let left = self.value(left, words, host);
                match operator {
                    BinaryOperator::And if !is_true(left) => 0.0,
                    BinaryOperator::Or if is_true(left) => 1.0,
                    _ => apply(operator, left, self.value(right, words, host)),
                }
            }
            Term::Ramp(share) => ramp(self.value(share, words, host)),
            Term::Function(function, operand) => function(self.value(operand, words, host)),
            Term::Function2(function, first, second) => {
                function(self.value(first, words, host), self.value(second, words, host))
            }
            Term::If(condition, then, otherwise) => {
                let holds = is_true(self.value(condition, words, host));
                self.value(if holds { then } else { otherwise }, words, host)
            }
            Term::Doing(id, pattern) => {
                f64::from(self.last_action_is(id, pattern, false, words, host))
            }
            Term::Draw(id) => self.draw_of_tick(id, words, host.now()),
            Term::Neural { network, inputs, answers } => {
                self.ask_neural(network, [inputs, answers], words, host)
            }
            Term::Membership(set, x) => self.sets[set as usize].degree(self.value(x, words, host)),
            Term::Fuzzy(degree) => {
                f64::from(reaches(self.value(degree, words, host), USUAL_THRESHOLD))
            }
            Term::TimeInAction => match self.recall.since.map(|slot| words[slot as usize]) {
                Some(since) if !since.is_nan() => host.now() - since,
                _ => 0.0,
            },
        }
    }

    #[inline(always)]
    pub(super) fn observe(
        &self,
        id: ObservationId,
        arguments: &Arguments,
        words: &[f64],
        host: &mut impl Host,
    ) -> f64 {
        self.with_arguments(arguments, words, host, |host, values| host.observe(id, values))
    }

    #[inline(always)]
    pub(super) fn with_arguments<H: Host, T>(
        &self,
        arguments: &Arguments,
        words: &[f64],
        host: &mut H,
        call: impl FnOnce(&mut H, &[f64]) -> T,
    ) -> T {
        let (mut few, mut many);
        let values: &[f64] = match &arguments.template {
            Some(Template { values, replaced: None }) => values,
            Some(Template { values, replaced: Some((position, slot)) }) => {
                few = *values;
                few[usize::from(*position)] = words[*slot as usize];
                &few
            }
            None => {
                many = [0.0; limits::WORD_PARAMETERS];
                self.fill(&mut many, arguments.operands, words, host);
                &many
            }
        };
        call(host, &values[..arguments.operands.count.into()])
    }

    #[inline(never)]
    fn fill(&self, values: &mut [f64], operands: Run, words: &[f64], host: &mut impl Host) {
        for (value, operand) in values.iter_mut().zip(self.operands(operands)) {
            *value = self.value(operand.term, words, host);
        }
    }

    /// Whether the action that started last is `id`, with the fixed ones among these arguments.
    /// If `exactly`, it must also have no other fixed arguments.
    pub(super) fn last_action_is(
        &self,
        id: ActionId,
        arguments: Run,
        exactly: bool,
        words: &[f64],
        host: &mut impl Host,
    ) -> bool {
        let last = self.recall.last_action.and_then(|slot| self.action_at(words[slot as usize]));
        let Some((_, given, _)) = last.filter(|last| last.0 == id) else { return false };
        self.operands(arguments).iter().zip(self.operands(given)).all(|(wanted, given)| {
            match (wanted.is_fixed, given.is_fixed) {
                (true, true) => {
                    let wanted = self.value(wanted.term, words, host);
                    let given = self.value(given.term, words, host);
                    wanted == given || (wanted.is_nan() && given.is_nan())
                }
                (true, false) => false,
                (false, true) => !exactly,
                (false, false) => true,
            }
        })
    }
}
