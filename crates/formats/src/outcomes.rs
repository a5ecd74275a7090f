//! Tables with a row for each run: writing ours, and reading named columns from any.

use std::path::Path;

use crate::error::FormatError;
use crate::options::ReadOptions;
use crate::source::Source;
use crate::table::Table;
use crate::table::numbers::Numbers;
use crate::table::text::{cell, unguard};

/// The wanted columns of a table, each `None` if the table lacks it.
#[derive(Debug)]
pub struct Outcomes {
    /// The names of all its columns, as [`column_name`] spells them.
    pub header: Vec<String>,
    /// The line of each row.
    pub lines: Vec<usize>,
    /// NaN stands for an empty cell; `true` and `yes` are 1, and `false` and `no` are 0.
    pub numbers: Vec<Option<Vec<f64>>>,
    /// Cells without the space around them.
    pub texts: Vec<Option<Vec<String>>>,
}

/// A header as a name in an expression: `Time to kill (s)` is `time_to_kill_s`.
pub fn column_name(header: &str) -> String {
    let words = header.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

/// Reads some columns as numbers and some as text.
pub fn read_outcomes(
    path: &Path,
    options: &ReadOptions,
    numbers: &[&str],
    texts: &[&str],
) -> Result<Outcomes, FormatError> {
    let source = Source::read(path)?;
    let wanted: Vec<String> = numbers.iter().chain(texts).map(|name| column_name(name)).collect();
    let table = Table::find_by(&source, options, |cells| {
        let names: Vec<String> = cells.iter().map(|cell| column_name(cell)).collect();
        // Not a count, or a row that names strategies could outrank its header.
        let has_name = wanted.iter().any(|name| names.contains(name));
        if has_name { cells.len().min(2) } else { 0 }
    })?;
    let header: Vec<String> = table.header.iter().map(|cell| column_name(cell)).collect();
    let is_repeated = |name: &&String| header.iter().filter(|other| other == name).count() > 1;
    if let Some(name) = wanted.iter().find(is_repeated) {
        return Err(table.header_error(format!("two columns are named `{name}`; rename one")));
    }
    let columns: Vec<_> =
        wanted.iter().map(|name| header.iter().position(|it| it == name)).collect();
    let (number_columns, text_columns) = columns.split_at(numbers.len());
    let reader =
        Numbers::of(&table, &number_columns.iter().flatten().copied().collect::<Vec<_>>())?;
    let mut outcomes = Outcomes {
        header,
        lines: Vec::new(),
        numbers: number_columns.iter().map(|column| column.map(|_| Vec::new())).collect(),
        texts: text_columns.iter().map(|column| column.map(|_| Vec::new())).collect(),
    };
    table.for_each_row(|row| {
        outcomes.lines.push(row.line);
        let numbers = outcomes.numbers.iter_mut().flatten();
        for (&column, values) in number_columns.iter().flatten().zip(numbers) {
            values.push(match row.cell(column).to_lowercase().as_str() {
                "true" | "yes" => 1.0,
                "false" | "no" => 0.0,
                _ => reader.read(row, column)?,
            });
        }
        for (&column, cells) in
            text_columns.iter().flatten().zip(outcomes.texts.iter_mut().flatten())
        {
            cells.push(unguard(row.cell(column)).to_owned());
        }
        Ok(())
    })?;
    Ok(outcomes)
}

/// A table with a line for each run: its seed, its outcome, and a number for each of `names`.
pub fn outcomes_csv<'a>(
    names: &[String],
    runs: impl IntoIterator<Item = (u64, &'a str, Vec<f64>)>,
) -> String {
    let mut text = String::from("# drillmaster runs: 1\nseed,outcome");
    text.extend(names.iter().map(|name| format!(",{}", cell(name))));
    for (seed, outcome, numbers) in runs {
        text += &format!("\n{seed},{}", cell(outcome));
        let shown = |it: &f64| if it.is_finite() { format!(",{it}") } else { ",".to_owned() };
        text.extend(numbers.iter().map(shown));
    }
    text + "\n"
}
