//! Things that a scenario names and behaviors hold by number.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use super::document::{Read, Value, unknown};

/// Items in the order of their definition.
#[derive(Clone, Debug)]
pub(crate) struct Named<T> {
    /// What messages call one of them.
    noun: &'static str,
    items: Vec<(String, T)>,
    numbers: BTreeMap<String, usize>,
}

impl<T> Named<T> {
    pub(crate) fn new(noun: &'static str) -> Self {
        Self { noun, items: Vec::new(), numbers: BTreeMap::new() }
    }

    /// Adds an item, or replaces the one of this name, and gives its number.
    pub(crate) fn insert(&mut self, name: &str, item: T) -> usize {
        let number = *self.numbers.entry(name.to_owned()).or_insert(self.items.len());
        match self.items.get_mut(number) {
            Some(old) => old.1 = item,
            None => self.items.push((name.to_owned(), item)),
        }
        number
    }

    pub(crate) fn number(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&T> {
        self.number(name).map(|number| &self[number])
    }

    /// The number of the item that a value names.
    pub(crate) fn find(&self, value: Value<'_>) -> Read<usize> {
        self.find_in(value.text()?, value)
    }

    /// The number of the item with a name that is written somewhere in a value.
    pub(crate) fn find_in(&self, name: &str, value: Value<'_>) -> Read<usize> {
        self.number(name)
            .ok_or_else(|| unknown(value.span(), self.noun, name, self.iter().map(|it| it.0)))
    }

    /// The item that a behavior's value stands for, unless that is `none`.
    pub(crate) fn by_value(&self, value: f64) -> Option<&T> {
        self.items.get(value as usize).filter(|_| value >= 0.0).map(|item| &item.1)
    }

    pub(crate) fn name(&self, number: usize) -> &str {
        &self.items[number].0
    }

    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.items.iter().map(|(name, item)| (name.as_str(), item))
    }
}

impl<T> Index<usize> for Named<T> {
    type Output = T;

    fn index(&self, number: usize) -> &T {
        &self.items[number].1
    }
}

impl<T> IndexMut<usize> for Named<T> {
    fn index_mut(&mut self, number: usize) -> &mut T {
        &mut self.items[number].1
    }
}
