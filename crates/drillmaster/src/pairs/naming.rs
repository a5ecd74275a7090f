//! What messages and reports call files and entities.

use std::fs;
use std::path::{Path, PathBuf};

/// Names in a message, beyond which the rest are only counted.
const MOST_LISTED: usize = 40;

pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

/// For each path, as little of its end as tells it from the others. The same path again is numbered.
pub(crate) fn short_names(paths: &[PathBuf]) -> Vec<String> {
    let parts = |path: &PathBuf| -> Vec<String> {
        let whole = std::path::absolute(path).unwrap_or_else(|_| path.clone());
        whole.iter().map(|part| part.to_string_lossy().into_owned()).collect()
    };
    let paths: Vec<Vec<String>> = paths.iter().map(parts).collect();
    let name = |(index, own): (usize, &Vec<String>)| {
        let shared = |other: &Vec<String>| {
            own.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count()
        };
        let longest = paths.iter().filter(|other| *other != own).map(shared).max().unwrap_or(0);
        let name = own[own.len().saturating_sub(longest + 1)..].join("/");
        match paths[..index].iter().filter(|other| *other == own).count() {
            0 => name,
            earlier => format!("{name} ({})", earlier + 1),
        }
    };
    paths.iter().enumerate().map(name).collect()
}

/// The first few of many names, without terminal codes.
pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quote = |name: &str| format!("`{}`", name.replace(char::is_control, "?"));
    let mut names = names.into_iter().map(|name| quote(name.as_ref()));
    let shown = names.by_ref().take(MOST_LISTED).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
