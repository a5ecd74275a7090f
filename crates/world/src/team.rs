//! Subjects that have no target: a team, or one alone.

use std::sync::Arc;

use drillmaster_behavior::{Host, Vocabulary};

use crate::{Bindings, Drill, Event, Polyline, Recording, SAME_TIME, Track, WorldError};

/// The name of the parameter through which a behavior is given the route of its team.
pub const ROUTE: &str = "route";

/// Recorded entities that act as one unit. A lone subject is a team of one.
#[derive(Clone, Debug)]
pub struct Team {
    /// What to call the recording in reports.
    pub source: String,
    /// The whole recording, whose other entities and events are replayed.
    pub recording: Arc<Recording>,
    /// The indices of their tracks, in order of command; never empty.
    pub members: Vec<usize>,
    /// The way that they are to go, in the recording's meters.
    pub route: Option<Arc<Polyline>>,
    /// Nothing before this time on the recording's clock is used.
    pub from: f64,
    /// Nothing after this time on the recording's clock is used.
    pub to: f64,
    /// The seed of a run's chance; by default that of the run that was recorded.
    pub seed: Option<u64>,
}

impl Team {
    /// The whole of some tracks, with no route.
    pub fn new(source: &str, recording: Arc<Recording>, members: Vec<usize>) -> Self {
        let (from, to) = (f64::NEG_INFINITY, f64::INFINITY);
        Self { source: source.to_owned(), recording, members, route: None, from, to, seed: None }
    }

    /// The members' tracks, in order of command.
    pub fn tracks(&self) -> impl ExactSizeIterator<Item = &Track> + Clone {
        self.members.iter().map(|&member| &self.recording.tracks[member])
    }

    /// Its name in messages and reports.
    pub fn name(&self) -> String {
        let names: Vec<&str> = self.tracks().map(|track| track.name.as_str()).collect();
        format!("{} in {}", names.join(","), self.source)
    }

    /// The time by which all members have had a row.
    pub fn start(&self) -> f64 {
        let first = |track: &Track| {
            let row = track.times.partition_point(|&time| time < self.from - SAME_TIME);
            track.times.get(row).copied().unwrap_or(self.from)
        };
        self.tracks().map(first).fold(f64::NEG_INFINITY, f64::max)
    }

    /// The time of the last row of any member.
    pub fn end(&self) -> f64 {
        let lasts = self.tracks().map(|track| track.times[track.times.len() - 1]);
        lasts.fold(f64::NEG_INFINITY, f64::max).min(self.to)
    }
}

/// One run of a behavior in the place of all members of a team.
#[derive(Clone, Copy, Debug)]
pub struct TeamTrial<'a> {
    /// Who they are, and where they start.
    pub team: &'a Team,
    /// The behavior and its body.
    pub drill: &'a Drill,
    /// The time at which the run ends. Without one it ends when they have come to the end of their
    /// route or have long been still; without a route either, when the recording ends.
    pub until: Option<f64>,
    /// Whether events are wanted, which takes longer.
    pub keeps_events: bool,
}

/// What the members did in a [`TeamTrial`].
#[derive(Clone, Debug, Default)]
pub struct TeamRun {
    /// In order of command, with a row for each tick and every column.
    pub tracks: Vec<Track>,
    /// What they did, what befell them, and what they did to others.
    pub events: Vec<Event>,
    /// When the first of them came to the end of the route.
    pub arrival: Option<f64>,
}

/// One member's view of one tick of a recording.
pub struct Glimpse<'a> {
    /// Ticks since the team's start.
    pub step: usize,
    /// Seconds on the recording's clock.
    pub time: f64,
    /// Its place in the team, from 0. That is also its number as an entity.
    pub member: usize,
    /// Answers its observations.
    pub host: &'a mut dyn Host,
    /// The routes, messages and other things that the behavior names.
    pub bindings: &'a Bindings,
}

/// Something that stages teams in a world. This is all that learning knows of one.
pub trait TeamSimulator: Sync {
    /// The words that behaviors may use here.
    fn vocabulary(&self) -> &Vocabulary;

    /// Runs the members from their recorded starting states, while all else is replayed.
    fn run(&self, trial: &TeamTrial<'_>) -> Result<TeamRun, WorldError>;

    /// Leads all members along their tracks, from the team's start to its end, and shows `visit`
    /// what each could observe at each tick. Their recorded messages are delivered and never taken.
    /// `drill` does not run: it gives the body, and the names to bind.
    fn survey(
        &self,
        team: &Team,
        drill: &Drill,
        visit: &mut dyn FnMut(Glimpse<'_>),
    ) -> Result<(), WorldError>;
}
