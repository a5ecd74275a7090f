//! A file of every format as release 0.1 stored it, which all later releases must open.

use drillmaster::runtime::{Entity, EntityId};
use drillmaster::unsupported::read_recording;
use drillmaster_formats::ReadOptions;
use serde_json::json;

use super::{is_renewing, kept, with_stored};
use crate::sentries;
use crate::studio::Studio;

#[test]
fn behaviors_of_every_kind_and_a_mapping_are_sound() {
    let sandbox = with_stored(".");
    sandbox.run("check tree.drill network.drill task.drill model.drill odds/reasoner.drill");
    sandbox.run("check mapped.drill --mapping mapping.toml");
    sandbox.run("replay learned/best.drill result --pair shadow:walker --out replay.csv");
    assert_eq!(sandbox.inspect("replay.csv")["entities"].as_array().unwrap().len(), 5);
}

#[test]
fn a_saved_run_of_a_scenario_goes_on_from_its_past() {
    let sandbox = with_stored(".");
    sandbox.run("run field.toml --restore field.save --out out");
    assert_eq!(sandbox.json("out/summary.json")["duration"], 16.0);
    let tracks = sandbox.read("out/tracks.csv");
    let past = sandbox.read("result/tracks.csv");
    assert!(past.lines().filter(|it| !it.starts_with('#')).all(|row| tracks.contains(row)));
}

#[test]
fn recordings_keep_their_tracks_and_events() {
    for name in ["result", "result.pcap", "live.csv"] {
        let recording = read_recording(&kept("stored/0.1").join(name), &ReadOptions::default());
        let recording = recording.unwrap();
        assert_eq!(recording.tracks.len(), 5, "{name}");
        let walker = recording.track("walker").unwrap();
        let meters = (*walker.positions.last().unwrap() - walker.positions[0]).length();
        let seconds = if name == "live.csv" { 4.0 } else { 12.0 };
        assert!((meters - 1.2 * seconds).abs() < 0.7, "{name}: {meters} m");
        assert!(recording.events.iter().any(|it| it.name == "fired"), "{name}");
    }
}

#[test]
fn an_experiment_resumes_in_its_own_release_and_starts_afresh_in_others() {
    let sandbox = with_stored(".");
    let resume = "learn experiment.toml --resume --out learned";
    if env!("CARGO_PKG_VERSION") == "0.1.0" {
        let scores = sandbox.read("learned/checkpoint.jsonl").lines().count() - 1;
        let log = String::from_utf8(sandbox.exits_with(0, resume).stderr).unwrap();
        assert!(log.contains(&format!("resuming with {scores} scores")), "{log}");
    } else {
        sandbox.refuses(resume, &["differs in its program version"]);
        sandbox.run("learn experiment.toml --out learned");
    }
    assert!(sandbox.json("learned/summary.json")["nodes"].as_u64() > Some(0));
}

#[test]
fn the_evidence_of_odds_counts_as_its_runs_do() {
    let sandbox = with_stored(".");
    sandbox.run("odds tactics.toml --update odds --out updated");
    sandbox.run("odds tactics.toml stand=runs run=runs --out again");
    for out in ["updated", "again"] {
        assert_eq!(
            sandbox.json(&format!("{out}/evidence.json")),
            sandbox.json("odds/evidence.json")
        );
    }
}

#[test]
fn the_studio_opens_a_result_folder() {
    let sandbox = with_stored("project");
    let studio = Studio::start(&sandbox);
    studio.call("runs/open", json!({ "path": "result", "scenarios": ["field.toml"] }));
    let view = studio
        .call("runs/frame", json!({ "path": "result", "selected": "shadow", "scope": "all" }));
    assert!(view.to_string().contains("walker"), "{view}");
}

#[test]
fn the_studio_reads_a_run_that_it_saved_with_every_kind_of_act() {
    let sandbox = with_stored("project");
    let studio = Studio::start(&sandbox);
    // With no scenarios to try, only `studio.json` can name one.
    studio.call("runs/open", json!({ "path": "instructed", "scenarios": [] }));
    let view = studio.call("runs/frame", json!({ "path": "instructed", "scope": "all" }));
    assert_eq!(view["standing"]["scenario"], "field.toml");
}

#[test]
fn a_saved_runtime_goes_on_as_one_that_never_stopped() {
    let (mut unbroken, path) = (sentries::runtime(), kept("stored/0.1/runtime.save"));
    unbroken.load("sentry", include_str!("../../stored/0.1/hosted.drill"), None).unwrap();
    for id in [1, 2] {
        unbroken.add(Entity::new(EntityId(id), "sentry").named("Ada").group("side", 1)).unwrap();
        sentries::go_on(&mut unbroken, 3);
    }
    if is_renewing() {
        std::fs::write(&path, unbroken.save()).unwrap();
    }
    let mut restored = sentries::runtime();
    restored.restore(&std::fs::read(path).unwrap()).unwrap();
    let started = sentries::go_on(&mut restored, 20);
    assert!(started.contains("1:") && started.contains("2:"), "{started}");
    assert_eq!(started, sentries::go_on(&mut unbroken, 20));
}
