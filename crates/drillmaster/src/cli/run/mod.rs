//! `drillmaster run`: runs a scenario in the built-in world.

mod controlling;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::{Changes, Error, Result, ResultFolder, Run, Scenario};
use clap::Args;
use drillmaster_world::SAME_TIME;

use super::console;
use super::file_kinds::Kind;
use super::hla_options::{HlaArguments, MappingArgument};
use super::joining::JoiningArguments;
use super::reloads::{self, Reloads};
use super::stopping::StopSignal;
use super::times::elapsed;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The scenario, a TOML file; with --hla also a behavior, for the entities marked `[c]`
    scenario: PathBuf,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A GeoJSON map to run on, in place of those that the scenario names
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// The seed of all chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Run N seeds, from --seed on, and sum up their outcomes; the tracks are those of the first
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000),
          conflicts_with_all = ["until", "save", "restore"])]
    repeat: Option<u32>,
    /// How many threads --repeat uses [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Stop at this simulation time: seconds, or with a unit as in "2 min"
    #[arg(long, value_name = "TIME", value_parser = elapsed)]
    until: Option<f64>,
    /// Save the world as it is when the run stops
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a saved world of this scenario
    #[arg(long, value_name = "FILE", conflicts_with = "seed")]
    restore: Option<PathBuf>,
    /// What the placeholder with this text returns; without TEXT=, what all others do
    #[arg(long, value_name = "[TEXT=]RESULT")]
    assume: Vec<String>,
    /// Read FILE wherever the scenario names the behavior file NAME
    #[arg(long, value_name = "NAME=FILE", value_parser = swap)]
    swap: Vec<(String, PathBuf)>,
    /// Set a parameter of an entity's behavior, as in "F1.gap=8 m"
    #[arg(long, value_name = "ENTITY.NAME=VALUE", value_parser = argument)]
    argument: Vec<(String, String, String)>,
    /// Make all tasks keep to their first plans, as `replanning = false` does
    #[arg(long)]
    no_replanning: bool,
    #[command(flatten)]
    reloads: reloads::Arguments,
    /// Say why this entity is doing what it does when the run stops
    #[arg(long, value_name = "ENTITY", conflicts_with = "json")]
    why: Vec<String>,
    #[command(flatten)]
    mapping: MappingArgument,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    joining: JoiningArguments,
    #[command(flatten)]
    hla: HlaArguments,
    /// Control this entity [default: all that have behaviors, or are marked]; repeats
    #[arg(long, value_name = "ENTITY", help_heading = "HLA")]
    control: Vec<String>,
    /// Bring the scenario's entities into the federation as our own, instead of controlling others'
    #[arg(long, help_heading = "HLA")]
    publish: bool,
}

pub(super) fn swap(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, file) = text.split_once('=').ok_or("write it as in guard.drill=new.drill")?;
    Ok((name.to_owned(), file.into()))
}

fn argument(text: &str) -> Result<(String, String, String), &'static str> {
    let parts =
        text.split_once('=').and_then(|(path, value)| Some((path.rsplit_once('.')?, value)));
    let ((entity, name), value) = parts.ok_or("write it as in \"F1.gap=8 m\"")?;
    Ok((entity.to_owned(), name.trim().to_owned(), value.to_owned()))
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let mut changes = Changes { forbids_replanning: arguments.no_replanning, ..Changes::default() };
    changes.map.clone_from(&arguments.map);
    changes.assumptions.clone_from(&arguments.assume);
    changes.swaps.clone_from(&arguments.swap);
    changes.arguments.clone_from(&arguments.argument);
    changes.mapping = arguments.mapping.load()?;
    // A behavior will do in a federation.
    if Kind::Behavior.require(&arguments.scenario).is_err() {
        Kind::Scenario.require(&arguments.scenario)?;
    }
    let federation = controlling::options(&arguments, &changes)?;
    if let Some(options) = federation.as_ref().filter(|it| !it.publishes) {
        return controlling::run(&arguments, &changes, options);
    }
    Kind::Scenario.require(&arguments.scenario)?;
    let scenario = Scenario::load_with(&arguments.scenario, &changes)?;
    scenario.require_entities()?;
    arguments.save.iter().try_for_each(|path| Kind::spare(path, "--save"))?;
    let is_paced = arguments.reloads.watch;
    // Ctrl-C is the usual end of a watched run.
    let stop = is_paced.then(StopSignal::catch);
    let mut reloads = Reloads::new(arguments.reloads, &arguments.scenario, changes, &scenario)?;
    let mut folder = ResultFolder::new(&arguments.out)?;
    let obstacles = [
        ("--repeat", arguments.repeat.is_some()),
        ("--save", arguments.save.is_some()),
        ("--restore", arguments.restore.is_some()),
    ];
    let obstacle = obstacles.iter().find(|it| it.1).map(|it| it.0);
    let joined = arguments.joining.start(
        &arguments.scenario,
        &scenario,
        arguments.seed,
        obstacle,
        federation.as_ref(),
    )?;
    let (mut member, mut running) = match (joined, &arguments.restore) {
        (Some((member, running)), _) => (Some((member, StopSignal::catch())), running),
        (None, Some(path)) => (None, scenario.restore(path)?),
        (None, None) => (None, scenario.start(arguments.seed)),
    };
    arguments.why.iter().try_for_each(|name| running.trace(name))?;
    if arguments.save.is_some() {
        running.trace_all();
    }
    let until = arguments.until.unwrap_or(f64::INFINITY);
    if until < running.elapsed() - SAME_TIME {
        let message = format!(
            "the saved run is at {} s already; give --until a later time",
            running.elapsed()
        );
        return Err(Error::input(message));
    }
    let bar = console::progress_bar(scenario.duration().min(until) as u64)
        .with_message("simulated seconds");
    let (began, first) = (Instant::now(), running.elapsed());
    let mut connection = Ok(());
    while !running.has_ended() && running.elapsed() < until - SAME_TIME {
        reloads.apply(&mut running)?;
        if let Some((member, stop)) = &mut member {
            connection = member.step(&mut running);
            if connection.is_err() || member.is_over() || stop.has_come() {
                break;
            }
            bar.set_message(if member.is_paused() {
                "waiting for a start"
            } else {
                "simulated seconds"
            });
        } else {
            running.step();
        }
        if is_paced && member.is_none() {
            let due = Duration::from_secs_f64(running.elapsed() - first);
            std::thread::sleep(due.saturating_sub(began.elapsed()));
        }
        if stop.as_ref().is_some_and(StopSignal::has_come) {
            break;
        }
        bar.set_position(running.elapsed() as u64);
    }
    bar.finish_and_clear();
    reloads.warn_of_unused();
    let mut run = running.result();
    warn_of_missing_plans(&run);
    if let Some((mut member, _)) = member {
        connection = connection.and_then(|()| member.leave(&mut running));
        member.sum_up(&mut run);
    }
    if let Some(count) = arguments.repeat {
        let bar = console::progress_bar(count.into()).with_message("seeds").with_position(1);
        run.repeat(count, arguments.threads.map(usize::from), || bar.inc(1))?;
        bar.finish_and_clear();
    }
    arguments.save.iter().try_for_each(|path| running.save(path))?;
    run.add_to(&mut folder);
    folder.write()?;
    // What happened until an exercise was lost is worth keeping.
    connection?;
    for name in &arguments.why {
        let reasons = running.why(name).unwrap_or_default();
        console::print(format!("Why {name} is doing that:\n{reasons}"))?;
    }
    print(&run, &arguments.out, arguments.json)
}

/// Names the first cause for each of the first few who found no plan.
fn warn_of_missing_plans(run: &Run) {
    let mut named = std::collections::BTreeSet::new();
    let events = run.recording.events.iter().filter(|it| it.name == "no plan");
    for event in events.filter(|it| named.insert(&it.entity)).take(5) {
        let said = |key| event.details.get(key).and_then(|it| it.as_str()).unwrap_or_default();
        let (who, time) = (&event.entity, event.time);
        tracing::warn!(
            "at {time} s, {who} found no plan for `{}`: {}",
            said("task"),
            said("because")
        );
    }
}

fn print(run: &Run, out: &Path, as_json: bool) -> Result<()> {
    let report = out.join("report.html");
    match as_json {
        true => console::print_json(run.summary()),
        false => console::print(format!("{}\nReport: {}", run.summary(), report.display())),
    }
}
