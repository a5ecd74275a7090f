//! Tracks as the page plays them: `Track` in its `teach/tracks.ts`.

use drillmaster_world::Track;
use serde_json::{Value, json};

/// Of all tracks together. Beyond this they are thinned, which only the picture shows.
const MOST_SAMPLES: usize = 150_000;

pub(super) fn playable(tracks: &[&Track]) -> Value {
    let samples: usize = tracks.iter().map(|track| track.times.len()).sum();
    let stride = samples.div_ceil(MOST_SAMPLES).max(1);
    tracks.iter().map(|track| thinned(track, stride)).collect()
}

fn thinned(track: &Track, stride: usize) -> Value {
    let last = track.times.len() - 1;
    let rows: Vec<usize> = (0..last).step_by(stride).chain([last]).collect();
    let short = |number: f64| (number * 1000.0).round() / 1000.0;
    let column = |all: &[f64]| {
        Value::from_iter(rows.iter().filter_map(|&it| all.get(it)).map(|&it| short(it)))
    };
    let places = rows.iter().map(|&row| track.positions[row]);
    let stances = rows.iter().filter_map(|&row| track.stances.get(row));
    json!({
        "name": track.name,
        "side": track.side,
        "type": track.entity_type,
        "times": column(&track.times),
        "points": Value::from_iter(places.map(|it| json!([short(it.x), short(it.y)]))),
        "headings": column(&track.headings),
        "damages": column(&track.damages),
        "stances": Value::from_iter(stances.map(|it| it.map(|stance| stance.name()))),
    })
}
