//! The federate's end of a session. A thread of its own reads, sends heartbeats and reconnects, so
//! the session lives on however long the federate is busy.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustls::pki_types::ServerName;

use super::{LARGEST_BACKLOG, Outbox, Reader, Writer, is_timeout, lock, place_of, split, tls};
use crate::hla::federate::{ConnectOptions, RtiError};
use crate::hla::protocol::callbacks::SUCCEEDED;
use crate::hla::protocol::frame::{self, Frame, Kind, NO_NUMBER, status};

/// How long a federate that is leaving waits for the RTI to confirm it.
const FAREWELL: Duration = Duration::from_secs(2);

/// How long to knock at a closed port, since the RTI may have been started just before us.
const STARTUP: Duration = Duration::from_secs(2);

pub(crate) struct Client(Arc<Shared>);

struct Shared {
    options: ConnectOptions,
    route: Route,
    outbox: Arc<Outbox>,
    inbox: Mutex<Inbox>,
    changed: Condvar,
}

#[derive(Default)]
struct Inbox {
    frames: Vec<Frame>,
    bytes: usize,
    resumptions: usize,
    is_leaving: bool,
    /// Why the session is over.
    end: Option<String>,
}

impl Client {
    pub(crate) fn open(options: &ConnectOptions) -> Result<Self, RtiError> {
        let unreachable = |error: io::Error| RtiError::Unreachable {
            address: options.address.clone(),
            cause: describe(&error),
        };
        let route = Route::to(options).map_err(RtiError::Settings)?;
        let request = Frame::greeting(Kind::NewSession, 0, 0, &[frame::VERSION]);
        let (began, startup) = (Instant::now(), STARTUP.min(options.patience));
        let (reader, writer, answer) = loop {
            match route.greet(&request, options.silence) {
                Err(error)
                    if error.kind() == ErrorKind::ConnectionRefused
                        && began.elapsed() < startup =>
                {
                    std::thread::sleep(Duration::from_millis(50));
                }
                greeted => break greeted.map_err(unreachable)?,
            }
        };
        let refusal = match (answer.kind, answer.word(0)) {
            (Kind::SessionStatus, Some(status::ACCEPTED)) => None,
            (Kind::SessionStatus, Some(status::BAD_VERSION)) => Some("it speaks another version"),
            (Kind::SessionStatus, Some(status::NO_RESOURCES)) => Some("it has no room for us"),
            _ => Some("it refused a session"),
        };
        refusal.map_or(Ok(()), |refusal| Err(unreachable(io::Error::other(refusal))))?;
        let outbox = Outbox::new(answer.session, 1);
        outbox.attach(writer, Vec::new(), NO_NUMBER).map_err(unreachable)?;
        let (options, inbox, changed) = (options.clone(), Mutex::default(), Condvar::new());
        let client = Self(Arc::new(Shared { options, route, outbox, inbox, changed }));
        let shared = client.0.clone();
        let thread = std::thread::Builder::new().name("hla reader".into());
        thread.spawn(move || shared.end(shared.keep(reader))).map_err(unreachable)?;
        Ok(client)
    }

    /// Sends a call without waiting, and gives the number that its answer will bear.
    pub(crate) fn call(&self, message: &[u8]) -> Result<u32, RtiError> {
        self.0.check(&lock(&self.0.inbox))?;
        let number = self.0.outbox.push(Kind::Call, &[], message);
        self.0.outbox.flush();
        Ok(number)
    }

    /// The answers and callbacks that have arrived, waiting at most `wait` for the first.
    pub(crate) fn receive(&self, wait: Duration) -> Result<Vec<Frame>, RtiError> {
        let mut inbox = self.0.wait(wait, |inbox| !inbox.frames.is_empty());
        if inbox.frames.is_empty() {
            self.0.check(&inbox)?;
        }
        inbox.bytes = 0;
        Ok(std::mem::take(&mut inbox.frames))
    }

    pub(crate) fn resumptions(&self) -> usize {
        lock(&self.0.inbox).resumptions
    }

    /// Ends the session, and gives the error to report.
    pub(crate) fn give_up(&self, cause: String) -> RtiError {
        self.0.end(cause.clone());
        RtiError::Lost { address: self.0.options.address.clone(), cause }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        lock(&self.0.inbox).is_leaving = true;
        if self.0.outbox.is_attached() {
            self.0.outbox.push(Kind::Terminate, &[], &[]);
            self.0.outbox.flush();
            drop(self.0.wait(FAREWELL, |_| false));
        }
        self.0.end("the federate left".into());
    }
}

impl Shared {
    /// Keeps the session going for as long as it can, and says why it ended.
    fn keep(&self, mut reader: Reader) -> String {
        loop {
            let error = match self.read(&mut reader) {
                Ok(cause) => return cause,
                Err(error) => error,
            };
            self.outbox.detach();
            let cause = describe(&error);
            let is_leaving = lock(&self.inbox).is_leaving;
            if is_leaving || self.outbox.is_closed() || error.kind() == ErrorKind::InvalidData {
                return cause;
            }
            tracing::warn!("cut off from the RTI at {}: {cause}; resuming", self.options.address);
            match self.resume() {
                Ok(resumed) => reader = resumed,
                Err(failure) => return format!("{cause}, and {failure}"),
            }
            lock(&self.inbox).resumptions += 1;
            tracing::info!("resumed the session with the RTI");
        }
    }

    /// Reads until the session ends, giving the reason, or until the connection fails.
    fn read(&self, reader: &mut Reader) -> io::Result<String> {
        let ConnectOptions { heartbeat, silence, .. } = self.options;
        reader.set_limits(heartbeat.min(silence / 2), silence)?;
        let mut last_beat = Instant::now();
        // Counted from a heartbeat, so that a pause of this process is not blamed on the RTI.
        let mut unanswered_since = None;
        loop {
            let frames = match reader.frames() {
                Err(error) if !is_timeout(&error) => return Err(error),
                Err(error)
                    if unanswered_since.is_some_and(|at: Instant| at.elapsed() > silence) =>
                {
                    return Err(error);
                }
                Err(_) => Vec::new(),
                Ok(frames) => {
                    unanswered_since = None;
                    frames
                }
            };
            if let Some(end) = self.take(frames) {
                return Ok(end);
            }
            if last_beat.elapsed() >= heartbeat {
                self.outbox.push(Kind::Heartbeat, &[], &[]);
                last_beat = Instant::now();
                unanswered_since.get_or_insert(last_beat);
            }
            self.outbox.flush();
        }
    }

    /// Passes frames on to the federate. Gives a reason if they end the session.
    fn take(&self, frames: Vec<Frame>) -> Option<String> {
        let mut inbox = lock(&self.inbox);
        for frame in frames.into_iter().filter(|frame| self.outbox.note(frame)) {
            match frame.kind {
                Kind::HeartbeatAnswer => continue,
                Kind::Terminated => return Some("it ended the session".into()),
                Kind::Callback => {
                    self.outbox.push(Kind::CallbackAnswer, &[frame.number], SUCCEEDED);
                }
                Kind::Answer => {}
                kind => return Some(format!("it sent a frame of type {}", kind as u32)),
            }
            inbox.bytes += frame.payload.len() + size_of::<Frame>();
            inbox.frames.push(frame);
        }
        let (has_news, is_full) = (!inbox.frames.is_empty(), inbox.bytes > LARGEST_BACKLOG);
        drop(inbox);
        if has_news {
            self.changed.notify_all();
        }
        is_full.then(|| format!("{} MB of its messages went unread", LARGEST_BACKLOG >> 20))
    }

    fn resume(&self) -> Result<Reader, String> {
        let (start, window) = (Instant::now(), self.options.resume_window);
        let words = [self.outbox.received(), self.outbox.oldest()];
        let request = Frame::greeting(Kind::Resume, NO_NUMBER, self.outbox.session(), &words);
        let mut pause = Duration::from_millis(10);
        let (reader, writer, answer) = loop {
            let left = window.saturating_sub(start.elapsed()).max(Duration::from_millis(100));
            match self.route.greet(&request, left.min(self.options.silence)) {
                Ok(greeted) => break greeted,
                Err(error) if start.elapsed() >= window || self.outbox.is_closed() => {
                    let (seconds, cause) = (window.as_secs_f64(), describe(&error));
                    return Err(format!("it did not come back within {seconds} s ({cause})"));
                }
                Err(_) => std::thread::sleep(pause.min(left)),
            }
            pause = (pause * 2).min(Duration::from_millis(500));
        };
        match (answer.kind, answer.word(0), answer.word(1)) {
            (Kind::ResumeStatus, Some(status::ACCEPTED), Some(received)) => {
                self.outbox
                    .attach(writer, Vec::new(), received)
                    .map_err(|error| describe(&error))?;
                Ok(reader)
            }
            (Kind::ResumeStatus, Some(status::UNKNOWN_SESSION), _) => {
                Err("it no longer knows our session: it was restarted, or gave us up".into())
            }
            _ => Err("it refused to resume the session".into()),
        }
    }

    fn end(&self, cause: String) {
        lock(&self.inbox).end.get_or_insert(cause);
        self.outbox.close();
        self.changed.notify_all();
    }

    fn check(&self, inbox: &Inbox) -> Result<(), RtiError> {
        let lost = |cause| RtiError::Lost { address: self.options.address.clone(), cause };
        inbox.end.clone().map(lost).map_or(Ok(()), Err)
    }

    fn wait(&self, limit: Duration, done: fn(&Inbox) -> bool) -> MutexGuard<'_, Inbox> {
        let is_waiting =
            |inbox: &mut Inbox| !limit.is_zero() && inbox.end.is_none() && !done(inbox);
        let waited = self.changed.wait_timeout_while(lock(&self.inbox), limit, is_waiting);
        waited.unwrap_or_else(PoisonError::into_inner).0
    }
}

/// The way to an RTI.
struct Route {
    addresses: Vec<SocketAddr>,
    tls: Option<(Arc<rustls::ClientConfig>, ServerName<'static>)>,
}

impl Route {
    fn to(options: &ConnectOptions) -> Result<Self, String> {
        let address = &options.address;
        let mistaken = |cause: &dyn std::fmt::Display| {
            format!(
                "`{address}` is no address of an RTI: {cause}; write HOST:PORT or tls://HOST:PORT"
            )
        };
        let trust = match (address.split_once("://"), &options.trust) {
            (None | Some(("tcp", _)), None) => None,
            (Some(("tls", _)), Some(trust)) => Some(trust),
            (Some(("tls", _)), None) => {
                return Err(format!("to reach {address}, name a file of certificates to trust"));
            }
            (None | Some(("tcp", _)), Some(_)) => {
                return Err(format!("there are certificates to trust, but {address} lacks tls://"));
            }
            (Some((scheme, _)), _) => return Err(mistaken(&format!("{scheme} is not supported"))),
        };
        let place = place_of(address);
        let addresses = place.to_socket_addrs().map_err(|error| mistaken(&error))?.collect();
        let Some(trust) = trust else { return Ok(Self { addresses, tls: None }) };
        let host = place.rsplit_once(':').map_or("", |(host, _)| host).trim_matches(['[', ']']);
        let name = ServerName::try_from(host.to_owned()).map_err(|error| mistaken(&error))?;
        Ok(Self { addresses, tls: Some((tls::client(trust)?, name)) })
    }

    /// Connects, sends `request` and reads the answer.
    fn greet(&self, request: &[u8], limit: Duration) -> io::Result<(Reader, Writer, Frame)> {
        let mut socket = Err(io::Error::other("the name has no address"));
        for address in &self.addresses {
            socket = socket.or_else(|_| TcpStream::connect_timeout(address, limit));
        }
        let tls =
            self.tls.clone().map(|(config, name)| rustls::ClientConnection::new(config, name));
        let tls = tls.transpose().map_err(io::Error::other)?;
        let (mut reader, writer) = split(socket?, tls.map(Into::into), limit)?;
        writer.write(request)?;
        let answer = reader.greeting(limit)?;
        Ok((reader, writer, answer))
    }
}

fn describe(error: &io::Error) -> String {
    match error.kind() {
        _ if is_timeout(error) => "it does not answer".into(),
        ErrorKind::ConnectionRefused => "nothing is listening there".into(),
        ErrorKind::ConnectionReset | ErrorKind::UnexpectedEof => "the connection closed".into(),
        _ => error.to_string(),
    }
}
