//! `run`.

use std::path::Path;
use std::sync::Arc;

use drillmaster::Behavior;
use drillmaster::unsupported::{read_recording, vocabulary};
use drillmaster_formats::ReadOptions;
use drillmaster_sim::OpenGround;
use drillmaster_world::{Drill, Episode, Outcome, Pair, Simulator, Trial};

use crate::sandbox::{Sandbox, data_folder};

const FOLLOW: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/follow");

/// The episode of a result's first two tracks, once open ground has given the first track again.
fn reproduced(tracks: &Path, behavior: &Path) -> Episode {
    let recording = Arc::new(read_recording(tracks, &ReadOptions::default()).unwrap());
    let behavior = Behavior::load(behavior).unwrap();
    let drill =
        Drill::compile(drillmaster::unsupported::source_of(&behavior).file(), None, &vocabulary())
            .unwrap();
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

const RESULT: [&str; 4] = ["tracks.csv", "events.jsonl", "summary.json", "report.html"];

#[test]
fn the_skirmish_can_go_either_way_and_gives_the_same_bytes_on_any_thread_count() {
    let sandbox = Sandbox::new();
    sandbox.run("demo skirmish --out one --threads 1");
    sandbox.run("run one/example/skirmish.toml --out two --repeat 50 --threads 2");
    for file in RESULT {
        assert!(
            sandbox.read(&format!("one/{file}")) == sandbox.read(&format!("two/{file}")),
            "{file}"
        );
    }
    let repeats = &sandbox.json("one/summary.json")["repeats"];
    for outcome in ["post taken", "attack broken"] {
        assert!(repeats["outcomes"][outcome].as_u64() >= Some(5), "{}", repeats["outcomes"]);
    }
    assert!(
        sandbox
            .read("one/tracks.csv")
            .contains("time,entity,x,y,heading,speed,stance,side,type,aim,damage\n")
    );
    sandbox.run("run one/example/skirmish.toml --out alone --seed 7");
    for key in ["seed", "duration", "outcome", "sides", "measures"] {
        assert_eq!(sandbox.json("alone/summary.json")[key], repeats["runs"][6][key]);
    }
}

#[test]
fn a_restored_run_writes_the_same_bytes_and_a_bad_save_is_refused() {
    let sandbox = Sandbox::new();
    for file in ["skirmish.toml", "attack.drill", "defend.drill"] {
        sandbox.write(file, std::fs::read(format!("{FOLLOW}/../skirmish/{file}")).unwrap());
    }
    sandbox.run("run skirmish.toml --out whole --seed 4");
    assert!(
        sandbox
            .run("run skirmish.toml --out first --seed 4 --until 2.5min --save a.save")
            .contains("unfinished after 150 s")
    );
    sandbox.run("run skirmish.toml --out rest --restore a.save");
    for file in RESULT {
        assert!(
            sandbox.read(&format!("whole/{file}")) == sandbox.read(&format!("rest/{file}")),
            "{file}"
        );
    }
    sandbox.write("cut.save", &std::fs::read(sandbox.path("a.save")).unwrap()[..999]);
    sandbox.refuses("run skirmish.toml --out bad --restore cut.save", &["cut.save", "cut off"]);
    sandbox.refuses("run skirmish.toml --out bad --restore attack.drill", &["not a saved run"]);
    sandbox
        .refuses("run skirmish.toml --out bad --restore a.save --until 9", &["at 150 s already"]);
    sandbox.write("defend.drill", sandbox.read("defend.drill").replace("220 m", "20 m"));
    sandbox.refuses("run skirmish.toml --out bad --restore a.save", &["has changed"]);
    assert!(!sandbox.path("bad").exists());
}

#[test]
fn types_routes_and_replayed_events_come_from_files() {
    let sandbox = Sandbox::new();
    sandbox.write("types.toml", "type.runner.body.speed = '4 m/s'");
    sandbox.write("way.csv", "x,y\n0,0\n0,500\n");
    sandbox.write("foe.csv", "time,entity,x,y\n0,Foe,90,0\n99,Foe,90,0\n");
    sandbox.write(
        "foe.events.jsonl",
        r#"{"time": 5, "entity": "A", "event": "situation", "name": "fired on", "by": "Foe"}"#,
    );
    sandbox.write("a.drill", "drill 1  tree a(way: route) { selector { sequence { time_since(fired_on) < 1 h  wait }  follow_route(way) } }");
    sandbox.write(
        "s.toml",
        "scenario = 1\nduration = '20 s'\ntypes = ['types.toml']\nroute.way.file = 'way.csv'
        entity = [{ name = 'A', type = 'runner', position = [0, 0], behavior = 'a.drill' }, { name = 'Foe', replay = 'foe.csv' }]",
    );
    sandbox.run("run s.toml --out out");
    assert!(sandbox.read("out/tracks.csv").contains("\n20,A,0,24,"));
    sandbox.write("types.toml", "\ntype.runner.helth = 2");
    sandbox.refuses("run s.toml --out out", &["types.toml:2", "did you mean `health`"]);
}

#[test]
#[ignore = "needs the public data sets"]
fn forces_come_from_msdl() {
    let sandbox = Sandbox::new();
    sandbox
        .write("orbat.xml", std::fs::read(data_folder().join("msdl/SimpleScenario.xml")).unwrap());
    sandbox.write("b.drill", "drill 1  tree b { selector { fire(nearest_enemy)  turn(60 deg) } }");
    let text = "scenario = 1\nduration = '3 min'\nentity = [{ name = '111', behavior = 'b.drill' }]\nforces.file = 'orbat.xml'\n";
    sandbox.write("s.toml", text);
    // Two of the file's items lie in Azerbaijan, and all else in Sweden.
    sandbox.refuses("run s.toml --out out", &["s.toml:4", "out of reach", "leave_out"]);
    sandbox
        .write("s.toml", format!("{text}forces.leave_out = ['2nd SQD IFV/3/1/1/A', 'TEST TEST']"));
    sandbox.run("run s.toml --out out");
    let recording =
        read_recording(&sandbox.path("out/tracks.csv"), &ReadOptions::default()).unwrap();
    let tank = recording.track("111").unwrap();
    assert_eq!(
        (tank.entity_type.as_deref(), tank.side.as_deref()),
        (Some("tank"), Some("Friendly"))
    );
    let place = recording.frame.unwrap().unproject(tank.positions[0]);
    assert!((place.lat - 58.538208).abs() < 1e-7 && (place.lon - 15.040084).abs() < 1e-7);
    let sides = &sandbox.json("out/summary.json")["sides"];
    assert_eq!((&sides[0]["lost"], &sides[1]["entities"]), (&0.into(), &2.into()));
    assert!(sides[1]["lost"].as_u64() > Some(0));
}
