//! Draws through the public API, and reads the results back with an XML parser.

mod charts;
mod maps;
mod networks;
mod pages;
mod playback;
mod reading;
mod sentences;
mod trees;
