//! Runs the real program in scratch folders. One test binary, so that it is linked once.

mod sandbox;
mod show;
mod usage;
