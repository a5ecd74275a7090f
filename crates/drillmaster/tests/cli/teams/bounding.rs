//! Learning a tactic whole, from the example's recordings and from those of a script.

use drillmaster::unsupported::write_recording;
use drillmaster_world::{Recording, Stance, Vec2};

use super::{read, write_route};
use crate::overwatch::{Tactic, check_run, new_route, run_pair};
use crate::sandbox::Sandbox;
use crate::scripts::Script;

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/bounding");

/// Records one of the example's scenarios in `run/`.
fn record(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in [format!("{name}.toml"), format!("{name}.drill"), "route.csv".to_owned()] {
        sandbox.write(&file, std::fs::read(format!("{EXAMPLE}/{file}")).unwrap());
    }
    sandbox.run(&format!("run {name}.toml --out run"));
    sandbox
}

/// Runs `learned/best.drill` from the start of a route. `others` are further rows.
fn replay(sandbox: &Sandbox, route: &[Vec2], others: &str) -> Recording {
    let Vec2 { x, y } = route[0];
    write_route(sandbox, "new.csv", route, &[]);
    sandbox.write(
        "start.csv",
        format!("time,entity,x,y,side\n0,A,{x},{y},blue\n0,B,{x},{y},blue\n{others}"),
    );
    sandbox.run("replay learned/best.drill start.csv --team A,B --route new.csv --out new-run.csv");
    read(sandbox, "new-run.csv")
}

#[track_caller]
fn passes(sandbox: &Sandbox, tactic: Tactic, seed: u64) -> Recording {
    let (route, text) = (new_route(seed), sandbox.read("learned/best.drill"));
    let run = replay(sandbox, &route, "");
    assert_eq!(check_run(tactic, &run, &route), Ok(()), "{text}");
    assert!(check_run(tactic.other(), &run, &route).is_err());
    run
}

#[test]
fn each_tactic_of_the_example_is_learned_with_or_without_its_route_and_runs_on_a_unit() {
    for (tactic, route) in Tactic::BOTH.into_iter().zip(["", "--route route.csv"]) {
        let sandbox = record(tactic.name());
        sandbox.run(&format!("learn run/tracks.csv --team A,B {route} --out learned"));
        passes(&sandbox, tactic, 1);
        let (text, route) = (sandbox.read("learned/best.drill"), new_route(2));
        assert_eq!(check_run(tactic, &run_pair([&text; 2], &route), &route), Ok(()));
        let summary = sandbox.json("learned/summary.json");
        assert!(
            summary["nodes"].as_u64().unwrap() < 40 && summary["evaluations"].as_u64() > Some(1)
        );
        for file in ["report.html", "tracks.csv", "events.jsonl", "front/nodes-01.drill"] {
            assert!(!sandbox.read(&format!("learned/{file}")).is_empty());
        }
    }
}

fn learn_from(script: Script, tactic: Tactic) -> Sandbox {
    let (sandbox, route) =
        (Sandbox::new(), (100..).map(new_route).find(|it| it.len() > 12).unwrap());
    write_recording(&sandbox.path("script.csv"), &script.record(tactic, &route, 5)).unwrap();
    sandbox.run("learn script.csv --team A,B --out learned");
    sandbox
}

#[test]
fn bare_tracks_that_are_dead_reckoned_or_noisy_teach_the_same() {
    let reckoned = Script { is_dead_reckoned: true, interval: 0.2, ..Script::PLAIN };
    passes(&learn_from(reckoned, Tactic::Successive), Tactic::Successive, 3);
    let noisy =
        Script { noise: 0.3, loss: 0.2, stride: Some(15.0), low: Stance::Prone, ..Script::PLAIN };
    passes(&learn_from(noisy, Tactic::Alternating), Tactic::Alternating, 4);
}

#[test]
fn a_pair_that_calls_to_each_other_learns_to_send_and_to_wait_for_the_call() {
    let sandbox = learn_from(Script { calls: true, ..Script::PLAIN }, Tactic::Alternating);
    let run = passes(&sandbox, Tactic::Alternating, 5);
    let calls = run.events.iter().filter(|it| it.event == "report" && it.name == "covering");
    assert!(calls.count() >= new_route(5).len() - 1);
    let text = sandbox.read("learned/best.drill");
    assert_eq!(text.matches("has_come(covering)").count(), 2, "{text}");
}

#[test]
fn the_one_who_watches_learns_to_fire_while_the_other_runs_and_an_enemy_is_near() {
    let sandbox = record("suppressing");
    sandbox.run("learn run/tracks.csv --team A,B --out learned");
    passes(&sandbox, Tactic::Alternating, 6);
    let route: Vec<Vec2> =
        (0..20).map(|it| Vec2::new(f64::from(it % 2) * 8.0, f64::from(it) * 25.0)).collect();
    let (enemy, run) = (Vec2::new(-60.0, 300.0), replay(&sandbox, &route, "0,E,-60,300,red\n"));
    let shots: Vec<_> = run.events.iter().filter(|it| it.name == "fired").collect();
    for (shooter, other) in [("A", "B"), ("B", "A")] {
        let [shooter, other] = [shooter, other].map(|name| run.track(name).unwrap());
        let own: Vec<f64> =
            shots.iter().filter(|it| it.entity == shooter.name).map(|it| it.time).collect();
        assert!(own.len() > 40, "{} fires {} rounds", shooter.name, own.len());
        for time in own {
            assert!(shooter.position_at(time).distance(enemy) < 140.0);
            assert!(other.position_at(time).distance(other.position_at(time - 0.5)) > 0.0);
            assert_eq!(
                shooter.stances[shooter.rows_between(time, time).start],
                Some(Stance::Prone)
            );
        }
    }
    assert!(shots.iter().all(|it| it.details["target"] == "E"));
}
