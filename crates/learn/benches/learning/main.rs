//! How well learning recovers hidden behaviors and imitates people. See docs/benchmarks.md.

mod agreement;
mod hidden;
mod people;
mod recorder;
mod recovery;
mod replaying;

use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

const USAGE: &str = "\
cargo bench -p drillmaster-learn --bench learning -- [TABLE...] [OPTION...]

Tables (default: all): hidden, mutations, people (needs DRILLMASTER_DATA)
  --seeds FIRST..END   default 0..100
  --rows 1,2           rows of the hidden table; the table of people uses only the first seed
  --method NAME        only `induce` or only `thesis`
  --explain            print the behaviors that were not recovered
  --require SHARE      fail unless this share of each row's seeds is recovered";

struct Options {
    tables: Vec<String>,
    seeds: Range<u64>,
    rows: Vec<usize>,
    method: Option<String>,
    explains: bool,
    required: f64,
}

fn options() -> Option<Options> {
    let mut options = Options {
        tables: Vec::new(),
        seeds: 0..100,
        rows: (1..=7).collect(),
        method: None,
        explains: false,
        required: 0.0,
    };
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "hidden" | "mutations" | "people" => options.tables.push(argument),
            "--seeds" => {
                let range = arguments.next()?;
                let (first, end) = range.split_once("..")?;
                options.seeds = first.parse().ok()?..end.parse().ok()?;
            }
            "--rows" => {
                options.rows = arguments
                    .next()?
                    .split(',')
                    .map(|row| row.parse().ok())
                    .collect::<Option<_>>()?
            }
            "--method" => {
                options.method = Some(
                    arguments
                        .next()
                        .filter(|name| ["induce", "thesis"].contains(&name.as_str()))?,
                )
            }
            "--explain" => options.explains = true,
            "--require" => options.required = arguments.next()?.parse().ok()?,
            "--bench" => {}
            _ => return None,
        }
    }
    (!options.seeds.is_empty()).then_some(options)
}

fn main() -> ExitCode {
    let Some(options) = options() else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    let wants = |table: &str| {
        options.tables.is_empty() || options.tables.iter().any(|wanted| wanted == table)
    };
    let recovered = if wants("hidden") { recovery::table(&options) } else { 1.0 };
    if wants("mutations") {
        recovery::mutations(&options);
    }
    match std::env::var_os("DRILLMASTER_DATA").map(PathBuf::from) {
        _ if !wants("people") => {}
        Some(data) => people::table(&data, &options),
        None => println!("\nDRILLMASTER_DATA is not set, so the table of people is left out."),
    }
    if recovered >= options.required { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
