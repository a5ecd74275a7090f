//! The tool's end.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use super::rows::{Row, Rows, malformed};
use super::view::read_inspection;
use super::{Breakpoint, Inspection, Overview, SCHEME, VERSION};
use crate::{EntityId, Error, ErrorKind, Result, Vocabulary};

const PATIENCE: Duration = Duration::from_secs(5);
/// Bytes.
const LONGEST_ANSWER: u64 = 256 << 20;

/// A connection to a host's [`Debugger`](super::Debugger).
///
/// Each call waits for the host's next poll, for at most 5 s. An error of the kind
/// [`System`](ErrorKind::System) means that the host is silent or [gone](Self::is_closed); a silent
/// one may still carry out the request, and can be asked again. Any other error is its refusal.
#[derive(Debug)]
pub struct Client {
    stream: io::Take<BufReader<TcpStream>>,
    /// What has come of an answer that is not whole yet: a part of a line, and the rows before it.
    pending: Option<(Vec<u8>, Vec<Row>)>,
    is_closed: bool,
}

impl Client {
    /// Attaches to the [address](super::Debugger::address) that a host shows, which must be on this
    /// machine. Reach another through a tunnel.
    pub fn connect(address: &str) -> Result<Self> {
        let address = address.trim();
        let parts = address.strip_prefix(SCHEME).unwrap_or(address).split_once('/');
        let parts = parts.and_then(|(socket, token)| {
            Some((socket.replacen("localhost", "127.0.0.1", 1).parse::<SocketAddr>().ok()?, token))
        });
        let (socket, token) = parts.filter(|it| it.0.ip().is_loopback()).ok_or_else(|| {
            malformed(format!(
                "expected the address that the host shows: {SCHEME}127.0.0.1:PORT/TOKEN"
            ))
        })?;
        let connect = || -> io::Result<_> {
            let stream = TcpStream::connect_timeout(&socket, PATIENCE)?;
            stream.set_nodelay(true)?;
            stream.set_read_timeout(Some(PATIENCE))?;
            stream.set_write_timeout(Some(PATIENCE))?;
            Ok(BufReader::new(stream).take(0))
        };
        let stream = connect().map_err(|cause| {
            Error::new(ErrorKind::System, format!("no host listens at {socket}: {cause}"))
        })?;
        let mut client = Self { stream, pending: None, is_closed: false };
        client.ask("hello", &[&VERSION, &token])?;
        Ok(client)
    }

    /// Whether the connection has ended, so that no further call can succeed.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// The host's time, behaviors and entities.
    pub fn overview(&mut self) -> Result<Overview> {
        Overview::read(self.ask("overview", &[])?)
    }

    /// All words that the host's behaviors can use.
    pub fn vocabulary(&mut self) -> Result<Vocabulary> {
        let mut words = Vocabulary::new();
        for mut row in self.ask("words", &[])? {
            match row.kind.as_str() {
                "observation" => _ = words.declare_observation(&row.text())?,
                "action" => _ = words.declare_action(&row.text())?,
                _ => {}
            }
        }
        Ok(words)
    }

    /// The text of a behavior. Places in an [`Inspection`] are byte offsets into it.
    pub fn text(&mut self, behavior: &str) -> Result<String> {
        let row = self.ask("text", &[&behavior])?.into_iter().find(|row| row.kind == "text");
        row.map(|mut row| row.text()).ok_or_else(|| malformed("the host has sent no text"))
    }

    /// An entity's active nodes, stack, plan, reasons, scores and variables.
    pub fn inspect(&mut self, entity: EntityId) -> Result<Inspection> {
        read_inspection(self.ask("inspect", &[&entity])?)
    }

    /// Sets a parameter, variable or local to a constant such as `5 m`, or to an entity's name.
    pub fn set(&mut self, entity: EntityId, name: &str, value: &str) -> Result<()> {
        self.ask("set", &[&entity, &name, &value]).map(drop)
    }

    /// Keeps the host from ticking.
    pub fn pause(&mut self) -> Result<()> {
        self.ask("pause", &[]).map(drop)
    }

    /// Lets it tick until it comes to a breakpoint.
    pub fn resume(&mut self) -> Result<()> {
        self.ask("resume", &[]).map(drop)
    }

    /// Lets it make this many ticks, and returns before it has. [`Overview::is_paused`] tells when.
    pub fn step(&mut self, ticks: u32) -> Result<()> {
        self.ask("step", &[&ticks]).map(drop)
    }

    /// Replaces all breakpoints, unless one of the new ones is refused.
    pub fn set_breakpoints(&mut self, breakpoints: &[Breakpoint]) -> Result<()> {
        let fields: Vec<String> = breakpoints.iter().flat_map(Breakpoint::fields).collect();
        let fields: Vec<_> = fields.iter().map(|field| field as &dyn Display).collect();
        self.ask("breakpoints", &fields).map(drop)
    }

    /// Has the host [reload](crate::Runtime::reload) a behavior. No file of the host's changes.
    pub fn reload(&mut self, behavior: &str, text: &str) -> Result<()> {
        if text.len() > drillmaster_behavior::limits::FILE_SIZE {
            return Err(malformed("the text is larger than a behavior can be"));
        }
        self.ask("reload", &[&behavior, &text]).map(drop)
    }

    fn ask(&mut self, request: &str, fields: &[&dyn Display]) -> Result<Vec<Row>> {
        if self.pending.is_some() {
            // Nobody waits for this late answer any longer.
            self.receive()?;
        }
        let mut line = Rows::default();
        line.add(request, fields);
        let sent = self.stream.get_mut().get_mut().write_all(line.0.as_bytes());
        sent.map_err(|cause| self.close(cause))?;
        self.stream.set_limit(LONGEST_ANSWER);
        let mut rows = self.receive()?;
        match rows.pop().filter(|last| last.kind == "error") {
            Some(mut refusal) => Err(malformed(refusal.text())),
            None => Ok(rows),
        }
    }

    /// The rows of one answer, with its `ok` or `error`.
    fn receive(&mut self) -> Result<Vec<Row>> {
        let (mut line, mut rows) = self.pending.take().unwrap_or_default();
        while !rows.last().is_some_and(|row: &Row| row.kind == "ok" || row.kind == "error") {
            match self.stream.read_until(b'\n', &mut line) {
                Ok(_) if line.ends_with(b"\n") => {}
                Ok(_) => return Err(self.close("it has hung up")),
                Err(cause) if is_timeout(&cause) => {
                    self.pending = Some((line, rows));
                    let message =
                        "the host does not answer; it must poll its debugger, also while paused";
                    return Err(Error::new(ErrorKind::System, message));
                }
                Err(cause) => return Err(self.close(cause)),
            }
            rows.push(Row::parse(&line).map_err(|cause| self.close(cause))?);
            line.clear();
        }
        Ok(rows)
    }

    fn close(&mut self, cause: impl Display) -> Error {
        self.is_closed = true;
        // It fails only if it is closed already.
        _ = self.stream.get_ref().get_ref().shutdown(std::net::Shutdown::Both);
        Error::new(ErrorKind::System, format!("the connection to the host has ended: {cause}"))
    }
}

/// Unix says the first, and Windows the second.
fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut)
}
