//! Settling each threshold on a round number that the rows allow.

use super::bits::Bits;
use super::rules::{Rules, Stakes};
use super::table::{Column, Table};
use crate::numeric::roundest;

/// `rules` with round thresholds, each chosen with the others as they then are.
pub(super) fn settled(mut rules: Rules, reaching: &Bits, table: &Table) -> Rules {
    let mut reaching = reaching.clone();
    for place in 0..rules.branches.len() {
        let stakes = Stakes::new(&rules, place + 1, &rules.branches[place].then, &reaching, table);
        let branch = &mut rules.branches[place];
        for clause in 0..branch.guard.len() {
            for index in 0..branch.guard[clause].len() {
                let test = &branch.guard[clause][index];
                let column = &table.columns[test.column];
                if column.sign != 0.0 {
                    let (low, high) = likely_cuts(column, &stakes.of_test(branch, clause, index));
                    branch.guard[clause][index] = table
                        .test(test.column, if low < high { roundest(low, high) } else { test.cut });
                }
            }
        }
        let taken = branch.holds(reaching.clone(), None);
        branch.then = settled(branch.then.clone(), &taken, table);
        reaching = reaching.without(&taken);
    }
    rules
}

/// The cuts that make the fewest errors. Where the two sides overlap, as they do under noise, that
/// is down to luck, and it is the middle of all cuts that do nearly as well.
fn likely_cuts(column: &Column, stakes: &Stakes) -> (f64, f64) {
    let finite = || column.keys.iter().copied().filter(|key| key.is_finite());
    let (least, greatest) =
        (finite().fold(f64::INFINITY, f64::min), finite().fold(f64::NEG_INFINITY, f64::max));
    let worths =
        stakes.wanted.rows().map(|row| (row, 1)).chain(stakes.unwanted.rows().map(|row| (row, -1)));
    let mut rows: Vec<(f64, i32)> = worths.map(|(row, worth)| (column.keys[row], worth)).collect();
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Each gap between keys, with the worth of the rows below it.
    let margin = 0.01 * (greatest - least).max(greatest.abs());
    let (mut gaps, mut below, mut worth) = (Vec::new(), least - margin, 0);
    for (key, own) in rows.into_iter().chain([(f64::INFINITY, 0)]) {
        let key = key.max(least - margin).min(greatest + margin);
        if key - below > 1e-4 * margin {
            gaps.push((below, key, worth));
        }
        (below, worth) = (key, worth + own);
    }
    let Some(peak) = crate::numeric::least(&gaps, |gap| -f64::from(gap.2)) else {
        return (0.0, 0.0);
    };
    let is_clean = |side: &mut dyn Iterator<Item = &(f64, f64, i32)>| {
        side.zip(1..).take(6).all(|(gap, steps)| gap.2 <= peak.2 - steps)
    };
    if is_clean(&mut gaps.iter().filter(|gap| gap.0 >= peak.1))
        && is_clean(&mut gaps.iter().rev().filter(|gap| gap.1 <= peak.0))
    {
        return (peak.0, peak.1);
    }
    let weight =
        |gap: &(f64, f64, i32)| (gap.1 - gap.0) * libm::exp(0.7 * f64::from(gap.2 - peak.2));
    let total: f64 = gaps.iter().map(weight).sum();
    let quantile = |share: f64| {
        let mut left = share * total;
        for gap in &gaps {
            if left <= weight(gap) {
                return gap.0 + (gap.1 - gap.0) * left / weight(gap);
            }
            left -= weight(gap);
        }
        peak.1
    };
    (quantile(0.2), quantile(0.8))
}
