//! Bounding overwatch from one recording, checked on new routes.

use drillmaster::Scenario;
use drillmaster_world::{Polyline, Recording, Stance, Vec2};

use crate::overwatch::{Tactic, check_run, new_route, parse_route, run_pair};
use crate::scripts::Script;
use crate::{learn, replay};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/bounding");

const PLAIN: Script = Script::PLAIN;
const SCRIPTS: [(&str, Script); 9] = [
    ("script, 2 Hz", PLAIN),
    ("no waits, 4 m/s, 1 Hz", Script { dwell: (0.0, 0.0), speed: 4.0, interval: 1.0, ..PLAIN }),
    (
        "waits of 1 to 6 s, prone, 10 Hz",
        Script { dwell: (1.0, 6.0), low: Stance::Prone, interval: 0.1, ..PLAIN },
    ),
    ("messages, 1.4 m/s, 0.5 Hz", Script { calls: true, speed: 1.4, interval: 2.0, ..PLAIN }),
    ("bounds of 20 m", Script { stride: Some(20.0), ..PLAIN }),
    ("dead-reckoned, 5 Hz", Script { is_dead_reckoned: true, interval: 0.2, ..PLAIN }),
    ("0.3 m of noise, 20% of rows lost", Script { noise: 0.3, loss: 0.2, ..PLAIN }),
    ("1 m of noise", Script { noise: 1.0, ..PLAIN }),
    ("2 m of noise", Script { noise: 2.0, ..PLAIN }),
];

pub(crate) fn run(routes: u64, shows: bool, has_examples: bool, has_scripts: bool) {
    println!(
        "Of {routes} new routes, those passed; in brackets, those that pass the other tactic's check.\n"
    );
    println!(
        "| Recording | Route | Alternating | Nodes | Successive | Nodes |\n|---|---|---|---|---|---|"
    );
    let route = parse_route(&std::fs::read_to_string(format!("{EXAMPLE}/route.csv")).unwrap());
    let example = |tactic: Tactic| {
        drillmaster::unsupported::record(
            &Scenario::load(format!("{EXAMPLE}/{}.toml", tactic.name())).unwrap(),
            1,
        )
    };
    let trial = Trial { routes, shows, is_in_scenario: false };
    if has_examples {
        trial.rows("examples/bounding", &route, &example);
        Trial { is_in_scenario: true, ..trial }.rows(
            "the same, run as soldiers in a scenario",
            &route,
            &example,
        );
    }
    for (seed, (name, script)) in (1000..).zip(SCRIPTS).filter(|_| has_scripts) {
        let route = (seed * 1000..).map(new_route).find(|it| it.len() >= 12).unwrap();
        trial.rows(name, &route, &|tactic| script.record(tactic, &route, seed));
    }
    println!();
}

#[derive(Clone, Copy)]
struct Trial {
    routes: u64,
    /// Whether to print each behavior that fails, and its first error.
    shows: bool,
    is_in_scenario: bool,
}

impl Trial {
    fn rows(self, name: &str, route: &[Vec2], record: &dyn Fn(Tactic) -> Recording) {
        for (way, given) in
            [("given", Some(Polyline::new(route.to_vec(), &[]))), ("inferred", None)]
        {
            let cells =
                Tactic::BOTH.map(|tactic| self.cells(tactic, record(tactic), given.clone()));
            println!("| {name} | {way} | {} |", cells.join(" | "));
        }
    }

    fn cells(self, tactic: Tactic, recording: Recording, given: Option<Polyline>) -> String {
        let learned = learn(recording, 2, given);
        let (text, mut errors, mut confused) = (learned.best().text(), Vec::new(), 0);
        for route in (0..self.routes).map(new_route) {
            let run = match self.is_in_scenario {
                true => run_pair([text; 2], &route),
                false => replay(learned.best(), &["A", "B"], Polyline::new(route.clone(), &[])),
            };
            errors.extend(check_run(tactic, &run, &route).err());
            confused += u64::from(check_run(tactic.other(), &run, &route).is_ok());
        }
        if let Some(error) = errors.first().filter(|_| self.shows) {
            println!("{text}{}{:?}\n{error}\n", learned.summary(), learned.summary().findings);
        }
        format!("{} ({confused}) | {}", self.routes - errors.len() as u64, learned.summary().nodes)
    }
}
