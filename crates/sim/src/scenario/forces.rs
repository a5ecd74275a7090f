//! Sides, units and entities from an order of battle, such as an MSDL file.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use drillmaster_world::{EntityState, ForceElement, Forces, Vec2};

use super::catalog::Catalog;
use super::document::{Read, Table, Value, unknown};
use super::entities::{MOST_ENTITIES, Placement};
use super::files::Library;
use super::organization::{Organization, Side, USUAL_SPACING, Unit};
use super::types::EntityType;

/// Reads the `[forces]` table. Each item of equipment becomes an entity, and so does each unit
/// that has a place and nothing below it.
pub(super) fn read(
    section: Value<'_>,
    catalog: &Catalog,
    library: &mut Library<'_>,
) -> Read<(Organization, Vec<Placement>)> {
    let table = section.table(&["file", "types", "leave_out"])?;
    let file = table.need("file", "\"forces.xml\"")?;
    let forces = library.forces(file)?;
    let names = unique_names(&forces);
    let organization = organization(&forces, &names, catalog);
    let types = stated_types(&table, &forces, catalog)?;
    let mut left_out = BTreeSet::new();
    for value in table.list("leave_out")? {
        let name = value.text()?;
        let index = names.iter().position(|it| it == name);
        let known = names.iter().map(String::as_str);
        left_out.insert(index.ok_or_else(|| unknown(value.span(), "unit or item", name, known))?);
    }
    let elements = || forces.units.iter().chain(&forces.equipment).enumerate();
    let superiors: BTreeSet<usize> = elements().filter_map(|(_, it)| it.superior).collect();
    let mut ranked: Vec<_> = elements().filter(|(index, _)| !superiors.contains(index)).collect();
    ranked.sort_by_key(|(_, element)| element.order.unwrap_or(u32::MAX));

    let mut entities = Vec::new();
    for (index, element) in ranked {
        let is_unit = index < forces.units.len();
        let above = || organization.chain(element.superior);
        if left_out.contains(&index) || above().any(|unit| left_out.contains(&unit)) {
            continue;
        }
        let name = &names[index];
        let refuse = |cause: String| {
            file.error(
                format!("`{name}` {cause}"),
                format!("mend the file, or add `leave_out = [{name:?}]`"),
            )
        };
        let placed = [element].into_iter().chain(above().map(|unit| &forces.units[unit]));
        let placed = placed.into_iter().find(|it| it.place.is_some()).zip(library.frame);
        let (placed, frame) = placed.ok_or_else(|| refuse("has no place".to_owned()))?;
        let position =
            placed.position(&frame).map_err(|it| refuse(format!("is out of reach: {it}")))?;
        let heading = Vec2::from_heading(element.heading.or(placed.heading).unwrap_or(0.0));
        let entity_type = (element.kind.as_deref().and_then(|kind| types.get(kind)).cloned())
            .unwrap_or_else(|| type_by_symbol(element, is_unit, catalog));
        let count = element.quantity.unwrap_or(1) as usize;
        if entities.len() + count > MOST_ENTITIES {
            return Err(refuse(format!("makes more than {MOST_ENTITIES} entities")));
        }
        for copy in 0..count {
            let name = if count == 1 { name.clone() } else { format!("{name}/{}", copy + 1) };
            let behind = heading * (copy as f64 * (USUAL_SPACING + 2.0 * entity_type.radius));
            let start = EntityState::at_rest(position.unwrap_or_default() - behind, heading);
            let mut placement = Placement::new(name, entity_type.clone(), start);
            placement.side = element.side;
            placement.unit = if is_unit { Some(index) } else { element.superior };
            entities.push(placement);
        }
    }
    Ok((organization, entities))
}

/// Of units and then equipment. A repeated name gets its side before it, and then a number after it.
fn unique_names(forces: &Forces) -> Vec<String> {
    let elements = || forces.units.iter().chain(&forces.equipment);
    let mut uses = BTreeMap::new();
    elements().for_each(|element| *uses.entry(&element.name).or_insert(0) += 1);
    let mut taken = BTreeMap::new();
    let name = |element: &ForceElement| {
        let name = match element.side.filter(|_| uses[&element.name] > 1) {
            Some(side) => format!("{}/{}", forces.sides[side].name, element.name),
            None => element.name.clone(),
        };
        unused(&mut taken, name)
    };
    elements().map(name).collect()
}

/// `taken` counts the uses of each name.
fn unused(taken: &mut BTreeMap<String, u32>, mut name: String) -> String {
    loop {
        let uses = taken.entry(name.clone()).or_insert(0);
        *uses += 1;
        if *uses == 1 {
            return name;
        }
        name = format!("{name} #{uses}");
    }
}

fn organization(forces: &Forces, names: &[String], catalog: &Catalog) -> Organization {
    let (mut organization, mut taken) = (Organization::default(), BTreeMap::new());
    let has_hostility = forces.sides.iter().any(|side| !side.hostile_to.is_empty());
    let top = |side: usize| forces.sides[side].allegiance.unwrap_or(side);
    let mut enemies = vec![Vec::new(); forces.sides.len()];
    for (index, side) in forces.sides.iter().enumerate() {
        for &other in &side.hostile_to {
            enemies[top(index)].push(top(other));
            enemies[top(other)].push(top(index));
        }
    }
    for (side, enemies) in forces.sides.iter().zip(enemies) {
        let name = unused(&mut taken, side.name.clone());
        organization.sides.insert(&name, Side { hostile_to: has_hostility.then_some(enemies) });
    }
    for (element, name) in forces.units.iter().zip(names) {
        let mut unit = Unit { superior: element.superior, ..Unit::new(element.side) };
        let formation = element.formation.as_deref().and_then(|it| catalog.formations.number(it));
        unit.formation = formation.unwrap_or(unit.formation);
        unit.spacing = element.spacing.filter(|spacing| *spacing > 0.0).unwrap_or(unit.spacing);
        organization.units.insert(name, unit);
    }
    organization
}

fn stated_types<'a>(
    table: &Table<'a>,
    forces: &Forces,
    catalog: &Catalog,
) -> Read<BTreeMap<&'a str, Arc<EntityType>>> {
    let elements = forces.units.iter().chain(&forces.equipment);
    let kinds: BTreeSet<&str> = elements.filter_map(|element| element.kind.as_deref()).collect();
    let read = |value: Value<'a>| match kinds.contains(value.key) {
        true => Ok((value.key, catalog.types[catalog.types.find(value)?].clone())),
        false => Err(unknown(
            value.key_span,
            "equipment type or echelon",
            value.key,
            kinds.iter().copied(),
        )),
    };
    table.entries("types")?.into_iter().map(read).collect()
}

/// The type with the longest match to the symbol's function code; the later type wins a tie.
fn type_by_symbol(element: &ForceElement, is_unit: bool, catalog: &Catalog) -> Arc<EntityType> {
    let code = element.symbol.as_deref().and_then(|symbol| symbol.get(4..)).unwrap_or("");
    let matching = |code: &str| {
        let types = catalog.types.iter().map(|(_, it)| it);
        let symbols = types.flat_map(|it| it.symbols.iter().map(move |symbol| (symbol, it)));
        let fitting = symbols.filter(|(symbol, _)| code.starts_with(symbol.as_str()));
        fitting.max_by_key(|(symbol, _)| symbol.len()).map(|(_, it)| it.clone())
    };
    matching(code).or_else(|| matching(if is_unit { "U" } else { "E" })).unwrap_or(catalog.walker())
}
