//! Starting from the user's tree, and individuals.

use super::*;

fn error_of_best(sandbox: &Sandbox, recording: &str, pair: (&str, &str)) -> f64 {
    sandbox.run(&format!(
        "replay out/best.drill {recording} --pair {}:{} --out replay.csv",
        pair.0, pair.1
    ));
    mean(&squared_errors(&read(sandbox.path(recording)), &read(sandbox.path("replay.csv")), pair))
}

#[test]
fn only_the_marked_part_changes_and_comments_stay() {
    let before =
        "# Mine.\ndrill 1\n\nbody {\n    tick = 1 s   # as recorded\n    acceleration = 1 m/s^2\n";
    let between = "}\n\ntree mine(target: entity) {\n    selector {\n        # When to stand.\n        sequence {\n            @learn ";
    let after =
        "\n            turn_to_target   # face them\n        }\n        move_to_target\n    }\n}\n";
    let sandbox = recorded();
    for line_end in ["\n", "\r\n"] {
        let [before, between, after] =
            [before, between, after].map(|it| it.replace('\n', line_end));
        sandbox.write("mine.drill", format!("{before}{between}is_within(5 m){after}"));
        sandbox.run("learn walk --start mine.drill --out out");
        let best = sandbox.read("out/best.drill");
        assert!(
            best.starts_with(&before) && best.contains(&between) && best.ends_with(&after),
            "{best}"
        );
        assert!(best.contains("cadence = 2 s") && !best.contains("is_within(5 m)"), "{best}");
        assert_eq!(best.matches('\n').count(), best.matches(line_end).count());
        assert!(error_of_best(&sandbox, "walk", ("F1", "W1")) < 1.0, "{best}");
    }
}

#[test]
fn a_locked_part_stays_as_written_even_if_it_is_wrong() {
    let sandbox = recorded();
    let locked = "@locked sequence { is_within(12 m)  # doctrine\n move_away(1 m/s) }";
    sandbox.write("mine.drill", format!("drill 1\ntree mine(target: entity) {{\n  selector {{\n    {locked}\n    wait\n  }}\n}}\n"));
    for budget in ["--evaluations 300", "--method thesis --epochs 6"] {
        sandbox.run(&format!("learn walk --start mine.drill {budget} --out out"));
        let best = sandbox.read("out/best.drill");
        assert!(best.contains(locked) && best.contains("body {"), "{best}");
        // Standing still is off by over 100 m.
        assert!(error_of_best(&sandbox, "walk", ("F1", "W1")) < 900.0, "{best}");
    }
}

#[test]
fn a_tree_of_several_nodes_or_none_of_our_layout_can_be_started_from() {
    let sandbox = recorded();
    sandbox.write(
        "mine.drill",
        "drill 1 body { speed = 1.5 m/s } # note\ntree t(target: entity) { wait wait }",
    );
    quickly(&sandbox, "walk --start mine.drill --individuals");
    assert!(sandbox.read("out/best.drill").contains("# note\ntree t(target: entity"));
    sandbox.write("mine.drill", "drill 1 tree t(target: entity) { @learn wait  @learn wait }");
    sandbox.refuses("learn walk --start mine.drill --out out", &["mine.drill", "mark one"]);
}

#[test]
fn individuals_keep_their_own_distances() {
    let sandbox = Sandbox::new();
    for (name, range) in [("near", "20 m"), ("far", "36 m")] {
        record(
            &sandbox,
            name,
            &TRUTH.replace("30 m", range),
            &SHORT.replace("F1-W1", &format!("{name}-W1")),
        );
    }
    let errors = ["", "--individuals"].map(|flag| {
        sandbox.run(&format!("learn near far --evaluations 300 {flag} --out out"));
        ["near", "far"].map(|name| error_of_best(&sandbox, name, (name, "W1"))).iter().sum::<f64>()
    });
    assert!(errors[1] < errors[0] / 2.0, "{errors:?}\n{}", sandbox.read("out/best.drill"));
    assert!(!sandbox.json("out/summary.json")["individuals"].as_array().unwrap().is_empty());
}

#[test]
fn a_behavior_to_compare_with_does_not_change_the_search() {
    let sandbox = recorded();
    let results = ["walk", "walk --compare truth.drill"].map(|arguments| {
        quickly(&sandbox, arguments);
        (sandbox.read("out/best.drill"), sandbox.read("out/checkpoint.jsonl"))
    });
    assert!(results[0] == results[1]);
}
