//! Tells what a file is from its contents, and reads it.

use std::path::{Path, PathBuf};

use drillmaster_link::dis::CaptureFormat;
use drillmaster_world::{DistanceSeries, Elevation, Forces, Map, Recording, Route};

use crate::error::{ErrorKind, FormatError, Result, quoted};
use crate::maps::{ascii_grid, geojson, geotiff, msdl, route};
use crate::options::ReadOptions;
use crate::remainder::Remainder;
use crate::source::{Source, has_extension, read_bytes, without_gz};
use crate::table::columns::{Columns, Role};
use crate::table::{HEADER_SEARCH, Table};
use crate::tracks::merge::merge_recordings;
use crate::tracks::{acmi_read, csv_live, csv_read, dis, distances, events, gpx, openacc};
use crate::xml::Element;

/// What a file holds.
#[derive(Debug)]
pub enum Contents {
    /// Tracks and events.
    Recording(Recording),
    /// Distances without positions.
    Distances(DistanceSeries),
    /// Buildings, areas and lines.
    Map(Map),
    /// Heights of the ground.
    Elevation(Elevation),
    /// Sides, units and equipment.
    Forces(Forces),
    /// Points without times.
    Route(Route),
}

/// A format's name, and the contents.
type Read = (&'static str, Contents);

/// Settles which reading is meant, of a file that has two.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Anything,
    Recording,
    Route,
}

/// Reads a file or folder of any known format, and returns the format's name too.
pub fn read_any(
    path: &Path,
    options: &ReadOptions,
) -> Result<(&'static str, Contents), FormatError> {
    read(path, options, Wanted::Anything)
}

/// Reads a recording in any known format, with its events. A folder is a result, the thesis's
/// folder for each unit, or a GPX file for each person.
pub fn read_recording(path: &Path, options: &ReadOptions) -> Result<Recording, FormatError> {
    match read(path, options, Wanted::Recording)? {
        (_, Contents::Recording(recording)) => Ok(recording),
        (_, Contents::Distances(_)) => {
            let message = "it holds only distances to a target, and no positions. It can be \
                           inspected, or learned from with a scenario that moves the target (--scenario)";
            Err(FormatError::new(path, message).of_kind(ErrorKind::DistancesOnly))
        }
        other => Err(mismatch(path, &other, "a recording (CSV, GPX, ACMI or DIS)")),
    }
}

/// Reads the recordings of different entities as one; see [`merge_recordings`].
pub fn read_merged(paths: &[PathBuf], options: &ReadOptions) -> Result<Recording, FormatError> {
    let part = |path: &PathBuf| Ok((path.clone(), read_recording(path, options)?));
    merge_recordings(paths.iter().map(part).collect::<Result<_>>()?)
}

/// Reads a table of times and distances to a target.
pub fn read_distances(path: &Path) -> Result<DistanceSeries, FormatError> {
    match read_any(path, &ReadOptions::default())? {
        (_, Contents::Distances(series)) => Ok(series),
        other => Err(mismatch(path, &other, "a table of only times and distances")),
    }
}

/// Reads GeoJSON.
pub fn read_map(path: &Path) -> Result<Map, FormatError> {
    match read_any(path, &ReadOptions::default())? {
        (_, Contents::Map(map)) => Ok(map),
        other => Err(mismatch(path, &other, "a map (GeoJSON)")),
    }
}

/// Reads an ESRI ASCII grid or a GeoTIFF.
pub fn read_elevation(path: &Path) -> Result<Elevation, FormatError> {
    match read_any(path, &ReadOptions::default())? {
        (_, Contents::Elevation(grid)) => Ok(grid),
        other => Err(mismatch(path, &other, "elevation (an ESRI ASCII grid or GeoTIFF)")),
    }
}

/// Reads MSDL.
pub fn read_forces(path: &Path) -> Result<Forces, FormatError> {
    match read_any(path, &ReadOptions::default())? {
        (_, Contents::Forces(forces)) => Ok(forces),
        other => Err(mismatch(path, &other, "forces (MSDL)")),
    }
}

/// Reads a route from GPX, GeoJSON, or a table of `x,y` or `lat,lon`.
pub fn read_route(path: &Path) -> Result<Route, FormatError> {
    match read(path, &ReadOptions::default(), Wanted::Route)? {
        (_, Contents::Route(route)) => Ok(route),
        other => Err(mismatch(path, &other, "a route (GPX, GeoJSON or a CSV of x,y)")),
    }
}

fn mismatch(path: &Path, (format, contents): &Read, wanted: &str) -> FormatError {
    let found = match contents {
        Contents::Recording(_) => "a recording",
        Contents::Distances(_) => "distances",
        Contents::Map(_) => "a map",
        Contents::Elevation(_) => "elevation",
        Contents::Forces(_) => "forces",
        Contents::Route(_) => "a route",
    };
    FormatError::new(path, format!("it holds {found} ({format}); name {wanted} here"))
}

fn read(path: &Path, options: &ReadOptions, wanted: Wanted) -> Result<Read> {
    if path.is_dir() {
        return read_folder(path, options);
    }
    if let Some(source) = long_table(path) {
        return with_events(read_table(&Table::find(&source, options)?, wanted)?, path, false);
    }
    let mut bytes = read_bytes(path)?;
    if let Some(format) = CaptureFormat::of(&bytes) {
        return Ok((format.name(), Contents::Recording(dis::read(path, format, &bytes, options)?)));
    }
    let is_live = csv_live::is_live(&bytes);
    if is_live {
        csv_live::drop_unfinished_line(&mut bytes);
    }
    if geotiff::recognizes(&bytes) {
        return Ok(("GeoTIFF", Contents::Elevation(geotiff::read(path, &bytes)?)));
    }
    let source = Source::decode(path, bytes)?;
    let read = match Syntax::of(&source) {
        Syntax::Xml => read_xml(&source, options, wanted)?,
        Syntax::Json => {
            let map = geojson::read(&source)?;
            match wanted {
                Wanted::Route => ("GeoJSON", Contents::Route(route::from_map(&source, &map)?)),
                _ => ("GeoJSON", Contents::Map(map)),
            }
        }
        Syntax::Acmi => ("ACMI", Contents::Recording(acmi_read::read(&source)?)),
        Syntax::Grid => ("ESRI ASCII grid", Contents::Elevation(ascii_grid::read(&source)?)),
        Syntax::Table => read_table(&Table::find(&source, options)?, wanted)?,
    };
    with_events(read, path, is_live)
}

#[derive(PartialEq)]
enum Syntax {
    Xml,
    Json,
    Acmi,
    Grid,
    Table,
}

impl Syntax {
    fn of(source: &Source) -> Self {
        let text = source.text.trim_start();
        if text.starts_with('<') {
            Self::Xml
        } else if text.starts_with('{')
            || is_named_json(&source.path) && text.contains("FeatureCollection")
        {
            Self::Json
        } else if acmi_read::recognizes(text) {
            Self::Acmi
        } else if ascii_grid::recognizes(text) {
            Self::Grid
        } else {
            Self::Table
        }
    }
}

/// A long and plain table, with all but its beginning left on disk.
fn long_table(path: &Path) -> Option<Source> {
    let (beginning, remainder) = Remainder::after(path, HEADER_SEARCH)?;
    let is_live = csv_live::is_live(&beginning);
    let source = Source::decode(path, beginning).ok()?;
    if is_live || source.text.trim_start().is_empty() || Syntax::of(&source) != Syntax::Table {
        return None;
    }
    Some(Source { remainder: Some(remainder.checked()?), ..source })
}

fn with_events(mut read: Read, path: &Path, is_live: bool) -> Result<Read> {
    if let Contents::Recording(recording) = &mut read.1
        && recording.events.is_empty()
    {
        recording.events = events::read_beside(path, is_live)?;
    }
    Ok(read)
}

/// JSON behind a stray comment is better refused as JSON than as a table.
fn is_named_json(path: &Path) -> bool {
    ["json", "geojson"].iter().any(|ending| has_extension(&without_gz(path), ending))
}

fn read_xml(source: &Source, options: &ReadOptions, wanted: Wanted) -> Result<Read> {
    let root = Element::parse(source)?;
    let is_route =
        wanted == Wanted::Route || wanted == Wanted::Anything && root.find("trkpt").is_none();
    match root.name {
        "gpx" if is_route => Ok(("GPX", Contents::Route(route::from_gpx(source, &root)?))),
        "gpx" => Ok(("GPX", Contents::Recording(gpx::read(source, &root, options)?))),
        "MilitaryScenario" => Ok(("MSDL", Contents::Forces(msdl::read(source, &root)?))),
        name => {
            Err(source
                .error(format!("its XML is {}; Drillmaster reads GPX and MSDL", quoted(name))))
        }
    }
}

fn read_table(table: &Table, wanted: Wanted) -> Result<Read> {
    let source = table.source;
    let stem = source.stem();
    // The thesis gives a unit's files fixed names, and its marking to their folder.
    let is_of_unit = stem == UNIT_TRACK || stem.starts_with("Follower") && stem.ends_with("Data");
    let folder = std::path::absolute(&source.path).ok().filter(|_| is_of_unit);
    let unit =
        folder.and_then(|path| Some(path.parent()?.file_name()?.to_string_lossy().into_owned()));
    let columns = Columns::of(table, false);
    let has_only_places = table.header.len() <= 3
        && ![Role::Time, Role::Date, Role::Frame, Role::Entity].iter().any(|&it| columns.has(it))
        && (columns.has(Role::X) || columns.has(Role::Lat));
    Ok(if wanted == Wanted::Route || wanted == Wanted::Anything && has_only_places {
        ("CSV", Contents::Route(route::from_table(table)?))
    } else if !openacc::cars(&table.header).is_empty() {
        ("OpenACC", Contents::Recording(openacc::read(table)?))
    } else if distances::recognizes(table) {
        ("distance CSV", Contents::Distances(distances::read(table, unit)?))
    } else {
        let format = if csv_read::is_petrack(table) { "PeTrack" } else { "track CSV" };
        (format, Contents::Recording(csv_read::read(table, &unit.unwrap_or(stem))?))
    })
}

const UNIT_TRACK: &str = "RawData";

fn read_folder(folder: &Path, options: &ReadOptions) -> Result<Read> {
    let table_in = |folder: &Path, name: &str| {
        let paths = ["csv", "csv.gz"].map(|ending| folder.join(format!("{name}.{ending}")));
        paths.into_iter().find(|path| path.is_file())
    };
    if let Some(tracks) = table_in(folder, "tracks").or_else(|| table_in(folder, UNIT_TRACK)) {
        return read(&tracks, options, Wanted::Recording);
    }
    let entries = (folder.read_dir())
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>());
    let mut entries =
        entries.map_err(|error| FormatError::new(folder, format!("cannot read it: {error}")))?;
    entries
        .retain(|path| !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"."));
    entries.sort();
    let units: Vec<_> = entries.iter().filter_map(|unit| table_in(unit, UNIT_TRACK)).collect();
    entries.retain(|path| has_extension(&without_gz(path), "gpx"));
    let (format, paths) =
        if units.is_empty() { ("GPX folder", entries) } else { ("unit folders", units) };
    if paths.is_empty() {
        let message = "the folder has no tracks.csv, no GPX files and no folders with a RawData.csv; \
                       name a recording in it";
        return Err(FormatError::new(folder, message));
    }
    Ok((format, Contents::Recording(read_merged(&paths, options)?)))
}
