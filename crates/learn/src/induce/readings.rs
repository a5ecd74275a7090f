//! What each offered condition would have said at the decisions of a recording.

use drillmaster_behavior::ast::{BinaryOperator, Expr, ExprKind};
use drillmaster_behavior::{Expression, Host};
use drillmaster_world::{Body, EntityId};

use super::Readings;
use crate::error::Result;
use crate::leaves::Role;
use crate::numeric::seeded;
use crate::template::leaf_expr;
use crate::{Leaf, Slot, Study};

/// Halvings of a slot's range in the search for the value at which a condition flips.
const HALVINGS: usize = 26;
/// Forms in which a condition with several slots is tried. Tuning later moves their numbers.
const DRAWS: usize = 8;

/// One decision of one subject.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub(super) episode: usize,
    pub(super) tick: usize,
    /// One bit per action that fits.
    pub(super) right: u32,
    /// The action before, and the seconds that it had been going on.
    pub(super) memory: Option<(usize, f64)>,
}

/// A condition as a column of the table.
pub(super) struct Probe {
    /// A threshold found for the column replaces its values.
    pub(super) leaf: Leaf,
    way: Way,
}

enum Way {
    /// `VALUE < SLOT`, or else `VALUE > SLOT`. The value is `time_in_action` if there is no expression.
    Compare {
        value: Option<Expression>,
        is_below: bool,
        slot: Slot,
    },
    /// Any other condition with one slot, taken to flip once within its range.
    Bisect(Expression, Slot),
    Ask(Expression),
    Doing(usize),
}

/// The conditions that can be read from a recording, those that read memory last.
pub(super) fn probes(study: &Study<'_>) -> Vec<Probe> {
    let (leaves, random) = (study.leaves(), &mut seeded(study.seed(), crate::streams::PROBES));
    let compile = |expr: &Expr, slot: Option<&Slot>| {
        study.skeleton().expression(
            expr,
            slot.map(|slot| slot.unit.dimension()),
            study.simulator().vocabulary(),
        )
    };
    let mut probes = Vec::new();
    for index in leaves.offered().filter(|&index| leaves.is_condition(index)) {
        let template = leaves.template(index);
        let mut add = |values: Vec<f64>, way: Option<Way>| {
            probes.extend(way.map(|way| Probe { leaf: Leaf { template: index, values }, way }))
        };
        match (leaves.role(index), template.slots()) {
            (Role::Doing(own), _) => {
                for (number, action) in study
                    .calibration()
                    .actions
                    .iter()
                    .enumerate()
                    .filter(|(_, action)| action.template == own)
                {
                    add(action.values.clone(), Some(Way::Doing(number)));
                }
            }
            (_, &[slot]) => {
                let node = template.filled(|_, _| Expr::name("slot"));
                let expr = leaf_expr(&node).expect("a condition is a leaf");
                let way = match comparison(expr) {
                    Some((value, is_below)) if value.as_name() == Some("time_in_action") => {
                        Some(Way::Compare { value: None, is_below, slot })
                    }
                    Some((value, is_below)) => compile(value, None).map(|value| Way::Compare {
                        value: Some(value),
                        is_below,
                        slot,
                    }),
                    None => {
                        compile(expr, Some(&slot)).map(|condition| Way::Bisect(condition, slot))
                    }
                };
                add(vec![slot.low], way);
            }
            (_, slots) => {
                for _ in 0..if slots.is_empty() { 1 } else { DRAWS } {
                    let values = leaves.draw(index, random).values;
                    let way = leaf_expr(&template.node(&values))
                        .and_then(|expr| compile(expr, None))
                        .map(Way::Ask);
                    add(values, way);
                }
            }
        }
    }
    probes.sort_by_key(|probe| leaves.reads_memory(probe.leaf.template));
    probes
}

/// What is compared with the slot, and whether it must be below it.
fn comparison(expr: &Expr) -> Option<(&Expr, bool)> {
    use BinaryOperator::{Greater, GreaterOrEqual, Less, LessOrEqual};
    match &expr.kind {
        ExprKind::Binary {
            operator: operator @ (Less | LessOrEqual | Greater | GreaterOrEqual),
            left,
            right,
        } if right.as_name() == Some("slot") => {
            Some((left, matches!(operator, Less | LessOrEqual)))
        }
        _ => None,
    }
}

/// A value at which a condition flips, and whether it holds for thresholds above that, where the
/// row shows it. Rows at which it always or never holds are marked by infinities of either sign.
type Reading = (f64, Option<bool>);
const ALWAYS: f64 = f64::NEG_INFINITY;
const NEVER: f64 = f64::INFINITY;

impl Probe {
    fn read(&self, row: &Row, mut host: &mut dyn Host, target: EntityId) -> Reading {
        let mut evaluate = |expression: &Expression, slot: f64| {
            expression.evaluate(&[target.value(), slot], &mut host)
        };
        let flag = |holds: bool| (if holds { ALWAYS } else { NEVER }, None);
        match &self.way {
            Way::Doing(action) => flag(row.memory.is_some_and(|(before, _)| before == *action)),
            Way::Ask(condition) => flag(evaluate(condition, 0.0) == 1.0),
            Way::Compare { value, is_below, slot } => {
                let elapsed = row.memory.map_or(0.0, |(_, seconds)| seconds);
                let value = value.as_ref().map_or(elapsed, |value| evaluate(value, 0.0))
                    / slot.unit.factor();
                match value {
                    _ if value.is_nan() => flag(false),
                    _ if !slot.is_open && value < slot.low => flag(*is_below),
                    _ if !slot.is_open && value > slot.high => flag(!is_below),
                    _ => (value, Some(*is_below)),
                }
            }
            Way::Bisect(condition, slot) => {
                let mut holds =
                    |threshold: f64| evaluate(condition, slot.unit.to_runtime(threshold)) == 1.0;
                let (mut low, mut high) = (slot.low, slot.high);
                let at_high = holds(high);
                if holds(low) == at_high {
                    return flag(at_high);
                }
                for _ in 0..HALVINGS {
                    let middle = low.midpoint(high);
                    *if holds(middle) == at_high { &mut high } else { &mut low } = middle;
                }
                (low.midpoint(high), Some(at_high))
            }
        }
    }
}

/// The readings of each probe at each row, for a subject with this body. Its delay says how long
/// before its effect each decision was made.
pub(super) fn readings(
    study: &Study<'_>,
    probes: &[Probe],
    rows: &[Row],
    body: &Body,
) -> Result<Vec<Readings>> {
    let delay = (body.delay / body.tick).round() as usize;
    let mut columns: Vec<Vec<Reading>> = vec![Vec::with_capacity(rows.len()); probes.len()];
    for rows in rows.chunk_by(|a, b| a.episode == b.episode) {
        let episode = &study.calibration().episodes[rows[0].episode];
        let mut rows = rows.iter().peekable();
        study.simulator().survey(episode, body, &mut |tick, host, target| {
            while let Some(row) = rows.next_if(|row| row.tick.saturating_sub(delay) == tick) {
                columns
                    .iter_mut()
                    .zip(probes)
                    .for_each(|(column, probe)| column.push(probe.read(row, host, target)));
            }
        })?;
    }
    let finish = |column: Vec<Reading>| {
        let values = column.iter().map(|reading| reading.0);
        match column.iter().find_map(|reading| reading.1) {
            None => Readings::Flags(values.map(|value| value == ALWAYS).collect()),
            Some(true) => Readings::Below(values.collect()),
            Some(false) => Readings::Above(
                values.map(|value| if value.is_finite() { value } else { -value }).collect(),
            ),
        }
    };
    Ok(columns.into_iter().map(finish).collect())
}
