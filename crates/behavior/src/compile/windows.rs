//! Values that depend on earlier ticks: sliding windows, and answers that a model keeps.

use super::Checked;
use super::compiler::Compiler;
use super::controls::{PLAIN, TIME};
use super::expressions::dimension_of;
use super::names::Scope;
use super::terms::Value;
use crate::ast::Expr;
use crate::runtime::history::{History, Keeping, Summary, WINDOW_WORDS};
use crate::runtime::program::TermId;
use crate::{Diagnostic, NodeId, Type, limits};

/// A history that has been compiled, which further uses with the same arguments share.
pub(super) struct Kept<'a> {
    written: &'a Expr,
    arguments: Vec<TermId>,
    id: NodeId,
    value: Value,
}

impl<'a> Compiler<'a> {
    /// `ago`, `change`, `average`, `lowest` or `highest`.
    pub(super) fn window(
        &mut self,
        name: &str,
        [x, length]: [&'a Expr; 2],
        scope: &Scope<'_>,
    ) -> Checked<Value> {
        self.need_entity(name, x.span)?;
        let seconds = self.constant(length, &TIME, scope)?;
        if seconds.is_nan() || seconds <= 0.0 {
            return Err(Diagnostic::error(length.span, "a window must be longer than 0 s"));
        }
        let id = NodeId(0).with_text(name).with_expr(x).with_word(seconds.to_bits());
        self.kept(x, id, scope, |compiler, id| {
            let Value { code, mut ty } = compiler.expr(x, None, scope)?;
            let summary = match name {
                "ago" => Summary::Ago,
                "change" => Summary::Change,
                "average" => Summary::Average,
                "lowest" => Summary::Lowest,
                _ => Summary::Highest,
            };
            match (summary, &ty) {
                (Summary::Ago, _) | (Summary::Lowest | Summary::Highest, Type::Bool) => {}
                (Summary::Average, Type::Bool) => ty = PLAIN,
                _ => _ = dimension_of(x.span, &ty)?,
            }
            let samples = compiler.initial.len() as u32;
            for word in 1..=WINDOW_WORDS as u64 {
                compiler.named_slot(id.with_word(word), f64::NAN);
            }
            Ok((Value { code, ty }, Keeping::Window { summary, seconds, samples }))
        })
    }

    pub(super) fn held_for(&mut self, condition: &'a Expr, scope: &Scope<'_>) -> Checked<Value> {
        self.need_entity("held_for", condition.span)?;
        self.kept(condition, NodeId(0).with_expr(condition), scope, |compiler, id| {
            let code = compiler.typed(condition, &Type::Bool, scope)?;
            let since = compiler.named_slot(id.with_word(1), f64::NAN);
            Ok((Value { code, ty: TIME }, Keeping::HeldFor { since }))
        })
    }

    /// The result of a history. `build` gives the term that it watches, with the result's type, and
    /// is handed an id by which a reload finds its words again.
    pub(super) fn kept(
        &mut self,
        written: &'a Expr,
        id: NodeId,
        scope: &Scope<'_>,
        build: impl FnOnce(&mut Self, NodeId) -> Checked<(Value, Keeping)>,
    ) -> Checked<Value> {
        self.need_entity(scope.owner.unwrap_or("this"), written.span)?;
        let arguments: Vec<TermId> = std::iter::successors(Some(scope), |scope| scope.outer)
            .flat_map(|scope| &self.bindings[scope.bindings.clone()])
            .map(|binding| binding.value.code.term)
            .collect();
        let is_same =
            |kept: &&Kept<'_>| std::ptr::eq(kept.written, written) && kept.arguments == arguments;
        if let Some(kept) = self.kept.iter().find(is_same) {
            return Ok(kept.value.clone());
        }
        if self.kept.len() >= limits::HISTORIES {
            self.has_given_up = true;
            let limit = limits::HISTORIES;
            let message =
                format!("this behavior has more than {limit} windows and decision points");
            return Err(Diagnostic::error(written.span, message));
        }
        let id = id.with_text(scope.owner.unwrap_or(""));
        let own_id = id.with_word(self.kept.iter().filter(|kept| kept.id == id).count() as u64);
        let (Value { code, ty }, keeping) = build(self, own_id)?;
        self.count_evaluation(&[code], written.span)?;
        let result = self.named_slot(own_id.with_text(&ty.to_string()), f64::NAN);
        self.program.histories.push(History { watched: code.term, keeping, result });
        let value = Value { code: self.load(result, false), ty };
        self.kept.push(Kept { written, arguments, id, value: value.clone() });
        Ok(value)
    }
}
