//! When an entity halted and where, from a track that may be noisy, sparse or dead-reckoned.

use std::ops::Range;

use drillmaster_world::{AT_REST, Stance, Team, Track, Vec2};

use crate::numeric::{least, quantile};

/// Shares of the cruising speed: that below which an entity is halted, and the most noise that a
/// measured speed may have.
const HALTED: f64 = 0.12;
const TOLERABLE: f64 = 0.08;
/// Rows on either side over which a speed is measured, at the most.
const MOST_REACH: usize = 60;
/// Seconds of the shortest halt.
const SHORTEST: f64 = 1.5;
/// The share of its usual halts below which a member only pauses, unless it changes stance.
const PAUSE: f64 = 0.25;
/// The share of their time on the move that members have in common if they march as one.
const TOGETHER: f64 = 0.7;

/// A track as halts, and the moves between them.
#[derive(Clone, Debug)]
pub(super) struct Gait {
    /// Meters: the standard deviation of a recorded position along either axis.
    pub(super) noise: f64,
    /// Its usual meters per second on the move.
    pub(super) cruise: f64,
    /// Seconds by which the start or end of a halt may be wrong.
    pub(super) blur: f64,
    /// The first begins with the team's time and the last ends with it; either may take none.
    pub(super) halts: Vec<Halt>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Halt {
    pub(super) from: f64,
    pub(super) to: f64,
    pub(super) point: Vec2,
}

impl Halt {
    pub(super) fn duration(&self) -> f64 {
        self.to - self.from
    }
}

impl Gait {
    /// That of each member.
    pub(super) fn of_team(team: &Team) -> Vec<Self> {
        let (start, end) = (team.start(), team.end().max(team.start()));
        let of = |track: &Track| {
            let mut rows: Vec<usize> = track.rows_between(start, end).collect();
            if rows.is_empty() {
                rows.push(track.times.len() - 1);
            }
            Self::of(&track.select(&rows), (start, end), team.members.len() > 1)
        };
        team.tracks().map(of).collect()
    }

    fn of(track: &Track, (start, end): (f64, f64), is_member: bool) -> Self {
        let noise = noise(&track.times, |before, row, after, share| {
            track.positions[before]
                .lerp(track.positions[after], share)
                .distance(track.positions[row])
        });
        let pacing = Pacing::new(track, noise);
        let mut halts = pacing.halts();
        let is_inner = |it: &&Halt| it.from > track.times[0] && it.to < pacing.last_time();
        let usual = quantile(halts.iter().filter(is_inner).map(Halt::duration), 0.75);
        let window = (2 * pacing.reach) as f64 * track.usual_interval();
        let shortest = if is_member { PAUSE * usual.unwrap_or(0.0) } else { 1.5 * window };
        halts.retain(|halt| {
            let changes_stance = || {
                let stance = |from, to| usual_stance(track, from, to);
                stance(halt.from, halt.to) != stance(halt.from - SHORTEST, halt.from)
            };
            !is_inner(&halt)
                || halt.duration() >= SHORTEST && (halt.duration() >= shortest || changes_stance())
        });
        let moment = |time: f64| Halt { from: time, to: time, point: track.position_at(time) };
        match halts.first_mut().filter(|it| it.from <= track.times[0]) {
            Some(first) => first.from = start,
            None => halts.insert(0, moment(start)),
        }
        match halts.last_mut().filter(|it| it.to >= pacing.last_time()) {
            Some(last) => last.to = end,
            None => halts.push(moment(end)),
        }
        let blur = (0.5 * track.usual_interval()).max(2.0 * noise / pacing.cruise).max(0.5);
        Self { noise, cruise: pacing.cruise, blur, halts }
    }

    /// From when to when each move lasts.
    pub(super) fn moves(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        self.halts.windows(2).map(|pair| (pair[0].to, pair[1].from))
    }

    /// Its seconds on the move.
    pub(super) fn moving_time(&self) -> f64 {
        self.moves().map(|(from, to)| to - from).sum()
    }

    /// The seconds for which both move.
    pub(super) fn time_moving_with(&self, other: &Self) -> f64 {
        let (mut own, mut others, mut shared) =
            (self.moves().peekable(), other.moves().peekable(), 0.0);
        while let (Some(&a), Some(&b)) = (own.peek(), others.peek()) {
            shared += (a.1.min(b.1) - a.0.max(b.0)).max(0.0);
            _ = if a.1 < b.1 { own.next() } else { others.next() };
        }
        shared
    }

    /// The rows of its track during a move that tell more than noise.
    pub(super) fn telling_rows(&self, track: &Track, after: &Halt, before: &Halt) -> Vec<usize> {
        let apart = (3.0 * self.noise).max(0.3 * self.cruise * track.usual_interval());
        let (mut last, mut rows) = (after.point, Vec::new());
        for row in track.rows_between(after.to, before.from) {
            let (time, point) = (track.times[row], track.positions[row]);
            let is_inside = after.to + 0.01 < time && time < before.from - 0.01;
            if is_inside && point.distance(last) > apart && point.distance(before.point) > apart {
                rows.push(row);
                last = point;
            }
        }
        rows
    }
}

/// Whether some member keeps still for much of the time that another moves.
pub(super) fn take_turns(gaits: &[Gait]) -> bool {
    let is_apart = |other: &Gait| {
        let longer = other.moving_time().max(gaits[0].moving_time());
        gaits[0].time_moving_with(other) < TOGETHER * longer
    };
    gaits[1..].iter().any(is_apart)
}

/// The stance that lasts longest between two times, if stances were recorded.
fn usual_stance(track: &Track, from: f64, to: f64) -> Option<Stance> {
    let (rows, mut seconds) = (track.rows_between(from, to), [0.0; 3]);
    for row in rows.start.saturating_sub(1)..rows.end {
        let until = track.times.get(row + 1).map_or(to, |next| next.min(to));
        if let Some(stance) = track.stances.get(row).copied().flatten() {
            seconds[stance as usize] += (until - track.times[row].max(from)).max(1e-9);
        }
    }
    least(Stance::ALL, |&it| -seconds[it as usize]).filter(|&it| seconds[it as usize] > 0.0)
}

/// The standard deviation of a value's noise. `off` says how far a row is from the line between two
/// others; a low quantile of that leaves out the corners.
pub(super) fn noise(times: &[f64], off: impl Fn(usize, usize, usize, f64) -> f64) -> f64 {
    let share = |row: usize| (times[row] - times[row - 1]) / (times[row + 1] - times[row - 1]);
    let offs = (1..times.len().saturating_sub(1)).map(|row| off(row - 1, row, row + 1, share(row)));
    quantile(offs.filter(|it| it.is_finite()), 0.4).unwrap_or(0.0) / 1.24
}

/// The coordinatewise median of some points.
pub(super) fn middle(points: &[Vec2]) -> Vec2 {
    let median = |axis: fn(&Vec2) -> f64| quantile(points.iter().map(axis), 0.5).unwrap_or(0.0);
    Vec2::new(median(|it| it.x), median(|it| it.y))
}

/// A track's speeds, each measured over enough rows to rise above the noise.
struct Pacing<'a> {
    track: &'a Track,
    noise: f64,
    /// Further rows on either side that count toward a speed.
    reach: usize,
    /// From each row to the next.
    speeds: Vec<f64>,
    cruise: f64,
    /// The standard deviation of a speed.
    scatter: f64,
}

impl<'a> Pacing<'a> {
    fn new(track: &'a Track, noise: f64) -> Self {
        let interval = track.usual_interval().max(1e-3);
        let scatter = |reach: usize| {
            let rows = (2 * reach + 2) as f64;
            noise * (12.0 / (rows * (rows * rows - 1.0))).sqrt() / interval
        };
        let mut pacing =
            Self { track, noise, reach: 0, speeds: Vec::new(), cruise: 0.0, scatter: 0.0 };
        // Noise passes for speed, so the window widens until the cruising speed stops falling.
        loop {
            pacing.scatter = scatter(pacing.reach);
            pacing.measure(interval);
            let is_enough = |&reach: &usize| scatter(reach) <= TOLERABLE * pacing.cruise;
            match (0..MOST_REACH).find(is_enough).unwrap_or(MOST_REACH) {
                reach if reach > pacing.reach => pacing.reach = reach,
                _ => return pacing,
            }
        }
    }

    fn measure(&mut self, interval: f64) {
        let Track { times, positions, .. } = self.track;
        let speed = |row: usize| {
            let margin = 1.5 * self.reach as f64 * interval;
            let near = self.track.rows_between(times[row] - margin, times[row + 1] + margin);
            let rows =
                near.start.max(row.saturating_sub(self.reach))..near.end.min(row + 2 + self.reach);
            let mean =
                rows.clone().map(|it| times[it] - times[row]).sum::<f64>() / rows.len() as f64;
            let (mut drift, mut spread) = (Vec2::ZERO, 0.0);
            for other in rows {
                let lag = times[other] - times[row] - mean;
                drift += (positions[other] - positions[row]) * lag;
                spread += lag * lag;
            }
            drift.length() / spread
        };
        self.speeds = (0..times.len() - 1).map(speed).collect();
        let timed =
            || self.speeds.iter().zip(times.windows(2)).map(|(&it, at)| (it, at[1] - at[0]));
        let by_distance = weighted_median(timed().map(|(speed, time)| (speed, speed * time)));
        let slowest = (0.1 * by_distance).max(3.0 * self.scatter).min(0.5 * by_distance);
        self.cruise = weighted_median(timed().filter(|it| it.0 > slowest)).max(AT_REST);
    }

    fn last_time(&self) -> f64 {
        self.track.times[self.speeds.len()]
    }

    fn halts(&self) -> Vec<Halt> {
        let slow = (HALTED * self.cruise).max(3.5 * self.scatter).max(AT_REST / 2.0);
        // Past this distance from a halt, an entity is up to speed and clear of the noise.
        let radius = (4.0 * self.noise).max(0.7 * self.cruise);
        let point = |rows: &Range<usize>| middle(&self.track.positions[rows.clone()]);
        let (mut runs, mut row) = (Vec::<(Range<usize>, Vec2)>::new(), 0);
        for run in self.speeds.chunk_by(|a, b| (*a < slow) == (*b < slow)) {
            let rows = row..row + run.len() + 1;
            row += run.len();
            if run[0] >= slow {
                continue;
            }
            let here = point(&rows);
            let is_same = |(before, there): &&mut (Range<usize>, Vec2)| {
                let between = &self.track.positions[before.end - 1..=rows.start];
                there.distance(here) < radius
                    && between.iter().all(|it| it.distance(here) < 2.0 * radius)
            };
            match runs.last_mut().filter(is_same) {
                Some(before) => before.0.end = rows.end,
                None => runs.push((rows, here)),
            }
        }
        let mut halts: Vec<Halt> = Vec::new();
        for (rows, _) in runs {
            let (point, last) = (point(&rows), self.speeds.len());
            let from = self.edge(point, radius, rows.start, (0..rows.start).rev(), -1.0);
            let to = self.edge(point, radius, rows.end - 1, rows.end..=last, 1.0);
            let earliest = halts.last().map_or(f64::NEG_INFINITY, |it| it.to + 0.01);
            let from = from.unwrap_or(self.track.times[0]).max(earliest);
            let to = to.unwrap_or(self.last_time());
            halts.extend((from < to).then_some(Halt { from, to, point }));
        }
        halts
    }

    /// When an entity was last at a point that it leaves through some rows, going forward in time
    /// (`sign` 1) or back (-1) from a row at rest. None if it never leaves.
    fn edge(
        &self,
        point: Vec2,
        radius: f64,
        resting: usize,
        mut rows: impl Iterator<Item = usize>,
        sign: f64,
    ) -> Option<f64> {
        let Track { times, positions, .. } = self.track;
        let row = rows.find(|&row| positions[row].distance(point) > radius)?;
        let at = |offset: f64| {
            let interval = (row as f64 - 0.5 + sign * (offset + self.reach as f64)).max(0.0);
            self.speeds[(interval as usize).min(self.speeds.len() - 1)]
        };
        let speed = at(-0.5).max(at(0.5)).clamp(0.3 * self.cruise, 3.0 * self.cruise);
        let seconds = positions[row].distance(point) / speed;
        let slack = (self.reach + 1) as f64 * self.track.usual_interval().min(1.0);
        Some(times[row] - sign * seconds.min((times[row] - times[resting]).abs() + slack))
    }
}

/// Of values, each with its weight; zero without any.
fn weighted_median(weighted: impl Iterator<Item = (f64, f64)>) -> f64 {
    let mut weighted: Vec<(f64, f64)> = weighted.collect();
    weighted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = weighted.iter().map(|it| it.1).sum::<f64>() / 2.0;
    let is_past = |it: &&(f64, f64)| {
        left -= it.1;
        left <= 0.0
    };
    weighted.iter().find(is_past).map_or(0.0, |it| it.0)
}
