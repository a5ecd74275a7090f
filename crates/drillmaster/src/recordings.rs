//! Recordings on disk.

use std::path::Path;

use drillmaster_formats::{FormatError, ReadOptions, recording_files};
use drillmaster_world::Recording;

use crate::{Error, Result, ResultFolder};

#[doc(hidden)]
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

/// Writes a recording as `.csv`, `.geojson`, `.acmi` or `.pcap`, and gzipped if `.gz` follows. The events of
/// a CSV file go beside it. Nothing is replaced until everything is written.
pub fn write_recording(path: &Path, recording: &Recording) -> Result<()> {
    let mut folder = ResultFolder::new(path.parent().unwrap_or(path))?;
    for (path, contents) in recording_files(path, recording)? {
        let name = path.file_name().and_then(|name| name.to_str());
        let unnamable = || Error::input(format!("{} is not Unicode; rename it", path.display()));
        folder.add(name.ok_or_else(unnamable)?, contents);
    }
    folder.write()
}
