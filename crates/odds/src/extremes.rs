//! The highest and lowest payoff, by branch and bound.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::{Polynomial, Range, Space};

/// The search ends once it is this close, as a share of the payoff's magnitude.
const TOLERANCE: f64 = 1e-12;
/// It also ends after about this many multiplications.
const MOST_WORK: usize = 200_000_000;
const MOST_SPLITS: usize = 100_000;

/// The most extreme point found.
#[derive(Clone, Debug, PartialEq)]
pub struct Extreme {
    /// The value of each variable.
    pub at: Vec<f64>,
    /// The payoff there.
    pub payoff: f64,
    /// No point of the space is more extreme by more than this, rounding aside.
    pub gap: f64,
}

/// Where the payoff is lowest.
pub fn lowest(payoff: &Polynomial, space: &Space) -> Extreme {
    let mirrored = highest(&payoff.scaled(-1.0), space);
    Extreme { payoff: payoff.at(&mirrored.at), ..mirrored }
}

/// Where the payoff is highest.
pub fn highest(payoff: &Polynomial, space: &Space) -> Extreme {
    match space {
        Space::Ranges(ranges) => search(payoff, ranges, TOLERANCE * payoff.magnitude(space)),
        // A linear payoff is highest at a corner.
        Space::Shares(count) => (0..*count)
            .map(|corner| (0..*count).map(|index| f64::from(u8::from(index == corner))).collect())
            .map(|at: Vec<f64>| Extreme { payoff: payoff.at(&at), at, gap: 0.0 })
            .reduce(|best, next| if next.payoff > best.payoff { next } else { best })
            .expect("there is at least one share"),
    }
}

fn search(payoff: &Polynomial, ranges: &[Range], tolerance: f64) -> Extreme {
    let slopes: Vec<Polynomial> = (0..ranges.len()).map(|index| payoff.derivative(index)).collect();
    let terms = slopes.iter().chain([payoff]).flat_map(Polynomial::terms);
    let work: usize =
        terms.flat_map(|term| &term.powers).map(|&exponent| 1 + 4 * usize::from(exponent)).sum();
    let mut best = Extreme { at: Vec::new(), payoff: f64::NEG_INFINITY, gap: 0.0 };
    let whole = Cell::examine(ranges.to_vec(), payoff, &slopes, &mut best);
    let mut open = BinaryHeap::from([whole]);
    for _ in 0..(MOST_WORK / work.max(1)).min(MOST_SPLITS) {
        if open.peek().is_none_or(|cell| cell.ceiling <= best.payoff + tolerance) {
            break;
        }
        let Some(Cell { ranges, split, .. }) = open.pop() else { break };
        for half in [0.0, 0.5] {
            let (mut part, range) = (ranges.clone(), ranges[split]);
            part[split] = Range { low: range.at(half), high: range.at(half + 0.5).min(range.high) };
            let cell = Cell::examine(part, payoff, &slopes, &mut best);
            open.extend(Some(cell).filter(|cell| cell.ceiling > best.payoff));
        }
    }
    let gap = open.peek().map_or(0.0, |cell| cell.ceiling - best.payoff);
    Extreme { gap: gap.max(0.0), ..best }
}

/// A part of the space that may still hold the highest point.
struct Cell {
    ranges: Vec<Range>,
    /// The payoff stays below this.
    ceiling: f64,
    /// The variable that adds most to the doubt.
    split: usize,
}

impl Cell {
    fn examine(
        mut ranges: Vec<Range>,
        payoff: &Polynomial,
        slopes: &[Polynomial],
        best: &mut Extreme,
    ) -> Self {
        let mut rises = Vec::with_capacity(ranges.len());
        for (index, slope) in slopes.iter().enumerate() {
            let (slope, range) = (slope.over(&ranges), &mut ranges[index]);
            // Where the slope keeps its sign, only one end matters. No slope at all takes the low
            // end, so that no effort goes to a strategy that does nothing.
            if slope.high <= 0.0 {
                range.high = range.low;
            } else if slope.low >= 0.0 {
                range.low = range.high;
            }
            rises.push(slope.magnitude() * range.width() / 2.0);
        }
        let center: Vec<f64> = ranges.iter().map(|range| range.at(0.5)).collect();
        let value = payoff.at(&center);
        if value > best.payoff {
            (best.at, best.payoff) = (center, value);
        }
        let ceiling = payoff.over(&ranges).high.min(value + rises.iter().sum::<f64>());
        let split = (0..rises.len()).max_by(|&a, &b| rises[a].total_cmp(&rises[b])).unwrap_or(0);
        Self { ranges, ceiling, split }
    }
}

impl Ord for Cell {
    fn cmp(&self, other: &Self) -> Ordering {
        self.ceiling.total_cmp(&other.ceiling)
    }
}

impl PartialOrd for Cell {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Cell {}
