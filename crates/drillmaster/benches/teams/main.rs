//! Learning teams and lone subjects whole, judged on new routes.
//!
//! `cargo bench -p drillmaster --bench teams -- [examples | scripts | fire | walkers] [COUNT] [show]`

mod lone;
#[path = "../../tests/support/bounding.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod overwatch;
#[path = "../../tests/support/scripts.rs"]
mod scripts;
mod suppressing;
mod turns;
#[path = "../../tests/support/walkers.rs"]
mod walkers;

use drillmaster::Behavior;
use drillmaster::unsupported::{Experiment, Stage, TeamResult, replay_team};
use drillmaster_world::{Polyline, Recording, Team, Track};

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let has = |word: &str| arguments.iter().any(|it| it == word);
    let count = arguments.iter().find_map(|it| it.parse().ok()).unwrap_or(100);
    let wants =
        |part: &str| has(part) || !["examples", "scripts", "fire", "walkers"].into_iter().any(has);
    if wants("examples") || wants("scripts") {
        turns::run(count, has("show"), wants("examples"), wants("scripts"));
    }
    if wants("fire") {
        suppressing::run(count);
    }
    if wants("walkers") {
        lone::run(count, has("show"));
    }
}

/// Learns from the first tracks of a recording, as `learn --team` does.
fn learn(recording: Recording, size: usize, route: Option<Polyline>) -> TeamResult {
    let team = Team::new("recording", recording.into(), (0..size).collect());
    let mut experiment = Experiment::new(Vec::new());
    experiment.teams.push(Team { route: route.map(Into::into), ..team });
    experiment.learn_team(&()).unwrap()
}

/// Runs entities from one row each at the start of a route, as `replay --team --route` does.
fn replay(behavior: &Behavior, names: &[&str], route: Polyline) -> Recording {
    let positions = vec![route.points()[0]];
    let row = |&name: &&str| Track {
        name: name.into(),
        times: vec![0.0],
        positions: positions.clone(),
        ..Track::default()
    };
    let start = Recording { tracks: names.iter().map(row).collect(), ..Recording::default() };
    let team = Team::new("start", start.into(), (0..names.len()).collect());
    replay_team(behavior, &Team { route: Some(route.into()), ..team }, &Stage::default()).unwrap()
}
