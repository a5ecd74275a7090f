//! `drillmaster replay`: simulates one entity of a recording while the others are replayed.

use std::path::PathBuf;

use clap::Args;
use drillmaster::{Behavior, Error, Result, replay, write_recording};

use super::subjects::SubjectArguments;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The behavior, a .drill file
    behavior: PathBuf,
    /// The recording, or several files of different entities to merge
    #[arg(value_name = "RECORDING", required = true)]
    recordings: Vec<PathBuf>,
    /// The file to write: .csv, .geojson or .acmi
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    subjects: SubjectArguments,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let behavior = Behavior::load(&arguments.behavior)?;
    let selection = arguments.subjects.selection()?;
    let pairs = selection.read(&arguments.recordings)?;
    if let [first, second, ..] = &pairs[..] {
        return Err(Error::input(format!(
            "a replay has one subject, and there are {} ({}, {}); choose one with --pair",
            pairs.len(),
            first.name(),
            second.name()
        )));
    }
    let out = std::fs::canonicalize(&arguments.out).ok();
    if out.is_some() && arguments.recordings.iter().any(|path| path.canonicalize().ok() == out) {
        return Err(Error::input(format!(
            "{} is the recording itself, whose subject would be lost; name another file with --out",
            arguments.out.display()
        )));
    }
    write_recording(&arguments.out, &replay(&behavior, &pairs[0], &selection.stage)?)?;
    tracing::info!("replayed {} into {}", pairs[0].name(), arguments.out.display());
    Ok(())
}
