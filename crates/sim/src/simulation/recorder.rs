//! Keeping a recording of a run.

use drillmaster_world::{EntityId, EntityState, Event, Recording, Stance, Track, Vec2, World};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Simulation;
use super::state::Entity;
use super::witness::Spell;
use crate::Scenario;
use crate::scenario::Placement;

/// What events call the scenario itself.
const SCENARIO: &str = "scenario";
/// Events in the recording of one run. Later ones are counted and left out.
const MOST_EVENTS: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Recorder {
    /// By entity.
    samples: Vec<Vec<Sample>>,
    entries: Vec<Entry>,
    /// How many places in the order of events have been given out.
    serial: u64,
    left_out: u64,
    /// In a fork, the number of entries that were left behind.
    #[serde(skip)]
    forked_at: usize,
    /// By entity, the actions that are running or may yet be taken up again.
    pub(super) spells: Vec<Vec<Spell>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Sample {
    time: f64,
    state: EntityState,
    aim: Vec2,
    health: f64,
    stance: Stance,
}

/// An event. Its details are JSON text, which is small and easy to save.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    moment: Moment,
    entity: Option<EntityId>,
    /// Whose it is, if no entity's.
    unit: Option<usize>,
    event: Box<str>,
    name: Box<str>,
    details: Box<str>,
}

impl Entry {
    fn into_event(self, scenario: &Scenario) -> Event {
        Event {
            time: self.moment.time,
            entity: match (self.entity, self.unit) {
                (Some(id), _) => scenario.placement(id).name.clone(),
                (_, unit) => {
                    unit.map_or(SCENARIO, |it| scenario.organization.units.name(it)).to_owned()
                }
            },
            event: self.event.into(),
            name: self.name.into(),
            details: serde_json::from_str(&self.details).unwrap_or_default(),
        }
    }
}

/// A time, and a place among the events of that time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Moment {
    pub(super) time: f64,
    serial: u64,
}

/// The further fields of an event.
#[derive(Default)]
pub(super) struct Details(Map<String, Value>);

impl Details {
    pub(super) fn put(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.0.insert(key.to_owned(), value.into());
        self
    }

    pub(super) fn entity(
        &mut self,
        key: &str,
        id: Option<EntityId>,
        scenario: &Scenario,
    ) -> &mut Self {
        match id {
            Some(id) => self.put(key, &*scenario.placement(id).name),
            None => self,
        }
    }

    /// To the centimeter.
    pub(super) fn point(&mut self, key: &str, point: Vec2) -> &mut Self {
        self.put(key, [point.x, point.y].map(|meters| (meters * 100.0).round() / 100.0).as_slice())
    }
}

impl Recorder {
    pub(super) fn new(entities: usize) -> Self {
        let (samples, spells) = (vec![Vec::new(); entities], vec![Vec::new(); entities]);
        Self { samples, entries: Vec::new(), serial: 0, left_out: 0, forked_at: 0, spells }
    }

    pub(super) fn fork(&self) -> Self {
        Self {
            samples: vec![Vec::new(); self.samples.len()],
            entries: Vec::new(),
            forked_at: self.event_count(),
            spells: self.spells.clone(),
            ..*self
        }
    }

    /// `time` is that of the world whose recorder is `fork`.
    pub(super) fn rewind_to(&mut self, fork: Self, time: f64) {
        self.entries.truncate(fork.event_count() - self.forked_at);
        self.samples.truncate(fork.samples.len());
        for samples in &mut self.samples {
            samples.truncate(samples.partition_point(|it| it.time <= tidy(time)));
        }
        (self.serial, self.left_out, self.spells) = (fork.serial, fork.left_out, fork.spells);
    }

    pub(super) fn event_count(&self) -> usize {
        self.forked_at + self.entries.len()
    }

    pub(super) fn events_since(&self, count: usize, scenario: &Scenario) -> Vec<Event> {
        let later = self.entries.iter().skip(count.saturating_sub(self.forked_at));
        later.map(|entry| entry.clone().into_event(scenario)).collect()
    }

    pub(super) fn add_entity(&mut self) {
        self.samples.push(Vec::new());
        self.spells.push(Vec::new());
    }

    /// Forgets all events, and gives the entities' situations with their names and details.
    pub(super) fn take_situations(&mut self) -> Vec<(EntityId, Box<str>, Value)> {
        let situations = self.entries.drain(..).filter(|it| &*it.event == "situation");
        situations
            .filter_map(|it| Some((it.entity?, it.name, serde_json::from_str(&it.details).ok()?)))
            .collect()
    }

    pub(super) fn moment(&mut self, time: f64) -> Moment {
        self.serial += 1;
        Moment { time: tidy(time), serial: self.serial }
    }

    pub(super) fn add(
        &mut self,
        moment: Moment,
        entity: Option<EntityId>,
        event: &str,
        name: &str,
        details: impl FnOnce(&mut Details),
    ) {
        if self.event_count() == MOST_EVENTS {
            self.left_out += 1;
            return;
        }
        let mut written = Details::default();
        details(&mut written);
        let details = Value::Object(written.0).to_string().into();
        self.entries.push(Entry {
            moment,
            entity,
            unit: None,
            event: event.into(),
            name: name.into(),
            details,
        });
    }

    pub(super) fn add_for_unit(
        &mut self,
        time: f64,
        unit: usize,
        event: &str,
        name: &str,
        details: impl FnOnce(&mut Details),
    ) {
        let (moment, place) = (self.moment(time), self.entries.len());
        self.add(moment, None, event, name, details);
        self.entries.get_mut(place).into_iter().for_each(|entry| entry.unit = Some(unit));
    }

    /// Adds an event of an entity, or of the unit that it acts for.
    pub(super) fn add_for(
        &mut self,
        time: f64,
        (entity, unit): (EntityId, Option<usize>),
        scenario: &Scenario,
        event: &str,
        name: &str,
        more: impl FnOnce(&mut Details),
    ) {
        let Some(unit) = unit else {
            let moment = self.moment(time);
            return self.add(moment, Some(entity), event, name, more);
        };
        self.add_for_unit(time, unit, event, name, |details| {
            more(details.entity("by", Some(entity), scenario))
        });
    }

    /// Adds a row for each entity that is present and has none for this time.
    pub(super) fn sample(&mut self, time: f64, entities: &[Entity]) {
        let time = tidy(time);
        for (samples, entity) in self.samples.iter_mut().zip(entities) {
            if entity.is_present && samples.last().is_none_or(|last| last.time < time) {
                let Entity { state, aim, health, stance, .. } = *entity;
                samples.push(Sample { time, state, aim, health, stance });
            }
        }
    }

    fn into_recording(mut self, scenario: &Scenario, seed: u64) -> Recording {
        for id in (0..self.spells.len() as u32).map(EntityId) {
            self.close_spells(id, f64::INFINITY, scenario);
        }
        let order =
            |a: &Moment, b: &Moment| a.time.total_cmp(&b.time).then(a.serial.cmp(&b.serial));
        self.entries.sort_by(|a, b| order(&a.moment, &b.moment));
        let events = self.entries.into_iter().map(|entry| entry.into_event(scenario));
        let mut metadata = vec![
            ("scenario".to_owned(), scenario.name.clone()),
            ("seed".to_owned(), seed.to_string()),
        ];
        metadata.extend(
            (self.left_out > 0).then(|| ("events left out".to_owned(), self.left_out.to_string())),
        );
        // Where nothing can tell these columns apart from the usual, they would only be noise.
        let is_tactical = scenario.entities.iter().any(|it| it.entity_type.weapon.is_some())
            || self.samples.iter().flatten().any(|it| {
                it.health < 1.0 || it.stance != Stance::Standing || it.aim != it.state.heading
            });
        let tracks = self.samples.into_iter().zip(&scenario.entities).filter(|it| !it.0.is_empty());
        Recording {
            metadata,
            tracks: tracks
                .map(|(samples, placement)| track(&samples, placement, scenario, is_tactical))
                .collect(),
            events: events.collect(),
            frame: scenario.frame,
            ..Recording::default()
        }
    }
}

fn track(
    samples: &[Sample],
    placement: &Placement,
    scenario: &Scenario,
    is_tactical: bool,
) -> Track {
    let column = |is_wanted: bool, value: &dyn Fn(&Sample) -> f64| match is_wanted {
        true => samples.iter().map(value).collect(),
        false => Vec::new(),
    };
    let has_stances = is_tactical && placement.entity_type.stances.is_some();
    Track {
        name: placement.name.clone(),
        times: column(true, &|it| it.time),
        positions: samples.iter().map(|it| it.state.position).collect(),
        heights: column(scenario.terrain.relief_extent().is_some(), &|it| {
            scenario.terrain.height(it.state.position)
        }),
        headings: column(true, &|it| it.state.heading.heading()),
        speeds: column(true, &|it| it.state.speed),
        stances: samples.iter().filter(|_| has_stances).map(|it| Some(it.stance)).collect(),
        aims: column(is_tactical, &|it| it.aim.heading()),
        damages: column(is_tactical, &|it| 1.0 - it.health),
        side: placement.side.map(|side| scenario.organization.sides.name(side).to_owned()),
        entity_type: Some(placement.entity_type.name.clone()),
        columns: Vec::new(),
    }
}

/// So that three steps of 0.1 s are written as 0.3 s.
pub(super) fn tidy(time: f64) -> f64 {
    if time.abs() < 1e6 { (time * 1e9).round() / 1e9 } else { time }
}

impl Simulation {
    /// The run so far; empty unless the world was made by [`recorded`](Self::recorded).
    pub fn recording(&self) -> Recording {
        let Some(mut recorder) = self.recorder.clone() else { return Recording::default() };
        recorder.sample(self.time(), &self.state.entities);
        recorder.into_recording(&self.scenario, self.state.seed)
    }

    /// Seconds since the start.
    pub fn elapsed(&self) -> f64 {
        tidy(self.state.steps as f64 * self.scenario.step)
    }

    /// Notes a situation, of an entity or of the scenario itself, if the run is being recorded.
    pub(super) fn log(
        &mut self,
        entity: Option<EntityId>,
        name: &str,
        details: impl FnOnce(&Scenario, &mut Details),
    ) {
        self.log_at(self.time(), entity, "situation", name, details);
    }

    pub(super) fn log_at(
        &mut self,
        time: f64,
        entity: Option<EntityId>,
        event: &str,
        name: &str,
        details: impl FnOnce(&Scenario, &mut Details),
    ) {
        if let Some(recorder) = &mut self.recorder {
            let moment = recorder.moment(time);
            recorder.add(moment, entity, event, name, |written| details(&self.scenario, written));
        }
    }
}
