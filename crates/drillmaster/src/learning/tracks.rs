//! The `tracks.csv` of learning and scoring: every simulated subject and its target, in one recording.

use std::collections::BTreeSet;

use drillmaster_world::{Coordinates, Drill, Event, Pair, Recording, Simulator, Track};

use super::PairSummary;
use crate::Result;
use crate::replay::{is_action, simulate};

/// Replays the pairs that were `used`, each as far as it was `given` or `held_out`.
///
/// Entities keep their names where they can. With several recordings each name begins with its
/// recording's, and a target that is also simulated as a subject ends in `(recorded)`.
pub(crate) fn replayed(
    drill: &Drill,
    given: &[Pair],
    held_out: &[Pair],
    used: &[Pair],
    simulator: &dyn Simulator,
) -> Result<(Recording, Vec<PairSummary>)> {
    let runs: Vec<&[Pair]> = used.chunk_by(|a, b| a.source == b.source).collect();
    let mut whole = Recording { coordinates: Coordinates::Meters, ..Recording::default() };
    if let [[only, ..]] = runs[..] {
        (whole.metadata, whole.frame) = (only.recording.metadata.clone(), only.recording.frame);
    }
    let (mut summaries, mut names) = (Vec::new(), Names::default());
    for run in &runs {
        let prefix = if runs.len() > 1 { format!("{}: ", run[0].source) } else { String::new() };
        let mut targets: Vec<(usize, String)> = Vec::new();
        for pair in *run {
            let (subject, target) = (&pair.subject().name, &pair.target().name);
            let is_same = |other: &&Pair| {
                (&other.source, other.subject, other.target)
                    == (&pair.source, pair.subject, pair.target)
            };
            let held_out = held_out.iter().find(is_same);
            // Learning stops at the subject's last row, but a replay goes on to the target's.
            let given = held_out.or(given.iter().find(is_same)).unwrap_or(pair);
            let (track, actions) =
                simulate(drill, given, simulator).or_else(|_| simulate(drill, pair, simulator))?;
            let roles = |entity: usize| run.iter().filter(|other| other.subject == entity).count();
            let subject_track = names.claim(match roles(pair.subject) {
                1 => format!("{prefix}{subject}"),
                _ => format!("{prefix}{subject} (with {target})"),
            });
            whole.tracks.push(Track { name: subject_track.clone(), ..track });
            let renamed = |event| Event { entity: subject_track.clone(), ..event };
            whole.events.extend(actions.into_iter().map(renamed));

            let written = targets.iter().find(|written| written.0 == pair.target);
            let target_track = written.map(|written| written.1.clone()).unwrap_or_else(|| {
                let note = if roles(pair.target) > 0 { " (recorded)" } else { "" };
                let name = names.claim(format!("{prefix}{target}{note}"));
                whole.tracks.push(Track { name: name.clone(), ..pair.target().clone() });
                name
            });
            targets.push((pair.target, target_track.clone()));
            summaries.push(PairSummary {
                recording: pair.source.clone(),
                subject: subject.clone(),
                target: target.clone(),
                held_out: held_out.is_some(),
                subject_track,
                target_track,
            });
        }
        let happenings = run[0].recording.events.iter().filter(|event| !is_action(event));
        let renamed =
            |event: &Event| Event { entity: format!("{prefix}{}", event.entity), ..event.clone() };
        whole.events.extend(happenings.map(renamed));
    }
    whole.events.sort_by(|a, b| a.time.total_cmp(&b.time));
    Ok((whole, summaries))
}

#[derive(Default)]
struct Names(BTreeSet<String>);

impl Names {
    /// `name`, numbered if a user's entity has already taken it.
    fn claim(&mut self, name: String) -> String {
        let mut candidates = [name.clone()].into_iter().chain((2..).map(|n| format!("{name} {n}")));
        candidates.find(|name| self.0.insert(name.clone())).expect("numbers do not run out")
    }
}
