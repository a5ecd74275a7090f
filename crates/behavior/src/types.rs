//! The types of values. At run time every value is an `f64`, and NaN means unknown.

use std::fmt;
use std::sync::Arc;

use crate::{Dimension, Name};

/// What a value stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// 0 for false and 1 for true.
    Bool,
    /// A quantity in meters, seconds and degrees.
    Number(Dimension),
    /// The index of one of these names.
    Choice(Arc<[Name]>),
    /// The host's index of a thing of this kind, or NaN for `none`.
    Handle(Name),
}

impl Type {
    /// A handle to an entity.
    pub fn entity() -> Self {
        Self::Handle("entity".into())
    }

    /// One of `names`.
    pub fn choice(names: impl IntoIterator<Item = impl Into<Name>>) -> Self {
        Self::Choice(names.into_iter().map(Into::into).collect())
    }

    /// For messages: "a length (m)", "an entity".
    pub fn describe(&self) -> String {
        match self {
            Self::Bool => "true or false".into(),
            Self::Number(dimension) => dimension.describe(),
            Self::Choice(names) => format!("one of `{}`", names.join("`, `")),
            Self::Handle(kind) if kind.starts_with(['a', 'e', 'i', 'o']) => format!("an {kind}"),
            Self::Handle(kind) => format!("a {kind}"),
        }
    }
}

/// As written after a parameter's name.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => out.write_str("bool"),
            Self::Number(Dimension::NONE) => out.write_str("number"),
            Self::Number(dimension) => dimension.unit().fmt(out),
            Self::Choice(names) => write!(out, "choice({})", names.join(", ")),
            Self::Handle(kind) => out.write_str(kind),
        }
    }
}

impl From<Dimension> for Type {
    fn from(dimension: Dimension) -> Self {
        Self::Number(dimension)
    }
}
