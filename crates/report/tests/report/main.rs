//! Draws through the public API, and reads the results back with an XML parser.

mod charts;
mod maps;
mod pages;
mod reading;
mod trees;
