//! Finding the numbers that conditions depend on.

use std::collections::BTreeMap;

use drillmaster_behavior::ast::{
    Argument, Expr, ExprKind, File, Link, Node, NodeKind, Parameter, Referent, Scope, Tree,
};
use drillmaster_behavior::{Span, Unit, Vocabulary};

/// The least and greatest value that makes sense, in run-time units.
type Limits = (f64, f64);
const UNLIMITED: Limits = (f64::NEG_INFINITY, f64::INFINITY);

/// A number in the text that a condition depends on.
pub(super) struct Literal {
    pub(super) span: Span,
    /// In `unit`.
    pub(super) value: f64,
    pub(super) unit: Unit,
    pub(super) limits: Limits,
    /// The first condition that reads it.
    pub(super) condition: String,
    /// The parameter of the entry that it is a value of.
    pub(super) parameter: Option<String>,
    pub(super) holders: Holders,
}

/// The subjects that a number applies to.
#[derive(Clone)]
pub(super) enum Holders {
    Only(String),
    AllBut(Vec<String>),
}

impl Holders {
    pub(super) fn include(&self, subject: &str) -> bool {
        match self {
            Self::Only(name) => name == subject,
            Self::AllBut(names) => names.iter().all(|name| name != subject),
        }
    }
}

/// In the order of the text.
pub(super) fn find(file: &File, entry: &Tree, vocabulary: &Vocabulary) -> Vec<Literal> {
    let mut finder = Finder { file, vocabulary, condition: String::new(), found: BTreeMap::new() };
    finder.tree(entry, &Scope::of_entry(file, entry));
    finder.found.into_values().collect()
}

struct Finder<'a> {
    file: &'a File,
    vocabulary: &'a Vocabulary,
    condition: String,
    found: BTreeMap<Span, Literal>,
}

impl Finder<'_> {
    /// Visits every version of `called`.
    fn tree(&mut self, called: &Tree, scope: &Scope<'_>) {
        for tree in self.file.trees().filter(|tree| tree.name == called.name) {
            tree.root.visit_nodes(&mut |node| self.node(node, scope));
        }
    }

    fn node(&mut self, node: &Node, scope: &Scope<'_>) {
        match &node.kind {
            NodeKind::Leaf(expr) => match (scope.resolve(expr), expr.as_call()) {
                (Some(Referent::Tree(tree, inner)), _) => self.tree(tree, &inner),
                (None, Some((name, arguments))) if self.vocabulary.find_action(name).is_some() => {
                    arguments.iter().for_each(|argument| self.choices_in(&argument.value, scope));
                }
                _ => self.condition(expr, scope),
            },
            NodeKind::Control { kind, arguments, .. } => {
                let names = kind.parameters().iter().enumerate();
                let conditions = names.filter(|(_, name)| ["condition", "when"].contains(name));
                (conditions.filter_map(|(index, name)| Argument::find(arguments, index, name)))
                    .for_each(|condition| self.condition(condition, scope));
            }
            NodeKind::Network { transitions, .. } | NodeKind::State { transitions, .. } => {
                for link in transitions.iter().flat_map(|transition| &transition.links) {
                    if let Link::When(condition) = link {
                        self.condition(condition, scope);
                    }
                }
            }
            _ => {}
        }
    }

    /// The conditions of any `if` in an action's argument.
    fn choices_in(&mut self, argument: &Expr, scope: &Scope<'_>) {
        argument.visit(&mut |expr| {
            if let Some(("if", [condition, ..])) = expr.as_call() {
                self.condition(&condition.value, scope);
            }
        });
    }

    fn condition(&mut self, expr: &Expr, scope: &Scope<'_>) {
        self.condition = expr.to_string();
        self.expr(expr, UNLIMITED, scope);
    }

    fn expr(&mut self, expr: &Expr, limits: Limits, scope: &Scope<'_>) {
        match (scope.resolve(expr), &expr.kind) {
            (Some(Referent::Parameter(parameter)), _) => self.parameter(parameter, limits),
            (Some(Referent::Argument(value, outer)), _) => self.expr(value, limits, &outer),
            (Some(Referent::Feature(feature, inner)), _) => {
                self.expr(&feature.value, limits, &inner);
            }
            // Its numbers name an action.
            (_, ExprKind::Call { name, .. }) if &**name == "doing" => {}
            (_, ExprKind::Call { name, arguments }) => match self.vocabulary.word(name) {
                Some(word) => {
                    for (index, parameter) in word.parameters.iter().enumerate() {
                        if let Some(value) = Argument::find(arguments, index, &parameter.name) {
                            self.expr(value, parameter.range.unwrap_or(UNLIMITED), scope);
                        }
                    }
                }
                None => arguments.iter().for_each(|it| self.expr(&it.value, UNLIMITED, scope)),
            },
            (_, ExprKind::Unary { operand, .. }) => self.expr(operand, UNLIMITED, scope),
            (_, ExprKind::Binary { operator, left, right }) => {
                for (side, other) in [(left, right), (right, left)] {
                    let limits = self.range_of(other).filter(|_| operator.is_comparison());
                    self.expr(side, limits.unwrap_or(UNLIMITED), scope);
                }
            }
            _ => self.number(expr, limits, None, Holders::AllBut(Vec::new())),
        }
    }

    fn range_of(&self, expr: &Expr) -> Option<Limits> {
        match expr.as_call()?.0 {
            "time_in_action" | "abs" => Some((0.0, f64::INFINITY)),
            name => self.vocabulary.word(name)?.range,
        }
    }

    /// The default of a parameter of the entry, and each individual's own value.
    fn parameter(&mut self, parameter: &Parameter, limits: Limits) {
        let mut individuals = Vec::new();
        for block in self.file.blocks().filter(|block| &*block.kind == "individual") {
            if let (Some(name), Some(value)) = (&block.label, block.get(&parameter.name)) {
                self.number(value, limits, Some(parameter), Holders::Only(name.to_string()));
                individuals.push(name.to_string());
            }
        }
        if let Some(default) = &parameter.default {
            self.number(default, limits, Some(parameter), Holders::AllBut(individuals));
        }
    }

    /// Notes `expr` if it is a number, or else the numbers in it, which must be a constant.
    fn number(&mut self, expr: &Expr, limits: Limits, of: Option<&Parameter>, holders: Holders) {
        expr.visit(&mut |part| {
            let ExprKind::Number { value, unit } = part.kind else { return };
            self.found.entry(part.span).or_insert_with(|| Literal {
                span: part.span,
                value,
                unit,
                limits: if std::ptr::eq(part, expr) { limits } else { UNLIMITED },
                condition: self.condition.clone(),
                parameter: of.map(|parameter| parameter.name.to_string()),
                holders: holders.clone(),
            });
        });
    }
}
