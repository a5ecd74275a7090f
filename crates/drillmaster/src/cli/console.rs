//! Results to standard output; progress and logs to standard error and to a log file.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use crate::{Error, Result};
use clap::{Args, ValueEnum};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::{fmt, prelude::*};

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);
static LOG: Mutex<LogFile> = Mutex::new(LogFile::Pending(Vec::new()));
static CAPTURED: Mutex<Option<String>> = Mutex::new(None);

/// Lines wait in memory until a command has accepted its input and names a file for them.
enum LogFile {
    Pending(Vec<u8>),
    Open(File),
}

#[derive(Args)]
#[command(next_help_heading = "Logging")]
pub(crate) struct Logging {
    /// The least important messages to show; a log file gets all of them
    #[arg(long, global = true, value_enum, default_value = "info", value_name = "LEVEL")]
    log_level: Level,
    /// Append the log to this file [default for learning: drillmaster.log in the result folder]
    #[arg(long, global = true, value_name = "FILE")]
    log_file: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Level {
    Error,
    Warn,
    Info,
    Debug,
}

impl Logging {
    pub(crate) fn start(&self) -> Result<()> {
        let level = match self.log_level {
            Level::Error => LevelFilter::ERROR,
            Level::Warn => LevelFilter::WARN,
            Level::Info => LevelFilter::INFO,
            Level::Debug => LevelFilter::DEBUG,
        };
        let console = fmt::layer()
            .with_writer(|| ToConsole)
            .with_ansi(io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none())
            .with_target(false)
            .without_time();
        let file = fmt::layer().with_writer(|| ToFile).with_ansi(false).with_target(false);
        tracing_subscriber::registry()
            .with(console.with_filter(level))
            .with(file.with_filter(LevelFilter::DEBUG))
            .init();
        self.log_file.as_deref().map_or(Ok(()), log_to)
    }
}

/// Appends the log to a file, from its first line on, unless it already has a file.
pub(crate) fn log_to(path: &Path) -> Result<()> {
    let mut log = LOG.lock().expect("logging does not panic");
    if let LogFile::Pending(lines) = &*log {
        let open = || -> io::Result<File> {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut file = File::options().create(true).append(true).open(path)?;
            file.write_all(lines)?;
            Ok(file)
        };
        *log = LogFile::Open(open().map_err(|error| {
            Error::failure(format!("cannot write the log {}: {error}", path.display()))
        })?);
    }
    Ok(())
}

/// A bar on standard error that logs do not tear; hidden when that is not a terminal.
pub(crate) fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}");
    BARS.add(ProgressBar::new(length).with_style(style.expect("the template is valid")))
}

/// The same for work of no known length: the time so far, and a message.
pub(crate) fn status_line() -> ProgressBar {
    let style = ProgressStyle::with_template("{elapsed} {wide_msg}");
    BARS.add(ProgressBar::no_length().with_style(style.expect("the template is valid")))
}

/// Prints a result and a line end. A reader that has gone away, such as `head`, is no error.
pub(crate) fn print(result: impl Display) -> Result<()> {
    if let Some(captured) = &mut *CAPTURED.lock().expect("printing does not panic") {
        captured.extend([result.to_string().trim_end_matches('\n'), "\n"]);
        return Ok(());
    }
    match writeln!(io::stdout().lock(), "{}", result.to_string().trim_end_matches('\n')) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::failure(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Gives what `command` prints as its result, instead of printing it.
pub(crate) fn capture(command: impl FnOnce() -> Result<()>) -> Result<String> {
    let captured = || CAPTURED.lock().expect("printing does not panic");
    *captured() = Some(String::new());
    let result = command();
    let printed = captured().take().unwrap_or_default();
    result.map(|()| printed)
}

/// Prints a result as JSON.
pub(crate) fn print_json(result: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(result).map_err(Error::failure)?)
}

pub(crate) fn report_error(error: &Error) {
    let message = error.to_string();
    // Errors that quote source text bring their own heading.
    let has_heading = message.starts_with("error") || message.starts_with("warning");
    let line = format!("{}{}\n", if has_heading { "" } else { "error: " }, message.trim_end());
    // There is nowhere left to report a failure to report.
    let _ = ToConsole.write_all(line.as_bytes());
    let _ = ToFile.write_all(line.as_bytes());
}

struct ToConsole;

impl Write for ToConsole {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        BARS.suspend(|| io::stderr().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct ToFile;

impl Write for ToFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut *LOG.lock().expect("logging does not panic") {
            LogFile::Pending(lines) => lines.write(bytes),
            LogFile::Open(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
