//! One run of one program.

use std::fs::{self, File};
use std::io;
use std::net::{TcpStream, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::group::Group;
use super::output::{LISTENING, Output};
use super::{Launch, Result, SupervisionError};
use crate::hla::session::place_of;

/// How often a program that is starting is checked for having died.
const GLANCE: Duration = Duration::from_millis(25);

/// A running program.
pub struct Process {
    /// What it is to the user, such as "the RTI".
    role: &'static str,
    log: PathBuf,
    group: Option<Group>,
    output: Arc<Output>,
}

impl Process {
    /// Starts it, and does not wait.
    pub fn start(role: &'static str, Launch { command, log }: &Launch) -> Result<Self> {
        let Some((program, arguments)) = command.split_first() else {
            return Err(SupervisionError::input(format!("the command for {role} is empty")));
        };
        let file = append_to(log).map_err(|error| {
            SupervisionError::failure(format!("cannot write {}: {error}", log.display()))
        })?;
        let spawn = || -> io::Result<_> {
            let (reader, writer) = io::pipe()?;
            let mut command = Command::new(program);
            command.args(arguments).stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
            Ok((Group::spawn(command)?, Output::watch(reader, file)?))
        };
        let (group, output) = spawn().map_err(|error| {
            SupervisionError::input(format!(
                "cannot start {role}, `{program}`: {error}; the first word of its command must be \
                 a program, since no shell reads it"
            ))
        })?;
        tracing::debug!("started {role}: {command:?}");
        Ok(Self { role, log: log.clone(), group: Some(group), output })
    }

    /// Waits until it says where it listens.
    pub(super) fn await_address(&mut self, limit: Duration) -> Result<String> {
        let output = self.output.clone();
        self.await_sign(&format!("print `{LISTENING}ADDRESS`"), limit, || output.address(GLANCE))
    }

    pub(super) fn await_port(&mut self, address: &str, limit: Duration) -> Result<()> {
        let places = place_of(address).to_socket_addrs().map_err(|error| {
            SupervisionError::input(format!("`{address}` is no address: {error}; write HOST:PORT"))
        })?;
        let places: Vec<_> = places.collect();
        self.await_sign(&format!("listen on {address}"), limit, || {
            std::thread::sleep(GLANCE);
            let reach = |place| TcpStream::connect_timeout(place, Duration::from_secs(1));
            places.iter().find_map(|place| reach(place).ok().map(drop))
        })
    }

    /// How it has ended, with its last words, if it has.
    pub fn ending(&mut self) -> Option<String> {
        let status = self.group.as_mut()?.status()?;
        self.output.settle();
        Some(self.with_last_words(format!("{} has ended ({status})", self.role)))
    }

    fn await_sign<T>(
        &mut self,
        deed: &str,
        limit: Duration,
        glance: impl Fn() -> Option<T>,
    ) -> Result<T> {
        let began = Instant::now();
        loop {
            if let Some(sign) = glance() {
                return Ok(sign);
            }
            if let Some(ending) = self.ending() {
                return Err(SupervisionError::failure(ending));
            }
            if began.elapsed() > limit {
                let seconds = limit.as_secs_f64();
                let message = format!("{} did not {deed} within {seconds} s", self.role);
                return Err(SupervisionError::failure(self.with_last_words(message)));
            }
        }
    }

    fn with_last_words(&self, message: String) -> String {
        format!("{message}; see {}{}", self.log.display(), self.output.last_words())
    }
}

impl Drop for Process {
    /// Its log is complete when this returns.
    fn drop(&mut self) {
        self.group = None;
        self.output.settle();
    }
}

fn append_to(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::options().create(true).append(true).open(path)
}
