//! Lays out the nodes that need a control: a step that owns a table for each child.

use super::Checked;
use super::calls::Named;
use super::compiler::{Compiler, Exits};
use super::names::Scope;
use super::nodes::{Ids, Outcome};
use crate::ast::{self, Argument, Composite, Expr, Node};
use crate::runtime::control::{Control, Kind, MARK, Table};
use crate::runtime::program::{Operation, TermId};
use crate::{Diagnostic, Dimension, NodeId, Span, Status, Type};

pub(super) const PLAIN: Type = Type::Number(Dimension::NONE);
pub(super) const TIME: Type = Type::Number(Dimension::TIME);

impl<'a> Compiler<'a> {
    /// Adds the step of a control, whose tables and kind `build` gives.
    pub(super) fn add_control(
        &mut self,
        exits: Exits,
        build: impl FnOnce(&mut Self, &mut Vec<Table>) -> Checked<Kind>,
    ) -> Checked<()> {
        let (step, mut tables) = (self.program.steps.len(), Vec::new());
        self.step(Operation::Control(0), exits);
        let kind = build(self, &mut tables)?;
        self.program.steps[step].operation = Operation::Control(self.program.controls.len() as u32);
        self.program.controls.push(Control { kind, tables });
        Ok(())
    }

    /// An empty table at the next step, with its words up to the one at `last_word`.
    pub(super) fn open_table(&mut self, node: NodeId, span: Span, last_word: usize) -> Table {
        let (first, base) = (self.program.steps.len() as u32, self.initial.len());
        self.initial.resize(base + last_word + 1, 0.0);
        Table { steps: first..first, base: base as u32, node, span }
    }

    /// Fills a table with a sequence of nodes.
    pub(super) fn fill_table(
        &mut self,
        mut table: Table,
        nodes: &'a [Node],
        ids: &mut Ids,
        scope: &Scope<'_>,
    ) -> Table {
        self.here = (table.node, table.span, None);
        self.in_order(true, nodes, ids, Exits::FINISH, scope);
        table.steps.end = self.program.steps.len() as u32;
        table
    }

    fn control_of_each(
        &mut self,
        kind: Kind,
        children: &'a [Node],
        ids: &mut Ids,
        exits: Exits,
        scope: &Scope<'_>,
    ) -> Checked<()> {
        let goes_on = match kind {
            Kind::Reactive { goes_on } | Kind::Persistent { goes_on } => {
                Some(goes_on == Status::Success)
            }
            _ => None,
        };
        self.add_control(exits, |compiler, tables| {
            for (index, child) in children.iter().enumerate() {
                let node = ids.as_slice().first().copied().unwrap_or_default();
                let mut table = compiler.open_table(node, child.span, MARK);
                let outcome = compiler.node(child, ids, Exits::FINISH, scope);
                table.steps.end = compiler.program.steps.len() as u32;
                tables.push(table);
                if let Some(goes_on) = goes_on.filter(|&goes_on| outcome == Some(!goes_on)) {
                    compiler.warn_of_unreached(children.get(index + 1), goes_on);
                }
            }
            Ok(kind)
        })
    }

    pub(super) fn control_of_all(
        &mut self,
        kind: Kind,
        children: &'a [Node],
        ids: &mut Ids,
        exits: Exits,
        scope: &Scope<'_>,
    ) -> Checked<()> {
        self.add_control(exits, |compiler, tables| {
            let table = compiler.open_table(compiler.here.0, compiler.here.1, MARK);
            if let Kind::Cooldown(_) = kind {
                compiler.initial[table.word(MARK)] = f64::NAN;
            }
            tables.push(compiler.fill_table(table, children, ids, scope));
            Ok(kind)
        })
    }

    pub(super) fn composite(
        &mut self,
        kind: Composite,
        children: &'a [Node],
        ids: &mut Ids,
        exits: Exits,
        scope: &Scope<'_>,
    ) -> Checked<Outcome> {
        use Composite::*;
        let goes_on = if kind.is_sequence() { Status::Success } else { Status::Failure };
        if children.is_empty() {
            let result = if kind.is_sequence() { "succeeds" } else { "fails" };
            self.warn(
                self.here.1,
                &format!("this is empty, so it always {result}"),
                "add nodes, or remove it",
            );
        }
        let control = match kind {
            Sequence | Selector => {
                return Ok(self.in_order(kind == Sequence, children, ids, exits, scope));
            }
            ReactiveSequence | ReactiveSelector => Kind::Reactive { goes_on },
            PersistentSequence | PersistentSelector => Kind::Persistent { goes_on },
            RandomSequence | RandomSelector | Random => {
                self.declare_dice();
                Kind::Random { goes_on: (kind != Random).then_some(goes_on) }
            }
        };
        self.control_of_each(control, children, ids, exits, scope).map(|()| None)
    }

    pub(super) fn control(
        &mut self,
        (kind, arguments, children): (ast::Control, &'a [Argument], &'a [Node]),
        ids: &mut Ids,
        exits: Exits,
        scope: &Scope<'_>,
    ) -> Checked<Outcome> {
        use ast::Control::*;
        let span = self.here.1;
        let given = Named::new(kind.keyword(), kind.parameters(), arguments, span)?;
        if children.is_empty() && kind != Placeholder {
            self.warn(
                span,
                &format!("this `{}` is empty", kind.keyword()),
                "add nodes, or remove it",
            );
        }
        let control = match kind {
            Invert => {
                let swapped = Exits { success: exits.failure, failure: exits.success };
                return Ok(self
                    .in_order(true, children, ids, swapped, scope)
                    .map(|outcome| !outcome));
            }
            Placeholder => {
                return self.placeholder_node(&given, children, ids, exits, scope).map(|()| None);
            }
            Reasoner => return self.reasoner(&given, children, ids, exits, scope).map(|()| None),
            Option => {
                return Err(Diagnostic::error(span, "this option is not directly in a reasoner")
                    .with_help("put it in `reasoner { ... }`"));
            }
            Parallel => {
                let successes =
                    self.whole_number(given.get(0), children.len(), children.len(), scope)?;
                return self
                    .control_of_each(Kind::Parallel { successes }, children, ids, exits, scope)
                    .map(|()| None);
            }
            Guard => Kind::Guard(self.term(given.need(0)?, &Type::Bool, scope)?),
            Repeat | Retry => Kind::Loop {
                goes_on: if kind == Repeat { Status::Success } else { Status::Failure },
                times: self.amount(given.get(0), f64::INFINITY, &PLAIN, scope)?,
            },
            Timeout => Kind::Timeout(self.amount(Some(given.need(0)?), 0.0, &TIME, scope)?),
            Cooldown => Kind::Cooldown(self.amount(Some(given.need(0)?), 0.0, &TIME, scope)?),
            Uninterruptible => {
                self.program.has_uninterruptible = true;
                Kind::Uninterruptible
            }
        };
        self.control_of_all(control, children, ids, exits, scope)?;
        let is_endless = arguments.is_empty() && matches!(kind, Repeat | Retry);
        Ok(is_endless.then_some(kind == Retry))
    }

    /// An expression that a control evaluates.
    pub(super) fn term(&mut self, expr: &'a Expr, ty: &Type, scope: &Scope<'_>) -> Checked<TermId> {
        let code = self.typed(expr, ty, scope)?;
        self.count_evaluation(&[code], expr.span)?;
        Ok(code.term)
    }

    /// An argument that makes no sense below zero.
    pub(super) fn amount(
        &mut self,
        given: Option<&'a Expr>,
        default: f64,
        ty: &Type,
        scope: &Scope<'_>,
    ) -> Checked<TermId> {
        let Some(expr) = given else { return Ok(self.number(default).term) };
        let code = self.typed(expr, ty, scope)?;
        if self.as_constant(code).is_some_and(|value| value < 0.0) {
            return Err(Diagnostic::error(expr.span, "this cannot be negative"));
        }
        self.count_evaluation(&[code], expr.span)?;
        Ok(code.term)
    }

    pub(super) fn whole_number(
        &mut self,
        given: Option<&'a Expr>,
        default: usize,
        most: usize,
        scope: &Scope<'_>,
    ) -> Checked<usize> {
        let Some(expr) = given else { return Ok(default) };
        let value = self.constant(expr, &PLAIN, scope)?;
        if value.fract() == 0.0 && (1.0..=most as f64).contains(&value) {
            return Ok(value as usize);
        }
        Err(Diagnostic::error(expr.span, format!("this must be a whole number from 1 to {most}")))
    }

    pub(super) fn declare_dice(&mut self) {
        if self.program.dice.is_none() {
            self.program.dice = Some(self.new_slot(0.0));
            self.new_slot(0.0);
        }
    }
}
