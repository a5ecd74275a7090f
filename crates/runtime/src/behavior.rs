//! A behavior that has been loaded, with its text.

use drillmaster_behavior::{
    self as core, Diagnostic, Plain, Source, State, Variable, compile, constant, type_of,
};

use crate::messages::{self, Words};
use crate::{EntityId, Error, ErrorKind, Result};

/// The indices and values of some parameters.
type Arguments = Vec<(usize, f64)>;

/// A compiled behavior, which any number of entities share.
#[derive(Clone, Debug)]
pub struct Behavior {
    pub(crate) source: Source,
    /// The entry, if one was asked for.
    pub(crate) asked_entry: Option<String>,
    pub(crate) compiled: core::Behavior,
    pub(crate) plain: Option<Plain>,
    pub(crate) uses_messages: bool,
    /// A hash of the text.
    pub(crate) revision: u64,
    /// By the name of each `individual` block.
    individuals: Vec<(String, Arguments)>,
}

impl Behavior {
    pub(crate) fn compile(
        name: &str,
        text: &str,
        entry: Option<&str>,
        words: &Words,
    ) -> Result<Self> {
        let source = Source::parse(name, text);
        let refuse = |errors: &[Diagnostic]| Error::new(ErrorKind::Text, source.render(errors));
        if source.has_errors() {
            return Err(refuse(source.diagnostics()));
        }
        let compiled = compile(source.file(), entry, &words.all).map_err(|all| refuse(&all))?;
        let individuals = read_individuals(&source, &compiled).map_err(|one| refuse(&[one]))?;
        Ok(Self {
            plain: Plain::of(&compiled),
            uses_messages: words.are_used_by(&compiled),
            revision: messages::hash(text.as_bytes()),
            asked_entry: entry.map(str::to_owned),
            source,
            compiled,
            individuals,
        })
    }

    /// The name under which it was loaded.
    pub fn name(&self) -> &str {
        self.source.file_name()
    }

    /// The text of its file.
    pub fn text(&self) -> &str {
        self.source.text()
    }

    /// The tree, network or task of the file that entities run.
    pub fn entry(&self) -> &str {
        self.compiled.name()
    }

    /// All that [`Runtime::get`](crate::Runtime::get) can read: the entry's parameters, then the
    /// file's descriptors, blackboard variables, gauges and modes. Each is a name, and its type as
    /// a signature writes it.
    pub fn variables(&self) -> impl Iterator<Item = (&str, String)> {
        self.declared().map(|it| (&*it.name, it.ty.to_string()))
    }

    pub(crate) fn declared(&self) -> impl Iterator<Item = &Variable> {
        self.compiled.parameters().iter().chain(self.compiled.variables())
    }

    /// A constant from a block of settings. A learned file says in `setting("body", "tick")` how
    /// often it is meant to be ticked, and in the rest of that block how its subject moved.
    pub fn setting(&self, block: &str, key: &str) -> Option<f64> {
        let mut blocks = self.source.file().blocks();
        let value = blocks.find(|it| &*it.kind == block && it.label.is_none())?.get(key)?;
        let ty = type_of(value, None, &[], &Default::default(), &Default::default()).ok()?;
        constant(value, &ty).ok()
    }

    /// The bytes in which one entity keeps its place, parameters and variables.
    pub fn state_size(&self) -> usize {
        self.compiled.state_size()
    }

    /// The state of an entity that has not been ticked.
    pub(crate) fn new_state(&self, seed: u64, id: EntityId, name: Option<&str>) -> State {
        let mut state = self.compiled.new_state();
        self.compiled.seed(&mut state, seed, id.0.into());
        self.name_messages(&mut state);
        let own = self.individuals.iter().filter(|(label, _)| Some(label.as_str()) == name);
        for &(index, value) in own.flat_map(|(_, arguments)| arguments) {
            self.compiled.set_parameter(&mut state, index, value);
        }
        state
    }

    /// Makes each unset variable of the type `message` stand for the message of its own name.
    pub(crate) fn name_messages(&self, state: &mut State) {
        for (index, variable) in self.declared().enumerate() {
            if messages::is_named_by(variable) && self.get(state, index).is_nan() {
                self.set(state, index, messages::number(&variable.name));
            }
        }
    }

    /// The place of a name among [`variables`](Self::variables).
    pub(crate) fn find(&self, name: &str) -> Result<(usize, &Variable)> {
        self.declared().enumerate().find(|(_, it)| &*it.name == name).ok_or_else(|| {
            let message = format!("`{}` has no parameter or variable `{name}`", self.name());
            Error::not_found(message, name, self.declared().map(|it| &*it.name))
        })
    }

    pub(crate) fn get(&self, state: &State, index: usize) -> f64 {
        match index.checked_sub(self.compiled.parameters().len()) {
            Some(index) => self.compiled.variable(state, index),
            None => self.compiled.parameter(state, index),
        }
    }

    pub(crate) fn set(&self, state: &mut State, index: usize, value: f64) {
        match index.checked_sub(self.compiled.parameters().len()) {
            Some(index) => self.compiled.set_variable(state, index, value),
            None => self.compiled.set_parameter(state, index, value),
        }
    }

    /// The kind of group that shares a variable, if any does.
    pub(crate) fn sharers(&self, name: &str) -> Option<&str> {
        self.compiled.shared().find(|(_, it)| &*it.name == name).map(|(kind, _)| &**kind)
    }

    pub(crate) fn shares(&self) -> bool {
        self.compiled.shared().next().is_some()
    }
}

/// Keys that are no parameters are settings of a body, which are the host's business.
fn read_individuals(
    source: &Source,
    compiled: &core::Behavior,
) -> Result<Vec<(String, Arguments)>, Diagnostic> {
    let mut individuals = Vec::new();
    for block in source.file().blocks().filter(|block| &*block.kind == "individual") {
        let mut arguments = Vec::new();
        for entry in &block.entries {
            if let Some(index) = compiled.find_parameter(&entry.key) {
                arguments.push((index, constant(&entry.value, &compiled.parameters()[index].ty)?));
            }
        }
        individuals.extend(block.label.as_deref().map(|label| (label.to_owned(), arguments)));
    }
    Ok(individuals)
}
