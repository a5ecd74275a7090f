//! Writes Tacview's ACMI 2.2 text.

use std::collections::BTreeMap;

use drillmaster_world::{Event, LocalFrame, Recording, Track, Values};

use super::acmi_read::complement;
use super::{in_order_of_time, place};
use crate::table::clock::{Moment, START_TIME};

pub(super) const FILE_TYPE: &str = "FileType=text/acmi/tacview";
/// ACMI's events have no fields, so each of ours also stands in full in a comment.
pub(super) const EVENT_COMMENT: &str = "// event ";
/// The reference time of a recording that has no date.
pub(super) const NO_DATE: &str = "1970-01-01T00:00:00Z";

pub(crate) fn write(recording: &Recording, frame: &LocalFrame) -> Vec<u8> {
    let start = recording.note(START_TIME).and_then(Moment::parse);
    let start = start.map_or(NO_DATE.to_owned(), |start| start.at.to_string());
    let mut text = format!("{FILE_TYPE}\nFileVersion=2.2\n0,ReferenceTime={start}\n");
    for (name, value) in &recording.metadata {
        if !name.eq_ignore_ascii_case(START_TIME) {
            text += &format!("0,{}={}\n", key(name), escaped(value));
        }
    }
    let ids: BTreeMap<&str, usize> =
        recording.tracks.iter().map(|it| it.name.as_str()).zip(1..).collect();
    let mut written: Vec<Vec<(String, String)>> = vec![Vec::new(); recording.tracks.len()];
    let mut events = recording.events.iter().peekable();
    for moment in in_order_of_time(recording).chunk_by(|a, b| a.0 == b.0) {
        let time = moment[0].0;
        while let Some(event) = events.next_if(|event| event.time < time) {
            text += &format!("#{}\n{}", event.time, event_lines(event, &ids));
        }
        text += &format!("#{time}\n");
        for &(_, entity, index) in moment {
            let track = &recording.tracks[entity];
            text += &format!("{:x},T={}", entity + 1, pose(frame, track, index));
            if index == 0 {
                text += &identity(track);
            }
            let properties = properties(track, index);
            for (at, (key, value)) in properties.iter().enumerate() {
                if written[entity].get(at).map_or("", |(_, old)| old) != value {
                    text += &format!(",{key}={value}");
                }
            }
            written[entity] = properties;
            text.push('\n');
        }
        while let Some(event) = events.next_if(|event| event.time == time) {
            text += &event_lines(event, &ids);
        }
        for &(_, entity, index) in moment {
            if index + 1 == recording.tracks[entity].times.len() {
                text += &format!("-{:x}\n", entity + 1);
            }
        }
    }
    for event in events {
        text += &format!("#{}\n{}", event.time, event_lines(event, &ids));
    }
    text.into_bytes()
}

fn number(value: f64) -> String {
    if value.is_finite() { value.to_string() } else { String::new() }
}

fn pose(frame: &LocalFrame, track: &Track, index: usize) -> String {
    let place = place(frame, track, index);
    let yaw = track.headings.get(index).map(|&heading| format!("|||{}", number(heading)));
    format!("{}|{}|{}{}", place.lon, place.lat, number(place.alt), yaw.unwrap_or_default())
}

fn identity(track: &Track) -> String {
    let name = escaped(&track.name);
    let mut text = format!(",CallSign={name}");
    if track.column("Name").is_none() {
        text += &format!(",Name={name}");
    }
    if let Some(side) = &track.side {
        let color = match side.to_lowercase().as_str() {
            "blue" | "friendly" | "blufor" => "Blue",
            "red" | "hostile" | "enemy" | "opfor" => "Red",
            "green" | "neutral" => "Green",
            _ => ["Orange", "Cyan", "Violet", "Yellow"]
                [side.bytes().map(usize::from).sum::<usize>() % 4],
        };
        text += &format!(",Coalition={},Color={color}", escaped(side));
    }
    if let Some(kind) = &track.entity_type {
        let tags = match kind.to_lowercase().as_str() {
            "soldier" | "walker" | "person" | "infantry" => "Ground+Light+Human+Infantry",
            "tank" => "Ground+Heavy+Armor+Vehicle+Tank",
            "vehicle" | "car" | "truck" => "Ground+Vehicle",
            // Tacview's own tags.
            _ if kind.contains('+') => return text + &format!(",Type={}", escaped(kind)),
            _ => "Ground",
        };
        text += &format!(",Type={tags},EntityType={}", escaped(kind));
    }
    text
}

/// The same keys for every sample of a track. Tacview shows those that it does not know as raw data.
fn properties(track: &Track, index: usize) -> Vec<(String, String)> {
    let fixed = [
        ("Speed", track.speeds.get(index).map(|&speed| number(speed))),
        ("Aim", track.aims.get(index).map(|&aim| number(aim))),
        ("Health", track.damages.get(index).map(|&damage| number(complement(damage)))),
        ("Stance", track.stances.get(index).map(|it| it.map_or("", |it| it.name()).to_owned())),
    ];
    let further = track.columns.iter().map(|column| match &column.values {
        Values::Numbers(numbers) => (key(&column.name), number(numbers[index])),
        Values::Text(texts) => (key(&column.name), escaped(&texts[index])),
    });
    let fixed = fixed.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
    fixed.chain(further).collect()
}

fn event_lines(event: &Event, ids: &BTreeMap<&str, usize>) -> String {
    let json = serde_json::to_string(event).expect("an event is valid JSON");
    let id = ids.get(event.entity.as_str()).map(|id| format!("{id:x}|")).unwrap_or_default();
    let message = escaped(&format!("{} {}", event.event, event.name).replace('|', "/"));
    format!("{EVENT_COMMENT}{json}\n0,Event=Message|{id}{message}\n")
}

/// A user's name for a column or note, as a property that has no other meaning.
fn key(name: &str) -> String {
    const TAKEN: &str = "T Type EntityType CallSign Coalition Color Speed Aim Health Stance Event \
                         ReferenceTime ReferenceLongitude ReferenceLatitude";
    let key = name.replace(|letter: char| !letter.is_alphanumeric(), "_");
    if TAKEN.split(' ').any(|taken| taken == key) { format!("source_{key}") } else { key }
}

fn escaped(text: &str) -> String {
    let escaped = text.replace('\r', "").replace(',', "\\,").replace('\n', "\\\n");
    // A backslash at the end would escape the separator, and has no escape of its own.
    if escaped.ends_with('\\') { escaped + " " } else { escaped }
}
