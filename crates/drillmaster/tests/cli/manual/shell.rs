//! As much of a shell as the manual needs: `drillmaster`, `cd`, `cp`, `&`, `wait $!` and `kill`.
//! Servers get a free port on loopback, which then stands for `--hla 127.0.0.1`.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use crate::sandbox::Sandbox;

/// Only a fault takes this long.
const PATIENCE: Duration = Duration::from_secs(300);
/// What building and installing take, which is tried elsewhere.
const PASSED_OVER: [&str; 3] = ["cargo", "npm", "pip"];
const NETWORK_OPTIONS: [&str; 5] = ["--dis", "--listen", "--ray", "--start-rti", "--hla"];

pub(super) type Checked<T = ()> = Result<T, String>;

pub(super) struct Shell {
    jobs: Vec<Job>,
    rti: Option<String>,
    pub(super) folder: PathBuf,
    sandbox: Sandbox,
}

struct Job {
    child: Child,
    lines: Receiver<String>,
}

impl Drop for Job {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// The words of each line, without comments.
pub(super) fn lines_of(block: &str) -> Vec<Vec<String>> {
    let joined = block.replace("\\\n", " ");
    let split = |line| shlex::split(line).unwrap_or_else(|| panic!("a quote is open in `{line}`"));
    joined.lines().map(split).filter(|words| !words.is_empty()).collect()
}

/// Has the program parse a line's arguments. It opens its log next, and so ends before it acts.
pub(super) fn parse(line: &[String]) -> Checked {
    let Some(start) = line.iter().take(2).position(|word| word == "drillmaster") else {
        return Ok(());
    };
    let sandbox = Sandbox::new();
    let arguments = line[start + 1..].iter().filter(|word| *word != "&");
    let output = sandbox.command("--log-file .").args(arguments).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    match message.starts_with("error: cannot write the log") {
        true => Ok(()),
        false => Err(format!("`{}` is not understood:\n{message}", line.join(" "))),
    }
}

impl Shell {
    pub(super) fn new(sandbox: Sandbox) -> Self {
        Self { jobs: Vec::new(), rti: None, folder: sandbox.path(""), sandbox }
    }

    /// Carries out a line, and gives what it prints.
    pub(super) fn execute(&mut self, line: &[String]) -> Checked<String> {
        let words: Vec<&str> = line.iter().map(String::as_str).collect();
        match words[..] {
            ["drillmaster", ref arguments @ .., "&"] => return self.start(arguments),
            ["drillmaster", "studio", ..] => return self.start(&words[1..]),
            ["drillmaster", ref arguments @ ..] => return self.run(arguments).map(|it| it.0),
            ["cd", folder] => self.folder.push(folder),
            ["cp", from, to] => {
                std::fs::copy(self.folder.join(from), self.folder.join(to))
                    .map_err(|error| format!("cannot copy {from}: {error}"))?;
            }
            ["wait", "$!"] => self.wait()?,
            ["kill", ..] => self.jobs.clear(),
            [program, ..] if PASSED_OVER.contains(&program) => {}
            _ => return Err(format!("`{}` cannot be run; label it `sh unrun`", words.join(" "))),
        }
        Ok(String::new())
    }

    /// Runs a command that must succeed, and gives its output and its log.
    pub(super) fn run(&self, arguments: &[&str]) -> Checked<(String, String)> {
        let output = self.command(arguments)?.output().unwrap();
        let [printed, log] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        match output.status.success() {
            true => Ok((printed, log)),
            false => Err(format!("`drillmaster {}` fails:\n{log}", arguments.join(" "))),
        }
    }

    fn command(&self, arguments: &[&str]) -> Checked<Command> {
        let mut arguments = arguments.to_vec();
        if let (Some(rti), Some(at)) =
            (&self.rti, arguments.windows(2).position(|it| it == ["--hla", "127.0.0.1"]))
        {
            arguments.drain(at..at + 2);
            self.require_no_network(&arguments)?;
            arguments.extend(["--hla", rti]);
        } else if arguments[0] == "record" {
            return Err("`record` would listen at a fixed port; label it `sh unrun`".into());
        } else {
            self.require_no_network(&arguments)?;
        }
        if matches!(arguments[0], "rti" | "studio") {
            arguments.extend(["--listen", "127.0.0.1:0"]);
        }
        let mut command = self.sandbox.command("");
        // Any folder will do for the app, which need not have been built.
        command.env("DRILLMASTER_STUDIO_APP", self.sandbox.path("app"));
        command.current_dir(&self.folder).args(arguments);
        Ok(command)
    }

    fn require_no_network(&self, arguments: &[&str]) -> Checked {
        let joins = |argument: &&&str| {
            let text = std::fs::read_to_string(self.folder.join(argument)).unwrap_or_default();
            let has_address = text.contains("[hla]") || text.contains("[exercise.dis]");
            NETWORK_OPTIONS.contains(&argument.split('=').next().unwrap())
                || has_address && !arguments.contains(&"--offline")
        };
        match arguments.iter().find(joins) {
            Some(argument) => Err(format!("`{argument}` names a network; label it `sh unrun`")),
            None => Ok(()),
        }
    }

    /// Starts a job, and waits for its first line, with which it says that it is ready.
    fn start(&mut self, arguments: &[&str]) -> Checked<String> {
        let ((reader, writer), (sender, lines)) = (std::io::pipe().unwrap(), channel());
        let child =
            self.command(arguments)?.stdout(writer.try_clone().unwrap()).stderr(writer).spawn();
        let job = Job { child: child.unwrap(), lines };
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        let first = job.lines.recv_timeout(PATIENCE).unwrap_or_else(|it| format!("error: {it}"));
        if first.starts_with("error") {
            return Err(format!("`drillmaster {}` fails:\n{first}", arguments.join(" ")));
        }
        if arguments[0] == "rti" {
            self.rti = first.strip_prefix("listening on ").map(str::to_owned);
        }
        self.jobs.push(job);
        Ok(first + "\n")
    }

    fn wait(&mut self) -> Checked {
        let (mut job, mut said) = (self.jobs.pop().ok_or("no job runs")?, String::new());
        loop {
            match job.lines.recv_timeout(PATIENCE) {
                Ok(line) => said.extend([&line, "\n"]),
                Err(RecvTimeoutError::Disconnected) if job.child.wait().unwrap().success() => {
                    return Ok(());
                }
                Err(_) => return Err(format!("the job does not end well:\n{said}")),
            }
        }
    }
}
