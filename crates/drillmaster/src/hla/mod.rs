//! Recording, controlling and learning in a simulator that is reached over HLA.
//!
//! [`HlaOptions`] say where it is. [`run`] puts behaviors
//! in charge of its entities, and an [`Experiment`](crate::learning::Experiment) that has such
//! options tries its candidates there. [`serve`] makes the built-in world such a simulator.

mod carrying;
mod learning;
mod listening;
mod options;
mod outside;
mod publishing;
mod running;
mod serving;
mod sharing;
mod site;

use drillmaster_link::hla::federation::FederationError;

pub(crate) use self::learning::ExternalSummary;
pub(crate) use self::learning::{confirm_team, learn, serve_learning};
pub(crate) use self::listening::listen;
pub use self::options::Mapping;
pub(crate) use self::options::{HlaOptions, HlaTable};
pub(crate) use self::publishing::publish;
pub(crate) use self::running::run_attended;
pub(crate) use self::running::{Interrupted, run};
pub(crate) use self::serving::{Serving, serve};
use crate::Error;

fn failed(error: FederationError) -> Error {
    if error.is_bad_input { Error::input(error) } else { Error::failure(error) }
}
