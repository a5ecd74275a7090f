//! The `[exercise]` table of a scenario.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use drillmaster_behavior::{Diagnostic, Dimension, constant};
use drillmaster_link::dis::{DisSettings, Version, address};
use drillmaster_link::exercise::{Enumeration, Identifier, Mapping, Thresholds, Timeouts};
use drillmaster_world::EntityId;
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::document::{Document, span_of, unknown};
use crate::{Result, Scenario};

/// The slowest and fastest that an exercise may run, as multiples of real time.
pub(crate) const SPEEDS: RangeInclusive<f64> = 0.01..=1e6;
/// A site and an application that other tools are unlikely to have by default.
const USUAL_APPLICATION: Identifier = Identifier::new(1, 4800, 0);

type Names<T> = BTreeMap<Spanned<String>, Spanned<T>>;

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    exercise: Table,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a map")]
struct Table {
    site: Option<Spanned<i64>>,
    application: Option<Spanned<i64>>,
    identifiers: Names<String>,
    types: Names<String>,
    weapons: Names<String>,
    forces: Names<i64>,
    remote: Vec<Spanned<String>>,
    speed: Option<Spanned<Value>>,
    wait_for_start: bool,
    heartbeat: Option<Spanned<Value>>,
    position_threshold: Option<Spanned<Value>>,
    angle_threshold: Option<Spanned<Value>>,
    dis: Option<DisTable>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a map")]
struct DisTable {
    send: Vec<Spanned<String>>,
    listen: Option<Spanned<String>>,
    broadcast: bool,
    interface: Option<Spanned<String>>,
    exercise: Option<Spanned<i64>>,
    version: Option<Spanned<i64>>,
    timeout: Option<Spanned<Value>>,
}

/// How a scenario's entities take part in an exercise, over any protocol.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    /// Our site and application. Entities are numbered from 1 within it.
    pub application: Identifier,
    /// Of the entities whose identifiers are stated.
    pub identifiers: BTreeMap<EntityId, Identifier>,
    /// Knows all of the scenario's sides and types.
    pub mapping: Mapping,
    /// The scenario's entities that are left to the others.
    pub remote: BTreeSet<EntityId>,
    /// Seconds of the exercise in one of the wall clock.
    pub speed: f64,
    /// Whether our entities stand frozen until the exercise is started.
    pub waits_for_start: bool,
    /// When our entities are reported.
    pub thresholds: Thresholds,
    /// Set if the scenario asks to be run over DIS.
    pub dis: Option<DisSettings>,
}

impl Settings {
    /// Reads them from the file that `scenario` was loaded from.
    pub(crate) fn load(path: &Path, scenario: &Scenario) -> Result<Self> {
        let document = Document::of_any_size(path)?;
        Self::read(document.parse::<File>()?.exercise, &document, scenario)
    }

    /// The same without the file's DIS addresses, whose names are then not even looked up.
    pub(crate) fn load_without_addresses(path: &Path, scenario: &Scenario) -> Result<Self> {
        let document = Document::of_any_size(path)?;
        let mut table = document.parse::<File>()?.exercise;
        table.dis = table.dis.map(|dis| DisTable { send: Vec::new(), listen: None, ..dis });
        Self::read(table, &document, scenario)
    }

    fn read(table: Table, document: &Document<'_>, scenario: &Scenario) -> Result<Self> {
        let reader = Reader(document);
        let mut application = USUAL_APPLICATION;
        let numbers = 1..=i64::from(Identifier::ALL - 1);
        for (field, value) in [
            (&mut application.site, &table.site),
            (&mut application.application, &table.application),
        ] {
            *field = reader
                .optional(value, |it| reader.whole(it, &numbers))?
                .map_or(*field, |it| it as u16);
        }
        let mut thresholds = Thresholds::default();
        for (field, value, dimension, range) in [
            (&mut thresholds.heartbeat, &table.heartbeat, Dimension::TIME, 0.0..=3600.0),
            (&mut thresholds.position, &table.position_threshold, Dimension::LENGTH, 0.0..=1e4),
            (&mut thresholds.angle, &table.angle_threshold, Dimension::ANGLE, 0.0..=180.0),
        ] {
            *field = reader.quantity(value, dimension, &range)?.unwrap_or(*field);
        }
        let entities: Vec<&str> = scenario.0.identities().map(|it| it.name).collect();
        let entity = |name| Ok(EntityId(reader.among(name, "entity", &entities)? as u32));
        let (mut identifiers, mut taken) = (BTreeMap::new(), BTreeSet::new());
        for (name, value) in &table.identifiers {
            let id: Identifier = reader.parsed(value)?;
            if id.of_someone().is_none() || !taken.insert(id) {
                let help = "give each entity its own, with a last number from 1 to 65532";
                return Err(document.error(span_of(value), "this identifier is not free", help));
            }
            identifiers.insert(entity(name)?, id);
        }
        Ok(Self {
            application,
            identifiers,
            mapping: reader.mapping(&table, &scenario.0)?,
            remote: table.remote.iter().map(entity).collect::<Result<_>>()?,
            speed: reader.quantity(&table.speed, Dimension::NONE, &SPEEDS)?.unwrap_or(1.0),
            waits_for_start: table.wait_for_start,
            thresholds,
            dis: reader.optional(&table.dis, |it| reader.dis(it))?,
        })
    }
}

struct Reader<'a>(&'a Document<'a>);

impl Reader<'_> {
    fn mapping(&self, table: &Table, scenario: &drillmaster_sim::Scenario) -> Result<Mapping> {
        let (mut mapping, types) = (Mapping::default(), scenario.type_names());
        let type_names: Vec<&str> = types.iter().map(|it| it.0).collect();
        for (name, value) in &table.types {
            self.among(name, "type", &type_names)?;
            mapping.set_type(name.get_ref(), self.parsed::<Enumeration>(value)?);
        }
        for (name, like) in types {
            like.into_iter().for_each(|like| mapping.add_type_like(name, like));
        }
        for (name, value) in &table.weapons {
            self.among(name, "weapon", &Vec::from_iter(scenario.weapons()))?;
            mapping.set_weapon(name.get_ref(), self.parsed::<Enumeration>(value)?);
        }
        for (name, value) in &table.forces {
            self.among(name, "side", &Vec::from_iter(scenario.sides()))?;
            mapping.set_side(name.get_ref(), self.whole(value, &(0..=255))? as u8);
        }
        mapping.add_sides(scenario.sides());
        Ok(mapping)
    }

    fn dis(&self, table: &DisTable) -> Result<DisSettings> {
        let mut settings = DisSettings::default();
        let network = &mut settings.network;
        network.send = table.send.iter().map(|it| self.address(it)).collect::<Result<_>>()?;
        network.listen = self.optional(&table.listen, |it| self.address(it))?;
        network.is_broadcast = table.broadcast;
        network.interface = self.optional(&table.interface, |it| self.parsed(it))?;
        let exercise = self.optional(&table.exercise, |it| self.whole(it, &(1..=255)))?;
        settings.exercise = exercise.map(|number| number as u8);
        if self.optional(&table.version, |it| self.whole(it, &(6..=7)))? == Some(6) {
            settings.version = Version::Six;
        }
        let timeout = self.quantity(&table.timeout, Dimension::TIME, &(0.001..=1e6))?;
        settings.timeouts = timeout.map_or(settings.timeouts, Timeouts::of);
        Ok(settings)
    }

    fn optional<V, T>(
        &self,
        value: &Option<V>,
        read: impl FnOnce(&V) -> Result<T>,
    ) -> Result<Option<T>> {
        value.as_ref().map(read).transpose()
    }

    fn among(&self, name: &Spanned<String>, what: &str, known: &[&str]) -> Result<usize> {
        let index = known.iter().position(|it| it == name.get_ref());
        index.ok_or_else(|| self.0.show(unknown(span_of(name), what, name.get_ref(), known)))
    }

    fn address(&self, text: &Spanned<String>) -> Result<SocketAddr> {
        address(text.get_ref()).map_err(|error| self.0.blame(span_of(text), error))
    }

    fn parsed<T: FromStr<Err: std::fmt::Display>>(&self, text: &Spanned<String>) -> Result<T> {
        text.get_ref().parse().map_err(|error| self.0.blame(span_of(text), error))
    }

    fn whole(&self, value: &Spanned<i64>, range: &RangeInclusive<i64>) -> Result<i64> {
        Some(*value.get_ref()).filter(|number| range.contains(number)).ok_or_else(|| {
            let help = format!("write a number from {} to {}", range.start(), range.end());
            self.0.error(span_of(value), "this is out of range", help)
        })
    }

    fn quantity(
        &self,
        value: &Option<Spanned<Value>>,
        dimension: Dimension,
        range: &RangeInclusive<f64>,
    ) -> Result<Option<f64>> {
        self.optional(value, |value| {
            self.0.expression(value, |expr| {
                let number = constant(expr, &dimension.into())?;
                let help = format!("keep it from {} to {}", range.start(), range.end());
                let error = Diagnostic::error(expr.span, "this is out of range").with_help(help);
                Some(number).filter(|number| range.contains(number)).ok_or(error)
            })
        })
    }
}
