//! `drillmaster show`: the behaviors of a file, as outlines, sentences or pictures.

use std::path::{Path, PathBuf};

use crate::{Behavior, Error, Result, write_atomically};
use clap::Args;

use super::console;
use super::file_kinds::Kind;
use super::hla_options::MappingArgument;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The behavior, a .drill file
    file: PathBuf,
    /// Show only this behavior, in all its versions
    #[arg(long, value_name = "NAME")]
    tree: Option<String>,
    /// Draw the behaviors in this file
    #[arg(long, value_name = "FILE.svg")]
    out: Option<PathBuf>,
    /// Draw the behaviors as SVG, on standard output unless --out is given
    #[arg(long)]
    svg: bool,
    /// Say what the behaviors do in plain sentences
    #[arg(long, conflicts_with_all = ["out", "svg"])]
    words: bool,
    #[command(flatten)]
    mapping: MappingArgument,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    arguments.out.as_deref().map_or(Ok(()), require_svg)?;
    Kind::Behavior.require(&arguments.file)?;
    let mapping = arguments.mapping.load()?;
    let behavior = Behavior::load_mapped(&arguments.file, mapping.as_ref())?;
    let mut showing = behavior.showing();
    if let Some(name) = &arguments.tree {
        showing = showing.only(name).map_err(|names| {
            let (path, names) = (arguments.file.display(), names.join(", "));
            Error::input(format!(
                "{path} has no tree or network `{name}`; give --tree one of: {names}"
            ))
        })?;
    }
    match &arguments.out {
        Some(path) => write_atomically(path, showing.svg()),
        None if arguments.svg => console::print(showing.svg()),
        None if arguments.words => console::print(showing.in_words()),
        None => console::print(showing.outline()),
    }
}

/// This also keeps a slip of the hand from replacing the behavior with its picture.
fn require_svg(path: &Path) -> Result<()> {
    match path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
        true => Ok(()),
        false => Err(Error::input(format!(
            "cannot draw in {}: pictures are SVG; give --out a name that ends in .svg, or use `convert` for .dot and .mmd",
            path.display()
        ))),
    }
}
