//! Names that the language accepts, made from any text.

use std::collections::{BTreeMap, BTreeSet};

use drillmaster_behavior::Unit;
use drillmaster_behavior::ast::{Composite, Control};

/// What would read as something else in some place of a file, or hide what a translation needs.
const KEYWORDS: &str = "abs and any done exp fail failed false feature for fuzzy goto if interrupt is \
    known ln local max min mission model network none not or pow reaction round set sqrt state \
    succeed succeeded task time_in_action time_in_state tree true when";

/// Gives out each name once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    taken: BTreeSet<String>,
    /// The last number that was put after each name.
    numbers: BTreeMap<String, usize>,
}

impl Names {
    pub(crate) fn reserve<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) {
        self.taken.extend(names.into_iter().map(str::to_owned));
    }

    pub(crate) fn absorb(&mut self, other: &Self) {
        self.taken.extend(other.taken.iter().cloned());
    }

    /// The text itself if that can be, and else something like it.
    pub(crate) fn claim(&mut self, text: &str) -> String {
        self.claim_beside(text, &Self::default())
    }

    /// The same, and none that `outer` has given out.
    pub(crate) fn claim_beside(&mut self, text: &str, outer: &Self) -> String {
        let base = identifier(text);
        let mut name = base.clone();
        while is_keyword(&name) || outer.taken.contains(&name) || !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(base.clone()).or_insert(1);
            *number += 1;
            name = format!("{base}_{number}");
        }
        name
    }
}

fn is_keyword(name: &str) -> bool {
    KEYWORDS.split_whitespace().any(|keyword| keyword == name)
        || Composite::named(name).is_some()
        || Control::named(name).is_some()
        || Unit::parse(name).is_some()
}

/// At most 120 bytes, which leaves room for a number.
pub(crate) fn identifier(text: &str) -> String {
    let words =
        text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| !it.is_empty());
    let mut name = words.collect::<Vec<_>>().join("_");
    if !name.starts_with(|first: char| first.is_alphabetic() || first == '_') {
        name.insert(0, '_');
    }
    name.truncate(name.floor_char_boundary(120));
    name
}
