//! Names such as `F1-W1[c](note)`, which say who reacts to whom.

use serde::Serialize;

/// An entity's name, read as `NAME-TARGET[OPTIONS](NOTE)`; all but `NAME` may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Marking<'a> {
    /// What other markings call this entity.
    pub name: &'a str,
    /// What follows the first dash. It names a target only if such an entity exists.
    pub target: Option<&'a str>,
    /// Whether the options hold `c`: Drillmaster, and not the simulator, controls the entity.
    pub controlled: bool,
    /// Free text.
    pub note: Option<&'a str>,
}

impl<'a> Marking<'a> {
    /// Reads a marking. Any text is one: at the least, a name.
    pub fn parse(text: &'a str) -> Self {
        let (rest, note) = enclosed(text.trim(), '(', ')');
        let (rest, options) = enclosed(rest, '[', ']');
        let (name, target) = match rest.split_once('-') {
            Some((name, target)) if !name.is_empty() && !target.is_empty() => {
                (name.trim(), Some(target.trim()))
            }
            _ => (rest, None),
        };
        let controlled = options.is_some_and(|options| options.contains('c'));
        Self { name, target, controlled, note }
    }
}

/// Splits off a bracketed ending. HLA and DIS cut markings at 11 characters, so the closing
/// bracket may be missing.
fn enclosed(text: &str, open: char, close: char) -> (&str, Option<&str>) {
    match text.split_once(open) {
        Some((head, inside)) if !head.is_empty() && inside.ends_with(close) => {
            (head.trim_end(), inside.strip_suffix(close))
        }
        Some((head, inside)) if !head.is_empty() && !inside.contains(close) => {
            (head.trim_end(), Some(inside))
        }
        _ => (text, None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_but_the_name_is_optional() {
        for (text, name, target, controlled, note) in [
            ("F1-W1[c](note)", "F1", Some("W1"), true, Some("note")),
            ("F1[c]", "F1", None, true, None),
            ("F1-W1", "F1", Some("W1"), false, None),
            ("W1(a-b [c])", "W1", None, false, Some("a-b [c]")),
            ("F1-W1[c](no", "F1", Some("W1"), true, Some("no")),
            ("F1[x]", "F1", None, false, None),
            ("-7", "-7", None, false, None),
            ("", "", None, false, None),
        ] {
            assert_eq!(Marking::parse(text), Marking { name, target, controlled, note });
        }
    }
}
