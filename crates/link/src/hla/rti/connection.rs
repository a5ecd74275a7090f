//! The RTI's end of a session: opening it, resuming it, and giving up a federate that is lost.

use std::io::{self, ErrorKind};
use std::net::TcpStream;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use super::services::Caller;
use super::{MOST_SESSIONS, Server};
use crate::hla::protocol::frame::{self, Frame, Kind, NO_NUMBER, status};
use crate::hla::session::{LARGEST_BACKLOG, Outbox, Reader, Writer, is_timeout, lock, split, tls};

/// How long a new connection may take to say what it wants.
const GREETING: Duration = Duration::from_secs(10);
/// The number of the RTI's first frame. Some clients hang if it is 0.
const FIRST: u32 = 1;

pub(super) struct Session {
    outbox: Arc<Outbox>,
    /// Held while frames are served, so that a new connection takes over only between them.
    caller: Mutex<Caller>,
    changed: Condvar,
}

/// A session on one of its connections.
struct Turn<'a> {
    server: &'a Server,
    session: Arc<Session>,
    connection: u64,
}

/// Serves one connection to its end. An error means that it never had a session.
pub(super) fn serve(server: &Server, socket: TcpStream) -> io::Result<()> {
    let tls = server.tls.clone().map(rustls::ServerConnection::new);
    let tls = tls.transpose().map_err(io::Error::other)?;
    let (mut reader, writer) = split(socket, tls.map(Into::into), GREETING)?;
    let greeting = reader.greeting(GREETING)?;
    reader.set_limits(server.options.silence, server.options.silence)?;
    let turn = match greeting.kind {
        Kind::NewSession => open(server, writer, &greeting)?,
        Kind::Resume => resume(server, writer, &greeting)?,
        _ => return Err(io::Error::other("it did not begin by asking for a session")),
    };
    match turn.read(&mut reader) {
        Err(error) if error.kind() == ErrorKind::InvalidData => {
            tracing::warn!("ending a session: {error}");
            turn.session.outbox.close();
        }
        Err(error) if is_timeout(&error) => turn.await_resumption(&"it fell silent"),
        Err(error) => turn.await_resumption(&error),
        Ok(()) => {}
    }
    Ok(())
}

fn open<'a>(server: &'a Server, writer: Writer, request: &Frame) -> io::Result<Turn<'a>> {
    let answer = |id, status| Frame::greeting(Kind::SessionStatus, FIRST, id, &[status]);
    let refuse = |status, cause| writer.write(&answer(0, status)).and(Err(io::Error::other(cause)));
    if request.word(0) != Some(frame::VERSION) {
        return refuse(status::BAD_VERSION, "it speaks another version of the protocol");
    }
    // Whoever knows the id can take over the session, and a restarted RTI must not reuse one.
    let mut id = [0; 8];
    let random = tls::provider().secure_random;
    random.fill(&mut id).map_err(|_| io::Error::other("the system gives no random numbers"))?;
    let id = u64::from_be_bytes(id) >> 1 | 1;
    let mut sessions = lock(&server.sessions);
    if sessions.len() >= MOST_SESSIONS || server.is_stopping.load(Ordering::SeqCst) {
        return refuse(status::NO_RESOURCES, "there is no room for another");
    }
    let outbox = Outbox::new(id, frame::after(FIRST));
    let connection = outbox.attach(writer, answer(id, status::ACCEPTED), NO_NUMBER)?;
    let caller = Mutex::new(Caller::new(outbox.clone()));
    let session = Arc::new(Session { outbox, caller, changed: Condvar::new() });
    sessions.insert(id, session.clone());
    Ok(Turn { server, session, connection })
}

fn resume<'a>(server: &'a Server, writer: Writer, request: &Frame) -> io::Result<Turn<'a>> {
    let answer = |status, received| {
        Frame::greeting(Kind::ResumeStatus, NO_NUMBER, request.session, &[status, received])
    };
    let refuse =
        |status, cause| writer.write(&answer(status, NO_NUMBER)).and(Err(io::Error::other(cause)));
    let session = lock(&server.sessions).get(&request.session).cloned();
    let session = session.filter(|session| !session.outbox.is_closed());
    let (Some(session), Some(has), Some(oldest)) = (session, request.word(0), request.word(1))
    else {
        return refuse(status::UNKNOWN_SESSION, "it asked to resume a session that is not here");
    };
    let caller = lock(&session.caller);
    let received = session.outbox.received();
    let is_comparable = received.max(oldest) < NO_NUMBER;
    if is_comparable && !frame::covers(frame::after(received), oldest) {
        return refuse(status::HISTORY_LOST, "it no longer has the calls that were lost");
    }
    let connection = session.outbox.attach(writer, answer(status::ACCEPTED, received), has)?;
    tracing::info!("{caller} resumed its session");
    drop(caller);
    session.changed.notify_all();
    Ok(Turn { server, session, connection })
}

impl Session {
    pub(super) fn dismiss(&self) {
        self.outbox.close();
        self.changed.notify_all();
    }
}

impl Turn<'_> {
    fn is_current(&self) -> bool {
        self.session.outbox.connection() == self.connection && !self.session.outbox.is_closed()
    }

    /// Serves frames until the session ends or moves to another connection.
    fn read(&self, reader: &mut Reader) -> io::Result<()> {
        let invalid = |cause| Err(io::Error::new(ErrorKind::InvalidData, cause));
        let outbox = &self.session.outbox;
        loop {
            let frames = reader.frames()?;
            let mut caller = lock(&self.session.caller);
            if !self.is_current() {
                return Ok(());
            }
            for frame in frames.into_iter().filter(|frame| outbox.note(frame)) {
                match frame.kind {
                    Kind::Call => {
                        let answer = caller.answer(self.server, &frame.payload);
                        outbox.push(Kind::Answer, &[frame.number], &answer);
                    }
                    Kind::CallbackAnswer => {}
                    Kind::Heartbeat => {
                        outbox.push(Kind::HeartbeatAnswer, &[frame.number], &[]);
                    }
                    Kind::Terminate => {
                        caller.abandon("it ended its session");
                        outbox.push(Kind::Terminated, &[], &[]);
                        outbox.finish();
                        return Ok(());
                    }
                    kind => {
                        return invalid(format!("a frame of type {} is out of place", kind as u32));
                    }
                }
                if outbox.backlog() > LARGEST_BACKLOG {
                    return invalid(format!("{caller} does not take its answers"));
                }
            }
            caller.flush();
        }
    }

    fn await_resumption(&self, cause: &dyn std::fmt::Display) {
        let caller = lock(&self.session.caller);
        if self.is_current() {
            let window = self.server.options.resume_window;
            tracing::warn!("{caller} is cut off ({cause}), and has {window:?} to resume");
            self.session.outbox.detach();
            drop(self.session.changed.wait_timeout_while(caller, window, |_| self.is_current()));
        }
    }
}

impl Drop for Turn<'_> {
    /// The thread of a session's last connection clears it away, however that thread ends.
    fn drop(&mut self) {
        let (outbox, mut caller) = (&self.session.outbox, lock(&self.session.caller));
        if outbox.connection() == self.connection {
            outbox.finish();
            caller.abandon("it is lost");
            drop(caller);
            lock(&self.server.sessions).remove(&outbox.session());
        }
    }
}
