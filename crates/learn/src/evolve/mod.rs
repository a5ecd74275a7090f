//! Genetic programming of behavior trees with NSGA-II.

mod branches;
mod breeding;
pub mod nsga2;
mod simplify;
mod stock;
#[cfg(test)]
mod tests;
mod variation;

pub(crate) use branches::branched;
pub use breeding::{Breeding, Epoch, Scored};
pub(crate) use breeding::{survivors, tournaments};
pub use simplify::simplify;
pub use stock::Stock;
pub(crate) use variation::removals;
pub use variation::{Mutation, MutationWeight, crossover, random_tree};
