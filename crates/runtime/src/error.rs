//! The one error type.

use std::fmt;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refusal, with a message that names the cause and the fix. Nothing has been changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A declaration or a behavior has a mistake in its text.
    Text,
    /// There is no behavior, entity or variable of that name or number.
    NotFound,
    /// The name or number is taken, or what is to be removed is in use.
    InUse,
    /// A value does not fit its place, or a limit is reached.
    Value,
    /// Saved bytes are damaged, or do not fit this vocabulary.
    Save,
    /// The operating system has refused something.
    System,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    /// Says that there is no `name`, and which of `known` may have been meant.
    pub(crate) fn not_found<'a>(
        message: String,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let meant = drillmaster_behavior::did_you_mean(name, known);
        let hint = meant.map_or(String::new(), |meant| format!("; did you mean `{meant}`?"));
        Self::new(ErrorKind::NotFound, message + &hint)
    }

    /// What it is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
