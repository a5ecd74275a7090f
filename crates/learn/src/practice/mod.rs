//! Learning by practice: trees are bred for how a scenario comes out, and in the hybrid form also
//! for how like a recording they stay.

mod coach;
mod finalists;
mod rules;

use drillmaster_behavior::ast::File;
use rand::Rng;
use rand::seq::IndexedRandom;
use serde::Serialize;

use self::coach::{Aim, Coach};
use crate::error::{LearnError, Result};
use crate::evolve::{Stock, nsga2};
use crate::leaves::Scales;
use crate::numeric::seeded;
use crate::refine::nudged;
use crate::{
    Breeding, Candidate, Epoch, Leaves, Scored, Skeleton, Tree, Watcher, Words, random_tree,
};

/// One in this many candidates gets past the screening, and becomes a parent if it holds up.
const SELECTIVITY: usize = 10;
/// A parent is the best of this many that are drawn.
const TOURNAMENT: usize = 3;
/// The most nodes of a random tree. Larger ones mostly hide what their first branch does not do.
const LARGEST_RANDOM_TREE: usize = 9;

/// Where behaviors are tried. All that it gives is to be minimized.
pub trait Arena: Sync {
    /// The mean of each objective over runs with these seeds; none if the behavior cannot run.
    fn play(&self, behavior: &File, seeds: &[u64]) -> Result<Option<Vec<f64>>>;

    /// How far the behavior is from the recordings; none if it cannot run.
    fn unlikeness(&self, behavior: &File) -> Result<Option<f64>>;
}

/// What to practice.
pub struct Exercise<'a> {
    /// The user's behavior, with its open part.
    pub skeleton: &'a Skeleton,
    /// What trees are made of.
    pub leaves: &'a [String],
    /// Gives the leaves their meaning.
    pub words: &'a Words<'a>,
    /// Meters and meters per second up to which the leaves' open ranges go.
    pub reach: (f64, f64),
    /// How many objectives [`Arena::play`] gives.
    pub objectives: usize,
    /// What part recordings play.
    pub likeness: Likeness,
    /// The seed of every random choice.
    pub seed: u64,
}

/// What part recordings play in practice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// There are none.
    Ignored,
    /// The user's behavior imitates them already, and likeness is one more objective.
    Kept,
    /// The same, after a search for an imitation.
    Learned,
}

/// The settings of the search.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Practice {
    /// How trees are bred.
    pub breeding: Breeding,
    /// Generations, the first random one included.
    #[serde(skip)]
    pub generations: usize,
    /// How many runs a promising candidate gets in each generation.
    pub seeds: usize,
}

impl Default for Practice {
    fn default() -> Self {
        let breeding =
            Breeding { population: 200, min_nodes: 1, max_nodes: 20, ..Breeding::thesis() };
        Self { breeding, generations: 10, seeds: 8 }
    }
}

/// A behavior that practice ended with.
#[derive(Clone, Debug)]
pub struct Practiced {
    /// The user's file with the open part filled in, without its blocks.
    pub file: File,
    /// The nodes of that part.
    pub nodes: usize,
}

/// All that practice found.
#[derive(Clone, Debug)]
pub struct Training {
    /// The best at a lone objective, or else the most balanced.
    pub best: Practiced,
    /// The trade-offs: between the objectives if there are several, and else between it and size.
    pub front: Vec<Practiced>,
    /// The imitation that practice started from, if it searched for one.
    pub imitated: Option<Practiced>,
    /// The parents after each generation: the objectives, any unlikeness, and the size.
    pub generations: Vec<Epoch>,
    /// The different trees that were tried.
    pub evaluations: usize,
    /// The runs of the scenario that this took.
    pub runs: usize,
    /// Whether the watcher ended it early.
    pub was_stopped: bool,
}

struct Material {
    leaves: Leaves,
    start: Tree,
}

impl Stock for Material {
    fn leaves(&self) -> &Leaves {
        &self.leaves
    }

    fn start(&self) -> Option<&Tree> {
        Some(&self.start)
    }
}

impl Practice {
    /// Searches. The result depends on the inputs and the seed, not on the number of threads.
    pub fn run(
        &self,
        exercise: &Exercise<'_>,
        arena: &dyn Arena,
        watcher: &dyn Watcher,
    ) -> Result<Training> {
        self.breeding.check()?;
        let Exercise { skeleton, words, reach: (distance, speed), likeness, .. } = *exercise;
        let part = skeleton.users_part();
        let part = part.ok_or(LearnError::Input("practice needs a behavior to improve".into()))?;
        let mut leaves = Leaves::parse(exercise.leaves, skeleton, words)?;
        let start = leaves.adopt(part, skeleton, words);
        leaves.fit_ranges(Scales { distance, speed });
        let material = Material { leaves, start };
        watcher.accepted()?;

        let random = &mut seeded(exercise.seed, crate::streams::EVOLUTION);
        let mut coach = Coach::new(exercise, &material, arena, watcher);
        let mut imitated = None;
        if likeness == Likeness::Learned {
            watcher.stage("imitating the recordings");
            let (parents, _) =
                self.evolve(&material.start, &material, Aim::Imitation, &mut coach, random)?;
            imitated = Some(finalists::simplest_of_best(&parents).candidate.tree.clone());
        }
        watcher.stage("practicing");
        let start = imitated.as_ref().unwrap_or(&material.start);
        let (parents, generations) =
            self.evolve(start, &material, Aim::Performance, &mut coach, random)?;
        watcher.stage("trying the finalists on further seeds");
        let (best, front) = finalists::choose(parents, start, self.seeds, &mut coach)?;
        let was_stopped = watcher.should_stop();
        let practiced =
            |tree: &Tree| Practiced { file: coach.file(tree), nodes: material.leaves.size(tree) };
        Ok(Training {
            best: practiced(&best),
            front: front.iter().map(practiced).collect(),
            imitated: imitated.as_ref().map(practiced),
            generations,
            evaluations: coach.evaluations(),
            runs: coach.runs(),
            was_stopped,
        })
    }

    /// The last parents, best first, and each generation's. Every generation has seeds of its own
    /// and its parents run again, so that no tree lives on by one stroke of luck.
    fn evolve(
        &self,
        start: &Tree,
        material: &Material,
        aim: Aim,
        coach: &mut Coach<'_>,
        random: &mut impl Rng,
    ) -> Result<(Vec<Scored>, Vec<Epoch>)> {
        let kept = (self.breeding.population / SELECTIVITY).max(4);
        let (mut parents, mut epochs) = (Vec::<Scored>::new(), Vec::new());
        for generation in 0..self.generations {
            let offspring = self.offspring(start, &parents, generation, material, random);
            let seeds = coach.new_seeds(self.seeds);
            let screened = coach.score(offspring, aim, &seeds[..self.seeds.div_ceil(8)], true)?;
            let offspring = best_of(screened, kept);
            let promising = offspring.iter().chain(&parents);
            let mut contenders: Vec<Tree> = promising.map(|it| it.candidate.tree.clone()).collect();
            if parents.is_empty() && !contenders.contains(start) {
                contenders.push(start.clone());
            }
            let scored = coach.score(contenders, aim, &seeds, !parents.is_empty())?;
            if parents.is_empty() || !coach.watcher.should_stop() {
                parents = best_of(scored, kept);
                epochs.push(Epoch::of(&parents, coach.evaluations()));
                coach.show(&offspring, &parents);
            }
            let best = epochs[epochs.len() - 1].best[0];
            tracing::debug!("generation {generation}: best {best}");
            coach.watcher.progress(generation + 1, self.generations, best);
            if coach.watcher.should_stop() {
                break;
            }
        }
        Ok((parents, epochs))
    }

    fn offspring<R: Rng>(
        &self,
        start: &Tree,
        parents: &[Scored],
        generation: usize,
        material: &Material,
        random: &mut R,
    ) -> Vec<Tree> {
        let (breeding, first) = (&self.breeding, coach::candidate(start.clone()));
        let choose = |random: &mut R| match parents.len() {
            0 => &first,
            count => {
                let drawn = (0..TOURNAMENT).map(|_| random.random_range(0..count));
                &parents[drawn.min().unwrap_or(0)].candidate
            }
        };
        let sizes: Vec<usize> = (breeding.min_nodes..=breeding.max_nodes)
            .filter(|&size| size <= LARGEST_RANDOM_TREE.max(breeding.min_nodes))
            .collect();
        let make = || -> Candidate {
            match random.random_range(0..5) {
                2.. if parents.is_empty() => {
                    coach::candidate(rules::random_rules(&material.leaves, random))
                }
                1 if parents.is_empty() => {
                    let size = *sizes.choose(random).expect("some size is allowed");
                    coach::candidate(random_tree(size, &material.leaves, random))
                }
                1 => nudged(choose(random), &material.leaves, -1.5..-0.5, random),
                2 => coach::candidate(rules::with_exception(
                    choose(random).tree.clone(),
                    &material.leaves,
                    random,
                )),
                _ => breeding.child(material, generation, &choose, random),
            }
        };
        let made = breeding.distinct(material, parents, breeding.population, make);
        made.into_iter().map(|candidate| candidate.tree).collect()
    }
}

/// The best `count`, in order, and of those that do just the same only the smallest. Size is no
/// objective here: a few generations have no time to spend on small trees that do badly.
fn best_of(mut scored: Vec<Scored>, count: usize) -> Vec<Scored> {
    scored.sort_by_key(|it| it.nodes);
    let mut different: Vec<Scored> = Vec::new();
    for one in scored {
        if different.iter().all(|other| other.score != one.score) {
            different.push(one);
        }
    }
    let objectives: Vec<Vec<f64>> = different.iter().map(|it| it.score.training.clone()).collect();
    nsga2::select(&objectives, count).into_iter().map(|index| different[index].clone()).collect()
}
