//! Values as TOML text, in the style of the examples.

use serde_json::Value;

use super::layout::Step;

/// Characters beyond which a list that is a key's whole value gets a line for each item.
const LONGEST_LIST: usize = 80;

pub(super) fn key(name: &str) -> String {
    toml_edit::Key::new(name).to_string()
}

/// `a.b`, without the path's indices.
pub(super) fn dotted(path: &[Step]) -> String {
    let keys = path.iter().filter_map(|step| match step {
        Step::Key(name) => Some(key(name)),
        Step::Index(_) => None,
    });
    keys.collect::<Vec<_>>().join(".")
}

/// On one line.
pub(super) fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Object(table) if table.is_empty() => "{}".to_owned(),
        Value::Object(table) => {
            let entries = table.iter().map(|(name, it)| format!("{} = {}", key(name), inline(it)));
            format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
        }
        // JSON's escapes are TOML's too, but it leaves this control character as it is.
        Value::String(_) => value.to_string().replace('\u{7f}', "\\u007F"),
        Value::Null => "nan".to_owned(),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

/// As the value of a line.
pub(super) fn spread(value: &Value) -> String {
    let text = inline(value);
    match value {
        Value::Array(items) if text.len() > LONGEST_LIST || items.iter().any(Value::is_object) => {
            let lines = items.iter().map(|it| format!("  {},\n", inline(it)));
            format!("[\n{}]", lines.collect::<String>())
        }
        _ => text,
    }
}

/// A line for each entry of a table.
pub(super) fn lines(table: &Value) -> String {
    let entries = table.as_object().into_iter().flatten();
    entries.map(|(name, value)| format!("{} = {}\n", key(name), spread(value))).collect()
}
