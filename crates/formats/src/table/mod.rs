//! Delimited text as people save it: finding the header, then walking the rows.

pub(crate) mod clock;
pub(crate) mod columns;
pub(crate) mod numbers;
mod records;
pub(crate) mod text;
pub(crate) mod units;

use std::borrow::Cow;
use std::fmt::Display;

use self::records::Record;
use crate::error::{FormatError, Result, quoted};
use crate::options::{Delimiter, ReadOptions};
use crate::source::Source;

/// How many lines, other than `#` lines and blank ones, may stand above the header.
const MOST_TITLE_LINES: usize = 100;
/// How many lines of any kind are searched for the header.
pub(crate) const HEADER_SEARCH: usize = 100 * MOST_TITLE_LINES + 2;
const MOST_COLUMNS: usize = 16_384;

/// How like a header a line is: its known names, whether it is plainly delimited, and its cells.
type Rank = (usize, bool, usize);

pub(crate) struct Table<'a> {
    pub(crate) source: &'a Source,
    pub(crate) options: &'a ReadOptions,
    pub(crate) delimiter: Delimiter,
    pub(crate) header: Vec<String>,
    /// Whether the header stands behind a `#`.
    pub(crate) header_is_comment: bool,
    header_line: usize,
    /// The text above the header.
    preamble: &'a str,
    /// The text below the header, with runs of spaces turned into tabs if they separate cells.
    body: Cow<'a, str>,
}

impl<'a> Table<'a> {
    /// Takes as the header the line, and the delimiter, that give the most known column names.
    pub(crate) fn find(source: &'a Source, options: &'a ReadOptions) -> Result<Self> {
        Self::find_by(source, options, |cells| columns::count_known(cells, options))
    }

    /// The same, with the caller's count of the known names in a line.
    pub(crate) fn find_by(
        source: &'a Source,
        options: &'a ReadOptions,
        count_known: impl Fn(&[String]) -> usize,
    ) -> Result<Self> {
        use Delimiter::*;
        columns::check_options(options).map_err(|message| source.error(message))?;
        let delimiters =
            options.delimiter.map_or(vec![Comma, Semicolon, Tab, Bar, Space], |only| vec![only]);
        let text = source.text.as_str();
        let mut best: Option<(Rank, _, _, _, _)> = None;
        let (mut start, mut titles) = (0, 0);
        for (index, line) in text.split_inclusive('\n').enumerate() {
            let span = start..start + line.len();
            start = span.end;
            let comment = line.trim_start().strip_prefix('#');
            if line.trim().is_empty() || comment.is_some_and(|comment| comment.contains(':')) {
                continue;
            }
            for &delimiter in &delimiters {
                let cells = split(comment.unwrap_or(line), delimiter);
                let is_plain = comment.is_none() && delimiter != Space;
                let known = count_known(&cells);
                let rank = match options.header.len() {
                    // Words in a title or comment are no header unless there are several.
                    0 if !is_plain && known < 2 => (0, false, usize::from(comment.is_none())),
                    0 if known == 0 => (
                        0,
                        cells.len() > 1,
                        cells.iter().filter(|it| !it.is_empty()).count().clamp(1, 3),
                    ),
                    0 => (known, is_plain && cells.len() > 1, cells.len()),
                    given => (usize::from(comment.is_none() && cells.len() == given), is_plain, 0),
                };
                if best.as_ref().is_none_or(|(best, ..)| rank > *best) {
                    best = Some((rank, delimiter, cells, span.clone(), index + 1));
                }
            }
            titles += usize::from(comment.is_none());
            let is_settled = best.as_ref().is_some_and(|(rank, ..)| rank.0 >= 4 && rank.1);
            if is_settled || titles > MOST_TITLE_LINES || index + 1 >= HEADER_SEARCH {
                break;
            }
        }
        let Some((rank, delimiter, mut header, mut span, mut header_line)) = best else {
            return Err(source.error("it is empty"));
        };
        if !options.header.is_empty() {
            if rank.0 == 0 {
                let count = options.header.len();
                return Err(source.error(format!("no line has the {count} cells of --header")));
            }
            (header, span.end, header_line) = (options.header.clone(), span.start, header_line - 1);
        }
        if header.len() > MOST_COLUMNS {
            return Err(source.error(format!("it has more than {MOST_COLUMNS} columns")));
        }
        let body = &text[span.end..];
        Ok(Self {
            source,
            options,
            delimiter,
            header,
            header_is_comment: text[span.clone()].trim_start().starts_with('#'),
            header_line,
            preamble: &text[..span.start],
            body: if delimiter == Space { spaces_to_tabs(body).into() } else { body.into() },
        })
    }

    /// The `# key: value` lines above the header.
    pub(crate) fn metadata(&self) -> Vec<(String, String)> {
        let note = |line: &str| {
            // A spreadsheet pads short lines with delimiters, and quotes some.
            let line = match line.starts_with('"') {
                true => split(line, self.delimiter).join(", "),
                false => line.to_owned(),
            };
            let line = line.trim_end_matches([',', ';', '\t', ' ']).trim_start();
            let (key, value) = line.strip_prefix('#')?.split_once(':')?;
            Some((text::unguard_note(key.trim()), text::unguard_note(value.trim())))
        };
        self.preamble.lines().filter_map(note).collect()
    }

    /// The cells of the lines above the header.
    pub(crate) fn titles(&self) -> impl Iterator<Item = Vec<String>> {
        self.preamble.lines().map(|line| split(line, self.delimiter))
    }

    /// Its bytes, with those that are left on disk.
    pub(crate) fn size(&self) -> usize {
        self.source.text.len() + self.source.remainder.as_ref().map_or(0, |it| it.size())
    }

    /// Whether a cell may hold a comma.
    pub(crate) fn may_have_commas_in_cells(&self) -> bool {
        match self.delimiter {
            Delimiter::Comma => self.body.contains('"'),
            _ => {
                self.body.contains(',')
                    || self.source.remainder.as_ref().is_some_and(|it| it.has_commas)
            }
        }
    }

    pub(crate) fn header_error(&self, message: impl Display) -> FormatError {
        self.source.error(message).at(self.header_line.max(1))
    }

    /// Visits every row that holds data, and refuses one whose cells do not fit the header.
    pub(crate) fn for_each_row(&self, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let mut short = Skipped::default();
        let failure = self.try_find_in_rows(|row| {
            let mut check_and_visit = || {
                let (cells, columns) = (row.record.len(), self.header.len());
                if (columns..cells).any(|column| !row.cell(column).is_empty()) {
                    return Err(row.error(format!(
                        "the row has {cells} cells but the header has {columns}; put quotes \
                         around any cell that holds the delimiter, such as a decimal comma"
                    )));
                }
                if row.record.is_unclosed {
                    return Err(
                        row.error("a quote opens here and never closes; remove or close it")
                    );
                }
                if cells < columns && !self.header[cells].is_empty() {
                    short.add(row.line);
                }
                visit(row)
            };
            check_and_visit().err()
        });
        failure?.map_or(Ok(()), Err)?;
        short.warn(self.source, "fewer cells than the header; the last cells were taken as empty");
        Ok(())
    }

    /// The first answer that `look` gives for a row that is not blank, a comment or the header.
    /// A failure to read is left for [`for_each_row`](Self::for_each_row) to report.
    pub(crate) fn find_in_rows<T>(&self, look: impl FnMut(&Row) -> Option<T>) -> Option<T> {
        self.try_find_in_rows(look).ok()?
    }

    fn try_find_in_rows<T>(&self, mut look: impl FnMut(&Row) -> Option<T>) -> Result<Option<T>> {
        let delimiter = byte_of(self.delimiter);
        let mut look = |record: &Record| {
            let row = Row { table: self, record, line: self.header_line + record.line };
            if row.holds_data() { look(&row) } else { None }
        };
        let answer = records::find(&self.body, delimiter, &mut look);
        let (None, Some(remainder)) = (&answer, &self.source.remainder) else { return Ok(answer) };
        let mut line = self.body.lines().count();
        let answer = remainder.find(|block| {
            let block =
                if self.delimiter == Delimiter::Space { &spaces_to_tabs(block) } else { block };
            records::find_in_place(
                block.strip_suffix('\n').unwrap_or(block),
                delimiter,
                &mut line,
                &mut look,
            )
        });
        answer.map_err(|error| {
            self.source
                .error(format!("cannot read it to its end, or it has changed meanwhile: {error}"))
        })
    }
}

pub(crate) struct Row<'a> {
    table: &'a Table<'a>,
    record: &'a Record<'a>,
    pub(crate) line: usize,
}

impl Row<'_> {
    /// A cell without the space around it; empty beyond the end of the row.
    #[inline]
    pub(crate) fn cell(&self, column: usize) -> &str {
        clean(self.record.get(column).unwrap_or_default())
    }

    /// Whether the row reaches this column.
    pub(crate) fn has(&self, column: usize) -> bool {
        column < self.record.len()
    }

    fn holds_data(&self) -> bool {
        let cells = || self.record.iter().map(clean);
        let (header, first) = (&self.table.header, self.cell(0));
        if !(first.is_empty()
            || first.starts_with('#')
            || header.first().is_some_and(|it| it == first))
        {
            return true;
        }
        // A full row that starts with `#` is an entity such as `#7`.
        let is_comment = self.cell(0).starts_with('#')
            && (self.record.len() != header.len()
                || self.cell(0).starts_with("# ")
                || cells().skip(1).all(str::is_empty));
        !(is_comment || cells().all(str::is_empty) || cells().eq(header.iter().map(String::as_str)))
    }

    pub(crate) fn error(&self, message: impl Display) -> FormatError {
        self.table.source.error(message).at(self.line)
    }

    /// An error that reads: `cell` in column `name`, then the complaint.
    pub(crate) fn cell_error(&self, column: usize, complaint: impl Display) -> FormatError {
        let (cell, name) = (quoted(self.cell(column)), quoted(&self.table.header[column]));
        self.error(format!("{cell} in column {name} {complaint}"))
    }
}

/// Counts rows with one flaw, for a single warning about all of them.
#[derive(Default)]
pub(crate) struct Skipped {
    count: usize,
    first_line: usize,
}

impl Skipped {
    pub(crate) fn add(&mut self, line: usize) {
        if self.count == 0 {
            self.first_line = line;
        }
        self.count += 1;
    }

    /// `flaw` continues "line 7 has".
    pub(crate) fn warn(&self, source: &Source, flaw: &str) {
        match (self.count, self.first_line) {
            (0, _) => {}
            (1, line) => source.warn(format!("line {line} has {flaw}")),
            (count, line) => source.warn(format!("line {line} and {} more have {flaw}", count - 1)),
        }
    }
}

fn byte_of(delimiter: Delimiter) -> u8 {
    match delimiter {
        Delimiter::Comma => b',',
        Delimiter::Semicolon => b';',
        Delimiter::Tab | Delimiter::Space => b'\t',
        Delimiter::Bar => b'|',
    }
}

fn split(line: &str, delimiter: Delimiter) -> Vec<String> {
    let line = if delimiter == Delimiter::Space { &spaces_to_tabs(line) } else { line };
    let cells = |record: &Record| {
        Some(record.iter().take(MOST_COLUMNS + 1).map(|cell| clean(cell).to_owned()).collect())
    };
    records::find(line, byte_of(delimiter), cells).unwrap_or_default()
}

#[inline]
fn clean(cell: &str) -> &str {
    let bytes = cell.as_bytes();
    if bytes.first().is_some_and(u8::is_ascii_graphic) && bytes[bytes.len() - 1].is_ascii_graphic()
    {
        return cell;
    }
    // The parser takes a quote that follows a space for text.
    let trimmed = cell.trim();
    let unquoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    unquoted.filter(|_| cell.starts_with(' ')).unwrap_or(trimmed)
}

fn spaces_to_tabs(text: &str) -> String {
    let mut tabbed = String::with_capacity(text.len());
    for line in text.lines() {
        let mut is_quoted = false;
        for (index, word) in line.split_ascii_whitespace().enumerate() {
            if index > 0 {
                tabbed.push(if is_quoted { ' ' } else { '\t' });
            }
            tabbed.push_str(word);
            is_quoted = (is_quoted || word.starts_with('"')) && !word.ends_with('"');
        }
        tabbed.push('\n');
    }
    tabbed
}
