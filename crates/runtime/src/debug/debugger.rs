//! The host's end: a port, and those who may use it.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use super::answers::Session;
use super::connection::Connection;
use super::rows::{Row, Rows, malformed};
use super::{SCHEME, VERSION};
use crate::{Error, ErrorKind, Host, Result, Runtime};

const CONNECTIONS: usize = 8;
/// From one connection in one poll, so that a poll always ends.
const REQUESTS: usize = 16;

/// A port on this machine's loopback address, through which clients who have its token can read
/// and change a [`Runtime`]. It has no thread, and does all its work in [`poll`](Self::poll).
#[derive(Debug)]
pub struct Debugger {
    listener: TcpListener,
    port: u16,
    token: String,
    connections: Vec<Connection>,
    /// While a client is attached. The runtime traces every entity for as long as this lives.
    attachment: Option<Arc<()>>,
    session: Session,
}

impl Debugger {
    /// Listens on a port, or on any free one if it is 0. Without a `token` of your own, which has
    /// 16 to 128 letters, digits, `-` or `_`, one is drawn.
    pub fn open(port: u16, token: Option<&str>) -> Result<Self> {
        let token = token.map_or_else(draw_token, str::to_owned);
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        if !(16..=128).contains(&token.len()) || !token.bytes().all(is_plain) {
            return Err(malformed("a token has 16 to 128 letters, digits, `-` or `_`"));
        }
        let listen = || -> io::Result<_> {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            listener.set_nonblocking(true)?;
            Ok((listener.local_addr()?.port(), listener))
        };
        let (port, listener) = listen().map_err(|cause| {
            let message = format!("cannot listen on port {port}: {cause}; port 0 takes a free one");
            Error::new(ErrorKind::System, message)
        })?;
        let session = Session::default();
        Ok(Self { listener, port, token, connections: Vec::new(), attachment: None, session })
    }

    /// What a client connects to: `drill://127.0.0.1:PORT/TOKEN`. Show it to your user only.
    pub fn address(&self) -> String {
        format!("{SCHEME}{}:{}/{}", Ipv4Addr::LOCALHOST, self.port, self.token)
    }

    /// Pauses until a client has attached and goes on, so that it misses no tick.
    pub fn pause(&mut self) {
        self.session.pause();
    }

    /// Tests the breakpoints, answers clients, and tells whether the host may tick. It never waits.
    /// Call it before every tick, and go on calling it while it says no.
    ///
    /// While a client is attached, reasons are kept for every entity, which makes ticks slower.
    /// When the last has left, its breakpoints are dropped and the host may tick again.
    pub fn poll(&mut self, runtime: &mut Runtime, host: &mut impl Host) -> bool {
        self.serve(runtime, host)
    }

    fn serve(&mut self, runtime: &mut Runtime, host: &mut dyn Host) -> bool {
        self.session.catch_up(runtime, host);
        self.accept();
        let mut connections = std::mem::take(&mut self.connections);
        connections.retain_mut(|connection| self.converse(connection, runtime, host).is_ok());
        self.connections = connections;
        if self.connections.iter().all(|it| !it.is_admitted) && self.attachment.take().is_some() {
            self.session = Session::default();
        }
        self.session.may_tick()
    }

    fn accept(&mut self) {
        for _ in 0..CONNECTIONS {
            let Ok((stream, _)) = self.listener.accept() else { return };
            if self.connections.len() == CONNECTIONS {
                // Those who connect and say nothing cannot keep others out.
                let Some(oldest) = self.connections.iter().position(|it| !it.is_admitted) else {
                    continue;
                };
                self.connections.remove(oldest);
            }
            self.connections.extend(Connection::new(stream));
        }
    }

    fn converse(
        &mut self,
        connection: &mut Connection,
        runtime: &mut Runtime,
        host: &mut dyn Host,
    ) -> io::Result<()> {
        for _ in 0..REQUESTS {
            let Some(line) = connection.next_line()? else { break };
            let mut rows = Rows::default();
            let answered = Row::parse(&line).and_then(|request| match connection.is_admitted {
                true => self.session.answer(request, runtime, host, &mut rows),
                false => self.admit(request, runtime).map(|()| connection.is_admitted = true),
            });
            match answered {
                Ok(()) => rows.add("ok", &[]),
                Err(error) => rows.add("error", &[&error]),
            }
            connection.send(&rows.0)?;
            if !connection.is_admitted {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
        }
        Ok(())
    }

    fn admit(&mut self, mut hello: Row, runtime: &mut Runtime) -> Result<()> {
        if hello.kind != "hello" || hello.text() != VERSION.to_string() {
            return Err(malformed(format!(
                "this host speaks version {VERSION} of Drillmaster's protocol for attaching"
            )));
        }
        let given = hello.text();
        // In a time that does not tell how much of it is right.
        let difference = given.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        if given.len() != self.token.len() || difference != 0 {
            return Err(malformed(
                "the token is wrong or old; use the whole address that the host shows",
            ));
        }
        if self.attachment.is_none() {
            runtime.trace_all_during(self.attachment.insert(Arc::new(())));
        }
        Ok(())
    }
}

/// The standard library keys these hashes with 128 bits from the operating system's generator.
fn draw_token() -> String {
    let keys = RandomState::new();
    format!("{:016x}{:016x}", keys.hash_one(0_u8), keys.hash_one(1_u8))
}
