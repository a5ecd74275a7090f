//! What `demo bounding` and `demo passing` promise of their models.

use std::collections::BTreeMap;

use drillmaster::unsupported::read_recording;
use drillmaster_formats::ReadOptions;
use drillmaster_world::{Recording, Vec2};

use super::copy_example;
use crate::overwatch::{Tactic, check_run, new_route, parse_route, run_pair};
use crate::sandbox::Sandbox;

fn recording(sandbox: &Sandbox, folder: &str) -> Recording {
    read_recording(&sandbox.path(&format!("{folder}/tracks.csv")), &ReadOptions::default()).unwrap()
}

/// Runs those commands of an example's demo that write to one of these subfolders.
fn run_demo(sandbox: &Sandbox, name: &str, folders: &[&str]) {
    copy_example(sandbox, name);
    let demo: toml::Table = sandbox.read("example/demo.toml").parse().unwrap();
    for command in demo["commands"].as_array().unwrap().iter().filter_map(|it| it.as_str()) {
        let out = command.rsplit("$OUT/").next().unwrap().trim_start_matches("recordings/");
        if folders.contains(&out) {
            sandbox.run(&command.replace("$EXAMPLE", "example").replace("$OUT", "."));
        }
    }
}

#[test]
fn each_learned_pair_bounds_as_it_was_shown_on_other_routes() {
    let sandbox = Sandbox::new();
    run_demo(&sandbox, "bounding", &Tactic::BOTH.map(Tactic::name));
    for tactic in Tactic::BOTH {
        let name = tactic.name();
        let best = sandbox.read(&format!("{name}/best.drill"));
        let tried =
            (recording(&sandbox, name), parse_route(&sandbox.read("example/new-route.csv")));
        let others = (0..10).map(new_route).map(|it| (run_pair([&best; 2], &it), it));
        for (run, route) in others.chain([tried]) {
            assert_eq!(check_run(tactic, &run, &route), Ok(()), "{best}");
            assert!(check_run(tactic.other(), &run, &route).is_err());
        }
        let models = sandbox.json(&format!("{name}/summary.json"))["models"].clone();
        assert_eq!(models.as_array().unwrap().len(), 8);
        assert_eq!([&models[0]["kind"], &models[7]["kind"]], ["tree", "network"]);
        sandbox.run(&format!("fmt --check {name}/best.drill"));
        assert!(sandbox.run(&format!("show {name}/best.drill")).contains("is_at_waypoint"));
        assert!(sandbox.run(&format!("show {name}/best.drill --svg")).contains("by orientation"));
    }
}

/// Each pass of a player: when, from whom and to whom.
fn passes(run: &Recording) -> Vec<(f64, &str, &str)> {
    let passes = run.events.iter().filter(|it| it.name == "passed" && it.entity.starts_with('P'));
    passes.map(|it| (it.time, &*it.entity, it.details["to"].as_str().unwrap())).collect()
}

fn counts(run: &Recording) -> BTreeMap<String, f64> {
    passes(run).into_iter().fold(BTreeMap::new(), |mut counts, (_, from, to)| {
        *counts.entry(format!("{from}{to}")).or_default() += 1.0;
        counts
    })
}

#[test]
fn learned_players_take_their_places_and_pass_clockwise() {
    let sandbox = Sandbox::new();
    run_demo(&sandbox, "passing", &["clockwise"]);
    let run = recording(&sandbox, "clockwise");
    let counts = counts(&run);
    assert_eq!(Vec::from_iter(counts.keys()), ["P1P2", "P2P3", "P3P4", "P4P1"]);
    assert!(counts.values().all(|&count| count > 15.0), "{counts:?}");
    // They start over 2 m from their places, and end up where the teachers played.
    for shown in &recording(&sandbox, "recordings/clockwise").tracks[..4] {
        let away =
            |here: &Vec2| shown.positions.iter().map(|it| it.distance(*here)).fold(9.0, f64::min);
        let later = &run.track(&shown.name).unwrap().positions[20..];
        assert!(later.iter().map(away).all(|meters| meters < 0.7), "{}", shown.name);
    }
}

#[test]
fn a_pass_that_was_made_half_the_time_is_learned_as_chance() {
    let sandbox = Sandbox::new();
    run_demo(&sandbox, "passing", &["diagonal"]);
    let counts = counts(&recording(&sandbox, "diagonal"));
    assert_eq!(Vec::from_iter(counts.keys()), ["P1P2", "P1P3", "P2P3", "P3P4", "P4P1"]);
    let share = counts["P1P3"] / (counts["P1P2"] + counts["P1P3"]);
    assert!((share - 0.5).abs() < 0.05, "{share}");
    assert_eq!(sandbox.read("diagonal/best.drill").matches("chance {").count(), 1);
}

#[test]
fn learned_players_never_pass_to_a_covered_teammate() {
    let sandbox = Sandbox::new();
    run_demo(&sandbox, "passing", &["covered"]);
    let run = recording(&sandbox, "covered");
    for (time, from, to) in passes(&run) {
        // A pass is logged at the end of the step in which it was chosen.
        let place = |name| run.track(name).unwrap().position_at(time - 0.5);
        let (start, lane) = (place(from), place(to) - place(from));
        for opponent in ["X1", "X2"].map(place) {
            let share = ((opponent - start).dot(lane) / lane.length_squared()).clamp(0.0, 1.0);
            assert!(opponent.distance(start + lane * share) > 3.0, "{from} to {to} at {time} s");
        }
    }
    assert!(passes(&run).len() > 100 && counts(&run).len() > 10, "{:?}", counts(&run));
}
