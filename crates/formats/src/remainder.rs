//! Long tables, of which only the beginning is held in memory.
//!
//! Fetching fresh memory for a whole file costs more than reading it twice through one small block.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use crate::source::{LARGEST_FILE, with_plain_line_ends};

/// Bytes; few enough to stay in the processor's cache.
const BLOCK: u64 = 128 << 10;
/// Bytes. A shorter file is read whole.
const LONG_FILE: u64 = 4 << 20;

/// The part of a file that is left on disk: UTF-8 without quotes, in which each line is a row.
pub(crate) struct Remainder {
    file: File,
    /// What is appended to the file meanwhile is not read.
    span: Range<u64>,
    pub(crate) has_commas: bool,
    has_returns: bool,
}

impl Remainder {
    /// At least the first `lines` lines of a long file, and what follows them. `None` leaves the
    /// file, and whatever is wrong with it, to the reader of whole files.
    pub(crate) fn after(path: &Path, lines: usize) -> Option<(Vec<u8>, Self)> {
        crate::require_reachable(path).ok()?;
        // Opening a pipe would use it up.
        let size = path.metadata().ok().filter(|it| it.is_file())?.len();
        if !(LONG_FILE..=LARGEST_FILE).contains(&size) {
            return None;
        }
        let file = File::open(path).ok()?;
        let mut remainder = Self { file, span: 0..size, has_commas: false, has_returns: false };
        let (mut beginning, mut found) = (Vec::new(), 0);
        let are_enough = remainder.find_in_blocks(|block| {
            beginning.extend(block.as_bytes());
            found += block.bytes().filter(|&byte| byte == b'\n').count();
            (found >= lines).then_some(())
        });
        are_enough.ok()??;
        remainder.span.start = beginning.len() as u64;
        (!has_any(&beginning, UNUSUAL)).then_some((beginning, remainder))
    }

    /// In bytes.
    pub(crate) fn size(&self) -> usize {
        (self.span.end - self.span.start) as usize
    }

    /// Reads through it once. `None` unless it is as plain as the type promises.
    pub(crate) fn checked(self) -> Option<Self> {
        let (mut has_commas, mut has_returns) = (false, false);
        let unusual = self.find_in_blocks(|block| {
            has_commas = has_commas || has_any(block.as_bytes(), *b",");
            has_returns = has_returns || has_any(block.as_bytes(), *b"\r");
            has_any(block.as_bytes(), UNUSUAL).then_some(())
        });
        unusual.ok()?.is_none().then_some(Self { has_commas, has_returns, ..self })
    }

    /// The first answer that `look` gives for a run of whole lines, whose ends are `\n`.
    pub(crate) fn find<T>(&self, mut look: impl FnMut(&str) -> Option<T>) -> io::Result<Option<T>> {
        self.find_in_blocks(|block| match self.has_returns {
            true => look(&with_plain_line_ends(block.to_owned())),
            false => look(block),
        })
    }

    fn find_in_blocks<T>(&self, mut look: impl FnMut(&str) -> Option<T>) -> io::Result<Option<T>> {
        let (mut buffer, Range { mut start, end }) = (vec![0; BLOCK as usize], self.span.clone());
        while start < end {
            let block = &mut buffer[..BLOCK.min(end - start) as usize];
            (&self.file).seek(SeekFrom::Start(start))?;
            (&self.file).read_exact(block)?;
            let length = match block.iter().rposition(|&byte| byte == b'\n') {
                _ if start + block.len() as u64 == end => block.len(),
                Some(last) => last + 1,
                None => return Err(io::Error::other("a line is longer than a block")),
            };
            if let Some(answer) = look(str::from_utf8(&block[..length]).map_err(io::Error::other)?)
            {
                return Ok(Some(answer));
            }
            start += length as u64;
        }
        Ok(None)
    }
}

/// A quote can join lines, NUL is refused, and Ctrl-Z can end a file.
const UNUSUAL: [u8; 3] = *b"\"\0\x1a";

/// Without an early exit, it compiles to vector instructions.
fn has_any<const N: usize>(bytes: &[u8], wanted: [u8; N]) -> bool {
    let is_wanted = |byte: u8| wanted.iter().fold(false, |is, &it| is | (it == byte));
    bytes.iter().fold(0, |found, &byte| found | u8::from(is_wanted(byte))) != 0
}
