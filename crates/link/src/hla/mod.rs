//! HLA: object models, the Federate Protocol, an RTI, and federations as worlds.

pub mod fom;
pub mod rpr;
