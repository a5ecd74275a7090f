//! An order of battle: sides, units and equipment, and where they start.

use serde::Serialize;

use crate::{Geodetic, LocalFrame, OutOfReach, Vec2};

/// An order of battle. Its parts refer to each other by index, and never in a circle.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Forces {
    /// The scenario's name.
    pub name: Option<String>,
    /// When the scenario starts, as the source writes it.
    pub start_time: Option<String>,
    /// Sides, and the forces that belong to them.
    pub sides: Vec<ForceSide>,
    /// Units of all levels.
    pub units: Vec<ForceElement>,
    /// Vehicles and other single items.
    pub equipment: Vec<ForceElement>,
}

/// A side, or a force that belongs to one.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ForceSide {
    /// Its name.
    pub name: String,
    /// The side at the top of its chain of allegiance, unless it is that side.
    pub allegiance: Option<usize>,
    /// The sides that it calls hostile.
    pub hostile_to: Vec<usize>,
}

/// A unit or an item of equipment.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ForceElement {
    /// Its unique identifier in the source.
    pub handle: String,
    /// Its name, which need not be unique.
    pub name: String,
    /// Its MIL-STD-2525 symbol code.
    pub symbol: Option<String>,
    /// A unit's echelon or an item's equipment type, as the source writes it.
    pub kind: Option<String>,
    /// Its side in `sides`, stated or inherited, and followed up the chain of allegiance.
    pub side: Option<usize>,
    /// The unit in `units` that commands or holds it.
    pub superior: Option<usize>,
    /// Where it starts. The altitude is 0 unless the source gives one above the ellipsoid.
    pub place: Option<Geodetic>,
    /// Degrees clockwise from north.
    pub heading: Option<f64>,
    /// As the source gives it.
    pub speed: Option<f64>,
    /// A unit's formation in lower case, such as `wedge`.
    pub formation: Option<String>,
    /// Meters between the members of that formation.
    pub spacing: Option<f64>,
    /// Its place in its superior's formation.
    pub order: Option<u32>,
    /// How many items it stands for.
    pub quantity: Option<u32>,
}

impl Forces {
    /// The frame around the first unit or item that has a place.
    pub fn frame(&self) -> Option<LocalFrame> {
        let place = self.units.iter().chain(&self.equipment).find_map(|element| element.place)?;
        Some(LocalFrame::at(place.lat, place.lon))
    }
}

impl ForceElement {
    /// Where it starts in a frame's meters, if it has a place.
    pub fn position(&self, frame: &LocalFrame) -> Result<Option<Vec2>, OutOfReach> {
        self.place.map(|place| OutOfReach::project(frame, place.lat, place.lon)).transpose()
    }
}
