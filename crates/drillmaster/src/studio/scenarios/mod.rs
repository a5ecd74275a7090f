//! The `scenarios` service: it describes a scenario's text, and edits it.

mod describing;
mod editing;
mod layout;
mod library;
mod project;
mod renaming;
mod salvage;
mod shapes;
#[cfg(test)]
mod tests;
mod writing;

use std::collections::BTreeMap;

use drillmaster_studio::{Folder, Refusal, Service, answer};
use serde::Deserialize;
use serde_json::{Value, json};

use self::describing::describe;
use self::editing::{Edit, apply};
use self::layout::Layout;
use self::library::Library;
use self::project::Project;
use self::renaming::Renaming;

/// Bytes. Each edit reads the whole text again.
const LARGEST_TEXT: usize = 2 << 20;

pub(super) struct Scenarios(pub(super) Folder);

#[derive(Deserialize)]
struct Request {
    path: String,
    text: String,
    /// Texts that go before those on disk, by path.
    #[serde(default)]
    unsaved: BTreeMap<String, String>,
    /// The behavior files to offer, named from the scenario's folder.
    #[serde(default)]
    behaviors: Vec<String>,
    /// Made in order, and all or none.
    #[serde(default)]
    edits: Vec<Edit>,
    /// Made after the edits.
    renaming: Option<Renaming>,
}

impl Service for Scenarios {
    fn call(&self, method: &str, request: Value) -> Result<Value, Refusal> {
        match method {
            "describe" => answer(request, |request| self.describe(request)),
            "standard" => Ok(include_str!("standard.drill").into()),
            _ => Err(Refusal::unknown(method)),
        }
    }
}

impl Scenarios {
    /// The text after any edits, and what it says.
    fn describe(&self, request: Request) -> Result<Value, Refusal> {
        let Request { path, mut text, unsaved, behaviors, edits, renaming } = request;
        self.0.resolve(&path)?;
        if text.len() > LARGEST_TEXT {
            let size = LARGEST_TEXT >> 20;
            return Err(Refusal::input(format!("{path} is over {size} MB; edit it as text")));
        }
        let project = Project::new(&path, &unsaved);
        let library = Library::read(&behaviors, &project);
        let apply_all = |text: String, edits: &[Edit]| {
            edits.iter().try_fold(text, |text, edit| apply(&text, edit)).map_err(Refusal::input)
        };
        text = apply_all(text, &edits)?;
        if let Some(renaming) = renaming {
            let edits = Layout::parse(&text).and_then(|it| renaming.edits(&it.data, &library));
            text = apply_all(text, &edits.map_err(Refusal::input)?)?;
        }
        let mut description = describe(&path, &text, &project, &library);
        description["text"] = json!(text);
        Ok(description)
    }
}
