//! `drillmaster show`: the behaviors of a file, as outlines, sentences or pictures.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::hla::Mapping;
use crate::{Behavior, Error, Result, write_atomically};
use clap::Args;
use drillmaster_behavior::Vocabulary;
use drillmaster_behavior::ast::{File, Tree};
use drillmaster_report::{
    Picture, draw_behavior, draw_descriptor, draw_fuzzy_variable, draw_model, draw_task_hierarchy,
    outline_behavior, outline_descriptor, outline_fuzzy_variable, outline_model,
    outline_task_hierarchy, tree_in_words,
};

use super::console;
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
    let mapping = arguments.mapping.load()?;
    let behavior = Behavior::load_mapped(&arguments.file, mapping.as_ref())?;
    let (file, vocabulary) = (behavior.source().file(), Mapping::vocabulary(mapping.as_ref()));
    let trees = choose(file, &arguments)?;
    let descriptors = file.descriptors().filter(|_| arguments.tree.is_none());
    let features = file.features().filter(|_| arguments.tree.is_none());
    let library = Some(file).filter(|_| arguments.tree.is_none());
    let is_chosen = |name: &str| arguments.tree.as_deref().is_none_or(|chosen| chosen == name);
    let models = file.models().filter(|model| is_chosen(&model.name));
    if arguments.words {
        return console::print(in_words(trees, file, &vocabulary));
    }
    if arguments.out.is_none() && !arguments.svg {
        let outlines = (library.and_then(outline_task_hierarchy).into_iter())
            .chain(trees.iter().map(|tree| outline_behavior(tree, file)))
            .chain(models.map(outline_model))
            .chain(features.filter_map(outline_fuzzy_variable));
        let outlines: Vec<_> = outlines.chain(descriptors.map(outline_descriptor)).collect();
        return console::print(outlines.join("\n"));
    }

    let pictures = (library.and_then(draw_task_hierarchy).into_iter())
        .chain(trees.iter().map(|tree| draw_behavior(tree, &vocabulary, file)))
        .chain(models.map(draw_model))
        .chain(features.filter_map(draw_fuzzy_variable));
    let picture =
        Picture::stack(&pictures.chain(descriptors.map(draw_descriptor)).collect::<Vec<_>>());
    match &arguments.out {
        Some(path) => write_atomically(path, picture.svg()),
        None => console::print(picture.svg()),
    }
}

/// The first version of a behavior speaks for the others too.
fn in_words(mut trees: Vec<&Tree>, file: &File, vocabulary: &Vocabulary) -> String {
    let mut names = BTreeSet::new();
    trees.retain(|tree| names.insert(&tree.name));
    let told = trees.iter().map(|tree| {
        let sentences = tree_in_words(tree, vocabulary, file).into_iter();
        let lines = sentences.map(|it| format!("{}{}\n", "  ".repeat(it.depth + 1), it.text));
        format!("{}\n{}", tree.name, lines.collect::<String>())
    });
    told.collect::<Vec<_>>().join("\n")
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
    let models = file.models().map(|model| &*model.name);
    let names: BTreeSet<&str> = file.trees().map(|tree| &*tree.name).chain(models).collect();
    if !names.contains(name.as_str()) {
        let (path, names) = (arguments.file.display(), Vec::from_iter(names).join(", "));
        return Err(Error::input(format!(
            "{path} has no tree or network `{name}`; give --tree one of: {names}"
        )));
    }
    Ok(file.trees().filter(|tree| *tree.name == **name).collect())
}
