//! What bounding overwatch must look like in the tracks of two soldiers, and new routes to try it on.
//! It reads nothing but tracks and waypoints, so it judges any behavior in any world.

use drillmaster::Scenario;
use drillmaster_world::{Recording, Stance, Track, Vec2, bearing};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Meters per second above which a soldier moves.
const MOVING: f64 = 0.05;
/// Degrees by which the one who watches may face away from the way ahead.
const ASKEW: f64 = 15.0;
/// Meters within which two places are the same.
const LEVEL: f64 = 2.0;
/// Meters from the route within which the one who watches stays.
const BESIDE: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tactic {
    Alternating,
    Successive,
}

impl Tactic {
    pub(crate) const BOTH: [Self; 2] = [Self::Alternating, Self::Successive];

    pub(crate) fn name(self) -> &'static str {
        ["alternating", "successive"][self as usize]
    }

    pub(crate) fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// One soldier's move, from when the other last moved until the other moves again.
struct Bound {
    mover: usize,
    time: f64,
    /// Meters along the route by which the mover is ahead: at first, at most, and at last.
    lead: [f64; 3],
    watcher_has_arrived: bool,
}

/// The first error in the tracks of a pair, if any. The tracks need not share their times.
pub(crate) fn check(tactic: Tactic, pair: [&Track; 2], route: &[Vec2]) -> Result<(), String> {
    let mut times: Vec<f64> = pair.iter().flat_map(|track| track.times.clone()).collect();
    times.sort_by(f64::total_cmp);
    times.dedup_by(|later, earlier| *later - *earlier < 1e-6);
    let end = route[route.len() - 1];
    let mut bounds: Vec<Bound> = Vec::new();
    for step in times.windows(2) {
        let (before, after) = (step[0], step[1]);
        let moves = pair.map(|it| {
            position(it, before).distance(position(it, after)) > MOVING * (after - before)
        });
        let mover = match moves {
            [true, true] => return Err(format!("both move at {before} s")),
            [false, false] => continue,
            [_, second] => usize::from(second),
        };
        let watcher = pair[1 - mover];
        step.iter().try_for_each(|&time| check_watch(watcher, time, route))?;
        let along = |track, time| locate(route, position(track, time)).0;
        let lead = |time| along(pair[mover], time) - along(watcher, time);
        if bounds.last().is_none_or(|bound| bound.mover != mover) {
            let watcher_has_arrived = position(watcher, before).distance(end) <= LEVEL;
            bounds.push(Bound {
                mover,
                time: before,
                lead: [lead(before); 3],
                watcher_has_arrived,
            });
        }
        let [_, most, last] = &mut bounds.last_mut().unwrap().lead;
        (*most, *last) = (most.max(lead(after)), lead(after));
    }
    for track in pair {
        let left = position(track, f64::INFINITY).distance(end);
        if left > LEVEL {
            return Err(format!("{} ends {left:.1} m from the last waypoint", track.name));
        }
    }
    // Otherwise a pair would pass in which each runs the whole way at once.
    if bounds.len() < route.len().div_ceil(2).max(3) {
        return Err(format!("only {} bounds cover {} waypoints", bounds.len(), route.len()));
    }
    bounds.iter().try_for_each(|bound| {
        let [first, most, last] = bound.lead;
        let fault = match (tactic, bound.mover == bounds[0].mover) {
            (Tactic::Alternating, _) if first > LEVEL => "moves though it is ahead",
            (Tactic::Alternating, _) if last <= LEVEL && !bound.watcher_has_arrived => {
                "does not pass the one who watches"
            }
            (Tactic::Successive, true) if first.abs() > LEVEL => "moves before the two are level",
            (Tactic::Successive, true) if last <= LEVEL => "does not go ahead",
            (Tactic::Successive, false) if most > LEVEL => "takes the lead",
            (Tactic::Successive, false) if last < -LEVEL => "does not draw level",
            _ => return Ok(()),
        };
        Err(format!("{} {fault}, in the bound from {} s", pair[bound.mover].name, bound.time))
    })
}

/// As [`check`], for a recording whose soldiers are `A` and `B`.
pub(crate) fn check_run(tactic: Tactic, run: &Recording, route: &[Vec2]) -> Result<(), String> {
    let track = |name| run.track(name).ok_or_else(|| format!("there is no track of {name}"));
    check(tactic, [track("A")?, track("B")?], route)
}

fn check_watch(watcher: &Track, time: f64, route: &[Vec2]) -> Result<(), String> {
    let (name, sample, here) = (&watcher.name, sample(watcher, time), position(watcher, time));
    if !matches!(watcher.stances.get(sample), Some(Some(Stance::Kneeling | Stance::Prone))) {
        return Err(format!("{name} is not low while the other moves at {time} s"));
    }
    let (along, aside) = locate(route, here);
    if aside > BESIDE {
        return Err(format!("{name} watches from {aside:.1} m beside the route at {time} s"));
    }
    // The way ahead leads to the next waypoint, and at the end it goes on as the last leg does.
    let next = legs(route).find(|&(start, from, to)| start + from.distance(to) > along + LEVEL);
    let way = next.map_or(route[route.len() - 1] - route[route.len() - 2], |leg| leg.2 - here);
    let mut facings =
        [&watcher.aims, &watcher.headings].into_iter().filter_map(|it| it.get(sample));
    let facing = facings.find(|it| !it.is_nan()).ok_or(format!("{name} has no heading"))?;
    match bearing(Vec2::from_heading(*facing), way).abs() {
        off if off > ASKEW => Err(format!("{name} faces {off:.0}° off the way ahead at {time} s")),
        _ => Ok(()),
    }
}

/// The latest sample at a time, or the first.
fn sample(track: &Track, time: f64) -> usize {
    track.times.partition_point(|&it| it <= time + 1e-6).saturating_sub(1)
}

fn position(track: &Track, time: f64) -> Vec2 {
    let at = sample(track, time);
    let Some(&[from, to]) = track.times.get(at..at + 2) else { return track.positions[at] };
    track.positions[at].lerp(track.positions[at + 1], ((time - from) / (to - from)).max(0.0))
}

/// Each leg's ends, after the meters of route before it.
fn legs(route: &[Vec2]) -> impl Iterator<Item = (f64, Vec2, Vec2)> {
    route.windows(2).scan(0.0, |length, leg| {
        let start = std::mem::replace(length, *length + leg[0].distance(leg[1]));
        Some((start, leg[0], leg[1]))
    })
}

/// Meters along the route, and meters beside it.
fn locate(route: &[Vec2], point: Vec2) -> (f64, f64) {
    let on_leg = |(start, from, to): (f64, Vec2, Vec2)| {
        let share = ((point - from).dot(to - from) / (to - from).length_squared()).clamp(0.0, 1.0);
        (start + share * from.distance(to), from.lerp(to, share).distance(point))
    };
    legs(route).map(on_leg).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}

/// A route of 5 to 30 waypoints, 12 to 45 m apart, anywhere and in any direction. It bends by up
/// to 80° at each, and never doubles back.
pub(crate) fn new_route(seed: u64) -> Vec<Vec2> {
    let mut chance = ChaCha8Rng::seed_from_u64(seed);
    let (course, mut aside) = (chance.random_range(0.0..360.0), 0.0_f64);
    let mut route = vec![Vec2::new(chance.random_range(-5e2..5e2), chance.random_range(-5e2..5e2))];
    for _ in 1..chance.random_range(5..=30) {
        aside = chance.random_range((aside - 80.0).max(-70.0)..(aside + 80.0).min(70.0));
        let leg = Vec2::from_heading(course + aside) * chance.random_range(12.0..45.0);
        route.push(route[route.len() - 1] + leg);
    }
    route
}

/// The points of a CSV file of `x,y`.
pub(crate) fn parse_route(csv: &str) -> Vec<Vec2> {
    let point = |line: &str| {
        let (x, y) = line.split_once(',').unwrap();
        Vec2::new(x.parse().unwrap(), y.parse().unwrap())
    };
    csv.lines().skip(1).map(point).collect()
}

/// Runs `A`, who leads, and `B` with these `.drill` texts along a route named `route`. They start
/// at its first waypoint, standing and facing north, and have a minute for each.
pub(crate) fn run_pair(behaviors: [&str; 2], route: &[Vec2]) -> Recording {
    let points: Vec<String> = route.iter().map(|it| format!("[{:?}, {:?}]", it.x, it.y)).collect();
    let soldier = |name| {
        format!(
            "[[entity]]\nname = '{name}'\ntype = 'soldier'\nunit = 'pair'\nposition = {}\nbehavior = '{name}.drill'\n",
            points[0]
        )
    };
    let text = format!(
        "scenario = 1\nduration = '{} min'\ncollisions = false\nside.blue = {{}}\nunit.pair.side = 'blue'\n\
         route.route.points = [{}]\narea.objective = {{ center = {}, radius = '{LEVEL} m' }}\n\
         event.arrived.when = 'inside(pair, objective) == 2'\nend.arrived = 'time_since(arrived) >= 10 s'\n{}{}",
        route.len(),
        points.join(", "),
        points[route.len() - 1],
        soldier("A"),
        soldier("B"),
    );
    let files = [("A.drill", behaviors[0]), ("B.drill", behaviors[1])];
    drillmaster::unsupported::record(
        &Scenario::parse("bounding", &text, &files).unwrap_or_else(|error| panic!("{error}")),
        1,
    )
}
