//! Entity types.

use std::sync::Arc;

use drillmaster_behavior::{Dimension, Type};
use drillmaster_world::{Body, Setting, Stance};

use super::document::{Read, Table, Value};
use super::named::Named;
use super::weapons::Weapon;
use crate::terrain::{Mobility, Mover};

pub(super) const KEYS: &[&str] = &[
    "based_on", "body", "mobility", "radius", "height", "health", "armor", "noise", "aim_rate",
    "recovery", "sensor", "stances", "weapon", "object", "symbols",
];

/// What entities of one kind have in common, in meters, seconds and degrees.
#[derive(Clone, Debug, Default)]
pub(crate) struct EntityType {
    pub(crate) name: String,
    pub(crate) body: Body,
    pub(crate) mobility: Mobility,
    pub(crate) radius: f64,
    pub(crate) height: f64,
    /// The damage that destroys it.
    pub(crate) health: f64,
    pub(crate) armor: f64,
    /// How far it is heard when it moves at its body's speed.
    pub(crate) noise: f64,
    pub(crate) aim_rate: f64,
    /// The time in which full suppression fades.
    pub(crate) recovery: f64,
    pub(crate) sensor: Sensor,
    /// Kneeling and prone, if it can.
    pub(crate) stances: Option<[Posture; 2]>,
    pub(crate) weapon: Option<Arc<Weapon>>,
    /// Set for things that are carried and passed.
    pub(crate) object: Option<Object>,
    /// Beginnings of the function codes of the MIL-STD-2525 symbols that stand for this type.
    pub(crate) symbols: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sensor {
    /// How far it sees one who stands.
    pub(crate) range: f64,
    /// The whole angle, centered on its aim.
    pub(crate) field_of_view: f64,
    /// A factor on the distances at which things are heard.
    pub(crate) hearing: f64,
    /// The time between two looks.
    pub(crate) interval: f64,
    /// How long it keeps a last known position.
    pub(crate) memory: f64,
    /// How many enemies it notices in one look, the nearest first, and how many others.
    pub(crate) attention: u32,
}

/// What a stance does. All but the height are shares of what they are when standing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Posture {
    pub(crate) height: f64,
    /// Of the distance from which it is seen.
    pub(crate) visibility: f64,
    /// Of the chance of being hit, and of the harm from blasts.
    pub(crate) exposure: f64,
    /// Of the body's speed, as the fastest that it can go.
    pub(crate) pace: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Object {
    /// The distance from which it is caught.
    pub(crate) reach: f64,
    /// The speed that it loses in a second while it is loose.
    pub(crate) slowing: f64,
}

impl EntityType {
    pub(crate) fn posture(&self, stance: Stance) -> Posture {
        match (stance, self.stances) {
            (Stance::Kneeling, Some([kneeling, _])) => kneeling,
            (Stance::Prone, Some([_, prone])) => prone,
            _ => {
                Posture { height: self.height, visibility: 1.0, exposure: 1.0, pace: f64::INFINITY }
            }
        }
    }

    pub(crate) fn mover(&self) -> Mover {
        Mover { mobility: self.mobility, radius: self.radius }
    }

    pub(super) fn change(&mut self, table: &Table<'_>, weapons: &Named<Arc<Weapon>>) -> Read<()> {
        let body = self.body;
        table.set("body", &mut self.body, |it| read_body(it, body))?;
        table.set("mobility", &mut self.mobility, |it| {
            it.choice(&[
                ("foot", Mobility::Foot),
                ("wheeled", Mobility::Wheeled),
                ("tracked", Mobility::Tracked),
            ])
        })?;
        table.set("radius", &mut self.radius, |it| it.quantity(Dimension::LENGTH, 0.0..=500.0))?;
        table
            .set_each(Value::length, [("height", &mut self.height), ("noise", &mut self.noise)])?;
        table.set("health", &mut self.health, |it| it.quantity(Dimension::NONE, 0.001..=1e6))?;
        table.set("armor", &mut self.armor, Value::amount)?;
        table.set("aim_rate", &mut self.aim_rate, |it| {
            it.quantity(Dimension::TURN_RATE, 0.001..=1e6)
        })?;
        table
            .set("recovery", &mut self.recovery, |it| it.quantity(Dimension::TIME, 0.001..=1e6))?;
        table.set("weapon", &mut self.weapon, |it| match it.flag() {
            Ok(false) => Ok(None),
            _ => Ok(Some(weapons[weapons.find(it)?].clone())),
        })?;
        table.set("symbols", &mut self.symbols, |it| {
            it.list()?.into_iter().map(|code| Ok(code.name()?.to_owned())).collect()
        })?;
        table.optional("sensor", |it| self.sensor.change(it))?;
        table.optional("stances", |it| self.change_stances(it))?;
        table.optional("object", |it| {
            let table = it.table(&["reach", "slowing"])?;
            let object = self.object.get_or_insert(Object { reach: self.radius, slowing: 0.0 });
            table.set("reach", &mut object.reach, Value::length)?;
            table.set("slowing", &mut object.slowing, |it| {
                it.quantity(Dimension::ACCELERATION, 0.0..=1e6)
            })
        })?;
        Ok(())
    }

    fn change_stances(&mut self, value: Value<'_>) -> Read<()> {
        if let Ok(false) = value.flag() {
            self.stances = None;
            return Ok(());
        }
        let names = [Stance::Kneeling.name(), Stance::Prone.name()];
        let (table, standing) = (value.table(&names)?, self.posture(Stance::Standing));
        for (name, posture) in names.into_iter().zip(self.stances.get_or_insert([standing; 2])) {
            let Some(value) = table.get(name) else { continue };
            let table = value.table(&["height", "visibility", "exposure", "pace"])?;
            table.set("height", &mut posture.height, Value::length)?;
            table.set_each(
                Value::share,
                [
                    ("visibility", &mut posture.visibility),
                    ("exposure", &mut posture.exposure),
                    ("pace", &mut posture.pace),
                ],
            )?;
        }
        Ok(())
    }
}

impl Sensor {
    fn change(&mut self, value: Value<'_>) -> Read<()> {
        let table = value.table(&[
            "range",
            "field_of_view",
            "hearing",
            "interval",
            "memory",
            "attention",
        ])?;
        table.set("range", &mut self.range, Value::length)?;
        table.set("field_of_view", &mut self.field_of_view, |it| {
            it.quantity(Dimension::ANGLE, 0.0..=360.0)
        })?;
        table.set("hearing", &mut self.hearing, Value::amount)?;
        table.set_each(
            Value::seconds,
            [("interval", &mut self.interval), ("memory", &mut self.memory)],
        )?;
        table.set("attention", &mut self.attention, |it| it.count(0..=1000))
    }
}

/// `base` with the settings of a `body` table.
pub(super) fn read_body(value: Value<'_>, base: Body) -> Read<Body> {
    let table = value.table(&Setting::ALL.map(Setting::name))?;
    let mut settings = Vec::new();
    for setting in Setting::ALL {
        if let Some(value) = table.get(setting.name()) {
            value.constant(&Type::Number(setting.dimension()))?;
            let read = Setting::read(value.key, value.key_span, &value.expression()?);
            settings.push(read.map_err(|error| value.blame(error))?);
        }
    }
    let body = base.with(&settings);
    match (body.misfit_cadence(&settings), table.get(Setting::Cadence.name())) {
        (Some(message), Some(cadence)) => Err(cadence.error(message, "change one of the two")),
        _ => Ok(body),
    }
}
