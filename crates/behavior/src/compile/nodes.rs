//! Lays out nodes as steps. Every node adds at least one, and starts at the first that it adds.

use super::Checked;
use super::calls::Named;
use super::compiler::{Compiler, Exits};
use super::names::{Definition, Meaning, Scope};
use super::terms::Code;
use crate::ast::{BinaryOperator, Control, Expr, ExprKind, Node, NodeKind, Tree};
use crate::runtime::program::{Operation, Origin, Slot, Step, Term, TermId, interval, is_true};
use crate::{Diagnostic, NodeId, Span, Type};

/// The ids of the nodes of one call of a tree, parents first.
pub(super) type Ids = std::vec::IntoIter<NodeId>;

/// How a node ends, where that is sure at load: `Some(true)` if it can never fail.
pub(super) type Outcome = Option<bool>;

impl<'a> Compiler<'a> {
    pub(super) fn tree_body(
        &mut self,
        tree: &'a Tree,
        call: Option<NodeId>,
        exits: Exits,
        scope: &Scope<'_>,
    ) -> Outcome {
        if self.inlining.len() == 1 {
            self.check_ids(tree);
        }
        if tree.task_kind().is_some() {
            self.task_call(tree, call, exits, scope).unwrap_or_else(|error| self.report(error));
            return None;
        }
        let mut ids = tree.node_ids();
        if let Some(call) = call {
            ids.iter_mut().for_each(|id| *id = id.within(call));
        }
        self.node(&tree.root, &mut ids.into_iter(), exits, scope)
    }

    pub(super) fn node(
        &mut self,
        node: &'a Node,
        ids: &mut Ids,
        exits: Exits,
        scope: &Scope<'_>,
    ) -> Outcome {
        if self.has_given_up {
            return None;
        }
        let id = ids.next().expect("each node has an id");
        self.here = (id, node.span, None);
        let compiled = self.nested(node.span, |compiler| match &node.kind {
            NodeKind::Composite { kind, children } => {
                compiler.composite(*kind, children, ids, exits, scope)
            }
            NodeKind::Leaf(expr) => compiler.leaf(expr, id, exits, scope),
            NodeKind::Set { variable, value } => {
                let writes = compiler.assignment(variable, value, node.span, scope)?;
                for (index, &(slot, term)) in writes.iter().enumerate() {
                    let success =
                        if index + 1 < writes.len() { compiler.new_label() } else { exits.success };
                    compiler.step(Operation::Set(slot, term), Exits { success, ..exits });
                    if success != exits.success {
                        compiler.place(success);
                    }
                }
                Ok(Some(true))
            }
            NodeKind::Control { kind, arguments, children } => {
                compiler.control((*kind, arguments, children), ids, exits, scope)
            }
            NodeKind::Network { locals, transitions, children } => {
                compiler.network((locals, transitions, children), ids, exits, scope).map(|()| None)
            }
            NodeKind::Task { .. } => {
                Err(Diagnostic::error(node.span, "a task needs a name of its own"))
            }
            NodeKind::State { .. } => {
                Err(Diagnostic::error(node.span, "this state is not directly in a network"))
            }
        });
        compiled.unwrap_or_else(|error| {
            self.report(error);
            None
        })
    }

    /// A sequence if a child's success `goes_on` to the next, and else a selector.
    pub(super) fn in_order(
        &mut self,
        goes_on: bool,
        children: &'a [Node],
        ids: &mut Ids,
        exits: Exits,
        scope: &Scope<'_>,
    ) -> Outcome {
        if children.is_empty() {
            self.constant_step(goes_on, exits);
        }
        let mut outcome = Some(goes_on);
        for (index, child) in children.iter().enumerate() {
            let following = children.get(index + 1);
            let next = following.map(|_| self.new_label());
            let child_exits = match next {
                Some(success) if goes_on => Exits { success, ..exits },
                Some(failure) => Exits { failure, ..exits },
                None => exits,
            };
            let child_outcome = self.node(child, ids, child_exits, scope);
            next.into_iter().for_each(|label| self.place(label));
            if outcome != Some(!goes_on) && child_outcome != Some(goes_on) {
                outcome = child_outcome;
                self.warn_of_unreached(following.filter(|_| outcome.is_some()), goes_on);
            }
        }
        outcome
    }

    pub(super) fn warn_of_unreached(&mut self, node: Option<&Node>, goes_on: bool) {
        if let Some(node) = node {
            let help =
                format!("the node before it never {}", if goes_on { "succeeds" } else { "fails" });
            self.warn(node.span, "this node is never reached", &help);
        }
    }

    pub(super) fn constant_step(&mut self, succeeds: bool, exits: Exits) {
        let constant = self.number(f64::from(succeeds));
        self.step(Operation::Test(constant.term), exits);
    }

    fn leaf(
        &mut self,
        expr: &'a Expr,
        node: NodeId,
        exits: Exits,
        scope: &Scope<'_>,
    ) -> Checked<Outcome> {
        if let Some((name, arguments)) = expr.as_call() {
            match self.meaning(name, arguments.is_empty(), scope) {
                Meaning::Action(id) => {
                    let word = self.vocabulary.action_word(id);
                    let codes = self.bind_word(word, arguments, expr.span, scope)?;
                    self.count_evaluation(&codes, expr.span)?;
                    let arguments = self.arguments(&codes);
                    self.step(Operation::Act { id, arguments, node }, exits);
                    return Ok(None);
                }
                Meaning::Defined(Definition::Tree(tree)) => {
                    let inner =
                        self.bind_definition(name, &tree.parameters, arguments, expr.span, scope)?;
                    return self.inline(name, expr.span, |compiler| {
                        let first = compiler.program.steps.len() as u32;
                        let outcome = compiler.versions(tree, Some(node), exits, &inner);
                        let steps = first..compiler.program.steps.len() as u32;
                        compiler.program.calls.push((steps, expr.span));
                        Ok(outcome)
                    });
                }
                Meaning::Other if name == Control::Placeholder.keyword() => {
                    let given =
                        Named::new(name, Control::Placeholder.parameters(), arguments, expr.span)?;
                    return self
                        .placeholder_node(&given, &[], &mut Ids::default(), exits, scope)
                        .map(|()| None);
                }
                _ => {}
            }
        }
        if let ExprKind::Number { .. } = expr.kind {
            return Err(Diagnostic::error(expr.span, "a number is not a condition or an action")
                .with_help(
                    "if it is an argument, put its `(` right after the name, with no space",
                ));
        }
        let condition = self.typed(expr, &Type::Bool, scope)?;
        self.count_evaluation(&[condition], expr.span)?;
        self.here.2 = Some(exits);
        self.branch(condition.term, exits);
        Ok(self.as_constant(condition).map(is_true))
    }

    /// The words that `set name = value` changes, in order.
    pub(super) fn assignment(
        &mut self,
        name: &str,
        value: &'a Expr,
        span: Span,
        scope: &Scope<'_>,
    ) -> Checked<Vec<(Slot, TermId)>> {
        if let Some(binding) = self.binding(name, scope) {
            let Some((slot, ty)) = binding.local.zip(Some(binding.value.ty.clone())) else {
                return Err(Diagnostic::error(
                    span,
                    format!("`{name}` is a parameter, and cannot be set"),
                )
                .with_help("use a blackboard variable with another name"));
            };
            return Ok(vec![(slot, self.term(value, &ty, scope)?)]);
        }
        let Some(Definition::Variable(variable, index)) = self.definitions.find(name) else {
            return Err(Diagnostic::error(span, format!("`{name}` is not on the blackboard"))
                .with_help(format!("declare it, as in `blackboard {{ {name}: number = 0 }}`"))
                .suggesting(
                    name,
                    self.definitions.variables.iter().map(|variable| &*variable.name),
                ));
        };
        let slot = self.need_entity(name, span)? + index;
        let value = self.term(value, &variable.ty, scope)?;
        Ok(
            match self
                .program
                .shared
                .iter()
                .find(|shared| shared.copy == slot)
                .map(|shared| shared.written)
            {
                Some(written) => vec![(written, value), (written + 1, self.number(1.0).term)],
                None => vec![(slot, value)],
            },
        )
    }

    /// A parameter is compiled once but evaluated at each use, which must count toward the limit.
    pub(super) fn count_evaluation(&mut self, codes: &[Code], span: Span) -> Checked<()> {
        self.evaluated += codes.iter().map(|code| code.size).sum::<usize>();
        self.within_limits(span, self.evaluated, 0)
    }

    /// Adds the steps that test a condition.
    pub(super) fn branch(&mut self, condition: TermId, exits: Exits) {
        match self.program.terms[condition as usize] {
            Term::Not(operand) => {
                self.branch(operand, Exits { success: exits.failure, failure: exits.success });
            }
            Term::Binary(operator @ (BinaryOperator::And | BinaryOperator::Or), left, right) => {
                let undecided = self.new_label();
                self.branch(
                    left,
                    match operator {
                        BinaryOperator::And => Exits { success: undecided, ..exits },
                        _ => Exits { failure: undecided, ..exits },
                    },
                );
                self.place(undecided);
                self.branch(right, exits);
            }
            _ => {
                self.step(self.as_interval(condition).unwrap_or(Operation::Test(condition)), exits)
            }
        }
    }

    /// The condition as a test of one observation against constants, if it is one.
    fn as_interval(&self, condition: TermId) -> Option<Operation> {
        let (Term::Observe(id, arguments), low, high) = interval(&self.program.terms, condition)?
        else {
            return None;
        };
        Some(Operation::Within { id, arguments, low, high })
    }

    pub(super) fn step(&mut self, operation: Operation, exits: Exits) {
        let ((node, span, whole), next) = (self.here, [exits.failure, exits.success]);
        let verdict = |label| {
            let whole = whole.filter(|whole| label == whole.success || label == whole.failure)?;
            Some(label == whole.success)
        };
        self.program.origins.push(Origin { node, span, verdicts: next.map(verdict) });
        self.program.steps.push(Step { operation, next });
    }
}
