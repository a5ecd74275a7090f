//! Warnings about tables that read without fault, but may not mean what was read.

use std::collections::BTreeMap;

use drillmaster_world::{Coordinates, Recording, Track};

use crate::error::{listed, quoted};
use crate::source::Source;

pub(super) fn warn(source: &Source, recording: &Recording, has_names: bool) {
    let tracks = &recording.tracks;
    if !has_names && !tracks[0].columns.is_empty() {
        source.warn(format!(
            "it has no entity column, so all rows were read as {}; if one of {} names entities, \
             add --column entity=HEADER",
            quoted(&tracks[0].name),
            listed(tracks[0].columns.iter().map(|column| &column.name))
        ));
    }
    let mut spellings = BTreeMap::new();
    let respelled = tracks.iter().find_map(|track| {
        let plain = track.name.strip_suffix(".0").unwrap_or(&track.name).to_lowercase();
        Some([spellings.insert(plain, &track.name)?, &track.name].map(|name| quoted(name)))
    });
    if let Some([one, other]) = respelled {
        source
            .warn(format!("{one} and {other} were read as two entities; spell them alike if not"));
    }
    if recording.coordinates == Coordinates::Meters && looks_like_degrees(tracks) {
        source.warn(
            "x and y were read as meters, and nothing moves more than 5 cm; if they are degrees, \
             add --column lon=x --column lat=y",
        );
    }
    if tracks.iter().flat_map(|track| &track.damages).any(|it| *it < 0.0 || *it > 1.0) {
        source
            .warn("damage runs from 0 to 1, but not here; for percent add --column-unit damage=%");
    }
}

/// GIS programs call longitude and latitude X and Y.
fn looks_like_degrees(tracks: &[Track]) -> bool {
    let first = tracks[0].positions[0];
    let all = || tracks.iter().flat_map(|track| &track.positions);
    first.length() > 1.0
        && all().all(|it| it.x.abs() <= 180.0 && it.y.abs() <= 90.0 && it.distance(first) < 0.05)
        && all().any(|it| *it != first)
}
