//! From a path to bytes, unpacked if need be, and from bytes to text.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, WINDOWS_1252};

use crate::error::{FormatError, Result, listed, quoted};
use crate::remainder::Remainder;
use crate::table::numbers::LARGEST;

const MEBIBYTE: u64 = 1 << 20;
pub(crate) const LARGEST_FILE: u64 = 2048 * MEBIBYTE;
/// Packed files may grow by this factor, or to `ALWAYS_UNPACKED` if that is more.
const LARGEST_EXPANSION: u64 = 100;
const ALWAYS_UNPACKED: u64 = 64 * MEBIBYTE;

/// A file's bytes, taken out of a gzip or zip wrapping.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |error| FormatError::new(path, format!("cannot read it: {error}"));
    let too_large = || FormatError::new(path, "it is larger than 2 GiB; split it");
    let file =
        crate::require_reachable(path).and_then(|()| File::open(path)).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    if size > LARGEST_FILE {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize).map_err(|error| unreadable(io::Error::from(error)))?;
    if file.take(LARGEST_FILE + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64
        > LARGEST_FILE
    {
        return Err(too_large());
    }
    let limit = largest_expansion(bytes.len());
    if bytes.starts_with(&[0x1f, 0x8b]) {
        bytes = unpack(path, flate2::read::MultiGzDecoder::new(&bytes[..]), limit)?;
    }
    if bytes.starts_with(b"PK\x03\x04") {
        bytes = unzip(path, &bytes, limit)?;
    }
    Ok(bytes)
}

/// The most bytes that a file of this size may stand for.
pub(crate) fn largest_expansion(size: usize) -> u64 {
    (size as u64 * LARGEST_EXPANSION).clamp(ALWAYS_UNPACKED, LARGEST_FILE)
}

/// The text of a file in any usual encoding, taken out of a gzip or zip wrapping.
pub fn read_unpacked_text(path: &Path) -> Result<String> {
    Ok(Source::read(path)?.text)
}

fn damaged(path: &Path, error: impl Display) -> FormatError {
    FormatError::new(path, format!("cannot unpack it ({error}); copy it again from its source"))
}

fn unpack(path: &Path, packed: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    packed.take(limit + 1).read_to_end(&mut bytes).map_err(|error| match error.kind() {
        io::ErrorKind::OutOfMemory => {
            FormatError::new(path, "it unpacks to more than there is memory for")
        }
        _ => damaged(path, error),
    })?;
    if bytes.len() as u64 > limit {
        let message = format!(
            "it unpacks to more than {} MiB, the limit for a packed file of its size; \
             if you expect that, unpack it yourself",
            limit / MEBIBYTE
        );
        return Err(FormatError::new(path, message));
    }
    Ok(bytes)
}

fn unzip(path: &Path, bytes: &[u8], limit: u64) -> Result<Vec<u8>> {
    let mut archive =
        zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(path, error))?;
    let names: Vec<String> = (archive.file_names())
        .filter(|name| !name.ends_with('/') && !name.starts_with("__MACOSX/"))
        .map(str::to_owned)
        .collect();
    if names.iter().any(|name| name == "xl/workbook.xml" || name == "content.xml") {
        return Err(FormatError::new(
            path,
            "it is a spreadsheet's own file; save the sheet as CSV",
        ));
    }
    let [name] = &names[..] else {
        let message = format!("the archive must hold one file, not {}; unpack it", listed(&names));
        return Err(FormatError::new(path, message));
    };
    unpack(path, archive.by_name(name).map_err(|error| damaged(path, error))?, limit)
}

/// A text file, with every line end turned into `\n`.
pub(crate) struct Source {
    pub(crate) path: PathBuf,
    /// All of it, or only its beginning if there is a remainder.
    pub(crate) text: String,
    pub(crate) remainder: Option<Remainder>,
}

impl Source {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::decode(path, read_bytes(path)?)
    }

    pub(crate) fn decode(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        let mut is_guessed = false;
        let mut text = match Encoding::for_bom(&bytes) {
            Some((encoding, _)) => encoding.decode(&bytes).0.into_owned(),
            None => String::from_utf8(bytes).unwrap_or_else(|error| {
                is_guessed = true;
                WINDOWS_1252.decode(error.as_bytes()).0.into_owned()
            }),
        };
        text = with_plain_line_ends(text);
        // Old programs end a file with Ctrl-Z.
        text.truncate(text.trim_end_matches('\x1a').len());
        let source = Self { path: path.to_owned(), text, remainder: None };
        if source.text.contains('\0') {
            return Err(source.error(
                "it holds NUL bytes, so it is a binary file, or UTF-16 without a byte-order \
                 mark; save it as UTF-8 text",
            ));
        }
        if is_guessed {
            source.warn("it is not UTF-8, so its letters were read as Windows-1252");
        }
        Ok(source)
    }

    /// The file's name without its folder and endings.
    pub(crate) fn stem(&self) -> String {
        stem(&self.path)
    }

    pub(crate) fn error(&self, message: impl Display) -> FormatError {
        FormatError::new(&self.path, message)
    }

    /// A number in a format that has only the decimal point; `what` names it in a message.
    pub(crate) fn number(&self, text: &str, what: &str, line: usize) -> Result<f64> {
        text.trim().parse().ok().filter(|number: &f64| number.abs() <= LARGEST).ok_or_else(|| {
            self.error(format!("{what} is {}; write a number such as 12.5", quoted(text))).at(line)
        })
    }

    pub(crate) fn warn(&self, message: impl Display) {
        tracing::warn!("{}: {message}", self.path.display());
    }
}

pub(crate) fn with_plain_line_ends(mut text: String) -> String {
    for line_end in ["\r\n", "\r"] {
        if text.contains('\r') {
            text = text.replace(line_end, "\n");
        }
    }
    text
}

/// A path without a last `.gz`.
pub(crate) fn without_gz(path: &Path) -> PathBuf {
    match has_extension(path, "gz") {
        true => path.with_extension(""),
        false => path.to_owned(),
    }
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub(crate) fn stem(path: &Path) -> String {
    without_gz(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
