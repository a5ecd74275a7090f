//! Behaviors from and to the files of other tools: BehaviorTree.CPP in and out, SimBionic in, and
//! DOT and Mermaid out. It works on text, and reads no file itself.

mod btcpp;
mod graph;
mod names;
mod simbionic;
mod text;
mod xml;

use std::path::Path;

use drillmaster_behavior::Vocabulary;

pub use btcpp::to_btcpp;
pub use graph::{to_dot, to_mermaid};

/// A file in another language.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Translation {
    /// Its text.
    pub text: String,
    /// Where it does not do exactly what its source did.
    pub notes: Vec<String>,
}

/// Why a file cannot be translated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// From 1, if the cause has a place.
    pub line: Option<usize>,
    /// The cause and the fix.
    pub message: String,
}

impl Fault {
    fn at(line: usize, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }
}

/// Gives the text of a file that another includes, by its path from the first file's folder.
pub type Includes<'a> = &'a dyn Fn(&Path) -> Result<String, String>;

/// The `.drill` text for the XML of BehaviorTree.CPP or of a SimBionic project.
pub fn from_xml(
    text: &str,
    includes: Includes<'_>,
    vocabulary: &Vocabulary,
) -> Result<Translation, Fault> {
    let root = xml::Element::parse(text)?;
    match root.name.as_str() {
        "root" => btcpp::import(root, includes, vocabulary),
        "project" => simbionic::import(&root),
        other => Err(Fault::at(
            root.line,
            format!(
                "its first element is <{other:.40}>, but BehaviorTree.CPP's files start with <root>, and SimBionic's with <project>"
            ),
        )),
    }
}
