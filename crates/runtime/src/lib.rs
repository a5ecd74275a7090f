//! Runs behaviors in your own simulator.
//!
//! Declare what entities can observe and do in a [`Vocabulary`]. Give that to a [`Runtime`], which
//! holds the behaviors and all that each entity remembers. Then tick it with a [`Host`], which
//! answers observations and carries out actions.
//!
//! ```
//! use drillmaster_runtime::*;
//!
//! struct Field { is_dark: bool, log: Vec<String> }
//!
//! impl Host for Field {
//!     fn observe(&mut self, _: EntityId, _: ObservationId, _: &[f64]) -> f64 {
//!         self.is_dark.into()
//!     }
//!     fn act(&mut self, entity: EntityId, _: ActionId, pace: &[f64], call: Call<'_>) -> Status {
//!         if call.starting {
//!             self.log.push(format!("{entity} walks at {} m/s", pace[0]));
//!         }
//!         Status::Running
//!     }
//!     fn halt(&mut self, entity: EntityId, _: ActionId) {
//!         self.log.push(format!("{entity} stops"));
//!     }
//! }
//!
//! let mut words = Vocabulary::new();
//! words.declare_observation("is_dark: bool")?;
//! words.declare_action("walk(pace: m/s = 1 m/s)")?;
//!
//! let mut runtime = Runtime::new(words, 1);
//! runtime.load("day.drill", "drill 1  tree day { guard(not is_dark) { walk(9 km/h) } }", None)?;
//! runtime.add(Entity::new(EntityId(7), "day.drill"))?;
//!
//! let mut field = Field { is_dark: false, log: Vec::new() };
//! runtime.tick(0.0, &mut field);
//! field.is_dark = true;
//! runtime.tick(0.1, &mut field);
//! assert_eq!(field.log, ["7 walks at 2.5 m/s", "7 stops"]);
//! # Ok::<(), Error>(())
//! ```
//!
//! | To | Call |
//! |---|---|
//! | give an entity a target, or read its blackboard | [`Runtime::set`], [`Runtime::get`] |
//! | share blackboards, and let entities send messages | [`Entity::group`] |
//! | send a message yourself | [`Runtime::send`] |
//! | save and go on later, in the middle of actions | [`Runtime::save`], [`Runtime::restore`] |
//! | take up an edited file while running | [`Runtime::reload`] |
//! | ask why an entity does what it does | [`Runtime::watch`], [`Runtime::why`] |
//! | let the studio attach | [`debug::Debugger`] |
//!
//! Every value is an `f64`: quantities in meters, seconds and degrees, booleans as 0 or 1, choices
//! as their index, entities and other things as your own numbers for them. NaN is unknown, or `none`.

mod behavior;
pub mod debug;
mod entity;
mod error;
mod host;
mod messages;
mod runtime;
#[doc(hidden)]
pub mod unsupported;
mod vocabulary;

pub use behavior::Behavior;
pub use drillmaster_behavior::{ActionId, ObservationId, Status};
pub use entity::{Entity, EntityId};
pub use error::{Error, ErrorKind, Result};
pub use host::{Call, Host};
pub use messages::Message;
pub use runtime::Runtime;
pub use vocabulary::{Signature, Vocabulary};
