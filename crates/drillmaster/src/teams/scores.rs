//! Behaviors side by side in the place of recorded teams.

use std::fmt;

use drillmaster_learn::team::{Comparison, compare, in_order_of_command};
use drillmaster_report::{Page, Rendered, number};
use drillmaster_world::{Coordinates, Event, Recording, Team, TeamRun, Track};
use serde::Serialize;

use super::{report, run, spliced};
use crate::score::named;
use crate::validation::add_report;
use crate::{Behavior, Error, Result, ResultFolder, Stage};

/// What [`score_teams`] found. It serializes as the `summary.json` of its result folder.
#[derive(Clone, Debug, Serialize)]
pub struct TeamScores {
    version: u32,
    /// For each team, each behavior.
    pub(super) replays: Vec<Replay>,
    #[serde(skip)]
    pub(super) behaviors: Vec<(String, Behavior)>,
    /// How many of the behaviors have their tracks written.
    #[serde(skip)]
    pub(super) written: usize,
}

/// One behavior in the place of one team.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Replay {
    pub(super) behavior: String,
    pub(super) recording: String,
    pub(super) held_out: bool,
    /// Meters.
    pub(super) position_error: f64,
    #[serde(flatten)]
    pub(super) comparison: Comparison,
    #[serde(skip)]
    pub(super) team: Team,
    #[serde(skip)]
    pub(super) run: TeamRun,
}

/// Puts each behavior in the place of each team, and compares it with what was recorded. If a
/// team's tracks show another order of command than the one given, the better of the two counts.
pub(crate) fn score_teams(
    behaviors: &[Behavior],
    teams: &[Team],
    stage: &Stage,
) -> Result<TeamScores> {
    TeamScores::new(named(behaviors), teams, &[], stage)
}

impl TeamScores {
    pub(super) fn new(
        behaviors: Vec<(String, Behavior)>,
        teams: &[Team],
        held_out: &[Team],
        stage: &Stage,
    ) -> Result<Self> {
        let mut replays = Vec::new();
        for (index, team) in teams.iter().chain(held_out).enumerate() {
            if team.end() <= team.start() {
                let cause = "has no rows after its start to compare with; `replay` needs none";
                return Err(Error::input(format!("{} {cause}", team.name())));
            }
            let found = Some(in_order_of_command(team)).filter(|it| it.members != team.members);
            for (name, behavior) in &behaviors {
                let given = judged(behavior, team, stage)?;
                let other = found.as_ref().map(|it| judged(behavior, it, stage)).transpose()?;
                let better = other.filter(|it| it.2.error() < given.2.error());
                let (used, run, comparison) = better.unwrap_or(given);
                replays.push(Replay {
                    behavior: name.clone(),
                    recording: team.source.clone(),
                    held_out: index >= teams.len(),
                    position_error: comparison.position(),
                    comparison,
                    team: used,
                    run,
                });
            }
        }
        Ok(Self { version: 1, replays, written: behaviors.len(), behaviors })
    }

    /// The first behavior's meters of position error on the first team.
    pub(crate) fn position_error(&self) -> f64 {
        self.replays[0].position_error
    }

    /// The recordings with their teams as the first behavior moves them. Those of the other
    /// behaviors have its name after theirs, and those of several recordings the recording's before.
    pub fn tracks(&self) -> Recording {
        let mut whole = Recording::default();
        let is_single = self.replays.len() == self.behaviors.len();
        for (index, Replay { team, run, behavior, recording, .. }) in
            self.replays.iter().enumerate()
        {
            let place = index % self.behaviors.len();
            if place >= self.written {
                continue;
            }
            let (mut part, is_first) = (spliced(team, run.clone()), place == 0);
            if !is_first {
                let is_member = |name: &str| team.tracks().any(|track| track.name == name);
                part.tracks.retain(|track| is_member(&track.name));
                part.events.retain(|event| is_member(&event.entity));
            }
            let prefix = if is_single { String::new() } else { format!("{recording}: ") };
            let suffix = if is_first { String::new() } else { format!(" ({behavior})") };
            let renamed = |name: &str| format!("{prefix}{name}{suffix}");
            let track = |track: Track| Track { name: renamed(&track.name), ..track };
            let event = |event: Event| Event { entity: renamed(&event.entity), ..event };
            whole.tracks.extend(part.tracks.into_iter().map(track));
            whole.events.extend(part.events.into_iter().map(event));
            if is_single {
                (whole.metadata, whole.frame) = (part.metadata, part.frame);
            }
        }
        whole.events.sort_by(|a, b| a.time.total_cmp(&b.time));
        Recording { coordinates: Coordinates::Meters, ..whole }
    }

    /// Adds `summary.json`, `tracks.csv`, `events.jsonl`, `report.html` and its pictures.
    pub fn add_to(&self, folder: &mut ResultFolder) {
        let mut page = Page::new("Scores").subtitle(self.replays[0].team.name());
        report::write_errors(&mut page, self);
        report::write_behaviors(&mut page, &self.behaviors);
        report::write_tracks(&mut page, self);
        self.add_with(self, &page.finish(), folder);
    }

    pub(super) fn add_with(
        &self,
        summary: &impl Serialize,
        report: &Rendered,
        folder: &mut ResultFolder,
    ) {
        let tracks = self.tracks();
        folder.add_tracks(&tracks);
        add_report(report, folder);
        folder.supersede("pictures", "progress-");
        folder.add_summary(summary);
    }
}

fn judged(behavior: &Behavior, team: &Team, stage: &Stage) -> Result<(Team, TeamRun, Comparison)> {
    // A late arrival is worth knowing, so the run is not cut off where the rows end.
    let (used, run) = match team.to.is_finite() {
        true => run_past_the_end(behavior, team, stage)?,
        false => run(behavior, team, stage)?,
    };
    let comparison = compare(&used, &run);
    Ok((used, run, comparison))
}

/// Runs a team that is cut off by `to` on to the end of the route of that part.
fn run_past_the_end(behavior: &Behavior, team: &Team, stage: &Stage) -> Result<(Team, TeamRun)> {
    let (used, cut_off) = run(behavior, team, stage)?;
    if used.route.is_none() || cut_off.arrival.is_some() {
        return Ok((used, cut_off));
    }
    let (_, whole) = run(behavior, &Team { to: f64::INFINITY, ..used.clone() }, stage)?;
    Ok((used, whole))
}

impl fmt::Display for TeamScores {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Replay { behavior, team, held_out, position_error, comparison, .. } in &self.replays {
            let note = if *held_out { " (held out)" } else { "" };
            write!(
                out,
                "{behavior} as {}{note}: off by {} m",
                team.name(),
                number(*position_error)
            )?;
            if let Some(share) = comparison.stance_agreement() {
                write!(out, ", same stance {:.0}% of the time", 100.0 * share)?;
            }
            match (comparison.arrival, comparison.recorded_arrival) {
                (Some(own), Some(recorded)) => {
                    writeln!(out, ", arrives after {own:.0} s (recorded: {recorded:.0} s)")?;
                }
                (None, Some(_)) => writeln!(out, ", does not arrive")?,
                _ => writeln!(out)?,
            }
        }
        Ok(())
    }
}
