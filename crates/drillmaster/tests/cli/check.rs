use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn sandbox_with(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, items) in files {
        sandbox.write(name, format!("drill 1\n{items}\n"));
    }
    sandbox
}

#[test]
fn the_errors_of_every_file_are_shown_with_their_places() {
    let sandbox = sandbox_with(&[
        ("leaf.drill", "tree t(target: entity) {\n  move_to_targt\n}"),
        ("unit.drill", "tree t { wait }\ntree unused { speed > 3 m }"),
        ("body.drill", "body { tik = 1 s }\ntree t { wait }"),
    ]);
    let causes = [
        "leaf.drill:3:3",
        "did you mean `move_to_target`?",
        "unit.drill:3:23",
        "expected a speed (m/s), found a length (m)",
        "body.drill:2:8",
        "cannot read missing.drill",
        "4 of 4",
    ];
    sandbox.refuses("check leaf.drill unit.drill missing.drill body.drill", &causes);
}

#[test]
fn a_warning_is_shown_but_is_no_failure() {
    let output = sandbox_with(&[("a.drill", "tree t {}")]).exits_with(0, "check a.drill");
    assert!(String::from_utf8_lossy(&output.stderr).starts_with("warning: this is empty"));
}

#[test]
fn json_gives_line_column_and_fix() {
    let sandbox = sandbox_with(&[("a.drill", "tree t { wait }"), ("b.drill", "tree t { wiat }")]);
    let output = sandbox.exits_with(2, "check --json a.drill b.drill");
    let error = json!({
        "severity": "error", "message": "unknown name `wiat`", "help": "did you mean `wait`?",
        "line": 2, "column": 10,
    });
    let files = json!([
        { "file": "a.drill", "ok": true, "diagnostics": [], "placeholders": [] },
        { "file": "b.drill", "ok": false, "diagnostics": [error], "placeholders": [] },
    ]);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report, json!({ "version": 1, "ok": false, "files": files }));
}
