//! Sessions of the Federate Protocol, which outlive the connections that carry them.

mod client;
mod outbox;
pub(crate) mod tls;
mod transport;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use client::Client;
pub(crate) use outbox::Outbox;
pub(crate) use transport::{Reader, Writer, is_timeout, split};

/// The standard's port for plain TCP.
pub(crate) const TCP_PORT: u16 = 15164;
/// The standard's port for TLS.
pub(crate) const TLS_PORT: u16 = 15165;

/// The most bytes that may wait for one federate before it is given up as too slow.
pub(crate) const LARGEST_BACKLOG: usize = 256 << 20;

/// Locks even after a panic, so that one broken session still gets cleaned up.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The `HOST:PORT` of an RTI's address as federates write it.
pub(crate) fn place_of(address: &str) -> String {
    match address.split_once("://") {
        Some(("tls", rest)) => with_port(rest, TLS_PORT),
        Some((_, rest)) => with_port(rest, TCP_PORT),
        None => with_port(address, TCP_PORT),
    }
}

/// Adds `port` to an address that has none. A port alone is on loopback.
pub(crate) fn with_port(address: &str, port: u16) -> String {
    if address.parse::<u16>().is_ok() {
        format!("127.0.0.1:{address}")
    } else if address.parse::<std::net::Ipv6Addr>().is_ok() {
        format!("[{address}]:{port}")
    } else if address.ends_with(']') || !address.contains(':') {
        format!("{address}:{port}")
    } else {
        address.to_owned()
    }
}
