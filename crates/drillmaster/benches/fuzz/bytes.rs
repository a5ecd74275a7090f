//! Changes to binary input.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

const INTEGERS: [u64; 12] =
    [0, 1, 2, 7, 0x7f, 0x80, 0xff, 0x7fff, 0xffff, 0x7fff_ffff, 0x8000_0000, u64::MAX];
const FLOATS: [f64; 11] =
    [f64::NAN, f64::INFINITY, -f64::INFINITY, 0.0, -1.0, 0.5, 1e-320, 9e4, 1e18, 3e38, f64::MAX];

pub(crate) fn mutate(bytes: &mut Vec<u8>, donor: &[u8], random: &mut ChaCha8Rng) {
    // Headers hold most of the lengths.
    let reach = if random.random_bool(0.2) { bytes.len().min(200) } else { bytes.len() };
    let at = random.random_range(0..=reach);
    let end = bytes.len().min(at + random.random_range(1..=32));
    match random.random_range(0..16) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(at..end)),
        2 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        3 => {
            let from = random.random_range(0..=donor.len());
            overwrite(bytes, at, &donor[from..donor.len().min(from + end - at)]);
        }
        4..=7 => {
            let step = *[1, 2, 4, 16, 128, 255].choose(random).unwrap();
            bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte = byte.wrapping_add(step));
        }
        _ => {
            let number = number(random);
            let aligned = if random.random() { at - at % number.len() } else { at };
            overwrite(bytes, aligned, &number);
        }
    }
}

/// A number at the edge of its type, in either byte order.
pub(crate) fn number(random: &mut ChaCha8Rng) -> Vec<u8> {
    let (integer, float) = (*INTEGERS.choose(random).unwrap(), *FLOATS.choose(random).unwrap());
    let mut bytes = match random.random_range(0..6) {
        0 => float.to_le_bytes().to_vec(),
        1 => (float as f32).to_le_bytes().to_vec(),
        size => integer.to_le_bytes()[..1 << (size - 2)].to_vec(),
    };
    if random.random() {
        bytes.reverse();
    }
    bytes
}

fn overwrite(bytes: &mut [u8], at: usize, new: &[u8]) {
    bytes[at..].iter_mut().zip(new).for_each(|(old, new)| *old = *new);
}
