//! Routes and areas.

use std::sync::Arc;

use drillmaster_behavior::Dimension;
use drillmaster_world::{Polyline, Vec2};

use super::document::{Read, Table, Value};
use super::files::Library;
use super::named::Named;
use crate::chance::Dice;

/// Points to visit in order; never empty.
#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub(crate) waypoints: Vec<Waypoint>,
    /// Whether the first point comes again after the last.
    pub(crate) is_loop: bool,
    /// The same points, once round.
    pub(crate) line: Arc<Polyline>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Waypoint {
    pub(crate) at: Vec2,
    /// Meters per second on the way here, in place of the entity's own pace.
    pub(crate) speed: Option<f64>,
    /// Seconds to stay here.
    pub(crate) pause: f64,
}

pub(super) fn read_routes(
    scenario: &Table<'_>,
    library: &mut Library<'_>,
) -> Read<Named<Arc<Route>>> {
    let mut routes = Named::new("route");
    for definition in scenario.entries("route")? {
        let table = definition.table(&["points", "file", "loop"])?;
        let is_loop = table.optional("loop", Value::flag)?.unwrap_or(false);
        let route = match table.get("file") {
            Some(file) => {
                table.refuse(&["points"], "on a route from a `file`")?;
                let read = library.route(file)?;
                Route { is_loop, ..Route::along(Polyline::new(read.points, &read.heights).into()) }
            }
            None => Route::read(table.need("points", "[[0, 0], [50, 20]]")?, is_loop)?,
        };
        routes.insert(definition.key_name()?, Arc::new(route));
    }
    Ok(routes)
}

impl Route {
    pub(super) fn along(line: Arc<Polyline>) -> Self {
        let waypoints = line.points().iter().copied().map(Waypoint::plain).collect();
        Self { waypoints, is_loop: false, line }
    }

    pub(super) fn read(points: Value<'_>, is_loop: bool) -> Read<Self> {
        let waypoints: Vec<_> =
            points.list()?.into_iter().map(Waypoint::read).collect::<Read<_>>()?;
        match waypoints.is_empty() {
            true => {
                Err(points.error("this route has no points", "list some: `[[0, 0], [50, 20]]`"))
            }
            false => {
                let line = Polyline::new(waypoints.iter().map(|it| it.at).collect(), &[]).into();
                Ok(Self { waypoints, is_loop, line })
            }
        }
    }

    /// The waypoint nearest to a number counted from 1, which goes round on a loop.
    pub(crate) fn waypoint(&self, number: f64) -> Option<Vec2> {
        let (index, count) = (number.round() - 1.0, self.waypoints.len() as f64);
        let index =
            if self.is_loop { index.rem_euclid(count) } else { index.clamp(0.0, count - 1.0) };
        index.is_finite().then(|| self.waypoints[index as usize].at)
    }

    /// The place on the route nearest to a point, in waypoints counted from 1.
    pub(crate) fn progress(&self, point: Vec2) -> f64 {
        let count = self.waypoints.len();
        let leg = |index: usize| {
            let (from, to) = (self.waypoints[index].at, self.waypoints[(index + 1) % count].at);
            let share = share_along(from, to, point);
            (from.lerp(to, share).distance(point), index as f64 + 1.0 + share)
        };
        let legs = (0..count - usize::from(!self.is_loop)).map(leg);
        legs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1.0, |nearest| nearest.1)
    }
}

/// The share of the way between two points at which a third is nearest.
pub(crate) fn share_along(from: Vec2, to: Vec2, point: Vec2) -> f64 {
    let length = (to - from).length_squared();
    if length > 0.0 { ((point - from).dot(to - from) / length).clamp(0.0, 1.0) } else { 0.0 }
}

impl Waypoint {
    fn plain(at: Vec2) -> Self {
        Self { at, speed: None, pause: 0.0 }
    }

    fn read(value: Value<'_>) -> Read<Self> {
        if !value.is_table() {
            return value.point().map(Self::plain);
        }
        let table = value.table(&["at", "speed", "pause"])?;
        Ok(Self {
            at: table.need("at", "[0, 0]")?.point()?,
            speed: table.optional("speed", |it| it.quantity(Dimension::SPEED, 0.001..=1e4))?,
            pause: table.optional("pause", Value::seconds)?.unwrap_or(0.0),
        })
    }
}

/// A circle or a polygon.
#[derive(Clone, Debug)]
pub(crate) struct Area {
    /// A point inside, which entities go to.
    pub(crate) center: Vec2,
    /// Of the circle, or of the one around the polygon.
    pub(crate) radius: f64,
    /// Empty for a circle.
    pub(crate) corners: Vec<Vec2>,
}

pub(super) fn read_areas(scenario: &Table<'_>) -> Read<Named<Area>> {
    let mut areas = Named::new("area");
    for definition in scenario.entries("area")? {
        let table = definition.table(&["center", "radius", "corners"])?;
        let area = match table.get("corners") {
            Some(corners) => {
                table.refuse(&["center", "radius"], "on an area with `corners`")?;
                Area::polygon(corners.points(2)?).ok_or_else(|| {
                    corners.error(
                        "these corners enclose nothing",
                        "give two opposite corners of a rectangle, or a polygon's in order",
                    )
                })?
            }
            None => Area {
                center: table.need("center", "[0, 0]")?.point()?,
                radius: table.need("radius", "\"20 m\"")?.length()?,
                corners: Vec::new(),
            },
        };
        areas.insert(definition.key_name()?, area);
    }
    Ok(areas)
}

impl Area {
    fn polygon(mut corners: Vec<Vec2>) -> Option<Self> {
        if let [a, b] = corners[..] {
            corners = vec![a, Vec2::new(b.x, a.y), b, Vec2::new(a.x, b.y)];
        }
        let mean =
            corners.iter().fold(Vec2::ZERO, |sum, &it| sum + it) * (1.0 / corners.len() as f64);
        let mut area = Self { center: mean, radius: 0.0, corners };
        if !area.contains(mean) {
            // The middle of the widest stretch inside, at the mean's latitude.
            let mut crossings: Vec<f64> = area.crossings(mean.y).collect();
            crossings.sort_by(f64::total_cmp);
            let stretches = crossings.chunks_exact(2).filter(|it| it[1] > it[0]);
            let widest = stretches.max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])))?;
            area.center.x = f64::midpoint(widest[0], widest[1]);
        }
        area.radius = area.corners.iter().map(|it| it.distance(area.center)).fold(0.0, f64::max);
        Some(area)
    }

    fn sides(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    fn crossings(&self, north: f64) -> impl Iterator<Item = f64> {
        (self.sides().filter(move |(a, b)| (a.y > north) != (b.y > north)))
            .map(move |(a, b)| a.x + (b.x - a.x) * (north - a.y) / (b.y - a.y))
    }

    pub(crate) fn contains(&self, point: Vec2) -> bool {
        match self.corners.is_empty() {
            true => (point - self.center).length_squared() <= self.radius * self.radius,
            false => self.crossings(point.y).filter(|&east| east > point.x).count() % 2 == 1,
        }
    }

    /// Meters to its edge; zero inside.
    pub(crate) fn distance(&self, point: Vec2) -> f64 {
        if self.contains(point) {
            return 0.0;
        }
        let to_sides =
            self.sides().map(|(a, b)| a.lerp(b, share_along(a, b, point)).distance(point));
        to_sides.reduce(f64::min).unwrap_or(point.distance(self.center) - self.radius)
    }

    /// A uniformly drawn point inside. A sliver that many tries miss gives its center.
    pub(crate) fn draw(&self, dice: &mut Dice) -> Vec2 {
        let mut tries = (0..1000).map(|_| self.center + dice.within(self.radius));
        tries.find(|&point| self.contains(point)).unwrap_or(self.center)
    }
}
