//! The options of every command that joins an HLA federation.

use std::path::{Path, PathBuf};

use crate::Result;
use crate::hla::{HlaOptions, Mapping};
use clap::Args;

use super::times::wait;

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "HLA")]
pub(crate) struct HlaArguments {
    /// Join a federation at this RTI: HOST[:PORT], tls://HOST[:PORT], or `local` for one inside
    /// this process
    #[arg(long, value_name = "ADDR")]
    hla: Vec<String>,
    /// The federation's name; `learn` shares its work among several [default: Drillmaster]
    #[arg(long, value_name = "NAME")]
    federation: Vec<String>,
    /// A FOM module; repeats; `drillmaster` is our own, which is added unless these have RPR
    #[arg(long, value_name = "FILE")]
    fom: Vec<PathBuf>,
    /// Have the simulator load the scenario of this name, and start it
    #[arg(long, value_name = "SCENARIO")]
    load: Option<String>,
    /// Go by the clock on the wall, for a federation without time management
    #[arg(long)]
    real_time: bool,
    /// Pause this long at each tick, for a simulator that tells its state late
    #[arg(long, value_name = "TIME", value_parser = wait)]
    tick_delay: Option<f64>,
    /// How long to wait for the RTI, for time to advance and for entities to appear [default: 30 s]
    #[arg(long, value_name = "TIME", value_parser = wait)]
    patience: Option<f64>,
    /// For TLS, the certificate of the RTI or of its authority (PEM)
    #[arg(long, value_name = "FILE")]
    trust: Option<PathBuf>,
    /// Start the RTI with this command, and again if it crashes
    #[arg(long, value_name = "COMMAND")]
    start_rti: Option<String>,
    /// Start the simulator with this command, in which {rti} and {federation} are filled in
    #[arg(long, value_name = "COMMAND")]
    start_simulator: Option<String>,
    /// Load a scenario with this command, in which {scenario} and {seed} are filled in too
    #[arg(long, value_name = "COMMAND")]
    load_command: Option<String>,
}

/// The option that adds a mapping's words, with or without a federation.
#[derive(Args, Default, PartialEq)]
pub(crate) struct MappingArgument {
    /// A mapping file, which makes words of an HLA federation's attributes and interactions
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
}

impl MappingArgument {
    pub(crate) fn load(&self) -> Result<Option<Mapping>> {
        self.mapping.as_ref().map(Mapping::load).transpose()
    }
}

impl HlaArguments {
    /// `logs` is the folder for the logs of the programs that are started.
    pub(crate) fn options(&self, mapping: Option<Mapping>, logs: &Path) -> HlaOptions {
        let mut options = HlaOptions::default();
        (options.addresses, options.federations) = (self.hla.clone(), self.federation.clone());
        (options.foms, options.mapping, options.trust) =
            (self.fom.clone(), mapping, self.trust.clone());
        (options.load, options.is_real_time) = (self.load.clone(), self.real_time);
        (options.delay, options.patience) = (self.tick_delay, self.patience);
        (options.start_rti, options.start_simulator) =
            (self.start_rti.clone(), self.start_simulator.clone());
        (options.load_command, options.logs) = (self.load_command.clone(), logs.to_owned());
        options
    }

    /// Refuses these options unless they, or a file's with them, name a federation.
    pub(crate) fn require_address(&self, options: &HlaOptions) -> Result<()> {
        match options.has_address() || *self == Self::default() {
            true => Ok(()),
            false => Err(crate::Error::input("these options are for a federation; add --hla ADDR")),
        }
    }
}
