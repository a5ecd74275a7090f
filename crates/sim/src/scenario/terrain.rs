//! The `[terrain]` section of a scenario, and its `origin`.

use drillmaster_behavior::Dimension;
use drillmaster_world::{Geodetic, LocalFrame, Map, OutOfReach, Vec2};

use super::document::{Problem, Read, Table, Value};
use super::files::{Files, unreadable};
use super::{Control, Placement, Scenario, Spot};
use crate::chance::Dice;
use crate::terrain::{Hill, KINDS, Kind, Layout, Shape, Terrain, USUAL_WIDTH};

const SHAPES: [&str; 4] = ["rectangle", "polygon", "line", "center"];
/// In the order of [`Mobility`](crate::terrain::Mobility).
const MOBILITIES: [&str; 3] = ["foot", "wheeled", "tracked"];
const MOST_HILLS: usize = 200;
/// Meters beyond an elevation grid within which an entity counts as near it.
const NEAR_GRID: f64 = 300.0;

/// Reads the terrain of the scenario whose top level is `scenario`.
pub(super) fn read(scenario: &Table<'_>, files: &dyn Files) -> Read<Terrain> {
    let mut layout = Layout::new(scenario.optional("origin", origin)?);
    let mut keys = vec!["maps", "elevation", "discovery_range", "hill"];
    keys.extend(KINDS.map(|kind| kind.0));
    let section = scenario.optional("terrain", |it| it.table(&keys))?;
    let get = |key: &str| section.as_ref().and_then(|section| section.get(key));
    let list = |key: &str| get(key).map_or(Ok(Vec::new()), Value::list);

    if let Some((name, map)) = files.other_map() {
        add_map(&mut layout, name, map.clone())
            .map_err(|cause| Problem::Elsewhere(format!("{name}: {cause}")))?;
    } else {
        for file in list("maps")? {
            let map = files.map(file.text()?).map_err(|cause| unreadable(file, cause))?;
            add_map(&mut layout, &files.display_name(file.text()?), map).map_err(|cause| {
                file.error(cause, "correct the map, or the scenario's `origin`")
            })?;
        }
    }
    if let Some(file) = get("elevation") {
        let grid = files.elevation(file.text()?).map_err(|cause| unreadable(file, cause))?;
        layout.frame = layout.frame.or(grid.frame());
        let too_far =
            |cause: OutOfReach| file.error(cause.to_string(), "check the scenario's `origin`");
        layout.elevation = Some(match &layout.frame {
            Some(frame) => grid.localized(frame).map_err(too_far)?,
            None => grid,
        });
    }
    for value in list("hill")? {
        if layout.hills.len() == MOST_HILLS {
            let message = format!("there are more than {MOST_HILLS} hills");
            return Err(value.error(message, "give such ground as an `elevation` file"));
        }
        layout.hills.push(hill(value)?);
    }
    for (key, kind) in KINDS {
        list(key)?.into_iter().try_for_each(|value| add_feature(&mut layout, kind, value))?;
    }
    if let Some(range) = get("discovery_range") {
        layout.discovery_range = range.quantity(Dimension::LENGTH, 0.0..=2000.0)?;
    }
    let place = scenario.get("terrain").unwrap_or(scenario.whole);
    let help = "keep to one area, with all that is in plain meters measured from one origin";
    layout.finish().map_err(|cause| Problem::at(place.key_span, cause, help))
}

/// A grid in other coordinates than the entities would otherwise pass for level ground.
pub(super) fn warn_of_distant_grid(scenario: &Scenario, table: &Table<'_>, file_name: &str) {
    let keys = table.get("terrain").and_then(|it| it.entries().ok()).unwrap_or_default();
    let has_grid = keys.iter().any(|it| it.key == "elevation");
    let Some((low, high)) = scenario.terrain.relief_extent().filter(|_| has_grid) else { return };
    let is_near = |point: Vec2| {
        let nearest = Vec2::new(point.x.clamp(low.x, high.x), point.y.clamp(low.y, high.y));
        nearest.distance(point) < NEAR_GRID
    };
    let starts_near = |entity: &Placement| match (&entity.control, entity.spot) {
        (Control::Replay { recording, track }, _) => {
            recording.tracks[*track].positions.iter().copied().any(is_near)
        }
        (_, Spot::Within(area)) => is_near(scenario.areas[area].draw(&mut Dice::new(0, ""))),
        (_, Spot::InFormation) => false,
        (_, Spot::Stated) => is_near(entity.start.position),
    };
    if scenario.has_entities() && !scenario.entities.iter().any(starts_near) {
        tracing::warn!(
            "{file_name}: no entity starts near the elevation grid, which stretches from \
             [{:.0}, {:.0}] to [{:.0}, {:.0}]; beyond it the ground has the height of its edge",
            low.x,
            low.y,
            high.x,
            high.y,
        );
    }
}

fn origin(value: Value<'_>) -> Read<LocalFrame> {
    let table = value.table(&["lat", "lon", "alt"])?;
    let lat = table.need("lat", "49.94")?.quantity(Dimension::NONE, -90.0..=90.0)?;
    let lon = table.need("lon", "-119.39")?.quantity(Dimension::NONE, -180.0..=180.0)?;
    let alt = table.optional("alt", |it| it.quantity(Dimension::LENGTH, -1e4..=1e4))?;
    Ok(LocalFrame::new(Geodetic::new(lat, lon, alt.unwrap_or(0.0))))
}

fn add_map(layout: &mut Layout, name: &str, map: Map) -> Result<(), String> {
    layout.frame = layout.frame.or(map.frame());
    let map = match &layout.frame {
        Some(frame) => map.localized(frame).map_err(|cause| cause.to_string())?,
        None => map,
    };
    let left_out = layout.add_map(&map)?;
    if !left_out.is_empty() {
        let counts = left_out.iter().take(10).map(|(kind, count)| format!("{count} of {kind:?}"));
        let counts = counts.collect::<Vec<_>>().join(", ");
        tracing::warn!(
            "{name}: points, and shapes of other kinds than terrain has, are left out: {counts}"
        );
    }
    Ok(())
}

fn hill(value: Value<'_>) -> Read<Hill> {
    let table = value.table(&["center", "radius", "height"])?;
    Ok(Hill {
        center: table.need("center", "[0, 300]")?.point()?,
        radius: table.need("radius", "\"200 m\"")?.quantity(Dimension::LENGTH, 1.0..=1e5)?,
        height: table.need("height", "\"30 m\"")?.quantity(Dimension::LENGTH, -1e4..=1e4)?,
    })
}

fn add_feature(layout: &mut Layout, mut kind: Kind, value: Value<'_>) -> Read<()> {
    let own_keys: &[&str] = match kind {
        Kind::Building { .. } => &["height", "width"],
        Kind::Wall { .. } | Kind::Cover { .. } => &["height"],
        Kind::Ground { .. } | Kind::Bridge { .. } => &["speed_factor", "width"],
        Kind::Minefield { .. } => &["hidden", "laid", "width"],
    };
    let table = value.table(&[&["name", "radius"], &SHAPES[..], own_keys].concat())?;
    let length = |key| table.optional(key, |it| it.quantity(Dimension::LENGTH, 0.1..=1e4));
    match &mut kind {
        Kind::Building { height } | Kind::Wall { height } | Kind::Cover { height } => {
            *height = length("height")?.unwrap_or(*height);
        }
        Kind::Ground { speeds } | Kind::Bridge { speeds } => {
            table.optional("speed_factor", |it| read_speeds(it, speeds))?;
        }
        Kind::Minefield { hidden, laid } => {
            *hidden = table.optional("hidden", Value::flag)?.unwrap_or(*hidden);
            *laid = table.optional("laid", Value::flag)?.unwrap_or(*laid);
        }
    }
    let name = table.optional("name", Value::name)?.unwrap_or_default();
    match layout.add(name, kind, shape(&table)?, length("width")?.unwrap_or(USUAL_WIDTH)) {
        true => Ok(()),
        false => Err(value.error(
            format!("this {} has no extent", kind.name()),
            "give a line two different points or more, and a polygon three",
        )),
    }
}

/// One share for all, or a table of those that differ from the usual.
fn read_speeds(value: Value<'_>, speeds: &mut [f64; 3]) -> Read<()> {
    let share = |value: Value<'_>| value.quantity(Dimension::NONE, 0.0..=1.0);
    if !value.is_table() {
        *speeds = [share(value)?; 3];
        return Ok(());
    }
    let table = value.table(&MOBILITIES)?;
    for (speed, key) in speeds.iter_mut().zip(MOBILITIES) {
        *speed = table.optional(key, share)?.unwrap_or(*speed);
    }
    Ok(())
}

fn shape(table: &Table<'_>) -> Read<Shape> {
    let given: Vec<Value<'_>> = SHAPES.iter().filter_map(|key| table.get(key)).collect();
    let [value] = given[..] else {
        let help = "give one of `rectangle`, `polygon`, `line`, or `center` with `radius`";
        return Err(table.whole.error(format!("this has {} shapes", given.len()), help));
    };
    if value.key != "line" {
        table.refuse(&["width"], "without a `line`")?;
    }
    if value.key == "center" {
        let radius = table.need("radius", "\"20 m\"")?.quantity(Dimension::LENGTH, 0.1..=1e5)?;
        return Ok(Shape::circle(value.point()?, radius));
    }
    table.refuse(&["radius"], "without a `center`")?;
    let points = value.list()?.into_iter().map(Value::point).collect::<Read<Vec<Vec2>>>()?;
    match (value.key, &points[..]) {
        ("line", _) => Ok(Shape::Line(points)),
        ("polygon", _) => Ok(Shape::Polygon(vec![points])),
        (_, &[a, b]) => Ok(Shape::rectangle(a, b)),
        _ => Err(value
            .error("a rectangle is two opposite corners", "write it as in `[[0, 0], [20, 10]]`")),
    }
}
