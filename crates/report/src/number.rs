//! Numbers for people to read.

/// A number to three significant digits, for tables and headline figures.
///
/// Whole numbers keep all their digits and get no decimals, and a missing value is a dash.
///
/// ```
/// use drillmaster_report::number;
///
/// assert_eq!([9.1637, 0.24, 7.0, 12345.6].map(number), ["9.16", "0.240", "7", "12,346"]);
/// ```
pub fn number(value: f64) -> String {
    if value.is_nan() {
        return "–".to_owned();
    }
    if value.is_infinite() {
        return if value > 0.0 { "∞" } else { "-∞" }.to_owned();
    }
    // Rounding comes first, since it can carry into a new digit.
    let scientific = format!("{value:.2e}");
    match exponent(&scientific) {
        -4..12 if value.fract() == 0.0 => fixed(value, 0),
        exponent @ -4..12 => fixed(value, (2 - exponent).max(0) as usize),
        _ => scientific,
    }
}

/// Seconds as minutes and seconds, to a tenth.
///
/// ```
/// assert_eq!([7.0, 659.96].map(drillmaster_report::clock), ["0:07.0", "11:00.0"]);
/// ```
pub fn clock(seconds: f64) -> String {
    let tenths = (seconds * 10.0).round() as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths % 600 / 10, tenths % 10)
}

/// The power of ten of a number that was formatted with `{:e}`.
pub(crate) fn exponent(scientific: &str) -> i32 {
    scientific.rsplit('e').next().and_then(|digits| digits.parse().ok()).unwrap_or(0)
}

/// A number with its thousands separated, and no sign on zero.
pub(crate) fn fixed(value: f64, decimals: usize) -> String {
    let mut text = format!("{:.decimals$}", value.abs());
    let whole_digits = text.find('.').unwrap_or(text.len());
    for index in (1..whole_digits).rev().skip(2).step_by(3) {
        text.insert(index, ',');
    }
    if value < 0.0 && text.contains(|digit| matches!(digit, '1'..='9')) {
        text.insert(0, '-');
    }
    text
}

/// Whether a table cell is a number, perhaps with a unit: `-3.5`, `1,200 m/s` or `98%`.
pub(crate) fn is_quantity(cell: &str) -> bool {
    let mut words = cell.split_whitespace();
    let digits = words.next().unwrap_or("").trim_start_matches(['±', '−', '<', '>']);
    let digits = digits.trim_end_matches(['%', '°', '×']).replace(',', "").replace('∞', "0");
    digits.parse().is_ok_and(f64::is_finite) && words.count() <= 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_round_across_digits_and_magnitudes() {
        let cases = [
            (9.996, "10.0"),
            (999.7, "1,000"),
            (-0.0, "0"),
            (-0.001234, "-0.00123"),
            (-1234567.0, "-1,234,567"),
            (1.5e-7, "1.50e-7"),
            (f64::MAX, "1.80e308"),
            (f64::NAN, "–"),
            (f64::NEG_INFINITY, "-∞"),
        ];
        for (value, expected) in cases {
            assert_eq!(number(value), expected);
        }
    }
}
