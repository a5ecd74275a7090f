//! The tracks and timed events of one run.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Coordinates, LocalFrame, Marking, Vec2};

/// The tracks and timed events of one run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    /// `key: value` notes about the run, in the order of the source.
    pub metadata: Vec<(String, String)>,
    /// One per entity; names are unique.
    pub tracks: Vec<Track>,
    /// In order of time.
    pub events: Vec<Event>,
    /// Where on earth the positions lie, if that is known.
    pub frame: Option<LocalFrame>,
    /// How the source gave positions, and so how writers give them. `Geographic` needs a `frame`.
    pub coordinates: Coordinates,
}

impl Recording {
    /// The track of the entity with exactly this name.
    pub fn track(&self, name: &str) -> Option<&Track> {
        self.tracks.iter().find(|track| track.name == name)
    }

    /// The track with this name, or else the only one whose marking has it: `F1` finds `F1-W1[c]`.
    /// Failing that, the one with this identifier.
    pub fn find(&self, name: &str) -> Option<&Track> {
        self.track(name)
            .or_else(|| {
                let mut marked = self.tracks.iter().filter(|track| track.marking().name == name);
                marked.next().filter(|_| marked.next().is_none())
            })
            .or_else(|| self.tracks.iter().find(|track| track.identifier() == Some(name)))
    }

    /// Gives entities other names, in their tracks and in events.
    pub fn rename(&mut self, new_names: &BTreeMap<String, String>) {
        let rename = |name: &mut String| _ = new_names.get(name).map(|new| name.clone_from(new));
        self.tracks.iter_mut().for_each(|track| rename(&mut track.name));
        for event in &mut self.events {
            rename(&mut event.entity);
            for key in ["by", "target", "to", "about"] {
                if let Some(serde_json::Value::String(name)) = event.details.get_mut(key) {
                    rename(name);
                }
            }
        }
    }

    /// Each subject whose marking names another entity of the recording, with that target.
    pub fn marked_pairs(&self) -> Vec<(&Track, &Track)> {
        // As `find`, which would take quadratic time here.
        let mut named: BTreeMap<&str, Option<&Track>> = BTreeMap::new();
        for track in &self.tracks {
            named.entry(track.marking().name).and_modify(|all| *all = None).or_insert(Some(track));
        }
        named.extend(self.tracks.iter().map(|track| (track.name.as_str(), Some(track))));
        (self.tracks.iter())
            .filter_map(|subject| Some((subject, (*named.get(subject.marking().target?)?)?)))
            .filter(|(subject, target)| subject.name != target.name)
            .collect()
    }

    /// The value of the first note with this key, in any letter case.
    pub fn note(&self, key: &str) -> Option<&str> {
        let note = self.metadata.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
        note.map(|(_, value)| value.as_str())
    }

    /// The times of the first and the last sample, unless there are no tracks.
    pub fn span(&self) -> Option<(f64, f64)> {
        (self.tracks.iter())
            .filter_map(|track| Some((*track.times.first()?, *track.times.last()?)))
            .reduce(|(start, end), (first, last)| (start.min(first), end.max(last)))
    }

    /// The same places in another frame, such as a map's, which should [reach](LocalFrame::reaches)
    /// them. A recording without a frame keeps its numbers, and is taken to lie in the new one.
    pub fn reframed(mut self, frame: LocalFrame) -> Self {
        if let Some(old) = self.frame.filter(|old| *old != frame) {
            let rise = old.origin().alt - frame.origin().alt;
            for track in &mut self.tracks {
                for position in &mut track.positions {
                    let place = old.unproject(*position);
                    *position = frame.project(place.lat, place.lon);
                }
                track.heights.iter_mut().for_each(|height| *height += rise);
            }
        }
        self.frame = Some(frame);
        self
    }
}

/// One entity's states over time, by column. A hole is a missing sample, never a NaN position.
///
/// An optional column is either empty or as long as `times`, with NaN where a value is missing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    /// The entity's name.
    pub name: String,
    /// Seconds, strictly increasing; never empty.
    pub times: Vec<f64>,
    /// Meters east and north.
    pub positions: Vec<Vec2>,
    /// Optional: meters up.
    pub heights: Vec<f64>,
    /// Optional: degrees clockwise from north.
    pub headings: Vec<f64>,
    /// Optional: meters per second.
    pub speeds: Vec<f64>,
    /// Optional.
    pub stances: Vec<Option<Stance>>,
    /// Optional: where the weapon points, in degrees clockwise from north.
    pub aims: Vec<f64>,
    /// Optional: from 0, unharmed, to 1, destroyed.
    pub damages: Vec<f64>,
    /// The entity's side.
    pub side: Option<String>,
    /// The entity's type, such as `soldier`.
    pub entity_type: Option<String>,
    /// Further columns, each as long as `times`. A side or type that changes is also here, as
    /// text under `side` or `type`.
    pub columns: Vec<Column>,
}

impl Track {
    /// The further column that holds an entity's identifier in DIS and HLA, such as `1.2.3`.
    pub const IDENTIFIER: &str = "identifier";

    fn identifier(&self) -> Option<&str> {
        let Values::Text(texts) = self.column(Self::IDENTIFIER)? else { return None };
        texts.first().map(|text| &**text)
    }

    /// The name, read as a marking.
    pub fn marking(&self) -> Marking<'_> {
        Marking::parse(&self.name)
    }

    /// The further column with this name.
    pub fn column(&self, name: &str) -> Option<&Values> {
        self.columns.iter().find(|column| column.name == name).map(|column| &column.values)
    }

    /// The samples with these indices, in this order, with all of their columns.
    pub fn select(&self, indices: &[usize]) -> Self {
        fn pick<T: Clone>(values: &[T], indices: &[usize]) -> Vec<T> {
            match values.is_empty() {
                true => Vec::new(),
                false => indices.iter().map(|&index| values[index].clone()).collect(),
            }
        }
        let pick_column = |column: &Column| Column {
            name: column.name.clone(),
            values: match &column.values {
                Values::Numbers(numbers) => Values::Numbers(pick(numbers, indices)),
                Values::Text(texts) => Values::Text(pick(texts, indices)),
            },
        };
        Self {
            name: self.name.clone(),
            times: pick(&self.times, indices),
            positions: pick(&self.positions, indices),
            heights: pick(&self.heights, indices),
            headings: pick(&self.headings, indices),
            speeds: pick(&self.speeds, indices),
            stances: pick(&self.stances, indices),
            aims: pick(&self.aims, indices),
            damages: pick(&self.damages, indices),
            side: self.side.clone(),
            entity_type: self.entity_type.clone(),
            columns: self.columns.iter().map(pick_column).collect(),
        }
    }
}

/// A column of a track that has no fixed meaning.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// Its header.
    pub name: String,
    /// One value per sample.
    pub values: Values,
}

/// The values of a further column.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// NaN where a value is missing.
    Numbers(Vec<f64>),
    /// Empty where a value is missing.
    Text(Vec<Arc<str>>),
}

/// How a person holds their body.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Stance {
    /// Upright.
    #[default]
    Standing,
    /// On one knee, or crouched.
    Kneeling,
    /// Flat on the ground.
    Prone,
}

impl Stance {
    /// From the tallest to the lowest.
    pub const ALL: [Self; 3] = [Self::Standing, Self::Kneeling, Self::Prone];

    /// The word for it in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Standing => "standing",
            Self::Kneeling => "kneeling",
            Self::Prone => "prone",
        }
    }
}

/// Something that happened at one moment: one line of `events.jsonl`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Seconds, on the recording's clock.
    pub time: f64,
    /// Whom it happened to.
    pub entity: String,
    /// `start`, `end` or `halt` for an action or behavior, or `situation` or `report`.
    pub event: String,
    /// Which action, behavior, situation or report.
    pub name: String,
    /// Any further fields, in order.
    #[serde(flatten)]
    pub details: serde_json::Map<String, serde_json::Value>,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Geodetic;

    fn recording_of(names: &[&str]) -> Recording {
        let track = |name: &&str| Track { name: name.to_string(), ..Track::default() };
        Recording { tracks: names.iter().map(track).collect(), ..Recording::default() }
    }

    #[test]
    fn an_exact_name_goes_before_a_marking_and_a_shared_marking_finds_nothing() {
        let recording = recording_of(&["F1-W1[c]", "W1(old)", "W1", "car-1", "car-2"]);
        let found = |name| recording.find(name).map(|track| track.name.as_str());
        assert_eq!([found("F1"), found("W1"), found("car")], [Some("F1-W1[c]"), Some("W1"), None]);
    }

    #[test]
    fn a_marking_makes_a_pair_only_with_another_entity_that_exists() {
        let recording = recording_of(&["F1-W1[c]", "F2-F1", "W1", "car-1", "A-A"]);
        let pairs = recording.marked_pairs();
        let names: Vec<_> = pairs.iter().map(|(a, b)| (&*a.name, &*b.name)).collect();
        assert_eq!(names, [("F1-W1[c]", "W1"), ("F2-F1", "F1-W1[c]")]);
    }

    #[test]
    fn reframing_keeps_places_and_altitudes() {
        let old = LocalFrame::at(60.0, 10.0);
        let mut recording = Recording { frame: Some(old), ..recording_of(&["a"]) };
        recording.tracks[0].positions = vec![old.project(60.1, 10.2)];
        recording.tracks[0].heights = vec![130.0];
        let moved = recording.reframed(LocalFrame::new(Geodetic::new(60.1, 10.2, 100.0)));
        assert!(moved.tracks[0].positions[0].length() < 1e-6);
        assert_eq!(moved.tracks[0].heights, [30.0]);
    }
}
