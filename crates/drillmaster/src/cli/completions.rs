//! `drillmaster completions` and `drillmaster man`: help that is made from the command line itself.

use std::path::PathBuf;

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::console;
use crate::{Error, Result, ResultFolder};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The shell
    shell: Shell,
}

#[derive(Args)]
pub(crate) struct Manual {
    /// The folder for the pages: drillmaster.1, and one for each command
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let mut script = Vec::new();
    let program = &mut super::Arguments::command();
    clap_complete::generate(arguments.shell, program, "drillmaster", &mut script);
    console::print(String::from_utf8_lossy(&script))
}

pub(crate) fn write_manual(arguments: Manual) -> Result<()> {
    let mut program = super::Arguments::command().disable_help_subcommand(true);
    program.build();
    let mut pages = ResultFolder::new(arguments.out)?;
    for command in program.get_subcommands().chain([&program]) {
        let (page, mut text) = (Man::new(command.clone()), Vec::new());
        page.render(&mut text).map_err(Error::failure)?;
        pages.add(page.get_filename(), text);
    }
    pages.write()
}
