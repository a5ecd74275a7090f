//! Fuzzy variables and conditions.
//!
//! A fuzzy condition has the type `bool` like any other, and is a [`Term::Fuzzy`] around its
//! degree. So it passes through features and parameters, and fits wherever a condition does.

use super::Checked;
use super::compiler::Compiler;
use super::controls::PLAIN;
use super::names::{Definition, Definitions, Meaning, Scope};
use super::terms::{Code, Value};
use crate::ast::{BinaryOperator, Entry, Expr, Feature};
use crate::fuzzy::{FuzzySet, Shape, reaches};
use crate::runtime::program::{Term, is_true};
use crate::{Diagnostic, Dimension, Type, Vocabulary};

const SHAPES: [(&str, &str); 6] = [
    ("ramp", "from, to"),
    ("triangle", "from, top, to"),
    ("trapezoid", "from, top_from, top_to, to"),
    ("bell", "middle, width"),
    ("logistic", "middle, width"),
    ("curve", "x1, y1, x2, y2, ..."),
];

/// The terms of a fuzzy variable, and the kind of quantity that they divide.
pub fn fuzzy_sets(variable: &Feature) -> Result<(Vec<FuzzySet>, Dimension), Diagnostic> {
    let (definitions, vocabulary) = (Definitions::default(), Vocabulary::new());
    let mut compiler = Compiler::new(&definitions, &vocabulary);
    let first = variable.terms.first().and_then(|term| term.value.as_call()?.1.first());
    let first = first.map(|it| compiler.quantity(&it.value, &Scope::default())).transpose()?;
    let dimension = first.map_or(Dimension::NONE, |first| first.1);
    let sets = variable.terms.iter().map(|term| fuzzy_set(term, &dimension.into()));
    Ok((sets.collect::<Checked<_>>()?, dimension))
}

/// A term of a variable of the type `ty`.
pub(super) fn fuzzy_set(term: &Entry, ty: &Type) -> Checked<FuzzySet> {
    let fault = |message: String| Diagnostic::error(term.value.span, message);
    let (name, arguments) = term.value.as_call().unwrap_or(("", &[]));
    let Some((_, parameters)) = SHAPES.iter().find(|shape| shape.0 == name) else {
        let names = SHAPES.map(|shape| shape.0);
        return Err(fault(format!("`{}` needs a shape", term.key))
            .with_help(format!("the shapes are `{}`", names.join("`, `")))
            .suggesting(name, names));
    };
    let misused = |what: &str| {
        fault(format!("this `{name}` {what}")).with_help(format!("write `{name}({parameters})`"))
    };
    let mut numbers = Vec::new();
    for (index, argument) in arguments.iter().enumerate() {
        if argument.name.is_some() {
            return Err(misused("takes its arguments without names"));
        }
        let is_height = name == "curve" && index % 2 == 1;
        numbers.push(super::constant(&argument.value, if is_height { &PLAIN } else { ty })?);
    }
    let shape = match (name, &numbers[..]) {
        ("ramp", &[from, to]) if from == to => return Err(misused("has no width")),
        ("bell" | "logistic", &[_, 0.0]) => return Err(misused("has no width")),
        ("ramp", &[from, to]) if from < to => Shape::Lines(vec![(from, 0.0), (to, 1.0)]),
        ("ramp", &[from, to]) => Shape::Lines(vec![(to, 1.0), (from, 0.0)]),
        ("triangle", &[a, b, c]) => Shape::Lines(vec![(a, 0.0), (b, 1.0), (c, 0.0)]),
        ("trapezoid", &[a, b, c, d]) => Shape::Lines(vec![(a, 0.0), (b, 1.0), (c, 1.0), (d, 0.0)]),
        ("bell", &[middle, width]) => Shape::Bell { middle, width },
        ("logistic", &[middle, width]) => Shape::Logistic { middle, width },
        ("curve", all) if all.len() >= 4 && all.len() % 2 == 0 => {
            Shape::Lines(all.chunks_exact(2).map(|point| (point[0], point[1])).collect())
        }
        _ => return Err(misused("has the wrong number of arguments")),
    };
    if let Shape::Lines(points) = &shape {
        if !points.is_sorted_by_key(|point| point.0) {
            return Err(misused("must go from left to right"));
        }
        if points.iter().any(|point| !(0.0..=1.0).contains(&point.1)) {
            return Err(misused("must stay between 0 and 1"));
        }
    }
    Ok(FuzzySet { name: term.key.clone(), shape })
}

impl<'a> Compiler<'a> {
    /// `VARIABLE is TERM`
    pub(super) fn membership(
        &mut self,
        variable: &'a Expr,
        term: &'a Expr,
        scope: &Scope<'_>,
    ) -> Checked<Value> {
        let (x, dimension) = self.quantity(variable, scope)?;
        let meaning = variable.as_call().map(|it| self.meaning(it.0, it.1.is_empty(), scope));
        let feature = match meaning {
            Some(Meaning::Defined(Definition::Feature(it))) if !it.terms.is_empty() => it,
            _ => {
                let message = format!("`{variable}` is not a fuzzy variable");
                return Err(Diagnostic::error(variable.span, message).with_help(format!(
                    "declare one, as in `fuzzy NAME = {variable} {{ {term} = ramp(FROM, TO) }}`"
                )));
            }
        };
        let Some(entry) = feature.terms.iter().find(|it| Some(&*it.key) == term.as_name()) else {
            let (name, names) = (&feature.name, feature.terms.iter().map(|it| &*it.key));
            let listed = names.clone().collect::<Vec<_>>().join("`, `");
            return Err(Diagnostic::error(term.span, format!("`{name}` has no term `{term}`"))
                .with_help(format!(
                    "its terms are `{listed}`; to deny one, write `not {name} is TERM`"
                ))
                .suggesting(term.as_name().unwrap_or(""), names));
        };
        let set = fuzzy_set(entry, &dimension.into())?;
        self.size += entry.value.as_call().map_or(0, |call| call.1.len());
        self.program.sets.push(set);
        let member = Term::Membership(self.program.sets.len() as u32 - 1, x.term);
        let degree = self.computed(member, &[x]);
        Ok(Value { code: self.fuzzy(degree), ty: Type::Bool })
    }

    fn fuzzy(&mut self, degree: Code) -> Code {
        self.computed(Term::Fuzzy(degree.term), &[degree])
    }

    pub(super) fn is_fuzzy(&self, condition: Code) -> bool {
        matches!(self.program.terms[condition.term as usize], Term::Fuzzy(_))
    }

    /// How true a condition is. One that is not fuzzy gives 0 or 1.
    pub(super) fn degree(&mut self, condition: Code) -> Code {
        match self.program.terms[condition.term as usize] {
            Term::Fuzzy(term) => Code { term, ..condition },
            _ => self.map(|value| f64::from(is_true(value)), condition),
        }
    }

    pub(super) fn fuzzy_not(&mut self, operand: Code) -> Code {
        let degree = self.degree(operand);
        let opposite = self.map(|degree| 1.0 - degree, degree);
        self.fuzzy(opposite)
    }

    /// `and` or `or`.
    pub(super) fn fuzzy_join(&mut self, operator: BinaryOperator, left: Code, right: Code) -> Code {
        let (left, right) = (self.degree(left), self.degree(right));
        let join = if operator == BinaryOperator::And { f64::min } else { f64::max };
        let degree = self.map2(join, left, right);
        self.fuzzy(degree)
    }

    /// `matches(CONDITION, THRESHOLD)`
    pub(super) fn matches(
        &mut self,
        condition: &'a Expr,
        threshold: &'a Expr,
        scope: &Scope<'_>,
    ) -> Checked<Code> {
        let condition = self.typed(condition, &Type::Bool, scope)?;
        let (degree, threshold) = (self.degree(condition), self.threshold(threshold, scope)?);
        Ok(self.map2(|degree, threshold| f64::from(reaches(degree, threshold)), degree, threshold))
    }

    pub(super) fn threshold(&mut self, expr: &'a Expr, scope: &Scope<'_>) -> Checked<Code> {
        let code = self.typed(expr, &PLAIN, scope)?;
        match self.as_constant(code) {
            Some(value) if !(1e-6..=1.0).contains(&value) => {
                Err(Diagnostic::error(expr.span, "a threshold must be above 0, and at most 1")
                    .with_help("write it as in `0.6` or `60%`"))
            }
            _ => Ok(code),
        }
    }
}
