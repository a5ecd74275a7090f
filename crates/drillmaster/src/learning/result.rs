//! What learning found, as the files of a result folder.

use drillmaster_formats::{events_jsonl, track_csv};
use drillmaster_learn::{Finalist, Learned};
use drillmaster_report::Rendered;
use drillmaster_world::{Recording, Simulator};

use super::summary::front_file;
use super::{Experiment, LearningSummary, tracks, writing};
use crate::hla::ExternalSummary;
use crate::score::named;
use crate::validation::{add_report, learning_report, validate};
use crate::{Behavior, Error, Result, ResultFolder};

/// What learning found.
#[derive(Debug)]
pub struct LearningResult {
    best: Behavior,
    front: Vec<Behavior>,
    tracks: Recording,
    summary: LearningSummary,
    report: Rendered,
}

impl LearningResult {
    pub(super) fn new(
        experiment: &Experiment,
        learned: &Learned,
        external: Option<ExternalSummary>,
        simulator: &dyn Simulator,
    ) -> Result<Self> {
        let vocabulary = simulator.vocabulary();
        let written = |name: &str, finalist: &Finalist| {
            let text = writing::text(&finalist.file, experiment);
            Behavior::parse(name, &text, vocabulary).map_err(Error::failure)
        };
        let best = written("best.drill", &learned.best)?;
        let front = (learned.front.iter())
            .map(|finalist| written(&front_file(finalist), finalist))
            .collect::<Result<_>>()?;
        let drill = best.drill_for(&[], vocabulary)?;
        let (tracks, pairs) = tracks::replayed(
            &drill,
            &experiment.pairs,
            &experiment.held_out,
            &learned.pairs,
            simulator,
        )?;
        let behaviors = named(&[std::slice::from_ref(&best), &experiment.compare].concat());
        let validation = validate(&behaviors, &learned.pairs, Some(&learned.split), simulator)?;
        let summary = LearningSummary {
            external,
            ..LearningSummary::new(experiment, learned, pairs, validation)
        };
        let report = learning_report(
            learned,
            &summary.validation,
            &summary.method,
            summary.external.as_ref(),
        );
        Ok(Self { best, front, tracks, summary, report })
    }

    /// The behavior that was chosen, complete with its body.
    pub fn best(&self) -> &Behavior {
        &self.best
    }

    /// The best of each size that gains on all smaller ones, smallest first.
    pub fn front(&self) -> &[Behavior] {
        &self.front
    }

    /// The subjects as the best behavior moves them, and their targets.
    pub fn tracks(&self) -> &Recording {
        &self.tracks
    }

    /// How it came out.
    pub fn summary(&self) -> &LearningSummary {
        &self.summary
    }

    /// Adds `best.drill`, `front/`, `summary.json`, `tracks.csv`, `events.jsonl`, `report.html` and
    /// its pictures.
    pub fn add_to(&self, folder: &mut ResultFolder) {
        for behavior in [&self.best].into_iter().chain(&self.front) {
            folder.add(behavior.source().file_name(), behavior.source().text());
        }
        folder.supersede("front", "nodes-");
        folder.add("tracks.csv", track_csv(&self.tracks));
        folder.add("events.jsonl", events_jsonl(&self.tracks.events));
        add_report(&self.report, folder);
        let summary = serde_json::to_string_pretty(&self.summary).expect("a summary is valid JSON");
        folder.add("summary.json", summary + "\n");
    }
}
