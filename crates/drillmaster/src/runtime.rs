//! Running behaviors in your own simulator.
//!
//! Declare a [`Vocabulary`], [`load`] a behavior against it, keep one [`State`] for each entity,
//! and tick it with a [`Host`] that answers observations and carries out actions.

pub use drillmaster_behavior::{
    ActionId, Behavior, Call, Dimension, GroupHost, Host, NodeId, ObservationId, Parameter, State,
    States, Status, Type, Variable, Vocabulary, Word,
};
use drillmaster_behavior::{Source, compile};

use crate::{Error, Result};

/// Compiles the tree named `entry`, or else the first, from the text of a `.drill` file.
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
