//! The `summary.json` of learning. It holds no durations, so the same inputs give the same bytes.

use std::collections::BTreeMap;
use std::fmt;

use drillmaster_learn::{Finalist, Learned};
use drillmaster_report::number;
use drillmaster_world::Setting;
use serde::Serialize;
use serde_json::Value;

use super::Experiment;
use crate::Validation;
use crate::hla::ExternalSummary;

/// The contents of learning's `summary.json`. Errors are in the units of the objectives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LearningSummary {
    /// Of this format.
    pub version: u32,
    /// The result and those compared with it, measured in meters beside simple baselines.
    pub validation: Validation,
    /// The method's name.
    pub method: String,
    /// The seed of every random choice.
    pub seed: u64,
    /// Whether the search was ended early.
    pub stopped: bool,
    /// The size of the best tree; with a `@learn` mark, of the part that was learned.
    pub nodes: usize,
    /// The different candidates that were run in closed loop.
    pub evaluations: usize,
    /// What an outside simulator had to do with it, if anything.
    #[serde(flatten)]
    pub external: Option<ExternalSummary>,
    /// The ticks of those runs.
    pub simulated_ticks: u64,
    /// The generations after the first.
    pub epochs: usize,
    /// The mean of `errors`.
    pub training_error: f64,
    /// The best tree's error on what was learned from, by objective.
    pub errors: BTreeMap<String, f64>,
    /// Its error on what was held out, if anything was.
    pub held_out_error: Option<f64>,
    /// The same for the tree that refinement began with.
    pub held_out_error_before_refinement: Option<f64>,
    /// Whether the best tree's numbers had a last fit to the held-out stretches too.
    pub refitted: bool,
    /// The share of held-out decisions that the induced tree foresees, if it can be relied on.
    pub agreement: Option<f64>,
    /// Meters of noise on the subjects' positions.
    pub noise: f64,
    /// The body's settings in meters, seconds and degrees, but for limits that it does not have.
    pub body: BTreeMap<String, f64>,
    /// The subjects that have numbers of their own.
    pub individuals: Vec<String>,
    /// The pairs that were used.
    pub pairs: Vec<PairSummary>,
    /// The trade-offs between size and error, smallest first.
    pub front: Vec<FinalistSummary>,
    /// The method's settings.
    pub settings: Value,
}

/// A subject and its target.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PairSummary {
    /// The recording's short name.
    pub recording: String,
    /// The subject's name there.
    pub subject: String,
    /// The target's name there.
    pub target: String,
    /// Whether the whole run only validated.
    pub held_out: bool,
    /// The simulated subject's name in `tracks.csv`.
    pub subject_track: String,
    /// The recorded target's name in `tracks.csv`.
    pub target_track: String,
}

/// One trade-off between size and error.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FinalistSummary {
    /// Its file in the result folder.
    pub file: String,
    /// Its size.
    pub nodes: usize,
    /// Its mean error on what was learned from.
    pub training_error: f64,
    /// Its error on what was held out, if anything was.
    pub held_out_error: Option<f64>,
}

pub(super) fn front_file(finalist: &Finalist) -> String {
    format!("front/nodes-{:03}.drill", finalist.nodes)
}

impl LearningSummary {
    pub(super) fn new(
        experiment: &Experiment,
        learned: &Learned,
        pairs: Vec<PairSummary>,
        validation: Validation,
    ) -> Self {
        let score = &learned.best.score;
        let setting = |setting: Setting| (setting.name().to_owned(), learned.body.get(setting));
        let trade_off = |finalist: &Finalist| FinalistSummary {
            file: front_file(finalist),
            nodes: finalist.nodes,
            training_error: finalist.score.training_error(),
            held_out_error: finalist.score.held_out_error(),
        };
        let labels = learned.best.file.blocks().filter_map(|block| block.label.as_deref());
        let mut settings = experiment.method.settings();
        if let Some((name, budget)) = experiment.method.budget() {
            settings[name] = budget.into();
        }
        Self {
            version: 1,
            validation,
            method: experiment.method.algorithm().name().to_owned(),
            seed: experiment.seed,
            stopped: learned.was_stopped,
            nodes: learned.best.nodes,
            evaluations: learned.evaluations,
            external: None,
            simulated_ticks: learned.simulated_ticks,
            epochs: learned.epochs.len().saturating_sub(1),
            training_error: score.training_error(),
            errors: learned.objectives.iter().cloned().zip(score.training.clone()).collect(),
            held_out_error: score.held_out_error(),
            held_out_error_before_refinement: (learned.unrefined.as_ref())
                .and_then(|unrefined| unrefined.score.held_out_error()),
            refitted: learned.is_refitted,
            agreement: learned.agreement,
            noise: learned.noise,
            body: Setting::ALL.map(setting).into_iter().filter(|it| it.1.is_finite()).collect(),
            individuals: labels.map(str::to_owned).collect(),
            pairs,
            front: learned.front.iter().map(trade_off).collect(),
            settings,
        }
    }
}

impl fmt::Display for LearningSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |count: usize, noun: &str| match count {
            1 => format!("1 {noun}"),
            _ => format!("{count} {noun}s"),
        };
        write!(
            out,
            "{} from {}, after {}. Error {} in training",
            count(self.nodes, "node"),
            count(self.pairs.iter().filter(|pair| !pair.held_out).count(), "pair"),
            count(self.evaluations, "evaluation"),
            number(self.training_error),
        )?;
        self.held_out_error
            .iter()
            .try_for_each(|&error| write!(out, ", {} held out", number(error)))?;
        out.write_str(".")?;
        self.external.iter().try_for_each(|external| write!(out, "\n{external}"))
    }
}
