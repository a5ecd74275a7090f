use serde_json::Value;

use crate::sandbox::Sandbox;

const TRUTH: &str = include_str!("../../../../examples/follow/truth.drill");
const LONG: &str = include_str!("../../../../examples/follow/long.toml");
const PAIR: &str = "run/tracks.csv --pair F1:W1";

/// Holds `truth.drill`, and its recording in `run/`.
fn recorded() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("truth.drill", TRUTH);
    sandbox.write("long.toml", LONG.replace("F1-W1[c]\"", "F1\"\ntarget = \"W1\""));
    sandbox.run("run long.toml --out run");
    sandbox
}

/// The true body with other trees.
fn with_trees(trees: &str) -> String {
    format!("{}{trees}", TRUTH.split("tree follow").next().unwrap())
}

fn validation(sandbox: &Sandbox, arguments: &str) -> Value {
    let printed: Value =
        serde_json::from_str(&sandbox.run(&format!("score {arguments} --out out --json"))).unwrap();
    assert_eq!(printed, sandbox.json("out/summary.json"));
    printed["validation"].clone()
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// The time and position of each of an entity's rows.
fn rows(csv: &str, entity: &str) -> Vec<[f64; 3]> {
    let cells = csv.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let own = cells.filter(|cells| cells.get(1) == Some(&entity));
    own.map(|cells| [0, 2, 3].map(|column| cells[column].parse().unwrap())).collect()
}

#[test]
fn the_recorded_behavior_has_no_error_and_its_thresholds_are_plausible() {
    let sandbox = recorded();
    let found = validation(&sandbox, &format!("truth.drill {PAIR}"));
    let truth = &found["behaviors"][0];
    assert_eq!(found["beats_baselines"], true);
    assert!(number(&truth["errors"]["whole"]["position"]) < 1e-6);
    assert_eq!(truth["moments"], Value::Array(Vec::new()));
    for (threshold, value, width) in [(0, 20.0, 25.0), (1, 30.0, 0.5)] {
        let threshold = &truth["thresholds"][threshold];
        let (low, high) = (number(&threshold["low"]), number(&threshold["high"]));
        assert!(low <= value && value <= high && high - low < width, "{threshold}");
    }
    let shares = truth["branches"].as_array().unwrap().iter().map(|it| number(&it["share"]));
    assert!((shares.sum::<f64>() - 1.0).abs() < 1e-9);
    for picture in ["tree-truth", "errors", "distance-1", "speed-1", "map-1"] {
        assert!(sandbox.read(&format!("out/pictures/{picture}.svg")).contains("<svg"));
    }
}

#[test]
fn the_errors_are_those_of_a_replay() {
    let sandbox = recorded();
    sandbox.write(
        "near.drill",
        TRUTH.replace("30 m)", "22 m)").replace("tick = 1 s", "tick = 1 s cadence = 3 s"),
    );
    let found = validation(&sandbox, &format!("truth.drill near.drill {PAIR}"));
    sandbox.run(&format!("replay near.drill {PAIR} --out replay.csv"));
    let replayed = rows(&sandbox.read("replay.csv"), "F1");
    assert_eq!(replayed, rows(&sandbox.read("out/tracks.csv"), "F1 (near.drill)"));

    let [subject, target] = ["F1", "W1"].map(|it| rows(&sandbox.read("run/tracks.csv"), it));
    let gaps = |track: &[[f64; 3]]| -> Vec<f64> {
        let gap =
            |(a, b): (&[f64; 3], &[f64; 3])| ((a[1] - b[1]).powi(2) + (a[2] - b[2]).powi(2)).sqrt();
        track.iter().zip(&target).skip(1).map(gap).collect()
    };
    let (recorded, replayed) = (gaps(&subject), gaps(&replayed));
    let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len() as f64;
    let squared = mean(recorded.iter().zip(replayed).map(|(a, b)| (a - b).powi(2)).collect());
    let errors = &found["behaviors"][1]["errors"]["whole"];
    assert!(squared > 1.0 && (number(&errors["distance_squared"]) - squared).abs() < 1e-6);

    let baselines = found["baselines"].as_array().unwrap();
    let constant = baselines.iter().find(|it| it["name"] == "a constant gap").unwrap();
    let gap = mean(recorded.clone());
    let spread = mean(recorded.iter().map(|it| (it - gap).powi(2)).collect()).sqrt();
    assert!((number(&constant["errors"]["whole"]["distance"]) - spread).abs() < 1e-6);
}

#[test]
fn a_wrong_threshold_is_found_through_parameters_and_subtrees() {
    let sandbox = recorded();
    let trees = "tree edited(target: entity, near: m = 22 m) {
      selector {
        sequence { distance > 5 km  wait }
        hold(near)
        move_to_target
      }
    }
    tree hold(range: m, target: entity) { is_approaching(20 deg) or is_within(range)  turn_to_target }";
    sandbox.write("edited.drill", with_trees(trees));
    let found = validation(&sandbox, &format!("edited.drill {PAIR}"));
    let (edited, report) = (&found["behaviors"][0], sandbox.read("out/report.html"));
    let [near, far, _] = &edited["thresholds"].as_array().unwrap()[..] else { panic!("{edited}") };
    assert_eq!((&near["parameter"], &near["is_plausible"]), (&"near".into(), &false.into()));
    assert!(
        (number(&near["low"]) - 30.0).abs() < 0.5 && (number(&near["high"]) - 30.0).abs() < 0.5
    );
    assert!(far["high"].is_null() && report.contains("sets no upper bound"));

    let unexercised: Vec<_> = (edited["branches"].as_array().unwrap().iter())
        .filter(|branch| branch["is_unexercised"] == true)
        .map(|branch| &branch["text"])
        .collect();
    assert_eq!(unexercised, ["sequence { distance > 5 km wait }"]);
    let worst = &edited["moments"][0];
    assert_eq!(worst["action"], "move_to_target");
    assert!(
        number(&worst["recorded"]["speed"]) < 0.5 && number(&worst["simulated"]["speed"]) > 1.0
    );
    assert!(report.contains("or the target is within 22 m, stand and face the target."));
}

#[test]
fn an_individuals_own_threshold_is_the_one_examined() {
    let sandbox = recorded();
    let own = TRUTH.replace("30 m)", "near)").replace("entity)", "entity, near: m = 5 m)");
    sandbox.write("own.drill", own + "individual \"F1\" { near = 30 m }");
    let found = validation(&sandbox, &format!("own.drill {PAIR}"));
    let own = &found["behaviors"][0];
    assert!(number(&own["errors"]["whole"]["distance"]) < 1e-6);
    let values: Vec<_> =
        own["thresholds"].as_array().unwrap().iter().map(|it| &it["value"]).collect();
    assert_eq!(values, [20.0, 30.0]);
    assert_eq!(own["thresholds"][1]["individual"], "F1");
}

#[test]
fn guards_transitions_and_versions_are_examined_too() {
    let sandbox = recorded();
    let trees = "descriptor mood { calm  afraid }
    network states(target: entity) {
      state usual { repeat { act }  when distance > 5 km goto lost }
      state lost { wait }
    }
    tree act(target: entity) { selector { guard(distance > 30 m) { move_to_target }  wait } }
    tree act(target: entity) for mood: afraid { move_away(2 m/s) }";
    sandbox.write("states.drill", with_trees(trees));
    let found = validation(&sandbox, &format!("states.drill {PAIR}"));
    let list = |key: &str| found["behaviors"][0][key].as_array().unwrap().iter();
    let conditions: Vec<_> = list("thresholds").map(|it| &it["condition"]).collect();
    assert_eq!(conditions, ["distance > 5 km", "distance > 30 m"]);
    let unexercised = list("branches").filter(|it| it["is_unexercised"] == true);
    let texts: Vec<_> = unexercised.map(|it| &it["text"]).collect();
    assert_eq!(texts, ["state lost { wait }", "move_away(2 m/s)"]);
}

#[test]
fn losing_to_a_baseline_is_said_first() {
    let sandbox = recorded();
    sandbox.write(
        "flee.drill",
        "drill 1 body { tick = 0.3 s } tree flee(target: entity) { move_away(1 m/s) }",
    );
    sandbox.write("idle.drill", "drill 1 tree idle { true }");
    let printed = sandbox.run(&format!("score flee.drill idle.drill {PAIR} --out out"));
    let verdict = "No behavior beats the simple baselines";
    assert!(printed.starts_with(verdict), "{printed}");
    let report = sandbox.read("out/report.html");
    assert!(
        report.split("<main>").nth(1).unwrap().trim().lines().next().unwrap().contains(verdict)
    );
    assert_eq!(sandbox.json("out/summary.json")["validation"]["beats_baselines"], false);
}

#[test]
fn holes_are_not_scored_and_a_missing_heading_is_mentioned() {
    let sandbox = Sandbox::new();
    let mut csv = String::from("time,entity,x,y\n");
    for time in 0..=100 {
        csv += &format!("{time},lead,{},0\n", 2 * time + 10);
        if !(41..60).contains(&time) {
            csv += &format!("{time},<b>,0,{}\n", if time < 60 { 0 } else { 3 });
        }
    }
    sandbox.write("walk.csv", csv);
    sandbox.write("idle.drill", "drill 1 tree idle { wait }");
    let found = validation(&sandbox, "idle.drill walk.csv --pair <b>:lead");
    let position = number(&found["behaviors"][0]["errors"]["whole"]["position"]);
    assert!((position - (9.0_f64 * 41.0 / 81.0).sqrt()).abs() < 1e-9, "{position}");
    let report = sandbox.read("out/report.html");
    assert!(report.contains("cannot be told apart") && !report.contains("<b>:lead"));
}

#[test]
fn threads_do_not_change_the_result() {
    let sandbox = recorded();
    sandbox.write("near.drill", TRUTH.replace("30 m)", "22 m)"));
    for threads in [1, 3] {
        sandbox.run(&format!("score near.drill {PAIR} --out {threads} --threads {threads}"));
    }
    for file in ["summary.json", "report.html"] {
        assert!(sandbox.read(&format!("1/{file}")) == sandbox.read(&format!("3/{file}")));
    }
}

#[test]
fn bad_input_is_refused_and_leaves_earlier_results() {
    let sandbox = recorded();
    sandbox.write("out/report.html", "earlier");
    sandbox.write("typo.drill", TRUTH.replace("is_within", "is_witin"));
    sandbox.write("slow.drill", "drill 1 body { tick = 1 h } tree slow { wait }");
    sandbox.write("one.csv", "time,entity,x,y\n0,a,0,0\n0,b,5,0\n9,b,9,0\n");
    sandbox.refuses(&format!("score {PAIR} --out out"), &["no behavior", ".drill"]);
    sandbox.refuses("score truth.drill --out out", &["no recording"]);
    sandbox.refuses(&format!("score typo.drill {PAIR} --out out"), &["typo.drill", "is_within"]);
    sandbox
        .refuses(&format!("score slow.drill {PAIR} --out out"), &["slow.drill", "shorter `tick`"]);
    sandbox.refuses("score truth.drill one.csv --pair a:b --out out", &["too short", "two rows"]);
    sandbox.refuses(&format!("score truth.drill {PAIR} --out run"), &["would replace"]);
    assert_eq!(sandbox.read("out/report.html"), "earlier");
}

#[test]
fn the_learning_report_says_what_was_held_out() {
    let sandbox = recorded();
    sandbox.run(&format!("learn {PAIR} --compare truth.drill --evaluations 50 --out induced"));
    sandbox.run(&format!("learn {PAIR} --method thesis --epochs 2 --out thesis"));
    for (folder, unseen, admission) in [
        ("induced", "stretches", "also chose the winner"),
        ("thesis", "nothing", "Nothing was held out"),
    ] {
        let found = &sandbox.json(&format!("{folder}/summary.json"))["validation"];
        assert_eq!(found["unseen"], unseen);
        assert_eq!(found["behaviors"][0]["errors"]["held_out"].is_null(), unseen == "nothing");
        assert!(sandbox.read(&format!("{folder}/report.html")).contains(admission));
        for picture in ["tree-best", "trade-off", "fitness-1", "fitness-2", "map-1"] {
            assert!(sandbox.path(&format!("{folder}/pictures/{picture}.svg")).exists());
        }
    }
    assert!(sandbox.path("induced/pictures/tree-truth.svg").exists());
}

#[test]
#[ignore = "needs the public data sets"]
fn a_time_gap_beats_the_baselines_on_the_cars() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "gap.drill",
        "drill 1 body { tick = 0.2 s } tree gap(target: entity) { follow(9 m, 1.1 s, path: trail) }",
    );
    let pairs = "--pair 3:2 --pair 4:3 --pair 5:4 --pair 6:5";
    let found = validation(
        &sandbox,
        &format!("gap.drill $DATA/openacc-zalazone/handling_part40.csv {pairs}"),
    );
    assert_eq!(found["beats_baselines"], true);
    // The mean and the standard deviation of the distances in that run.
    let constant = &found["baselines"][0];
    assert!((number(&constant["gap"]) - 26.0).abs() < 0.3, "{constant}");
    assert!((number(&constant["errors"]["whole"]["distance"]) - 11.3).abs() < 0.3, "{constant}");
}
