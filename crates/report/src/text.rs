//! Making any text safe to show, and fitting it into a given width.

/// Replaces the characters that XML forbids, or that could steer a terminal or reorder the text
/// around them, by visible ones. Tabs and line ends become spaces.
pub(crate) fn printable(text: &str) -> String {
    let visible = |character: char| match character {
        '\t' | '\n' | '\r' => ' ',
        // Unicode has a picture for each of these.
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)).unwrap_or('\u{fffd}'),
        '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ => character,
    };
    text.chars().map(visible).collect()
}

/// One line of text as the content of an element or a quoted attribute, in HTML or XML.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in printable(text).chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// A slightly generous estimate of the width of text in Helvetica or Arial, in the unit of `size`.
/// The viewer's fonts are unknown, so nothing can be measured.
pub(crate) fn width(text: &str, size: f64) -> f64 {
    text.chars().map(advance).sum::<f64>() * size
}

fn advance(character: char) -> f64 {
    match character {
        'i' | 'j' | 'l' | '\'' | '|' => 0.25,
        ' ' | 'f' | 't' | 'I' | '.' | ',' | ':' | ';' | '!' | '/' | '[' | ']' => 0.3,
        'r' | '(' | ')' | '-' | '"' => 0.35,
        'm' | 'w' | 'M' | '%' => 0.85,
        'W' | '@' | '…' | '→' => 1.0,
        'A'..='Z' | '&' => 0.72,
        ' '..='~' => 0.56,
        '\u{a0}'..='\u{10ff}' | '−' => 0.66,
        _ => 1.05,
    }
}

/// The text, cut short with an ellipsis if it is wider than `room`.
pub(crate) fn shorten(text: &str, size: f64, room: f64) -> String {
    match fitting_length(text, size, room) == text.len() {
        true => text.to_owned(),
        false => format!("{}…", text[..fitting_length(text, size, room - size)].trim_end()),
    }
}

/// Breaks text into one to `most_lines` lines: between clauses if it can, or else words.
pub(crate) fn wrap(text: &str, size: f64, room: f64, most_lines: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = text.trim();
    loop {
        let length = fitting_length(rest, size, room);
        if length == rest.len() || lines.len() + 1 >= most_lines {
            lines.push(shorten(rest, size, room));
            return lines;
        }
        let head = &rest[..length];
        let after = |mark: &str| head.rfind(mark).map(|index| index + 1);
        let between_arguments =
            after(", ").or_else(|| after("(")).filter(|&index| index > length / 2);
        let between_clauses = head.rfind(" and ").max(head.rfind(" or "));
        let end = between_arguments
            .or(between_clauses.filter(|&index| index > length / 2))
            .or_else(|| rest[length..].starts_with(' ').then_some(length))
            .or_else(|| after(" "))
            .or_else(|| head.rfind(['(', '_', '/', '-']).map(|index| index + 1))
            .unwrap_or(length);
        lines.push(rest[..end].trim_end().to_owned());
        rest = rest[end..].trim_start();
    }
}

/// The length in bytes of the longest start of `text` that fits, and at least one character.
fn fitting_length(text: &str, size: f64, room: f64) -> usize {
    let mut used = 0.0;
    let overflow = text.char_indices().find(|&(index, character)| {
        used += advance(character) * size;
        index > 0 && used > room + 1e-6
    });
    overflow.map_or(text.len(), |(index, _)| index)
}
