//! The commands that the lanes' actions give.

use fearless_simd::prelude::*;

use super::bodies::{Commands, States};
use super::course::Moment;
use super::pursuer::{Action, Way};
use super::vectors::{Lanes, Numbers, Points, all, each, greater, load, mask};
use super::{LANES, Lap};
use crate::Vec2;

/// Each lane's latest action, side by side.
#[repr(C, align(64))]
pub(super) struct Steering<'a> {
    numbers: [[f64; LANES]; 4],
    actions: [Option<&'a Action>; LANES],
    /// The lanes of each [`Way`].
    ways: [Lanes; 6],
    trail_places: [Option<usize>; LANES],
    laps: &'a [Lap<'a>; LANES],
}

impl<'a> Steering<'a> {
    pub(super) fn new(laps: &'a [Lap<'a>; LANES]) -> Self {
        let (actions, trail_places) = Default::default();
        Self { numbers: [[1.0; LANES]; 4], actions, ways: [0; 6], trail_places, laps }
    }

    /// It writes only on a change, since a vector's load must wait for stores to its parts.
    #[inline(always)]
    pub(super) fn take(&mut self, lane: usize, action: &'a Action) {
        if let Some(before) = self.actions[lane] {
            if std::ptr::eq(before, action) {
                return;
            }
            self.ways[before.way as usize] &= !(1 << lane);
        }
        self.ways[action.way as usize] |= 1 << lane;
        self.actions[lane] = Some(action);
        for (numbers, value) in self.numbers.iter_mut().zip(action.numbers) {
            numbers[lane] = value;
        }
    }

    /// Replaces the commands of some lanes. `distance` is that to the target.
    #[inline(always)]
    pub(super) fn command<S: Simd>(
        &mut self,
        lanes: Lanes,
        tick: usize,
        (states, distance): (&States<S>, Numbers<S>),
        moment: &Moment<S>,
        commands: &mut Commands<S>,
    ) {
        let simd = distance.simd;
        let [faces, toward, away, direct, trailing] =
            [Way::Face, Way::Toward, Way::Away, Way::Follow, Way::FollowTrail]
                .map(|way| self.ways[way as usize] & lanes);
        let (mut point, mut speed, mut goes) = (moment.target, load(simd, self.numbers[0]), away);
        if away != 0 {
            let (direction, exists) = states.position.minus(moment.target).directions(distance);
            point = direction.or(exists, states.heading).or(mask(simd, away), point);
        }
        if direct | trailing != 0 {
            let following = self.following_speed(direct | trailing, distance, moment);
            speed = mask(simd, direct | trailing).select(following, speed);
            let on_trail = trailing & following.simd_gt(0.0).to_bitmask();
            if on_trail != 0 {
                let (ahead, found) = self.points_ahead(on_trail, tick, states.position, following);
                let offset = ahead.minus(states.position);
                let (direction, exists) = offset.directions(offset.length_squared().sqrt());
                let steered = found & exists.to_bitmask();
                (point, goes) = (direction.or(mask(simd, steered), point), goes | steered);
            }
        }
        let replaced = mask(simd, lanes);
        *commands = Commands {
            point: point.or(replaced, commands.point),
            speed: replaced.select(speed, commands.speed),
            faces: commands.faces & !lanes | faces,
            goes_to: commands.goes_to & !lanes | (toward | direct | trailing) & !goes,
            goes: commands.goes & !lanes | goes,
        };
    }

    #[inline(always)]
    fn following_speed<S: Simd>(
        &self,
        lanes: Lanes,
        distance: Numbers<S>,
        moment: &Moment<S>,
    ) -> Numbers<S> {
        let (simd, [gap, headway, response, top_speed]) = (distance.simd, self.numbers);
        let pace = moment.target_velocity.length_squared().sqrt();
        let excess = distance - load(simd, gap) - load(simd, headway) * pace;
        let speed = greater(pace + excess / load(simd, response), all(simd, 0.0));
        let top_speed = load(simd, top_speed);
        let eases = top_speed.simd_gt(0.0);
        if eases.to_bitmask() & lanes == 0 {
            return speed;
        }
        let share = speed * speed / (top_speed * top_speed);
        eases.select(speed / (share * share + 1.0).sqrt().sqrt(), speed)
    }

    /// Where these lanes aim on their trails, and which of them have not come to its end.
    #[inline(always)]
    fn points_ahead<S: Simd>(
        &mut self,
        lanes: Lanes,
        tick: usize,
        here: Points<S>,
        speed: Numbers<S>,
    ) -> (Points<S>, Lanes) {
        let (mut ahead, mut found, simd) = (here, 0, speed.simd);
        let (east, north, speed) = (*here.x, *here.y, *speed);
        for lane in each(lanes) {
            let episode = self.laps[lane].course.episode;
            let (place, here) = (&mut self.trail_places[lane], Vec2::new(east[lane], north[lane]));
            let reach = crate::host::reach(speed[lane], episode.tick);
            if let Some(Vec2 { x, y }) = episode.target_trail(tick).point_ahead(place, here, reach)
            {
                ahead =
                    Points { x: all(simd, x), y: all(simd, y) }.or(mask(simd, 1 << lane), ahead);
                found |= 1 << lane;
            }
        }
        (ahead, found)
    }
}
