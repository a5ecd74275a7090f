//! The behaviors of a file as outlines, sentences or a picture.

use std::collections::BTreeSet;

use drillmaster_behavior::Vocabulary;
use drillmaster_behavior::ast::{File, Model, Tree};
use drillmaster_report::{
    Picture, draw_behavior, draw_descriptor, draw_fuzzy_variable, draw_model, draw_task_hierarchy,
    outline_behavior, outline_descriptor, outline_fuzzy_variable, outline_model,
    outline_task_hierarchy, tree_in_words,
};

/// A file, or one of its behaviors, to be shown. It need not be sound.
#[derive(Clone, Copy, Debug)]
pub struct Showing<'a> {
    file: &'a File,
    vocabulary: &'a Vocabulary,
    only: Option<&'a str>,
}

impl<'a> Showing<'a> {
    /// The whole file.
    pub fn of(file: &'a File, vocabulary: &'a Vocabulary) -> Self {
        Self { file, vocabulary, only: None }
    }

    /// Only the versions of one behavior. If there is none of that name, gives those there are.
    pub(crate) fn only(self, name: &'a str) -> Result<Self, Vec<&'a str>> {
        let models = self.models().map(|model| &*model.name);
        let names: BTreeSet<&str> = self.trees().map(|tree| &*tree.name).chain(models).collect();
        match names.contains(name) {
            true => Ok(Self { only: Some(name), ..self }),
            false => Err(Vec::from_iter(names)),
        }
    }

    pub(crate) fn outline(self) -> String {
        let outlines = (self.whole().filter_map(outline_task_hierarchy))
            .chain(self.trees().map(|tree| outline_behavior(tree, self.file)))
            .chain(self.models().map(outline_model))
            .chain(self.whole().flat_map(File::features).filter_map(outline_fuzzy_variable))
            .chain(self.whole().flat_map(File::descriptors).map(outline_descriptor));
        Vec::from_iter(outlines).join("\n")
    }

    /// One picture of all.
    pub fn svg(self) -> String {
        let pictures = (self.whole().filter_map(draw_task_hierarchy))
            .chain(self.trees().map(|tree| draw_behavior(tree, self.vocabulary, self.file)))
            .chain(self.models().map(draw_model))
            .chain(self.whole().flat_map(File::features).filter_map(draw_fuzzy_variable))
            .chain(self.whole().flat_map(File::descriptors).map(draw_descriptor));
        Picture::stack(&Vec::from_iter(pictures)).svg().to_owned()
    }

    /// The first version of a behavior speaks for the others too.
    pub(crate) fn in_words(self) -> String {
        let mut names = BTreeSet::new();
        let told = self.trees().filter(|tree| names.insert(&tree.name)).map(|tree| {
            let sentences = tree_in_words(tree, self.vocabulary, self.file).into_iter();
            let lines = sentences.map(|it| format!("{}{}\n", "  ".repeat(it.depth + 1), it.text));
            format!("{}\n{}", tree.name, lines.collect::<String>())
        });
        Vec::from_iter(told).join("\n")
    }

    fn whole(self) -> impl Iterator<Item = &'a File> {
        self.only.is_none().then_some(self.file).into_iter()
    }

    fn trees(self) -> impl Iterator<Item = &'a Tree> {
        self.file.trees().filter(move |tree| self.only.is_none_or(|name| *name == *tree.name))
    }

    fn models(self) -> impl Iterator<Item = &'a Model> {
        self.file.models().filter(move |model| self.only.is_none_or(|name| *name == *model.name))
    }
}
