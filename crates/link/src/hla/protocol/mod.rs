//! The HLA 4 Federate Protocol (IEEE 1516.1-2025): its frames, and the Protobuf messages in them.
//!
//! Only the messages that we use are declared, and those of the same shape share a type. The field
//! numbers are the standard's. Where an overload only adds fields, one type serves for both.

pub(crate) mod callbacks;
pub(crate) mod calls;
pub(crate) mod frame;
pub(crate) mod values;
