//! Trying a scenario another way, without editing its files.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::hla::Mapping;

/// What [`Scenario::load_with`](super::Scenario::load_with) reads differently from the files.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Changes {
    /// A GeoJSON map in the place of those that the scenario names.
    pub(crate) map: Option<PathBuf>,
    /// What placeholders return: each `TEXT=RESULT`, or a `RESULT` for all others.
    pub(crate) assumptions: Vec<String>,
    /// Each the name of a behavior file as the scenario writes it, and the file to read instead.
    pub(crate) swaps: Vec<(String, PathBuf)>,
    /// Each an entity, a parameter of its behavior, and a value as a behavior would write it.
    pub(crate) arguments: Vec<(String, String, String)>,
    /// Whether all tasks keep to their first plans.
    pub(crate) forbids_replanning: bool,
    /// A behavior file, and the text to read in its place.
    pub(crate) edit: Option<(PathBuf, String)>,
    /// The same for any number of text files.
    pub(crate) unsaved: Arc<BTreeMap<PathBuf, String>>,
    /// A mapping in the place of the one that the scenario names.
    pub(crate) mapping: Option<Mapping>,
    /// Whether its mapped actions go to a federation, and are not stood in for.
    pub(crate) is_outside: bool,
}

impl Changes {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a GeoJSON map in the place of those that the scenario names.
    pub fn map(self, path: impl Into<PathBuf>) -> Self {
        Self { map: Some(path.into()), ..self }
    }

    /// Reads another file in the place of the behavior file that the scenario calls `name`.
    pub fn swap(mut self, name: &str, path: impl Into<PathBuf>) -> Self {
        self.swaps.push((name.to_owned(), path.into()));
        self
    }

    /// Gives a parameter of an entity's behavior a value as a behavior would write it, such as `5 m`.
    pub fn argument(mut self, entity: &str, parameter: &str, value: &str) -> Self {
        self.arguments.push((entity.to_owned(), parameter.to_owned(), value.to_owned()));
        self
    }
}
