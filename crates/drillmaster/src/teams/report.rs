//! The sections of a report on teams.

use drillmaster_report::{Chart, Map, Page, draw_behavior, number, tree_in_words};
use drillmaster_world::{Polyline, Team, Track};

use super::TeamScores;
use super::scores::Replay;
use crate::{Behavior, vocabulary};

/// Past these, a page is no longer read.
const MOST_TEAMS: usize = 6;
const MOST_MEMBERS: usize = 6;
const MOST_TREES: usize = 12;

pub(super) fn write_behaviors(page: &mut Page, behaviors: &[(String, Behavior)]) {
    let vocabulary = vocabulary();
    page.heading(if behaviors.len() > 1 { "The behaviors" } else { "The behavior" });
    for (name, behavior) in behaviors {
        let file = behavior.source().file();
        for tree in file.trees().take(MOST_TREES) {
            let stem = format!("tree-{}-{}", name.trim_end_matches(".drill"), tree.name);
            page.subheading(format!("{}, in {name}", tree.name));
            page.picture(stem, draw_behavior(tree, &vocabulary, file));
            page.sentences(&tree_in_words(tree, &vocabulary, file));
        }
        page.folded(format!("Source of {name}"), |page| _ = page.code(behavior.text()));
    }
}

pub(super) fn write_errors(page: &mut Page, scores: &TeamScores) {
    let or_dash = |text: Option<String>| text.unwrap_or_else(|| "–".to_owned());
    let seconds = |time: Option<f64>| or_dash(time.map(|it| format!("{it:.0}")));
    let row = |replay: &Replay| {
        let Replay { behavior, recording, held_out, position_error, comparison, .. } = replay;
        [
            format!("{recording}{}", if *held_out { " (held out)" } else { "" }),
            behavior.clone(),
            number(*position_error),
            or_dash(comparison.stance_agreement().map(|it| format!("{:.0}", 100.0 * it))),
            seconds(comparison.arrival),
            seconds(comparison.recorded_arrival),
        ]
    };
    let headers = [
        "Recording",
        "Behavior",
        "Off by (m)",
        "Same stance (%)",
        "Arrives after (s)",
        "Recorded arrival (s)",
    ];
    page.heading("Errors").paragraph(
        "All members were simulated at once from their starting states. The error is the root mean square of the distance from the recorded position, so one late start counts for the rest of a run.",
    );
    page.table(headers, scores.replays.iter().map(row));
}

pub(super) fn write_tracks(page: &mut Page, scores: &TeamScores) {
    page.heading("Tracks");
    let by_team = scores.replays.chunks(scores.behaviors.len());
    for (number, replays) in (1..=MOST_TEAMS).zip(by_team) {
        let Replay { team, run, behavior, .. } = &replays[0];
        let members = || team.tracks().zip(&run.tracks).take(MOST_MEMBERS);
        let mut map = Map::new(format!("Tracks, {}", team.name()));
        if let Some(route) = &team.route {
            map = map.faint_track("route", route.points().iter().copied());
            let title = format!("Along the route, {}", team.name());
            let mut chart = Chart::new(title, "Time (s)", "Meters");
            for (recorded, simulated) in members() {
                chart = chart.line(&recorded.name, progress(route, recorded, team, team.to));
                let name = format!("{} ({behavior})", recorded.name);
                chart = chart.dashed(name, progress(route, simulated, team, f64::INFINITY));
            }
            for other in replays[1..].iter().filter(|_| team.members.len() == 1) {
                let line = progress(route, &other.run.tracks[0], team, f64::INFINITY);
                chart = chart.dashed(&other.behavior, line);
            }
            page.picture(format!("progress-{number}"), chart.draw());
        }
        for (recorded, simulated) in members() {
            let rows = recorded.times.iter().zip(&recorded.positions);
            let rows = rows.filter(|it| (team.start()..=team.to).contains(it.0));
            map = map.track(&recorded.name, rows.map(|it| *it.1));
            let name = format!("{} ({behavior})", recorded.name);
            map = map.dashed_track(name, simulated.positions.iter().copied());
        }
        page.picture(format!("map-{number}"), map.draw());
    }
}

/// Meters along the route over time, from the team's start.
fn progress(route: &Polyline, track: &Track, team: &Team, end: f64) -> Vec<(f64, f64)> {
    let rows = track.rows_between(team.start(), end);
    track.times[rows.clone()].iter().copied().zip(route.places_of(&track.positions[rows])).collect()
}
