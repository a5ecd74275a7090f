//! `drillmaster odds`: analyzes a payoff over the emphasis on each strategy.

use std::path::{Path, PathBuf};

use crate::{Odds, ReadOptions, Result, ResultFolder};
use clap::Args;
use drillmaster_formats::{self as formats, Decimal, Delimiter};

use super::console;
use super::file_kinds::Kind;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The strategies and their payoff, a TOML file
    analysis: PathBuf,
    /// Outcomes to estimate the values from: a table, or the folder of `run --repeat`.
    /// STRATEGY=FILE says that all runs of a file used that strategy
    #[arg(value_name = "RUNS")]
    runs: Vec<PathBuf>,
    /// The folder for the report and the reasoner [default: only print the results]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also count the runs behind an earlier result, given as its folder or its evidence.json
    #[arg(long, value_name = "DIR")]
    update: Option<PathBuf>,
    /// What one of those earlier runs is worth beside a new one, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, requires = "update")]
    keep: f64,
    /// The seed of the random points
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    /// What separates cells in RUNS: comma, semicolon, tab, bar or space
    #[arg(long, value_name = "WORD")]
    delimiter: Option<Delimiter>,
    /// The decimal mark in RUNS: point or comma
    #[arg(long, value_name = "WORD")]
    decimal: Option<Decimal>,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    Kind::Analysis.require(&arguments.analysis)?;
    let mut odds = Odds::load(&arguments.analysis)?;
    let folder = arguments.out.as_ref().map(ResultFolder::new).transpose()?;
    if let Some(earlier) = &arguments.update {
        odds.resume(earlier, arguments.keep)?;
    }
    let Arguments { delimiter, decimal, .. } = arguments;
    let options = ReadOptions(formats::ReadOptions { delimiter, decimal, ..Default::default() });
    for runs in &arguments.runs {
        match runs.to_str().filter(|_| !runs.exists()).and_then(|text| text.split_once('=')) {
            Some((strategy, path)) => odds.add_runs(Path::new(path), Some(strategy), &options)?,
            None => odds.add_runs(runs, None, &options)?,
        }
    }
    let analysis = odds.analysis(arguments.seed)?;
    if let Some(mut folder) = folder {
        analysis.add_to(&mut folder);
        folder.write()?;
    }
    match (arguments.json, &arguments.out) {
        (true, _) => console::print_json(&analysis.summary()),
        (false, None) => console::print(&analysis),
        (false, Some(out)) => {
            console::print(format!("{analysis}Report: {}", out.join("report.html").display()))
        }
    }
}
