//! The report: one HTML file that needs no network, and runs no script but a playback's.

use std::collections::BTreeSet;

use crate::number::is_quantity;
use crate::picture::{Drawing, FULL_WIDTH, Picture};
use crate::playback::{self, Playback};
use crate::sentences::Sentence;
use crate::text::escape;

const STYLE: &str = include_str!("page.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";
/// How far a drawing may shrink before another layout, or a scroll bar, is better.
const SMALLEST_SCALE: f64 = 0.74;
/// The width in pixels that decides between two layouts is rounded up to a multiple of this.
const BREAKPOINT_STEP: f64 = 20.0;
/// The most that a picture beside another gets, in pixels.
const COLUMN_WIDTH: f64 = FULL_WIDTH / 2.0;

/// What kind of news a notice brings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// The result can be relied on.
    Good,
    /// The reader should take care.
    Warning,
}

/// A report, written from top to bottom.
#[derive(Clone, Debug, Default)]
pub struct Page {
    title: String,
    subtitle: String,
    body: String,
    /// The id and the text of each heading that is not folded away.
    contents: Vec<(String, String)>,
    pictures: Vec<(String, String)>,
    /// The widths at which some picture changes its layout.
    breakpoints: BTreeSet<u32>,
    fold_depth: usize,
    has_playback: bool,
}

/// A finished report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rendered {
    /// The page, with all of its pictures inside it.
    pub html: String,
    /// Each picture again as a file: a safe, unique name that ends in `.svg`, and the contents.
    pub pictures: Vec<(String, String)>,
}

impl Page {
    /// An empty page.
    pub fn new(title: impl AsRef<str>) -> Self {
        Self { title: title.as_ref().to_owned(), ..Self::default() }
    }

    /// Sets the line under the title.
    #[must_use]
    pub fn subtitle(self, text: impl AsRef<str>) -> Self {
        Self { subtitle: text.as_ref().to_owned(), ..self }
    }

    /// Adds a message that must not be missed.
    pub fn notice(&mut self, tone: Tone, text: impl AsRef<str>) -> &mut Self {
        let (class, sign) = match tone {
            Tone::Good => ("good", "✓"),
            Tone::Warning => ("warning", "!"),
        };
        let sign = format!(r#"<b role="img" aria-label="{class}">{sign}</b>"#);
        self.push(&format!(r#"<div class="notice {class}">{sign}{}</div>"#, element("p", text)))
    }

    /// Adds a row of headline numbers, each a label and a value.
    pub fn figures(&mut self, figures: &[(impl AsRef<str>, impl AsRef<str>)]) -> &mut Self {
        let figures: String = (figures.iter())
            .map(|(label, value)| {
                format!("<div>{}{}</div>", element("dt", label), element("dd", value))
            })
            .collect();
        self.push(&format!("<dl>{figures}</dl>"))
    }

    /// Starts a section, which the table of contents lists unless it is folded away.
    pub fn heading(&mut self, text: impl AsRef<str>) -> &mut Self {
        let text = text.as_ref();
        if self.fold_depth > 0 {
            return self.push(&element("h3", text));
        }
        let id = unique_name(text, "section", |id| self.contents.iter().any(|taken| taken.0 == id));
        self.contents.push((id.clone(), text.to_owned()));
        self.push(&format!(r#"<h2 id="{id}">{}</h2>"#, escape(text)))
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.push(&element("p", text))
    }

    /// Adds a bulleted list.
    pub fn list(&mut self, items: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Self {
        let items: String = items.into_iter().map(|item| element("li", item)).collect();
        self.push(&format!("<ul>{items}</ul>"))
    }

    /// Starts a part of a section.
    pub fn subheading(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.push(&element("h3", text))
    }

    /// Adds an outline, as lists within lists.
    pub fn sentences(&mut self, sentences: &[Sentence]) -> &mut Self {
        let (mut html, mut open) = (String::new(), 0);
        for Sentence { depth, text } in sentences {
            html += &match *depth < open {
                true => format!("{}</li>", "</li></ul>".repeat(open - depth - 1)),
                false => "<ul>".to_owned(),
            };
            html += &format!("<li>{}", escape(text));
            open = open.min(*depth) + 1;
        }
        self.push(&(html + &"</li></ul>".repeat(open)))
    }

    /// Adds source text or a command, keeping its lines and indentation.
    pub fn code(&mut self, text: impl AsRef<str>) -> &mut Self {
        let line = |line: &str| line.split('\t').map(escape).collect::<Vec<_>>().join("\t");
        let lines: Vec<String> = text.as_ref().lines().map(line).collect();
        self.push(&format!("<pre><code>{}</code></pre>", lines.join("\n")))
    }

    /// Adds a table. Columns of numbers are aligned to the right.
    pub fn table(
        &mut self,
        headers: impl IntoIterator<Item = impl AsRef<str>>,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>,
    ) -> &mut Self {
        self.table_with_emphasis(headers, rows, None)
    }

    /// Adds a table in which the row with the given index, if any, stands out.
    pub fn table_with_emphasis(
        &mut self,
        headers: impl IntoIterator<Item = impl AsRef<str>>,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>,
        emphasized: Option<usize>,
    ) -> &mut Self {
        let rows: Vec<Vec<String>> = rows.into_iter().map(strings).collect();
        self.push(&table(&strings(headers), &rows, emphasized))
    }

    /// Adds a picture, and saves it under a file name made from `file_stem`.
    pub fn picture(&mut self, file_stem: impl AsRef<str>, picture: Picture) -> &mut Self {
        self.figure(file_stem.as_ref(), picture, FULL_WIDTH)
    }

    /// Adds pictures two abreast, or one under the other on a narrow screen.
    pub fn pictures(
        &mut self,
        pictures: impl IntoIterator<Item = (impl AsRef<str>, Picture)>,
    ) -> &mut Self {
        let pictures: Vec<_> = pictures.into_iter().collect();
        let (class, room) = if pictures.len() > 1 {
            (r#" class="abreast""#, COLUMN_WIDTH)
        } else {
            ("", FULL_WIDTH)
        };
        self.push(&format!("<div{class}>"));
        for (file_stem, picture) in pictures {
            self.figure(file_stem.as_ref(), picture, room);
        }
        self.push("</div>")
    }

    /// Adds a map that plays, and its timeline. A page has room for one; any more are left out.
    pub fn playback(&mut self, playback: &Playback<'_>) -> &mut Self {
        match std::mem::replace(&mut self.has_playback, true) {
            true => self,
            false => self.push(&playback.html()),
        }
    }

    /// Adds whatever `write` adds, hidden until the reader opens it.
    pub fn folded(&mut self, summary: impl AsRef<str>, write: impl FnOnce(&mut Self)) -> &mut Self {
        self.push(&format!("<details>{}", element("summary", summary)));
        self.fold_depth += 1;
        write(self);
        self.fold_depth -= 1;
        self.push("</details>")
    }

    /// Adds a link to a file, by its path from the page. No path can lead to another host.
    pub fn link(&mut self, text: impl AsRef<str>, relative_path: impl AsRef<str>) -> &mut Self {
        let encode = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-_.".contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        let path: String = relative_path.as_ref().bytes().map(encode).collect();
        self.push(&format!(
            r#"<p class="link"><a href="./{path}">{}</a></p>"#,
            escape(text.as_ref())
        ))
    }

    /// The page and its pictures.
    pub fn finish(&self) -> Rendered {
        let Self { body, .. } = self;
        let title = escape(&self.title);
        let subtitle =
            if self.subtitle.is_empty() { String::new() } else { element("p", &self.subtitle) };
        let links: String = (self.contents.iter())
            .map(|(id, text)| format!(r##"<a href="#{id}">{}</a>"##, escape(text)))
            .collect();
        let contents = match self.contents.len() {
            0 | 1 => String::new(),
            _ => format!(r#"<nav aria-label="Contents">{links}</nav>"#),
        };
        let layouts: String = (self.breakpoints.iter())
            .map(|width| {
                format!(
                    "@container (min-width: {width}px) {{ .from-{width} {{ display: block }} \
                     .from-{width} + div {{ display: none }} }}\n"
                )
            })
            .collect();
        let (scripts, player) = match self.has_playback {
            true => (playback::script_policy(), playback::STYLE),
            false => (String::new(), ""),
        };
        let html = format!(
            r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta http-equiv="Content-Security-Policy" content="{POLICY}{scripts}"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<link rel="icon" href="data:,"/>
<title>{title}</title>
<style>
{STYLE}{player}{layouts}</style>
</head>
<body>
<header><div class="brand">Drillmaster</div><h1>{title}</h1>{subtitle}</header>
{contents}
<main>
{body}</main>
</body>
</html>
"#
        );
        Rendered { html, pictures: self.pictures.clone() }
    }

    fn push(&mut self, html: &str) -> &mut Self {
        self.body.push_str(html);
        self.body.push('\n');
        self
    }

    /// Embeds the layouts of a picture that can come into use within `room` pixels.
    fn figure(&mut self, file_stem: &str, picture: Picture, room: f64) -> &mut Self {
        let Picture { full, narrow, .. } = picture;
        let needed = (full.width * SMALLEST_SCALE / BREAKPOINT_STEP).ceil() * BREAKPOINT_STEP;
        let layouts = match &narrow {
            None => layout(&full, "only"),
            Some(narrow) if needed > room => layout(narrow, "only"),
            Some(narrow) => {
                self.breakpoints.insert(needed as u32);
                layout(&full, &format!("full from-{needed}")) + &layout(narrow, "narrow")
            }
        };
        let is_taken =
            |stem: &str| self.pictures.iter().any(|it| it.0.strip_suffix(".svg") == Some(stem));
        let stem = unique_name(file_stem, "picture", is_taken);
        self.pictures.push((format!("{stem}.svg"), full.svg));
        self.push(&format!("<figure>{layouts}</figure>"))
    }
}

fn element(tag: &str, text: impl AsRef<str>) -> String {
    format!("<{tag}>{}</{tag}>", escape(text.as_ref()))
}

fn strings(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    cells.into_iter().map(|cell| cell.as_ref().to_owned()).collect()
}

fn layout(drawing: &Drawing, class: &str) -> String {
    let least = (drawing.width * SMALLEST_SCALE).floor();
    format!(r#"<div class="{class}" style="--least:{least}px">{}</div>"#, drawing.svg)
}

fn table(headers: &[String], rows: &[Vec<String>], emphasized: Option<usize>) -> String {
    let columns = rows.iter().map(Vec::len).fold(headers.len(), usize::max);
    let class_of = |column: usize| {
        let cells = || rows.iter().filter_map(|row| row.get(column));
        let filled = cells().filter(|cell| !matches!(cell.trim(), "" | "-" | "–")).count();
        let is_numeric = 2 * cells().filter(|cell| is_quantity(cell)).count() > filled;
        if is_numeric { r#" class="number""# } else { "" }
    };
    let classes: Vec<&str> = (0..columns).map(class_of).collect();
    let cells = |tag: &str, row: &[String]| -> String {
        let texts = row.iter().map(|text| escape(text)).chain(std::iter::repeat(String::new()));
        classes
            .iter()
            .zip(texts)
            .map(|(class, text)| format!("<{tag}{class}>{text}</{tag}>"))
            .collect()
    };
    let body: String = (rows.iter().enumerate())
        .map(|(index, row)| {
            let class = if emphasized == Some(index) { r#" class="emphasized""# } else { "" };
            format!("<tr{class}>{}</tr>\n", cells("td", row))
        })
        .collect();
    let head = cells("th", headers);
    format!(
        "<div class=\"table\"><table><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table></div>"
    )
}

/// A name that is safe as an id, and as a file name on any system, whatever its rules for case.
fn unique_name(text: &str, fallback: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let words =
        text.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
    let mut base = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    base.truncate(80);
    base.make_ascii_lowercase();
    let without_digit = base.strip_suffix(|last: char| last.is_ascii_digit());
    let is_windows_device = matches!(&*base, "con" | "prn" | "aux" | "nul")
        || matches!(without_digit, Some("com" | "lpt"));
    if base.is_empty() {
        base = fallback.to_owned();
    } else if is_windows_device {
        base = format!("{fallback}-{base}");
    }
    let (mut name, mut count) = (base.clone(), 1);
    while is_taken(&name) {
        count += 1;
        name = format!("{base}-{count}");
    }
    name
}
