//! What the scenario's own text draws on the map, and so what the editor can reshape.

use drillmaster_behavior::{Dimension, Type, constant, parse_expr};
use serde_json::{Value, json};

use super::layout::{Step, matching};

/// The keys that hold points, and the form of each.
const FORMS: [(&str, &str); 7] = [
    ("center", "circle"),
    ("rectangle", "rectangle"),
    ("polygon", "polygon"),
    ("corners", "polygon"),
    ("line", "line"),
    ("points", "line"),
    ("route", "line"),
];

/// `Shape[]` in the page's `scenario/model.ts`. What is malformed is left out.
pub(super) fn shapes(data: &Value) -> Vec<Value> {
    let patterns = ["terrain.*.*", "area.*", "route.*", "entity.*"];
    patterns.iter().flat_map(|it| matching(data, it)).filter_map(|it| shape(&it.0, it.1)).collect()
}

fn shape(path: &[Step], table: &Value) -> Option<Value> {
    let (key, form) = FORMS.into_iter().find(|it| table[it.0].is_array())?;
    let (points, radius): (Vec<[f64; 2]>, f64) = match form {
        "circle" => (vec![point(&table[key])?], meters(&table["radius"])?),
        _ => (table[key].as_array()?.iter().map(point).collect::<Option<_>>()?, 0.0),
    };
    let form = match (key, points.len()) {
        (_, 0) => return None,
        ("corners" | "rectangle", 2) => "rectangle",
        ("rectangle", _) => return None,
        _ => form,
    };
    Some(json!({ "path": path, "key": key, "form": form, "points": points, "radius": radius }))
}

/// A waypoint may be a table.
fn point(value: &Value) -> Option<[f64; 2]> {
    match &value.get("at").unwrap_or(value).as_array()?[..] {
        [x, y] => Some([x.as_f64()?, y.as_f64()?]),
        _ => None,
    }
}

fn meters(value: &Value) -> Option<f64> {
    constant(&parse_expr(value.as_str()?).ok()?, &Type::Number(Dimension::LENGTH)).ok()
}
