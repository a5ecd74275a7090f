//! The supported Rust API, beside the commands that do the same.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use drillmaster::runtime::Vocabulary;
use drillmaster::*;

use crate::sandbox::Sandbox;

const WALK: &str = r#"
    scenario = 1
    duration = "60 s"
    entity = [
        { name = "dog", position = [0, 0], behavior = "heel.drill", target = "owner" },
        { name = "owner", route = [[0, 20], [0, 40], [60, 40]], speed = "1 m/s" },
    ]
"#;
const HEEL: &str = "drill 1  tree heel(target: entity, gap: m = 10 m) {
    selector { sequence { is_within(gap)  wait }  move_to_target }
}";

/// With a run of the scenario in `walk.csv`.
fn walked() -> (Sandbox, Subjects) {
    let sandbox = Sandbox::new();
    sandbox.write("walk.toml", WALK);
    sandbox.write("heel.drill", HEEL);
    let walk = Scenario::load(sandbox.path("walk.toml")).unwrap().record(1);
    walk.save(sandbox.path("walk.csv")).unwrap();
    let walk = Recording::load(sandbox.path("walk.csv")).unwrap();
    (sandbox, Subjects::new().recording(walk).pair("dog", "owner"))
}

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/0.1").join(name)
}

#[track_caller]
fn assert_same(report: &Report, sandbox: &Sandbox, command: &str) {
    sandbox.run(&format!("{command} --out theirs"));
    report.save(sandbox.path("ours")).unwrap();
    assert_eq!(*report.summary(), sandbox.json("theirs/summary.json"));
    for (name, _) in report.files() {
        let [ours, theirs] = ["ours", "theirs"].map(|it| sandbox.read(&format!("{it}/{name}")));
        assert!(ours == theirs, "{name} differs from that of `{command}`");
    }
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, cause: &str) {
    let error = result.unwrap_err();
    assert!(error.is_bad_input() && error.to_string().contains(cause), "{error}");
}

#[test]
fn learning_scoring_and_replaying_give_the_files_of_the_commands() {
    let (sandbox, subjects) = walked();
    let subjects = subjects.between(2.0, 55.0);
    let given = "walk.csv --pair dog:owner --from 2 --to 55";
    let learned = Learning::of(&subjects).unwrap().seed(3).evaluations(30).learn(&()).unwrap();
    assert_same(&learned, &sandbox, &format!("learn {given} --seed 3 --evaluations 30"));
    assert_eq!(learned.best().unwrap().text(), sandbox.read("theirs/best.drill"));
    assert_eq!(learned.front().len(), learned.summary()["front"].as_array().unwrap().len());

    let heel = Behavior::load(sandbox.path("heel.drill")).unwrap();
    subjects.replay(&heel).unwrap().save(sandbox.path("ours.csv")).unwrap();
    sandbox.run(&format!("replay heel.drill {given} --out theirs.csv"));
    assert_eq!(sandbox.read("ours.csv"), sandbox.read("theirs.csv"));
    let scores = subjects.score(&[heel]).unwrap();
    assert_same(&scores, &sandbox, &format!("score heel.drill {given}"));
    assert_refused(scores.best(), "no learned behavior");
}

#[test]
fn a_changed_scenario_and_odds_give_the_files_of_the_commands() {
    let (sandbox, _) = walked();
    let changes = Changes::new().argument("dog", "gap", "4 m");
    let run = Scenario::load_with(sandbox.path("walk.toml"), &changes).unwrap().run(2);
    assert_same(&run.report(), &sandbox, "run walk.toml --seed 2 --argument dog.gap=4m");
    assert_eq!((run.outcome(), run.duration(), run.measure("joy")), ("time ran out", 60.0, None));
    let recording = run.recording();
    let first = recording.events().find(|it| it.name() == "move_to_target").unwrap();
    assert_eq!((first.time(), first.entity(), first.kind()), (0.0, "dog", "start"));

    sandbox.write("tactics.toml", std::fs::read(stored("tactics.toml")).unwrap());
    let mut odds = Odds::load(sandbox.path("tactics.toml")).unwrap();
    odds.resume(stored("odds"), 1.0).unwrap();
    sandbox.write("evidence.json", std::fs::read(stored("odds/evidence.json")).unwrap());
    assert_same(&odds.analyze(1).unwrap(), &sandbox, "odds tactics.toml --update evidence.json");
}

#[test]
fn a_table_is_read_as_told_and_comes_back_as_columns() {
    let sandbox = Sandbox::new();
    sandbox.write("odd.txt", "0|a|1,5|0\n500|a|2,5|0\n500|a|3,5|0\n");
    let options = ReadOptions::new().header(&["time", "entity", "East", "y"]).column("x", "East");
    let options = options.unit("time", "ms").decimal_comma(true).keep_last(true);
    let read = Recording::load_with(sandbox.path("odd.txt"), &options.delimiter('|').unwrap());
    let columns = read.unwrap().columns();
    let column = |name| columns.iter().find(|it| it.name() == name).unwrap();
    assert_eq!(column("time").numbers().unwrap(), [0.0, 0.5]);
    assert_eq!(Vec::from_iter(column("entity").texts().unwrap()), ["a", "a"]);
    let again = Recording::from_columns("again", columns, &ReadOptions::new()).unwrap();
    assert_eq!(Vec::from_iter(again.track("a").unwrap().positions()), [[1.5, 0.0], [3.5, 0.0]]);
    assert_refused(ReadOptions::new().delimiter('x'), "no delimiter");
}

#[test]
fn two_runs_of_one_scenario_are_two_recordings() {
    let run = |gap: &str| {
        let heel = HEEL.replace("10 m", gap);
        Scenario::parse("walk", WALK, &[("heel.drill", &heel)]).unwrap().record(1)
    };
    let subjects = Subjects::new().recording(run("9 m")).hold_out(run("11 m")).pair("dog", "owner");
    let report = Learning::of(&subjects).unwrap().evaluations(5).learn(&()).unwrap();
    let pairs = report.summary()["pairs"].as_array().unwrap();
    let seen = pairs.iter().map(|it| (it["recording"].as_str().unwrap(), it["held_out"] == true));
    assert_eq!(Vec::from_iter(seen), [("walk", false), ("walk (2)", true)]);
}

#[test]
fn what_cannot_work_is_refused() {
    let (sandbox, subjects) = walked();
    let heel = Behavior::parse("heel", HEEL).unwrap();
    assert_refused(Learning::of(&Subjects::new()), "no recording");
    assert_refused(subjects.score(&[]), "no behavior");
    assert_refused(subjects.clone().team(&["dog"]).replay(&heel), "both pairs and a team");
    assert_refused(subjects.clone().pair("owner", "dog").replay(&heel), "there are 2");
    assert_refused(Learning::of(&subjects).unwrap().minimize("joy").learn(&()), "joy");
    let walk = Recording::load(sandbox.path("walk.csv")).unwrap();
    let lone = Subjects::new().recording(walk.clone()).team(&["owner"]);
    assert_refused(Learning::of(&lone).unwrap().thesis(1).learn(&()), "is for pairs");

    walk.save(sandbox.path("run/tracks.csv")).unwrap();
    let subjects = Subjects::new().recording(Recording::load(sandbox.path("run")).unwrap());
    let scores = subjects.pair("dog", "owner").score(&[heel]).unwrap();
    assert_refused(scores.save(sandbox.path("run")), "would replace the recording");
}

/// Fails once it has been called this many times.
struct Tiring(AtomicUsize);

impl Objective for Tiring {
    fn name(&self) -> String {
        "gap".to_owned()
    }

    fn error(&self, ticks: &[Comparison]) -> Result<f64> {
        let spent = self.0.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1));
        spent.map_err(|_| Error::failure("tired"))?;
        Ok(ticks.iter().map(|it| (it.simulated_distance - it.recorded_distance).abs()).sum())
    }
}

#[test]
fn a_failed_objective_ends_the_search_and_spoils_no_checkpoint() {
    let (sandbox, subjects) = walked();
    let journal = sandbox.path("checkpoint.jsonl");
    let learning =
        |calls: usize| Learning::of(&subjects).unwrap().thesis(5).objective(Tiring(calls.into()));
    assert_eq!(learning(12).checkpoint(&journal).learn(&()).unwrap_err().to_string(), "tired");
    assert!(sandbox.read("checkpoint.jsonl").lines().count() > 1);
    let resumed = learning(usize::MAX).resume(&journal).learn(&()).unwrap();
    assert_eq!(resumed.summary(), learning(usize::MAX).learn(&()).unwrap().summary());
}

/// Stops the work when it is asked for the time of this number.
struct StopsAt(usize, AtomicUsize);

impl Watcher for StopsAt {
    fn should_stop(&self) -> bool {
        self.1.fetch_add(1, Relaxed) + 1 >= self.0
    }
}

#[test]
fn imitation_stops_whenever_its_watcher_says_so() {
    let mut words = Vocabulary::new();
    words.declare_observation("warmth: number").unwrap();
    ["heat", "rest"].into_iter().for_each(|it| _ = words.declare_action(it).unwrap());
    let mut log = Imitation::new(&words, &["warmth"]).unwrap();
    for warmth in 0..40 {
        log.add(&[warmth.into()], if warmth < 18 { "heat" } else { "rest" }).unwrap();
    }
    let never = StopsAt(usize::MAX, 0.into());
    assert!(log.learn(&never).unwrap().best().unwrap().in_words().contains("warmth"));
    assert!(never.1.load(Relaxed) >= 10);
    for time in 1..=never.1.into_inner() {
        let watcher = StopsAt(time, 0.into());
        assert!(log.learn(&watcher).unwrap_err().to_string().contains("stopped"));
        assert_eq!(watcher.1.into_inner(), time);
    }
}
