//! Weighted sums of a few observations, such as `angle + 0.5 s * spin`. Controllers decide on such
//! sums, and a tree of plain thresholds can only follow one as a long staircase.

use super::search::exceptions;
use crate::numeric::{gauss_newton_step, least, to_digits};

/// More terms than this are no longer read.
const MOST_TERMS: usize = 4;
/// The observations that are tried as terms.
const MOST_TRIED: usize = 16;
const MOST_ROWS: usize = 2000;
const NEWTON_STEPS: usize = 20;
/// In nats.
const PRICE_OF_A_DIGIT: f64 = 2.3;

/// Each term's column and weight. The first weight is 1.
pub(super) type Blend = Vec<(usize, f64)>;

pub(super) fn value(blend: &Blend, columns: &[Vec<f64>], row: usize) -> f64 {
    blend.iter().map(|&(column, weight)| weight * columns[column][row]).sum()
}

/// The sums of two, three and four of the `usable` columns that best tell two sets of rows apart.
pub(super) fn separating(
    columns: &[Vec<f64>],
    usable: &[usize],
    sides: [&[usize]; 2],
) -> Vec<Blend> {
    let labeled =
        sides[0].iter().map(|&row| (row, false)).chain(sides[1].iter().map(|&row| (row, true)));
    let rows: Vec<(usize, bool)> = labeled.collect();
    let sample: Vec<_> =
        rows.iter().copied().step_by(rows.len().div_ceil(MOST_ROWS).max(1)).collect();
    let truth: Vec<f64> = sample.iter().map(|row| f64::from(u8::from(row.1))).collect();
    let mut left: Vec<Term> =
        usable.iter().filter_map(|&column| Term::new(column, &columns[column], &sample)).collect();
    let leaning =
        |term: &Term| term.values.iter().zip(&truth).map(|(a, b)| a * b).sum::<f64>().abs();
    left.sort_by(|a, b| leaning(b).total_cmp(&leaning(a)));
    left.truncate(MOST_TRIED);

    let (mut terms, mut blends) = (Vec::<Term>::new(), Vec::new());
    while terms.len() < MOST_TERMS {
        let fit = |index: usize| {
            let inputs: Vec<&[f64]> =
                terms.iter().chain([&left[index]]).map(|it| &*it.values).collect();
            (index, logistic(&inputs, &truth))
        };
        let Some((index, (_, weights))) = least((0..left.len()).map(fit), |it| it.1.0) else {
            break;
        };
        terms.push(left.remove(index));
        let exact: Blend =
            terms.iter().zip(weights).map(|(it, weight)| (it.column, weight / it.spread)).collect();
        blends.extend(rounded(&exact, columns, &rows).filter(|blend| blend.len() > 1));
    }
    blends
}

/// A column at some rows, scaled to a mean of 0 and a deviation of 1. Unknown values are the mean.
struct Term {
    column: usize,
    spread: f64,
    values: Vec<f64>,
}

impl Term {
    fn new(column: usize, all: &[f64], rows: &[(usize, bool)]) -> Option<Self> {
        let own = || rows.iter().map(|row| all[row.0]);
        let known = || own().filter(|value| value.is_finite());
        let count = known().count() as f64;
        let mean = known().sum::<f64>() / count;
        let spread = (known().map(|it| (it - mean) * (it - mean)).sum::<f64>() / count).sqrt();
        let scaled = |value: f64| if value.is_finite() { (value - mean) / spread } else { 0.0 };
        (spread.is_finite() && spread > 1e-9 * mean.abs()).then(|| Self {
            column,
            spread,
            values: own().map(scaled).collect(),
        })
    }
}

/// The loss and the weights of a logistic regression, whose last weight is the constant.
fn logistic(inputs: &[&[f64]], truth: &[f64]) -> (f64, Vec<f64>) {
    let ones = vec![1.0; truth.len()];
    let inputs = [inputs, &[&ones]].concat();
    let mut weights = vec![0.0; inputs.len()];
    let mut best = (f64::INFINITY, weights.clone());
    for _ in 0..NEWTON_STEPS {
        let (mut loss, mut scales, mut residuals) = (0.0, Vec::new(), Vec::new());
        for (row, &wanted) in truth.iter().enumerate() {
            let sum: f64 = inputs.iter().zip(&weights).map(|(input, it)| input[row] * it).sum();
            let chance = 1.0 / (1.0 + libm::exp(-sum.clamp(-30.0, 30.0)));
            loss -= libm::log(1.0 - (chance - wanted).abs());
            scales.push((chance * (1.0 - chance)).sqrt());
            residuals.push((chance - wanted) / scales[row]);
        }
        if loss > best.0 - 1e-3 {
            break;
        }
        best = (loss, weights.clone());
        let slope = |input: &&[f64]| input.iter().zip(&scales).map(|(a, b)| a * b).collect();
        let step =
            gauss_newton_step(&inputs.iter().map(slope).collect::<Vec<_>>(), &residuals, 1e-9);
        weights.iter_mut().zip(step).for_each(|(weight, change)| *weight += change);
    }
    best
}

/// The form that is cheapest to state with its errors: any term may lead, with few digits in the rest.
fn rounded(exact: &Blend, columns: &[Vec<f64>], rows: &[(usize, bool)]) -> Option<Blend> {
    let mut terms: Blend = exact.iter().copied().filter(|term| term.1.is_normal()).collect();
    terms.sort_by_key(|term| term.0);
    let form = |lead: usize, digits: usize| {
        let share =
            |&(column, weight): &(usize, f64)| (column, to_digits(weight / terms[lead].1, digits));
        let mut blend: Blend = terms.iter().map(share).collect();
        blend[..=lead].rotate_right(1);
        let stating = PRICE_OF_A_DIGIT * (digits * (blend.len() - 1)) as f64;
        (stating + exceptions(fewest_errors(&blend, columns, rows), rows.len() as f64), blend)
    };
    let forms = (1..=3).flat_map(|digits| (0..terms.len()).map(move |lead| (lead, digits)));
    least(forms.map(|(lead, digits)| form(lead, digits)), |it| it.0).map(|it| it.1)
}

/// With the best threshold, either way round.
fn fewest_errors(blend: &Blend, columns: &[Vec<f64>], rows: &[(usize, bool)]) -> usize {
    let mut sums: Vec<_> =
        rows.iter().map(|&(row, side)| (value(blend, columns, row), side)).collect();
    sums.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut errors = sums.iter().filter(|sum| !sum.1).count();
    let mut fewest = rows.len();
    for alike in sums.chunk_by(|a, b| a.0 == b.0) {
        let seconds = alike.iter().filter(|sum| sum.1).count();
        errors = errors + 2 * seconds - alike.len();
        fewest = fewest.min(errors).min(rows.len() - errors);
    }
    fewest
}
