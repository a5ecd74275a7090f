//! `drillmaster replay`: simulates some entities of a recording while the others are replayed.

use std::path::PathBuf;

use crate::{Behavior, Error, Result, replay, replay_team, write_recording};
use clap::Args;

use super::file_kinds::Kind;
use super::subjects::{SubjectArguments, warn_of_reversed};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The behavior, a .drill file
    behavior: PathBuf,
    /// The recording, or several files of different entities to merge
    #[arg(value_name = "RECORDING", required = true)]
    recordings: Vec<PathBuf>,
    /// The file to write: .csv, .geojson, .acmi or .pcap
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The seed of the behavior's and the world's chance [default: that of the recorded run]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    subjects: SubjectArguments,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    Kind::Behavior.require(&arguments.behavior)?;
    arguments.recordings.iter().try_for_each(|path| Kind::Recording.require(path))?;
    let mut selection = arguments.subjects.selection()?;
    let behavior = Behavior::load_mapped(&arguments.behavior, selection.stage.mapping())?;
    selection.seed = arguments.seed;
    let out = std::fs::canonicalize(&arguments.out).ok();
    if out.is_some() && arguments.recordings.iter().any(|path| path.canonicalize().ok() == out) {
        return Err(Error::input(format!(
            "{} is the recording itself, whose subject would be lost; name another file with --out",
            arguments.out.display()
        )));
    }
    let (name, replayed) = if selection.team.is_empty() {
        let pairs = selection.read(&arguments.recordings)?;
        if let [first, second, ..] = &pairs[..] {
            return Err(Error::input(format!(
                "a replay has one subject, and there are {} ({}, {}); choose one with --pair",
                pairs.len(),
                first.name(),
                second.name()
            )));
        }
        warn_of_reversed(&pairs);
        (pairs[0].name(), replay(&behavior, &pairs[0], &selection.stage)?)
    } else {
        let teams = selection.read_teams(&arguments.recordings)?;
        if let [first, second, ..] = &teams[..] {
            return Err(Error::input(format!(
                "a replay is of one recording, and both {} and {} have the subjects; give one",
                first.source, second.source
            )));
        }
        (teams[0].name(), replay_team(&behavior, &teams[0], &selection.stage)?)
    };
    write_recording(&arguments.out, &replayed)?;
    tracing::info!("replayed {name} into {}", arguments.out.display());
    Ok(())
}
