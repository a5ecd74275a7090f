//! Errors in distance, position and speed, pooled in several ways.

use drillmaster_world::{EntityState, Episode};
use serde::Serialize;

use crate::{Difference, Split};

/// Root mean square errors over the ticks at which both tracks are known. NaN if there are none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Errors {
    /// Of the distance to the target, in meters.
    pub distance: f64,
    /// The same before the root, in square meters: equation 6.1 of the thesis.
    pub distance_squared: f64,
    /// Of the position, in meters. NaN for a baseline or recording that gives only a distance.
    pub position: f64,
    /// Of the speed, in meters per second. NaN for a baseline or recording that gives only a distance.
    pub speed: f64,
}

/// The errors of one behavior or baseline.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measures {
    /// Over whole runs, pooled.
    pub whole: Errors,
    /// Over the held-out part of those same runs, if there is one.
    pub held_out: Option<Errors>,
    /// Over short stretches that each start from the recorded state, if the world can restart.
    pub stretches: Option<Errors>,
    /// Over the whole run of each pair.
    pub pairs: Vec<Errors>,
}

impl Measures {
    /// Compares the states of whole runs, and of runs with [`restarts`], with the recorded ones.
    pub(super) fn new(
        episodes: &[Episode],
        split: &Split,
        whole: &[Vec<EntityState>],
        restarted: Option<&[Vec<EntityState>]>,
    ) -> Self {
        let [mut pooled, mut held_out, mut stretches] = [Sums::default(); 3];
        let mut pairs = Vec::new();
        for (index, episode) in episodes.iter().enumerate() {
            let mut own = Sums::default();
            for stretch in split.stretches(index, episode) {
                for off in Difference::over(episode, &whole[index], stretch.ticks.clone()) {
                    own.add(off, episode);
                    pooled.add(off, episode);
                    stretch.block.inspect(|_| held_out.add(off, episode));
                }
                if let Some(restarted) = restarted {
                    Difference::over(episode, &restarted[index], stretch.ticks)
                        .for_each(|off| stretches.add(off, episode));
                }
            }
            pairs.push(own.errors());
        }
        let if_any = |sums: Sums| (sums.ticks > 0.0).then(|| sums.errors());
        Self {
            whole: pooled.errors(),
            held_out: if_any(held_out),
            stretches: if_any(stretches),
            pairs,
        }
    }

    /// What behaviors and baselines are ranked by: the held-out part, or else the whole.
    pub fn decisive(&self) -> Errors {
        self.held_out.unwrap_or(self.whole)
    }

    pub(super) fn of_distance_only(mut self) -> Self {
        let pooled = [Some(&mut self.whole), self.held_out.as_mut(), self.stretches.as_mut()];
        for errors in pooled.into_iter().flatten().chain(&mut self.pairs) {
            (errors.position, errors.speed) = (f64::NAN, f64::NAN);
        }
        self
    }
}

/// The ticks at which the stretches of the pair with this index begin.
pub(super) fn restarts(split: &Split, pair: usize, episode: &Episode) -> Vec<usize> {
    crate::split::restarts(&split.stretches(pair, episode), episode)
}

#[derive(Clone, Copy, Default)]
struct Sums {
    distance: f64,
    position: f64,
    speed: f64,
    ticks: f64,
    /// Those of the ticks at which a position was recorded.
    placed_ticks: f64,
}

impl Sums {
    fn add(&mut self, off: Difference, episode: &Episode) {
        self.distance += off.distance * off.distance;
        self.position += off.position_squared;
        self.speed += off.speed * off.speed;
        self.ticks += 1.0;
        self.placed_ticks += f64::from(u8::from(episode.has_positions));
    }

    fn errors(self) -> Errors {
        let root = |sum: f64| (sum / self.placed_ticks).sqrt();
        Errors {
            distance: (self.distance / self.ticks).sqrt(),
            distance_squared: self.distance / self.ticks,
            position: root(self.position),
            speed: root(self.speed),
        }
    }
}
