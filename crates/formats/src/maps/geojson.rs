//! Reads GeoJSON maps.

use drillmaster_world::{Coordinates, GridSystem, Map, MapItem, Shape, Vec2};
use serde_json::Value;

use super::crs;
use crate::error::{Result, quoted};
use crate::source::Source;
use crate::table::units::Quantity;

type Properties = serde_json::Map<String, Value>;

pub(crate) fn read(source: &Source) -> Result<Map> {
    let root: Value = serde_json::from_str(&source.text)
        .map_err(|error| source.error(format!("the JSON is broken: {error}; correct it there")))?;
    let named = root["crs"]["properties"]["name"].as_str().or(root["crs"].as_str());
    let system = match (named, root["crs"]["properties"]["code"].as_u64()) {
        (Some(name), _) => crs::from_text(&source.path, name)?,
        (None, Some(code)) => crs::from_epsg(&source.path, code as u32, None)?,
        (None, None) if root["crs"].is_null() => GridSystem::Geographic,
        (None, None) => return Err(crs::refusal(&source.path, &quoted(&root["crs"].to_string()))),
    };
    let features = match (root["type"].as_str(), &root["features"]) {
        (Some("FeatureCollection"), Value::Array(features)) => features,
        (Some(_), Value::Null) => std::slice::from_ref(&root),
        _ => return Err(source.error("it is JSON but not GeoJSON, which is a FeatureCollection")),
    };
    let (mut items, mut empty) = (Vec::new(), 0);
    for (index, feature) in features.iter().enumerate() {
        let properties = feature["properties"].as_object().cloned().unwrap_or_default();
        let name = text(&properties, "name");
        let refuse = |cause: String| {
            let name = name.as_deref().map(|name| format!(" ({})", quoted(name)));
            source.error(format!("feature {}{}: {cause}", index + 1, name.unwrap_or_default()))
        };
        let mut shapes = Vec::new();
        add_shapes(feature.get("geometry").unwrap_or(feature), system, &mut shapes)
            .map_err(refuse)?;
        let height = height(&properties).unwrap_or_else(|cause| {
            tracing::warn!("{}", refuse(cause));
            None
        });
        match shapes.is_empty() {
            true => empty += 1,
            false => {
                items.push(MapItem { name, kind: kind(&properties), height, properties, shapes })
            }
        }
    }
    if empty > 0 {
        source.warn(format!("left out features without a geometry: {empty}"));
    }
    let is_meters = system == GridSystem::Meters;
    Ok(Map {
        coordinates: if is_meters { Coordinates::Meters } else { Coordinates::Geographic },
        items,
    })
}

fn text(properties: &Properties, key: &str) -> Option<String> {
    match properties.iter().find(|(name, _)| name.eq_ignore_ascii_case(key))?.1 {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Null => None,
        other => Some(other.to_string()),
    }
}

/// The `kind` property, or else what OpenStreetMap's tags say.
fn kind(properties: &Properties) -> Option<String> {
    let tag = |key| text(properties, key).filter(|value| value != "no" && value != "false");
    let by_key = [("building", "building"), ("bridge", "bridge"), ("highway", "road")];
    (tag("kind")
        .or_else(|| by_key.iter().find_map(|(key, kind)| tag(key).map(|_| kind.to_string()))))
    .or_else(|| ["barrier", "natural", "landuse"].into_iter().find_map(tag))
    .map(|kind| kind.to_lowercase())
}

fn height(properties: &Properties) -> Result<Option<f64>, String> {
    let Some(text) = text(properties, "height") else { return Ok(None) };
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let scale = Quantity::Length.scale(if unit.is_empty() { "m" } else { unit });
    match (number.trim().parse::<f64>(), scale) {
        (Ok(number @ 0.0..1e6), Some(scale)) => Ok(Some(scale.apply(number))),
        _ => Err(format!("the height {} is not like 12.5 or \"40 ft\"; not used", quoted(&text))),
    }
}

fn add_shapes(geometry: &Value, system: GridSystem, shapes: &mut Vec<Shape>) -> Result<(), String> {
    let coordinates = &geometry["coordinates"];
    if geometry.is_null() || coordinates.as_array().is_some_and(Vec::is_empty) {
        return Ok(());
    }
    let kind = geometry["type"].as_str().unwrap_or_default();
    if kind == "GeometryCollection" {
        return list(&geometry["geometries"])?
            .iter()
            .try_for_each(|it| add_shapes(it, system, shapes));
    }
    let (single, parts) = match kind.strip_prefix("Multi") {
        Some(single) => (single, list(coordinates)?),
        None => (kind, std::slice::from_ref(coordinates)),
    };
    for part in parts {
        shapes.push(match single {
            "Point" => Shape::Point(point(part, system)?),
            "LineString" if list(part)?.len() < 2 => return Err("a line needs two points".into()),
            "LineString" => Shape::Line(points(part, system)?),
            "Polygon" => {
                let mut rings =
                    list(part)?.iter().enumerate().map(|(at, it)| ring(it, system, at == 0));
                let outline = rings.next().ok_or("a polygon needs an outline")??;
                Shape::Polygon { outline, holes: rings.collect::<Result<_, _>>()? }
            }
            _ => {
                return Err(format!(
                    "{} is not a geometry; use Polygon, LineString or Point",
                    quoted(kind)
                ));
            }
        });
    }
    Ok(())
}

fn list(value: &Value) -> Result<&[Value], String> {
    let misfit =
        || format!("expected a list, not {}; check the brackets", quoted(&value.to_string()));
    value.as_array().map(Vec::as_slice).ok_or_else(misfit)
}

fn point(value: &Value, system: GridSystem) -> Result<Vec2, String> {
    let number = |index: usize| value[index].as_f64().filter(|number| number.abs() < 1e12);
    let (Some(x), Some(y)) = (number(0), number(1)) else {
        return Err(format!("{} is not a pair of numbers; correct it", quoted(&value.to_string())));
    };
    match system.place(Vec2::new(x, y)) {
        None => Ok(Vec2::new(x, y)),
        Some(place) if place.is_valid() => Ok(Vec2::new(place.lon, place.lat)),
        Some(_) => Err(format!(
            "[{x}, {y}] is not a longitude and then a latitude; swap them, or if they are meters, \
             add \"crs\": \"meters\" or a UTM code such as \"crs\": \"EPSG:32633\" at the top"
        )),
    }
}

fn points(value: &Value, system: GridSystem) -> Result<Vec<Vec2>, String> {
    list(value)?.iter().map(|value| point(value, system)).collect()
}

fn ring(value: &Value, system: GridSystem, counterclockwise: bool) -> Result<Vec<Vec2>, String> {
    let mut corners = points(value, system)?;
    corners.dedup();
    if corners.first() == corners.last() {
        corners.pop();
    }
    if corners.len() < 3 {
        return Err("a ring needs three different corners; correct or remove it".to_owned());
    }
    let from_first = |corner: Vec2| corner - corners[0];
    let area: f64 = corners.windows(2).map(|it| from_first(it[0]).cross(from_first(it[1]))).sum();
    if (area > 0.0) != counterclockwise {
        corners[1..].reverse();
    }
    Ok(corners)
}
