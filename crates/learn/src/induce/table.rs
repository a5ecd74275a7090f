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
    /// For each row, how many of `cuts` lie below it.
    levels: Vec<u32>,
    /// Nats that using it costs beyond any other condition.
    pub(super) surcharge: f64,
}

impl Column {
    /// The most worth that lies below any cut, and the first and last cut of the first run that has
    /// it. `stakes` are rows with their worths, and `worths` is room to work in.
    fn peak(&self, stakes: &[(usize, i32)], worths: &mut Vec<i32>) -> Option<(i32, usize, usize)> {
        worths.clear();
        worths.resize(self.cuts.len() + 1, 0);
        stakes.iter().for_each(|&(row, worth)| worths[self.levels[row] as usize] += worth);
        let (mut sum, worths) = (0, &mut worths[..self.cuts.len()]);
        for worth in worths.iter_mut() {
            sum += *worth;
            *worth = sum;
        }
        let most = worths.iter().copied().max()?;
        let first = worths.iter().position(|&sum| sum == most)?;
        let run = worths[first..].iter().take_while(|&&sum| sum == most).count();
        Some((most, first, first + run - 1))
    }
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
        let (mut cuts, mut levels) = (Vec::new(), vec![0; self.rows]);
        for place in 1..self.rows as u32 {
            cuts.extend((key(place) - key(place - 1) > resolution).then_some(place));
            levels[order[place as usize] as usize] = cuts.len() as u32;
        }
        self.columns.push(Column {
            sign,
            order,
            cuts,
            levels,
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
        let mut stakes = Vec::with_capacity(wanted.count() + unwanted.count());
        wanted.clone().without(unwanted).rows().for_each(|row| stakes.push((row, eagerness)));
        unwanted.rows().for_each(|row| stakes.push((row, -1)));
        let mut worths = Vec::with_capacity(self.rows);
        let judged = self.columns.iter().enumerate().filter_map(|(index, column)| {
            let (worth, first, last) = column.peak(&stakes, &mut worths)?;
            let room = libm::log((last - first + 1) as f64 / column.cuts.len() as f64);
            let merit = f64::from(worth) + 0.01 * (room - column.surcharge);
            Some((merit, index, column.cuts[first.midpoint(last)]))
        });
        let best = judged.reduce(|best, other| if other.0 > best.0 { other } else { best });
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
