//! Captured DIS traffic as a recording, and a recording as DIS traffic.

use std::path::Path;

use drillmaster_link::dis::{Capture, CaptureFormat, capture_of};
use drillmaster_link::exercise::{self, Sampling, Timeouts, fitted_marking};
use drillmaster_world::{LocalFrame, Recording};

use super::samples::natural_order;
use crate::ReadOptions;
use crate::error::{FormatError, Result, listed};
use crate::table::clock::{Moment, START_TIME};

pub(crate) fn read(
    path: &Path,
    format: CaptureFormat,
    bytes: &[u8],
    options: &ReadOptions,
) -> Result<Recording> {
    let warn = |message: String| tracing::warn!("{}: {message}", path.display());
    if options.timeout.is_some_and(|seconds| seconds.is_nan() || seconds <= 0.0) {
        return Err(FormatError::new(path, "the time-out must be more than 0 seconds"));
    }
    let capture = Capture::read(format, bytes, options.exercise)
        .map_err(|error| FormatError::new(path, error))?;
    let timeouts = Some(options.timeout.map_or_else(Timeouts::default, Timeouts::of));
    let sampling = Sampling { timeouts, ..Sampling::default() };
    let (mut recording, oddities) = exercise::recording(capture.messages, sampling, None);
    let oddities = oddities.and(&capture.oddities);
    if recording.tracks.is_empty() {
        let found = if oddities.is_empty() { String::new() } else { format!(", only {oddities}") };
        let error = FormatError::new(
            path,
            format!("it holds no state of a DIS entity{found}; capture while the exercise runs"),
        );
        return Err(capture.first_bad_line.into_iter().fold(error, FormatError::at));
    }
    if !oddities.is_empty() {
        let line = capture.first_bad_line.map(|line| format!("; the first bad line is {line}"));
        warn(format!("left out: {oddities}{}", line.unwrap_or_default()));
    }
    if capture.exercises.len() > 1 {
        warn(format!("it holds the exercises {:?}; --exercise picks one", capture.exercises));
    }
    recording.tracks.sort_by(|a, b| natural_order(&a.name, &b.name));
    recording.metadata.extend(capture.start.and_then(super::start_note));
    Ok(recording)
}

pub(crate) fn write(path: &Path, recording: &Recording, frame: &LocalFrame) -> Result<Vec<u8>> {
    let names = recording.tracks.iter().map(|track| &track.name);
    let cut: Vec<_> = names.filter(|name| fitted_marking(name) != **name).collect();
    if !cut.is_empty() {
        let (path, cut) = (path.display(), listed(cut));
        tracing::warn!("{path}: a marking holds 11 ASCII characters, so these names change: {cut}");
    }
    let start = recording.note(START_TIME).and_then(Moment::parse);
    let start = start.zip(Moment::parse("1970-01-01T00:00:00Z"));
    let start = start.map_or(0.0, |(start, epoch)| start.seconds_since(epoch));
    capture_of(&exercise::messages(recording, frame), start).map_err(|_| {
        FormatError::new(path, "pcap holds no times after the year 2106; give times in seconds")
    })
}
