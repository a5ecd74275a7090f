//! What Drillmaster's own crates need of this one. It is not API: any release may change it.

use drillmaster_behavior as core;

use crate::Vocabulary;
pub use crate::debug::breakpoints::Breakpoint;
pub use crate::debug::client::Client;
pub use crate::debug::view::{ListedBehavior, ListedEntity, Overview, Stop};

/// A host's words, as the compiler knows them.
pub fn words_of(vocabulary: &Vocabulary) -> &core::Vocabulary {
    &vocabulary.words
}
