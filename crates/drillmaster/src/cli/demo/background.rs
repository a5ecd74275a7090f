//! Commands of a demo that run beside the others, each as a process of its own.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::net::SocketAddr;
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::{Error, Result};

/// Set for a process that must end when its standard input does, which is when the demo ends,
/// however that comes about.
pub(crate) const LIFELINE: &str = "DRILLMASTER_ENDS_WITH_INPUT";
const LISTENING: &str = "listening for DIS";
/// For a process's first line.
const PATIENCE: Duration = Duration::from_secs(120);

/// Set when the demo ends its processes, whose complaints about each other are then of no interest.
static IS_ENDING: AtomicBool = AtomicBool::new(false);

/// In a process that a demo started, sees to it that it does not outlive the demo.
pub(crate) fn end_with_demo() {
    if std::env::var_os(LIFELINE).is_some() {
        std::thread::spawn(|| {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            std::process::exit(1);
        });
    }
}

/// A process, which is killed when this is dropped.
pub(super) struct Background {
    child: Child,
    lines: Receiver<String>,
    /// The first address in its first line, if there is one.
    pub(super) address: Option<SocketAddr>,
}

impl Background {
    /// Starts this program with these arguments, and waits for the first line that it prints.
    pub(super) fn start(arguments: &[OsString]) -> Result<Self> {
        let name = arguments[0].to_string_lossy();
        let failed = |cause: io::Error| Error::failure(format!("cannot start `{name}`: {cause}"));
        let mut command = crate::cli::own_command().map_err(failed)?;
        command.args(arguments).env(LIFELINE, "1").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::piped()).spawn().map_err(failed)?;
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        let log = BufReader::new(child.stderr.take().expect("it is piped"));
        let (sender, lines) = mpsc::channel();
        let from_log = sender.clone();
        // A command whose output is its result says in its log that it is ready.
        std::thread::spawn(move || {
            for line in log.lines().map_while(io::Result::ok) {
                match line.find(LISTENING) {
                    Some(at) => _ = from_log.send(line[at..].to_owned()),
                    None if IS_ENDING.load(Ordering::Relaxed) => {}
                    None => _ = writeln!(io::stderr(), "{line}"),
                }
            }
        });
        std::thread::spawn(move || {
            output.lines().map_while(io::Result::ok).try_for_each(|it| sender.send(it))
        });
        let mut started = Self { child, lines, address: None };
        let first = (started.lines.recv_timeout(PATIENCE)).map_err(|_| {
            Error::failure(format!("`{name}` did not get ready; see its messages above"))
        })?;
        tracing::info!("{first}");
        let bare = |word: &str| word.trim_matches(['"', ',', ';', '.', '(', ')']).parse().ok();
        started.address = first.split_whitespace().find_map(bare);
        Ok(started)
    }

    /// Waits for it to end by itself, and gives the rest of what it printed.
    pub(super) fn wait(mut self) -> Result<String> {
        // Waiting would close its input, and so end it.
        let _lifeline = self.child.stdin.take();
        let printed: Vec<String> = self.lines.iter().collect();
        match self.child.wait().map_err(Error::failure)? {
            status if status.success() => Ok(printed.join("\n")),
            status => Err(Error::failure(format!("a command of the demo failed ({status})"))),
        }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        // Either fails only for a process that has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The commands that are running in the background, each after its name.
#[derive(Default)]
pub(super) struct Backgrounds(Vec<(String, Background)>);

impl Backgrounds {
    pub(super) fn add(&mut self, name: &str, background: Background) {
        self.0.push((name.to_owned(), background));
    }

    pub(super) fn take(&mut self, name: &str) -> Option<Background> {
        self.0.iter().position(|it| it.0 == name).map(|index| self.0.remove(index).1)
    }

    /// `line` with the address of each in place of its `$NAME`.
    pub(super) fn expand(&self, line: &str) -> String {
        let addresses = self.0.iter().filter_map(|(name, it)| Some((name, it.address?)));
        addresses.fold(line.to_owned(), |line, (name, address)| {
            line.replace(&format!("${name}"), &address.to_string())
        })
    }
}

impl Drop for Backgrounds {
    /// The latest first, so that none sees a server that it depends on go away.
    fn drop(&mut self) {
        IS_ENDING.store(!self.0.is_empty(), Ordering::Relaxed);
        while self.0.pop().is_some() {}
    }
}
