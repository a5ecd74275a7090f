//! Nodes and values that are not written yet.

use super::Checked;
use super::calls::Named;
use super::compiler::{Compiler, Exits};
use super::controls::PLAIN;
use super::names::Scope;
use super::nodes::Ids;
use super::terms::Value;
use crate::ast::{Expr, ExprKind, Node};
use crate::runtime::control::Kind;
use crate::runtime::program::Term;
use crate::{Diagnostic, Status, Type};

impl<'a> Compiler<'a> {
    pub(super) fn placeholder_node(
        &mut self,
        given: &Named<'a>,
        children: &'a [Node],
        ids: &mut Ids,
        exits: Exits,
        scope: &Scope<'_>,
    ) -> Checked<()> {
        let returns = self.returns(given)?;
        self.here.2 = Some(exits);
        match returns.map(|returns| (returns, returns.as_name())) {
            Some((_, Some("children"))) => {
                self.here.2 = None;
                self.in_order(true, children, ids, exits, scope);
                return Ok(());
            }
            Some((_, Some("running"))) => {
                let times = self.number(f64::INFINITY).term;
                self.control_of_all(
                    Kind::Loop { goes_on: Status::Success, times },
                    &[],
                    ids,
                    exits,
                    scope,
                )?;
            }
            Some((_, Some("success"))) => self.constant_step(true, exits),
            None | Some((_, Some("failure"))) => self.constant_step(false, exits),
            Some((condition, _)) => {
                let condition = self.term(condition, &Type::Bool, scope).map_err(|error| {
                    error.with_help(
                        "a node returns `success`, `failure`, `running`, `children` or a condition",
                    )
                })?;
                self.branch(condition, exits);
            }
        }
        if !children.is_empty() {
            // No jump leads to them. They are laid out so that their mistakes are found.
            let was_draft = std::mem::replace(&mut self.is_draft, true);
            self.in_order(true, children, ids, exits, scope);
            self.is_draft = was_draft;
        }
        Ok(())
    }

    /// It has the type that its place asks for, and else is a plain number.
    pub(super) fn placeholder_value(
        &mut self,
        given: &Named<'a>,
        hint: Option<&Type>,
        scope: &Scope<'_>,
    ) -> Checked<Value> {
        let ty = hint.cloned().unwrap_or(PLAIN);
        let code = match self.returns(given)? {
            Some(returns) => match returns.as_name() {
                Some(name @ ("success" | "failure")) if ty == Type::Bool => {
                    self.number(f64::from(name == "success"))
                }
                Some(name @ ("success" | "failure" | "running" | "children")) => {
                    let (text, wanted) = (given.need(0)?, ty.describe());
                    let message = format!(
                        "the placeholder {text} stands for {wanted}, so it cannot return `{name}`"
                    );
                    return Err(Diagnostic::error(text.span, message).with_help("give it a value, with `returns: VALUE` or with `run --assume \"TEXT=VALUE\"`"));
                }
                _ => self.typed(returns, &ty, scope)?,
            },
            None => {
                // Not a constant, so that nothing is said to be unreachable because of it.
                let unknown = self.number(f64::NAN);
                self.varying(Term::Function(|value| value, unknown.term), &[unknown])
            }
        };
        Ok(Value { code, ty })
    }

    fn returns(&mut self, given: &Named<'a>) -> Checked<Option<&'a Expr>> {
        let text = given.need(0)?;
        if !matches!(text.kind, ExprKind::Text(_)) {
            return Err(Diagnostic::error(
                text.span,
                "a placeholder says what it stands for in quoted text",
            )
            .with_help("write `placeholder(\"what belongs here\")`"));
        }
        if given.get(1).is_none() && !self.is_draft {
            self.report(Diagnostic::error(given.span, format!("the placeholder {text} is not written yet"))
                .with_help("say what it returns meanwhile, with `returns: RESULT` after its text or with `run --assume`"));
        }
        Ok(given.get(1))
    }
}
