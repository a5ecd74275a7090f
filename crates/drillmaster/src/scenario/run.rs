//! The result of one run of a scenario.

use std::fmt;

use drillmaster_formats::{events_jsonl, track_csv};
use drillmaster_sim::{Scenario, Simulation};
use drillmaster_world::{Recording, World};
use serde::Serialize;

use super::report;
use crate::ResultFolder;

/// What happened in one run of a scenario.
#[derive(Clone, Debug)]
pub struct Run {
    pub(super) recording: Recording,
    pub(super) summary: RunSummary,
}

/// The contents of a run's `summary.json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RunSummary {
    /// Of this format.
    pub version: u32,
    /// The scenario's name.
    pub scenario: String,
    /// The seed of all chance.
    pub seed: u64,
    /// Seconds of simulation time.
    pub duration: f64,
    /// Seconds between two states of the world.
    pub step: f64,
    /// How many entities took part.
    pub entities: usize,
    /// How many events were logged.
    pub events: usize,
}

impl Run {
    pub(super) fn new(scenario: &Scenario, seed: u64, simulation: &Simulation) -> Self {
        let recording = simulation.recording();
        let summary = RunSummary {
            version: 1,
            scenario: scenario.name().to_owned(),
            seed,
            duration: simulation.time(),
            step: scenario.step(),
            entities: recording.tracks.len(),
            events: recording.events.len(),
        };
        Self { recording, summary }
    }

    /// The tracks and events.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// How it came out.
    pub fn summary(&self) -> &RunSummary {
        &self.summary
    }

    /// Adds `tracks.csv`, `events.jsonl`, `summary.json`, `report.html` and its pictures.
    pub fn add_to(&self, folder: &mut ResultFolder) {
        let summary = serde_json::to_string_pretty(&self.summary).expect("a summary is valid JSON");
        folder.add("tracks.csv", track_csv(&self.recording));
        folder.add("events.jsonl", events_jsonl(&self.recording.events));
        folder.add("summary.json", summary + "\n");
        let page = report::page(self).finish();
        folder.add("report.html", page.html);
        for (name, svg) in page.pictures {
            folder.add(name, svg);
        }
    }
}

impl fmt::Display for RunSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scenario, duration, entities, seed, .. } = self;
        write!(out, "{scenario}: {entities} entities for {duration} s with seed {seed}")
    }
}
