//! The keys of an experiment's file, with the places of their values.

use std::collections::BTreeMap;

use drillmaster_formats::ReadOptions;
use drillmaster_learn::Mutation;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::practice::PracticeTable;
use crate::hla::HlaTable;
use crate::learning::MethodName;

pub(super) type Text = Spanned<String>;
pub(super) type Texts = Spanned<Vec<Text>>;
pub(super) type Mutations = BTreeMap<Mutation, Spanned<MutationTable>>;
pub(super) type Table<T> = BTreeMap<Text, T>;

/// Read first and alone, because another version may have other keys.
#[derive(Deserialize)]
pub(super) struct Version {
    pub(super) experiment: Option<Spanned<Value>>,
    pub(super) scenario: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Root {
    #[serde(rename = "experiment")]
    _version: u32,
    #[serde(default)]
    pub(super) method: MethodName,
    pub(super) seed: Option<u64>,
    pub(super) scenario: Option<Text>,
    pub(super) pairs: Option<Texts>,
    pub(super) team: Option<Texts>,
    pub(super) subject: Option<Text>,
    pub(super) route: Option<Text>,
    pub(super) learn: Option<Text>,
    pub(super) leaves: Option<Texts>,
    #[serde(default)]
    pub(super) objectives: Vec<Text>,
    pub(super) start: Option<Text>,
    #[serde(default)]
    pub(super) individuals: bool,
    #[serde(default)]
    pub(super) compare: Vec<Text>,
    pub(super) fit_body: Option<bool>,
    #[serde(default)]
    pub(super) body: Table<Spanned<Value>>,
    #[serde(default)]
    pub(super) features: Table<Text>,
    #[serde(default)]
    pub(super) recording: Vec<RecordingTable>,
    #[serde(default, rename = "type")]
    pub(super) types: Table<TypeTable>,
    #[serde(default)]
    pub(super) hla: HlaTable,
    #[serde(default)]
    pub(super) induce: MethodTable,
    #[serde(default)]
    pub(super) thesis: MethodTable,
    pub(super) practice: Option<PracticeTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table under [[recording]]")]
pub(super) struct RecordingTable {
    /// One file, or a list of files to merge.
    pub(super) path: Spanned<Value>,
    pub(super) pairs: Option<Texts>,
    pub(super) team: Option<Texts>,
    pub(super) subject: Option<Text>,
    pub(super) route: Option<Text>,
    pub(super) from: Option<Spanned<Value>>,
    pub(super) to: Option<Spanned<Value>>,
    #[serde(default)]
    pub(super) held_out: bool,
    #[serde(default)]
    pub(super) read: ReadOptions,
    #[serde(default)]
    pub(super) stretches: Vec<Spanned<StretchTable>>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as { from = 10, to = 25, label = \"hide\" }"
)]
pub(super) struct StretchTable {
    pub(super) from: Option<Spanned<Value>>,
    pub(super) to: Option<Spanned<Value>>,
    pub(super) label: Option<Text>,
    #[serde(default)]
    pub(super) leave_out: bool,
    #[serde(default)]
    pub(super) entities: Vec<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table under [type.NAME]")]
pub(super) struct TypeTable {
    #[serde(default)]
    pub(super) names: Vec<String>,
    #[serde(default)]
    pub(super) markings: Vec<String>,
    #[serde(default)]
    pub(super) track_types: Vec<String>,
    pub(super) leaves: Option<Texts>,
    pub(super) fit_body: Option<bool>,
    #[serde(default)]
    pub(super) body: Table<Spanned<Value>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of the method's settings")]
pub(super) struct MethodTable {
    pub(super) evaluations: Option<Spanned<u32>>,
    pub(super) epochs: Option<Spanned<u32>>,
    pub(super) population: Option<Spanned<usize>>,
    pub(super) crossover_rate: Option<Spanned<f64>>,
    pub(super) min_nodes: Option<Spanned<usize>>,
    pub(super) max_nodes: Option<Spanned<usize>>,
    #[serde(default)]
    pub(super) mutations: Mutations,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { weight = 1, factor = 0.99 }")]
pub(super) struct MutationTable {
    pub(super) weight: Option<f64>,
    pub(super) factor: Option<f64>,
}
