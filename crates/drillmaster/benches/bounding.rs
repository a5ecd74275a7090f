//! Learns the four models of bounding overwatch from one run, and tries them on 100 new routes.
//!
//! `cargo bench -p drillmaster --bench bounding`

#[path = "../tests/support/blur.rs"]
mod blur;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/support/bounding.rs"]
mod overwatch;

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;

use drillmaster::unsupported::write_recording;
use drillmaster::{Learning, Scenario};
use drillmaster_world::Recording;

use self::blur::blurred;
use self::overwatch::{Tactic, check_run, new_route, run_pair};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/bounding");
/// No test uses these, so nothing was developed on them.
const ROUTES: Range<u64> = 1000..1100;
/// Each spoils the recording in its own way, learns with its own seed, and takes its share of routes.
const TRIES: u64 = 5;
/// Meters of noise, and the share of samples that are dropped.
const FAULTS: [(f64, f64); 11] = [
    (0.0, 0.0),
    (0.02, 0.0),
    (0.05, 0.0),
    (0.1, 0.0),
    (0.2, 0.0),
    (0.5, 0.0),
    (0.0, 0.05),
    (0.0, 0.1),
    (0.0, 0.3),
    (0.0, 0.5),
    (0.05, 0.1),
];

fn main() -> ExitCode {
    let scratch = tempfile::tempdir().unwrap();
    fs::create_dir(scratch.path().join("example")).unwrap();
    for file in fs::read_dir(EXAMPLE).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), scratch.path().join("example").join(file.file_name())).unwrap();
    }
    let record = |tactic: Tactic| Scenario::load(format!("{EXAMPLE}/{}.toml", tactic.name()));
    let shown = Tactic::BOTH
        .map(|tactic| (tactic, drillmaster::unsupported::record(&record(tactic).unwrap(), 1)));

    println!(
        "| Learned from | Routes without an error | Routes that pass the other check |\n|---|---|---|"
    );
    let mut is_met = true;
    for (tactic, recording) in &shown {
        let behavior =
            learn(scratch.path(), *tactic, recording, 1).expect("a clean run is learned");
        let [own, other] = passes(*tactic, &behavior, ROUTES);
        println!("| {} | {own} | {other} |", tactic.name());
        is_met &= [own, other] == [ROUTES.count(), 0];
    }

    println!("\n| Noise | Dropped | Alternating | Successive |\n|---|---|---|---|");
    let share = ROUTES.count() as u64 / TRIES;
    for (meters, dropped) in FAULTS {
        let [alternating, successive] = shown.each_ref().map(|(tactic, recording)| {
            let attempt = |seed: u64| {
                let first = ROUTES.start + (seed - 1) * share;
                let behavior = learn(
                    scratch.path(),
                    *tactic,
                    &blurred(recording, meters, dropped, seed),
                    seed,
                );
                behavior.map_or(0, |it| passes(*tactic, &it, first..first + share)[0])
            };
            (1..=TRIES).map(attempt).sum::<usize>()
        });
        println!("| {meters} m | {:.0}% | {alternating} | {successive} |", 100.0 * dropped);
    }
    if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The text of what the demo's experiment learns from a recording, unless it refuses that.
fn learn(folder: &Path, tactic: Tactic, recording: &Recording, seed: u64) -> Option<String> {
    let name = tactic.name();
    write_recording(&folder.join(format!("recordings/{name}/tracks.csv")), recording).unwrap();
    let learning = Learning::load(folder.join(format!("example/{name}-models.toml"))).unwrap();
    let report = learning.seed(seed).learn(&()).map_err(|error| eprintln!("{error}")).ok()?;
    Some(report.best().ok()?.text().to_owned())
}

/// On how many routes a pair passes the check of its tactic, and that of the other.
fn passes(tactic: Tactic, behavior: &str, routes: Range<u64>) -> [usize; 2] {
    routes.map(new_route).fold([0, 0], |[own, other], route| {
        let run = run_pair([behavior; 2], &route);
        let count = |tactic| usize::from(check_run(tactic, &run, &route).is_ok());
        [own + count(tactic), other + count(tactic.other())]
    })
}
