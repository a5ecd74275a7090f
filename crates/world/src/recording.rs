//! The tracks and timed events of one run.

use serde::{Deserialize, Serialize};

use crate::Vec2;

/// The tracks and timed events of one run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    /// `key: value` notes about the run, in the order of the source.
    pub metadata: Vec<(String, String)>,
    /// One per entity; names are unique.
    pub tracks: Vec<Track>,
    /// In order of time.
    pub events: Vec<Event>,
}

impl Recording {
    /// The track of the entity with this name.
    pub fn track(&self, name: &str) -> Option<&Track> {
        self.tracks.iter().find(|track| track.name == name)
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
}
