//! What the map and the 3D view draw of a scenario: `Scene` in the page's `map/types.ts`.

use drillmaster_sim::outline::TypeOutline;
use drillmaster_sim::terrain::{Feature, Kind, Mobility, Shape, Terrain};
use drillmaster_sim::{Scenario, fingerprint};
use drillmaster_world::Vec2;
use serde_json::{Value, json};

/// Heights along the longer side of the relief.
const HEIGHTS_ACROSS: f64 = 160.0;

/// The ground, places, sides and types.
pub(crate) fn scene(scenario: &Scenario) -> Value {
    let routes = (scenario.route_outlines())
        .map(|it| json!({ "name": it.name, "points": points(&it.points), "isLoop": it.is_loop }));
    let areas = scenario.area_outlines().map(|it| {
        json!({
            "name": it.name,
            "center": point(it.center),
            "radius": it.radius,
            "corners": points(it.corners),
        })
    });
    json!({
        "relief": relief(scenario.terrain()),
        "features": Value::from_iter(scenario.terrain().features().iter().map(feature)),
        "routes": Value::from_iter(routes),
        "areas": Value::from_iter(areas),
        "sides": sides(scenario),
        "types": Value::from_iter(scenario.type_outlines().map(entity_type)),
    })
}

/// To a hundredth, which keeps answers short.
pub(crate) fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

fn point(at: Vec2) -> [f64; 2] {
    [at.x, at.y].map(rounded)
}

fn points(all: &[Vec2]) -> Vec<[f64; 2]> {
    all.iter().copied().map(point).collect()
}

fn relief(terrain: &Terrain) -> Option<Value> {
    let (low, high) = terrain.relief_extent()?;
    let size = high - low;
    let spacing = (size.x.max(size.y) / HEIGHTS_ACROSS).max(0.1);
    let [columns, rows] = [size.x, size.y].map(|it| ((it / spacing).ceil() as usize).max(1) + 1);
    let place = |at: usize| low + Vec2::new((at % columns) as f64, (at / columns) as f64) * spacing;
    let heights: Vec<f64> =
        (0..columns * rows).map(|at| rounded(terrain.height(place(at)))).collect();
    let numbers = heights.iter().copied().chain([low.x, low.y, high.x, high.y]);
    let key = fingerprint(&numbers.flat_map(f64::to_le_bytes).collect::<Vec<u8>>());
    Some(json!({
        "key": format!("{key:x}"),
        "southwest": [low.x, low.y],
        "spacing": spacing,
        "columns": columns,
        "rows": rows,
        "heights": heights,
    }))
}

fn feature(Feature { name, kind, shape }: &Feature) -> Value {
    let (kind, height) = match *kind {
        Kind::Building { height } | Kind::Wall { height } | Kind::Cover { height } => {
            (kind.name(), height)
        }
        Kind::Ground { speeds } => (if speeds == [0.0; 3] { "impassable" } else { "slow" }, 0.0),
        Kind::Bridge { .. } | Kind::Minefield { .. } => (kind.name(), 0.0),
    };
    json!({
        "kind": kind,
        "name": name,
        "height": height,
        "isPolygon": matches!(shape, Shape::Polygon(_)),
        "paths": Value::from_iter(shape.paths().iter().map(|it| json!(points(it)))),
    })
}

/// Symbols are drawn as blue sees them, or else as the first side does that is not red.
fn sides(scenario: &Scenario) -> Value {
    let is = |name: &str, usual: [&str; 2]| usual.iter().any(|it| name.eq_ignore_ascii_case(it));
    let is_red = |name: &str| is(name, ["red", "opposing"]);
    let fights = |name: &str| scenario.sides().any(|other| scenario.are_enemies(name, other));
    let own = (scenario.sides().find(|it| is(it, ["blue", "friendly"])))
        .or_else(|| scenario.sides().find(|it| !is_red(it) && fights(it)))
        .or_else(|| scenario.sides().find(|it| !is_red(it)));
    let affiliation = |name: &str| match own {
        Some(own) if own == name => "friend",
        _ if is_red(name) => "hostile",
        Some(own) if scenario.are_enemies(own, name) => "hostile",
        _ if fights(name) => "friend",
        _ => "neutral",
    };
    scenario.sides().map(|name| json!({ "name": name, "affiliation": affiliation(name) })).collect()
}

fn entity_type(outline: TypeOutline<'_>) -> Value {
    let build = match outline.mobility {
        _ if outline.is_object => "object",
        Mobility::Foot if outline.is_armed => "soldier",
        Mobility::Foot => "person",
        Mobility::Tracked if outline.is_armed => "tank",
        Mobility::Wheeled | Mobility::Tracked => "vehicle",
    };
    let is_whole = |code: &&String| {
        (3..=6).contains(&code.len()) && code.bytes().all(|it| it.is_ascii_uppercase())
    };
    json!({
        "name": outline.name,
        "build": build,
        "symbol": outline.symbols.iter().find(is_whole),
        "sightRange": outline.sight_range,
        "fieldOfView": outline.field_of_view,
        "hasStances": outline.has_stances,
        "isArmed": outline.is_armed,
    })
}
