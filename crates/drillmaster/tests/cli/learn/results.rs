//! The result folder.

use super::*;

#[test]
fn the_demo_recovers_the_follower_from_its_tracks_alone() {
    let sandbox = Sandbox::new();
    let printed = sandbox.run("demo --out demo");
    assert!(printed.contains("tree learned") && printed.contains("tree follow"), "{printed}");
    assert!(sandbox.json("demo/summary.json")["nodes"].as_u64().unwrap() <= 7);
    assert!(sandbox.read("demo/report.html").contains("truth.drill"));
    let (recorded, replayed) =
        (sandbox.path("demo/recordings/short"), sandbox.path("demo/replay.csv"));
    let errors = squared_errors(&read(recorded), &read(replayed), ("F1", "W1"));
    assert_eq!(errors.len(), 700);
    assert!(mean(&errors) < 0.01, "{}", mean(&errors));
}

#[test]
fn one_thread_and_two_give_the_same_files() {
    let sandbox = recorded();
    // Without `is_approaching` no tree is exact, so refinement has work to do.
    let leaves = r#"leaves = ["wait", "move_toward(? m/s)", "is_within(? m)"]"#;
    sandbox.write("e.toml", format!("experiment = 1\n{leaves}\n[[recording]]\npath = 'walk'"));
    for inputs in ["e.toml --evaluations 400", "walk --method thesis --epochs 8"] {
        let files = [1, 2].map(|threads| {
            sandbox.run(&format!("learn {inputs} --seed 5 --threads {threads} --out out"));
            fs::remove_file(sandbox.path("out/drillmaster.log")).unwrap();
            contents(&sandbox.path("out"))
        });
        assert!(files[0] == files[1], "{inputs}");
        assert!(sandbox.json("out/summary.json")["evaluations"].as_u64().unwrap() > 50);
    }
}

#[test]
fn the_reported_score_and_tracks_are_those_of_replay() {
    let sandbox = recorded();
    sandbox.run("learn walk --method thesis --epochs 1 --out out");
    sandbox.run("replay out/best.drill walk --out replay.csv");
    let (recorded, replayed) = (read(sandbox.path("walk")), read(sandbox.path("replay.csv")));
    let error = mean(&squared_errors(&recorded, &replayed, ("F1", "W1")));
    let reported = sandbox.json("out/summary.json")["errors"]["distance in walk"].as_f64().unwrap();
    assert!(error > 0.0 && (error - reported).abs() < 1e-9 * error, "{error} {reported}");
    assert_eq!(read(sandbox.path("out")).tracks, replayed.tracks);
}

#[test]
fn a_result_is_complete_and_replaces_the_one_before() {
    let sandbox = recorded();
    sandbox.write("out/front/nodes-099.drill", "stale");
    sandbox.write("out/front/mine.drill", TRUTH);
    let summary = quickly(&sandbox, "walk --seed 3");
    assert_eq!(summary, sandbox.json("out/summary.json"));
    assert_eq!((&summary["version"], &summary["seed"]), (&1.into(), &3.into()));
    assert_eq!(summary["simulated_ticks"], 700 * summary["evaluations"].as_u64().unwrap());
    let best = drillmaster::Behavior::load(sandbox.path("out/best.drill")).unwrap();
    assert_eq!(drillmaster::unsupported::source_of(&best).formatted(), best.text());
    assert_eq!(
        summary["nodes"],
        drillmaster::unsupported::source_of(&best).file().trees().next().unwrap().root.size()
    );
    for trade_off in summary["front"].as_array().unwrap() {
        sandbox.run(&format!("check out/{}", trade_off["file"].as_str().unwrap()));
    }
    assert!(!sandbox.path("out/front/nodes-099.drill").exists());
    assert_eq!(sandbox.read("out/front/mine.drill"), TRUTH);
    assert!(sandbox.read("out/drillmaster.log").contains("DEBUG"));
    assert!(sandbox.read("out/events.jsonl").contains(r#""event":"start""#));
}

#[test]
fn tracks_tell_recordings_and_roles_apart() {
    let sandbox = Sandbox::new();
    sandbox.write("monday/run.csv", column_of(&["a", "b", "c"]));
    sandbox.write("friday/run.csv", column_of(&["a", "b"]));
    quickly(&sandbox, "monday/run.csv friday/run.csv --pair b:a --pair c:b");
    let mut names: Vec<_> =
        read(sandbox.path("out")).tracks.into_iter().map(|it| it.name).collect();
    names.sort();
    let friday = ["a", "b"].map(|name| format!("friday/run.csv: {name}"));
    let monday = ["a", "b", "b (recorded)", "c"].map(|name| format!("monday/run.csv: {name}"));
    assert_eq!(names, [&friday[..], &monday].concat());
}

#[test]
fn bad_input_is_refused_and_touches_nothing() {
    let sandbox = recorded();
    quickly(&sandbox, "walk");
    let before = contents(&sandbox.path("out"));
    let experiment =
        |leaf| format!("experiment = 1\nleaves = ['wait', '{leaf}']\n[[recording]]\npath = 'walk'");
    sandbox.write("leaf.toml", experiment("is_whithin(1..45 m)"));
    sandbox.write("unit.toml", experiment("is_within(1..45 s)"));
    sandbox.write("open.drill", "drill 1 tree t(target: entity, gap: m) { is_within(gap) }");
    for (arguments, causes) in [
        ("walk --pair F1:W9", &["no entity `W9`", "`F1-W1[c]`, `W1`"][..]),
        ("walk --to 4", &["too short"]),
        ("walk --from 9 --to 4", &["earlier than"]),
        ("leaf.toml", &["leaf.toml:2:", "did you mean `is_within`"]),
        ("unit.toml", &["unit.toml:2:", "length"]),
        ("nowhere.csv", &["nowhere.csv"]),
        ("walk --compare open.drill", &["open.drill:1:", "`gap` has no value"]),
        ("walk --epochs 3", &["--method thesis"]),
        ("walk --hold-out walk", &["every recording is held out"]),
        ("walk leaf.toml", &["alone"]),
        ("short.toml", &["a scenario, not an experiment"]),
        ("out --pair F1:W1", &["would replace the recording"]),
    ] {
        sandbox.refuses(&format!("learn {arguments} --out out"), causes);
        assert!(contents(&sandbox.path("out")) == before, "{arguments}");
    }
    sandbox.refuses("learn walk --to 4 --out new", &["too short"]);
    assert!(!sandbox.path("new").exists());
}
