//! Puts parts into the text and takes them out, in the layout of their surroundings.

use drillmaster_behavior::Span;

use super::head::Head;
use super::lines::*;
use super::outline::{Edited, Outline, Part, Splice};

/// Braces on one line are opened up when the line would grow past this.
const LINE_LENGTH: usize = 100;

impl Outline {
    /// One level of indentation, as the file has it.
    pub(super) fn step(&self) -> &str {
        let inner = self.root.children.iter().flat_map(|item| &item.children);
        let starts = inner.map(|part| part.span.start).filter(|&at| starts_line(self.text(), at));
        starts.map(|at| indentation(self.text(), at)).find(|it| !it.is_empty()).unwrap_or("  ")
    }

    pub(super) fn snippet_of(&self, part: &Part) -> String {
        let text = self.text();
        snippet(&text[extent(text, part.span).range()], indentation(text, part.span.start))
    }

    fn one_line_braces(&self, part: &Part) -> Option<Span> {
        part.braces.filter(|braces| !has_line_end(&self.text()[braces.range()]))
    }

    /// Gives each child a line, if the part's braces are on one. So too for the braces around it.
    pub(super) fn opened(&self, path: &[usize]) -> Edited<Self> {
        let (Some(_), [parent @ .., _]) = (self.one_line_braces(self.part(path)?), path) else {
            return Ok(self.clone());
        };
        let outline = self.opened(parent)?;
        let (text, part) = (outline.text(), outline.part(path)?);
        let Some(braces) = part.braces else { return Ok(outline) };
        let line = [newline(text), indentation(text, part.span.start)].concat();
        let ends = [braces.start + 1].into_iter().chain(part.children.iter().map(|it| it.span.end));
        let starts = part.children.iter().map(|child| (child.span.start, outline.step()));
        let splices = ends.zip(starts.chain([(braces.end - 1, "")])).map(|(end, (start, step))| {
            (between(end, start), [text[end..start].trim(), &line, step].concat())
        });
        outline.spliced(splices.collect())
    }

    /// Puts a snippet before the child at `index`, or after the last.
    pub(super) fn with_snippet(&self, parent: &[usize], index: usize, new: &str) -> Edited<Self> {
        let (text, holder) = (self.text(), self.part(parent)?);
        if index > holder.children.len() {
            return Err("that place is no longer in the file".into());
        }
        let before = index.checked_sub(1).map(|index| holder.children[index].span);
        let after = holder.children.get(index).map(|child| child.span);
        let braces = match (&holder.head, holder.braces) {
            (Head::File, _) => return self.spliced(vec![self.item_splice(after, new)]),
            (Head::Value { .. }, None) => {
                let braced = self.spliced(vec![(point(holder.span.end), " {}".into())])?;
                return braced.with_snippet(parent, index, new);
            }
            (Head::Model { .. }, _) | (_, None) => return Err("nothing can go inside that".into()),
            (_, Some(braces)) => braces,
        };
        if self.one_line_braces(holder).is_none() {
            return self.spliced(vec![self.line_splice(holder, braces, [before, after], new)]);
        }
        let length = line_end(text, braces.start) - line_start(text, braces.start) + new.len();
        let fits = !has_line_end(new) && comments(new).is_empty() && length < LINE_LENGTH;
        let holds_values = matches!(holder.head, Head::Descriptor { .. } | Head::Value { .. });
        let splice = match (before, after) {
            (_, Some(after)) if fits => (point(after.start), format!("{new}  ")),
            (Some(before), None) if fits => (point(before.end), format!("  {new}")),
            (None, None) if fits && holds_values => (braces, format!("{{ {new} }}")),
            _ => return self.opened(parent)?.with_snippet(parent, index, new),
        };
        self.spliced(vec![splice])
    }

    /// An item stands between blank lines.
    fn item_splice(&self, after: Option<Span>, new: &str) -> Splice {
        let (text, newline) = (self.text(), newline(self.text()));
        let new = indented(new, "", newline);
        let Some(after) = after else {
            let ends = [newline.repeat(2), newline.into()];
            let missing = ends.iter().position(|end| text.ends_with(end)).unwrap_or(2);
            return (point(text.len()), [&newline.repeat(missing), &new, newline].concat());
        };
        match note(text, after) {
            Some(note) => (point(note.start), [&new, newline, newline].concat()),
            None => (point(after.start), [newline, &new, newline].concat()),
        }
    }

    fn line_splice(&self, holder: &Part, braces: Span, at: [Option<Span>; 2], new: &str) -> Splice {
        let (text, newline) = (self.text(), newline(self.text()));
        let model = holder.children.iter().find(|child| starts_line(text, child.span.start));
        let indent = match model {
            Some(child) => indentation(text, child.span.start).into(),
            None => [indentation(text, holder.span.start), self.step()].concat(),
        };
        let new = indented(new, &indent, newline);
        let [before, after] = at;
        let below = before.filter(|it| ends_line(text, it.end)).map(|it| next_line(text, it.end));
        let above = match after {
            Some(after) => note(text, after).map(|note| note.start),
            None => starts_line(text, braces.end - 1).then(|| line_start(text, braces.end - 1)),
        };
        match below.or(above) {
            Some(line) => (point(line), new + newline),
            None => {
                let at = after.map_or(braces.end - 1, |after| after.start);
                (point(at), [newline, &new, newline, &indent].concat())
            }
        }
    }

    /// Takes out a part with its own comments.
    pub(super) fn without(&self, path: &[usize]) -> Edited<Self> {
        let [parent @ .., _] = path else { return Err("the file itself must stay".into()) };
        let (text, span, holder) = (self.text(), self.part(path)?.span, self.part(parent)?);
        let is_blank = |line: usize| text[line..line_end(text, line)].trim().is_empty();
        let gone = match (own_lines(text, span), self.one_line_braces(holder)) {
            (_, Some(braces)) if holder.children.len() == 1 => match holder.head {
                Head::Value { .. } if !has_line_end(&text[holder.span.range()]) => {
                    between(holder.heading.end, braces.end)
                }
                _ => between(braces.start + 1, braces.end - 1),
            },
            // Two blank lines would meet, or one would end the file.
            (Some(lines), _) => match previous_line(text, lines.start) {
                Some(above) if is_blank(above) && is_blank(lines.end) => between(above, lines.end),
                _ => lines,
            },
            (None, _) => {
                let rest = text[span.end..].trim_start_matches([' ', '\t', ',', ';']);
                let is_last = ends_line(text, span.end) || rest.starts_with('}');
                match is_last && !starts_line(text, span.start) {
                    true => between(text[..span.start].trim_end().len(), span.end),
                    false => between(span.start, text.len() - rest.len()),
                }
            }
        };
        self.spliced(vec![(gone, String::new())])
    }

    /// Puts a part inside a new one.
    pub(super) fn wrapped(&self, path: &[usize], head: &Head) -> Edited<Self> {
        let (text, part) = (self.text(), self.part(path)?);
        let Some(lines) = own_lines(text, part.span) else {
            let (start, end) = (point(part.span.start), point(part.span.end));
            return self.spliced(vec![(start, format!("{head} {{ ")), (end, " }".into())]);
        };
        let inner = indented(&self.snippet_of(part), self.step(), "\n");
        let new = format!("{head} {{\n{inner}\n}}");
        let new = indented(&new, indentation(text, part.span.start), newline(text));
        self.spliced(vec![(lines, new + newline(text))])
    }

    /// Puts a part's children, and all its comments, in its place.
    pub(super) fn unwrapped(&self, path: &[usize]) -> Edited<Self> {
        let (text, part) = (self.text(), self.part(path)?);
        let (Some(braces), Some(first)) = (part.braces, part.children.first()) else {
            return Err("there is nothing inside it to keep".into());
        };
        let inner = &text[braces.start + 1..braces.end - 1];
        let inner = snippet(inner, indentation(text, first.span.start));
        let mut lines = comments(&text[part.span.start..braces.start]);
        lines.push(inner.trim());
        let indent = indentation(text, part.span.start);
        let mut new = indented(&lines.join("\n"), indent, newline(text)).trim_start().to_owned();
        if !comments(&new[line_start(&new, new.len())..]).is_empty() {
            new += newline(text);
            new += indent;
        }
        self.spliced(vec![(part.span, new)])
    }

    /// Replaces the comment lines above a part.
    pub(super) fn noted(&self, path: &[usize], words: &str) -> Edited<Self> {
        let [parent @ .., _] = path else { return Err("a note belongs to a part".into()) };
        let outline = self.opened(parent)?;
        let (text, span) = (outline.text(), outline.part(path)?.span);
        let (indent, newline) = (indentation(text, span.start), newline(text));
        let old = note(text, span);
        let written = old.map_or(Vec::new(), |old| split(&text[old.range()]));
        let line = |words: &String| match written.iter().find(|it| note_words(it) == words) {
            Some(same) if !same.is_empty() => [same, newline].concat(),
            _ => format!("{indent}# {words}").trim_end().to_owned() + newline,
        };
        let lines = if words.trim().is_empty() { Vec::new() } else { split(words.trim_end()) };
        let new: String = lines.iter().map(line).collect();
        outline.spliced(vec![match old {
            Some(old) => (old, new),
            None => (point(span.start), [newline, &new, indent].concat()),
        }])
    }
}

/// A comment line without its sign.
pub(super) fn note_words(line: &str) -> &str {
    let line = line.trim();
    let words = line.strip_prefix('#').or(line.strip_prefix("//")).unwrap_or(line);
    words.strip_prefix(' ').unwrap_or(words)
}
