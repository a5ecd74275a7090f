//! The language and its runtime, through the public interface. One binary, so it is linked once.

mod support;
mod ticks;
