//! HLA: object models, the Federate Protocol, an RTI, and federations as worlds.

pub mod federate;
pub mod fom;
mod protocol;
pub mod rpr;
pub mod rti;
pub(crate) mod session;
