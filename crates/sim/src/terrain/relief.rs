//! The height of the ground.

use drillmaster_world::Vec2;

use super::geometry::{Bounds, Segment};

/// The most heights along one side; finer sources are thinned.
const MOST_ACROSS: f64 = 4096.0;

/// Heights on a square grid. Beyond it, the ground carries on at the height of its edge.
#[derive(Clone, Debug)]
pub(super) struct Relief {
    pub bounds: Bounds,
    spacing: f64,
    columns: usize,
    rows: usize,
    /// Row by row from the south.
    heights: Vec<f32>,
}

impl Relief {
    /// Samples `height` every `spacing` meters.
    pub(super) fn new(bounds: Bounds, spacing: f64, height: impl Fn(Vec2) -> f64) -> Self {
        let size = bounds.size();
        let spacing = spacing.max(size.x.max(size.y) / MOST_ACROSS);
        let [columns, rows] =
            [size.x, size.y].map(|side| ((side / spacing).ceil() as usize).max(1) + 1);
        let place = |index: usize| {
            bounds.low + Vec2::new((index % columns) as f64, (index / columns) as f64) * spacing
        };
        let heights = (0..columns * rows).map(|index| height(place(index)) as f32).collect();
        Self { bounds, spacing, columns, rows, heights }
    }

    /// The height at a point, and the rise per meter east and north.
    #[inline]
    pub(super) fn surface(&self, point: Vec2) -> (f64, Vec2) {
        let inside = self.bounds.clamp(point);
        let place = (inside - self.bounds.low) * (1.0 / self.spacing);
        let column = (place.x as usize).min(self.columns - 2);
        let row = (place.y as usize).min(self.rows - 2);
        let (east, north) = (place.x - column as f64, place.y - row as f64);
        let [south_west, south_east, north_west, north_east] =
            [0, 1, self.columns, self.columns + 1]
                .map(|offset| f64::from(self.heights[row * self.columns + column + offset]));
        let (south_rise, north_rise) = (south_east - south_west, north_east - north_west);
        let (below, above) = (south_west + south_rise * east, north_west + north_rise * east);
        let rise = Vec2::new(
            if inside.x == point.x { south_rise + (north_rise - south_rise) * north } else { 0.0 },
            if inside.y == point.y { above - below } else { 0.0 },
        );
        (below + (above - below) * north, rise * (1.0 / self.spacing))
    }

    /// Whether the ground rises above a ray whose ends are at these heights.
    pub(super) fn hides(&self, ray: Segment, from: f64, to: f64) -> bool {
        let samples = (ray.length() / self.spacing).clamp(2.0, 2.0 * MOST_ACROSS).ceil();
        (1..samples as u32)
            .map(|index| f64::from(index) / samples)
            .any(|share| self.surface(ray.at(share)).0 > from + (to - from) * share + 1e-6)
    }
}
