//! DIS and HLA as worlds, and the embedded RTI.

pub mod hla;
