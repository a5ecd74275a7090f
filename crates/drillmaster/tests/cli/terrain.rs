//! Terrain in `run`, and scenarios in `replay`.

use drillmaster::unsupported::read_recording;
use drillmaster_formats::ReadOptions;
use drillmaster_world::{LocalFrame, Recording, Track, Vec2};
use serde_json::json;

use crate::sandbox::{Sandbox, data_folder};

const CHASE: &str = "drill 1  tree chase(target: entity) { move_to_target }";

fn recording(sandbox: &Sandbox, name: &str) -> Recording {
    read_recording(&sandbox.path(name), &ReadOptions::default()).unwrap()
}

fn end(track: &Track) -> Vec2 {
    track.positions[track.positions.len() - 1]
}

fn scenario(rest: &str) -> String {
    format!("scenario = 1\nduration = \"200 s\"\n{rest}")
}

fn with_town() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("town.toml", include_str!("../../../../examples/town/town.toml"));
    sandbox.write("town.geojson", include_str!("../../../../examples/town/town.geojson"));
    sandbox.write("truth.drill", include_str!("../../../../examples/town/truth.drill"));
    sandbox
}

#[test]
fn a_walker_finds_a_bridge_fallen_and_takes_the_other_or_says_that_there_is_none() {
    for (other, news) in
        [(", { line = [[60, 45], [60, 55]] }", &["blocked"][..]), ("", &["blocked", "no way"])]
    {
        let sandbox = Sandbox::new();
        let text = format!(
            r#"entity = [{{ name = "A", route = [[0, 0], [0, 100]] }}]
            event.demolition = {{ at = "5 s", block = "near" }}
            terrain.impassable = [{{ line = [[-90, 50], [90, 50], [90, 190], [-90, 190], [-90, 40]] }}]
            terrain.bridge = [{{ name = "near", line = [[0, 45], [0, 55]] }}{other}]"#
        );
        sandbox.write("s.toml", scenario(&text));
        sandbox.run("run s.toml --out result");
        let run = recording(&sandbox, "result");
        let own: Vec<_> =
            run.events.iter().filter(|it| it.entity == "A").map(|it| &it.name).collect();
        assert_eq!(own, news);
        assert_eq!(end(&run.tracks[0]).distance(Vec2::new(0.0, 100.0)) < 0.3, news.len() == 1);
    }
}

#[test]
fn a_map_and_elevation_in_degrees_are_laid_around_the_origin() {
    let sandbox = Sandbox::new();
    let frame = LocalFrame::at(60.0, 10.0);
    let corners = [(-30.0, 40.0), (20.0, 40.0), (20.0, 60.0), (-30.0, 60.0), (-30.0, 40.0)];
    let ring = corners.map(|(x, y)| frame.unproject(Vec2::new(x, y))).map(|it| [it.lon, it.lat]);
    sandbox.write("map.geojson", json!({ "type": "Polygon", "coordinates": [ring] }).to_string());
    let grid =
        "ncols 2\nnrows 2\nxllcorner 9.999\nyllcorner 59.9995\ncellsize 0.001\n110 110\n100 100\n";
    sandbox.write("hill.asc", grid);
    let text = r#"origin = { lat = 60, lon = 10 }
        terrain = { maps = ["map.geojson"], elevation = "hill.asc" }
        entity = [{ name = "A", route = [[0, 0], [0, 100]] }]"#;
    sandbox.write("s.toml", scenario(text));
    sandbox.run("run s.toml --out result");
    let track = &recording(&sandbox, "result").tracks[0];
    let farthest = track.positions.iter().map(|it| it.x).fold(0.0, f64::max);
    assert!((20.3..22.0).contains(&farthest), "{farthest}");
    // The middles of the rows are 111 m apart.
    assert!((track.heights[0] - 100.0).abs() < 0.1 && (track.heights[200] - 109.0).abs() < 0.2);
}

#[test]
fn faulty_terrain_is_refused_at_its_line() {
    let sandbox = Sandbox::new();
    let line = json!({ "type": "LineString", "coordinates": [[10, 60], [10, 60.01]] });
    let item = json!({ "type": "Feature", "properties": { "kind": "slow", "speed_factor": 7 }, "geometry": line });
    sandbox.write("bad.geojson", item.to_string());
    for (terrain, cause) in [
        ("buildings = []", "`building`"),
        ("building = [{ height = \"3 m\" }]", "0 shapes"),
        ("wall = [{ line = [[1, 1], [1, 1]] }]", "no extent"),
        ("wall = [{ line = [[1, 1], [2, 2]], height = 3 }]", "\"3 m\""),
        ("slow = [{ rectangle = [[0, 0]] }]", "two opposite corners"),
        (
            "slow = [{ center = [0, 0], radius = \"9 m\", speed_factor = { boat = 1 } }]",
            "`wheeled`",
        ),
        ("wall = [{ line = [[0, 0], [900000, 0]] }]", "500 km"),
        ("maps = [\"none.geojson\"]", "none.geojson"),
        ("maps = [\"bad.geojson\"]", "`speed_factor`"),
        ("elevation = \"bad.geojson\"", "it holds a map"),
    ] {
        let text = format!("terrain.{terrain}\nentity = [{{ name = \"A\", position = [0, 0] }}]");
        sandbox.write("s.toml", scenario(&text));
        sandbox.refuses("run s.toml --out result", &["s.toml:3", cause]);
    }
}

#[test]
fn a_replay_in_its_scenario_retraces_a_run_and_one_on_open_ground_does_not() {
    let sandbox = with_town();
    sandbox.run("run town.toml --out run");
    let recorded = recording(&sandbox, "run");
    let worst = |options: &str| {
        sandbox.run(&format!("replay truth.drill run --out replay.csv {options}"));
        let replayed = recording(&sandbox, "replay.csv");
        let pairs = replayed.tracks[0].positions.iter().zip(&recorded.tracks[0].positions);
        pairs.map(|(a, b)| a.distance(*b)).fold(0.0, f64::max)
    };
    assert!(worst("--scenario town.toml") < 1e-6);
    assert!(worst("") > 5.0);
}

#[test]
fn a_recording_in_degrees_is_laid_on_the_scenario_and_comes_back_in_degrees() {
    let sandbox = Sandbox::new();
    sandbox.write("chase.drill", CHASE);
    sandbox
        .write("gps.csv", "time,entity,lat,lon\n0,A,60.001,10\n0,B,60.002,10\n150,B,60.002,10\n");
    let text = r#"terrain.wall = [{ line = [[-20, 160], [90, 160]] }]
        entity = [{ name = "unused", position = [0, 0] }]"#;
    let command = "replay chase.drill gps.csv --pair A:B --scenario s.toml --out out.csv";
    sandbox.write("s.toml", scenario(text));
    sandbox.refuses(command, &["gps.csv", "origin = { lat = 60.00"]);
    let origin = "origin = { lat = 60, lon = 10 }";
    let frame = LocalFrame::at(60.0, 10.0);

    sandbox.write("s.toml", scenario(&format!("{origin}\n{text}")));
    sandbox.run(command);
    let unseen = recording(&sandbox, "out.csv").reframed(frame);
    assert!(end(&unseen.tracks[0]).distance(frame.project(60.001, 10.0)) < 0.01);

    sandbox.write("s.toml", scenario(&format!("{origin}\nperception = \"ground truth\"\n{text}")));
    sandbox.run(command);
    assert!(sandbox.read("out.csv").contains("time,entity,lat,lon"));
    let known = recording(&sandbox, "out.csv").reframed(frame);
    assert!(known.tracks[0].positions.iter().any(|it| it.x < -20.0));
    assert!(end(&known.tracks[0]).distance(frame.project(60.002, 10.0)) < 1.0);
}

#[test]
fn recorded_fire_is_felt_in_a_replay_without_a_scenario() {
    let sandbox = Sandbox::new();
    let wary = "drill 1  tree wary(target: entity) {
        selector { sequence { time_since(fired_on) < 10 s  wait }  move_to_target }
    }";
    sandbox.write("wary.drill", wary);
    sandbox.write("run/tracks.csv", "time,entity,x,y\n0,A,0,0\n0,B,0,500\n60,B,0,500\n");
    let event =
        json!({ "time": 20, "entity": "A", "event": "situation", "name": "fired on", "by": "B" });
    sandbox.write("run/events.jsonl", format!("{event}\n"));
    sandbox.run("replay wary.drill run --pair A:B --out out.csv");
    let replayed = recording(&sandbox, "out.csv");
    assert_eq!([20, 30, 60].map(|row| replayed.tracks[0].positions[row].y), [30.0, 30.0, 75.0]);
}

#[test]
#[ignore = "needs the public data sets"]
fn the_town_scenario_runs_on_a_real_campus() {
    let sandbox = with_town();
    let folder = std::fs::read_dir(data_folder().join("ubc-buildings")).unwrap();
    let map = folder
        .map(|it| it.unwrap().path())
        .find(|it| it.extension() == Some("geojson".as_ref()))
        .unwrap();
    std::fs::copy(&map, sandbox.path("campus.geojson")).unwrap();
    sandbox.run("run town.toml --map campus.geojson --out result");
    let scenario = drillmaster_formats::read_map(&map).unwrap();
    let campus = scenario.clone().localized(&scenario.frame().unwrap()).unwrap();
    let outlines: Vec<_> = (campus.items.iter().flat_map(|item| &item.shapes))
        .map(|shape| {
            drillmaster_sim::terrain::Shape::Polygon(vec![shape.points().copied().collect()])
        })
        .collect();
    let is_indoors = |point: Vec2| outlines.iter().any(|outline| outline.contains(point));
    let run = recording(&sandbox, "result");
    assert!(!run.tracks.iter().flat_map(|track| &track.positions).any(|&point| is_indoors(point)));
    let walk = &run.tracks[1].positions;
    assert!(
        walk.iter().zip(&walk[60..]).any(|(a, b)| is_indoors(a.lerp(*b, 0.5))),
        "no building was in the way"
    );
    assert!(end(&run.tracks[0]).distance(end(&run.tracks[1])) < 25.0);
}

#[test]
#[ignore = "needs the public data sets"]
fn real_elevation_keeps_its_heights() {
    let sandbox = Sandbox::new();
    let folder = std::fs::read_dir(data_folder().join("dem")).unwrap();
    let srtm = folder.map(|it| it.unwrap().path()).find(|it| it.to_string_lossy().contains("SRTM"));
    std::fs::copy(srtm.unwrap(), sandbox.path("srtm.asc")).unwrap();
    let text = r#"terrain.elevation = "srtm.asc"
        entity = [{ name = "A", count = 900, spacing = "350 m", position = [-5000, -5000] }]"#;
    sandbox.write("s.toml", scenario(text).replace("200 s", "1 s"));
    sandbox.run("run s.toml --out result");
    let mut heights: Vec<f64> =
        recording(&sandbox, "result").tracks.iter().map(|it| it.heights[0]).collect();
    heights.sort_by(f64::total_cmp);
    assert!((2186.0..2400.0).contains(&heights[0]) && (3000.0..3345.0).contains(&heights[899]));
}

fn distances(recording: &Recording) -> Vec<f64> {
    let pairs = recording.tracks[0].positions.iter().zip(&recording.tracks[1].positions);
    pairs.map(|(subject, target)| subject.distance(*target)).collect()
}

/// The root mean square difference in the distance between the first two entities.
fn distance_error(sandbox: &Sandbox, one: &str, other: &str) -> f64 {
    let [one, other] = [one, other].map(|name| distances(&recording(sandbox, name)));
    let squares: f64 = one.iter().zip(&other).map(|(a, b)| (a - b) * (a - b)).sum();
    (squares / one.len() as f64).sqrt()
}

/// The error of the best constant distance.
fn spread(distances: &[f64]) -> f64 {
    let mean = |value: &dyn Fn(f64) -> f64| {
        distances.iter().map(|&it| value(it)).sum::<f64>() / distances.len() as f64
    };
    (mean(&|it| it * it) - mean(&|it| it).powi(2)).sqrt()
}

#[test]
fn the_town_demo_learns_a_follower_that_beats_any_constant_on_another_map() {
    let sandbox = Sandbox::new();
    sandbox.run("demo town --out demo");
    let error = distance_error(&sandbox, "demo/village.csv", "demo/recordings/village");
    let constant = spread(&distances(&recording(&sandbox, "demo/recordings/village")));
    assert!(error < constant, "{error} m against {constant} m");
}

#[test]
fn distances_alone_are_learned_from_with_a_scenario_that_moves_the_target() {
    let sandbox = Sandbox::new();
    let keeps_back = "drill 1  tree t(target: entity) { selector { sequence { is_within(25 m) wait } move_to_target } }";
    sandbox.write("truth.drill", keeps_back);
    let text = |behavior: &str| {
        scenario(&format!(
            r#"entity = [
              {{ name = "F1-W1", position = [0, 0]{behavior} }},
              {{ name = "W1", route = [[0, 70], {{ at = [0, 120], pause = "60 s" }}, [90, 120]], speed = "1 m/s" }},
            ]"#
        ))
    };
    sandbox.write("truth.toml", text(", behavior = \"truth.drill\""));
    sandbox.write("stage.toml", text(""));
    sandbox.run("run truth.toml --out truth");
    let recorded = distances(&recording(&sandbox, "truth"));
    let rows =
        recorded.iter().enumerate().skip(1).map(|(time, distance)| format!("{time}, {distance}\n"));
    sandbox.write(
        "example.csv",
        format!("timestamp, distance to target\n{}", rows.collect::<String>()),
    );

    sandbox.refuses("learn example.csv --out learned", &["--scenario"]);
    sandbox.run("learn example.csv --scenario stage.toml --out learned");
    sandbox.run("replay learned/best.drill example.csv --scenario stage.toml --out replay.csv");
    let error = distance_error(&sandbox, "replay.csv", "truth");
    assert!(error < spread(&recorded) / 2.0, "{error} m");
}
