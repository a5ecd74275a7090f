//! From recordings to a small behavior tree.
//!
//! [`learn`] turns a [`Problem`] into a [`Study`]: it fits the body, labels each decision with the
//! action that explains the motion, and induces trees from those labels. An [`Algorithm`] then
//! searches, with a [`Judge`] to score its candidates in closed loop. Nothing here knows which
//! world runs them.

mod calibrate;
mod course;
mod error;
mod evolve;
mod farm;
mod formation;
mod individuals;
mod induce;
mod judge;
mod knobs;
mod learning;
mod leaves;
pub mod models;
mod numeric;
mod objective;
pub mod practice;
mod problem;
mod refine;
pub mod response;
mod skeleton;
mod split;
pub mod structure;
mod study;
pub mod team;
mod template;
mod thesis;
mod tree;
pub mod validate;
mod words;

pub use error::LearnError;
pub use evolve::{
    Breeding, Epoch, Mutation, MutationWeight, Scored, Stock, crossover, nsga2, random_tree,
    simplify,
};
pub use farm::{Evaluate, Farm, answer, ask};
pub use induce::{
    Demonstrations, Imitated, MOST_ACTIONS, Observed, Readings, Rules, Table, induce,
};
pub use judge::{Judge, Score};
use knobs::Knob;
pub use learning::{Finalist, Learned, learn, serve};
pub use leaves::{DEFAULT_LEAVES, Leaves, THESIS_LEAVES};
pub use numeric::{gaussian, quantile, seeded};
pub use objective::{Difference, Objective, objective};
pub use problem::{Algorithm, Findings, Generation, Plan, Problem, Scoring, Watcher};
pub use refine::Refinement;
pub use skeleton::Skeleton;
pub use split::{Holding, Split};
pub use study::{Candidate, Study};
pub use template::{Slot, Template};
pub use thesis::Thesis;
pub use tree::{Leaf, Tree};
pub use words::Words;

/// Each stage draws from a stream of its own, so that a change to one leaves the others' draws alone.
mod streams {
    pub(crate) const EVOLUTION: u64 = 0;
    pub(crate) const CALIBRATION: u64 = 1;
    pub(crate) const PROBES: u64 = 2;
    pub(crate) const NETWORKS: u64 = 5;
    /// And the few after it.
    pub(crate) const INDUCTION: u64 = 10;
}
