//! Lets the studio, or a tool of your own, look into a running host.
//!
//! The host opens a [`Debugger`], shows its address to the user, and polls it before every tick:
//!
//! ```
//! # use drillmaster_runtime::*;
//! # fn run(runtime: &mut Runtime, world: &mut impl Host) -> Result<()> {
//! let mut debugger = debug::Debugger::open(0, None)?;
//! println!("attach to {}", debugger.address());
//! loop {
//!     if debugger.poll(runtime, world) {
//!         runtime.tick(runtime.now() + 0.1, world);
//!         // Advance your world here.
//!     }
//!     // Draw a frame, or sleep.
//! }
//! # }
//! ```
//!
//! The other end is a [`Client`]. The protocol between them is lines of text, and is described in
//! the manual's page on attaching.

mod answers;
mod breakpoints;
mod client;
mod connection;
mod debugger;
mod rows;
mod values;
mod view;

pub use breakpoints::Breakpoint;
pub use client::Client;
pub use debugger::Debugger;
pub use drillmaster_behavior::inspect::{Inspection, Line, Score, Value};
pub use view::{ListedBehavior, ListedEntity, Overview, Pose, Stop};

/// The version of the protocol.
const VERSION: u32 = 1;
/// What an address starts with.
const SCHEME: &str = "drill://";
