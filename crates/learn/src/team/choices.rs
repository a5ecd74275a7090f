//! Choices that are made at every tick, such as a stance or whether to fire, as small trees.

use std::ops::Range;

use drillmaster_world::Stance;

use super::record::{Column, Record};
use super::words::{Sense, amount, sequence};
use crate::numeric::least;
use crate::{Leaf, Readings, Table, Tree, induce};

const MOST_ROWS: usize = 1500;
const MOST_NODES: usize = 9;
/// The share of the commonest choice's errors that a rule must leave at the most.
const WORTHWHILE: f64 = 0.4;
/// The share of ticks below which exceptions are not worth a rule.
const RARE: f64 = 0.02;
/// Seconds after which the time since something says no more.
const LONG_AGO: f64 = 300.0;

/// A choice among some options, and what it depends on.
pub(super) struct Choice {
    /// Its leaves count the options, and then the conditions.
    tree: Tree,
    options: usize,
    conditions: Vec<String>,
}

impl Choice {
    /// Finds what the option at each tick of some spans depends on. Ticks near a change or near the
    /// end of a span do not count, since the recording cannot place them. None without a label.
    pub(super) fn induce(
        record: &Record,
        spans: &[Range<usize>],
        options: usize,
        label: &dyn Fn(usize) -> Option<usize>,
        seed: u64,
    ) -> Option<Self> {
        let margin = record.ticks(record.blur + 0.5).max(1);
        let is_steady = |&tick: &usize| {
            label(tick - margin) == label(tick) && label(tick + margin) == label(tick)
        };
        let inner = spans.iter().flat_map(|it| it.start + margin..it.end.saturating_sub(margin));
        let mut rows: Vec<(usize, usize)> =
            inner.filter(is_steady).filter_map(|tick| Some((tick, label(tick)?))).collect();
        if rows.is_empty() {
            let middles =
                spans.iter().filter(|it| !it.is_empty()).map(|it| it.start.midpoint(it.end));
            rows.extend(middles.filter_map(|tick| Some((tick, label(tick)?))));
        }
        let rows: Vec<(usize, usize)> =
            rows.iter().copied().step_by(rows.len().div_ceil(MOST_ROWS).max(1)).collect();
        let exceptions = |option: usize| rows.iter().filter(|row| row.1 != option).count() as f64;
        let usual = least(0..options, |&it| exceptions(it)).filter(|_| !rows.is_empty())?;
        let leaf = |template: usize| Leaf { template, values: Vec::new() };
        let constant = Self { tree: Tree::Leaf(leaf(usual)), options, conditions: Vec::new() };
        let columns: Vec<&Column> =
            record.columns.iter().filter(|it| is_circumstance(it.word.sense)).collect();
        if exceptions(usual) <= RARE * rows.len() as f64 {
            return Some(constant);
        }
        let mut table = Table::new(options, &rows.iter().map(|row| 1 << row.1).collect::<Vec<_>>());
        for column in &columns {
            let limit = if column.word.unit == "s" { LONG_AGO } else { f64::INFINITY };
            let capped = |value: f64| if value > limit { limit } else { value };
            let values: Vec<f64> = rows.iter().map(|row| capped(column.values[row.0])).collect();
            match column.word.sense {
                Sense::Movement(_) | Sense::Rest(_) => {
                    table.add_condition(
                        Readings::Flags(values.iter().map(|&it| it > 0.0).collect()),
                        0.0,
                    );
                    table.add_condition(Readings::Flags(vec![false; rows.len()]), 0.0);
                }
                _ => {
                    table.add_condition(Readings::Below(values.clone()), 0.0);
                    table.add_condition(Readings::Above(values), 1.0);
                }
            }
        }
        let condition = |index: usize, threshold: Option<f64>| Leaf {
            template: options + index,
            values: vec![threshold.unwrap_or(0.0)],
        };
        let mut tree = induce(&table, MOST_NODES, seed).tree(&table, &condition, &leaf);
        let passes = |leaf: &Leaf, tick: usize| {
            let (column, is_above) = meaning(&columns, leaf.template - options);
            if is_above {
                column.values[tick] > leaf.values[0]
            } else {
                column.values[tick] < leaf.values[0]
            }
        };
        let is_wrong =
            |row: &&(usize, usize)| decide(&tree, options, &|it| passes(it, row.0)) != Err(row.1);
        if rows.iter().filter(is_wrong).count() as f64 > WORTHWHILE * exceptions(usual) {
            return Some(constant);
        }
        let mut conditions = Vec::new();
        for number in 0..tree.size() {
            if let Tree::Leaf(leaf) = tree.node_mut(number)
                && leaf.template >= options
            {
                let (Column { word, .. }, is_above) = meaning(&columns, leaf.template - options);
                let relation = if is_above { ">" } else { "<" };
                leaf.template = options + conditions.len();
                conditions.push(format!(
                    "{} {relation} {}",
                    word.text,
                    amount(leaf.values[0], word.unit)
                ));
            }
        }
        Some(Self { tree, options, conditions })
    }

    /// The stance during some spans, if stances were recorded.
    pub(super) fn of_stance(record: &Record, spans: &[Range<usize>], seed: u64) -> Option<Self> {
        let label = |tick: usize| record.stances[tick].map(|stance| stance as usize);
        Self::induce(record, spans, Stance::ALL.len(), &label, seed)
    }

    /// Whether an option is ever taken.
    pub(super) fn can_be(&self, option: usize) -> bool {
        self.tree.leaves().any(|leaf| leaf.template == option)
    }

    /// The option, if it is always the same.
    pub(super) fn constant(&self) -> Option<usize> {
        self.tree.as_leaf().map(|leaf| leaf.template)
    }

    /// As the children of a selector, given the node for each option.
    pub(super) fn branches(&self, option: &dyn Fn(usize) -> String) -> Vec<String> {
        let alone = std::slice::from_ref(&self.tree);
        let nodes = if self.constant().is_some() { alone } else { self.tree.children() };
        nodes.iter().map(|node| self.text_of(node, option)).collect()
    }

    /// As a node that sets the stance.
    pub(super) fn stance_text(&self) -> String {
        self.text_of(&self.tree, &|stance| format!("set_stance({})", Stance::ALL[stance].name()))
    }

    fn text_of(&self, tree: &Tree, option: &dyn Fn(usize) -> String) -> String {
        match tree {
            Tree::Leaf(leaf) if leaf.template < self.options => option(leaf.template),
            Tree::Leaf(leaf) => self.conditions[leaf.template - self.options].clone(),
            _ => {
                let children: Vec<String> =
                    tree.children().iter().map(|it| self.text_of(it, option)).collect();
                match is_sequence(tree) {
                    true => sequence(children),
                    false => format!("selector {{\n{}\n}}", children.join("\n")),
                }
            }
        }
    }
}

fn is_circumstance(sense: Sense) -> bool {
    use Sense::*;
    matches!(sense, Range | Stimulus | Message(_) | Movement(_) | Rest(_) | Slope)
}

/// The column of a condition of the table, which has two for each, and whether it asks for more.
fn meaning<'a>(columns: &[&'a Column], condition: usize) -> (&'a Column, bool) {
    let column = columns[condition / 2];
    (column, condition % 2 == 1 || matches!(column.word.sense, Sense::Movement(_) | Sense::Rest(_)))
}

fn is_sequence(tree: &Tree) -> bool {
    matches!(tree, Tree::Composite(drillmaster_behavior::ast::Composite::Sequence, _))
}

/// The option that a tree comes to as the error, or else whether it succeeds.
fn decide(tree: &Tree, options: usize, passes: &dyn Fn(&Leaf) -> bool) -> Result<bool, usize> {
    if let Some(leaf) = tree.as_leaf() {
        return if leaf.template < options { Err(leaf.template) } else { Ok(passes(leaf)) };
    }
    for child in tree.children() {
        if decide(child, options, passes)? != is_sequence(tree) {
            return Ok(!is_sequence(tree));
        }
    }
    Ok(is_sequence(tree))
}

/// The speed of a body that can go at `fastest` in the stances that it takes on the move. The
/// built-in types kneel at 60% of their speed, and crawl at 25%.
pub(super) fn body_speed(usual: f64, fastest: f64, stance: Option<&Choice>) -> f64 {
    let takes = |it: Stance| stance.is_some_and(|choice| choice.can_be(it as usize));
    let needed = match (takes(Stance::Prone), takes(Stance::Kneeling)) {
        (true, _) => fastest / 0.25,
        (_, true) => fastest / 0.6,
        _ => return usual,
    };
    ((needed * 10.0).ceil() / 10.0).min(1e4)
}
