//! `drillmaster simulate`: the built-in world as the simulator of an HLA federation.

use std::path::{Path, PathBuf};

use crate::hla::{Serving, serve};
use crate::{Error, Result};
use clap::Args;

use super::console;
use super::file_kinds::Kind;
use super::hla_options::{HlaArguments, MappingArgument};
use super::joining::speed;
use super::stopping::StopSignal;

#[derive(Args)]
#[command(
    mut_arg("load", |it| it.help("Begin with the scenario of this name")),
    mut_arg("start_simulator", |it| it.hide(true)),
    mut_arg("load_command", |it| it.hide(true))
)]
pub(crate) struct Arguments {
    /// The scenarios that can be loaded, by their names or those of their files; a lone one is
    /// loaded at once
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// Start without being told to, and leave at the scenario's end
    #[arg(long)]
    start: bool,
    /// Run this many times as fast as real time [default: as fast as managed time allows]
    #[arg(long, value_name = "FACTOR", value_parser = speed)]
    speed: Option<f64>,
    /// The seed of a scenario that is loaded without one
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    mapping: MappingArgument,
    #[command(flatten)]
    hla: HlaArguments,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    arguments.scenarios.iter().try_for_each(|path| Kind::Scenario.require(path))?;
    let mut options = arguments.hla.options(arguments.mapping.load()?, Path::new(""));
    options.speed = arguments.speed;
    let load = options.load.clone();
    let mut options = options.over_scenario(&arguments.scenarios[0])?;
    // A scenario's `load` is for whoever controls its entities.
    options.load = load;
    if !options.has_address() {
        return Err(Error::input("name the RTI with --hla ADDR; `drillmaster rti` starts one"));
    } else if options.start_simulator.is_some() || options.load_command.is_some() {
        return Err(Error::input(
            "this is the simulator; leave out --start-simulator and --load-command",
        ));
    }
    let mut serving = Serving::default();
    (serving.scenarios, serving.seed, serving.starts) =
        (arguments.scenarios, arguments.seed, arguments.start);
    // Resigning spares the others the wait for a federate that is merely cut off.
    let mut stop = None;
    let ready = |address: &str| console::print(format_args!("simulating at {address}"));
    serve(&serving, &options, ready, || {
        !stop.get_or_insert_with(|| StopSignal::catch().insisting()).has_come()
    })
}
