mod cases;
mod properties;

use std::sync::LazyLock;

use drillmaster_behavior::{Vocabulary, check};
use serde_json::{Value, json};

use super::Behaviors;
use crate::Service;

static WORDS: LazyLock<Vocabulary> = LazyLock::new(drillmaster_sim::vocabulary);
static SERVICE: LazyLock<Behaviors> = LazyLock::new(|| {
    Behaviors::new(
        |_| WORDS.clone(),
        |source, vocabulary| match source.has_errors() {
            true => source.diagnostics().to_vec(),
            false => check(source.file(), vocabulary),
        },
    )
});

fn edit(text: &str, operations: Value) -> Result<Value, String> {
    let request = json!({ "text": text, "operations": operations });
    SERVICE.call("edit", request).map_err(|refusal| refusal.message)
}

fn read(text: &str) -> Value {
    edit(text, json!([])).unwrap()
}

#[track_caller]
fn edited(text: &str, operation: Value) -> String {
    match edit(text, json!([operation])) {
        Ok(answer) => answer["text"].as_str().unwrap().into(),
        Err(message) => panic!("{operation} was refused: {message}\n{text}"),
    }
}

/// The head of the part at `path` in this text.
fn head(text: &str, path: &[usize]) -> Value {
    let model = read(text);
    let item = &model["items"][path[0]];
    path[1..].iter().fold(item, |part, &index| &part["children"][index])["head"].clone()
}

fn leaf(text: &str) -> Value {
    head(&format!("drill 1 tree t {{ {text} }}"), &[0, 0])
}
