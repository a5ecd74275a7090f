//! Replaying, scoring and learning teams. A lone subject is a team of one.

mod learning;
mod report;
mod scores;
mod seating;

use std::sync::Arc;

use drillmaster_behavior::{Type, Variable};
use drillmaster_learn::team::{infer_route, with_heights};
use drillmaster_world::{
    Drill, Event, ROUTE, Recording, Stance, Team, TeamRun, TeamSimulator, TeamTrial, Track,
};

pub use self::learning::TeamResult;
pub(crate) use self::scores::{TeamScores, score_teams};
use crate::replay::is_tactical;
use crate::{Behavior, Error, Result, Stage};

/// The team's recording with `behavior` in the place of all members.
///
/// Only their starting states are taken from the recording. With a route the run ends when they
/// have arrived, and otherwise with the recording. A behavior that needs a route and is given none
/// gets the way that the recorded team went. Followers who start in each other's places of the
/// behavior's formation change ranks.
pub fn replay_team(behavior: &Behavior, team: &Team, stage: &Stage) -> Result<Recording> {
    let (given, (team, run)) = (team, run(behavior, team, stage)?);
    if team.members != given.members {
        tracing::info!("each keeps the place that it starts in, so the order is {}", team.name());
    }
    if team.route.is_some() && run.arrival.is_none() && team.to.is_infinite() {
        tracing::warn!("nobody came to the end of the route");
    } else if run.tracks[0].times.len() == 1 && team.route.is_none() {
        return Err(Error::input(format!(
            "{} has nothing after its start to say when a replay ends; give --route FILE, or --to SECONDS",
            team.name()
        )));
    }
    Ok(spliced(&team, run))
}

/// Runs a behavior to its end. The team that comes back has the route and order that were used.
fn run(behavior: &Behavior, team: &Team, stage: &Stage) -> Result<(Team, TeamRun)> {
    let simulator = stage.team_simulator();
    let names: Vec<&String> = team.tracks().map(|track| &track.name).collect();
    let drill = behavior.drill_for_named(&names, simulator.vocabulary())?;
    let is_in_scenario = |parameter| {
        stage
            .scenario()
            .is_some_and(|it| names.iter().all(|name| it.0.has_route_for(name, parameter)))
    };
    let needs_route =
        team.route.is_some() || route_parameter(&drill).is_some_and(|it| !is_in_scenario(it));
    let team = if needs_route { routed(team, stage).0 } else { team.clone() };
    let team = seating::seated(&team, &drill, &simulator).unwrap_or(team);
    let trial = TeamTrial { team: &team, drill: &drill, until: None, keeps_events: true };
    let refuse = |cause| Error::input(format!("{}: {cause}", behavior.name()));
    let run = simulator.run(&trial).map_err(refuse)?;
    Ok((team, run))
}

fn route_parameter(drill: &Drill) -> Option<&Variable> {
    let parameter = &drill.behavior().parameters()[drill.behavior().find_parameter(ROUTE)?];
    (parameter.ty == Type::Handle(ROUTE.into())).then_some(parameter)
}

/// The team with its own route, or else its scenario's, or else the way that it went, if any. Says
/// whether the route was given.
fn routed(team: &Team, stage: &Stage) -> (Team, bool) {
    let leader = &team.recording.tracks[team.members[0]].name;
    let given = team.route.clone().or_else(|| stage.scenario()?.0.route_of(leader));
    let is_given = given.is_some();
    let route = match given {
        Some(route) => Some(with_heights(&route, team).map_or(route, Arc::new)),
        None => Some(Arc::new(infer_route(team))).filter(|route| route.length() > 0.0),
    };
    (Team { route, ..team.clone() }, is_given)
}

/// The recording, with a run's tracks and events in the place of the members' own.
fn spliced(team: &Team, run: TeamRun) -> Recording {
    let mut recording = (*team.recording).clone();
    let is_member = |name: &str| team.tracks().any(|track| track.name == name);
    let is_theirs = |event: &Event| {
        is_member(&event.entity)
            || event.details.get("by").and_then(|it| it.as_str()).is_some_and(is_member)
    };
    recording.events.retain(|event| !is_theirs(event));
    recording.events.extend(run.events);
    recording.events.sort_by(|a, b| a.time.total_cmp(&b.time));
    let has = |test: fn(&Track) -> bool| team.recording.tracks.iter().chain(&run.tracks).any(test);
    let has_stances = team.recording.tracks.iter().any(is_tactical)
        || has(|it| it.stances.iter().flatten().any(|&stance| stance != Stance::Standing));
    let has_combat = team.recording.tracks.iter().any(|it| !it.aims.is_empty())
        || has(|it| it.damages.iter().any(|&damage| damage > 0.0))
        || run.tracks.iter().any(|it| it.aims != it.headings);
    for (&member, mut track) in team.members.iter().zip(run.tracks) {
        let recorded = &team.recording.tracks[member];
        if track.heights.iter().all(|height| height.is_nan()) {
            let row = recorded.times.partition_point(|&time| time < team.start());
            let height = recorded.heights.get(row).or(recorded.heights.last());
            track.heights = height.map_or(Vec::new(), |&it| vec![it; track.times.len()]);
        }
        if !has_stances || track.stances.iter().all(Option::is_none) {
            track.stances.clear();
        }
        if !has_combat {
            (track.aims, track.damages) = (Vec::new(), Vec::new());
        }
        recording.tracks[member] = track;
    }
    recording
}
