//! From text to a syntax tree. The text is kept and edited through spans, so nothing is lost.

mod expressions;
mod format;
mod items;
mod lexer;
mod models;
mod networks;
mod nodes;
mod parser;
mod tasks;
mod traits;

use std::sync::OnceLock;

use self::lexer::Token;
use self::parser::{Parsed, Parser};
use crate::ast::{Expr, File, Node};
use crate::{Diagnostic, Span, Type, render};

/// The text of a file, with whatever could be parsed of it.
#[derive(Clone, Debug)]
pub struct Source {
    file_name: String,
    text: String,
    tokens: Vec<Token>,
    file: File,
    diagnostics: Vec<Diagnostic>,
    /// The offset of the last byte of each line end.
    line_ends: OnceLock<Vec<usize>>,
}

impl Source {
    /// Parses `text`. The name only appears in messages.
    pub fn parse(file_name: impl Into<String>, text: impl Into<String>) -> Self {
        let text = text.into();
        let mut parser = Parser::new(&text);
        let file = parser.file();
        let (tokens, diagnostics) = parser.finish();
        Self {
            file_name: file_name.into(),
            text,
            tokens,
            file,
            diagnostics,
            line_ends: OnceLock::new(),
        }
    }

    /// The name given to [`parse`](Self::parse).
    pub fn file_name(&self) -> &str {
        &self.file_name
    }

    /// The text, byte for byte.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The syntax tree, without the parts that have errors.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Syntax errors. Names, types and units are left to [`check`](crate::check).
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether there is a syntax error, so that [`file`](Self::file) is incomplete.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The text with standard spacing and indentation; unchanged if it has a syntax error.
    pub fn formatted(&self) -> String {
        if self.has_errors() { self.text.clone() } else { format::format(&self.text, &self.tokens) }
    }

    /// The source with the text at `span` replaced, and every other byte kept.
    ///
    /// # Panics
    /// If the span does not lie in this text.
    #[must_use]
    pub fn replace(&self, span: Span, replacement: &str) -> Self {
        let mut text = self.text.clone();
        text.replace_range(span.range(), replacement);
        Self::parse(&self.file_name, text)
    }

    /// The source with each placeholder that does not say what it returns told by `result`, which
    /// is given its text. Every line keeps its number.
    #[must_use]
    pub fn assuming(&self, mut result: impl FnMut(&str) -> Option<Expr>) -> Self {
        let (mut text, mut copied) = (String::new(), 0);
        for placeholder in self.file.placeholders().iter().filter(|it| it.returns.is_none()) {
            if let Some(result) = result(&placeholder.text) {
                text += &self.text[copied..placeholder.span.end];
                text += &format!(", returns: {result}");
                copied = placeholder.span.end;
            }
        }
        Self::parse(&self.file_name, text + &self.text[copied..])
    }

    /// The line of [`position`](Self::position), at a cost that does not grow with the file.
    pub fn line(&self, span: Span) -> Option<usize> {
        let ends = self.line_ends.get_or_init(|| {
            let ends = self.text.match_indices(['\n', '\r']).map(|(offset, _)| offset);
            ends.filter(|&offset| !self.text[offset..].starts_with("\r\n")).collect()
        });
        (span != Span::default()).then(|| 1 + ends.partition_point(|&end| end < span.start))
    }

    /// The line and column, from 1, at which `span` starts; `None` for no place.
    pub fn position(&self, span: Span) -> Option<(usize, usize)> {
        let before = self.text.get(..span.start).filter(|_| span != Span::default())?;
        let line = before.rsplit(['\n', '\r']).next().unwrap_or("").trim_start_matches('\u{feff}');
        Some((self.line(span)?, line.chars().count() + 1))
    }

    /// The text at `span` up to its first brace, on one line and without comments.
    pub fn heading(&self, span: Span) -> String {
        let first = self.tokens.partition_point(|token| token.span.start < span.start);
        let (mut heading, mut end) = (String::new(), span.start);
        for token in self.tokens[first..].iter().take_while(|token| token.span.end <= span.end) {
            match &self.text[token.span.range()] {
                "{" => break,
                word => heading.extend([if token.span.start > end { " " } else { "" }, word]),
            }
            end = token.span.end;
        }
        heading
    }

    /// Shows diagnostics with the text that they point at.
    pub fn render(&self, diagnostics: &[Diagnostic]) -> String {
        render(&self.file_name, &self.text, diagnostics)
    }
}

/// Where the tokens of any text lie. Between them there is only white space and comments.
pub fn token_spans(text: &str) -> Vec<Span> {
    let tokens = lexer::tokenize(text).into_iter();
    tokens.filter(|token| token.kind != lexer::Kind::End).map(|token| token.span).collect()
}

/// Parses text that is exactly one expression.
pub fn parse_expr(text: &str) -> Result<Expr, Vec<Diagnostic>> {
    parse_whole(text, |parser| parser.enclosed(Parser::expr))
}

/// Parses text that is exactly one node.
pub fn parse_node(text: &str) -> Result<Node, Vec<Diagnostic>> {
    parse_whole(text, Parser::node)
}

/// Parses text that is exactly one type, such as `m/s` or `entity`.
pub fn parse_type(text: &str) -> Result<Type, Vec<Diagnostic>> {
    parse_whole(text, Parser::ty)
}

fn parse_whole<'a, T>(
    text: &'a str,
    rule: impl FnOnce(&mut Parser<'a>) -> Parsed<T>,
) -> Result<T, Vec<Diagnostic>> {
    let mut parser = Parser::new(text);
    let parsed = rule(&mut parser).and_then(|parsed| match parser.at_end() {
        true => Ok(parsed),
        false => Err(parser.expected("nothing more")),
    });
    let parsed = parsed.map_err(|error| parser.report(error));
    let (_, diagnostics) = parser.finish();
    parsed.ok().filter(|_| diagnostics.is_empty()).ok_or(diagnostics)
}
