//! The entities of a scenario: who they are and where they start.

use std::collections::BTreeMap;
use std::sync::Arc;

use drillmaster_behavior::Dimension;
use drillmaster_world::{Body, EntityId, EntityState, Stance, Vec2};

use super::Reading;
use super::control::Control;
use super::document::{Read, Table, Value};
use super::organization::USUAL_SPACING;
use super::roster::Roster;
use super::types::EntityType;
use super::weapons::MOST_ROUNDS;

pub(super) const MOST_ENTITIES: usize = 100_000;
const KEYS: &[&str] = &[
    "name",
    "count",
    "spacing",
    "type",
    "side",
    "unit",
    "leader",
    "position",
    "heading",
    "start_speed",
    "stance",
    "health",
    "magazine",
    "reserve",
    "holder",
    "body",
    "behavior",
    "entry",
    "arguments",
    "target",
    "vary",
    "route",
    "speed",
    "loop",
    "replay",
    "track",
];

/// An entity as a scenario starts it.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub(crate) name: String,
    /// The name that it shares with the others of one `count`.
    pub(crate) series: Option<Arc<str>>,
    pub(crate) entity_type: Arc<EntityType>,
    pub(crate) body: Body,
    pub(crate) side: Option<usize>,
    pub(crate) unit: Option<usize>,
    pub(crate) start: EntityState,
    pub(crate) spot: Spot,
    pub(crate) stance: Stance,
    /// From 0 to 1.
    pub(crate) health: f64,
    pub(crate) magazine: u32,
    pub(crate) reserve: u32,
    /// Who holds this object.
    pub(crate) holder: Option<EntityId>,
    /// Whether it is absent until an event brings it in.
    pub(crate) enters_later: bool,
    pub(crate) control: Control,
    /// Those that it notices however many others are nearer, and never forgets.
    pub(crate) watched: Vec<EntityId>,
    /// The route on which its place is followed from the start.
    pub(crate) route: Option<usize>,
    /// Whether it perceives although it is replayed.
    pub(crate) is_surveyed: bool,
}

/// How a starting position is settled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spot {
    /// It is that of `start`.
    Stated,
    /// By chance, in an area.
    Within(usize),
    /// By the formation of its unit.
    InFormation,
}

impl Placement {
    /// An idle, unharmed entity of no side.
    pub(crate) fn new(name: String, entity_type: Arc<EntityType>, start: EntityState) -> Self {
        let weapon = entity_type.weapon.as_ref();
        let (magazine, reserve) = weapon.map_or((0, 0), |it| (it.magazine, it.reserve));
        Self {
            name,
            series: None,
            body: entity_type.body,
            entity_type,
            side: None,
            unit: None,
            start,
            spot: Spot::Stated,
            stance: Stance::Standing,
            health: 1.0,
            magazine,
            reserve,
            holder: None,
            enters_later: false,
            control: Control::Idle,
            watched: Vec::new(),
            route: None,
            is_surveyed: false,
        }
    }
}

/// An `[[entity]]` table, as it applies to one entity.
pub(super) struct Listing<'a> {
    pub(super) table: Table<'a>,
    pub(super) entity: usize,
    /// Its place among the `count`, from 0.
    copy: u32,
    count: u32,
    /// Whether the order of battle has placed it already.
    is_from_forces: bool,
}

impl Reading<'_> {
    /// Adds the listed entities to those of the order of battle, or changes those of the same names.
    pub(super) fn read_entities<'a>(
        &mut self,
        listed: Vec<Value<'a>>,
    ) -> Read<(Vec<Listing<'a>>, Roster)> {
        let listings = self.name_entities(listed)?;
        let roster = Roster::new(&self.entities);
        for listing in &listings {
            self.describe(listing, &roster)?;
            self.read_control(&listing.table, listing.entity, &roster)?;
            self.place(listing)?;
        }
        self.enroll(&listings)?;
        Ok((listings, roster))
    }

    fn name_entities<'a>(&mut self, listed: Vec<Value<'a>>) -> Read<Vec<Listing<'a>>> {
        // An entity's index, until a table has claimed it.
        let mut unclaimed: BTreeMap<String, Option<usize>> = self
            .entities
            .iter()
            .enumerate()
            .map(|(index, it)| (it.name.clone(), Some(index)))
            .collect();
        let mut listings = Vec::new();
        for value in listed {
            let table = value.table(KEYS)?;
            let name_value = table.need("name", "\"A1\"")?;
            let stem = name_value.name()?;
            let count = table.optional("count", |it| it.count(1..=MOST_ENTITIES as u32))?;
            let series: Option<Arc<str>> = count.map(|_| stem.into());
            let count = count.unwrap_or(1);
            if self.entities.len() + count as usize > MOST_ENTITIES {
                return Err(value
                    .error(format!("there are more than {MOST_ENTITIES} entities"), "use fewer"));
            }
            for copy in 0..count {
                let name =
                    series.as_ref().map_or(stem.to_owned(), |_| format!("{stem}{}", copy + 1));
                let earlier = unclaimed.insert(name.clone(), None);
                if earlier == Some(None) {
                    return Err(
                        name_value.error(format!("two entities are named `{name}`"), "rename one")
                    );
                }
                let entity = earlier.flatten().unwrap_or(self.entities.len());
                if earlier.is_none() {
                    let start = EntityState::at_rest(Vec2::ZERO, Vec2::NORTH);
                    self.entities.push(Placement::new(name, self.catalog.walker(), start));
                }
                self.entities[entity].series = series.clone();
                listings.push(Listing {
                    table: table.clone(),
                    entity,
                    copy,
                    count,
                    is_from_forces: earlier.is_some(),
                });
            }
        }
        Ok(listings)
    }

    fn describe(&mut self, listing: &Listing<'_>, roster: &Roster) -> Read<()> {
        let (table, entity) = (&listing.table, &mut self.entities[listing.entity]);
        let (types, organization) = (&self.catalog.types, &self.organization);
        if let Some(number) = table.optional("type", |it| types.find(it))? {
            let fresh = Placement::new(String::new(), types[number].clone(), entity.start);
            (entity.body, entity.magazine, entity.reserve) =
                (fresh.body, fresh.magazine, fresh.reserve);
            entity.entity_type = fresh.entity_type;
        }
        if let Some(unit) = table.optional("unit", |it| organization.units.find(it))? {
            (entity.unit, entity.side) = (Some(unit), organization.units[unit].side);
        }
        table.set("side", &mut entity.side, |it| organization.sides.find(it).map(Some))?;
        let kind = &entity.entity_type;
        if kind.stances.is_none() {
            table.refuse(&["stance"], &format!("on a {}, which has no stances", kind.name))?;
        }
        if kind.weapon.is_none() {
            table.refuse(
                &["magazine", "reserve"],
                &format!("on a {}, which has no weapon", kind.name),
            )?;
        }
        match kind.object {
            Some(_) => table.refuse(&["behavior", "route", "unit", "side"], "on an object")?,
            None => {
                table.refuse(&["holder"], &format!("on a {}, which is no object", kind.name))?
            }
        }
        let full = entity.magazine;
        table.set("stance", &mut entity.stance, |it| {
            it.choice(&Stance::ALL.map(|it| (it.name(), it)))
        })?;
        table.set("health", &mut entity.health, Value::share)?;
        table.set("magazine", &mut entity.magazine, |it| it.count(0..=full))?;
        table.set("reserve", &mut entity.reserve, |it| it.count(0..=MOST_ROUNDS))?;
        table.set("holder", &mut entity.holder, |it| roster.find(it).map(Some))
    }

    fn place(&mut self, listing: &Listing<'_>) -> Read<()> {
        let (table, entity) = (&listing.table, &mut self.entities[listing.entity]);
        match (table.get("position"), &entity.control) {
            (Some(_), _)
                if entity.unit.is_some() && listing.copy > 0 && table.get("spacing").is_none() =>
            {
                entity.spot = Spot::InFormation
            }
            (Some(area), _) if area.is_text() => entity.spot = Spot::Within(self.areas.find(area)?),
            (None, Control::Replay { .. }) => {}
            (None, _) if listing.is_from_forces || entity.holder.is_some() => {}
            (None, Control::Route { route, .. }) => entity.start.position = route.waypoints[0].at,
            (None, _) if entity.unit.is_some() => entity.spot = Spot::InFormation,
            _ => entity.start.position = table.need("position", "[0, 0]")?.point()?,
        }
        if let Control::Route { route, .. } = &entity.control {
            let mut legs =
                route.waypoints.iter().map(|waypoint| waypoint.at - entity.start.position);
            entity.start.heading = legs.find_map(Vec2::direction).unwrap_or(entity.start.heading);
        }
        table.set("heading", &mut entity.start.heading, Value::heading)?;
        table.set("start_speed", &mut entity.start.speed, Value::speed)?;
        if table.get("count").is_none() || entity.spot != Spot::Stated {
            return table.refuse(&["spacing"], "without a `count` and a point as the `position`");
        }
        let spacing = table.optional("spacing", |it| it.quantity(Dimension::LENGTH, 0.0..=1e4))?;
        let columns = f64::from(listing.count).sqrt().ceil() as u32;
        let cell = Vec2::new((listing.copy % columns).into(), (listing.copy / columns).into());
        entity.start.position += cell * spacing.unwrap_or(USUAL_SPACING);
        Ok(())
    }

    /// Fills the units, leaders first, and checks what depends on other entities.
    fn enroll(&mut self, listings: &[Listing<'_>]) -> Read<()> {
        let units = &mut self.organization.units;
        for (id, entity) in (0..).map(EntityId).zip(&self.entities) {
            entity.unit.into_iter().for_each(|unit| units[unit].members.push(id));
        }
        let (mut led, mut holders) = (Vec::new(), Vec::new());
        for Listing { table, entity, .. } in listings.iter().filter(|listing| listing.copy == 0) {
            let Some(value) = table.get("leader") else { continue };
            match self.entities[*entity].unit {
                None => table.refuse(&["leader"], "without a `unit`")?,
                Some(_) if !value.flag()? => {}
                Some(unit) if led.contains(&unit) => {
                    return Err(
                        value.error(format!("`{}` has two leaders", units.name(unit)), "keep one")
                    );
                }
                Some(unit) => {
                    led.push(unit);
                    units[unit].members.sort_by_key(|member| member.0 as usize != *entity);
                }
            }
        }
        for Listing { table, entity: index, .. } in listings {
            let entity = &self.entities[*index];
            let leader = entity.unit.map(|unit| units[unit].members[0].0 as usize);
            if entity.spot == Spot::InFormation && leader == Some(*index) {
                let message = format!("`{}` leads its unit, and so needs a position", entity.name);
                return Err(table.whole.error(message, "add `position = [0, 0]`"));
            }
            if let Some((holder, value)) = entity.holder.zip(table.get("holder")) {
                if holders.contains(&holder)
                    || self.entities[holder.0 as usize].entity_type.object.is_some()
                {
                    return Err(value.error(
                        "this one cannot hold it",
                        "an entity holds one object, and an object none",
                    ));
                }
                holders.push(holder);
            }
        }
        Ok(())
    }
}
