//! The entities of the others, as the built-in world gets to know them.

use std::collections::BTreeMap;

use drillmaster_link::exercise::{
    EntityReport, Identifier, Mapping, Names, Oddities, Timeouts, fitted_marking,
};
use drillmaster_sim::{Identity, Simulation};
use drillmaster_world::{EntityId, Marking};

use super::Settings;
use super::ground::Ground;

/// Entities that are taken into one run, beside those that its scenario lists.
const MOST_ADMITTED: usize = 20_000;

struct Other {
    entity: EntityId,
    time: f64,
    report: EntityReport,
    has_left: bool,
}

/// An entity of the scenario that is left to the others.
struct Part {
    entity: EntityId,
    name: String,
    id: Option<Identifier>,
    played_by: Option<Identifier>,
}

impl Part {
    fn fits(&self, report: &EntityReport) -> bool {
        let short = |name| Marking::parse(name).name;
        match self.id {
            Some(id) => id == report.id,
            None => {
                *report.marking == fitted_marking(&self.name)
                    || short(&report.marking) == short(&self.name)
            }
        }
    }
}

pub(super) struct Others {
    known: BTreeMap<Identifier, Other>,
    /// By entity, of those that have come.
    ids: BTreeMap<EntityId, Identifier>,
    parts: Vec<Part>,
    names: Names,
    /// Those that the world has yet to admit, and how many entities it has with them.
    newcomers: Vec<Identifier>,
    entities: u32,
    timeouts: Option<Timeouts>,
    pub(super) oddities: Oddities,
}

impl Others {
    pub(super) fn new(ground: &Ground, settings: &Settings, timeouts: Option<Timeouts>) -> Self {
        let listed: Vec<&str> = ground.scenario.0.identities().map(|it| it.name).collect();
        let mut names = Names::default();
        listed.iter().chain(&["scenario"]).for_each(|name| names.reserve(name));
        let part = |&entity: &EntityId| Part {
            entity,
            name: listed[entity.0 as usize].to_owned(),
            id: settings.identifiers.get(&entity).copied(),
            played_by: None,
        };
        Self {
            known: BTreeMap::new(),
            ids: BTreeMap::new(),
            parts: settings.remote.iter().map(part).collect(),
            names,
            newcomers: Vec::new(),
            entities: listed.len() as u32,
            timeouts,
            oddities: Oddities::default(),
        }
    }

    pub(super) fn count(&self) -> usize {
        self.known.len()
    }

    /// How many entities the world has, as far as is known here.
    pub(super) fn admitted(&self) -> usize {
        self.entities as usize - self.newcomers.len()
    }

    /// Gives the world's next number, and a name, to an entity of ours.
    pub(super) fn make_room_for(&mut self, name: &str) {
        self.names.reserve(name);
        self.ids.remove(&EntityId(self.admitted() as u32));
        self.entities += 1;
        for id in &self.newcomers {
            if let Some(other) = self.known.get_mut(id) {
                other.entity.0 += 1;
                self.ids.insert(other.entity, *id);
            }
        }
    }

    pub(super) fn entity(&self, id: Identifier) -> Option<EntityId> {
        self.known.get(&id).map(|other| other.entity)
    }

    pub(super) fn id(&self, entity: EntityId) -> Option<Identifier> {
        self.ids.get(&entity).copied()
    }

    /// The names of the scenario's entities that nobody has come for.
    pub(super) fn missing(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter(|part| part.played_by.is_none()).map(|part| &*part.name)
    }

    pub(super) fn take(
        &mut self,
        time: f64,
        report: EntityReport,
        ground: &Ground,
        mapping: &Mapping,
    ) {
        let kind = report.enumeration;
        let entity = match self.entity(report.id).or_else(|| self.cast(time, &report)) {
            _ if !report.spatial.is_believable()
                || ground.position(report.spatial.position).is_none() =>
            {
                return self.oddities.count("states more than 2,000 km from the scenario's origin");
            }
            Some(entity) => entity,
            // The built-in world has only what is on the ground.
            None if mapping.entity_type(kind).is_none()
                && (kind.is_munition() || !kind.is_on_land()) =>
            {
                return self.oddities.count("states of aircraft, ships and munitions");
            }
            None if self.names.count() == MOST_ADMITTED => {
                return self.oddities.count("states of entities past the first 20,000");
            }
            None => {
                self.names.give(report.id, &report.marking);
                self.newcomers.push(report.id);
                self.entities += 1;
                EntityId(self.entities - 1)
            }
        };
        self.ids.insert(entity, report.id);
        self.known.insert(report.id, Other { entity, time, report, has_left: false });
    }

    /// The part that a newcomer plays. One whose player is gone is free again, since a simulator
    /// that loads its scenario anew gives out new identifiers.
    fn cast(&mut self, time: f64, report: &EntityReport) -> Option<EntityId> {
        let is_gone = |id| self.known.get(&id).is_none_or(|other| self.is_gone(other, time));
        let is_free = |part: &Part| part.fits(report) && part.played_by.is_none_or(is_gone);
        let index = self.parts.iter().position(is_free)?;
        if let Some(earlier) = self.parts[index].played_by.replace(report.id) {
            self.known.remove(&earlier);
        }
        Some(self.parts[index].entity)
    }

    pub(super) fn part_from(&mut self, id: Identifier) {
        self.known.entry(id).and_modify(|other| other.has_left = true);
    }

    fn is_gone(&self, other: &Other, time: f64) -> bool {
        other.has_left
            || self.timeouts.is_some_and(|it| time - other.time > it.after(&other.report))
    }

    /// Tells the world where they all will be at this time.
    pub(super) fn show(
        &mut self,
        time: f64,
        world: &mut Simulation,
        ground: &Ground,
        mapping: &Mapping,
    ) {
        let describe = |id: Identifier| {
            let report = &self.known[&id].report;
            (
                self.names.of(id),
                mapping.allegiance(report.force),
                mapping.entity_type(report.enumeration),
            )
        };
        let described: Vec<_> =
            std::mem::take(&mut self.newcomers).into_iter().map(describe).collect();
        let newcomers = described.iter().map(|(name, side, kind)| Identity {
            name,
            side: side.as_deref(),
            entity_type: kind.unwrap_or_default(),
        });
        world.admit(&newcomers.collect::<Vec<_>>());
        for other in self.known.values().filter(|other| !self.is_gone(other, time)) {
            if let Some((state, condition)) = ground.reckon(&other.report, time - other.time) {
                world.tell(other.entity, state, condition);
            }
        }
    }
}
