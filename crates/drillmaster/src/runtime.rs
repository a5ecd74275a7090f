//! Running behaviors in your own simulator.
//!
//! Declare a [`Vocabulary`], [`load`] a behavior against it, keep one [`State`] for each entity,
//! and tick it with a [`Host`] that answers observations and carries out actions.
//!
//! | To | Call |
//! |---|---|
//! | give each entity its own luck | [`Behavior::seed`] |
//! | save and go on later, mid-action | [`Behavior::save`], [`Behavior::restore`] |
//! | take up an edited file while running | [`load`] it, then [`Behavior::adopt`] each state |
//! | ask why an entity does what it does | [`Behavior::tick_traced`], [`explain`] |
//! | share blackboards | [`Boards`] |
//!
//! ```
//! use drillmaster::runtime::*;
//!
//! struct Log(Vec<&'static str>);
//! impl Host for Log {
//!     fn now(&self) -> f64 { 0.0 }
//!     fn observe(&mut self, _: ObservationId, _: &[f64]) -> f64 { 1.0 }
//!     fn act(&mut self, _: ActionId, _: &[f64], call: Call<'_>) -> Status {
//!         self.0.push(if call.starting { "start" } else { "go on" });
//!         Status::Running
//!     }
//!     fn halt(&mut self, _: ActionId) { self.0.push("halt") }
//! }
//!
//! let mut words = Vocabulary::new();
//! words.observation(Word::new("is_dark"), Type::Bool);
//! words.action(Word::new("rest"));
//! let text = "drill 1  tree night { is_dark  rest }";
//! let old = load("night.drill", text, None, &words)?;
//! let (mut state, mut host, mut trace) = (old.new_state(), Log(Vec::new()), Trace::new());
//! old.tick_traced(&mut state, &mut host, &mut trace);
//! assert!(explain(&trace, "night.drill", text).contains("`is_dark` held"));
//!
//! let mut copy = old.new_state();
//! old.restore(&mut copy, &old.save(&state)).unwrap();
//! let new = load("night.drill", "drill 1  tree night { rest }", None, &words)?;
//! new.tick(&mut new.adopt(&old, &copy, &mut host), &mut host);
//! assert_eq!(host.0, ["start", "go on"]);
//! # Ok::<(), drillmaster::Error>(())
//! ```

pub use drillmaster_behavior::{
    ActionId, Behavior, BoardError, Boards, Call, Dimension, Finding, GroupHost, Host, Membership,
    NodeId, ObservationId, Parameter, Reason, RestoreError, State, States, Status, Trace, Type,
    Variable, Vocabulary, Word,
};
use drillmaster_behavior::{Source, compile};

use crate::{Error, Result};

/// Compiles the tree or network named `entry`, or else the first, from the text of a `.drill` file.
/// Errors quote the text under `file_name`.
pub fn load(
    file_name: &str,
    text: &str,
    entry: Option<&str>,
    vocabulary: &Vocabulary,
) -> Result<Behavior> {
    let source = Source::parse(file_name, text);
    if source.has_errors() {
        return Err(Error::input(source.render(source.diagnostics())));
    }
    compile(source.file(), entry, vocabulary).map_err(|errors| Error::input(source.render(&errors)))
}

/// A trace as lines for people, each with its place in the text that was given to [`load`].
pub fn explain(trace: &Trace, file_name: &str, text: &str) -> String {
    trace.explain(&Source::parse(file_name, text))
}
