//! The numbers of IEEE 1278.1 that both reading and writing need. All fields are big-endian.

/// Bytes that every PDU starts with.
pub(super) const HEADER: usize = 12;

// PDU types.
pub(super) const PDU_TYPES: std::ops::RangeInclusive<u8> = 1..=72;
pub(super) const ENTITY_STATE: u8 = 1;
pub(super) const FIRE: u8 = 2;
pub(super) const DETONATION: u8 = 3;
pub(super) const START: u8 = 13;
pub(super) const STOP: u8 = 14;
pub(super) const ACKNOWLEDGE: u8 = 15;
pub(super) const RELIABLE_START: u8 = 53;
pub(super) const RELIABLE_STOP: u8 = 54;
pub(super) const ENTITY_STATE_UPDATE: u8 = 67;

// Bits of an entity's appearance.
pub(super) const DAMAGE_SHIFT: u32 = 3;
pub(super) const STANCE_SHIFT: u32 = 16;
pub(super) const FROZEN: u32 = 1 << 21;
pub(super) const DEACTIVATED: u32 = 1 << 23;

/// Bytes in a record of an articulated part.
pub(super) const PART: usize = 16;
/// The articulated part that is the azimuth of the primary turret, in radians from the body.
pub(super) const TURRET_AZIMUTH: u32 = 4096 + 11;

// Reasons for a stop.
pub(super) const RECESS: u8 = 1;
pub(super) const TERMINATION: u8 = 2;

/// Seconds after which timestamps start again.
pub(super) const HOUR: f64 = 3600.0;
/// Seconds in a unit of a timestamp, without its lowest bit.
pub(super) const STAMP_UNIT: f64 = HOUR / 2_147_483_648.0;

/// The timestamp of some seconds. It is relative, which the lowest bit says by being zero.
pub(crate) fn timestamp(time: f64) -> u32 {
    ((time.rem_euclid(HOUR) / STAMP_UNIT).round() as u32) << 1
}
