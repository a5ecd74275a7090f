//! Writes `docs/commands.md` from the program's help, which clap makes of its definitions.

use std::fmt::Write;

use super::page::ROOT;
use crate::sandbox::Sandbox;

const INTRODUCTION: &str = "# Commands

`drillmaster COMMAND --help` says the same. This page is generated:
`DRILLMASTER_RENEW=1 cargo test -p drillmaster --test cli manual::commands`.

- A command exits with 0 on success, 2 for bad usage or input, and 1 for any other failure.
- Results go to standard output, and progress and logs to standard error.
- A `TIME` is seconds, or has a unit, as in `\"2 min\"`.
";

struct Command {
    name: String,
    about: String,
    usage: String,
    entries: Vec<Entry>,
}

#[derive(PartialEq)]
struct Entry {
    heading: String,
    name: String,
    meaning: String,
}

fn entries(help: &str) -> Vec<Entry> {
    let (mut heading, mut entries) = ("", Vec::new());
    for line in help.lines() {
        match line.strip_prefix("  ").map(|it| it.trim().split_once("  ").expect(line)) {
            Some(("-h, --help" | "help", _)) => {}
            Some((name, meaning)) => entries.push(Entry {
                heading: heading.to_owned(),
                name: name.to_owned(),
                meaning: meaning.trim().to_owned(),
            }),
            None => heading = line.trim_end_matches(':'),
        }
    }
    entries
}

fn commands() -> Vec<Command> {
    let sandbox = Sandbox::new();
    let listed = entries(&sandbox.run("--help")).into_iter().filter(|it| it.heading == "Commands");
    let describe = |Entry { name, meaning, .. }| {
        let help = sandbox.run(&format!("{name} --help"));
        let usage = help.lines().find_map(|it| it.strip_prefix("Usage: ")).unwrap().to_owned();
        Command { name, about: meaning, usage, entries: entries(&help) }
    };
    listed.map(describe).collect()
}

fn row(entry: &Entry, note: &str) -> String {
    format!("| `{}` | {}{note} |\n", entry.name, entry.meaning)
}

fn link(text: &str, heading: &str) -> String {
    format!("[{text}](#{})", heading.to_lowercase().replace(' ', "-"))
}

/// Options that several commands have under a heading of their own are told once.
fn page(commands: &[Command]) -> String {
    let takers = |entry| commands.iter().filter(move |it| it.entries.contains(entry));
    let is_shared = |entry| takers(entry).count() > 1;
    let mut shared: Vec<&Entry> = Vec::new();
    for entry in commands.iter().flat_map(|it| &it.entries) {
        let is_plain = matches!(&*entry.heading, "Arguments" | "Options");
        if !is_plain && is_shared(entry) && !shared.contains(&entry) {
            shared.push(entry);
        }
    }
    let mut headings: Vec<&str> = shared.iter().map(|it| &*it.heading).collect();
    headings.sort_unstable();
    headings.dedup();
    let has = |command: &Command, heading: &str| {
        command.entries.iter().any(|it| it.heading == heading && shared.contains(&it))
    };

    let mut page = format!("{INTRODUCTION}\n| Command | Does |\n|---|---|\n");
    for Command { name, about, .. } in commands {
        writeln!(page, "| {} | {about} |", link(&format!("`{name}`"), name)).unwrap();
    }
    for command in commands {
        write!(page, "\n## {}\n\n`{}`\n\n", command.name, command.usage).unwrap();
        page += "| Argument | Meaning |\n|---|---|\n";
        page.extend(command.entries.iter().filter(|it| !shared.contains(it)).map(|it| row(it, "")));
        let others = headings.iter().filter(|&&it| it != "Logging" && has(command, it));
        let others: Vec<_> = others.map(|it| link(it, it)).collect();
        if !others.is_empty() {
            writeln!(page, "\nShared options: {}.", others.join(", ")).unwrap();
        }
    }
    page += "\n## Shared options\n\nEvery command takes those of logging.\n";
    for heading in headings {
        write!(page, "\n### {heading}\n\n| Option | Meaning |\n|---|---|\n").unwrap();
        for entry in shared.iter().filter(|it| it.heading == heading) {
            let lacks = |it: &&Command| has(it, heading) && !it.entries.contains(entry);
            let but = commands.iter().filter(lacks).map(|it| format!(" (not for `{}`)", it.name));
            page += &row(entry, &but.collect::<String>());
        }
    }
    page
}

#[test]
fn the_page_of_commands_is_current() {
    let (page, path) = (page(&commands()), format!("{ROOT}/docs/commands.md"));
    if std::env::var_os("DRILLMASTER_RENEW").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    let found = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(found == page, "docs/commands.md is out of date; run this with DRILLMASTER_RENEW=1");
}
