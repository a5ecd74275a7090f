//! One version of a behavior as it is drawn: nodes, conditions, and the connectors between them.

use std::collections::BTreeMap;

use super::project::all;
use crate::Fault;
use crate::xml::Element;

/// Connectors that are followed from one node. Chains of conditions can branch and join.
const MOST_CONNECTORS: usize = 2000;

pub(super) struct Diagram<'a> {
    /// The initial one first.
    pub(super) nodes: Vec<&'a Element>,
    conditions: BTreeMap<&'a str, &'a Element>,
    /// By whether they start at a condition, and its id; in the order in which they are tried.
    connectors: BTreeMap<(bool, &'a str), Vec<&'a Element>>,
}

/// One way from a node to another.
pub(super) struct Path<'a> {
    /// The connectors, and the conditions between them.
    pub(super) parts: Vec<&'a Element>,
    /// An index into the nodes.
    pub(super) end: usize,
}

impl Path<'_> {
    pub(super) fn is_direct(&self) -> bool {
        self.parts.len() == 1
    }

    pub(super) fn is_interrupt(&self) -> bool {
        self.parts.iter().any(|part| is_set(part, "interrupt"))
    }
}

pub(super) fn is_set(element: &Element, flag: &str) -> bool {
    ["true", "1"].contains(&element.field(flag))
}

impl<'a> Diagram<'a> {
    pub(super) fn read(poly: &'a Element) -> Self {
        let groups = poly.all("nodes").flat_map(|nodes| &nodes.children);
        let mut nodes: Vec<_> = groups.flat_map(|group| &group.children).collect();
        let initial = poly.all("nodes").next().map(|nodes| nodes.field("initial"));
        if let Some(at) = nodes.iter().position(|node| Some(node.field("id")) == initial) {
            nodes[..=at].rotate_right(1);
        }
        let mut connectors: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for start in poly.all("connectors").flat_map(|it| it.all("start")) {
            let from_here =
                connectors.entry((start.field("type") == "1", start.field("id"))).or_default();
            from_here.extend(all(start, "connector"));
            from_here
                .sort_by_key(|connector| connector.field("priority").parse::<i64>().unwrap_or(0));
        }
        let conditions =
            all(poly, "condition").into_iter().map(|it| (it.field("id"), it)).collect();
        Self { nodes, conditions, connectors }
    }

    /// In the order in which they are tried.
    pub(super) fn paths(&self, node: &'a Element) -> Result<Vec<Path<'a>>, Fault> {
        let from = |key, parts: &[&'a Element]| {
            let connectors = self.connectors.get(&key).into_iter().flatten().rev();
            connectors.map(|&connector| [parts, &[connector]].concat()).collect::<Vec<_>>()
        };
        let (mut waiting, mut paths) = (from((false, node.field("id")), &[]), Vec::new());
        for _ in 0..MOST_CONNECTORS {
            let Some(mut parts) = waiting.pop() else { return Ok(paths) };
            let connector = parts[parts.len() - 1];
            let id = connector.field("endId");
            let loose = || {
                Fault::at(
                    connector.line,
                    format!(
                        "a connector leads to `{id:.20}`, which is not there; remove it in SimBionic"
                    ),
                )
            };
            if connector.field("endType") != "1" {
                let end =
                    self.nodes.iter().position(|node| node.field("id") == id).ok_or_else(loose)?;
                paths.push(Path { parts, end });
                continue;
            }
            let condition = *self.conditions.get(id).ok_or_else(loose)?;
            if parts.iter().any(|part| std::ptr::eq(*part, condition)) {
                return Err(Fault::at(
                    condition.line,
                    "conditions lead to each other in a circle; put a node between them",
                ));
            }
            parts.push(condition);
            waiting.extend(from((true, id), &parts));
        }
        let message = format!(
            "the chains of conditions after a node have more than {MOST_CONNECTORS} connectors; put a node among them"
        );
        Err(Fault::at(node.line, message))
    }
}
