//! One run of one program.

use std::fs::{self, File};
use std::io;
use std::net::{TcpStream, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::group::Group;
use super::output::Output;
use super::{Launch, Result, SupervisionError};
use crate::hla::session::place_of;

/// How often a program that is starting is checked for having died.
const GLANCE: Duration = Duration::from_millis(25);

pub(super) struct Process {
    /// What it is to the user, such as "the RTI".
    role: &'static str,
    launch: Launch,
    started: Instant,
    group: Option<Group>,
    output: Arc<Output>,
}

impl Process {
    /// Starts it, and watches its output for `texts` as well as for its sign of being ready.
    pub(super) fn start(role: &'static str, launch: &Launch, texts: &[&str]) -> Result<Self> {
        let Some((program, arguments)) = launch.command.split_first() else {
            return Err(SupervisionError::input(format!("the command for {role} is empty")));
        };
        let log = launch.log.as_deref().map(|path| {
            append_to(path).map_err(|error| {
                SupervisionError::failure(format!("cannot write {}: {error}", path.display()))
            })
        });
        let log = log.transpose()?;
        let texts: Vec<&str> = texts.iter().copied().chain(launch.ready.as_deref()).collect();
        let spawn = || -> io::Result<_> {
            let (reader, writer) = io::pipe()?;
            let folder = launch.folder.as_deref().filter(|folder| *folder != Path::new(""));
            let mut command = Command::new(located(program, folder)?);
            command.args(arguments).stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
            if let Some(folder) = folder {
                command.current_dir(folder);
            }
            Ok((Group::spawn(command)?, Output::watch(reader, log, &texts)?))
        };
        let (group, output) = spawn().map_err(|error| {
            SupervisionError::input(format!(
                "cannot start {role}, `{program}`: {error}; the first word of its command must be \
                 a program, since no shell reads it"
            ))
        })?;
        tracing::debug!("started {role}: {:?}", launch.command);
        let (launch, started) = (launch.clone(), Instant::now());
        Ok(Self { role, launch, started, group: Some(group), output })
    }

    pub(super) fn await_ready(&mut self) -> Result<()> {
        self.launch.ready.clone().map_or(Ok(()), |text| self.await_line(&text).map(drop))
    }

    /// Waits for a line with `text`, and gives what follows that.
    pub(super) fn await_line(&mut self, text: &str) -> Result<String> {
        let output = self.output.clone();
        self.await_sign(&format!("print `{}`", text.trim()), || output.after(text, GLANCE))
    }

    pub(super) fn await_port(&mut self, address: &str) -> Result<()> {
        let places = place_of(address).to_socket_addrs().map_err(|error| {
            SupervisionError::input(format!("`{address}` is no address: {error}; write HOST:PORT"))
        })?;
        let places: Vec<_> = places.collect();
        self.await_sign(&format!("listen on {address}"), || {
            std::thread::sleep(GLANCE);
            let reach = |place| TcpStream::connect_timeout(place, Duration::from_secs(1));
            places.iter().find_map(|place| reach(place).ok().map(drop))
        })
    }

    /// How it has ended, with its last words, if it has.
    pub(super) fn ending(&mut self) -> Option<String> {
        let status = self.group.as_mut()?.status()?;
        self.output.settle();
        Some(self.with_last_words(format!("{} has ended ({status})", self.role)))
    }

    fn await_sign<T>(&mut self, deed: &str, glance: impl Fn() -> Option<T>) -> Result<T> {
        loop {
            if let Some(sign) = glance() {
                return Ok(sign);
            }
            if let Some(ending) = self.ending() {
                return Err(SupervisionError::failure(ending));
            }
            if self.started.elapsed() > self.launch.startup {
                let seconds = self.launch.startup.as_secs_f64();
                let message = format!("{} did not {deed} within {seconds} s", self.role);
                return Err(SupervisionError::failure(self.with_last_words(message)));
            }
        }
    }

    fn with_last_words(&self, message: String) -> String {
        let log = self.launch.log.as_ref().map(|log| format!("; see {}", log.display()));
        format!("{message}{}{}", log.unwrap_or_default(), self.output.last_words())
    }
}

impl Drop for Process {
    /// Its log is complete when this returns.
    fn drop(&mut self) {
        self.group = None;
        self.output.settle();
    }
}

/// Platforms disagree on which folder a relative path to a program starts from.
fn located(program: &str, folder: Option<&Path>) -> io::Result<PathBuf> {
    match folder.filter(|_| program.contains(std::path::is_separator)) {
        Some(folder) => std::path::absolute(folder.join(program)),
        None => Ok(program.into()),
    }
}

fn append_to(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::options().create(true).append(true).open(path)
}
