//! What a subject can tell about a target from the present and past positions of both.

use serde::{Deserialize, Serialize};

use crate::Vec2;

/// Meters per second below which an entity is at rest and so has no direction of travel.
pub const AT_REST: f64 = 0.05;

/// An entity's position, and its velocity over the recent past.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    /// Meters east and north.
    pub position: Vec2,
    /// Meters per second.
    pub velocity: Vec2,
}

impl Motion {
    /// The motion of an entity that is at `now` and was at `before`, `seconds` ago.
    #[inline]
    pub fn between(before: Vec2, now: Vec2, seconds: f64) -> Self {
        let velocity = if seconds > 0.0 { (now - before) * (1.0 / seconds) } else { Vec2::ZERO };
        Self { position: now, velocity }
    }

    /// The motion at the end of `path`, whose points lie `step` seconds apart, measured over
    /// `window` steps or as many as there are.
    #[inline]
    pub fn along(path: &[Vec2], window: usize, step: f64) -> Self {
        let last = path.len() - 1;
        let steps = window.min(last);
        Self::between(path[last - steps], path[last], steps as f64 * step)
    }

    /// Degrees clockwise from this entity's direction of travel to straight at `subject`, from 0
    /// to 360, as in the thesis's data. Unknown (NaN) at rest.
    pub fn approach_angle(&self, subject: Vec2) -> f64 {
        if self.is_at_rest() {
            return f64::NAN;
        }
        let toward = subject - self.position;
        Vec2::new(toward.cross(self.velocity), self.velocity.dot(toward)).heading()
    }

    /// Whether this entity travels toward `subject`, to within the angle with this cosine.
    #[inline]
    pub fn is_approaching(&self, subject: Vec2, cosine: f64) -> bool {
        let toward = subject - self.position;
        let along = self.velocity.dot(toward);
        // Squaring with the sign kept preserves order and saves two roots.
        let lengths = self.velocity.length_squared() * toward.length_squared();
        along * along.abs() > cosine * cosine.abs() * lengths && !self.is_at_rest()
    }

    /// Meters per second at which the distance to `other` shrinks.
    #[inline]
    pub fn closing_speed(&self, other: &Self) -> f64 {
        let toward = (other.position - self.position).direction().unwrap_or(Vec2::ZERO);
        (self.velocity - other.velocity).dot(toward)
    }

    #[inline]
    fn is_at_rest(&self) -> bool {
        self.velocity.length_squared() < AT_REST * AT_REST
    }
}

/// Degrees from `heading` to `offset`: positive to the right, from -180 to 180.
pub fn bearing(heading: Vec2, offset: Vec2) -> f64 {
    libm::atan2(offset.cross(heading), offset.dot(heading)).to_degrees()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A target 10 m north of a subject at the origin.
    fn traveling(heading: f64) -> Motion {
        Motion { position: Vec2::new(0.0, 10.0), velocity: Vec2::from_heading(heading) }
    }

    #[test]
    fn the_approach_angle_is_zero_straight_at_the_subject_and_grows_counterclockwise() {
        for (heading, angle) in [(180.0, 0.0), (170.0, 10.0), (0.0, 180.0), (190.0, 350.0)] {
            let measured = traveling(heading).approach_angle(Vec2::ZERO);
            assert!(
                ((measured - angle + 180.0) % 360.0 - 180.0).abs() < 1e-9,
                "{heading}: {measured}"
            );
        }
    }

    #[test]
    fn approaching_folds_the_angle_to_either_side() {
        for limit in [5.0, 20.0, 90.0, 135.0_f64] {
            for heading in (0..360).map(|degrees| f64::from(degrees) + 0.5) {
                let approaches =
                    traveling(heading).is_approaching(Vec2::ZERO, libm::cos(limit.to_radians()));
                assert_eq!(approaches, (heading - 180.0).abs() < limit, "{heading} within {limit}");
            }
        }
    }

    #[test]
    fn a_target_at_rest_is_not_approaching() {
        let creeping = Motion { velocity: Vec2::new(0.0, -0.01), ..traveling(180.0) };
        assert!(creeping.approach_angle(Vec2::ZERO).is_nan());
        assert!(!creeping.is_approaching(Vec2::ZERO, -1.0));
    }

    #[test]
    fn closing_speed_and_bearing_have_the_stated_signs() {
        let subject = Motion { position: Vec2::ZERO, velocity: Vec2::new(0.0, 2.0) };
        assert!((subject.closing_speed(&traveling(180.0)) - 3.0).abs() < 1e-9);
        assert_eq!(bearing(Vec2::NORTH, Vec2::new(5.0, 0.0)), 90.0);
    }

    #[test]
    fn velocity_uses_only_the_past_that_there_is() {
        let path = [0.0, 1.0, 3.0, 7.0].map(|x| Vec2::new(x, 0.0));
        let speeds = [1, 2, 3, 4].map(|length| Motion::along(&path[..length], 2, 0.5).velocity.x);
        assert_eq!(speeds, [0.0, 2.0, 3.0, 6.0]);
    }
}
