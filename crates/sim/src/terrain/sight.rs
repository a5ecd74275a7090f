//! What can be seen from where, and what shelters from fire.

use drillmaster_world::Vec2;

use super::geometry::Segment;
use super::{Ground, Terrain};

/// Meters behind a barrier within which it gives protection.
const SHELTER: f64 = 3.0;

impl Terrain {
    /// Whether two points, each some meters above the ground, can see each other.
    #[inline]
    pub(crate) fn line_of_sight(&self, a: Vec2, a_height: f64, b: Vec2, b_height: f64) -> bool {
        // Rounding must not let one see without being seen, so every ray runs west to east.
        self.is_open()
            || match (a.x, a.y) <= (b.x, b.y) {
                true => self.is_ray_clear(Segment(a, b), a_height, b_height),
                false => self.is_ray_clear(Segment(b, a), b_height, a_height),
            }
    }

    fn is_ray_clear(&self, ray: Segment, from: f64, to: f64) -> bool {
        let (from, to) = (from + self.height(ray.0), to + self.height(ray.1));
        let is_barred = self.barriers.any(ray, 0.0, |barrier| {
            ray.crossing(barrier.side).is_some_and(|share| {
                from + (to - from) * share < self.height(ray.at(share)) + f64::from(barrier.height)
            })
        });
        !is_barred && !self.relief.as_ref().is_some_and(|relief| relief.hides(ray, from, to))
    }

    /// The share, from 0 to 1, of a body `height` meters tall that lies behind the cover, walls
    /// and buildings close by in the direction of `threat`.
    pub(crate) fn protection(&self, position: Vec2, height: f64, threat: Vec2) -> f64 {
        let Some(toward) = (threat - position).direction() else { return 0.0 };
        let ray = Segment(position, position + toward * SHELTER.min(position.distance(threat)));
        let mut tallest = 0.0_f32;
        self.barriers.each(ray, 0.0, |barrier| {
            if ray.crossing(barrier.side).is_some() {
                tallest = tallest.max(barrier.height);
            }
        });
        (f64::from(tallest) / height.max(0.01)).min(1.0)
    }
}

impl Ground<'_> {
    /// The nearest place within `range` meters where the mover can stand with
    /// [protection](Terrain::protection) from `threat`.
    pub(crate) fn nearest_cover(&self, position: Vec2, threat: Vec2, range: f64) -> Option<Vec2> {
        let gap = (self.mover.clearance() + 0.3).min(SHELTER - 0.1);
        let (mut best, mut least) = (None, range);
        self.terrain.barriers.each(Segment(position, position), range + gap, |barrier| {
            // The very end of a wall shelters nobody from a threat that moves a little.
            let inset = (1.0 / barrier.side.length()).min(0.5);
            let side = Segment(barrier.side.at(inset), barrier.side.at(1.0 - inset));
            let anchor = side.nearest(position);
            let Some(away) = (anchor - threat).direction() else { return };
            let squareness = away.dot(barrier.side.normal()).abs();
            let place = anchor + away * (gap / squareness).min(SHELTER - 0.1);
            if position.distance(place) < least && self.is_free(place) {
                (best, least) = (Some(place), position.distance(place));
            }
        });
        best
    }
}
