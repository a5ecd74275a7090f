//! The key under a picture's title.

use crate::svg::{Font, MARGIN, Marker, Paint, Rect, Svg};

/// A longer legend would crowd out the picture.
const MOST_ENTRIES: usize = 20;
const ROW_HEIGHT: f64 = 20.0;

/// A sample of how something is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Swatch {
    Line(Paint),
    Marker(Marker, Paint),
    /// A patch with this corner radius.
    Patch(f64, Paint),
}

/// Draws the distinct, named entries in rows, and moves `svg.top` below them.
pub(crate) fn draw<'a>(svg: &mut Svg, entries: impl IntoIterator<Item = (&'a str, Swatch)>) {
    let mut distinct = Vec::new();
    for entry in entries {
        if !entry.0.is_empty() && !distinct.contains(&entry) {
            distinct.push(entry);
        }
    }
    let more = format!("and {} more", distinct.len().saturating_sub(MOST_ENTRIES));
    let shown = distinct.iter().take(MOST_ENTRIES).map(|&(name, swatch)| (name, Some(swatch)));
    let mut x = MARGIN;
    for (name, swatch) in shown.chain((distinct.len() > MOST_ENTRIES).then_some((&*more, None))) {
        let indent = match swatch {
            Some(Swatch::Line(_)) => 28.0,
            Some(Swatch::Patch(..)) => 24.0,
            Some(Swatch::Marker(..)) => 16.0,
            None => 0.0,
        };
        let name = Font::SMALL.shorten(name, svg.width - 2.0 * MARGIN - indent);
        let width = indent + Font::SMALL.width(&name);
        if x > MARGIN && x + width > svg.width - MARGIN {
            (x, svg.top) = (MARGIN, svg.top + ROW_HEIGHT);
        }
        let y = svg.top + ROW_HEIGHT / 2.0;
        match swatch {
            Some(Swatch::Line(paint)) => svg.line(&[(x + 1.0, y), (x + 21.0, y)], paint),
            Some(Swatch::Marker(marker, paint)) => svg.marker(marker, (x + 5.0, y), 4.0, paint),
            Some(Swatch::Patch(radius, paint)) => {
                svg.rect(Rect::new(x, y - 5.5, 18.0, 11.0), radius, paint);
            }
            None => {}
        }
        svg.text((x + indent, y), &name, Font::SMALL);
        x += width + 16.0;
    }
    if !distinct.is_empty() {
        svg.top += ROW_HEIGHT + 4.0;
    }
}
