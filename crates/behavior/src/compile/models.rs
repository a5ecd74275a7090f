//! Models, which become terms of whatever uses them.

use super::Checked;
use super::compiler::Compiler;
use super::controls::PLAIN;
use super::names::Scope;
use super::terms::{Code, Value};
use crate::ast::{Argument, BinaryOperator, Decision, Expr, Model, Neural, Output};
use crate::runtime::history::Keeping;
use crate::runtime::program::Term;
use crate::{Diagnostic, NodeId, Span, Type};

impl<'a> Compiler<'a> {
    pub(super) fn model_call(
        &mut self,
        model: &'a Model,
        arguments: &'a [Argument],
        span: Span,
        scope: &Scope<'_>,
    ) -> Checked<Value> {
        let inner = self.bind_definition(&model.name, &model.parameters, arguments, span, scope)?;
        let code = self.inline(&model.name, span, |compiler| compiler.model(model, &inner))?;
        Ok(Value { code, ty: model.ty.clone() })
    }

    /// Its answer, in the scope of its parameters.
    pub(super) fn model(&mut self, model: &'a Model, scope: &Scope<'_>) -> Checked<Code> {
        let id = NodeId(0).with_text(&model.name).with_text(&model.ty.to_string());
        let answer = |compiler: &mut Self| {
            match &model.decision {
            Some(decision) => compiler.decision(decision, model, id, scope),
            None if compiler.is_draft => {
                // Unknown, but no constant: what depends on it must not count as unreachable.
                let unknown = compiler.number(f64::NAN).term;
                Ok(compiler.varying(Term::Binary(BinaryOperator::Add, unknown, unknown), &[]))
            }
            None => Err(Diagnostic::error(
                model.span,
                format!("the model `{}` has not been learned yet", model.name),
            )
            .with_help("use the best.drill that `drillmaster learn` writes, or put an answer between its braces")),
        }
        };
        let Some(condition) = &model.at else { return answer(self) };
        let kept = self.kept(condition, id, scope, |compiler, id| {
            let at = compiler.term(condition, &Type::Bool, scope)?;
            let value = Value { code: answer(compiler)?, ty: model.ty.clone() };
            Ok((value, Keeping::Answer { at, held: compiler.named_slot(id.with_word(1), 0.0) }))
        })?;
        Ok(kept.code)
    }

    /// `id` tells the draws of this decision from those of other models, and of those around it.
    fn decision(
        &mut self,
        decision: &'a Decision,
        model: &'a Model,
        id: NodeId,
        scope: &Scope<'_>,
    ) -> Checked<Code> {
        self.nested(model.span, |compiler| match decision {
            Decision::Answer(answer) => compiler.typed(answer, &model.ty, scope),
            Decision::If(branches, otherwise) => {
                let mut codes = Vec::new();
                for (condition, then) in branches {
                    let condition = compiler.typed(condition, &Type::Bool, scope)?;
                    codes.push((condition, compiler.decision(then, model, id, scope)?));
                }
                let otherwise = compiler.decision(otherwise, model, id, scope)?;
                compiler.first_of(codes, otherwise, model.span)
            }
            Decision::Chance(branches) => compiler.chance(branches, model, id, scope),
            Decision::Neural(neural) => compiler.neural(neural, model, scope),
        })
    }

    /// The value beside the first condition that holds.
    fn first_of(&mut self, branches: Vec<(Code, Code)>, last: Code, span: Span) -> Checked<Code> {
        branches.into_iter().rev().try_fold(last, |otherwise, (condition, then)| {
            let code = self.choose(condition, then, otherwise);
            self.within_limits(span, code.size, code.depth).map(|()| code)
        })
    }

    fn chance(
        &mut self,
        branches: &'a [(Expr, Decision)],
        model: &'a Model,
        id: NodeId,
        scope: &Scope<'_>,
    ) -> Checked<Code> {
        self.need_entity(&model.name, model.span)?;
        self.declare_dice();
        let (mut total, mut reaches) = (0.0, Vec::new());
        for (share, then) in branches {
            let amount = self.constant(share, &PLAIN, scope)?;
            total += amount;
            if !(amount >= 0.0 && total.is_finite()) {
                return Err(Diagnostic::error(share.span, "this is no share")
                    .with_help("write zero or more, as in `40%`"));
            }
            reaches.push((total, self.decision(then, model, id.with_word(0), scope)?));
        }
        let Some((_, last)) = reaches.pop().filter(|_| total > 0.0) else {
            let span = branches.first().map_or(model.span, |branch| branch.0.span);
            return Err(Diagnostic::error(span, "none of these can be drawn")
                .with_help("give one a share above zero"));
        };
        let draw = self.varying(Term::Draw(id.0), &[]);
        let is_drawn = |(reach, then): (f64, Code)| {
            let reach = self.number(reach / total);
            (self.operate(BinaryOperator::Less, draw, reach), then)
        };
        let codes = reaches.into_iter().map(is_drawn).collect();
        self.first_of(codes, last, model.span)
    }

    fn neural(
        &mut self,
        neural: &'a std::sync::Arc<Neural>,
        model: &'a Model,
        scope: &Scope<'_>,
    ) -> Checked<Code> {
        let (mut codes, mut answers) = (Vec::new(), Vec::new());
        for input in &neural.inputs {
            let ty = input.interval.map_or(Type::Bool, |it| it.unit.dimension().into());
            codes.push(self.typed(&input.value, &ty, scope)?);
        }
        let inputs = self.arguments(&codes).operands;
        match &neural.output {
            Output::Within(interval) if model.ty == interval.unit.dimension().into() => {}
            Output::Within(_) => {
                let message = format!("`{}` must give {}", model.name, model.ty.describe());
                let help = "change the unit of `output(...)`, or list answers with `among(...)`";
                return Err(Diagnostic::error(neural.span, message).with_help(help));
            }
            Output::Among(written) => {
                for answer in written {
                    answers.push(self.typed(answer, &model.ty, scope)?);
                }
            }
        }
        let network = self.program.neurals.len() as u32;
        self.program.neurals.push(neural.clone());
        let term = Term::Neural { network, inputs, answers: self.arguments(&answers).operands };
        let code = self.varying(term, &[codes, answers].concat());
        Ok(Code { size: code.size + neural.size(), ..code })
    }
}
