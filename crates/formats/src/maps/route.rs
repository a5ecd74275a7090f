//! Reads a route out of GPX, a map or a table.

use drillmaster_world::{Coordinates, Geodetic, Map, MapItem, Route, Shape, Vec2};

use crate::error::{Result, listed};
use crate::source::Source;
use crate::table::columns::{Columns, Field, Role};
use crate::table::numbers::Numbers;
use crate::table::{Skipped, Table};
use crate::tracks::gpx;
use crate::xml::Element;

/// Each point comes with its height, or NaN.
fn route(source: &Source, coordinates: Coordinates, mut points: Vec<(Vec2, f64)>) -> Result<Route> {
    points.dedup_by_key(|it| it.0);
    let (points, mut heights): (Vec<Vec2>, Vec<f64>) = points.into_iter().unzip();
    if !heights.iter().any(|height| height.is_finite()) {
        heights.clear();
    }
    match points.is_empty() {
        true => Err(source.error("it has no points for a route")),
        false => Ok(Route { coordinates, points, heights }),
    }
}

/// The planned route, or else the recorded track, or else the waypoints.
pub(crate) fn from_gpx(source: &Source, root: &Element) -> Result<Route> {
    let mut points: Vec<_> = match root.children("rte").collect::<Vec<_>>()[..] {
        [] => root.children("trk").flat_map(gpx::points).collect(),
        [planned] => planned.children("rtept").collect(),
        ref several => {
            let names = listed(several.iter().map(|it| it.text_of("name").unwrap_or("unnamed")));
            return Err(source.error(format!("it has the routes {names}; keep only one")));
        }
    };
    if points.is_empty() {
        points.extend(root.children("wpt"));
    }
    let points = points.into_iter().map(|point| {
        Ok((gpx::position(source, point)?, point.number_of("ele", source)?.unwrap_or(f64::NAN)))
    });
    route(source, Coordinates::Geographic, points.collect::<Result<_>>()?)
}

/// The only line, or the only one of the kind `route`; without lines, the points in their order.
pub(crate) fn from_map(source: &Source, map: &Map) -> Result<Route> {
    let is_line = |shape: &&Shape| matches!(shape, Shape::Line(_));
    let is_route = |item: &&MapItem| item.kind.as_deref() == Some("route");
    let mut lines: Vec<_> =
        map.items.iter().filter(|it| it.shapes.iter().any(|it| is_line(&it))).collect();
    if lines.iter().any(is_route) {
        lines.retain(is_route);
    }
    let shapes: Vec<&Shape> = match lines[..] {
        [] => (map.items.iter().flat_map(|item| &item.shapes))
            .filter(|shape| matches!(shape, Shape::Point(_)))
            .collect(),
        [only] => only.shapes.iter().filter(is_line).collect(),
        _ => {
            let names = listed(lines.iter().map(|item| item.name.as_deref().unwrap_or("unnamed")));
            let fix = "give only one the property \"kind\": \"route\"";
            return Err(source.error(format!("the lines {names} could each be the route; {fix}")));
        }
    };
    let points = shapes.into_iter().flat_map(Shape::points);
    route(source, map.coordinates, points.map(|&point| (point, f64::NAN)).collect())
}

/// The rows in their order.
pub(crate) fn from_table(table: &Table) -> Result<Route> {
    let mut columns = Columns::of(table, false);
    let (coordinates, [east, north]) = columns.position()?;
    let up = columns.take(if columns.has(Role::Z) { Role::Z } else { Role::Alt })?;
    let used: Vec<usize> = [east, north].into_iter().chain(up).map(|it| it.column).collect();
    let numbers = Numbers::of(table, &used)?;
    // Beside times, names are those of entities and not of waypoints.
    let entity = if columns.has(Role::Time) { columns.take(Role::Entity)? } else { None };
    let (mut points, mut holes, mut first_name) = (Vec::new(), Skipped::default(), None);
    table.for_each_row(|row| {
        if Some(row.line) == columns.unit_line() {
            return Ok(());
        }
        if let Some(name) = entity.map(|field| row.cell(field.column))
            && first_name.get_or_insert_with(|| name.to_owned()) != name
        {
            return Err(row.error("a second entity starts here; a route is the way of only one"));
        }
        let number = |field: Field| numbers.read(row, field.column).map(|it| field.scaled(it));
        let (x, y) = (number(east)?, number(north)?);
        if x.is_nan() || y.is_nan() {
            holes.add(row.line);
        } else if coordinates == Coordinates::Geographic && !Geodetic::new(y, x, 0.0).is_valid() {
            return Err(row.error(format!("latitude {y} and longitude {x} are no place on earth")));
        } else {
            points.push((Vec2::new(x, y), up.map_or(Ok(f64::NAN), number)?));
        }
        Ok(())
    })?;
    holes.warn(table.source, "no position; left out");
    route(table.source, coordinates, points)
}
