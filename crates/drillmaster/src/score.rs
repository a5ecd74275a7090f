//! Behaviors side by side on the same recordings.

use std::path::PathBuf;

use drillmaster_world::{Event, Pair, Recording, Simulator, Track};
use serde::Serialize;

use crate::learning::{PairSummary, replayed};
use crate::pairs::short_names;
use crate::replay::is_action;
use crate::validation::{Validation, validate};
use crate::{Behavior, Result, ResultFolder, Stage};

/// What [`score`] found. It serializes as the `summary.json` of its result folder.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Scores {
    version: u32,
    validation: Validation,
    /// With the names of the first behavior's tracks.
    pairs: Vec<PairSummary>,
    /// For each behavior but the first, a subject's name ends with the behavior's in parentheses.
    #[serde(skip)]
    pub(crate) tracks: Recording,
}

/// Puts each behavior in the place of each pair's subject, and compares it with what was recorded.
pub(crate) fn score(behaviors: &[Behavior], pairs: &[Pair], stage: &Stage) -> Result<Scores> {
    let simulator = stage.simulator()?;
    let named = named(behaviors);
    let validation = validate(&named, pairs, None, &*simulator)?;
    let (tracks, pairs) = tracks(&named, pairs, &*simulator)?;
    Ok(Scores { version: 1, validation, pairs, tracks })
}

impl Scores {
    /// The errors, and the verdict.
    pub(crate) fn validation(&self) -> &Validation {
        &self.validation
    }

    /// Adds `summary.json`, `tracks.csv`, `events.jsonl`, `report.html` and its pictures.
    pub(crate) fn add_to(&self, folder: &mut ResultFolder) {
        folder.add_tracks(&self.tracks);
        crate::validation::add_report(&self.validation.report(), folder);
        folder.add_summary(self);
    }
}

/// Each behavior under as little of its path as tells it from the others.
pub(crate) fn named(behaviors: &[Behavior]) -> Vec<(String, Behavior)> {
    let paths: Vec<PathBuf> = behaviors.iter().map(|it| it.name().into()).collect();
    short_names(&paths).into_iter().zip(behaviors.iter().cloned()).collect()
}

fn tracks(
    behaviors: &[(String, Behavior)],
    pairs: &[Pair],
    simulator: &dyn Simulator,
) -> Result<(Recording, Vec<PairSummary>)> {
    let replay = |behavior: &Behavior| {
        replayed(&behavior.drill_in(pairs, simulator)?, pairs, &[], pairs, simulator)
    };
    let (mut whole, summaries) = replay(&behaviors[0].1)?;
    for (name, behavior) in &behaviors[1..] {
        let (Recording { tracks, events, .. }, _) = replay(behavior)?;
        let renamed = |entity: &str| {
            let is_subject = summaries.iter().any(|pair| pair.subject_track == entity);
            is_subject.then(|| format!("{entity} ({name})"))
        };
        let track = |track: Track| Some(Track { name: renamed(&track.name)?, ..track });
        let event = |event: Event| Some(Event { entity: renamed(&event.entity)?, ..event });
        whole.tracks.extend(tracks.into_iter().filter_map(track));
        whole.events.extend(events.into_iter().filter(is_action).filter_map(event));
    }
    whole.events.sort_by(|a, b| a.time.total_cmp(&b.time));
    Ok((whole, summaries))
}
