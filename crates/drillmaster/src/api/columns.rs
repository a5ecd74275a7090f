//! Recordings as tables in memory.

use drillmaster_formats::{read_columns, recording_columns};
use drillmaster_world::{self as world, Values};

use crate::{ReadOptions, Recording, Result};

/// One column of a table, under a header as in track CSV.
#[derive(Clone, Debug, PartialEq)]
pub struct Column(world::Column);

impl Column {
    /// NaN is a missing value.
    pub fn of_numbers(name: &str, values: impl IntoIterator<Item = f64>) -> Self {
        Self::of(name, Values::Numbers(values.into_iter().collect()))
    }

    /// An empty text is a missing value.
    pub fn of_texts(name: &str, values: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::of(name, Values::Text(values.into_iter().map(|it| it.as_ref().into()).collect()))
    }

    fn of(name: &str, values: Values) -> Self {
        Self(world::Column { name: name.to_owned(), values })
    }

    /// Its header.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its values, if they are numbers.
    pub fn numbers(&self) -> Option<&[f64]> {
        let Values::Numbers(numbers) = &self.0.values else { return None };
        Some(numbers)
    }

    /// Its values, if they are texts.
    pub fn texts(&self) -> Option<impl ExactSizeIterator<Item = &str>> {
        let Values::Text(texts) = &self.0.values else { return None };
        Some(texts.iter().map(|text| &**text))
    }
}

impl Recording {
    /// Reads a table by the rules of track CSV: `time`, `entity`, `x` and `y`, and any further
    /// columns. Messages and reports call it `name`.
    pub fn from_columns(
        name: &str,
        columns: impl IntoIterator<Item = Column>,
        options: &ReadOptions,
    ) -> Result<Self> {
        let columns = Vec::from_iter(columns.into_iter().map(|column| column.0));
        Ok(Self::new(name, read_columns(name, &columns, &[], &options.0)?))
    }

    /// All that its tracks hold, as the columns of track CSV, in order of time.
    pub fn columns(&self) -> Vec<Column> {
        recording_columns(&self.contents).0.into_iter().map(Column).collect()
    }
}
