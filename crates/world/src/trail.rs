//! The way that an entity has come, for others to keep to.

use crate::Vec2;

/// Meters between the points of a trail, at least: an entity at rest adds none.
const SPACING: f64 = 0.2;
/// Meters of a trail to either side of a point over which its direction is taken.
const BEND: f64 = 1.5;

/// Points that an entity has passed, oldest first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trail<'a> {
    /// The points that are still remembered.
    pub points: &'a [Vec2],
    /// How many older points have been dropped, so that a place on the trail keeps its number.
    pub forgotten: usize,
}

impl Trail<'_> {
    /// Adds `position` to a trail's points, unless it is too near the last one.
    pub fn extend(points: &mut Vec<Vec2>, position: Vec2) {
        if points.last().is_none_or(|last| (position - *last).length_squared() >= SPACING * SPACING)
        {
            points.push(position);
        }
    }

    /// The first point ahead that is at least `reach` meters from a follower at `position`, or
    /// none at the trail's end. `place` remembers how far the follower has come.
    #[inline]
    pub fn point_ahead(
        &self,
        place: &mut Option<usize>,
        position: Vec2,
        reach: f64,
    ) -> Option<Vec2> {
        let away = |index: usize| (self.points[index] - position).length_squared();
        let last = self.points.len().checked_sub(1)?;
        let mut index = match *place {
            Some(place) => place.saturating_sub(self.forgotten).min(last),
            None => self.join(position),
        };
        while index < last && (away(index) < reach * reach || away(index + 1) <= away(index)) {
            index += 1;
        }
        *place = Some(index + self.forgotten);
        (index < last).then(|| self.points[index])
    }

    /// The place that is `offset` meters right and ahead of the entity at the trail's `head`, and
    /// the direction of travel there. Meters behind it count along the trail, if there is one.
    pub fn place_beside(&self, head: Vec2, heading: Vec2, offset: Vec2) -> (Vec2, Vec2) {
        let (point, direction) = match offset.y < 0.0 && !self.points.is_empty() {
            false => (head + heading * offset.y, heading),
            true => {
                let [near, point, far] =
                    [-BEND, 0.0, BEND].map(|more| self.behind(head, heading, more - offset.y));
                (point, (near - far).direction().unwrap_or(heading))
            }
        };
        (point + Vec2::new(direction.y, -direction.x) * offset.x, direction)
    }

    /// The point some meters back from `head`. Beyond its ends the trail goes on straight.
    fn behind(&self, head: Vec2, heading: Vec2, meters: f64) -> Vec2 {
        let (mut at, mut left) = (head, meters);
        for &point in self.points.iter().rev().take_while(|_| meters > 0.0) {
            let length = at.distance(point);
            if length >= left {
                return at.lerp(point, left / length);
            }
            (at, left) = (point, left - length);
        }
        let onward = self.points.iter().find(|point| point.distance(at) > 2.0 * BEND);
        let outset = onward.filter(|_| meters > 0.0).and_then(|&point| (point - at).direction());
        at - outset.unwrap_or(heading) * left
    }

    /// The nearest point of the recent trail. An earlier lap of a circuit may be nearer still.
    fn join(&self, position: Vec2) -> usize {
        let last = self.points.len() - 1;
        let mut left = 3.0 * position.distance(self.points[last]);
        let mut nearest = last;
        for index in (0..last).rev() {
            left -= self.points[index].distance(self.points[index + 1]);
            if left < 0.0 {
                break;
            }
            if position.distance(self.points[index]) < position.distance(self.points[nearest]) {
                nearest = index;
            }
        }
        nearest
    }
}
