//! The `.drill` language, its compiler and its runtime.
//!
//! [`Source`] parses text into an [`ast::File`]. [`compile`] checks that against a [`Vocabulary`]
//! and gives a [`Behavior`], which all entities share. Each entity has a small [`State`], and a
//! [`Host`] answers its observations and carries out its actions. Nothing here knows geometry,
//! files, clocks or threads.
//!
//! ```
//! use drillmaster_behavior::*;
//!
//! let mut vocabulary = Vocabulary::new();
//! vocabulary.observation(Word::new("distance"), Type::Number(Dimension::LENGTH));
//! let advance = vocabulary.action(Word::new("advance"));
//!
//! let source = Source::parse("close.drill", "drill 1  tree close { distance > 1 km  advance }");
//! assert!(source.diagnostics().is_empty());
//! let behavior = compile(source.file(), None, &vocabulary).unwrap();
//!
//! struct Soldier(Option<ActionId>);
//! impl Host for Soldier {
//!     fn now(&self) -> f64 { 0.0 }
//!     fn observe(&mut self, _: ObservationId, _: &[f64]) -> f64 { 1500.0 }
//!     fn act(&mut self, id: ActionId, _: &[f64], _: Call<'_>) -> Status {
//!         self.0 = Some(id);
//!         Status::Running
//!     }
//!     fn halt(&mut self, _: ActionId) { self.0 = None }
//! }
//!
//! let (mut state, mut soldier) = (behavior.new_state(), Soldier(None));
//! assert_eq!(behavior.tick(&mut state, &mut soldier), Status::Running);
//! assert_eq!(soldier.0, Some(advance));
//! ```

pub mod ast;
mod compile;
mod diagnostic;
mod fuzzy;
pub mod limits;
mod runtime;
mod syntax;
mod types;
mod units;
mod vocabulary;

pub use ast::{Name, NodeId, Span};
pub use compile::{check, compile, compile_draft, constant, fuzzy_sets, type_of};
pub use diagnostic::{Diagnostic, Severity, did_you_mean, render};
pub use fuzzy::FuzzySet;
pub use runtime::inspect::{self, Inspection};
pub use runtime::{
    Behavior, BoardError, Boards, Call, Expression, Finding, FlatLeaf, FlatStep, Host, Membership,
    Notice, Nowhere, Part, Plain, Reason, RestoreError, Situation, State, Status, Trace, Variable,
    Watch,
};
pub use syntax::{Source, parse_expr, parse_node, parse_type, token_spans};
pub use types::Type;
pub use units::{Dimension, Unit};
pub use vocabulary::{ActionId, ObservationId, Parameter, Vocabulary, Word};
