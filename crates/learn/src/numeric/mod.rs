//! Small numerical tools that know nothing of trees. All are repeatable to the bit.

mod least_squares;
mod rounding;
mod simplex;

pub(crate) use least_squares::gauss_newton_step;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
pub(crate) use rounding::{roundest, to_digits};
pub(crate) use simplex::minimize;

/// One of the independent streams of random numbers that a seed gives.
pub fn seeded(seed: u64, stream: u64) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(stream);
    random
}

/// A draw from the standard normal distribution.
pub fn gaussian(random: &mut impl Rng) -> f64 {
    let radius = (-2.0 * libm::log(1.0 - random.random::<f64>())).sqrt();
    radius * libm::cos(std::f64::consts::TAU * random.random::<f64>())
}

/// The value below which `share` of the values lie.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    let index = (values.len().checked_sub(1)? as f64 * share).round() as usize;
    Some(*values.select_nth_unstable_by(index, f64::total_cmp).1)
}

/// The first item with the least cost.
pub(crate) fn least<T>(
    items: impl IntoIterator<Item = T>,
    mut cost: impl FnMut(&T) -> f64,
) -> Option<T> {
    let costed = items.into_iter().map(|item| (cost(&item), item));
    costed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}
