//! Trying a scenario another way, without editing its files.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::hla::Mapping;

/// What [`Scenario::load_with`](super::Scenario::load_with) reads differently from the files.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    /// A GeoJSON map in the place of those that the scenario names.
    pub map: Option<PathBuf>,
    /// What placeholders return: each `TEXT=RESULT`, or a `RESULT` for all others.
    pub assumptions: Vec<String>,
    /// Each the name of a behavior file as the scenario writes it, and the file to read instead.
    pub swaps: Vec<(String, PathBuf)>,
    /// Each an entity, a parameter of its behavior, and a value as a behavior would write it.
    pub arguments: Vec<(String, String, String)>,
    /// Whether all tasks keep to their first plans.
    pub forbids_replanning: bool,
    /// A behavior file, and the text to read in its place.
    pub(crate) edit: Option<(PathBuf, String)>,
    /// The same for any number of text files.
    pub(crate) unsaved: Arc<BTreeMap<PathBuf, String>>,
    /// A mapping in the place of the one that the scenario names.
    pub mapping: Option<Mapping>,
    /// Whether its mapped actions go to a federation, and are not stood in for.
    pub(crate) is_outside: bool,
}
