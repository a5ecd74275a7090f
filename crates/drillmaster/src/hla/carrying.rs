//! Which words a federation can carry.

use drillmaster_behavior::Vocabulary;
use drillmaster_link::hla::federation::{Ability, Model};
use drillmaster_world::Drill;

use crate::{Error, Result, vocabulary};

/// What only the built-in world does or knows.
const NEVER_CARRIED: [&str; 9] = [
    "fire_at",
    "escort",
    "release",
    "pass_to",
    "is_blocked",
    "escorted_by",
    "escorting",
    "holder",
    "has_object",
];
/// What passes between the controlled entities, and never reaches the federation.
const AMONG_OURSELVES: [&str; 4] = ["send", "tell", "take_message", "set_formation"];

/// Refuses the first of some words that the federation cannot carry. `user` names what has them.
pub(super) fn check_words<'a>(
    user: &str,
    words: impl IntoIterator<Item = &'a str>,
    model: &Model,
) -> Result<()> {
    let built_in = vocabulary();
    for word in words {
        let ability = match word {
            _ if NEVER_CARRIED.contains(&word) => {
                return Err(Error::input(format!(
                    "{user} uses `{word}`, which RPR and NETN-ETR cannot carry; remove it, or map an attribute or interaction in its place with --mapping"
                )));
            }
            "set_stance" => Ability::Stance,
            "aim_at" | "look" => Ability::Aim,
            "fire" => Ability::Fire,
            "reload" | "magazine" | "magazine_size" | "reserve" => Ability::Reload,
            _ if built_in.find_action(word).is_some() && !AMONG_OURSELVES.contains(&word) => {
                Ability::Move
            }
            _ => continue,
        };
        if let Some(lack) = model.lack(ability) {
            let hint = match lack.ends_with("UniqueId") {
                true => "NETN has it in NETN-MIM.xml",
                false => "ours is `--fom drillmaster`",
            };
            return Err(Error::input(format!(
                "{user} uses `{word}`, but the federation's FOM has no `{lack}` to carry it; add the module that has it with --fom ({hint}), or map an interaction in its place with --mapping"
            )));
        }
    }
    Ok(())
}

pub(super) fn check_drill(
    user: &str,
    drill: &Drill,
    words: &Vocabulary,
    model: &Model,
) -> Result<()> {
    let behavior = drill.behavior();
    let actions = behavior.actions().into_iter().map(|id| &*words.action_word(id).name);
    let observations =
        behavior.observations().into_iter().map(|id| &*words.observation_word(id).name);
    check_words(user, actions.chain(observations), model)
}
