//! Reads ESRI ASCII grids.

use std::collections::BTreeMap;

use drillmaster_world::{Elevation, GridSystem, Vec2};

use super::{check_size, crs, finish_grid};
use crate::error::Result;
use crate::source::Source;

const KEYS: &str =
    "ncols nrows xllcorner yllcorner xllcenter yllcenter cellsize dx dy nodata_value";

fn key(word: &str) -> Option<&'static str> {
    KEYS.split(' ').find(|key| key.eq_ignore_ascii_case(word))
}

pub(crate) fn recognizes(text: &str) -> bool {
    let mut words = text.split_whitespace();
    words.next().and_then(key).is_some() && words.nth(1).and_then(key).is_some()
}

pub(crate) fn read(source: &Source) -> Result<Elevation> {
    let mut words = (source.text.lines().zip(1..))
        .flat_map(|(text, line)| text.split_whitespace().map(move |word| (word, line)))
        .peekable();
    // Cells stand between spaces, so a comma can only be the decimal mark of a local ArcGIS.
    let number = |word: &str, what, line| match word {
        _ if word.eq_ignore_ascii_case("nan") => Ok(f64::NAN),
        _ if word.contains(',') => source.number(&word.replace(',', "."), what, line),
        _ => source.number(word, what, line),
    };
    let (mut header, mut no_data) = (BTreeMap::new(), None);
    while let Some(key) = words.peek().and_then(|(word, _)| key(word)) {
        let (word, line) =
            words.nth(1).ok_or_else(|| source.error(format!("{key} has no value")))?;
        match key {
            "nodata_value" => no_data = Some(word),
            _ => drop(header.insert(key, number(word, key, line)?)),
        }
    }
    let get = |key: &str, other: &str| {
        let value = header.get(key).or(header.get(other)).copied();
        value.ok_or_else(|| source.error(format!("the header has no {key}; add that line")))
    };
    let (columns, rows) = (get("ncols", "")? as usize, get("nrows", "")? as usize);
    check_size(&source.path, columns, rows)?;
    let cell = Vec2::new(get("cellsize", "dx")?, get("cellsize", "dy")?);
    let corner = |corner, center, size: f64| {
        Ok(get(corner, center)? - if header.contains_key(corner) { 0.0 } else { size / 2.0 })
    };
    let southwest = Vec2::new(
        corner("xllcorner", "xllcenter", cell.x)?,
        corner("yllcorner", "yllcenter", cell.y)?,
    );
    // The format's own default. The value is often the least `f32`, too large for a number of ours.
    let single = |word: &str| word.replace(',', ".").parse::<f32>().ok();
    let no_data = no_data.map_or(Some(-9999.0), single);
    let height = |(word, line): (&str, usize)| match number(word, "a height", line) {
        Ok(height) if Some(height as f32) == no_data => Ok(f32::NAN),
        Err(_) if no_data.is_some() && single(word) == no_data => Ok(f32::NAN),
        height => height.map(|height| height as f32),
    };
    let heights = words.map(height).collect::<Result<Vec<f32>>>()?;
    if heights.len() != columns * rows {
        return Err(source.error(format!(
            "it has {} heights, but ncols and nrows call for {}; export it again",
            heights.len(),
            columns * rows
        )));
    }
    let grid = Elevation { system: GridSystem::Meters, columns, rows, southwest, cell, heights };
    let system = crs::of_unlabeled_grid(&source.path, &grid)?;
    finish_grid(&source.path, Elevation { system, ..grid })
}
