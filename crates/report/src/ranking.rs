//! Ranked boxes, with arrows from better to worse.

use crate::palette::{ACCENT, FAINT, MUTED};
use crate::picture::{Drawing, NARROW_WIDTH, Picture};
use crate::svg::{Font, MARGIN, Paint, Path, Point, Rect, Svg};

const WIDTH: f64 = 290.0;
const HEIGHT: f64 = 48.0;
const GAP: f64 = 26.0;

/// Draws entries, each a name and a caption, from best to worst. Each edge is a pair of indices
/// into them; one that does not point down the list is left out.
pub fn draw_ranking(
    title: &str,
    entries: &[(String, String)],
    edges: &[(usize, usize)],
) -> Picture {
    Picture::new(title, draw(title, entries, edges), None)
}

fn draw(title: &str, entries: &[(String, String)], edges: &[(usize, usize)]) -> Drawing {
    let mut svg = Svg::new(title, NARROW_WIDTH);
    let top = svg.top + 8.0;
    let place =
        |index: usize| Rect::new(MARGIN, top + index as f64 * (HEIGHT + GAP), WIDTH, HEIGHT);
    let Some(last) = entries.len().checked_sub(1) else { return svg.finish_empty() };
    for (index, (name, caption)) in entries.iter().enumerate() {
        let (rect, room) = (place(index), WIDTH - 24.0);
        let paint = match index {
            0 => Paint::fill("#e5f1f9").outlined(ACCENT, 1.6),
            _ => Paint::fill("#f5f7f9").outlined(FAINT, 1.2),
        };
        svg.with_tooltip(&format!("{name}: {caption}"), |svg| {
            svg.rect(rect, 6.0, paint);
            let (left, font) = (rect.left + 12.0, Font::LABEL.bold());
            svg.text((left, rect.top + 15.0), &font.shorten(name, room), font);
            svg.text((left, rect.top + 34.0), &Font::SMALL.shorten(caption, room), Font::SMALL);
        });
    }
    let edges = edges.iter().filter(|&&(from, to)| from < to && to <= last);
    let longest = edges.clone().map(|(from, to)| to - from).max().unwrap_or(1).max(3);
    for &(from, to) in edges {
        let (start, end) = (place(from), place(to));
        let line: Vec<Point> = if to == from + 1 {
            vec![(start.center().0, start.bottom()), (end.center().0, end.top - 1.0)]
        } else {
            // Half an ellipse beside the boxes, wider the farther it goes.
            let bulge = (NARROW_WIDTH - 2.0 * MARGIN - WIDTH) * (to - from) as f64 / longest as f64;
            let (from_y, to_y) = (start.center().1 + 9.0, end.center().1 - 9.0);
            let on_arc = |step: u8| {
                let (sin, cos) = libm::sincos(std::f64::consts::PI * f64::from(step) / 40.0);
                (start.right() + 1.0 + bulge * sin, from_y + (to_y - from_y) * (1.0 - cos) / 2.0)
            };
            (0..=40).map(on_arc).collect()
        };
        svg.line(&line, Paint::stroke(MUTED, 1.4));
        let (x, y) = line[line.len() - 1];
        let head = match to == from + 1 {
            true => [(x, y), (x - 4.5, y - 9.0), (x + 4.5, y - 9.0)],
            false => [(x, y), (x + 9.0, y - 4.5), (x + 9.0, y + 4.5)],
        };
        svg.path(Path::default().ring(&head), Paint::fill(MUTED));
    }
    svg.finish(place(last).bottom())
}
