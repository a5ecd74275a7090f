//! Giving each worker of a farm a federation of its own.

use super::HlaOptions;
use super::options::USUAL_FEDERATION;
use super::site::LOCAL;
use crate::{Error, Result};

impl HlaOptions {
    /// One for each federation that is named. There is no limit if each can start its own simulator.
    pub(crate) fn most_workers(&self) -> Option<usize> {
        let named = self.federations.len().max(self.addresses.len()).max(1);
        (named > 1 || self.start_simulator.is_none()).then_some(named)
    }

    pub(super) fn for_worker(&self, number: usize) -> Result<Self> {
        let own = |all: &[String]| Vec::from_iter(all.iter().cycle().nth(number).cloned());
        let mut options = Self {
            addresses: own(&self.addresses),
            federations: own(&self.federations),
            logs: self.logs.join(format!("worker-{}", number + 1)),
            ..self.clone()
        };
        let shares_rti = options.addresses.iter().any(|address| address != LOCAL);
        match self.most_workers() {
            Some(most) if number >= most => {
                return Err(Error::input(format!(
                    "each worker needs a federation of its own, and there are {most}; name more, or give --start-simulator"
                )));
            }
            _ if shares_rti && self.start_rti.is_some() => {
                return Err(Error::input(
                    "each worker would start an RTI at the same address; leave out --hla, or start the RTI yourself",
                ));
            }
            None if shares_rti => {
                let name = self.federations.first().map_or(USUAL_FEDERATION, String::as_str);
                options.federations = vec![format!("{name}-{}", number + 1)];
            }
            _ => {}
        }
        Ok(options)
    }
}
