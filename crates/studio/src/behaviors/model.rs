//! A file as the page draws it.

use drillmaster_behavior::ast::File;
use drillmaster_behavior::{Diagnostic, Source, Span, Vocabulary, type_of};
use serde::Serialize;

use super::formula::Sort;
use super::head::Head;
use super::lines::{self, extent};
use super::outline::{Outline, Part};
use super::placing::note_words;

#[derive(Serialize)]
pub(super) struct Model<'a> {
    /// None while the text has a syntax error.
    items: Option<Vec<Described<'a>>>,
    problems: Vec<Problem>,
}

#[derive(Serialize)]
struct Described<'a> {
    head: &'a Head,
    /// The bytes from its head to its end, as the runtime counts them.
    bytes: [usize; 2],
    /// With its comments, in UTF-16 units, as the page counts them.
    range: [usize; 2],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks: Vec<(&'a str, Option<&'a str>)>,
    #[serde(skip_serializing_if = "String::is_empty")]
    note: String,
    /// What a feature or a fuzzy variable gives, unless it has an error.
    #[serde(skip_serializing_if = "Option::is_none")]
    gives: Option<Sort>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<Described<'a>>,
}

#[derive(Serialize)]
struct Problem {
    /// `error`, `warning` or `placeholder`.
    severity: &'static str,
    message: String,
    help: Option<String>,
    line: Option<usize>,
    byte: usize,
    range: [usize; 2],
}

/// For each character of several bytes, its end and how many more bytes than UTF-16 units lie
/// before that.
struct Offsets(Vec<(usize, usize)>);

impl Offsets {
    fn of(text: &str) -> Self {
        let wide = text.char_indices().filter(|(_, character)| !character.is_ascii());
        let ends = wide.scan(0, |excess, (start, character)| {
            *excess += character.len_utf8() - character.len_utf16();
            Some((start + character.len_utf8(), *excess))
        });
        Self(ends.collect())
    }

    fn range(&self, span: Span) -> [usize; 2] {
        [span.start, span.end].map(|byte| {
            let before = &self.0[..self.0.partition_point(|&(end, _)| end <= byte)];
            byte - before.last().map_or(0, |&(_, excess)| excess)
        })
    }
}

impl<'a> Model<'a> {
    pub(super) fn new(
        source: &Source,
        outline: Option<&'a Outline>,
        diagnostics: Vec<Diagnostic>,
        vocabulary: &Vocabulary,
    ) -> Self {
        let offsets = Offsets::of(source.text());
        let problem = |severity, Diagnostic { message, help, span, .. }| {
            let (line, range) = (source.line(span), offsets.range(span));
            Problem { severity, message, help, line, byte: span.start, range }
        };
        let found = diagnostics.into_iter().map(|diagnostic| {
            problem(if diagnostic.is_error() { "error" } else { "warning" }, diagnostic)
        });
        let open = source.file().placeholders().into_iter().filter(|it| it.returns.is_none());
        let open = open.map(|it| {
            problem(
                "placeholder",
                Diagnostic::warning(it.span, format!("still to fill in: {}", it.text)),
            )
        });
        let item = |part: &'a Part| Described {
            gives: gives(&part.head, source.file(), vocabulary),
            ..describe(part, source.text(), &offsets)
        };
        Self {
            items: outline.map(|outline| outline.root.children.iter().map(item).collect()),
            problems: found.chain(open).collect(),
        }
    }
}

fn describe<'a>(part: &'a Part, text: &str, offsets: &Offsets) -> Described<'a> {
    let note = lines::note(text, part.span).map_or("", |note| text[note.range()].trim_end());
    Described {
        head: &part.head,
        bytes: [part.heading.start, part.span.end],
        range: offsets.range(extent(text, part.span)),
        marks: part.marks.iter().map(|mark| (&*mark.name, mark.argument.as_deref())).collect(),
        note: lines::split(note).iter().map(|line| note_words(line)).collect::<Vec<_>>().join("\n"),
        gives: None,
        children: part.children.iter().map(|child| describe(child, text, offsets)).collect(),
    }
}

fn gives(head: &Head, file: &File, vocabulary: &Vocabulary) -> Option<Sort> {
    let (Head::Feature { name, .. } | Head::Fuzzy { name, .. }) = head else { return None };
    let feature = file.features().find(|feature| *feature.name == **name)?;
    let ty = type_of(&feature.value, None, &feature.parameters, file, vocabulary).ok()?;
    Some((&ty).into())
}
