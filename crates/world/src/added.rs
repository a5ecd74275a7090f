//! Words that a user adds to a world's own, for what only an outside simulator has.

use drillmaster_behavior::{ActionId, Expression, ObservationId, Type, Vocabulary, Word};

/// An observation of the entity that is its one argument.
#[derive(Clone, Debug)]
pub struct AddedObservation {
    /// Its name, which is also that of its column in recordings.
    pub name: String,
    /// What it gives.
    pub ty: Type,
    /// What stands in for it where neither a simulator nor a recording tells it.
    pub like: Option<Expression>,
}

/// An action that takes one decision.
#[derive(Clone, Debug)]
pub struct AddedAction {
    /// Its name.
    pub name: String,
    /// The action that stands in for it where no simulator takes it. The two have the same
    /// parameters. Without one it does nothing there.
    pub like: Option<ActionId>,
}

/// A world's vocabulary with more words after its own.
#[derive(Clone, Debug)]
pub struct AddedWords {
    vocabulary: Vocabulary,
    first_observation: usize,
    first_action: usize,
    observations: Vec<AddedObservation>,
    actions: Vec<AddedAction>,
}

impl AddedWords {
    /// None yet.
    pub fn after(vocabulary: Vocabulary) -> Self {
        Self {
            first_observation: vocabulary.observations().count(),
            first_action: vocabulary.actions().count(),
            vocabulary,
            observations: Vec::new(),
            actions: Vec::new(),
        }
    }

    /// Adds an observation, whose name must be free.
    pub fn add_observation(&mut self, word: Word, ty: Type, like: Option<Expression>) {
        let name = word.name.to_string();
        self.vocabulary.observation(word, ty.clone());
        self.observations.push(AddedObservation { name, ty, like });
    }

    /// Adds an action, whose name must be free.
    pub fn add_action(&mut self, word: Word, like: Option<ActionId>) {
        self.actions.push(AddedAction { name: word.name.to_string(), like });
        self.vocabulary.action(word);
    }

    /// These words for a world without the simulator: each action's name calls its stand-in.
    pub fn standing_in(&self) -> Self {
        let mut local = self.clone();
        for action in &self.actions {
            action.like.inspect(|&like| local.vocabulary.redirect(&action.name, like));
        }
        local
    }

    /// The world's words, and then the added ones.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// The added observations.
    pub fn observations(&self) -> &[AddedObservation] {
        &self.observations
    }

    /// The added actions.
    pub fn actions(&self) -> &[AddedAction] {
        &self.actions
    }

    /// The index of an observation among the added ones, if it is one.
    pub fn observation_index(&self, id: ObservationId) -> Option<usize> {
        usize::from(id.0).checked_sub(self.first_observation)
    }

    /// The index of an action among the added ones, if it is one.
    pub fn action_index(&self, id: ActionId) -> Option<usize> {
        usize::from(id.0).checked_sub(self.first_action)
    }
}
