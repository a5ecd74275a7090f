//! Editing behaviors while a scenario runs.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::behaviors::{TO_GOAL, actions, world};

const OLD: &str = "tree t(target: entity) { wait(6 s)  move_to_target }";

#[test]
fn an_action_that_is_still_there_goes_on_and_any_other_is_halted() {
    let sandbox = world(OLD, &[TO_GOAL]);
    sandbox.write("kept.drill", "drill 1 tree t(target: entity) { wait(6 s)  turn_to_target }");
    sandbox.run("run s.toml --out out --reload b.drill=kept.drill@3s");
    assert_eq!(
        actions(&sandbox, "e0")[..3],
        ["0 start wait", "6 end wait", "6 start turn_to_target"]
    );

    sandbox.write("gone.drill", "drill 1 tree t(target: entity) { move_to_target }");
    sandbox.run("run s.toml --out out --reload b.drill=gone.drill@3s");
    assert_eq!(
        actions(&sandbox, "e0")[..3],
        ["0 start wait", "3 halt wait", "3 start move_to_target"]
    );

    sandbox.run("run s.toml --out first --until 3 --save at3");
    sandbox.run("run s.toml --out rest --restore at3 --reload b.drill=gone.drill");
    assert_eq!(sandbox.read("rest/events.jsonl"), sandbox.read("out/events.jsonl"));
}

#[test]
fn a_reload_of_the_same_text_changes_no_track() {
    let behavior =
        "tree t(target: entity) { random { wait(2 s)  move_to_target  move_away(1 m/s) } }";
    let sandbox = world(behavior, &[TO_GOAL, TO_GOAL]);
    sandbox.run("run s.toml --out plain");
    sandbox.run("run s.toml --out out --reload b.drill=b.drill@3 --reload b.drill=b.drill@4");
    assert_eq!(sandbox.read("out/tracks.csv"), sandbox.read("plain/tracks.csv"));
}

#[test]
fn a_waiting_message_survives_an_edit_that_adds_another_before_it() {
    let tree = "tree t(target: entity) { selector {
        sequence { time == 0 s  send(go, everyone) }
        sequence { time > 4 s  take_message(go)  move_to_target }
    } }";
    let sandbox = world(&format!("blackboard {{ go: message }}\n{tree}"), &[TO_GOAL, TO_GOAL]);
    sandbox
        .write("new.drill", format!("drill 1 blackboard {{ stop: message  go: message }}\n{tree}"));
    sandbox.run("run s.toml --out out --reload b.drill=new.drill@3");
    assert!(actions(&sandbox, "e0").contains(&"5 start move_to_target".to_owned()));
}

#[test]
fn a_planned_reload_that_cannot_work_is_refused() {
    let sandbox = world(OLD, &[TO_GOAL]);
    sandbox.write("broken.drill", "drill 1\ntree t { wait( }");
    sandbox.refuses("run s.toml --out out --reload b.drill=broken.drill@3", &["broken.drill:2"]);
    sandbox.write("quick.drill", "drill 1 body { tick = 0.5 s } tree t(target: entity) { wait }");
    sandbox.refuses("run s.toml --out out --reload b.drill=quick.drill@3", &["from 1 s to 0.5 s"]);
    assert!(!sandbox.path("out/tracks.csv").exists());
}

#[test]
fn a_watched_run_outlives_a_syntax_error_and_takes_the_mended_file() {
    let sandbox = world("", &[TO_GOAL]);
    let save = |tree: &str| {
        sandbox.write(
            "b.drill",
            format!("drill 1 body {{ tick = 0.1 s }}\ntree t(target: entity) {tree}"),
        );
    };
    save("{ wait(1 min) }");
    let scenario = sandbox.read("s.toml").replace("10 s", "1 min");
    sandbox.write("s.toml", scenario + "[end]\nmoved = \"distance(e0, goal) < 999.9 m\"\n");
    let mut command = sandbox.command("run s.toml --out out --watch");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(log.any(|line| line.contains("watching")));
    save("{ move_to_target( }");
    assert!(log.any(|line| line.contains("the old behaviors go on")));
    assert!(log.any(|line| line.contains("b.drill:2")));
    save("{ move_to_target }");
    assert!(log.any(|line| line.contains("reloaded at")));
    assert!(child.wait().unwrap().success());
    assert_eq!(sandbox.json("out/summary.json")["outcome"], "moved");
    let halts = actions(&sandbox, "e0").into_iter().filter(|it| it.ends_with("halt wait"));
    assert_eq!(halts.count(), 1);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_watched_run_with_its_result() {
    let sandbox = world(OLD, &[TO_GOAL]);
    sandbox.write("s.toml", sandbox.read("s.toml").replace("10 s", "1 h"));
    let mut command = sandbox.command("run s.toml --out out --watch");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(log.any(|line| line.contains("watching")));
    let interrupt = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    assert!(child.wait().unwrap().success());
    assert_eq!(sandbox.json("out/summary.json")["outcome"], "unfinished");
}
