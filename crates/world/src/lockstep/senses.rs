//! The standard observations of all lanes.

use fearless_simd::prelude::*;

use super::course::{Moment, Timing};
use super::pursuer::Leaf;
use super::vectors::{Numbers, Points, all};
use super::{LANES, Lap};
use crate::{AT_REST, EntityState};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sense {
    DistanceSquared,
    Distance,
    Speed,
    TargetSpeed,
    ClosingSpeed,
    /// With `Lengths`, the two sides of [`Motion::is_approaching`](crate::Motion::is_approaching).
    Along,
    Lengths,
}

/// What the lanes' trees can read on this tick, by [`Sense`].
#[repr(align(64))]
pub(super) struct Readings(pub(super) [[f64; LANES]; 7]);

/// Works out the readings that some lane has a use for.
pub(super) struct Senses<S: Simd> {
    /// One bit for each [`Sense`].
    wanted: u32,
    timing: Timing,
    /// The latest positions, of one window, at their tick modulo its length. Empty if not wanted.
    path: Vec<Points<S>>,
}

impl<S: Simd> Senses<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, laps: &[Lap<'_>]) -> Self {
        let steps = laps.iter().flat_map(|lap| &lap.pursuer.steps);
        let wanted = steps.fold(0, |wanted, step| match step.leaf {
            Leaf::Between { sense, .. } => wanted | 1 << sense as u32,
            Leaf::Approaching(_) => wanted | 1 << Sense::Along as u32,
            _ => wanted,
        });
        let mut senses = Self { wanted, timing: laps[0].course.timing, path: Vec::new() };
        if senses.wants(Sense::Speed) || senses.wants(Sense::ClosingSpeed) {
            senses.path = vec![Points::zero(simd); (senses.timing.window + 1).next_power_of_two()];
        }
        senses
    }

    #[inline(always)]
    fn wants(&self, sense: Sense) -> bool {
        self.wanted >> sense as u32 & 1 == 1
    }

    /// Gives a lane the past of a recording, which ends at the present tick.
    pub(super) fn restart(&mut self, lane: usize, past: &[EntityState]) {
        let length = self.path.len();
        for (tick, state) in past.iter().enumerate().rev().take(length.min(self.timing.window + 1))
        {
            let points = &mut self.path[tick & (length - 1)];
            (points.x[lane], points.y[lane]) = (state.position.x, state.position.y);
        }
    }

    /// `distance` is that from `here` to the target.
    #[inline(always)]
    pub(super) fn read(
        &mut self,
        tick: usize,
        here: Points<S>,
        distance: Numbers<S>,
        moment: &Moment<S>,
        Readings(readings): &mut Readings,
    ) {
        let (simd, velocity) = (distance.simd, moment.target_velocity);
        let (toward, pace_squared) = (here.minus(moment.target), velocity.length_squared());
        readings[Sense::DistanceSquared as usize] = *toward.length_squared();
        readings[Sense::Distance as usize] = *distance;
        if self.wants(Sense::Along) {
            let (along, is_at_rest) =
                (velocity.dot(toward), pace_squared.simd_lt(AT_REST * AT_REST));
            readings[Sense::Along as usize] =
                *is_at_rest.select(all(simd, f64::NAN), along * along.abs());
            readings[Sense::Lengths as usize] = *(pace_squared * toward.length_squared());
        }
        if self.wants(Sense::TargetSpeed) {
            readings[Sense::TargetSpeed as usize] = *pace_squared.sqrt();
        }
        if self.path.is_empty() {
            return;
        }
        let (last, ticks) = (self.path.len() - 1, self.timing.window.min(tick));
        self.path[tick & last] = here;
        let own_velocity = match ticks {
            0 => Points::zero(simd),
            _ => (here.minus(self.path[(tick - ticks) & last]))
                .times(all(simd, 1.0 / (ticks as f64 * self.timing.tick))),
        };
        if self.wants(Sense::Speed) {
            readings[Sense::Speed as usize] = *own_velocity.length_squared().sqrt();
        }
        if self.wants(Sense::ClosingSpeed) {
            let (direction, exists) = moment.target.minus(here).directions(distance);
            let direction = direction.or(exists, Points::zero(simd));
            readings[Sense::ClosingSpeed as usize] = *own_velocity.minus(velocity).dot(direction);
        }
    }
}
