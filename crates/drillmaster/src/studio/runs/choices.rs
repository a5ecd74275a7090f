//! What an entity can be told to do, for the page's forms.

use std::collections::BTreeMap;

use drillmaster_behavior::ast::{Parameter, Tree};
use drillmaster_behavior::{Source, Type};
use drillmaster_studio::Refusal;
use serde::Deserialize;
use serde_json::{Value, json};

use super::live::Live;
use super::sources::present_text;

#[derive(Deserialize)]
pub(super) struct Request {
    /// The behavior file whose entries are wanted.
    file: Option<String>,
}

/// The names of the scenario's things by kind, and the behaviors and missions of a file.
pub(super) fn choices(live: &Live, Request { file }: Request) -> Result<Value, Refusal> {
    let scenario = live.world().scenario();
    let kinds = ["entity", "route", "area", "formation", "message"];
    let things = BTreeMap::from(kinds.map(|kind| (kind, scenario.names_of(kind))));
    let text = file.map(|file| present_text(&file, &live.unsaved)).transpose()?;
    let source = Source::parse("", text.unwrap_or_default());
    let file = source.file();
    let setting = |Parameter { name, ty, default, .. }: &Parameter| {
        let choices = match ty {
            Type::Bool => vec!["true", "false"],
            Type::Choice(names) => names.iter().map(|it| &**it).collect(),
            _ => Vec::new(),
        };
        let default = default.as_ref().map(ToString::to_string);
        json!({ "name": **name, "ty": ty.to_string(), "default": default, "choices": choices })
    };
    // A variable that holds a thing is given the one of its own name, if there is one.
    let is_open = |it: &&Parameter| {
        let Type::Handle(kind) = &it.ty else { return false };
        let has_namesake = scenario.names_of(kind).contains(&&*it.name);
        it.default.is_none() && !has_namesake && !matches!(&**kind, "entity" | "message")
    };
    let variables = || file.blackboards().flat_map(|it| &it.variables).filter(is_open);
    let is_first_version =
        |tree: &&Tree| file.tree(&tree.name).is_some_and(|it| it.span == tree.span);
    let entries = file.trees().filter(is_first_version).map(|tree| {
        let plain = if tree.is_network() { "network" } else { "tree" };
        let descriptors = file.descriptors().map(|it| &it.variable);
        let settings = tree.parameters.iter().chain(variables()).chain(descriptors).map(setting);
        json!({
            "name": *tree.name,
            "kind": tree.task_kind().map_or(plain, |kind| kind.keyword()),
            "settings": Value::from_iter(settings),
        })
    });
    Ok(json!({ "things": things, "entries": Value::from_iter(entries) }))
}
