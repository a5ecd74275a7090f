//! `run`.

use std::path::Path;
use std::sync::Arc;

use drillmaster::{Behavior, ReadOptions, read_recording, vocabulary};
use drillmaster_sim::OpenGround;
use drillmaster_world::{Drill, Episode, Outcome, Pair, Simulator, Trial};

use crate::sandbox::Sandbox;

const FOLLOW: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/follow");

/// The episode of a result's first two tracks, once open ground has given the first track again.
fn reproduced(tracks: &Path, behavior: &Path) -> Episode {
    let recording = Arc::new(read_recording(tracks, &ReadOptions::default()).unwrap());
    let behavior = Behavior::load(behavior).unwrap();
    let drill = Drill::compile(behavior.source().file(), None, &vocabulary()).unwrap();
    let episode =
        Episode::new(&Pair::new("run", recording.clone(), 0, 1), drill.body().tick).unwrap();
    let mut outcome = Outcome::default();
    let trial = Trial { episode: &episode, drill: &drill, restarts: &[] };
    OpenGround::default().simulate(&trial, &mut outcome).unwrap();
    assert_eq!(outcome.states.len(), recording.tracks[0].positions.len());
    for (state, &recorded) in outcome.states.iter().zip(&recording.tracks[0].positions) {
        assert!(state.position.distance(recorded) < 1e-9, "{state:?} is not at {recorded:?}");
    }
    episode
}

#[test]
fn the_example_follower_is_reproduced_on_open_ground_and_both_conditions_matter() {
    for (name, ticks) in [("long", 1100), ("short", 700)] {
        let sandbox = Sandbox::new();
        let status = sandbox.command("run --out out").arg(format!("{FOLLOW}/{name}.toml")).output();
        assert!(status.unwrap().status.success());
        let episode =
            reproduced(&sandbox.path("out/tracks.csv"), &Path::new(FOLLOW).join("truth.drill"));
        assert_eq!(episode.ticks(), ticks + 1);
        let conditions = (0..ticks).step_by(2).map(|tick| {
            let (target, here) = (episode.target_motion(tick, 1), episode.subject[tick].position);
            let angle = target.approach_angle(here);
            (angle.min(360.0 - angle) < 20.0, target.position.distance(here) <= 30.0)
        });
        for case in [(true, false), (false, true), (false, false)] {
            let share =
                conditions.clone().filter(|&it| it == case).count() as f64 / (ticks / 2) as f64;
            assert!(share >= 0.05, "{name}: {case:?} decides only {share}");
        }
    }
}

#[test]
fn a_car_with_lag_and_delay_on_a_trail_is_reproduced_on_open_ground() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "car.drill",
        "drill 1
        body { tick = 0.1 s  lag = 0.8 s  delay = 0.3 s  window = 0.7 s  turn_radius = 5 m }
        tree car(target: entity) { follow(8 m, path: trail) }",
    );
    sandbox.write(
        "s.toml",
        r#"scenario = 1
        duration = "2 min"
        perception = "ground truth"
        collisions = false
        entity = [
          { name = "back", position = [-20, 0], heading = "80 deg", start_speed = "3 m/s", behavior = "car.drill", target = "front" },
          { name = "front", type = "vehicle", loop = true, route = [[0, 0], [90, 0], { at = [90, 70], pause = "5 s" }] },
        ]"#,
    );
    sandbox.run("run s.toml --out out");
    let episode = reproduced(&sandbox.path("out/tracks.csv"), &sandbox.path("car.drill"));
    assert!(episode.subject.iter().any(|state| state.position.y > 50.0));
}

#[test]
fn a_run_writes_its_result_and_a_bad_scenario_leaves_it_untouched() {
    let sandbox = Sandbox::new();
    sandbox.write("in/walk.csv", "time,entity,x,y\n0,A,0,0\n4,A,8,0\n");
    let text =
        "scenario = 1\nduration = \"3 s\"\n[[entity]]\nname = \"A\"\nreplay = \"walk.csv\"\n";
    sandbox.write("in/s.toml", text);
    let printed: serde_json::Value =
        serde_json::from_str(&sandbox.run("run in/s.toml --out out --json")).unwrap();
    assert_eq!(printed, sandbox.json("out/summary.json"));
    let tracks = sandbox.read("out/tracks.csv");
    assert!(tracks.contains("time,entity,x,y,heading,speed") && tracks.contains("\n3,A,6,0,90,2"));
    assert!(sandbox.read("out/report.html").contains("<svg"));
    for (old, new, causes) in [
        ("\"3 s\"", "\"3 m\"", ["s.toml:2", "a time"]),
        ("\"3 s\"", "3", ["s.toml:2", "duration = \"3 s\""]),
        ("\"3 s\"", "3 s", ["s.toml:2", "in quotes"]),
        ("replay", "repaly", ["s.toml:5", "did you mean `replay`"]),
        ("walk.csv", "gone.csv", ["s.toml:5", "gone.csv"]),
        ("\"A\"", "\"B\"", ["s.toml:4", "unknown track `B`"]),
        ("= 1", "= 2", ["s.toml:1", "version 2"]),
    ] {
        sandbox.write("in/s.toml", text.replace(old, new));
        sandbox.refuses("run in/s.toml --out out", &causes);
    }
    assert_eq!(sandbox.read("out/tracks.csv"), tracks);
}
