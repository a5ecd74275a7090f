//! Reads the sides, units and equipment of an MSDL scenario (SISO-STD-007).

use std::collections::BTreeMap;

use drillmaster_world::{ForceElement, ForceSide, Forces, Geodetic, Vec2};

use super::grid_reference;
use crate::error::{Result, quoted};
use crate::source::Source;
use crate::xml::Element;

/// The elements of one kind, and their indices by handle.
struct Listed<'a> {
    elements: Vec<&'a Element<'a>>,
    indices: BTreeMap<&'a str, usize>,
    source: &'a Source,
}

impl<'a> Listed<'a> {
    fn of(source: &'a Source, list: Option<&'a Element>, name: &'a str) -> Result<Self> {
        let elements: Vec<_> = list.into_iter().flat_map(|list| list.children(name)).collect();
        let mut indices = BTreeMap::new();
        for (index, element) in elements.iter().enumerate() {
            let handle = element.text_of("ObjectHandle");
            if handle.is_none_or(|handle| indices.insert(handle, index).is_some()) {
                let message = format!("this {name} needs an ObjectHandle of its own");
                return Err(source.error(message).at(element.line));
            }
        }
        Ok(Self { elements, indices, source })
    }

    /// What the first of these references below `from` points to.
    fn target(&self, from: &Element, references: &[&str]) -> Option<usize> {
        references.iter().find_map(|reference| {
            let handle = from.text_of(reference)?;
            let index = self.indices.get(handle).copied();
            if index.is_none() {
                let (line, handle) = (from.line, quoted(handle));
                self.source
                    .warn(format!("line {line}: {reference} {handle} names nothing; not used"));
            }
            index
        })
    }

    /// The chain from an element up through its parents.
    fn chain(&self, parents: &[Option<usize>], start: usize) -> Result<Vec<usize>> {
        const LONGEST: usize = 100;
        let chain: Vec<_> =
            std::iter::successors(Some(start), |&it| parents[it]).take(LONGEST).collect();
        if chain.len() == LONGEST {
            let message = "its superiors go round in a circle; correct their handles";
            return Err(self.source.error(message).at(self.elements[start].line));
        }
        Ok(chain)
    }
}

pub(crate) fn read(source: &Source, root: &Element) -> Result<Forces> {
    let organizations = root.find("Organizations");
    let list = |name| organizations.and_then(|all| all.children(name).next());
    let sides = Listed::of(source, root.find("ForceSides"), "ForceSide")?;
    let units = Listed::of(source, list("Units"), "Unit")?;
    let equipment = Listed::of(source, list("Equipment"), "EquipmentItem")?;

    let allegiances: Vec<_> = (sides.elements.iter().enumerate())
        .map(|(index, side)| sides.target(side, &["AllegianceHandle"]).filter(|&it| it != index))
        .collect();
    let top = |side| Ok(sides.chain(&allegiances, side)?.pop().unwrap_or(side));
    let tops = (0..allegiances.len()).map(top).collect::<Result<Vec<_>>>()?;
    let side = |(index, side): (usize, &&Element)| ForceSide {
        name: side.text_of("ForceSideName").unwrap_or_default().to_owned(),
        allegiance: Some(tops[index]).filter(|&top| top != index),
        hostile_to: (side.find("Associations").into_iter())
            .flat_map(|all| all.children("Association"))
            .filter(|association| association.text_of("Relationship") == Some("HO"))
            .filter_map(|association| sides.target(association, &["AffiliateHandle"]))
            .collect(),
    };
    let member = |element: &&Element| {
        let superiors = ["CommandingSuperiorHandle", "UnitOwnerHandle", "OrganicSuperiorHandle"];
        let side = sides.target(element, &["ForceSideHandle", "ForceOwnerHandle"]);
        Ok(ForceElement {
            side: side.map(|side| tops[side]),
            superior: units.target(element, &superiors),
            ..describe(source, element)?
        })
    };
    let mut forces = Forces {
        name: root.find("ScenarioID").and_then(|id| id.text_of("name")).map(str::to_owned),
        start_time: root.text_of("ScenarioTime").map(str::to_owned),
        sides: sides.elements.iter().enumerate().map(side).collect(),
        units: units.elements.iter().map(member).collect::<Result<_>>()?,
        equipment: equipment.elements.iter().map(member).collect::<Result<_>>()?,
    };
    let superiors: Vec<_> = forces.units.iter().map(|unit| unit.superior).collect();
    for index in 0..superiors.len() {
        let chain = units.chain(&superiors, index)?;
        forces.units[index].side = chain.into_iter().find_map(|unit| forces.units[unit].side);
    }
    for item in &mut forces.equipment {
        item.side = item.side.or_else(|| forces.units[item.superior?].side);
    }
    Ok(forces)
}

/// All of a unit or item but its relations.
fn describe(source: &Source, element: &Element) -> Result<ForceElement> {
    let text = |name| element.text_of(name).map(str::to_owned);
    let number = |name| element.number_of(name, source);
    let handle = text("ObjectHandle").unwrap_or_default();
    Ok(ForceElement {
        name: text("Name").or_else(|| text("UniqueDesignation")).unwrap_or_else(|| handle.clone()),
        handle,
        symbol: text("SymbolIdentifier"),
        kind: text("Echelon").or_else(|| text("EquipmentType")),
        side: None,
        superior: None,
        place: element.find("CoordinateData").map(|data| place(source, data)).transpose()?,
        heading: number("DirectionOfMovement")?,
        speed: number("Speed")?,
        formation: text("GroundFormationType").map(|name| name.to_lowercase()),
        spacing: number("FormationSpacing")?,
        order: number("FormationOrder")?.map(|order| order as u32),
        quantity: number("Quantity")?.map(|quantity| quantity as u32),
    })
}

fn place(source: &Source, data: &Element) -> Result<Geodetic> {
    let refuse = |message: String| source.error(message).at(data.line);
    let missing = |name| refuse(format!("this location has no {name}; add it"));
    let number = |name| data.number_of(name, source)?.ok_or_else(|| missing(name));
    let text = |name| data.text_of(name).ok_or_else(|| missing(name));
    let place = if data.find("GCC").is_some() {
        let place = Geodetic::from_ecef([number("X")?, number("Y")?, number("Z")?]);
        Some(place).filter(|place| place.alt > -1e5)
    } else if data.find("UTM").is_some() {
        let grid = Vec2::new(number("UTMEasting")?, number("UTMNorthing")?);
        grid_reference::utm(text("UTMGridZone")?, grid)
    } else if data.find("MGRS").is_some() {
        let digits = data.number_of("MGRSPrecision", source)?.unwrap_or(5.0) as usize;
        let within = Vec2::new(number("MGRSEasting")?, number("MGRSNorthing")?)
            * [1e5, 1e4, 1e3, 1e2, 1e1, 1.0][digits.min(5)];
        let is_within = [within.x, within.y].iter().all(|meters| (0.0..1e5).contains(meters));
        grid_reference::mgrs(text("MGRSGridZone")?, text("MGRSGridSquare")?, within)
            .filter(|_| is_within)
    } else {
        Some(Geodetic::new(number("Latitude")?, number("Longitude")?, 0.0))
    };
    place.filter(|place| place.is_valid()).ok_or_else(|| {
        let fix = "check its numbers, and that a grid zone ends in its latitude band, as 33V does";
        refuse(format!("this location is no place on earth; {fix}"))
    })
}
