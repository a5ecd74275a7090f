//! Behaviors as users have them: `.drill` text that is known to be sound.

use std::path::Path;

use drillmaster_behavior::{Diagnostic, Source, Type, Vocabulary, check};
use drillmaster_world::{Drill, Pair, Simulator};

use crate::hla::Mapping;
use crate::{Error, Result, read_text};

/// Every word that the built-in world understands.
pub fn vocabulary() -> Vocabulary {
    drillmaster_sim::vocabulary()
}

/// The text of a `.drill` file without errors.
#[derive(Clone, Debug)]
pub struct Behavior {
    source: Source,
}

impl Behavior {
    /// Reads a file and checks it against the built-in [`vocabulary`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_mapped(path, None)
    }

    /// The same, for a behavior that may also use the words of a mapping.
    pub fn load_mapped(path: impl AsRef<Path>, mapping: Option<&Mapping>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(&path.display().to_string(), &read_text(path)?, &Mapping::vocabulary(mapping))
    }

    /// Checks `text`, which messages call `name`, against a vocabulary.
    pub fn parse(name: &str, text: &str, vocabulary: &Vocabulary) -> Result<Self> {
        let source = Source::parse(name, text);
        let mut errors = Self::diagnose(&source, vocabulary);
        errors.retain(Diagnostic::is_error);
        match errors.is_empty() {
            true => Ok(Self { source }),
            false => Err(Error::input(source.render(&errors))),
        }
    }

    /// The errors and warnings of a file: of its syntax, else of its trees, else of its blocks.
    pub fn diagnose(source: &Source, vocabulary: &Vocabulary) -> Vec<Diagnostic> {
        let mut diagnostics = source.diagnostics().to_vec();
        if !source.has_errors() {
            diagnostics.extend(check(source.file(), vocabulary));
        }
        if !diagnostics.iter().any(Diagnostic::is_error) {
            diagnostics.extend(Drill::errors(source.file(), vocabulary));
        }
        diagnostics
    }

    /// The text, its name and its syntax tree.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Compiles it to stand in for these subjects, in a world that must have all that it names.
    pub(crate) fn drill_in(&self, pairs: &[Pair], simulator: &dyn Simulator) -> Result<Drill> {
        let drill = self.drill_for(pairs, simulator.vocabulary())?;
        let admitted = pairs.iter().try_for_each(|pair| simulator.admit(&drill, pair));
        admitted.map_err(|cause| Error::input(format!("{}: {cause}", self.source.file_name())))?;
        Ok(drill)
    }

    /// Compiles it to stand in for these subjects, leaving it to a world to bind what it names.
    pub(crate) fn drill_for(&self, pairs: &[Pair], vocabulary: &Vocabulary) -> Result<Drill> {
        let subjects: Vec<&String> = pairs.iter().map(|pair| &pair.subject().name).collect();
        self.drill_for_named(&subjects, vocabulary)
    }

    /// The same for the entities of these names.
    pub(crate) fn drill_for_named(
        &self,
        subjects: &[&String],
        vocabulary: &Vocabulary,
    ) -> Result<Drill> {
        let refuse = |errors: Vec<Diagnostic>| Error::input(self.source.render(&errors));
        let drill = Drill::compile(self.source.file(), None, vocabulary).map_err(refuse)?;
        let entry = self.source.file().tree(drill.behavior().name());
        for (index, parameter) in entry.iter().flat_map(|tree| &tree.parameters).enumerate() {
            let is_given = parameter.default.is_some()
                || matches!(drill.behavior().parameters()[index].ty, Type::Handle(_));
            let mut subjects = subjects.iter().copied();
            let lacks = |name: &&String| drill.arguments_of(name).iter().all(|own| own.0 != index);
            if let Some(subject) = subjects.find(lacks).filter(|_| !is_given) {
                let name = &parameter.name;
                let help = format!(
                    "give it a default after its type, or write `individual {subject:?} {{ {name} = ... }}`"
                );
                let error = Diagnostic::error(parameter.span, format!("`{name}` has no value"));
                return Err(refuse(vec![error.with_help(help)]));
            }
        }
        Ok(drill)
    }
}
