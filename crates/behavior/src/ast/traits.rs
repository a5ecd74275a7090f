//! What a file says about an entity besides its behaviors: gauges and descriptors.

use super::{Argument, Expr, Name, Parameter, Span};
use crate::Type;

/// `gauge NAME { RULES MODES }`: a number that events raise and that fades with time.
#[derive(Clone, Debug, PartialEq)]
pub struct Gauge {
    /// Its name and starting value.
    pub variable: Parameter,
    /// Calls of `raise`, `fade`, `halve`, `hold` and `limit`.
    pub rules: Vec<Expr>,
    /// In the order written.
    pub modes: Vec<Mode>,
}

/// `mode NAME(FROM, until: UNTIL)`: a condition that a gauge switches at thresholds.
#[derive(Clone, Debug, PartialEq)]
pub struct Mode {
    /// Its name, as a `bool`.
    pub variable: Parameter,
    /// The thresholds.
    pub arguments: Vec<Argument>,
}

/// `descriptor NAME { VALUE { VALUE ... } ... }`: a hierarchy by which behaviors have versions.
#[derive(Clone, Debug, PartialEq)]
pub struct Descriptor {
    /// Its name and starting value. The type is a choice of [`ROOT`](Self::ROOT) and then the
    /// values as written.
    pub variable: Parameter,
    /// How far below the root each of those choices is.
    pub depths: Vec<usize>,
}

impl Descriptor {
    /// The value at the top of every hierarchy.
    pub const ROOT: &str = "any";

    /// The root and then the values, parents first.
    pub fn values(&self) -> &[Name] {
        match &self.variable.ty {
            Type::Choice(names) => names,
            _ => &[],
        }
    }

    /// The index of the last value that is below the one at `index`, or else `index`.
    pub fn last_below(&self, index: usize) -> usize {
        let is_below = |depth: &&usize| **depth > self.depths[index];
        index + self.depths[index + 1..].iter().take_while(is_below).count()
    }
}

/// `DESCRIPTOR: VALUE`, after the `for` of a behavior's version.
#[derive(Clone, Debug)]
pub struct Qualifier {
    /// The hierarchy.
    pub descriptor: Name,
    /// The version fits this value and those below it.
    pub value: Name,
    /// Of both.
    pub span: Span,
}
equal_but_for_span!(Qualifier: descriptor, value);
