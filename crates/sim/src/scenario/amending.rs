//! What an instructor adds to a scenario while it runs, written as its `[[entity]]` tables are.

use std::sync::Arc;

use drillmaster_behavior::{Type, constant, parse_expr};
use drillmaster_world::{EntityId, Recording, SAME_TIME};

use super::document::{Document, Problem, Read, Value};
use super::files::Library;
use super::roster::Roster;
use super::{Control, Files, Reading, Scenario};
use crate::words::{AREA, FORMATION, MESSAGE, ROUTE};

const NEW_KEYS: &[&str] = &["name", "type", "side", "position", "heading"];
const BEHAVIOR_KEYS: &[&str] = &["behavior", "entry", "arguments", "target"];

impl Scenario {
    /// The names of its things of a kind, such as `route` or `entity`.
    pub fn names_of(&self, kind: &str) -> Vec<&str> {
        match kind {
            ROUTE => self.routes.iter().map(|it| it.0).collect(),
            AREA => self.areas.iter().map(|it| it.0).collect(),
            FORMATION => self.catalog.formations.iter().map(|it| it.0).collect(),
            MESSAGE => self.messages.iter().map(|it| it.0).collect(),
            _ => self.entities.iter().map(|it| &*it.name).collect(),
        }
    }

    /// Divides its step into parts of at most `longest` seconds, so that a driver feels no lag.
    /// Behaviors tick as often as before, and a stated `record` still holds.
    pub fn refine_step(&mut self, longest: f64) {
        let parts = (self.step / longest - SAME_TIME).ceil().max(1.0);
        self.step /= parts;
        if self.record_period > 1 {
            self.record_period *= parts as u64;
        }
    }

    /// Has an entity replay the track of its name, if the recording has one.
    pub fn replay_entity(&mut self, id: EntityId, recording: Arc<Recording>) {
        let placement = &mut self.entities[id.0 as usize];
        if let Some(track) = recording.tracks.iter().position(|it| it.name == placement.name) {
            placement.control = Control::Replay { recording, track };
            self.cue_replayed_events();
        }
    }

    /// A value as a behavior writes it, or the name of a thing.
    pub(crate) fn read_value(&self, text: &str, ty: &Type) -> Result<f64, String> {
        let Type::Handle(kind) = ty else {
            let expr = parse_expr(text).map_err(|errors| errors[0].to_string())?;
            return constant(&expr, ty).map_err(|error| error.to_string());
        };
        match self.names_of(kind).iter().position(|name| *name == text) {
            Some(number) => Ok(number as f64),
            None if text == "none" => Ok(f64::NAN),
            None => Err(format!("there is no {kind} `{text}`")),
        }
    }

    /// Adds the idle entity of a table with [`NEW_KEYS`].
    pub(crate) fn add_entity(&mut self, table: &str, files: &dyn Files) -> Result<(), String> {
        self.amend(table, files, |reading, root| {
            let name = root.table(NEW_KEYS)?.need("name", "\"A1\"")?;
            if reading.entities.iter().any(|it| Some(&*it.name) == name.text().ok()) {
                return Err(name.error("another entity has this name", "choose a new one"));
            }
            reading.read_entities(vec![root]).map(drop)
        })
    }

    /// Gives an entity the behavior of a table with [`BEHAVIOR_KEYS`].
    pub(crate) fn give(
        &mut self,
        id: EntityId,
        table: &str,
        files: &dyn Files,
    ) -> Result<(), String> {
        self.amend(table, files, |reading, root| {
            let roster = Roster::new(&reading.entities);
            reading.read_control(&root.table(BEHAVIOR_KEYS)?, id.0 as usize, &roster)
        })
    }

    /// Takes the step of a run that is under way. Each tick becomes a whole number of those.
    pub(crate) fn keep_pace_with(&mut self, running: &Self) {
        (self.step, self.record_period) = (running.step, running.record_period);
        for placement in self.entities.iter_mut().filter(|it| it.control.decides()) {
            let fitted = running.period(placement.body.tick) as f64 * running.step;
            if (fitted - placement.body.tick).abs() > SAME_TIME {
                placement.body.tick = fitted;
            }
        }
    }

    /// Only entities and messages can change. An error changes nothing.
    fn amend(
        &mut self,
        text: &str,
        files: &dyn Files,
        change: impl FnOnce(&mut Reading<'_>, Value<'_>) -> Read<()>,
    ) -> Result<(), String> {
        let mut reading = Reading {
            library: Library::new(files, self.frame),
            terrain: Default::default(),
            catalog: (*self.catalog).clone(),
            routes: (*self.routes).clone(),
            areas: (*self.areas).clone(),
            messages: (*self.messages).clone(),
            organization: (*self.organization).clone(),
            entities: self.entities.clone(),
            conflicts: Default::default(),
        };
        let read = Document::parse(text).and_then(|document| change(&mut reading, document.root()));
        read.map_err(|problem| match problem {
            Problem::Here(diagnostic) => diagnostic.to_string(),
            Problem::Elsewhere(message) => message,
        })?;
        (self.entities, self.messages) = (reading.entities, reading.messages.into());
        Ok(())
    }
}
