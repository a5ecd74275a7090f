//! The lines of the protocol: fields between tabs, with a backslash before `\`, `t`, `n` and `r`.

use std::fmt::Display;
use std::str::FromStr;

use crate::{Error, ErrorKind, Result};

/// Lines that are being written.
#[derive(Debug, Default)]
pub(super) struct Rows(pub(super) String);

impl Rows {
    pub(super) fn add(&mut self, kind: &str, fields: &[&dyn Display]) {
        self.0 += kind;
        for field in fields {
            self.0.push('\t');
            for character in field.to_string().chars() {
                match character {
                    '\\' => self.0 += "\\\\",
                    '\t' => self.0 += "\\t",
                    '\n' => self.0 += "\\n",
                    '\r' => self.0 += "\\r",
                    _ => self.0.push(character),
                }
            }
        }
        self.0.push('\n');
    }
}

/// A field that is empty if there is no value.
pub(super) struct Maybe<T>(pub(super) Option<T>);

impl<T: Display> Display for Maybe<T> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().try_for_each(|value| value.fmt(out))
    }
}

/// A line that has been read, and gives its fields in turn.
#[derive(Debug)]
pub(super) struct Row {
    pub(super) kind: String,
    fields: std::vec::IntoIter<String>,
}

impl Row {
    pub(super) fn parse(line: &[u8]) -> Result<Self> {
        let line = str::from_utf8(line).map_err(|_| malformed("a line is not UTF-8"))?;
        let fields = line.trim_end_matches(['\n', '\r']).split('\t').map(unescape);
        let mut fields = fields.collect::<Result<Vec<_>>>()?.into_iter();
        Ok(Self { kind: fields.next().unwrap_or_default(), fields })
    }

    /// The next field. Those that are left out at the end are empty.
    pub(super) fn text(&mut self) -> String {
        self.fields.next().unwrap_or_default()
    }

    pub(super) fn maybe<T: FromStr>(&mut self) -> Result<Option<T>> {
        let text = self.text();
        let unfit =
            |_| malformed(format!("`{text:.40}` does not fit its place in `{}`", self.kind));
        (!text.is_empty()).then(|| text.parse().map_err(unfit)).transpose()
    }

    pub(super) fn get<T: FromStr>(&mut self) -> Result<T> {
        self.maybe()?.ok_or_else(|| malformed(format!("`{}` lacks a field", self.kind)))
    }

    pub(super) fn is_spent(&self) -> bool {
        self.fields.as_slice().is_empty()
    }

    pub(super) fn rest(self) -> Vec<String> {
        self.fields.collect()
    }
}

fn unescape(field: &str) -> Result<String> {
    let (mut text, mut characters) = (String::new(), field.chars());
    while let Some(character) = characters.next() {
        text.push(match (character == '\\').then(|| characters.next()) {
            None => character,
            Some(Some('\\')) => '\\',
            Some(Some('t')) => '\t',
            Some(Some('n')) => '\n',
            Some(Some('r')) => '\r',
            Some(_) => return Err(malformed("a backslash must be doubled")),
        });
    }
    Ok(text)
}

pub(super) fn malformed(cause: impl Display) -> Error {
    Error::new(ErrorKind::Value, cause)
}
