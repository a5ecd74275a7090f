//! Events as JSON Lines, beside the tracks.

use std::path::{Path, PathBuf};

use drillmaster_world::Event;
use serde_json::Value;

use crate::error::Result;
use crate::source::{Source, has_extension, read_bytes, stem, without_gz};

/// Where the events of a file of tracks lie: `events.jsonl` beside `tracks.csv`, and
/// `NAME.events.jsonl` beside any other `NAME.csv`.
pub fn events_path(tracks: &Path) -> PathBuf {
    match stem(tracks).as_str() {
        "tracks" => tracks.with_file_name("events.jsonl"),
        name => tracks.with_file_name(format!("{name}.events.jsonl")),
    }
}

/// One JSON object on a line for each event.
pub fn events_jsonl(events: &[Event]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for event in events {
        serde_json::to_writer(&mut bytes, event).expect("an event is valid JSON");
        bytes.push(b'\n');
    }
    bytes
}

/// The file of events beside a file of tracks, if there is one. When a CSV file has the same name
/// as one of another format, they are the CSV file's.
pub(crate) fn existing_beside(tracks: &Path) -> Option<PathBuf> {
    let (unpacked, plain) = (without_gz(tracks), events_path(tracks));
    let is_ours = has_extension(&unpacked, "csv") || !unpacked.with_extension("csv").exists();
    [plain.clone(), plain.with_extension("jsonl.gz")].into_iter().find(|it| is_ours && it.is_file())
}

/// The events beside a file of tracks, in order of time; none if there is no such file.
pub(crate) fn read_beside(tracks: &Path, is_live: bool) -> Result<Vec<Event>> {
    let Some(path) = existing_beside(tracks) else { return Ok(Vec::new()) };
    let mut bytes = read_bytes(&path)?;
    if is_live {
        super::csv_live::drop_unfinished_line(&mut bytes);
    }
    let source = Source::decode(&path, bytes)?;
    let mut events = Vec::new();
    for (index, line) in source.text.lines().enumerate().filter(|(_, it)| !it.trim().is_empty()) {
        events.push(serde_json::from_str(line).and_then(event).map_err(|error| {
            let error = error.to_string();
            let cause = error.split(" at line ").next().unwrap_or_default();
            let example =
                r#"{"time": 1.5, "entity": "A", "event": "situation", "name": "fired on"}"#;
            source.error(format!("{cause}; each line must be like {example}")).at(index + 1)
        })?);
    }
    events.sort_by(|a, b| a.time.total_cmp(&b.time));
    Ok(events)
}

pub(super) fn event(mut value: Value) -> serde_json::Result<Event> {
    // Entities are often numbered, and a number in CSV is a name.
    if let Some(entity) = value.get_mut("entity").filter(|entity| entity.is_number()) {
        *entity = entity.to_string().into();
    }
    serde_json::from_value(value)
}
