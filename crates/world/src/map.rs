//! Buildings, areas, lines and routes, as a file gives them.

use crate::{Coordinates, LocalFrame, Vec2};

/// A place is too far from a frame's origin to be laid in it.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error(
    "the place {lat:.5}, {lon:.5} lies more than {} km from the origin; use files of one area",
    LocalFrame::REACH / 1e3
)]
pub struct OutOfReach {
    /// Degrees north.
    pub lat: f64,
    /// Degrees east.
    pub lon: f64,
}

impl OutOfReach {
    pub(crate) fn project(frame: &LocalFrame, lat: f64, lon: f64) -> Result<Vec2, Self> {
        frame.try_project(lat, lon).ok_or(Self { lat, lon })
    }
}

/// Things on the ground.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Map {
    /// What the points are. Geographic ones have longitude as `x` and latitude as `y`.
    pub coordinates: Coordinates,
    /// In the order of the source.
    pub items: Vec<MapItem>,
}

/// One building, area, wall, route or spot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MapItem {
    /// Its name.
    pub name: Option<String>,
    /// What the source says it is, in lower case, such as `building`, `wall` or `route`.
    pub kind: Option<String>,
    /// Meters above the ground.
    pub height: Option<f64>,
    /// All that the source says of it.
    pub properties: serde_json::Map<String, serde_json::Value>,
    /// Its parts; never empty.
    pub shapes: Vec<Shape>,
}

/// A part of an item.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A spot.
    Point(Vec2),
    /// Two points or more.
    Line(Vec<Vec2>),
    /// Each ring has three corners or more, and does not repeat its first at the end.
    Polygon {
        /// Counterclockwise.
        outline: Vec<Vec2>,
        /// Clockwise.
        holes: Vec<Vec<Vec2>>,
    },
}

impl Shape {
    /// All of its points.
    pub fn points(&self) -> impl Iterator<Item = &Vec2> {
        let (first, rest): (&[Vec2], &[Vec<Vec2>]) = match self {
            Self::Point(point) => (std::slice::from_ref(point), &[]),
            Self::Line(points) => (points, &[]),
            Self::Polygon { outline, holes } => (outline, holes),
        };
        first.iter().chain(rest.iter().flatten())
    }

    fn points_mut(&mut self) -> impl Iterator<Item = &mut Vec2> {
        let (first, rest): (&mut [Vec2], &mut [Vec<Vec2>]) = match self {
            Self::Point(point) => (std::slice::from_mut(point), &mut []),
            Self::Line(points) => (points, &mut []),
            Self::Polygon { outline, holes } => (outline, holes),
        };
        first.iter_mut().chain(rest.iter_mut().flatten())
    }
}

impl Map {
    fn points(&self) -> impl Iterator<Item = &Vec2> {
        self.items.iter().flat_map(|item| &item.shapes).flat_map(Shape::points)
    }

    /// The southwest and northeast corners of all items, unless there are none.
    pub fn bounds(&self) -> Option<(Vec2, Vec2)> {
        self.points().map(|&point| (point, point)).reduce(|(low, high), (point, _)| {
            let low = Vec2::new(low.x.min(point.x), low.y.min(point.y));
            (low, Vec2::new(high.x.max(point.x), high.y.max(point.y)))
        })
    }

    /// The frame around the middle of a geographic map.
    pub fn frame(&self) -> Option<LocalFrame> {
        let (low, high) = self.bounds().filter(|_| self.coordinates == Coordinates::Geographic)?;
        // The bounds of a map across the 180th meridian have their middle on the far side.
        let lon = if high.x - low.x > 180.0 { high.x } else { low.x.midpoint(high.x) };
        Some(LocalFrame::at(low.y.midpoint(high.y), lon))
    }

    /// The map in a frame's meters. One that is in meters already stays as it is.
    pub fn localized(mut self, frame: &LocalFrame) -> Result<Self, OutOfReach> {
        let shapes = self.items.iter_mut().flat_map(|item| &mut item.shapes);
        localize(&mut self.coordinates, shapes.flat_map(Shape::points_mut), frame)?;
        Ok(self)
    }
}

/// A way to go, without times.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// What the points are. Geographic ones have longitude as `x` and latitude as `y`.
    pub coordinates: Coordinates,
    /// Never empty, and no two neighbors are equal.
    pub points: Vec<Vec2>,
    /// Empty, or meters up at each point, with NaN where that is not known.
    pub heights: Vec<f64>,
}

impl Route {
    /// The frame around the start of a geographic route.
    pub fn frame(&self) -> Option<LocalFrame> {
        let start = self.points.first().filter(|_| self.coordinates == Coordinates::Geographic)?;
        Some(LocalFrame::at(start.y, start.x))
    }

    /// The route in a frame's meters. One that is in meters already stays as it is.
    pub fn localized(mut self, frame: &LocalFrame) -> Result<Self, OutOfReach> {
        localize(&mut self.coordinates, self.points.iter_mut(), frame)?;
        Ok(self)
    }
}

fn localize<'a>(
    coordinates: &mut Coordinates,
    points: impl Iterator<Item = &'a mut Vec2>,
    frame: &LocalFrame,
) -> Result<(), OutOfReach> {
    if std::mem::replace(coordinates, Coordinates::Meters) == Coordinates::Geographic {
        for point in points {
            *point = OutOfReach::project(frame, point.y, point.x)?;
        }
    }
    Ok(())
}
