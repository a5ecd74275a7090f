//! Rows that lie so far apart that a clock or a position must have been wrong.

use super::Source;
use crate::{Error, Result};

/// Seconds. Every tick of a pause is simulated and kept, so a few rows could take all memory.
const LONGEST_PAUSE: f64 = 86_400.0;
/// Meters. Learning looks at a team's way piece by piece, and at high powers of a pair's errors.
const LONGEST_WAY: f64 = 1e8;

impl Source {
    /// Refuses a track that goes several times around the earth between two times.
    pub(super) fn require_earthly_ways(
        &self,
        tracks: &[usize],
        (from, to): (f64, f64),
    ) -> Result<()> {
        for track in tracks.iter().map(|&index| &self.recording.tracks[index]) {
            let rows = track.rows_between(from, to).skip(1);
            let step = |row: usize| track.positions[row].distance(track.positions[row - 1]);
            if rows.clone().map(step).sum::<f64>() > LONGEST_WAY {
                let longest = rows.max_by(|&a, &b| step(a).total_cmp(&step(b))).expect("it moves");
                return Err(Error::input(format!(
                    "in {}, `{}` travels more than {} km; check its positions around {} s",
                    self.name,
                    track.name,
                    LONGEST_WAY / 1e3,
                    track.times[longest]
                )));
            }
        }
        Ok(())
    }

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
