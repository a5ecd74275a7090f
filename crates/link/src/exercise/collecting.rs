//! Collecting an exercise's messages into a recording in memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use drillmaster_world::{
    Column, Coordinates, Event, Geodetic, LocalFrame, Recording, Track, Values,
};

use super::{Identifier, Oddities, Row, Sampler, Sampling, Sink, Stamped, Value};

/// The column of a track that holds its entity's identifier.
pub const IDENTIFIER_COLUMN: &str = Track::IDENTIFIER;
/// The column of a track that holds the numbers of its entity's type.
pub const ENUMERATION_COLUMN: &str = "enumeration";
/// Rows in one recording.
const MOST_ROWS: usize = 20_000_000;

/// The recording of some messages, and what was left out of it. Without a frame, its origin is the
/// earliest place in the part of the world where most of the entities are.
pub fn recording(
    messages: impl IntoIterator<Item = Stamped>,
    sampling: Sampling,
    frame: Option<LocalFrame>,
) -> (Recording, Oddities) {
    let (mut sampler, mut collector) = (Sampler::new(sampling), Collector::default());
    messages.into_iter().for_each(|message| sampler.take(message, &mut collector));
    let Collector { tracks, mut events, mut oddities, .. } = collector;
    let starts: Vec<Geodetic> = tracks.iter().map(|it| it.places[0]).collect();
    let frame = frame.or_else(|| LocalFrame::around_most(&starts));
    let placed = tracks.into_iter().filter_map(|it| it.into_track(frame.as_ref()?, &mut oddities));
    let tracks = placed.collect();
    events.sort_by(|a, b| a.time.total_cmp(&b.time));
    let coordinates = Coordinates::Geographic;
    let mut recording = Recording { tracks, events, frame, coordinates, metadata: Vec::new() };
    recording.rename(&sampler.names().corrections());
    (recording, oddities.and(sampler.oddities()))
}

#[derive(Default)]
struct Collector {
    /// In order of appearance.
    tracks: Vec<Growing>,
    indices: BTreeMap<Identifier, usize>,
    rows: usize,
    events: Vec<Event>,
    oddities: Oddities,
}

/// A track that has no positions yet, since the frame is chosen last.
#[derive(Default)]
struct Growing {
    track: Track,
    places: Vec<Geodetic>,
}

impl Sink for Collector {
    fn row(&mut self, row: &Row<'_>) {
        if self.rows == MOST_ROWS {
            return self.oddities.count("rows past the limit of 20 million");
        }
        self.rows += 1;
        let index = *self.indices.entry(row.report.id).or_insert(self.tracks.len());
        if index == self.tracks.len() {
            let track = Track { name: row.name.to_owned(), ..Track::default() };
            self.tracks.push(Growing { track, places: Vec::new() });
        }
        self.tracks[index].push(row);
    }

    fn event(&mut self, event: Event) {
        self.events.push(event);
    }
}

impl Growing {
    fn push(&mut self, row: &Row<'_>) {
        let (track, report) = (&mut self.track, row.report);
        self.places.push(row.pose.place);
        track.times.push(row.time);
        track.headings.push(row.pose.heading);
        track.speeds.push(row.pose.speed());
        track.stances.push(report.stance);
        track.aims.push(report.aim.unwrap_or(f64::NAN));
        track.damages.push(report.damage);
        self.put_text(IDENTIFIER_COLUMN, &report.id.to_string());
        self.put_text(ENUMERATION_COLUMN, &report.enumeration.to_string());
        self.put_text("side", row.side.unwrap_or_default());
        self.put_text("type", row.entity_type.unwrap_or_default());
        for (name, value) in &report.values {
            match value {
                Value::Text(text) => self.put_text(name, text),
                Value::Number(number) => {
                    let before = self.places.len() - 1;
                    if let Values::Numbers(all) = self.column(name, Values::Numbers(Vec::new())) {
                        all.resize(before, f64::NAN);
                        all.push(*number);
                    }
                }
            }
        }
    }

    fn put_text(&mut self, name: &str, text: &str) {
        let before = self.places.len() - 1;
        if let Values::Text(all) = self.column(name, Values::Text(Vec::new())) {
            all.resize_with(before, Arc::default);
            all.push(
                all.last().filter(|last| ***last == *text).cloned().unwrap_or_else(|| text.into()),
            );
        }
    }

    fn column(&mut self, name: &str, empty: Values) -> &mut Values {
        let columns = &mut self.track.columns;
        let index = columns.iter().position(|it| it.name == name).unwrap_or(columns.len());
        if index == columns.len() {
            columns.push(Column { name: name.to_owned(), values: empty });
        }
        &mut columns[index].values
    }

    fn into_track(self, frame: &LocalFrame, oddities: &mut Oddities) -> Option<Track> {
        let Self { mut track, places } = self;
        let positions: Vec<_> = places.iter().map(|it| frame.try_project(it.lat, it.lon)).collect();
        track.positions = positions.iter().map(|it| it.unwrap_or_default()).collect();
        track.heights = places.iter().map(|it| it.alt - frame.origin().alt).collect();
        if track.stances.iter().all(Option::is_none) {
            track.stances.clear();
        }
        if track.aims.iter().all(|aim| aim.is_nan()) {
            track.aims.clear();
        }
        for column in &mut track.columns {
            match &mut column.values {
                Values::Numbers(all) => all.resize(places.len(), f64::NAN),
                Values::Text(all) => all.resize_with(places.len(), Arc::default),
            }
        }
        track.side = settle(&mut track.columns, "side");
        track.entity_type = settle(&mut track.columns, "type");
        let near: Vec<usize> = (0..places.len()).filter(|&row| positions[row].is_some()).collect();
        oddities.add("rows more than 2,000 km from the origin", (places.len() - near.len()) as u64);
        match near.len() {
            0 => None,
            count if count == places.len() => Some(track),
            _ => Some(track.select(&near)),
        }
    }
}

/// The first text in a column, which is taken away unless it changes.
fn settle(columns: &mut Vec<Column>, name: &str) -> Option<String> {
    let index = columns.iter().position(|it| it.name == name)?;
    let Values::Text(texts) = &columns[index].values else { return None };
    let first = texts.iter().find(|text| !text.is_empty()).map(|text| text.to_string());
    if texts.iter().all(|text| *text == texts[0]) {
        columns.remove(index);
    }
    first
}
