use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::layout::{Layout, Step, children, joined, value_at};
use super::*;

fn edited(text: &str, edit: Value) -> String {
    apply(text, &serde_json::from_value(edit).unwrap()).unwrap()
}

fn data(text: &str) -> Value {
    Layout::parse(text).unwrap().data
}

fn set(path: Value, value: Value) -> Value {
    json!({ "op": "set", "path": path, "value": value })
}

fn remove(path: Value) -> Value {
    json!({ "op": "remove", "path": path })
}

fn insert(path: Value, index: Option<usize>, value: Value) -> Value {
    json!({ "op": "insert", "path": path, "index": index, "value": value })
}

/// Each scenario of the examples, after its path.
fn examples() -> Vec<(String, String)> {
    let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples"));
    let files = folders.unwrap().flatten().flat_map(|it| fs::read_dir(it.path())).flatten();
    let texts = files.flatten().filter_map(|file| {
        Some((file.path().to_str()?.to_owned(), fs::read_to_string(file.path()).ok()?))
    });
    let mut found: Vec<_> =
        texts.filter(|it| it.0.ends_with(".toml") && it.1.contains("scenario = 1")).collect();
    found.sort();
    assert!(found.len() > 15);
    found
}

fn example(name: &str) -> (String, String) {
    examples().into_iter().find(|it| it.0.ends_with(name)).unwrap()
}

fn described(path: &str, text: &str, unsaved: &[(&str, &str)]) -> Value {
    let unsaved = unsaved.iter().map(|it| (it.0.to_owned(), it.1.to_owned())).collect();
    let project = Project::new(path, &unsaved);
    describe(path, text, &project, &Library::read(&[], &project))
}

#[test]
fn an_edit_changes_its_own_bytes_in_the_manner_of_its_neighbors() {
    #[rustfmt::skip]
    let cases = [
        ("a  =  1.0 # why\n", set(json!(["a"]), json!(2)), "a  =  2 # why\n"),
        ("a = 1.0\n", set(json!(["a"]), json!(1)), "a = 1.0\n"),
        ("a = 1\n\n[t]\n", set(json!(["b"]), json!("x\"")), "a = 1\nb = \"x\\\"\"\n\n[t]\n"),
        ("a = 1", set(json!(["area", "a b"]), json!({"c": 1})), "a = 1\n\n[area.\"a b\"]\nc = 1\n"),
        ("[u.a]\n[v]\n", set(json!(["u", "b"]), json!({})), "[u.a]\n\n[u.b]\n[v]\n"),
        ("[u]\n  a = {}\n", set(json!(["u", "b"]), json!({})), "[u]\n  a = {}\n  b = {}\n"),
        ("a.x = 1\nb.x = 1\na.y = 1\n", set(json!(["b", "y"]), json!(2)), "a.x = 1\nb.x = 1\nb.y = 2\na.y = 1\n"),
        ("a = { b.c = 1 }\n", set(json!(["a", "b", "d"]), json!(2)), "a = { b.c = 1, b.d = 2 }\n"),
        ("[[e]]\nn = 1\n", set(json!(["e", 0, "x", "y"]), json!(2)), "[[e]]\nn = 1\nx = { y = 2 }\n"),
        ("[t.a]\n", set(json!(["t", "b"]), json!(1)), "[t.a]\n\n[t]\nb = 1\n"),
        ("p = [\n  [0, 0], # gate\n  [1, 1]\n]\n", set(json!(["p"]), json!([[5, 0], [1, 1]])), "p = [\n  [5, 0], # gate\n  [1, 1]\n]\n"),
        ("p = [\n  1 # one\n]\n", insert(json!(["p"]), None, json!(2)), "p = [\n  1, # one\n  2\n]\n"),
        ("p = [1, 3]\n", insert(json!(["p"]), Some(1), json!(2)), "p = [1, 2, 3]\n"),
        ("[[e]]\nn = 1\n\n[end]\n", insert(json!(["e"]), None, json!({"n": 2})), "[[e]]\nn = 1\n\n[[e]]\nn = 2\n\n[end]\n"),
        ("a = 1\n\n# All\n\n# One\n[[e]]\nn = 1\n\n# Two\n[[e]]\n", remove(json!(["e", 0])), "a = 1\n\n# All\n\n# Two\n[[e]]\n"),
        ("a = { b = 1, c = 2 }\n", remove(json!(["a", "c"])), "a = { b = 1 }\n"),
        ("a = { b.x = 1, c = 2, b.y = 3 }\n", remove(json!(["a", "b"])), "a = { c = 2 }\n"),
        ("a = '''\n# text'''\nb = 1\n", remove(json!(["b"])), "a = '''\n# text'''\n"),
        ("[[p]]\ntasks.a = 1\n", remove(json!(["p", 0, "tasks", "a"])), "[[p]]\ntasks = {}\n"),
        ("[r]\n'a.b'.x = 1\n'a.b' .y = 2\n", json!({"op": "rename", "path": ["r", "a.b"], "to": "c"}), "[r]\nc.x = 1\nc .y = 2\n"),
        ("a = 1\n# x\n[[p]]\nn = 1\n\n[[p]]\nn = 2", json!({"op": "swap", "path": ["p", 0], "with": 1}), "a = 1\n[[p]]\nn = 2\n\n# x\n[[p]]\nn = 1"),
    ];
    for (before, edit, after) in cases {
        assert_eq!(edited(before, edit.clone()), after, "{edit}");
        if before.ends_with('\n') && !before.contains("'''") {
            let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
            assert_eq!(edited(&windows(before), edit.clone()), windows(after), "{edit}");
        }
    }
}

fn paths(value: &Value, path: Vec<Step>, found: &mut Vec<Vec<Step>>) {
    for (step, child) in children(value) {
        found.push(joined(&path, step.clone()));
        paths(child, joined(&path, step), found);
    }
}

#[test]
fn edits_all_over_the_examples_can_be_taken_back_to_the_byte() {
    for (number, (name, text)) in examples().into_iter().enumerate() {
        let (before, mut all) = (data(&text), Vec::new());
        paths(&before, Vec::new(), &mut all);
        for path in all.into_iter().skip(number % 7).step_by(7) {
            let old = value_at(&before, &path).unwrap();
            let (new, change, back) = match old {
                Value::Object(_) => {
                    let new = joined(&path, "new key");
                    (new.clone(), set(json!(new), json!({"n": 7})), remove(json!(new)))
                }
                Value::Array(items) if !items.is_empty() => {
                    let new = joined(&path, Step::Index(items.len()));
                    (new.clone(), insert(json!(path), None, json!({"n": 7})), remove(json!(new)))
                }
                _ => {
                    (path.clone(), set(json!(path), json!({"n": 7})), set(json!(path), old.clone()))
                }
            };
            let changed = edited(&text, change);
            assert_eq!(value_at(&data(&changed), &new), Some(&json!({"n": 7})), "{name} {path:?}");
            assert_eq!(edited(&changed, back), text, "{name} {path:?}");
        }
    }
}

#[test]
fn removing_anything_from_an_example_removes_nothing_else() {
    for (name, text) in ["hill.toml", "rescue.toml", "force.toml"].map(example) {
        let (before, mut all) = (data(&text), Vec::new());
        paths(&before, Vec::new(), &mut all);
        for path in all.into_iter().filter(|it| it.len() > 2).step_by(5) {
            let mut expected = before.clone();
            assert!(salvage::cut(&mut expected, &path));
            assert_eq!(data(&edited(&text, remove(json!(path)))), expected, "{name} {path:?}");
        }
    }
}

#[test]
fn a_new_name_is_used_wherever_the_old_one_was() {
    let (path, text) = example("hill.toml");
    let unsaved = BTreeMap::new();
    let library = Library::read(&["attack.drill".to_owned()], &Project::new(&path, &unsaved));
    let rename = |text: String, (kind, from, to): (&str, &str, &str)| {
        let renaming: Renaming =
            serde_json::from_value(json!({ "kind": kind, "from": from, "to": to })).unwrap();
        let edits = renaming.edits(&data(&text), &library)?;
        edits.iter().try_fold(text, |text, edit| apply(&text, edit))
    };
    let names = [
        ("unit", "second", "2nd \"B\""),
        ("area", "post", "summit"),
        ("route", "left_lane", "lane 1"),
        ("side", "red", "opfor"),
        ("entity", "HQ", "Staff"),
    ];
    let renamed = names.into_iter().try_fold(text.clone(), rename).unwrap();
    assert_eq!(described(&path, &renamed, &[])["problem"], Value::Null);
    assert!(renamed.contains("seize(summit)") && renamed.contains("the second is shelled"));
    let back = names.map(|(kind, from, to)| (kind, to, from));
    assert_eq!(back.into_iter().try_fold(renamed, rename).unwrap(), text);
    for taken in [("unit", "first", "second"), ("entity", "A", "B")] {
        assert!(rename(text.clone(), taken).unwrap_err().contains("is taken"));
    }
}

#[test]
fn a_faulty_scenario_is_still_shown_and_its_fault_has_a_place() {
    let (path, text) = example("rescue.toml");
    let whole = described(&path, &text, &[]);
    assert_eq!(whole["entities"].as_array().unwrap().len(), 8);
    for (right, wrong, place) in [
        ("\"flanker\"", "\"cook\"", json!(["entity", 1, "arguments", "role"])),
        ("type = \"hostage\"", "type = \"goat\"", json!(["entity", 6, "type"])),
        ("height = \"3 m\"", "height = 3", json!(["terrain", "building", 2, "height"])),
        ("alive(rescuers)", "alive(nobody)", json!(["end", "rescuers defeated"])),
        ("duration = \"8 min\"", "", json!([])),
    ] {
        let faulty = described(&path, &text.replace(right, wrong), &[]);
        assert_eq!(faulty["problem"]["path"], place);
        assert_eq!(faulty["entities"].as_array().unwrap().len(), 8, "{wrong}");
        assert_eq!(faulty["scene"]["routes"], whole["scene"]["routes"]);
    }
    assert_eq!(described(&path, "scenario = [", &[])["isReadable"], false);
}

#[test]
fn unsaved_behaviors_count_and_the_standard_ones_all_compile() {
    let standard = include_str!("standard.drill");
    let text = |entry: &str| {
        format!(
            "scenario = 1\nduration = \"1 s\"\nroute.route.points = [[0, 0]]\n\
             area.area.corners = [[0, 0], [9, 9]]\nunit.u = {{}}\n\
             entity = [{{ name = \"target\", unit = \"u\", position = [0, 0], \
             behavior = \"../s.drill\", entry = \"{entry}\" }}]\n\
             phase = [{{ name = \"p\", tasks.u = [\"move(area)\", \"march(route)\", \
             \"attack(area)\", \"defend(area)\"] }}]"
        )
    };
    for entry in ["member", "sentry", "patrol", "follower", "roam"] {
        let description = described("a/b.toml", &text(entry), &[("s.drill", standard)]);
        assert_eq!(description["problem"], Value::Null, "{entry}");
    }
    let broken = described("a/b.toml", &text("member"), &[("s.drill", "drill 1 tree {")]);
    assert_eq!(broken["problem"]["isElsewhere"], true);
    assert_eq!(broken["entities"][0]["name"], "target");
}
