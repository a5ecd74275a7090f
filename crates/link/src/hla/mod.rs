//! HLA: object models, the Federate Protocol, an RTI, and federations as worlds.

pub mod federate;
pub mod federation;
pub mod fom;
pub mod mapping;
mod protocol;
pub mod rpr;
pub mod rti;
pub(crate) mod session;
