//! The `<TreeNodesModel>`, without which Groot does not know a node that is not built in.

use std::collections::BTreeMap;

use drillmaster_behavior::{Dimension, Type};

use super::words::{Port, Words};
use super::{KINDS, kind_of, ports_of};
use crate::xml::Element;

/// The nodes of BehaviorTree.CPP 4.
pub(super) const BUILT_IN: &str = "AlwaysFailure AlwaysSuccess AsyncFallback AsyncSequence Delay Fallback \
    ForceFailure ForceSuccess IfThenElse Inverter KeepRunningUntilFailure LoopBool LoopDouble LoopInt \
    LoopString Parallel ParallelAll Precondition ReactiveFallback ReactiveSequence Repeat \
    RetryUntilSuccessful RunOnce Script ScriptCondition Sequence SequenceWithMemory SetBlackboard \
    SkipUnlessUpdated Sleep SubTree Switch2 Switch3 Switch4 Switch5 Switch6 Timeout TryCatch \
    UnsetBlackboard WaitValueUpdate WasEntryUpdated WhileDoElse";

pub(super) fn is_built_in(kind: &str) -> bool {
    BUILT_IN.split_whitespace().any(|built_in| built_in == kind)
}

/// The model of each node of these trees that is not built in, by its `ID`.
pub(super) fn models_of(trees: &[Element], words: &Words<'_>) -> BTreeMap<String, Element> {
    let mut uses = BTreeMap::new();
    trees.iter().flat_map(|tree| &tree.children).for_each(|root| gather(root, &mut uses));
    uses.into_iter().map(|(id, uses)| (id.to_owned(), model(id, &uses, words))).collect()
}

fn gather<'a>(element: &'a Element, uses: &mut BTreeMap<&'a str, Vec<&'a Element>>) {
    if !is_built_in(kind_of(element)) {
        uses.entry(kind_of(element)).or_default().push(element);
    }
    element.children.iter().for_each(|child| gather(child, uses));
}

/// What a word does not say is inferred from how the node is used.
fn model(id: &str, uses: &[&Element], words: &Words<'_>) -> Element {
    // A tree may have the name of a word that it calls.
    let callee = words.callee(id, if words.ids.contains_key(id) { id } else { "" });
    let stated = uses.iter().map(|it| it.name.as_str()).find(|name| KINDS.contains(name));
    let kind = stated.unwrap_or(match uses.iter().map(|it| it.children.len()).max() {
        Some(2..) => "Control",
        Some(1) => "Decorator",
        _ if id == "Holds" || callee.as_ref().is_some_and(|it| it.is_condition) => "Condition",
        _ => "Action",
    });
    let mut ports: Vec<_> = callee.iter().flat_map(|it| &it.ports).map(declared).collect();
    let mut values: BTreeMap<&str, bool> = BTreeMap::new();
    for (key, value) in uses.iter().flat_map(|it| ports_of(it)) {
        *values.entry(key).or_insert(true) &= value.starts_with('{') && value.ends_with('}');
    }
    values.retain(|key, _| ports.iter().all(|port| port.get("name") != Some(key)));
    // One that only ever has keys of the blackboard may well write to them.
    let direction = |is_always_key| if is_always_key { "inout_port" } else { "input_port" };
    ports.extend(values.into_iter().map(|(key, it)| Element::new(direction(it)).with("name", key)));
    Element::new(kind).with("ID", id).around(ports)
}

fn declared(port: &Port) -> Element {
    let (ty, text) = match &port.ty {
        Type::Number(Dimension::NONE) => ("double", String::new()),
        Type::Number(_) => ("double", format!("in {}", port.ty)),
        Type::Bool => ("bool", String::new()),
        other => ("std::string", other.describe()),
    };
    let element =
        Element { text, ..Element::new("input_port") }.with("name", port.key()).with("type", ty);
    match &port.default {
        Some(default) => element.with("default", port.write(default)),
        None => element,
    }
}
