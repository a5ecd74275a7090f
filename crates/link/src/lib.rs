//! DIS and HLA as worlds, and the embedded RTI.

pub mod dis;
pub mod exercise;
pub mod hla;
pub mod supervision;
