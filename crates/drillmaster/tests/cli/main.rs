//! Runs the real program in scratch folders. One test binary, so that it is linked once.

mod check;
mod fmt;
mod sandbox;
mod show;
mod usage;
