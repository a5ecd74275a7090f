//! What an inducer is given: the recordings, and the means to ask about them and to try behaviors.

use std::sync::atomic::{AtomicUsize, Ordering};

use drillmaster_behavior::Source;
use drillmaster_world::{
    AT_REST, Body, Drill, Setting, Team, TeamRun, TeamSimulator, TeamTrial, Track, WorldError,
    setting_entries,
};

use super::gait::Gait;
use super::{Comparison, TeamProblem, compare};
use crate::error::Result;
use crate::{LearnError, Watcher};

const LEAST_ROWS: usize = 10;
const MOST_MEMBERS: usize = 64;
/// Ticks in one replay, beyond which the tick is lengthened.
const MOST_TICKS: f64 = 100_000.0;
/// Seconds that one recording may span: a week.
const LONGEST: f64 = 604_800.0;

/// The recordings of a team, and a world in which to try behaviors on them.
pub struct Lesson<'a> {
    /// What to learn from.
    pub problem: &'a TeamProblem,
    /// Where behaviors are tried, and recordings surveyed.
    pub simulator: &'a dyn TeamSimulator,
    /// Says when to stop early.
    pub watcher: &'a dyn Watcher,
    /// For each team, each member's.
    gaits: Vec<Vec<Gait>>,
    evaluations: AtomicUsize,
}

/// How a behavior did in the place of the recorded team.
#[derive(Clone, Debug)]
pub struct Tried {
    /// Of all its trees.
    pub nodes: usize,
    /// The root mean square of the recordings' [errors](Comparison::error), in meters.
    pub error: f64,
    /// By how much the members' share of time at rest differs from the recorded one, on average.
    pub rest_error: f64,
    /// One for each recording.
    pub comparisons: Vec<Comparison>,
}

impl<'a> Lesson<'a> {
    pub(super) fn new(
        problem: &'a TeamProblem,
        simulator: &'a dyn TeamSimulator,
        watcher: &'a dyn Watcher,
    ) -> Result<Self> {
        let refuse = |message: String| Err(LearnError::Input(message));
        let Some(first) = problem.teams.first() else {
            return refuse("every recording is held out; leave one to learn from".to_owned());
        };
        for team in &problem.teams {
            let (name, start, end) = (team.name(), team.start(), team.end());
            let rows = |track: &Track| track.rows_between(start, end).len();
            if team.members.len() != first.members.len() {
                return refuse(format!(
                    "{name} is not the size of {}; learn each alone",
                    first.name()
                ));
            } else if team.members.len() > MOST_MEMBERS {
                return refuse(format!("a team has at most {MOST_MEMBERS} members; name fewer"));
            } else if let Some(track) = team.tracks().find(|track| rows(track) < LEAST_ROWS) {
                return refuse(format!(
                    "{name} is too short to learn from: `{}` has {} rows from {start} s on, and needs {LEAST_ROWS}",
                    track.name,
                    rows(track)
                ));
            } else if end - start > LONGEST {
                return refuse(format!(
                    "{name} spans {} s, more than a week; check its times, or choose a part with `from` and `to`",
                    end - start
                ));
            } else if team.route.as_ref().is_none_or(|route| route.length() == 0.0) {
                return refuse(format!(
                    "{name} has no way to go; learn from a recording in which they move, on a route of two points or more"
                ));
            }
        }
        let gaits = problem.teams.iter().map(Gait::of_team).collect();
        Ok(Self { problem, simulator, watcher, gaits, evaluations: AtomicUsize::new(0) })
    }

    /// One for each recording.
    pub fn teams(&self) -> &'a [Team] {
        &self.problem.teams
    }

    /// How many members each team has.
    pub fn size(&self) -> usize {
        self.teams()[0].members.len()
    }

    /// A body without limits that decides at every tick, under whatever is known of it. The tick
    /// is a round number near the recordings' sample interval.
    pub fn body(&self) -> Body {
        let tracks = self.teams().iter().flat_map(Team::tracks);
        let interval = tracks.map(Track::usual_interval).fold(f64::INFINITY, f64::min);
        let span = self.teams().iter().map(|it| it.end() - it.start()).fold(0.0, f64::max);
        let longest = if self.size() == 1 { 1.0 } else { 0.5 };
        let wanted = (0.9 * interval).min(longest).max(span / MOST_TICKS);
        let tick = [0.2, 0.25, 0.5, 1.0, 2.0, 5.0].into_iter().find(|&it| it >= wanted);
        let body = Body { tick: tick.unwrap_or(10.0), ticks_per_decision: 1, ..Body::default() };
        body.with(&self.problem.body)
    }

    /// The beginning of a file: its version, and a `body` block under whatever is known of it.
    pub fn preamble(&self, body: &Body) -> String {
        let settings: Vec<(Setting, f64)> = body.with(&self.problem.body).settings();
        let lines: String =
            setting_entries(&settings).iter().map(|it| format!("  {it}\n")).collect();
        format!("drill 1\n\nbody {{\n{lines}}}\n")
    }

    /// Compiles a file that an inducer wrote. An error in it is the inducer's fault.
    pub fn compile(&self, text: &str) -> Result<(Source, Drill)> {
        let source = Source::parse("a candidate", text);
        let drill = match source.has_errors() {
            true => Err(source.diagnostics().to_vec()),
            false => Drill::compile(source.file(), None, self.simulator.vocabulary()),
        };
        let drill = drill.map_err(|errors| WorldError(source.render(&errors)))?;
        Ok((source, drill))
    }

    /// Runs a file in the place of each team for as long as that was recorded. This counts as one
    /// evaluation.
    pub fn replay(&self, text: &str) -> Result<Tried> {
        let (source, drill) = self.compile(text)?;
        self.evaluations.fetch_add(1, Ordering::Relaxed);
        let mut rest_errors = 0.0;
        let replay = |(team, gaits): (&Team, &Vec<Gait>)| {
            let until = Some(team.end());
            let trial = TeamTrial { team, drill: &drill, until, keeps_events: false };
            let run = self.simulator.run(&trial)?;
            rest_errors += rest_error(team, gaits, &run);
            Ok(compare(team, &run))
        };
        let comparisons =
            self.teams().iter().zip(&self.gaits).map(replay).collect::<Result<Vec<_>>>()?;
        let squares: f64 = comparisons.iter().map(|it| it.error() * it.error()).sum();
        Ok(Tried {
            nodes: source.file().trees().map(|tree| tree.root.size()).sum(),
            error: (squares / comparisons.len() as f64).sqrt(),
            rest_error: rest_errors / comparisons.len() as f64,
            comparisons,
        })
    }

    pub(super) fn gaits(&self) -> &[Vec<Gait>] {
        &self.gaits
    }

    pub(super) fn evaluations(&self) -> usize {
        self.evaluations.load(Ordering::Relaxed)
    }
}

fn rest_error(team: &Team, gaits: &[Gait], run: &TeamRun) -> f64 {
    let error = |(gait, track): (&Gait, &Track)| {
        let moving = track.speeds.iter().filter(|&&speed| speed >= AT_REST).count();
        let recorded = gait.moving_time() / (team.end() - team.start());
        (moving as f64 / track.speeds.len() as f64 - recorded).abs()
    };
    gaits.iter().zip(&run.tracks).map(error).sum::<f64>() / gaits.len() as f64
}
