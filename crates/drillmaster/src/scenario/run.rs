//! One run of a scenario, under way and finished.

use std::fmt;
use std::path::Path;

use drillmaster_formats::outcomes_csv;
use drillmaster_sim::{SideLosses, Simulation};
use drillmaster_world::Recording;
use serde::{Serialize, Serializer};

use super::{Repeats, Scenario, report};
use crate::exercise::ExerciseSummary;
use crate::files::{LARGEST_SAVE, read_at_most};
use crate::{Error, Report, Result, ResultFolder, write_atomically};

/// A run that is under way.
#[derive(Clone, Debug)]
pub struct Running {
    scenario: Scenario,
    pub(crate) simulation: Simulation,
}

/// What happened in one run of a scenario.
#[derive(Clone, Debug)]
pub struct Run {
    pub(super) scenario: Scenario,
    pub(crate) recording: Recording,
    pub(crate) summary: RunSummary,
}

/// The contents of a run's `summary.json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub(crate) struct RunSummary {
    /// Of this format.
    pub version: u32,
    /// The scenario's name.
    pub scenario: String,
    /// Seconds between two states of the world.
    pub step: f64,
    /// Whether tasks could change their plans. The file says so only if they could not.
    #[serde(skip_serializing_if = "Clone::clone")]
    pub replanning: bool,
    /// How many entities took part.
    pub entities: usize,
    /// How many events were logged.
    pub events: usize,
    /// How it came out.
    #[serde(flatten)]
    pub result: RunResult,
    /// How it came out with this and further seeds, if those were run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<Repeats>,
    /// What passed between it and an exercise, if it took part in one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) exercise: Option<ExerciseSummary>,
}

/// How a scenario came out with one seed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub(crate) struct RunResult {
    /// The seed of all chance.
    pub seed: u64,
    /// Seconds of simulation time.
    pub duration: f64,
    /// The name of the end condition that held, or else `time ran out` or `unfinished`.
    pub outcome: String,
    /// Each side's losses.
    pub sides: Vec<SideLosses>,
    /// The scenario's measures by name, in meters, seconds and degrees; NaN where unknown.
    #[serde(serialize_with = "as_map")]
    pub measures: Vec<(String, f64)>,
}

pub(super) fn as_map<S: Serializer>(
    pairs: &[(String, impl Serialize)],
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

impl RunResult {
    pub(crate) fn at_start(scenario: &Scenario) -> Self {
        Self::of(&Simulation::new(scenario.0.clone(), 0))
    }

    /// Its duration, each side's losses and its measures, by name.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = (String, f64)> {
        let losses = self.sides.iter().map(|it| (format!("{} lost", it.side), it.lost as f64));
        [("duration".to_owned(), self.duration)]
            .into_iter()
            .chain(losses)
            .chain(self.measures.clone())
    }

    pub(crate) fn of(simulation: &Simulation) -> Self {
        let drillmaster_sim::Conclusion { outcome, sides, measures } = simulation.conclusion();
        Self { seed: simulation.seed(), duration: simulation.elapsed(), outcome, sides, measures }
    }
}

impl Scenario {
    /// A run at its start.
    pub fn start(&self, seed: u64) -> Running {
        Running { scenario: self.clone(), simulation: Simulation::recorded(self.0.clone(), seed) }
    }

    /// The run that [`Running::save`] wrote to a file, from this very scenario.
    pub fn restore(&self, path: impl AsRef<Path>) -> Result<Running> {
        let refuse = |cause: &dyn fmt::Display| {
            Error::input(format!("cannot restore {}: {cause}", path.as_ref().display()))
        };
        let bytes = read_at_most(path.as_ref(), LARGEST_SAVE).map_err(|error| refuse(&error))?;
        let simulation =
            Simulation::restore(self.0.clone(), &bytes).map_err(|error| refuse(&error))?;
        Ok(Running { scenario: self.clone(), simulation })
    }
}

impl Running {
    pub(crate) fn of(scenario: Scenario, simulation: Simulation) -> Self {
        Self { scenario, simulation }
    }

    /// Seconds of simulation time so far.
    pub fn elapsed(&self) -> f64 {
        self.simulation.elapsed()
    }

    /// Whether an end condition has held, or the scenario's time has run out.
    pub fn has_ended(&self) -> bool {
        self.simulation.has_ended()
    }

    /// Lets one step of time pass.
    pub fn step(&mut self) {
        self.simulation.advance();
    }

    /// From now on, keeps the reasons for the actions of the entity of this name.
    pub fn trace(&mut self, name: &str) -> Result<()> {
        match self.entity(name).map(|entity| self.simulation.trace(entity)) {
            Some(true) => Ok(()),
            Some(false) => {
                Err(Error::input(format!("`{name}` has no behavior, so it has no reasons")))
            }
            None => Err(Error::input(format!(
                "the scenario has no entity `{name}`; use a name as in its tracks"
            ))),
        }
    }

    /// [Traces](Self::trace) every entity. A save then holds the reasons too.
    pub fn trace_all(&mut self) {
        self.simulation.trace_all();
    }

    /// Goes on with `edited`: the same scenario, loaded again with other behaviors. Actions that are
    /// still there go on, and the others are halted. An error leaves the run as it was.
    pub fn reload(&mut self, edited: &Scenario) -> Result<()> {
        (self.simulation.reload_behaviors(edited.0.clone()))
            .map_err(|cause| Error::input(format!("cannot reload: {cause}")))?;
        self.scenario = edited.clone();
        Ok(())
    }

    /// Why a [traced](Self::trace) entity is doing what it does now, one reason to a line.
    pub fn why(&self, name: &str) -> Option<String> {
        self.simulation.why(self.entity(name)?)
    }

    /// By its whole name, or as `F1` for the only one that is marked `F1-W1[c]`.
    fn entity(&self, name: &str) -> Option<drillmaster_world::EntityId> {
        self.scenario.0.entity(name).or_else(|| {
            let roll = self.scenario.0.roll();
            let mut marked =
                roll.iter().filter(|it| drillmaster_world::Marking::parse(&it.name).name == name);
            self.scenario.0.entity(&marked.next().filter(|_| marked.next().is_none())?.name)
        })
    }

    /// Writes all that is needed to go on from here as if nothing had happened.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path.as_ref(), self.simulation.save())
    }

    /// What has happened so far.
    pub fn result(&self) -> Run {
        let recording = self.simulation.recording();
        if let Some(count) = recording.note("events left out") {
            tracing::warn!(
                "only the first {} events are kept; {count} are left out",
                recording.events.len()
            );
        }
        let summary = RunSummary {
            version: 1,
            scenario: self.scenario.0.name().to_owned(),
            step: self.scenario.0.step(),
            replanning: self.scenario.0.replans(),
            entities: recording.tracks.len(),
            events: recording.events.len(),
            result: RunResult::of(&self.simulation),
            repeats: None,
            exercise: None,
        };
        Run { scenario: self.scenario.clone(), recording, summary }
    }

    /// Runs to the end.
    pub fn finish(mut self) -> Run {
        self.simulation.run();
        self.result()
    }
}

impl Run {
    /// The name of the end condition that held, or else `time ran out` or `unfinished`.
    pub fn outcome(&self) -> &str {
        &self.summary.result.outcome
    }

    /// Its seconds of simulation time.
    pub fn duration(&self) -> f64 {
        self.summary.result.duration
    }

    /// One of the scenario's measures, or a side's losses as `SIDE lost`. NaN where it is unknown.
    pub fn measure(&self, name: &str) -> Option<f64> {
        self.summary.result.numbers().find(|it| it.0 == name).map(|it| it.1)
    }

    /// The tracks and events.
    pub fn recording(&self) -> crate::Recording {
        crate::Recording::new(&self.summary.scenario, self.recording.clone())
    }

    /// All that `drillmaster run` writes.
    pub fn report(&self) -> Report {
        Report::new(&self.summary, |it| self.add_to(it)).with_tracks(self.recording.clone())
    }

    pub(crate) fn summary(&self) -> &RunSummary {
        &self.summary
    }

    /// Adds `tracks.csv`, `events.jsonl`, `summary.json`, `runs.csv`, `report.html` and its pictures.
    pub(crate) fn add_to(&self, folder: &mut ResultFolder) {
        folder.add_tracks(&self.recording);
        folder.add_summary(&self.summary);
        folder.add("runs.csv", self.summary.runs_csv());
        let page = report::page(self).finish();
        folder.add("report.html", page.html);
        for (name, svg) in page.pictures {
            folder.add(name, svg);
        }
    }
}

impl RunSummary {
    pub(super) fn title(&self) -> String {
        format!("{}{}", self.scenario, if self.replanning { "" } else { ", without replanning" })
    }

    fn runs_csv(&self) -> String {
        let names = Vec::from_iter(self.result.numbers().map(|it| it.0));
        let runs = self.repeats.as_ref().map_or(std::slice::from_ref(&self.result), |it| &it.runs);
        let numbers = |run: &RunResult| run.numbers().map(|it| it.1).collect::<Vec<f64>>();
        let rows = runs.iter().map(|run| (run.seed, run.outcome.as_str(), numbers(run)));
        outcomes_csv(&names, rows)
    }
}

impl fmt::Display for RunSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let RunResult { seed, duration, outcome, sides, measures } = &self.result;
        write!(out, "{}, seed {seed}: {outcome} after {duration} s", self.title())?;
        for SideLosses { side, entities, lost } in sides {
            write!(out, "\n  {side} lost {lost} of {entities}")?;
        }
        for (name, value) in measures {
            write!(out, "\n  {name}: {}", drillmaster_report::number(*value))?;
        }
        self.exercise.iter().try_for_each(|exercise| write!(out, "\n{exercise}"))?;
        self.repeats.iter().try_for_each(|repeats| write!(out, "\n{repeats}"))
    }
}
