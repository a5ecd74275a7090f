//! Finding the points near a point, in a time that does not grow with the world.

use drillmaster_world::Vec2;

/// So few points are faster to go through than to sort into cells.
const FEW: usize = 24;

/// Square cells, folded into as many buckets as there are points, so that empty land costs nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    per_meter: f64,
    /// Where each bucket starts in `entries`, and where the last ends. Empty for few points.
    starts: Vec<u32>,
    entries: Vec<Entry>,
    unsorted: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    point: Vec2,
    cell: (i32, i32),
    index: u32,
}

impl Grid {
    /// Cells about as wide as the usual search's radius work best.
    pub(super) fn rebuild(&mut self, cell: f64, points: impl Iterator<Item = (u32, Vec2)>) {
        self.per_meter = 1.0 / cell.max(0.1);
        let mut unsorted = std::mem::take(&mut self.unsorted);
        unsorted.clear();
        unsorted.extend(points.map(|(index, point)| Entry {
            point,
            cell: self.cell(point),
            index,
        }));
        self.entries.clone_from(&unsorted);
        self.starts.clear();
        if unsorted.len() > FEW {
            self.starts.resize(unsorted.len().next_power_of_two() + 1, 0);
            for entry in &unsorted {
                let bucket = self.bucket(entry.cell);
                self.starts[bucket] += 1;
            }
            for bucket in 1..self.starts.len() {
                self.starts[bucket] += self.starts[bucket - 1];
            }
            for entry in unsorted.iter().rev() {
                let bucket = self.bucket(entry.cell);
                self.starts[bucket] -= 1;
                self.entries[self.starts[bucket] as usize] = *entry;
            }
        }
        self.unsorted = unsorted;
    }

    /// Visits the index and the squared distance of each point within a radius, in no useful order.
    #[inline]
    pub(super) fn within(&self, center: Vec2, radius: f64, mut visit: impl FnMut(u32, f64)) {
        let mut test = |entry: &Entry| {
            let squared = (entry.point - center).length_squared();
            if squared <= radius * radius {
                visit(entry.index, squared);
            }
        };
        let corner = Vec2::new(radius, radius);
        let (low, high) = (self.cell(center - corner), self.cell(center + corner));
        let count = |low: i32, high: i32| f64::from(high) - f64::from(low) + 1.0;
        if self.starts.is_empty()
            || count(low.0, high.0) * count(low.1, high.1) > self.entries.len() as f64
        {
            return self.entries.iter().for_each(test);
        }
        for row in low.1..=high.1 {
            for column in low.0..=high.0 {
                let bucket = self.bucket((column, row));
                let entries =
                    &self.entries[self.starts[bucket] as usize..self.starts[bucket + 1] as usize];
                entries.iter().filter(|entry| entry.cell == (column, row)).for_each(&mut test);
            }
        }
    }

    #[inline]
    fn cell(&self, point: Vec2) -> (i32, i32) {
        // The shift makes truncation round down, which is much faster than `floor`.
        let index = |meters: f64| (meters * self.per_meter + f64::from(1 << 30)) as i32;
        (index(point.x), index(point.y))
    }

    /// Cells of one row get neighboring buckets, and so neighboring memory.
    #[inline]
    fn bucket(&self, (column, row): (i32, i32)) -> usize {
        let scattered = (row as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        (scattered as usize).wrapping_add(column as usize) & (self.starts.len() - 2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chance::Dice;

    #[test]
    fn it_finds_what_going_through_all_points_finds() {
        let (mut dice, mut grid) = (Dice::new(1, "grid"), Grid::default());
        for (count, spread, cell) in
            [(10, 50.0, 5.0), (500, 100.0, 7.0), (500, 1e7, 1e5), (300, 2.0, 50.0)]
        {
            let points: Vec<Vec2> = (0..count).map(|_| dice.within(spread)).collect();
            grid.rebuild(cell, (0..).zip(points.iter().copied()));
            for &center in &points {
                let (radius, mut found) = (spread * dice.draw() * dice.draw(), Vec::new());
                grid.within(center, radius, |index, _| found.push(index as usize));
                found.sort_unstable();
                let near =
                    |&index: &usize| (points[index] - center).length_squared() <= radius * radius;
                assert_eq!(found, (0..count).filter(near).collect::<Vec<_>>());
            }
        }
    }
}
