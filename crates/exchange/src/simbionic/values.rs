//! From scripts to expressions and nodes. Only the part that cannot be said becomes a placeholder.

use std::collections::BTreeSet;

use drillmaster_behavior::Unit;
use drillmaster_behavior::ast::{Argument, BinaryOperator, Expr, ExprKind, UnaryOperator};

use super::Translator;
use super::project::{Category, Function, Kind, find, function};
use super::script::{Form, Script};

type Value = (Expr, Kind);

pub(super) fn placeholder(text: &str) -> Expr {
    call("placeholder", [Expr::text(text)])
}

pub(super) fn call(name: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::call(name, arguments.into_iter().map(Argument::positional).collect())
}

fn number(value: f64) -> Value {
    (
        Expr::number(value, Unit::NONE),
        if value.fract() == 0.0 { Kind::Integer } else { Kind::Float },
    )
}

fn is_numeric(kind: Kind) -> bool {
    matches!(kind, Kind::Integer | Kind::Float | Kind::Object | Kind::Open)
}

/// `None` where JavaScript would make text of a number, or the like.
fn converted((expr, kind): Value, wanted: Kind) -> Option<Expr> {
    Some(match (kind, wanted) {
        _ if kind == wanted || kind == Kind::Open => expr,
        (Kind::Null, Kind::Bool) => Expr::bool(false),
        (Kind::Bool, Kind::Object) => call("if", [expr, number(1.0).0, number(0.0).0]),
        (Kind::Object | Kind::Integer | Kind::Float, Kind::Bool) => {
            Expr::binary(BinaryOperator::NotEqual, expr, number(0.0).0)
        }
        (Kind::Bool, _) | (_, Kind::Bool) => return None,
        (Kind::Float, Kind::Integer) => call("truncated", [expr]),
        (Kind::Text, Kind::Integer | Kind::Float) | (Kind::Integer | Kind::Float, Kind::Text) => {
            return None;
        }
        _ => expr,
    })
}

impl<'a> Translator<'a> {
    pub(super) fn typed(&mut self, script: &Script<'_>, wanted: Kind) -> Expr {
        self.value(script)
            .and_then(|it| converted(it, wanted))
            .unwrap_or_else(|| placeholder(script.text))
    }

    fn open(&mut self, script: &Script<'_>) -> Value {
        self.value(script).unwrap_or_else(|| (placeholder(script.text), Kind::Open))
    }

    fn numeric(&mut self, script: &Script<'_>) -> Option<Value> {
        Some(self.open(script)).filter(|value| is_numeric(value.1))
    }

    /// The name of the feature that stands for a string.
    pub(super) fn text(&mut self, text: &str) -> Expr {
        let short: String = text.chars().take(40).collect();
        let name = self.texts.entry(text.to_owned()).or_insert_with(|| {
            let short = if short.contains(char::is_alphanumeric) { &short } else { "text" };
            self.names.claim_beside(short, &self.local_names)
        });
        Expr::name(name.as_str())
    }

    fn value(&mut self, script: &Script<'_>) -> Option<Value> {
        match &script.form {
            Form::Number(value) => Some(number(*value)),
            Form::Text(text) => Some((self.text(text), Kind::Text)),
            Form::Name(truth @ ("true" | "false")) => {
                Some((Expr::bool(*truth == "true"), Kind::Bool))
            }
            Form::Name("null" | "undefined") => Some((Expr::name("none"), Kind::Null)),
            Form::Name(name) => {
                let found = self
                    .variable(name)
                    .or_else(|| find(&self.project.constants, name).map(|it| it.1.clone()));
                found.map(|it| (Expr::name(it.name), it.kind))
            }
            Form::Member(owner, "PI") if owner.text == "Math" => Some(number(std::f64::consts::PI)),
            Form::Call(callee, arguments) => self.call(callee, arguments),
            Form::Unary("!", operand) => {
                Some((Expr::unary(UnaryOperator::Not, self.typed(operand, Kind::Bool)), Kind::Bool))
            }
            Form::Unary("+", operand) => self.numeric(operand),
            Form::Unary(_, operand) => Some(match self.numeric(operand)? {
                (Expr { kind: ExprKind::Number { value, .. }, .. }, _) => number(0.0 - value),
                (expr, kind) => (
                    Expr::unary(UnaryOperator::Negate, expr),
                    if kind == Kind::Integer { kind } else { Kind::Float },
                ),
            }),
            Form::Binary(operator, sides) => self.binary(operator, &sides[0], &sides[1]),
            Form::Conditional(parts) => self.conditional(&parts[..]),
            Form::Member(..) | Form::Assignment(_) | Form::Other => None,
        }
    }

    fn conditional(&mut self, parts: &[Script<'_>]) -> Option<Value> {
        let [condition, yes, no] = parts else { return None };
        let (yes, no) = (self.open(yes), self.open(no));
        let kind = match (yes.1, no.1) {
            (Kind::Open | Kind::Null, Kind::Open | Kind::Null) => return None,
            (Kind::Open | Kind::Null, kind) | (kind, Kind::Open | Kind::Null) => kind,
            (Kind::Integer, Kind::Float) => Kind::Float,
            (kind, _) => kind,
        };
        Some((
            call(
                "if",
                [self.typed(condition, Kind::Bool), converted(yes, kind)?, converted(no, kind)?],
            ),
            kind,
        ))
    }

    fn binary(&mut self, symbol: &str, left: &Script<'_>, right: &Script<'_>) -> Option<Value> {
        use BinaryOperator::*;
        match symbol {
            "==" | "===" => return self.equality(Equal, left, right),
            "!=" | "!==" => return self.equality(NotEqual, left, right),
            "&&" | "||" => {
                let (left, right) = (self.typed(left, Kind::Bool), self.typed(right, Kind::Bool));
                return Some((
                    Expr::binary(if symbol == "&&" { And } else { Or }, left, right),
                    Kind::Bool,
                ));
            }
            _ => {}
        }
        let ((left, first), (right, second)) = (self.numeric(left)?, self.numeric(right)?);
        let is_whole = first == Kind::Integer && second == Kind::Integer && symbol != "/";
        let kind = if is_whole { Kind::Integer } else { Kind::Float };
        Some(match BinaryOperator::ALL.into_iter().find(|it| it.symbol() == symbol) {
            Some(operator) => (
                Expr::binary(operator, left, right),
                if operator.is_comparison() { Kind::Bool } else { kind },
            ),
            None => (call("remainder", [left, right]), kind),
        })
    }

    fn equality(
        &mut self,
        operator: BinaryOperator,
        left: &Script<'_>,
        right: &Script<'_>,
    ) -> Option<Value> {
        for (holder, other) in [(left, right), (right, left)] {
            if let Some(category) = self.category(holder.text) {
                let value = descriptor(category, other)?;
                return Some((
                    Expr::binary(operator, Expr::name(category.name.as_str()), value),
                    Kind::Bool,
                ));
            }
        }
        let (left, right) = (self.open(left), self.open(right));
        let expr = match (left.1, right.1) {
            (Kind::Null, Kind::Null) => return None,
            (Kind::Null, _) | (_, Kind::Null) => {
                let known = call("known", [if left.1 == Kind::Null { right.0 } else { left.0 }]);
                if operator == BinaryOperator::Equal {
                    Expr::unary(UnaryOperator::Not, known)
                } else {
                    known
                }
            }
            (first, second) => {
                let kind = [Kind::Bool, Kind::Text]
                    .into_iter()
                    .find(|it| [first, second].contains(it))
                    .unwrap_or(Kind::Float);
                let (left, right) = (converted(left, kind)?, converted(right, kind)?);
                // Ours is false for what is unknown, and JavaScript's true for null.
                match operator == BinaryOperator::NotEqual
                    && (kind == Kind::Text || [first, second].contains(&Kind::Object))
                {
                    true => Expr::unary(
                        UnaryOperator::Not,
                        Expr::binary(BinaryOperator::Equal, left, right),
                    ),
                    false => Expr::binary(operator, left, right),
                }
            }
        };
        Some((expr, Kind::Bool))
    }

    fn call(&mut self, callee: &Script<'_>, arguments: &[Script<'_>]) -> Option<Value> {
        match (&callee.form, arguments) {
            (Form::Name("IsDone"), []) => Some((self.done.clone()?, Kind::Bool)),
            (Form::Name("If"), _) => self.conditional(arguments),
            (Form::Name(name), _) => {
                let (_, predicate) = function(&self.project.predicates, name)?;
                Some((self.invocation(predicate, arguments)?, predicate.result))
            }
            (Form::Member(owner, "equals"), [other]) => {
                let is_plain = self.category(owner.text).is_some()
                    || self.value(owner).is_some_and(|it| it.1 != Kind::Object);
                is_plain.then(|| self.equality(BinaryOperator::Equal, owner, other))?
            }
            (Form::Member(owner, method), _) if owner.text == "Math" => {
                let values =
                    arguments.iter().map(|it| self.numeric(it)).collect::<Option<Vec<_>>>()?;
                let is_whole = values.iter().all(|it| it.1 == Kind::Integer);
                let (name, is_whole) = match (*method, values.len()) {
                    ("abs", 1) | ("min" | "max", 2..=16) => (*method, is_whole),
                    ("sqrt" | "exp", 1) | ("pow", 2) => (*method, false),
                    ("log", 1) => ("ln", false),
                    ("floor", 1) => ("floor", true),
                    _ => return None,
                };
                Some((
                    call(name, values.into_iter().map(|it| it.0)),
                    if is_whole { Kind::Integer } else { Kind::Float },
                ))
            }
            _ => None,
        }
    }

    /// Arguments are not cast, so a fraction reaches even a parameter that is an integer.
    pub(super) fn invocation(
        &mut self,
        callee: &Function<'_>,
        arguments: &[Script<'_>],
    ) -> Option<Expr> {
        let kinds = callee
            .parameters
            .iter()
            .map(|it| if it.kind == Kind::Integer { Kind::Float } else { it.kind });
        (kinds.len() == arguments.len()).then(|| {
            call(&callee.name, kinds.zip(arguments).map(|(kind, it)| self.typed(it, kind)))
        })
    }

    /// What `set` is to do; `None` if there is no such variable.
    pub(super) fn assignment(&mut self, target: &str, value: &Script<'_>) -> Option<String> {
        let (name, value) = match self.category(target) {
            Some(category) => (
                category.name.clone(),
                descriptor(category, value).unwrap_or_else(|| placeholder(value.text)),
            ),
            None => {
                let variable = self.variable(target)?;
                let parameter = find(&self.project.behaviors[self.behavior].parameters, target);
                self.copied.extend(parameter.map(|(index, _)| (self.behavior, index)));
                (variable.name, self.typed(value, variable.kind))
            }
        };
        self.used.insert(name.clone());
        Some(format!("set {name} = {}", self.written(&value)))
    }

    fn category(&self, global: &str) -> Option<&'a Category<'a>> {
        self.project.categories.iter().find(|category| category.is_held_by(global))
    }

    /// Whether an expression may come to something else while a behavior that was given it runs.
    pub(super) fn can_change(&self, expr: &Expr) -> bool {
        let mut names = BTreeSet::new();
        expr.visit(&mut |part| names.extend(part.as_call().map(|call| call.0)));
        let project = self.project;
        let changing = project
            .globals
            .iter()
            .map(|it| &it.name)
            .chain(project.predicates.iter().map(|it| &it.name));
        names.contains("placeholder")
            || changing
                .chain(project.categories.iter().map(|it| &it.name))
                .any(|it| names.contains(it.as_str()))
    }
}

fn descriptor(category: &Category<'_>, script: &Script<'_>) -> Option<Expr> {
    let Form::Text(text) = &script.form else { return None };
    category.value(text).map(Expr::name)
}
