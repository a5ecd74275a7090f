//! The conditions of tasks: their matching rates, and their disjunctive normal forms.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Checked;
use super::compiler::Compiler;
use super::names::{Definition, Meaning, Scope};
use crate::ast::{BinaryOperator, Expr, ExprKind, UnaryOperator};
use crate::fuzzy::{TOLERANCE, USUAL_THRESHOLD};
use crate::runtime::history::{History, Keeping};
use crate::runtime::program::{Term, TermId, apply, is_true};
use crate::runtime::tasks::library::{Fact, FactId, NormalForm};
use crate::runtime::tasks::values::Values;
use crate::{Diagnostic, NodeId, Span, Type, limits};

/// Arguments at which functions are told apart, as their addresses cannot be relied on.
const PROBES: [(f64, f64); 4] = [(0.37, 1.9), (-2.6, 3.0), (7.3, 0.2), (f64::NAN, 0.6)];

/// The atoms and facts of one library. Conditions that compute the same are one atom, however they
/// are written.
#[derive(Default)]
pub(super) struct Facts {
    pub(super) atoms: Vec<TermId>,
    pub(super) facts: Vec<Fact>,
    atom_of: BTreeMap<NodeId, usize>,
    fact_of: BTreeMap<(usize, bool, u64), FactId>,
}

/// What is asked of a condition: that it, or its opposite, reach a threshold.
#[derive(Clone, Copy)]
pub(super) struct Demand {
    is_denied: bool,
    threshold: f64,
}

impl Demand {
    pub(super) fn reaching(threshold: f64) -> Self {
        Self { is_denied: false, threshold }
    }

    /// A degree is below t when its opposite is above 1 - t.
    pub(super) fn below(threshold: f64) -> Self {
        Self { is_denied: true, threshold: 1.0 - threshold + 2.0 * TOLERANCE }
    }
}

impl<'a> Compiler<'a> {
    /// Compiles a clause to the term of its matching rate, its threshold, and its normal form,
    /// which is that of its opposite if it is a contingency.
    pub(super) fn rated(
        &mut self,
        expr: &'a Expr,
        is_contingency: bool,
        facts: &mut Facts,
        scope: &Scope<'_>,
    ) -> Checked<(TermId, f64, NormalForm)> {
        self.typed(expr, &Type::Bool, scope)?;
        let inside = self.within_feature(expr, scope, |compiler, value, inner| {
            compiler.rated(value, is_contingency, facts, inner)
        });
        inside.unwrap_or_else(|| {
            let (expr, threshold) =
                self.as_matches(expr, scope)?.unwrap_or((expr, USUAL_THRESHOLD));
            let condition = self.typed(expr, &Type::Bool, scope)?;
            self.count_evaluation(&[condition], expr.span)?;
            let demand = if is_contingency { Demand::below } else { Demand::reaching };
            let form = self.normal_form(expr, demand(threshold), facts, scope)?;
            Ok((self.degree(condition).term, threshold, form))
        })
    }

    /// Compiles the value of the feature that `expr` calls, if it calls one.
    fn within_feature<T>(
        &mut self,
        expr: &'a Expr,
        scope: &Scope<'_>,
        compile: impl FnOnce(&mut Self, &'a Expr, &Scope<'_>) -> Checked<T>,
    ) -> Option<Checked<T>> {
        let (name, arguments) = expr.as_call()?;
        let Meaning::Defined(Definition::Feature(feature)) =
            self.meaning(name, arguments.is_empty(), scope)
        else {
            return None;
        };
        Some(self.nested(expr.span, |compiler| {
            let inner =
                compiler.bind_definition(name, &feature.parameters, arguments, expr.span, scope)?;
            compile(compiler, &feature.value, &inner)
        }))
    }

    /// The condition and threshold of a `matches` whose threshold is a constant.
    pub(super) fn as_matches(
        &mut self,
        expr: &'a Expr,
        scope: &Scope<'_>,
    ) -> Checked<Option<(&'a Expr, f64)>> {
        let Some(("matches", [condition, threshold])) = expr.as_call() else { return Ok(None) };
        if !matches!(self.meaning("matches", false, scope), Meaning::Other) {
            return Ok(None);
        }
        let threshold = self.threshold(&threshold.value, scope)?;
        Ok(self.as_constant(threshold).map(|threshold| (&condition.value, threshold)))
    }

    fn normal_form(
        &mut self,
        expr: &'a Expr,
        demand: Demand,
        facts: &mut Facts,
        scope: &Scope<'_>,
    ) -> Checked<NormalForm> {
        use BinaryOperator::{And, Or};
        if let Some((inner, threshold)) = self.as_matches(expr, scope)? {
            let demand = if demand.is_denied { Demand::below } else { Demand::reaching };
            return self.normal_form(inner, demand(threshold), facts, scope);
        }
        match &expr.kind {
            ExprKind::Unary { operator: UnaryOperator::Not, operand } => self.normal_form(
                operand,
                Demand { is_denied: !demand.is_denied, ..demand },
                facts,
                scope,
            ),
            ExprKind::Binary { operator: operator @ (And | Or), left, right } => {
                let left = self.normal_form(left, demand, facts, scope)?;
                let right = self.normal_form(right, demand, facts, scope)?;
                if (*operator == And) != demand.is_denied {
                    return self.product(&left, &right, expr.span);
                }
                refuse_explosion(left.len() + right.len(), expr.span)?;
                Ok([left, right].concat())
            }
            _ => self
                .within_feature(expr, scope, |compiler, value, inner| {
                    compiler.normal_form(value, demand, facts, inner)
                })
                .unwrap_or_else(|| self.atom(expr, demand, facts, scope)),
        }
    }

    /// The normal form of two conditions together.
    pub(super) fn product(
        &mut self,
        left: &NormalForm,
        right: &NormalForm,
        span: Span,
    ) -> Checked<NormalForm> {
        refuse_explosion(left.len() * right.len(), span)?;
        let mut product = NormalForm::new();
        for (left, right) in
            left.iter().flat_map(|left| right.iter().map(move |right| (left, right)))
        {
            let mut both = [&left[..], right].concat();
            both.sort_unstable();
            both.dedup();
            if both.len() > limits::CONJUNCTION {
                let message =
                    format!("this joins more than {} conditions with `and`", limits::CONJUNCTION);
                return Err(Diagnostic::error(span, message)
                    .with_help("divide the work among several tasks"));
            }
            if !product.contains(&both) {
                product.push(both);
            }
        }
        self.size += product.len();
        self.within_limits(span, self.size, 0).map(|()| product)
    }

    fn atom(
        &mut self,
        expr: &'a Expr,
        demand: Demand,
        facts: &mut Facts,
        scope: &Scope<'_>,
    ) -> Checked<NormalForm> {
        let (code, is_denied) = (self.typed(expr, &Type::Bool, scope)?, demand.is_denied);
        if let Some(value) = self.as_constant(code) {
            return Ok(Vec::from_iter((is_true(value) != is_denied).then(Vec::new)));
        }
        let threshold = if self.is_fuzzy(code) { demand.threshold } else { 1.0 };
        let subject = self.signature(code.term);
        let atom = *facts.atom_of.entry(subject).or_insert_with(|| {
            facts.atoms.push(self.degree(code).term);
            facts.atoms.len() - 1
        });
        let fact =
            facts.fact_of.entry((atom, is_denied, threshold.to_bits())).or_insert_with(|| {
                let said = if is_denied {
                    Expr::unary(UnaryOperator::Not, expr.clone())
                } else {
                    expr.clone()
                };
                let text = said.to_string().into();
                let fact = Fact { atom, is_denied, threshold, text, subject, values: None };
                facts.facts.push(self.with_values(fact, code.term));
                facts.facts.len() as FactId - 1
            });
        Ok(vec![vec![*fact]])
    }

    /// Makes a fact one about a quantity, if its atom is a term of that or compares it with a constant.
    fn with_values(&self, fact: Fact, atom: TermId) -> Fact {
        let term = |id: TermId| &self.program.terms[id as usize];
        let of = |quantity, knots: &[f64], degree: &dyn Fn(f64) -> f64| Fact {
            subject: self.signature(quantity).with_text("values"),
            values: Some(Values::of(knots, |value| fact.holds(degree(value)))),
            ..fact.clone()
        };
        match *term(atom) {
            Term::Binary(operator, left, right) if operator.is_comparison() => {
                match (term(left), term(right)) {
                    (_, &Term::Constant(bound)) if !bound.is_nan() => {
                        of(left, &[bound], &|value| apply(operator, value, bound))
                    }
                    (&Term::Constant(bound), _) if !bound.is_nan() => {
                        of(right, &[bound], &|value| apply(operator, bound, value))
                    }
                    _ => fact,
                }
            }
            Term::Fuzzy(degree) => match *term(degree) {
                Term::Membership(set, quantity) => {
                    let set = &self.program.sets[set as usize];
                    of(quantity, &set.turning_points(), &|value| set.degree(value))
                }
                _ => fact,
            },
            _ => fact,
        }
    }

    /// A hash of what a term computes.
    pub(super) fn signature(&self, term: TermId) -> NodeId {
        let of = |kind: u64, parts: &[TermId]| {
            parts.iter().fold(NodeId(kind), |hash, &part| hash.with_word(self.signature(part).0))
        };
        let of_run = |kind, run| {
            of(kind, &self.program.operands(run).iter().map(|it| it.term).collect::<Vec<_>>())
        };
        let with = |hash: NodeId, value: f64| {
            hash.with_word(if value.is_nan() { 1 } else { value.to_bits() })
        };
        match self.program.terms[term as usize] {
            Term::Constant(value) => with(NodeId(1).with_word(0), value),
            // Each window has words of its own, even if another watches the same.
            Term::Load(slot) => match self.program.histories.iter().find(|it| it.result == slot) {
                Some(History {
                    watched,
                    keeping: Keeping::Window { summary, seconds, .. },
                    ..
                }) => with(of(13, &[*watched]).with_word(*summary as u64), *seconds),
                Some(History { watched, keeping: Keeping::HeldFor { .. }, .. }) => {
                    of(14, &[*watched])
                }
                _ => NodeId(2).with_word(0).with_word(slot.into()),
            },
            Term::Observe(id, arguments) => {
                of_run(3, arguments.operands).with_word(0).with_word(id.0.into())
            }
            Term::Not(operand) => of(4, &[operand]),
            Term::Binary(operator, left, right) => of(5, &[left, right]).with_word(operator as u64),
            Term::Ramp(share) => of(16, &[share]),
            Term::Function(function, x) => {
                PROBES.map(|it| function(it.0)).into_iter().fold(of(6, &[x]), with)
            }
            Term::Function2(function, x, y) => {
                PROBES.map(|it| function(it.0, it.1)).into_iter().fold(of(7, &[x, y]), with)
            }
            Term::If(condition, then, otherwise) => of(8, &[condition, then, otherwise]),
            Term::Doing(id, pattern) => of_run(9, pattern).with_word(0).with_word(id.0.into()),
            Term::Membership(set, x) => {
                of(10, &[x]).with_text(&format!("{:?}", self.program.sets[set as usize].shape))
            }
            Term::Fuzzy(degree) => of(11, &[degree]),
            Term::Neural { network, inputs, .. } => {
                let all = &self.program.neurals;
                let first = all.iter().position(|it| Arc::ptr_eq(it, &all[network as usize]));
                of_run(15, inputs).with_word(first.unwrap_or(0) as u64)
            }
            ref other => NodeId(12).with_text(&format!("{other:?}")),
        }
    }
}

fn refuse_explosion(alternatives: usize, span: Span) -> Checked<()> {
    if alternatives <= limits::NORMAL_FORM {
        return Ok(());
    }
    let message = format!(
        "in disjunctive normal form, this has more than {} alternatives",
        limits::NORMAL_FORM
    );
    Err(Diagnostic::error(span, message).with_help(
        "each `or` under an `and` multiplies them; split the task, or put a part that no task establishes in `if(PART, true, false)`",
    ))
}
