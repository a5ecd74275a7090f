//! The built-in world, through scenario text. One test binary, so that it is linked once.

mod assigning;
mod combat;
mod command;
mod cooperation;
mod instructing;
mod manual;
mod movement;
mod perception;
mod reading;
mod replaying;
mod saving;
mod script;
mod support;
