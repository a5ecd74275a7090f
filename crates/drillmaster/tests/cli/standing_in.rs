//! What a behavior is given in the place of a recorded subject, and what is written about it.

use drillmaster_formats::{ReadOptions, read_recording};
use drillmaster_world::{Recording, Stance};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const REPLAY: &str = "replay b.drill r.csv --pair F:W --out out.csv";
const FIELD: &str = "scenario = 1\nduration = '30 s'\n";

/// F stands at the origin for 30 s, with W to its north and `guide` to its east.
fn with(behavior: &str, events: &[Value]) -> Sandbox {
    let sandbox = Sandbox::new();
    let rows = |time| format!("{time},F,0,0,soldier\n{time},W,0,90,soldier\n{time},guide,90,0,\n");
    let rows: String = (0..=30).map(rows).collect();
    sandbox.write("r.csv", format!("time,entity,x,y,type\n{rows}"));
    let lines: Vec<String> = events.iter().map(Value::to_string).collect();
    sandbox.write("r.events.jsonl", lines.join("\n"));
    sandbox.write("b.drill", format!("drill 1\n{behavior}"));
    sandbox
}

fn replayed(sandbox: &Sandbox, options: &str) -> Recording {
    sandbox.run(&format!("{REPLAY} {options}"));
    read_recording(&sandbox.path("out.csv"), &ReadOptions::default()).unwrap()
}

fn situation(entity: &str, name: &str) -> Value {
    json!({ "time": 10, "entity": entity, "event": "situation", "name": name })
}

#[track_caller]
fn assert_sets_off_after_ten_seconds(sandbox: &Sandbox) {
    let recording = replayed(sandbox, "");
    let positions = &recording.track("F").unwrap().positions;
    assert!(positions[10].y == 0.0 && positions[30].y > 10.0, "{positions:?}");
}

#[test]
fn recorded_messages_reach_parameters_and_blackboards() {
    let report = [json!({ "time": 10, "entity": "W", "event": "report", "name": "go", "to": "F" })];
    let body = "{ selector { sequence { time_since_message(go) < 60 s  move_to_target } wait } }";
    for head in [
        "blackboard { go: message }\ntree t(target: entity)",
        "tree t(target: entity, go: message)",
    ] {
        assert_sets_off_after_ten_seconds(&with(&format!("{head} {body}"), &report));
    }
}

#[test]
fn areas_are_bound_by_name_or_by_arguments_or_else_refused() {
    let sandbox = with("blackboard { goal: area }\ntree t(target: entity) { go_to(goal) }", &[]);
    let causes = ["b.drill", "`goal` has no value", "[area.goal]"];
    sandbox.refuses(REPLAY, &causes);
    sandbox.refuses("score b.drill r.csv --pair F:W --out scores", &causes);
    let east_with = |text: &str| {
        sandbox.write("s.toml", format!("{FIELD}{text}"));
        replayed(&sandbox, "--scenario s.toml").track("F").unwrap().positions[30].x
    };
    assert!(east_with("area.goal = { center = [-50, 0], radius = '5 m' }") < -10.0);
    sandbox.refuses("run s.toml --out result", &["no entities", "[[entity]]"]);
    let assigned = "area.camp = { center = [50, 0], radius = '5 m' }
        entity = [{ name = 'W', position = [0, 90] },
          { name = 'F', position = [0, 0], behavior = 'b.drill', target = 'W', arguments = { goal = 'camp' } }]";
    assert!(east_with(assigned) > 10.0);
}

#[test]
fn further_entities_are_bound_by_name() {
    let sandbox = with("tree t(target: entity, guide: entity) { move_to_target(guide) }", &[]);
    assert!(replayed(&sandbox, "").track("F").unwrap().positions[30].x > 10.0);
}

#[test]
fn fire_is_felt_however_it_is_written() {
    let behavior = "tree t(target: entity) {
        selector { sequence { time_since(fired_on) < 60 s  move_to_target } wait } }";
    let mut shot = situation("W", "Fired");
    shot["target"] = "F".into();
    for event in [situation("F", "fired_on"), situation("F", "FIRED ON"), shot] {
        assert_sets_off_after_ten_seconds(&with(behavior, &[event]));
    }
}

#[test]
fn a_replay_has_the_stand_ins_stance_and_only_what_was_done_to_the_subject() {
    let events = ["blocked", "fired", "enemy seen", "fired on"].map(|name| situation("F", name));
    let sandbox = with("tree t(target: entity) { set_stance(prone) }", &events);
    let recording = replayed(&sandbox, "");
    let situations = recording.events.iter().filter(|it| it.event == "situation");
    assert_eq!(situations.map(|it| &*it.name).collect::<Vec<_>>(), ["fired on"]);
    let track = recording.track("F").unwrap();
    assert_eq!([track.stances[0], track.stances[30]], [Stance::Standing, Stance::Prone].map(Some));
    assert_eq!((track.aims.len(), track.damages[30]), (track.times.len(), 0.0));
}

#[test]
fn distances_alone_give_no_errors_of_position_or_speed() {
    let sandbox = with("tree t(target: entity) { move_to_target }", &[]);
    let rows: String = (1..=30).map(|time| format!("{time}, {}\n", 90 - time)).collect();
    sandbox.write("d.csv", format!("timestamp, distance to target\n{rows}"));
    let entities =
        "entity = [{ name = 'F1-W1', position = [0, 0] }, { name = 'W1', position = [0, 90] }]";
    sandbox.write("s.toml", format!("{FIELD}{entities}"));
    let summary = sandbox.run("score b.drill d.csv --scenario s.toml --out scores --json");
    let summary: Value = serde_json::from_str(&summary).unwrap();
    let errors = &summary["validation"]["behaviors"][0]["errors"]["whole"];
    assert!(errors["distance"].as_f64().unwrap() > 1.0, "{errors}");
    assert!(errors["position"].is_null() && errors["speed"].is_null(), "{errors}");
    let report = sandbox.read("scores/report.html");
    for claim in ["never strays", "Speed error", "Short stretches", "its recorded track"] {
        assert!(!report.contains(claim), "{claim}");
    }
    assert!(sandbox.path("scores/pictures/distance-1.svg").exists());
    assert!(!sandbox.path("scores/pictures/map-1.svg").exists());
}

#[test]
fn a_grid_far_from_every_entity_is_warned_of() {
    let sandbox = Sandbox::new();
    let grid = "ncols 2\nnrows 2\nxllcorner 5000\nyllcorner 7000\ncellsize 10\n1 2\n3 4\n";
    sandbox.write("g.asc", grid);
    let warnings = |position: &str| {
        let entity = format!("entity = [{{ name = 'A', position = {position} }}]");
        sandbox.write("s.toml", format!("{FIELD}terrain.elevation = 'g.asc'\n{entity}"));
        String::from_utf8(sandbox.exits_with(0, "run s.toml --out result").stderr).unwrap()
    };
    assert!(warnings("[0, 0]").contains("[5005, 7005] to [5015, 7015]"));
    assert!(!warnings("[5010, 7010]").contains("elevation grid"));
}

#[test]
fn losses_have_the_colors_of_the_sides_and_no_objects() {
    let sandbox = Sandbox::new();
    sandbox.write("r.csv", "time,entity,x,y,damage\n0,A,0,0,0\n9,A,0,0,1\n30,A,0,0,1\n");
    let entities = "side.red = {}
        entity = [{ name = 'A', side = 'red', replay = 'r.csv' },
        { name = 'Ball', type = 'ball', position = [9, 9] }]";
    sandbox.write("s.toml", format!("{FIELD}{entities}"));
    sandbox.run("run s.toml --out result");
    let chart = sandbox.read("result/losses.svg");
    assert!(chart.contains("#d55e00") && !chart.contains("#0072b2") && !chart.contains("no side"));
}
