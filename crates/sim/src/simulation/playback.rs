//! Replayed entities and events.

use drillmaster_world::{AT_REST, EntityState, SAME_TIME, Track, Vec2, World};

use super::Simulation;
use super::state::{Entity, Letter};
use crate::scenario::{Cue, CueKind};
use crate::words::Stimulus;

/// Brings an entity to its recorded state at `time`, one step after its present state. It is
/// absent before and after its track, unless that is a single row.
pub(super) fn play(entity: &mut Entity, track: &Track, time: f64, step: f64) {
    let (before, position) = (entity.state, track.position_at(time));
    let speed = position.distance(before.position) / step;
    let traveling = (position - before.position).direction().filter(|_| speed >= AT_REST);
    let heading = track.heading_at(time).or(traveling).unwrap_or(before.heading);
    entity.state = EntityState { position, heading, speed };

    let rows = track.times.partition_point(|&sample| sample <= time + SAME_TIME);
    let (row, last) = (rows.saturating_sub(1), track.times[track.times.len() - 1]);
    let known = |column: &[f64]| column.get(row).copied().filter(|value| value.is_finite());
    entity.is_present = track.times.len() == 1 || rows > 0 && time < last + step - SAME_TIME;
    entity.stance = track.stances.get(row).copied().flatten().unwrap_or(entity.stance);
    entity.aim = known(&track.aims).map_or(heading, Vec2::from_heading);
    entity.health =
        known(&track.damages).map_or(entity.health, |damage| (1.0 - damage).clamp(0.0, 1.0));
}

impl Simulation {
    pub(super) fn play_cues(&mut self) {
        let (scenario, now) = (self.scenario.clone(), self.time());
        let is_due = |cue: &&Cue| cue.time <= now + SAME_TIME;
        while let Some(&Cue { time, kind }) =
            scenario.cues.get(self.state.cues_played).filter(is_due)
        {
            self.state.cues_played += 1;
            match kind {
                CueKind::Felt { entity, stimulus, by, weapon } => {
                    self.feel(entity, stimulus, time, by, weapon);
                    if let (Stimulus::FiredOn | Stimulus::Shelled, Some(weapon)) =
                        (stimulus, weapon)
                    {
                        let faded = (now - time) / scenario.placement(entity).entity_type.recovery;
                        self.suppress(
                            entity,
                            (scenario.catalog.weapons[weapon].suppression - faded).max(0.0),
                        );
                    }
                }
                CueKind::Message { sender, message, to, value, about } => {
                    let subject = about.map(|about| self.sighting(about));
                    self.send(
                        to,
                        Letter { message, sender: Some(sender), value, about },
                        subject,
                        time,
                    );
                }
                CueKind::Hazard(feature, is_hazard) => self.set_hazard(feature, is_hazard),
            }
        }
    }
}
