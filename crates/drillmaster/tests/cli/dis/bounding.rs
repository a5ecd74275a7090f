//! Bounding overwatch, recorded, learned and run over DIS.

use drillmaster_link::exercise::Message;
use drillmaster_world::Recording;

use super::{Listening, Peer, read, wait_for_event};
use crate::overwatch::{Tactic, check_run, new_route, parse_route};
use crate::sandbox::Sandbox;

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/bounding");
const ORIGIN: &str = "--origin 59.9,10.7";

/// What a recorder hears of a run of `scenario.toml`.
fn heard(sandbox: &Sandbox, name: &str) -> Recording {
    let recorder = Listening::start(sandbox, &format!("record --out {name}.csv {ORIGIN}"));
    let address = recorder.address;
    sandbox.run(&format!("run scenario.toml --out own --dis {address} --speed 300 {ORIGIN}"));
    Peer::of(&recorder).send(0.0, Message::Stop { is_final: true });
    wait_for_event(sandbox, name, "ended");
    assert_eq!(recorder.interrupt()["left_out"], serde_json::json!({}));
    read(sandbox, &format!("{name}.csv"))
}

#[test]
fn bounding_overwatch_is_recorded_learned_and_run_on_a_new_route() {
    for (tactic, seed) in Tactic::BOTH.into_iter().zip(1..) {
        let (sandbox, name) = (Sandbox::new(), tactic.name());
        let example = |name: &str| std::fs::read_to_string(format!("{EXAMPLE}/{name}")).unwrap();
        sandbox.write("scenario.toml", example(&format!("{name}.toml")));
        for file in [&format!("{name}.drill"), "route.csv"] {
            sandbox.write(file, example(file));
        }
        let shown = heard(&sandbox, "shown");
        assert_eq!(check_run(tactic, &shown, &parse_route(&example("route.csv"))), Ok(()));

        sandbox.run("learn shown.csv --team A,B --out learned");
        let route = new_route(seed);
        let points: Vec<_> = route.iter().map(|it| [it.x, it.y]).collect();
        let soldier = |name| {
            format!(
                "[[entity]]\nname = '{name}'\ntype = 'soldier'\nunit = 'pair'\nposition = {:?}\n\
                 behavior = 'learned/best.drill'\n",
                points[0]
            )
        };
        let scenario = format!(
            "scenario = 1\nduration = '10 min'\ncollisions = false\nside.blue = {{}}\n\
             unit.pair.side = 'blue'\nroute.route.points = {points:?}\n{}{}",
            soldier("A"),
            soldier("B")
        );
        sandbox.write("scenario.toml", scenario);
        let learned = heard(&sandbox, "new");
        assert_eq!(
            check_run(tactic, &learned, &route),
            Ok(()),
            "{}",
            sandbox.read("learned/best.drill")
        );
        assert!(check_run(tactic.other(), &learned, &route).is_err());
    }
}
