//! Making a clean, labeled recording look like one from the field.

use std::collections::BTreeMap;

use drillmaster_learn::{gaussian, seeded};
use drillmaster_world::{Recording, Vec2};
use rand::seq::SliceRandom;

/// Adds normal noise with this standard deviation, in meters, to each coordinate of each position.
/// Speeds and headings are dropped, since they would give the true motion away.
pub fn add_noise(recording: &mut Recording, deviation: f64, seed: u64) {
    let random = &mut seeded(seed, 0);
    for track in &mut recording.tracks {
        for position in &mut track.positions {
            *position += Vec2::new(gaussian(random), gaussian(random)) * deviation;
        }
        track.speeds.clear();
        track.headings.clear();
    }
}

/// Puts the entities in a random order as `E1`, `E2` and so on. Drops the notes, and the events
/// that say what a behavior was doing. Gives each old name's new one.
pub fn shuffle_names(recording: &mut Recording, seed: u64) -> BTreeMap<String, String> {
    recording.tracks.shuffle(&mut seeded(seed, 1));
    let mut names = BTreeMap::new();
    for (index, track) in recording.tracks.iter_mut().enumerate() {
        let name = format!("E{}", index + 1);
        names.insert(std::mem::replace(&mut track.name, name.clone()), name);
    }
    recording.metadata.clear();
    recording.events.retain(|it| !matches!(&*it.event, "start" | "end" | "halt"));
    let rename =
        |name: &mut String| names.get(name).into_iter().for_each(|new| name.clone_from(new));
    for event in &mut recording.events {
        rename(&mut event.entity);
        for value in event.details.values_mut() {
            if let serde_json::Value::String(text) = value {
                rename(text);
            }
        }
    }
    names
}
