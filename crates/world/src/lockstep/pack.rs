//! The loop over the ticks of all lanes.

use fearless_simd::prelude::*;

use super::bodies::{Bodies, Commands, States};
use super::course::{Moment, UNKNOWN};
use super::deciding::Mind;
use super::senses::{Readings, Senses};
use super::steering::Steering;
use super::vectors::{Lanes, Numbers, all, each, load, mask};
use super::{Errors, LANES, Lap, Weights};

#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, given: &[Lap<'_>], weights: &[Weights]) -> Vec<Errors> {
    // Spare lanes get a copy of the first lap, and never decide.
    let laps: [Lap<'_>; LANES] = std::array::from_fn(|lane| *given.get(lane).unwrap_or(&given[0]));
    let rows = laps.map(|lap| lap.course.rows.as_slice());
    let is_shared = laps.iter().all(|lap| std::ptr::eq(lap.course, laps[0].course));
    let timing = laps[0].course.timing;

    let bodies = Bodies::new(simd, laps.map(|lap| &lap.pursuer.dynamics));
    let starts = laps.map(|lap| lap.course.episode.starting_state(&lap.pursuer.body));
    let mut states = States::load(simd, starts);
    let mut commands =
        Commands { point: states.heading, speed: states.speed, faces: 0, goes_to: 0, goes: !0 };
    let (mut delayed, mut oldest) = (vec![commands; timing.delay], 0);
    let mut minds =
        laps.map(|it| Mind::new(&it.pursuer.steps, it.course.episode.start, timing.tick));
    let (mut senses, mut readings) = (Senses::new(simd, given), Readings([[0.0; LANES]; 7]));
    let (mut steering, mut tally) =
        (Steering::new(&laps), Tally::new(simd, &laps, given.len(), weights));

    for tick in 0.. {
        let moment = match is_shared {
            true => Moment::shared(simd, &rows[0][tick]),
            false => Moment::gathered(simd, &rows, tick),
        };
        let mut distance = moment.target.minus(states.position).length_squared().sqrt();
        if tick > 0 {
            tally.add(&states, distance, &moment);
        }
        if tick == tally.next_stop {
            let restarted = tally.stop(tick);
            if tally.under_way == 0 {
                break;
            }
            if restarted != 0 {
                let mut recorded = starts;
                for lane in each(restarted) {
                    let past = &laps[lane].course.episode.subject[..=tick];
                    senses.restart(lane, past);
                    recorded[lane] = past[tick];
                }
                states = States::load(simd, recorded).or(mask(simd, restarted), states);
                distance = moment.target.minus(states.position).length_squared().sqrt();
            }
        }
        tally.overflowed |= !distance.simd_lt(f64::INFINITY).to_bitmask() & tally.under_way;
        senses.read(tick, states.position, distance, &moment, &mut readings);
        let mut deciding = tally.under_way;
        while deciding != 0 {
            let mut commanding = 0;
            for lane in each(std::mem::take(&mut deciding)) {
                let decision = minds[lane].decide(lane, tick, &readings);
                deciding |= Lanes::from(decision.goes_on) << lane;
                if let Some(action) = decision.action {
                    steering.take(lane, action);
                    commanding |= 1 << lane;
                }
            }
            if commanding != 0 {
                steering.command(commanding, tick, (&states, distance), &moment, &mut commands);
            }
        }
        let mut in_force = commands;
        if let Some(held) = delayed.get_mut(oldest) {
            std::mem::swap(held, &mut in_force);
            oldest = if oldest + 1 == timing.delay { 0 } else { oldest + 1 };
        }
        states = bodies.advance(&states, &in_force);
    }
    tally.finish(given.len())
}

/// The errors so far, and what lies ahead on each lane's course.
struct Tally<'a, S: Simd> {
    weights: &'a [Weights],
    /// 1 where positions were recorded, and else 0.
    has_positions: Numbers<S>,
    /// Over each lane's present stretch, one for each of the weights.
    sums: Vec<Numbers<S>>,
    errors: [Vec<f64>; LANES],
    ends: [&'a [usize]; LANES],
    restarts: [&'a [usize]; LANES],
    /// The next tick at which a stretch ends or a lane restarts.
    next_stop: usize,
    under_way: Lanes,
    overflowed: Lanes,
}

impl<'a, S: Simd> Tally<'a, S> {
    #[inline(always)]
    fn new(simd: S, laps: &[Lap<'a>; LANES], used: usize, weights: &'a [Weights]) -> Self {
        Self {
            weights,
            has_positions: load(simd, laps.map(|lap| lap.course.episode.has_positions.into())),
            sums: vec![all(simd, 0.0); weights.len()],
            errors: laps.map(|lap| Vec::with_capacity(lap.course.ends.len() * weights.len())),
            ends: laps.map(|lap| lap.course.ends.as_slice()),
            restarts: laps.map(|lap| lap.restarts),
            next_stop: 0,
            under_way: (1 << used) - 1,
            overflowed: 0,
        }
    }

    #[inline(always)]
    fn add(&mut self, states: &States<S>, distance: Numbers<S>, recorded: &Moment<S>) {
        let (farther, is_unknown) =
            (distance - recorded.distance, recorded.distance.simd_eq(UNKNOWN));
        let apart = self.has_positions * states.position.minus(recorded.position).length_squared();
        let faster = self.has_positions * (states.speed - recorded.speed);
        for (sum, weights) in self.sums.iter_mut().zip(self.weights) {
            let error = farther * weights.distance * farther
                + apart * weights.position
                + faster * weights.speed * faster;
            *sum = is_unknown.select(*sum, *sum + error);
        }
    }

    /// Closes the stretches that end at this tick, and gives the lanes that restart.
    fn stop(&mut self, tick: usize) -> Lanes {
        let mut restarted = 0;
        self.next_stop = usize::MAX;
        for lane in each(self.under_way) {
            let (ends, restarts) = (&mut self.ends[lane], &mut self.restarts[lane]);
            if ends.first() == Some(&tick) {
                *ends = &ends[1..];
                self.errors[lane]
                    .extend(self.sums.iter_mut().map(|it| std::mem::take(&mut it[lane])));
            }
            let Some(&end) = ends.first() else {
                self.under_way &= !(1 << lane);
                continue;
            };
            if restarts.first() == Some(&tick) {
                *restarts = &restarts[1..];
                restarted |= 1 << lane;
            }
            self.next_stop = self.next_stop.min(end).min(*restarts.first().unwrap_or(&end));
        }
        restarted
    }

    fn finish(self, used: usize) -> Vec<Errors> {
        let sound = |(lane, errors): (usize, Vec<f64>)| {
            (self.overflowed >> lane & 1 == 0 && errors.iter().all(|it| it.is_finite()))
                .then_some(errors)
        };
        self.errors.into_iter().take(used).enumerate().map(sound).collect()
    }
}
