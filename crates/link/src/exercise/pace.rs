//! The clock of an exercise that runs by the wall's.

use std::time::{Duration, Instant};

/// An exercise's clock, which started at zero and runs at a multiple of real time.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    start: Instant,
    speed: f64,
}

impl Pace {
    /// Starts it. `speed` is positive, and 1 in real time.
    pub fn new(speed: f64) -> Self {
        Self { start: Instant::now(), speed }
    }

    /// What it reads.
    pub(crate) fn now(&self) -> f64 {
        self.start.elapsed().as_secs_f64() * self.speed
    }

    /// How long it is until it reads `time`; zero if that has passed.
    pub fn until(&self, time: f64) -> Duration {
        Duration::try_from_secs_f64((time - self.now()) / self.speed).unwrap_or_default()
    }
}
