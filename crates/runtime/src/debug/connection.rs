//! One client's socket, which never makes the host wait.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;

use drillmaster_behavior::limits;

/// Bytes in a line: before the token has been given, and after. A file doubles if all is escaped.
const LONGEST_LINE: [usize; 2] = [512, 2 * limits::FILE_SIZE + 4096];

#[derive(Debug)]
pub(super) struct Connection {
    stream: TcpStream,
    input: Vec<u8>,
    /// How much of the input is known to hold no line end.
    searched: usize,
    output: VecDeque<u8>,
    pub(super) is_admitted: bool,
}

impl Connection {
    pub(super) fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        Ok(Self {
            stream,
            input: Vec::new(),
            searched: 0,
            output: VecDeque::new(),
            is_admitted: false,
        })
    }

    /// The next request, once it is whole and the last answer has gone. An error ends the connection.
    pub(super) fn next_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        self.send("")?;
        while self.output.is_empty() {
            if let Some(end) = self.input[self.searched..].iter().position(|&byte| byte == b'\n') {
                let end = std::mem::take(&mut self.searched) + end;
                return Ok(Some(self.input.drain(..=end).collect()));
            }
            self.searched = self.input.len();
            if self.searched > LONGEST_LINE[usize::from(self.is_admitted)] {
                self.send("error\tthis line is too long\n")?;
                return Err(ErrorKind::InvalidData.into());
            }
            let mut chunk = [0; 4096];
            let Some(count) = progress(self.stream.read(&mut chunk))? else { break };
            self.input.extend(&chunk[..count]);
        }
        Ok(None)
    }

    /// Sends what the socket takes now, and keeps the rest for later.
    pub(super) fn send(&mut self, text: &str) -> io::Result<()> {
        self.output.extend(text.as_bytes());
        while !self.output.is_empty() {
            let Some(count) = progress(self.stream.write(self.output.as_slices().0))? else {
                break;
            };
            self.output.drain(..count);
        }
        Ok(())
    }
}

/// The bytes that were moved; `None` if that would have meant waiting.
fn progress(result: io::Result<usize>) -> io::Result<Option<usize>> {
    match result {
        Ok(0) => Err(ErrorKind::UnexpectedEof.into()),
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
            Ok(None)
        }
        other => other.map(Some),
    }
}
