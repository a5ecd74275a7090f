//! The options with which `learn`, `replay` and `score` choose subjects, and a world for them.

use std::path::PathBuf;

use crate::{Result, Selection, Stage};
use clap::Args;

use super::hla_options::MappingArgument;
use super::read_options::ReadArguments;

/// Flatten this last into a command's arguments, because it ends with a heading in the help.
#[derive(Args)]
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
    /// Use nothing before this time on the recording's clock
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    from: Option<f64>,
    /// Use nothing after this time on the recording's clock
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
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

fn seconds(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('s').trim_end().parse().ok();
    number.filter(|time: &f64| time.is_finite()).ok_or("expected seconds, as `inspect` shows them")
}
