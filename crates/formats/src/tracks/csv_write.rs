//! Writes track CSV.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use drillmaster_world::{Coordinates, Recording, Track, Values};

use super::{ORIGIN_KEY, VERSION, VERSION_KEY, place};
use crate::table::text::{cell, guard_note};

/// Where a column's cells come from for one track.
enum Cells<'a> {
    Numbers(&'a [f64]),
    Texts(&'a [std::sync::Arc<str>]),
    Stances,
    Constant(Cow<'a, str>),
}

/// The columns that a track has beyond its time, name and position.
fn columns(track: &Track) -> BTreeMap<Cow<'_, str>, Cells<'_>> {
    let mut columns = BTreeMap::new();
    for (name, numbers) in [
        ("heading", &track.headings),
        ("speed", &track.speeds),
        ("aim", &track.aims),
        ("damage", &track.damages),
    ] {
        columns.extend((!numbers.is_empty()).then_some((name.into(), Cells::Numbers(numbers))));
    }
    columns.extend((!track.stances.is_empty()).then_some(("stance".into(), Cells::Stances)));
    for (name, label) in [("side", &track.side), ("type", &track.entity_type)] {
        columns.extend(label.as_ref().map(|label| (name.into(), Cells::Constant(cell(label)))));
    }
    for column in &track.columns {
        let cells = match &column.values {
            Values::Numbers(numbers) => Cells::Numbers(numbers),
            Values::Text(texts) => Cells::Texts(texts),
        };
        columns.insert(header(&column.name), cells);
    }
    columns
}

/// A further column's header, which must not be read back as one of the fixed columns.
pub(super) fn header(name: &str) -> Cow<'_, str> {
    const FIXED: [&str; 10] =
        ["time", "entity", "x", "y", "z", "heading", "speed", "stance", "aim", "damage"];
    if FIXED.contains(&name) { format!("source {name}").into() } else { name.into() }
}

/// A recording as track CSV, in order of time and in the kind of coordinates that its source had.
/// Every number in meters or seconds reads back exactly.
pub fn track_csv(recording: &Recording) -> Vec<u8> {
    let tracks = &recording.tracks;
    let geographic = recording.frame.filter(|_| recording.coordinates == Coordinates::Geographic);
    let has_heights = tracks.iter().any(|track| !track.heights.is_empty());
    let columns: Vec<_> = tracks.iter().map(columns).collect();
    let fixed = ["heading", "speed", "stance", "side", "type", "aim", "damage"];
    let further = tracks.iter().flat_map(|track| &track.columns).map(|it| header(&it.name));
    let mut seen = BTreeSet::new();
    let names: Vec<Cow<str>> = (fixed.into_iter().map(Cow::from))
        .filter(|name| columns.iter().any(|own| own.contains_key(name)))
        .chain(further)
        .filter(|name| seen.insert(name.clone()))
        .collect();

    let mut text = preamble(recording);
    text += match (geographic.is_some(), has_heights) {
        (false, false) => "time,entity,x,y",
        (false, true) => "time,entity,x,y,z",
        (true, false) => "time,entity,lat,lon",
        (true, true) => "time,entity,lat,lon,alt",
    };
    for name in &names {
        text.extend([",", &cell(&name.replace(['\n', '\r'], " "))]);
    }
    text.push('\n');

    let layouts: Vec<(Cow<str>, Vec<Option<&Cells>>)> = (tracks.iter().zip(&columns))
        .map(|(track, own)| (cell(&track.name), names.iter().map(|name| own.get(name)).collect()))
        .collect();
    for (time, entity, index) in super::in_order_of_time(recording) {
        let (track, (name, cells)) = (&tracks[entity], &layouts[entity]);
        push_number(&mut text, time);
        text.extend([",", name]);
        let position = track.positions[index];
        let place = match geographic.map(|frame| place(&frame, track, index)) {
            Some(place) => [place.lat, place.lon, place.alt],
            None => [position.x, position.y, track.heights.get(index).copied().unwrap_or(f64::NAN)],
        };
        for &number in &place[..2 + usize::from(has_heights)] {
            text.push(',');
            push_number(&mut text, number);
        }
        for cells in cells {
            text.push(',');
            match cells {
                Some(Cells::Numbers(numbers)) => push_number(&mut text, numbers[index]),
                Some(Cells::Texts(texts)) => text += &cell(&texts[index]),
                Some(Cells::Stances) => text += track.stances[index].map_or("", |it| it.name()),
                Some(Cells::Constant(label)) => text += label,
                None => {}
            }
        }
        text.push('\n');
    }
    text.into_bytes()
}

pub(super) fn preamble(recording: &Recording) -> String {
    let mut text = format!("# {VERSION_KEY}: {VERSION}\n");
    if let Some(origin) = recording.frame.map(|frame| frame.origin()) {
        text += &format!("# {ORIGIN_KEY}: {} {} {}\n", origin.lat, origin.lon, origin.alt);
    }
    for (key, value) in &recording.metadata {
        text += &format!("# {}: {}\n", guard_note(&key.replace(':', " ")), guard_note(value));
    }
    text
}

pub(super) fn push_number(text: &mut String, number: f64) {
    // Writing to a string cannot fail. Both forms have the fewest digits that read back exactly.
    let _ = match number.abs() {
        size if !size.is_finite() => Ok(()),
        size if size == 0.0 || (1e-7..1e15).contains(&size) => write!(text, "{number}"),
        _ => write!(text, "{number:e}"),
    };
}
