//! What the player's script reads: the type `Run` of `run.js`.

use drillmaster_world::{Stance, Track, Vec2};
use serde_json::{Value, json};

use super::{Playback, Shape, part};
use crate::axis::extent;
use crate::palette::{Colors, NO_SIDE};
use crate::text::shorten;

const MOST_ENTITIES: usize = 2000;
const MOST_FRAMES: usize = 6000;
/// Positions of all entities in all frames.
const MOST_SAMPLES: usize = 200_000;
const MOST_SHOTS: usize = 10_000;
/// Corners of all shapes.
const MOST_CORNERS: usize = 60_000;
/// Heights along each side of the relief.
const RELIEF_ACROSS: u32 = 160;
/// Positions are whole numbers of this many to the meter.
const PER_METER: f64 = 20.0;
/// Follows the stances.
const DESTROYED: usize = Stance::ALL.len();

/// The data, and phrases for whatever it holds only a part of.
pub(super) fn encode(playback: &Playback<'_>) -> (Value, Vec<String>) {
    let recording = playback.recording;
    let mut omissions = Vec::new();
    let mut note = |shown: usize, all: usize, what: &str| {
        omissions.extend((shown < all).then(|| part(shown, all, what)));
    };
    let tracks: Vec<&Track> = spread(&recording.tracks, MOST_ENTITIES).collect();
    note(tracks.len(), recording.tracks.len(), "entities");
    let (start, end) = recording.span().unwrap_or_default();
    let samples = tracks.iter().map(|track| track.times.len()).max().unwrap_or(0);
    let frames = samples.min(MOST_FRAMES).min(MOST_SAMPLES / tracks.len().max(1)).max(2);
    note(frames, samples, "positions of each entity");
    let times: Vec<f64> = (0..frames)
        .map(|frame| start + (end - start) * frame as f64 / (frames - 1) as f64)
        .collect();

    let positions = || tracks.iter().flat_map(|track| &track.positions);
    let (west, east) = extent(positions().map(|at| at.x)).unwrap_or_default();
    let (south, north) = extent(positions().map(|at| at.y)).unwrap_or_default();
    let center = Vec2::new(west.midpoint(east), south.midpoint(north));
    let size = Vec2::new((east - west).max(20.0), (north - south).max(20.0));
    let grid = Grid { center };

    let mut sides: Vec<&str> = Vec::new();
    let entities: Vec<Value> = (tracks.iter())
        .map(|track| {
            let side = track.side.as_deref().unwrap_or_default();
            let index = sides.iter().position(|known| *known == side).unwrap_or_else(|| {
                sides.push(side);
                sides.len() - 1
            });
            entity(track, index, &times, grid)
        })
        .collect();
    let shapes = nearest_shapes(&playback.shapes, center);
    note(shapes.len(), playback.shapes.len(), "shapes of the terrain");
    let shots: Vec<Value> = spread(&playback.shots, MOST_SHOTS)
        .map(|shot| {
            json!([
                hundredths(shot.time - start),
                grid.path(shot.from.into_iter().chain([shot.to]))
            ])
        })
        .collect();
    note(shots.len(), playback.shots.len(), "shots");

    let mut kinds: Vec<_> = shapes.iter().map(|shape| shape.kind).collect();
    kinds.dedup();
    let look = |kind: &crate::ShapeKind| {
        let (name, paint) = kind.look();
        let dashes =
            paint.dashes.into_iter().flat_map(|it| it.split(' ')).flat_map(str::parse::<f64>);
        json!({ "name": name, "fill": paint.fill, "stroke": paint.stroke, "width": paint.width, "dashes": dashes.collect::<Vec<_>>() })
    };
    let shape = |shape: &&Shape<'_>| {
        json!({
            "look": kinds.iter().position(|&kind| kind == shape.kind),
            "label": short(shape.label),
            "closed": shape.is_closed,
            "rings": shape.rings.iter().map(|ring| grid.path(ring.iter().copied())).collect::<Vec<_>>(),
            "toggles": shape.toggles.iter().map(|time| hundredths((time - start).max(-1.0))).collect::<Vec<_>>(),
        })
    };
    let mut colors = Colors::of_sides(playback.recording);
    let data = json!({
        "duration": end - start,
        "frames": frames,
        "perMeter": PER_METER,
        "size": [size.x, size.y],
        "sides": sides.iter().map(|name| json!({ "name": short(name), "color": colors.of(if name.is_empty() { NO_SIDE } else { name }) })).collect::<Vec<_>>(),
        "entities": entities,
        "looks": kinds.iter().map(look).collect::<Vec<_>>(),
        "shapes": shapes.iter().map(shape).collect::<Vec<_>>(),
        "shots": shots,
        "relief": playback.height.as_ref().map(|height| relief(height, center, 2.5 * size.x.max(size.y))),
    });
    (data, omissions)
}

/// Positions as small whole numbers.
#[derive(Clone, Copy)]
struct Grid {
    center: Vec2,
}

impl Grid {
    /// The step east and north to each point from the one before.
    fn path(self, points: impl Iterator<Item = Vec2>) -> Vec<i64> {
        let mut last = [0, 0];
        let step = |point: Vec2| {
            let offset = (point - self.center) * PER_METER;
            let next = [offset.x, offset.y].map(|value| value.clamp(-1e15, 1e15).round() as i64);
            let before = std::mem::replace(&mut last, next);
            [next[0] - before[0], next[1] - before[1]]
        };
        points.flat_map(step).collect()
    }
}

fn entity(track: &Track, side: usize, times: &[f64], grid: Grid) -> Value {
    let row_at = |time: f64| track.times.partition_point(|&it| it <= time + 1e-6).saturating_sub(1);
    let rows = || times.iter().map(|&time| row_at(time));
    let pose = |row: usize| match track.damages.get(row) {
        Some(&damage) if damage >= 1.0 => DESTROYED as i64,
        _ => track.stances.get(row).copied().flatten().unwrap_or_default() as i64,
    };
    let whole = |values: &[f64], row: usize, scale: f64| {
        values.get(row).filter(|it| it.is_finite()).map_or(-1, |it| (it * scale).round() as i64)
    };
    json!({
        "name": short(&track.name),
        "type": short(track.entity_type.as_deref().unwrap_or_default()),
        "side": side,
        "path": grid.path(times.iter().map(|&time| track.position_at(time))),
        "heading": runs(rows().map(|row| whole(&track.headings, row, 1.0))),
        "pose": runs(rows().map(pose)),
        "damage": runs(rows().map(|row| whole(&track.damages, row, 100.0))),
    })
}

/// Each value, followed by how many times it stands in a row.
fn runs(values: impl Iterator<Item = i64>) -> Vec<i64> {
    let values: Vec<i64> = values.collect();
    values.chunk_by(|a, b| a == b).flat_map(|run| [run[0], run.len() as i64]).collect()
}

/// At most `most` items, taken evenly.
fn spread<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    items.iter().step_by(items.len().div_ceil(most).max(1))
}

/// As many shapes as fit, those near the action first; in the order of drawing.
fn nearest_shapes<'a>(shapes: &'a [Shape<'a>], center: Vec2) -> Vec<&'a Shape<'a>> {
    let distance = |shape: &Shape<'_>| {
        shape.rings.iter().flatten().map(|at| at.distance(center)).fold(f64::INFINITY, f64::min)
    };
    let mut ranked: Vec<_> = shapes.iter().map(|shape| (distance(shape), shape)).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut room = MOST_CORNERS;
    let fits = |shape: &&Shape<'_>| {
        room.checked_sub(shape.rings.iter().map(Vec::len).sum()).map(|left| room = left).is_some()
    };
    let mut kept: Vec<_> = ranked.into_iter().map(|it| it.1).filter(fits).collect();
    kept.sort_by_key(|shape| shape.kind);
    kept
}

/// Decimeters over a square, row by row from the north.
fn relief(height: &dyn Fn(Vec2) -> f64, center: Vec2, side: f64) -> Value {
    let offset = |index: u32| ((f64::from(index) + 0.5) / f64::from(RELIEF_ACROSS) - 0.5) * side;
    let place = |index: u32| {
        center + Vec2::new(offset(index % RELIEF_ACROSS), -offset(index / RELIEF_ACROSS))
    };
    let heights = (0..RELIEF_ACROSS * RELIEF_ACROSS)
        .map(|index| (height(place(index)) * 10.0).round() as i64);
    json!({ "side": side, "across": RELIEF_ACROSS, "heights": runs(heights) })
}

fn hundredths(seconds: f64) -> f64 {
    (seconds * 100.0).round() / 100.0
}

fn short(text: &str) -> String {
    crate::text::printable(&shorten(text, 1.0, 150.0))
}
