//! What two courses have to do with each other.
//!
//! Evidence is in nats: roughly, minus the logarithm of the chance that strangers would do the same.

use drillmaster_world::Vec2;

use crate::course::{Course, mean, median, seen_along};
use crate::numeric::{least, quantile};

/// Moments at which two courses are compared.
const MOMENTS: usize = 120;
/// Seconds that two must have been recorded together.
const SHORTEST: f64 = 15.0;
/// The share of its moving time for which a follower must be behind its target.
const MOSTLY: f64 = 0.65;
/// The same if it only heads for the target, which chance brings about more easily.
const NEARLY_ALWAYS: f64 = 0.8;
/// Of 20°: a follower heads for its target within this.
const HEADS_FOR: f64 = 0.94;
/// Meters by which people in file stray from each other's trail, however close they walk.
const SHOULDERS: f64 = 0.6;
/// Pieces in which a stretch of trail is searched.
const PIECES: usize = 12;

/// A course with the meters that it has moved by each step.
pub(super) struct Way<'a> {
    course: &'a Course,
    moved: Vec<f64>,
}

/// Two who stay close while they go far.
#[derive(Clone, Copy, Debug)]
pub(super) struct Company {
    /// Meters between them: what a tenth of the time is below, and what half of it is.
    pub(super) closest: f64,
    pub(super) distance: f64,
    /// How much of the changes in their velocities they share, from 0 to 1.
    pub(super) likeness: f64,
}

/// One who keeps behind another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pursuit {
    /// Of its moving time.
    pub(super) share: f64,
    /// Median meters between them.
    pub(super) distance: f64,
    /// How far the distance strays from that, as a share of it.
    pub(super) unsteadiness: f64,
    /// Median seconds after which it passes where the other was, if it keeps to the trail.
    pub(super) lag: Option<f64>,
    pub(super) likeness: f64,
}

/// Where another is at one moment.
struct Offset {
    here: Vec2,
    /// Meters east and north.
    there: Vec2,
    /// Meters right and ahead, if the one who looks is on the move.
    place: Option<Vec2>,
}

/// Where a point lies against a trail.
struct Sighting {
    beside: f64,
    behind: f64,
    lag: f64,
    direction: Vec2,
}

impl<'a> Way<'a> {
    pub(super) fn new(course: &'a Course) -> Self {
        let mut moved = vec![0.0; course.len()];
        for index in 1..course.len() {
            let speed = course.velocities[index].length();
            let stride = if speed > 0.2 * course.pace { speed * course.step } else { 0.0 };
            moved[index] = moved[index - 1] + stride;
        }
        Self { course, moved }
    }

    /// The times between which both were recorded, if that is most of the shorter course.
    fn shared(&self, other: &Self) -> Option<(f64, f64)> {
        let [own, others] =
            [self, other].map(|it| (it.course.start, it.course.time(it.course.len() - 1)));
        let (from, to) = (own.0.max(others.0), own.1.min(others.1));
        let shorter = (own.1 - own.0).min(others.1 - others.0);
        (to - from >= SHORTEST.max(shorter / 2.0)).then_some((from, to))
    }

    /// Steps that are evenly spread over the way that it went between two times, and its length.
    fn moments(&self, (from, to): (f64, f64)) -> (Vec<usize>, f64) {
        let step = |time: f64| {
            (((time - self.course.start) / self.course.step) as usize).min(self.moved.len() - 1)
        };
        let (first, length) =
            (self.moved[step(from)], self.moved[step(to)] - self.moved[step(from)]);
        let at = |moment: usize| {
            let meters = first + length * (moment as f64 + 0.5) / MOMENTS as f64;
            self.moved.partition_point(|&it| it < meters).min(self.moved.len() - 1)
        };
        let mut steps: Vec<usize> =
            (0..MOMENTS).map(at).filter(|&it| self.course.is_moving(it)).collect();
        steps.dedup();
        (steps, length)
    }

    pub(super) fn company(&self, other: &Self, needed: f64) -> Option<Company> {
        let span = self.shared(other)?;
        let offsets = self.offsets(other, span);
        let closeness = closeness(&offsets)?;
        let (likeness, shared_changes) = self.likeness(other, span, 0.0);
        let distance = |share| quantile(offsets.iter().map(|it| it.there.length()), share);
        let (closest, distance) = (distance(0.1)?, distance(0.5)?);
        (closeness + shared_changes > needed).then_some(Company { closest, distance, likeness })
    }

    /// At even times at which either moves.
    fn offsets(&self, other: &Self, (from, to): (f64, f64)) -> Vec<Offset> {
        let offset = |moment: usize| {
            let time = from + (to - from) * (moment as f64 + 0.5) / MOMENTS as f64;
            let moves = |course: &Course| course.index(time).is_some_and(|it| course.is_moving(it));
            let (here, there) = (self.course.position(time)?, other.course.position(time)?);
            let step = self.course.index(time).filter(|_| moves(self.course));
            let heading = step.and_then(|it| self.course.velocities[it].direction());
            let place = heading.map(|it| seen_along(it, there - here));
            (moves(self.course) || moves(other.course)).then_some(Offset {
                here,
                there: there - here,
                place,
            })
        };
        (0..MOMENTS).filter_map(offset).collect()
    }

    /// Whether it keeps to the other's trail, or keeps heading for the other.
    pub(super) fn pursuit(&self, other: &Self, needed: f64) -> Option<Pursuit> {
        let (course, span) = (self.course, self.shared(other)?);
        let (moments, length) = self.moments(span);
        let (mut distances, mut sightings, mut headed, mut missed) = (Vec::new(), Vec::new(), 0, 0);
        let (mut turns, mut bearing) = (0.0, Vec2::ZERO);
        for &index in &moments {
            let (time, here) = (course.time(index), course.points[index]);
            let Some(there) = other.course.position(time) else { continue };
            let heading = course.velocities[index].direction()?;
            let distance = here.distance(there);
            let heads_for = heading.dot(there - here) > HEADS_FOR * distance;
            let on_trail = other.sighting(time, here, 2.0 * distance);
            let on_trail = on_trail.filter(|it| {
                it.beside < (0.6 * it.behind).max(SHOULDERS.min(2.0 * it.behind))
                    && it.direction.dot(heading) > 0.7
            });
            if !heads_for && on_trail.is_none() {
                missed += 1;
                (missed as f64 <= (1.0 - MOSTLY) * moments.len() as f64).then_some(())?;
            } else if heading.dot(bearing) < 0.7 {
                (turns, bearing) = (turns + 1.0, heading);
            }
            headed += usize::from(heads_for);
            distances.push(distance);
            sightings.extend(on_trail);
        }
        let share_of = |count: usize| count as f64 / distances.len() as f64;
        let median = |value: fn(&Sighting) -> f64| quantile(sightings.iter().map(value), 0.5);
        let distance = quantile(distances.iter().copied(), 0.5).filter(|_| distances.len() >= 8)?;
        let is_in_file = share_of(sightings.len()) >= MOSTLY
            && median(|it| it.beside)? <= (0.15 * distance).max(SHOULDERS);
        let share = share_of(if is_in_file { sightings.len() } else { headed });
        let least_share = if is_in_file { MOSTLY } else { NEARLY_ALWAYS };
        if share < least_share || length < 3.0 * distance || other.moments(span).1 < length / 3.0 {
            return None;
        }
        let lag = median(|it| it.lag).filter(|_| is_in_file);
        let likenesses = [0.0, lag.unwrap_or(0.0)].map(|lag| self.likeness(other, span, lag));
        let (likeness, shared_changes) = least(likenesses, |it| -it.1)?;
        let offsets = self.offsets(other, span);
        let by_company = closeness(&offsets).unwrap_or(0.0) + shared_changes;
        let by_turns = 1.5 * share * (turns - 1.0) + libm::log(length / distance.max(0.1));
        // Halts count here: a driver closes up at a stop, where a soldier keeps the interval.
        let time = |moment: usize| span.0 + (span.1 - span.0) * moment as f64 / MOMENTS as f64;
        let gap = |time: f64| Some(course.position(time)?.distance(other.course.position(time)?));
        let strays = (0..MOMENTS).map(time).filter_map(gap).map(|it| (it / distance - 1.0).abs());
        let unsteadiness = quantile(strays, 0.6)?;
        (by_company.max(by_turns) > needed).then_some(Pursuit {
            share,
            distance,
            unsteadiness,
            lag,
            likeness,
        })
    }

    /// The nearest place to a point on the last `length` meters that it had come by a time.
    fn sighting(&self, time: f64, point: Vec2, length: f64) -> Option<Sighting> {
        let (course, now) = (self.course, self.course.index(time)?);
        let step = |piece: usize| {
            let meters = self.moved[now] - length * piece as f64 / PIECES as f64;
            self.moved[..=now].partition_point(|&it| it <= meters).saturating_sub(1)
        };
        let steps: [usize; PIECES + 1] = std::array::from_fn(step);
        let against = |ends: &[usize]| {
            let (from, to) = (course.points[ends[1]], course.points[ends[0]]);
            let direction = (to - from).direction()?;
            let share = ((point - from).dot(direction) / from.distance(to)).clamp(0.0, 1.0);
            let between = |early: f64, late: f64| early + (late - early) * share;
            Some(Sighting {
                beside: point.distance(from.lerp(to, share)),
                behind: self.moved[now] - between(self.moved[ends[1]], self.moved[ends[0]]),
                lag: time - between(course.time(ends[1]), course.time(ends[0])),
                direction,
            })
        };
        least(steps.windows(2).filter_map(against), |it| it.beside)
    }

    /// How well the other's velocity `lag` seconds earlier foretells its own, and the evidence in
    /// that, on the scale of time at which there is the most.
    fn likeness(&self, other: &Self, (from, to): (f64, f64), lag: f64) -> (f64, f64) {
        let on_scale = |blocks: usize| {
            let seconds = (to - from - lag) / blocks as f64;
            let shift = |course: &Course, time: f64| {
                Some(course.position(time + seconds)? - course.position(time)?)
            };
            let both = |block: usize| {
                let time = from + block as f64 * seconds;
                shift(self.course, time + lag).zip(shift(other.course, time))
            };
            let (own, others): (Vec<Vec2>, Vec<Vec2>) = (0..blocks).filter_map(both).unzip();
            let own_spread = deviation(own.iter().copied());
            let spread = own_spread.max(deviation(others.iter().copied()));
            let usual = mean(own.iter().copied());
            if seconds < self.course.step.max(1.0)
                || own.len() < 6
                || spread <= 0.02 * usual.length()
            {
                return (0.0, 0.0);
            }
            let variance = own.len() as f64 * spread * spread;
            let missed: f64 =
                own.iter().zip(&others).map(|(a, b)| (*a - *b).length_squared()).sum();
            let likeness = (1.0 - missed / variance).max(0.0);
            // Blocks that resemble each other are worth fewer independent ones (Bartlett's formula).
            let carried = |apart: usize| {
                let products =
                    own.iter().zip(&own[apart..]).map(|(a, b)| (*a - usual).dot(*b - usual));
                products.sum::<f64>() / (own.len() as f64 * own_spread * own_spread).max(1e-12)
            };
            let echoes: f64 = (1..=own.len() / 2).map(carried).map(|it| it * it).sum();
            let worth = own.len() as f64 / (1.0 + 2.0 * echoes);
            (likeness, -0.5 * (worth - 2.0).max(0.0) * libm::log(1.0 - likeness.min(0.95)))
        };
        least([12, 48, 192].map(on_scale), |it| -it.1).unwrap_or_default()
    }
}

/// The root mean square of the distances from the mean.
fn deviation(points: impl ExactSizeIterator<Item = Vec2> + Clone) -> f64 {
    let (center, count) = (mean(points.clone()), points.len().max(1) as f64);
    (points.map(|it| (it - center).length_squared()).sum::<f64>() / count).sqrt()
}

/// The evidence in the other's staying so near, and drifting so little, while one roams so far.
/// None unless it is about as near in each quarter of the time.
fn closeness(offsets: &[Offset]) -> Option<f64> {
    let roaming = deviation(offsets.iter().map(|it| it.here));
    let distance =
        quantile(offsets.iter().map(|it| it.there.length()), 0.5).filter(|_| offsets.len() >= 8)?;
    let quarters = || offsets.chunks(offsets.len().div_ceil(4));
    let distances =
        || quarters().filter_map(|part| quantile(part.iter().map(|it| it.there.length()), 0.7));
    let is_steady =
        distances().fold(0.0, f64::max) <= 2.0 * distances().fold(f64::INFINITY, f64::min);
    let is_close =
        roaming >= 2.0 * deviation(offsets.iter().map(|it| it.there)).max(0.75 * distance);
    let drift = deviation(quarters().map(|part| mean(part.iter().map(|it| it.there))));
    // A formation turns with its leader, so its offsets are steady only as seen on the march.
    let places =
        quarters().map(|part| median(&Vec::from_iter(part.iter().filter_map(|it| it.place))));
    let places: Option<Vec<Vec2>> = places.collect();
    let drift = places.map_or(drift, |it| drift.min(deviation(it.into_iter())));
    // Strangers at one speed drift apart by their way times the angle between their headings.
    let odds = |meters: f64, most: f64| libm::log((roaming / meters).clamp(1.0, most));
    (is_steady && is_close && roaming > 0.0)
        .then(|| odds(drift / 2.0, 1000.0) + odds(distance, 20.0))
}
