//! The command line: one module per command, each with its `Arguments` and a `run`.

mod check;
pub(crate) mod console;
mod convert;
mod demo;
mod dis_options;
mod fmt;
mod hla_options;
mod inspect;
mod joining;
mod learn;
mod odds;
mod read_options;
mod record;
mod reloads;
mod replay;
mod rti;
mod run;
mod score;
mod show;
mod simulate;
mod stopping;
mod subjects;

use clap::{Parser, Subcommand};
use drillmaster::Result;

/// Learn readable behaviors for simulated entities from recordings, and run them.
#[derive(Parser)]
#[command(name = "drillmaster", version)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    logging: console::Logging,
}

#[derive(Subcommand)]
enum Command {
    /// Run a built-in example
    Demo(demo::Arguments),
    /// Record a live exercise
    Record(record::Arguments),
    /// Learn a behavior tree from recordings
    Learn(Box<learn::Arguments>),
    /// Simulate one entity of a recording while the others are replayed
    Replay(replay::Arguments),
    /// Compare behaviors with recorded subjects, side by side
    Score(score::Arguments),
    /// Run a scenario, by itself or in an exercise
    Run(Box<run::Arguments>),
    /// Serve HLA federations over the HLA 4 Federate Protocol
    Rti(rti::Arguments),
    /// Be the simulator of an HLA federation: publish a scenario's entities and take tasks
    Simulate(simulate::Arguments),
    /// Rank strategies, find the best emphasis on them, and write a reasoner
    Odds(odds::Arguments),
    /// Find the errors in behaviors
    Check(check::Arguments),
    /// Give behaviors the standard layout, keeping their comments
    Fmt(fmt::Arguments),
    /// Print a behavior's trees as outlines, or draw them
    Show(show::Arguments),
    /// Say what is in a recording, map or MSDL file
    Inspect(inspect::Arguments),
    /// Rewrite a recording in another format
    Convert(convert::Arguments),
}

impl Arguments {
    pub(crate) fn run(self) -> Result<()> {
        self.logging.start()?;
        demo::end_with_demo();
        self.command.run()
    }
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Command::Demo(arguments) => demo::run(arguments),
            Command::Learn(arguments) => learn::run(*arguments),
            Command::Record(arguments) => record::run(arguments),
            Command::Replay(arguments) => replay::run(arguments),
            Command::Score(arguments) => score::run(arguments),
            Command::Run(arguments) => run::run(*arguments),
            Command::Rti(arguments) => rti::run(arguments),
            Command::Simulate(arguments) => simulate::run(arguments),
            Command::Odds(arguments) => odds::run(arguments),
            Command::Check(arguments) => check::run(arguments),
            Command::Fmt(arguments) => fmt::run(arguments),
            Command::Show(arguments) => show::run(arguments),
            Command::Inspect(arguments) => inspect::run(arguments),
            Command::Convert(arguments) => convert::run(arguments),
        }
    }
}
