//! `drillmaster convert`: rewrites a recording.

use std::path::PathBuf;

use clap::Args;
use drillmaster::{Result, read_recording, write_recording};

use super::read_options::ReadArguments;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The recording
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    reading: ReadArguments,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    write_recording(
        &arguments.output,
        &read_recording(&arguments.input, &arguments.reading.options())?,
    )
}
