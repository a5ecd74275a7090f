//! Whom in which recordings to learn from, replay or score.

use std::path::PathBuf;
use std::sync::Arc;

use crate::{
    Behavior, Error, Recording, Report, Result, Scenario, Selection, Stage, replay, replay_team,
    score, score_teams,
};

/// Recordings, and the entities in them whose place a behavior is to take.
///
/// Name [pairs](Self::pair) or a [team](Self::team). If you name nobody, markings such as
/// `F1-W1[c]` decide; failing those, learning takes the one thing that the tracks suggest.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Subjects {
    pub(crate) selection: Selection,
    pub(crate) paths: Vec<PathBuf>,
    pub(crate) held_out: Vec<PathBuf>,
}

impl Subjects {
    /// With no recording yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a recording. Those that hold the subjects only together are merged.
    pub fn recording(mut self, recording: Recording) -> Self {
        let path = self.keep(recording);
        self.paths.push(path);
        self
    }

    /// Adds a recording that learning uses only to choose and judge its result. Replays and scores
    /// leave it out.
    pub fn hold_out(mut self, recording: Recording) -> Self {
        let path = self.keep(recording);
        self.held_out.push(path);
        self
    }

    /// Adds a subject and the entity that it reacts to, in each recording that has both.
    pub fn pair(mut self, subject: &str, target: &str) -> Self {
        self.selection.pairs.push(format!("{subject}:{target}"));
        self
    }

    /// In place of pairs, the members of a team with its leader first, or one lone subject.
    pub fn team(mut self, members: &[impl AsRef<str>]) -> Self {
        self.selection.team = members.iter().map(|name| name.as_ref().to_owned()).collect();
        self
    }

    /// Uses only this part of each recording's clock. Either end may be infinite.
    pub fn between(mut self, from: f64, to: f64) -> Self {
        (self.selection.from, self.selection.to) = (Some(from), Some(to));
        self
    }

    /// The file of the route that they are to go: GPX, GeoJSON, or a table of `x,y`.
    pub fn route(mut self, path: impl Into<PathBuf>) -> Self {
        self.selection.route = Some(path.into());
        self
    }

    /// Takes terrain and perception from a scenario. Without one there is open ground, with ground
    /// truth and no collisions.
    pub fn scenario(mut self, scenario: Scenario) -> Self {
        self.selection.stage = Stage::of(scenario);
        self
    }

    /// The seed of the chance in replays and scores; by default that of the run that was recorded.
    pub fn seed(mut self, seed: u64) -> Self {
        self.selection.seed = Some(seed);
        self
    }

    /// The recording with a behavior in the place of the one pair's subject, or of the team. Only
    /// their starting states are taken from it, and all else is replayed.
    pub fn replay(&self, behavior: &Behavior) -> Result<Recording> {
        fn only<T>(all: Vec<T>) -> Result<T> {
            <[T; 1]>::try_from(all).map(|[one]| one).map_err(|all| {
                let count = all.len();
                Error::input(format!(
                    "a replay has one pair or team, and there are {count}; name one"
                ))
            })
        }
        let (selection, stage) = (self.checked()?, &self.selection.stage);
        let replayed = match selection.team.is_empty() {
            true => replay(behavior, &only(selection.read(&self.paths)?)?, stage)?,
            false => replay_team(behavior, &only(selection.read_teams(&self.paths)?)?, stage)?,
        };
        Ok(Recording::new("replay", replayed))
    }

    /// Puts each behavior in the subjects' place, and compares it with what was recorded.
    pub fn score(&self, behaviors: &[Behavior]) -> Result<Report> {
        if behaviors.is_empty() {
            return Err(Error::input("there is no behavior to score; give at least one"));
        }
        let (selection, stage) = (self.checked()?, &self.selection.stage);
        let report = if selection.team.is_empty() {
            let scores = score(behaviors, &selection.read(&self.paths)?, stage)?;
            Report::new(scores.validation(), |it| scores.add_to(it)).with_tracks(scores.tracks)
        } else {
            let scores = score_teams(behaviors, &selection.read_teams(&self.paths)?, stage)?;
            Report::new(&scores, |it| scores.add_to(it)).with_tracks(scores.tracks())
        };
        Ok(report.made_from(&self.paths))
    }

    pub(super) fn checked(&self) -> Result<&Selection> {
        if self.paths.is_empty() {
            Err(Error::input("there is no recording; add one that is not held out"))
        } else if !(self.selection.pairs.is_empty() || self.selection.team.is_empty()) {
            Err(Error::input("the subjects are both pairs and a team; name only one of these"))
        } else {
            Ok(&self.selection)
        }
    }

    /// Gives the path that stands for it. Runs of one scenario have one name, and so are numbered.
    fn keep(&mut self, Recording { name, contents }: Recording) -> PathBuf {
        let kept = &mut self.selection.in_memory;
        let numbered = (2..).map(|number| format!("{} ({number})", name.display()).into());
        let mut paths = [name.clone()].into_iter().chain(numbered);
        let path = paths.find(|path| kept.get(path).is_none_or(|it| is_same(it, &contents)));
        let path = path.expect("numbers do not run out");
        kept.insert(path.clone(), contents);
        path
    }
}

/// A missing value is NaN, so a recording need not equal itself.
fn is_same<T: PartialEq>(a: &Arc<T>, b: &Arc<T>) -> bool {
    Arc::ptr_eq(a, b) || a == b
}
