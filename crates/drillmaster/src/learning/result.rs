//! What learning found, as the files of a result folder.

use drillmaster_learn::{Finalist, Learned};
use drillmaster_report::Rendered;
use drillmaster_world::{Recording, Simulator};

use super::summary::front_file;
use super::{Experiment, LearningSummary, tracks, writing};
use crate::hla::ExternalSummary;
use crate::score::named;
use crate::validation::{add_report, learning_report, validate};
use crate::{Behavior, Error, Report, Result, ResultFolder};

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
            Behavior::checked(name, &text, vocabulary).map_err(Error::failure)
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

    pub(super) fn report(self) -> Report {
        let account = format!("{}\n{}", self.summary, self.summary.validation);
        let report = Report::new(account, |folder| self.add_to(folder));
        report.with_behaviors(&self.best, &self.front).with_tracks(self.tracks)
    }

    /// How it came out.
    pub fn summary(&self) -> &LearningSummary {
        &self.summary
    }

    /// Adds `best.drill`, `front/`, `summary.json`, `tracks.csv`, `events.jsonl`, `report.html` and
    /// its pictures.
    pub fn add_to(&self, folder: &mut ResultFolder) {
        folder.add_behaviors([&self.best].into_iter().chain(&self.front));
        folder.supersede("front", "nodes-");
        folder.add_tracks(&self.tracks);
        add_report(&self.report, folder);
        folder.add_summary(&self.summary);
    }
}
