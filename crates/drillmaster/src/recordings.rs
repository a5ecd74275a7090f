//! Recordings on disk.

use std::path::Path;

use drillmaster_formats::{FormatError, ReadOptions, events_jsonl, events_path, track_csv};
use drillmaster_world::Recording;

use crate::{Error, Result, write_atomically};

impl From<FormatError> for Error {
    fn from(error: FormatError) -> Self {
        Self::input(error)
    }
}

/// Reads a recording in any known format, with its events. What is left out or assumed is logged
/// as a warning.
pub fn read_recording(path: &Path, options: &ReadOptions) -> Result<Recording> {
    Ok(drillmaster_formats::read_recording(path, options)?)
}

/// Writes a recording in the format that the path's extension names, replacing files atomically.
pub fn write_recording(path: &Path, recording: &Recording) -> Result<()> {
    write_atomically(path, track_csv(recording))?;
    let beside = events_path(path);
    // Events left by an earlier recording of this name must not pass for this one's.
    if !recording.events.is_empty() || beside.exists() {
        write_atomically(&beside, events_jsonl(&recording.events))?;
    }
    Ok(())
}
