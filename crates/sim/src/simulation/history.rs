//! Where an entity has been.

use drillmaster_world::{Motion, Trail, Vec2};
use serde::{Deserialize, Serialize};

/// Points of a trail that are always kept: 2 km at the least.
const TRAIL_POINTS: usize = 10_000;

/// An entity's recent positions, one step apart, and its trail.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct History {
    recent: Vec<Vec2>,
    trail: Vec<Vec2>,
    forgotten: usize,
}

/// How much of the past a world's entities keep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Retention {
    /// The steps of the longest velocity window.
    pub(crate) steps: usize,
    pub(crate) trails: bool,
}

impl History {
    pub(crate) fn push(&mut self, position: Vec2, retention: Retention) {
        // Dropping half at a time keeps the positions in one slice at a constant cost per step.
        if self.recent.len() > 2 * retention.steps {
            self.recent.drain(..self.recent.len() - retention.steps);
        }
        self.recent.push(position);
        if retention.trails {
            if self.trail.len() == 2 * TRAIL_POINTS {
                self.trail.drain(..TRAIL_POINTS);
                self.forgotten += TRAIL_POINTS;
            }
            Trail::extend(&mut self.trail, position);
        }
    }

    /// Replaces the latest positions, newest first.
    pub(crate) fn rewrite(&mut self, positions: impl Iterator<Item = Vec2>) {
        self.recent.iter_mut().rev().zip(positions).for_each(|(old, new)| *old = new);
    }

    pub(crate) fn motion(&self, window: usize, step: f64) -> Motion {
        Motion::along(&self.recent, window, step)
    }

    /// The position one step ago, or the first.
    pub(crate) fn previous(&self) -> Vec2 {
        self.recent[self.recent.len().saturating_sub(2)]
    }

    /// The bytes of its positions.
    pub(crate) fn size(&self) -> usize {
        (self.recent.len() + self.trail.len()) * size_of::<Vec2>()
    }

    /// How many points the trail has ever had.
    pub(crate) fn trail_length(&self) -> usize {
        self.forgotten + self.trail.len()
    }

    /// The trail as it was at an earlier [`trail_length`](Self::trail_length).
    pub(crate) fn trail(&self, length: usize) -> Trail<'_> {
        let kept = length.saturating_sub(self.forgotten).min(self.trail.len());
        Trail { points: &self.trail[..kept], forgotten: self.forgotten }
    }
}
