//! Tells what a file is from its contents, and reads it.

use std::path::Path;

use drillmaster_world::Recording;

use crate::error::{FormatError, Result};
use crate::options::ReadOptions;
use crate::source::Source;
use crate::table::Table;
use crate::tracks::{csv_read, events, openacc};

/// What a file holds.
#[derive(Debug)]
pub enum Contents {
    /// Tracks and events.
    Recording(Recording),
}

/// Reads a file of any known format, and returns the format's name too.
pub fn read_any(
    path: &Path,
    options: &ReadOptions,
) -> Result<(&'static str, Contents), FormatError> {
    if path.join("tracks.csv").is_file() {
        return read_any(&path.join("tracks.csv"), options);
    }
    let source = Source::read(path)?;
    let table = Table::find(&source, options)?;
    let (format, mut recording) = match openacc::cars(&table.header).is_empty() {
        false => ("OpenACC", openacc::read(&table)?),
        true if csv_read::is_petrack(&table) => {
            ("PeTrack", csv_read::read(&table, &source.stem())?)
        }
        true => ("track CSV", csv_read::read(&table, &source.stem())?),
    };
    recording.events = events::read_beside(path)?;
    Ok((format, Contents::Recording(recording)))
}

/// Reads a recording in any known format, with the events that lie beside it.
pub fn read_recording(path: &Path, options: &ReadOptions) -> Result<Recording, FormatError> {
    let (_, Contents::Recording(recording)) = read_any(path, options)?;
    Ok(recording)
}
