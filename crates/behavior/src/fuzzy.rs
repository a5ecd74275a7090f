//! Fuzzy sets, and when a degree of truth counts as true.

use crate::Name;

/// The degree from which a condition holds, unless it states another.
pub(crate) const USUAL_THRESHOLD: f64 = 0.5;

/// A degree that is right on its threshold must not fall short of it by rounding.
pub(crate) const TOLERANCE: f64 = 1e-9;

#[inline]
pub(crate) fn reaches(degree: f64, threshold: f64) -> bool {
    degree >= threshold - TOLERANCE
}

/// One term of a fuzzy variable, such as `near`.
#[derive(Clone, Debug, PartialEq)]
pub struct FuzzySet {
    pub(crate) name: Name,
    pub(crate) shape: Shape,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    /// Straight lines through points from left to right, and level beyond them. Where two points
    /// lie above each other, the higher counts.
    Lines(Vec<(f64, f64)>),
    Bell {
        middle: f64,
        width: f64,
    },
    Logistic {
        middle: f64,
        width: f64,
    },
}

impl FuzzySet {
    /// As in the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How well the term fits a value, from 0 to 1. No term fits an unknown value.
    pub fn degree(&self, x: f64) -> f64 {
        match self.shape {
            _ if x.is_nan() => 0.0,
            Shape::Lines(ref points) => along(points, x),
            Shape::Bell { middle, width } => {
                let widths = (x - middle) / width;
                libm::exp(-0.5 * widths * widths)
            }
            Shape::Logistic { middle, width } => 1.0 / (1.0 + libm::exp((middle - x) / width)),
        }
    }

    /// Between two of these, and beyond them, the degree only rises or only falls.
    pub(crate) fn turning_points(&self) -> Vec<f64> {
        match self.shape {
            Shape::Bell { middle, .. } => vec![middle],
            _ => self.landmarks(),
        }
    }

    /// Values from left to right: its corners, or the ends of the stretch in which it changes.
    pub fn landmarks(&self) -> Vec<f64> {
        let around = |middle: f64, reach: f64| vec![middle - reach.abs(), middle + reach.abs()];
        match self.shape {
            Shape::Lines(ref points) => points.iter().map(|point| point.0).collect(),
            Shape::Bell { middle, width } => around(middle, 3.0 * width),
            Shape::Logistic { middle, width } => around(middle, 5.0 * width),
        }
    }
}

fn along(points: &[(f64, f64)], x: f64) -> f64 {
    let (before, rest) = points.split_at(points.partition_point(|point| point.0 < x));
    let right_there = rest.iter().take_while(|point| point.0 == x).map(|point| point.1);
    right_there.reduce(f64::max).unwrap_or_else(|| match (before.last(), rest.first()) {
        (Some(&(x0, y0)), Some(&(x1, y1))) => y0 + (y1 - y0) * (x - x0) / (x1 - x0),
        (last, first) => last.or(first).map_or(0.0, |point| point.1),
    })
}
