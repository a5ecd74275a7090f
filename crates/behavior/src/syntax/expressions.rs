//! The grammar of expressions, numbers and units.

use super::items::ITEMS;
use super::lexer::{Kind, Role};
use super::parser::{Parsed, Parser};
use crate::ast::{Argument, BinaryOperator, Expr, ExprKind, Precedence, UnaryOperator};
use crate::{Diagnostic, Name, Span, Unit, limits};

/// An expression and its height, which a long chain of operators raises without any recursion.
type Measured = (Expr, usize);

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> Parsed<Expr> {
        Ok(self.operation(Precedence::Or)?.0)
    }

    /// An expression whose operators bind at least as tightly as `loosest`.
    fn operation(&mut self, loosest: Precedence) -> Parsed<Measured> {
        // An operand in parentheses passes through here twice for one level of height.
        if self.expression_nesting > 2 * limits::NESTING {
            return Err(too_deep(self.token(0).span));
        }
        self.expression_nesting += 1;
        let parsed = self.chain(loosest);
        self.expression_nesting -= 1;
        parsed
    }

    fn chain(&mut self, loosest: Precedence) -> Parsed<Measured> {
        let start = self.token(0).span;
        let (mut left, mut height) = self.operand()?;
        let mut follows_comparison = false;
        while let Some(operator) = self.operator().filter(|next| next.precedence() >= loosest) {
            let span = self.advance();
            if follows_comparison && operator.is_comparison() {
                let error = Diagnostic::error(span, "comparisons cannot be chained");
                return Err(error.with_help("write `a < b and b < c`"));
            }
            follows_comparison = operator.is_comparison();
            let (right, right_height) = self.operation(operator.precedence().tighter())?;
            let kind = Expr::binary(operator, left, right).kind;
            (left, height) = self.measured(kind, start, height.max(right_height))?;
        }
        Ok((left, height))
    }

    fn operator(&self) -> Option<BinaryOperator> {
        let next = self.peek(0);
        let starts_node = next == "-" && self.token(0).starts_line && self.touches(1);
        if starts_node && !self.is_enclosed {
            return None;
        }
        if next == "is" && !self.token(0).starts_line && self.token(1).kind == Kind::Name {
            return Some(BinaryOperator::Is);
        }
        BinaryOperator::ALL.into_iter().find(|operator| operator.symbol() == next)
    }

    fn measured(&self, kind: ExprKind, start: Span, height_inside: usize) -> Parsed<Measured> {
        if height_inside >= limits::NESTING {
            return Err(too_deep(self.previous()));
        }
        Ok((Expr { kind, span: start.to(self.previous()) }, height_inside + 1))
    }

    fn operand(&mut self) -> Parsed<Measured> {
        let start = self.token(0).span;
        let (kind, height) = match self.token(0).kind {
            Kind::Number => (self.number(1.0)?, 0),
            Kind::Text => (ExprKind::Text(self.quoted()?), 0),
            _ if self.eat("true") => (ExprKind::Bool(true), 0),
            _ if self.eat("false") => (ExprKind::Bool(false), 0),
            _ if self.eat("not") => self.unary(UnaryOperator::Not, Precedence::Not)?,
            _ if self.eat("-") => {
                self.set_role(Role::Attached);
                match self.token(0).kind {
                    Kind::Number => (self.number(-1.0)?, 0),
                    _ => self.unary(UnaryOperator::Negate, Precedence::Negation)?,
                }
            }
            _ if self.eat("(") => {
                let (inner, height) = self.enclosed(|parser| parser.operation(Precedence::Or))?;
                self.expect(")")?;
                (inner.kind, height - 1)
            }
            _ => self.call()?,
        };
        self.measured(kind, start, height)
    }

    fn unary(&mut self, operator: UnaryOperator, loosest: Precedence) -> Parsed<(ExprKind, usize)> {
        let (operand, height) = self.operation(loosest)?;
        Ok((Expr::unary(operator, operand).kind, height))
    }

    fn call(&mut self) -> Parsed<(ExprKind, usize)> {
        let name = self.name("a name, a number or `(`")?;
        let (mut arguments, mut height) = (Vec::new(), 0);
        // After a space, a parenthesis starts the next node.
        let is_spaced = !self.touches(0) && !self.is_enclosed && self.peek(2) != ":";
        if self.peek(0) == "(" && !is_spaced {
            arguments = self.list(|parser| {
                let start = parser.token(0).span;
                let is_named = parser.peek(1) == ":";
                let name = is_named.then(|| parser.name("the name of a parameter")).transpose()?;
                if is_named {
                    parser.advance();
                }
                let (value, value_height) = parser.operation(Precedence::Or)?;
                height = height.max(value_height);
                Ok(Argument { name, span: start.to(value.span), value })
            })?;
        }
        Ok((ExprKind::Call { name, arguments }, height))
    }

    fn number(&mut self, sign: f64) -> Parsed<ExprKind> {
        let (digits, span) = (self.peek(0), self.advance());
        let value = match digits.parse::<f64>() {
            Ok(value) if value.is_finite() => sign * value,
            Ok(_) => return Err(Diagnostic::error(span, "this number is too large")),
            Err(_) => return Err(Diagnostic::error(span, "this is not a number")),
        };
        let has_comma = self.peek(0) == "," && self.touches(0) && self.touches(1);
        if has_comma && self.token(1).kind == Kind::Number && !self.is_in_list {
            let error = Diagnostic::error(span.to(self.token(1).span), "this number has a comma");
            return Err(error.with_help("write decimals with a point, and thousands unmarked"));
        }
        Ok(ExprKind::Number { value, unit: self.unit_of_number()? })
    }

    fn unit_of_number(&mut self) -> Parsed<Unit> {
        let (next, word) = (self.token(0), self.peek(0));
        let starts_entry = matches!(self.peek(1), "=" | ":") && !self.token(1).starts_line;
        if next.starts_line || starts_entry || matches!(word, "and" | "or") {
            return Ok(Unit::NONE);
        }
        if let Some((unit, length)) = self.unit_ahead() {
            let is_attached = matches!(word, "°" | "%" | "/");
            self.take_unit(length, if is_attached { Role::Attached } else { Role::Plain });
            return Ok(unit);
        }
        let meant = Unit::meant_by(word).filter(|_| self.peek(1) != "(");
        let starts_item = ITEMS.contains(&word)
            || matches!(word, "state" | "local" | "when")
            || self.peek(1) == "{";
        let must_be_unit = self.touches(0) || (self.is_enclosed && !starts_item);
        if next.kind == Kind::Name && (must_be_unit || meant.is_some()) {
            let word = self.name("a unit")?;
            let help = match meant {
                Some(symbol) => format!("write `{symbol}`"),
                None => format!("the units are {}, and products such as m/s^2", Unit::symbols()),
            };
            return Err(
                Diagnostic::error(next.span, format!("unknown unit `{word}`")).with_help(help)
            );
        }
        Ok(Unit::NONE)
    }

    /// The longest run of tokens without spaces that is a unit, and how many tokens it has.
    pub(super) fn unit_ahead(&self) -> Option<(Unit, usize)> {
        const MOST_TOKENS: usize = 20;
        let run = 1 + (1..MOST_TOKENS).take_while(|&ahead| self.touches(ahead)).count();
        (1..=run).rev().find_map(|length| {
            let is_called = self.peek(length) == "(" && self.touches(length);
            let text = &self.text[self.token(0).span.to(self.token(length - 1).span).range()];
            Some((Unit::parse(text).filter(|_| !is_called)?, length))
        })
    }

    pub(super) fn take_unit(&mut self, length: usize, first: Role) {
        for index in 0..length {
            self.set_role(if index == 0 { first } else { Role::Attached });
            self.advance();
        }
    }

    pub(super) fn quoted(&mut self) -> Parsed<Name> {
        let mut characters = self.peek(0).chars().skip(1);
        let span = self.advance();
        let mut text = String::new();
        while let Some(character) = characters.next() {
            text.push(match character {
                '"' => return Ok(text.into()),
                '\\' => match characters.next() {
                    Some('n') => '\n',
                    Some('r') => '\r',
                    Some('t') => '\t',
                    Some(plain @ ('"' | '\\')) => plain,
                    _ => {
                        let error = Diagnostic::error(span, "this text has an unknown escape");
                        return Err(error.with_help(r"write `\\` for a backslash"));
                    }
                },
                _ => character,
            });
        }
        Err(Diagnostic::error(span, "this text is not closed")
            .with_help("add `\"` on the same line"))
    }
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("this expression is nested more than {} deep", limits::NESTING))
        .with_help("split it into several nodes or features")
}
