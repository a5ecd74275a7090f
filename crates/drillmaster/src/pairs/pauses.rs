//! Rows that lie so far apart that a clock must have been wrong.

use super::Source;
use crate::{Error, Result};

/// Seconds. Every tick of a pause is simulated and kept, so a few rows could take all memory.
const LONGEST_PAUSE: f64 = 86_400.0;

impl Source {
    /// Refuses more than a day, between two times, in which none of these tracks has a row.
    pub(super) fn require_no_pause(&self, tracks: &[usize], (from, to): (f64, f64)) -> Result<()> {
        let tracks = || tracks.iter().map(|&index| &self.recording.tracks[index]);
        let start = tracks().filter_map(|it| it.times.first().copied()).fold(from, f64::max);
        let mut times: Vec<f64> = tracks().flat_map(|it| it.times.iter().copied()).collect();
        times.sort_by(f64::total_cmp);
        match times.windows(2).find(|it| it[1].min(to) - it[0].max(start) > LONGEST_PAUSE) {
            None => Ok(()),
            Some(pause) => Err(Error::input(format!(
                "{} has no row of {} for more than a day, from {} s to {} s; check its times, or choose a part with `from` and `to`",
                self.name,
                tracks().map(|it| format!("`{}`", it.name)).collect::<Vec<_>>().join(" or "),
                pause[0],
                pause[1]
            ))),
        }
    }
}
