//! Sides and units.

use std::sync::Arc;

use drillmaster_world::EntityId;

use super::Route;
use super::catalog::Catalog;
use super::document::{Read, Table, Value};
use super::named::Named;

/// Meters between the members of a unit that states no spacing.
pub(super) const USUAL_SPACING: f64 = 5.0;
const MOST_SIDES: usize = 1000;

#[derive(Clone, Debug)]
pub(crate) struct Organization {
    pub(crate) sides: Named<Side>,
    pub(crate) units: Named<Unit>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Side {
    /// Without a list, it is hostile to every other side.
    pub(crate) hostile_to: Option<Vec<usize>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub(crate) side: Option<usize>,
    /// The unit that it is part of. These never lead in a circle.
    pub(crate) superior: Option<usize>,
    pub(crate) formation: usize,
    pub(crate) spacing: f64,
    pub(crate) route: Option<usize>,
    /// Meters per second along the route, where no behavior says.
    pub(crate) speed: Option<f64>,
    /// In order of command, without those of its subunits.
    pub(crate) members: Vec<EntityId>,
}

impl Default for Organization {
    fn default() -> Self {
        Self { sides: Named::new("side"), units: Named::new("unit") }
    }
}

impl Organization {
    /// Two sides are enemies unless one of them has a list that leaves the other out.
    #[inline]
    pub(crate) fn are_enemies(&self, a: Option<usize>, b: Option<usize>) -> bool {
        let allows =
            |a: usize, b| self.sides[a].hostile_to.as_ref().is_none_or(|list| list.contains(&b));
        a.zip(b).is_some_and(|(a, b)| a != b && allows(a, b) && allows(b, a))
    }

    /// A unit, and those above it.
    pub(crate) fn chain(&self, unit: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(unit, |&unit| self.units[unit].superior)
    }

    /// Adds a scenario's sides and units, or changes those of the same names.
    pub(super) fn add(
        &mut self,
        scenario: &Table<'_>,
        catalog: &Catalog,
        routes: &Named<Arc<Route>>,
    ) -> Read<()> {
        let sides = scenario.entries("side")?;
        if let Some(excess) = sides.get(MOST_SIDES) {
            return Err(
                excess.error(format!("there are more than {MOST_SIDES} sides"), "use units")
            );
        }
        for side in &sides {
            self.sides
                .insert(side.key_name()?, self.sides.get(side.key).cloned().unwrap_or_default());
        }
        for side in sides {
            if let Some(list) = side.table(&["hostile_to"])?.get("hostile_to") {
                let list = list.list()?.into_iter().map(|it| self.sides.find(it));
                let hostile_to = Some(list.collect::<Read<_>>()?);
                self.sides.insert(side.key, Side { hostile_to });
            }
        }
        scenario
            .entries("unit")?
            .into_iter()
            .try_for_each(|unit| self.add_unit(unit, catalog, routes))
    }

    fn add_unit(
        &mut self,
        definition: Value<'_>,
        catalog: &Catalog,
        routes: &Named<Arc<Route>>,
    ) -> Read<()> {
        let table =
            definition.table(&["side", "part_of", "formation", "spacing", "route", "speed"])?;
        let mut unit = self.units.get(definition.key).cloned().unwrap_or(Unit::new(None));
        if let Some(value) = table.get("part_of") {
            let superior = self
                .units
                .find(value)
                .map_err(|it| it.or_help("define a unit before its parts"))?;
            if self.chain(Some(superior)).any(|above| self.units.name(above) == definition.key) {
                return Err(
                    value.error("this unit would be part of itself", "name a unit above it")
                );
            }
            (unit.superior, unit.side) = (Some(superior), self.units[superior].side);
        }
        table.set("side", &mut unit.side, |it| self.sides.find(it).map(Some))?;
        table.set("formation", &mut unit.formation, |it| catalog.formations.find(it))?;
        table.set("spacing", &mut unit.spacing, Value::length)?;
        table.set("route", &mut unit.route, |it| routes.find(it).map(Some))?;
        table.set("speed", &mut unit.speed, |it| it.speed().map(Some))?;
        if unit.route.is_none() {
            table.refuse(&["speed"], "without a `route`")?;
        }
        self.units.insert(definition.key_name()?, unit);
        Ok(())
    }
}

impl Unit {
    /// In the catalog's first formation, the column.
    pub(super) fn new(side: Option<usize>) -> Self {
        Self {
            side,
            superior: None,
            formation: 0,
            spacing: USUAL_SPACING,
            route: None,
            speed: None,
            members: Vec::new(),
        }
    }
}
