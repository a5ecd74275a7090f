//! Reasoners, their options, and gauges.

use super::Checked;
use super::calls::Named;
use super::compiler::{Compiler, Exits};
use super::controls::{PLAIN, TIME};
use super::names::{Binding, Scope};
use super::nodes::Ids;
use super::terms::Value;
use crate::ast::{self, BinaryOperator, Control, Expr, Node, NodeKind};
use crate::runtime::control::{Candidates, DETAIL, Gauge, Kind, Raise, Reasoner, Scoring, Table};
use crate::runtime::program::Slot;
use crate::{Diagnostic, Dimension, NodeId, Type, limits};

/// Candidates that an option scores unless it says otherwise.
const USUAL_CANDIDATES: usize = 8;
/// The rules of a gauge, each with the names of its arguments.
const RULES: [(&str, &[&str]); 5] = [
    ("raise", &["amount", "when"]),
    ("fade", &["rate"]),
    ("halve", &["every"]),
    ("hold", &["when"]),
    ("limit", &["most"]),
];

impl<'a> Compiler<'a> {
    pub(super) fn reasoner(
        &mut self,
        given: &Named<'a>,
        children: &'a [Node],
        ids: &mut Ids,
        exits: Exits,
        scope: &Scope<'_>,
    ) -> Checked<()> {
        let pick =
            given.get(0).map(|pick| self.constant(pick, &Type::choice(["best", "draw"]), scope));
        let draws = pick.transpose()? == Some(1.0);
        if draws {
            self.declare_dice();
        }
        let inertia = self.amount(given.get(1), 0.0, &PLAIN, scope)?;
        let every = self.amount(given.get(2), f64::INFINITY, &TIME, scope)?;
        self.add_control(exits, |compiler, tables| {
            let mut options = Vec::new();
            for child in children {
                match compiler.nested(child.span, |compiler| compiler.option(child, ids, scope)) {
                    Ok((table, scoring)) => {
                        tables.push(table);
                        options.push(scoring);
                    }
                    Err(error) if compiler.has_given_up => return Err(error),
                    Err(error) => compiler.report(error),
                }
            }
            Ok(Kind::Reasoner(Reasoner { draws, inertia, every, options, sheet: None }))
        })
    }

    fn option(
        &mut self,
        node: &'a Node,
        ids: &mut Ids,
        outer: &Scope<'_>,
    ) -> Checked<(Table, Scoring)> {
        let NodeKind::Control { kind: kind @ Control::Option, arguments, children } = &node.kind
        else {
            return Err(Diagnostic::error(node.span, "a reasoner can only hold options")
                .with_help("put this in `option(SCORE) { ... }`"));
        };
        let given = Named::new(kind.keyword(), kind.parameters(), arguments, node.span)?;
        let table = self.open_table(ids.next().expect("each node has an id"), node.span, DETAIL);
        let has_candidates = (2..5).any(|index| given.get(index).is_some());
        let (candidates, binding) =
            has_candidates.then(|| self.candidates(&given, &table, outer)).transpose()?.unzip();
        let scope = self.extended(outer, binding);
        let mut score = self.typed(given.need(0)?, &PLAIN, &scope)?;
        if let Some(condition) = given.get(1) {
            let (condition, zero) = (self.typed(condition, &Type::Bool, &scope)?, self.number(0.0));
            score = self.choose(condition, score, zero);
        }
        if self.as_constant(score).is_some_and(|score| score <= 0.0) {
            self.warn(node.span, "this option is never chosen", "only a score above 0 can win");
        }
        let times = candidates.as_ref().map_or(1, |candidates| candidates.up_to as usize);
        self.count_evaluation(&vec![score; times], node.span)?;
        Ok((
            self.fill_table(table, children, ids, &scope),
            Scoring { score: score.term, candidates },
        ))
    }

    fn candidates(
        &mut self,
        given: &Named<'a>,
        table: &Table,
        outer: &Scope<'_>,
    ) -> Checked<(Candidates, Binding<'a>)> {
        let (each, among) = (given.need(2)?, given.need(3)?);
        let name = each.as_name().ok_or_else(|| {
            Diagnostic::error(each.span, "`each` needs a new name for the candidate")
                .with_help("write, for example, `each: foe, among: nearest_enemy(rank)`")
        })?;
        let mut uses_rank = false;
        among.visit(&mut |part| uses_rank |= part.as_name() == Some("rank"));
        if !uses_rank {
            return Err(Diagnostic::error(among.span, "this gives the same candidate every time")
                .with_help("use `rank`, which counts from 1, as in `nearest_enemy(rank)`"));
        }
        let up_to = self.whole_number(given.get(4), USUAL_CANDIDATES, limits::CANDIDATES, outer)?;
        let rank = self.new_slot(0.0);
        let code = self.load(rank, false);
        let scope = self.extended(outer, [Binding::new("rank", Value { code, ty: PLAIN })]);
        let Value { code, ty } = self.expr(among, None, &scope)?;
        self.count_evaluation(&vec![code; up_to], among.span)?;
        let candidate =
            Value { code: self.load(table.word(DETAIL) as Slot, false), ty: ty.clone() };
        Ok((
            Candidates { among: code.term, rank, up_to: up_to as u32, ty },
            Binding::new(name, candidate),
        ))
    }

    pub(super) fn gauges(&mut self) {
        for &(gauge, index) in &self.definitions.gauges {
            match self.gauge(gauge, index) {
                Ok(gauge) => self.program.gauges.push(gauge),
                Err(error) => self.report(error),
            }
        }
    }

    fn gauge(&mut self, written: &'a ast::Gauge, index: u32) -> Checked<Gauge> {
        let (ast::Gauge { variable, rules, modes }, scope) = (written, &Scope::default());
        let (value, id) = (
            self.need_entity(&variable.name, variable.span)? + index,
            NodeId(0).with_text(&variable.name),
        );
        let (mut hold, never) = (self.number(0.0), self.number(f64::INFINITY).term);
        let updated = self.named_slot(id, f64::NAN);
        let mut gauge = Gauge {
            value,
            updated,
            limit: 1.0,
            hold: hold.term,
            fade: hold.term,
            half_life: never,
            raises: Vec::new(),
            modes: Vec::new(),
            name: variable.name.clone(),
        };
        let rate = Type::Number(Dimension::TIME.power(-1.0).expect("a rate has a unit"));
        let mut seen = Vec::new();
        for rule in rules {
            let (name, given) = rule_arguments(rule)?;
            if !matches!(name, "raise" | "hold") && seen.contains(&name) {
                return Err(Diagnostic::error(
                    rule.span,
                    format!("this gauge already has a `{name}`"),
                )
                .with_help("remove one of them"));
            }
            seen.extend((!seen.contains(&name)).then_some(name));
            let first = given.need(0)?;
            match name {
                "raise" => {
                    let Value { code, ty } = self.expr(first, Some(&PLAIN), scope)?;
                    if ty != PLAIN && ty != rate {
                        return Err(Diagnostic::error(
                            first.span,
                            format!("a gauge cannot rise by {}", ty.describe()),
                        )
                        .with_help("give a plain number, or a rate such as `0.1/s`"));
                    }
                    self.count_evaluation(&[code], first.span)?;
                    let condition = given.need(1)?;
                    let when = self.term(condition, &Type::Bool, scope)?;
                    let held = (ty == PLAIN).then(|| self.named_slot(id.with_expr(condition), 0.0));
                    gauge.raises.push(Raise { amount: code.term, when, held });
                }
                "fade" => gauge.fade = self.amount(Some(first), 0.0, &rate, scope)?,
                "halve" => gauge.half_life = self.amount(Some(first), 0.0, &TIME, scope)?,
                "hold" => {
                    let also = self.typed(first, &Type::Bool, scope)?;
                    self.count_evaluation(&[also], first.span)?;
                    hold = self.operate(BinaryOperator::Or, hold, also);
                    self.within_limits(first.span, hold.size, hold.depth)?;
                    gauge.hold = hold.term;
                }
                _ => {
                    self.amount(Some(first), 0.0, &PLAIN, scope)?;
                    gauge.limit = self.constant(first, &PLAIN, scope)?;
                }
            }
        }
        for (slot, mode) in (value + 1..).zip(modes) {
            let given = Named::new(
                &mode.variable.name,
                &["from", "until"],
                &mode.arguments,
                mode.variable.span,
            )?;
            let from = self.typed(given.need(0)?, &PLAIN, scope)?;
            let until = given.get(1).map_or(Ok(from), |until| self.typed(until, &PLAIN, scope))?;
            self.count_evaluation(&[from, until], given.span)?;
            if self
                .as_constant(from)
                .zip(self.as_constant(until))
                .is_some_and(|(from, until)| until > from)
            {
                return Err(Diagnostic::error(
                    given.span,
                    "this mode ends above the value at which it starts",
                )
                .with_help("make `until` the lower of the two"));
            }
            if self.as_constant(from).is_some_and(|from| from > gauge.limit) {
                return Err(Diagnostic::error(
                    given.span,
                    format!("this mode never starts, as the gauge stops at {}", gauge.limit),
                )
                .with_help("lower the threshold, or give the gauge a higher `limit(...)`"));
            }
            let (name, from, until) = (mode.variable.name.clone(), from.term, until.term);
            gauge.modes.push(crate::runtime::control::Mode { name, is_on: slot, from, until });
        }
        Ok(gauge)
    }
}

fn rule_arguments(rule: &Expr) -> Checked<(&str, Named<'_>)> {
    let (name, arguments) = rule.as_call().unwrap_or(("", &[]));
    let Some((_, parameters)) = RULES.iter().find(|known| known.0 == name) else {
        return Err(Diagnostic::error(rule.span, "this is not a rule of a gauge")
            .with_help("the rules are `raise`, `fade`, `halve`, `hold`, `limit` and `mode`")
            .suggesting(name, RULES.map(|known| known.0)));
    };
    Ok((name, Named::new(name, parameters, arguments, rule.span)?))
}
