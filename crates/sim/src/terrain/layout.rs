//! Gathering what a terrain is made of: features, maps, hills and elevation.

use std::collections::{BTreeMap, VecDeque};

use drillmaster_world::{self as world, Elevation, LocalFrame, Map, MapItem, Vec2};

use super::geometry::Bounds;
use super::relief::Relief;
use super::{Feature, Kind, Shape, Terrain};

/// Meters across all features and elevation.
const WIDEST: f64 = 500_000.0;
/// Meters of all outlines together.
const LONGEST: f64 = 2e7;
/// Meters across a bridge or a strip of ground that is given as a line.
pub(crate) const USUAL_WIDTH: f64 = 6.0;
const WOODS: Kind = Kind::Ground { speeds: [0.7, 0.2, 0.4] };

/// The kinds that scenarios and maps name, with their usual numbers.
pub(crate) const KINDS: [(&str, Kind); 7] = [
    ("building", Kind::Building { height: 8.0 }),
    ("wall", Kind::Wall { height: 2.5 }),
    ("cover", Kind::Cover { height: 1.0 }),
    ("slow", Kind::Ground { speeds: [0.5; 3] }),
    ("impassable", Kind::Ground { speeds: [0.0; 3] }),
    ("bridge", Kind::Bridge { speeds: [1.0; 3] }),
    ("minefield", Kind::Minefield { hidden: true, laid: true }),
];

/// The parts of a terrain, in the meters of `frame`.
#[derive(Debug)]
pub(crate) struct Layout {
    pub frame: Option<LocalFrame>,
    pub elevation: Option<Elevation>,
    pub hills: Vec<Hill>,
    /// Meters from which an entity notices a minefield or a fallen bridge.
    pub discovery_range: f64,
    features: Vec<Feature>,
    /// The features that begin at each point, by the bits of its coordinates.
    beginning_at: BTreeMap<Option<[u64; 2]>, Vec<usize>>,
}

/// A smooth, round rise.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hill {
    pub center: Vec2,
    pub radius: f64,
    pub height: f64,
}

impl Layout {
    pub(crate) fn new(frame: Option<LocalFrame>) -> Self {
        Self {
            frame,
            elevation: None,
            hills: Vec::new(),
            discovery_range: 30.0,
            features: Vec::new(),
            beginning_at: BTreeMap::new(),
        }
    }

    /// Adds a feature, unless its shape has too few distinct points. A line becomes a strip of
    /// `width` meters, unless it is a wall or cover.
    pub(crate) fn add(&mut self, name: &str, kind: Kind, shape: Shape, width: f64) -> bool {
        let shape = shape.tidied().and_then(|shape| match (&shape, kind) {
            (_, Kind::Wall { .. } | Kind::Cover { .. }) | (Shape::Polygon(_), _) => Some(shape),
            (Shape::Line(line), _) => Shape::strip(line, width).tidied(),
        });
        let Some(shape) = shape else { return false };
        let first = shape.points().next().map(|point| [point.x, point.y].map(f64::to_bits));
        let feature = Feature { name: name.to_owned(), kind, shape };
        // Copies change nothing, but the time to find a route grows with the cube of their number.
        let others = self.beginning_at.entry(first).or_default();
        if others.iter().all(|&other| self.features[other] != feature) {
            others.push(self.features.len());
            self.features.push(feature);
        }
        true
    }

    /// Adds the items of a map that is in meters. Returns how many of each kind it left out.
    pub(crate) fn add_map(&mut self, map: &Map) -> Result<BTreeMap<String, usize>, String> {
        let mut left_out = BTreeMap::new();
        for (number, item) in (1..).zip(&map.items) {
            let blame = |cause| format!("feature {number} of this map {cause}");
            let is_strip = item.shapes.iter().any(|it| matches!(it, world::Shape::Line(_)));
            let width = match is_strip && kind_of(item, false).map_err(blame)?.is_some() {
                true => property(item, "width", 0.1, 1e4).map_err(blame)?.unwrap_or(USUAL_WIDTH),
                false => USUAL_WIDTH,
            };
            for part in &item.shapes {
                let shape = match part {
                    world::Shape::Point(_) => None,
                    world::Shape::Line(points) => Some(Shape::Line(points.clone())),
                    world::Shape::Polygon { outline, holes } => {
                        Some(Shape::Polygon([outline].into_iter().chain(holes).cloned().collect()))
                    }
                };
                let is_area = matches!(shape, Some(Shape::Polygon(_)));
                let name = item.name.as_deref().unwrap_or_default();
                let is_added = (kind_of(item, is_area).map_err(blame)?.zip(shape))
                    .is_some_and(|(kind, shape)| self.add(name, kind, shape, width));
                if !is_added {
                    let kind = item.kind.clone().unwrap_or_else(|| "no kind".to_owned());
                    *left_out.entry(kind).or_default() += 1;
                }
            }
        }
        Ok(left_out)
    }

    pub(crate) fn finish(self) -> Result<Terrain, String> {
        let around =
            |hill: &Hill| Bounds { low: hill.center, high: hill.center }.grown(hill.radius * 1.1);
        let relief: Vec<Vec2> =
            (self.hills.iter().map(around).flat_map(|hill| [hill.low, hill.high]))
                .chain(self.elevation.iter().flat_map(|grid| [grid.southwest, grid.northeast()]))
                .collect();
        let shapes = || self.features.iter().map(|feature| &feature.shape);
        if let Some(all) =
            Bounds::around(shapes().flat_map(Shape::points).chain(relief.iter().copied()))
            && all.size().x.max(all.size().y) > WIDEST
        {
            return Err(format!(
                "the terrain stretches from [{:.0}, {:.0}] to [{:.0}, {:.0}], more than {} km",
                all.low.x,
                all.low.y,
                all.high.x,
                all.high.y,
                WIDEST / 1e3,
            ));
        }
        if shapes().flat_map(Shape::sides).map(|side| side.length()).sum::<f64>() > LONGEST {
            return Err(format!("the terrain has more than {} km of outlines", LONGEST / 1e3));
        }
        let grid = self.elevation.map(filled);
        let spacing = (self.hills.iter().map(|hill| hill.radius / 16.0))
            .chain(grid.iter().map(|grid| grid.cell.x.min(grid.cell.y)))
            .fold(f64::INFINITY, f64::min);
        let height = |point: Vec2| {
            let base = grid.as_ref().and_then(|grid| grid.height_at(middles(grid).clamp(point)));
            base.unwrap_or(0.0) + self.hills.iter().map(|hill| hill.height_at(point)).sum::<f64>()
        };
        // Sampling a lone grid at the middles of its own cells keeps its heights as they are.
        let bounds = match &grid {
            Some(grid) if self.hills.is_empty() => Some(middles(grid)),
            _ => Bounds::around(relief),
        };
        Ok(Terrain {
            relief: bounds.map(|bounds| Relief::new(bounds, spacing, height)),
            frame: self.frame,
            ..Terrain::new(self.features, self.discovery_range)
        })
    }
}

impl Hill {
    fn height_at(&self, point: Vec2) -> f64 {
        let inward = (1.0 - point.distance(self.center) / self.radius).max(0.0);
        self.height * inward * inward * (3.0 - 2.0 * inward)
    }
}

fn middles(grid: &Elevation) -> Bounds {
    let low = grid.southwest + grid.cell * 0.5;
    let [columns, rows] = [grid.columns, grid.rows].map(|count| (count - 1) as f64);
    Bounds { low, high: low + Vec2::new(grid.cell.x * columns, grid.cell.y * rows) }
}

/// A grid in which each unknown cell has the height of a nearest known one.
fn filled(mut grid: Elevation) -> Elevation {
    let (columns, heights) = (grid.columns, &mut grid.heights);
    let mut known: VecDeque<usize> =
        (0..heights.len()).filter(|&cell| !heights[cell].is_nan()).collect();
    while let Some(cell) = known.pop_front() {
        let west = (cell % columns > 0).then(|| cell - 1);
        let east = (cell % columns + 1 < columns).then_some(cell + 1);
        for next in
            [west, east, cell.checked_sub(columns), Some(cell + columns)].into_iter().flatten()
        {
            if heights.get(next).is_some_and(|height| height.is_nan()) {
                heights[next] = heights[cell];
                known.push_back(next);
            }
        }
    }
    grid
}

/// What an item does, by our own words or OpenStreetMap's. Footprints often come with neither.
fn kind_of(item: &MapItem, is_area: bool) -> Result<Option<Kind>, String> {
    let word = match item.kind.as_deref() {
        None if is_area => "building",
        Some("city_wall") => "wall",
        Some("hedge") => "cover",
        Some("water" | "river" | "cliff") => "impassable",
        Some("wood" | "forest" | "wetland" | "scrub") => "woods",
        Some(word) => word,
        None => return Ok(None),
    };
    let mut kinds = KINDS.into_iter().chain([("woods", WOODS)]);
    let Some((_, mut kind)) = kinds.find(|kind| kind.0 == word) else { return Ok(None) };
    match &mut kind {
        Kind::Building { height } | Kind::Wall { height } | Kind::Cover { height } => {
            *height = item.height.unwrap_or(*height);
        }
        Kind::Ground { speeds } | Kind::Bridge { speeds } => {
            *speeds = property(item, "speed_factor", 0.0, 1.0)?.map_or(*speeds, |it| [it; 3]);
        }
        Kind::Minefield { hidden, .. } => {
            *hidden = item.properties.get("hidden").and_then(|it| it.as_bool()).unwrap_or(*hidden);
        }
    }
    Ok(Some(kind))
}

fn property(item: &MapItem, key: &str, low: f64, high: f64) -> Result<Option<f64>, String> {
    let Some(value) = item.properties.get(key).filter(|it| !it.is_null()) else { return Ok(None) };
    let text = || value.as_str()?.trim_end_matches('m').trim().parse().ok();
    match value.as_f64().or_else(text) {
        Some(number) if (low..=high).contains(&number) => Ok(Some(number)),
        _ => Err(format!("has a `{key}` that is not a number from {low} to {high}")),
    }
}
