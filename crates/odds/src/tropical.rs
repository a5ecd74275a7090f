//! The max-plus form of a payoff: in logarithms, products become sums and the sum a maximum.

use crate::polynomial::rounded;
use crate::{Polynomial, Range, Space, Term};

/// The logarithm of a term's magnitude, which is linear in the logarithms of the variables.
pub fn tropical_form(term: &Term, names: &[&str]) -> String {
    let mut parts: Vec<String> = (term.factors())
        .map(|(index, exponent)| match exponent {
            1 => format!("ln|{}|", names[index]),
            _ => format!("{exponent} ln|{}|", names[index]),
        })
        .collect();
    if term.coefficient.abs() != 1.0 || parts.is_empty() {
        parts.insert(0, format!("ln {}", rounded(term.coefficient.abs())));
    }
    parts.join(" + ")
}

/// The index of the first term of greatest magnitude at a point, unless there are no terms.
pub fn dominant_term(payoff: &Polynomial, point: &[f64]) -> Option<usize> {
    let sizes = payoff.terms().iter().map(|term| term.at(point).abs()).enumerate();
    sizes.reduce(|most, next| if next.1 > most.1 { next } else { most }).map(|most| most.0)
}

/// What the largest term of each sign, and the number of terms, say about the payoff at a point.
pub fn bounds_at(payoff: &Polynomial, point: &[f64]) -> Range {
    let values = || payoff.terms().iter().map(|term| term.at(point));
    Range { low: floor(values()), high: ceiling(values()) }
}

/// The same for the whole space, from each term's own least and greatest value.
pub fn bounds_over(payoff: &Polynomial, space: &Space) -> Range {
    let ranges = space.ranges();
    let spans = || payoff.terms().iter().map(|term| term.over(&ranges));
    Range { low: floor(spans().map(|it| it.low)), high: ceiling(spans().map(|it| it.high)) }
}

/// No positive term exceeds the largest, and the negative ones take off at least their largest.
fn ceiling(terms: impl Iterator<Item = f64>) -> f64 {
    let (mut positives, mut most, mut least) = (0.0, 0.0_f64, 0.0_f64);
    for term in terms {
        positives += if term > 0.0 { 1.0 } else { 0.0 };
        (most, least) = (most.max(term), least.min(term));
    }
    positives * most + least
}

fn floor(terms: impl Iterator<Item = f64>) -> f64 {
    0.0 - ceiling(terms.map(|term| -term))
}
