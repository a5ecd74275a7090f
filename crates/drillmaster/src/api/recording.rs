//! Recordings, and views of their tracks and events.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use drillmaster_world as world;

use crate::{ReadOptions, Result, read_recording, write_recording};

/// The tracks and timed events of one run. Clones share them.
#[derive(Clone, Debug)]
pub struct Recording {
    /// Its file, or else what messages call it.
    pub(super) name: PathBuf,
    pub(crate) contents: Arc<world::Recording>,
}

/// One entity's states over time. [`Recording::columns`] has more than its positions.
#[derive(Clone, Copy, Debug)]
pub struct Track<'a>(&'a world::Track);

/// Something that happened at one moment: one line of `events.jsonl`.
#[derive(Clone, Copy, Debug)]
pub struct Event<'a>(&'a world::Event);

impl Recording {
    pub(crate) fn new(name: impl Into<PathBuf>, contents: world::Recording) -> Self {
        Self { name: name.into(), contents: Arc::new(contents) }
    }

    /// Reads a file of any known format, with its events, or the tracks of a result folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &ReadOptions::new())
    }

    /// The same, for a file that does not explain itself.
    pub fn load_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        Ok(Self::new(path.as_ref(), read_recording(path.as_ref(), &options.0)?))
    }

    /// Writes it as `.csv`, `.geojson`, `.acmi` or `.pcap`, and gzipped if `.gz` follows. The
    /// events of a CSV file go beside it. Nothing is replaced until everything is written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_recording(path.as_ref(), &self.contents)
    }

    /// One for each entity.
    pub fn tracks(&self) -> impl ExactSizeIterator<Item = Track<'_>> {
        self.contents.tracks.iter().map(Track)
    }

    /// The track with this name, or else with this marking or identifier: `F1` finds `F1-W1[c]`.
    pub fn track(&self, name: &str) -> Option<Track<'_>> {
        self.contents.find(name).map(Track)
    }

    /// In order of time.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event<'_>> {
        self.contents.events.iter().map(Event)
    }

    /// The value of a note about the run, such as `scenario`.
    pub fn note(&self, key: &str) -> Option<&str> {
        self.contents.note(key)
    }
}

impl<'a> Track<'a> {
    /// The entity's name.
    pub fn name(self) -> &'a str {
        &self.0.name
    }

    /// The times of its samples, which increase. There is at least one.
    pub fn times(self) -> impl ExactSizeIterator<Item = f64> {
        self.0.times.iter().copied()
    }

    /// Where it is at each of those.
    pub fn positions(self) -> impl ExactSizeIterator<Item = [f64; 2]> {
        self.0.positions.iter().map(|position| [position.x, position.y])
    }

    /// Where it is at any time: on a straight line between two samples, and else at the nearer end.
    pub fn position_at(self, time: f64) -> [f64; 2] {
        let position = self.0.position_at(time);
        [position.x, position.y]
    }
}

impl<'a> Event<'a> {
    /// When, on the recording's clock.
    pub fn time(self) -> f64 {
        self.0.time
    }

    /// Whom it happened to.
    pub fn entity(self) -> &'a str {
        &self.0.entity
    }

    /// `start`, `end` or `halt` for an action or behavior, or `situation` or `report`.
    pub fn kind(self) -> &'a str {
        &self.0.event
    }

    /// Which action, behavior, situation or report.
    pub fn name(self) -> &'a str {
        &self.0.name
    }

    /// A further field, such as `by`.
    pub fn detail(self, key: &str) -> Option<&'a serde_json::Value> {
        self.0.details.get(key)
    }
}
