//! Starting an RTI and a simulator, and noticing when they end.
//!
//! Dropping a [`Process`] or a [`StartedRti`] ends the program, with all that it has started.

mod group;
mod output;
mod process;

use std::path::PathBuf;
use std::time::Duration;

pub use process::Process;

/// Why a program is not running: the cause, its last words, and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SupervisionError {
    message: String,
    /// Whether the command itself is at fault.
    pub is_bad_input: bool,
}

type Result<T> = std::result::Result<T, SupervisionError>;

/// How to start a program.
#[derive(Clone, Debug)]
pub struct Launch {
    /// The program and its arguments. No shell sees them.
    pub command: Vec<String>,
    /// The file to which all that it prints is appended.
    pub log: PathBuf,
}

/// An RTI that is a program of its own, and ours to start.
pub struct StartedRti {
    launch: Launch,
    given_address: Option<String>,
    startup: Duration,
    address: String,
    process: Option<Process>,
}

impl StartedRti {
    /// Waits at most `startup` until the port of `address` is open or, without an address, until the
    /// program has printed `listening on ADDRESS`.
    pub fn start(launch: Launch, address: Option<String>, startup: Duration) -> Result<Self> {
        let mut rti =
            Self { launch, given_address: address, startup, address: String::new(), process: None };
        rti.revive().map(|()| rti)
    }

    /// Where it is now. A restart may move one that picks its own port.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Starts it again if it has ended.
    pub fn revive(&mut self) -> Result<()> {
        match self.process.as_mut().map(Process::ending) {
            Some(None) => return Ok(()),
            Some(Some(ending)) => tracing::warn!("restarting, because {ending}"),
            None => {}
        }
        self.process = None;
        let mut process = Process::start("the RTI", &self.launch)?;
        self.address = match &self.given_address {
            Some(address) => process.await_port(address, self.startup).map(|()| address.clone())?,
            None => process.await_address(self.startup)?,
        };
        self.process = Some(process);
        Ok(())
    }
}

impl SupervisionError {
    fn input(message: impl ToString) -> Self {
        Self { message: message.to_string(), is_bad_input: true }
    }

    fn failure(message: impl ToString) -> Self {
        Self { message: message.to_string(), is_bad_input: false }
    }
}
