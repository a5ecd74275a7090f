//! Tracks and terrain from above.

use drillmaster_world::{Recording, Vec2};

use crate::axis::{bounded, extent, round_step, tick_label};
use crate::legend::{self, Swatch};
use crate::palette::{Colors, FAINT, GRID, INK, MUTED, PAPER};
use crate::picture::{Drawing, Picture};
use crate::svg::{Font, MARGIN, Marker, Paint, Path, Point, Rect, Svg};
use crate::thin;

/// Room between the frame and what it shows.
const INSET: f64 = 20.0;
/// The least extent that a map shows, in meters.
const SMALLEST: f64 = 1.0;

/// What a shape on a map stands for. Later kinds are drawn on top of earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ShapeKind {
    /// Ground that slows movement.
    Slow,
    /// Ground that cannot be crossed.
    Impassable,
    /// Ground that protects or conceals.
    Cover,
    /// Mined ground.
    Minefield,
    /// A way over impassable ground.
    Bridge,
    /// A building's footprint.
    Building,
    /// A wall, as an open line.
    Wall,
    /// A named area.
    Area,
    /// A route, as an open line.
    Route,
}

impl ShapeKind {
    /// Outlines differ as well as colors, for print and for color-blind readers.
    pub(crate) fn look(self) -> (&'static str, Paint) {
        let patch = |fill, edge| Paint::fill(fill).outlined(edge, 1.0);
        match self {
            Self::Slow => ("slow ground", patch("#f5edd6", "#b9a56b").dashed("1 3")),
            Self::Impassable => ("impassable", patch("#c9dfee", "#8fb6d1")),
            Self::Cover => ("cover", patch("#d7eadb", "#7fae8b").dashed("6 3")),
            Self::Minefield => ("minefield", patch("#f9ded3", "#b8431a").dashed("7 3 1 3")),
            Self::Bridge => ("bridge", patch("#f3efe8", "#6b5b45")),
            Self::Building => ("building", patch("#d3d8de", "#98a2ad")),
            Self::Wall => ("wall", Paint::stroke("#46515d", 3.0)),
            Self::Area => ("area", Paint::stroke("#7a68a6", 1.3).dashed("8 4")),
            Self::Route => ("route", Paint::stroke(MUTED, 1.8).dashed("0.1 5")),
        }
    }

    fn is_line(self) -> bool {
        matches!(self, Self::Wall | Self::Route)
    }
}

/// A map in meters: north up, one scale in both directions, and large enough for all that is on it.
///
/// Tracks with the same name share a color, and an empty name stays out of the legend.
/// A point that is not finite is left out, and breaks a track.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Map {
    title: String,
    colors: Colors,
    tracks: Vec<Track>,
    shapes: Vec<Shape>,
}

#[derive(Clone, Debug)]
struct Track {
    name: String,
    paint: Paint,
    points: Vec<Vec2>,
}

#[derive(Clone, Debug)]
struct Shape {
    kind: ShapeKind,
    rings: Vec<Vec<Vec2>>,
    label: String,
}

impl Map {
    /// An empty map.
    pub fn new(title: impl AsRef<str>) -> Self {
        Self { title: title.as_ref().to_owned(), ..Self::default() }
    }

    /// Gives what is named for a side of the recording the color that it has in a playback.
    pub fn colored_by_side(self, recording: &Recording) -> Self {
        Self { colors: Colors::of_sides(recording), ..self }
    }

    /// Adds a solid track, with marks where it starts and ends.
    pub fn track(mut self, name: impl AsRef<str>, points: impl IntoIterator<Item = Vec2>) -> Self {
        let paint = Paint::stroke(self.colors.of(name.as_ref()), 2.0);
        self.with(name.as_ref(), paint, points)
    }

    /// Adds a dashed track, which lets one below it show through.
    pub fn dashed_track(
        mut self,
        name: impl AsRef<str>,
        points: impl IntoIterator<Item = Vec2>,
    ) -> Self {
        let paint = Paint::stroke(self.colors.of(name.as_ref()), 2.0).dashed("5 6");
        self.with(name.as_ref(), paint, points)
    }

    /// Adds a gray track behind the others, for context.
    pub fn faint_track(
        self,
        name: impl AsRef<str>,
        points: impl IntoIterator<Item = Vec2>,
    ) -> Self {
        self.with(name.as_ref(), Paint::stroke(FAINT, 1.3), points)
    }

    /// Adds a piece of terrain: an outline and then its holes, or the lines of a wall or a route.
    /// The label may be empty, and is written only where there is room.
    pub fn shape(
        mut self,
        kind: ShapeKind,
        rings: impl IntoIterator<Item = impl AsRef<[Vec2]>>,
        label: impl AsRef<str>,
    ) -> Self {
        let finite = |ring: &[Vec2]| ring.iter().copied().filter(is_finite).collect();
        let rings = rings.into_iter().map(|ring| finite(ring.as_ref())).collect();
        self.shapes.push(Shape { kind, rings, label: label.as_ref().to_owned() });
        self
    }

    /// Draws the map.
    pub fn draw(&self) -> Picture {
        Picture::responsive(&self.title, |width| self.draw_at(width))
    }

    fn with(mut self, name: &str, paint: Paint, points: impl IntoIterator<Item = Vec2>) -> Self {
        let points = points.into_iter().collect();
        self.tracks.push(Track { name: name.to_owned(), paint, points });
        self
    }

    fn draw_at(&self, width: f64) -> Drawing {
        let mut svg = Svg::new(&self.title, width);
        let mut shapes: Vec<&Shape> = self.shapes.iter().collect();
        shapes.sort_by_key(|shape| shape.kind);
        let points = || {
            let terrain = self.shapes.iter().flat_map(|shape| shape.rings.iter().flatten());
            let tracks = self.tracks.iter().flat_map(|track| &track.points);
            tracks.chain(terrain).copied().filter(is_finite)
        };
        let (Some(east), Some(north)) =
            (extent(points().map(|at| at.x)), extent(points().map(|at| at.y)))
        else {
            return svg.finish_empty();
        };
        self.draw_legend(&mut svg, &shapes);
        let view = View::new(&svg, east, north);
        svg.rect(view.frame, 4.0, Paint::fill("#fafbfc").outlined(GRID, 1.0));
        let labels: Vec<_> = shapes.iter().filter_map(|it| view.draw_shape(&mut svg, it)).collect();
        view.draw_tracks(&mut svg, &self.tracks);
        draw_labels(&mut svg, &labels);
        view.draw_scale_and_north(&mut svg);
        svg.finish(view.frame.bottom() + 22.0)
    }

    fn draw_legend(&self, svg: &mut Svg, shapes: &[&Shape]) {
        let ends = end_marks(MUTED).into_iter().filter(|_| !self.tracks.is_empty());
        let ends = ends.map(|(name, marker, paint)| (name, Swatch::Marker(marker, paint)));
        let tracks = self.tracks.iter().map(|track| (&*track.name, Swatch::Line(track.paint)));
        legend::draw(svg, tracks.chain(ends));
        let terrain = shapes.iter().map(|Shape { kind, .. }| {
            let (name, paint) = kind.look();
            (name, if kind.is_line() { Swatch::Line(paint) } else { Swatch::Patch(1.0, paint) })
        });
        legend::draw(svg, terrain);
    }
}

fn is_finite(point: &Vec2) -> bool {
    point.x.is_finite() && point.y.is_finite()
}

fn end_marks(color: &'static str) -> [(&'static str, Marker, Paint); 2] {
    [
        ("start", Marker::Circle, Paint::fill(PAPER).outlined(color, 1.8)),
        ("end", Marker::Square, Paint::fill(color).outlined(PAPER, 0.8)),
    ]
}

/// Writes the labels that do not collide, those of the topmost shapes first.
fn draw_labels(svg: &mut Svg, labels: &[(String, Point)]) {
    let font = Font::new(11.5, INK).centered().with_halo();
    let mut taken: Vec<Rect> = Vec::new();
    for (label, (x, y)) in labels.iter().rev() {
        let half = font.width(label) / 2.0 + 4.0;
        let x = x.max(MARGIN + half).min(svg.width - MARGIN - half);
        let place = Rect::around((x, *y), 2.0 * half, 16.0);
        if !taken.iter().any(|other| other.overlaps(place)) {
            svg.text(place.center(), label, font);
            taken.push(place);
        }
    }
}

/// The ground, placed in a drawing.
struct View {
    frame: Rect,
    center: Vec2,
    pixels_per_meter: f64,
}

impl View {
    fn new(svg: &Svg, east: (f64, f64), north: (f64, f64)) -> Self {
        let width = svg.width - 2.0 * MARGIN;
        let tallest = (0.3 * svg.width + 260.0).round();
        let [across, up] = [east, north].map(|(low, high)| (high - low).max(SMALLEST));
        let pixels_per_meter = ((width - 2.0 * INSET) / across).min((tallest - 2.0 * INSET) / up);
        let height = ((north.1 - north.0) * pixels_per_meter + 2.0 * INSET).max(160.0).round();
        Self {
            frame: Rect::new(MARGIN, svg.top + 4.0, width, height),
            center: Vec2::new((east.0 + east.1) / 2.0, (north.0 + north.1) / 2.0),
            pixels_per_meter,
        }
    }

    fn place(&self, point: &Vec2) -> Point {
        if !is_finite(point) {
            return (f64::NAN, f64::NAN);
        }
        let offset = Vec2::new(bounded(point.x), bounded(point.y)) - self.center;
        let (x, y) = self.frame.center();
        (x + offset.x * self.pixels_per_meter, y - offset.y * self.pixels_per_meter)
    }

    fn runs(&self, points: &[Vec2]) -> Vec<Vec<Point>> {
        thin::track(points.iter().map(|point| self.place(point)))
    }

    /// Returns the shape's label and its place, if it should be written.
    fn draw_shape(&self, svg: &mut Svg, shape: &Shape) -> Option<(String, Point)> {
        let rings: Vec<_> = shape.rings.iter().flat_map(|ring| self.runs(ring)).collect();
        let add = if shape.kind.is_line() { Path::line } else { Path::ring };
        let path = rings.iter().fold(Path::default(), |path, ring| add(path, ring));
        let (_, paint) = shape.kind.look();
        if shape.label.is_empty() {
            svg.area(path, paint);
            return None;
        }
        svg.with_tooltip(&shape.label, |svg| svg.area(path, paint));
        let outline = rings.first()?;
        let label = Font::SMALL.shorten(&shape.label, 160.0);
        if shape.kind.is_line() {
            let (from, to) = (outline[(outline.len() - 1) / 2], outline[outline.len() / 2]);
            return Some((label, ((from.0 + to.0) / 2.0, (from.1 + to.1) / 2.0 - 10.0)));
        }
        let (left, right) = extent(outline.iter().map(|point| point.0))?;
        let (top, bottom) = extent(outline.iter().map(|point| point.1))?;
        // A town has too many buildings to name the small ones.
        let has_room =
            shape.kind != ShapeKind::Building || Font::SMALL.width(&label) < right - left;
        has_room.then_some((label, ((left + right) / 2.0, (top + bottom) / 2.0)))
    }

    fn draw_tracks(&self, svg: &mut Svg, tracks: &[Track]) {
        let mut tracks: Vec<_> = tracks.iter().map(|it| (it, self.runs(&it.points))).collect();
        tracks.sort_by_key(|(track, _)| track.paint.stroke != FAINT);
        for (track, runs) in &tracks {
            let path = runs.iter().fold(Path::default(), |path, run| path.line(run));
            svg.with_tooltip(&track.name, |svg| svg.path(path, track.paint));
        }
        for (track, runs) in &tracks {
            let ends = [runs.iter().flatten().next(), runs.iter().flatten().next_back()];
            for (&at, (_, marker, paint)) in
                ends.into_iter().flatten().zip(end_marks(track.paint.stroke))
            {
                svg.marker(marker, at, 4.5, paint);
            }
        }
    }

    /// These stand below the frame, where they cannot hide anything.
    fn draw_scale_and_north(&self, svg: &mut Svg) {
        let (left, right, y) =
            (self.frame.left + 1.0, self.frame.right(), self.frame.bottom() + 16.0);
        let meters = round_step(self.frame.width / 10.0 / self.pixels_per_meter);
        let end = left + meters * self.pixels_per_meter;
        let bar = [(left, y - 3.0), (left, y + 3.0), (end, y + 3.0), (end, y - 3.0)];
        svg.line(&bar, Paint::stroke(MUTED, 1.3));
        let (length, unit) = if meters >= 1000.0 { (meters / 1000.0, "km") } else { (meters, "m") };
        svg.text((end + 8.0, y), &format!("{} {unit}", tick_label(length, length)), Font::SMALL);
        let x = right - 6.0;
        let arrow = [(x, y - 7.0), (x + 5.0, y + 6.0), (x, y + 3.0), (x - 5.0, y + 6.0)];
        svg.path(Path::default().ring(&arrow), Paint::fill(MUTED));
        svg.text((x - 9.0, y), "N", Font::SMALL.right_aligned());
    }
}
