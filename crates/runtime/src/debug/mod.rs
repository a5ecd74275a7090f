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
//! The protocol is lines of text, and is described in the manual's page on attaching.

mod answers;
pub(crate) mod breakpoints;
pub(crate) mod client;
mod connection;
mod debugger;
mod rows;
mod values;
pub(crate) mod view;

use breakpoints::Breakpoint;
pub use debugger::Debugger;
use drillmaster_behavior::inspect::{Inspection, Line, Score, Value};
pub use view::Pose;
use view::{ListedBehavior, ListedEntity, Overview, Stop};

/// The version of the protocol.
const VERSION: u32 = 1;
/// What an address starts with.
const SCHEME: &str = "drill://";
