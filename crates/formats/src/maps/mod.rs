//! Readers of the ground and of what stands on it at the start.

pub(crate) mod ascii_grid;
mod crs;
pub(crate) mod geojson;
pub(crate) mod geotiff;
mod grid_reference;
pub(crate) mod msdl;
pub(crate) mod route;

use std::path::Path;

use drillmaster_world::{Elevation, GridSystem};

use crate::error::{FormatError, Result};

/// 8,192 by 8,192 cells, which take 256 MiB.
const MOST_CELLS: usize = 1 << 26;

fn check_size(path: &Path, columns: usize, rows: usize) -> Result<()> {
    if (1..=MOST_CELLS).contains(&columns.saturating_mul(rows)) {
        return Ok(());
    }
    let message =
        format!("a grid must have 1 to {MOST_CELLS} cells, not {columns} by {rows}; crop it");
    Err(FormatError::new(path, message))
}

/// Checks a grid whose rows run from the north, as in files, and turns them around.
fn finish_grid(path: &Path, mut grid: Elevation) -> Result<Elevation> {
    let refuse = |message: &str| Err(FormatError::new(path, message));
    let (low, high) = (grid.southwest, grid.northeast());
    if !(low.x < high.x && low.y < high.y && low.length() + high.length() < 1e12) {
        return refuse("its cells must have a positive size, with north up; export it again");
    }
    // A grid of the whole earth reaches half a cell beyond the poles.
    let is_on_earth = |point| grid.system.place(point).is_some_and(|place| place.is_valid());
    let inner = [low + grid.cell * 0.6, high - grid.cell * 0.6];
    if grid.system != GridSystem::Meters && !inner.into_iter().all(is_on_earth) {
        return refuse(&format!("its corners are not in {}; correct its system", grid.system));
    }
    match grid.range() {
        None => return refuse("none of its cells has a height"),
        Some((lowest, highest)) if lowest <= -9999.0 || highest > 9000.0 => tracing::warn!(
            "{}: its heights run from {lowest} to {highest} m; are they meters, and is the value \
             for no data declared?",
            path.display()
        ),
        Some(_) => {}
    }
    grid.heights.reverse();
    grid.heights.chunks_mut(grid.columns).for_each(<[f32]>::reverse);
    Ok(grid)
}
