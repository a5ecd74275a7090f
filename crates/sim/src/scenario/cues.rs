//! Recorded events, made ready to be played again.

use std::collections::BTreeSet;

use drillmaster_world::{EntityId, Event, Recording};

use super::Scenario;
use super::control::Control;
use super::roster::Roster;
use crate::terrain::FeatureId;
use crate::words::{Audience, Stimulus, is_spelling_of};

/// The names of the situations in which a bridge or minefield becomes a hazard, and ceases to.
pub(crate) const HAZARD_CHANGES: [(&str, bool); 2] =
    [("way blocked", true), ("way cleared", false)];

/// A recorded event that entities can notice. It does no damage: tracks carry that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cue {
    pub(crate) time: f64,
    pub(crate) kind: CueKind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum CueKind {
    Felt { entity: EntityId, stimulus: Stimulus, by: Option<EntityId>, weapon: Option<usize> },
    Message { sender: EntityId, message: usize, to: Recipient, value: f64, about: Option<EntityId> },
    Hazard(FeatureId, bool),
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Recipient {
    One(EntityId),
    All(Audience),
}

fn stimulus_of(event: &Event) -> Option<Stimulus> {
    Stimulus::of_event(&event.name).filter(|_| is_spelling_of(&event.event, "situation"))
}

/// A unit's report has a name in words, and gives that of its message beside it.
pub(super) fn message_of(report: &Event) -> &str {
    report.details.get("message").and_then(|it| it.as_str()).unwrap_or(&report.name)
}

impl Scenario {
    /// Replaces the cues by what the replayed entities did in their recordings, and by the changes
    /// to the ground there. Call it again after changing `entities`.
    ///
    /// What a simulated entity did in a recording is left out, since it now acts for itself.
    pub(crate) fn cue_replayed_events(&mut self) {
        let (mut recordings, mut cues) = (Vec::<&Recording>::new(), Vec::new());
        for entity in &self.entities {
            if let Control::Replay { recording, .. } = &entity.control
                && !recording.events.is_empty()
                && !recordings.iter().any(|&known| std::ptr::eq(known, &**recording))
            {
                recordings.push(&**recording);
            }
        }
        let roster = (!recordings.is_empty()).then(|| Roster::new(&self.entities));
        for recording in recordings {
            let mut replayed = std::collections::BTreeMap::new();
            for (id, entity) in (0..).map(EntityId).zip(&self.entities) {
                if let Control::Replay { recording: own, track } = &entity.control
                    && std::ptr::eq(&**own, recording)
                {
                    replayed.insert(own.tracks[*track].name.as_str(), id);
                }
            }
            let find =
                |name: &str| replayed.get(name).copied().or_else(|| roster.as_ref()?.get(name));
            let is_felt = |it: &&Event| {
                matches!(stimulus_of(it), Some(Stimulus::FiredOn | Stimulus::Shelled))
            };
            let felt = recording.events.iter().filter(is_felt);
            let told: BTreeSet<EntityId> = felt.filter_map(|it| find(&it.entity)).collect();
            // A run of a scenario logs all fire that was felt, and not every shot is.
            let is_complete = recording.note("scenario").is_some();
            for event in &recording.events {
                let cue = self.cue(event, &find);
                let target = event.details.get("target").and_then(|it| it.as_str()).and_then(find);
                let untold = target.filter(|it| !is_complete && !told.contains(it));
                let implied = cue.zip(untold).and_then(|(cue, target)| self.felt_by(target, cue));
                let kinds = cue.into_iter().chain(implied).chain(self.hazard_cues(event));
                cues.extend(kinds.map(|kind| Cue { time: event.time, kind }));
            }
        }
        cues.sort_by(|a, b| a.time.total_cmp(&b.time));
        self.cues = cues.into();
    }

    fn cue(&self, event: &Event, find: &dyn Fn(&str) -> Option<EntityId>) -> Option<CueKind> {
        let text = |key: &str| event.details.get(key)?.as_str();
        let is_replayed =
            |id: EntityId| matches!(self.placement(id).control, Control::Replay { .. });
        // A unit's reports are sent by its leader.
        let entity = find(text("message").and(text("by")).unwrap_or(&event.entity))?;
        if is_spelling_of(&event.event, "report") {
            let to = match text("audience") {
                Some(name) => Recipient::All(Audience::named(name)?),
                None if text("to").is_none() => Recipient::All(Audience::Everyone),
                None => Recipient::One(find(text("to")?)?),
            };
            return is_replayed(entity).then_some(CueKind::Message {
                sender: entity,
                message: self.messages.number(message_of(event))?,
                to,
                value: event.details.get("value").and_then(|it| it.as_f64()).unwrap_or(0.0),
                about: text("about").and_then(find),
            });
        }
        let stimulus = stimulus_of(event)?;
        let by =
            if stimulus == Stimulus::OwnShot { Some(entity) } else { text("by").and_then(find) };
        let weapon = text("weapon").and_then(|name| self.catalog.weapons.number(name));
        by.is_none_or(is_replayed).then_some(CueKind::Felt { entity, stimulus, by, weapon })
    }

    /// What the target of a shot feels of it.
    fn felt_by(&self, target: EntityId, shot: CueKind) -> Option<CueKind> {
        let CueKind::Felt { stimulus: Stimulus::OwnShot, by, weapon, .. } = shot else {
            return None;
        };
        let is_indirect = weapon.is_some_and(|it| self.catalog.weapons[it].is_indirect);
        let stimulus = if is_indirect { Stimulus::Shelled } else { Stimulus::FiredOn };
        Some(CueKind::Felt { entity: target, stimulus, by, weapon })
    }

    fn hazard_cues(&self, event: &Event) -> Vec<CueKind> {
        let Some(&(_, is_hazard)) =
            HAZARD_CHANGES.iter().find(|it| is_spelling_of(&event.name, it.0))
        else {
            return Vec::new();
        };
        let name = event.details.get("feature").and_then(|it| it.as_str());
        let named =
            self.terrain.changeable().filter(|(_, feature)| Some(feature.name.as_str()) == name);
        named.map(|(id, _)| CueKind::Hazard(id, is_hazard)).collect()
    }
}
