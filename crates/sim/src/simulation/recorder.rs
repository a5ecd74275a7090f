//! Keeping a recording of a run.

use drillmaster_world::{Activity, EntityState, Event, Recording, Track};

use crate::Scenario;

#[derive(Clone, Debug, Default)]
pub(super) struct Recorder {
    times: Vec<f64>,
    /// All entities at the first time, then all at the second, and so on.
    states: Vec<EntityState>,
    pub(super) activities: Vec<Activity>,
}

impl Recorder {
    pub(super) fn sample(&mut self, time: f64, states: impl Iterator<Item = EntityState>) {
        self.times.push(tidy(time));
        self.states.extend(states);
    }

    pub(super) fn recording(&self, scenario: &Scenario, seed: u64) -> Recording {
        let count = scenario.entities.len();
        let tracks = scenario.entities.iter().enumerate().map(|(index, placement)| {
            let states = || self.states.iter().skip(index).step_by(count);
            Track {
                name: placement.name.clone(),
                times: self.times.clone(),
                positions: states().map(|state| state.position).collect(),
                headings: states().map(|state| state.heading.heading()).collect(),
                speeds: states().map(|state| state.speed).collect(),
                entity_type: Some(placement.entity_type.name.clone()),
                ..Track::default()
            }
        });
        let events = self.activities.iter().map(|activity| Event {
            time: tidy(activity.time),
            entity: scenario.entities[activity.entity.0 as usize].name.clone(),
            event: activity.change.name().to_owned(),
            name: scenario.vocabulary.action_word(activity.action).name.to_string(),
            ..Event::default()
        });
        Recording {
            metadata: vec![
                ("scenario".to_owned(), scenario.name.clone()),
                ("seed".to_owned(), seed.to_string()),
            ],
            tracks: tracks.collect(),
            events: events.collect(),
            ..Recording::default()
        }
    }
}

/// So that three steps of 0.1 s are written as 0.3 s.
fn tidy(time: f64) -> f64 {
    if time.abs() < 1e6 { (time * 1e9).round() / 1e9 } else { time }
}
