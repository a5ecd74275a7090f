//! Values of any datatype.

use std::sync::Arc;

/// A value does not fit its datatype, or a datatype cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ValueError(pub String);

/// A value of an attribute or parameter.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// Encodes as zero, empty, or the first enumerator. So does a field that is left out.
    #[default]
    Unset,
    /// A whole number, or an enumerated one that has no name.
    Integer(i128),
    /// Any other number. It is rounded for a datatype of whole numbers.
    Number(f64),
    /// An enumerator and its number.
    Enumerator(Arc<str>, i128),
    /// An array of characters. It also encodes as the enumerator of that name, or as octets.
    Text(String),
    /// An array of octets.
    Bytes(Vec<u8>),
    /// Any other array.
    List(Vec<Value>),
    /// A record. A variant record has its discriminant and the chosen alternative.
    Record(Vec<(Arc<str>, Value)>),
}

impl Value {
    /// A record with these fields.
    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Record(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// The part at a path of field names and element numbers, such as `Path.0.X`; the value
    /// itself for an empty path. What is not there is unset.
    pub fn at(&self, path: &str) -> &Self {
        let parts = path.split('.').filter(|part| !part.is_empty());
        parts.fold(self, |value, part| value.part(part).unwrap_or(&Self::Unset))
    }

    fn part(&self, name: &str) -> Option<&Self> {
        match self {
            Self::Record(fields) => fields.iter().find(|it| *it.0 == *name).map(|it| &it.1),
            Self::List(items) => items.get(name.parse::<usize>().ok()?),
            _ => None,
        }
    }

    /// Sets the part at a path, making the records and arrays on the way.
    pub fn set(&mut self, path: &str, value: Self) {
        if path.is_empty() {
            return *self = value;
        }
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        match (name.parse::<u16>().map(usize::from), &mut *self) {
            (Ok(index), Self::List(items)) => {
                items.resize(items.len().max(index + 1), Self::Unset);
                items[index].set(rest, value);
            }
            (Err(_), Self::Record(fields)) => {
                let index = fields.iter().position(|it| *it.0 == *name).unwrap_or_else(|| {
                    fields.push((name.into(), Self::Unset));
                    fields.len() - 1
                });
                fields[index].1.set(rest, value);
            }
            (index, _) => {
                *self =
                    if index.is_ok() { Self::List(Vec::new()) } else { Self::Record(Vec::new()) };
                self.set(path, value);
            }
        }
    }

    /// The number of a number or an enumerator.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(number) | Self::Enumerator(_, number) => Some(number as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The text of a text, or the name of an enumerator.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Enumerator(name, _) => Some(name),
            _ => None,
        }
    }

    /// The octets of an array of them; none for any other value.
    pub(crate) fn bytes(&self) -> &[u8] {
        if let Self::Bytes(bytes) = self { bytes } else { &[] }
    }

    /// The elements of an array; none for any other value.
    pub(crate) fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}
