//! Runs the real program in scratch folders. One test binary, so that it is linked once.

mod api;
mod behaviors;
mod bounding;
mod browser;
mod check;
mod demo;
mod dis;
mod faults;
mod fmt;
mod goals;
mod hla;
mod learn;
mod manual;
mod mistakes;
mod models;
mod odds;
mod other_tools;
#[path = "../support/bounding.rs"]
mod overwatch;
mod patrols;
mod public_files;
mod recordings;
mod reloading;
mod rescue;
mod review;
mod run;
mod sandbox;
mod score;
#[path = "../support/scripts.rs"]
mod scripts;
#[path = "../support/sentries.rs"]
mod sentries;
mod sentry;
mod show;
mod standing_in;
mod studio;
mod tables;
mod teams;
mod terrain;
mod usage;
#[path = "../support/walkers.rs"]
mod walkers;
