//! The words that the behavior editor knows.

use drillmaster_behavior::Vocabulary;

use crate::hla::Mapping;
use crate::vocabulary;

/// The built-in words, and those of the files that are sound mappings. A behavior does not say
/// which mapping it is for, so all count; of two words with one name, the first does.
pub(super) fn with_mappings(files: &[String]) -> Vocabulary {
    let mut all = vocabulary();
    for mapping in files.iter().filter_map(|file| Mapping::load(file).ok()) {
        let own = Mapping::vocabulary(Some(&mapping));
        for (_, word, ty) in own.observations() {
            if all.word(&word.name).is_none() {
                all.observation(word.clone(), ty.clone());
            }
        }
        for (_, word) in own.actions() {
            if all.word(&word.name).is_none() {
                all.action(word.clone());
            }
        }
    }
    all
}
