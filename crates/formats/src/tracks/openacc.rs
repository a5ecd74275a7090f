//! Reads OpenACC's car-following runs: a row for each time, with a group of columns for each car.

use drillmaster_world::{Column, Coordinates, Recording, Values, Vec2};

use super::samples::{Samples, frame_through};
use crate::error::Result;
use crate::table::clock::Clock;
use crate::table::columns::Columns;
use crate::table::numbers::Numbers;
use crate::table::{Skipped, Table};

fn column(header: &[String], name: &str, car: u32) -> Option<usize> {
    let wanted = format!("{name}{car}");
    header.iter().position(|header| header.eq_ignore_ascii_case(&wanted))
}

/// The numbers of the cars that have positions, in a header of this layout.
pub(crate) fn cars(header: &[String]) -> Vec<u32> {
    let has = |name, car| column(header, name, car).is_some();
    (header.iter())
        .filter_map(|name| name.strip_prefix(['E', 'e'])?.parse().ok())
        .filter(|&car| has("E", car) && has("N", car) && has("Speed", car))
        .collect()
}

pub(crate) fn read(table: &Table) -> Result<Recording> {
    let mut clock = Clock::of(table, &mut Columns::of(table, false))?;
    let numbers = Numbers::of(table, &(0..table.header.len()).collect::<Vec<_>>())?;
    let fields = |car: u32| {
        let own = ["E", "N", "Alt", "Speed", "Lat", "Lon"].map(|it| column(&table.header, it, car));
        // `IVS2` is the gap behind car 2, so car 3 keeps it.
        let gap = car.checked_sub(1).and_then(|ahead| column(&table.header, "IVS", ahead));
        (car.to_string(), own, gap)
    };
    let cars: Vec<_> = cars(&table.header).into_iter().map(fields).collect();
    let (mut samples, mut gaps, mut frame) = (Samples::default(), Vec::new(), None);
    let (mut timeless, mut is_placed) = (Skipped::default(), false);
    table.for_each_row(|row| {
        let number =
            |column: Option<usize>| column.map_or(Ok(f64::NAN), |it| numbers.read(row, it));
        let time = clock.read(row, &numbers)?;
        if time.is_nan() {
            timeless.add(row.line);
            return Ok(());
        }
        for &(ref name, [east, north, alt, speed, lat, lon], gap) in &cars {
            let position = Vec2::new(number(east)?, number(north)?);
            if position.x.is_nan() || position.y.is_nan() {
                continue;
            }
            samples.push(name, time, position, row.line);
            samples.all.heights.push(number(alt)?);
            samples.all.speeds.push(number(speed)?);
            gaps.push(number(gap)?);
            if !is_placed && !(number(lat)? + number(lon)?).is_nan() {
                (frame, is_placed) = (frame_through(position, number(lat)?, number(lon)?), true);
            }
        }
        Ok(())
    })?;
    timeless.warn(table.source, "no time; left out");
    samples.all.columns.push(Column { name: "gap".to_owned(), values: Values::Numbers(gaps) });
    let note = |mut cells: Vec<String>| {
        cells.retain(|cell| !cell.is_empty());
        let (key, values) = cells.split_first()?;
        (!values.is_empty()).then(|| (key.clone(), values.join(", ")))
    };
    let metadata = table.titles().filter_map(note).chain(clock.finish(&mut samples.all.times)?);
    let metadata = metadata.collect();
    let recording =
        samples.finish(table.source, Coordinates::Meters, frame, table.options.repeated)?;
    Ok(Recording { metadata, ..recording })
}
