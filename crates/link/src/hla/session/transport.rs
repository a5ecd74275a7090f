//! A TCP or TLS connection, in two halves for two threads.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::lock;
use crate::hla::protocol::frame::{self, Frame};

/// No frame that opens a connection is longer, so a stranger cannot make us hold more.
const LARGEST_GREETING: usize = 1024;

/// Held only to encrypt or decrypt, never while the socket blocks.
type Tls = Option<Arc<Mutex<rustls::Connection>>>;

pub(crate) struct Reader {
    socket: Arc<TcpStream>,
    tls: Tls,
    chunk: Box<[u8]>,
    /// Plain bytes that do not make a whole frame yet.
    bytes: Vec<u8>,
}

#[derive(Clone)]
pub(crate) struct Writer {
    socket: Arc<TcpStream>,
    tls: Tls,
}

/// Completes the TLS handshake, if any. Reads then wait at most `limit`.
pub(crate) fn split(
    mut socket: TcpStream,
    mut tls: Option<rustls::Connection>,
    limit: Duration,
) -> io::Result<(Reader, Writer)> {
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(limit))?;
    socket.set_write_timeout(Some(limit))?;
    let mut bytes = Vec::new();
    if let Some(tls) = &mut tls {
        tls.set_buffer_limit(None);
        tls.complete_io(&mut socket)?;
        drain(tls, &mut bytes)?;
    }
    let (socket, tls) = (Arc::new(socket), tls.map(|tls| Arc::new(Mutex::new(tls))));
    let writer = Writer { socket: socket.clone(), tls: tls.clone() };
    Ok((Reader { socket, tls, chunk: vec![0; 64 << 10].into(), bytes }, writer))
}

pub(crate) fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut)
}

impl Reader {
    /// Sets how long one read and one write may block.
    pub(crate) fn set_limits(&self, read: Duration, write: Duration) -> io::Result<()> {
        self.socket.set_read_timeout(Some(read))?;
        self.socket.set_write_timeout(Some(write))
    }

    /// The first frame of the connection.
    pub(crate) fn greeting(&mut self, limit: Duration) -> io::Result<Frame> {
        let start = Instant::now();
        while start.elapsed() < limit {
            if let Some((frame, length)) = Frame::parse(&self.bytes, LARGEST_GREETING)? {
                self.bytes.drain(..length);
                return Ok(frame);
            }
            self.fill()?;
        }
        Err(ErrorKind::TimedOut.into())
    }

    /// The whole frames that are here, or else those, perhaps none, that one read completes.
    pub(crate) fn frames(&mut self) -> io::Result<Vec<Frame>> {
        let frames = self.take()?;
        if !frames.is_empty() {
            return Ok(frames);
        }
        self.fill()?;
        self.take()
    }

    fn take(&mut self) -> io::Result<Vec<Frame>> {
        let (mut frames, mut used) = (Vec::new(), 0);
        while let Some((frame, length)) = Frame::parse(&self.bytes[used..], frame::LARGEST)? {
            frames.push(frame);
            used += length;
        }
        self.bytes.drain(..used);
        Ok(frames)
    }

    fn fill(&mut self) -> io::Result<()> {
        let mut arrived = match (&*self.socket).read(&mut self.chunk) {
            Ok(0) => return Err(io::Error::new(ErrorKind::UnexpectedEof, "the connection closed")),
            Ok(length) => &self.chunk[..length],
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            Err(error) => return Err(error),
        };
        let Some(tls) = &self.tls else {
            self.bytes.extend_from_slice(arrived);
            return Ok(());
        };
        let mut tls = lock(tls);
        // Nothing is read once the other end has said goodbye.
        while !arrived.is_empty() && tls.read_tls(&mut arrived)? > 0 {
            drain(&mut tls, &mut self.bytes)?;
        }
        Ok(())
    }
}

fn drain(tls: &mut rustls::Connection, plain: &mut Vec<u8>) -> io::Result<()> {
    let length = tls.process_new_packets().map_err(io::Error::other)?.plaintext_bytes_to_read();
    let start = plain.len();
    plain.resize(start + length, 0);
    tls.reader().read_exact(&mut plain[start..])
}

impl Writer {
    /// Only one thread at a time may write.
    pub(crate) fn write(&self, bytes: &[u8]) -> io::Result<()> {
        let Some(tls) = &self.tls else { return (&*self.socket).write_all(bytes) };
        let mut sealed = Vec::with_capacity(bytes.len() + 64);
        {
            let mut tls = lock(tls);
            tls.writer().write_all(bytes)?;
            while tls.wants_write() {
                tls.write_tls(&mut sealed)?;
            }
        }
        (&*self.socket).write_all(&sealed)
    }

    /// Ends the connection, and with it any read or write that is blocked on it.
    pub(crate) fn shut(&self) {
        // It fails only if the connection has already ended.
        let _ = self.socket.shutdown(Shutdown::Both);
    }
}
