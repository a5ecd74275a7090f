//! Expressions.

use super::{Name, Span};
use crate::Unit;

/// An expression with everything inside it.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it computes.
    pub kind: ExprKind,
    /// Of all its text: a number's includes its sign and unit.
    pub span: Span,
}
equal_but_for_span!(Expr: kind);

/// What an expression computes.
#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    /// `-2.5 km/h`
    Number {
        /// As written, so in `unit`.
        value: f64,
        /// [`Unit::NONE`] if none is written.
        unit: Unit,
    },
    /// `true` or `false`
    Bool(bool),
    /// Quoted text, for settings.
    Text(Name),
    /// A name, with or without arguments.
    Call {
        /// A parameter, variable, feature, tree, word, function or choice.
        name: Name,
        /// Empty for a bare name.
        arguments: Vec<Argument>,
    },
    /// `OPERATOR OPERAND`
    Unary {
        /// What is done.
        operator: UnaryOperator,
        /// What it is done to.
        operand: Box<Expr>,
    },
    /// `LEFT OPERATOR RIGHT`
    Binary {
        /// What is done.
        operator: BinaryOperator,
        /// Evaluated first.
        left: Box<Expr>,
        /// Skipped where `and` or `or` is already decided.
        right: Box<Expr>,
    },
}

/// `VALUE` or `NAME: VALUE`
#[derive(Clone, Debug)]
pub struct Argument {
    /// The parameter, unless it goes by position.
    pub name: Option<Name>,
    /// What is passed.
    pub value: Expr,
    /// Of the name and value.
    pub span: Span,
}
equal_but_for_span!(Argument: name, value);

impl Argument {
    /// An argument that goes by position.
    pub fn positional(value: Expr) -> Self {
        Self { name: None, span: value.span, value }
    }

    /// An argument that goes by name.
    pub fn named(name: impl Into<Name>, value: Expr) -> Self {
        Self { name: Some(name.into()), ..Self::positional(value) }
    }
}

/// An operator before its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOperator {
    /// `-`
    Negate,
    /// `not`
    Not,
}

/// An operator between its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum BinaryOperator {
    Or,
    And,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Between a fuzzy variable and one of its terms.
    Is,
}

/// How tightly operators bind, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precedence {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Negation,
}

impl Precedence {
    pub(crate) fn tighter(self) -> Self {
        match self {
            Self::Or => Self::And,
            Self::And => Self::Not,
            Self::Not => Self::Comparison,
            Self::Comparison => Self::Sum,
            Self::Sum => Self::Product,
            Self::Product | Self::Negation => Self::Negation,
        }
    }
}

impl BinaryOperator {
    /// Every operator that takes two values, which `is` does not.
    pub const ALL: [Self; 12] = {
        use BinaryOperator::*;
        [
            Or,
            And,
            Less,
            LessOrEqual,
            Greater,
            GreaterOrEqual,
            Equal,
            NotEqual,
            Add,
            Subtract,
            Multiply,
            Divide,
        ]
    };

    /// As written in a file.
    pub fn symbol(self) -> &'static str {
        ["or", "and", "<", "<=", ">", ">=", "==", "!=", "+", "-", "*", "/", "is"][self as usize]
    }

    /// Whether it is one of `<`, `<=`, `>`, `>=`, `==`, `!=` and `is`.
    pub fn is_comparison(self) -> bool {
        self.precedence() == Precedence::Comparison
    }

    pub(crate) fn precedence(self) -> Precedence {
        match self {
            Self::Or => Precedence::Or,
            Self::And => Precedence::And,
            Self::Add | Self::Subtract => Precedence::Sum,
            Self::Multiply | Self::Divide => Precedence::Product,
            _ => Precedence::Comparison,
        }
    }
}

impl From<ExprKind> for Expr {
    fn from(kind: ExprKind) -> Self {
        Self { kind, span: Span::default() }
    }
}

impl Expr {
    /// A number in a unit, or in the run-time unit of a [`Dimension`](crate::Dimension).
    pub fn number(value: f64, unit: impl Into<Unit>) -> Self {
        ExprKind::Number { value, unit: unit.into() }.into()
    }

    /// `true` or `false`.
    pub fn bool(value: bool) -> Self {
        ExprKind::Bool(value).into()
    }

    /// Quoted text.
    pub fn text(text: impl Into<Name>) -> Self {
        ExprKind::Text(text.into()).into()
    }

    /// A bare name.
    pub fn name(name: impl Into<Name>) -> Self {
        Self::call(name, Vec::new())
    }

    /// A name with arguments.
    pub fn call(name: impl Into<Name>, arguments: Vec<Argument>) -> Self {
        ExprKind::Call { name: name.into(), arguments }.into()
    }

    /// `-operand` or `not operand`.
    pub fn unary(operator: UnaryOperator, operand: Expr) -> Self {
        ExprKind::Unary { operator, operand: Box::new(operand) }.into()
    }

    /// `left operator right`.
    pub fn binary(operator: BinaryOperator, left: Expr, right: Expr) -> Self {
        ExprKind::Binary { operator, left: Box::new(left), right: Box::new(right) }.into()
    }

    /// The name and arguments, if this is a call or a bare name.
    pub fn as_call(&self) -> Option<(&str, &[Argument])> {
        match &self.kind {
            ExprKind::Call { name, arguments } => Some((name, arguments)),
            _ => None,
        }
    }

    /// The name, if this is a bare name.
    pub fn as_name(&self) -> Option<&str> {
        self.as_call().filter(|(_, arguments)| arguments.is_empty()).map(|(name, _)| name)
    }

    /// Visits this expression and all inside it, outer ones first.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Expr)) {
        visitor(self);
        match &self.kind {
            ExprKind::Number { .. } | ExprKind::Bool(_) | ExprKind::Text(_) => {}
            ExprKind::Call { arguments, .. } => {
                arguments.iter().for_each(|argument| argument.value.visit(visitor));
            }
            ExprKind::Unary { operand, .. } => operand.visit(visitor),
            ExprKind::Binary { left, right, .. } => {
                left.visit(visitor);
                right.visit(visitor);
            }
        }
    }

    /// Like [`visit`](Self::visit), to change them.
    pub fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Expr)) {
        visitor(self);
        match &mut self.kind {
            ExprKind::Number { .. } | ExprKind::Bool(_) | ExprKind::Text(_) => {}
            ExprKind::Call { arguments, .. } => {
                arguments.iter_mut().for_each(|argument| argument.value.visit_mut(visitor));
            }
            ExprKind::Unary { operand, .. } => operand.visit_mut(visitor),
            ExprKind::Binary { left, right, .. } => {
                left.visit_mut(visitor);
                right.visit_mut(visitor);
            }
        }
    }
}
