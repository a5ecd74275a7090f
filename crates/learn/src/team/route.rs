//! A team's route, from its tracks.

use drillmaster_world::{Polyline, Team};

/// The way that the team's leader went.
pub fn infer_route(team: &Team) -> Polyline {
    let track = &team.recording.tracks[team.members[0]];
    let rows =
        (0..track.times.len()).filter(|&row| (team.from..=team.to).contains(&track.times[row]));
    let mut rows: Vec<usize> = rows.collect();
    rows.dedup_by(|next, kept| track.positions[*next].distance(track.positions[*kept]) < 3.0);
    let kept = track.select(if rows.is_empty() { &[0] } else { &rows });
    Polyline::new(kept.positions, &kept.heights)
}

/// A route without heights, with those that the team's leader recorded as it went along it.
pub fn with_heights(route: &Polyline, team: &Team) -> Option<Polyline> {
    let track = &team.recording.tracks[team.members[0]];
    let places = route.places_of(&track.positions);
    let mut known: Vec<(f64, f64)> =
        places.into_iter().zip(track.heights.iter().copied()).collect();
    known.retain(|it| it.1.is_finite());
    known.sort_by(|a, b| a.0.total_cmp(&b.0));
    let covered = known.last()?.0 - known[0].0;
    let height = |&place: &f64| {
        let next = known.partition_point(|it| it.0 < place).min(known.len() - 1);
        let (from, to) = (known[next.saturating_sub(1)], known[next]);
        let share = if to.0 > from.0 { ((place - from.0) / (to.0 - from.0)).min(1.0) } else { 0.0 };
        from.1 + (to.1 - from.1) * share
    };
    let heights: Vec<f64> = route.places().iter().map(height).collect();
    (route.heights().is_empty() && covered > route.length() / 2.0)
        .then(|| Polyline::new(route.points().to_vec(), &heights))
}
