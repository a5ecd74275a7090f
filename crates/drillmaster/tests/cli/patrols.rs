//! From a capture with no labels to a force.

use std::fmt::Write;

use drillmaster_learn::{gaussian, seeded};
use drillmaster_world::Vec2;
use rand::Rng;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const FOLLOWER: &str = "drill 1  tree behind(target: entity) { follow(4 m, 3 s, path: trail) }";
/// Meters right and ahead.
const WEDGE: [[f64; 2]; 4] = [[0.0, 0.0], [-12.0, -12.0], [12.0, -12.0], [24.0, -24.0]];

fn suggestions(sandbox: &Sandbox, file: &str) -> Vec<Value> {
    sandbox.inspect(file)["suggestions"].as_array().unwrap().clone()
}

fn order(suggestion: &Value) -> Vec<&str> {
    suggestion["order"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect()
}

/// Runs a scenario whose entities may use the `behavior` as `b.drill`, into the folder `run`.
fn run(sandbox: &Sandbox, scenario: &str, behavior: &str) {
    sandbox.write("b.drill", behavior);
    sandbox
        .write("s.toml", format!("scenario = 1\nduration = '8 min'\nrecord = '1 s'\n{scenario}"));
    sandbox.run("run s.toml --out run");
}

/// A leader who changes pace, with two in file behind it.
fn file(names: [&str; 3], east: u32) -> String {
    let ([first, second, third], far) = (names, east + 150);
    format!(
        "{{ name = '{third}', position = [{east}, -16], behavior = 'b.drill', target = '{second}' }},
         {{ name = '{first}', route = [[{east}, 0], {{ at = [{east}, 150], speed = '2.5 m/s', pause = '20 s' }},
            {{ at = [{far}, 200], speed = '0.8 m/s' }}, {{ at = [{far}, 500], speed = '1.6 m/s' }}] }},
         {{ name = '{second}', position = [{east}, -8], behavior = 'b.drill', target = '{first}' }},"
    )
}

#[test]
fn a_file_is_found_whatever_its_names_and_learned_with_nothing_named() {
    let sandbox = Sandbox::new();
    run(&sandbox, &format!("entity = [{}]", file(["m", "z z", "a"], 0)), FOLLOWER);
    let found = suggestions(&sandbox, "run/tracks.csv");
    assert_eq!((found.len(), order(&found[0])), (1, vec!["m", "z z", "a"]));
    let command = "drillmaster learn run/tracks.csv --pair 'z z:m' --pair 'a:z z' --out learned";
    assert_eq!(found[0]["command"], command);
    assert!(sandbox.run("inspect run/tracks.csv").contains(command));
    sandbox.run("learn run/tracks.csv --to 300 --evaluations 5 --out learned");
    assert!(sandbox.read("learned/summary.json").contains("a:z z"));
}

#[test]
fn two_files_are_a_choice_to_make() {
    let sandbox = Sandbox::new();
    let files = [file(["A", "B", "C"], 0), file(["D", "E", "F"], 900)].concat();
    run(&sandbox, &format!("entity = [{files}]"), FOLLOWER);
    sandbox
        .refuses("learn run --out learned", &["2 things", "--pair B:A --pair C:B", "--pair E:D"]);
}

#[test]
fn nothing_is_suggested_among_those_who_wander_independently() {
    let sandbox = Sandbox::new();
    for (seed, (count, width, turning)) in
        (0..).zip([(4, 20.0, 15.0), (24, 100.0, 3.0), (24, 400.0, 30.0), (200, 300.0, 6.0)])
    {
        let (random, mut text) = (&mut seeded(seed, 0), "time,entity,x,y\n".to_owned());
        for entity in 0..count {
            let mut here = Vec2::new(random.random(), random.random()) * width;
            let mut heading = random.random_range(0.0..360.0);
            for time in 0..200 {
                heading += turning * gaussian(random);
                here += Vec2::from_heading(heading) * 1.4;
                _ = writeln!(text, "{time},w{entity},{:.2},{:.2}", here.x, here.y);
            }
        }
        sandbox.write("crowd.csv", text);
        assert_eq!(suggestions(&sandbox, "crowd.csv"), [] as [Value; 0], "seed {seed}");
    }
    sandbox.refuses("learn crowd.csv --out learned", &["nobody clearly", "--pair", "`w0`"]);
}

#[test]
fn a_leader_behind_its_vee_is_found_in_any_order_of_names_and_halts_at_new_waypoints() {
    let sandbox = Sandbox::new();
    let scenario = "unit.vee = { formation = 'vee', spacing = '10 m' }
        entity = [
            { name = 'L', unit = 'vee', route = [[0, 0], { at = [0, 90], pause = '20 s' },
              { at = [130, 190], pause = '20 s' }, { at = [130, 250], pause = '20 s' }, [30, 380]] },
            { name = 'F', count = 2, unit = 'vee', behavior = 'b.drill' },
        ]";
    run(&sandbox, scenario, "drill 1  tree keep { keep_formation }");
    sandbox.run("convert run/tracks.csv noisy.csv --noise 0.2");
    sandbox.run("learn noisy.csv --team F2,L,F1 --out one");
    sandbox.run("learn noisy.csv --team F1,F2,L --out other");
    assert_eq!(sandbox.json("one/summary.json")["team"], json!(["L", "F1", "F2"]));
    assert_eq!(sandbox.read("one/best.drill"), sandbox.read("other/best.drill"));

    sandbox.write("way.csv", "x,y\n0,0\n0,200\n-100,200\n");
    sandbox.run("replay one/best.drill noisy.csv --team L,F1,F2 --route way.csv --out new.csv");
    let new =
        drillmaster::unsupported::read_recording(&sandbox.path("new.csv"), &Default::default())
            .unwrap();
    let [leader, right] = ["L", "F1"].map(|name| new.track(name).unwrap());
    assert!(
        (right.position_at(80.0) - leader.position_at(80.0)).distance(Vec2::new(7.0, 7.0)) < 0.5
    );
    for time in [137.0, 150.0] {
        assert!(leader.position_at(time).distance(Vec2::new(0.0, 200.0)) < 2.5, "at {time} s");
    }
    assert!(leader.positions.last().unwrap().distance(Vec2::new(-100.0, 200.0)) < 1.5);
}

/// Tracks of a wedge whose places are turned with a leader who halts after every minute. No
/// simulator made them.
fn wedge(route: &[Vec2], names: [&str; 4]) -> String {
    let (mut text, mut place) = ("time,entity,x,y\n".to_owned(), 0.0);
    let line = drillmaster_world::Polyline::new(route.to_vec(), &[]);
    for time in 0.. {
        let (here, ahead) = (line.point(place), line.direction(place));
        for (name, [right, forward]) in names.iter().zip(WEDGE) {
            let Vec2 { x, y } = here + Vec2::new(ahead.y, -ahead.x) * right + ahead * forward;
            _ = writeln!(text, "{time},{name},{x:.2},{y:.2}");
        }
        place += if time % 80 < 60 { 1.5 } else { 0.0 };
        if place > line.length() {
            break;
        }
    }
    text
}

#[test]
fn followers_named_in_any_order_keep_the_places_that_they_start_in_and_stop_at_the_end() {
    let (sandbox, names) = (Sandbox::new(), ["L", "A", "B", "C"]);
    let shown = [[0.0, 0.0], [50.0, 135.0], [-20.0, 255.0], [-90.0, 315.0]].map(Vec2::from);
    sandbox.write("shown.csv", wedge(&shown, names));
    sandbox.run("learn shown.csv --out learned");
    sandbox.write("way.csv", "x,y\n0,0\n300,0\n");
    sandbox.write("start.csv", wedge(&[Vec2::ZERO, Vec2::new(1.0, 0.0)], names));
    sandbox.run("replay learned/best.drill start.csv --team L,C,A,B --route way.csv --out new.csv");
    let new =
        drillmaster::unsupported::read_recording(&sandbox.path("new.csv"), &Default::default())
            .unwrap();
    for (name, [right, ahead]) in names.into_iter().zip(WEDGE) {
        let end = *new.track(name).unwrap().positions.last().unwrap();
        assert!(end.distance(Vec2::new(300.0 + ahead, -right)) < 1.5, "{name} ends at {end:?}");
    }
    // 200 s on the march, and three halts.
    assert!((255.0..280.0).contains(&new.span().unwrap().1), "{:?}", new.span());

    sandbox.run("score learned/best.drill shown.csv --team C,B,L,A --out scores");
    let error = |folder| {
        sandbox.json(&format!("{folder}/summary.json"))["replays"][0]["position_error"].clone()
    };
    assert_eq!(error("scores"), error("learned"));
}

#[test]
fn the_demo_learns_a_captured_patrol_and_thirty_carry_on_after_a_loss() {
    let sandbox = Sandbox::new();
    sandbox.run("demo patrol --out d");
    let found = suggestions(&sandbox, "d/capture.pcap");
    assert_eq!(
        (found.len(), sandbox.inspect("d/capture.pcap")["entities"].as_array().unwrap().len()),
        (1, 24)
    );
    for (place, truth) in
        found[0]["places"].as_array().unwrap().iter().zip([[0, 0], [5, -6], [-5, -6], [10, -12]])
    {
        let place = Vec2::new(place["right"].as_f64().unwrap(), place["ahead"].as_f64().unwrap());
        assert!(place.distance(truth.map(f64::from).into()) < 1.0, "{place:?}");
    }
    let best = sandbox.read("d/learned/best.drill");
    let number_after = |words: &str| -> f64 {
        let rest = best.split_once(words).unwrap_or_else(|| panic!("no `{words}` in {best}")).1;
        rest.split_whitespace().next().unwrap().parse().unwrap()
    };
    for (words, truth) in [
        ("pace: m/s =", 1.3),
        ("march_time: s =", 150.0),
        ("halt_time: s =", 30.0),
        ("contact_time: s =", 40.0),
        ("distance(nearest_enemy) <", 70.0),
    ] {
        assert!((number_after(words) / truth - 1.0).abs() < 0.05, "{words} in {best}");
    }
    assert!(
        ["set_stance(kneeling)", "set_stance(prone)", "fire("].iter().all(|it| best.contains(it))
    );
    assert!(
        sandbox
            .read("d/force/events.jsonl")
            .contains(r#""entity":"Alpha2","event":"situation","name":"took command""#)
    );
    let measures = &sandbox.json("d/force/summary.json")["measures"];
    assert_eq!([&measures["arrived"], &measures["alpha_arrived"]], [29.0, 4.0]);
    assert_eq!(sandbox.inspect("d/heard/tracks.csv")["entities"].as_array().unwrap().len(), 31);
}

#[test]
fn a_type_holds_a_learned_body_back_and_says_so_once() {
    let sandbox = Sandbox::new();
    sandbox.write("b.drill", "drill 1  body { speed = 9 m/s }  tree go { steer(0 deg) }");
    let force = "entity = [{ name = 'A', count = 3, type = 'soldier', position = [0, 0] }]
        assign = [{ type = 'soldier', behavior = 'b.drill' }]";
    sandbox.write("s.toml", format!("scenario = 1\nduration = '20 s'\n{force}"));
    let log = String::from_utf8(sandbox.exits_with(0, "run s.toml --out run").stderr).unwrap();
    assert_eq!(
        log.matches("`speed = 9 m/s`, but a soldier such as `A1` is held to 5 m/s").count(),
        1,
        "{log}"
    );
    assert_eq!(sandbox.inspect("run/tracks.csv")["entities"][2]["max_speed"], 5.0);
}

#[test]
#[ignore = "needs the public data sets"]
fn the_true_order_of_real_drivers_and_walkers_is_found() {
    let sandbox = Sandbox::new();
    // From the front; a ring may begin anywhere.
    for (file, truth) in [
        ("openacc-zalazone/handling_part35.csv", "2 3 4 5 6 7 8 10"),
        ("openacc-zalazone/handling_part40.csv", "2 3 4 5 6 8 10"),
        ("juelich-single-file/croma_female_08_1.txt", "2 1 3 5 7 8 6 4"),
        ("juelich-single-file/croma_female_16_1.txt", "1 4 6 8 11 12 14 16 15 13 10 9 7 5 3 2"),
        (
            "juelich-single-file/croma_female_24_1.txt",
            "12 10 9 7 6 4 3 2 1 5 8 11 13 15 17 19 20 23 24 22 21 18 16 14",
        ),
    ] {
        sandbox.run(&format!("convert $DATA/{file} plain.csv"));
        sandbox.run("convert plain.csv shuffled.csv --shuffle-names");
        // Each shuffled entity is known again by the length of its path.
        let [plain, shuffled] = ["plain.csv", "shuffled.csv"].map(|it| sandbox.inspect(it));
        let true_name = |name: &str| {
            let own = shuffled["entities"].as_array().unwrap().iter().find(|it| it["name"] == name);
            let same = |it: &&Value| it["distance"] == own.unwrap()["distance"];
            plain["entities"].as_array().unwrap().iter().find(same).unwrap()["name"]
                .as_str()
                .unwrap()
        };
        let [only] = &shuffled["suggestions"].as_array().unwrap()[..] else { panic!("{file}") };
        let mut found: Vec<&str> = order(only).into_iter().map(true_name).collect();
        assert_eq!(only["ring"], file.starts_with("juelich"));
        if only["ring"] == true {
            let first = found.iter().position(|&it| truth.split(' ').next() == Some(it));
            found.rotate_left(first.unwrap());
        }
        assert_eq!(found.join(" "), truth);
    }
}

#[test]
fn a_file_in_which_each_stops_and_goes_behind_the_next_is_led_from_the_front() {
    let sandbox = Sandbox::new();
    let scenario = "unit.party = { formation = 'column', spacing = '15 m' }
        assign = [{ marking = 'Walker*', behavior = 'b.drill', target = 'the one ahead' }]
        entity = [
          { name = 'Guide', unit = 'party', speed = '1.2 m/s', route = [[0, 0], { at = [0, 120], pause = '30 s' }, [100, 160], { at = [100, 60], pause = '20 s' }, [160, 60]] },
          { name = 'Walker', count = 3, unit = 'party' },
        ]";
    let behavior = "drill 1  body { tick = 1 s  speed = 1.5 m/s  acceleration = 1 m/s^2 }
        tree close(target: entity) { selector { sequence { is_within(10 m)  turn_to_target }  move_to_target } }";
    run(&sandbox, scenario, behavior);
    sandbox.run("learn run --team Walker2,Walker1,Guide,Walker3 --out team");
    let summary = sandbox.json("team/summary.json");
    assert_eq!(summary["team"], json!(["Guide", "Walker1", "Walker2", "Walker3"]));
}
