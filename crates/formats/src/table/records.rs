//! Cutting delimited text into rows of cells.

use csv::StringRecord;

/// One row as the text has it.
pub(super) struct Record<'a> {
    text: &'a str,
    /// Where each cell starts and ends in `text`.
    cells: &'a [(usize, usize)],
    /// From 1.
    pub(super) line: usize,
    /// Whether a quote in it runs to the end of the text.
    pub(super) is_unclosed: bool,
}

impl<'a> Record<'a> {
    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub(super) fn get(&self, column: usize) -> Option<&'a str> {
        self.cells.get(column).map(|&(start, end)| &self.text[start..end])
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &'a str> {
        self.cells.iter().map(|&(start, end)| &self.text[start..end])
    }
}

/// The first answer that `look` gives for a row. Lines end in `\n`, and empty ones are no rows.
pub(super) fn find<T>(
    text: &str,
    delimiter: u8,
    look: impl FnMut(&Record) -> Option<T>,
) -> Option<T> {
    // The general reader also drops a byte-order mark.
    match text.contains('"') || text.starts_with('\u{feff}') {
        true => find_among_quotes(text, delimiter, look),
        false => find_in_place(text, delimiter, &mut 0, look),
    }
}

fn find_among_quotes<T>(
    text: &str,
    delimiter: u8,
    mut look: impl FnMut(&Record) -> Option<T>,
) -> Option<T> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut record, mut cells) = (StringRecord::new(), Vec::new());
    // Flexible reading of valid text from memory cannot fail.
    while reader.read_record(&mut record).unwrap_or(false) {
        let (start, end) = (record.position()?, reader.position().byte() as usize);
        let raw = &text.as_bytes()[start.byte() as usize..end];
        let blank_lines = raw.iter().take_while(|&&byte| byte == b'\n').count();
        let is_unclosed = end == text.len()
            && record.iter().next_back().is_some_and(|cell| cell.contains('\n'))
            && raw.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
        cells.clear();
        cells.extend(
            (0..record.len()).filter_map(|it| record.range(it)).map(|it| (it.start, it.end)),
        );
        let line = start.line() as usize + blank_lines;
        if let Some(answer) =
            look(&Record { text: record.as_slice(), cells: &cells, line, is_unclosed })
        {
            return Some(answer);
        }
    }
    None
}

/// Looks at eight bytes at a time, and copies nothing. `line` counts the lines that it passes.
pub(super) fn find_in_place<T>(
    text: &str,
    delimiter: u8,
    line: &mut usize,
    mut look: impl FnMut(&Record) -> Option<T>,
) -> Option<T> {
    let (words, rest) = text.as_bytes().as_chunks::<8>();
    // A line end after the text closes a last line that has none.
    let mut last = [0; 8];
    last[..rest.len()].copy_from_slice(rest);
    last[rest.len()] = b'\n';
    let (mut cells, mut start) = (Vec::new(), 0);
    for (index, &word) in words.iter().chain([&last]).enumerate() {
        let word = u64::from_le_bytes(word);
        let line_ends = places_of(b'\n', word);
        let mut breaks = line_ends | places_of(delimiter, word);
        while breaks != 0 {
            let bit = breaks.trailing_zeros();
            breaks &= breaks - 1;
            let end = 8 * index + bit as usize / 8;
            cells.push((start, end));
            if line_ends >> bit & 1 == 1 {
                *line += 1;
                if cells[0].0 < end
                    && let Some(answer) =
                        look(&Record { text, cells: &cells, line: *line, is_unclosed: false })
                {
                    return Some(answer);
                }
                cells.clear();
            }
            start = end + 1;
        }
    }
    None
}

/// The top bit of each byte of `word` that equals `byte`.
#[inline]
fn places_of(byte: u8, word: u64) -> u64 {
    const LOW_BITS: u64 = u64::from_le_bytes([0x7f; 8]);
    let differences = word ^ u64::from_le_bytes([byte; 8]);
    !(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_quotes_both_ways_cut_alike() {
        const PIECES: [&str; 6] = [",", "\n", "1.5", "¬", " ", "-"];
        for number in 0..3000_usize {
            let code = number.wrapping_mul(2_654_435_761);
            let digits = (0..number % 12).map(|place| code / 6_usize.pow(place as u32) % 6);
            let text: String = digits.map(|digit| PIECES[digit]).collect();
            let note = |rows: &mut Vec<_>, row: &Record| {
                rows.push((row.line, Vec::from_iter(row.iter().map(str::to_owned))));
                None::<()>
            };
            let (mut general, mut quick) = (Vec::new(), Vec::new());
            find_among_quotes(&text, b',', |row| note(&mut general, row));
            find_in_place(&text, b',', &mut 0, |row| note(&mut quick, row));
            assert_eq!(general, quick, "{text:?}");
        }
    }
}
