//! Readers and writers of recordings, one module a format.

pub(crate) mod acmi_read;
pub(crate) mod acmi_write;
pub(crate) mod columns;
pub(crate) mod csv_live;
pub(crate) mod csv_read;
pub(crate) mod csv_write;
pub(crate) mod dis;
pub(crate) mod distances;
mod doubts;
pub(crate) mod events;
mod further;
pub(crate) mod geojson_write;
pub(crate) mod gpx;
pub(crate) mod merge;
pub(crate) mod openacc;
pub(crate) mod samples;

use drillmaster_world::{Geodetic, LocalFrame, Recording, Track};

/// The key of the note that gives the version of the track CSV that we wrote.
const VERSION_KEY: &str = "drillmaster tracks";
const VERSION: &str = "1";
/// The key of the note that gives the latitude, longitude and altitude of x = y = z = 0.
const ORIGIN_KEY: &str = "origin";

/// The note for a clock that read zero this long after the start of 1970.
fn start_note(start: std::time::Duration) -> Option<(String, String)> {
    let start = jiff::Timestamp::from_microsecond(start.as_micros().try_into().ok()?).ok()?;
    Some((crate::table::clock::START_TIME.to_owned(), start.to_string()))
}

/// A sample's place. Twelve decimals are 0.1 µm: they drop the noise of projecting there and
/// back, so that a source's own digits return.
pub(crate) fn place(frame: &LocalFrame, track: &Track, index: usize) -> Geodetic {
    let rounded = |degrees: f64| (degrees * 1e12).round() / 1e12 + 0.0;
    let place = frame.unproject(track.positions[index]);
    let alt = track.heights.get(index).map_or(f64::NAN, |height| height + place.alt);
    Geodetic::new(rounded(place.lat), rounded(place.lon), alt)
}

/// Every sample as its time, its track's index and its own index.
fn in_order_of_time(recording: &Recording) -> Vec<(f64, usize, usize)> {
    let mut samples = Vec::new();
    for (entity, track) in recording.tracks.iter().enumerate() {
        samples.extend(track.times.iter().enumerate().map(|(index, &time)| (time, entity, index)));
    }
    samples.sort_by(|a, b| a.0.total_cmp(&b.0));
    samples
}
