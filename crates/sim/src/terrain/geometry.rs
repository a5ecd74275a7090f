//! Segments, boxes and polygons on the ground.

use drillmaster_world::Vec2;

/// `vector` turned a quarter counterclockwise.
pub(super) fn left_of(vector: Vec2) -> Vec2 {
    Vec2::new(-vector.y, vector.x)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Segment(pub Vec2, pub Vec2);

impl Segment {
    pub(super) fn vector(self) -> Vec2 {
        self.1 - self.0
    }

    pub(super) fn length(self) -> f64 {
        self.vector().length()
    }

    pub(super) fn at(self, share: f64) -> Vec2 {
        self.0.lerp(self.1, share)
    }

    /// The unit vector to its left.
    pub(super) fn normal(self) -> Vec2 {
        left_of(self.vector().direction().unwrap_or(Vec2::NORTH))
    }

    pub(super) fn nearest(self, point: Vec2) -> Vec2 {
        let along = (point - self.0).dot(self.vector());
        match self.vector().length_squared() {
            _ if along <= 0.0 => self.0,
            whole if along >= whole => self.1,
            whole => self.at(along / whole),
        }
    }

    pub(super) fn distance_squared(self, point: Vec2) -> f64 {
        (self.nearest(point) - point).length_squared()
    }

    /// The share of the way along this segment at which it meets `other`. A segment through a
    /// corner meets both of its sides, whatever the rounding.
    #[inline]
    pub(super) fn crossing(self, other: Self) -> Option<f64> {
        let (way, side) = (self.vector(), other.vector());
        if way.cross(other.0 - self.0) * way.cross(other.1 - self.0) > 0.0 {
            return None;
        }
        let share = (other.0 - self.0).cross(side) / way.cross(side);
        (0.0..=1.0).contains(&share).then_some(share)
    }

    /// Whether a circle that travels this segment is held up by `wall`. One that starts or ends
    /// nearer than its radius may pass as long as it gets no nearer in between.
    #[inline]
    pub(super) fn grazes(self, wall: Self, radius: f64) -> bool {
        if self.crossing(wall).is_some() {
            return true;
        }
        let between = self.distance_squared(wall.0).min(self.distance_squared(wall.1)) + 1e-9;
        between < radius * radius
            && between < wall.distance_squared(self.0)
            && between < wall.distance_squared(self.1)
    }

    /// The share of the way at which a circle first touches `wall`, and the unit vector away from it.
    pub(super) fn contact(self, wall: Self, radius: f64) -> Option<(f64, Vec2)> {
        let way = self.vector();
        let away = self.0 - wall.nearest(self.0);
        // Distance to a segment is convex, so a circle that is not closing in now never will.
        if away.dot(way) > -1e-12 {
            return None;
        }
        // Rounding leaves a circle that slides along a wall a hair to either side of touching.
        if away.length() <= radius + 1e-7 {
            return Some((0.0, away.direction()?));
        }
        let normal = wall.normal() * wall.normal().dot(away).signum();
        let face = Self(wall.0 + normal * radius, wall.1 + normal * radius);
        let on_face = self.crossing(face).map(|share| (share, normal));
        let on_ends = [wall.0, wall.1].map(|end| {
            let offset = self.0 - end;
            let (square, along) = (way.length_squared(), offset.dot(way));
            let room = along * along - square * (offset.length_squared() - radius * radius);
            let share = (-along - room.sqrt()) / square;
            (along < 0.0 && share <= 1.0)
                .then(|| (share.max(0.0), (self.at(share) - end) * (1.0 / radius)))
        });
        on_ends.into_iter().chain([on_face]).flatten().min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// A box with sides that run north and east.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bounds {
    pub low: Vec2,
    pub high: Vec2,
}

impl Bounds {
    pub(super) fn around(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        points.into_iter().map(|point| Self { low: point, high: point }).reduce(|a, b| Self {
            low: Vec2::new(a.low.x.min(b.low.x), a.low.y.min(b.low.y)),
            high: Vec2::new(a.high.x.max(b.high.x), a.high.y.max(b.high.y)),
        })
    }

    pub(super) fn grown(self, margin: f64) -> Self {
        let margin = Vec2::new(margin, margin);
        Self { low: self.low - margin, high: self.high + margin }
    }

    pub(super) fn size(self) -> Vec2 {
        self.high - self.low
    }

    /// The point of this box that is nearest to `point`.
    pub(super) fn clamp(self, point: Vec2) -> Vec2 {
        Vec2::new(point.x.clamp(self.low.x, self.high.x), point.y.clamp(self.low.y, self.high.y))
    }
}

/// The form of something on the ground.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Two or more points, joined in order.
    Line(Vec<Vec2>),
    /// An outline and then any holes, each of three or more points, with the last joined to the first.
    Polygon(Vec<Vec<Vec2>>),
}

impl Shape {
    /// The rectangle with these opposite corners.
    pub(crate) fn rectangle(a: Vec2, b: Vec2) -> Self {
        Self::Polygon(vec![vec![a, Vec2::new(b.x, a.y), b, Vec2::new(a.x, b.y)]])
    }

    /// A circle, as a polygon of 16 sides.
    pub(crate) fn circle(center: Vec2, radius: f64) -> Self {
        let corner = |index| center + Vec2::from_heading(f64::from(index) * 22.5) * radius;
        Self::Polygon(vec![(0..16).map(corner).collect()])
    }

    /// The strip of some width along a line.
    pub(super) fn strip(line: &[Vec2], width: f64) -> Self {
        let forth = line.windows(2).map(|pair| Segment(pair[0], pair[1]));
        let back = forth.clone().rev().map(|side| Segment(side.1, side.0));
        let shifted =
            |side: Segment| [side.0, side.1].map(|end| end + side.normal() * (width / 2.0));
        Self::Polygon(vec![forth.chain(back).flat_map(shifted).collect()])
    }

    /// The line, or each ring of the polygon.
    pub fn paths(&self) -> &[Vec<Vec2>] {
        match self {
            Self::Line(points) => std::slice::from_ref(points),
            Self::Polygon(rings) => rings,
        }
    }

    /// This shape without repeated points, unless too few are left.
    pub(super) fn tidied(mut self) -> Option<Self> {
        let is_same = |a: Vec2, b: Vec2| a.distance(b) < 1e-6;
        match &mut self {
            Self::Line(points) => {
                points.dedup_by(|a, b| is_same(*a, *b));
                (points.len() >= 2).then_some(self)
            }
            Self::Polygon(rings) => {
                for ring in rings.iter_mut() {
                    ring.dedup_by(|a, b| is_same(*a, *b));
                    if ring.len() > 1 && is_same(ring[0], ring[ring.len() - 1]) {
                        ring.pop();
                    }
                }
                let has_outline = rings.first()?.len() >= 3;
                rings.retain(|ring| ring.len() >= 3);
                has_outline.then_some(self)
            }
        }
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Vec2> {
        self.paths().iter().flatten().copied()
    }

    pub(super) fn sides(&self) -> impl Iterator<Item = Segment> {
        let is_open = matches!(self, Self::Line(_));
        self.paths().iter().flat_map(move |path| ring_sides(path).skip(usize::from(is_open)))
    }

    /// Each point between its two neighbors. The end of a line has the same neighbor twice.
    pub(super) fn corners(&self) -> impl Iterator<Item = [Vec2; 3]> {
        let is_open = matches!(self, Self::Line(_));
        self.paths().iter().flat_map(move |path| {
            let last = path.len() - 1;
            let (before_first, after_last) = if is_open { (1, last - 1) } else { (last, 0) };
            (0..=last).map(move |index| {
                let before = if index == 0 { before_first } else { index - 1 };
                let after = if index == last { after_last } else { index + 1 };
                [path[before], path[index], path[after]]
            })
        })
    }

    /// Whether a point lies inside. A line has no inside.
    pub fn contains(&self, point: Vec2) -> bool {
        let Self::Polygon(rings) = self else { return false };
        winds_around(&rings[0], point) && !rings[1..].iter().any(|hole| winds_around(hole, point))
    }
}

fn ring_sides(ring: &[Vec2]) -> impl Iterator<Item = Segment> {
    let before = ring.last().into_iter().chain(ring);
    before.zip(ring).map(|(&from, &to)| Segment(from, to))
}

/// Counting windings, not crossings, keeps solid the bends where a strip overlaps itself.
fn winds_around(ring: &[Vec2], point: Vec2) -> bool {
    let winding = |side: Segment| match (side.0.y <= point.y, side.1.y <= point.y) {
        (true, false) => i32::from(side.vector().cross(point - side.0) > 0.0),
        (false, true) => -i32::from(side.vector().cross(point - side.0) < 0.0),
        _ => 0,
    };
    ring_sides(ring).map(winding).sum::<i32>() != 0
}
