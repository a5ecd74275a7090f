//! Cutting recordings into short stretches, and holding some of them out.

use std::ops::Range;

use drillmaster_world::{Episode, Pair};

use crate::error::Result;

/// Seconds in a stretch: long enough for a wrong gap to show, short enough that one early or late
/// decision does not spoil all that follows.
const STRETCH: f64 = 20.0;
/// Decisions in a stretch, at least.
const DECISIONS: f64 = 10.0;
/// Stretches are shortened until there are this many.
const FEWEST_STRETCHES: f64 = 12.0;
/// Held-out stretches are pooled into this many blocks of neighbors, which differ from each other
/// more independently than stretches do.
const BLOCKS: usize = 10;

/// Which parts of the recordings are not learned from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holding {
    /// None.
    Nothing,
    /// Every fourth stretch.
    Stretches,
    /// The pairs from this index on.
    PairsFrom(usize),
}

/// The stretches of some pairs, in time, so that bodies with different ticks share them.
#[derive(Clone, Debug)]
pub struct Split {
    seconds: f64,
    /// Per pair: its starting time, and for each stretch its block if it is held out.
    pairs: Vec<(f64, Vec<Option<usize>>)>,
    blocks: usize,
}

/// A stretch on the ticks of an episode.
#[derive(Clone, Debug)]
pub(crate) struct Stretch {
    /// The ticks that are scored; a restart is at the one before.
    pub(crate) ticks: Range<usize>,
    /// How many of them are known.
    pub(crate) known: usize,
    pub(crate) block: Option<usize>,
}

impl Split {
    /// Cuts up `pairs`, whose subjects decide every `cadence` seconds.
    pub fn new(pairs: &[Pair], cadence: f64, holding: Holding) -> Result<Self> {
        let spans = pairs.iter().map(Pair::span).collect::<Result<Vec<_>, _>>()?;
        let total: f64 = spans.iter().map(|(start, end)| end - start).sum();
        let seconds =
            STRETCH.max(DECISIONS * cadence).min(total / FEWEST_STRETCHES).max(total / 1e6);
        let mut number = 0;
        let mut held: Vec<Vec<bool>> = Vec::new();
        for (index, (start, end)) in spans.iter().enumerate() {
            let is_held = |_| {
                number += 1;
                match holding {
                    Holding::Nothing => false,
                    Holding::Stretches => number % 4 == 3,
                    Holding::PairsFrom(first) => index >= first,
                }
            };
            held.push(
                (0..((end - start) / seconds).round().max(1.0) as usize).map(is_held).collect(),
            );
        }
        let count = held.iter().flatten().filter(|&&is_held| is_held).count();
        let blocks = count.min(BLOCKS);
        let mut numbers = (0..count).map(|number| number * blocks / count);
        let pairs = (spans.iter().zip(held))
            .map(|(span, held)| {
                (
                    span.0,
                    held.iter().map(|is_held| is_held.then(|| numbers.next()).flatten()).collect(),
                )
            })
            .collect();
        Ok(Self { seconds, pairs, blocks })
    }

    /// Seconds in a stretch.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The number of blocks of held-out stretches; zero if nothing is held out.
    pub fn blocks(&self) -> usize {
        self.blocks
    }

    fn stretch_at(&self, pair: usize, time: f64) -> usize {
        let (start, blocks) = &self.pairs[pair];
        (((time - start) / self.seconds + 1e-9) as usize).min(blocks.len() - 1)
    }

    pub(crate) fn is_held_out(&self, pair: usize, time: f64) -> bool {
        self.pairs[pair].1[self.stretch_at(pair, time)].is_some()
    }

    /// The stretches of the pair with this index, which together cover every tick but the first.
    pub(crate) fn stretches(&self, pair: usize, episode: &Episode) -> Vec<Stretch> {
        let numbers: Vec<usize> = (0..episode.ticks() - 1)
            .map(|tick| self.stretch_at(pair, episode.time(tick)))
            .collect();
        let mut next = 1;
        let stretch = |run: &[usize]| {
            let ticks = next..next + run.len();
            next = ticks.end;
            let known =
                episode.is_known[ticks.clone()].iter().filter(|&&is_known| is_known).count();
            Stretch { ticks, known, block: self.pairs[pair].1[run[0]] }
        };
        numbers.chunk_by(|a, b| a == b).map(stretch).collect()
    }
}

/// The ticks at which `stretches` restart the subject: all at which its state is known.
pub(crate) fn restarts(stretches: &[Stretch], episode: &Episode) -> Vec<usize> {
    let starts = stretches.iter().skip(1).map(|stretch| stretch.ticks.start - 1);
    starts.filter(|&tick| episode.has_positions && episode.is_known[tick]).collect()
}
