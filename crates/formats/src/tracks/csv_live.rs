//! Track CSV that grows while an exercise runs, and whose writer may be killed at any moment.

use std::time::Duration;

use drillmaster_link::exercise::{ENUMERATION_COLUMN, IDENTIFIER_COLUMN, Row, Sink, Value};
use drillmaster_world::{Event, LocalFrame, Recording};

use super::csv_write::{header, preamble, push_number};
use super::events::events_jsonl;
use crate::table::text::cell;

/// The note that marks such a file.
pub(crate) const LIVE: (&str, &str) = ("recorded", "live");

/// Whether these are the bytes of a file that was written live.
pub(crate) fn is_live(bytes: &[u8]) -> bool {
    let note = format!("# {}: {}", LIVE.0, LIVE.1);
    bytes.split(|&byte| byte == b'\n').take(3).any(|line| line == note.as_bytes())
}

/// Drops a last line that has no end: its writer was killed, or is still at work.
pub(crate) fn drop_unfinished_line(bytes: &mut Vec<u8>) {
    bytes.truncate(bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
}

/// Turns rows and events into lines, for the caller to take and append to two files.
#[derive(Debug)]
pub struct LiveLines {
    /// Track CSV, at first its header.
    pub tracks: String,
    /// JSON Lines.
    pub events: Vec<u8>,
    value_names: Vec<String>,
    /// The earliest and the latest time of a row.
    times: Option<(f64, f64)>,
}

impl LiveLines {
    /// For a clock that read zero `start` after the start of 1970, and entities that may have
    /// further values of these names.
    pub fn new(
        start: Duration,
        frame: Option<LocalFrame>,
        notes: Vec<(String, String)>,
        value_names: Vec<String>,
    ) -> Self {
        let live = (LIVE.0.to_owned(), LIVE.1.to_owned());
        let metadata = std::iter::once(live).chain(super::start_note(start)).chain(notes).collect();
        let mut tracks = preamble(&Recording { metadata, frame, ..Recording::default() });
        tracks += "time,entity,lat,lon,alt,heading,speed,stance,side,type,aim,damage";
        let further = value_names.iter().map(String::as_str);
        for name in [IDENTIFIER_COLUMN, ENUMERATION_COLUMN].into_iter().chain(further) {
            tracks.extend([",", &cell(&header(&one_line(name)))]);
        }
        tracks.push('\n');
        Self { tracks, events: Vec::new(), value_names, times: None }
    }

    /// Seconds from the earliest row so far to the latest.
    pub fn span(&self) -> f64 {
        self.times.map_or(0.0, |(first, last)| last - first)
    }

    fn number(&mut self, number: f64) {
        self.tracks.push(',');
        push_number(&mut self.tracks, number);
    }

    fn text(&mut self, text: &str) {
        self.tracks.extend([",", &cell(&one_line(text))]);
    }
}

impl Sink for LiveLines {
    fn row(&mut self, row: &Row<'_>) {
        // To about a micrometer, and to the seven digits that the protocols give an angle.
        let rounded = |number: f64, scale: f64| (number * scale).round() / scale + 0.0;
        let (place, report) = (row.pose.place, row.report);
        let (first, last) = self.times.unwrap_or((row.time, row.time));
        self.times = Some((first.min(row.time), last.max(row.time)));
        push_number(&mut self.tracks, row.time);
        self.text(row.name);
        self.number(rounded(place.lat, 1e11));
        self.number(rounded(place.lon, 1e11));
        self.number(rounded(place.alt, 1e6));
        self.number(rounded(row.pose.heading, 1e4) % 360.0);
        self.number(rounded(row.pose.speed(), 1e5));
        self.text(report.stance.map_or("", |stance| stance.name()));
        self.text(row.side.unwrap_or_default());
        self.text(row.entity_type.unwrap_or_default());
        self.number(report.aim.map_or(f64::NAN, |aim| rounded(aim, 1e4) % 360.0));
        self.number(report.damage);
        self.tracks += &format!(",{},{}", report.id, report.enumeration);
        for index in 0..self.value_names.len() {
            match report.values.iter().find(|(name, _)| **name == *self.value_names[index]) {
                Some((_, Value::Number(number))) => self.number(*number),
                Some((_, Value::Text(text))) => self.text(text),
                None => self.text(""),
            }
        }
        self.tracks.push('\n');
    }

    fn event(&mut self, event: Event) {
        self.events.extend(events_jsonl(&[event]));
    }
}

/// A row must be one line, so that an unfinished one can be told.
fn one_line(text: &str) -> std::borrow::Cow<'_, str> {
    match text.contains(char::is_control) {
        true => text.replace(char::is_control, " ").into(),
        false => text.into(),
    }
}
