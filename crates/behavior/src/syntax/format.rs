//! Standard spacing and indentation. Only what lies between tokens changes.
//!
//! Braces that open and close on one line stay so; any others get one element to a line.

use super::lexer::{Kind, Role, Token, is_blank, line_ends, line_length};

pub(super) fn format(text: &str, tokens: &[Token]) -> String {
    let mut layout = Layout {
        out: String::with_capacity(text.len()),
        line_end: if text[line_length(text)..].starts_with("\r\n") { "\r\n" } else { "\n" },
        braces: Vec::new(),
        parentheses: 0,
    };
    let (mut previous, mut previous_end) = ("", 0);
    for (index, token) in tokens.iter().enumerate() {
        let word = &text[token.span.range()];
        layout.separate(previous, &text[previous_end..token.span.start], token, word);
        layout.out += word;
        match word {
            "{" => layout.braces.push(spans_lines(text, &tokens[index + 1..])),
            "}" => _ = layout.braces.pop(),
            "(" => layout.parentheses += 1,
            ")" => layout.parentheses -= 1,
            _ => {}
        }
        (previous, previous_end) = (word, token.span.end);
    }
    if text.starts_with('\u{feff}') {
        layout.out.insert(0, '\u{feff}');
    }
    layout.out
}

/// Whether a line ends before the `}` that matches the `{` just before `tokens`.
fn spans_lines(text: &str, tokens: &[Token]) -> bool {
    let mut depth = 0;
    for token in tokens {
        match &text[token.span.range()] {
            _ if token.starts_line => return true,
            "}" if depth == 0 => break,
            "}" => depth -= 1,
            "{" => depth += 1,
            _ => {}
        }
    }
    false
}

struct Layout {
    out: String,
    line_end: &'static str,
    /// For each open brace, whether it has one element to a line.
    braces: Vec<bool>,
    parentheses: usize,
}

impl Layout {
    /// Writes the comments and spacing between the token `previous` and `token`, which reads `word`.
    fn separate(&mut self, previous: &str, mut gap: &str, token: &Token, word: &str) {
        let is_element = matches!(token.role, Role::First | Role::Marked) || word == "}";
        let continues = !is_element && !previous.is_empty() && token.kind != Kind::End;
        let indent = self.braces.len() + if continues { self.parentheses.max(1) } else { 0 };

        let (mut follows_comment, mut follows_brace) = (false, previous == "{");
        let lines = loop {
            let rest = gap.trim_start_matches(is_blank);
            let lines = line_ends(&gap[..gap.len() - rest.len()]);
            if rest.is_empty() {
                break lines;
            }
            if lines == 0 && !self.out.is_empty() {
                self.out += "  ";
            } else {
                self.new_line(lines > 1 && !follows_brace, indent);
                follows_brace = false;
            }
            let (comment, after) = rest.split_at(line_length(rest));
            self.out += comment.trim_end();
            (gap, follows_comment) = (after, true);
        };

        let is_tall = self.braces.last().copied().unwrap_or(true);
        let needs_line = is_tall && (token.role == Role::First || word == "}");
        if token.kind == Kind::End {
            self.new_line(false, 0);
        } else if follows_comment || needs_line || previous.is_empty() || (lines > 0 && word != "{")
        {
            let closes = matches!(word, "}" | ")");
            let outdent = closes || word == "{";
            self.new_line(lines > 1 && !follows_brace && !closes, indent - usize::from(outdent));
        } else {
            self.out += match (previous, word) {
                ("(", _) | (_, ")" | "," | ";" | ":") | ("{", "}") => "",
                _ if token.role == Role::Attached => "",
                ("{" | "," | ";", _) => " ",
                _ if token.role == Role::First => "  ",
                _ => " ",
            };
        }
    }

    fn new_line(&mut self, after_blank_line: bool, indent: usize) {
        if !self.out.is_empty() {
            self.out.extend(std::iter::repeat_n(self.line_end, 1 + usize::from(after_blank_line)));
        }
        self.out.extend(std::iter::repeat_n("  ", indent));
    }
}
