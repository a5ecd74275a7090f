//! Seeded draws that are the same on every platform.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(crate) struct Chance(ChaCha8Rng);

impl Chance {
    pub(crate) fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// Strictly between 0 and 1.
    pub(crate) fn uniform(&mut self) -> f64 {
        self.0.sample(rand::distr::Open01)
    }

    pub(crate) fn exponential(&mut self) -> f64 {
        -libm::log(self.uniform())
    }

    pub(crate) fn normal(&mut self) -> f64 {
        (2.0 * self.exponential()).sqrt() * libm::cos(std::f64::consts::TAU * self.uniform())
    }

    /// By Marsaglia and Tsang's method for the gamma distribution, which needs a shape of at
    /// least 1: so it draws with one more, and scales the result down.
    pub(crate) fn chi_squared(&mut self, freedom: f64) -> f64 {
        let shape = freedom / 2.0;
        let d = shape + 2.0 / 3.0;
        loop {
            let z = self.normal();
            let root = 1.0 + z / (9.0 * d).sqrt();
            let v = root * root * root;
            if v > 0.0 && -self.exponential() < z * z / 2.0 + d * (1.0 - v + libm::log(v)) {
                return 2.0 * d * v * libm::pow(self.uniform(), 1.0 / shape);
            }
        }
    }
}
