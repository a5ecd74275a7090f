//! A recording as it is learned from: whose, which part, and with what labels.

use drillmaster_world::{EntityId, Pair, SAME_TIME, Team, Track};

/// Samples further apart than this many of the usual intervals have a hole between them.
const HOLE: f64 = 1.5;

#[derive(Clone, Debug)]
pub(crate) struct Lesson {
    pub(crate) team: Team,
    /// If the one member is the subject of a pair.
    pub(crate) pair: Option<Pair>,
    pub(crate) is_held_out: bool,
    /// Where they overlap, the last counts.
    pub(crate) stretches: Vec<Stretch>,
}

/// From its first time up to, but without, its last.
#[derive(Clone, Debug)]
pub(crate) struct Stretch {
    pub(crate) from: f64,
    pub(crate) to: f64,
    /// The names of the tracks that it is for; empty for all.
    pub(crate) entities: Vec<String>,
    /// An index among the experiment's labels; none if the stretch is left out.
    pub(crate) label: Option<usize>,
}

impl Lesson {
    pub(crate) fn of_team(team: Team) -> Self {
        Self { team, pair: None, is_held_out: false, stretches: Vec::new() }
    }

    pub(crate) fn of_pair(pair: Pair) -> Self {
        let alone = Team::new(&pair.source, pair.recording.clone(), vec![pair.subject]);
        let team = Team { route: pair.route.clone(), from: pair.from, to: pair.to, ..alone };
        Self { pair: Some(pair), ..Self::of_team(team) }
    }

    /// The tracks in the order of their numbers as entities.
    pub(super) fn cast(&self) -> impl Iterator<Item = &Track> {
        let all = self.team.recording.tracks.iter().enumerate();
        let others = all.filter(|(index, _)| !self.team.members.contains(index));
        self.team.tracks().chain(others.map(|(_, track)| track))
    }

    /// As in a replay: that of the pair, or else the leader.
    pub(super) fn target_of(&self, member: usize) -> Option<EntityId> {
        let number = match &self.pair {
            Some(pair) => self.cast().position(|track| track.name == pair.target().name),
            None => (member > 0).then_some(0),
        };
        number.map(|number| EntityId(number as u32))
    }

    /// The index of a label, or NaN.
    pub(super) fn label_at(&self, entity: &str, time: f64) -> f64 {
        self.stretch_at(entity, time).and_then(|it| it.label).map_or(f64::NAN, |it| it as f64)
    }

    /// Whether a member's row at a time is to be used. Around a hole, what it did is a guess.
    pub(super) fn row_filter(&self, member: usize, tick: f64) -> impl Fn(f64) -> bool {
        let track = &self.team.recording.tracks[self.team.members[member]];
        let widest = HOLE * track.usual_interval().max(tick);
        move |time| {
            let after = track.gap_at(time + tick);
            track.gap_at(time) <= widest
                && (after <= widest || after.is_infinite())
                && self.stretch_at(&track.name, time).is_none_or(|it| it.label.is_some())
        }
    }

    fn stretch_at(&self, entity: &str, time: f64) -> Option<&Stretch> {
        self.stretches.iter().rfind(|stretch| {
            (stretch.from..stretch.to).contains(&(time + SAME_TIME))
                && (stretch.entities.is_empty() || stretch.entities.iter().any(|it| it == entity))
        })
    }
}
