//! Errors and warnings that point at source text.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::{Span, limits};

/// Whether a file can still be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// It cannot.
    Error,
    /// It can, but probably does not say what was meant.
    Warning,
}

/// Something wrong at a place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The cause.
    pub message: String,
    /// The place; the default span stands for the file as a whole.
    pub span: Span,
    /// The fix.
    pub help: Option<String>,
    /// Error or warning.
    pub severity: Severity,
}

impl Diagnostic {
    /// An error.
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self { message: message.into(), span, help: None, severity: Severity::Error }
    }

    /// A warning.
    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    /// Says how to mend it.
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Replaces the help by "did you mean", if one of `candidates` is close to `name`.
    #[must_use]
    pub fn suggesting<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match did_you_mean(name, candidates) {
            Some(meant) => self.with_help(format!("did you mean `{meant}`?")),
            None => self,
        }
    }

    /// Whether it is an error rather than a warning.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// On one line and without the place, for text that has no file.
impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(out, "; {help}"))
    }
}

impl std::error::Error for Diagnostic {}

/// The candidate that `name` is most likely a misspelling of, if any is close.
pub fn did_you_mean<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let (name, tolerance) = (name.to_lowercase(), (name.len() / 3).clamp(1, 4));
    (candidates.into_iter())
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance && distance < name.len())
        .min()
        .map(|(_, candidate)| candidate)
}

/// Shows each diagnostic with its file, line and column, and the text that it points at.
pub fn render(file_name: &str, text: &str, diagnostics: &[Diagnostic]) -> String {
    let body = text.strip_prefix('\u{feff}').unwrap_or(text);
    let skipped = text.len() - body.len();
    // A lone carriage return ends a line too. The replacement keeps every offset.
    let body = if body.contains('\n') { body.to_owned() } else { body.replace('\r', "\n") };
    let mut shown = String::new();
    for diagnostic in diagnostics.iter().take(limits::DIAGNOSTICS) {
        let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
        let group = Group::with_title(level.primary_title(&diagnostic.message));
        let Span { start, end } = diagnostic.span;
        let range = start.saturating_sub(skipped)..end.saturating_sub(skipped);
        let mut group = match body.get(range.clone()) {
            Some(marked) if end > 0 => {
                let first_line = marked.find(['\r', '\n']).unwrap_or(marked.len());
                let mark = AnnotationKind::Primary.span(range.start..range.start + first_line);
                group.element(Snippet::source(&body).path(file_name).annotation(mark))
            }
            _ => group.element(Origin::path(file_name)),
        };
        if let Some(help) = &diagnostic.help {
            group = group.element(Level::HELP.message(help));
        }
        shown += if shown.is_empty() { "" } else { "\n" };
        shown += &Renderer::plain().render(&[group]);
        shown.push('\n');
    }
    shown
}
