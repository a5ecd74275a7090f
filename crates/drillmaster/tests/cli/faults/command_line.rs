//! Every command, argument and flag, as the help gives them.

use super::{is_renewing, kept};
use crate::sandbox::Sandbox;

/// The indented lines under each heading of a help text, after that heading.
fn entries(help: &str) -> Vec<(&str, &str)> {
    let (mut heading, mut entries) = ("", Vec::new());
    for line in help.lines() {
        match line.strip_prefix("  ") {
            Some(entry) if !line.starts_with("        ") => entries.push((heading, entry.trim())),
            Some(_) => {}
            None => heading = line,
        }
    }
    entries
}

/// An entry without its prose: the names, and the values, aliases and plain default that follow.
fn promise(entry: &str) -> String {
    let (names, prose) = entry.split_once("  ").unwrap_or((entry, ""));
    let notes = prose.split('[').skip(1).filter_map(|it| it.split_once(']')?.0.split_once(": "));
    let notes = notes.filter(|(key, value)| match *key {
        "default" => !value.contains(' '),
        key => key == "possible values" || key.starts_with("alias"),
    });
    notes.fold(names.to_owned(), |line, (key, value)| format!("{line} [{key}: {value}]"))
}

#[test]
fn the_command_line_is_as_promised() {
    let (sandbox, mut found) = (Sandbox::new(), Vec::new());
    let commands = sandbox.run("-h");
    for (_, command) in entries(&commands).into_iter().filter(|it| it.0 == "Commands:") {
        let command = command.split(' ').next().unwrap();
        if command != "help" {
            let help = sandbox.run(&format!("{command} -h"));
            let usage = help.lines().find_map(|line| line.strip_prefix("Usage: ")).unwrap();
            found.push(usage.split_once(' ').unwrap().1.to_owned());
            found.extend(entries(&help).iter().map(|it| format!("{command} {}", promise(it.1))));
        }
    }
    found.sort();
    let path = kept("promises/command-line.txt");
    if is_renewing() {
        std::fs::write(&path, found.join("\n") + "\n").unwrap();
    }
    let promised = std::fs::read_to_string(path).unwrap();
    let broken: Vec<_> = promised.lines().filter(|it| !found.contains(&it.to_string())).collect();
    assert!(broken.is_empty(), "users' scripts break, since these are gone: {broken:#?}");
    found.retain(|it| promised.lines().all(|line| line != it));
    assert!(found.is_empty(), "promise these by running this with DRILLMASTER_RENEW=1: {found:#?}");
}
