//! Genetic programming of behavior trees with NSGA-II.

mod breeding;
pub mod nsga2;
mod simplify;
#[cfg(test)]
mod tests;
mod variation;

pub use breeding::{Breeding, Epoch, Scored};
pub(crate) use breeding::{survivors, tournaments};
pub use simplify::simplify;
pub(crate) use variation::removals;
pub use variation::{Mutation, MutationWeight, crossover, random_tree};
