//! Recordings of bounding overwatch that no behavior and no simulator made: a script lays out the
//! moves, and samples them as other people's tools might.

use drillmaster_learn::gaussian;
use drillmaster_world::{Event, Recording, Stance, Track, Vec2};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::overwatch::Tactic;

/// How a pair bounds, and how that is recorded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Script {
    pub(crate) speed: f64,
    /// The least and most seconds from one's arrival to the other's departure.
    pub(crate) dwell: (f64, f64),
    /// Meters by which a bound gains, if it does not go by waypoints.
    pub(crate) stride: Option<f64>,
    pub(crate) low: Stance,
    /// Whether each calls `covering` on arrival.
    pub(crate) calls: bool,
    /// Seconds between rows.
    pub(crate) interval: f64,
    /// Meters, along each axis.
    pub(crate) noise: f64,
    /// The share of rows that are lost.
    pub(crate) loss: f64,
    /// Whether positions are extrapolated from updates that come at an error of 1 m or every 5 s.
    pub(crate) is_dead_reckoned: bool,
}

impl Script {
    pub(crate) const PLAIN: Self = Self {
        speed: 2.5,
        dwell: (2.0, 2.0),
        stride: None,
        low: Stance::Kneeling,
        calls: false,
        interval: 0.5,
        noise: 0.0,
        loss: 0.0,
        is_dead_reckoned: false,
    };

    /// The tracks of `A` and `B`, with only times, positions, headings and stances.
    pub(crate) fn record(&self, tactic: Tactic, route: &[Vec2], seed: u64) -> Recording {
        let (chance, way) = (&mut ChaCha8Rng::seed_from_u64(seed), Way::new(route));
        let bounds = self.bounds(tactic, &way, chance);
        let end = bounds.last().map_or(0.0, |it| it.times.1) + 5.0;
        let mut recording = Recording::default();
        for (member, name) in ["A", "B"].into_iter().enumerate() {
            let own: Vec<&Bound> = bounds.iter().filter(|it| it.member == member).collect();
            recording
                .tracks
                .push(Track { name: name.into(), ..self.track(&own, &way, end, chance) });
            recording.events.extend(own.iter().filter(|_| self.calls).map(|bound| Event {
                time: bound.times.1,
                entity: name.into(),
                event: "report".into(),
                name: "covering".into(),
                ..Event::default()
            }));
        }
        recording.events.sort_by(|a, b| a.time.total_cmp(&b.time));
        recording
    }

    fn bounds(&self, tactic: Tactic, way: &Way<'_>, chance: &mut ChaCha8Rng) -> Vec<Bound> {
        let length = way.places[way.places.len() - 1];
        let past = |place: f64| match self.stride {
            Some(stride) => (place + stride).min(length),
            None => way.places.iter().copied().find(|&it| it > place).unwrap_or(length),
        };
        let (mut bounds, mut places, mut time) = (Vec::new(), [0.0; 2], 0.0);
        while places != [length; 2] {
            let member = bounds.len() % 2;
            let draws_level = tactic == Tactic::Successive && member == 1;
            let goal = if draws_level { places[0] } else { past(places[1 - member]) };
            let from = time + chance.random_range(self.dwell.0..=self.dwell.1);
            time = from + (goal - places[member]) / self.speed;
            bounds.push(Bound { member, times: (from, time), places: (places[member], goal) });
            places[member] = goal;
        }
        bounds
    }

    fn track(&self, bounds: &[&Bound], way: &Way<'_>, end: f64, chance: &mut ChaCha8Rng) -> Track {
        let (mut track, mut update) = (Track::default(), (0.0, way.at(0.0).0, Vec2::ZERO));
        let every = (self.interval / STEP).round() as usize;
        for step in 0..=(end / STEP) as usize {
            let time = (step * 5) as f64 / 100.0;
            let bound = bounds.iter().rfind(|it| it.times.0 < time);
            let is_moving = bound.is_some_and(|it| time < it.times.1);
            let place = bound.map_or(0.0, |it| {
                (it.places.0 + self.speed * (time - it.times.0)).min(it.places.1)
            });
            let (position, direction) = way.at(place);
            let reckoned = |update: (f64, Vec2, Vec2)| update.1 + update.2 * (time - update.0);
            if !self.is_dead_reckoned
                || reckoned(update).distance(position) > 1.0
                || time - update.0 >= 5.0
            {
                update = (time, position, direction * if is_moving { self.speed } else { 0.0 });
            }
            if step % every == 0 && (step == 0 || !chance.random_bool(self.loss)) {
                track.times.push(time);
                track.positions.push(
                    reckoned(update) + Vec2::new(gaussian(chance), gaussian(chance)) * self.noise,
                );
                track.headings.push(direction.heading());
                track.stances.push(Some(if is_moving { Stance::Standing } else { self.low }));
            }
        }
        track
    }
}

/// Seconds between two states of the script.
const STEP: f64 = 0.05;

struct Bound {
    member: usize,
    times: (f64, f64),
    /// Meters along the route.
    places: (f64, f64),
}

/// A route, with the meters to each waypoint.
pub(crate) struct Way<'a> {
    points: &'a [Vec2],
    pub(crate) places: Vec<f64>,
}

impl<'a> Way<'a> {
    pub(crate) fn new(points: &'a [Vec2]) -> Self {
        let mut places = vec![0.0];
        for leg in points.windows(2) {
            places.push(places[places.len() - 1] + leg[0].distance(leg[1]));
        }
        Self { points, places }
    }

    /// The index of the waypoint that was last passed, short of the end.
    pub(crate) fn leg(&self, place: f64) -> usize {
        self.places.partition_point(|&it| it <= place).clamp(1, self.places.len() - 1) - 1
    }

    /// The point at a place, and the direction of the way on.
    pub(crate) fn at(&self, place: f64) -> (Vec2, Vec2) {
        let leg = self.leg(place);
        let direction = (self.points[leg + 1] - self.points[leg]).direction().unwrap();
        (self.points[leg] + direction * (place - self.places[leg]), direction)
    }
}
