//! Numbers with either decimal mark, and the many ways to write that there is none.

use std::cell::Cell;

use super::{Row, Table};
use crate::error::{Result, quoted};
use crate::options::Decimal;
use crate::source::Source;

/// No time, place or speed comes near this, and sums and squares of such values stay finite.
pub(crate) const LARGEST: f64 = 1e19;

pub(crate) fn is_missing(cell: &str) -> bool {
    const WORDS: [&str; 11] =
        ["", "null", "nan", "na", "n/a", "#n/a", "<na>", "none", "nil", "-", "\\n"];
    WORDS.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Reads numbers with the one decimal mark of a table.
pub(crate) struct Numbers<'a> {
    source: &'a Source,
    decimal: Decimal,
    /// Whether the user knows that we read 1,234 or 1.234 as more than a thousand.
    grouping_is_known: Cell<bool>,
}

impl<'a> Numbers<'a> {
    /// Takes the mark from the first cell in these columns that can be read in only one way.
    pub(crate) fn of(table: &Table<'a>, columns: &[usize]) -> Result<Self> {
        let stated = table.options.decimal;
        let numbers = |decimal| Self {
            source: table.source,
            decimal,
            grouping_is_known: Cell::new(stated.is_some()),
        };
        if stated.is_some() || !table.may_have_commas_in_cells() {
            return Ok(numbers(stated.unwrap_or(Decimal::Point)));
        }
        let mut doubt = None;
        let shown = table.find_in_rows(|row| {
            columns.iter().find_map(|&column| {
                let cell = row.cell(column);
                match (spelled(cell, Decimal::Point), spelled(cell, Decimal::Comma)) {
                    (Some(_), None) => return Some(Decimal::Point),
                    (None, Some(_)) => return Some(Decimal::Comma),
                    (Some(whole), Some(fraction)) if doubt.is_none() && cell.contains(',') => {
                        let complaint = format!(
                            "is ambiguous: add --decimal comma if it means {fraction}, \
                             or --decimal point if it means {whole}"
                        );
                        doubt = Some(row.cell_error(column, complaint));
                    }
                    _ => {}
                }
                None
            })
        });
        match (shown, doubt) {
            (None, Some(doubt)) => Err(doubt),
            (shown, _) => Ok(numbers(shown.unwrap_or(Decimal::Point))),
        }
    }

    /// A finite number, or NaN for a missing one, unless the text is neither.
    #[inline]
    pub(crate) fn parse(&self, cell: &str) -> Option<f64> {
        if (self.decimal == Decimal::Point || !cell.contains('.'))
            && let Some(number) = short_decimal(cell).or_else(|| cell.parse().ok())
        {
            return (!number.is_infinite()).then_some(number);
        }
        self.parse_unusual(cell)
    }

    fn parse_unusual(&self, cell: &str) -> Option<f64> {
        if is_missing(cell) {
            return Some(f64::NAN);
        }
        let number = spelled(cell, self.decimal)?;
        let is_grouped = cell.contains(marks(self.decimal).1);
        if is_grouped
            && spelled(cell, other(self.decimal)).is_some()
            && !self.grouping_is_known.replace(true)
        {
            self.source.warn(format!(
                "{} was read as {number}, because other cells have `{}` as their decimal mark",
                quoted(cell),
                marks(self.decimal).0
            ));
        }
        Some(number)
    }

    /// A cell's number, or NaN for a missing one.
    #[inline]
    pub(crate) fn read(&self, row: &Row, column: usize) -> Result<f64> {
        let cell = row.cell(column);
        let complaint = match self.parse(cell) {
            Some(number) if number.abs() > LARGEST => "is too large; correct or empty it",
            Some(number) => return Ok(number),
            None if spelled(cell, other(self.decimal)).is_some() => {
                "does not have the decimal mark of the other cells or of --decimal; use one mark"
            }
            None => "is not a number; correct or empty it",
        };
        Err(row.cell_error(column, complaint))
    }
}

/// A number like `-12.5` of up to 15 characters. Its digits and its power of ten are both exact, so
/// one division rounds as the slower, general parser does.
#[inline]
fn short_decimal(cell: &str) -> Option<f64> {
    const POWERS: [f64; 15] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    let (sign, digits) = match cell.as_bytes() {
        [b'-', digits @ ..] => (-1.0, digits),
        digits => (1.0, digits),
    };
    if digits.len() > POWERS.len() || !digits.first()?.is_ascii_digit() {
        return None;
    }
    let (mut whole, mut decimals) = (0_i64, None);
    for (index, &byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => whole = 10 * whole + i64::from(byte - b'0'),
            b'.' if decimals.is_none() => decimals = Some(digits.len() - 1 - index),
            _ => return None,
        }
    }
    Some(sign * whole as f64 / POWERS[decimals.unwrap_or(0)])
}

fn other(decimal: Decimal) -> Decimal {
    if decimal == Decimal::Point { Decimal::Comma } else { Decimal::Point }
}

/// The decimal mark, and the one between thousands.
fn marks(decimal: Decimal) -> (char, char) {
    if decimal == Decimal::Point { ('.', ',') } else { (',', '.') }
}

/// A finite number with this decimal mark, and with its thousands in proper groups if in any.
fn spelled(cell: &str, decimal: Decimal) -> Option<f64> {
    let (mark, grouping) = marks(decimal);
    let (sign, digits) = match cell.strip_prefix(['-', '−']) {
        Some(digits) => (b'-', digits),
        None => (b'+', cell.strip_prefix('+').unwrap_or(cell)),
    };
    let (whole, fraction) = digits.split_at(digits.find([mark, 'e', 'E']).unwrap_or(digits.len()));
    let groups = || whole.split([grouping, ' ', '\'', '’', '\u{a0}', '\u{202f}']);
    let first = groups().next()?;
    let is_proper = first.len() == whole.len()
        || (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && groups().skip(1).all(|group| group.len() == 3);
    let mut plain = [sign; 96];
    if !is_proper || fraction.contains(grouping) || digits.len() >= plain.len() {
        return None;
    }
    let mut length = 1;
    for byte in groups().flat_map(str::bytes).chain(fraction.bytes()) {
        plain[length] = if byte == b',' { b'.' } else { byte };
        length += 1;
    }
    str::from_utf8(&plain[..length]).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_decimal_has_the_bits_that_the_general_parser_gives() {
        for seed in 0..50_000_u64 {
            let digits =
                seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) % 10_u64.pow(1 + seed as u32 % 14);
            let mut cell = format!("{digits:02}");
            cell.insert(1 + seed as usize / 14 % cell.len(), '.');
            for cell in [format!("-{cell}"), digits.to_string(), cell] {
                let general: f64 = cell.parse().unwrap();
                assert_eq!(
                    short_decimal(&cell).map(f64::to_bits),
                    Some(general.to_bits()),
                    "{cell}"
                );
            }
        }
        for cell in ["", "-", ".", "1.2.3", "1e3", "--1", "9007199254740993"] {
            assert_eq!(short_decimal(cell), None, "{cell}");
        }
    }

    #[test]
    fn a_spelling_has_one_meaning_for_each_mark_at_most() {
        for (cell, with_point, with_comma) in [
            ("1,5", None, Some(1.5)),
            ("0,125", None, Some(0.125)),
            ("1,234", Some(1234.0), Some(1.234)),
            ("-1.234,5", None, Some(-1234.5)),
            ("1,234,567", Some(1_234_567.0), None),
            ("1 234,5", None, Some(1234.5)),
            ("−1,5E-3", None, Some(-0.0015)),
            ("12,34,5", None, None),
            ("--1", None, None),
            ("inf", None, None),
        ] {
            let readings = (spelled(cell, Decimal::Point), spelled(cell, Decimal::Comma));
            assert_eq!(readings, (with_point, with_comma), "{cell}");
        }
    }
}
