//! Lines, indentation and comments around a part. A line ends with LF, CRLF or a lone CR.
//!
//! A *snippet* is text that has no place yet: it has LF line ends and starts without indentation.

use drillmaster_behavior::{Span, token_spans};

const ENDS: [char; 2] = ['\n', '\r'];

pub(super) fn between(start: usize, end: usize) -> Span {
    Span { start, end }
}

pub(super) fn point(at: usize) -> Span {
    between(at, at)
}

pub(super) fn has_line_end(text: &str) -> bool {
    text.contains(ENDS)
}

pub(super) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind(ENDS).map_or(0, |end| end + 1)
}

pub(super) fn line_end(text: &str, at: usize) -> usize {
    text[at..].find(ENDS).map_or(text.len(), |end| at + end)
}

pub(super) fn next_line(text: &str, at: usize) -> usize {
    let end = line_end(text, at);
    text.len().min(end + if text[end..].starts_with("\r\n") { 2 } else { 1 })
}

/// The start of the line before the one that starts at `start`.
pub(super) fn previous_line(text: &str, start: usize) -> Option<usize> {
    let end = start.checked_sub(if text[..start].ends_with("\r\n") { 2 } else { 1 })?;
    Some(line_start(text, end))
}

/// The line end that the text uses first.
pub(super) fn newline(text: &str) -> &str {
    let end = &text[line_end(text, 0)..next_line(text, 0)];
    if end.is_empty() { "\n" } else { end }
}

/// That of the line that holds `at`.
pub(super) fn indentation(text: &str, at: usize) -> &str {
    let line = &text[line_start(text, at)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub(super) fn starts_line(text: &str, at: usize) -> bool {
    text[..at].trim_end_matches(is_space).chars().next_back().is_none_or(|it| ENDS.contains(&it))
}

/// Whether no more than a separator and a comment follow on the line.
pub(super) fn ends_line(text: &str, at: usize) -> bool {
    let rest = text[at..].trim_start_matches(|it| is_space(it) || it == ',' || it == ';');
    rest.is_empty() || rest.starts_with(ENDS) || is_comment(rest)
}

fn is_space(character: char) -> bool {
    character.is_whitespace() && !ENDS.contains(&character)
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}

/// The comment lines directly above a part that starts its line.
pub(super) fn note(text: &str, part: Span) -> Option<Span> {
    let end = starts_line(text, part.start).then(|| line_start(text, part.start))?;
    let above = std::iter::successors(previous_line(text, end), |&at| previous_line(text, at));
    let comments = above.take_while(|&at| is_comment(text[at..line_end(text, at)].trim_start()));
    Some(between(comments.last().unwrap_or(end), end))
}

/// The lines of a part that shares them with no other, with its comments and the last line end.
pub(super) fn own_lines(text: &str, part: Span) -> Option<Span> {
    let start = note(text, part).filter(|_| ends_line(text, part.end))?.start;
    Some(between(start, next_line(text, part.end)))
}

/// All that goes along when a part is moved, copied or deleted.
pub(super) fn extent(text: &str, part: Span) -> Span {
    own_lines(text, part).unwrap_or(part)
}

pub(super) fn split(text: &str) -> Vec<String> {
    text.replace("\r\n", "\n").split(ENDS).map(Into::into).collect()
}

/// Makes a snippet of text whose lines have this indentation.
pub(super) fn snippet(text: &str, indentation: &str) -> String {
    let lines = split(text);
    let bare = lines.iter().map(|line| line.strip_prefix(indentation).unwrap_or(line));
    bare.collect::<Vec<_>>().join("\n").trim_matches('\n').into()
}

/// The lines of a snippet for a place, without a line end after the last.
pub(super) fn indented(snippet: &str, indentation: &str, newline: &str) -> String {
    let line =
        |line: &str| if line.is_empty() { String::new() } else { [indentation, line].concat() };
    snippet.split('\n').map(line).collect::<Vec<_>>().join(newline)
}

/// Each comment, from its `#` or `//` on.
pub(super) fn comments(text: &str) -> Vec<&str> {
    let (mut comments, mut end) = (Vec::new(), 0);
    for token in token_spans(text).into_iter().chain([point(text.len())]) {
        let lines = text[end..token.start].split(ENDS);
        comments.extend(lines.filter_map(|line| Some(line[line.find(['#', '/'])?..].trim_end())));
        end = token.end;
    }
    comments
}
