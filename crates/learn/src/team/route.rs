//! A team's route, from its tracks.

use drillmaster_world::{Polyline, Team, Track, Vec2};

use super::gait::{Gait, Halt, middle, noise, take_turns};
use crate::numeric::quantile;

/// Meters by which a route may cut a corner or a rise of a clean track.
const TOLERANCE: f64 = 0.5;
const TOLERANCE_IN_HEIGHT: f64 = 0.2;
/// The same among those who take turns, who swerve around each other.
const SWERVE: f64 = 1.5;
/// The share of a usual move within which the halts of different members are at one waypoint.
const SAME_WAYPOINT: f64 = 0.15;
/// Meters within which they always are.
const NEAR: f64 = 2.0;
/// Rows on either side over which a position is averaged, at the most.
const MOST_SMOOTHED: usize = 15;

/// A point and its height, which is NaN if it is not known.
type Spot = (Vec2, f64);

/// The way that a team's leader went, with its heights if they were recorded. Where the members
/// take turns to move, it runs between them and has a waypoint wherever one halted.
pub fn infer_route(team: &Team) -> Polyline {
    let (gaits, track) = (Gait::of_team(team), &team.recording.tracks[team.members[0]]);
    let is_shared = take_turns(&gaits);
    let tolerance = (if is_shared { SWERVE } else { TOLERANCE }).max(1.5 * gaits[0].noise);
    // A formation may halt at each waypoint and swings at each, so noise must add none.
    let is_formation = gaits.len() > 1 && !is_shared;
    let tolerance = if is_formation { SWERVE.max(5.0 * gaits[0].noise) } else { tolerance };
    let own = way_of(track, &gaits[0], tolerance, !is_shared);
    if is_shared && own.length() > 0.0 { through_halts(&own, &gaits) } else { own }
}

fn line_through(mut spots: Vec<Spot>) -> Polyline {
    spots.dedup_by(|a, b| a.0.distance(b.0) < 1e-6);
    let (points, heights): (Vec<Vec2>, Vec<f64>) = spots.into_iter().unzip();
    Polyline::new(points, &heights)
}

/// One entity's way through its halts, with the corners between, and the rises if they are wanted.
fn way_of(track: &Track, gait: &Gait, tolerance: f64, keeps_rises: bool) -> Polyline {
    let height = |row: usize| track.heights.get(row).copied().unwrap_or(f64::NAN);
    let in_height = noise(&track.times, |before, row, after, share| {
        (height(before) + (height(after) - height(before)) * share - height(row)).abs()
    });
    // Along one axis the same quantile is about half as far out.
    let in_height =
        if keeps_rises { TOLERANCE_IN_HEIGHT.max(2.5 * in_height) } else { f64::INFINITY };
    let stride = gait.cruise * track.usual_interval().max(1e-3);
    let smoothed = ((3.0 * gait.noise / stride).round() as usize).min(MOST_SMOOTHED);
    let at_halt = |halt: &Halt| {
        let rows = track.rows_between(halt.from, halt.to);
        let heights = (rows.start.saturating_sub(1)..rows.end).map(height);
        (halt.point, quantile(heights.filter(|it| it.is_finite()), 0.5).unwrap_or(f64::NAN))
    };
    let mut spots = vec![at_halt(&gait.halts[0])];
    for pair in gait.halts.windows(2) {
        let averaged = |row: usize| {
            let reach = smoothed.min(row).min(track.times.len() - 1 - row);
            let (rows, share) = (row - reach..=row + reach, 1.0 / (2 * reach + 1) as f64);
            let add = |sum: Spot, row| {
                (sum.0 + track.positions[row] * share, sum.1 + height(row) * share)
            };
            rows.fold((Vec2::ZERO, 0.0), add)
        };
        let between = gait.telling_rows(track, &pair[0], &pair[1]).into_iter().map(averaged);
        let path: Vec<Spot> =
            [at_halt(&pair[0])].into_iter().chain(between).chain([at_halt(&pair[1])]).collect();
        spots.extend(corners(&path, tolerance, in_height));
    }
    line_through(spots)
}

/// The spots after the first that keep a path within two tolerances, as Douglas and Peucker choose.
fn corners(path: &[Spot], tolerance: f64, in_height: f64) -> Vec<Spot> {
    let (mut kept, mut pending) = (Vec::new(), vec![(0, path.len() - 1)]);
    while let Some((first, last)) = pending.pop() {
        let (from, to) = (path[first], path[last]);
        let excess = |index: usize| {
            let (point, height) = path[index];
            let chord = to.0 - from.0;
            let share =
                ((point - from.0).dot(chord) / chord.length_squared().max(1e-12)).clamp(0.0, 1.0);
            let above = (from.1 + (to.1 - from.1) * share - height).abs();
            (from.0.lerp(to.0, share).distance(point) / tolerance).max(above / in_height)
        };
        // Halving a long path first bounds the work on one that zigzags.
        let is_long = last - first > 5000;
        let worst = crate::numeric::least(first + 1..last, |&index| -excess(index));
        match worst.filter(|&index| excess(index) > 1.0) {
            Some(_) if is_long => {
                pending.extend([(first.midpoint(last), last), (first, first.midpoint(last))])
            }
            Some(index) => pending.extend([(index, last), (first, index)]),
            None => kept.push(to),
        }
    }
    kept
}

/// Meters along a line at each of some points, which are in order. Beyond its ends they count on.
fn places_beyond(line: &Polyline, points: &[Vec2]) -> Vec<f64> {
    let extended = |(place, &point): (f64, &Vec2)| {
        let beyond = (point - line.point(place)).dot(line.direction(place));
        if place <= 0.0 || place >= line.length() { place + beyond } else { place }
    };
    line.places_of(points).into_iter().zip(points).map(extended).collect()
}

fn rightward(line: &Polyline, place: f64) -> Vec2 {
    line.point_beside(place, 1.0) - line.point(place)
}

/// The meters to the right of a line at which some points lie, if they agree on that.
pub(super) fn usual_aside(line: &Polyline, points: impl Iterator<Item = (f64, Vec2)>) -> f64 {
    let aside =
        |(place, point): (f64, Vec2)| (point - line.point(place)).dot(rightward(line, place));
    let asides: Vec<f64> = points.map(aside).collect();
    let usual = quantile(asides.iter().copied(), 0.5).unwrap_or(0.0);
    let scatter = quantile(asides.iter().map(|it| (it - usual).abs()), 0.75).unwrap_or(0.0);
    if usual.abs() > (2.0 * scatter).max(0.25) { usual } else { 0.0 }
}

/// The leader's way, moved to the middle of the team and led through everyone's halts.
fn through_halts(way: &Polyline, gaits: &[Gait]) -> Polyline {
    let halted = |gait: &Gait| -> Vec<(f64, Vec2)> {
        let points: Vec<Vec2> = gait.halts.iter().map(|halt| halt.point).collect();
        places_beyond(way, &points).into_iter().zip(points).collect()
    };
    let halts: Vec<Vec<(f64, Vec2)>> = gaits.iter().map(halted).collect();
    let asides: Vec<f64> = halts.iter().map(|it| usual_aside(way, it.iter().copied())).collect();
    let center = asides.iter().sum::<f64>() / asides.len() as f64;
    let moves = halts.iter().flat_map(|it| it.windows(2).map(|pair| pair[1].0 - pair[0].0));
    let near = (SAME_WAYPOINT * quantile(moves, 0.5).unwrap_or(0.0))
        .max(NEAR + 1.5 * asides.iter().fold(0.0, |most, it| it.abs().max(most)));
    let mut stops: Vec<(f64, Vec2)> = Vec::new();
    for (halts, aside) in halts.iter().zip(&asides) {
        let centered = |&(place, point): &(f64, Vec2)| {
            (place, point + rightward(way, place) * (center - aside))
        };
        stops.extend(halts.iter().map(centered));
    }
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    // The foremost of a group marks its waypoint, since the others may have stopped short of it.
    let waypoint = |group: &[(f64, Vec2)]| {
        let foremost = group[group.len() - 1].0;
        let level = group.iter().filter(|it| it.0 > foremost - NEAR / 2.0);
        (foremost, middle(&level.map(|it| it.1).collect::<Vec<_>>()))
    };
    let mut waypoints: Vec<(f64, Vec2)> =
        stops.chunk_by(|a, b| b.0 - a.0 < near).map(waypoint).collect();
    let is_apart = |&&place: &&f64| {
        let next = stops.partition_point(|it| it.0 < place - near);
        stops.get(next).is_none_or(|it| it.0 > place + near)
    };
    waypoints
        .extend(way.places().iter().filter(is_apart).map(|&it| (it, way.point_beside(it, center))));
    waypoints.sort_by(|a, b| a.0.total_cmp(&b.0));
    line_through(waypoints.iter().map(|it| (it.1, way.height(it.0).unwrap_or(f64::NAN))).collect())
}

/// A route without heights, with those that the team's leader recorded as it went along it.
pub fn with_heights(route: &Polyline, team: &Team) -> Option<Polyline> {
    let track = &team.recording.tracks[team.members[0]];
    if !route.heights().is_empty() || track.heights.is_empty() {
        return None;
    }
    let rows = track.rows_between(team.start(), team.end());
    let places = route.places_of(&track.positions[rows.clone()]);
    let mut known: Vec<(f64, f64)> =
        places.into_iter().zip(track.heights[rows].iter().copied()).collect();
    known.retain(|it| it.1.is_finite());
    known.sort_by(|a, b| a.0.total_cmp(&b.0));
    let covered = known.last()?.0 - known[0].0;
    let height = |&place: &f64| {
        let next = known.partition_point(|it| it.0 < place).min(known.len() - 1);
        let around = &known[next.saturating_sub(3)..known.len().min(next + 3)];
        let near = around.iter().filter(|it| (it.0 - place).abs() < 5.0).map(|it| it.1);
        quantile(near, 0.5).unwrap_or(known[next].1)
    };
    let heights: Vec<f64> = route.places().iter().map(height).collect();
    (covered > route.length() / 2.0).then(|| Polyline::new(route.points().to_vec(), &heights))
}
