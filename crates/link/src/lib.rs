//! DIS and HLA as worlds, and the embedded RTI.

pub mod exercise;
pub mod hla;
