//! Response curves, which turn a quantity into a score.

use super::Checked;
use super::compiler::Compiler;
use super::expressions::dimension_of;
use super::names::Scope;
use super::terms::Code;
use crate::ast::BinaryOperator::{Add, Divide, Multiply, Subtract};
use crate::ast::Expr;
use crate::runtime::program::{Term, ramp};
use crate::{Diagnostic, Span, Type};

impl<'a> Compiler<'a> {
    /// `ramp`, `logistic` or `bell`.
    pub(super) fn response(
        &mut self,
        name: &str,
        [x, first, second]: [&'a Expr; 3],
        span: Span,
        scope: &Scope<'_>,
    ) -> Checked<Code> {
        let (x, origin, ty) = self.alike([x, first], None, scope)?;
        dimension_of(span, &ty)?;
        let last = self.typed(second, &ty, scope)?;
        let width = if name == "ramp" { self.operate(Subtract, last, origin) } else { last };
        if self.as_constant(width) == Some(0.0) {
            return Err(Diagnostic::error(second.span, format!("this `{name}` has no width"))
                .with_help("for a sudden step, use `if`"));
        }
        let widths = self.in_widths(x, origin, width);
        Ok(match name {
            "ramp" => self.ramp(widths),
            "logistic" => self.map(|t| 1.0 / (1.0 + libm::exp(-t)), widths),
            _ => self.map(|t| libm::exp(-0.5 * t * t), widths),
        })
    }

    /// Straight lines through points, as the first height plus a ramp for each line.
    pub(super) fn curve(
        &mut self,
        x: &'a Expr,
        points: &[&'a Expr],
        scope: &Scope<'_>,
    ) -> Checked<(Code, Type)> {
        let (x, mut from, ty) = self.alike([x, points[0]], None, scope)?;
        dimension_of(points[0].span, &ty)?;
        let (mut height, dimension) = self.quantity(points[1], scope)?;
        let mut sum = height;
        for point in points[2..].chunks_exact(2) {
            let (to, next) = (
                self.typed(point[0], &ty, scope)?,
                self.typed(point[1], &dimension.into(), scope)?,
            );
            let (width, rise) =
                (self.operate(Subtract, to, from), self.operate(Subtract, next, height));
            if self.as_constant(width).is_some_and(|width| width <= 0.0) {
                return Err(Diagnostic::error(
                    point[0].span,
                    "this point is not beyond the one before",
                )
                .with_help("list the points of a curve from left to right"));
            }
            let widths = self.in_widths(x, from, width);
            let share = self.ramp(widths);
            let part = self.operate(Multiply, rise, share);
            (sum, from, height) = (self.operate(Add, sum, part), to, next);
        }
        Ok((sum, dimension.into()))
    }

    fn in_widths(&mut self, x: Code, origin: Code, width: Code) -> Code {
        let offset = self.operate(Subtract, x, origin);
        self.operate(Divide, offset, width)
    }

    fn ramp(&mut self, share: Code) -> Code {
        match self.as_constant(share) {
            Some(share) => self.number(ramp(share)),
            None => self.computed(Term::Ramp(share.term), &[share]),
        }
    }
}
