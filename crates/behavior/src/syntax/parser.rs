//! The parser's place in the tokens, and how it goes on after an error.

use super::lexer::{Kind, Role, Token, tokenize};
use crate::{Diagnostic, Name, Span, limits};

pub(super) type Parsed<T> = Result<T, Diagnostic>;

/// The only words that cannot be names. All other keywords are known by what follows them, so
/// that new ones do not break old files.
const RESERVED: [&str; 5] = ["and", "or", "not", "true", "false"];

pub(super) struct Parser<'a> {
    pub(super) text: &'a str,
    tokens: Vec<Token>,
    position: usize,
    diagnostics: Vec<Diagnostic>,
    /// Whether nothing more will be read or reported.
    has_given_up: bool,
    /// Open braces.
    nesting: usize,
    /// Expressions being parsed, one within another.
    pub(super) expression_nesting: usize,
    /// Whether no other node can follow the present expression, as within parentheses.
    pub(super) is_enclosed: bool,
    /// Whether a comma ends the present expression, as among arguments.
    pub(super) is_in_list: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let refusal = if text.len() > limits::FILE_SIZE {
            let message = format!("the text is larger than {} MiB", limits::FILE_SIZE >> 20);
            Some(Diagnostic::error(Span::default(), message))
        } else if text.contains('\0') {
            let error = Diagnostic::error(Span::default(), "this is not UTF-8 text");
            Some(error.with_help("save the file as UTF-8"))
        } else {
            None
        };
        Self {
            text,
            tokens: tokenize(if refusal.is_some() { "" } else { text }),
            position: 0,
            has_given_up: refusal.is_some(),
            diagnostics: refusal.into_iter().collect(),
            nesting: 0,
            expression_nesting: 0,
            is_enclosed: false,
            is_in_list: false,
        }
    }

    pub(super) fn finish(self) -> (Vec<Token>, Vec<Diagnostic>) {
        (self.tokens, self.diagnostics)
    }

    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        if !self.has_given_up {
            self.diagnostics.push(diagnostic);
        }
        if self.diagnostics.len() >= limits::DIAGNOSTICS {
            self.give_up();
        }
    }

    pub(super) fn give_up(&mut self) {
        self.has_given_up = true;
        self.position = self.tokens.len() - 1;
    }

    /// The token this many places on.
    pub(super) fn token(&self, ahead: usize) -> Token {
        self.tokens[(self.position + ahead).min(self.tokens.len() - 1)]
    }

    /// The text of the token this many places on.
    pub(super) fn peek(&self, ahead: usize) -> &'a str {
        &self.text[self.token(ahead).span.range()]
    }

    /// Whether that token follows the one before it with no space.
    pub(super) fn touches(&self, ahead: usize) -> bool {
        let before = if ahead == 0 { self.previous() } else { self.token(ahead - 1).span };
        before.end == self.token(ahead).span.start
    }

    pub(super) fn previous(&self) -> Span {
        self.position.checked_sub(1).map_or(Span::default(), |last| self.tokens[last].span)
    }

    pub(super) fn at_end(&self) -> bool {
        self.token(0).kind == Kind::End
    }

    pub(super) fn set_role(&mut self, role: Role) {
        self.tokens[self.position].role = role;
    }

    pub(super) fn advance(&mut self) -> Span {
        let span = self.token(0).span;
        self.position += usize::from(!self.at_end());
        span
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek(0) == text;
        self.position += usize::from(is_next);
        is_next
    }

    pub(super) fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub(super) fn name(&mut self, what: &str) -> Parsed<Name> {
        let name = self.peek(0);
        if self.token(0).kind != Kind::Name || RESERVED.contains(&name) {
            return Err(self.expected(what));
        }
        let span = self.advance();
        if name.len() > limits::NAME_LENGTH {
            let message = format!("this name is longer than {} bytes", limits::NAME_LENGTH);
            return Err(Diagnostic::error(span, message));
        }
        Ok(name.into())
    }

    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        if self.at_end() {
            return Diagnostic::error(self.previous(), format!("expected {what} after this"));
        }
        let found: String = self.peek(0).chars().take(40).collect();
        let error =
            Diagnostic::error(self.token(0).span, format!("expected {what}, found `{found}`"));
        let help = match found.as_str() {
            "&&" | "&" => "write `and`",
            "||" | "|" => "write `or`",
            "!" => "write `not`",
            "=" => {
                "compare with `==`, pass an argument as `name: value`, assign with `set name = value`"
            }
            "^" => "write `pow(base, exponent)`",
            "≤" | "≥" | "≠" => "write `<=`, `>=` or `!=`",
            "−" | "–" | "—" => "write a plain `-`",
            "“" | "”" | "„" | "'" | "‘" | "’" => {
                "put text between plain double quotes: \"text\""
            }
            _ => return error,
        };
        error.with_help(help)
    }

    /// Parses with `rule` where no other node can follow.
    pub(super) fn enclosed<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.is_enclosed, true);
        let parsed = rule(self);
        self.is_enclosed = outer;
        parsed
    }

    /// `( ELEMENT, ... )`, attached to the name before it.
    pub(super) fn list<T>(
        &mut self,
        mut element: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        self.set_role(Role::Attached);
        let open = self.token(0).span;
        self.expect("(")?;
        let mut elements = Vec::new();
        while !self.eat(")") {
            if elements.len() == limits::PARAMETERS {
                let message = format!("this list has more than {} entries", limits::PARAMETERS);
                return Err(Diagnostic::error(open, message));
            }
            let outer = std::mem::replace(&mut self.is_in_list, true);
            let parsed = self.enclosed(&mut element);
            self.is_in_list = outer;
            elements.push(parsed?);
            if !self.eat(",") && self.peek(0) != ")" {
                return Err(match self.token(0).starts_line {
                    true => Diagnostic::error(open, "this `(` is not closed")
                        .with_help("add `)`, or `,` before the next line"),
                    false => self.expected("`,` or `)`"),
                });
            }
        }
        Ok(elements)
    }

    /// `{ ELEMENT ... }`, leaving out the elements that have errors.
    pub(super) fn braces<T>(
        &mut self,
        mut element: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let open = self.token(0).span;
        if self.nesting > limits::NESTING {
            let message = format!("nodes are nested more than {} deep", limits::NESTING);
            return Err(Diagnostic::error(open, message).with_help("make the tree flatter"));
        }
        self.expect("{")?;
        self.nesting += 1;
        let mut elements = Vec::new();
        while !self.eat("}") {
            if self.at_end() || self.at_definition() {
                let error = Diagnostic::error(open, "this `{` is not closed");
                self.report(error.with_help("add the missing `}`, here or in a block inside"));
                break;
            }
            if !self.eat(";") && !self.eat(",") {
                elements.extend(self.recovering(&mut element));
            }
        }
        self.nesting -= 1;
        Ok(elements)
    }

    /// Whether a line starts a behavior or feature, which shows that a brace was left open.
    fn at_definition(&self) -> bool {
        self.token(0).starts_line
            && matches!(
                self.peek(0),
                "tree"
                    | "network"
                    | "model"
                    | "feature"
                    | "mission"
                    | "task"
                    | "reaction"
                    | "fuzzy"
            )
            && self.token(1).kind == Kind::Name
            && !self.token(1).starts_line
            && matches!(self.peek(2), "(" | "{" | "=" | ":" | "for")
    }

    /// Parses one element. After an error, skips to the next line or the end of the braces.
    pub(super) fn recovering<T>(
        &mut self,
        element: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Option<T> {
        let start = self.position;
        self.set_role(Role::First);
        let error = match element(self) {
            Ok(element) => return Some(element),
            Err(error) => error,
        };
        self.report(error);
        let mut depth = 0_usize;
        while !self.at_end() {
            let closes = self.peek(0) == "}" && self.nesting > 0;
            if depth == 0 && self.position > start && (closes || self.token(0).starts_line) {
                break;
            }
            match self.peek(0) {
                "{" => depth += 1,
                "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            self.advance();
        }
        None
    }
}
