//! Finding what lies near a point or a segment, at a cost that does not grow with the map.

use std::ops::RangeInclusive;

use drillmaster_world::Vec2;

use super::geometry::{Bounds, Segment};

/// Meters along the side of a cell, unless the map is so large that there would be too many.
const CELL: f64 = 16.0;
const MOST_CELLS_ACROSS: f64 = 2048.0;

/// A grid of cells, each with the items that touch it.
#[derive(Clone, Debug)]
pub(super) struct Index<T> {
    grid: Grid,
    /// Where each cell's items start, row by row, and where the last cell's end.
    starts: Vec<u32>,
    items: Vec<T>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Grid {
    low: Vec2,
    cells_per_meter: f64,
    columns: usize,
    rows: usize,
}

/// The ground that an item covers.
#[derive(Clone, Copy, Debug)]
pub(super) enum Footprint {
    Along(Segment),
    Within(Bounds),
}

impl Grid {
    /// Calls `visit` with each row's run of cells within `margin` of a segment, until it returns true.
    #[inline]
    fn any_run(
        &self,
        segment: Segment,
        margin: Vec2,
        mut visit: impl FnMut(RangeInclusive<usize>) -> bool,
    ) -> bool {
        let [a, b] = [segment.0, segment.1].map(|end| (end - self.low) * self.cells_per_meter);
        let (a, b) = if a.y <= b.y { (a, b) } else { (b, a) };
        let margin = margin * self.cells_per_meter + Vec2::new(1e-6, 1e-6);
        let cells =
            |from: f64, to: f64, count: usize| from as usize..((to + 1.0) as usize).min(count);
        let rows = cells(a.y - margin.y, b.y + margin.y, self.rows);
        let slant = (rows.len() > 2 && b.y - a.y > 1.0).then(|| (b.x - a.x) / (b.y - a.y));
        rows.into_iter().any(|row| {
            let [first, second] = slant.map_or([a.x, b.x], |slant| {
                [row as f64 - margin.y, row as f64 + 1.0 + margin.y]
                    .map(|y| a.x + (y.clamp(a.y, b.y) - a.y) * slant)
            });
            let columns =
                cells(first.min(second) - margin.x, first.max(second) + margin.x, self.columns);
            let start = row * self.columns;
            !columns.is_empty() && visit(start + columns.start..=start + columns.end - 1)
        })
    }
}

impl<T> Default for Index<T> {
    fn default() -> Self {
        Self { grid: Grid::default(), starts: Vec::new(), items: Vec::new() }
    }
}

impl<T: Copy> Index<T> {
    pub(super) fn new(items: &[(Footprint, T)]) -> Self {
        let extremes = items.iter().flat_map(|(footprint, _)| match *footprint {
            Footprint::Along(Segment(a, b)) | Footprint::Within(Bounds { low: a, high: b }) => {
                [a, b]
            }
        });
        let Some(bounds) = Bounds::around(extremes) else { return Self::default() };
        let size = bounds.size();
        let cells_per_meter = 1.0 / CELL.max(size.x.max(size.y) / MOST_CELLS_ACROSS);
        let [columns, rows] = [size.x, size.y].map(|side| (side * cells_per_meter) as usize + 1);
        let grid = Grid { low: bounds.low, cells_per_meter, columns, rows };

        let mut placed = Vec::new();
        for &(footprint, item) in items {
            let (segment, margin) = match footprint {
                Footprint::Along(segment) => (segment, Vec2::ZERO),
                Footprint::Within(bounds) => {
                    let center = bounds.low.lerp(bounds.high, 0.5);
                    (Segment(center, center), bounds.size() * 0.5)
                }
            };
            grid.any_run(segment, margin, |run| {
                placed.extend(run.map(|cell| (cell, item)));
                false
            });
        }
        placed.sort_by_key(|&(cell, _)| cell);
        let mut starts = vec![0; columns * rows + 1];
        placed.iter().for_each(|&(cell, _)| starts[cell + 1] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        Self { grid, starts, items: placed.into_iter().map(|(_, item)| item).collect() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Whether `test` holds for any item within `margin` of a segment. It may be asked about
    /// items that lie farther off, and about one item several times.
    #[inline]
    pub(super) fn any(&self, near: Segment, margin: f64, mut test: impl FnMut(&T) -> bool) -> bool {
        !self.is_empty()
            && self.grid.any_run(near, Vec2::new(margin, margin), |run| {
                let (start, end) = (self.starts[*run.start()], self.starts[run.end() + 1]);
                self.items[start as usize..end as usize].iter().any(&mut test)
            })
    }

    /// Visits the items that [`any`](Self::any) would test.
    #[inline]
    pub(super) fn each(&self, near: Segment, margin: f64, mut visit: impl FnMut(&T)) {
        self.any(near, margin, |item| {
            visit(item);
            false
        });
    }
}
