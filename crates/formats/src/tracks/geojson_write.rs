//! Writes a recording as GeoJSON: a line for each entity, and a point for each event.

use std::collections::BTreeMap;

use drillmaster_world::{Event, LocalFrame, Recording, Track, Values};
use serde_json::{Value, json};

use super::place;

pub(crate) fn write(recording: &Recording, frame: &LocalFrame) -> Vec<u8> {
    let tracks: BTreeMap<&str, &Track> =
        recording.tracks.iter().map(|it| (it.name.as_str(), it)).collect();
    let features =
        (recording.tracks.iter().map(|track| track_feature(track, frame)))
            .chain(recording.events.iter().map(|event| {
                event_feature(event, tracks.get(event.entity.as_str()).copied(), frame)
            }))
            .map(|feature| feature.to_string());
    let metadata: BTreeMap<_, _> = recording.metadata.iter().cloned().collect();
    let about = json!({ "version": 1, "metadata": metadata });
    let features = features.collect::<Vec<_>>().join(",\n");
    format!(
        "{{\"type\":\"FeatureCollection\",\"drillmaster\":{about},\"features\":[\n{features}\n]}}\n"
    )
    .into_bytes()
}

fn position(frame: &LocalFrame, track: &Track, index: usize) -> Value {
    let place = place(frame, track, index);
    match place.alt.is_nan() {
        true => json!([place.lon, place.lat]),
        false => json!([place.lon, place.lat, place.alt]),
    }
}

/// Each column is a property with one value for each of the line's positions.
fn track_feature(track: &Track, frame: &LocalFrame) -> Value {
    let positions: Vec<Value> =
        (0..track.times.len()).map(|it| position(frame, track, it)).collect();
    let geometry = match &positions[..] {
        [only] => json!({ "type": "Point", "coordinates": only }),
        _ => json!({ "type": "LineString", "coordinates": positions }),
    };
    let mut properties = json!({ "name": track.name, "entity": track.name, "times": track.times });
    let fixed = [
        ("side", json!(track.side)),
        ("type", json!(track.entity_type)),
        ("heading", json!(track.headings)),
        ("speed", json!(track.speeds)),
        ("stance", json!(track.stances)),
        ("aim", json!(track.aims)),
        ("damage", json!(track.damages)),
    ];
    let further = track.columns.iter().map(|column| match &column.values {
        Values::Numbers(numbers) => (column.name.as_str(), json!(numbers)),
        Values::Text(texts) => (column.name.as_str(), texts.iter().map(|text| &**text).collect()),
    });
    for (name, value) in fixed.into_iter().chain(further) {
        if !value.is_null() && value != json!([]) {
            let prefix = if properties.get(name).is_some() { "source " } else { "" };
            properties[format!("{prefix}{name}")] = value;
        }
    }
    json!({ "type": "Feature", "properties": properties, "geometry": geometry })
}

/// An event lies where its entity was last seen.
fn event_feature(event: &Event, track: Option<&Track>, frame: &LocalFrame) -> Value {
    let geometry = track.map(|track| {
        let latest = track.times.partition_point(|&time| time <= event.time).saturating_sub(1);
        json!({ "type": "Point", "coordinates": position(frame, track, latest) })
    });
    json!({ "type": "Feature", "properties": event, "geometry": geometry })
}
