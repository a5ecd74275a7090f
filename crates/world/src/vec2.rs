//! Points and directions on the ground.

use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

/// Meters up to which a vector has no direction.
pub(crate) const SHORTEST: f64 = 1e-9;

/// A point or a displacement on the ground. Headings are unit vectors of this type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub struct Vec2 {
    /// Meters east.
    pub x: f64,
    /// Meters north.
    pub y: f64,
}

impl Vec2 {
    /// The origin, or no displacement.
    pub const ZERO: Self = Self::new(0.0, 0.0);
    /// The heading of 0°.
    pub const NORTH: Self = Self::new(0.0, 1.0);

    /// The vector `x` meters east and `y` meters north.
    #[inline]
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The unit vector for a heading in degrees clockwise from north.
    pub fn from_heading(degrees: f64) -> Self {
        let (sin, cos) = libm::sincos(degrees.to_radians());
        Self::new(sin, cos)
    }

    /// Degrees clockwise from north, from 0 up to but excluding 360.
    pub fn heading(self) -> f64 {
        (libm::atan2(self.x, self.y).to_degrees() + 360.0) % 360.0
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// The cross product: positive when `other` lies counterclockwise of `self`.
    #[inline]
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// The squared length, for comparisons that need no root.
    #[inline]
    pub fn length_squared(self) -> f64 {
        self.dot(self)
    }

    /// The length.
    #[inline]
    pub fn length(self) -> f64 {
        self.length_squared().sqrt()
    }

    /// The distance between two points.
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        (other - self).length()
    }

    /// The unit vector in this direction, unless it is too short to have one.
    #[inline]
    pub fn direction(self) -> Option<Self> {
        let length = self.length();
        (length > SHORTEST).then(|| self * (1.0 / length))
    }

    /// This vector turned counterclockwise by the angle with the given cosine and sine.
    #[inline]
    pub fn rotated(self, cos: f64, sin: f64) -> Self {
        Self::new(self.x * cos - self.y * sin, self.x * sin + self.y * cos)
    }

    /// The point `share` of the way to `other`.
    #[inline]
    pub fn lerp(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }
}

impl From<[f64; 2]> for Vec2 {
    fn from([x, y]: [f64; 2]) -> Self {
        Self::new(x, y)
    }
}

impl From<Vec2> for [f64; 2] {
    fn from(vector: Vec2) -> Self {
        [vector.x, vector.y]
    }
}

impl Add for Vec2 {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vec2 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec2 {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vec2 {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Neg for Vec2 {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}
