//! Counting what could not be used.

use std::collections::BTreeMap;
use std::fmt;

/// How often each kind of odd input has come.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Oddities(BTreeMap<&'static str, u64>);

impl Oddities {
    /// Counts one more of a kind, which is named in the plural: `truncated PDUs`.
    pub fn count(&mut self, kind: &'static str) {
        self.add(kind, 1);
    }

    /// Counts several.
    pub(crate) fn add(&mut self, kind: &'static str, count: u64) {
        if count > 0 {
            *self.0.entry(kind).or_default() += count;
        }
    }

    /// These and those.
    pub fn and(mut self, other: &Self) -> Self {
        other.iter().for_each(|(kind, count)| self.add(kind, count));
        self
    }

    /// Each kind with its count.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.0.iter().map(|(&kind, &count)| (kind, count))
    }

    /// Whether nothing was odd.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Oddities {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<_> = self.iter().map(|(kind, count)| format!("{kind} ({count})")).collect();
        formatter.write_str(&parts.join(", "))
    }
}
