//! The types and units of expressions.

use super::Checked;
use super::compiler::Compiler;
use super::names::{Definition, Meaning, Scope};
use super::terms::{Code, Value};
use crate::ast::{Argument, BinaryOperator, Expr, ExprKind, UnaryOperator};
use crate::runtime::program::{Slot, Term};
use crate::{Diagnostic, Dimension, Span, Type, Unit};

impl<'a> Compiler<'a> {
    /// Compiles an expression of any type. `hint` gives a meaning to choices and `none`.
    pub(super) fn expr(
        &mut self,
        expr: &'a Expr,
        hint: Option<&Type>,
        scope: &Scope<'_>,
    ) -> Checked<Value> {
        let value = self.nested(expr.span, |compiler| match &expr.kind {
            ExprKind::Number { value, unit } => {
                let value = unit.to_runtime(*value);
                if !value.is_finite() {
                    return Err(Diagnostic::error(expr.span, "this number is too large"));
                }
                Ok(Value { code: compiler.number(value), ty: Type::Number(unit.dimension()) })
            }
            ExprKind::Bool(value) => {
                Ok(Value { code: compiler.number(f64::from(*value)), ty: Type::Bool })
            }
            ExprKind::Text(_) => {
                let wanted = hint.map_or("a value".into(), Type::describe);
                Err(Diagnostic::error(expr.span, format!("expected {wanted}, found text"))
                    .with_help("remove the quotation marks"))
            }
            ExprKind::Call { name, arguments } => {
                compiler.call(name, arguments, expr.span, hint, scope)
            }
            ExprKind::Unary { operator: UnaryOperator::Not, operand } => {
                let operand = compiler.typed(operand, &Type::Bool, scope)?;
                Ok(Value { code: compiler.not(operand), ty: Type::Bool })
            }
            ExprKind::Unary { operator: UnaryOperator::Negate, operand } => {
                let (operand, dimension) = compiler.quantity(operand, scope)?;
                Ok(Value {
                    code: compiler.map(|value| -value, operand),
                    ty: Type::Number(dimension),
                })
            }
            ExprKind::Binary { operator, left, right } => {
                compiler.binary(*operator, left, right, expr.span, scope)
            }
        })?;
        self.within_limits(expr.span, value.code.size, value.code.depth)?;
        Ok(value)
    }

    /// Compiles an expression that must have the type `expected`.
    pub(super) fn typed(
        &mut self,
        expr: &'a Expr,
        expected: &Type,
        scope: &Scope<'_>,
    ) -> Checked<Code> {
        let value = self.expr(expr, Some(expected), scope)?;
        if value.ty == *expected {
            Ok(value.code)
        } else {
            Err(mismatch(expr, expected, &value.ty))
        }
    }

    /// Compiles an expression that must be a number, in any unit.
    pub(super) fn quantity(
        &mut self,
        expr: &'a Expr,
        scope: &Scope<'_>,
    ) -> Checked<(Code, Dimension)> {
        let value = self.expr(expr, None, scope)?;
        Ok((value.code, dimension_of(expr.span, &value.ty)?))
    }

    /// Compiles two expressions that must have one type. A literal takes it from the other side,
    /// so that in `30 < distance` it is the 30 that is at fault.
    pub(super) fn alike(
        &mut self,
        [first, second]: [&'a Expr; 2],
        hint: Option<&Type>,
        scope: &Scope<'_>,
    ) -> Checked<(Code, Code, Type)> {
        if self.literalness(first, scope) > self.literalness(second, scope) {
            let Value { code, ty } = self.expr(second, hint, scope)?;
            Ok((self.typed(first, &ty, scope)?, code, ty))
        } else {
            let Value { code, ty } = self.expr(first, hint, scope)?;
            Ok((code, self.typed(second, &ty, scope)?, ty))
        }
    }

    /// How much an expression depends on its surroundings for its type.
    fn literalness(&self, expr: &Expr, scope: &Scope<'_>) -> u8 {
        match (&expr.kind, expr.as_name()) {
            (ExprKind::Number { unit, .. }, _) => 1 + u8::from(*unit == Unit::NONE),
            (ExprKind::Call { name, .. }, _) if &**name == "placeholder" => 3,
            (_, Some(name)) => match self.meaning(name, true, scope) {
                Meaning::Other if name == "time_in_action" => 0,
                Meaning::Other | Meaning::Action(_) | Meaning::Defined(Definition::Tree(_)) => 3,
                _ => 0,
            },
            _ => 0,
        }
    }

    fn binary(
        &mut self,
        operator: BinaryOperator,
        left: &'a Expr,
        right: &'a Expr,
        span: Span,
        scope: &Scope<'_>,
    ) -> Checked<Value> {
        use BinaryOperator::*;
        let (left, right, ty) = match operator {
            Is => return self.membership(left, right, scope),
            And | Or => {
                let left = self.typed(left, &Type::Bool, scope)?;
                (left, self.typed(right, &Type::Bool, scope)?, Type::Bool)
            }
            Multiply | Divide => {
                let (left, first) = self.quantity(left, scope)?;
                let (right, second) = self.quantity(right, scope)?;
                let second = second.power(if operator == Divide { -1.0 } else { 1.0 });
                let product = second.and_then(|second| first.times(second));
                let error = || Diagnostic::error(span, "the unit of this has a power above 9");
                (left, right, Type::Number(product.ok_or_else(error)?))
            }
            _ => {
                let is_none = |side: &Expr| side.as_name() == Some("none");
                let has_none = is_none(left) || is_none(right);
                let (left, right, ty) = self.alike([left, right], None, scope)?;
                let is_unknown = |code| self.as_constant(code).is_some_and(f64::is_nan);
                if has_none && operator.is_comparison() && (is_unknown(left) || is_unknown(right)) {
                    return Err(Diagnostic::error(span, "a comparison with `none` is never true")
                        .with_help("write `known(value)` or `not known(value)`"));
                }
                if !matches!(operator, Equal | NotEqual) {
                    dimension_of(span, &ty)?;
                }
                (left, right, if operator.is_comparison() { Type::Bool } else { ty })
            }
        };
        Ok(Value { code: self.operate(operator, left, right), ty })
    }

    fn call(
        &mut self,
        name: &'a str,
        arguments: &'a [Argument],
        span: Span,
        hint: Option<&Type>,
        scope: &Scope<'_>,
    ) -> Checked<Value> {
        let meaning = self.meaning(name, arguments.is_empty(), scope);
        if let Some(ty @ Type::Choice(names)) = hint
            && let Some(index) = names.iter().position(|choice| &**choice == name)
            && arguments.is_empty()
            && !matches!(&meaning, Meaning::Parameter(value) if value.ty == *ty)
        {
            return Ok(Value { code: self.number(index as f64), ty: ty.clone() });
        }
        match meaning {
            Meaning::Parameter(value) => Ok(value),
            Meaning::Defined(Definition::Variable(variable, index)) => {
                let slot = self.need_entity(name, span)? + index;
                Ok(Value { code: self.load(slot, false), ty: variable.ty.clone() })
            }
            Meaning::Defined(Definition::Feature(feature)) => {
                let inner = self.bind_definition(
                    &feature.name,
                    &feature.parameters,
                    arguments,
                    span,
                    scope,
                )?;
                self.inline(&feature.name, span, |compiler| {
                    compiler.expr(&feature.value, None, &inner)
                })
            }
            Meaning::Defined(Definition::Model(model)) => {
                self.model_call(model, arguments, span, scope)
            }
            Meaning::Observation(id) => {
                let word = self.vocabulary.observation_word(id);
                let codes = self.bind_word(word, arguments, span, scope)?;
                let term = Term::Observe(id, self.arguments(&codes));
                let ty = self.vocabulary.observation_type(id).clone();
                Ok(Value { code: self.varying(term, &codes), ty })
            }
            Meaning::Action(_) => {
                Err(Diagnostic::error(span, format!("`{name}` is an action, not a value"))
                    .with_help(format!("make it a node of its own, or ask `doing({name})`")))
            }
            Meaning::Defined(Definition::Tree(_)) => {
                Err(Diagnostic::error(span, format!("`{name}` is a tree, not a value"))
                    .with_help("make it a node of its own"))
            }
            Meaning::Other => self.function(name, arguments, span, hint, scope),
        }
    }

    /// The first word of the blackboard, unless this is an expression outside any behavior.
    pub(super) fn need_entity(&self, name: &str, span: Span) -> Checked<Slot> {
        let error = || Diagnostic::error(span, format!("`{name}` can only be used in a behavior"));
        self.first_variable.ok_or_else(error)
    }
}

pub(super) fn dimension_of(span: Span, ty: &Type) -> Checked<Dimension> {
    match ty {
        Type::Number(dimension) => Ok(*dimension),
        _ => Err(Diagnostic::error(span, format!("expected a number, found {}", ty.describe()))),
    }
}

#[cold]
fn mismatch(expr: &Expr, expected: &Type, found: &Type) -> Diagnostic {
    let message = format!("expected {}, found {}", expected.describe(), found.describe());
    let error = Diagnostic::error(expr.span, message);
    match (expected, &expr.kind) {
        (Type::Number(dimension), ExprKind::Number { value, unit }) => {
            let fault = if *unit == Unit::NONE { "missing" } else { "wrong" };
            let mended = Expr::number(*value, *dimension);
            error.with_help(format!("the unit is {fault}; write, for example, `{mended}`"))
        }
        (Type::Number(_), _) if matches!(found, Type::Number(_)) => {
            error.with_help("the units do not agree")
        }
        (Type::Bool, _) if matches!(found, Type::Number(_)) => {
            error.with_help("compare it with something, using `<` or `>`")
        }
        _ => error,
    }
}
