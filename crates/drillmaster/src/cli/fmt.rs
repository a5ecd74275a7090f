//! `drillmaster fmt`

use std::path::{Path, PathBuf};

use crate::{Error, Result, read_text, write_atomically};
use clap::Args;
use drillmaster_behavior::Source;

use super::console;
use super::file_kinds::Kind;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The .drill files to rewrite in place
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing; list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let (mut refused, mut untidy) = (0, 0);
    for path in &arguments.files {
        match reformatted(path) {
            Ok(None) => {}
            Ok(Some(text)) => {
                untidy += 1;
                if !arguments.check {
                    write_atomically(path, text)?;
                }
                console::print(path.display())?;
            }
            Err(error) => {
                refused += 1;
                console::report_error(&error);
            }
        }
    }
    let total = arguments.files.len();
    if refused > 0 {
        Err(Error::input(format!("left {refused} of {total} files unchanged because of errors")))
    } else if arguments.check && untidy > 0 {
        Err(Error::failure(format!(
            "{untidy} of {total} files need formatting; run without --check"
        )))
    } else {
        Ok(())
    }
}

/// The file's formatted text, if that differs.
fn reformatted(path: &Path) -> Result<Option<String>> {
    Kind::Behavior.require(path)?;
    let source = Source::parse(path.display().to_string(), read_text(path)?);
    if source.has_errors() {
        return Err(Error::input(source.render(source.diagnostics())));
    }
    Ok(Some(source.formatted()).filter(|text| text != source.text()))
}
