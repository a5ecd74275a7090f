//! The after-action review of a run: a map that plays, its timeline, and the losses.

use std::collections::{BTreeMap, BTreeSet};

use drillmaster_report::{Chart, Map, Page, Playback, ShapeKind, Shot, clock};
use drillmaster_sim::Scenario;
use drillmaster_sim::terrain::{Feature, Kind, Shape, Terrain};
use drillmaster_world::{Event, Recording, Track, Vec2};

use super::plans::add_plans;
use super::timeline::{moments, text};

/// Tracks that the still map names, and that it has at all.
const NAMED_TRACKS: usize = 7;
const MOST_TRACKS: usize = 200;
const MOST_SHAPES: usize = 2000;
const MOST_LOSSES: usize = 300;

pub(crate) fn add_review(page: &mut Page, recording: &Recording, scenario: &Scenario) {
    let terrain = scenario.terrain();
    page.heading("What happened").playback(&playback(recording, terrain));
    add_plans(page, &recording.events, recording.span().map_or(0.0, |span| span.0));
    add_losses(page, recording, &scenario.objects().collect());
    page.heading("Tracks").picture("tracks", still_map(recording, terrain).draw());
}

fn playback<'a>(recording: &'a Recording, terrain: &'a Terrain) -> Playback<'a> {
    let mut playback = Playback::new(recording);
    let is_change = |event: &&Event| matches!(&*event.name, "way blocked" | "way cleared");
    let changes: Vec<&Event> = recording.events.iter().filter(is_change).collect();
    for Feature { name, kind, shape } in terrain.features() {
        let mut toggles = Vec::new();
        if matches!(kind, Kind::Minefield { laid: false, .. }) {
            toggles.push(f64::NEG_INFINITY);
        }
        for change in &changes {
            // A block takes a bridge away, and puts a minefield there.
            let is_there = (change.name == "way blocked") == matches!(kind, Kind::Minefield { .. });
            if (text(change, "kind"), text(change, "feature")) == (Some(kind.name()), Some(name))
                && is_there != toggles.len().is_multiple_of(2)
            {
                toggles.push(change.time);
            }
        }
        playback.shape(
            look(*kind),
            shape.paths(),
            matches!(shape, Shape::Polygon(_)),
            name,
            toggles,
        );
    }
    if terrain.relief_extent().is_some() {
        playback.relief(|point| terrain.height(point));
    }
    let tracks: BTreeMap<&str, &Track> =
        recording.tracks.iter().map(|it| (&*it.name, it)).collect();
    for event in recording.events.iter().filter(|it| matches!(&*it.name, "fired" | "burst")) {
        let shooter = tracks.get(&*event.entity).filter(|_| event.name == "fired");
        let point = |at: &serde_json::Value| Some(Vec2::new(at[0].as_f64()?, at[1].as_f64()?));
        if let Some(to) = event.details.get("at").and_then(point) {
            let from = shooter.map(|track| track.position_at(event.time));
            playback.shot(Shot { time: event.time, from, to });
        }
    }
    moments(&recording.events).into_iter().for_each(|moment| playback.moment(moment));
    playback
}

fn look(kind: Kind) -> ShapeKind {
    match kind {
        Kind::Building { .. } => ShapeKind::Building,
        Kind::Wall { .. } => ShapeKind::Wall,
        Kind::Cover { .. } => ShapeKind::Cover,
        Kind::Ground { speeds } if speeds == [0.0; 3] => ShapeKind::Impassable,
        Kind::Ground { .. } => ShapeKind::Slow,
        Kind::Bridge { .. } => ShapeKind::Bridge,
        Kind::Minefield { .. } => ShapeKind::Minefield,
    }
}

/// Adds nothing if nobody was lost.
fn add_losses(page: &mut Page, recording: &Recording, objects: &BTreeSet<&str>) {
    let entities = || recording.tracks.iter().filter(|track| !objects.contains(&*track.name));
    let loss = |track| Some((lost_at(track)?, track));
    let mut losses: Vec<(f64, &Track)> = entities().filter_map(loss).collect();
    let Some((start, end)) = recording.span().filter(|_| !losses.is_empty()) else { return };
    let deaths = recording.events.iter().filter(|event| event.name == "destroyed");
    let deaths: BTreeMap<&str, &Event> = deaths.map(|event| (&*event.entity, event)).collect();
    // Tracks may be recorded less often than the world steps, and events are exact.
    losses
        .iter_mut()
        .for_each(|(time, track)| *time = deaths.get(&*track.name).map_or(*time, |it| it.time));
    losses.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut chart = Chart::new("Entities left", "Time (s)", "Entities")
        .colored_by_side(recording)
        .level("", 0.0);
    for (side, members) in sides(entities()) {
        let mut left = members as f64;
        let mut points = vec![(0.0, left)];
        for (time, _) in losses.iter().filter(|(_, track)| side_of(track) == side) {
            left -= 1.0;
            points.push((time - start, left));
        }
        chart = chart.steps(side, points.into_iter().chain([(end - start, left)]));
    }
    let row = |&(time, track): &(f64, &Track)| {
        let detail =
            |key| deaths.get(&*track.name).and_then(|it| text(it, key)).unwrap_or_default();
        let kind = track.entity_type.as_deref().unwrap_or_default();
        [&*clock(time - start), &track.name, side_of(track), kind, detail("by"), detail("cause")]
            .map(str::to_owned)
    };
    page.heading("Losses").picture("losses", chart.draw());
    page.table(
        ["Time", "Entity", "Side", "Type", "By", "Cause"],
        losses.iter().take(MOST_LOSSES).map(row),
    );
    if losses.len() > MOST_LOSSES {
        page.paragraph(format!("These are the first {MOST_LOSSES} of {}.", losses.len()));
    }
}

fn lost_at(track: &Track) -> Option<f64> {
    track.damages.iter().position(|&damage| damage >= 1.0).map(|row| track.times[row])
}

fn side_of(track: &Track) -> &str {
    track.side.as_deref().unwrap_or("no side")
}

/// Each side with its number of entities, by name.
fn sides<'a>(tracks: impl Iterator<Item = &'a Track>) -> BTreeMap<&'a str, usize> {
    let mut sides = BTreeMap::new();
    tracks.for_each(|track| *sides.entry(side_of(track)).or_default() += 1);
    sides
}

fn still_map(recording: &Recording, terrain: &Terrain) -> Map {
    let every = recording.tracks.len().div_ceil(MOST_TRACKS).max(1);
    let mut tracks: Vec<&Track> = recording.tracks.iter().step_by(every).collect();
    let is_crowd = tracks.len() > NAMED_TRACKS;
    let mut map =
        Map::new(if every == 1 { "Tracks".to_owned() } else { format!("One track in {every}") });
    if is_crowd {
        tracks.sort_by_key(|track| side_of(track));
        map = map.colored_by_side(recording);
    }
    for track in tracks {
        let name = if is_crowd { side_of(track) } else { &track.name };
        map = map.track(name, track.positions.iter().copied());
    }
    if terrain.features().len() <= MOST_SHAPES {
        for Feature { name, kind, shape } in terrain.features() {
            let mut paths = shape.paths().to_vec();
            if matches!(shape, Shape::Polygon(_)) {
                paths.iter_mut().for_each(|ring| ring.push(ring[0]));
            }
            map = map.shape(look(*kind), paths, name);
        }
    }
    map
}
