//! Keeping entities out of each other.
//!
//! Entities are disks that move straight through a step. Those who would meet first sidestep, and
//! if that is not enough they take any free direction, or stay where they were. Nobody is pushed,
//! and since staying is always possible, no two ever come to overlap, at any speed or step.

use drillmaster_world::Vec2;

use super::grid::Grid;

/// Times that a step's sidestepping is repeated before those still in conflict stay.
const SIDESTEPS: usize = 2;
/// Meters that a sidestep leaves between two disks, so that rounding does not join them.
const GAP: f64 = 1e-3;
/// Degrees to the right that one who is hemmed in tries, in order. All favor the same side, so
/// that a jam turns like a roundabout.
const DETOURS: [f64; 8] = [0.0, 30.0, 60.0, 90.0, 120.0, -45.0, -90.0, 150.0];

/// One entity's move in a step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stride {
    pub(super) from: Vec2,
    pub(super) by: Vec2,
    /// Zero for one who is in nobody's way.
    pub(super) radius: f64,
    /// Whether its move may be changed.
    pub(super) yields: bool,
    /// Where it means to stop, if anywhere.
    pub(super) goal: Option<Vec2>,
    /// Becomes the sum of the radii, if it gives way to another.
    pub(super) kept_off: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Collider {
    grid: Grid,
    extents: Vec<f64>,
    wanted: Vec<Vec2>,
    pairs: Vec<(u32, u32)>,
}

impl Collider {
    /// `slide` gives the move that the ground allows an entity in place of another move.
    pub(super) fn resolve(
        &mut self,
        strides: &mut [Stride],
        slide: impl Fn(usize, &Stride) -> Vec2,
    ) {
        self.find_pairs(strides);
        let mut hemmed_in = Vec::new();
        self.wanted.clear();
        self.wanted.extend(strides.iter().map(|stride| stride.by));
        for round in 0.. {
            let mut has_changed = false;
            for &(a, b) in &self.pairs {
                let (a, b) = (a as usize, b as usize);
                for (own, other) in [(a, b), (b, a)] {
                    let (stride, obstacle) = (strides[own], strides[other]);
                    if !stride.yields || !stride.runs_into(&obstacle) {
                        continue;
                    }
                    let by = match round < SIDESTEPS {
                        true => slide(own, &Stride { by: stride.around(&obstacle), ..stride }),
                        false => Vec2::ZERO,
                    };
                    if round >= SIDESTEPS && !stride.is_bound_for(&obstacle) {
                        hemmed_in.push(own);
                    }
                    strides[own] =
                        Stride { by, kept_off: stride.radius + obstacle.radius, ..stride };
                    has_changed = true;
                }
            }
            if !has_changed {
                break;
            }
        }
        if !hemmed_in.is_empty() {
            self.find_detours(&hemmed_in, strides, slide);
        }
    }

    fn find_detours(
        &mut self,
        hemmed_in: &[usize],
        strides: &mut [Stride],
        slide: impl Fn(usize, &Stride) -> Vec2,
    ) {
        let Self { pairs, wanted, .. } = self;
        pairs.extend_from_within(..);
        let half = pairs.len() / 2;
        pairs[half..].iter_mut().for_each(|pair| *pair = (pair.1, pair.0));
        pairs.sort_unstable();
        for &own in hemmed_in {
            let neighbors = &pairs[pairs.partition_point(|pair| (pair.0 as usize) < own)..];
            let neighbors = &neighbors[..neighbors.partition_point(|pair| pair.0 as usize == own)];
            let mut detours = DETOURS.into_iter().map(Vec2::from_heading).map(|turn| {
                let turned =
                    Stride { by: wanted[own].rotated(turn.y, -turn.x) * 0.5, ..strides[own] };
                Stride { by: slide(own, &turned), ..turned }
            });
            let is_free = |detour: &Stride| {
                let mut others = neighbors.iter().map(|pair| &strides[pair.1 as usize]);
                !others.any(|other| detour.runs_into(other) || other.runs_into(detour))
            };
            if let Some(detour) = detours.find(is_free) {
                strides[own] = detour;
            }
        }
    }

    /// The pairs that any moves of no greater length could bring together.
    fn find_pairs(&mut self, strides: &[Stride]) {
        let Self { grid, extents, pairs, .. } = self;
        let solid = || (0..).zip(strides).filter(|(_, stride)| stride.radius > 0.0);
        extents.clear();
        extents.extend(strides.iter().map(|stride| stride.radius + stride.by.length() + GAP));
        let mean = extents.iter().sum::<f64>() / extents.len() as f64;
        grid.rebuild(8.0 * mean, solid().map(|(index, stride)| (index, stride.from)));
        pairs.clear();
        for (index, stride) in solid() {
            // The one with the greater extent finds a pair, so one fast entity slows no other's search.
            let extent = extents[index as usize];
            grid.within(stride.from, 2.0 * extent, |other, squared| {
                let other_extent = extents[other as usize];
                if (other_extent, other) < (extent, index)
                    && squared < (extent + other_extent) * (extent + other_extent)
                {
                    pairs.push((index.min(other), index.max(other)));
                }
            });
        }
        pairs.sort_unstable();
    }
}

impl Stride {
    /// Whether the two would come to overlap, or overlap more, and this one moves toward the other.
    fn runs_into(&self, other: &Self) -> bool {
        let (offset, closing) = (other.from - self.from, self.by - other.by);
        let toward = offset.dot(closing);
        if toward <= 0.0 || self.by.dot(offset) <= 0.0 {
            return false;
        }
        let nearest = offset - closing * (toward / closing.length_squared()).min(1.0);
        nearest.length_squared() < (self.radius + other.radius) * (self.radius + other.radius)
    }

    fn is_bound_for(&self, other: &Self) -> bool {
        self.goal
            .is_some_and(|goal| goal.distance(other.from + other.by) < self.radius + other.radius)
    }

    /// A move of no greater length that takes no more than its share of the room between the two.
    fn around(&self, other: &Self) -> Vec2 {
        let (offset, reach) = (other.from - self.from, self.radius + other.radius);
        let Some(toward) = offset.direction() else { return self.by };
        let (room, retreat) = ((offset.length() - reach - GAP).max(0.0), other.by.dot(toward));
        let advance = self.by.dot(toward);
        let allowed = match retreat < 0.0 {
            true => (room + retreat).max(if other.yields { room / 2.0 } else { 0.0 }),
            false => room + retreat,
        };
        let allowed = allowed.min(advance);
        // Circling someone who stands on the goal would never end.
        if self.is_bound_for(other) {
            return self.by * (allowed / advance);
        }
        // Head on, both keep to the right.
        let right = Vec2::new(toward.y, -toward.x);
        let side = if self.by.dot(right) < -0.05 * advance { -right } else { right };
        toward * allowed + side * (self.by.length_squared() - allowed * allowed).max(0.0).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chance::Dice;

    #[test]
    fn a_crowd_that_runs_through_one_point_never_overlaps_and_gets_across() {
        let mut dice = Dice::new(1, "crowd");
        let stride = |index: u32| {
            let from = Vec2::from_heading(f64::from(index) * 9.0) * 40.0;
            let radius = 0.3 + dice.draw();
            Stride { from, by: Vec2::ZERO, radius, yields: true, goal: Some(-from), kept_off: 0.0 }
        };
        let mut strides: Vec<Stride> = (0..40).map(stride).collect();
        let (mut collider, mut meetings) = (Collider::default(), 0);
        for _ in 0..200 {
            for stride in &mut strides {
                let left = stride.goal.unwrap() - stride.from;
                (stride.by, stride.kept_off) = (left * (2.0 / left.length().max(2.0)), 0.0);
            }
            collider.resolve(&mut strides, |_, stride| stride.by);
            meetings += strides.iter().filter(|stride| stride.kept_off > 0.0).count();
            for (index, a) in strides.iter().enumerate() {
                assert!(a.by.length() < 2.0 + 1e-9);
                for (b, share) in
                    strides[..index].iter().flat_map(|b| [0.25, 0.5, 0.75, 1.0].map(|it| (b, it)))
                {
                    let apart = (a.from + a.by * share).distance(b.from + b.by * share);
                    assert!(apart >= a.radius + b.radius - 1e-9);
                }
            }
            strides.iter_mut().for_each(|stride| stride.from += stride.by);
        }
        assert!(meetings > 40);
        assert!(strides.iter().all(|stride| stride.from.distance(stride.goal.unwrap()) < 0.01));
    }
}
