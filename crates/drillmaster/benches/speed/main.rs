//! Every ratio of speed and growth, beside its target.
//!
//! `cargo bench -p drillmaster --bench speed -- [--allow-misses] [PART]...`
//!
//! The parts are `ticks`, `kinds`, `scoring`, `learning`, `world`, `reading` and `growth`. A wrong
//! result always fails the run, and a missed target does unless `--allow-misses` is given.
//!
//! `DRILLMASTER_PYTHON` names a Python that has `py_trees` and `pandas`, and `DRILLMASTER_DATA` the
//! folder of public data sets.

mod growth;
mod kinds;
mod learning;
mod reading;
mod scoring;
mod ticks;
mod world;

use std::path::Path;
use std::process::{Command, ExitCode};

use cpu_time::ThreadTime;

/// Rivals take turns this often, so that a busy machine slows them alike. Each one's median counts.
const ROUNDS: usize = 5;

enum Target {
    AtLeast(f64),
    AtMost(f64),
}

struct Row {
    work: String,
    ratio: f64,
    target: Target,
    /// The two amounts behind the ratio.
    amounts: String,
}

type Part = (&'static str, fn() -> Vec<Row>);

fn main() -> ExitCode {
    let parts: [Part; 7] = [
        ("ticks", ticks::measure),
        ("kinds", kinds::measure),
        ("scoring", scoring::measure),
        ("learning", learning::measure),
        ("world", world::measure),
        ("reading", reading::measure),
        ("growth", growth::measure),
    ];
    let arguments = std::env::args().skip(1).filter(|it| it != "--bench");
    let (allowances, wanted): (Vec<String>, Vec<String>) =
        arguments.partition(|it| it == "--allow-misses");
    if let Some(unknown) = wanted.iter().find(|name| parts.iter().all(|part| part.0 != *name)) {
        eprintln!("error: there is no part `{unknown}`; choose from {:?}", parts.map(|it| it.0));
        return ExitCode::from(2);
    }
    println!("| Work | Ratio | Target | Met | Amounts |\n|---|---|---|---|---|");
    let mut are_all_met = true;
    let chosen = parts.iter().filter(|part| wanted.is_empty() || wanted.contains(&part.0.into()));
    for Row { work, ratio, target, amounts } in chosen.flat_map(|part| part.1()) {
        let (is_met, target) = match target {
            Target::AtLeast(least) => (ratio >= least, format!("at least {least}")),
            Target::AtMost(most) => (ratio <= most, format!("at most {most}")),
        };
        println!(
            "| {work} | {ratio:.2} | {target} | {} | {amounts} |",
            if is_met { "yes" } else { "no" }
        );
        are_all_met &= is_met;
    }
    if are_all_met || !allowances.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn cpu_seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = ThreadTime::now();
    let result = std::hint::black_box(work());
    let seconds = start.elapsed().as_secs_f64();
    drop(result);
    seconds
}

/// The median of what each rival gives.
fn medians<const N: usize>(mut rivals: [&mut dyn FnMut() -> f64; N]) -> [f64; N] {
    let rounds = [(); ROUNDS].map(|()| rivals.each_mut().map(|rival| rival()));
    std::array::from_fn(|rival| {
        let mut values = rounds.map(|round| round[rival]);
        values.sort_by(f64::total_cmp);
        values[ROUNDS / 2]
    })
}

/// The numbers that a script of this folder prints about a file.
fn python(script: &str, file: &Path) -> Vec<f64> {
    let program = std::env::var_os("DRILLMASTER_PYTHON").unwrap_or("python3".into());
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed").join(script);
    let output = Command::new(program).arg(script).arg(file).output().expect("Python runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout)
        .split_whitespace()
        .map(|it| it.parse().unwrap())
        .collect()
}
