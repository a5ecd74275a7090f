//! Recordings as a worse instrument would have made them.

use drillmaster_learn::{gaussian, seeded};
use drillmaster_world::{Recording, Vec2};
use rand::Rng;

/// With Gaussian noise of this deviation on each coordinate, and each sample but a track's first
/// dropped with this chance.
pub(crate) fn blurred(recording: &Recording, meters: f64, dropped: f64, seed: u64) -> Recording {
    let (mut recording, mut chance) = (recording.clone(), seeded(seed, 0));
    for track in &mut recording.tracks {
        let kept = (0..track.times.len()).filter(|&row| row == 0 || !chance.random_bool(dropped));
        *track = track.select(&Vec::from_iter(kept));
        for position in &mut track.positions {
            *position += Vec2::new(gaussian(&mut chance), gaussian(&mut chance)) * meters;
        }
    }
    recording
}
