//! Reads tables with a row for each entity and time: track CSV, and PeTrack's text files.

use std::collections::BTreeSet;

use drillmaster_world::{Coordinates, Geodetic, LocalFrame, Recording, Stance, Values, Vec2};

use super::csv_live::is_live;
use super::further::{Further, is_label};
use super::samples::{Samples, frame_through};
use super::{ORIGIN_KEY, VERSION, VERSION_KEY, doubts};
use crate::error::{Result, quoted};
use crate::source::largest_expansion;
use crate::table::clock::Clock;
use crate::table::columns::{Columns, Field, Role};
use crate::table::numbers::{Numbers, is_missing};
use crate::table::text::unguard;
use crate::table::{Row, Skipped, Table};

/// PeTrack comments its header out, and counts frames.
pub(crate) fn is_petrack(table: &Table) -> bool {
    let columns = Columns::of(table, false);
    let names_petrack = |(key, _): &(String, String)| key.to_lowercase().contains("petrack");
    (table.header_is_comment || table.metadata().iter().any(names_petrack))
        && columns.has(Role::Frame)
        && !columns.has(Role::Time)
}

/// Where a table has what.
struct Layout {
    entity: Option<usize>,
    coordinates: Coordinates,
    position: [Field; 2],
    height: Option<Field>,
    heading: Option<Field>,
    speed: Option<Field>,
    aim: Option<Field>,
    damage: Option<Field>,
    stance: Option<usize>,
    /// Columns that are read as text first, and their names in the recording.
    further: Vec<(String, Field)>,
}

const BODY_HEIGHT: &str = "body_height";

impl Layout {
    fn of(table: &Table, columns: &mut Columns) -> Result<Self> {
        let (coordinates, position) = columns.position()?;
        let heights = match coordinates {
            Coordinates::Meters => [Role::Z, Role::Alt],
            Coordinates::Geographic => [Role::Alt, Role::Z],
        };
        let height_role = if columns.has(heights[0]) { heights[0] } else { heights[1] };
        let mut height = columns.take(height_role)?;
        if let (Some(height), Role::Z, Coordinates::Meters) = (height, height_role, coordinates) {
            columns.check_alike(position[0], height, Role::Z)?;
        }
        let mut further = Vec::new();
        if is_petrack(table) {
            if position[0].scale.is_none() {
                return Err(table.header_error(
                    "PeTrack writes meters or centimeters, and this header does not say which; \
                     add --column-unit position=m or position=cm",
                ));
            }
            further.extend(height.take().map(|field| (BODY_HEIGHT.to_owned(), field)));
        }
        for role in [Role::Side, Role::Type] {
            further.extend(columns.take(role)?.map(|field| (role.name().to_owned(), field)));
        }
        let mut layout = Self {
            entity: columns.take(Role::Entity)?.map(|field| field.column),
            coordinates,
            position,
            height,
            heading: columns.take(Role::Heading)?,
            speed: columns.take(Role::Speed)?,
            aim: columns.take(Role::Aim)?,
            damage: columns.take(Role::Damage)?,
            stance: columns.take(Role::Stance)?.map(|field| field.column),
            further,
        };
        let mut names: BTreeSet<String> = layout.further.iter().map(|it| it.0.clone()).collect();
        for column in columns.rest() {
            let mut name = unguard(&table.header[column]).to_owned();
            // Data frames save their row numbers in a first column without a name.
            if column == 0 && (name.is_empty() || name == "Unnamed: 0") {
                continue;
            }
            while name.is_empty() || is_label(&name) || !names.insert(name.clone()) {
                name = format!("{name} column {}", column + 1).trim().to_owned();
            }
            layout.further.push((name, Field { column, scale: None }));
        }
        Ok(layout)
    }
}

/// `entity` names the one entity of a table that has no column of names.
pub(crate) fn read(table: &Table, entity: &str) -> Result<Recording> {
    let source = table.source;
    let mut metadata = table.metadata();
    let is_ours = take_version(table, &mut metadata)?;
    let frame = take_origin(table, &mut metadata)?;
    let is_exact = is_ours && table.header.iter().take(4).all(|name| Role::named(name).is_some());
    let mut columns = Columns::of(table, is_exact);
    let mut clock = Clock::of(table, &mut columns)?;
    let layout = Layout::of(table, &mut columns)?;
    let [east, north] = layout.position;
    let measured = [layout.height, layout.heading, layout.speed, layout.aim, layout.damage];
    let mut numeric = vec![east.column, north.column, clock.column()];
    numeric.extend(measured.iter().flatten().map(|field| field.column));
    let numbers = Numbers::of(table, &numeric)?;

    let mut samples = Samples::default();
    let mut further: Vec<_> =
        layout.further.into_iter().map(|(name, field)| Further::new(name, field)).collect();
    let mut holes = Skipped::default();
    let unit_line = columns.unit_line();
    let most_rows =
        largest_expansion(table.size()) / size_of::<f64>() as u64 / table.header.len() as u64;
    table.for_each_row(|row| {
        if Some(row.line) == unit_line {
            return Ok(());
        }
        if !row.has(east.column.max(north.column)) {
            return Err(row.error("the row ends before its position; complete or remove it"));
        }
        let number = |field: Field| numbers.read(row, field.column).map(|it| field.scaled(it));
        let time = clock.read(row, &numbers)?;
        let position = Vec2::new(number(east)?, number(north)?);
        if time.is_nan() || position.x.is_nan() || position.y.is_nan() {
            holes.add(row.line);
            return Ok(());
        }
        let name = layout.entity.map_or(entity, |column| unguard(row.cell(column)));
        if name.is_empty() {
            return Err(row.error("the row names no entity; fill in its name"));
        }
        if samples.all.times.len() as u64 > most_rows {
            return Err(row.error(format!(
                "the rows are far shorter than the header of {} columns; remove needless columns",
                table.header.len()
            )));
        }
        samples.push(name, time, position, row.line);
        let all = &mut samples.all;
        let values = [&mut all.heights, &mut all.headings, &mut all.speeds, &mut all.aims];
        for (field, values) in measured.iter().zip(values) {
            if let Some(field) = field {
                values.push(number(*field)?);
            }
        }
        if let Some(field) = layout.damage {
            all.damages.push(damage(row, field, &numbers)?);
        }
        if let Some(column) = layout.stance {
            all.stances.push(stance(row, column)?);
        }
        for column in &mut further {
            column.push(row.cell(column.field.column), &samples);
        }
        Ok(())
    })?;
    holes.warn(source, "no time or no position; left out");
    if let Some(note) = clock.finish(&mut samples.all.times)? {
        metadata.retain(|(key, _)| !key.eq_ignore_ascii_case(&note.0));
        metadata.push(note);
    }
    let labels: Vec<_> =
        further.into_iter().filter_map(|it| it.finish(&mut samples, &numbers)).collect();
    let frame = match (frame, layout.coordinates) {
        (None, Coordinates::Meters) if !is_exact => {
            absorb_places(table, &mut columns, &mut samples)
        }
        (_, Coordinates::Geographic) if is_live(source.text.as_bytes()) => {
            samples.drop_strays(source, frame)
        }
        _ => frame,
    };
    let mut recording =
        samples.finish(source, layout.coordinates, frame, table.options.repeated)?;
    for track in &mut recording.tracks {
        labels.iter().for_each(|labels| labels.give_to(track));
    }
    doubts::warn(source, &recording, layout.entity.is_some());
    Ok(Recording { metadata, ..recording })
}

fn take_note(metadata: &mut Vec<(String, String)>, key: &str) -> Option<String> {
    let index = metadata.iter().position(|(name, _)| name.eq_ignore_ascii_case(key))?;
    Some(metadata.remove(index).1)
}

fn take_version(table: &Table, metadata: &mut Vec<(String, String)>) -> Result<bool> {
    match take_note(metadata, VERSION_KEY) {
        Some(version) if version != VERSION => Err(table.source.error(format!(
            "it is track CSV version {}, and this Drillmaster reads version {VERSION}; update it",
            quoted(&version)
        ))),
        version => Ok(version.is_some()),
    }
}

/// An `origin` note that is not numbers is somebody else's, and stays a note.
fn take_origin(table: &Table, metadata: &mut Vec<(String, String)>) -> Result<Option<LocalFrame>> {
    let Some((_, text)) = metadata.iter().find(|(key, _)| key.eq_ignore_ascii_case(ORIGIN_KEY))
    else {
        return Ok(None);
    };
    let words = text.split([' ', ',', ';', '\t']).filter(|word| !word.is_empty());
    let origin = match words.map(str::parse).collect::<Result<Vec<f64>, _>>().as_deref() {
        Ok(&[lat, lon]) => Geodetic::new(lat, lon, 0.0),
        Ok(&[lat, lon, alt]) => Geodetic::new(lat, lon, alt),
        _ => Geodetic::new(f64::NAN, f64::NAN, 0.0),
    };
    if !origin.is_valid() {
        let text = quoted(text);
        table.source.warn(format!("the origin {text} is not a latitude and longitude; not used"));
        return Ok(None);
    }
    take_note(metadata, ORIGIN_KEY);
    Ok(Some(LocalFrame::new(origin)))
}

/// Replaces latitudes and longitudes beside x and y by a frame, if it gives them all to a meter.
fn absorb_places(
    table: &Table,
    columns: &mut Columns,
    samples: &mut Samples,
) -> Option<LocalFrame> {
    let all = &mut samples.all;
    let lat = &table.header[columns.take(Role::Lat).ok()??.column];
    let lon = &table.header[columns.take(Role::Lon).ok()??.column];
    let (Values::Numbers(lats), Values::Numbers(lons)) = (all.column(lat)?, all.column(lon)?)
    else {
        return None;
    };
    let known = || (0..lats.len()).filter(|&index| !(lats[index] + lons[index]).is_nan());
    let order = |index: usize| [all.times[index], lats[index], lons[index]];
    let first = known().reduce(|a, b| if order(b) < order(a) { b } else { a })?;
    let frame = frame_through(all.positions[first], lats[first], lons[first])?;
    let fits =
        |index: usize| frame.project(lats[index], lons[index]).distance(all.positions[index]) < 1.0;
    known().all(fits).then(|| {
        all.columns.retain(|column| column.name != *lat && column.name != *lon);
        frame
    })
}

pub(crate) fn stance_named(word: &str) -> Option<Stance> {
    const WORDS: [&[&str]; 3] = [
        &["standing", "stand", "upright"],
        &["kneeling", "kneel", "crouching", "crouched", "crouch"],
        &["prone", "lying"],
    ];
    let index = WORDS.iter().position(|words| words.iter().any(|it| it.eq_ignore_ascii_case(word)));
    index.map(|index| Stance::ALL[index])
}

fn stance(row: &Row, column: usize) -> Result<Option<Stance>> {
    match stance_named(row.cell(column)) {
        None if !is_missing(row.cell(column)) => Err(row.cell_error(
            column,
            "is not standing, kneeling or prone; correct it, or rename the column to keep it as text",
        )),
        stance => Ok(stance),
    }
}

/// A number, or one of the four damage states of DIS and HLA.
fn damage(row: &Row, field: Field, numbers: &Numbers) -> Result<f64> {
    let cell = row.cell(field.column);
    let states = ["none", "slight", "moderate", "destroyed"];
    match states.iter().position(|state| state.eq_ignore_ascii_case(cell)) {
        Some(level) => Ok(level as f64 / 3.0),
        None => Ok(field.scaled(numbers.read(row, field.column)?)),
    }
}
