//! A scenario with the entities of a recording in place of its own.

use std::sync::Arc;

use drillmaster_world::{
    Body, EntityId, EntityState, Episode, Pair, Recording, SAME_TIME, Track, Vec2,
};

use super::cues::message_of;
use super::roster::Roster;
use super::script::Script;
use super::{Control, Placement, Scenario};
use crate::words::is_spelling_of;

impl Scenario {
    /// Open ground, with ground truth, no collisions and the built-in types.
    pub(crate) fn bare() -> Self {
        let text = r#"
            scenario = 1
            duration = "1 s"
            perception = "ground truth"
            collisions = false
        "#;
        let no_files: &[(&str, &str)] = &[];
        Self::parse("open ground", text, &no_files).expect("the text is sound")
    }

    /// This scenario's ground, types, sides and units, with the pair's subject to be driven from
    /// outside as entity 0, its target replayed as entity 1, and all others after them. The
    /// recording's events take the place of the scenario's.
    pub(crate) fn cast(&self, pair: &Pair) -> Self {
        let mut cast = self.recast(&pair.recording, &[pair.subject, pair.target]);
        let subject = &mut cast.entities[0];
        (subject.control, subject.watched) = (Control::Outside, vec![EntityId(1)]);
        if let Some(line) = &pair.route {
            cast.lay_route(line);
        }
        cast.cue_replayed_events();
        cast
    }

    /// The same with every track replayed, those of `first` before the others, and no cues yet.
    pub(super) fn recast(&self, recording: &Arc<Recording>, first: &[usize]) -> Self {
        let roster = Roster::new(&self.entities);
        let others = (0..recording.tracks.len()).filter(|it| !first.contains(it));
        let mut organization = (*self.organization).clone();
        let mut new_ids = vec![None; self.entities.len()];
        let mut entities = Vec::new();
        for (id, index) in (0..).map(EntityId).zip(first.iter().copied().chain(others)) {
            let track = &recording.tracks[index];
            let namesake = roster.get(&track.name).or_else(|| roster.get(track.marking().name));
            let namesake = namesake.filter(|old| new_ids[old.0 as usize].is_none());
            let mut placement = self.understudy(track, namesake);
            match (namesake, &track.side) {
                (Some(old), _) if placement.side.is_some() || track.side.is_none() => {
                    new_ids[old.0 as usize] = Some(id)
                }
                (_, side) => {
                    let sides = &mut organization.sides;
                    let number = |side: &String| {
                        sides.number(side).unwrap_or_else(|| sides.insert(side, Default::default()))
                    };
                    (placement.side, placement.unit) = (side.as_ref().map(number), None);
                }
            }
            placement.control = Control::Replay { recording: recording.clone(), track: index };
            entities.push(placement);
        }

        for unit in 0..organization.units.len() {
            let members = &mut organization.units[unit].members;
            *members = members.iter().filter_map(|old| new_ids[old.0 as usize]).collect();
        }
        let (organization, script) = (organization.into(), Script::default().into());
        let mut cast =
            Self { entities, organization, script, phases: Arc::default(), ..self.clone() };
        cast.cast_from = Some(recording.clone());
        for report in recording.events.iter().filter(|it| is_spelling_of(&it.event, "report")) {
            Arc::make_mut(&mut cast.messages).insert(message_of(report), ());
        }
        cast
    }

    /// An entity as its namesake is equipped, or else as the type that its track names.
    fn understudy(&self, track: &Track, namesake: Option<EntityId>) -> Placement {
        let (name, start) = (track.name.clone(), EntityState::at_rest(Vec2::ZERO, Vec2::NORTH));
        let Some(old) = namesake.map(|id| self.placement(id)) else {
            let stated = track.entity_type.as_ref().and_then(|it| self.catalog.types.get(it));
            return Placement::new(
                name,
                stated.cloned().unwrap_or_else(|| self.catalog.walker()),
                start,
            );
        };
        let Placement { body, side, unit, stance, health, magazine, reserve, .. } = *old;
        let fresh = Placement::new(name, old.entity_type.clone(), start);
        Placement { body, side, unit, stance, health, magazine, reserve, ..fresh }
    }

    /// A [`cast`](Self::cast) scenario that starts with an episode and steps by its tick.
    pub(crate) fn timed(&self, episode: &Episode, body: &Body) -> Self {
        let duration = episode.time(episode.ticks() - 1) - episode.start;
        let mut timed = Self { start: episode.start, step: episode.tick, duration, ..self.clone() };
        let (subject, track) = (&mut timed.entities[0], episode.pair.subject());
        subject.resume(track, row_at(track, episode.start));
        (subject.body, subject.start) = (*body, episode.starting_state(body));

        let tracks = vec![target_track(episode)];
        let recording = Arc::new(Recording { tracks, ..Default::default() });
        timed.entities[1].control = Control::Replay { recording, track: 0 };
        timed
    }
}

impl Placement {
    /// Takes its stance and health from a row of its track.
    pub(super) fn resume(&mut self, track: &Track, row: usize) {
        self.stance = track.stances.get(row).copied().flatten().unwrap_or(self.stance);
        if let Some(damage) = track.damages.get(row).filter(|damage| damage.is_finite()) {
            self.health = (1.0 - damage).clamp(0.0, 1.0);
        }
    }
}

/// The latest row at or before a time, or else the first.
pub(super) fn row_at(track: &Track, time: f64) -> usize {
    track.times.partition_point(|&sample| sample <= time + SAME_TIME).saturating_sub(1)
}

/// The target's track with the episode's own positions, which learning may have smoothed.
fn target_track(episode: &Episode) -> Track {
    let recorded = episode.pair.target();
    let positions = episode.target_with_lead_in().to_vec();
    let lead_in = (positions.len() - episode.ticks()) as f64;
    let time = |index: usize| episode.start + (index as f64 - lead_in) * episode.tick;
    let times: Vec<f64> = (0..positions.len()).map(time).collect();
    let rows: Vec<usize> = times.iter().map(|&time| row_at(recorded, time)).collect();
    Track { times, positions, ..recorded.select(&rows) }
}
