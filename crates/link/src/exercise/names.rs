//! Naming entities by their markings.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Identifier;

/// Characters in a marking.
const MARKING_LENGTH: usize = 11;

/// As much of a name as a marking holds: 11 characters of ASCII.
pub fn fitted_marking(name: &str) -> String {
    let fitted = |it: char| if it.is_ascii() && !it.is_control() { it } else { '?' };
    name.chars().take(MARKING_LENGTH).map(fitted).collect()
}

/// Gives each entity a name of its own: its first marking, or else its identifier.
#[derive(Clone, Debug, Default)]
pub struct Names {
    given: BTreeMap<Identifier, Arc<str>>,
    /// For each marking that is a name, whether another entity has come with it since.
    holders: BTreeMap<Arc<str>, bool>,
}

impl Names {
    /// Keeps a name from being given.
    pub fn reserve(&mut self, name: &str) {
        self.holders.insert(name.into(), false);
    }

    /// The name of an entity, which is settled the first time that this is asked.
    pub fn give(&mut self, id: Identifier, marking: &str) -> &Arc<str> {
        self.given.entry(id).or_insert_with(|| {
            let marking = marking.trim();
            // A marking that reads as an identifier could be another entity's name.
            if marking.is_empty() || marking.parse::<Identifier>().is_ok() {
                return id.to_string().into();
            }
            if let Some(is_repeated) = self.holders.get_mut(marking) {
                *is_repeated = true;
                return id.to_string().into();
            }
            self.holders.insert(marking.into(), false);
            marking.into()
        })
    }

    /// The name of an entity, or its identifier if it has not been given one.
    pub fn of(&self, id: Identifier) -> String {
        self.given.get(&id).map_or_else(|| id.to_string(), |name| name.to_string())
    }

    /// How many have been named.
    pub fn count(&self) -> usize {
        self.given.len()
    }

    /// Whether a marking has come from more than one entity.
    pub fn has_repeats(&self) -> bool {
        self.holders.values().any(|&is_repeated| is_repeated)
    }

    /// The names that hindsight changes. The first with a repeated marking has no better right to
    /// it than the others, and one that was spoken of before it was seen has a name by now.
    pub fn corrections(&self) -> BTreeMap<String, String> {
        let is_repeated = |name: &Arc<str>| self.holders.get(name) == Some(&true);
        let correction = |(id, name): (&Identifier, &Arc<str>)| match is_repeated(name) {
            true => (name.to_string(), id.to_string()),
            false => (id.to_string(), name.to_string()),
        };
        self.given.iter().map(correction).filter(|(old, new)| old != new).collect()
    }
}
