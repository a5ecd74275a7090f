//! The values of expressions.

use std::cell::Cell;
use std::rc::Rc;

use drillmaster_behavior::ast::*;
use drillmaster_behavior::{Status, Unit};

use super::Interpreter;

/// What the generated names stand for.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    /// The expression passed for the parameter `v`, and the scope to read it in.
    pub(super) v: Option<(&'a Expr, Rc<Scope<'a>>)>,
    /// A network's local, or else the blackboard's variable.
    pub(super) k: Rc<Cell<f64>>,
    pub(super) blackboard_k: Rc<Cell<f64>>,
    /// An option's candidate, or else 0.
    pub(super) it: Rc<Cell<f64>>,
    /// In a transition, the state's result and the time in it.
    pub(super) state: Option<(Status, f64)>,
}

impl<'a> Scope<'a> {
    pub(super) fn entry() -> Self {
        let k = Rc::<Cell<f64>>::default();
        Self { v: None, blackboard_k: k.clone(), k, it: Rc::default(), state: None }
    }

    pub(super) fn called_with(&self, v: &'a Expr) -> Self {
        Self {
            v: Some((v, self.clone().into())),
            k: self.blackboard_k.clone(),
            it: Rc::default(),
            ..self.clone()
        }
    }

    /// An action's argument is a number, the parameter, or something that holds an observation.
    pub(super) fn is_constant(&self, expr: &Expr) -> bool {
        match expr.as_name() {
            Some("v") => {
                self.v.as_ref().is_none_or(|(argument, outer)| outer.is_constant(argument))
            }
            _ => matches!(expr.kind, ExprKind::Number { .. }),
        }
    }
}

impl Interpreter<'_> {
    pub(super) fn variable<'s>(&'s self, name: &str, scope: &'s Scope<'_>) -> &'s Cell<f64> {
        if name == "n" { &self.n } else { &scope.k }
    }

    pub(super) fn value(&self, expr: &Expr, scope: &Scope<'_>) -> f64 {
        let value = |expr| self.value(expr, scope);
        match &expr.kind {
            ExprKind::Number { value, unit }
                if [Unit::NONE, Unit::parse("s").unwrap()].contains(unit) =>
            {
                *value
            }
            ExprKind::Bool(value) => f64::from(*value),
            ExprKind::Number { .. } | ExprKind::Text(_) => panic!("{expr} is not generated"),
            ExprKind::Unary { operator: UnaryOperator::Negate, operand } => -value(operand),
            ExprKind::Unary { operator: UnaryOperator::Not, operand } => {
                f64::from(value(operand) != 1.0)
            }
            ExprKind::Binary { operator, left, right } => {
                operate(operator.symbol(), value(left), value(right))
            }
            ExprKind::Call { name, arguments } => match (&**name, &arguments[..]) {
                ("v", []) => {
                    scope.v.as_ref().map_or(1.0, |(argument, outer)| self.value(argument, outer))
                }
                ("n" | "k", []) => self.variable(name, scope).get(),
                ("it", []) => scope.it.get(),
                ("g", []) => self.gauge,
                ("alert", []) => f64::from(self.is_alert),
                ("succeeded", []) => f64::from(scope.state.unwrap().0 == Status::Success),
                ("failed", []) => f64::from(scope.state.unwrap().0 == Status::Failure),
                ("done", []) => f64::from(scope.state.unwrap().0 != Status::Running),
                ("time_in_state", []) => scope.state.unwrap().1,
                ("known", [x]) => f64::from(!value(&x.value).is_nan()),
                ("if", [test, then, otherwise]) => {
                    value(if value(&test.value) == 1.0 { &then.value } else { &otherwise.value })
                }
                ("time_in_action", []) => {
                    self.last.map_or(0.0, |last| self.script.tick as f64 - last.2)
                }
                ("doing", [action]) => {
                    let (name, arguments) = action.value.as_call().unwrap();
                    let wanted = arguments.first().map(|argument| value(&argument.value));
                    f64::from(self.last.is_some_and(|last| {
                        last.0 == name && (wanted.is_none() || wanted == last.1)
                    }))
                }
                _ => self.script.observation(name),
            },
        }
    }
}

fn operate(symbol: &str, left: f64, right: f64) -> f64 {
    f64::from(match symbol {
        "+" => return left + right,
        "-" => return left - right,
        "*" => return left * right,
        "/" => return left / right,
        "and" => left == 1.0 && right == 1.0,
        "or" => left == 1.0 || right == 1.0,
        _ if left.is_nan() || right.is_nan() => false,
        "!=" => left != right,
        _ if left < right => symbol.contains('<'),
        _ if left > right => symbol.contains('>'),
        _ => symbol.contains('='),
    })
}
