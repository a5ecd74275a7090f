//! What those need to know of a scenario who join it to an outside simulator.

use drillmaster_behavior::Vocabulary;
use drillmaster_world::{Drill, EntityId, Identity, LocalFrame};

use super::Scenario;
use crate::words::WORDS;

impl Scenario {
    /// The words that its behaviors may use.
    pub fn vocabulary(&self) -> &Vocabulary {
        self.added.as_ref().map_or(&WORDS.vocabulary, |added| added.vocabulary())
    }

    /// Says where on earth its positions lie.
    pub fn place_on_earth(&mut self, frame: LocalFrame) {
        self.frame = Some(frame);
    }

    /// Its entities, by number.
    pub fn roll(&self) -> Vec<Identity> {
        let owned = |it: crate::Identity<'_>| Identity {
            name: it.name.to_owned(),
            side: it.side.map(str::to_owned),
            entity_type: Some(it.entity_type.to_owned()),
        };
        self.identities().map(owned).collect()
    }

    /// The entities that have behaviors, each with its own.
    pub fn assigned(&self) -> Vec<(EntityId, &Drill)> {
        let numbered = (0..).map(EntityId).zip(&self.entities);
        numbered.filter_map(|(id, it)| Some((id, &*it.control.assignment()?.drill))).collect()
    }
}
