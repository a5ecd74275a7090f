//! Which action a subject tends to take in which situation.
//!
//! Under noise a track alone cannot tell quick stops and starts from a steady crawl. But a subject
//! that stops whenever it is near gives itself away: its labels are cheap to describe by where it
//! was. This is a rough table for labeling only; the tree is induced later.

use drillmaster_world::{Episode, Vec2};

use crate::numeric::quantile;

const DISTANCES: usize = 16;
/// The cosines of 15° and 40°, which divide approach angles in three.
const APPROACHES: [f64; 2] = [0.966, 0.766];
/// How many labels the plain rate of switching is worth, in a situation that has few of its own.
const PRIOR_WEIGHT: f64 = 3.0;

/// Sorts moments into a few kinds. Where steps are exact, there is only one.
pub(super) struct Situations {
    /// Meters, rising.
    edges: Vec<f64>,
}

impl Situations {
    pub(super) fn new(episodes: &[Episode], is_noisy: bool) -> Self {
        let edge = |index: usize| {
            quantile(
                episodes.iter().flat_map(Episode::distances).copied(),
                index as f64 / DISTANCES as f64,
            )
        };
        Self { edges: (1..DISTANCES).filter(|_| is_noisy).filter_map(edge).collect() }
    }

    fn count(&self) -> usize {
        (self.edges.len() + 1) * (APPROACHES.len() + 1)
    }

    /// The kind of moment that a subject at `position` is in.
    #[inline]
    pub(super) fn at(&self, episode: &Episode, tick: usize, position: Vec2) -> usize {
        if self.edges.is_empty() {
            return 0;
        }
        let target = episode.target_motion(tick, 1);
        let distance = target.position.distance(position);
        let approach =
            APPROACHES.iter().filter(|&&cosine| target.is_approaching(position, cosine)).count();
        self.edges.partition_point(|&edge| edge < distance) * (APPROACHES.len() + 1) + approach
    }
}

/// One decision: its situation, the action before it, and its own.
pub(super) type Choice = (usize, usize, usize);

/// The nats that labeling charges for each choice.
#[derive(Clone, Debug, Default)]
pub(super) struct Habits {
    actions: usize,
    prices: Vec<f64>,
}

impl Habits {
    /// The habits that `choices` show, and the nats to describe those choices to someone who learns
    /// the habits as they go. That charges for the table itself.
    pub(super) fn of(choices: &[Choice], actions: usize, situations: &Situations) -> (Self, f64) {
        let switches = choices.iter().filter(|choice| choice.1 != choice.2).count() as f64;
        let rate = (switches + 0.5) / (choices.len() as f64 + 1.0);
        let plain =
            |stays: bool| if stays { 1.0 - rate } else { rate / (actions.max(2) - 1) as f64 };
        let mut counts = vec![0.0; situations.count() * actions * actions];
        let chance = |counts: &[f64], cell: usize| {
            let (row, action) = (cell / actions, cell % actions);
            let total: f64 = counts[row * actions..][..actions].iter().sum();
            (counts[cell] + PRIOR_WEIGHT * plain(row % actions == action)) / (total + PRIOR_WEIGHT)
        };
        let mut length = 0.0;
        for &(situation, before, action) in choices {
            let cell = (situation * actions + before) * actions + action;
            length -= libm::log(chance(&counts, cell));
            counts[cell] += 1.0;
        }
        // No habit is so firm that the track cannot overrule it.
        let prices =
            (0..counts.len()).map(|cell| (-libm::log(chance(&counts, cell))).min(6.0)).collect();
        (Self { actions, prices }, length)
    }

    /// The price of a choice among `actions` actions. Habits learned for another number of actions
    /// say only that a change is less likely than none.
    #[inline]
    pub(super) fn price(&self, (situation, before, action): Choice, actions: usize) -> f64 {
        match self.actions == actions && before < actions {
            true => self.prices[(situation * actions + before) * actions + action],
            false => 2.0 * f64::from(u8::from(before != action)),
        }
    }
}
