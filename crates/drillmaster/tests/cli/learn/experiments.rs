//! Experiments as TOML.

use super::*;

#[test]
fn the_manuals_example_runs() {
    let manual = include_str!("../../../../../docs/experiments.md");
    let blocks = manual.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let sandbox = Sandbox::new();
    sandbox.write("study/e.toml", blocks.collect::<String>());
    sandbox.write("study/monday.csv", column_of(&["W1", "F1"]));
    sandbox.write("study/friday.csv", column_of(&["leader", "F2"]).replace(",x,", ",East,"));
    let summary = quickly(&sandbox, "study/e.toml");
    assert_eq!(pairs_of(&summary), ["F1:W1 in monday.csv", "F2:leader in friday.csv, held out"]);
    assert_eq!((&summary["body"]["max_speed"], &summary["seed"]), (&4.0.into(), &7.into()));
    assert_eq!(summary["settings"]["population"], 40);
    assert_eq!(summary["settings"]["mutations"][1]["factor"], 0.99);
}

#[test]
fn options_override_the_file() {
    let sandbox = Sandbox::new();
    sandbox.write("one.csv", column_of(&["a", "b", "c"]));
    sandbox.write("two.csv", column_of(&["a", "b", "c"]));
    let file = "experiment = 1\nseed = 4\nmethod = 'thesis'\nthesis.epochs = 2\n[[recording]]\npath = 'one.csv'\npairs = ['b:a']\nto = 40";
    sandbox.write("e.toml", file);
    let ticks = |summary: &serde_json::Value| {
        summary["simulated_ticks"].as_u64().unwrap() / summary["evaluations"].as_u64().unwrap()
    };
    sandbox.run("learn e.toml --out out");
    let summary = sandbox.json("out/summary.json");
    assert_eq!((&summary["seed"], &summary["epochs"], ticks(&summary)), (&4.into(), &2.into(), 40));
    let summary = quickly(&sandbox, "e.toml --seed 9 --pair c:b --to 30 --hold-out two.csv");
    assert_eq!((&summary["seed"], &summary["epochs"], ticks(&summary)), (&9.into(), &0.into(), 60));
    assert_eq!(pairs_of(&summary), ["c:b in one.csv", "c:b in two.csv, held out"]);
}

#[test]
fn one_type_is_learned_with_its_own_leaves_and_body() {
    let sandbox = Sandbox::new();
    let typed = |line: &str| {
        format!("{line},{}\n", if line.starts_with("time") { "type" } else { "truck" })
    };
    sandbox.write(
        "in.csv",
        column_of(&["W1", "F1-W1", "F2-W1", "X-W1"]).lines().map(typed).collect::<String>(),
    );
    let types = "[[recording]]\npath = 'in.csv'\n[type.truck]\n[type.scout]\nnames = ['F2']\n\
        [type.soldier]\nmarkings = ['F']\nleaves = ['move_away(1..2 m/s)', 'speed']\nbody.lag = '3 s'";
    sandbox.write("e.toml", format!("experiment = 1\n{types}"));
    sandbox.refuses(
        "learn e.toml --out out",
        &["several types", "`scout`, `soldier`, `truck`", "--type"],
    );
    sandbox.refuses("learn e.toml --type tank --out out", &["no type `tank`"]);
    sandbox.refuses("learn in.csv --type tank --out out", &["X-W1 (truck)"]);
    sandbox.write("e.toml", format!("experiment = 1\nlearn = 'soldier'\n{types}"));
    for (flag, subject) in [("--type truck", "X"), ("--type scout", "F2"), ("", "F1")] {
        let summary = quickly(&sandbox, &format!("e.toml {flag}"));
        assert_eq!(pairs_of(&summary), [format!("{subject}-W1:W1 in in.csv")]);
        assert_eq!(summary["body"]["lag"] == 3.0, flag.is_empty());
        assert!(flag.is_empty() || !sandbox.read("out/best.drill").contains("move_away"));
    }
}

#[test]
fn the_features_that_are_used_are_written_into_the_result() {
    let sandbox = recorded();
    let file = "experiment = 1\nleaves = ['turn_to_target', 'move_to_target', 'slack', 'is_approaching(? deg)']\n\
        [features]\ntwice = '2 * distance'\nslack = 'twice - 10 m'\nunused = 'speed > 1 m/s'\n[[recording]]\npath = 'walk'";
    sandbox.write("e.toml", file);
    sandbox.run("learn e.toml --evaluations 100 --out out");
    let best = sandbox.read("out/best.drill");
    assert!(
        best.contains("feature twice")
            && best.contains("feature slack")
            && !best.contains("unused"),
        "{best}"
    );
    sandbox.run("replay out/best.drill walk --out replay.csv");
}

#[test]
fn each_mistake_is_shown_at_its_line_with_the_fix() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", column_of(&["W1", "F1-W1"]));
    let general = [
        ("sede = 1", "did you mean `seed`"),
        ("seed = -1", "a whole number"),
        ("seed = ", "this is TOML"),
        ("method = 'theses'", "did you mean `thesis`"),
        ("leaves = 'wait'", "a list"),
        ("leaves = ['wait', 'is_within(45..1 m)']", "lesser number first"),
        ("leaves = ['is_within(? m)']", "no action"),
        ("type.a.leaves = ['wiat']", "did you mean `wait`"),
        ("type.a.names = ['nobody']", "no subject is of"),
        ("pairs = ['F1:W2']", "no entity `W2`"),
        ("objectives = ['distanse']", "likeness"),
        ("start = 'nothing.drill'", "cannot read"),
        ("body.sped = '1 m/s'", "did you mean `speed`"),
        ("body.speed = '1 m'", "speed"),
        ("body.speed = 1", "m/s"),
        ("features.odd = 'distance + speed'", "length"),
        ("features.distance = '1 m'", "`distance`"),
        ("features.'a b' = '1 m'", "use letters"),
        ("induce.population = 1", "from 2 to"),
        ("induce.epochs = 3", "its budget is `evaluations`"),
        ("thesis.min_nodes = 13", "`max_nodes`"),
        ("thesis.mutations.add_lef = { weight = 2 }", "did you mean `add_leaf`"),
        ("thesis.mutations.add_leaf = { factor = 0 }", "above 0"),
    ];
    for (line, fix) in general {
        sandbox.write("e.toml", format!("experiment = 1\n{line}\n[[recording]]\npath = 'in.csv'"));
        sandbox.refuses("learn e.toml --out out", &["e.toml:2:", fix]);
    }
    for (line, fix) in [
        ("from = '3 m'", "time"),
        ("heldout = true", "`held_out`"),
        ("read.delimiter = 'coma'", "`comma`"),
    ] {
        sandbox.write("e.toml", format!("experiment = 1\n[[recording]]\npath = 'in.csv'\n{line}"));
        sandbox.refuses("learn e.toml --out out", &["e.toml:4:", fix]);
    }
    for (text, fix) in [
        ("", "experiment = 1"),
        ("experiment = 2\nnew = 1", "newer"),
        ("experiment = 1", "[[recording]]"),
    ] {
        sandbox.write("e.toml", text);
        sandbox.refuses("learn e.toml --out out", &["e.toml", fix]);
    }
    assert!(!sandbox.path("out").exists());
}
