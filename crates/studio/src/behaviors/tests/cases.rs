//! Each case is a text, an operation and the exact text that results.

use serde_json::{Value, json};

use super::{edit, edited, head, leaf, read};

#[track_caller]
fn check(before: &str, operation: Value, after: &str) {
    for (start, newline) in
        [("drill 1\n\n", "\n"), ("\u{feff}drill 1\n\n", "\r\n"), ("drill 1\n\n", "\r")]
    {
        let file = |body: &str| format!("{start}{body}\n").replace('\n', newline);
        assert_eq!(edited(&file(before), operation.clone()), file(after));
    }
}

/// Gives the part at `path` the head that it has in `after`.
#[track_caller]
fn update(before: &str, path: &[usize], after: &str) {
    let head = head(&format!("drill 1 {after}"), path);
    check(before, json!({ "op": "update", "path": path, "head": head }), after);
}

fn insert(parent: &[usize], index: usize, head: Value) -> Value {
    json!({ "op": "insert", "place": { "parent": parent, "index": index }, "draft": { "head": head } })
}

#[test]
fn a_changed_head_keeps_its_spelling_spacing_and_comments() {
    update("tree t { (speed>0.50m/s) or  (x) }", &[0, 0], "tree t { (speed>2m/s) or  (x) }");
    update("gauge g { raise(.10/s, when: a) }", &[0, 0], "gauge g { raise(.10/s, when: a and b) }");
    update("tree t(v: km/h = 3 kn) {}", &[0], "tree t(v: km/h = 4 kn) {}");
    update("feature f = a and  # why\n  b", &[0], "feature f = a and  # why\n  not b");
    update("feature f = ramp(x,5,7)", &[0], "feature f = ramp(x,7,9)");
    update("feature f = a and  # why\n  b", &[0], "# why\nfeature f = a");
    update("tree t { wait(5 s) }", &[0, 0], "tree t { wait }");
    update("tree t { x > 5 m }", &[0, 0], "tree t { x > 5% }");
}

#[test]
fn new_parts_take_the_layout_of_their_place() {
    check("tree t { a  b }", insert(&[0], 1, leaf("c")), "tree t { a  c  b }");
    check("tree t {}", insert(&[0], 0, leaf("c")), "tree t {\n  c\n}");
    check(
        "tree t {\n\ta  # one\n\t# two\n\tb\n}",
        insert(&[0], 1, leaf("c")),
        "tree t {\n\ta  # one\n\tc\n\t# two\n\tb\n}",
    );
    check(
        "tree t { repeat {}  b }",
        insert(&[0, 0], 0, leaf("c")),
        "tree t {\n  repeat {\n    c\n  }\n  b\n}",
    );
    let value = json!({ "kind": "value", "name": "c" });
    check("descriptor d { a  b }", insert(&[0, 1], 0, value), "descriptor d { a  b { c } }");
    let state = json!({ "kind": "gauge", "name": "g" });
    check("# t\ntree t {}", insert(&[], 0, state.clone()), "gauge g {}\n\n# t\ntree t {}");
    check("tree t {}", insert(&[], 1, state), "tree t {}\n\ngauge g {}");
}

#[test]
fn neighbors_that_would_run_together_get_a_line_each() {
    check("tree t { a  b }", insert(&[0], 1, leaf("-x < 1")), "tree t {\n  a\n  -x < 1\n  b\n}");
    let remove = json!({ "op": "remove", "paths": [[0, 1]] });
    check("tree t { x > 5  a  s }", remove, "tree t {\n  x > 5\n  s\n}");
}

#[test]
fn a_part_moves_with_its_comments() {
    check(
        "tree t {\n  # why\n  a  # how\n  repeat { b }\n}",
        json!({ "op": "move", "path": [0, 0], "place": { "parent": [0, 1], "index": 1 } }),
        "tree t {\n  repeat {\n    b\n    # why\n    a  # how\n  }\n}",
    );
}

#[test]
fn a_state_takes_its_transitions_along() {
    check(
        "network n {\n  when x goto b\n  state a { goto b  when y fail }\n\n  state b {}\n}",
        json!({ "op": "remove", "paths": [[0, 2]] }),
        "network n {\n  state a { when y fail }\n\n}",
    );
}

#[test]
fn a_new_name_reaches_its_uses_and_no_others() {
    let rename = |template: &str, path: &[usize]| {
        update(&template.replace('$', "old"), path, &template.replace('$', "new"));
    };
    rename("network n { state $ { network { state old { goto old } } goto $ } }", &[0, 0]);
    rename("tree t { $  set d = old }  tree $ { old }  tree $ for d: old {}", &[1]);
    rename("gauge $ {}  descriptor d { old }  tree t { d == old  set d = old  $ > 0 }", &[0]);
    rename("task $ { old }  mission m { uses $  old(foe)  $ }", &[0]);
    rename("blackboard { $: m }  tree t { set $ = $ }  tree u(old: m) { old > 1 m }", &[0, 0]);
    rename("feature $ = 1  model m: number { ($) + 1 }  tree t { x is old  $ > 0 }", &[0]);
    rename("tree t($: m) { wait($) }  tree u { t($: old) }  individual \"a\" { $ = 1 m }", &[0]);
    rename("descriptor d = $ { $ }  tree t for d: $ { d == $  e == old  set d = $ }", &[0, 0]);
    rename("descriptor $ { a }  tree t for $: a {}  individual \"x\" { $ = a }", &[0]);
    rename("fuzzy f = x { $ = ramp(0, 1) }  tree t { f is $  g is old }", &[0, 0]);
}

#[test]
fn versions_keep_the_same_parameters() {
    update("tree t {}  tree t for d: a {}", &[0], "tree t(x: m) {}  tree t(x: m) for d: a {}");
}

#[test]
fn pasted_text_goes_where_it_fits_and_gets_free_names() {
    let places = json!([{ "parent": [0, 0], "index": 0 }, { "parent": [0], "index": 1 }]);
    check(
        "network n {\n  state a {}\n}",
        json!({ "op": "paste", "places": places, "text": "      # why\r\n      state a {\r\n        wait\r\n      }\r\n" }),
        "network n {\n  state a {}\n  # why\n  state a_2 {\n    wait\n  }\n}",
    );
}

#[test]
fn notes_and_marks_are_added_and_removed() {
    let note = |text: &str| json!({ "op": "note", "path": [0, 0], "text": text });
    check("tree t { a }", note("one\n} two"), "tree t {\n  # one\n  # } two\n  a\n}");
    check("tree t {\n  //one\n  # two\n  a\n}", note("one"), "tree t {\n  //one\n  a\n}");
    let mark = |on: bool| json!({ "op": "mark", "path": [0, 0], "name": "locked", "on": on });
    check("tree t { @id(x) a }", mark(true), "tree t { @id(x) @locked a }");
    check("tree t { @locked @id(x) a }", mark(false), "tree t { @id(x) a }");
}

#[test]
fn what_would_change_more_than_was_meant_is_refused() {
    let text = "drill 1 network n { state a { wait }  state b {} }";
    let refusal = |operation: Value| edit(text, json!([operation])).unwrap_err();
    let state = |name: &str| json!({ "op": "update", "path": [0, 0], "head": { "kind": "state", "name": name } });
    assert!(refusal(state("b")).contains("is taken"));
    assert!(refusal(state("c {} state d")).contains("cannot be a name"));
    assert!(refusal(insert(&[0], 0, leaf("wait"))).contains("does not fit"));
    let two =
        json!({ "kind": "leaf", "value": { "kind": "call", "name": "a b", "arguments": [] } });
    assert!(refusal(insert(&[0, 0], 0, two)).contains("does not fit"));
    assert!(refusal(insert(&[0, 7], 0, leaf("wait"))).contains("no longer"));
    let inside = json!({ "op": "move", "path": [0], "place": { "parent": [0, 0], "index": 0 } });
    assert!(refusal(inside).contains("inside itself"));
    let broken = edit("drill 1 tree t {", json!([{ "op": "remove", "paths": [[0]] }]));
    assert!(broken.unwrap_err().contains("mend the text first"));
}

#[test]
fn problems_are_placed_in_the_units_of_the_page() {
    let text = "drill 1 # 😀é\ntree t { wiat }";
    let (problem, units): (_, Vec<_>) = (&read(text)["problems"][0], text.encode_utf16().collect());
    let [from, to] = [0, 1].map(|end| problem["range"][end].as_u64().unwrap() as usize);
    assert_eq!(String::from_utf16_lossy(&units[from..to]), "wiat");
    assert_eq!(problem["help"], "did you mean `wait`?");
    assert_eq!(read("drill 1 tree t {")["items"], Value::Null);
}
