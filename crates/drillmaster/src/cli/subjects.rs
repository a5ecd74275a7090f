//! The options with which `learn`, `replay` and `score` choose subjects, and a world for them.

use std::path::PathBuf;

use crate::{Result, Selection, Stage};
use clap::Args;
use drillmaster_world::{Pair, Track};

use super::hla_options::MappingArgument;
use super::read_options::ReadArguments;
use super::times::moment;

/// The parts of a recording in which the order of a pair is looked at.
const STRETCHES: u32 = 200;

/// Flatten this last into a command's arguments, because it starts a heading in the help.
#[derive(Args)]
#[command(next_help_heading = "Subjects")]
pub(crate) struct SubjectArguments {
    /// The entity to imitate and the one that it reacts to, in each recording that has both;
    /// FILE=SUBJECT:TARGET limits it to one; repeats [default: as markings such as F1-W1[c] say]
    #[arg(long = "pair", value_name = "SUBJECT:TARGET")]
    pairs: Vec<String>,
    /// In place of a pair: the members of a team, leader first
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', conflicts_with = "pairs")]
    team: Vec<String>,
    /// In place of a pair: one entity that has no target
    #[arg(long, value_name = "ID", conflicts_with_all = ["pairs", "team"])]
    subject: Option<String>,
    /// The way to go: GPX, GeoJSON, or a CSV of x,y [default: the way that the subjects went]
    #[arg(long, value_name = "FILE")]
    route: Option<PathBuf>,
    /// Use nothing before this time on the recording's clock: seconds, or with a unit
    #[arg(long, value_name = "TIME", value_parser = moment, allow_negative_numbers = true)]
    from: Option<f64>,
    /// Use nothing after this time on the recording's clock
    #[arg(long, value_name = "TIME", value_parser = moment, allow_negative_numbers = true)]
    to: Option<f64>,
    /// The scenario that gives terrain, perception and entity types [default: open ground, with
    /// ground truth and no collisions]
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    mapping: MappingArgument,
    #[command(flatten)]
    reading: ReadArguments,
}

impl SubjectArguments {
    /// Its `read` gives the pairs, and its `stage` is where to simulate them.
    pub(crate) fn selection(&self) -> Result<Selection> {
        let mut selection = Selection::of(&self.pairs);
        (selection.from, selection.to) = (self.from, self.to);
        selection.team = self.team.iter().chain(&self.subject).cloned().collect();
        selection.route = self.route.clone();
        selection.reading = self.reading.options();
        selection.stage = Stage::load(self.scenario.as_deref(), self.mapping.load()?)?;
        Ok(selection)
    }
}

/// Warns of a pair whose subject walks ahead of its target, as after a slip in `--pair`. Distances
/// are the same both ways, so the errors would not show it.
pub(super) fn warn_of_reversed(pairs: &[Pair]) {
    if let Some(pair) = pairs.iter().find(|pair| is_reversed(pair)) {
        let (subject, target) = (&pair.subject().name, &pair.target().name);
        tracing::warn!(
            "in {}, `{subject}` keeps ahead of `{target}`; to imitate the one who follows, write --pair {target}:{subject}",
            pair.source
        );
    }
}

/// Whether the target goes toward the subject and the subject away from it, nearly all the way.
fn is_reversed(pair: &Pair) -> bool {
    let Ok((start, end)) = pair.span() else { return false };
    let place = |track: &Track, stretch: u32| {
        let time = start + (end - start) * f64::from(stretch) / f64::from(STRETCHES);
        track.positions[track.times.partition_point(|&it| it < time).min(track.times.len() - 1)]
    };
    let (mut ahead, mut whole) = (0.0, 0.0);
    for stretch in 0..STRETCHES {
        let [subject, target] = [pair.subject(), pair.target()]
            .map(|track| (place(track, stretch), place(track, stretch + 1)));
        let onward = (subject.0 - target.0) + (subject.1 - target.1);
        for step in [subject.1 - subject.0, target.1 - target.0] {
            let is_onward = step.dot(onward) > 0.7 * step.length() * onward.length();
            ahead += if is_onward { step.length() } else { 0.0 };
            whole += step.length();
        }
    }
    ahead > 0.8 * whole
}
