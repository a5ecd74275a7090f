//! Observations and actions, one row per decision. Induction needs nothing else: no positions, no
//! body, no world.

use std::sync::Arc;

use super::bits::Bits;

/// What a condition says about each row.
#[derive(Clone, Debug)]
pub enum Readings {
    /// It holds where its threshold is above the value. An unknown value never holds.
    Below(Vec<f64>),
    /// It holds where its threshold is below the value.
    Above(Vec<f64>),
    /// It has no threshold, and holds here.
    Flags(Vec<bool>),
}

/// A condition that rules may test, as keys that hold when they are below a cut.
#[derive(Clone, Debug)]
pub(super) struct Column {
    /// The threshold is the cut times this; zero where there is none.
    pub(super) sign: f64,
    pub(super) keys: Vec<f64>,
    /// The rows by rising key.
    pub(super) order: Vec<u32>,
    /// Each count of rows from `order` after which the key changes.
    pub(super) cuts: Vec<u32>,
    /// Nats that using it costs beyond any other condition.
    pub(super) surcharge: f64,
}

/// A condition with its threshold, and the rows where it holds.
#[derive(Clone, Debug)]
pub(super) struct Test {
    pub(super) column: usize,
    pub(super) cut: f64,
    pub(super) holds: Arc<Bits>,
}

/// Observations and actions, one row per decision.
#[derive(Clone, Debug)]
pub struct Table {
    pub(super) rows: usize,
    pub(super) columns: Vec<Column>,
    /// Per action, the rows at which it is right.
    pub(super) right: Vec<Bits>,
}

impl Table {
    /// A table in which bit `n` of a row's entry says whether action `n` is right there. Several
    /// may be, where the recording cannot tell them apart.
    pub fn new(actions: usize, right: &[u32]) -> Self {
        let rows_of = |action: usize| {
            Bits::of(right.len(), (0..right.len()).filter(|&row| right[row] >> action & 1 == 1))
        };
        Self { rows: right.len(), columns: Vec::new(), right: (0..actions).map(rows_of).collect() }
    }

    /// Adds a condition. Of two that fit alike the earlier is used, and the one with less `surcharge`.
    pub fn add_condition(&mut self, readings: Readings, surcharge: f64) {
        let (sign, keys): (f64, Vec<f64>) = match readings {
            Readings::Below(values) => (1.0, values),
            Readings::Above(values) => (-1.0, values.iter().map(|value| -value).collect()),
            Readings::Flags(flags) => {
                (0.0, flags.iter().map(|&holds| f64::from(u8::from(!holds))).collect())
            }
        };
        assert_eq!(keys.len(), self.rows, "a condition needs one reading per row");
        let keys: Vec<f64> =
            keys.into_iter().map(|key| if key.is_nan() { f64::INFINITY } else { key }).collect();
        let mut order: Vec<u32> = (0..self.rows as u32).collect();
        order.sort_by(|&a, &b| keys[a as usize].total_cmp(&keys[b as usize]));
        let key = |place: u32| keys[order[place as usize] as usize];
        // A steady speed varies in its last digits, and those must not become a rule.
        let finite = || keys.iter().copied().filter(|key| key.is_finite());
        let resolution = 1e-6 * finite().map(f64::abs).fold(0.0, f64::max);
        let cuts = (1..self.rows as u32)
            .filter(|&place| key(place) - key(place - 1) > resolution)
            .collect();
        self.columns.push(Column {
            sign,
            order,
            cuts,
            keys,
            surcharge: surcharge + 0.01 * self.columns.len() as f64,
        });
    }

    pub(super) fn test(&self, column: usize, cut: f64) -> Test {
        let keys = &self.columns[column].keys;
        Test {
            column,
            cut,
            holds: Arc::new(Bits::of(self.rows, (0..self.rows).filter(|&row| keys[row] < cut))),
        }
    }

    /// The test that holds for the most of `wanted`, each counted `eagerness` times, less those of
    /// `unwanted`. Among equals it takes the one whose threshold has the most room.
    pub(super) fn best_test(&self, wanted: &Bits, unwanted: &Bits, eagerness: i32) -> Option<Test> {
        let mut worth = vec![0_i32; self.rows];
        wanted.rows().for_each(|row| worth[row] = eagerness);
        unwanted.rows().for_each(|row| worth[row] = -1);
        let mut best: Option<(f64, usize, u32)> = None;
        for (index, column) in self.columns.iter().enumerate() {
            // The most worth below any cut, and the first and last cut of the run that has it.
            let (mut sum, mut place, mut peak, mut is_on_peak) = (0, 0, (i32::MIN, 0, 0), false);
            for (number, &cut) in column.cuts.iter().enumerate() {
                while place < cut {
                    sum += worth[column.order[place as usize] as usize];
                    place += 1;
                }
                is_on_peak = sum > peak.0 || is_on_peak && sum == peak.0;
                if is_on_peak {
                    peak = (sum, if sum > peak.0 { number } else { peak.1 }, number);
                }
            }
            let room = libm::log((peak.2 - peak.1 + 1) as f64 / column.cuts.len() as f64);
            let merit = f64::from(peak.0) + 0.01 * (room - column.surcharge);
            if !column.cuts.is_empty() && best.is_none_or(|best| merit > best.0) {
                best = Some((merit, index, column.cuts[peak.1.midpoint(peak.2)]));
            }
        }
        best.map(|(_, index, place)| {
            let Column { keys, order, .. } = &self.columns[index];
            let holds =
                Bits::of(self.rows, order[..place as usize].iter().map(|&row| row as usize));
            Test {
                column: index,
                cut: keys[order[place as usize] as usize],
                holds: Arc::new(holds),
            }
        })
    }
}
