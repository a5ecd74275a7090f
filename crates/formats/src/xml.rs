//! XML as a small tree, with namespaces dropped and lines kept for messages.

use std::borrow::Cow;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::error::{Result, quoted};
use crate::source::Source;

const DEEPEST: usize = 100;

#[derive(Default)]
pub(crate) struct Element<'a> {
    pub(crate) name: &'a str,
    pub(crate) line: usize,
    /// The start tag, between its angle brackets.
    tag: &'a str,
    text: String,
    children: Vec<Element<'a>>,
}

impl<'a> Element<'a> {
    /// The root. Entities of a document type are never expanded, and nothing is fetched.
    pub(crate) fn parse(source: &'a Source) -> Result<Self> {
        let text = source.text.as_str();
        let mut reader = quick_xml::Reader::from_str(text);
        let mut open = vec![Element::default()];
        let mut line = 1;
        loop {
            let start = reader.buffer_position() as usize;
            let broken = move |cause: String| {
                source.error(format!("the XML is broken: {cause}; export it again")).at(line)
            };
            let event = reader.read_event().map_err(|error| broken(error.to_string()))?;
            let raw = text.get(start..reader.buffer_position() as usize).unwrap_or_default();
            let depth = open.len();
            if matches!(event, Event::Start(_) | Event::Empty(_)) {
                let tag = raw.trim_start_matches('<').trim_end_matches(['>', '/']);
                let name = tag.split_whitespace().next().unwrap_or_default();
                let name = name.rsplit(':').next().unwrap_or_default();
                open.push(Element { name, line, tag, ..Element::default() });
            }
            match event {
                Event::Start(_) if depth > DEEPEST => {
                    return Err(broken(format!("it nests more than {DEEPEST} deep")));
                }
                Event::Empty(_) | Event::End(_) if open.len() > 1 => {
                    let closed = open.pop().unwrap_or_default();
                    open.last_mut().expect("the document stays open").children.push(closed);
                }
                Event::Text(_) if open[depth - 1].text.is_empty() && raw.trim().is_empty() => {}
                Event::Text(_) | Event::GeneralRef(_) => {
                    open[depth - 1].text += &unescape(raw).unwrap_or(Cow::Borrowed(raw));
                }
                Event::CData(_) => open[depth - 1].text += &raw["<![CDATA[".len()..raw.len() - 3],
                Event::Eof if depth > 1 => {
                    return Err(broken(format!("it ends inside {}", quoted(open[depth - 1].name))));
                }
                Event::Eof => {
                    let roots = <[Element; 1]>::try_from(open.remove(0).children);
                    let [root] = roots.map_err(|_| broken("it must have one root".to_owned()))?;
                    return Ok(root);
                }
                _ => {}
            }
            line += raw.bytes().filter(|&byte| byte == b'\n').count();
        }
    }

    pub(crate) fn children(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name.eq_ignore_ascii_case(name))
    }

    /// The first element with this name at any depth below.
    pub(crate) fn find(&self, name: &str) -> Option<&Self> {
        self.children(name).next().or_else(|| self.children.iter().find_map(|it| it.find(name)))
    }

    /// The text of the first element with this name at any depth below, unless it is blank.
    pub(crate) fn text_of(&self, name: &str) -> Option<&str> {
        Some(self.find(name)?.text.trim()).filter(|text| !text.is_empty())
    }

    /// The number in the first element with this name at any depth below, unless it is blank.
    pub(crate) fn number_of(&self, name: &str, source: &Source) -> Result<Option<f64>> {
        let line = self.find(name).map_or(self.line, |element| element.line);
        self.text_of(name).map(|text| source.number(text, name, line)).transpose()
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<String> {
        let name_length = self.tag.find(char::is_whitespace)?;
        let tag = BytesStart::from_content(self.tag, name_length);
        let attribute = tag.try_get_attribute(name).ok()??;
        Some(attribute.value.into_owned())
    }
}
