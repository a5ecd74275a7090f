//! What `inspect` says of files that are not recordings.

use std::collections::BTreeMap;
use std::fmt;

use drillmaster_world::{
    Coordinates, DistanceSeries, Elevation, ForceElement, Forces, Geodetic, GridSystem, Map, Route,
    Shape, Vec2,
};
use serde::Serialize;
use serde_json::{Value, json};

use super::{brief, printable, table};

/// Named values, shown as JSON or as a line each.
#[derive(Serialize)]
#[serde(transparent)]
pub(super) struct Facts(Value);

impl fmt::Display for Facts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let facts = self.0.as_object().into_iter().flatten();
        for (name, value) in facts.map(|(name, value)| (name.replace('_', " "), plain(value))) {
            if !value.is_empty() {
                writeln!(out, "{}{}: {value}", name[..1].to_uppercase(), &name[1..])?;
            }
        }
        Ok(())
    }
}

fn plain(value: &Value) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::Null => String::new(),
        Value::String(text) => printable(text),
        Value::Array(values) => joined(values.iter().map(plain).collect()),
        Value::Object(values) => joined(
            values.iter().map(|(key, it)| format!("{} {}", printable(key), plain(it))).collect(),
        ),
        other => {
            other.as_f64().map_or(other.to_string(), |it| ((it * 1e6).round() / 1e6).to_string())
        }
    }
}

fn meters_between(system: GridSystem, a: Vec2, b: Vec2) -> f64 {
    system.place(a).zip(system.place(b)).map_or(a.distance(b), |(a, b)| a.distance(b))
}

fn system_of(coordinates: Coordinates) -> GridSystem {
    match coordinates {
        Coordinates::Meters => GridSystem::Meters,
        Coordinates::Geographic => GridSystem::Geographic,
    }
}

/// Whole meters from west to east and from south to north.
fn extent(system: GridSystem, (low, high): (Vec2, Vec2)) -> [f64; 2] {
    let middle = low.lerp(high, 0.5);
    let width = meters_between(system, Vec2::new(low.x, middle.y), Vec2::new(high.x, middle.y));
    let height = meters_between(system, Vec2::new(middle.x, low.y), Vec2::new(middle.x, high.y));
    [width.round(), height.round()]
}

pub(super) fn distances(series: &DistanceSeries) -> Facts {
    let mut sorted = series.distances.clone();
    sorted.sort_by(f64::total_cmp);
    let median = sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2]);
    Facts(json!({
        "marking": series.marking,
        "samples": series.times.len(),
        "start": series.times.first(),
        "end": series.times.last(),
        "distance_in_meters": { "min": sorted.first(), "median": median, "max": sorted.last() },
        "metadata": series.metadata.iter().cloned().collect::<BTreeMap<_, _>>(),
        "note": "there are no positions, so learning from this file needs a scenario",
    }))
}

pub(super) fn map(map: &Map) -> Facts {
    let (mut kinds, mut shapes) = (BTreeMap::<_, usize>::new(), BTreeMap::<_, usize>::new());
    for item in &map.items {
        *kinds.entry(item.kind.as_deref().unwrap_or("not stated")).or_default() += 1;
        for shape in &item.shapes {
            let name = match shape {
                Shape::Point(_) => "points",
                Shape::Line(_) => "lines",
                Shape::Polygon { holes, .. } => {
                    *shapes.entry("holes").or_default() += holes.len();
                    "polygons"
                }
            };
            *shapes.entry(name).or_default() += 1;
        }
    }
    Facts(json!({
        "coordinates": map.coordinates,
        "items": map.items.len(),
        "kinds": kinds,
        "shapes": shapes,
        "with_a_name": map.items.iter().filter(|item| item.name.is_some()).count(),
        "with_a_height": map.items.iter().filter(|item| item.height.is_some()).count(),
        "southwest": map.bounds().map(|(low, _)| low),
        "northeast": map.bounds().map(|(_, high)| high),
        "size_in_meters": map.bounds().map(|bounds| extent(system_of(map.coordinates), bounds)),
    }))
}

pub(super) fn elevation(grid: &Elevation) -> Facts {
    // By way of text, so that 1681.3 does not turn into 1681.300048828125.
    let wide = |height: f32| height.to_string().parse::<f64>().ok();
    Facts(json!({
        "coordinates": grid.system.to_string(),
        "columns": grid.columns,
        "rows": grid.rows,
        "cell": grid.cell,
        "southwest": grid.southwest,
        "northeast": grid.northeast(),
        "size_in_meters": extent(grid.system, (grid.southwest, grid.northeast())),
        "heights_in_meters": grid.range().map(|(min, max)| json!({ "min": wide(min), "max": wide(max) })),
        "empty_cells": grid.heights.iter().filter(|height| height.is_nan()).count(),
    }))
}

pub(super) fn route(route: &Route) -> Facts {
    let leg = |pair: &[Vec2]| meters_between(system_of(route.coordinates), pair[0], pair[1]);
    Facts(json!({
        "coordinates": route.coordinates,
        "points": route.points.len(),
        "from": route.points.first(),
        "to": route.points.last(),
        "length_in_meters": route.points.windows(2).map(leg).sum::<f64>() + 0.0,
        "note": "there are no times, so this is a route and not a recording",
    }))
}

#[derive(Serialize)]
#[serde(transparent)]
pub(super) struct OrderOfBattle<'a>(pub(super) &'a Forces);

impl fmt::Display for OrderOfBattle<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Forces { name, start_time, sides, units, equipment } = self.0;
        let facts = json!({
            "name": name,
            "start_time": start_time,
            "sides": sides.len(),
            "units": units.len(),
            "equipment": equipment.len(),
        });
        let side =
            |index: Option<usize>| index.map(|it| sides[it].name.clone()).unwrap_or_default();
        let side_rows = sides.iter().map(|own| {
            let hostile: Vec<_> = own.hostile_to.iter().map(|&index| side(Some(index))).collect();
            [own.name.clone(), side(own.allegiance), hostile.join(", ")]
        });
        write!(
            out,
            "{}\n{}",
            Facts(facts),
            table(["side", "belongs to", "hostile to"], side_rows)
        )?;
        let row = |element: &ForceElement| {
            let place = |Geodetic { lat, lon, .. }| format!("{lat:.6}, {lon:.6}");
            [
                element.name.clone(),
                element.kind.clone().unwrap_or_default(),
                side(element.side),
                element.superior.map(|unit| units[unit].name.clone()).unwrap_or_default(),
                element.place.map(place).unwrap_or_default(),
                element.heading.map(brief).unwrap_or_default(),
                element.formation.clone().unwrap_or_default(),
            ]
        };
        for (title, elements) in [("unit", units), ("equipment", equipment)] {
            let header = [title, "kind", "side", "superior", "place", "heading", "formation"];
            write!(out, "\n{}", table(header, elements.iter().map(row)))?;
        }
        Ok(())
    }
}
