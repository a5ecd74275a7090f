//! Times as numbers, frame counts, times of day or dates.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;

use super::columns::{Columns, Field, Role};
use super::numbers::{Numbers, is_missing};
use super::units::Scale;
use super::{Row, Table};
use crate::error::{Result, quoted};
use crate::options::DateOrder;

/// The key of the note that gives the date and time at which a recording's clock reads zero.
pub(crate) const START_TIME: &str = "start time";

/// Whether what a header has in brackets is a zone or a layout, and not a unit.
pub(super) fn describes_dates(text: &str) -> bool {
    let text = text.to_lowercase();
    ["utc", "gmt", "z", "local"].contains(&text.as_str())
        || text.starts_with("iso")
        || text.contains("mm:ss")
}

/// A date and a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Moment {
    /// As if in UTC, when there is no zone.
    pub(crate) at: Timestamp,
    pub(crate) has_zone: bool,
}

impl Moment {
    /// Reads ISO 8601, with or without a zone.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        if let Ok(at) = text.parse() {
            return Some(Self { at, has_zone: true });
        }
        Self::civil(text.parse().ok()?, false)
    }

    fn civil(when: DateTime, has_zone: bool) -> Option<Self> {
        Some(Self { at: Offset::UTC.to_timestamp(when).ok()?, has_zone })
    }

    pub(crate) fn seconds_since(self, earlier: Self) -> f64 {
        (self.at.as_nanosecond() - earlier.at.as_nanosecond()) as f64 / 1e9
    }

    pub(crate) fn note(self) -> (String, String) {
        let text = match self.has_zone {
            true => self.at.to_string(),
            false => Offset::UTC.to_datetime(self.at).to_string(),
        };
        (START_TIME.to_owned(), text)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    TimeOfDay,
    Dated,
}

/// Reads a table's time column. All cells must be of the kind of the first.
pub(crate) struct Clock<'a> {
    table: &'a Table<'a>,
    field: Field,
    date: Option<usize>,
    kind: Kind,
    first: Option<Moment>,
    /// Scratch space for a date and a time from two columns.
    joined: String,
}

impl<'a> Clock<'a> {
    pub(crate) fn of(table: &'a Table<'a>, columns: &mut Columns) -> Result<Self> {
        let counts_frames = columns.is_mapped(Role::Frame) && !columns.is_mapped(Role::Time);
        let field = if columns.has(Role::Time) && !counts_frames {
            columns.require(Role::Time)?
        } else if let Some(frame) = columns.take(Role::Frame)? {
            Field { scale: Some(Scale(1.0, frame_rate(table)?)), ..frame }
        } else {
            columns.take(Role::Date)?.ok_or_else(|| columns.missing(Role::Time))?
        };
        let kind = table.find_in_rows(|row| {
            let cell = row.cell(field.column);
            (!is_missing(cell) && Some(row.line) != columns.unit_line()).then(|| {
                match (cell.split_once(':'), cell.matches(['-', '/']).count()) {
                    (Some((head, _)), _) if head.len() <= 3 => Kind::TimeOfDay,
                    (Some(_), _) => Kind::Dated,
                    (None, 2..) if !cell.contains(['e', 'E']) => Kind::Dated,
                    _ if cell.get(8..9) == Some("T") => Kind::Dated,
                    _ => Kind::Number,
                }
            })
        });
        let date = if kind == Some(Kind::TimeOfDay) { columns.take(Role::Date)? } else { None };
        let kind = if date.is_some() { Kind::Dated } else { kind.unwrap_or(Kind::Number) };
        let date = date.map(|date| date.column);
        Ok(Self { table, field, date, kind, first: None, joined: String::new() })
    }

    pub(crate) fn column(&self) -> usize {
        self.field.column
    }

    /// A row's time, or NaN if it has none. It is in seconds only after [`finish`](Self::finish).
    #[inline]
    pub(crate) fn read(&mut self, row: &Row, numbers: &Numbers) -> Result<f64> {
        let column = self.field.column;
        if self.kind == Kind::Number {
            return Ok(self.field.scaled(numbers.read(row, column)?));
        }
        let mut cell = row.cell(column);
        if is_missing(cell) {
            return Ok(f64::NAN);
        }
        if self.kind == Kind::TimeOfDay {
            let complaint = "is not a time like 14:05:09.5; write hours, minutes and seconds";
            let nanoseconds = time_of_day(cell).filter(|_| cell.matches(':').count() == 2);
            let nanoseconds = nanoseconds.ok_or_else(|| row.cell_error(column, complaint))?;
            return Ok(nanoseconds as f64 / 1e9);
        }
        if let Some(date) = self.date {
            self.joined.clear();
            self.joined.extend([row.cell(date), " ", cell]);
            cell = &self.joined;
        }
        let moment = dated(cell, self.table.options.date_order)
            .map_err(|complaint| row.error(format!("{} {complaint}", quoted(cell))))?;
        let first = *self.first.get_or_insert(moment);
        if moment.has_zone != first.has_zone {
            let complaint =
                "differs from the first time in having a zone; give all a zone, or none";
            return Err(row.cell_error(column, complaint));
        }
        // Whole nanoseconds are exact, so the result does not depend on the order of the rows.
        Ok((moment.at.as_nanosecond() - first.at.as_nanosecond()) as f64)
    }

    /// Turns what [`read`](Self::read) gave into seconds. Dates count from the earliest, and give
    /// a note of it.
    pub(crate) fn finish(self, times: &mut [f64]) -> Result<Option<(String, String)>> {
        let earliest = times.iter().copied().fold(f64::INFINITY, f64::min);
        let latest = times.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let header = quoted(&self.table.header[self.field.column]);
        let doubt = |doubt| Err(self.table.header_error(format!("column {header} {doubt}")));
        let is_bare_number = self.kind == Kind::Number && self.field.scale.is_none();
        match self.first {
            _ if times.is_empty() => Ok(None),
            Some(first) => {
                times.iter_mut().for_each(|time| *time = (*time - earliest) / 1e9);
                let at = Timestamp::from_nanosecond(first.at.as_nanosecond() + earliest as i128);
                Ok(at.ok().map(|at| Moment { at, ..first }.note()))
            }
            None if self.kind == Kind::TimeOfDay && latest - earliest > 23.0 * 3600.0 => {
                doubt("seems to pass midnight, so the order of its times is unknown; add dates")
            }
            None if is_bare_number && latest > 1e11 => doubt(
                "has values of over 3,000 years if they are seconds; \
                 add --column-unit time=ms, or us, ns or s",
            ),
            None if is_bare_number && looks_like_days(times, earliest, latest) => doubt(
                "may hold a spreadsheet's day numbers; add --column-unit time=d if so, \
                 or --column-unit time=s if they are seconds",
            ),
            None => Ok(None),
        }
    }
}

/// Spreadsheets count days from 1900, so a run is a tiny span at about 45,000.
fn looks_like_days(times: &[f64], earliest: f64, latest: f64) -> bool {
    let is_fine_step = |pair: &[f64]| (1e-9..9e-4).contains(&(pair[1] - pair[0]).abs());
    (30_000.0..60_000.0).contains(&earliest)
        && latest - earliest < 2.0
        && times.windows(2).any(is_fine_step)
}

fn frame_rate(table: &Table) -> Result<f64> {
    let noted = table.metadata().into_iter().find_map(|(key, value)| {
        let is_rate = ["framerate", "frame rate", "fps"].contains(&key.to_lowercase().as_str());
        let rate = value.to_lowercase().trim_end_matches("fps").trim().parse::<f64>().ok();
        rate.filter(|rate| is_rate && (1e-6..=1e9).contains(rate))
    });
    table.options.frame_rate.or(noted).ok_or_else(|| {
        table.header_error("it counts frames but gives no frame rate; add --frame-rate PER_SECOND")
    })
}

/// Nanoseconds since midnight, from `9:05`, `09:05:07.5` or `9:05:07 PM`.
fn time_of_day(text: &str) -> Option<i64> {
    let (digits, half) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let mut parts = digits.trim().splitn(3, ':');
    let hours: u16 = parts.next()?.parse().ok()?;
    let minutes = parts.next()?.parse::<u8>().ok().filter(|minutes| *minutes < 60)?;
    let seconds = parts.next().unwrap_or("0");
    let (whole, fraction) = seconds.split_once(['.', ',']).unwrap_or((seconds, "0"));
    let whole = whole.parse::<u8>().ok().filter(|whole| *whole < 60)?;
    let fraction = fraction.get(..9).unwrap_or(fraction);
    let fraction = fraction.parse::<u32>().ok()? * 10_u32.pow(9 - fraction.len() as u32);
    let hours = match half {
        "" => hours,
        "AM" | "am" if hours <= 12 => hours % 12,
        "PM" | "pm" if hours <= 12 => hours % 12 + 12,
        _ => return None,
    };
    let seconds = i64::from(hours) * 3600 + i64::from(minutes) * 60 + i64::from(whole);
    Some(seconds * 1_000_000_000 + i64::from(fraction))
}

fn dated(text: &str, order: Option<DateOrder>) -> Result<Moment, &'static str> {
    const UNKNOWN: &str = "is not a date and time like 2024-05-31T14:05:09Z; correct it";
    if let Some(moment) = Moment::parse(text) {
        return Ok(moment);
    }
    let bare = ["UTC", "GMT", "Z"].iter().find_map(|zone| text.strip_suffix(zone));
    let (date, time) = bare.unwrap_or(text).split_once([' ', 'T']).ok_or(UNKNOWN)?;
    let mut parts = date.trim_end_matches(',').splitn(3, ['-', '/', '.']);
    let mut part = || parts.next().and_then(|part| part.parse::<i16>().ok()).ok_or(UNKNOWN);
    let (year, month, day) = match (part()?, part()?, part()?, order) {
        (year @ 1000.., month, day, _) => (year, month, day),
        (day, month, year, Some(DateOrder::Dmy)) | (month, day, year, Some(DateOrder::Mdy)) => {
            (if year < 100 { 2000 + year } else { year }, month, day)
        }
        (day @ 13.., month, year @ 1000.., None) | (month, day @ 13.., year @ 1000.., None) => {
            (year, month, day)
        }
        (day, month, year @ 1000.., None) if day == month => (year, month, day),
        _ => return Err("may have its day or its month first; add --date-order dmy or mdy"),
    };
    let moment = || {
        let date = Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()?;
        let since_midnight = jiff::SignedDuration::from_nanos(time_of_day(time.trim())?);
        let time = Time::midnight().checked_add(since_midnight).ok()?;
        Moment::civil(date.to_datetime(time), bare.is_some())
    };
    moment().ok_or(UNKNOWN)
}
