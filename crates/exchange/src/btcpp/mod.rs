//! The XML of BehaviorTree.CPP version 4, which Groot edits.
//!
//! Nothing is to be lost either way. What a `.drill` node cannot say of its element stands above it
//! as `# xml: <TAG/>`, and is used again for as long as it still translates to that node. What a
//! behavior tree cannot say of a `.drill` file goes into one XML comment.

mod document;
mod export;
mod import;
mod models;
mod reading;
mod words;
mod writing;

pub use export::to_btcpp;
pub(crate) use import::import;

use crate::xml::Element;

/// What starts a `.drill` comment that holds XML.
const KEPT: &str = "xml: ";
/// What starts the XML comment that holds `.drill` text.
const CARRIED: &str = "Drillmaster keeps the rest of the file here.";

/// The elements that name their node in `ID`.
const KINDS: [&str; 4] = ["Action", "Condition", "Control", "Decorator"];

/// Attributes with scripts that run around a node, and change what it does.
const SCRIPTS: [&str; 8] = [
    "_skipIf",
    "_failureIf",
    "_successIf",
    "_while",
    "_onSuccess",
    "_onFailure",
    "_post",
    "_onHalted",
];

/// The type of an element's node.
fn kind_of(element: &Element) -> &str {
    element.get("ID").filter(|_| KINDS.contains(&element.name.as_str())).unwrap_or(&element.name)
}

/// Its attributes that are ports.
fn ports_of(element: &Element) -> impl Iterator<Item = (&str, &str)> {
    let all = element.attributes.iter().map(|(key, value)| (key.as_str(), value.as_str()));
    all.filter(|(key, _)| key.starts_with(char::is_alphabetic) && !["name", "ID"].contains(key))
}
