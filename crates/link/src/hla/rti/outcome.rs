//! What serving a call comes to: an answer, or one of the standard's exceptions.

use prost::Message;

use crate::hla::protocol::values::{Exception, One, Opaque, Text};

pub(super) type Result<T> = std::result::Result<T, Exception>;

/// The encoded answer to a call. Empty for a call that has nothing to say.
pub(super) type Reply = Vec<u8>;

pub(super) fn exception(name: &str, details: impl ToString) -> Exception {
    Exception { name: name.to_owned(), details: details.to_string() }
}

pub(super) fn raise<T>(name: &str, details: impl ToString) -> Result<T> {
    Err(exception(name, details))
}

/// Every handle of this RTI is a number in four bytes.
pub(super) fn handle(number: u32) -> Opaque {
    Opaque { data: number.to_be_bytes().to_vec() }
}

/// The number in a handle. For other bytes it is one that nothing has.
pub(super) fn number(handle: &Opaque) -> u32 {
    handle.data[..].try_into().map_or(u32::MAX, u32::from_be_bytes)
}

pub(super) fn handle_reply(number: u32) -> Reply {
    One { value: handle(number) }.encode_to_vec()
}

pub(super) fn text_reply(text: &str) -> Reply {
    Text::from(text).encode_to_vec()
}

/// The `CallResponse` to the call that has this field number.
pub(super) fn response(call: u32, outcome: Result<Reply>) -> Vec<u8> {
    let (field, body) = match outcome {
        Ok(reply) => (call + 1, reply),
        Err(exception) => (1, exception.encode_to_vec()),
    };
    let mut bytes = Vec::with_capacity(body.len() + 8);
    prost::encoding::bytes::encode(field, &body, &mut bytes);
    bytes
}
