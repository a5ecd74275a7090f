//! How to read files that do not explain themselves.

use drillmaster_formats::{self as formats, DateOrder, Decimal, Delimiter, Repeated};

use crate::{Error, Result};

/// What a reader cannot tell from a file. It works out all that is not said, and refuses a file
/// that stays ambiguous.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ReadOptions(pub(crate) formats::ReadOptions);

impl ReadOptions {
    /// With nothing said.
    pub fn new() -> Self {
        Self::default()
    }

    /// The file's header for one of our column names, as in `column("x", "East")`.
    pub fn column(mut self, ours: &str, theirs: &str) -> Self {
        self.0.columns.insert(ours.to_owned(), theirs.to_owned());
        self
    }

    /// The unit of one of our columns, or of `position`, as in `unit("time", "ms")`.
    pub fn unit(mut self, column: &str, unit: &str) -> Self {
        self.0.units.insert(column.to_owned(), unit.to_owned());
        self
    }

    /// The column names of a file that has no header.
    pub fn header(mut self, names: &[impl AsRef<str>]) -> Self {
        self.0.header = names.iter().map(|name| name.as_ref().to_owned()).collect();
        self
    }

    /// What separates cells: `,`, `;`, `|`, a tab, or a space for any run of blanks.
    pub fn delimiter(mut self, delimiter: char) -> Result<Self> {
        self.0.delimiter = Some(match delimiter {
            ',' => Delimiter::Comma,
            ';' => Delimiter::Semicolon,
            '|' => Delimiter::Bar,
            '\t' => Delimiter::Tab,
            ' ' => Delimiter::Space,
            _ => {
                let known = "give `,`, `;`, `|`, a tab or a space";
                return Err(Error::input(format!("{delimiter:?} is no delimiter; {known}")));
            }
        });
        Ok(self)
    }

    /// Whether a number is written 1.234,5 rather than 1,234.5.
    pub fn decimal_comma(mut self, has_comma: bool) -> Self {
        self.0.decimal = Some(if has_comma { Decimal::Comma } else { Decimal::Point });
        self
    }

    /// Whether 01/02/2024 is the first of February.
    pub fn day_first(mut self, is_first: bool) -> Self {
        self.0.date_order = Some(if is_first { DateOrder::Dmy } else { DateOrder::Mdy });
        self
    }

    /// Frames per second, for a file that counts frames.
    pub fn frame_rate(mut self, rate: f64) -> Self {
        self.0.frame_rate = Some(rate);
        self
    }

    /// Whether to keep the last of differing rows for one entity and time, or else the first.
    pub fn keep_last(mut self, keeps_last: bool) -> Self {
        self.0.repeated = Some(if keeps_last { Repeated::Last } else { Repeated::First });
        self
    }

    /// The only exercise to read from DIS traffic.
    pub fn exercise(mut self, number: u8) -> Self {
        self.0.exercise = Some(number);
        self
    }

    /// The seconds of silence after which an entity in DIS traffic is gone.
    pub fn timeout(mut self, seconds: f64) -> Self {
        self.0.timeout = Some(seconds);
        self
    }
}
