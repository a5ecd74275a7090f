//! Eight trials at once, one in each lane of the processor's vectors.
//!
//! Each lane walks its own tree, and all sense, move and are scored together. This repeats the
//! arithmetic of [`EntityHost`](crate::EntityHost) and [`Dynamics`](crate::Dynamics) operation for
//! operation, so that every bit of a result is that of a trial run alone on open ground.

mod bodies;
mod course;
mod deciding;
mod pack;
mod pursuer;
mod senses;
mod steering;
mod vectors;

use fearless_simd::{Level, dispatch};

pub use self::course::Course;
pub use self::pursuer::Pursuer;

/// The trials that run at once.
pub const LANES: usize = 8;

/// What each squared difference from the recording counts in an error.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    /// Of the distance to the target.
    pub distance: f64,
    /// Of the position.
    pub position: f64,
    /// Of the speed.
    pub speed: f64,
}

/// A [`Trial`](crate::Trial), made ready for lock step.
#[derive(Clone, Copy)]
pub struct Lap<'a> {
    /// The episode. It was laid out for a body that [keeps time](Course::suits) like the pursuer's.
    pub course: &'a Course<'a>,
    /// The behavior and its body.
    pub pursuer: &'a Pursuer,
    /// Ticks, in order, at which the subject is put back in its recorded state.
    pub restarts: &'a [usize],
}

/// A lap's error on each stretch by each of the weights in turn. None if a number overflowed, after
/// which only a trial run alone says what happens.
pub type Errors = Option<Vec<f64>>;

/// A set of vector instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Instructions(Level);

impl Instructions {
    /// The widest.
    pub fn best() -> Self {
        Self(Level::new())
    }

    /// Every one, for showing that they agree.
    pub fn all() -> Vec<Self> {
        let best = Level::new();
        let mut levels = vec![Level::baseline()];
        #[cfg(target_arch = "x86_64")]
        levels.extend(
            [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)].iter().flatten(),
        );
        levels.push(best);
        levels.dedup_by_key(|level| std::mem::discriminant(level));
        levels.into_iter().map(Self).collect()
    }

    /// Runs from one to [`LANES`] laps.
    ///
    /// # Panics
    /// If their courses were laid out for bodies that keep time differently.
    pub fn run(self, laps: &[Lap<'_>], weights: &[Weights]) -> Vec<Errors> {
        assert!((1..=LANES).contains(&laps.len()));
        let timing = laps[0].course.timing;
        assert!(laps.iter().all(|it| it.course.timing == timing && it.course.suits(it.pursuer)));
        dispatch!(self.0, simd => pack::run(simd, laps, weights))
    }
}
