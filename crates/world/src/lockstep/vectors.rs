//! Numbers and points, one for each lane.
//!
//! All code that handles them is inlined into one function for each instruction set. A closure
//! or a function that is not would be compiled for the oldest.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};

use super::LANES;
use crate::Vec2;

pub(super) type Numbers<S> = f64x8<S>;
pub(super) type Mask<S> = mask64x8<S>;
/// Some lanes, with bit `n` for lane `n`.
pub(super) type Lanes = u64;

#[inline(always)]
pub(super) fn all<S: Simd>(simd: S, value: f64) -> Numbers<S> {
    Numbers::splat(simd, value)
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, values: [f64; LANES]) -> Numbers<S> {
    Numbers::load_array(simd, values)
}

#[inline(always)]
pub(super) fn mask<S: Simd>(simd: S, lanes: Lanes) -> Mask<S> {
    Mask::from_bitmask(simd, lanes)
}

#[inline(always)]
pub(super) fn each(mut lanes: Lanes) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then_some(lanes.trailing_zeros() as usize % LANES);
        lanes &= lanes.wrapping_sub(1);
        lane
    })
}

#[inline(always)]
pub(super) fn lesser<S: Simd>(a: Numbers<S>, b: Numbers<S>) -> Numbers<S> {
    a.simd_lt(b).select(a, b)
}

#[inline(always)]
pub(super) fn greater<S: Simd>(a: Numbers<S>, b: Numbers<S>) -> Numbers<S> {
    a.simd_gt(b).select(a, b)
}

/// A [`Vec2`] in each lane.
#[derive(Clone, Copy)]
pub(super) struct Points<S: Simd> {
    pub(super) x: Numbers<S>,
    pub(super) y: Numbers<S>,
}

impl<S: Simd> Points<S> {
    #[inline(always)]
    pub(super) fn load(simd: S, points: [Vec2; LANES]) -> Self {
        Self { x: load(simd, points.map(|it| it.x)), y: load(simd, points.map(|it| it.y)) }
    }

    #[inline(always)]
    pub(super) fn zero(simd: S) -> Self {
        Self { x: all(simd, 0.0), y: all(simd, 0.0) }
    }

    /// These where `mask` holds, and the others elsewhere.
    #[inline(always)]
    pub(super) fn or(self, mask: Mask<S>, others: Self) -> Self {
        Self { x: mask.select(self.x, others.x), y: mask.select(self.y, others.y) }
    }

    #[inline(always)]
    pub(super) fn plus(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }

    #[inline(always)]
    pub(super) fn minus(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }

    #[inline(always)]
    pub(super) fn times(self, factor: Numbers<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }

    #[inline(always)]
    pub(super) fn dot(self, other: Self) -> Numbers<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub(super) fn length_squared(self) -> Numbers<S> {
        self.dot(self)
    }

    /// As [`Vec2::direction`], given their lengths: the unit vectors, and which exist.
    #[inline(always)]
    pub(super) fn directions(self, lengths: Numbers<S>) -> (Self, Mask<S>) {
        (self.times(all(lengths.simd, 1.0) / lengths), lengths.simd_gt(crate::vec2::SHORTEST))
    }
}
