//! The language and its runtime, through the public interface. One binary, so it is linked once.

mod continuity;
mod control;
mod editing;
mod errors;
mod expressions;
mod fuzzy;
mod generated;
mod limits;
mod models;
mod networks;
mod planning;
mod random;
mod reasoners;
mod reference;
mod sheets;
mod support;
mod syntax;
mod tasks;
mod ticks;
