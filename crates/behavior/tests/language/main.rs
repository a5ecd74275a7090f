//! The language and its runtime, through the public interface. One binary, so it is linked once.

mod editing;
mod errors;
mod expressions;
mod limits;
mod random;
mod reference;
mod support;
mod syntax;
mod ticks;
