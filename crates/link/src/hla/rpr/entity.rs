//! The attributes of an entity.

use super::{Numbers, doubles, singles};
use crate::exercise::{
    EntityReport, Enumeration, Identifier, Spatial, damage_from_code, damage_to_code,
    fitted_marking, stance_from_code, stance_to_code,
};

/// The class that all entities are of.
pub(crate) const ENTITY_CLASS: &str = "BaseEntity.PhysicalEntity";
/// The class of those that have a stance.
pub const LIFE_FORM_CLASS: &str = "BaseEntity.PhysicalEntity.Lifeform";

/// The class as which to register an entity. A FOM that lacks it has one of its ancestors.
pub(crate) fn class_of(enumeration: Enumeration) -> &'static str {
    match enumeration.0[..2] {
        [3, _] => "BaseEntity.PhysicalEntity.Lifeform.Human",
        [1, 1] => "BaseEntity.PhysicalEntity.Platform.GroundVehicle",
        [1, 2] => "BaseEntity.PhysicalEntity.Platform.Aircraft",
        [1, 3] => "BaseEntity.PhysicalEntity.Platform.SurfaceVessel",
        [1, _] => "BaseEntity.PhysicalEntity.Platform",
        _ => ENTITY_CLASS,
    }
}

/// An attribute that holds part of a report. Each has its name in the FOM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Attribute {
    EntityIdentifier,
    EntityType,
    Spatial,
    Marking,
    /// NETN's, which holds a name that is too long for a marking.
    Callsign,
    ForceIdentifier,
    DamageState,
    StanceCode,
    /// Our own module's.
    DrillmasterAim,
}

impl Attribute {
    /// Every one. Use those that the FOM has for a class.
    pub const ALL: [Self; 9] = [
        Self::EntityIdentifier,
        Self::EntityType,
        Self::Spatial,
        Self::Marking,
        Self::Callsign,
        Self::ForceIdentifier,
        Self::DamageState,
        Self::StanceCode,
        Self::DrillmasterAim,
    ];

    /// Its name in the FOM.
    pub fn name(self) -> &'static str {
        match self {
            Self::EntityIdentifier => "EntityIdentifier",
            Self::EntityType => "EntityType",
            Self::Spatial => "Spatial",
            Self::Marking => "Marking",
            Self::Callsign => "Callsign",
            Self::ForceIdentifier => "ForceIdentifier",
            Self::DamageState => "DamageState",
            Self::StanceCode => "StanceCode",
            Self::DrillmasterAim => "DrillmasterAim",
        }
    }

    /// Its value for a report, if the report has one.
    pub fn encode(self, report: &EntityReport) -> Option<Vec<u8>> {
        Some(match self {
            Self::EntityIdentifier => report.id.to_bytes().into(),
            Self::EntityType => report.enumeration.to_bytes().into(),
            Self::Spatial => encode_spatial(&report.spatial),
            Self::Marking => {
                let mut bytes = [&[ASCII], fitted_marking(&report.marking).as_bytes()].concat();
                bytes.resize(12, 0);
                bytes
            }
            Self::Callsign => {
                let units: Vec<_> = report.marking.encode_utf16().map(u16::to_be_bytes).collect();
                [&(units.len() as u32).to_be_bytes(), units.as_flattened()].concat()
            }
            Self::ForceIdentifier => vec![report.force],
            Self::DamageState => damage_to_code(report.damage).to_be_bytes().into(),
            Self::StanceCode => {
                stance_to_code(report.stance, report.spatial.speed()).to_be_bytes().into()
            }
            Self::DrillmasterAim => (report.aim? as f32).to_be_bytes().into(),
        })
    }

    /// Changes a report by a value. None, and no change, if the value is malformed.
    pub fn apply(self, bytes: &[u8], report: &mut EntityReport) -> Option<()> {
        let mut numbers = Numbers(bytes);
        match self {
            Self::EntityIdentifier => report.id = Identifier::from_bytes(numbers.take()?),
            Self::EntityType => report.enumeration = Enumeration::from_bytes(numbers.take()?),
            Self::Spatial => {
                report.spatial = decode_spatial(numbers).filter(Spatial::is_believable)?
            }
            Self::Marking => {
                let [_, letters @ ..] = numbers.take::<12>()?;
                let letters = letters.split(|&letter| letter == 0).next().unwrap_or_default();
                let marking = fitted_marking(&String::from_utf8_lossy(letters));
                if !abbreviates(&marking, &report.marking) {
                    report.marking = marking.trim().into();
                }
            }
            Self::Callsign => {
                let count = u32::from_be_bytes(numbers.take()?) as usize;
                let units =
                    numbers.0.as_chunks().0.get(..count)?.iter().map(|it| u16::from_be_bytes(*it));
                let name = String::from_utf16_lossy(&units.collect::<Vec<_>>());
                if abbreviates(&report.marking, &name) {
                    report.marking = name.replace(char::is_control, "?").trim().into();
                }
            }
            Self::ForceIdentifier => [report.force] = numbers.take()?,
            Self::DamageState => {
                report.damage = damage_from_code(u32::from_be_bytes(numbers.take()?))
            }
            Self::StanceCode => {
                report.stance = stance_from_code(u32::from_be_bytes(numbers.take()?))
            }
            Self::DrillmasterAim => {
                report.aim = Some(numbers.single().filter(|it| it.is_finite())?)
            }
        }
        Some(())
    }
}

const ASCII: u8 = 1;

/// A callsign names an entity only where its marking is blank, or is the start of that callsign.
fn abbreviates(marking: &str, name: &str) -> bool {
    marking.trim().is_empty() || fitted_marking(name).trim() == marking.trim()
}

/// Whether an algorithm's record has velocity, acceleration and angular velocity.
fn rates_of(algorithm: u8) -> [bool; 3] {
    [algorithm > 1, matches!(algorithm, 4 | 5 | 8 | 9), matches!(algorithm, 3 | 4 | 7 | 8)]
}

fn encode_spatial(spatial: &Spatial) -> Vec<u8> {
    let algorithm = if (1..=9).contains(&spatial.algorithm) { spatial.algorithm } else { 1 };
    let mut bytes = vec![algorithm, 0, 0, 0, 0, 0, 0, 0];
    bytes.extend(doubles(spatial.position));
    bytes.extend([spatial.is_frozen.into(), 0, 0, 0]);
    bytes.extend(singles(spatial.orientation));
    let rates = [spatial.velocity, spatial.acceleration, spatial.angular_velocity];
    for (rate, _) in rates.into_iter().zip(rates_of(algorithm)).filter(|it| it.1) {
        bytes.extend(singles(rate));
    }
    bytes
}

fn decode_spatial(mut numbers: Numbers<'_>) -> Option<Spatial> {
    let [algorithm @ 1..=9, ..] = numbers.take::<8>()? else { return None };
    let (position, [frozen, ..], orientation) =
        (numbers.doubles()?, numbers.take::<4>()?, numbers.singles()?);
    let [velocity, acceleration, angular_velocity] = rates_of(algorithm)
        .map(|is_there| if is_there { numbers.singles() } else { Some([0.0; 3]) });
    Some(Spatial {
        algorithm,
        is_frozen: frozen != 0,
        position,
        orientation,
        velocity: velocity?,
        acceleration: acceleration?,
        angular_velocity: angular_velocity?,
    })
}
