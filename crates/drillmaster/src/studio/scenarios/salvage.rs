//! As much of a faulty scenario as can still be shown.

use drillmaster_sim::{Files, Scenario};
use serde_json::{Value, json};

use super::layout::{Layout, Step};
use super::writing::lines;

/// What a map does not show.
const UNSEEN: [&str; 7] = ["phase", "on_call", "event", "end", "measure", "record", "name"];
const BEHAVIOR_KEYS: [&str; 5] = ["behavior", "entry", "arguments", "target", "vary"];
/// Faults that are left out one by one. After these, each takes its whole section along.
const MOST_SMALL_CUTS: usize = 20;

/// Leaves out whatever the reader refuses, until it takes the rest.
pub(super) fn salvage(mut data: Value, files: &dyn Files) -> Scenario {
    for key in UNSEEN {
        cut(&mut data, &[key.into()]);
    }
    (data["scenario"], data["duration"]) = (json!(1), json!("1 s"));
    for attempt in 0.. {
        let text = lines(&data);
        let error = match Scenario::parse("", &text, files) {
            Ok(scenario) => return scenario,
            Err(error) => error,
        };
        if attempt == 0 {
            drop_behaviors(&mut data);
            continue;
        }
        let place = error.diagnostic().zip(Layout::parse(&text).ok());
        let mut path = place.map_or(Vec::new(), |(it, layout)| layout.path_at(it.span.start));
        // At most one key of one entity, place or feature.
        let depth = if path.first() == Some(&"terrain".into()) { 4 } else { 3 };
        path.truncate(if attempt > MOST_SMALL_CUTS { 1 } else { depth });
        let is_header = ["scenario", "duration"].iter().any(|&it| path.first() == Some(&it.into()));
        let is_cut = !is_header && cut(&mut data, &path)
            || ["types", "forces", "entity"].iter().any(|&it| cut(&mut data, &[it.into()]));
        if !is_cut {
            break;
        }
    }
    let nothing: &[(&str, &str)] = &[];
    Scenario::parse("", "scenario = 1\nduration = \"1 s\"", &nothing).expect("this is a scenario")
}

fn drop_behaviors(data: &mut Value) {
    cut(data, &["assign".into()]);
    cut(data, &["step".into()]);
    for entity in data.get_mut("entity").and_then(Value::as_array_mut).into_iter().flatten() {
        for key in BEHAVIOR_KEYS {
            cut(entity, &[key.into()]);
        }
    }
}

/// Whether there was something to remove.
pub(super) fn cut(data: &mut Value, path: &[Step]) -> bool {
    match (path, data) {
        ([Step::Key(key)], Value::Object(table)) => table.shift_remove(key).is_some(),
        (&[Step::Index(index)], Value::Array(items)) if index < items.len() => {
            items.remove(index);
            true
        }
        ([Step::Key(key), rest @ ..], data) => data.get_mut(key).is_some_and(|it| cut(it, rest)),
        ([Step::Index(at), rest @ ..], data) => data.get_mut(at).is_some_and(|it| cut(it, rest)),
        ([], _) => false,
    }
}
