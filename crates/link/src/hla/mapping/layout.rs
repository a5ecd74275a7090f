//! The keys of a mapping file, with the places of their values.

use std::collections::BTreeMap;

use drillmaster_behavior::Span;
use serde::Deserialize;
use toml::{Spanned, Value};

pub(super) type Text = Spanned<String>;
pub(super) type Table<T> = BTreeMap<Text, T>;

/// The keys of a mapping file of version 1.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MappingFile {
    #[serde(rename = "mapping")]
    _version: u32,
    #[serde(default)]
    pub(super) observation: Table<ObservationTable>,
    #[serde(default)]
    pub(super) action: Table<ActionTable>,
    pub(super) load: Option<LoadTable>,
    /// By type of entity.
    #[serde(default)]
    pub(super) class: Table<Text>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table under [observation.NAME]")]
pub(super) struct ObservationTable {
    pub(super) class: Text,
    pub(super) attribute: Text,
    #[serde(rename = "type")]
    pub(super) ty: Text,
    pub(super) like: Option<Text>,
    pub(super) doc: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table under [action.NAME]")]
pub(super) struct ActionTable {
    pub(super) interaction: Text,
    #[serde(default)]
    pub(super) parameters: Table<Text>,
    #[serde(default)]
    pub(super) set: Table<Value>,
    pub(super) like: Option<Text>,
    pub(super) doc: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table under [load]")]
pub(super) struct LoadTable {
    pub(super) interaction: Text,
    #[serde(default)]
    pub(super) set: Table<Value>,
}

pub(super) fn span_of<T>(value: &Spanned<T>) -> Span {
    Span { start: value.span().start, end: value.span().end }
}
