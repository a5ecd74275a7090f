//! One generation of trees from another.

use rand::Rng;
use serde::Serialize;

use super::branches::rebranched;
use super::{MutationWeight, Stock, crossover, nsga2, random_tree, simplify};
use crate::error::{LearnError, Result};
use crate::{Candidate, Score, Tree};

/// Attempts per wanted individual before settling for fewer: a small vocabulary has few trees.
const ATTEMPTS: usize = 100;
/// The share of offspring that gain or lose a branch, where the leaves offer any.
const REBRANCHING: f64 = 0.15;

/// A candidate and how it did.
#[derive(Clone, Debug)]
pub struct Scored {
    /// The tree and its body.
    pub candidate: Candidate,
    /// Its number of nodes in the language.
    pub nodes: usize,
    /// Its errors.
    pub score: Score,
}

impl Scored {
    /// What NSGA-II minimizes: the errors, and then the size.
    pub fn objectives(&self) -> Vec<f64> {
        [&self.score.training[..], &[self.nodes as f64]].concat()
    }
}

/// The best, mean and worst of each of [`Scored::objectives`] in one epoch's population.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Epoch {
    /// Evaluations so far.
    pub evaluations: usize,
    /// The least value of each objective.
    pub best: Vec<f64>,
    /// The mean.
    pub mean: Vec<f64>,
    /// The greatest.
    pub worst: Vec<f64>,
}

impl Epoch {
    /// Of a population, after so many evaluations.
    pub fn of(population: &[Scored], evaluations: usize) -> Self {
        let rows: Vec<Vec<f64>> = population.iter().map(Scored::objectives).collect();
        let fold = |combine: fn(f64, f64) -> f64| -> Vec<f64> {
            let join =
                |a: Vec<f64>, b: Vec<f64>| a.iter().zip(b).map(|(&a, b)| combine(a, b)).collect();
            rows.iter().cloned().reduce(join).unwrap_or_default()
        };
        let mean = fold(|a, b| a + b).iter().map(|sum| sum / rows.len() as f64).collect();
        Self { evaluations, best: fold(f64::min), mean, worst: fold(f64::max) }
    }
}

/// How trees are bred.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Breeding {
    /// Individuals in the population, and offspring per epoch.
    pub population: usize,
    /// The share of offspring made by crossover; the rest are mutations.
    pub crossover_rate: f64,
    /// The fewest nodes in a tree.
    pub min_nodes: usize,
    /// The most nodes in a tree.
    pub max_nodes: usize,
    /// How often each mutation is chosen.
    pub mutations: Vec<MutationWeight>,
}

impl Breeding {
    /// The settings of the thesis's second experiment.
    pub fn thesis() -> Self {
        let mutations = MutationWeight::THESIS.to_vec();
        Self { population: 30, crossover_rate: 0.5, min_nodes: 3, max_nodes: 12, mutations }
    }

    /// Refuses settings that cannot work.
    pub fn check(&self) -> Result<()> {
        let is_sound = |entry: &MutationWeight| {
            (0.0..f64::INFINITY).contains(&entry.weight)
                && entry.factor > 0.0
                && entry.factor.is_finite()
        };
        let faults = [
            (!(2..=5000).contains(&self.population), "`population` must be from 2 to 5000"),
            (!(0.0..=1.0).contains(&self.crossover_rate), "`crossover_rate` must be from 0 to 1"),
            (
                !(1..=self.max_nodes).contains(&self.min_nodes),
                "`min_nodes` must be from 1 to `max_nodes`",
            ),
            (self.max_nodes > 200, "`max_nodes` must be at most 200"),
            (
                (self.min_nodes, self.max_nodes) == (2, 2),
                "no tree needs exactly 2 nodes; allow 1 or 3",
            ),
            (
                !self.mutations.iter().all(is_sound),
                "a mutation's `weight` must be 0 or more, and its `factor` above 0",
            ),
        ];
        faults
            .iter()
            .find(|fault| fault.0)
            .map_or(Ok(()), |fault| Err(LearnError::Input(fault.1.into())))
    }

    /// Up to `count` candidates from `make` that, once simplified, are within the size limits,
    /// keep the locked parts, and differ from each other and from `known`.
    pub fn distinct(
        &self,
        stock: &impl Stock,
        known: &[Scored],
        count: usize,
        mut make: impl FnMut() -> Candidate,
    ) -> Vec<Candidate> {
        let mut made: Vec<Candidate> = Vec::new();
        for _ in 0..ATTEMPTS * count {
            if made.len() == count {
                break;
            }
            let mut candidate = make();
            candidate.tree = simplify(&candidate.tree, stock.leaves());
            let mut others = made.iter().chain(known.iter().map(|scored| &scored.candidate));
            if self.admits(&candidate.tree, stock) && others.all(|other| *other != candidate) {
                made.push(candidate);
            }
        }
        made
    }

    /// The user's own tree may be larger than the limit, and then so may its offspring.
    pub(crate) fn admits(&self, tree: &Tree, stock: &impl Stock) -> bool {
        let most = self.max_nodes.max(stock.start().map_or(0, |start| stock.leaves().size(start)));
        (self.min_nodes..=most).contains(&stock.leaves().size(tree)) && stock.keeps_locks(tree)
    }

    /// A tree of any allowed size.
    pub fn random_tree(&self, stock: &impl Stock, random: &mut impl Rng) -> Tree {
        random_tree(random.random_range(self.min_nodes..=self.max_nodes), stock.leaves(), random)
    }

    /// A child by crossover or by mutation, of parents that `choose` picks.
    pub fn child<'a, R: Rng>(
        &self,
        stock: &impl Stock,
        epoch: usize,
        choose: &impl Fn(&mut R) -> &'a Candidate,
        random: &mut R,
    ) -> Candidate {
        let parent = choose(random);
        let tree = if stock.leaves().heads().next().is_some() && random.random_bool(REBRANCHING) {
            rebranched(&parent.tree, stock.leaves(), random)
        } else if random.random_bool(self.crossover_rate) {
            crossover(&parent.tree, &choose(random).tree, random)
        } else {
            MutationWeight::choose(&self.mutations, epoch, &parent.tree, random).map_or_else(
                || parent.tree.clone(),
                |mutation| mutation.apply(&parent.tree, stock.leaves(), random),
            )
        };
        Candidate { tree, body: parent.body }
    }
}

/// Picks parents from `population` by binary tournament.
pub(crate) fn tournaments<'a, R: Rng>(
    population: &'a [Scored],
) -> impl Fn(&mut R) -> &'a Candidate {
    let standings =
        nsga2::standings(&population.iter().map(Scored::objectives).collect::<Vec<_>>());
    move |random| &population[nsga2::tournament(&standings, random)].candidate
}

/// The `count` of `population` that go on to the next epoch.
pub(crate) fn survivors(population: &[Scored], count: usize) -> Vec<Scored> {
    let objectives: Vec<Vec<f64>> = population.iter().map(Scored::objectives).collect();
    nsga2::select(&objectives, count).into_iter().map(|index| population[index].clone()).collect()
}
