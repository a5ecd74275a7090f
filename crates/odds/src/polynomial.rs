//! Polynomials, multiplied out from expressions of the behavior language.

use std::collections::BTreeMap;

use drillmaster_behavior::ast::{BinaryOperator, Expr, ExprKind, UnaryOperator};
use drillmaster_behavior::{Diagnostic, Dimension, Type, constant};

use crate::space::{Range, Space, power};

const MOST_TERMS: usize = 200;
const HIGHEST_POWER: u8 = 32;

/// A number times powers of the variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// Never zero.
    pub coefficient: f64,
    /// One for each variable.
    pub powers: Vec<u8>,
}

impl Term {
    /// Its value at a point.
    pub fn at(&self, point: &[f64]) -> f64 {
        self.factors()
            .fold(self.coefficient, |product, (index, n)| product * power(point[index], n))
    }

    /// Exactly the values that it takes, since each variable occurs once.
    pub(crate) fn over(&self, ranges: &[Range]) -> Range {
        let start = Range { low: self.coefficient, high: self.coefficient };
        self.factors().fold(start, |product, (index, n)| product.times(ranges[index].power(n)))
    }

    /// The variables that occur, with their powers.
    pub(crate) fn factors(&self) -> impl Iterator<Item = (usize, u8)> {
        self.powers.iter().copied().enumerate().filter(|&(_, exponent)| exponent > 0)
    }

    /// As an expression of the behavior language.
    pub fn text(&self, names: &[&str]) -> String {
        let mut factors: Vec<String> = (self.factors())
            .map(|(index, exponent)| match exponent {
                1 => names[index].to_owned(),
                _ => format!("pow({}, {exponent})", names[index]),
            })
            .collect();
        if self.coefficient.abs() != 1.0 || factors.is_empty() {
            factors.insert(0, rounded(self.coefficient.abs()).to_string());
        }
        format!("{}{}", if self.coefficient < 0.0 { "-" } else { "" }, factors.join(" * "))
    }
}

/// To six significant digits.
pub(crate) fn rounded(number: f64) -> f64 {
    format!("{number:.5e}").parse().unwrap_or(number)
}

/// A sum of terms with different powers, lowest degree first.
#[derive(Clone, Debug, PartialEq)]
pub struct Polynomial {
    terms: Vec<Term>,
}

impl Polynomial {
    /// A number, as a polynomial in so many variables.
    pub fn constant(coefficient: f64, variables: usize) -> Self {
        Self::collect([Term { coefficient, powers: vec![0; variables] }])
    }

    /// The variable with this index.
    pub fn variable(index: usize, variables: usize) -> Self {
        let powers = (0..variables).map(|other| u8::from(other == index)).collect();
        Self::collect([Term { coefficient: 1.0, powers }])
    }

    /// Multiplies out an expression in the named variables.
    pub fn from_expr(expr: &Expr, names: &[&str]) -> Result<Self, Diagnostic> {
        let mut is_constant = true;
        let mut stranger = None;
        expr.visit(&mut |inner| match inner.as_name() {
            Some(name) if names.contains(&name) => is_constant = false,
            Some(name) => stranger = stranger.or(Some((name, inner.span))),
            None => {}
        });
        if let Some((name, span)) = stranger {
            let error = Diagnostic::error(span, format!("unknown variable `{name}`"));
            return Err(error.with_help("give it a range").suggesting(name, names.iter().copied()));
        }
        if is_constant {
            let number = constant(expr, &Type::Number(Dimension::NONE))?;
            return Ok(Self::constant(number, names.len()));
        }
        let refusal = |message: &str| Diagnostic::error(expr.span, message);
        let no_polynomial = || {
            refusal("this is not a polynomial").with_help(
                "use `+`, `-`, `*`, division by a number, and `pow` with a whole number from 0 to 32",
            )
        };
        let part = |expr: &Expr| Self::from_expr(expr, names);
        let result = match &expr.kind {
            ExprKind::Unary { operator: UnaryOperator::Negate, operand } => {
                Ok(part(operand)?.scaled(-1.0))
            }
            ExprKind::Binary { operator, left, right } => {
                let (left, right) = (part(left)?, part(right)?);
                match (operator, right.as_number()) {
                    (BinaryOperator::Add, _) => left.plus(&right),
                    (BinaryOperator::Subtract, _) => left.plus(&right.scaled(-1.0)),
                    (BinaryOperator::Multiply, _) => left.times(&right),
                    (BinaryOperator::Divide, Some(by)) if by != 0.0 => Ok(left.scaled(1.0 / by)),
                    _ => return Err(no_polynomial()),
                }
            }
            ExprKind::Call { name, arguments } => match (&**name, &arguments[..]) {
                (name, []) => {
                    let index = names.iter().position(|known| *known == name);
                    Ok(Self::variable(index.ok_or_else(no_polynomial)?, names.len()))
                }
                ("pow", [base, exponent]) if base.name.is_none() && exponent.name.is_none() => {
                    let (base, wanted) = (part(&base.value)?, part(&exponent.value)?.as_number());
                    let exponent = (0..=HIGHEST_POWER).find(|&n| Some(n.into()) == wanted);
                    (0..exponent.ok_or_else(no_polynomial)?)
                        .try_fold(Self::constant(1.0, names.len()), |so_far, _| so_far.times(&base))
                }
                _ => return Err(no_polynomial()),
            },
            _ => return Err(no_polynomial()),
        };
        result.map_err(|message| refusal(&message).with_help("simplify it"))
    }

    fn collect(terms: impl IntoIterator<Item = Term>) -> Self {
        let mut sums = BTreeMap::new();
        for Term { coefficient, powers } in terms {
            let degree: u32 = powers.iter().copied().map(u32::from).sum();
            *sums.entry((degree, std::cmp::Reverse(powers))).or_insert(0.0) += coefficient;
        }
        let terms =
            sums.into_iter().map(|(key, coefficient)| Term { coefficient, powers: key.1.0 });
        Self { terms: terms.filter(|term| term.coefficient != 0.0).collect() }
    }

    fn within_limits(self) -> Result<Self, String> {
        if self.terms.len() > MOST_TERMS {
            return Err(format!("multiplied out, this has more than {MOST_TERMS} terms"));
        }
        if self.terms.iter().flat_map(|term| &term.powers).any(|&n| n > HIGHEST_POWER) {
            return Err(format!("multiplied out, this has a power above {HIGHEST_POWER}"));
        }
        Ok(self)
    }

    /// The sum, or the limit that it passes.
    pub fn plus(&self, other: &Self) -> Result<Self, String> {
        Self::collect(self.terms.iter().chain(&other.terms).cloned()).within_limits()
    }

    /// The product, or the limit that it passes.
    pub fn times(&self, other: &Self) -> Result<Self, String> {
        let product = |a: &Term, b: &Term| Term {
            coefficient: a.coefficient * b.coefficient,
            powers: a.powers.iter().zip(&b.powers).map(|(a, b)| a + b).collect(),
        };
        let products =
            self.terms.iter().flat_map(|a| other.terms.iter().map(move |b| product(a, b)));
        Self::collect(products).within_limits()
    }

    pub(crate) fn scaled(&self, factor: f64) -> Self {
        let scale = |term: &Term| Term { coefficient: term.coefficient * factor, ..term.clone() };
        Self::collect(self.terms.iter().map(scale))
    }

    pub(crate) fn derivative(&self, variable: usize) -> Self {
        Self::collect(self.terms.iter().filter(|term| term.powers[variable] > 0).map(|term| {
            let mut term = term.clone();
            term.coefficient *= f64::from(term.powers[variable]);
            term.powers[variable] -= 1;
            term
        }))
    }

    /// Its terms; zero has none.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// Its value, if no variable occurs in it.
    pub fn as_number(&self) -> Option<f64> {
        self.terms.iter().all(|term| term.factors().next().is_none()).then(|| self.at(&[]))
    }

    /// Its value at a point.
    pub fn at(&self, point: &[f64]) -> f64 {
        self.terms.iter().fold(0.0, |sum, term| sum + term.at(point))
    }

    /// A range that holds all of its values.
    pub(crate) fn over(&self, ranges: &[Range]) -> Range {
        let parts = self.terms.iter().map(|term| term.over(ranges));
        parts.fold(Range { low: 0.0, high: 0.0 }, |sum, part| Range {
            low: sum.low + part.low,
            high: sum.high + part.high,
        })
    }

    /// A number that its magnitude never exceeds.
    pub fn magnitude(&self, space: &Space) -> f64 {
        let reach: Vec<f64> = space.ranges().iter().map(|range| range.magnitude()).collect();
        self.terms.iter().map(|term| term.at(&reach).abs()).sum()
    }

    /// Its exact mean over the space.
    pub fn mean(&self, space: &Space) -> f64 {
        self.terms.iter().fold(0.0, |sum, term| {
            let moments = term.factors().map(|(index, exponent)| space.moment(index, exponent));
            sum + term.coefficient * moments.product::<f64>()
        })
    }

    /// As an expression of the behavior language, to six significant digits.
    pub fn text(&self, names: &[&str]) -> String {
        let terms: Vec<String> = self.terms.iter().map(|term| term.text(names)).collect();
        if terms.is_empty() { "0".to_owned() } else { terms.join(" + ").replace("+ -", "- ") }
    }
}
