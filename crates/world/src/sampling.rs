//! A track's values between its samples.

use crate::{SAME_TIME, Track, Vec2};

impl Track {
    /// The samples on either side of `time`, and the share of the way from the first to the
    /// second. Both are the same at a sample and beyond the ends.
    fn around(&self, time: f64) -> (usize, usize, f64) {
        let after = self.times.partition_point(|&sample| sample < time - SAME_TIME);
        match self.times.get(after) {
            None => (after - 1, after - 1, 0.0),
            Some(&next) if after == 0 || next <= time + SAME_TIME => (after, after, 0.0),
            Some(&next) => {
                let previous = self.times[after - 1];
                (after - 1, after, (time - previous) / (next - previous))
            }
        }
    }

    /// The position at `time`: on the line between samples, and held beyond the ends.
    pub fn position_at(&self, time: f64) -> Vec2 {
        let (before, after, share) = self.around(time);
        self.positions[before].lerp(self.positions[after], share)
    }

    /// The recorded heading at `time` as a unit vector, if there is one.
    pub fn heading_at(&self, time: f64) -> Option<Vec2> {
        let (before, after, share) = self.around(time);
        let heading =
            |row: usize| self.headings.get(row).map(|&degrees| Vec2::from_heading(degrees));
        heading(before)?.lerp(heading(after)?, share).direction()
    }

    /// Seconds between the samples on either side of `time`: zero at a sample, infinite beyond
    /// the ends.
    pub fn gap_at(&self, time: f64) -> f64 {
        let (before, after, _) = self.around(time);
        if before == after && (self.times[before] - time).abs() > 2.0 * SAME_TIME {
            return f64::INFINITY;
        }
        self.times[after] - self.times[before]
    }

    /// The samples from one time to another, both included.
    pub fn rows_between(&self, start: f64, end: f64) -> std::ops::Range<usize> {
        let before = |time: f64| self.times.partition_point(|&sample| sample < time);
        before(start - SAME_TIME)..before(end.max(start) + SAME_TIME)
    }

    /// The median of the seconds between samples; zero for a single sample.
    pub fn usual_interval(&self) -> f64 {
        let mut intervals: Vec<f64> = self.times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        match intervals.len() {
            0 => 0.0,
            count => *intervals.select_nth_unstable_by((count - 1) / 2, f64::total_cmp).1,
        }
    }
}
