//! Text in cells: kept from running as a spreadsheet formula, and stored without an allocation each.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];
const CELL_BREAKS: [char; 3] = [',', ';', '\t'];

/// Whether a spreadsheet could run this, or it would be taken for guarded text on reading.
fn needs_guard(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    bare.starts_with(char::is_whitespace)
        || bare.starts_with(FORMULA_STARTS) && bare.parse::<i64>().is_err()
}

/// A cell for a CSV file: behind an apostrophe if it could be a formula, and quoted if need be.
pub fn cell(text: &str) -> Cow<'_, str> {
    let guarded = if needs_guard(text) { Cow::Owned(format!("'{text}")) } else { text.into() };
    match guarded.contains([',', ';', '\t', '"', '\n', '\r']) {
        true => format!("\"{}\"", guarded.replace('"', "\"\"")).into(),
        false => guarded,
    }
}

/// Takes away the apostrophe that [`cell`] adds.
#[inline]
pub(crate) fn unguard(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text)
}

fn note_needs_guard(piece: &str) -> bool {
    let bare = piece.trim_start_matches('\'').trim_start();
    bare.starts_with(FORMULA_STARTS) || bare.starts_with('"')
}

/// Text for a `#` line, which a spreadsheet splits into cells like any other.
pub(crate) fn guard_note(text: &str) -> String {
    let mut guarded = String::new();
    for (index, piece) in text.replace(['\n', '\r'], " ").split_inclusive(CELL_BREAKS).enumerate() {
        if index > 0 && note_needs_guard(piece) {
            guarded.push('\'');
        }
        guarded.push_str(piece);
    }
    guarded
}

pub(crate) fn unguard_note(text: &str) -> String {
    (text.split_inclusive(CELL_BREAKS).enumerate())
        .map(|(index, piece)| match index > 0 && note_needs_guard(piece) {
            true => piece.strip_prefix('\'').unwrap_or(piece),
            false => piece,
        })
        .collect()
}

/// A column's cells, end to end.
#[derive(Default)]
pub(crate) struct Cells {
    text: String,
    ends: Vec<usize>,
}

impl Cells {
    pub(crate) fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len());
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.ends.iter().scan(0, |start, &end| Some(&self.text[std::mem::replace(start, end)..end]))
    }
}

/// One allocation for each different text.
pub(crate) fn shared<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<Arc<str>> {
    let mut seen = HashSet::<Arc<str>>::new();
    // Most such columns have a few texts, which are found sooner than a hash is worked out.
    let mut first_few = Vec::<Arc<str>>::new();
    let share = |text: &str| {
        let known = first_few.iter().find(|it| ***it == *text).or_else(|| seen.get(text));
        known.cloned().unwrap_or_else(|| {
            let new = Arc::<str>::from(text);
            match first_few.len() < 6 {
                true => first_few.push(new.clone()),
                false => _ = seen.insert(new.clone()),
            }
            new
        })
    };
    texts.map(share).collect()
}
