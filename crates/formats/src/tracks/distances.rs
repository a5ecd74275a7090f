//! Reads tables of a time and a distance, such as the thesis's example files.

use drillmaster_world::{Coordinates, DistanceSeries, Vec2};

use super::samples::Samples;
use crate::error::Result;
use crate::table::clock::Clock;
use crate::table::columns::{Columns, Role};
use crate::table::numbers::Numbers;
use crate::table::{Skipped, Table};

pub(crate) fn recognizes(table: &Table) -> bool {
    let columns = Columns::of(table, false);
    columns.has(Role::Distance)
        && ![Role::X, Role::Y, Role::Lat, Role::Lon].map(|it| columns.has(it)).contains(&true)
}

/// `unit` is the marking to use if the file gives none.
pub(crate) fn read(table: &Table, unit: Option<String>) -> Result<DistanceSeries> {
    let mut columns = Columns::of(table, false);
    let mut clock = Clock::of(table, &mut columns)?;
    let field = columns.require(Role::Distance)?;
    let numbers = Numbers::of(table, &[field.column, clock.column()])?;
    let (mut samples, mut holes) = (Samples::default(), Skipped::default());
    table.for_each_row(|row| {
        if Some(row.line) == columns.unit_line() {
            return Ok(());
        }
        match (clock.read(row, &numbers)?, field.scaled(numbers.read(row, field.column)?)) {
            (_, ..0.0) => return Err(row.cell_error(field.column, "is negative; correct it")),
            (time, distance) if time.is_nan() || distance.is_nan() => holes.add(row.line),
            // As a track along x, it is sorted and cleared of repeats like any other.
            (time, distance) => {
                samples.push("the subject", time, Vec2::new(distance, 0.0), row.line)
            }
        }
        Ok(())
    })?;
    holes.warn(table.source, "no time or no distance; left out");
    if samples.all.times.is_empty() {
        return Err(table.source.error("it has no row with both a time and a distance"));
    }
    let mut metadata = table.metadata();
    metadata.extend(clock.finish(&mut samples.all.times)?);
    let mut recording =
        samples.finish(table.source, Coordinates::Meters, None, table.options.repeated)?;
    let track = recording.tracks.remove(0);
    let noted = metadata.iter().find(|(key, _)| key.to_lowercase().ends_with("marking"));
    Ok(DistanceSeries {
        times: track.times,
        distances: track.positions.iter().map(|position| position.x).collect(),
        marking: noted.map(|(_, marking)| marking.clone()).or(unit),
        metadata,
    })
}
