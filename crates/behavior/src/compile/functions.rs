//! The built-in names, which any vocabulary has.

use super::Checked;
use super::calls::{Named, Site};
use super::compiler::Compiler;
use super::controls::PLAIN;
use super::expressions::dimension_of;
use super::names::Scope;
use super::terms::{Code, Value};
use crate::ast::{Argument, Expr, ExprKind};
use crate::runtime::program::Term;
use crate::{Diagnostic, Dimension, Span, Type};

/// Each with the names of its arguments.
pub(super) const FUNCTIONS: &[(&str, &[&str])] = &[
    ("abs", &["x"]),
    ("ago", &["x", "window"]),
    ("average", &["x", "window"]),
    ("bell", &["x", "middle", "width"]),
    ("change", &["x", "window"]),
    ("clamp", &["x", "low", "high"]),
    ("curve", &["x", "x1", "y1", "x2", "y2", "..."]),
    ("degree", &["condition"]),
    ("doing", &["action"]),
    ("exp", &["x"]),
    ("held_for", &["condition"]),
    ("highest", &["x", "window"]),
    ("if", &["condition", "then", "otherwise"]),
    ("known", &["x"]),
    ("ln", &["x"]),
    ("logistic", &["x", "middle", "width"]),
    ("lowest", &["x", "window"]),
    ("matches", &["condition", "threshold"]),
    ("max", &["a", "b"]),
    ("min", &["a", "b"]),
    ("none", &[]),
    ("placeholder", &["text", "returns"]),
    ("pow", &["base", "exponent"]),
    ("ramp", &["x", "from", "to"]),
    ("round", &["x"]),
    ("sqrt", &["x"]),
    ("time_in_action", &[]),
];

impl<'a> Compiler<'a> {
    pub(super) fn function(
        &mut self,
        name: &str,
        arguments: &'a [Argument],
        span: Span,
        hint: Option<&Type>,
        scope: &Scope<'_>,
    ) -> Checked<Value> {
        let Some((_, parameters)) = FUNCTIONS.iter().find(|function| function.0 == name) else {
            return Err(self.unknown_name(name, span, hint, scope));
        };
        if name == "placeholder" {
            return self.placeholder_value(
                &Named::new("placeholder", parameters, arguments, span)?,
                hint,
                scope,
            );
        }
        let misused = || {
            Diagnostic::error(span, format!("wrong arguments for `{name}`")).with_help(
                match parameters {
                    [] => "it takes none".into(),
                    _ => format!("write `{name}({})`, without names", parameters.join(", ")),
                },
            )
        };
        if arguments.iter().any(|argument| argument.name.is_some()) {
            return Err(misused());
        }
        let given: Vec<&'a Expr> = arguments.iter().map(|argument| &argument.value).collect();
        let (code, ty) = match (name, given.as_slice()) {
            ("none", []) => match hint {
                Some(ty) if *ty != Type::Bool => (self.number(f64::NAN), ty.clone()),
                _ => {
                    let message = "`none` can only stand for an entity, a number or a choice";
                    return Err(Diagnostic::error(span, message));
                }
            },
            ("known", [x]) => {
                let x = self.expr(x, None, scope)?.code;
                (self.map(|x| f64::from(!x.is_nan()), x), Type::Bool)
            }
            ("abs", [x]) => {
                let (x, dimension) = self.quantity(x, scope)?;
                (self.map(f64::abs, x), Type::Number(dimension))
            }
            ("exp" | "ln", [x]) => {
                let x = self.typed(x, &PLAIN, scope)?;
                (self.map(if name == "exp" { libm::exp } else { libm::log }, x), PLAIN)
            }
            ("round", [x]) => {
                let x = self.typed(x, &PLAIN, scope)?;
                (self.map(f64::round, x), PLAIN)
            }
            ("sqrt", [x]) => {
                let (x, dimension) = self.quantity(x, scope)?;
                (self.map(f64::sqrt, x), raised(dimension, Some(0.5), span)?)
            }
            ("pow", [base, exponent]) => {
                let (base, dimension) = self.quantity(base, scope)?;
                // The type may not depend on what a caller passes, so only a written number counts.
                let written = match exponent.kind {
                    ExprKind::Number { value, unit } => Some(unit.to_runtime(value)),
                    _ => None,
                };
                let exponent = self.typed(exponent, &PLAIN, scope)?;
                (self.map2(power, base, exponent), raised(dimension, written, span)?)
            }
            ("min" | "max", [first, second, rest @ ..]) => {
                let function = if name == "min" { least } else { greatest };
                let (first, second, ty) = self.alike([first, second], None, scope)?;
                dimension_of(span, &ty)?;
                let mut code = self.map2(function, first, second);
                for next in rest {
                    let next = self.typed(next, &ty, scope)?;
                    code = self.map2(function, code, next);
                }
                (code, ty)
            }
            ("clamp", [x, low, high]) => {
                let (x, low, ty) = self.alike([x, low], None, scope)?;
                dimension_of(span, &ty)?;
                let high = self.typed(high, &ty, scope)?;
                let at_least_low = self.map2(greatest, x, low);
                (self.map2(least, at_least_low, high), ty)
            }
            ("if", [condition, then, otherwise]) => {
                let condition = self.typed(condition, &Type::Bool, scope)?;
                let (then, otherwise, ty) = self.alike([then, otherwise], hint, scope)?;
                (self.choose(condition, then, otherwise), ty)
            }
            ("ramp" | "logistic" | "bell", &[x, first, second]) => {
                (self.response(name, [x, first, second], span, scope)?, PLAIN)
            }
            ("curve", [x, points @ ..]) if points.len() >= 4 && points.len() % 2 == 0 => {
                self.curve(x, points, scope)?
            }
            ("ago" | "change" | "average" | "lowest" | "highest", &[x, length]) => {
                return self.window(name, [x, length], scope);
            }
            ("held_for", [condition]) => return self.held_for(condition, scope),
            ("degree", [condition]) => {
                let condition = self.typed(condition, &Type::Bool, scope)?;
                (self.degree(condition), PLAIN)
            }
            ("matches", [condition, threshold]) => {
                (self.matches(condition, threshold, scope)?, Type::Bool)
            }
            ("doing", [action]) => {
                self.recall_last_action(name, span)?;
                (self.doing(action, scope)?, Type::Bool)
            }
            ("time_in_action", []) => {
                self.recall_last_action(name, span)?;
                if self.program.recall.since.is_none() {
                    self.program.recall.since = Some(self.new_slot(f64::NAN));
                }
                (self.varying(Term::TimeInAction, &[]), Type::Number(Dimension::TIME))
            }
            _ => return Err(misused()),
        };
        Ok(Value { code, ty })
    }

    fn recall_last_action(&mut self, name: &str, span: Span) -> Checked<()> {
        self.need_entity(name, span)?;
        if self.program.recall.last_action.is_none() {
            self.program.recall.last_action = Some(self.new_slot(0.0));
        }
        Ok(())
    }

    fn doing(&mut self, action: &'a Expr, scope: &Scope<'_>) -> Checked<Code> {
        let (name, arguments) = action.as_call().unwrap_or(("", &[]));
        let Some(id) = self.vocabulary.find_action(name) else {
            let actions = self.vocabulary.actions().map(|(_, word)| &*word.name);
            let error = Diagnostic::error(action.span, "`doing` needs an action of the vocabulary");
            return Err(error.suggesting(name, actions));
        };
        let word = self.vocabulary.action_word(id);
        let site = Site::new(&word.name, &word.parameters, arguments, action.span)?;
        let mut codes = Vec::with_capacity(word.parameters.len());
        for (index, parameter) in word.parameters.iter().enumerate() {
            let Some(given) = site.given(index) else {
                codes.push(self.varying(Term::Constant(f64::NAN), &[]));
                continue;
            };
            let code = self.typed(given, &parameter.ty, scope)?;
            if !code.is_fixed {
                return Err(Diagnostic::error(
                    given.span,
                    "`doing` cannot match an argument that changes",
                )
                .with_help("give a constant or a parameter, or leave the argument out"));
            }
            codes.push(self.for_host(code, parameter, given.span)?);
        }
        let pattern = self.arguments(&codes).operands;
        Ok(self.varying(Term::Doing(id, pattern), &codes))
    }
}

fn raised(dimension: Dimension, exponent: Option<f64>, span: Span) -> Checked<Type> {
    if dimension == Dimension::NONE {
        return Ok(PLAIN);
    }
    exponent.and_then(|exponent| dimension.power(exponent)).map(Type::Number).ok_or_else(|| {
        let unit = dimension.unit();
        Diagnostic::error(span, format!("this power of {} has no unit", dimension.describe()))
            .with_help(format!("divide by `1 {unit}` first, to get a plain number"))
    })
}

// Unlike the usual functions, these three give unknown for any unknown input.

fn least(a: f64, b: f64) -> f64 {
    if a < b || a.is_nan() { a } else { b }
}

fn greatest(a: f64, b: f64) -> f64 {
    if a > b || a.is_nan() { a } else { b }
}

fn power(base: f64, exponent: f64) -> f64 {
    if base.is_nan() || exponent.is_nan() { f64::NAN } else { libm::pow(base, exponent) }
}
