//! Networks, reasoners, sharing and placeholders in the built-in world.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// A scenario `s.toml` of 10 s, whose entities all have the behavior `b.drill`.
pub(crate) fn world(behavior: &str, entities: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("b.drill", format!("drill 1\n{behavior}\n"));
    let entity = |(index, keys): (usize, &&str)| {
        format!(
            "{{ name = \"e{index}\", position = [{}, 0], behavior = \"b.drill\", {keys} }},\n",
            100 * index
        )
    };
    let entities: String = entities.iter().enumerate().map(entity).collect();
    let goal = "{ name = \"goal\", position = [0, 1000] }";
    let settings = "scenario = 1\nduration = \"10 s\"\nperception = \"ground truth\"";
    sandbox.write(
        "s.toml",
        format!("{settings}\nentity = [\n{entities}{goal}]\n[side.blue]\n[side.red]\n"),
    );
    sandbox
}

pub(crate) const TO_GOAL: &str = "target = \"goal\"";

/// As in `2 start wait`.
pub(crate) fn actions(sandbox: &Sandbox, entity: &str) -> Vec<String> {
    logged(sandbox, |it| {
        it["entity"] == entity && it["event"] != "situation" && it["kind"].is_null()
    })
}

fn logged(sandbox: &Sandbox, is_wanted: impl Fn(&Value) -> bool) -> Vec<String> {
    let events = sandbox.read("out/events.jsonl");
    let events = events.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let said = |it: Value| {
        let text = |key: &str| it[key].as_str().unwrap().to_owned();
        format!("{} {} {}", it["time"].as_f64().unwrap(), text("event"), text("name"))
    };
    events.filter(is_wanted).map(said).collect()
}

fn last_north(sandbox: &Sandbox, entity: &str) -> f64 {
    let tracks = sandbox.read("out/tracks.csv");
    let mut rows = tracks.lines().map(|line| line.split(',').collect::<Vec<_>>());
    rows.rfind(|row| row.get(1) == Some(&entity)).unwrap()[3].parse().unwrap()
}

#[test]
fn an_interrupted_wait_only_serves_the_rest_of_its_time() {
    let network = "network n(target: entity) {
        state rest { wait(4 s)  when time == 2 s interrupt dash  goto leave }
        state dash { repeat(3) { move_toward(1 m/s) } }  # two ticks each
        state leave { repeat { move_away(1 m/s) } }
    }";
    let sandbox = world(network, &[TO_GOAL]);
    sandbox.run("run s.toml --out out");
    let mut actions = actions(&sandbox, "e0");
    actions.retain(|it| !it.contains("end"));
    assert_eq!(
        actions,
        ["0 start wait", "2 halt wait", "2 start move_toward", "7 start wait", "9 start move_away"]
    );
}

#[test]
fn halting_one_movement_action_leaves_the_other_in_force() {
    let (brief, lasting) =
        ("selector { timeout(3 s) { wait(9 s) } true }", "repeat { move_toward(2 m/s) }");
    // The later command counts at first, and a decision lasts for the whole run.
    for (nodes, north) in [([brief, lasting], 20.0), ([lasting, brief], 12.0)] {
        let tree = format!(
            "body {{ tick = 1 s  cadence = 20 s }} tree t(target: entity) {{ parallel {{ {} }} }}",
            nodes.join("  ")
        );
        let sandbox = world(&tree, &[TO_GOAL]);
        sandbox.run("run s.toml --out out");
        assert!(actions(&sandbox, "e0").contains(&"3 halt wait".to_owned()));
        assert_eq!(last_north(&sandbox, "e0"), north, "{tree}");
    }
}

#[test]
fn draws_follow_the_seed_and_the_name_and_survive_a_save() {
    let tree = "tree t(target: entity) { reasoner(draw) { option(1) { move_toward(1 m/s) } option(1) { wait } } }";
    let (alone, together) = (world(tree, &[TO_GOAL]), world(tree, &[TO_GOAL; 2]));
    let drawn = |sandbox: &Sandbox, options: &str| {
        sandbox.run(&format!("run s.toml --out out {options}"));
        actions(sandbox, "e0")
    };
    let first = drawn(&together, "--seed 1");
    assert_ne!(first, actions(&together, "e1"));
    assert_eq!(first, drawn(&alone, "--seed 1"));
    assert_ne!(first, drawn(&alone, "--seed 2"));
    alone.run("run s.toml --out out --until 4 --save half");
    assert_eq!(first, drawn(&alone, "--restore half"));
}

#[test]
fn a_side_sees_a_shared_write_on_the_next_tick_also_after_a_restore() {
    let tree = "shared side { go: bool = false }
        tree t(target: entity, leads: bool = false) {
            selector { sequence { leads and time == 3 s  set go = true  false }  sequence { go  move_toward(1 m/s) }  wait }
        }
        body { tick = 1 s  cadence = 1 s }";
    let (blue, red) = (format!("{TO_GOAL}, side = \"blue\""), format!("{TO_GOAL}, side = \"red\""));
    let sandbox =
        world(tree, &[&blue, &format!("{blue}, arguments = {{ leads = true }}"), &blue, &red]);
    sandbox.run("run s.toml --out out --until 4 --save half");
    for options in ["", "--restore half"] {
        sandbox.run(&format!("run s.toml --out out {options}"));
        let moves = ["e0", "e1", "e2", "e3"]
            .map(|it| actions(&sandbox, it).contains(&"4 start move_toward".to_owned()));
        assert_eq!(moves, [true, true, true, false]);
    }
    sandbox.write(
        "other.drill",
        "drill 1  shared side { go: m }  tree other(target: entity) { wait }",
    );
    sandbox.write("s.toml", sandbox.read("s.toml").replacen("b.drill", "other.drill", 1));
    sandbox.refuses("run s.toml --out out", &["s.toml", "`go` is `bool` in `t`, but `m`"]);
    sandbox.write("other.drill", "drill 1  shared team { go: m }  tree other { wait }");
    sandbox.refuses("check other.drill", &["other.drill:1", "`shared side`"]);
}

#[test]
fn a_scenario_and_an_individual_block_set_descriptors() {
    let items = "descriptor morale { low high }  individual \"e1\" { morale = high }
        tree t(target: entity) { wait }
        tree t(target: entity) for morale: low { move_away(1 m/s) }
        network t(target: entity) for morale: high { state s { move_toward(1 m/s) } }";
    let sandbox = world(
        items,
        &[TO_GOAL, TO_GOAL, &format!("{TO_GOAL}, arguments = {{ morale = \"low\" }}")],
    );
    sandbox.run("run s.toml --out out");
    let first = ["e0", "e1", "e2"].map(|it| actions(&sandbox, it).remove(0));
    assert_eq!(first, ["0 start wait", "0 start move_toward", "0 start move_away"]);
}

#[test]
fn placeholders_are_listed_and_only_run_when_told_what_they_return() {
    let items = "tree t(target: entity) {\n  placeholder(\"ready\")\n  placeholder(\"go\") { move_toward(placeholder(\"pace\")) }\n}";
    let sandbox = world(items, &[TO_GOAL]);
    let listed =
        ["3: placeholder \"ready\"", "4: placeholder \"go\"", "4: placeholder \"pace\"", " ok"];
    assert_eq!(
        sandbox.run("check b.drill"),
        listed.map(|line| format!("b.drill:{line}\n")).concat()
    );
    let report: Value = serde_json::from_str(&sandbox.run("check b.drill --json")).unwrap();
    assert_eq!(
        report["files"][0]["placeholders"][0],
        json!({ "text": "ready", "returns": null, "line": 3 })
    );
    assert!(sandbox.run("show b.drill").contains("placeholder(\"go\")"));

    sandbox.refuses(
        "run s.toml --out out",
        &["b.drill:3", "\"ready\" is not written", "\"go\"", "--assume"],
    );
    sandbox.refuses("run s.toml --out out --assume success --assume go=children", &["b.drill:4"]);
    sandbox.refuses(
        "run s.toml --out out --assume success --assume pace=2m/s --assume og=failure",
        &["\"og\""],
    );
    sandbox.refuses("run s.toml --out out --assume go=", &["TEXT=RESULT"]);
    for (go, north) in [("children", 20.0), ("running", 0.0), ("failure", 0.0)] {
        sandbox.run(&format!(
            "run s.toml --out out --assume success --assume go={go} --assume pace=2m/s"
        ));
        assert_eq!(last_north(&sandbox, "e0"), north);
    }
}

#[test]
fn why_names_the_lines_that_led_to_the_present_action_and_changes_nothing() {
    let network = "network n(target: entity) {\n  state a { wait(1 min)  when time > 2 s goto b }\n  state b { wait(2 min) }\n}";
    let sandbox = world(network, &[TO_GOAL]);
    sandbox.run("run s.toml --out plain");
    let said = sandbox.run("run s.toml --out out --why e0");
    let reasons = "b.drill:3: at 3 s, `when time > 2 s goto b` was taken\nb.drill:4: at 3 s, `state b` was entered in `n`\nb.drill:4: at 3 s, `wait(2 min)` started, and is running\n";
    assert!(said.contains(reasons), "{said}");
    assert_eq!(sandbox.read("out/events.jsonl"), sandbox.read("plain/events.jsonl"));
    sandbox.run("run s.toml --out first --until 5 --save at5");
    let said = sandbox.run("run s.toml --out rest --restore at5 --why e0");
    assert!(said.contains(reasons), "{said}");
    sandbox.refuses("run s.toml --out out --why goal", &["`goal` has no behavior"]);
    sandbox.refuses("run s.toml --out out --why nobody", &["no entity `nobody`"]);
}

#[test]
fn networks_and_states_are_logged_unless_they_do_nothing() {
    let behavior = "tree t(target: entity) { selector { idle  timeout(8 s) { n } }  }
    network idle { state never { false } }
    network n {
        state rest { wait(3 s)  when time == 1 s interrupt dash  goto stay }
        state dash { wait(2 s) }
        state stay { wait(1 min) }
    }";
    let sandbox = world(behavior, &[TO_GOAL]);
    sandbox.run("run s.toml --out out --until 9");
    let expected = [
        "0 start n",
        "0 start rest",
        "1 halt rest",
        "1 start dash",
        "3 end dash",
        "3 start rest",
        "5 end rest",
        "5 start stay",
        "8 halt stay",
        "8 halt n",
    ];
    assert_eq!(logged(&sandbox, |it| it["kind"].is_string()), expected);
}

#[test]
fn a_result_for_nodes_is_refused_for_a_placeholder_that_is_a_length() {
    let sandbox = world("tree t(target: entity) { distance < placeholder(\"range\") }", &[TO_GOAL]);
    sandbox
        .refuses("run s.toml --out out --assume success", &["\"range\" stands for", "TEXT=VALUE"]);
}
