//! Hidden lone walkers, whose pace goes by the slope and who halt at regular intervals. A script
//! moves them, so they share nothing with the learner or the simulator.

use drillmaster_learn::gaussian;
use drillmaster_world::{Recording, Stance, Track, Vec2};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::scripts::Way;

/// Seconds between two states of a walk.
const STEP: f64 = 0.25;

/// Waypoints and their heights.
pub(crate) struct Hills {
    pub(crate) points: Vec<Vec2>,
    pub(crate) heights: Vec<f64>,
}

impl Hills {
    /// Legs of 60 to 250 m that rise or fall by up to 20% around a trend of up to 8%.
    pub(crate) fn new(legs: usize, seed: u64) -> Self {
        let mut chance = ChaCha8Rng::seed_from_u64(seed);
        let (mut course, trend) =
            (chance.random_range(0.0..360.0), chance.random_range(-0.08..0.08));
        let mut hills = Self { points: vec![Vec2::ZERO], heights: vec![900.0] };
        for leg in 0..legs {
            let length = chance.random_range(60.0..250.0);
            course += chance.random_range(-60.0..60.0);
            hills.points.push(hills.points[leg] + Vec2::from_heading(course) * length);
            hills
                .heights
                .push(hills.heights[leg] + length * (trend + chance.random_range(-0.2..0.2)));
        }
        hills
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Walker {
    /// The index of one of [`LAWS`].
    pub(crate) law: usize,
    speed: f64,
    /// Seconds or meters from one halt to the next.
    pub(crate) interval: f64,
    pub(crate) counts_meters: bool,
    /// The seconds of a halt, give or take a tenth.
    pub(crate) rest: f64,
    /// Seconds between rows.
    sampling: f64,
    /// Meters along each axis, half of which is a slow drift. Heights have half as much.
    pub(crate) noise: f64,
}

pub(crate) const LAWS: [&str; 5] = ["Tobler", "Naismith", "linear", "three gaits", "bell"];

impl Walker {
    pub(crate) fn new(seed: u64) -> Self {
        let mut chance = ChaCha8Rng::seed_from_u64(seed);
        let counts_meters = chance.random_bool(0.3);
        Self {
            law: seed as usize % LAWS.len(),
            speed: chance.random_range(1.0..1.8),
            interval: chance.random_range(400.0..900.0),
            counts_meters,
            rest: chance.random_range(40.0..180.0),
            sampling: [1.0, 2.0, 5.0][chance.random_range(0..3)],
            noise: [0.0, 1.0, 2.0][chance.random_range(0..3)],
        }
    }

    fn pace(&self, slope: f64) -> f64 {
        self.speed
            * match self.law {
                0 => libm::exp(-3.5 * (slope + 0.05).abs()),
                1 => 1.0 / (1.0 + 8.0 * slope.max(0.0)),
                2 => 1.0 - 1.8 * slope,
                3 if slope > 0.07 => 0.6,
                3 if slope < -0.12 => 0.8,
                3 => 1.0,
                _ => 0.3 + 0.7 * libm::exp(-30.0 * slope * slope),
            }
    }

    /// The recording of `W`, and the seconds that the walk took. The pace wanders by some 5%.
    pub(crate) fn walk(&self, hills: &Hills, seed: u64) -> (Recording, f64) {
        let (chance, way) = (&mut ChaCha8Rng::seed_from_u64(seed), Way::new(&hills.points));
        let mut track = Track { name: "W".into(), ..Track::default() };
        let (mut place, mut time, mut counted, mut rests_until) = (0.0, 0.0, 0.0, 0.0);
        // The mood, and the receiver's drift east, north and up: each forgets in a minute.
        let mut drifts = [0.0; 4];
        let kept = libm::exp(-STEP / 60.0);
        loop {
            drifts = drifts.map(|it| kept * it + (1.0 - kept * kept).sqrt() * gaussian(chance));
            let (leg, length) = (way.leg(place), way.places[way.places.len() - 1]);
            let slope = (hills.heights[leg + 1] - hills.heights[leg])
                / (way.places[leg + 1] - way.places[leg]);
            if time % self.sampling == 0.0 || place >= length {
                let [east, north, up] = [1, 2, 3]
                    .map(|it| self.noise * (drifts[it] + gaussian(chance)) / 2.0_f64.sqrt());
                track.times.push(time);
                track.positions.push(way.at(place).0 + Vec2::new(east, north));
                track
                    .heights
                    .push(hills.heights[leg] + slope * (place - way.places[leg]) + up / 2.0);
                track.stances.push(Some(if time < rests_until {
                    Stance::Kneeling
                } else {
                    Stance::Standing
                }));
            }
            if place >= length {
                return (Recording { tracks: vec![track], ..Recording::default() }, time);
            }
            if time >= rests_until {
                let stride = self.pace(slope) * (1.0 + 0.05 * drifts[0]) * STEP;
                place = length.min(place + stride);
                counted += if self.counts_meters { stride } else { STEP };
            }
            time += STEP;
            if counted >= self.interval {
                (counted, rests_until) = (0.0, time + self.rest * chance.random_range(0.9..1.1));
            }
        }
    }
}
