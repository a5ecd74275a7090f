//! Lines and dots against two axes.

use drillmaster_world::Recording;

use crate::axis::{Axis, extent};
use crate::legend::{self, Swatch};
use crate::palette::{Colors, FAINT, GRID, INK, MUTED, PAPER};
use crate::picture::{Drawing, Picture};
use crate::svg::{Font, MARGIN, Marker, Paint, Path, Point, Rect, Svg};
use crate::thin;

const BAND: Paint = Paint::fill("#fbefd5");
const LEVEL_DASHES: [&str; 3] = ["1 4", "8 5", "10 4 1 4"];
const MARKERS: [Marker; 4] = [Marker::Circle, Marker::Diamond, Marker::Square, Marker::Triangle];
/// Room between the data and the sides of the plot, so that no marker hangs over.
const INSET: f64 = 8.0;

/// A chart of series against two axes.
///
/// Series with the same name share a color, and an empty name stays out of the legend.
/// A point that is not finite is left out, and breaks a line.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Chart {
    title: String,
    x_label: String,
    y_label: String,
    has_log_y: bool,
    has_whole_x: bool,
    colors: Colors,
    series: Vec<Series>,
    highlights: Vec<(String, Point)>,
    bands: Vec<(f64, f64)>,
    levels: Vec<(String, f64)>,
}

#[derive(Clone, Debug)]
struct Series {
    name: String,
    paint: Paint,
    /// Dots have one, and lines do not.
    marker: Option<Marker>,
    points: Vec<Point>,
}

impl Chart {
    /// An empty chart. The labels should name their units.
    pub fn new(title: impl AsRef<str>, x_label: impl AsRef<str>, y_label: impl AsRef<str>) -> Self {
        Self {
            title: title.as_ref().to_owned(),
            x_label: x_label.as_ref().to_owned(),
            y_label: y_label.as_ref().to_owned(),
            ..Self::default()
        }
    }

    /// Makes the vertical axis logarithmic. Zero and less get a place of their own at the bottom.
    pub fn log_y(self) -> Self {
        Self { has_log_y: true, ..self }
    }

    /// Puts the horizontal ticks on whole numbers only.
    pub fn whole_x(self) -> Self {
        Self { has_whole_x: true, ..self }
    }

    /// Gives what is named for a side of the recording the color that it has in a playback.
    pub fn colored_by_side(self, recording: &Recording) -> Self {
        Self { colors: Colors::of_sides(recording), ..self }
    }

    /// Adds a solid line.
    pub fn line(mut self, name: impl AsRef<str>, points: impl IntoIterator<Item = Point>) -> Self {
        let paint = Paint::stroke(self.colors.of(name.as_ref()), 1.8);
        self.with(name.as_ref(), paint, None, points)
    }

    /// Adds a dashed line.
    pub fn dashed(
        mut self,
        name: impl AsRef<str>,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        let paint = Paint::stroke(self.colors.of(name.as_ref()), 1.8).dashed("5 5");
        self.with(name.as_ref(), paint, None, points)
    }

    /// Adds a line that holds each value until the next.
    pub fn steps(self, name: impl AsRef<str>, points: impl IntoIterator<Item = Point>) -> Self {
        let mut held = None;
        let corners = points.into_iter().flat_map(|(x, y)| {
            let corner = held.replace(y).map(|held| (x, held));
            corner.into_iter().chain([(x, y)])
        });
        self.line(name, corners)
    }

    /// Adds unconnected points.
    pub fn dots(mut self, name: impl AsRef<str>, points: impl IntoIterator<Item = Point>) -> Self {
        let paint = Paint::fill(self.colors.of(name.as_ref())).translucent(0.85);
        let earlier = self.series.iter().filter(|series| series.marker.is_some());
        let index = earlier.take_while(|series| series.name != name.as_ref()).count();
        self.with(name.as_ref(), paint, Some(MARKERS[index % MARKERS.len()]), points)
    }

    /// Rings and labels one point.
    pub fn highlight(mut self, label: impl AsRef<str>, point: Point) -> Self {
        self.highlights.push((label.as_ref().to_owned(), point));
        self
    }

    /// Shades a stretch of the horizontal axis, as far as the data reaches.
    pub fn band(mut self, from_x: f64, to_x: f64) -> Self {
        if !from_x.is_nan() && !to_x.is_nan() {
            self.bands.push((from_x.min(to_x).max(f64::MIN), from_x.max(to_x).min(f64::MAX)));
        }
        self
    }

    /// Adds a horizontal line to compare with, such as a baseline.
    pub fn level(mut self, name: impl AsRef<str>, y: f64) -> Self {
        if y.is_finite() {
            self.levels.push((name.as_ref().to_owned(), y));
        }
        self
    }

    /// Draws the chart.
    pub fn draw(&self) -> Picture {
        Picture::responsive(&self.title, |width| self.draw_at(width))
    }

    fn with(
        mut self,
        name: &str,
        paint: Paint,
        marker: Option<Marker>,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        let points = points.into_iter().collect();
        self.series.push(Series { name: name.to_owned(), paint, marker, points });
        self
    }

    fn points(&self) -> impl Iterator<Item = Point> {
        let series = self.series.iter().flat_map(|series| series.points.iter().copied());
        let highlights = self.highlights.iter().map(|&(_, point)| point);
        series.chain(highlights).filter(|(x, y)| x.is_finite() && y.is_finite())
    }

    fn y_axis(&self) -> Option<Axis> {
        let values =
            || self.points().map(|(_, y)| y).chain(self.levels.iter().map(|level| level.1));
        let (low, high) = extent(values())?;
        if self.has_log_y
            && let Some(positive) = extent(values().filter(|&y| y > 0.0))
        {
            let floor = (low <= 0.0).then_some(if low < 0.0 { "≤ 0" } else { "0" });
            return Some(Axis::logarithmic(positive, floor));
        }
        // Starting at zero keeps proportions honest, where it costs little room.
        Some(Axis::rounded((if low > 0.0 && low < high / 3.0 { 0.0 } else { low }, high), 6.0))
    }

    fn draw_at(&self, width: f64) -> Drawing {
        let mut svg = Svg::new(&self.title, width);
        let (Some(x_range), Some(y)) = (extent(self.points().map(|(x, _)| x)), self.y_axis())
        else {
            return svg.finish_empty();
        };
        // Dots on a line of the same name need no entry of their own.
        let has_line = |name| self.series.iter().any(|it| it.marker.is_none() && &it.name == name);
        let series = self.series.iter().filter(|it| it.marker.is_none() || !has_line(&it.name));
        let series = series.map(|Series { name, paint, marker, .. }| {
            (name.as_str(), marker.map_or(Swatch::Line(*paint), |it| Swatch::Marker(it, *paint)))
        });
        let levels = self.levels.iter().enumerate();
        let levels = levels.map(|(index, (name, _))| (&**name, Swatch::Line(level_paint(index))));
        legend::draw(&mut svg, series.chain(levels));

        let scale =
            if self.has_log_y && self.points().any(|(_, y)| y > 0.0) { ", log scale" } else { "" };
        let y_label =
            Font::SMALL.shorten(&format!("{}{scale}", self.y_label), width - 2.0 * MARGIN);
        svg.text((MARGIN, svg.top + 10.0), y_label.trim_start_matches(", "), Font::SMALL);
        let left = MARGIN + widest_label(&y) + 8.0;
        let height = (0.2 * width + 110.0).round();
        let area = Rect::new(left, svg.top + 32.0, width - MARGIN - left, height);
        let roomy = Axis::linear(x_range, 10.0, self.has_whole_x);
        let intervals = area.width / (widest_label(&roomy) + 20.0).max(48.0);
        let x = Axis::linear(x_range, intervals.clamp(2.5, 12.0), self.has_whole_x);
        let plot = Plot { area, x, y };

        plot.draw_bands(&mut svg, &self.bands, x_range);
        plot.draw_axes(&mut svg);
        for (index, &(_, value)) in self.levels.iter().enumerate() {
            plot.draw_rule(&mut svg, value, level_paint(index));
        }
        let drawn: Vec<Point> =
            self.series.iter().flat_map(|series| plot.draw_series(&mut svg, series)).collect();
        plot.draw_highlights(&mut svg, &self.highlights, &drawn);
        let x_label = Font::SMALL.shorten(&self.x_label, area.width);
        svg.text((area.center().0, area.bottom() + 36.0), &x_label, Font::SMALL.centered());
        svg.finish(area.bottom() + 40.0)
    }
}

fn level_paint(index: usize) -> Paint {
    Paint::stroke(MUTED, 1.4).dashed(LEVEL_DASHES[index % LEVEL_DASHES.len()])
}

fn widest_label(axis: &Axis) -> f64 {
    axis.ticks.iter().map(|(_, label)| Font::SMALL.width(label)).fold(0.0, f64::max)
}

/// The axes, placed in a drawing.
struct Plot {
    area: Rect,
    x: Axis,
    y: Axis,
}

impl Plot {
    fn x(&self, value: f64) -> f64 {
        self.area.left + INSET + self.x.share(value) * (self.area.width - 2.0 * INSET)
    }

    fn y(&self, value: f64) -> f64 {
        self.area.bottom() - self.y.share(value) * self.area.height
    }

    fn draw_rule(&self, svg: &mut Svg, value: f64, paint: Paint) {
        svg.line(&[(self.area.left, self.y(value)), (self.area.right(), self.y(value))], paint);
    }

    fn draw_axes(&self, svg: &mut Svg) {
        let (left, bottom) = (self.area.left, self.area.bottom());
        for (value, label) in &self.y.ticks {
            self.draw_rule(svg, *value, Paint::stroke(GRID, 1.0));
            svg.text((left - 8.0, self.y(*value)), label, Font::SMALL.right_aligned());
        }
        svg.line(&[(left, bottom), (self.area.right(), bottom)], Paint::stroke(FAINT, 1.0));
        for (value, label) in &self.x.ticks {
            let (x, half) = (self.x(*value), Font::SMALL.width(label) / 2.0 + 2.0);
            svg.line(&[(x, bottom), (x, bottom + 4.0)], Paint::stroke(FAINT, 1.0));
            let x = x.max(half).min(svg.width - half);
            svg.text((x, bottom + 16.0), label, Font::SMALL.centered());
        }
    }

    fn draw_bands(&self, svg: &mut Svg, bands: &[(f64, f64)], (low, high): (f64, f64)) {
        let visible = bands.iter().filter(|&&(from, to)| to >= low && from <= high);
        // Even an instant gets a visible width.
        let mut spans: Vec<_> =
            visible.map(|&(from, to)| (self.x(from), self.x(to).max(self.x(from) + 1.5))).collect();
        spans.sort_by(|a, b| a.0.total_cmp(&b.0));
        spans.dedup_by(|next, span| {
            let touches = next.0 <= span.1;
            if touches {
                span.1 = span.1.max(next.1);
            }
            touches
        });
        for (from, to) in spans {
            svg.rect(Rect::new(from, self.area.top, to - from, self.area.height), 0.0, BAND);
        }
    }

    /// Returns the points that were drawn.
    fn draw_series(&self, svg: &mut Svg, series: &Series) -> Vec<Point> {
        let points = series.points.iter().map(|&(x, y)| (self.x(x), self.y(y)));
        if let Some(marker) = series.marker {
            let dots = thin::dots(points);
            let radius = if dots.len() > 300 { 2.0 } else { 3.5 };
            let path =
                dots.iter().fold(Path::default(), |path, &at| path.marker(marker, at, radius));
            svg.path(path, series.paint);
            return dots;
        }
        let runs = thin::series(points);
        let mut paint = series.paint;
        // A line that turns in most columns of pixels would be a smear at full width.
        if runs.iter().map(Vec::len).sum::<usize>() as f64 > self.area.width {
            paint.width = 1.1;
        }
        svg.path(runs.iter().fold(Path::default(), |path, run| path.line(run)), paint);
        if let [run] = &runs[..]
            && let [only] = run[..]
        {
            svg.marker(Marker::Circle, only, 3.0, Paint::fill(paint.stroke));
        }
        runs.concat()
    }

    /// Puts each label on the side of its point where it hides the least.
    fn draw_highlights(&self, svg: &mut Svg, highlights: &[(String, Point)], drawn: &[Point]) {
        let font = Font::new(12.0, INK).bold().centered().with_halo();
        let mut taken: Vec<Rect> = Vec::new();
        for (label, (x, y)) in highlights {
            let (x, y) = (self.x(*x), self.y(*y));
            if !(x.is_finite() && y.is_finite()) {
                continue;
            }
            svg.marker(Marker::Circle, (x, y), 7.5, Paint::stroke(PAPER, 4.0));
            svg.marker(Marker::Circle, (x, y), 7.5, Paint::stroke(INK, 1.6));
            let label = font.shorten(label, self.area.width * 0.6);
            let width = font.width(&label);
            let beside = |(right, down): Point| {
                let center = (x + right * (width / 2.0 + 8.0)).min(self.area.right() - width / 2.0);
                let center = center.max(self.area.left + width / 2.0);
                Rect::around((center, y + down * 17.0), width, 14.0)
            };
            let hidden = |place: &Rect| {
                let points = drawn.iter().filter(|&&at| place.overlaps(Rect::around(at, 8.0, 8.0)));
                let is_bad = place.bottom() > self.area.bottom()
                    || taken.iter().any(|other| place.overlaps(*other));
                (is_bad, points.count())
            };
            let sides = [(1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, 1.0)];
            if let Some(place) = sides.map(beside).into_iter().min_by_key(hidden) {
                svg.text(place.center(), &label, font);
                taken.push(place);
            }
        }
    }
}
