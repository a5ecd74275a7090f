//! The one error type of the public API.

use std::fmt;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, with a message that names the cause and, where there is one, the fix.
#[derive(Clone, Debug)]
pub struct Error {
    message: String,
    is_bad_input: bool,
}

impl Error {
    /// The user can mend this by changing an argument or a file.
    pub fn input(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), is_bad_input: true }
    }

    /// Any other failure, such as a full disk.
    pub fn failure(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), is_bad_input: false }
    }

    /// Whether an argument or a file is at fault. The command line then exits with 2, not 1.
    pub fn is_bad_input(&self) -> bool {
        self.is_bad_input
    }
}

impl From<crate::runtime::Error> for Error {
    fn from(error: crate::runtime::Error) -> Self {
        let is_bad_input = error.kind() != crate::runtime::ErrorKind::System;
        Self { message: error.to_string(), is_bad_input }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
