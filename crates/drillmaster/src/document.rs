//! The text of a TOML file, and errors that point at it.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use drillmaster_behavior::ast::Expr;
use drillmaster_behavior::{Diagnostic, Span, parse_expr, render};
use serde::de::DeserializeOwned;
use toml::{Spanned, Value};

use crate::pairs::listed;
use crate::{Error, Result, read_text};

const LARGEST_FILE: u64 = 1 << 20;

pub(crate) struct Document<'a> {
    path: &'a Path,
    text: String,
}

pub(crate) fn span_of<T>(value: &Spanned<T>) -> Span {
    Span { start: value.span().start, end: value.span().end }
}

impl<'a> Document<'a> {
    pub(crate) fn read(path: &'a Path) -> Result<Self> {
        if path.metadata().is_ok_and(|facts| facts.len() > LARGEST_FILE) {
            let path = path.display();
            return Err(Error::input(format!("{path} is over 1 MB, too large for an experiment")));
        }
        Self::of_any_size(path)
    }

    pub(crate) fn of_any_size(path: &'a Path) -> Result<Self> {
        Ok(Self { path, text: read_text(path)? })
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            // An error at the very end of a line or of the file still needs a place to show.
            let span = error.span().filter(|at| at.end > 0).map_or(Span::default(), |at| {
                let last = self.text.trim_end().char_indices().next_back().map_or(0, |it| it.0);
                let start = at.start.min(last);
                let first = self.text.get(start..).and_then(|rest| rest.chars().next());
                Span { start, end: at.end.max(start + first.map_or(0, char::len_utf8)) }
            });
            self.show(in_plain_words(span, error.message()))
        })
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// A path that the file gives, from the file's own folder.
    pub(crate) fn beside(&self, name: &str) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(name)
    }

    /// `FILE:LINE`, for a message that comes after the text is gone.
    pub(crate) fn place(&self, span: Span) -> String {
        format!("{}:{}", self.path.display(), self.text[..span.start].matches('\n').count() + 1)
    }

    pub(crate) fn show(&self, diagnostic: Diagnostic) -> Error {
        Error::input(render(&self.path.display().to_string(), &self.text, &[diagnostic]))
    }

    pub(crate) fn error(&self, span: Span, message: impl Display, help: impl Display) -> Error {
        self.show(Diagnostic::error(span, message.to_string()).with_help(help.to_string()))
    }

    /// Blames a value for an error that already says what to do.
    pub(crate) fn blame(&self, span: Span, error: impl Display) -> Error {
        let message = error.to_string();
        // One that quotes another file is shown as it is.
        if message.starts_with("error") {
            return Error::input(message);
        }
        self.show(match message.split_once('\n') {
            Some((cause, more)) => Diagnostic::error(span, cause).with_help(more.trim()),
            None => Diagnostic::error(span, message),
        })
    }

    /// Shows an error in the text `value` at its place within the quotes at `span`.
    pub(crate) fn inside(&self, span: Span, value: &str, error: Diagnostic) -> Error {
        let offset = self.text.get(span.range()).and_then(|written| written.find(value));
        let is_within = error.span.start < error.span.end && error.span.end <= value.len();
        let span = offset.filter(|_| is_within).map_or(span, |offset| Span {
            start: span.start + offset + error.span.start,
            end: span.start + offset + error.span.end,
        });
        self.show(Diagnostic { span, ..error })
    }

    /// Reads a value as an expression of the behavior language, and hands that to `read`.
    pub(crate) fn expression<T>(
        &self,
        value: &Spanned<Value>,
        read: impl FnOnce(&Expr) -> Result<T, Diagnostic>,
    ) -> Result<T> {
        let text = match value.get_ref() {
            Value::String(text) => text.clone(),
            Value::Integer(number) => number.to_string(),
            Value::Float(number) => number.to_string(),
            _ => {
                let help = "write a number and its unit in quotes, as in \"2 s\"";
                return Err(self.error(span_of(value), "this is no quantity", help));
            }
        };
        let expr = parse_expr(&text).map_err(|mut errors| errors.swap_remove(0));
        expr.and_then(|expr| read(&expr)).map_err(|error| self.inside(span_of(value), &text, error))
    }
}

/// A name that is none of those `known`. `what` is a noun such as "key".
pub(crate) fn unknown(span: Span, what: &str, name: &str, known: &[&str]) -> Diagnostic {
    let error = Diagnostic::error(span, format!("unknown {what} `{name}`"));
    error.with_help(format!("here, choose from {}", listed(known))).suggesting(name, known.to_vec())
}

/// A message of the TOML reader, without the words of Rust.
fn in_plain_words(span: Span, message: &str) -> Diagnostic {
    let mut quoted = message.split('`').skip(1).step_by(2);
    for (theirs, ours) in [("unknown field", "key"), ("unknown variant", "name")] {
        if message.starts_with(theirs) {
            let (name, known) = (quoted.next().unwrap_or(""), quoted.collect::<Vec<_>>());
            return unknown(span, ours, name, &known);
        }
    }
    if let Some(key) = message.strip_prefix("missing field ") {
        return Diagnostic::error(span, format!("{key} is missing")).with_help("add it");
    }
    let wanted = message.rsplit_once(", expected ").filter(|_| message.starts_with("invalid "));
    let Some((_, wanted)) = wanted else {
        let help = "this is TOML: text and quantities go in quotes, as in `speed = \"2 m/s\"`";
        return Diagnostic::error(span, message).with_help(help);
    };
    let wanted = match wanted {
        "u32" | "u64" | "usize" => "a whole number, 0 or more, without quotes",
        "i64" => "a whole number without quotes",
        "f64" => "a number without quotes",
        "a boolean" => "true or false, without quotes",
        "a string" => "text in quotes",
        "a sequence" => "a list, as in [\"a\", \"b\"], or [[double brackets]] for a list of tables",
        "a map" | "struct ReadOptions" => "a table, as in { key = \"value\" }",
        other => other,
    };
    Diagnostic::error(span, "this is the wrong kind of value").with_help(format!("write {wanted}"))
}
