//! The slips of a newcomer, each of which must be told how to go on.

use std::process::Stdio;

use crate::hla::{Program, eventually};
use crate::sandbox::Sandbox;

const FOLLOW: &str = "drill 1\ntree keep(target: entity) { follow(5 m) }\n";
const WALK: &str = r#"scenario = 1
duration = "3 min"
entity = [
  { name = "F1-W1[c]", position = [0, 0], behavior = "follow.drill" },
  { name = "W1", route = [[0, 10], [0, 100], [200, 100]] },
]
"#;

fn with_walk() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("follow.drill", FOLLOW);
    sandbox.write("walk.toml", WALK);
    sandbox.run("run walk.toml --out walk");
    sandbox
}

fn log_of(sandbox: &Sandbox, arguments: &str) -> String {
    String::from_utf8(sandbox.exits_with(0, arguments).stderr).unwrap()
}

#[test]
fn a_file_of_another_kind_is_sent_to_the_command_that_takes_it() {
    let sandbox = with_walk();
    sandbox.write("a.xml", "<!-- x --><root BTCPP_format='4'><BehaviorTree ID='a'/></root>");
    sandbox.write("p.sbj", b"PK\x03\x04\xff");
    sandbox.write("e.toml", "\u{feff}experiment = 1\r\nscenario = \"walk.toml\"\r\n");
    sandbox.write("learned/best.drill", FOLLOW);
    for (command, advice) in [
        ("show a.xml", "`drillmaster convert a.xml a.drill`"),
        ("check a.xml", "`drillmaster convert a.xml a.drill`"),
        ("fmt p.sbj", "`drillmaster convert p.sbj p.drill`"),
        ("inspect a.xml", "`drillmaster convert a.xml a.drill`"),
        ("check walk.toml", "`drillmaster run walk.toml --out DIR`"),
        ("odds walk.toml", "`drillmaster run walk.toml --out DIR`"),
        ("run e.toml --out x", "`drillmaster learn e.toml --out DIR`"),
        ("run follow.drill --out x", "`behavior = \"follow.drill\"`"),
        ("run walk --out x", "walk is a folder; name the file of a scenario"),
        ("simulate follow.drill", "not a scenario"),
        ("learn follow.drill --out x", "not a recording"),
        ("learn walk --start learned --out x", "its behavior is learned"),
        ("score follow.drill walk.toml --out x", "not a recording"),
        ("replay walk/tracks.csv follow.drill --out x.csv", "is a recording, not a .drill"),
        ("show learned", "its behavior is learned"),
        ("show follow.drill --out x.dot", "use `convert`"),
        ("convert follow.drill x.svg", "`show --out FILE.svg`"),
    ] {
        sandbox.refuses(command, &[advice]);
    }
    // What a file holds counts for more than its name.
    sandbox.write("odd.csv", FOLLOW);
    sandbox.run("check odd.csv");
}

#[test]
fn a_result_folder_in_the_place_of_its_behavior_gets_a_warning() {
    let sandbox = with_walk();
    assert_eq!(log_of(&sandbox, "score follow.drill walk --out x"), "");
    sandbox.write("walk/best.drill", FOLLOW);
    assert!(log_of(&sandbox, "score follow.drill walk --out x").contains("taken as a recording"));
}

#[test]
fn a_pair_in_the_wrong_order_gets_a_warning() {
    let sandbox = with_walk();
    for command in [
        "score follow.drill walk --out x",
        "replay follow.drill walk --out x.csv",
        "learn walk --evaluations 1 --out x",
    ] {
        let warns = |pair| log_of(&sandbox, &format!("{command} --pair {pair}")).contains("ahead");
        assert!(warns("W1:F1") && !warns("F1:W1"), "{command}");
    }
}

#[test]
fn converting_a_list_of_recordings_spares_the_last() {
    let (sandbox, second) = (Sandbox::new(), "time,entity,x,y\n0,b,5,5\n1,b,6,5\n");
    sandbox.write("a.csv", "time,entity,x,y\n0,a,0,0\n1,a,1,0\n");
    sandbox.write("b.csv", second);
    sandbox.refuses("convert a.csv b.csv", &["b.csv is a recording", "--replace"]);
    assert_eq!(sandbox.read("b.csv"), second);
    sandbox.run("convert a.csv b.csv --replace");
    sandbox.run("convert a.csv b.csv");
    assert_eq!(sandbox.inspect("b.csv")["entities"][0]["name"], "a");
}

#[test]
fn times_take_units_and_entities_their_short_names() {
    let sandbox = with_walk();
    sandbox.run("replay follow.drill walk --from 60 --to 120 --out plain.csv");
    sandbox.run("replay follow.drill walk --from 1min --to 2min --out units.csv");
    assert_eq!(sandbox.read("plain.csv"), sandbox.read("units.csv"));
    sandbox.refuses("replay follow.drill walk --from 3m --out x.csv", &["2 min"]);
    assert!(sandbox.run("run walk.toml --until 9 --why F1 --out x").contains("follow("));
}

#[test]
fn slips_in_a_federation_are_explained() {
    let sandbox = with_walk();
    let (_rti, address) = Program::start(&sandbox, "rti --listen 127.0.0.1:0 --silence 3min");
    let _simulator = Program::start(&sandbox, &format!("simulate walk.toml --hla {address}"));
    let command = format!("run follow.drill --hla {address} --control W1 --out x");
    sandbox.refuses(&command, &["follow.drill needs a target", "`W1`", "run a scenario"]);
}

#[test]
fn a_recorder_warns_when_a_scenario_is_loaded_under_it() {
    let sandbox = with_walk();
    let (_rti, address) = Program::start(&sandbox, "rti --listen 127.0.0.1:0");
    let _simulator = Program::start(&sandbox, &format!("simulate walk.toml --hla {address}"));
    sandbox.run(&format!("run walk.toml --hla {address} --out first"));
    let mut record =
        sandbox.command(&format!("record --hla {address} --duration 5min --out heard"));
    let recorder = record.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let heard = || std::fs::read_to_string(sandbox.path("heard/tracks.csv")).unwrap_or_default();
    eventually(|| heard().contains(",W1,"));
    sandbox.run(&format!("run walk.toml --hla {address} --load walk --out second"));
    let log = String::from_utf8(recorder.wait_with_output().unwrap().stderr).unwrap();
    assert_eq!(log.matches("left and came back").count(), 1, "{log}");
}

#[test]
fn a_save_is_not_written_over_the_scenario_or_a_behavior() {
    let sandbox = with_walk();
    for (file, text) in [("walk.toml", WALK), ("follow.drill", FOLLOW)] {
        sandbox.refuses(&format!("run walk.toml --save {file} --out x"), &[file, "would be lost"]);
        assert_eq!(sandbox.read(file), text);
    }
}
