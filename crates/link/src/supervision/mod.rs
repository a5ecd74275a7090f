//! Starting an RTI and a simulator, and keeping them running.
//!
//! A [`Supervisor`] starts both and waits until they are ready. When work with them fails, the
//! caller asks it to [recover](Supervisor::recover), joins again and repeats that work. Dropping
//! it ends them, with all that they have started.

mod group;
mod output;
mod process;

use std::path::PathBuf;
use std::time::Duration;

use process::Process;

/// In a simulator's command, this stands for the RTI's address.
pub const RTI_ADDRESS: &str = "{rti}";

/// What `drillmaster rti` prints before its address.
const LISTENING: &str = "listening on ";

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
    /// Where it runs, and where a program given as a relative path is looked for.
    pub folder: Option<PathBuf>,
    /// It is ready once it prints a line with this text. Without one, a simulator is ready at
    /// once, and an RTI when its port is open.
    pub ready: Option<String>,
    /// How long it may take to get ready.
    pub startup: Duration,
    /// The file to which all that it prints is appended.
    pub log: Option<PathBuf>,
}

impl Launch {
    /// A command that runs in the current folder, keeps no log, and has a minute to get ready.
    pub fn new(command: impl IntoIterator<Item = impl ToString>) -> Self {
        let command = command.into_iter().map(|word| word.to_string()).collect();
        Self { command, folder: None, ready: None, startup: Duration::from_secs(60), log: None }
    }
}

/// What to start. Whatever is left out is somebody else's to run.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Where federates find the RTI. Without it, the RTI must print `listening on ADDRESS`.
    pub address: Option<String>,
    /// Started first.
    pub rti: Option<Launch>,
    /// Started when the RTI is ready. Its arguments may hold [`RTI_ADDRESS`].
    pub simulator: Option<Launch>,
    /// How often to recover without [progress](Supervisor::note_progress) before giving up.
    pub restarts: usize,
}

/// The running programs of a [`Plan`].
pub struct Supervisor {
    plan: Plan,
    address: String,
    // Dropped in this order, so that the simulator can still resign.
    simulator: Option<Process>,
    rti: Option<Process>,
    restarts: usize,
    restarts_without_progress: usize,
}

impl Supervisor {
    /// Starts the programs, and returns when they are ready.
    pub fn start(plan: Plan) -> Result<Self> {
        if plan.address.is_none() && plan.rti.is_none() {
            return Err(SupervisionError::input(
                "give the RTI's address, or a command to start it",
            ));
        }
        let mut supervisor = Self {
            address: plan.address.clone().unwrap_or_default(),
            plan,
            simulator: None,
            rti: None,
            restarts: 0,
            restarts_without_progress: 0,
        };
        supervisor.start_missing()?;
        Ok(supervisor)
    }

    /// Where the RTI is now. A restart may move one that picks its own port.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// How a program has ended, with its last words, if one has. It does not wait.
    pub fn crash(&mut self) -> Option<String> {
        self.rti.iter_mut().chain(&mut self.simulator).find_map(Process::ending)
    }

    /// Starts the simulator afresh, since it may be stuck even if it is alive, and before it the
    /// RTI if that has ended. `cause` is what went wrong for the caller. If recovering has not
    /// helped, the RTI is restarted as well. Past the limit, this fails and names the cause.
    pub fn recover(&mut self, cause: &dyn std::fmt::Display) -> Result<()> {
        let mut cause = self.crash().unwrap_or_else(|| cause.to_string());
        loop {
            let tried = self.restarts_without_progress;
            if tried >= self.plan.restarts {
                let message = match tried {
                    0 => cause,
                    1 => format!("giving up after a restart: {cause}"),
                    _ => format!("giving up after {tried} restarts: {cause}"),
                };
                return Err(SupervisionError::failure(message));
            }
            tracing::warn!("restarting, because {cause}");
            self.restarts += 1;
            self.restarts_without_progress += 1;
            self.simulator = None;
            self.rti.take_if(|rti| tried > 0 || rti.ending().is_some());
            match self.start_missing() {
                Err(error) if !error.is_bad_input => cause = error.message,
                started => return started,
            }
        }
    }

    /// Says that some work has succeeded, so that a long run can outlast many crashes.
    pub fn note_progress(&mut self) {
        self.restarts_without_progress = 0;
    }

    /// How often it has recovered in all.
    pub fn restarts(&self) -> usize {
        self.restarts
    }

    fn start_missing(&mut self) -> Result<()> {
        if let (None, Some(launch)) = (&self.rti, &self.plan.rti) {
            let mut rti = Process::start("the RTI", launch, &[LISTENING])?;
            match (&self.plan.address, &launch.ready) {
                (None, _) => self.address = rti.await_line(LISTENING)?.trim().to_owned(),
                (Some(address), None) => rti.await_port(address)?,
                (Some(_), Some(_)) => {}
            }
            rti.await_ready()?;
            self.rti = Some(rti);
        }
        if let Some(mut launch) = self.plan.simulator.clone() {
            for word in &mut launch.command {
                *word = word.replace(RTI_ADDRESS, &self.address);
            }
            let mut simulator = Process::start("the simulator", &launch, &[])?;
            simulator.await_ready()?;
            self.simulator = Some(simulator);
        }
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
