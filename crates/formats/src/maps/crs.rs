//! The coordinate systems that we accept, and the names of those that we refuse.

use std::path::Path;

use drillmaster_world::{Elevation, GridSystem, UtmZone};

use crate::error::{FormatError, Result, quoted};
use crate::source::{Source, without_gz};

pub(super) fn refusal(path: &Path, system: &str) -> FormatError {
    let message = format!(
        "it is in {system}, and Drillmaster reads only WGS 84 latitude and longitude, UTM and \
         plain meters; reproject it, as `gdalwarp` or `ogr2ogr` do with `-t_srs EPSG:4326`"
    );
    FormatError::new(path, message)
}

fn note_datum(path: &Path, datum: &str) {
    tracing::warn!("{}: {datum} was taken as WGS 84, which is off by up to 2 m", path.display());
}

/// `citation` is the file's own name for the system.
pub(super) fn from_epsg(path: &Path, code: u32, citation: Option<&str>) -> Result<GridSystem> {
    let utm = |south| GridSystem::Utm(UtmZone { number: (code % 100) as u8, south });
    match code {
        4269 | 26901..=26923 => note_datum(path, "NAD83"),
        4258 | 25828..=25838 => note_datum(path, "ETRS89"),
        _ => {}
    }
    match code {
        4326 | 4979 | 4269 | 4258 => Ok(GridSystem::Geographic),
        32601..=32660 | 26901..=26923 | 25828..=25838 => Ok(utm(false)),
        32701..=32760 => Ok(utm(true)),
        _ => {
            let name = citation.or((code == 3857).then_some("Web Mercator"));
            let name = name.map(|name| format!(" ({})", quoted(name))).unwrap_or_default();
            Err(refusal(path, &format!("EPSG:{code}{name}")))
        }
    }
}

/// Reads `meters`, an EPSG code in any of its spellings, or well-known text.
pub(super) fn from_text(path: &Path, text: &str) -> Result<GridSystem> {
    let upper = text.trim().to_uppercase();
    if ["METERS", "LOCAL"].contains(&upper.as_str()) {
        return Ok(GridSystem::Meters);
    }
    if upper.ends_with("CRS84") {
        return Ok(GridSystem::Geographic);
    }
    if let Some(code) = upper.rsplit([':', '/']).next().and_then(|code| code.parse().ok()) {
        return from_epsg(path, code, None);
    }
    // Well-known text gives the system's name first, in quotes.
    let name = text.split('"').nth(1).unwrap_or(text.trim());
    let words: String = name.to_uppercase().chars().filter(char::is_ascii_alphanumeric).collect();
    let (datum, zone) = words.split_once("UTMZONE").map_or((&*words, None), |(a, b)| (a, Some(b)));
    let is_in_feet = upper.contains("FOOT") || upper.contains("FEET");
    if upper.starts_with("LOCAL_CS") && !is_in_feet {
        return Ok(GridSystem::Meters);
    }
    let codes = match datum.trim_start_matches("GCS") {
        "WGS84" | "WGS1984" => Some((4326, 32600)),
        "NAD83" | "NAD1983" | "NORTHAMERICAN1983" => Some((4269, 26900)),
        "ETRS89" | "ETRS1989" => Some((4258, 25800)),
        _ => None,
    };
    let code = codes.filter(|_| !is_in_feet).and_then(|(geographic, utm)| match zone {
        None => upper.starts_with("GEO").then_some(geographic),
        Some(zone) => {
            let number: u8 = zone.strip_suffix(['N', 'S'])?.parse().ok()?;
            Some(utm + u32::from(number) + if zone.ends_with('S') { 100 } else { 0 })
        }
    });
    code.map_or_else(|| Err(refusal(path, &quoted(name))), |code| from_epsg(path, code, Some(name)))
}

/// The system of a grid that names none: that of the `.prj` file beside it, or else the only one
/// that its numbers allow, with a warning.
pub(super) fn of_unlabeled_grid(path: &Path, grid: &Elevation) -> Result<GridSystem> {
    let beside = without_gz(path).with_extension("prj");
    if beside.is_file() {
        return from_text(&beside, &Source::read(&beside)?.text);
    }
    let fix = format!(
        "put its system in {}, as `EPSG:4326`, a UTM code such as `EPSG:32633`, or `meters`",
        beside.display()
    );
    let is_place = |point| GridSystem::Geographic.place(point).is_some_and(|it| it.is_valid());
    let (system, assumed) =
        match (is_place(grid.southwest) && is_place(grid.northeast()), grid.cell.x) {
            (true, ..0.01) => (GridSystem::Geographic, "WGS 84 degrees"),
            (true, cell @ ..0.25) => {
                let message = format!("its cells of {cell} could be degrees or meters; {fix}");
                return Err(FormatError::new(path, message));
            }
            _ => (GridSystem::Meters, "meters, at no known place"),
        };
    tracing::warn!(
        "{}: it states no coordinate system, so from its numbers it is assumed to be in \
         {assumed}; to be sure, {fix}",
        path.display()
    );
    Ok(system)
}
