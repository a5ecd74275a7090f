//! `drillmaster run --hla`: puts behaviors in charge of another simulator's entities.

use crate::hla::{self, HlaOptions, Interrupted};
use crate::{Changes, Error, Result, ResultFolder};

use super::{Arguments, StopSignal, console};

/// The federation that the options or the scenario name, if there is one to join.
pub(super) fn options(arguments: &Arguments, changes: &Changes) -> Result<Option<HlaOptions>> {
    let mut options = arguments.hla.options(changes.mapping.clone(), &arguments.out);
    options.control.clone_from(&arguments.control);
    options.publishes = arguments.publish;
    let mut options = options.over_scenario(&arguments.scenario)?;
    arguments.hla.require_address(&options)?;
    if options.publishes {
        return publishing(arguments, options);
    }
    if !options.has_address() {
        return match arguments.control.is_empty() {
            true => Ok(None),
            false => Err(Error::input("--control is for a federation; add --hla ADDR")),
        };
    }
    let Some(speed) = arguments.joining.beside_tasking()? else { return Ok(None) };
    options.speed = speed;
    let obstacles = [
        ("--repeat", arguments.repeat.is_some()),
        ("--save", arguments.save.is_some()),
        ("--restore", arguments.restore.is_some()),
        ("--why", !arguments.why.is_empty()),
        ("--reload", !arguments.reloads.reload.is_empty()),
        ("--watch", arguments.reloads.watch),
        ("--speed without --real-time", speed.is_some() && !options.is_real_time),
    ];
    match obstacles.iter().find(|it| it.1) {
        Some((option, _)) => Err(Error::input(format!(
            "{option} cannot be used on another simulator's entities; drop it, or run --offline"
        ))),
        None => Ok(Some(options)),
    }
}

/// The same for a run that brings its own entities.
fn publishing(arguments: &Arguments, options: HlaOptions) -> Result<Option<HlaOptions>> {
    let obstacles = [
        ("--control", !options.control.is_empty()),
        ("--load", options.load.is_some() || options.load_command.is_some()),
        ("--mapping", options.mapping.is_some()),
    ];
    match obstacles.iter().find(|it| it.1) {
        _ if arguments.joining.offline => Ok(None),
        _ if !options.has_address() => {
            Err(Error::input("--publish is for a federation; add --hla ADDR"))
        }
        Some((option, _)) => Err(Error::input(format!(
            "{option} is for another simulator's entities; drop it, or --publish"
        ))),
        None => Ok(Some(options)),
    }
}

pub(super) fn run(arguments: &Arguments, changes: &Changes, options: &HlaOptions) -> Result<()> {
    let (mut folder, status) = (ResultFolder::new(&arguments.out)?, console::status_line());
    // Until the run begins there is nothing to keep, and Ctrl-C may end the program at once.
    let mut stop = None;
    let result = hla::run(
        &arguments.scenario,
        changes,
        options,
        (arguments.seed, arguments.until),
        &mut |seconds| {
            status.set_message(format!("{seconds:.0} simulated seconds; Ctrl-C stops"));
            !stop.get_or_insert_with(StopSignal::catch).has_come()
        },
    );
    status.finish_and_clear();
    if let Some(run) = result.as_ref().map_or_else(|it| it.so_far.as_deref(), Some) {
        run.add_to(&mut folder);
        folder.write()?;
    }
    super::print(
        &result.map_err(|Interrupted { error, .. }| error)?,
        &arguments.out,
        arguments.json,
    )
}
