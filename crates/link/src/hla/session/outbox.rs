//! One end's outgoing frames: numbered, written by a thread of their own so that no sender ever
//! blocks, and kept until acknowledged so that a new connection can carry on where the old one broke.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::{Writer, lock};
use crate::hla::protocol::frame::{self, Frame, Kind, NO_NUMBER};

pub(crate) struct Outbox {
    session: u64,
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    next_number: u32,
    /// The last kept frame that came from the other end.
    received: u32,
    /// The last frame of ours that the other end has confirmed.
    acknowledged: u32,
    history: VecDeque<(u32, Vec<u8>)>,
    history_bytes: usize,
    /// What the present connection has yet to write.
    unwritten: Vec<u8>,
    writer: Option<Writer>,
    /// Counts connections, so that the threads of an old one know to stop.
    connection: u64,
    is_closed: bool,
}

impl Outbox {
    pub(crate) fn new(session: u64, next_number: u32) -> Arc<Self> {
        let state = State {
            next_number,
            received: NO_NUMBER,
            acknowledged: NO_NUMBER,
            history: VecDeque::new(),
            history_bytes: 0,
            unwritten: Vec::new(),
            writer: None,
            connection: 0,
            is_closed: false,
        };
        Arc::new(Self { session, state: Mutex::new(state), changed: Condvar::new() })
    }

    pub(crate) fn session(&self) -> u64 {
        self.session
    }

    /// Queues a frame, to leave at the next `flush`, and gives its number.
    pub(crate) fn push(&self, kind: Kind, words: &[u32], message: &[u8]) -> u32 {
        let mut state = lock(&self.state);
        let number = state.next_number;
        state.next_number = frame::after(number);
        if state.is_closed {
            return number;
        }
        let bytes = frame::encode(kind, number, self.session, state.received, words, message);
        if state.writer.is_some() {
            state.unwritten.extend_from_slice(&bytes);
        }
        if kind.is_kept() {
            state.history_bytes += bytes.len();
            state.history.push_back((number, bytes));
        }
        number
    }

    pub(crate) fn flush(&self) {
        if !lock(&self.state).unwritten.is_empty() {
            self.changed.notify_all();
        }
    }

    /// Takes note of a frame from the other end. Gives `false` for one that has come before.
    pub(crate) fn note(&self, frame: &Frame) -> bool {
        let mut state = lock(&self.state);
        state.acknowledge(frame.received);
        if frame.kind.is_kept() {
            if frame::covers(state.received, frame.number) {
                return false;
            }
            state.received = frame.number;
        }
        true
    }

    /// The last kept frame that came from the other end.
    pub(crate) fn received(&self) -> u32 {
        lock(&self.state).received
    }

    /// The number from which on every kept frame can be sent again.
    pub(crate) fn oldest(&self) -> u32 {
        frame::after(lock(&self.state).acknowledged)
    }

    /// How many bytes the other end has yet to take or to confirm.
    pub(crate) fn backlog(&self) -> usize {
        let state = lock(&self.state);
        state.history_bytes.max(state.unwritten.len())
    }

    /// Goes on over a new connection, with `greeting` and then all that follows frame `received`.
    /// Gives the connection's number.
    pub(crate) fn attach(
        self: &Arc<Self>,
        writer: Writer,
        greeting: Vec<u8>,
        received: u32,
    ) -> io::Result<u64> {
        self.detach();
        let mut guard = lock(&self.state);
        let state = &mut *guard;
        if state.is_closed {
            return Err(io::Error::other("the session is over"));
        }
        state.acknowledge(received);
        state.unwritten = greeting;
        state.unwritten.extend(state.history.iter().flat_map(|(_, bytes)| bytes));
        state.connection += 1;
        let (outbox, connection, half) = (self.clone(), state.connection, writer.clone());
        let thread = std::thread::Builder::new().name("hla writer".into());
        thread.spawn(move || outbox.write(&half, connection))?;
        state.writer = Some(writer);
        Ok(connection)
    }

    /// The number of the newest connection, alive or not.
    pub(crate) fn connection(&self) -> u64 {
        lock(&self.state).connection
    }

    pub(crate) fn is_attached(&self) -> bool {
        lock(&self.state).writer.is_some()
    }

    pub(crate) fn is_closed(&self) -> bool {
        lock(&self.state).is_closed
    }

    /// Cuts the connection, and keeps the session.
    pub(crate) fn detach(&self) {
        let mut state = lock(&self.state);
        if let Some(writer) = state.writer.take() {
            writer.shut();
        }
        state.unwritten.clear();
        self.changed.notify_all();
    }

    /// Ends the session once what is queued has been written.
    pub(crate) fn finish(&self) {
        let mut state = lock(&self.state);
        (state.is_closed, state.history_bytes) = (true, 0);
        state.history.clear();
        self.changed.notify_all();
    }

    /// Ends the session now.
    pub(crate) fn close(&self) {
        self.finish();
        self.detach();
    }

    fn write(&self, writer: &Writer, connection: u64) {
        let is_current = |state: &State| state.connection == connection && state.writer.is_some();
        let mut bytes = Vec::new();
        loop {
            let is_idle = |state: &mut State| {
                is_current(state) && state.unwritten.is_empty() && !state.is_closed
            };
            let state = self.changed.wait_while(lock(&self.state), is_idle);
            let mut state = state.unwrap_or_else(PoisonError::into_inner);
            if !is_current(&state) || state.unwritten.is_empty() {
                break;
            }
            bytes.clear();
            std::mem::swap(&mut bytes, &mut state.unwritten);
            drop(state);
            if writer.write(&bytes).is_err() {
                break;
            }
        }
        // The reader then finds the connection closed, and decides what becomes of the session.
        writer.shut();
    }
}

impl State {
    fn acknowledge(&mut self, received: u32) {
        let is_confirmed = |(number, _): &mut (u32, Vec<u8>)| frame::covers(received, *number);
        while let Some((number, bytes)) = self.history.pop_front_if(is_confirmed) {
            self.acknowledged = number;
            self.history_bytes -= bytes.len();
        }
    }
}
