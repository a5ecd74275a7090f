//! Horizontal bars, for comparing a few named values.

use crate::axis::{bounded, extent};
use crate::number::number;
use crate::palette::{ACCENT, FAINT, MUTED};
use crate::picture::{Drawing, Picture};
use crate::svg::{Font, MARGIN, Paint, Rect, Svg};

const LINE_HEIGHT: f64 = 15.0;

/// Named values as bars from zero, in the order given, each with its number.
#[derive(Clone, Debug)]
#[must_use]
pub struct Bars {
    title: String,
    value_label: String,
    bars: Vec<Bar>,
}

#[derive(Clone, Debug)]
struct Bar {
    name: String,
    value: f64,
    is_emphasized: bool,
}

impl Bar {
    fn font(&self) -> Font {
        if self.is_emphasized { Font::LABEL.bold() } else { Font::LABEL }
    }
}

impl Bars {
    /// No bars yet. The label should name the unit of the values.
    pub fn new(title: impl AsRef<str>, value_label: impl AsRef<str>) -> Self {
        let (title, value_label) = (title.as_ref().to_owned(), value_label.as_ref().to_owned());
        Self { title, value_label, bars: Vec::new() }
    }

    /// Adds a bar. A value that is not finite is written, but not drawn.
    pub fn bar(mut self, name: impl AsRef<str>, value: f64) -> Self {
        self.bars.push(Bar { name: name.as_ref().to_owned(), value, is_emphasized: false });
        self
    }

    /// Adds a bar that stands out from the others.
    pub fn emphasized(mut self, name: impl AsRef<str>, value: f64) -> Self {
        self.bars.push(Bar { name: name.as_ref().to_owned(), value, is_emphasized: true });
        self
    }

    /// Draws the bars.
    pub fn draw(&self) -> Picture {
        Picture::responsive(&self.title, |width| self.draw_at(width))
    }

    fn draw_at(&self, width: f64) -> Drawing {
        let mut svg = Svg::new(&self.title, width);
        if self.bars.is_empty() {
            return svg.finish_empty();
        }
        let label = Font::SMALL.shorten(&self.value_label, width - 2.0 * MARGIN);
        svg.text((MARGIN, svg.top + 8.0), &label, Font::SMALL);

        let widest = |of: fn(&Bar) -> f64| self.bars.iter().map(of).fold(0.0, f64::max);
        let name_room = widest(|bar| bar.font().width(&bar.name)).min(0.36 * width);
        let left = MARGIN + name_room + 10.0;
        let room = width - MARGIN - left - widest(|bar| bar.font().width(&number(bar.value))) - 8.0;
        let (low, high) =
            extent(self.bars.iter().map(|bar| bar.value).chain([0.0])).unwrap_or_default();
        let x = |value: f64| match value.is_finite() && high > low {
            true => left + (bounded(value) - low) / (high - low) * room,
            false if high > low => left - low / (high - low) * room,
            false => left,
        };

        let top = svg.top + 24.0;
        let mut bottom = top;
        for bar in &self.bars {
            let lines = bar.font().wrap(&bar.name, name_room, 3);
            let text_height = lines.len() as f64 * LINE_HEIGHT;
            let middle = bottom + text_height / 2.0 + 7.0;
            let (from, to) = (x(bar.value).min(x(0.0)), x(bar.value).max(x(0.0)));
            svg.with_tooltip(&bar.name, |svg| {
                for (index, line) in lines.iter().enumerate() {
                    let y = middle - text_height / 2.0 + (index as f64 + 0.5) * LINE_HEIGHT;
                    svg.text((left - 10.0, y), line, bar.font().right_aligned());
                }
                let paint = Paint::fill(if bar.is_emphasized { ACCENT } else { FAINT });
                svg.rect(Rect::new(from, middle - 9.0, to - from, 18.0), 1.5, paint);
                svg.text((to + 6.0, middle), &number(bar.value), bar.font());
            });
            bottom += text_height + 14.0;
        }
        svg.line(&[(x(0.0), top), (x(0.0), bottom)], Paint::stroke(MUTED, 1.0));
        svg.finish(bottom)
    }
}
