//! `drillmaster run`: runs a scenario in the built-in world.

use std::path::PathBuf;

use clap::Args;
use drillmaster::{Result, ResultFolder, Scenario};

use super::console;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The scenario, a TOML file
    scenario: PathBuf,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The seed of all chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let scenario = Scenario::load(&arguments.scenario)?;
    let mut folder = ResultFolder::new(&arguments.out)?;
    let run = scenario.run(arguments.seed);
    run.add_to(&mut folder);
    folder.write()?;
    match arguments.json {
        true => console::print_json(run.summary()),
        false => console::print(format!(
            "{}\nReport: {}",
            run.summary(),
            arguments.out.join("report.html").display()
        )),
    }
}
