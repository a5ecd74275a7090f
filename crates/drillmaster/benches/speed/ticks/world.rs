//! The inputs and actions that all engines share.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(crate) const ENTITIES: usize = 10_000;

/// What one entity observes on one tick, indexed by `Measure`.
pub(crate) type Inputs = [f64; 4];

#[derive(Clone, Copy)]
pub(crate) enum Measure {
    Distance,
    Angle,
    Speed,
    TargetSpeed,
}

#[derive(Clone, Copy)]
pub(crate) enum Test {
    Below(Measure, f64),
    Above(Measure, f64),
    IsWithin(f64),
    IsApproaching(f64),
}

impl Test {
    #[inline(always)]
    pub(crate) fn holds(self, inputs: &Inputs) -> bool {
        match self {
            Self::Below(measure, bound) => inputs[measure as usize] < bound,
            Self::Above(measure, bound) => inputs[measure as usize] > bound,
            Self::IsWithin(range) => inputs[Measure::Distance as usize] < range,
            Self::IsApproaching(angle) => inputs[Measure::Angle as usize] < angle,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Action {
    Turn,
    Toward,
    Away,
}

#[derive(Clone)]
pub(crate) struct World {
    /// Independent random rows. Each tick, the entities read them from a different offset.
    rows: Vec<Inputs>,
    offset: usize,
    /// Whether an action runs for one tick and succeeds on the next, or succeeds at once.
    actions_last: bool,
    pub(crate) checksum: u64,
}

impl World {
    pub(crate) fn new(actions_last: bool) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let row = |_| [100.0, 180.0, 10.0, 10.0].map(|top| random.random_range(0.0..top));
        Self { rows: (0..2 * ENTITIES).map(row).collect(), offset: 0, actions_last, checksum: 0 }
    }

    pub(crate) fn advance(&mut self) {
        self.offset = (self.offset + 3571) % ENTITIES;
    }

    #[inline(always)]
    pub(crate) fn inputs(&self, entity: usize) -> &Inputs {
        &self.rows[self.offset + entity]
    }

    /// Adds one tick of an action to the checksum, and tells whether the action is still running.
    #[inline(always)]
    pub(crate) fn act(&mut self, action: u16, pace: f64, starting: bool) -> bool {
        let event = pace.to_bits() ^ (u64::from(action) << 1 | u64::from(starting));
        self.checksum = (self.checksum.rotate_left(5) ^ event).wrapping_mul(0x517c_c1b7_2722_0a95);
        starting && self.actions_last
    }
}
