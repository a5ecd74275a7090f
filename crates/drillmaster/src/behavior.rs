//! Behaviors as users have them: `.drill` text that is known to be sound.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use drillmaster_behavior::{Diagnostic, Source, Type, Vocabulary, check};
use drillmaster_runtime::unsupported::words_of;
use drillmaster_world::{Drill, Pair, Simulator};

use crate::hla::Mapping;
use crate::showing::Showing;
use crate::{Error, Result, read_text, runtime, vocabulary, write_atomically};

/// The text of a `.drill` file without errors.
///
/// ```
/// let text = "drill 1  tree chase(target: entity) { move_to_target }";
/// let chase = drillmaster::Behavior::parse("chase.drill", text)?;
/// assert!(chase.svg().contains("<svg") && chase.outline().contains("move_to_target"));
/// # Ok::<(), drillmaster::Error>(())
/// ```
#[derive(Clone)]
pub struct Behavior {
    source: Source,
    /// What it was checked against.
    words: Arc<Vocabulary>,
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

impl fmt::Debug for Behavior {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Behavior").field(&self.name()).field(&self.text()).finish()
    }
}

impl Behavior {
    /// Reads a file, and checks it against the words of the built-in world.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_mapped(path, None)
    }

    /// The same for a text, which messages call `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        Self::checked(name, text, &vocabulary())
    }

    /// The same with the words of your own simulator.
    pub fn parse_with(name: &str, text: &str, vocabulary: &runtime::Vocabulary) -> Result<Self> {
        Self::checked(name, text, words_of(vocabulary))
    }

    /// Its file, or else what messages call it.
    pub fn name(&self) -> &str {
        self.source.file_name()
    }

    /// Its text, as it was written.
    pub fn text(&self) -> &str {
        self.source.text()
    }

    /// Writes its text, replacing a file in one step.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path.as_ref(), self.text())
    }

    /// Its trees, networks, tasks and models as indented text, as `drillmaster show` prints them.
    pub fn outline(&self) -> String {
        self.showing().outline()
    }

    /// A picture of them.
    pub fn svg(&self) -> String {
        self.showing().svg()
    }

    /// What it does, in plain sentences.
    pub fn in_words(&self) -> String {
        self.showing().in_words()
    }

    pub(crate) fn showing(&self) -> Showing<'_> {
        Showing::of(self.source.file(), &self.words)
    }

    /// Reads a file that may also use the words of a mapping.
    pub(crate) fn load_mapped(path: impl AsRef<Path>, mapping: Option<&Mapping>) -> Result<Self> {
        let path = path.as_ref();
        Self::checked(&path.display().to_string(), &read_text(path)?, &Mapping::vocabulary(mapping))
    }

    pub(crate) fn checked(name: &str, text: &str, vocabulary: &Vocabulary) -> Result<Self> {
        let source = Source::parse(name, text);
        let mut errors = diagnose(&source, vocabulary);
        errors.retain(Diagnostic::is_error);
        match errors.is_empty() {
            true => Ok(Self { source, words: Arc::new(vocabulary.clone()) }),
            false => Err(Error::input(source.render(&errors))),
        }
    }

    pub(crate) fn source(&self) -> &Source {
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
