//! Chooses a format by a file's name, and gives the bytes of a recording's files.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use drillmaster_world::{Coordinates, LocalFrame, Recording, Vec2};

use crate::error::{FormatError, Result, quoted};
use crate::source::{has_extension, stem, without_gz};
use crate::tracks::csv_write::track_csv;
use crate::tracks::events::{self, events_jsonl, events_path};
use crate::tracks::{acmi_write, dis, geojson_write};

/// The files that hold a recording under this path, all in one folder.
///
/// The ending chooses the format: `.csv`, `.geojson`, `.json`, `.pcap`, `.acmi` or `.zip.acmi`, and then
/// `.gz` or not. CSV has its events beside it; the others hold theirs.
pub fn recording_files(
    path: &Path,
    recording: &Recording,
) -> Result<Vec<(PathBuf, Vec<u8>)>, FormatError> {
    let plain = without_gz(path);
    let is = |extension| has_extension(&plain, extension);
    let mut files = Vec::new();
    let mut bytes = if is("csv") {
        // Events left by an earlier recording of this name must not pass for this one's.
        if !recording.events.is_empty() || events::existing_beside(path).is_some() {
            files.push((events_path(path), events_jsonl(&recording.events)));
        }
        if recording.coordinates == Coordinates::Geographic {
            frame_on_earth(path, recording)?;
        }
        track_csv(recording)
    } else if is("geojson") || is("json") {
        geojson_write::write(recording, &frame_on_earth(path, recording)?)
    } else if is("pcap") {
        dis::write(path, recording, &frame_on_earth(path, recording)?)?
    } else if is("acmi") {
        let text = acmi_write::write(recording, &frame_on_earth(path, recording)?);
        match stem(path).strip_suffix(".zip") {
            Some(name) => {
                zipped(&format!("{name}.txt.acmi"), &text).expect("memory takes any bytes")
            }
            None => text,
        }
    } else {
        let message = "its ending names no format that Drillmaster writes; use .csv, .geojson, .acmi or .pcap";
        return Err(FormatError::new(path, message));
    };
    if has_extension(path, "gz") {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        bytes = packer
            .write_all(&bytes)
            .and_then(|()| packer.finish())
            .expect("memory takes any bytes");
    }
    files.push((path.to_owned(), bytes));
    Ok(files)
}

fn zipped(name: &str, contents: &[u8]) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().last_modified_time(Default::default());
    archive.start_file(name, options.large_file(contents.len() > u32::MAX as usize))?;
    archive.write_all(contents)?;
    Ok(archive.finish()?.into_inner())
}

/// The frame from which latitudes and longitudes are written.
fn frame_on_earth(path: &Path, recording: &Recording) -> Result<LocalFrame> {
    let is_far = |position: &Vec2| position.length() > LocalFrame::REACH;
    if let Some(track) = recording.tracks.iter().find(|track| track.positions.iter().any(is_far)) {
        let message = format!(
            "{} lies more than {} km from the origin, too far for a latitude and longitude; \
             write x,y to a .csv, or subtract a nearby origin from the positions",
            quoted(&track.name),
            LocalFrame::REACH / 1e3
        );
        return Err(FormatError::new(path, message));
    }
    Ok(recording.frame.unwrap_or_else(|| {
        tracing::warn!(
            "{}: the recording has no place on earth, so its origin was put at latitude 0, \
             longitude 0; `convert --origin LAT,LON` puts it elsewhere",
            path.display()
        );
        LocalFrame::at(0.0, 0.0)
    }))
}
