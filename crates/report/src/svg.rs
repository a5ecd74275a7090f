//! The one SVG writer.
//!
//! It uses no ids, classes or style sheets, so any number of drawings can share a page, and any
//! viewer shows them alike. Positions are pixels from the top left.

use std::fmt;

use crate::palette::{INK, MUTED, PAPER};
use crate::picture::Drawing;
use crate::text::{self, escape};

/// A position in pixels.
pub(crate) type Point = (f64, f64);

/// The blank border of every drawing.
pub(crate) const MARGIN: f64 = 14.0;
/// Room for the heading of a behavior with twenty parameters, in a narrow picture.
const MOST_TITLE_LINES: usize = 12;

const FONTS: &str = "Helvetica, Arial, 'Liberation Sans', sans-serif";

/// A length to a tenth of a pixel.
struct Px(f64);

impl fmt::Display for Px {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero removes the sign of a negative zero.
        write!(formatter, "{}", (self.0 * 10.0).round() / 10.0 + 0.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub(crate) fn new(left: f64, top: f64, width: f64, height: f64) -> Self {
        Self { left, top, width, height }
    }

    pub(crate) fn around((x, y): Point, width: f64, height: f64) -> Self {
        Self::new(x - width / 2.0, y - height / 2.0, width, height)
    }

    pub(crate) fn right(self) -> f64 {
        self.left + self.width
    }

    pub(crate) fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub(crate) fn center(self) -> Point {
        (self.left + self.width / 2.0, self.top + self.height / 2.0)
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.left < other.right()
            && other.left < self.right()
            && self.top < other.bottom()
            && other.top < self.bottom()
    }
}

/// How a shape is filled and outlined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Paint {
    pub fill: &'static str,
    pub stroke: &'static str,
    pub width: f64,
    pub dashes: Option<&'static str>,
    opacity: Option<f64>,
}

impl Paint {
    pub(crate) const fn fill(fill: &'static str) -> Self {
        Self { fill, stroke: "none", width: 0.0, dashes: None, opacity: None }
    }

    pub(crate) const fn stroke(color: &'static str, width: f64) -> Self {
        Self::fill("none").outlined(color, width)
    }

    pub(crate) const fn outlined(self, stroke: &'static str, width: f64) -> Self {
        Self { stroke, width, ..self }
    }

    pub(crate) const fn dashed(self, dashes: &'static str) -> Self {
        Self { dashes: Some(dashes), ..self }
    }

    pub(crate) const fn translucent(self, opacity: f64) -> Self {
        Self { opacity: Some(opacity), ..self }
    }
}

impl fmt::Display for Paint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, r#"fill="{}""#, self.fill)?;
        if self.width > 0.0 {
            write!(formatter, r#" stroke="{}" stroke-width="{}""#, self.stroke, self.width)?;
        }
        if let Some(dashes) = self.dashes {
            write!(formatter, r#" stroke-dasharray="{dashes}""#)?;
        }
        self.opacity.map_or(Ok(()), |opacity| write!(formatter, r#" opacity="{opacity}""#))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Font {
    pub size: f64,
    color: &'static str,
    anchor: &'static str,
    is_bold: bool,
    has_halo: bool,
}

impl Font {
    pub(crate) const TITLE: Self = Self::new(15.0, INK).bold();
    pub(crate) const LABEL: Self = Self::new(13.0, INK);
    pub(crate) const SMALL: Self = Self::new(12.0, MUTED);

    pub(crate) const fn new(size: f64, color: &'static str) -> Self {
        Self { size, color, anchor: "start", is_bold: false, has_halo: false }
    }

    pub(crate) const fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }

    pub(crate) const fn centered(self) -> Self {
        Self { anchor: "middle", ..self }
    }

    pub(crate) const fn right_aligned(self) -> Self {
        Self { anchor: "end", ..self }
    }

    /// With a pale edge, which keeps text legible on top of lines.
    pub(crate) const fn with_halo(self) -> Self {
        Self { has_halo: true, ..self }
    }

    pub(crate) fn width(self, text: &str) -> f64 {
        text::width(text, self.effective_size())
    }

    pub(crate) fn widest(self, lines: &[String]) -> f64 {
        lines.iter().map(|line| self.width(line)).fold(0.0, f64::max)
    }

    pub(crate) fn shorten(self, text: &str, room: f64) -> String {
        text::shorten(text, self.effective_size(), room)
    }

    pub(crate) fn wrap(self, text: &str, room: f64, most_lines: usize) -> Vec<String> {
        text::wrap(text, self.effective_size(), room, most_lines)
    }

    fn effective_size(self) -> f64 {
        self.size * if self.is_bold { 1.08 } else { 1.0 }
    }
}

/// The mark for a single point. Shapes tell series apart where color cannot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Marker {
    Circle,
    Diamond,
    Square,
    Triangle,
}

/// The geometry of a `<path>`.
#[derive(Default)]
pub(crate) struct Path(String);

impl Path {
    /// Adds connected segments. A lone point shows as a dot.
    pub(crate) fn line(mut self, points: &[Point]) -> Self {
        for (index, &(x, y)) in points.iter().enumerate() {
            self.0 += &format!("{}{},{}", if index == 0 { 'M' } else { ' ' }, Px(x), Px(y));
        }
        if points.len() == 1 {
            self.0 += "h.1";
        }
        self
    }

    pub(crate) fn ring(self, points: &[Point]) -> Self {
        let mut path = self.line(points);
        if !points.is_empty() {
            path.0.push('z');
        }
        path
    }

    pub(crate) fn marker(mut self, marker: Marker, (x, y): Point, radius: f64) -> Self {
        let corners = |offsets: &[Point]| -> Vec<Point> {
            offsets.iter().map(|(dx, dy)| (x + dx * radius, y + dy * radius)).collect()
        };
        match marker {
            Marker::Circle => {
                let (r, across) = (Px(radius), Px(2.0 * radius));
                let arc = format!("a{r},{r} 0 1 0 ");
                self.0 += &format!("M{},{}{arc}{across},0{arc}-{across},0z", Px(x - radius), Px(y));
                self
            }
            Marker::Diamond => {
                self.ring(&corners(&[(0.0, -1.3), (-1.3, 0.0), (0.0, 1.3), (1.3, 0.0)]))
            }
            Marker::Square => {
                self.ring(&corners(&[(-0.9, -0.9), (-0.9, 0.9), (0.9, 0.9), (0.9, -0.9)]))
            }
            Marker::Triangle => self.ring(&corners(&[(0.0, -1.3), (-1.2, 0.9), (1.2, 0.9)])),
        }
    }
}

/// A drawing under way. Its height is settled last.
pub(crate) struct Svg {
    title: String,
    body: String,
    pub width: f64,
    /// Where the heading, made of the title and any legend, ends.
    pub top: f64,
}

impl Svg {
    /// Starts a drawing with its title.
    pub(crate) fn new(title: &str, width: f64) -> Self {
        let mut svg = Self { title: escape(title), body: String::new(), width, top: MARGIN };
        if !title.trim().is_empty() {
            for line in Font::TITLE.wrap(title, width - 2.0 * MARGIN, MOST_TITLE_LINES) {
                svg.text((MARGIN, svg.top + 9.0), &line, Font::TITLE);
                svg.top += 20.0;
            }
            svg.top += 4.0;
        }
        svg
    }

    /// Writes one line, vertically centered on `y`.
    pub(crate) fn text(&mut self, (x, y): Point, text: &str, font: Font) {
        if text.is_empty() {
            return;
        }
        let (x, y, size) = (Px(x), Px(y + 0.35 * font.size), font.size);
        self.body += &format!(r#"<text x="{x}" y="{y}" font-size="{size}" fill="{}""#, font.color);
        if font.anchor != "start" {
            self.body += &format!(r#" text-anchor="{}""#, font.anchor);
        }
        if font.is_bold {
            self.body += r#" font-weight="bold""#;
        }
        if font.has_halo {
            self.body += &format!(r#" stroke="{PAPER}" stroke-width="3.5" paint-order="stroke""#);
        }
        self.body += &format!(">{}</text>\n", escape(text));
    }

    pub(crate) fn rect(&mut self, rect: Rect, radius: f64, paint: Paint) {
        let [x, y, width, height, radius] =
            [rect.left, rect.top, rect.width, rect.height, radius].map(Px);
        self.body += &format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"{radius}\" {paint}/>\n"
        );
    }

    pub(crate) fn path(&mut self, path: Path, paint: Paint) {
        if !path.0.is_empty() {
            self.body += &format!("<path d=\"{}\" {paint}/>\n", path.0);
        }
    }

    /// Like [`path`](Self::path), but a ring inside another is a hole, whichever way it runs.
    pub(crate) fn area(&mut self, path: Path, paint: Paint) {
        if !path.0.is_empty() {
            self.body += &format!("<path d=\"{}\" fill-rule=\"evenodd\" {paint}/>\n", path.0);
        }
    }

    pub(crate) fn line(&mut self, points: &[Point], paint: Paint) {
        self.path(Path::default().line(points), paint);
    }

    pub(crate) fn marker(&mut self, marker: Marker, at: Point, radius: f64, paint: Paint) {
        self.path(Path::default().marker(marker, at, radius), paint);
    }

    /// Groups shapes under a text that shows when the pointer rests on them.
    pub(crate) fn with_tooltip(&mut self, tooltip: &str, draw: impl FnOnce(&mut Self)) {
        self.body += &format!("<g><title>{}</title>\n", escape(tooltip));
        draw(self);
        self.body += "</g>\n";
    }

    /// Ends a drawing that has no data by saying so.
    pub(crate) fn finish_empty(mut self) -> Drawing {
        let panel = Rect::new(MARGIN, self.top + 4.0, self.width - 2.0 * MARGIN, 80.0);
        self.rect(panel, 4.0, Paint::fill("#f5f7f9"));
        self.text(panel.center(), "No data", Font::SMALL.centered());
        self.finish(panel.bottom())
    }

    /// Ends a drawing whose content reaches down to `bottom`.
    pub(crate) fn finish(self, bottom: f64) -> Drawing {
        let Self { title, body, .. } = self;
        let (width, height) = (self.width.ceil(), (bottom + MARGIN).ceil());
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" font-family=\"{FONTS}\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\">\n<title>{title}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"{PAPER}\"/>\n{body}</svg>\n"
        );
        Drawing { svg, width, height }
    }
}

/// One drawing of several, each under the last.
pub(crate) fn stack<'a>(title: &str, drawings: impl Iterator<Item = &'a Drawing>) -> Drawing {
    let mut svg = Svg { title: escape(title), body: String::new(), width: 2.0 * MARGIN, top: 0.0 };
    for drawing in drawings {
        svg.body += &format!("<g transform=\"translate(0 {})\">\n{}</g>\n", svg.top, drawing.svg);
        svg.width = svg.width.max(drawing.width);
        svg.top += drawing.height;
    }
    let bottom = svg.top;
    svg.finish(bottom)
}
