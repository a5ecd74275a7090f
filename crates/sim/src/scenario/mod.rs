//! Scenario files: a world's starting state.

mod document;
mod entities;
mod files;
mod places;
mod terrain;
mod types;

use std::sync::Arc;

use drillmaster_behavior::{Dimension, Vocabulary};
use drillmaster_world::{MOST_TICKS, SAME_TIME};

use self::document::{Document, Read, Table, Value};
pub(crate) use self::entities::{Assignment, Control, Placement};
pub use self::files::Files;
use self::files::Library;
pub(crate) use self::places::Route;
use self::types::Catalog;
use crate::terrain::Terrain;

/// The version of the format, which a file states as `scenario = 1`.
const VERSION: u32 = 1;
const KEYS: &[&str] = &[
    "scenario",
    "name",
    "duration",
    "step",
    "perception",
    "collisions",
    "origin",
    "terrain",
    "type",
    "entity",
];
/// Rows in the recording of one run.
const MOST_SAMPLES: f64 = 2e7;

/// What is wrong with a scenario: the file, the line, the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ScenarioError(String);

/// A world's starting state, checked and compiled. Clones share all that is large.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) name: String,
    /// The time on the clock at the start.
    pub(crate) start: f64,
    /// Seconds after which a run ends.
    pub(crate) duration: f64,
    /// Seconds between two states of the world.
    pub(crate) step: f64,
    pub(crate) vocabulary: Arc<Vocabulary>,
    pub(crate) terrain: Arc<Terrain>,
    /// By [`EntityId`](drillmaster_world::EntityId).
    pub(crate) entities: Vec<Placement>,
}

impl Scenario {
    /// Reads the TOML `text`, which messages call `file_name`, and the files that it names.
    pub fn parse(file_name: &str, text: &str, files: &dyn Files) -> Result<Self, ScenarioError> {
        let read = |document: Document<'_>| Self::read(document.root(), file_name, files);
        (Document::parse(text).and_then(read))
            .map_err(|problem| ScenarioError(problem.render(file_name, text)))
    }

    /// What reports call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Seconds between two states of the world.
    pub fn step(&self) -> f64 {
        self.step
    }

    /// The ground.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The steps of a run that nothing ends early.
    pub fn steps(&self) -> u64 {
        ((self.duration - SAME_TIME) / self.step).ceil() as u64
    }

    fn read(root: Value<'_>, file_name: &str, files: &dyn Files) -> Read<Self> {
        check_version(root)?;
        let table = root.table(KEYS)?;
        table.optional("perception", |it| it.choice(&[("ground truth", ())]))?;
        if let Some(value) = table.get("collisions")
            && value.flag()?
        {
            return Err(value.error("entities cannot collide", "write `collisions = false`"));
        }
        let vocabulary = Arc::new(crate::vocabulary());
        let mut catalog = Catalog::built_in();
        catalog.add(table.entries("type")?)?;
        let listed = table.list("entity")?;
        if listed.is_empty() {
            return Err(root.error("the scenario has no entities", "add an `[[entity]]` table"));
        }
        let entities = entities::read(&listed, &catalog, &mut Library::new(files, &vocabulary))?;
        let stem = file_name.rsplit(['/', '\\']).next().unwrap_or(file_name);
        let name = table.optional("name", Value::name)?;
        let duration = table.need("duration", "\"10 min\"")?;
        let scenario = Self {
            name: name.unwrap_or(stem.strip_suffix(".toml").unwrap_or(stem)).to_owned(),
            start: 0.0,
            duration: duration.seconds()?,
            step: read_step(&table, &listed, &entities)?,
            vocabulary,
            terrain: Arc::new(terrain::read(&table, files)?),
            entities,
        };
        let (steps, count) = (scenario.steps() as f64, scenario.entities.len() as f64);
        if steps > MOST_TICKS as f64 || steps * count > MOST_SAMPLES {
            let message = format!("{steps} steps of {count} entities are too many to record");
            return Err(duration.error(message, "shorten the run or lengthen its `step`"));
        }
        Ok(scenario)
    }
}

/// Goes before all else, since another version may have other keys.
fn check_version(root: Value<'_>) -> Read<()> {
    let Some(version) = root.entries()?.into_iter().find(|entry| entry.key == "scenario") else {
        let help = format!("a scenario starts with the line `scenario = {VERSION}`");
        return Err(root.error("this file does not say that it is a scenario", help));
    };
    match version.count(1..=1000)? {
        VERSION => Ok(()),
        other => Err(version.error(
            format!("this is a scenario of version {other}"),
            format!("this Drillmaster reads version {VERSION}; use a newer one"),
        )),
    }
}

/// The stated step, or else the smallest tick of a behavior, or else of any body.
fn read_step(table: &Table<'_>, listed: &[Value<'_>], entities: &[Placement]) -> Read<f64> {
    let decides = |entity: &&Placement| matches!(entity.control, Control::Behavior(_));
    let tick = |entity: &Placement| entity.body.tick;
    let smallest = entities.iter().filter(decides).map(tick).reduce(f64::min);
    let smallest = smallest.unwrap_or(entities.iter().map(tick).fold(f64::INFINITY, f64::min));
    let stated = table.optional("step", |it| it.quantity(Dimension::TIME, 0.001..=3600.0))?;
    let step = stated.unwrap_or(smallest);
    for (entity, &place) in entities.iter().zip(listed).filter(|(entity, _)| decides(entity)) {
        let (name, tick) = (&entity.name, entity.body.tick);
        if ((tick / step).round() * step - tick).abs() > SAME_TIME {
            return Err(table.get("step").unwrap_or(place).error(
                format!(
                    "`{name}` ticks every {tick} s, which is no whole number of steps of {step} s"
                ),
                "give the scenario a `step` that divides every tick",
            ));
        }
    }
    Ok(step)
}
