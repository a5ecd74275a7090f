//! Why a file cannot be read or written.

use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) type Result<T, E = FormatError> = std::result::Result<T, E>;

/// A fault in a file. Its message names the file, the line if there is one, the cause and the fix.
#[derive(Clone, Debug, PartialEq)]
pub struct FormatError {
    path: PathBuf,
    line: Option<usize>,
    message: String,
    kind: ErrorKind,
}

/// The faults that a caller may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file is missing, damaged, ambiguous or of another kind.
    Invalid,
    /// The file holds distances but no positions; `read_distances` reads it.
    DistancesOnly,
}

impl FormatError {
    pub(crate) fn new(path: &Path, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self { path: path.to_owned(), line: None, message, kind: ErrorKind::Invalid }
    }

    pub(crate) fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// For a table in memory, whose rows are its lines after the first `above`.
    pub(crate) fn by_row(self, above: usize) -> Self {
        let row = self.line.and_then(|line| line.checked_sub(above + 1));
        let message = match row {
            Some(row) => format!("row {row}: {}", self.message),
            None => self.message,
        };
        Self { line: None, message, ..self }
    }

    pub(crate) fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// What kind of fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(formatter, ", line {line}")?;
        }
        write!(formatter, ": {}", self.message)
    }
}

impl std::error::Error for FormatError {}

/// A user's text for a message: short, on one line, and without terminal codes.
pub(crate) fn quoted(text: &str) -> String {
    let mut shown = String::from('`');
    for character in text.chars().take(60) {
        match character.is_control() {
            true => shown.extend(character.escape_default()),
            false => shown.push(character),
        }
    }
    shown + if text.chars().nth(60).is_some() { "...`" } else { "`" }
}

/// The first few of many names, for a message.
pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter().map(|name| quoted(name.as_ref()));
    let shown = names.by_ref().take(20).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
