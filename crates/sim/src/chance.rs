//! Random draws and fingerprints that are the same on every platform.

use drillmaster_world::Vec2;
use serde::{Deserialize, Serialize};

/// A stream of draws, each a function of the seed, the owner's name and a counter. Adding an
/// entity therefore changes no other's luck.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dice {
    key: u64,
    count: u64,
}

impl Dice {
    pub(crate) fn new(seed: u64, owner: &str) -> Self {
        Self { key: mix(mix(seed) ^ fingerprint(owner.as_bytes())), count: 0 }
    }

    /// Uniform from 0 up to but excluding 1.
    pub(crate) fn draw(&mut self) -> f64 {
        self.count += 1;
        self.peek(0, self.count)
    }

    /// A draw that depends on two numbers and does not advance the stream.
    pub(crate) fn peek(&self, series: u64, count: u64) -> f64 {
        (mix(mix(self.key ^ mix(series)) ^ count) >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// Uniform over a disk around the origin.
    pub(crate) fn within(&mut self, radius: f64) -> Vec2 {
        Vec2::from_heading(360.0 * self.draw()) * (radius * self.draw().sqrt())
    }
}

/// One step of SplitMix64.
pub(crate) fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// A hash of some bytes (FNV-1a, mixed), which tells accidents apart but not forgeries.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    let add = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    mix(bytes.iter().fold(0xcbf2_9ce4_8422_2325, add))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_of_neighboring_seeds_and_names_are_uniform_and_unrelated() {
        let mut cells = [[0; 4]; 4];
        for seed in 0..16_000 {
            let quarter = |name| (4.0 * Dice::new(seed, name).draw()) as usize;
            cells[quarter("A1")][quarter("A2")] += 1;
        }
        assert!(cells.as_flattened().iter().all(|count| (880..1120).contains(count)), "{cells:?}");
    }
}
