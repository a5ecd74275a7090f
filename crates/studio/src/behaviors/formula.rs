//! Expressions and types as the page sees them: data for forms, with no text to parse.

use drillmaster_behavior::ast::{self, BinaryOperator, Expr, ExprKind, UnaryOperator};
use drillmaster_behavior::{Type, Unit};
use serde::{Deserialize, Serialize};

/// An expression.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Formula {
    Number { value: f64, unit: Symbol<Unit> },
    Bool { value: bool },
    Text { value: String },
    Call { name: String, arguments: Vec<Argument> },
    Not { operand: Box<Formula> },
    Negate { operand: Box<Formula> },
    Binary { operator: Symbol<BinaryOperator>, left: Box<Formula>, right: Box<Formula> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Argument {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) name: Option<String>,
    pub(super) value: Formula,
}

/// A type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Sort {
    Bool,
    Number { unit: Symbol<Unit> },
    Choice { names: Vec<String> },
    Handle { name: String },
}

/// Something that travels as it is written in a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Symbol<T>(pub(super) T);

pub(super) trait Written: Sized {
    fn write(&self) -> String;
    fn read(text: &str) -> Result<Self, String>;
}

impl Written for Unit {
    fn write(&self) -> String {
        self.to_string()
    }

    fn read(text: &str) -> Result<Self, String> {
        let unit = if text.is_empty() { Some(Self::NONE) } else { Self::parse(text) };
        unit.ok_or_else(|| format!("`{text}` is not a unit"))
    }
}

impl Written for BinaryOperator {
    fn write(&self) -> String {
        self.symbol().into()
    }

    fn read(text: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().chain([Self::Is]).find(|it| it.symbol() == text);
        found.ok_or_else(|| format!("`{text}` is not an operator"))
    }
}

impl<T: Written> Serialize for Symbol<T> {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&self.0.write())
    }
}

impl<'de, T: Written> Deserialize<'de> for Symbol<T> {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        T::read(&String::deserialize(input)?).map(Self).map_err(serde::de::Error::custom)
    }
}

impl From<&Expr> for Formula {
    fn from(expr: &Expr) -> Self {
        let boxed = |expr: &Expr| Box::new(Self::from(expr));
        match &expr.kind {
            ExprKind::Number { value, unit } => Self::Number { value: *value, unit: Symbol(*unit) },
            ExprKind::Bool(value) => Self::Bool { value: *value },
            ExprKind::Text(text) => Self::Text { value: text.to_string() },
            ExprKind::Call { name, arguments } => {
                Self::Call { name: name.to_string(), arguments: all(arguments) }
            }
            ExprKind::Unary { operator, operand } => match operator {
                UnaryOperator::Not => Self::Not { operand: boxed(operand) },
                UnaryOperator::Negate => Self::Negate { operand: boxed(operand) },
            },
            ExprKind::Binary { operator, left, right } => {
                Self::Binary { operator: Symbol(*operator), left: boxed(left), right: boxed(right) }
            }
        }
    }
}

impl From<&Formula> for Expr {
    fn from(formula: &Formula) -> Self {
        let inner = |formula: &Formula| Self::from(formula);
        match formula {
            Formula::Number { value, unit } => Self::number(*value, unit.0),
            Formula::Bool { value } => Self::bool(*value),
            Formula::Text { value } => Self::text(value.as_str()),
            Formula::Call { name, arguments } => Self::call(name.as_str(), all(arguments)),
            Formula::Not { operand } => Self::unary(UnaryOperator::Not, inner(operand)),
            Formula::Negate { operand } => Self::unary(UnaryOperator::Negate, inner(operand)),
            Formula::Binary { operator, left, right } => {
                Self::binary(operator.0, inner(left), inner(right))
            }
        }
    }
}

impl From<&ast::Argument> for Argument {
    fn from(argument: &ast::Argument) -> Self {
        Self { name: argument.name.as_deref().map(Into::into), value: (&argument.value).into() }
    }
}

impl From<&Argument> for ast::Argument {
    fn from(Argument { name, value }: &Argument) -> Self {
        Self { name: name.as_deref().map(Into::into), ..Self::positional(value.into()) }
    }
}

impl From<&Type> for Sort {
    fn from(ty: &Type) -> Self {
        match ty {
            Type::Bool => Self::Bool,
            Type::Number(dimension) => Self::Number { unit: Symbol(dimension.unit()) },
            Type::Choice(names) => {
                Self::Choice { names: names.iter().map(|name| name.to_string()).collect() }
            }
            handle => Self::Handle { name: handle.to_string() },
        }
    }
}

impl From<&Sort> for Type {
    fn from(sort: &Sort) -> Self {
        match sort {
            Sort::Bool => Self::Bool,
            Sort::Number { unit } => Self::Number(unit.0.dimension()),
            Sort::Choice { names } => Self::choice(names.iter().map(String::as_str)),
            Sort::Handle { name } => Self::Handle(name.as_str().into()),
        }
    }
}

/// Converts each of a list.
pub(super) fn all<'a, A, B: From<&'a A>>(list: &'a [A]) -> Vec<B> {
    list.iter().map(B::from).collect()
}

impl std::fmt::Display for Formula {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Expr::from(self).fmt(out)
    }
}

impl Formula {
    /// The name, if this is a call or a bare name.
    pub(super) fn name(&self) -> Option<&str> {
        match self {
            Self::Call { name, .. } => Some(name),
            _ => None,
        }
    }

    /// Visits this and all inside it but the terms after `is`, which are not names of the file.
    pub(super) fn visit(&mut self, visitor: &mut dyn FnMut(&mut Self)) {
        visitor(self);
        match self {
            Self::Call { arguments, .. } => {
                arguments.iter_mut().for_each(|argument| argument.value.visit(visitor));
            }
            Self::Not { operand } | Self::Negate { operand } => operand.visit(visitor),
            Self::Binary { operator, left, right } => {
                left.visit(visitor);
                if operator.0 != BinaryOperator::Is {
                    right.visit(visitor);
                }
            }
            Self::Number { .. } | Self::Bool { .. } | Self::Text { .. } => {}
        }
    }
}
