//! Our models against scikit-learn's, on the tables that `learn` exports.

use std::process::Command;

use drillmaster::Scenario;
use drillmaster::unsupported::write_recording;

use super::blur::blurred;
use super::copy_example;
use crate::sandbox::Sandbox;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/models/peers/scikit_learn.py");

/// Learns one model of an example in both ways from a blurred recording, and compares each.
fn compare(example: &str, scenario: &str, meters: f64, heading: &str, models: &[(&str, &str)]) {
    let sandbox = Sandbox::new();
    copy_example(&sandbox, example);
    let run = drillmaster::unsupported::record(
        &Scenario::load(sandbox.path(&format!("example/{scenario}"))).unwrap(),
        1,
    );
    write_recording(&sandbox.path("example/shown.csv"), &blurred(&run, meters, 0.0, 1)).unwrap();
    let mut behind = Vec::new();
    for (kind, (name, table)) in
        ["tree", "network"].into_iter().flat_map(|kind| models.iter().map(move |it| (kind, it)))
    {
        // The other models of the file get an answer, so that only this one is learned.
        let file = heading.split('\'').nth(1).unwrap();
        let answered = |line: &str| match line.strip_prefix("model ") {
            Some(rest) if rest.starts_with(name) => format!("{line}\n"),
            Some(rest) if rest.contains(": bool") => line.replace("{}", "{ false }\n"),
            _ => line.replace(" {}", " { none }") + "\n",
        };
        let behavior =
            String::from_iter(sandbox.read(&format!("example/{file}")).lines().map(answered));
        sandbox.write("example/one.drill", behavior);
        let heading = heading.replace(file, "one.drill");
        let experiment =
            format!("experiment = 1\n{heading}\n[model.{name}]\nkind = '{kind}'\n{table}");
        sandbox.write("example/one.toml", experiment);
        sandbox.run("learn example/one.toml --out out");
        let python = std::env::var_os("DRILLMASTER_PYTHON").unwrap_or("python3".into());
        let table = sandbox.path(&format!("out/tables/model-{name}.csv"));
        let output = Command::new(python).args([SCRIPT, kind]).arg(table).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let [rows, ours, theirs]: [f64; 3] = serde_json::from_slice(&output.stdout).unwrap();
        println!("| {example} | `{name}` | {kind} | {rows} | {ours:.1} | {theirs:.1} |");
        behind.extend((ours < theirs - 2.0).then_some((name, kind)));
    }
    assert_eq!(behind, []);
}

#[test]
#[ignore = "needs scikit-learn"]
fn bounding_models_are_within_two_points_of_scikit_learn() {
    let heading = "behavior = 'soldier.drill'\nteam = ['A', 'B']\nroles.both = ['A', 'B']\nroute = 'route.csv'\nrecording = [{ path = 'shown.csv' }]";
    let inputs =
        "inputs = ['is_at_waypoint', 'partner_stance', 'lead', 'stance', 'orientation', 'speed']";
    let [moving, stance, turning] =
        ["is_moving", "stance", "turning"].map(|it| format!("{inputs}\nlabel = 'next({it})'"));
    let models = [("should_move", &*moving), ("posture", &stance), ("turn_by", &turning)];
    compare("bounding", "alternating.toml", 0.15, heading, &models);
}

#[test]
#[ignore = "needs scikit-learn"]
fn passing_models_are_within_two_points_of_scikit_learn() {
    let heading = "behavior = 'player.drill'\nteam = ['P1', 'P2', 'P3', 'P4', 'P5']\nroles.all = ['P1', 'P2', 'P3', 'P4', 'P5']\nscenario = 'five-shown.toml'\nrecording = [{ path = 'shown.csv' }]";
    // With only where the opponents are, rather than whom they cover, there is much to get wrong.
    let receiver = "inputs = ['crowd_distance(enemy_side)', 'distance(nearest_enemy)', 'distance_between(nearest_enemy, mate(1))',
        'distance_between(nearest_enemy(2), mate(1))', 'distance_between(nearest_enemy, mate(2))', 'is_open(1)']
        label = 'next(carrier, is_caught)'\nanswers = ['mate(1)', 'mate(2)', 'mate(3)', 'mate(4)']";
    let place = "inputs = ['puck_east', 'puck_north', 'east(puck)']\nlabel = 'next(east)'\nwhen = 'seat == 1 and time < 10 min'";
    compare(
        "passing",
        "five-shown.toml",
        0.0,
        heading,
        &[("receiver", receiver), ("place_east", place)],
    );
}
