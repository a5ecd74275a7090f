//! The runtime as a host uses it.

mod continuity;
mod declaring;
mod support;
mod together;
