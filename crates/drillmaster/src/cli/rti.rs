//! `drillmaster rti`: the embedded RTI as a program of its own.

use std::path::PathBuf;
use std::time::Duration;

use crate::{Error, Result};
use clap::Args;
use drillmaster_link::hla::rti::{Rti, RtiOptions};

use super::console;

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
    /// How long a federate that is cut off keeps its place, while the others wait [default: 10]
    #[arg(long, value_parser = seconds, value_name = "SECONDS")]
    resume_window: Option<Duration>,
    /// After how long a silent federate counts as cut off [default: 180]
    #[arg(long, value_parser = seconds, value_name = "SECONDS")]
    silence: Option<Duration>,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let defaults = RtiOptions::default();
    let options = RtiOptions {
        listen: arguments.listen,
        tls: arguments.certificate.zip(arguments.key),
        resume_window: arguments.resume_window.unwrap_or(defaults.resume_window),
        silence: arguments.silence.unwrap_or(defaults.silence),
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

fn seconds(text: &str) -> Result<Duration, String> {
    (text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds)))
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "give a number of seconds from 0.001 to 86400".to_owned())
}
