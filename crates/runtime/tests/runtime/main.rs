//! The runtime as a host uses it.

mod attaching;
mod continuity;
mod declaring;
mod support;
mod together;
