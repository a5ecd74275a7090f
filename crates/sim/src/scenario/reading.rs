//! Reading a scenario's file, in the order in which its parts refer to each other.

use std::collections::BTreeSet;
use std::sync::Arc;

use drillmaster_behavior::Dimension;
use drillmaster_world::{Body, MOST_TICKS, SAME_TIME};

use super::catalog::{self, Catalog};
use super::document::{Document, Problem, Read, Table, Value};
use super::entities::Listing;
use super::files::{Fingerprinted, Library};
use super::named::Named;
use super::organization::Organization;
use super::{Area, Files, Placement, Route, Scenario, ScenarioError, forces, places, terrain};
use crate::chance::fingerprint;
use crate::terrain::Terrain;

/// The version of the format, which a file states as `scenario = 1`.
const VERSION: u32 = 1;
const KEYS: &[&str] = &[
    "scenario",
    "name",
    "duration",
    "step",
    "record",
    "perception",
    "collisions",
    "origin",
    "terrain",
    "types",
    "weapon",
    "type",
    "formation",
    "route",
    "area",
    "forces",
    "side",
    "unit",
    "entity",
    "assign",
    "phase",
    "on_call",
    "replanning",
    "event",
    "end",
    "measure",
    // Read by whoever joins one.
    "exercise",
    "hla",
];
/// Rows in the recording of one run.
const MOST_ROWS: f64 = 1e7;
/// GiB of running state, for the behaviors of all entities together.
const MOST_STATE: u64 = 1;

/// The parts of a scenario that later parts refer to, while it is being read.
pub(super) struct Reading<'a> {
    pub(super) library: Library<'a>,
    pub(super) terrain: Terrain,
    pub(super) catalog: Catalog,
    pub(super) routes: Named<Arc<Route>>,
    pub(super) areas: Named<Area>,
    pub(super) messages: Named<()>,
    pub(super) organization: Organization,
    pub(super) entities: Vec<Placement>,
    /// The conflicts between behaviors and types that have been warned of.
    pub(super) conflicts: BTreeSet<String>,
}

impl Scenario {
    /// Reads the TOML `text`, which messages call `file_name`, and the files that it names.
    pub fn parse(file_name: &str, text: &str, files: &dyn Files) -> Result<Self, ScenarioError> {
        let files = Fingerprinted {
            files,
            so_far: fingerprint(text.as_bytes()).into(),
            behaviors: 0.into(),
        };
        files.add(fingerprint(catalog::BUILT_IN.as_bytes()));
        let read = |document: Document<'_>| Self::read(document.root(), file_name, &files);
        Document::parse(text).and_then(read).map_err(|problem| ScenarioError {
            diagnostic: match &problem {
                Problem::Here(diagnostic) => Some(diagnostic.clone()),
                Problem::Elsewhere(_) => None,
            },
            message: problem.render(file_name, text),
        })
    }

    fn read(root: Value<'_>, file_name: &str, files: &Fingerprinted<'_>) -> Read<Self> {
        check_version(root)?;
        let table = root.table(KEYS)?;
        let mut reading = Reading::begin(&table, files)?;
        let (listings, roster) = reading.read_entities(table.list("entity")?)?;
        reading.read_assignments(table.list("assign")?, &listings, &roster)?;
        let mut script = reading.read_script(&table, &roster)?;
        let phases = reading.read_phases(&table, &mut script, &roster)?;
        let stem = file_name.rsplit(['/', '\\']).next().unwrap_or(file_name);
        let name = table.optional("name", Value::name)?;
        let duration = table.need("duration", "\"10 min\"")?;
        let perceptions = [("perceived", false), ("ground truth", true)];
        let mut scenario = Self {
            name: name.unwrap_or(stem.strip_suffix(".toml").unwrap_or(stem)).to_owned(),
            fingerprint: files.so_far.get() ^ files.behaviors.get(),
            setting: files.so_far.get(),
            start: 0.0,
            duration: duration.seconds()?,
            step: read_step(&table, &listings, &reading.entities)?,
            record_period: 1,
            is_ground_truth: table
                .optional("perception", |it| it.choice(&perceptions))?
                .unwrap_or(false),
            has_collisions: table.optional("collisions", Value::flag)?.unwrap_or(true),
            frame: reading.library.frame,
            terrain: reading.terrain.into(),
            catalog: reading.catalog.into(),
            routes: reading.routes.into(),
            given_route: None,
            areas: reading.areas.into(),
            messages: reading.messages.into(),
            organization: reading.organization.into(),
            entities: reading.entities,
            script: script.into(),
            phases: phases.into(),
            replans: table.optional("replanning", Value::flag)?.unwrap_or(true),
            cues: Arc::default(),
            added: files.added_words(),
            cast_from: None,
        };
        scenario.record_period =
            scenario.period(table.optional("record", Value::seconds)?.unwrap_or(0.0));
        scenario.check_size(duration)?;
        scenario.check_state(file_name)?;
        crate::simulation::Sharing::check(&scenario)
            .map_err(|error| Problem::Elsewhere(format!("{file_name}: {error}")))?;
        scenario.cue_replayed_events();
        terrain::warn_of_distant_grid(&scenario, &table, file_name);
        Ok(scenario)
    }

    fn check_size(&self, duration: Value<'_>) -> Read<()> {
        let steps = self.steps() as f64;
        if steps > MOST_TICKS as f64 {
            let message = format!("this is more than {MOST_TICKS} steps of {} s", self.step);
            return Err(duration.error(message, "shorten the run, or lengthen its `step`"));
        }
        let rows = steps * self.entities.len() as f64;
        if rows > MOST_ROWS * self.record_period as f64 {
            let enough = ((rows / MOST_ROWS).ceil() * self.step).ceil();
            let help = format!("shorten the run, or record less often: `record = \"{enough} s\"`");
            return Err(
                duration.error(format!("the tracks would have more than {MOST_ROWS} rows"), help)
            );
        }
        Ok(())
    }

    fn check_state(&self, file_name: &str) -> Read<()> {
        let assignments = self.entities.iter().filter_map(|it| it.control.assignment());
        let sizes = assignments.map(|it| (it.drill.behavior().state_size() as u64, &it.source));
        match sizes.clone().max_by_key(|it| it.0) {
            Some((largest, source)) if sizes.map(|it| it.0).sum::<u64>() > MOST_STATE << 30 => {
                Err(Problem::Elsewhere(format!(
                    "{file_name}: its entities' behaviors need more than {MOST_STATE} GiB, with \
                     {largest} bytes for each that has {}; use fewer entities, or a smaller behavior",
                    source.file_name()
                )))
            }
            _ => Ok(()),
        }
    }
}

impl<'a> Reading<'a> {
    /// Reads all that comes before the listed entities.
    fn begin(table: &Table<'_>, files: &'a dyn Files) -> Read<Self> {
        let terrain = terrain::read(table, files)?;
        let mut library = Library::new(files, terrain.frame());
        let catalog = Catalog::read(table, &mut library)?;
        let forces = table.optional("forces", |it| forces::read(it, &catalog, &mut library))?;
        let (mut organization, entities) = forces.unwrap_or_default();
        let (routes, areas) =
            (places::read_routes(table, &mut library)?, places::read_areas(table)?);
        organization.add(table, &catalog, &routes)?;
        let (messages, conflicts) = (Named::new("message"), BTreeSet::new());
        Ok(Self {
            library,
            terrain,
            catalog,
            routes,
            areas,
            messages,
            organization,
            entities,
            conflicts,
        })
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
fn read_step(table: &Table<'_>, listings: &[Listing<'_>], entities: &[Placement]) -> Read<f64> {
    let tick = |entity: &Placement| entity.body.tick;
    let smallest = entities.iter().filter(|it| it.control.decides()).map(tick).reduce(f64::min);
    let smallest = smallest.or(entities.iter().map(tick).reduce(f64::min));
    let stated = table.optional("step", |it| it.quantity(Dimension::TIME, 0.001..=3600.0))?;
    let step = stated.or(smallest).unwrap_or(Body::default().tick);
    for (index, Placement { name, body, control, .. }) in entities.iter().enumerate() {
        if control.decides() && ((body.tick / step).round() * step - body.tick).abs() > SAME_TIME {
            let listing = listings.iter().find(|it| it.entity == index).map(|it| it.table.whole);
            return Err(table.get("step").or(listing).unwrap_or(table.whole).error(
                format!(
                    "`{name}` ticks every {} s, which is no whole number of steps of {step} s",
                    body.tick
                ),
                "give the scenario a `step` that divides every tick",
            ));
        }
    }
    Ok(step)
}
