//! `drillmaster rti`: the embedded RTI as a program of its own.

use std::path::PathBuf;
use std::time::Duration;

use crate::{Error, Result};
use clap::Args;
use drillmaster_link::hla::rti::{Rti, RtiOptions};

use super::console;
use super::times::wait;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Where to listen; the port is 15164 unless given, 15165 for TLS, and 0 picks a free one
    #[arg(long, default_value = "127.0.0.1", value_name = "ADDR")]
    listen: String,
    /// Serve TLS with this certificate chain (PEM)
    #[arg(long, requires = "key", value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// The certificate's private key (PEM)
    #[arg(long, requires = "certificate", value_name = "FILE")]
    key: Option<PathBuf>,
    /// How long a federate that is cut off keeps its place, while the others wait [default: 10 s]
    #[arg(long, value_parser = wait, value_name = "TIME")]
    resume_window: Option<f64>,
    /// After how long a silent federate counts as cut off [default: 180 s]
    #[arg(long, value_parser = wait, value_name = "TIME")]
    silence: Option<f64>,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let defaults = RtiOptions::default();
    let options = RtiOptions {
        listen: arguments.listen,
        tls: arguments.certificate.zip(arguments.key),
        resume_window: arguments
            .resume_window
            .map_or(defaults.resume_window, Duration::from_secs_f64),
        silence: arguments.silence.map_or(defaults.silence, Duration::from_secs_f64),
    };
    let rti = Rti::start(&options).map_err(Error::input)?;
    console::print(format_args!("listening on {}", rti.address()))?;
    if !rti.local_address().ip().is_loopback() {
        tracing::warn!("whoever can reach this address can join: the RTI asks for no credentials");
    }
    // It keeps nothing on disk, so any signal may end it.
    loop {
        std::thread::park();
    }
}
