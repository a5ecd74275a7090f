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
use serde_json::Value;

use self::catalog::Catalog;
use self::model::Model;
use self::operations::{Operation, Path};
use self::outline::Outline;
use crate::{Refusal, Service, answer};

/// Reads and edits `.drill` text for a vocabulary.
pub struct Behaviors {
    vocabulary: Vocabulary,
    diagnose: fn(&Source, &Vocabulary) -> Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct Request {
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
    /// `diagnose` gives all the errors and warnings of a file, those of its syntax too.
    pub fn new(
        vocabulary: Vocabulary,
        diagnose: fn(&Source, &Vocabulary) -> Vec<Diagnostic>,
    ) -> Self {
        Self { vocabulary, diagnose }
    }

    fn edit(&self, Request { text, operations }: Request) -> Result<Value, Refusal> {
        let source = Source::parse("behavior", text);
        let (mut outline, mut paths) = (Outline::of(source.clone()), Vec::new());
        for operation in &operations {
            let before = outline.map_err(|error| {
                Refusal::input(format!("mend the text first: {}", error.message))
            })?;
            let (edited, path) =
                before.apply(operation, &self.vocabulary).map_err(Refusal::input)?;
            outline = Ok(edited);
            paths.push(path);
        }
        let outline = outline.as_ref().ok();
        let source = outline.map_or(&source, |outline| &outline.source);
        let diagnostics = (self.diagnose)(source, &self.vocabulary);
        let model = Model::new(source, outline, diagnostics, &self.vocabulary);
        serde_json::to_value(Response { text: source.text(), paths, model })
            .map_err(Refusal::failure)
    }
}

impl Service for Behaviors {
    fn call(&self, method: &str, request: Value) -> Result<Value, Refusal> {
        match method {
            "catalog" => answer(request, |_: Value| Ok(Catalog::of(&self.vocabulary))),
            "edit" => {
                let request = serde_json::from_value(request).map_err(|error| {
                    Refusal::input(format!("the request is not understood: {error}"))
                })?;
                self.edit(request)
            }
            _ => Err(Refusal::unknown(method)),
        }
    }
}
