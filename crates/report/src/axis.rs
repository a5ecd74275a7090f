//! Choosing the range and the ticks of an axis.

use crate::number::{exponent, fixed};

/// Values beyond this are drawn at it, so that differences cannot overflow.
const LARGEST: f64 = 1e300;

/// The least and the greatest of the finite values.
pub(crate) fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(bounded).map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

pub(crate) fn bounded(value: f64) -> f64 {
    value.clamp(-LARGEST, LARGEST)
}

/// The smallest of 1, 2 and 5 times a power of ten that is not below `least`.
pub(crate) fn round_step(least: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(least).floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
    steps.find(|&step| step >= least * (1.0 - 1e-9)).unwrap_or(10.0 * power)
}

/// A multiple of `step`, with just the digits that tell it from the next one.
pub(crate) fn tick_label(value: f64, step: f64) -> String {
    let [magnitude, precision] = [value, step].map(|number| exponent(&format!("{number:.9e}")));
    if value == 0.0 {
        "0".to_owned()
    } else if (-5..11).contains(&magnitude) {
        fixed(value, (-precision).max(0) as usize)
    } else {
        format!("{value:.*e}", (magnitude - precision).max(0) as usize)
    }
}

#[derive(Debug)]
pub(crate) struct Axis {
    /// The ends; on a logarithmic axis, their logarithms.
    low: f64,
    high: f64,
    is_logarithmic: bool,
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// An axis that covers a range with up to about `intervals` round steps.
    pub(crate) fn linear((low, high): (f64, f64), intervals: f64, is_whole: bool) -> Self {
        let magnitude = low.abs().max(high.abs());
        let is_constant = high - low <= (magnitude * 1e-12).max(1.0 / LARGEST);
        let pad = match is_constant {
            true if magnitude < 1e-200 || (is_whole && magnitude < 1e9) => 1.0,
            true => magnitude / 10.0,
            false if is_whole && high - low < 1.0 => 0.5,
            false => 0.0,
        };
        // Values that are all zero should not suggest negative ones.
        let (low, high) = (if low == 0.0 { low } else { low - pad }, high + pad);
        let step = round_step(((high - low) / intervals).max(if is_whole { 1.0 } else { 0.0 }));
        let multiples = (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
        let values = multiples.map(|multiple| multiple as f64 * step);
        let ticks = values.map(|value| (value, tick_label(value, step))).collect();
        Self { low, high, is_logarithmic: false, ticks }
    }

    /// A linear axis that is widened to end on ticks.
    pub(crate) fn rounded(range: (f64, f64), intervals: f64) -> Self {
        let Self { low, high, .. } = Self::linear(range, intervals, false);
        let step = round_step((high - low) / intervals);
        let (first, last) = ((low / step + 1e-9).floor(), (high / step - 1e-9).ceil());
        let values = (first as i64..=last as i64).map(|multiple| multiple as f64 * step);
        let ticks = values.map(|value| (value, tick_label(value, step))).collect();
        Self { low: first * step, high: last * step, is_logarithmic: false, ticks }
    }

    /// An axis for a range of positive values. A perfect score of zero has no logarithm but must
    /// not vanish, so `floor` labels an extra place at the bottom for all that is not positive.
    pub(crate) fn logarithmic((low, high): (f64, f64), floor: Option<&str>) -> Self {
        let [low, high] = [low, high].map(|value| libm::log10(value.max(1.0 / LARGEST)));
        let digits: &[f64] = if high - low <= 2.5 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let stride = ((high - low) / 7.0).ceil().max(1.0);
        let decades = (low / stride).floor() as i32 - 1..=(high / stride).ceil() as i32 + 1;
        let mut values: Vec<f64> = decades
            .map(|decade| libm::pow(10.0, f64::from(decade) * stride))
            .flat_map(|power| digits.iter().map(move |digit| digit * power))
            .map(|value| value.clamp(0.1 / LARGEST, 10.0 * LARGEST))
            .collect();
        let below = values.iter().rposition(|&value| libm::log10(value) <= low + 1e-9);
        values.drain(..below.unwrap_or(0));
        let above = values.iter().position(|&value| libm::log10(value) >= high - 1e-9);
        values.truncate(above.map_or(values.len(), |index| index.max(1) + 1));
        let [mut low, high] = [values[0], values[values.len() - 1]].map(libm::log10);
        let mut ticks: Vec<_> =
            values.into_iter().map(|value| (value, tick_label(value, value))).collect();
        if let Some(label) = floor {
            low -= (high - low) / 8.0;
            ticks.insert(0, (0.0, label.to_owned()));
        }
        Self { low, high, is_logarithmic: true, ticks }
    }

    /// Where a value lies, from 0 at the low end to 1 at the high end; NaN unless it is finite.
    pub(crate) fn share(&self, value: f64) -> f64 {
        let position = match self.is_logarithmic {
            _ if !value.is_finite() => f64::NAN,
            true => libm::log10(value.max(0.0)),
            false => value,
        };
        ((position - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        axis.ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_distinct() {
        assert_eq!(labels(Axis::rounded((0.03, 0.29), 4.0)), "0 0.1 0.2 0.3");
        assert_eq!(labels(Axis::linear((1.0, 3.0), 10.0, true)), "1 2 3");
        assert_eq!(labels(Axis::linear((7.0, 7.0), 10.0, true)), "6 7 8");
        assert_eq!(
            labels(Axis::linear((1e9, 1e9 + 1.0), 1.0, false)),
            "1,000,000,000 1,000,000,001"
        );
        assert_eq!(labels(Axis::logarithmic((0.3, 12.0), None)), "0.2 0.5 1 2 5 10 20");
        assert_eq!(labels(Axis::logarithmic((0.02, 90.0), Some("0"))), "0 0.01 0.1 1 10 100");
    }
}
