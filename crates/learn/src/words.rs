//! What a search must know of a world to make trees for it.

use drillmaster_behavior::{ActionId, Vocabulary};
use drillmaster_world::Simulator;

/// A world's vocabulary, and which of its actions always succeed.
#[derive(Clone, Debug)]
pub struct Words<'a> {
    pub(crate) vocabulary: &'a Vocabulary,
    infallible: Vec<ActionId>,
}

impl<'a> Words<'a> {
    /// `never_fails` is as [`Simulator::never_fails`].
    pub fn new(vocabulary: &'a Vocabulary, never_fails: impl Fn(ActionId) -> bool) -> Self {
        let actions = vocabulary.actions().map(|(id, _)| id);
        Self { vocabulary, infallible: actions.filter(|&id| never_fails(id)).collect() }
    }

    /// Those of a simulator.
    pub fn of(simulator: &'a dyn Simulator) -> Self {
        Self::new(simulator.vocabulary(), |action| simulator.never_fails(action))
    }

    pub(crate) fn never_fails(&self, action: ActionId) -> bool {
        self.infallible.contains(&action)
    }
}
