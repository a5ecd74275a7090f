//! XML as a tree that keeps its order and comments, to read and to write.
//!
//! It is read as leniently as BehaviorTree.CPP does, whose users write `<` and `&&` in attributes.

use std::fmt::Write;

use drillmaster_behavior::limits;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::Fault;

const LARGEST: usize = 16 << 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Element {
    pub(crate) name: String,
    pub(crate) attributes: Vec<(String, String)>,
    pub(crate) text: String,
    pub(crate) children: Vec<Element>,
    /// Those that stand before it.
    pub(crate) comments: Vec<String>,
    pub(crate) line: usize,
}

impl Element {
    pub(crate) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    #[must_use]
    pub(crate) fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.attributes.push((key.to_owned(), value.to_string()));
        self
    }

    #[must_use]
    pub(crate) fn around(self, children: Vec<Self>) -> Self {
        Self { children, ..self }
    }

    /// The root. Entities of a document type are never expanded.
    pub(crate) fn parse(text: &str) -> Result<Self, Fault> {
        if text.len() > LARGEST {
            let message = format!("it is larger than {} MiB; split it", LARGEST >> 20);
            return Err(Fault { line: None, message });
        }
        let text = text.trim_start_matches('\u{feff}');
        let mut reader = quick_xml::Reader::from_str(text);
        let (mut open, mut comments, mut line) = (vec![Self::default()], Vec::new(), 1);
        loop {
            let start = reader.buffer_position() as usize;
            let broken = |cause: &dyn std::fmt::Display| {
                Fault::at(line, format!("the XML is broken: {cause}"))
            };
            let event = reader.read_event().map_err(|error| broken(&error))?;
            let raw = text.get(start..reader.buffer_position() as usize).unwrap_or_default();
            if let Event::Start(tag) | Event::Empty(tag) = &event {
                if open.len() > limits::NESTING {
                    return Err(Fault::at(
                        line,
                        format!("it nests more than {} deep; make it flatter", limits::NESTING),
                    ));
                }
                let element = Self::of_tag(tag).map_err(|cause| broken(&cause))?;
                open.push(Self { comments: std::mem::take(&mut comments), line, ..element });
            }
            let last = open.len() - 1;
            match event {
                Event::Empty(_) | Event::End(_) if last > 0 => {
                    let closed = open.remove(last);
                    open[last - 1].children.push(closed);
                }
                Event::Text(_) | Event::GeneralRef(_) => open[last].text += &unescaped(raw),
                Event::CData(_) => open[last].text += &raw["<![CDATA[".len()..raw.len() - 3],
                Event::Comment(_) => {
                    comments.push(raw.get(4..raw.len() - 3).unwrap_or("").to_owned())
                }
                Event::Eof if last > 0 => {
                    return Err(broken(&format!("it ends inside <{:.40}>", open[last].name)));
                }
                Event::Eof => {
                    let roots = <[Self; 1]>::try_from(open.remove(0).children);
                    return roots
                        .map(|[root]| root)
                        .map_err(|_| broken(&"it must have exactly one outermost element"));
                }
                _ => {}
            }
            line += raw.matches('\n').count();
        }
    }

    fn of_tag(tag: &BytesStart<'_>) -> Result<Self, String> {
        let mut element = Self::new(tag.name().0);
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|error| error.to_string())?;
            element.attributes.push((attribute.key.0.to_owned(), unescaped(&attribute.value)));
        }
        for name in element.attributes.iter().map(|(key, _)| key).chain([&element.name]) {
            if !is_name(name) {
                return Err(format!("`{:.40}` is no name", name.escape_debug().to_string()));
            }
        }
        Ok(element)
    }

    /// The element that has this [tag](Self::tag), if the text is one.
    pub(crate) fn from_tag(tag: &str) -> Option<Self> {
        let name_length = tag.find(' ').unwrap_or(tag.len());
        Self::of_tag(&BytesStart::from_content(tag, name_length)).ok()
    }

    /// Its name and attributes on one line, with single quotes, which `.drill` text need not escape.
    pub(crate) fn tag(&self) -> String {
        self.tag_quoted('\'')
    }

    fn tag_quoted(&self, quote: char) -> String {
        let mut tag = self.name.clone();
        for (key, value) in &self.attributes {
            _ = write!(tag, " {key}={quote}{}{quote}", escaped(value, quote));
        }
        tag
    }

    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }

    pub(crate) fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The trimmed text of the first child of this name, or else nothing.
    pub(crate) fn field(&self, name: &str) -> &str {
        self.all(name).next().map_or("", |child| child.text.trim())
    }

    /// All of it on one line, without comments.
    pub(crate) fn on_one_line(&self) -> String {
        let inside = self.children.iter().map(Self::on_one_line).collect::<String>();
        match escaped(self.text.trim(), '<') + &inside {
            inside if inside.is_empty() => format!("<{}/>", self.tag()),
            inside => format!("<{}>{inside}</{}>", self.tag(), self.name),
        }
    }

    pub(crate) fn write(&self, depth: usize, out: &mut String) {
        let indent = "  ".repeat(depth);
        for comment in &self.comments {
            // Two hyphens would end it.
            let comment =
                comment.replace("--", "- -").replace("--", "- -").replace(is_forbidden, "\u{fffd}");
            _ = writeln!(out, "{indent}<!-- {comment} -->");
        }
        _ = write!(out, "{indent}<{}", self.tag_quoted('"'));
        if !self.children.is_empty() {
            out.push_str(">\n");
            self.children.iter().for_each(|child| child.write(depth + 1, out));
            _ = writeln!(out, "{indent}</{}>", self.name);
        } else if self.text.trim().is_empty() {
            out.push_str("/>\n");
        } else {
            _ = writeln!(out, ">{}</{}>", escaped(self.text.trim(), '<'), self.name);
        }
    }
}

fn is_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name.chars().all(|it| it.is_alphanumeric() || "_-.:".contains(it))
}

/// XML has no way to hold these.
fn is_forbidden(character: char) -> bool {
    character < ' ' && !"\t\n\r".contains(character) || "\u{fffe}\u{ffff}".contains(character)
}

fn escaped(text: &str, quote: char) -> String {
    let mut out = String::new();
    for character in text.chars() {
        match character {
            '&' => out += "&amp;",
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '"' if quote == '"' => out += "&quot;",
            '\'' if quote == '\'' => out += "&apos;",
            '\t' | '\n' | '\r' => _ = write!(out, "&#{};", u32::from(character)),
            _ if is_forbidden(character) => out.push('\u{fffd}'),
            _ => out.push(character),
        }
    }
    out
}

/// An `&` that starts no known reference stands for itself.
pub(crate) fn unescaped(text: &str) -> String {
    let mut parts = text.split('&');
    let mut out = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let part = format!("&{part}");
        out += &unescape(&part).unwrap_or(part.as_str().into());
    }
    out
}
