//! Which follower takes which place of a formation, when they are named in any order.

use drillmaster_learn::quantile;
use drillmaster_world::{Drill, Polyline, Recording, Team, TeamSimulator, TeamTrial, Track, Vec2};

/// Seconds of the straight march that shows a behavior's places, and meters of its route.
const MARCH: f64 = 60.0;
const FAR: f64 = 10_000.0;
/// The share of their mean distance from the leader by which those in formation may be off.
const IN_FORMATION: f64 = 0.35;
/// The same share that it counts as if they face away from their route.
const FACING_AWAY: f64 = 0.1;
/// Directions in which the starting formation is tried.
const DIRECTIONS: u32 = 36;

/// The team in another order, if its followers start in the behavior's places, and clearly not
/// each in its own.
pub(super) fn seated(team: &Team, drill: &Drill, simulator: &dyn TeamSimulator) -> Option<Team> {
    let keep_place = simulator.vocabulary().find_action("keep_place")?;
    (team.members.len() > 2 && drill.behavior().actions().contains(&keep_place)).then_some(())?;
    let starts: Vec<Vec2> = team.tracks().map(|it| it.position_at(team.start())).collect();
    let places = places(team, &starts, drill, simulator)?;
    let radius = places.iter().map(|it| it.length()).sum::<f64>() / places.len() as f64;
    let given: Vec<usize> = (0..places.len()).collect();
    let (mut as_given, mut best) = (f64::INFINITY, (f64::INFINITY, given.clone()));
    for direction in 0..DIRECTIONS {
        let Vec2 { x: sin, y: cos } = Vec2::from_heading(f64::from(direction * 360 / DIRECTIONS));
        let offsets =
            Vec::from_iter(starts[1..].iter().map(|&it| (it - starts[0]).rotated(cos, sin)));
        let miss = |order: &[usize]| {
            let misses = places.iter().zip(order).map(|(place, &it)| place.distance(offsets[it]));
            misses.sum::<f64>() / (places.len() as f64 * radius) + FACING_AWAY * (1.0 - cos) / 2.0
        };
        let order = nearest_to_each(&places, &offsets);
        as_given = as_given.min(miss(&given));
        if miss(&order) < best.0 {
            best = (miss(&order), order);
        }
    }
    let followers = best.1.iter().map(|&it| team.members[it + 1]);
    let members = [team.members[0]].into_iter().chain(followers).collect();
    (best.0 < IN_FORMATION.min(as_given / 2.0)).then(|| Team { members, ..team.clone() })
}

/// Where each rank but the first marches from the leader, if they set out as their route does and
/// meet nobody.
fn places(
    team: &Team,
    starts: &[Vec2],
    drill: &Drill,
    simulator: &dyn TeamSimulator,
) -> Option<Vec<Vec2>> {
    let route = team.route.as_ref()?;
    let ahead = starts[0] + route.direction(route.nearest(starts[0])) * FAR;
    let row = |(track, &start): (&Track, &Vec2)| Track {
        name: track.name.clone(),
        times: vec![0.0],
        positions: vec![start],
        ..Track::default()
    };
    let alone =
        Recording { tracks: team.tracks().zip(starts).map(row).collect(), ..Recording::default() };
    let mut march = Team::new(&team.source, alone.into(), (0..starts.len()).collect());
    march.route = Some(Polyline::new(vec![starts[0], ahead], &[]).into());
    let trial = TeamTrial { team: &march, drill, until: Some(MARCH), keeps_events: false };
    let tracks = simulator.run(&trial).ok()?.tracks;
    let place = |track: &Track| {
        let offsets = track.positions.iter().zip(&tracks[0].positions).map(|it| *it.0 - *it.1);
        let settled = offsets.skip(track.positions.len() / 2);
        let usual = |part: fn(Vec2) -> f64| quantile(settled.clone().map(part), 0.5);
        Some(Vec2::new(usual(|it| it.x)?, usual(|it| it.y)?))
    };
    tracks[1..].iter().map(place).collect()
}

/// For each place in turn, the index of the nearest offset that is left.
fn nearest_to_each(places: &[Vec2], offsets: &[Vec2]) -> Vec<usize> {
    let mut left: Vec<usize> = (0..offsets.len()).collect();
    let take = |place: &Vec2| {
        left.sort_by(|&a, &b| place.distance(offsets[b]).total_cmp(&place.distance(offsets[a])));
        left.pop()
    };
    places.iter().filter_map(take).collect()
}
