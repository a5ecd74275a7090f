//! `drillmaster show`: the trees of a behavior, as outlines or pictures.

use std::path::{Path, PathBuf};

use clap::Args;
use drillmaster::{Behavior, Error, Result, vocabulary, write_atomically};
use drillmaster_behavior::ast::{File, Tree};
use drillmaster_report::{Picture, draw_tree, outline};

use super::console;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The behavior, a .drill file
    file: PathBuf,
    /// Show only this tree or network, in all its versions
    #[arg(long, value_name = "NAME")]
    tree: Option<String>,
    /// Draw the trees in this file
    #[arg(long, value_name = "FILE.svg")]
    out: Option<PathBuf>,
    /// Draw the trees as SVG, on standard output unless --out is given
    #[arg(long)]
    svg: bool,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    arguments.out.as_deref().map_or(Ok(()), require_svg)?;
    let behavior = Behavior::load(&arguments.file)?;
    let file = behavior.source().file();
    let trees = choose(file, &arguments)?;
    if arguments.out.is_none() && !arguments.svg {
        let outline = |tree: &&Tree| format!("{}\n{}", tree.heading(), outline(&tree.root));
        return console::print(trees.iter().map(outline).collect::<Vec<_>>().join("\n"));
    }
    let vocabulary = vocabulary();
    let draw = |tree: &&Tree| draw_tree(tree.heading(), &tree.root, &vocabulary, file);
    let picture = Picture::stack(&trees.iter().map(draw).collect::<Vec<_>>());
    match &arguments.out {
        Some(path) => write_atomically(path, picture.svg()),
        None => console::print(picture.svg()),
    }
}

/// This also keeps a slip of the hand from replacing the behavior with its picture.
fn require_svg(path: &Path) -> Result<()> {
    match path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
        true => Ok(()),
        false => Err(Error::input(format!(
            "cannot draw in {}: pictures are SVG; give --out a name that ends in .svg",
            path.display()
        ))),
    }
}

fn choose<'a>(file: &'a File, arguments: &Arguments) -> Result<Vec<&'a Tree>> {
    let Some(name) = &arguments.tree else { return Ok(file.trees().collect()) };
    file.tree(name).ok_or_else(|| {
        let names: Vec<&str> = file.trees().map(|tree| &*tree.name).collect();
        let (path, names) = (arguments.file.display(), names.join(", "));
        Error::input(format!("{path} has no tree `{name}`; give --tree one of: {names}"))
    })?;
    Ok(file.trees().filter(|tree| *tree.name == **name).collect())
}
