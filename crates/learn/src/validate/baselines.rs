//! Guesses that need no behavior, and that a behavior should beat.

use drillmaster_world::{EntityState, Episode, Vec2};
use serde::Serialize;

use super::errors::{Measures, restarts};
use crate::Split;

/// A simple guess at what the subject does.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Baseline {
    /// `a constant gap`, `keeping the starting gap` or `standing still`.
    pub name: &'static str,
    /// Of the constant gap, in meters: the mean distance over all that is not held out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gap: Option<f64>,
    /// How far it is from the recordings.
    pub errors: Measures,
}

/// A state for a tick of an episode, given the tick of the last restart.
type Guess<'a> = &'a dyn Fn(&Episode, usize, usize) -> EntityState;

/// Best first.
pub(super) fn measure(episodes: &[Episode], split: &Split, can_restart: bool) -> Vec<Baseline> {
    let measures = |guess: Guess<'_>| {
        let whole: Vec<_> = episodes.iter().map(|episode| states(episode, &[], guess)).collect();
        let restarted: Vec<_> = (episodes.iter().enumerate())
            .map(|(index, episode)| states(episode, &restarts(split, index, episode), guess))
            .collect();
        Measures::new(episodes, split, &whole, can_restart.then_some(&restarted))
    };
    let at_gap = |episode: &Episode, tick: usize, gap: f64| EntityState {
        position: episode.target()[tick] + Vec2::NORTH * gap,
        ..episode.subject[tick]
    };
    let gap = mean_training_distance(episodes, split);
    let constant = measures(&|episode, tick, _| at_gap(episode, tick, gap));
    let starting =
        measures(&|episode, tick, start| at_gap(episode, tick, episode.distances()[start]));
    let still = measures(&|episode, _, start| EntityState { speed: 0.0, ..episode.subject[start] });
    let mut baselines = vec![
        Baseline { name: "a constant gap", gap: Some(gap), errors: constant.of_distance_only() },
        Baseline {
            name: "keeping the starting gap",
            gap: None,
            errors: starting.of_distance_only(),
        },
        Baseline { name: "standing still", gap: None, errors: still },
    ];
    baselines.sort_by(|a, b| a.errors.decisive().distance.total_cmp(&b.errors.decisive().distance));
    baselines
}

fn states(episode: &Episode, restarts: &[usize], guess: Guess<'_>) -> Vec<EntityState> {
    let state = |tick: usize| {
        let earlier = &restarts[..restarts.partition_point(|&restart| restart < tick)];
        guess(episode, tick, earlier.last().copied().unwrap_or(0))
    };
    (0..episode.ticks()).map(state).collect()
}

fn mean_training_distance(episodes: &[Episode], split: &Split) -> f64 {
    let (mut sum, mut count) = (0.0, 0.0_f64);
    for (index, episode) in episodes.iter().enumerate() {
        let training = split.stretches(index, episode).into_iter().filter(|it| it.block.is_none());
        for tick in training.flat_map(|it| it.ticks).filter(|&tick| episode.is_known[tick]) {
            sum += episode.distances()[tick];
            count += 1.0;
        }
    }
    sum / count.max(1.0)
}
