//! The syntax tree: plain data that the parser returns and that programs build by hand.
//!
//! Equality ignores spans. `Display` prints source that parses back to an equal tree.

/// Implements `PartialEq` on the listed fields, which are all but the span.
macro_rules! equal_but_for_span {
    ($type:ty: $($field:ident),+) => {
        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                let Self { $($field,)+ span: _ } = self;
                $(*$field == other.$field)&&+
            }
        }
    };
}

mod expr;
mod identity;
mod kinds;
mod model;
mod network;
mod neural;
mod node;
mod placeholders;
mod print;
mod scope;
mod task;
mod traits;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use expr::Precedence;
pub use expr::{Argument, BinaryOperator, Expr, ExprKind, UnaryOperator};
pub use identity::NodeId;
pub(crate) use kinds::block_keywords;
pub use kinds::{Composite, Control};
pub use model::{Decision, Model};
pub use network::{Destination, Link, Transition};
pub use neural::{Input, Interval, Neural, Output};
pub use node::{Mark, Node, NodeKind};
pub use placeholders::Placeholder;
pub use scope::{Referent, Scope};
pub use task::{Clause, ClauseKind, TaskKind};
pub use traits::{Descriptor, Gauge, Mode, Qualifier};

use crate::Type;

/// The version of the language, which a file states as `drill 1`.
pub const VERSION: u32 = 1;

/// A name that is cheap to clone.
pub type Name = Arc<str>;

/// A range of bytes in source text. The default stands for no place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// One past the last byte.
    pub end: usize,
}

impl Span {
    /// From the start of this span to the end of `last`.
    #[must_use]
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    /// For slicing the text.
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// A whole `.drill` file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct File {
    /// In the order written.
    pub items: Vec<Item>,
}

/// Implements an iterator over the items of one kind.
macro_rules! items_of_kind {
    ($(#[$doc:meta] $method:ident: $kind:ident),+) => {$(
        #[$doc]
        pub fn $method(&self) -> impl Iterator<Item = &$kind> {
            self.items.iter().filter_map(|item| match item {
                Item::$kind(item) => Some(item),
                _ => None,
            })
        }
    )+};
}

impl File {
    items_of_kind! {
        /// The trees and networks; the first is the entry unless another is named.
        trees: Tree,
        /// The named expressions.
        features: Feature,
        /// The decision trees and neural networks.
        models: Model,
        /// The blocks of variables.
        blackboards: Blackboard,
        /// The gauges.
        gauges: Gauge,
        /// The descriptors, in the order in which they settle ties between versions.
        descriptors: Descriptor,
        /// The blocks of settings.
        blocks: Block
    }

    /// The tree or network of this name; the first, if it has versions.
    pub fn tree(&self, name: &str) -> Option<&Tree> {
        self.trees().find(|tree| &*tree.name == name)
    }
}

/// Something at the top level of a file.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    /// `tree NAME(PARAMETERS) { NODES }`, or `network NAME(PARAMETERS) { STATES }`
    Tree(Tree),
    /// `feature NAME(PARAMETERS) = EXPRESSION`, or `fuzzy` with the same and then `{ TERMS }`
    Feature(Feature),
    /// `model NAME(PARAMETERS): TYPE { DECISION }`
    Model(Model),
    /// `blackboard { NAME: TYPE = CONSTANT ... }`
    Blackboard(Blackboard),
    /// `gauge NAME { RULES }`
    Gauge(Gauge),
    /// `descriptor NAME { VALUES }`
    Descriptor(Descriptor),
    /// `KIND "LABEL" { KEY = CONSTANT ... }`
    Block(Block),
}

/// A named behavior. A network is one whose root is a [`NodeKind::Network`].
#[derive(Clone, Debug)]
pub struct Tree {
    /// What other trees call it.
    pub name: Name,
    /// Given by the caller, or by the host for the entry.
    pub parameters: Vec<Parameter>,
    /// Which entities this version is for; empty for the default version.
    pub version: Vec<Qualifier>,
    /// The only node of the body, or else a sequence of its nodes.
    pub root: Node,
    /// Of the name.
    pub span: Span,
}
equal_but_for_span!(Tree: name, parameters, version, root);

impl Tree {
    /// A tree with no place in a file.
    pub fn new(name: impl Into<Name>, parameters: Vec<Parameter>, root: Node) -> Self {
        Self { name: name.into(), parameters, version: Vec::new(), root, span: Span::default() }
    }

    /// Whether it is written as `network NAME { ... }`.
    pub fn is_network(&self) -> bool {
        matches!(self.root.kind, NodeKind::Network { .. }) && self.root.marks.is_empty()
    }
}

/// A named expression, inlined where it is used.
#[derive(Clone, Debug)]
pub struct Feature {
    /// What expressions call it.
    pub name: Name,
    /// Given by the caller.
    pub parameters: Vec<Parameter>,
    /// What it stands for.
    pub value: Expr,
    /// If it is a fuzzy variable, its terms with their shapes.
    pub terms: Vec<Entry>,
    /// Of the name.
    pub span: Span,
}
equal_but_for_span!(Feature: name, parameters, value, terms);

impl Feature {
    /// A feature with no place in a file.
    pub fn new(name: impl Into<Name>, parameters: Vec<Parameter>, value: Expr) -> Self {
        Self { name: name.into(), parameters, value, terms: Vec::new(), span: Span::default() }
    }
}

/// A parameter of a tree or feature, or a blackboard variable.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// What expressions call it.
    pub name: Name,
    /// What it holds.
    pub ty: Type,
    /// Its value when none is given.
    pub default: Option<Expr>,
    /// Of the name and type.
    pub span: Span,
}
equal_but_for_span!(Parameter: name, ty, default);

impl Parameter {
    /// A parameter with no default and no place in a file.
    pub fn new(name: impl Into<Name>, ty: Type) -> Self {
        Self { name: name.into(), ty, default: None, span: Span::default() }
    }

    /// Gives it a default.
    #[must_use]
    pub fn with_default(self, default: Expr) -> Self {
        Self { default: Some(default), ..self }
    }
}

/// Variables that each entity keeps between ticks, shared by the trees of a file.
#[derive(Clone, Debug)]
pub struct Blackboard {
    /// In the order written.
    pub variables: Vec<Parameter>,
    /// For `shared GROUP { ... }`, the kind of group whose entities have one copy together.
    pub shared: Option<Name>,
    /// Of the word `blackboard`, or of the group.
    pub span: Span,
}
equal_but_for_span!(Blackboard: variables, shared);

/// Settings, to which this crate gives no meaning.
#[derive(Clone, Debug)]
pub struct Block {
    /// The first word, such as `body`.
    pub kind: Name,
    /// The quoted text after it.
    pub label: Option<Name>,
    /// In the order written. The parser refuses a repeated key.
    pub entries: Vec<Entry>,
    /// Of the kind and label.
    pub span: Span,
}
equal_but_for_span!(Block: kind, label, entries);

impl Block {
    /// A block with no place in a file.
    pub fn new(kind: impl Into<Name>, label: Option<Name>, entries: Vec<Entry>) -> Self {
        Self { kind: kind.into(), label, entries, span: Span::default() }
    }

    /// The value of this key.
    pub fn get(&self, key: &str) -> Option<&Expr> {
        self.entries.iter().find(|entry| &*entry.key == key).map(|entry| &entry.value)
    }
}

/// `KEY = CONSTANT`
#[derive(Clone, Debug)]
pub struct Entry {
    /// The name of the setting.
    pub key: Name,
    /// For [`constant`](crate::constant) to evaluate.
    pub value: Expr,
    /// Of the key.
    pub span: Span,
}
equal_but_for_span!(Entry: key, value);

impl Entry {
    /// An entry with no place in a file.
    pub fn new(key: impl Into<Name>, value: Expr) -> Self {
        Self { key: key.into(), value, span: Span::default() }
    }
}
