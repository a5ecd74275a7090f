//! A tree from a table of observations and actions.

use std::collections::BTreeMap;
use std::fmt;

use drillmaster_behavior::ast::{File, Item, Node, NodeKind, Tree};
use drillmaster_behavior::{Expression, Type, Vocabulary, compile, parse_expr, parse_node, render};
use drillmaster_learn::{Demonstrations, MOST_ACTIONS, Observed};
use drillmaster_report::{Page, Tone, number};
use drillmaster_runtime::unsupported::words_of;
use serde::Serialize;

use super::{TREE, add_result, show_behavior, written};
use crate::{Behavior, Error, Report, Result, ResultFolder, Watcher, runtime};

/// Rows times columns.
const MOST_VALUES: usize = 10_000_000;
const MOST_COLUMNS: usize = 500;

/// What a host observed and did, one row per decision, to learn a tree from. It needs no positions
/// and no world. See `examples/imitation.rs`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Imitation {
    max_nodes: usize,
    sums: bool,
    seed: u64,
    vocabulary: Vocabulary,
    table: Demonstrations,
    /// The index of each action, by the texts that it was given as.
    spellings: BTreeMap<String, usize>,
}

/// What imitation found.
#[derive(Debug)]
pub(crate) struct ImitationResult {
    best: Behavior,
    summary: ImitationSummary,
    vocabulary: Vocabulary,
}

/// How imitation came out. It serializes as the `summary.json` of its result folder.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub(crate) struct ImitationSummary {
    version: u32,
    method: &'static str,
    /// The seed of every random choice.
    pub seed: u64,
    /// The size of the tree.
    pub nodes: usize,
    /// The rows that it was learned from.
    pub rows: usize,
    /// The share of those at which it takes the recorded action.
    pub agreement: f64,
    /// The same on a quarter of the rows, for a tree that was learned from the others. None with
    /// fewer than 20 rows.
    pub held_out_agreement: Option<f64>,
    /// The agreement of always taking the commonest action.
    pub baseline: f64,
}

impl Imitation {
    /// An empty table. Each column is an observation as a behavior would read it, such as
    /// `temperature` or `load(2)`.
    pub fn new(vocabulary: &runtime::Vocabulary, columns: &[impl AsRef<str>]) -> Result<Self> {
        let vocabulary = words_of(vocabulary).clone();
        if !(1..=MOST_COLUMNS).contains(&columns.len()) {
            let count = columns.len();
            return Err(Error::input(format!(
                "there are {count} observations; give 1 to {MOST_COLUMNS}"
            )));
        }
        let observed = |text: &str| {
            let read = parse_expr(text).and_then(|expr| {
                let ty =
                    Expression::compile(&expr, &[], &File::default(), &vocabulary)?.ty().clone();
                Ok(Observed { expr, ty })
            });
            read.map_err(|errors| Error::input(render("observations", text, &errors)))
        };
        let table = Demonstrations {
            observed: columns.iter().map(|it| observed(it.as_ref())).collect::<Result<_>>()?,
            columns: vec![Vec::new(); columns.len()],
            ..Demonstrations::default()
        };
        Ok(Self {
            max_nodes: 25,
            sums: true,
            seed: 1,
            vocabulary,
            table,
            spellings: BTreeMap::new(),
        })
    }

    /// The most nodes of the tree; by default 25.
    pub fn max_nodes(self, max_nodes: usize) -> Self {
        Self { max_nodes, ..self }
    }

    /// Whether a condition may be on a weighted sum of up to four observations, as by default.
    pub fn sums(self, sums: bool) -> Self {
        Self { sums, ..self }
    }

    /// The seed of every random choice; by default 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Adds a decision: a value for each column as a host would give it, NaN where it is unknown,
    /// and the action, such as `heat` or `drive(2 m/s)`. Add them in order of time.
    pub fn add(&mut self, observations: &[f64], action: &str) -> Result<()> {
        let (row, width) = (self.table.taken.len(), self.table.columns.len());
        let refuse = |cause: String| Err(Error::input(format!("row {row}: {cause}")));
        if observations.len() != width {
            return refuse(format!(
                "it has {} values, and there are {width} columns",
                observations.len()
            ));
        } else if (row + 1) * width > MOST_VALUES {
            return refuse(format!("a table holds at most {MOST_VALUES} values; give fewer rows"));
        }
        for (&value, Observed { expr, ty }) in observations.iter().zip(&self.table.observed) {
            let is_among =
                |count: usize| value.fract() == 0.0 && (0.0..count as f64).contains(&value);
            let fits = match ty {
                Type::Bool => is_among(2),
                Type::Choice(names) => is_among(names.len()),
                _ => value.abs() < 1e100,
            };
            if !(fits || value.is_nan()) {
                let wanted = ty.describe();
                return refuse(format!(
                    "`{expr}` is {value:e}; give {wanted}, or NaN if it is unknown"
                ));
            }
        }
        let action = self.index_of(action)?;
        self.table.taken.push(action);
        self.table.columns.iter_mut().zip(observations).for_each(|(column, &it)| column.push(it));
        Ok(())
    }

    fn index_of(&mut self, text: &str) -> Result<usize> {
        if let Some(&index) = self.spellings.get(text) {
            return Ok(index);
        }
        let refuse = |errors: Vec<_>| Error::input(render("actions", text, &errors));
        let node = parse_node(text).map_err(refuse)?;
        let alone = compile(&file_of(node.clone()), None, &self.vocabulary).map_err(refuse)?;
        if alone.actions().is_empty() || !matches!(node.kind, NodeKind::Leaf(_)) {
            return Err(Error::input(format!("`{text}` is no action of the vocabulary")));
        }
        let actions = &mut self.table.actions;
        let index = actions.iter().position(|known| *known == node).unwrap_or(actions.len());
        if index == MOST_ACTIONS {
            return Err(Error::input(format!(
                "there are more than {MOST_ACTIONS} different actions; round their arguments to a few levels"
            )));
        }
        actions.extend((index == actions.len()).then_some(node));
        self.spellings.insert(text.to_owned(), index);
        Ok(index)
    }

    /// Finds the smallest tree that explains the rows. There is no best so far, so it fails if the
    /// watcher stops it.
    pub fn learn(&self, watcher: &dyn Watcher) -> Result<Report> {
        if self.table.taken.is_empty() {
            return Err(Error::input("there are no rows to learn from"));
        } else if !(1..=200).contains(&self.max_nodes) {
            return Err(Error::input("`max_nodes` must be from 1 to 200"));
        }
        let found = (self.table)
            .imitate(self.max_nodes, self.sums, self.seed, &|| watcher.should_stop())
            .ok_or_else(|| Error::failure("imitation was stopped before it had a tree"))?;
        let summary = ImitationSummary {
            version: 1,
            method: "imitation",
            seed: self.seed,
            nodes: found.root.size(),
            rows: self.table.taken.len(),
            agreement: found.agreement,
            held_out_agreement: found.held_out_agreement,
            baseline: found.baseline,
        };
        let best = written("best.drill", &file_of(found.root), &self.vocabulary)?;
        let result = ImitationResult { best, summary, vocabulary: self.vocabulary.clone() };
        Ok(Report::new(&result.summary, |it| result.add_to(it)).with_behaviors(&result.best, &[]))
    }
}

fn file_of(root: Node) -> File {
    File { items: vec![Item::Tree(Tree::new(TREE, Vec::new(), root))] }
}

impl ImitationResult {
    /// Adds `best.drill`, `summary.json`, and `report.html` with its picture.
    pub(crate) fn add_to(&self, folder: &mut ResultFolder) {
        let ImitationSummary { nodes, rows, agreement, held_out_agreement, baseline, .. } =
            self.summary;
        let mut page = Page::new("An imitated behavior");
        if held_out_agreement.unwrap_or(agreement).min(agreement) <= baseline {
            page.notice(
                Tone::Warning,
                "It does no better than always taking the commonest action.",
            );
        }
        page.figures(&[
            ("Agreement, held out", held_out_agreement.map_or("too few rows".into(), percent)),
            ("Agreement, all rows", percent(agreement)),
            ("The commonest action alone", percent(baseline)),
            ("Nodes", number(nodes as f64)),
            ("Rows", number(rows as f64)),
        ]);
        page.paragraph("Agreement is the share of rows at which a tree takes the recorded action. The held-out figure is of a tree from the other three quarters of the rows. Neither says how the tree does when its own actions decide what it sees next: run it to find out.");
        show_behavior(&mut page, &self.best, &self.vocabulary);
        add_result(&self.best, &self.summary, &page, folder);
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

impl fmt::Display for ImitationSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { nodes, rows, .. } = self;
        write!(out, "Nodes: {nodes}. It agrees with {} of {rows} rows", percent(self.agreement))?;
        self.held_out_agreement
            .iter()
            .try_for_each(|&it| write!(out, " ({} held out)", percent(it)))?;
        write!(out, "; the commonest action alone, with {}.", percent(self.baseline))
    }
}
