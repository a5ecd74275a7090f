//! Frames: a header of 24 big-endian bytes, then a payload.

use std::io;

pub(crate) const VERSION: u32 = 1;
const HEADER_BYTES: usize = 24;
/// The largest frame that is read. The largest FOMs in use have about 2 MB.
pub(crate) const LARGEST: usize = 32 << 20;
/// Stands where there is no sequence number. Peers differ, but all set the top bit.
pub(crate) const NO_NUMBER: u32 = 1 << 31;

/// The statuses that answer a request for a new or a resumed session.
pub(crate) mod status {
    pub(crate) const ACCEPTED: u32 = 0;
    pub(crate) const BAD_VERSION: u32 = 1;
    pub(crate) const NO_RESOURCES: u32 = 2;
    pub(crate) const UNKNOWN_SESSION: u32 = 1;
    pub(crate) const HISTORY_LOST: u32 = 2;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    NewSession = 1,
    SessionStatus = 2,
    Heartbeat = 3,
    HeartbeatAnswer = 4,
    Terminate = 5,
    Terminated = 6,
    Resume = 10,
    ResumeStatus = 11,
    Call = 20,
    Answer = 21,
    Callback = 22,
    CallbackAnswer = 23,
}

impl Kind {
    fn numbered(number: u32) -> Option<Self> {
        use Kind::*;
        let session = [NewSession, SessionStatus, Terminate, Terminated, Resume, ResumeStatus];
        let traffic = [Call, Answer, Callback, CallbackAnswer, Heartbeat, HeartbeatAnswer];
        traffic.into_iter().chain(session).find(|kind| *kind as u32 == number)
    }

    /// Whether such frames are acknowledged, and sent again after a dropped connection.
    pub(crate) fn is_kept(self) -> bool {
        self as u32 >= Self::Call as u32
    }
}

#[derive(Debug)]
pub(crate) struct Frame {
    pub(crate) kind: Kind,
    pub(crate) number: u32,
    pub(crate) session: u64,
    /// The number of the last kept frame that the sender has received.
    pub(crate) received: u32,
    pub(crate) payload: Vec<u8>,
}

impl Frame {
    /// A frame that opens a connection, or answers one that does.
    pub(crate) fn greeting(kind: Kind, number: u32, session: u64, words: &[u32]) -> Vec<u8> {
        encode(kind, number, session, NO_NUMBER, words, &[])
    }

    /// The first frame of `bytes` and its length, or `None` if only a part of it is there.
    pub(crate) fn parse(bytes: &[u8], largest: usize) -> io::Result<Option<(Self, usize)>> {
        let invalid = |cause: String| io::Error::new(io::ErrorKind::InvalidData, cause);
        let Some(length) = word(bytes, 0).map(|length| length as usize) else { return Ok(None) };
        if !(HEADER_BYTES..=largest).contains(&length) {
            return Err(invalid(match bytes {
                [0x15 | 0x16, 3, ..] => "the other end speaks TLS, and this one does not".into(),
                _ => format!("a frame claims {length} bytes, not {HEADER_BYTES} to {largest}"),
            }));
        }
        let Some(frame) = bytes.get(..length) else { return Ok(None) };
        let [number, high, low, received, kind] =
            [1, 2, 3, 4, 5].map(|index| word(frame, index).unwrap_or_default());
        let kind = Kind::numbered(kind)
            .ok_or_else(|| invalid(format!("a frame has the unknown type {kind}")))?;
        let session = u64::from(high) << 32 | u64::from(low);
        let payload = frame[HEADER_BYTES..].to_vec();
        Ok(Some((Self { kind, number, session, received, payload }, length)))
    }

    /// One of the 32-bit words with which the payload begins.
    pub(crate) fn word(&self, index: usize) -> Option<u32> {
        word(&self.payload, index)
    }
}

/// A frame whose payload is `words` and then `message`.
pub(crate) fn encode(
    kind: Kind,
    number: u32,
    session: u64,
    received: u32,
    words: &[u32],
    message: &[u8],
) -> Vec<u8> {
    let length = HEADER_BYTES + 4 * words.len() + message.len();
    let (high, low) = ((session >> 32) as u32, session as u32);
    let header = [length as u32, number, high, low, received, kind as u32];
    let mut bytes = Vec::with_capacity(length);
    bytes.extend(header.iter().chain(words).flat_map(|word| word.to_be_bytes()));
    bytes.extend_from_slice(message);
    bytes
}

fn word(bytes: &[u8], index: usize) -> Option<u32> {
    bytes.get(4 * index..)?.first_chunk().copied().map(u32::from_be_bytes)
}

/// The sequence number after `number`. They have 31 bits, and wrap.
pub(crate) fn after(number: u32) -> u32 {
    if number >= NO_NUMBER { 0 } else { (number + 1) % NO_NUMBER }
}

/// Whether a peer that has `received` that number has the frame `number`.
pub(crate) fn covers(received: u32, number: u32) -> bool {
    received < NO_NUMBER && received.wrapping_sub(number) % NO_NUMBER < NO_NUMBER / 2
}
