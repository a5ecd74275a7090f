//! How well the models do on rows that they have not seen.

use std::fmt;

use drillmaster_behavior::Unit;
use drillmaster_behavior::ast::Decision;
use drillmaster_learn::models::Answers;
use drillmaster_report::number;
use serde::Serialize;

use super::course::Taught;
use crate::{Behavior, RunSummary};

/// What `summary.json` holds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub(crate) struct ModelsSummary {
    /// Of this format.
    pub version: u32,
    /// Of the networks' first weights, and of the trial.
    pub seed: u64,
    /// The nodes of the behavior's trees, and the answers and networks of its models.
    pub nodes: usize,
    /// How many models were fitted, those for held-out rows included.
    pub evaluations: usize,
    /// By model, and then by role.
    pub models: Vec<ModelSummary>,
    /// How the scenario came out in which the result was tried.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trial: Option<RunSummary>,
}

/// One model of one role.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub(crate) struct ModelSummary {
    /// As in the behavior.
    pub name: String,
    /// Whose it is.
    pub role: String,
    /// `tree`, `network`, or `constant` if it always gives the same answer.
    pub kind: &'static str,
    /// The answers of a tree, or the weights of a network.
    pub size: usize,
    /// In its table.
    pub rows: usize,
    /// Those of them that it was tested on.
    pub held_out_rows: usize,
    /// None if there were too few rows to hold any out.
    pub held_out: Option<Accuracy>,
}

/// How close answers came to labels.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub(crate) enum Accuracy {
    /// For a model that chooses among answers. One that draws is taken to give the likeliest.
    Answers {
        /// The share that were right.
        accuracy: f64,
        /// The share that the commonest label has.
        baseline: f64,
    },
    /// For a model that gives a number.
    Numbers {
        /// The root of the mean squared error.
        error: f64,
        /// The same for always giving the mean label.
        baseline: f64,
        /// Of both.
        unit: String,
    },
}

impl ModelsSummary {
    pub(super) fn new(
        seed: u64,
        best: Option<&Behavior>,
        taught: &[Taught],
        trial: Option<RunSummary>,
    ) -> Self {
        let trees = best.iter().flat_map(|best| best.source().file().trees());
        let of_models = taught.iter().map(|taught| taught.fitted.support.len().max(1));
        Self {
            version: 1,
            seed,
            nodes: trees.map(|tree| tree.root.size()).chain(of_models).sum(),
            evaluations: taught.iter().map(|taught| taught.fits).sum(),
            models: taught.iter().map(ModelSummary::of).collect(),
            trial,
        }
    }
}

impl ModelSummary {
    pub(super) const HEADINGS: [&str; 6] =
        ["Model", "Role", "Kind", "Rows", "Held out", "Baseline"];

    fn of(taught: &Taught) -> Self {
        let (kind, size) = match &taught.fitted.decision {
            Decision::Neural(neural) => ("network", neural.size()),
            Decision::Answer(_) => ("constant", 1),
            _ => ("tree", taught.fitted.support.len()),
        };
        let (tested, count) = (taught.tested(), taught.tested().count());
        let mean =
            |of: &dyn Fn((f64, f64)) -> f64| tested.clone().map(of).sum::<f64>() / count as f64;
        let held_out = (count > 0).then(|| match &taught.examples.answers {
            Answers::Among(answers) => {
                let share = |class: usize| mean(&|(label, _)| f64::from(label == class as f64));
                Accuracy::Answers {
                    accuracy: mean(&|(label, answer)| f64::from(label == answer)),
                    baseline: (0..answers.len()).map(share).fold(0.0, f64::max),
                }
            }
            Answers::Number(dimension) => {
                let usual = mean(&|(label, _)| label);
                Accuracy::Numbers {
                    error: mean(&|(label, answer)| (label - answer) * (label - answer)).sqrt(),
                    baseline: mean(&|(label, _)| (label - usual) * (label - usual)).sqrt(),
                    unit: Unit::from(*dimension).to_string(),
                }
            }
        });
        let (name, role, rows) =
            (taught.model.name.to_string(), taught.role.clone(), taught.rows.len());
        Self { name, role, kind, size, rows, held_out_rows: count, held_out }
    }

    /// One for each of the [`HEADINGS`](Self::HEADINGS).
    pub(super) fn cells(&self) -> [String; 6] {
        let kind = match self.kind {
            "tree" => format!("tree of {} answers", self.size),
            "network" => format!("network of {} weights", self.size),
            _ => "always the same".into(),
        };
        let [held_out, baseline] = match &self.held_out {
            None => ["too few rows".into(), String::new()],
            Some(Accuracy::Answers { accuracy, baseline }) => {
                // Rounding down keeps 100% for no error at all.
                [accuracy, baseline]
                    .map(|it| format!("{:.1}% right", (1e3 * it + 1e-9).floor() / 10.0))
            }
            Some(Accuracy::Numbers { error, baseline, unit }) => [error, baseline]
                .map(|it| format!("off by {} {unit}", number(*it)).trim_end().to_owned()),
        };
        [self.name.clone(), self.role.clone(), kind, self.rows.to_string(), held_out, baseline]
    }
}

/// A table with a line for each model.
impl fmt::Display for ModelsSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.models.is_empty() {
            return writeln!(
                out,
                "The experiment has no [model.NAME] table, so nothing was learned."
            );
        }
        let headings = ModelSummary::HEADINGS.map(String::from);
        let rows = Vec::from_iter(
            [headings].into_iter().chain(self.models.iter().map(ModelSummary::cells)),
        );
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
        for row in &rows {
            let padded = row
                .iter()
                .enumerate()
                .map(|(at, cell)| format!("{cell:0$}", width(at).unwrap_or(0)));
            writeln!(out, "{}", Vec::from_iter(padded).join("  ").trim_end())?;
        }
        self.trial.iter().try_for_each(|trial| {
            writeln!(out, "Tried in `{}`: {}", trial.scenario, trial.result.outcome)
        })
    }
}
