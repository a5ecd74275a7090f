//! What `demo rescue` promises.

use serde_json::Value;

use crate::sandbox::Sandbox;

const SCENARIO: &str = include_str!("../../../../examples/rescue/rescue.toml");
const SOLDIER: &str = include_str!("../../../../examples/rescue/soldier.drill");
const RESCUERS: [&str; 3] = ["Adams", "Baker", "Clark"];

fn example(scenario: &str, behavior: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("rescue.toml", scenario);
    sandbox.write("soldier.drill", behavior);
    sandbox
}

fn events_of(sandbox: &Sandbox, entity: &str) -> Vec<Value> {
    let text = sandbox.read("out/events.jsonl");
    let events = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    events.filter(|event| event["entity"] == entity).collect()
}

fn is(event: &Value, kind: &str, name: &str) -> bool {
    event["event"] == kind && event["name"] == name
}

/// Whether a route is halted, its follower is fired on and fires back, and the route is resumed.
fn resumes_after_a_firefight(events: &[Value]) -> bool {
    let mut halts = (0..events.len()).filter(|&at| is(&events[at], "halt", "follow_route"));
    halts.any(|halt| {
        let rest = &events[halt..];
        rest.iter().position(|event| is(event, "start", "follow_route")).is_some_and(|start| {
            let has = |name| rest[..start].iter().any(|event| is(event, "situation", name));
            has("fired on") && has("fired") && rest[start]["resumed"] == true
        })
    })
}

/// A change to the world may change the luck of the seed that `demo.toml` shows. If the other
/// tests here still pass, give it another.
#[test]
fn in_the_demo_a_rescuer_under_fire_resumes_the_route_and_the_hostages_are_led_out() {
    let sandbox = Sandbox::new();
    sandbox.run("demo rescue --out out");
    let logs = RESCUERS.map(|name| events_of(&sandbox, name));
    let resumer = logs.iter().find(|events| resumes_after_a_firefight(events)).unwrap();
    // What comes before the patrol in its state is not done again.
    assert_eq!(resumer.iter().filter(|event| is(event, "report", "moving_out")).count(), 1);
    for hostage in ["Hostage1", "Hostage2"] {
        let events = events_of(&sandbox, hostage);
        let escorted = events.iter().find(|event| is(event, "situation", "escorted")).unwrap();
        assert!(RESCUERS.iter().any(|name| escorted["by"] == *name));
    }
    assert_eq!(sandbox.json("out/summary.json")["outcome"], "hostages rescued");
    assert!(sandbox.read("out/behaviors.svg").contains(">network RescueHostages</text>"));
    sandbox.run("demo rescue --out out --seed 500");
    assert_eq!(sandbox.json("out/summary.json")["seed"], 500);
}

#[test]
fn each_side_wins_some_and_few_runs_stall() {
    let sandbox = example(SCENARIO, SOLDIER);
    sandbox.run("run rescue.toml --out out --seed 0 --repeat 30");
    let outcomes = &sandbox.json("out/summary.json")["repeats"]["outcomes"];
    let wins =
        ["hostages rescued", "rescuers defeated"].map(|it| outcomes[it].as_u64().unwrap_or(0));
    assert!(wins[0] >= 5 && wins[1] >= 5 && wins[0] + wins[1] >= 27, "{outcomes}");
}

#[test]
fn the_versions_of_every_descriptor_change_what_happens() {
    let tracks = |behavior: &str| {
        let sandbox = example(SCENARIO, behavior);
        [0, 1, 2].map(|seed| {
            sandbox.run(&format!("run rescue.toml --out out --seed {seed}"));
            sandbox.read("out/tracks.csv")
        })
    };
    let usual = tracks(SOLDIER);
    assert!(tracks(SOLDIER) == usual);
    for descriptor in ["team", "role", "morale", "attack_style", "fatigue"] {
        // Under another name, a version is never called.
        let rename = |line: &str| match line.contains(&format!(" for {descriptor}: ")) {
            true => line.replacen("tree ", "tree Unused", 1) + "\n",
            false => format!("{line}\n"),
        };
        assert!(tracks(&SOLDIER.lines().map(rename).collect::<String>()) != usual, "{descriptor}");
    }
}

#[test]
fn hostages_do_not_pin_their_escort_to_a_wall() {
    let scenario = r#"scenario = 1
    duration = "1 min"
    terrain.wall = [{ line = [[-30, 0], [30, 0]] }]
    area.home = { center = [0, 30], radius = "6 m" }
    side.blue = {}
    end.home = "inside(H1, home) + inside(H2, home) == 2"
    entity = [
      { name = "R", side = "blue", position = [0, 0.31], behavior = "soldier.drill" },
      { name = "H1", position = [-0.45, 0.72] },
      { name = "H2", position = [0.45, 0.72] },
    ]"#;
    let tree =
        "drill 1 tree t(home: area) { selector { escort(nearest_unescorted)  go_to(home) } }";
    let sandbox = example(scenario, tree);
    sandbox.run("run rescue.toml --out out");
    assert_eq!(sandbox.json("out/summary.json")["outcome"], "home");
}
