//! Recordings as columns in memory, with the headers of track CSV.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use drillmaster_world::{Column, Coordinates, Recording, Track, Values};

use super::csv_write::{header, push_number};
use super::{ORIGIN_KEY, csv_read, in_order_of_time, place};
use crate::error::{FormatError, quoted};
use crate::options::{Decimal, Delimiter, ReadOptions};
use crate::source::Source;
use crate::table::Table;
use crate::table::text::{cell, guard_note};

fn length(column: &Column) -> usize {
    match &column.values {
        Values::Numbers(numbers) => numbers.len(),
        Values::Text(texts) => texts.len(),
    }
}

/// Reads columns and `key: value` notes by the very rules of a track CSV file that is called `name`.
/// Errors count rows from 0.
pub fn read_columns(
    name: &str,
    columns: &[Column],
    notes: &[(String, String)],
    options: &ReadOptions,
) -> Result<Recording, FormatError> {
    let (path, rows) = (Path::new(name), columns.first().map_or(0, length));
    if let Some(other) = columns.iter().find(|column| length(column) != rows) {
        let (first, name, count) = (quoted(&columns[0].name), quoted(&other.name), length(other));
        let message =
            format!("{first} has {rows} values and {name} has {count}; give each as many");
        return Err(FormatError::new(path, message));
    } else if rows == 0 {
        return Err(FormatError::new(path, "it has no rows"));
    }
    let mut text = String::new();
    for (key, value) in notes {
        text += &format!("# {}: {}\n", guard_note(&key.replace(':', " ")), guard_note(value));
    }
    let on_one_line = |text: &str| cell(&text.replace(['\n', '\r', '\0'], " ")).into_owned();
    text += &columns.iter().map(|it| on_one_line(&it.name)).collect::<Vec<_>>().join(",");
    for row in 0..rows {
        for (index, column) in columns.iter().enumerate() {
            text.push(if index == 0 { '\n' } else { ',' });
            match &column.values {
                Values::Numbers(numbers) => push_number(&mut text, numbers[row]),
                Values::Text(texts) => text += &on_one_line(&texts[row]),
            }
        }
    }
    text.push('\n');
    let (delimiter, decimal) = (Some(Delimiter::Comma), Some(Decimal::Point));
    let options = ReadOptions { delimiter, decimal, header: Vec::new(), ..options.clone() };
    let source = Source { path: path.to_owned(), text, remainder: None };
    (Table::find(&source, &options).and_then(|table| csv_read::read(&table, name)))
        .map_err(|error| error.by_row(notes.len() + 1))
}

/// The columns and notes of a recording's track CSV, in order of time.
pub fn recording_columns(recording: &Recording) -> (Vec<Column>, Vec<(String, String)>) {
    let (tracks, rows) = (&recording.tracks, in_order_of_time(recording));
    let samples = || rows.iter().map(|&(_, entity, index)| (&tracks[entity], index));
    let numbers = |read: &dyn Fn(&Track, usize) -> Option<f64>| {
        let values: Vec<f64> = samples().map(|it| read(it.0, it.1).unwrap_or(f64::NAN)).collect();
        values.iter().any(|value| !value.is_nan()).then_some(Values::Numbers(values))
    };
    let texts = |read: &dyn Fn(&Track, usize) -> Option<Arc<str>>| {
        let values: Vec<_> = samples().map(|it| read(it.0, it.1).unwrap_or_default()).collect();
        values.iter().any(|value| !value.is_empty()).then_some(Values::Text(values))
    };
    let further = |name: &str, track: &Track, row: usize| match track.column(name)? {
        Values::Text(texts) => Some(texts[row].clone()),
        Values::Numbers(numbers) => {
            (!numbers[row].is_nan()).then(|| numbers[row].to_string().into())
        }
    };
    let label = |name, own: fn(&Track) -> Option<&str>| {
        texts(&|it, row| further(name, it, row).or(own(it).map(Into::into)))
    };
    let mut all = vec![
        ("time", numbers(&|it, row| Some(it.times[row]))),
        ("entity", texts(&|it, _| Some(it.name.as_str().into()))),
    ];
    all.extend(
        match recording.frame.filter(|_| recording.coordinates == Coordinates::Geographic) {
            Some(frame) => [
                ("lat", numbers(&|it, row| Some(place(&frame, it, row).lat))),
                ("lon", numbers(&|it, row| Some(place(&frame, it, row).lon))),
                ("alt", numbers(&|it, row| Some(place(&frame, it, row).alt))),
            ],
            None => [
                ("x", numbers(&|it, row| Some(it.positions[row].x))),
                ("y", numbers(&|it, row| Some(it.positions[row].y))),
                ("z", numbers(&|it, row| it.heights.get(row).copied())),
            ],
        },
    );
    all.extend([
        ("heading", numbers(&|it, row| it.headings.get(row).copied())),
        ("speed", numbers(&|it, row| it.speeds.get(row).copied())),
        ("stance", texts(&|it, row| Some((*it.stances.get(row)?)?.name().into()))),
        ("side", label("side", |it| it.side.as_deref())),
        ("type", label("type", |it| it.entity_type.as_deref())),
        ("aim", numbers(&|it, row| it.aims.get(row).copied())),
        ("damage", numbers(&|it, row| it.damages.get(row).copied())),
    ]);
    let named = |(name, values): (&str, Option<Values>)| {
        Some(Column { name: name.into(), values: values? })
    };
    let mut columns: Vec<Column> = all.into_iter().filter_map(named).collect();
    let mut seen = BTreeSet::from(["side", "type"]);
    for Column { name, .. } in
        tracks.iter().flat_map(|it| &it.columns).filter(|it| seen.insert(&it.name))
    {
        let values = match tracks.iter().any(|it| matches!(it.column(name), Some(Values::Text(_))))
        {
            true => texts(&|it, row| further(name, it, row)),
            false => numbers(&|it, row| match it.column(name)? {
                Values::Numbers(numbers) => Some(numbers[row]),
                Values::Text(_) => None,
            }),
        };
        columns.extend(named((&header(name), values)));
    }
    let origin = recording.frame.map(|frame| frame.origin());
    let origin =
        origin.map(|it| (ORIGIN_KEY.to_owned(), format!("{} {} {}", it.lat, it.lon, it.alt)));
    (columns, origin.into_iter().chain(recording.metadata.iter().cloned()).collect())
}
