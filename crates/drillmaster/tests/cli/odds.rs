use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const MEASURED: &str = "odds = 1\nstrategy = [{ name = 'hold' }, { name = 'flank' }]\n";
const RUNS: &str = "strategy,outcome\nhold,1\nhold,2\nhold,3\nflank,6.5\nflank,7.5\n";

fn analyze(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.run(&format!("odds {arguments} --json"))).unwrap()
}

#[track_caller]
fn assert_values(summary: &Value, expected: [f64; 2]) {
    let found = [0, 1].map(|index| summary["strategies"][index]["value"].as_f64().unwrap());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9), "{found:?}");
}

fn manual_example(index: usize) -> &'static str {
    let manual = include_str!("../../../../docs/odds.md");
    manual.split("```toml").nth(index + 1).unwrap().split("```").next().unwrap()
}

#[test]
fn the_manuals_polynomial_gives_a_whole_and_repeatable_result() {
    let sandbox = Sandbox::new();
    sandbox.write("paper.toml", manual_example(0));
    let summary = analyze(&sandbox, "paper.toml --out a");
    assert_eq!(summary["payoff"], "x + y + pow(x, 2) + 2 * pow(x, 2) * y");
    assert_eq!(summary["best"]["at"], json!({ "x": 2.0, "y": 2.0 }));
    assert_eq!(
        (&summary["best"]["payoff"], &summary["worst"]["payoff"]),
        (&json!(24.0), &json!(0.0))
    );
    assert_eq!(summary["tropical"]["bounds"], json!({ "low": 0.0, "high": 64.0 }));
    assert_eq!(summary["tropical"]["terms"][3]["form"], "ln 2 + 2 ln|x| + ln|y|");
    assert_eq!(summary["ranking"][0], "charge");
    assert_eq!(sandbox.json("a/summary.json"), summary);
    sandbox.run("odds paper.toml --out b");
    for file in ["report.html", "reasoner.drill", "odds-ranking.svg", "odds-dominance.svg"] {
        assert_eq!(sandbox.read(&format!("a/{file}")), sandbox.read(&format!("b/{file}")));
    }
}

#[test]
fn a_linear_loss_matches_its_closed_form() {
    let sandbox = Sandbox::new();
    let strategies = "strategy = [{ name = 'a', value = 3 }, { name = 'b', value = 0.5 }]";
    let ranges = "ranges = { a = [0, 1], b = [0, 4] }";
    sandbox.write(
        "loss.toml",
        format!("odds = 1\ngoal = 'loss'\nfavorable = 1.5\n{ranges}\n{strategies}"),
    );
    let summary = analyze(&sandbox, "loss.toml");
    assert_eq!(summary["clearly_better"], json!([["b", "a"]]));
    assert_eq!(
        (&summary["best"]["payoff"], &summary["worst"]["payoff"]),
        (&json!(0.0), &json!(5.0))
    );
    // A triangle with sides of 0.5 and 3, in a rectangle of 1 by 4.
    let [share, error] = ["share", "error"].map(|key| summary["favorable"][key].as_f64().unwrap());
    assert!((share - 0.75 / 4.0).abs() < 4.0 * error && error < 0.001, "{share} ± {error}");
}

#[test]
fn tables_of_every_shape_give_the_same_values() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.toml", MEASURED);
    sandbox.write("plain.csv", RUNS);
    let saved = "\u{feff}Trials of May\r\n\r\nOutcome;Note;STRATEGY\r\n1;time;Hold\r\n3;x;hold\r\n;;hold\r\n6,5;;flank\r\n7,5;;flank\r\n";
    sandbox.write("saved.csv", saved);
    sandbox.write("mixed.csv", "hold,flank,outcome\n0.5,0.5,4.5\n0.8,0.2,3\n0,1,7\n");
    sandbox.write("a.csv", "outcome\n1\n3\n");
    sandbox.write("b/runs.csv", "seed,outcome\n1,7\n");
    for runs in ["plain.csv", "saved.csv", "mixed.csv", "hold=a.csv flank=b"] {
        assert_values(&analyze(&sandbox, &format!("plan.toml {runs}")), [2.0, 7.0]);
    }
    sandbox.write("ends.toml", manual_example(1));
    sandbox.write("ends.csv", "strategy,end,losses\nhold,held,1\nhold,lost,3\nflank,held,2\n");
    assert_values(&analyze(&sandbox, "ends.toml ends.csv"), [0.3, 0.8]);
}

#[test]
fn an_update_counts_the_earlier_runs_as_much_as_it_is_told_to() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.toml", MEASURED);
    sandbox.write("old.csv", RUNS);
    sandbox.write("new.csv", "strategy,outcome\nhold,10\nflank,1\n");
    sandbox.run("odds plan.toml old.csv --out first");
    let updated = analyze(&sandbox, "plan.toml new.csv --update first");
    assert_values(&updated, [4.0, 5.0]);
    assert_eq!(updated, analyze(&sandbox, "plan.toml old.csv new.csv"));
    assert_values(&analyze(&sandbox, "plan.toml new.csv --update first --keep 0.5"), [5.2, 4.0]);
    sandbox.write("other.toml", MEASURED.replace("flank", "charge"));
    sandbox.refuses("odds other.toml --update first", &["evidence.json", "is about"]);
    sandbox.refuses("odds plan.toml --update first --keep 2", &["0 to 1"]);
}

#[test]
fn a_bad_analysis_is_refused_with_its_line_and_a_fix() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("name = 'a', value = 1, emphasis = 'x^2'", "pow(x, 2)"),
        ("name = 'a', value = 1, emphasis = 'exp(x)'", "not a polynomial"),
        ("name = 'a', value = 1, emphasis = '1 / x'", "not a polynomial"),
        ("name = 'a', value = 1, emphasis = 'w'", "unknown variable `w`"),
        ("name = 'a', value = 1, emphasis = 'pow(pow(x, 32), 32)'", "power above 32"),
        ("name = 'a', value = 1, emphasis = 'pow(x + y + 1, 32)'", "more than 200 terms"),
        ("name = 'a', value = 1", "no emphasis"),
        ("name = 'x'", "no value"),
        ("name = 'x', value = nan", "no number"),
        ("name = 'x', value = 1e200", "1e100"),
        ("name = 'x', value = '3 m'", "expected"),
        ("name = 'x', valeu = 1", "`value`"),
        ("name = 'x y', value = 1", "cannot be a name"),
        ("name = 'x', value = 1, node = 'wait }'", "expected"),
    ] {
        let text =
            format!("odds = 1\nranges = {{ x = [0, 1], y = [0, 1] }}\nstrategy = [{{ {line} }}]\n");
        sandbox.write("bad.toml", text);
        sandbox.refuses("odds bad.toml --out result", &["bad.toml:3", cause]);
    }
    assert!(!sandbox.path("result").exists());
}

#[test]
fn bad_runs_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.toml", MEASURED);
    for (runs, causes) in [
        ("strategy,outcome\nhold,1\nflnak,2\n", ["line 3", "no strategy"]),
        ("strategy,outcome\nhold,1\nflank,good\n", ["line 3", "not a number"]),
        ("strategy,score\nhold,1\n", ["no column `outcome`", "`score`"]),
        ("seed,outcome\n1,1\n", ["no column `strategy`", "hold=runs.csv"]),
        ("strategy,outcome\nhold,1\nhold,2\nhold,2\n", ["plan.toml:2", "never use"]),
        ("strategy,outcome\nhold,1\nflank,2\n", ["plan.toml", "too few runs"]),
        ("strategy,outcome\n", ["runs.csv", "no row"]),
    ] {
        sandbox.write("runs.csv", runs);
        sandbox.refuses("odds plan.toml runs.csv", &causes);
    }
}

#[test]
fn the_reasoner_takes_the_place_of_one_tree_and_keeps_the_rest() {
    let sandbox = Sandbox::new();
    let behavior = "drill 1\n\n# Mine.\ntree main(target: entity) { act }\n\ntree act(target: entity) {\n  wait\n}\n";
    sandbox.write("mine.drill", behavior);
    let plan = "odds = 1\ngoal = 'loss'\nreasoner = { behavior = 'mine.drill', tree = 'act', scores = 'value' }\n\
                strategy = [{ name = 'wait', value = 4 }, { name = 'go', value = 2, node = 'move_to_target' }]";
    sandbox.write("plan.toml", plan);
    sandbox.run("odds plan.toml --out result");
    let written = sandbox.read("result/reasoner.drill");
    assert!(written.starts_with(behavior.split("  wait").next().unwrap()), "{written}");
    assert!(
        written.ends_with("option(0.5) { move_to_target }\n    option(0.25) { wait }\n  }\n}\n"),
        "{written}"
    );
    assert_eq!(sandbox.read("mine.drill"), behavior);
    sandbox.run("check result/reasoner.drill");
    for (old, new, cause) in
        [("'act'", "'atc'", "no tree"), ("= 4", "= 0", "no score"), ("move_to", "run_to", "run_to")]
    {
        sandbox.write("plan.toml", plan.replace(old, new));
        sandbox.refuses("odds plan.toml --out result", &[cause]);
    }
    assert_eq!(sandbox.read("result/reasoner.drill"), written);
}

#[test]
fn runs_that_all_agree_give_no_certainty_until_there_are_many() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.toml", MEASURED);
    let [few, many] = [2, 50].map(|each| {
        sandbox
            .write("runs.csv", format!("strategy,outcome\n{}", "hold,0\nflank,1\n".repeat(each)));
        analyze(&sandbox, "plan.toml runs.csv")
    });
    assert_values(&few, [0.0, 1.0]);
    assert_eq!(few["clearly_better"], json!([]));
    assert_eq!(many["clearly_better"], json!([["flank", "hold"]]));
}

#[test]
fn strategies_without_nodes_become_placeholders_that_pass_check() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.toml", MEASURED);
    sandbox.write("runs.csv", RUNS);
    sandbox.run("odds plan.toml runs.csv --out result");
    let listed = sandbox.run("check result/reasoner.drill");
    assert!(listed.contains("hold") && listed.contains("flank"), "{listed}");
}
