//! What practice found, tested on unseen seeds, as the files of a result folder.

use std::fmt;

use drillmaster_behavior::ast::File;
use drillmaster_learn::Epoch;
use drillmaster_learn::practice::{Arena, Practice, Practiced, Training};
use drillmaster_report::number;
use drillmaster_world::Recording;
use rayon::prelude::*;
use serde::Serialize;

use super::arena::{Field, play};
use super::{Criterion, report};
use crate::learning::{Experiment, writing};
use crate::score::named;
use crate::validation::add_report;
use crate::{Behavior, Error, Report, Result, ResultFolder, Scenario, Spread, vocabulary};

/// What practice found.
#[derive(Debug)]
pub struct PracticeResult {
    pub(super) best: Behavior,
    pub(super) front: Vec<Behavior>,
    pub(super) imitated: Option<Behavior>,
    pub(super) scenario: Scenario,
    pub(super) tracks: Recording,
    pub(super) criteria: Vec<Criterion>,
    pub(super) generations: Vec<Epoch>,
    pub(super) summary: PracticeSummary,
}

/// How practice came out. It serializes as the `summary.json` of its result folder.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PracticeSummary {
    version: u32,
    /// `practice`, or `hybrid` if likeness to recordings was an objective too.
    pub method: &'static str,
    /// The scenario's name.
    pub scenario: String,
    /// The size of the best behavior's learned part.
    pub nodes: usize,
    /// The different trees that were tried.
    pub evaluations: usize,
    /// The runs of the scenario that this took.
    pub runs: usize,
    /// The generations that were completed.
    pub generations: usize,
    /// The seed of every random choice.
    pub seed: u64,
    /// Whether it was stopped early.
    pub stopped: bool,
    pub(super) settings: Practice,
    /// Each behavior was tested with the seeds from 1 to this, which the search never uses.
    pub test_seeds: usize,
    /// The result.
    pub best: Tested,
    /// What practice started from: the imitation that it found, or else the user's behavior.
    pub start: Tested,
    /// The trade-offs.
    pub front: Vec<Tested>,
    /// The behaviors that were given to compare.
    pub compared: Vec<Tested>,
}

/// How one behavior does on the test seeds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tested {
    /// Its file.
    pub name: String,
    /// The size of its learned part, if it has one.
    pub nodes: Option<usize>,
    /// In the experiment's order.
    pub objectives: Vec<Estimate>,
    /// Meters from the recordings, if there are any.
    pub unlikeness: Option<f64>,
}

/// An objective over the test seeds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The objective.
    pub name: String,
    /// The mean over the runs in which it is known.
    pub mean: f64,
    /// The standard error of that.
    pub error: f64,
}

impl PracticeResult {
    pub(super) fn new(
        experiment: &Experiment,
        field: &Field<'_>,
        training: Training,
        compared: &[(&Behavior, Scenario)],
    ) -> Result<Self> {
        let regimen = field.regimen;
        let learned = |name: &str, found: &Practiced| -> Result<(Behavior, Scenario, Tested)> {
            let text = writing::text(&field.completed(&found.file), experiment);
            let behavior = Behavior::checked(name, &text, &vocabulary())?;
            let scenario = field.scenario_for(&found.file);
            let scenario = scenario.ok_or_else(|| Error::failure(format!("{name} cannot run")))?;
            let tested = test(name, &found.file, &scenario, field)?;
            Ok((behavior, scenario, Tested { nodes: Some(found.nodes), ..tested }))
        };
        let (best, scenario, tested) = learned("best.drill", &training.best)?;
        let (mut front, mut trade_offs) = (Vec::new(), Vec::new());
        for (index, found) in training.front.iter().enumerate() {
            let (behavior, _, tested) =
                learned(&format!("front/trade-off-{}.drill", index + 1), found)?;
            front.push(behavior);
            trade_offs.push(tested);
        }
        let (imitated, start) = match &training.imitated {
            Some(found) => learned("imitated.drill", found).map(|it| (Some(it.0), it.2))?,
            None => {
                let own = experiment.start.as_ref().zip(experiment.stage.scenario());
                let (own, scenario) = own.expect("practice has both");
                (None, test(&regimen.behavior, own.source().file(), scenario, field)?)
            }
        };
        let compared = named(&experiment.compare).into_iter().zip(compared);
        let compared =
            compared.map(|((name, _), (it, own))| test(&name, it.source().file(), own, field));
        let summary = PracticeSummary {
            version: 1,
            method: if field.has_recordings() { "hybrid" } else { "practice" },
            scenario: scenario.0.name().to_owned(),
            nodes: training.best.nodes,
            evaluations: training.evaluations,
            runs: training.runs,
            generations: training.generations.len(),
            seed: experiment.seed,
            stopped: training.was_stopped,
            settings: regimen.search.clone(),
            test_seeds: regimen.test_seeds,
            best: tested,
            start,
            front: trade_offs,
            compared: compared.collect::<Result<_>>()?,
        };
        let (tracks, criteria) = (scenario.run(1).recording, regimen.criteria.clone());
        Ok(Self {
            best,
            front,
            imitated,
            scenario,
            tracks,
            criteria,
            generations: training.generations,
            summary,
        })
    }

    /// The best at a lone objective, or else the most balanced.
    pub fn best(&self) -> &Behavior {
        &self.best
    }

    pub(in crate::learning) fn report(self) -> Report {
        let report = Report::new(&self.summary, |folder| self.add_to(folder));
        report.with_behaviors(&self.best, &self.front).with_tracks(self.tracks)
    }

    /// How it came out.
    pub fn summary(&self) -> &PracticeSummary {
        &self.summary
    }

    /// Adds `best.drill`, `front/`, any `imitated.drill`, `summary.json`, `report.html` with its
    /// pictures, and the `tracks.csv` and `events.jsonl` of the best with seed 1.
    pub fn add_to(&self, folder: &mut ResultFolder) {
        folder.add_behaviors([&self.best].into_iter().chain(&self.front).chain(&self.imitated));
        folder.supersede("front", "trade-off-");
        folder.add_tracks(&self.tracks);
        add_report(&report::page(self).finish(), folder);
        folder.add_summary(&self.summary);
    }
}

fn test(name: &str, file: &File, scenario: &Scenario, field: &Field<'_>) -> Result<Tested> {
    let seeds = (1..=field.regimen.test_seeds as u64).into_par_iter();
    let runs: Vec<_> = seeds.map(|seed| play(scenario, seed, f64::INFINITY)).collect();
    let estimate = |criterion: &Criterion| {
        let spread = Spread::of(runs.iter().map(|run| criterion.value(run)).collect());
        let error = spread.deviation / (spread.count as f64).sqrt();
        Estimate { name: criterion.name.clone(), mean: spread.mean, error }
    };
    let objectives = field.regimen.criteria.iter().map(estimate).collect();
    let unlikeness = field.unlikeness(file)?;
    Ok(Tested { name: name.to_owned(), nodes: None, objectives, unlikeness })
}

impl PracticeSummary {
    /// The result first.
    pub(super) fn all(&self) -> impl Iterator<Item = &Tested> {
        [&self.best, &self.start].into_iter().chain(&self.compared).chain(&self.front)
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.error.is_finite() {
            true => write!(out, "{} ± {}", number(self.mean), number(self.error)),
            false => out.write_str(&number(self.mean)),
        }
    }
}

impl fmt::Display for PracticeSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.stopped {
            writeln!(out, "Stopped early: this is the best so far. Add --resume to go on.")?;
        }
        let Self { nodes, evaluations, runs, test_seeds, .. } = self;
        writeln!(out, "{nodes} nodes, from {evaluations} trees in {runs} runs")?;
        write!(out, "On {test_seeds} seeds that the search never saw:")?;
        for tested in self.all() {
            let values = tested.objectives.iter().map(|it| format!("{} {it}", it.name));
            let likeness =
                tested.unlikeness.map(|it| format!("{} m from the recordings", number(it)));
            write!(
                out,
                "\n  {}: {}",
                tested.name,
                Vec::from_iter(values.chain(likeness)).join(", ")
            )?;
        }
        Ok(())
    }
}
