//! The service behind the behavior editor. It keeps nothing: the page sends a text, perhaps with
//! operations, and gets back the edited text and a model of it to draw.

mod catalog;
mod choices;
mod formula;
mod head;
mod lines;
mod model;
mod operations;
mod outline;
mod patch;
mod placing;
mod renaming;
mod shape;
#[cfg(test)]
mod tests;
mod updating;

use drillmaster_behavior::{Diagnostic, Source, Vocabulary};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::catalog::Catalog;
use self::model::Model;
use self::operations::{Operation, Path};
use self::outline::Outline;
use crate::{Refusal, Service, answer};

/// Reads and edits `.drill` text for a vocabulary.
pub struct Behaviors {
    vocabulary: fn(&[String]) -> Vocabulary,
    diagnose: fn(&Source, &Vocabulary) -> Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct Words {
    /// Files that may add words to the vocabulary.
    #[serde(default)]
    mappings: Vec<String>,
}

#[derive(Deserialize)]
struct Request {
    #[serde(flatten)]
    words: Words,
    text: String,
    /// Each sees the paths as those before it have left them. If one fails, none is applied.
    #[serde(default)]
    operations: Vec<Operation>,
}

#[derive(Serialize)]
struct Response<'a> {
    text: &'a str,
    /// For each operation, the path of what it edited.
    paths: Vec<Path>,
    #[serde(flatten)]
    model: Model<'a>,
}

impl Behaviors {
    /// `vocabulary` gives the words, with those of any mappings among some files of the folder.
    /// `diagnose` gives all the errors and warnings of a file, those of its syntax too.
    pub fn new(
        vocabulary: fn(&[String]) -> Vocabulary,
        diagnose: fn(&Source, &Vocabulary) -> Vec<Diagnostic>,
    ) -> Self {
        Self { vocabulary, diagnose }
    }

    fn edit(&self, Request { words, text, operations }: Request) -> Result<Value, Refusal> {
        let vocabulary = &(self.vocabulary)(&words.mappings);
        let source = Source::parse("behavior", text);
        let (mut outline, mut paths) = (Outline::of(source.clone()), Vec::new());
        for operation in &operations {
            let before = outline.map_err(|error| {
                Refusal::input(format!("mend the text first: {}", error.message))
            })?;
            let (edited, path) = before.apply(operation, vocabulary).map_err(Refusal::input)?;
            outline = Ok(edited);
            paths.push(path);
        }
        let outline = outline.as_ref().ok();
        let source = outline.map_or(&source, |outline| &outline.source);
        let diagnostics = (self.diagnose)(source, vocabulary);
        let model = Model::new(source, outline, diagnostics, vocabulary);
        serde_json::to_value(Response { text: source.text(), paths, model })
            .map_err(Refusal::failure)
    }
}

impl Service for Behaviors {
    fn call(&self, method: &str, request: Value) -> Result<Value, Refusal> {
        match method {
            "catalog" => answer(request, |Words { mappings }| {
                Ok(json!(Catalog::of(&(self.vocabulary)(&mappings))))
            }),
            "edit" => answer(request, |request| self.edit(request)),
            _ => Err(Refusal::unknown(method)),
        }
    }
}
