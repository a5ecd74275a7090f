//! One condition, induced from rows at which it should hold and rows at which it should not.

use drillmaster_behavior::ast::Composite;

use crate::{Leaf, Readings, Table, Tree, induce};

/// Room for two tests. A recording holds few changes of context, so more would fit chance.
const MOST_NODES: usize = 7;
/// The template of the first of the two answers; those below it are probes.
const ANSWERS: usize = 100;

/// Something that a condition may test.
#[derive(Clone, Copy, Debug)]
pub(super) enum Probe {
    /// Whether an expression in a unit is below a threshold that is to be found.
    Below(&'static str, &'static str),
    Above(&'static str, &'static str),
    /// Whether an expression is below so many seconds.
    Recent(&'static str, f64),
}

#[derive(Clone, Debug)]
pub(super) enum Condition {
    Always(bool),
    /// A probe, by index, with its threshold.
    Test(usize, f64),
    Not(Box<Self>),
    Both(Box<[Self; 2]>),
    Either(Box<[Self; 2]>),
}

impl Condition {
    /// Each row has a reading for each probe, and the answer. Earlier probes are preferred.
    pub(super) fn induce(probes: &[Probe], rows: &[(Vec<f64>, bool)], seed: u64) -> Self {
        if rows.iter().all(|row| row.1 == rows[0].1) {
            return Self::Always(rows.first().is_some_and(|row| row.1));
        }
        let answers: Vec<u32> = rows.iter().map(|row| 1 << u32::from(row.1)).collect();
        let mut table = Table::new(2, &answers);
        for (index, probe) in probes.iter().enumerate() {
            // What has never happened lies far back, but a threshold has to be finite.
            let values = rows
                .iter()
                .map(|row| row.0[index])
                .map(|it| if it.is_infinite() { 1e4 } else { it });
            let readings = match *probe {
                Probe::Below(..) => Readings::Below(values.collect()),
                Probe::Above(..) => Readings::Above(values.collect()),
                Probe::Recent(_, seconds) => {
                    Readings::Flags(values.map(|it| it < seconds).collect())
                }
            };
            table.add_condition(readings, 0.5 * index as f64);
        }
        let test = |template, threshold: Option<f64>| Leaf {
            template,
            values: threshold.into_iter().collect(),
        };
        let answer = |answer| Leaf { template: ANSWERS + answer, values: Vec::new() };
        Self::answer(&induce(&table, MOST_NODES, seed).tree(&table, &test, &answer))
    }

    /// When a tree of guarded branches with a default comes to the answer yes.
    fn answer(tree: &Tree) -> Self {
        let Some((otherwise, branches)) = tree.children().split_last() else {
            return Self::Always(tree.as_leaf().is_some_and(|leaf| leaf.template > ANSWERS));
        };
        branches.iter().rev().fold(Self::answer(otherwise), |rest, branch| {
            let Some((then, clauses)) = branch.children().split_last() else { return rest };
            let guard = clauses.iter().map(Self::guard).fold(Self::Always(true), Self::and);
            match (Self::answer(then), rest) {
                (Self::Always(true), rest) => guard.or(rest),
                (Self::Always(false), rest) => Self::Not(guard.into()).and(rest),
                (then, rest) => guard.clone().and(then).or(Self::Not(guard.into()).and(rest)),
            }
        })
    }

    fn guard(tree: &Tree) -> Self {
        match tree {
            Tree::Leaf(leaf) => {
                Self::Test(leaf.template, leaf.values.first().copied().unwrap_or(0.0))
            }
            Tree::Composite(Composite::Selector, tests) => {
                tests.iter().map(Self::guard).fold(Self::Always(false), Self::or)
            }
            Tree::Composite(_, tests) | Tree::Branch(_, tests) => {
                tests.iter().map(Self::guard).fold(Self::Always(true), Self::and)
            }
        }
    }

    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Always(true), it) | (it, Self::Always(true)) => it,
            (Self::Always(false), _) | (_, Self::Always(false)) => Self::Always(false),
            (one, other) => Self::Both([one, other].into()),
        }
    }

    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Always(false), it) | (it, Self::Always(false)) => it,
            (Self::Always(true), _) | (_, Self::Always(true)) => Self::Always(true),
            (one, other) => Self::Either([one, other].into()),
        }
    }

    pub(super) fn holds(&self, probes: &[Probe], readings: &[f64]) -> bool {
        match self {
            Self::Always(truth) => *truth,
            &Self::Test(index, threshold) => match probes[index] {
                Probe::Below(..) => readings[index] < threshold,
                Probe::Above(..) => readings[index] > threshold,
                Probe::Recent(_, seconds) => readings[index] < seconds,
            },
            Self::Not(it) => !it.holds(probes, readings),
            Self::Both(both) => both.iter().all(|it| it.holds(probes, readings)),
            Self::Either(both) => both.iter().any(|it| it.holds(probes, readings)),
        }
    }

    /// As a behavior writes it.
    pub(super) fn text(&self, probes: &[Probe]) -> String {
        let part = |it: &Self| match it {
            Self::Both(_) | Self::Either(_) => format!("({})", it.text(probes)),
            _ => it.text(probes),
        };
        match self {
            Self::Always(truth) => truth.to_string(),
            &Self::Test(index, threshold) => match probes[index] {
                Probe::Below(text, unit) => format!("{text} < {threshold} {unit}"),
                Probe::Above(text, unit) => format!("{text} > {threshold} {unit}"),
                Probe::Recent(text, seconds) => format!("{text} < {seconds} s"),
            },
            Self::Not(it) => format!("not {}", part(it)),
            Self::Both(both) => format!("{} and {}", part(&both[0]), part(&both[1])),
            Self::Either(both) => format!("{} or {}", part(&both[0]), part(&both[1])),
        }
    }
}
