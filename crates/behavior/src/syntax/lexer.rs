//! Splits text into tokens. Between two tokens there is only white space and comments.

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Number,
    /// From a quotation mark to the next, or to the end of the line.
    Text,
    /// Any other character, or a two-character operator.
    Symbol,
    End,
}

/// What the parser found a token to be, as far as the formatter needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    /// The first token of an item, node, variable or setting.
    First,
    /// The token after a mark.
    Marked,
    /// Takes no space before it.
    Attached,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) span: Span,
    pub(super) starts_line: bool,
    pub(super) role: Role,
}

/// The last token is always `End`.
pub(super) fn tokenize(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut rest = text;
    loop {
        let gap = rest;
        rest = skip_gap(rest);
        let starts_line = tokens.is_empty() || gap[..gap.len() - rest.len()].contains(['\n', '\r']);
        let (kind, length) = next_token(rest);
        let start = text.len() - rest.len();
        let span = Span { start, end: start + length };
        tokens.push(Token { kind, span, starts_line, role: Role::Plain });
        if kind == Kind::End {
            return tokens;
        }
        rest = &rest[length..];
    }
}

/// Counts LF, CRLF and lone CR alike.
pub(super) fn line_ends(text: &str) -> usize {
    text.matches(['\n', '\r']).count() - text.matches("\r\n").count()
}

pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}

/// The length of the first line, without its end.
pub(super) fn line_length(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

fn skip_gap(mut rest: &str) -> &str {
    loop {
        rest = rest.trim_start_matches(is_blank);
        if !rest.starts_with('#') && !rest.starts_with("//") {
            return rest;
        }
        rest = &rest[line_length(rest)..];
    }
}

fn next_token(rest: &str) -> (Kind, usize) {
    let Some(first) = rest.chars().next() else { return (Kind::End, 0) };
    match rest.as_bytes() {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            (Kind::Number, number_length(rest.as_bytes()))
        }
        [b'"', ..] => (Kind::Text, text_length(rest)),
        [b'<' | b'>' | b'=' | b'!', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => {
            (Kind::Symbol, 2)
        }
        _ if first.is_alphabetic() || first == '_' => {
            let end = rest.find(|character: char| !character.is_alphanumeric() && character != '_');
            (Kind::Name, end.unwrap_or(rest.len()))
        }
        _ => (Kind::Symbol, first.len_utf8()),
    }
}

/// Takes in further decimal points, so that `1.2.3` is one bad number and not two good ones.
fn number_length(bytes: &[u8]) -> usize {
    let digits_from = |start: usize| {
        start
            + bytes[start..].iter().take_while(|&&byte| matches!(byte, b'0'..=b'9' | b'.')).count()
    };
    let end = digits_from(0);
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
            digits_from(end + 2)
        }
        _ => end,
    }
}

fn text_length(rest: &str) -> usize {
    let mut is_escaped = false;
    for (offset, character) in rest.char_indices().skip(1) {
        match character {
            '\n' | '\r' => return offset,
            '"' if !is_escaped => return offset + 1,
            _ => is_escaped = character == '\\' && !is_escaped,
        }
    }
    rest.len()
}
