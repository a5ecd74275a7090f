//! Heights of the ground on a regular grid.

use std::fmt;

use crate::{Geodetic, LocalFrame, OutOfReach, UtmZone, Vec2};

/// What a grid's `x` and `y` are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridSystem {
    /// Meters east and north, at no known place on earth.
    Meters,
    /// Longitude and latitude in degrees.
    Geographic,
    /// Easting and northing in meters.
    Utm(UtmZone),
}

impl GridSystem {
    /// Where on earth a point lies, if this system says.
    pub fn place(self, point: Vec2) -> Option<Geodetic> {
        match self {
            Self::Meters => None,
            Self::Geographic => Some(Geodetic::new(point.y, point.x, 0.0)),
            Self::Utm(zone) => Some(zone.unproject(point)),
        }
    }
}

impl fmt::Display for GridSystem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Meters => out.write_str("meters"),
            Self::Geographic => out.write_str("degrees"),
            Self::Utm(zone) => zone.fmt(out),
        }
    }
}

/// Heights of the ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Elevation {
    /// What `southwest` and `cell` are measured in.
    pub system: GridSystem,
    /// Cells from west to east; at least 1.
    pub columns: usize,
    /// Cells from south to north; at least 1.
    pub rows: usize,
    /// The outer corner of the first cell.
    pub southwest: Vec2,
    /// A cell's width and height, both positive.
    pub cell: Vec2,
    /// Meters at the middle of each cell, row by row from the south; NaN where unknown.
    pub heights: Vec<f32>,
}

impl Elevation {
    /// The outer corner of the last cell.
    pub fn northeast(&self) -> Vec2 {
        self.point(self.columns as f64, self.rows as f64)
    }

    fn point(&self, column: f64, row: f64) -> Vec2 {
        self.southwest + Vec2::new(column * self.cell.x, row * self.cell.y)
    }

    /// The lowest and highest known heights.
    pub fn range(&self) -> Option<(f32, f32)> {
        let known = self.heights.iter().filter(|height| !height.is_nan());
        known.map(|&height| (height, height)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// The height at a point in the grid's own system, blended from the known cells around it.
    /// There is none outside the grid or in an unknown cell.
    pub fn height_at(&self, point: Vec2) -> Option<f64> {
        let offset = point - self.southwest;
        let (x, y) = (offset.x / self.cell.x, offset.y / self.cell.y);
        if !(0.0..=self.columns as f64).contains(&x) || !(0.0..=self.rows as f64).contains(&y) {
            return None;
        }
        // Casts saturate, so cells beyond the edges repeat the outermost.
        let known = |x: f64, y: f64| {
            let (column, row) =
                ((x as usize).min(self.columns - 1), (y as usize).min(self.rows - 1));
            Some(f64::from(self.heights[row * self.columns + column])).filter(|it| !it.is_nan())
        };
        known(x, y)?;
        let (west, south) = ((x - 0.5).floor(), (y - 0.5).floor());
        let (mut sum, mut weights) = (0.0, 0.0);
        for (column, row) in [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)] {
            let (column, row) = (west + column, south + row);
            if let Some(height) = known(column, row) {
                let weight = (1.0 - (x - 0.5 - column).abs()) * (1.0 - (y - 0.5 - row).abs());
                (sum, weights) = (sum + weight * height, weights + weight);
            }
        }
        Some(sum / weights)
    }

    /// The frame around the middle of a grid that has a place on earth.
    pub fn frame(&self) -> Option<LocalFrame> {
        self.system.place(self.southwest.lerp(self.northeast(), 0.5)).map(LocalFrame::new)
    }

    /// The grid sampled again in a frame's meters, with as many cells. One that is in plain meters
    /// stays as it is.
    pub fn localized(self, frame: &LocalFrame) -> Result<Self, OutOfReach> {
        let (mut low, mut high) = (Vec2::new(f64::MAX, f64::MAX), Vec2::new(f64::MIN, f64::MIN));
        for index in 0..9 {
            let share = |step: usize, cells: usize| (step * cells) as f64 / 2.0;
            let point = self.point(share(index % 3, self.columns), share(index / 3, self.rows));
            let Some(place) = self.system.place(point) else { return Ok(self) };
            let local = OutOfReach::project(frame, place.lat, place.lon)?;
            low = Vec2::new(low.x.min(local.x), low.y.min(local.y));
            high = Vec2::new(high.x.max(local.x), high.y.max(local.y));
        }
        let Self { columns, rows, .. } = self;
        let cell = Vec2::new((high.x - low.x) / columns as f64, (high.y - low.y) / rows as f64);
        let mut local = Self {
            system: GridSystem::Meters,
            columns,
            rows,
            southwest: low,
            cell,
            heights: vec![],
        };
        let height = |index: usize| {
            let middle =
                local.point((index % columns) as f64 + 0.5, (index / columns) as f64 + 0.5);
            let Geodetic { lat, lon, .. } = frame.unproject(middle);
            let west = self.southwest.x;
            let point = match self.system {
                GridSystem::Utm(zone) => zone.project(lat, lon),
                _ => Vec2::new(west + (lon - west).rem_euclid(360.0), lat),
            };
            self.height_at(point).map_or(f32::NAN, |height| (height - frame.origin().alt) as f32)
        };
        local.heights = (0..columns * rows).map(height).collect();
        Ok(local)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heights_blend_between_known_cells_only() {
        let grid = Elevation {
            system: GridSystem::Meters,
            columns: 3,
            rows: 1,
            southwest: Vec2::ZERO,
            cell: Vec2::new(2.0, 2.0),
            heights: vec![10.0, 20.0, f32::NAN],
        };
        let heights = [-0.1, 0.0, 1.0, 2.0, 3.9, 4.1].map(|x| grid.height_at(Vec2::new(x, 1.0)));
        assert_eq!(heights, [None, Some(10.0), Some(10.0), Some(15.0), Some(20.0), None]);
    }

    #[test]
    fn a_place_keeps_its_height_in_a_local_frame() {
        let zone = UtmZone { number: 32, south: false };
        for (system, southwest, cell) in [
            (GridSystem::Geographic, Vec2::new(11.0, 60.0), 0.001),
            (GridSystem::Utm(zone), zone.project(60.0, 11.0), 50.0),
        ] {
            let heights = (0..400).map(|index| (index % 20 + index / 20 * 3) as f32).collect();
            let cell = Vec2::new(cell, cell);
            let grid = Elevation { system, columns: 20, rows: 20, southwest, cell, heights };
            let (point, frame) = (grid.point(6.5, 12.5), grid.frame().unwrap());
            let place = system.place(point).unwrap();
            let local = grid.localized(&frame).unwrap();
            let height = local.height_at(frame.project(place.lat, place.lon)).unwrap();
            assert!((height - 42.0).abs() < 0.01, "{system}: {height}");
        }
    }
}
