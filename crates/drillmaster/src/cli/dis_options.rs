//! The options of every command that joins a DIS exercise.

use std::net::Ipv4Addr;
use std::path::PathBuf;

use crate::{Error, Result};
use clap::Args;
use drillmaster_link::dis::{DisExercise, DisSettings};
use drillmaster_link::exercise::Timeouts;

use super::times::duration;

#[derive(Args, Default, PartialEq)]
pub(crate) struct DisArguments {
    /// The address is that of a whole subnet, such as 192.168.1.255:3000
    #[arg(long)]
    broadcast: bool,
    /// The address of the network card for a multicast group
    #[arg(long, value_name = "IP")]
    interface: Option<Ipv4Addr>,
    /// The number of the DIS exercise [default: all when recording, 1 when running]
    #[arg(long, value_name = "N")]
    exercise: Option<u8>,
    /// The silence after which an entity is gone [default: 12 s, or 144 s if it stands still]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    timeout: Option<f64>,
    /// Also keep every datagram, as it came or went, in this pcap file
    #[arg(long, value_name = "FILE.pcap")]
    pub(crate) capture: Option<PathBuf>,
}

impl DisArguments {
    /// Joins with these options laid over some settings.
    pub(crate) fn join(&self, mut settings: DisSettings) -> Result<DisExercise> {
        settings.network.is_broadcast |= self.broadcast;
        settings.network.interface = self.interface.or(settings.network.interface);
        settings.exercise = self.exercise.or(settings.exercise);
        settings.timeouts = self.timeout.map_or(settings.timeouts, Timeouts::of);
        settings.capture.clone_from(&self.capture);
        DisExercise::join(settings).map_err(Error::input)
    }
}
