//! Objectives of a user's own.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use drillmaster_world::{EntityState, Episode, Vec2};

use crate::{Error, Result};

/// Something for [`Learning`](crate::Learning) to minimize. See `examples/objective.rs`.
pub trait Objective: Send + Sync {
    /// What reports call it. Two objectives that differ must differ in name: checkpoints compare it.
    fn name(&self) -> String;

    /// The total error over a stretch of at least one tick; never negative. Learning divides it by
    /// the number of ticks. It is called from several threads at once, and a failure ends the search.
    fn error(&self, ticks: &[Comparison]) -> Result<f64>;
}

/// A simulated subject beside the recorded one, at a tick at which the recording knows it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// On the recording's clock.
    pub time: f64,
    /// Where the subject was.
    pub recorded: [f64; 2],
    /// Where the candidate is.
    pub simulated: [f64; 2],
    /// Where the target is.
    pub target: [f64; 2],
    /// From the subject to the target. Of a recording of distances alone, only this is recorded.
    pub recorded_distance: f64,
    /// From the candidate to the target.
    pub simulated_distance: f64,
    /// The subject's.
    pub recorded_speed: f64,
    /// The candidate's.
    pub simulated_speed: f64,
}

/// The first failure of an objective. A search knows only numbers, so this goes around it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Failure(Arc<OnceLock<Error>>);

impl Failure {
    pub(crate) fn check(&self) -> Result<()> {
        self.0.get().cloned().map_or(Ok(()), Err)
    }
}

/// A user's objective, as a search calls it.
pub(super) struct Adapted<T>(pub(super) T, pub(super) Failure);

impl<T: Objective> drillmaster_learn::Objective for Adapted<T> {
    fn name(&self) -> String {
        self.0.name()
    }

    fn error(&self, episode: &Episode, simulated: &[EntityState], ticks: Range<usize>) -> f64 {
        let (Self(objective, Failure(failure)), point) = (self, |it: Vec2| [it.x, it.y]);
        let compare = |tick: usize| {
            let (recorded, simulated) = (episode.subject[tick], simulated[tick]);
            Comparison {
                time: episode.time(tick),
                recorded: point(recorded.position),
                simulated: point(simulated.position),
                target: point(episode.target()[tick]),
                recorded_distance: episode.distances()[tick],
                simulated_distance: simulated.position.distance(episode.target()[tick]),
                recorded_speed: recorded.speed,
                simulated_speed: simulated.speed,
            }
        };
        let known = Vec::from_iter(ticks.filter(|&tick| episode.is_known[tick]).map(compare));
        match failure.get() {
            Some(_) => f64::INFINITY,
            None if known.is_empty() => 0.0,
            None => objective.error(&known).unwrap_or_else(|error| {
                failure.get_or_init(|| error);
                f64::INFINITY
            }),
        }
    }
}
