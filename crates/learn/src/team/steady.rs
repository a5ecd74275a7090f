//! The baseline: everyone walks the route at the mean speed of the recordings, halts included.

use drillmaster_world::{Body, Stance, Team};

use super::{Inducer, Lesson, Proposal};
use crate::error::Result;
use crate::numeric::to_digits;

pub(super) struct Steady;

impl Inducer for Steady {
    fn name(&self) -> &'static str {
        "constant speed"
    }

    fn propose(&self, lesson: &Lesson<'_>) -> Result<Vec<Proposal>> {
        let (mut meters, mut seconds) = (0.0, 0.0);
        for team in lesson.teams() {
            for (track, route) in team.tracks().filter_map(|it| Some((it, team.route.as_ref()?))) {
                let rows = track.rows_between(team.start(), team.end());
                let places = route.places_of(&track.positions[rows.clone()]);
                meters += places[places.len() - 1] - places[0];
                seconds += track.times[rows.end - 1] - track.times[rows.start];
            }
        }
        let speed = to_digits((meters / seconds).clamp(0.0, 1e4), 3);
        let preamble = lesson.preamble(&Body { speed, ..lesson.body() });
        let starts_low = |team: &Team| {
            team.tracks().any(|track| {
                let first = track.stances.get(track.rows_between(team.start(), team.end()).start);
                first.copied().flatten().is_some_and(|stance| stance != Stance::Standing)
            })
        };
        let rising =
            if lesson.teams().iter().any(starts_low) { "set_stance(standing)\n" } else { "" };
        let text =
            format!("{preamble}\ntree walk(route: route) {{\n{rising}follow_route(route)\n}}\n");
        let findings = vec![format!("The mean speed along the route is {speed} m/s.")];
        Ok(vec![Proposal { text, findings }])
    }
}
