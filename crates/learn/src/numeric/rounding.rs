//! Numbers that a person would have written.

/// `value` to this many significant digits.
pub(crate) fn to_digits(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().expect("a formatted number parses")
}

/// A round number strictly between `low` and `high`.
///
/// The middle is the safest guess, so a number near an end is taken only if it is too round to
/// lie in so short an interval by chance.
pub(crate) fn roundest(low: f64, high: f64) -> f64 {
    let (middle, width) = (low.midpoint(high), high - low);
    let top = libm::log10(low.abs().max(high.abs()).max(1e-9)).ceil() as i32;
    for (digit, exponent) in
        (top - 12..=top).rev().flat_map(|exponent| [(5.0, exponent), (1.0, exponent)])
    {
        let step = digit * libm::pow(10.0, f64::from(exponent));
        let nearest = to_digits((middle / step).round() * step, 14) + 0.0;
        let reach = if step >= 3.0 * width && nearest != 0.0 { 0.5 } else { 0.25 };
        if (nearest - middle).abs() < reach * width {
            return nearest;
        }
    }
    middle
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strikingly_round_number_wins_even_near_an_end() {
        assert_eq!(roundest(29.999, 30.2), 30.0);
        assert_eq!(roundest(27.31, 27.47), 27.4);
        assert_eq!(roundest(6.0, 22.0), 15.0);
        assert_eq!(roundest(10.0, 12.0), 11.0);
        assert_eq!(roundest(-0.34, -0.27), -0.3);
        assert_eq!(roundest(0.0, 1.4), 1.0);
    }
}
