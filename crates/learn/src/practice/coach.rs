//! Trying trees in the arena, on all cores, and keeping count.

use std::collections::{BTreeMap, BTreeSet};

use drillmaster_behavior::ast::File;
use drillmaster_world::Body;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use super::{Arena, Exercise, Likeness};
use crate::error::Result;
use crate::judge::{HOPELESS, words};
use crate::{Candidate, Score, Scored, Stock, Tree, Watcher};

/// The search's seeds lie from here on, far from the small ones with which people test.
const FIRST_SEED: u64 = 1 << 48;

/// What trees are scored by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// Unlikeness alone.
    Imitation,
    /// The objectives, and then unlikeness if there are recordings.
    Performance,
}

pub(super) struct Coach<'a> {
    exercise: &'a Exercise<'a>,
    pub(super) stock: &'a dyn Stock,
    arena: &'a dyn Arena,
    pub(super) watcher: &'a dyn Watcher,
    next_seed: u64,
    /// By tree and seeds, of which unlikeness has none.
    known: BTreeMap<u128, Vec<f64>>,
    tried: BTreeSet<u128>,
    runs: usize,
}

/// The scenario gives the body, so a candidate's own means nothing.
pub(super) fn candidate(tree: Tree) -> Candidate {
    Candidate { tree, body: Body::default() }
}

impl<'a> Coach<'a> {
    pub(super) fn new(
        exercise: &'a Exercise<'a>,
        stock: &'a dyn Stock,
        arena: &'a dyn Arena,
        watcher: &'a dyn Watcher,
    ) -> Self {
        let next_seed = FIRST_SEED + (u64::from(exercise.seed as u32) << 24);
        let (known, tried) = Default::default();
        Self { exercise, stock, arena, watcher, next_seed, known, tried, runs: 0 }
    }

    pub(super) fn evaluations(&self) -> usize {
        self.tried.len()
    }

    pub(super) fn runs(&self) -> usize {
        self.runs
    }

    /// Seeds that no run has had yet.
    pub(super) fn new_seeds(&mut self, count: usize) -> Vec<u64> {
        self.next_seed += count as u64;
        (self.next_seed - count as u64..self.next_seed).collect()
    }

    pub(super) fn file(&self, tree: &Tree) -> File {
        self.exercise.skeleton.filled(self.stock.leaves().node(tree), &[])
    }

    /// Shows the watcher a generation.
    pub(super) fn show(&self, offspring: &[Scored], population: &[Scored]) {
        let count = population.first().map_or(0, |it| it.score.training.len());
        let name = |place: usize| match self.exercise.likeness != Likeness::Ignored {
            true if place == count => "unlikeness".to_owned(),
            _ => format!("cost of objective {place}"),
        };
        self.watcher.generation(&crate::Generation {
            objectives: &Vec::from_iter((1..=count).map(name).chain(["nodes".to_owned()])),
            offspring,
            population,
            evaluations: self.evaluations(),
            file: &|candidate| self.file(&candidate.tree),
        });
    }

    /// If `may_stop`, a request to stop leaves out the trees that have yet to run.
    pub(super) fn score(
        &mut self,
        trees: Vec<Tree>,
        aim: Aim,
        seeds: &[u64],
        may_stop: bool,
    ) -> Result<Vec<Scored>> {
        let tests = [
            (aim == Aim::Performance).then_some(seeds),
            (self.exercise.likeness != Likeness::Ignored).then_some(&[][..]),
        ];
        let measure = |tree: Tree| {
            if may_stop && self.watcher.should_stop() {
                return Ok(None);
            }
            let parts = tests.iter().flatten().map(|seeds| self.measure(&tree, seeds));
            Ok(Some((parts.collect::<Result<Vec<_>>>()?, tree)))
        };
        let measured: Vec<_> =
            trees.into_par_iter().with_max_len(1).map(measure).collect::<Result<_>>()?;
        let mut scored = Vec::new();
        for (parts, tree) in measured.into_iter().flatten() {
            self.tried.insert(self.key(&tree, &[]));
            let mut training = Vec::new();
            for ((key, values), seeds) in parts.into_iter().zip(tests.iter().flatten()) {
                training.extend_from_slice(&values);
                self.runs += if self.known.insert(key, values).is_none() { seeds.len() } else { 0 };
            }
            let (nodes, score) =
                (self.stock.leaves().size(&tree), Score { training, held_out: Vec::new() });
            scored.push(Scored { candidate: candidate(tree), nodes, score });
        }
        Ok(scored)
    }

    fn key(&self, tree: &Tree, seeds: &[u64]) -> u128 {
        let words = [&[seeds.len() as u64], seeds, &words(tree, self.stock.leaves())].concat();
        xxh3_128(&words.into_iter().flat_map(u64::to_le_bytes).collect::<Vec<_>>())
    }

    /// The objectives over some seeds, or the unlikeness for none; after the key of that question.
    fn measure(&self, tree: &Tree, seeds: &[u64]) -> Result<(u128, Vec<f64>)> {
        let key = self.key(tree, seeds);
        let recalled = || Some(self.watcher.recall(key)?.training);
        if let Some(values) = self.known.get(&key).cloned().or_else(recalled) {
            return Ok((key, values));
        }
        let values = match seeds {
            [] => vec![self.arena.unlikeness(&self.file(tree))?.unwrap_or(HOPELESS)],
            _ => (self.arena.play(&self.file(tree), seeds)?)
                .unwrap_or_else(|| vec![HOPELESS; self.exercise.objectives]),
        };
        let bounded = |it: f64| if it.is_nan() { HOPELESS } else { it.clamp(-HOPELESS, HOPELESS) };
        let training = values.into_iter().map(bounded).collect();
        let score = Score { training, held_out: Vec::new() };
        self.watcher.remember(key, &score)?;
        Ok((key, score.training))
    }
}
