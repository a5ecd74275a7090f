//! An episode laid out so that one load gives a lane all that a tick needs.

use fearless_simd::prelude::*;

use super::vectors::{Numbers, Points, all, load};
use super::{LANES, Pursuer};
use crate::{Body, Dynamics, Episode};

/// What the lanes of one run have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Timing {
    pub(super) tick: f64,
    /// Ticks over which velocities are measured.
    pub(super) window: usize,
    /// Ticks before a command takes effect.
    pub(super) delay: usize,
}

impl Timing {
    pub(super) fn of(body: &Body, dynamics: &Dynamics) -> Self {
        let delay = dynamics.delay_steps as usize;
        Self { tick: body.tick, window: body.window_steps(body.tick), delay }
    }
}

/// The numbers of [`Moment`], in its order.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row([f64; 8]);

/// An episode, cut into the stretches that are scored.
pub struct Course<'a> {
    pub(super) episode: &'a Episode,
    pub(super) timing: Timing,
    pub(super) rows: Vec<Row>,
    /// The last tick of each stretch.
    pub(super) ends: Vec<usize>,
}

impl<'a> Course<'a> {
    /// For bodies with the tick, window and delay of `body`. The stretches follow each other from
    /// the second tick, and `ends` has the last tick of each.
    pub fn new(episode: &'a Episode, body: &Body, ends: Vec<usize>) -> Self {
        let timing = Timing::of(body, &Dynamics::new(body, body.tick));
        assert!(timing.tick == episode.tick && ends.last() == Some(&(episode.ticks() - 1)));
        let row = |tick: usize| {
            let (target, subject) =
                (episode.target_motion(tick, timing.window), episode.subject[tick]);
            let ([x, y], [east, north]) = (target.position.into(), target.velocity.into());
            let distance = if episode.is_known[tick] { episode.distances()[tick] } else { UNKNOWN };
            Row([
                x,
                y,
                east,
                north,
                subject.position.x,
                subject.position.y,
                subject.speed,
                distance,
            ])
        };
        Self { rows: (0..episode.ticks()).map(row).collect(), episode, timing, ends }
    }

    /// Whether a pursuer's body has the tick, window and delay that this was laid out for.
    pub fn suits(&self, pursuer: &Pursuer) -> bool {
        self.timing == pursuer.timing
    }
}

/// In place of the recorded distance, at a tick that is not scored.
pub(super) const UNKNOWN: f64 = f64::NEG_INFINITY;

/// One tick of each lane's recording.
pub(super) struct Moment<S: Simd> {
    pub(super) target: Points<S>,
    pub(super) target_velocity: Points<S>,
    pub(super) position: Points<S>,
    pub(super) speed: Numbers<S>,
    pub(super) distance: Numbers<S>,
}

impl<S: Simd> Moment<S> {
    /// Of lanes that share a course.
    #[inline(always)]
    pub(super) fn shared(simd: S, row: &Row) -> Self {
        let mut numbers = [all(simd, 0.0); 8];
        for (numbers, &value) in numbers.iter_mut().zip(&row.0) {
            *numbers = all(simd, value);
        }
        Self::of(numbers)
    }

    /// A course that has ended stays at its last tick.
    #[inline(always)]
    pub(super) fn gathered(simd: S, courses: &[&[Row]; LANES], tick: usize) -> Self {
        let mut numbers = [all(simd, 0.0); 8];
        for (numbers, rows) in numbers.iter_mut().zip(courses) {
            *numbers = load(simd, rows[tick.min(rows.len() - 1)].0);
        }
        // Three perfect shuffles transpose eight rows of eight.
        Self::of(shuffled(shuffled(shuffled(numbers))))
    }

    #[inline(always)]
    fn of([x, y, east, north, own_x, own_y, speed, distance]: [Numbers<S>; 8]) -> Self {
        Self {
            target: Points { x, y },
            target_velocity: Points { x: east, y: north },
            position: Points { x: own_x, y: own_y },
            speed,
            distance,
        }
    }
}

#[inline(always)]
fn shuffled<S: Simd>([a, b, c, d, e, f, g, h]: [Numbers<S>; 8]) -> [Numbers<S>; 8] {
    let [a, b, c, d] = [a.interleave(e), b.interleave(f), c.interleave(g), d.interleave(h)];
    [a.0, a.1, b.0, b.1, c.0, c.1, d.0, d.1]
}
