//! A scenario as a map shows it: its places, its organization and where everyone starts.

use drillmaster_world::{EntityId, Stance, Vec2};

use super::{Scenario, Spot};
use crate::terrain::Mobility;

/// A route.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct RouteOutline<'a> {
    pub name: &'a str,
    pub points: Vec<Vec2>,
    pub is_loop: bool,
}

/// An area: a circle, unless it has corners.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct AreaOutline<'a> {
    pub name: &'a str,
    pub center: Vec2,
    pub radius: f64,
    pub corners: &'a [Vec2],
}

/// An entity type, in meters and degrees.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct TypeOutline<'a> {
    pub name: &'a str,
    pub mobility: Mobility,
    pub is_armed: bool,
    pub is_object: bool,
    pub has_stances: bool,
    /// Beginnings of MIL-STD-2525 function codes.
    pub symbols: &'a [String],
    pub sight_range: f64,
    pub field_of_view: f64,
}

/// A unit.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct UnitOutline<'a> {
    pub name: &'a str,
    pub side: Option<&'a str>,
    pub superior: Option<&'a str>,
    /// In order of command, without those of its subunits.
    pub members: &'a [EntityId],
}

/// An entity at the start.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct EntityOutline<'a> {
    pub name: &'a str,
    /// The name that it shares with the others of one `count`.
    pub series: Option<&'a str>,
    pub entity_type: &'a str,
    pub side: Option<&'a str>,
    pub unit: Option<&'a str>,
    pub position: Vec2,
    pub heading: Vec2,
    pub stance: Stance,
    pub health: f64,
    /// Whether its place follows from its leader's.
    pub is_in_formation: bool,
    /// What messages call its behavior's file.
    pub behavior_file: Option<&'a str>,
}

impl Scenario {
    /// Its named routes.
    pub fn route_outlines(&self) -> impl Iterator<Item = RouteOutline<'_>> {
        self.routes.iter().map(|(name, route)| RouteOutline {
            name,
            points: route.waypoints.iter().map(|it| it.at).collect(),
            is_loop: route.is_loop,
        })
    }

    /// Its areas.
    pub fn area_outlines(&self) -> impl Iterator<Item = AreaOutline<'_>> {
        self.areas.iter().map(|(name, area)| AreaOutline {
            name,
            center: area.center,
            radius: area.radius,
            corners: &area.corners,
        })
    }

    /// The types that it can use.
    pub fn type_outlines(&self) -> impl Iterator<Item = TypeOutline<'_>> {
        self.catalog.types.iter().map(|(name, it)| TypeOutline {
            name,
            mobility: it.mobility,
            is_armed: it.weapon.is_some(),
            is_object: it.object.is_some(),
            has_stances: it.stances.is_some(),
            symbols: &it.symbols,
            sight_range: it.sensor.range,
            field_of_view: it.sensor.field_of_view,
        })
    }

    /// Its units, by rank.
    pub fn unit_outlines(&self) -> impl Iterator<Item = UnitOutline<'_>> {
        let (sides, units) = (&self.organization.sides, &self.organization.units);
        units.iter().map(|(name, unit)| UnitOutline {
            name,
            side: unit.side.map(|it| sides.name(it)),
            superior: unit.superior.map(|it| units.name(it)),
            members: &unit.members,
        })
    }

    /// Its entities by [`EntityId`], where a seed starts them.
    pub fn entity_outlines(&self, seed: u64) -> impl Iterator<Item = EntityOutline<'_>> {
        let (sides, units) = (&self.organization.sides, &self.organization.units);
        let starts = crate::simulation::starting_states(self, seed);
        self.entities.iter().zip(starts).map(|(it, start)| EntityOutline {
            name: &it.name,
            series: it.series.as_deref(),
            entity_type: &it.entity_type.name,
            side: it.side.map(|side| sides.name(side)),
            unit: it.unit.map(|unit| units.name(unit)),
            position: start.position,
            heading: start.heading,
            stance: it.stance,
            health: it.health,
            is_in_formation: it.spot == Spot::InFormation,
            behavior_file: it.control.assignment().map(|it| it.source.file_name()),
        })
    }

    /// The names of its sides.
    pub fn sides(&self) -> impl Iterator<Item = &str> {
        self.organization.sides.iter().map(|it| it.0)
    }

    /// Whether the sides of these names fight each other.
    pub fn are_enemies(&self, one: &str, other: &str) -> bool {
        let sides = &self.organization.sides;
        self.organization.are_enemies(sides.number(one), sides.number(other))
    }

    /// The names of the formations that it can use.
    pub fn formations(&self) -> impl Iterator<Item = &str> {
        self.catalog.formations.iter().map(|it| it.0)
    }

    /// The names of the weapons that it can use.
    pub fn weapons(&self) -> impl Iterator<Item = &str> {
        self.catalog.weapons.iter().map(|it| it.0)
    }
}
