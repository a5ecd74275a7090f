//! The command line: one module per command, each with its `Arguments` and a `run`.

mod check;
mod completions;
mod console;
mod convert;
mod demo;
mod dis_options;
mod file_kinds;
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
mod studio;
mod subjects;
mod times;

use std::ffi::OsString;
use std::sync::OnceLock;

use crate::Result;
use clap::{Parser, Subcommand};

pub(crate) use self::demo::LIFELINE;
pub use self::learn::{Cluster, Request, set_cluster};

const FIRST_STEPS: &str =
    "To begin, run `drillmaster demo`, or `drillmaster inspect` on a recording of your own.";

static LAUNCHER: OnceLock<Vec<OsString>> = OnceLock::new();

/// Runs the program, once in a process, and gives its exit code. The first argument is its name.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(usage) => {
            // Help is an error too, and its reader may have gone away.
            _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    arguments.run().map_or_else(
        |error| {
            console::report_error(&error);
            if error.is_bad_input() { 2 } else { 1 }
        },
        |()| 0,
    )
}

/// Says how to start this program again, where the process is an interpreter: its path, and the
/// arguments that come before the program's own.
pub fn set_launcher(words: Vec<OsString>) {
    LAUNCHER.get_or_init(|| words);
}

/// A command that starts this program again.
pub(crate) fn own_command() -> std::io::Result<std::process::Command> {
    let (program, arguments) = match LAUNCHER.get().and_then(|words| words.split_first()) {
        Some((program, arguments)) => (program.into(), arguments),
        None => (std::env::current_exe()?, &[][..]),
    };
    let mut command = std::process::Command::new(program);
    command.args(arguments);
    Ok(command)
}

/// Learn readable behaviors for simulated entities from recordings, and run them.
#[derive(Parser)]
#[command(name = "drillmaster", version, after_help = FIRST_STEPS)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    logging: console::Logging,
}

#[derive(Subcommand)]
enum Command {
    /// Run a built-in example
    Demo(demo::Arguments),
    /// Show, draw and debug behaviors in the browser
    Studio(studio::Arguments),
    /// Record a live exercise
    Record(record::Arguments),
    /// Learn a behavior from recordings, or by practice in a scenario
    Learn(Box<learn::Arguments>),
    /// Simulate the subjects of a recording while all others are replayed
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
    /// Print a behavior as an outline or in words, or draw it
    Show(show::Arguments),
    /// Say what is in a recording, map or MSDL file, and who follows whom
    Inspect(inspect::Arguments),
    /// Rewrite a recording or a behavior in another format
    Convert(convert::Arguments),
    /// Print the completion script for a shell
    Completions(completions::Arguments),
    /// Write the manual pages
    Man(completions::Manual),
}

impl Arguments {
    fn run(self) -> Result<()> {
        self.logging.start()?;
        demo::end_with_demo();
        self.command.run()
    }
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Command::Demo(arguments) => demo::run(arguments),
            Command::Studio(arguments) => studio::run(arguments),
            Command::Completions(arguments) => completions::run(arguments),
            Command::Man(arguments) => completions::write_manual(arguments),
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
