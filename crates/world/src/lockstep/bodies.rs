//! [`Dynamics::advance`] for all lanes. A branch there is a selection here.

use fearless_simd::prelude::*;

use super::LANES;
use super::vectors::{Lanes, Mask, Numbers, Points, all, greater, lesser, load, mask};
use crate::movement::{ARRIVED, SETTLED};
use crate::{Dynamics, EntityState};

#[derive(Clone, Copy)]
pub(super) struct States<S: Simd> {
    pub(super) position: Points<S>,
    pub(super) heading: Points<S>,
    pub(super) speed: Numbers<S>,
}

impl<S: Simd> States<S> {
    #[inline(always)]
    pub(super) fn load(simd: S, states: [EntityState; LANES]) -> Self {
        Self {
            position: Points::load(simd, states.map(|it| it.position)),
            heading: Points::load(simd, states.map(|it| it.heading)),
            speed: load(simd, states.map(|it| it.speed)),
        }
    }

    #[inline(always)]
    pub(super) fn or(self, mask: Mask<S>, others: Self) -> Self {
        Self {
            position: self.position.or(mask, others.position),
            heading: self.heading.or(mask, others.heading),
            speed: mask.select(self.speed, others.speed),
        }
    }
}

/// A [`Command`](crate::Command) in each lane. A lane of no kind stops.
#[derive(Clone, Copy)]
pub(super) struct Commands<S: Simd> {
    /// Or the direction.
    pub(super) point: Points<S>,
    pub(super) speed: Numbers<S>,
    pub(super) faces: Lanes,
    pub(super) goes_to: Lanes,
    pub(super) goes: Lanes,
}

/// The fields of [`Dynamics`].
pub(super) struct Bodies<S: Simd> {
    step: Numbers<S>,
    per_step: Numbers<S>,
    parts: Numbers<S>,
    most_parts: u32,
    max_speed: Numbers<S>,
    most_gained: Numbers<S>,
    most_lost: Numbers<S>,
    response: Numbers<S>,
    has_lag: bool,
    braking: Numbers<S>,
    turn: (Numbers<S>, Numbers<S>),
    turn_radius: Numbers<S>,
    has_turn_radius: bool,
}

impl<S: Simd> Bodies<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, bodies: [&Dynamics; LANES]) -> Self {
        Self {
            step: load(simd, bodies.map(|it| it.step)),
            per_step: load(simd, bodies.map(|it| it.per_step)),
            parts: load(simd, bodies.map(|it| it.parts.into())),
            most_parts: bodies.iter().fold(1, |most, it| most.max(it.parts)),
            max_speed: load(simd, bodies.map(|it| it.max_speed)),
            most_gained: load(simd, bodies.map(|it| it.most_gained)),
            most_lost: load(simd, bodies.map(|it| it.most_lost)),
            response: load(simd, bodies.map(|it| it.response)),
            has_lag: bodies.iter().any(|it| it.response != 1.0),
            braking: load(simd, bodies.map(|it| it.braking)),
            turn: (load(simd, bodies.map(|it| it.turn.0)), load(simd, bodies.map(|it| it.turn.1))),
            turn_radius: load(simd, bodies.map(|it| it.turn_radius)),
            has_turn_radius: bodies.iter().any(|it| it.turn_radius != 0.0),
        }
    }

    #[inline(always)]
    pub(super) fn advance(&self, states: &States<S>, commands: &Commands<S>) -> States<S> {
        let (wanted, wanted_speed) = self.intent(states, commands);
        let (mut heading, mut wanted_speed) = (wanted, lesser(wanted_speed, self.max_speed));
        let (own, (cos, sin)) = (states.heading, self.greatest_turn(states.speed));
        let is_same = own.x.simd_eq(wanted.x) & own.y.simd_eq(wanted.y);
        let turns = own.dot(wanted).simd_lt(cos) & !is_same;
        if turns.any_true() {
            let sin = (own.x * wanted.y - own.y * wanted.x).simd_lt(0.0).select(-sin, sin);
            let turned = Points { x: own.x * cos - own.y * sin, y: own.x * sin + own.y * cos };
            let turned = turned.times(all(cos.simd, 1.5) - turned.length_squared() * 0.5);
            let slowed = wanted_speed * greater(turned.dot(wanted), all(cos.simd, 0.0));
            heading = turned.or(turns, wanted);
            wanted_speed = (turns & self.turn_radius.simd_eq(0.0)).select(slowed, wanted_speed);
        }
        let (speed, mean_speed) = self.speeds(states.speed, wanted_speed);
        States {
            position: states.position.plus(heading.times(mean_speed * self.step)),
            heading,
            speed,
        }
    }

    #[inline(always)]
    fn speeds(&self, speed: Numbers<S>, wanted: Numbers<S>) -> (Numbers<S>, Numbers<S>) {
        let first = self.next_speed(speed, wanted);
        let is_steady = self.parts.simd_eq(1.0) | first.simd_eq(wanted);
        if self.most_parts == 1 || is_steady.all_true() {
            return (first, first);
        }
        let (mut speed, mut sum) = (first, first);
        for part in 1..self.most_parts {
            let goes_on = self.parts.simd_gt(f64::from(part));
            speed = goes_on.select(self.next_speed(speed, wanted), speed);
            sum = goes_on.select(sum + speed, sum);
        }
        (is_steady.select(first, speed), is_steady.select(first, sum / self.parts))
    }

    #[inline(always)]
    fn next_speed(&self, speed: Numbers<S>, wanted: Numbers<S>) -> Numbers<S> {
        let mut eased = wanted;
        if self.has_lag {
            let settles = self.response.simd_eq(1.0) | (wanted - speed).abs().simd_lt(SETTLED);
            eased = settles.select(wanted, speed + (wanted - speed) * self.response);
        }
        greater(lesser(eased, speed + self.most_gained), speed - self.most_lost)
    }

    #[inline(always)]
    fn intent(&self, states: &States<S>, commands: &Commands<S>) -> (Points<S>, Numbers<S>) {
        let simd = states.speed.simd;
        let goes = mask(simd, commands.goes);
        let heading = commands.point.or(goes, states.heading);
        let otherwise = goes.select(commands.speed, all(simd, 0.0));
        if commands.faces | commands.goes_to == 0 {
            return (heading, otherwise);
        }
        let offset = commands.point.minus(states.position);
        let distance = offset.length_squared().sqrt();
        let (direction, exists) = offset.directions(distance);
        let travels = mask(simd, commands.goes_to) & !distance.simd_lt(ARRIVED);
        let overshoots = (commands.speed * self.step).simd_gt(distance);
        let mut speed = overshoots.select(distance * self.per_step, commands.speed);
        let stoppable = self.braking * 2.0 * distance;
        let must_brake = (speed * speed).simd_gt(stoppable) & travels;
        if must_brake.any_true() {
            speed = must_brake.select(stoppable.sqrt(), speed);
        }
        let aims = travels | (mask(simd, commands.faces) & exists);
        (direction.or(aims, heading), travels.select(speed, otherwise))
    }

    #[inline(always)]
    fn greatest_turn(&self, speed: Numbers<S>) -> (Numbers<S>, Numbers<S>) {
        if !self.has_turn_radius {
            return self.turn;
        }
        let one = all(speed.simd, 1.0);
        let half = lesser(speed * self.step / (self.turn_radius * 2.0), one);
        let (cos, sin) = (one - half * 2.0 * half, half * 2.0 * (one - half * half).sqrt());
        let is_tighter = cos.simd_gt(self.turn.0) & !self.turn_radius.simd_eq(0.0);
        (is_tighter.select(cos, self.turn.0), is_tighter.select(sin, self.turn.1))
    }
}
