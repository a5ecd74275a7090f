//! A plain interpreter that walks the syntax tree, against which the compiled runtime is checked.
//! It shares nothing with the compiler, and covers what `random` generates.

use std::collections::BTreeMap;

use drillmaster_behavior::ast::*;
use drillmaster_behavior::{Status, Unit};

use crate::support::Script;

/// The expression passed for a subtree's parameter `v`, and the scope to read it in.
struct Scope<'a>(Option<(&'a Expr, &'a Scope<'a>)>);

pub(crate) struct Interpreter<'a> {
    file: &'a File,
    pub(crate) script: Script,
    /// The child indices that lead to the running action.
    running: Option<(Vec<usize>, &'a str)>,
    variables: BTreeMap<&'a str, f64>,
    /// The last action, its constant argument, and since when.
    last: Option<(&'a str, Option<f64>, f64)>,
}

impl<'a> Interpreter<'a> {
    pub(crate) fn new(file: &'a File, script: Script) -> Self {
        Self { file, script, running: None, variables: [("n", 0.0)].into(), last: None }
    }

    pub(crate) fn tick(&mut self) -> String {
        let resume = self.running.take().map(|(path, _)| path);
        let root = &self.file.trees().next().unwrap().root;
        let status = self.node(root, resume.as_deref(), &Scope(None));
        self.script.end_tick(status)
    }

    pub(crate) fn halt(&mut self) {
        if let Some((_, action)) = self.running.take() {
            self.script.log.push(format!("-{action}"));
        }
    }

    fn node(&mut self, node: &'a Node, resume: Option<&[usize]>, scope: &Scope<'_>) -> Status {
        match &node.kind {
            NodeKind::Composite { kind, children } => {
                let goes_on =
                    if *kind == Composite::Sequence { Status::Success } else { Status::Failure };
                let mut below = resume.map(|path| &path[1..]);
                for (index, child) in
                    children.iter().enumerate().skip(resume.map_or(0, |path| path[0]))
                {
                    let status = self.node(child, below.take(), scope);
                    if let Some((path, _)) = &mut self.running {
                        path.insert(0, index);
                    }
                    if status != goes_on {
                        return status;
                    }
                }
                goes_on
            }
            NodeKind::Control { .. } | NodeKind::Network { .. } | NodeKind::State { .. } => {
                panic!("{node} is not generated")
            }
            NodeKind::Set { variable, value } => {
                self.variables.insert(variable, self.value(value, scope));
                Status::Success
            }
            NodeKind::Leaf(expr) => match expr.as_call() {
                Some((name @ ("a" | "b" | "c" | "say"), arguments)) => self.action(
                    name,
                    arguments.first().map(|first| &first.value),
                    resume.is_none(),
                    scope,
                ),
                Some((name @ ("middle" | "inner"), [argument])) => self.node(
                    &self.file.tree(name).unwrap().root,
                    resume,
                    &Scope(Some((&argument.value, scope))),
                ),
                _ if self.value(expr, scope) == 1.0 => Status::Success,
                _ => Status::Failure,
            },
        }
    }

    fn action(
        &mut self,
        name: &'a str,
        argument: Option<&Expr>,
        starting: bool,
        scope: &Scope<'_>,
    ) -> Status {
        let constant = argument.filter(|argument| is_constant(argument, scope));
        let constant = constant.map(|constant| self.value(constant, scope));
        if starting && self.last.is_none_or(|last| (last.0, last.1) != (name, constant)) {
            self.last = Some((name, constant, self.script.tick as f64));
        }
        let value = argument.map(|argument| self.value(argument, scope));
        let status = self.script.perform(name, value.as_slice(), if starting { "+" } else { "" });
        self.running = (status == Status::Running).then(|| (Vec::new(), name));
        status
    }

    fn value(&self, expr: &Expr, scope: &Scope<'_>) -> f64 {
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
                ("v", []) => scope.0.map_or(1.0, |(argument, outer)| self.value(argument, outer)),
                ("n", []) => self.variables["n"],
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

/// An action's argument is a number, the parameter, or something that holds an observation.
fn is_constant(expr: &Expr, scope: &Scope<'_>) -> bool {
    match expr.as_name() {
        Some("v") => scope.0.is_none_or(|(argument, outer)| is_constant(argument, outer)),
        _ => matches!(expr.kind, ExprKind::Number { .. }),
    }
}
