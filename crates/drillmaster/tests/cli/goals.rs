//! The demos of goal planning.

use serde_json::Value;

use crate::sandbox::Sandbox;

fn events(sandbox: &Sandbox, folder: &str) -> Vec<Value> {
    let log = sandbox.read(&format!("{folder}/events.jsonl"));
    log.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn names<'a>(events: &'a [Value], entity: &str, event: &str) -> Vec<&'a str> {
    let found = events.iter().filter(|it| it["entity"] == entity && it["event"] == event);
    found.map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn the_contact_demo_reproduces_table_1() {
    let sandbox = Sandbox::new();
    sandbox.run("demo contact --out d");
    for (folder, starts, report) in [
        ("d/few", &["move", "fire", "move"][..], "task done"),
        ("d/many-near", &["move", "detour", "move"], "request support"),
        ("d/many-far", &["move", "withdraw"], "task failed"),
    ] {
        let events = events(&sandbox, folder);
        assert_eq!(names(&events, "blue", "start"), starts, "{folder}");
        assert_eq!(names(&events, "blue", "report")[0], report, "{folder}");
        assert_eq!(names(&events, "red", "start")[0], "alert", "{folder}");
    }
    let page = sandbox.read("d/many-near/report.html");
    for said in [
        "contingency for move",
        "suspended move",
        "matching rate 0.8",
        "went on with move",
        "request support",
    ] {
        assert!(page.contains(said), "{said}");
    }
    let picture = sandbox.read("d/tasks.svg");
    assert!(["task hierarchy", "fuzzy range", "Membership"].iter().all(|it| picture.contains(it)));
    assert!(sandbox.run("show d/example/tasks.drill").contains("├── task fire\n"));
    assert!(
        sandbox
            .run("show d/example/tasks.drill --words")
            .contains("Start only when “enemy” is few or")
    );
    let why = sandbox.run("run d/example/many-near.toml --out w --until 200 --why B1");
    assert!(why.contains("`move` was interrupted") && why.contains("`detour` started"), "{why}");
}

#[test]
fn the_company_detours_reports_and_reassigns_only_if_it_replans() {
    let sandbox = Sandbox::new();
    for (name, text) in [
        ("hill.toml", include_str!("../../../../examples/hill/hill.toml")),
        ("attack.drill", include_str!("../../../../examples/hill/attack.drill")),
        ("defend.drill", include_str!("../../../../examples/hill/defend.drill")),
    ] {
        sandbox.write(name, text);
    }
    for (option, replans) in [("", true), ("--no-replanning", false)] {
        let printed = sandbox.run(&format!("run hill.toml --out r {option}"));
        assert_eq!(printed.contains("without replanning"), !replans, "{printed}");
        let events = events(&sandbox, "r");
        assert!(names(&events, "second", "report").starts_with(&["task done", "shelled"]));
        assert_eq!(names(&events, "first", "start").contains(&"detour"), replans);
        assert_eq!(names(&events, "company", "situation").contains(&"reassigned"), replans);
        assert_eq!(names(&events, "third", "start").contains(&"seize"), replans);
    }
}

#[test]
fn a_run_warns_of_the_condition_that_nothing_can_establish() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "ford.drill",
        "drill 1  blackboard { has_boat: bool = false  is_across: bool = false }
        mission cross { achieves is_across }
        task row { needs has_boat  achieves is_across; set is_across = true }",
    );
    let entity = "entity = [{ name = 'A', position = [0, 0], behavior = 'ford.drill' }]";
    sandbox.write("ford.toml", format!("scenario = 1\nduration = '9 s'\n{entity}"));
    let warned = String::from_utf8(sandbox.exits_with(0, "run ford.toml --out r").stderr).unwrap();
    let expected =
        "A found no plan for `cross`: nothing can establish `has_boat`, which `row` needs";
    assert_eq!(warned.matches(expected).count(), 1, "{warned}");
}
