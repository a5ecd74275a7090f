//! Learning by practice, alone and beside a recording.

use crate::sandbox::Sandbox;

/// A runner who is to reach a goal to the northeast, and has only learned to wait.
fn race(practice: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "race.toml",
        r#"scenario = 1
duration = "40 s"
perception = "ground truth"
area.start = { center = [0, 0], radius = "5 m" }
area.goal = { center = [30, 30], radius = "4 m" }
entity = [{ name = "Ada", position = "start", behavior = "ada.drill" }]
end.there = "inside(Ada, goal) > 0"
"#,
    );
    let tree = |part| {
        format!("drill 1\n# Ada's own words.\ntree ada(goal: area) {{\n  @learn {part}\n}}\n")
    };
    sandbox.write("ada.drill", tree("wait"));
    sandbox.write("stroll.drill", tree("go_to(goal, 1.2 m/s)"));
    let leaves =
        r#"leaves = ["wait", "go_to(goal, 1..5 m/s)", "steer(-90..90 deg)", "time < 0..40 s"]"#;
    let head =
        format!("experiment = 1\nscenario = \"race.toml\"\ncompare = [\"stroll.drill\"]\n{leaves}");
    let table = "[practice]\nbehavior = \"ada.drill\"\npopulation = 40\ngenerations = 3\nseeds = 2\ntest_seeds = 10";
    sandbox.write("e.toml", format!("{head}\n{table}\n{practice}\n"));
    sandbox
}

fn mean(tested: &serde_json::Value) -> f64 {
    tested["objectives"][0]["mean"].as_f64().unwrap()
}

#[test]
fn practice_beats_its_start_and_reports_what_run_gives() {
    let sandbox = race("minimize = [\"duration\"]");
    sandbox.run("learn e.toml --out out --threads 2");
    let summary = sandbox.json("out/summary.json");
    assert_eq!(mean(&summary["start"]), 40.0);
    assert!(mean(&summary["best"]) < 0.4 * mean(&summary["compared"][0]), "{summary}");
    assert!(sandbox.read("out/best.drill").contains("# Ada's own words."));
    sandbox.run("run race.toml --swap ada.drill=out/best.drill --repeat 10 --out check");
    let check = sandbox.json("check/summary.json");
    assert_eq!(check["repeats"]["duration"]["mean"].as_f64(), Some(mean(&summary["best"])));
    assert_eq!(sandbox.read("check/tracks.csv"), sandbox.read("out/tracks.csv"));
}

#[test]
fn threads_and_resuming_change_no_byte() {
    let sandbox = race("maximize = [\"there\"]\nminimize = [\"duration\"]");
    sandbox.run("learn e.toml --out whole --threads 2");
    sandbox.run("learn e.toml --out parts --threads 1 --epochs 1");
    sandbox.run("learn e.toml --out parts --threads 1 --resume");
    for file in ["best.drill", "summary.json", "report.html"] {
        assert_eq!(sandbox.read(&format!("whole/{file}")), sandbox.read(&format!("parts/{file}")));
    }
    assert_eq!(sandbox.json("whole/summary.json")["best"]["objectives"][1]["mean"], 1.0);
    sandbox.write("e.toml", sandbox.read("e.toml") + "until = \"30 s\"\n");
    sandbox.refuses("learn e.toml --out parts --resume", &["differs in its practice"]);
}

#[test]
fn a_hybrid_imitates_and_then_gives_behaviors_between_likeness_and_speed() {
    let sandbox = race(
        "minimize = [\"duration\"]\n[[recording]]\npath = \"shown/tracks.csv\"\nsubject = \"Ada\"",
    );
    sandbox.run("run race.toml --swap ada.drill=stroll.drill --out shown");
    sandbox.run("learn e.toml --out out --epochs 4");
    let summary = sandbox.json("out/summary.json");
    let unlikeness = |it: &serde_json::Value| it["unlikeness"].as_f64().unwrap();
    assert!(unlikeness(&summary["compared"][0]) < 0.01, "the recorded behavior is like itself");
    assert!(unlikeness(&summary["start"]) < 1.0, "{summary}");
    let front = summary["front"].as_array().unwrap();
    let (alike, fast, best) = (&front[0], &front[front.len() - 1], &summary["best"]);
    assert!(mean(alike) > mean(best) && mean(best) > mean(fast), "{summary}");
    assert!(unlikeness(alike) < unlikeness(best) && unlikeness(best) < unlikeness(fast));
    sandbox.run("check out/imitated.drill out/front/trade-off-1.drill");
}

#[test]
fn mistakes_are_named_at_their_line() {
    for (practice, causes) in [
        ("", &["no objective", "there, duration"][..]),
        ("minimize = [\"duraton\"]", &["e.toml:11", "`duration`"]),
        ("minimize = [\"duration\"]\nuntil = \"3 m\"", &["e.toml:12"]),
        ("minimize = [\"duration\"]\nimitate = true", &["there is no recording"]),
    ] {
        race(practice).refuses("learn e.toml --out out", causes);
    }
    let sandbox = race("minimize = [\"duration\"]");
    sandbox.refuses("learn e.toml --out out --method thesis", &["no effect on practice"]);
    sandbox.write("e.toml", sandbox.read("e.toml").replace("\"ada.drill\"", "\"stroll.drill\""));
    sandbox.refuses("learn e.toml --out out", &["cannot swap `stroll.drill`"]);
}

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
/// Settings under which a search takes a moment.
const BRIEF: &str =
    "population = 6\ngenerations = 2\nseeds = 1\ntest_seeds = 2\nuntil = \"20 s\"\n";

/// The wolf's example in `example/`, with hunts of a minute.
fn wolf() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in std::fs::read_dir(format!("{ROOT}/examples/wolf")).unwrap().map(Result::unwrap) {
        let text = std::fs::read_to_string(file.path()).unwrap().replace("30 min", "1 min");
        let search = text.find("until =").map(|at| format!("{}{BRIEF}", &text[..at]));
        sandbox.write(&format!("example/{}", file.file_name().display()), search.unwrap_or(text));
    }
    sandbox
}

#[test]
fn the_wolf_demo_runs_with_a_small_population() {
    let sandbox = wolf();
    sandbox.run("demo wolf --out .");
    let [practice, hybrid] =
        ["practice", "hybrid"].map(|it| sandbox.json(&format!("{it}/summary.json")));
    assert!(mean(&practice["compared"][0]) < mean(&practice["start"]), "{practice}");
    assert!(hybrid["compared"][0]["unlikeness"].as_f64().unwrap() < 0.5, "{hybrid}");
    sandbox.run("check practice/best.drill hybrid/best.drill hybrid/imitated.drill");
}

#[test]
fn the_manuals_experiment_runs_alone_and_as_a_hybrid() {
    let (sandbox, page) =
        (wolf(), std::fs::read_to_string(format!("{ROOT}/docs/practice.md")).unwrap());
    let block = |fence: &str| page.split_once(fence).unwrap().1.split_once("```").unwrap().0;
    let (alone, more) = (format!("{}{BRIEF}", block("```toml\n")), block("```toml hybrid\n"));
    sandbox
        .run("run example/hunt.toml --swap wolf.drill=example/striker.drill --out example/striker");
    for (text, is_hybrid) in [(alone.clone(), false), (alone + more, true)] {
        sandbox.write("example/manual.toml", text);
        sandbox.run("learn example/manual.toml --out out");
        assert_eq!(sandbox.json("out/summary.json")["best"]["unlikeness"].is_number(), is_hybrid);
    }
}

#[test]
fn a_cooldown_that_the_leaves_offer_is_learned_from_a_recording() {
    let sandbox = Sandbox::new();
    let hidden = "selector { cooldown(12 s) { wait(4 s) }  move_to_target }";
    sandbox.write("hidden.drill", format!("drill 1 tree t(target: entity) {{ {hidden} }}"));
    sandbox.write(
        "s.toml",
        r#"scenario = 1
duration = "2 min"
perception = "ground truth"
entity = [
  { name = "F1-W1", position = [0, 0], behavior = "hidden.drill" },
  { name = "W1", route = [[0, 20], [0, 90], [90, 90], [90, 0]], speed = "1.2 m/s" },
]"#,
    );
    sandbox.run("run s.toml --out shown");
    let leaves = r#"["move_to_target", "wait(4 s)", "is_within(? m)", "cooldown(5..20 s) { ... }", "reactive_selector { ... }"]"#;
    let experiment = format!(
        "experiment = 1\nfit_body = false\nleaves = {leaves}\n[[recording]]\npath = \"shown\""
    );
    sandbox.write("e.toml", experiment);
    sandbox.run("learn e.toml --out out");
    let best = sandbox.read("out/best.drill");
    assert!(best.contains("cooldown("), "{best}");
    sandbox.run("run s.toml --swap hidden.drill=out/best.drill --out again");
    assert!(sandbox.read("again/tracks.csv") == sandbox.read("shown/tracks.csv"), "{best}");
}
