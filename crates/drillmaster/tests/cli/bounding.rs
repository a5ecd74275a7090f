//! Bounding overwatch: the hand-written pairs, and the check that judges learned ones.

use drillmaster::unsupported::read_recording;
use drillmaster_formats::ReadOptions;
use drillmaster_world::{Recording, Stance, Vec2};

use crate::overwatch::{Tactic, check_run, new_route, parse_route, run_pair};
use crate::sandbox::Sandbox;

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/bounding");

fn example(name: &str) -> String {
    std::fs::read_to_string(format!("{EXAMPLE}/{name}")).unwrap()
}

#[test]
fn each_hand_written_pair_passes_its_own_check_and_fails_the_other() {
    let sandbox = Sandbox::new();
    for tactic in Tactic::BOTH {
        let name = tactic.name();
        let scenario = format!("{EXAMPLE}/{name}.toml");
        assert!(
            sandbox.command("run --out shown").arg(scenario).output().unwrap().status.success()
        );
        let shown = read_recording(&sandbox.path("shown/tracks.csv"), &ReadOptions::default());
        let behavior = example(&format!("{name}.drill"));
        let others = (0..20).map(new_route).map(|it| (run_pair([&behavior; 2], &it), it));
        for (run, route) in others.chain([(shown.unwrap(), parse_route(&example("route.csv")))]) {
            assert_eq!(check_run(tactic, &run, &route), Ok(()), "{name}");
            assert!(check_run(tactic.other(), &run, &route).is_err(), "{name}");
        }
    }
}

#[test]
fn the_check_finds_each_kind_of_error() {
    let route = new_route(1);
    let sound = run_pair([&example("alternating.drill"); 2], &route);
    // A moment at which B watches from the start.
    let at = sound.tracks[0].positions.iter().position(|it| it.distance(route[0]) > 5.0).unwrap();
    let finds = |fault: &str, spoil: &dyn Fn(&mut Recording)| {
        let mut run = sound.clone();
        spoil(&mut run);
        let error = check_run(Tactic::Alternating, &run, &route).unwrap_err();
        assert!(error.contains(fault), "{error}");
    };
    finds("both move", &|run| run.tracks[1].positions[at] += Vec2::new(0.1, 0.0));
    finds("B is not low", &|run| run.tracks[1].stances[at] = Some(Stance::Standing));
    finds("off the way ahead", &|run| run.tracks[1].aims[at] += 20.0);
    finds("from the last waypoint", &|run| {
        let first_half = Vec::from_iter(0..run.tracks[0].times.len() / 2);
        run.tracks.iter_mut().for_each(|track| *track = track.select(&first_half));
    });
}
