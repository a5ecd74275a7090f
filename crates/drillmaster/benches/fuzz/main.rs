//! Feeds every reader with damaged copies of sound files, and keeps those that make it panic, hang
//! or run out of memory. Each reader runs in a process of its own, under a cap on memory.

mod bytes;
mod coverage;
mod packets;
mod readers;
mod seeds;
#[path = "../../tests/support/sentries.rs"]
mod sentries;
mod targets;
mod text;
mod wire;
mod worker;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Parser;

use targets::{TARGETS, Target};

const MEMORY_KIB: u32 = 1 << 20;

#[derive(Parser)]
struct Arguments {
    /// The readers [default: all]
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(TARGETS.iter().map(|it| it.name)))]
    targets: Vec<String>,
    /// CPU seconds for each reader
    #[arg(long, default_value_t = 600.0)]
    seconds: f64,
    /// The most inputs for each reader. With the seed, this fixes what they are
    #[arg(long, default_value_t = u64::MAX)]
    inputs: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Where to keep the findings
    #[arg(long, default_value = concat!(env!("CARGO_TARGET_TMPDIR"), "/fuzz"))]
    out: PathBuf,
    /// Read these findings again, and nothing else
    #[arg(long, num_args = 1..)]
    again: Vec<PathBuf>,
    /// The folder of seeds, and the number of the first input
    #[arg(long, hide = true, num_args = 2)]
    worker: Vec<String>,
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let is_chosen =
        |it: &&Target| arguments.targets.is_empty() || arguments.targets.contains(&it.name.into());
    let mut targets = TARGETS.iter().filter(is_chosen);
    if let [folder, first] = &arguments.worker[..] {
        worker::run(targets.next().unwrap(), folder.as_ref(), first.parse().unwrap(), &arguments);
        return ExitCode::SUCCESS;
    }
    let folder = tempfile::tempdir().unwrap();
    seeds::lay_out(folder.path());
    if !arguments.again.is_empty() {
        arguments.again.iter().for_each(|finding| worker::read_again(folder.path(), finding));
        return ExitCode::SUCCESS;
    }
    println!(
        "| Reader | CPU seconds | Inputs | Accepted | Edges | Findings |\n|---|---|---|---|---|---|"
    );
    let findings: usize = targets.map(|it| supervise(it, folder.path(), &arguments)).sum();
    if findings == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Starts workers until the budget is spent, prints a row, and gives the number of findings.
fn supervise(target: &Target, folder: &Path, arguments: &Arguments) -> usize {
    let (mut seconds, mut inputs, mut accepted, mut edges, mut findings) = (0.0, 0, 0, 0, 0);
    while seconds < arguments.seconds && inputs < arguments.inputs {
        let (log, mut command) = (folder.join("worker.log"), Command::new("sh"));
        command.args(["-c", &format!("ulimit -d {MEMORY_KIB}; ulimit -c 0; exec \"$@\""), "sh"]);
        command.arg(std::env::current_exe().unwrap()).arg(target.name);
        command.arg("--worker").arg(folder).arg(inputs.to_string());
        command.arg("--out").arg(&arguments.out).arg(format!("--seed={}", arguments.seed));
        command.arg(format!("--seconds={}", arguments.seconds - seconds));
        command.arg(format!("--inputs={}", arguments.inputs));
        let status = command.stdout(File::create(&log).unwrap()).status().unwrap();

        let log = fs::read_to_string(log).unwrap();
        let last = log.lines().last().unwrap_or_else(|| panic!("{} did not start", target.name));
        let progress: worker::Progress = serde_json::from_str(last).unwrap();
        (seconds, inputs) = (seconds + progress.seconds, progress.inputs);
        accepted += progress.accepted;
        edges = progress.edges.max(edges);
        findings += progress.findings;
        if !status.success() {
            let input = fs::read(folder.join(&progress.file)).unwrap();
            worker::keep(target, &progress.file, &input, &status.to_string(), &arguments.out);
            findings += 1;
        }
    }
    println!("| {} | {seconds:.0} | {inputs} | {accepted} | {edges} | {findings} |", target.name);
    findings
}
