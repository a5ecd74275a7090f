//! `drillmaster demo`: copies a built-in example and runs the commands that it lists.

mod background;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use crate::{Error, Result, ResultFolder};
use clap::{Args, CommandFactory, Parser};
use drillmaster_behavior::did_you_mean;
use serde_json::{Value, json};

use self::background::{Background, Backgrounds};
pub(crate) use self::background::{LIFELINE, end_with_demo};
use super::console;
use crate::examples::{Demo, FILES, demos, files_of};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The example
    #[arg(default_value = "follow")]
    name: String,
    /// List the examples
    #[arg(long, conflicts_with_all = ["name", "out", "seed", "threads"])]
    list: bool,
    /// The folder for the results and a copy of the example [default: demo-NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The seed of every command that uses chance
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many threads to use [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(mut arguments: Arguments) -> Result<()> {
    if arguments.list {
        return list(arguments.json);
    }
    let name = arguments.name.as_str();
    let (_, demo) = demos().find(|demo| demo.0 == name).ok_or_else(|| no_such_demo(name))?;
    arguments.seed = arguments.seed.or(demo.seed);
    let out = arguments.out.clone().unwrap_or_else(|| format!("demo-{name}").into());
    // A leading dash would be read as an option by the demo's commands.
    let out = if out.to_string_lossy().starts_with('-') { Path::new(".").join(out) } else { out };
    let example = out.join("example");
    copy_example(name, &example)?;
    let mut steps = Vec::new();
    let mut backgrounds = Backgrounds::default();
    for line in &demo.commands {
        if let Some(name) = line.strip_prefix("wait ") {
            let printed = backgrounds.take(name).expect("the built-in demos are sound").wait()?;
            match arguments.json {
                true => steps.push(step(line, printed)),
                false => console::print(printed)?,
            }
            continue;
        }
        let named = line.strip_suffix(" &").and_then(|line| line.split_once(" = "));
        let line = backgrounds.expand(named.map_or(line, |it| it.1));
        let words = command_line(&line, &example, &out, &arguments);
        let texts: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
        let shown = shlex::try_join(texts.iter().map(|text| &**text)).map_err(Error::input)?;
        tracing::info!("{shown}");
        if let Some((name, _)) = named {
            backgrounds.add(name, Background::start(&words[1..])?);
            continue;
        }
        let command = super::Arguments::try_parse_from(words).map_err(Error::failure)?.command;
        if arguments.json {
            steps.push(step(&shown, console::capture(|| command.run())?));
        } else {
            command.run()?;
        }
    }
    match arguments.json {
        true => console::print_json(
            &json!({ "demo": name, "out": out.to_string_lossy(), "steps": steps }),
        ),
        false => console::print(format!(
            "The example's files, to read and change: {}",
            example.display()
        )),
    }
}

fn step(command: &str, printed: String) -> Value {
    let result = serde_json::from_str(&printed).unwrap_or(Value::String(printed));
    json!({ "command": command, "result": result })
}

fn list(as_json: bool) -> Result<()> {
    if as_json {
        let entry =
            |(name, demo): (_, Demo)| json!({ "name": name, "description": demo.description });
        return console::print_json(&demos().map(entry).collect::<Vec<_>>());
    }
    let width = demos().map(|(name, _)| name.len()).max().unwrap_or(0);
    demos()
        .try_for_each(|(name, demo)| console::print(format!("{name:width$}  {}", demo.description)))
}

fn no_such_demo(name: &str) -> Error {
    let names: Vec<&str> = demos().map(|demo| demo.0).collect();
    Error::input(match did_you_mean(name, names.iter().copied()) {
        Some(meant) => format!("there is no demo `{name}`; did you mean `{meant}`?"),
        None => format!("there is no demo `{name}`; choose from {}", names.join(", ")),
    })
}

/// Writes the files that the folder lacks. Those that it has are the user's, and stay.
fn copy_example(name: &str, folder: &Path) -> Result<()> {
    let mut copy = ResultFolder::new(folder)?;
    if let Ok(found) = fs::read(folder.join("demo.toml"))
        && let Some((other, _)) = FILES.iter().find(|file| file.1 == found)
        && let Some(other) = other.strip_suffix("/demo.toml").filter(|other| *other != name)
    {
        return Err(Error::input(format!(
            "{} holds the example `{other}`; name another folder with --out",
            folder.display()
        )));
    }
    for (file, contents) in files_of(name) {
        let path = folder.join(file);
        let shown = path.display();
        match fs::read(&path) {
            Ok(found) if found == contents => {}
            Ok(_) if file == "demo.toml" => {
                tracing::warn!(
                    "{shown} has been changed: it is kept, but only the built-in commands are run"
                )
            }
            Ok(_) => {
                tracing::warn!(
                    "{shown} has been changed: it is kept and used; delete it to get the original"
                )
            }
            Err(_) if path.exists() => return Err(Error::input(format!("cannot read {shown}"))),
            Err(_) => copy.add(file, contents),
        }
    }
    copy.write()
}

/// The words of one command, with those of the demo's options that it takes and does not set.
fn command_line(line: &str, example: &Path, out: &Path, arguments: &Arguments) -> Vec<OsString> {
    let written = shlex::split(line).expect("the built-in demos are sound");
    let expand = |word: &String| {
        for (variable, folder) in [("$EXAMPLE", example), ("$OUT", out)] {
            if let Some((before, after)) = word.split_once(variable) {
                return OsString::from_iter([before.as_ref(), folder.as_os_str(), after.as_ref()]);
            }
        }
        word.into()
    };
    let mut words = vec!["drillmaster".into()];
    words.extend(written.iter().map(expand));
    let program = super::Arguments::command();
    let options =
        program.find_subcommand(&written[0]).into_iter().flat_map(|it| it.get_arguments());
    for option in options.filter_map(|option| option.get_long()) {
        let given = match option {
            "seed" => arguments.seed.map(|seed| format!("--seed={seed}")),
            "threads" => arguments.threads.map(|threads| format!("--threads={threads}")),
            "json" => arguments.json.then(|| "--json".to_owned()),
            _ => None,
        };
        words.extend(
            given.filter(|_| !written.contains(&format!("--{option}"))).map(OsString::from),
        );
    }
    words
}
