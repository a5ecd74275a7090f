//! An RTI that serves the Federate Protocol, with the federation, declaration, object and time
//! services that recording, controlling and learning need.
//!
//! Each connection has a thread that reads and serves its calls, and each federation a lock.
//! Nothing blocks while that lock is held: callbacks only join their federate's outbox.

mod connection;
mod declarations;
mod delivery;
mod federation;
mod modules;
mod objects;
mod outcome;
mod services;
mod time;

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::federate::RtiError;
use super::session::{TCP_PORT, TLS_PORT, lock, tls, with_port};
use connection::Session;
use federation::Federation;

const MOST_SESSIONS: usize = 256;
/// Leaves room for sessions that are resuming, and for telling a newcomer that there is no room.
const MOST_CONNECTIONS: usize = 2 * MOST_SESSIONS;
const MOST_FEDERATIONS: usize = 256;

/// How an [`Rti`] listens, and how long it bears with a federate.
#[derive(Clone, Debug)]
pub struct RtiOptions {
    /// `HOST` or `HOST:PORT`. With port 0 the system picks one.
    pub listen: String,
    /// PEM files with the certificate chain and the private key, to serve TLS.
    pub tls: Option<(PathBuf, PathBuf)>,
    /// How long a federate whose connection has dropped keeps its place, and holds up the others.
    pub resume_window: Duration,
    /// A connection on which nothing has arrived for this long counts as dropped.
    pub silence: Duration,
}

impl Default for RtiOptions {
    /// Plain TCP on loopback, at a port that the system picks.
    fn default() -> Self {
        Self {
            listen: "127.0.0.1:0".into(),
            tls: None,
            resume_window: Duration::from_secs(10),
            // Other clients send a heartbeat only once a minute.
            silence: Duration::from_secs(180),
        }
    }
}

/// An RTI that runs on threads of this process until it is dropped.
pub struct Rti {
    server: Arc<Server>,
    address: SocketAddr,
    accepting: Option<JoinHandle<()>>,
}

struct Server {
    options: RtiOptions,
    tls: Option<Arc<rustls::ServerConfig>>,
    sessions: Mutex<BTreeMap<u64, Arc<Session>>>,
    /// Locked before any one federation.
    federations: Mutex<BTreeMap<String, Arc<Mutex<Federation>>>>,
    connections: AtomicUsize,
    is_stopping: AtomicBool,
}

impl Rti {
    /// Starts listening. Federates can connect as soon as this returns.
    pub fn start(options: &RtiOptions) -> Result<Self, RtiError> {
        let tls = options.tls.as_ref().map(|(certificate, key)| tls::server(certificate, key));
        let tls = tls.transpose().map_err(RtiError::Settings)?;
        let place = with_port(&options.listen, if tls.is_some() { TLS_PORT } else { TCP_PORT });
        let failed = |error| {
            RtiError::Settings(format!(
                "cannot listen on {place}: {error}; give an address of this machine and a free \
                 port, such as 127.0.0.1:0"
            ))
        };
        let listener = TcpListener::bind(&place).map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        let server = Arc::new(Server {
            options: options.clone(),
            tls,
            sessions: Mutex::default(),
            federations: Mutex::default(),
            connections: AtomicUsize::new(0),
            is_stopping: AtomicBool::new(false),
        });
        let shared = server.clone();
        let thread = thread::Builder::new().name("rti".into());
        let accepting = Some(thread.spawn(move || shared.accept(&listener)).map_err(failed)?);
        Ok(Self { server, address, accepting })
    }

    /// The socket address that it is bound to.
    pub fn local_address(&self) -> SocketAddr {
        self.address
    }

    /// The address as federates write it, after `tls://` if it serves TLS.
    pub fn address(&self) -> String {
        format!("{}{}", if self.server.tls.is_some() { "tls://" } else { "" }, self.address)
    }
}

impl Drop for Rti {
    fn drop(&mut self) {
        self.server.is_stopping.store(true, Ordering::SeqCst);
        let mut own = self.address;
        match own {
            _ if !own.ip().is_unspecified() => {}
            SocketAddr::V4(_) => own.set_ip(Ipv4Addr::LOCALHOST.into()),
            SocketAddr::V6(_) => own.set_ip(Ipv6Addr::LOCALHOST.into()),
        }
        // Only a connection wakes a blocked listener on every platform.
        if TcpStream::connect_timeout(&own, Duration::from_secs(1)).is_ok() {
            self.accepting.take().map(JoinHandle::join);
        }
        lock(&self.server.sessions).values().for_each(|session| session.dismiss());
    }
}

impl Server {
    fn accept(self: Arc<Self>, listener: &TcpListener) {
        for socket in listener.incoming() {
            if self.is_stopping.load(Ordering::SeqCst) {
                return;
            }
            let served = socket.and_then(|socket| {
                let seat = Seat::take(&self)?;
                let thread = thread::Builder::new().name("rti reader".into());
                thread.spawn(move || seat.serve(socket))
            });
            if let Err(error) = served {
                tracing::warn!("cannot take a connection: {error}");
                // Such a shortage lasts a while, and must not be met with a busy loop.
                thread::sleep(Duration::from_millis(50));
            }
        }
    }
}

/// Counts towards the limit on connections for as long as it lives.
struct Seat(Arc<Server>);

impl Seat {
    fn take(server: &Arc<Server>) -> std::io::Result<Self> {
        let (seat, taken) =
            (Self(server.clone()), server.connections.fetch_add(1, Ordering::SeqCst));
        if taken >= MOST_CONNECTIONS {
            return Err(std::io::Error::other(format!("there are {MOST_CONNECTIONS} already")));
        }
        Ok(seat)
    }

    fn serve(self, socket: TcpStream) {
        let peer = socket.peer_addr().map_or("a peer".into(), |peer| peer.to_string());
        match connection::serve(&self.0, socket) {
            // A port that is only probed is no news.
            Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {}
            Err(error) => tracing::warn!("no session with {peer}: {error}"),
            Ok(()) => {}
        }
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.0.connections.fetch_sub(1, Ordering::SeqCst);
    }
}
