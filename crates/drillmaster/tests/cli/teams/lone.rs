//! Learning a lone subject.

use drillmaster::unsupported::write_recording;
use drillmaster_world::{Geodetic, LocalFrame, Recording, Stance};

use super::{read, write_route};
use crate::sandbox::Sandbox;
use crate::walkers::{Hills, Walker};

#[test]
fn a_walkers_pace_halts_and_stance_carry_over_to_a_new_route() {
    for seed in [500, 501, 503] {
        let (sandbox, walker) = (Sandbox::new(), Walker::new(seed));
        let [old, new] = [1, 2].map(|it| Hills::new(30, 10 * seed + it));
        write_recording(&sandbox.path("walk.csv"), &walker.walk(&old, 1).0).unwrap();
        sandbox.run("learn walk.csv --subject W --out learned");
        write_route(&sandbox, "new.csv", &new.points, &new.heights);
        sandbox.write("start.csv", "time,entity,x,y\n0,W,0,0\n");
        sandbox
            .run("replay learned/best.drill start.csv --subject W --route new.csv --out out.csv");
        let (run, text) = (read(&sandbox, "out.csv"), sandbox.read("learned/best.drill"));
        let error = run.span().unwrap().1 / walker.walk(&new, 2).1 - 1.0;
        assert!(
            error.abs() < 0.05 && text.contains("slope"),
            "{walker:?} is off by {error}\n{text}"
        );
        assert!(run.tracks[0].stances.contains(&Some(Stance::Kneeling)), "{text}");
    }
}

#[test]
fn a_pace_that_is_a_straight_line_in_the_slope_takes_as_long_as_the_recorded_walk() {
    let (sandbox, hills) = (Sandbox::new(), Hills::new(32, 1032));
    let (walk, seconds) = Walker::new(32).walk(&hills, 3032);
    write_recording(&sandbox.path("walk.csv"), &walk).unwrap();
    write_route(&sandbox, "way.csv", &hills.points, &hills.heights);
    sandbox.run("learn walk.csv --subject W --route way.csv --out learned");
    let arrival = sandbox.json("learned/summary.json")["replays"][0]["arrival"].as_f64().unwrap();
    // One more halt falls due just as this walk ends, which alone is 1.7% of it.
    assert!((arrival / seconds - 1.0).abs() < 0.03, "{arrival} s against {seconds} s");
}

#[test]
fn the_heights_of_a_gpx_route_give_the_slope() {
    let (sandbox, frame) = (Sandbox::new(), LocalFrame::at(46.0, 14.0));
    let hills = Hills::new(4, 1);
    let point = |(&point, height)| {
        let Geodetic { lat, lon, .. } = frame.unproject(point);
        format!("<rtept lat='{lat}' lon='{lon}'><ele>{height}</ele></rtept>")
    };
    let points: String = hills.points.iter().zip(&hills.heights).map(point).collect();
    sandbox.write("way.gpx", format!("<gpx version='1.1'><rte>{points}</rte></gpx>"));
    write_route(&sandbox, "way.csv", &hills.points, &hills.heights);
    sandbox.write("way.gpx.csv", "time,entity,lat,lon\n0,W,46,14\n");
    sandbox.write("way.csv.csv", "time,entity,x,y\n0,W,0,0\n");
    sandbox.write(
        "w.drill",
        "drill 1 tree w(route: route) { follow_route(route, 1 m/s * exp(-4 * slope)) }",
    );
    let [on_earth, in_meters] = ["way.gpx", "way.csv"].map(|route| {
        sandbox
            .run(&format!("replay w.drill {route}.csv --subject W --route {route} --out out.csv"));
        read(&sandbox, "out.csv").span().unwrap().1
    });
    assert!((on_earth - in_meters).abs() <= 2.0, "{on_earth} s against {in_meters} s");
}

/// `W` at the start of a road, and an enemy who comes to it at each of some places and goes again.
fn road(sandbox: &Sandbox, places: &[f64]) {
    let mut rows = "time,entity,x,y,side\n0,W,0,0,blue\n0,E,0,500,red\n".to_owned();
    let mut halted = 0.0;
    for (index, place) in places.iter().enumerate() {
        let (time, stays) = (place / 2.0 + halted, 20.0 + 15.0 * index as f64);
        for (time, y) in
            [(time - 20.0, 200.0), (time, 20.0), (time + stays, 20.0), (time + stays + 20.0, 200.0)]
        {
            rows += &format!("{time},E,{place},{y},red\n");
        }
        halted += stays + 5.0;
    }
    sandbox.write("start.csv", rows);
    sandbox.write("road.csv", "x,y\n0,0\n1200,0\n");
}

#[test]
fn a_walker_who_lies_low_while_an_enemy_is_near_does_so_in_new_places() {
    let sandbox = Sandbox::new();
    let wary = "sequence { distance(nearest_enemy) < 40 m  set_stance(prone)  wait }";
    let walk = "sequence { set_stance(standing)  follow_route(route, 2 m/s) }";
    let body = "body { tick = 1 s  cadence = 1 s }";
    sandbox.write(
        "truth.drill",
        format!("drill 1 {body} tree t(route: route) {{ selector {{ {wary} {walk} }} }}"),
    );
    let run = |behavior: &str, out: &str| -> Recording {
        sandbox
            .run(&format!("replay {behavior} start.csv --subject W --route road.csv --out {out}"));
        read(&sandbox, out)
    };
    road(&sandbox, &[150.0, 300.0, 700.0, 1000.0]);
    run("truth.drill", "shown.csv");
    sandbox.run("learn shown.csv --subject W --out learned");
    road(&sandbox, &[500.0, 900.0]);
    let [truth, learned] = ["truth.drill", "learned/best.drill"]
        .map(|it| run(it, "new.csv").track("W").unwrap().clone());
    let text = sandbox.read("learned/best.drill");
    let off = truth.times.iter().map(|&it| truth.position_at(it).distance(learned.position_at(it)));
    assert!(off.fold(0.0, f64::max) < 8.0 && text.contains("nearest_enemy"), "{text}");
    assert!(learned.stances.contains(&Some(Stance::Prone)), "{text}");
}

#[test]
fn one_who_never_moves_is_refused() {
    let sandbox = Sandbox::new();
    let rows: String = (0..30).map(|time| format!("{time},W,5,5\n")).collect();
    sandbox.write("still.csv", format!("time,entity,x,y\n{rows}"));
    sandbox.refuses("learn still.csv --subject W --out out", &["no way to go"]);
}

#[test]
#[ignore = "needs the public data sets"]
fn a_real_walk_is_learned_and_judged_on_a_later_track_beside_a_constant_speed() {
    let sandbox = Sandbox::new();
    let walk = crate::sandbox::data_folder().join("gpx-gpxpy/cerknicko-jezero.gpx");
    let part = |times: &str| format!("[[recording]]\npath = {walk:?}\n{times}\n");
    let (first, last) = (part("to = 2469"), part("from = 6098\nheld_out = true"));
    sandbox
        .write("walk.toml", format!("experiment = 1\nsubject = 'cerknicko-jezero'\n{first}{last}"));
    sandbox.run("learn walk.toml --out out");
    let summary = sandbox.json("out/summary.json");
    let replays = summary["replays"].as_array().unwrap();
    let held_out: Vec<_> = replays.iter().filter(|it| it["held_out"] == true).collect();
    assert_eq!(
        [&held_out[0]["behavior"], &held_out[1]["behavior"]],
        ["best.drill", "constant speed"]
    );
    assert!(
        held_out.iter().all(|it| it["arrival"].is_number() && it["recorded_arrival"].is_number())
    );
    let on_first = replays[0]["arrival"].as_f64().unwrap();
    assert!((on_first / 2469.0 - 1.0).abs() < 0.05, "{on_first}");
}
