//! A track at even steps, smoothed as far as its noise requires.

use drillmaster_world::{AT_REST, Track, Vec2};

use crate::calibrate::noise::noise;
use crate::numeric::quantile;

/// Seconds to either side that are always averaged, which hides the sway of a walker's steps.
const LEAST_REACH: f64 = 1.0;
const GREATEST_REACH: f64 = 16.0;
/// The share of the pace that noise may add to a velocity.
const TOLERATED: f64 = 0.08;
/// Seconds between two samples beyond which nothing is assumed, unless samples are that rare.
const LONGEST_HOLE: f64 = 6.0;

#[derive(Clone, Debug)]
pub(crate) struct Course {
    pub(crate) start: f64,
    pub(crate) step: f64,
    pub(crate) points: Vec<Vec2>,
    pub(crate) velocities: Vec<Vec2>,
    /// Whether the entity was recorded, and alive.
    pub(crate) is_seen: Vec<bool>,
    /// Steps to either side over which points are averaged.
    pub(crate) reach: usize,
    /// The usual speed while it moves; zero if it never clearly does.
    pub(crate) pace: f64,
}

impl Course {
    /// `count` steps of a track from `start` on; at least one.
    pub(crate) fn new(track: &Track, start: f64, step: f64, count: usize) -> Self {
        let interval = track.usual_interval();
        let time = |index: usize| start + index as f64 * step;
        let row = |time: f64| track.times.partition_point(|&it| it < time);
        let sample = |index: usize| {
            let rows = row(time(index) - step / 2.0)..row(time(index) + step / 2.0);
            if rows.len() < 3 {
                return track.position_at(time(index));
            }
            mean(track.positions[rows].iter().copied())
        };
        let is_seen = |index: usize| {
            track.gap_at(time(index)) <= LONGEST_HOLE.max(4.0 * interval)
                && !track.damages.get(row(time(index))).is_some_and(|&damage| damage >= 1.0)
        };
        let samples: Vec<Vec2> = (0..count).map(sample).collect();
        let mut course = Self {
            start,
            step,
            points: Vec::new(),
            velocities: Vec::new(),
            is_seen: (0..count).map(is_seen).collect(),
            reach: (LEAST_REACH / step).round() as usize,
            pace: 0.0,
        };
        let noise = noise(track);
        loop {
            course.smooth(&samples);
            let seconds = 2.0 * step * course.reach.max(1) as f64;
            let averaged =
                ((2 * course.reach + 1) as f64 * step / interval.max(step / 3.0)).max(1.0);
            let error = noise * (2.0 / averaged).sqrt() / seconds;
            course.pace = course.usual_speed(AT_REST.max(3.5 * error));
            if error <= TOLERATED * course.pace.max(AT_REST) || seconds >= 2.0 * GREATEST_REACH {
                return course;
            }
            course.reach += 1 + course.reach / 3;
        }
    }

    fn smooth(&mut self, samples: &[Vec2]) {
        let (last, reach) = (samples.len() - 1, self.reach);
        let mut sums = vec![Vec2::ZERO; last + 2];
        (0..=last).for_each(|index| sums[index + 1] = sums[index] + (samples[index] - samples[0]));
        let point = |index: usize| {
            let reach = reach.min(index).min(last - index);
            samples[0]
                + (sums[index + reach + 1] - sums[index - reach]) * (1.0 / (2 * reach + 1) as f64)
        };
        self.points = (0..=last).map(point).collect();
        let velocity = |index: usize| {
            let (from, to) = (index.saturating_sub(reach.max(1)), (index + reach.max(1)).min(last));
            (self.points[to] - self.points[from]) * (1.0 / (self.step * (to - from).max(1) as f64))
        };
        self.velocities = (0..=last).map(velocity).collect();
    }

    /// The median of the speeds that are more than noise and more than a shuffle.
    fn usual_speed(&self, least: f64) -> f64 {
        let speeds = |least: f64| {
            let seen = self.velocities.iter().zip(&self.is_seen).filter(|it| *it.1);
            seen.map(|it| it.0.length()).filter(move |&speed| speed > least)
        };
        if 30 * speeds(least).count() < self.len() {
            return 0.0;
        }
        let brisk = quantile(speeds(least), 0.7).unwrap_or(0.0);
        quantile(speeds(least.max(0.3 * brisk)), 0.5).unwrap_or(0.0)
    }

    pub(crate) fn len(&self) -> usize {
        self.points.len()
    }

    pub(crate) fn time(&self, index: usize) -> f64 {
        self.start + index as f64 * self.step
    }

    /// The whole steps in some seconds; at least one.
    pub(crate) fn steps(&self, seconds: f64) -> usize {
        ((seconds / self.step).round() as usize).max(1)
    }

    pub(crate) fn is_moving(&self, index: usize) -> bool {
        self.is_seen[index] && self.pace > 0.0 && self.velocities[index].length() > self.pace / 2.0
    }

    /// The step nearest to a time, if the entity was seen then.
    pub(crate) fn index(&self, time: f64) -> Option<usize> {
        let index = ((time - self.start) / self.step).round();
        (index >= 0.0 && *self.is_seen.get(index as usize)?).then_some(index as usize)
    }

    pub(crate) fn position(&self, time: f64) -> Option<Vec2> {
        let index = self.index(time)?;
        Some(self.points[index] + self.velocities[index] * (time - self.time(index)))
    }
}

/// Zero for none.
pub(crate) fn mean(vectors: impl IntoIterator<Item = Vec2>) -> Vec2 {
    let (sum, count) =
        vectors.into_iter().fold((Vec2::ZERO, 0.0), |(sum, count), it| (sum + it, count + 1.0));
    sum * (1.0 / f64::max(count, 1.0))
}

/// `offset` as meters to the right of a direction, and along it.
pub(crate) fn seen_along(direction: Vec2, offset: Vec2) -> Vec2 {
    Vec2::new(offset.cross(direction), offset.dot(direction))
}

/// Along each axis; none for none.
pub(crate) fn median(vectors: &[Vec2]) -> Option<Vec2> {
    let of = |part: fn(&Vec2) -> f64| quantile(vectors.iter().map(part), 0.5);
    Some(Vec2::new(of(|it| it.x)?, of(|it| it.y)?))
}
