//! From datagrams to messages.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::clock::{Clock, Reading};
use super::layout::*;
use crate::exercise::{
    Detonation, EntityReport, Enumeration, Fire, Identifier, Impact, Message, Oddities, Request,
    Spatial, Stamped, damage_from_code, stance_from_code,
};

/// Entities that are kept apart.
const MOST_ENTITIES: usize = 1_000_000;
/// No exercise may have this number, but programs that never set one send it.
const NO_EXERCISE: u8 = 0;
const TRUNCATED: &str = "truncated PDUs";

/// One PDU's bytes, whose length has been checked for the fields that are read.
#[derive(Clone, Copy)]
struct Pdu<'a>(&'a [u8]);

impl Pdu<'_> {
    fn array<const N: usize>(self, at: usize) -> [u8; N] {
        self.0[at..at + N].try_into().expect("the slice has this length")
    }

    fn word(self, at: usize) -> u32 {
        u32::from_be_bytes(self.array(at))
    }

    fn float(self, at: usize) -> f64 {
        f32::from_be_bytes(self.array(at)).into()
    }

    fn vector(self, at: usize) -> [f64; 3] {
        [0, 4, 8].map(|offset| self.float(at + offset))
    }

    fn position(self, at: usize) -> [f64; 3] {
        [0, 8, 16].map(|offset| f64::from_be_bytes(self.array(at + offset)))
    }

    fn id(self, at: usize) -> Identifier {
        Identifier::from_bytes(self.array(at))
    }

    fn enumeration(self, at: usize) -> Enumeration {
        Enumeration::from_bytes(self.array(at))
    }
}

struct Known {
    exercise: u8,
    reading: Reading,
    report: EntityReport,
}

/// Reads the datagrams of an exercise in order of arrival. What it cannot use, it counts.
#[derive(Default)]
pub struct Decoder {
    only_exercise: Option<u8>,
    /// Set if we take part. We then keep our own time, and heed only starts and stops meant for us.
    member: Option<Identifier>,
    clock: Clock,
    known: BTreeMap<Identifier, Known>,
    exercises: BTreeSet<u8>,
    oddities: Oddities,
    pub(super) requests: Vec<Request>,
}

impl Decoder {
    /// For one who only listens, to one exercise or to all.
    pub fn new(only_exercise: Option<u8>) -> Self {
        Self { only_exercise, ..Self::default() }
    }

    pub(super) fn for_member(exercise: u8, application: Identifier) -> Self {
        Self { member: Some(application), ..Self::new(Some(exercise)) }
    }

    /// What could not be used.
    pub fn oddities(&self) -> &Oddities {
        &self.oddities
    }

    /// The exercises that entities have come from.
    pub(crate) fn exercises(&self) -> &BTreeSet<u8> {
        &self.exercises
    }

    /// Appends the messages in a datagram that arrived at this time.
    pub fn decode(&mut self, arrival: f64, datagram: &[u8], messages: &mut Vec<Stamped>) {
        if !is_dis(datagram) {
            return self.oddities.count("datagrams that are not DIS");
        }
        let mut rest = datagram;
        // Zeros pad the PDUs of a bundle to a multiple of eight bytes.
        while let Some(start) = rest.iter().position(|&byte| byte != 0) {
            let pdu = Some(&rest[start..]).filter(|it| is_dis(it));
            let Some(pdu) = pdu.and_then(|it| it.get(..stated_length(it))) else {
                return self.oddities.count(TRUNCATED);
            };
            rest = &rest[start + pdu.len()..];
            if let Err(oddity) = self.take(Pdu(pdu), arrival, messages) {
                self.oddities.count(oddity);
            }
        }
    }

    fn take(
        &mut self,
        pdu: Pdu<'_>,
        arrival: f64,
        messages: &mut Vec<Stamped>,
    ) -> Result<(), &'static str> {
        let [version, exercise, kind] = pdu.array(0);
        let least_length = match kind {
            ENTITY_STATE => 144,
            ENTITY_STATE_UPDATE => 72,
            FIRE => 96,
            DETONATION => 104,
            START => 44,
            RELIABLE_START => 48,
            STOP | RELIABLE_STOP => 40,
            _ if PDU_TYPES.contains(&kind) => return Ok(()),
            _ => return Err("PDUs of unknown types"),
        };
        // Versions 4 and 5 have the same layouts.
        if version < 4 {
            return Err("PDUs of a version before 4");
        } else if self.only_exercise.is_some_and(|only| ![only, NO_EXERCISE].contains(&exercise)) {
            return Err("PDUs of another exercise");
        } else if pdu.0.len() < least_length {
            return Err(TRUNCATED);
        }
        let (sender, now) = (pdu.id(HEADER), Reading { stamp: pdu.word(4), arrival });
        let message = match kind {
            ENTITY_STATE | ENTITY_STATE_UPDATE => return self.take_state(pdu, now, messages),
            FIRE => Message::Fire(fire(pdu)),
            DETONATION => Message::Detonation(detonation(pdu)),
            _ if self.member.is_some_and(|own| !pdu.id(18).addresses(own)) => return Ok(()),
            _ if pdu.id(18).is_of_one_entity() => return Err(Request::FOR_ONE_ENTITY),
            START | RELIABLE_START => Message::Start,
            _ => Message::Stop { is_final: pdu.0[32] == TERMINATION },
        };
        if self.member.is_some() && !matches!(kind, FIRE | DETONATION) {
            let (number, is_start) = (pdu.word(least_length - 4), message == Message::Start);
            self.requests.push(Request { from: sender, number, is_start });
        }
        let time = if self.member.is_some() { arrival } else { self.clock.of_event(sender, now) };
        messages.push(Stamped { time, message });
        Ok(())
    }

    fn take_state(
        &mut self,
        pdu: Pdu<'_>,
        now: Reading,
        messages: &mut Vec<Stamped>,
    ) -> Result<(), &'static str> {
        let (id, exercise, is_update) = (pdu.id(HEADER), pdu.0[1], pdu.0[2] == ENTITY_STATE_UPDATE);
        let known = self.known.get(&id);
        // Where the velocity, the appearance and the articulated parts start.
        let (mut report, [velocity, appearance, parts]) = match known {
            Some(known) if known.exercise != exercise => {
                return Err("states whose identifier another exercise has too");
            }
            Some(known) if is_update => (known.report.clone(), [20, 68, 72]),
            None if is_update => return Err("updates of unknown entities"),
            None if self.known.len() == MOST_ENTITIES => return Err("entities past a million"),
            _ => (description(pdu), [36, 84, 144]),
        };
        let appearance = pdu.word(appearance);
        report.spatial = Spatial {
            velocity: pdu.vector(velocity),
            position: pdu.position(velocity + 12),
            orientation: pdu.vector(velocity + 36),
            is_frozen: appearance & FROZEN != 0,
            ..report.spatial
        };
        if !report.spatial.is_believable() {
            return Err("states that are nowhere on earth");
        }
        report.damage = damage_from_code(appearance >> DAMAGE_SHIFT & 3);
        report.stance = stance_from_code(appearance >> STANCE_SHIFT & 15)
            .filter(|_| report.enumeration.is_life_form());
        let mut parts = pdu.0[parts..].chunks_exact(PART).take(pdu.0[19].into()).map(Pdu);
        let turret = parts.find(|part| part.0[0] == 0 && part.word(4) == TURRET_AZIMUTH);
        if let Some(azimuth) = turret.map(|part| part.float(8)).filter(|it| it.is_finite()) {
            let aim = report.spatial.pose().heading + azimuth.to_degrees();
            report.aim = Some(aim.rem_euclid(360.0) % 360.0);
        }

        let time = match self.member {
            Some(_) => now.arrival,
            None => self.clock.of_state(id, now, known.map(|known| known.reading)),
        };
        let has_left = appearance & DEACTIVATED != 0;
        let is_news = |known: &Known| known.reading.stamp != now.stamp || known.report != report;
        if !has_left || known.is_none_or(is_news) {
            messages.push(Stamped { time, message: Message::Entity(report.clone()) });
        }
        messages.extend(has_left.then_some(Stamped { time, message: Message::Left(id) }));
        self.exercises.insert(exercise);
        self.known.insert(id, Known { exercise, reading: now, report });
        Ok(())
    }
}

/// Whether bytes start with what could be a PDU's header.
pub(super) fn is_dis(bytes: &[u8]) -> bool {
    bytes.len() >= HEADER && (1..=7).contains(&bytes[0]) && stated_length(bytes) >= HEADER
}

/// Open-DIS leaves the length at zero unless a program sets it, and then sends no bundles.
pub(super) fn stated_length(pdu: &[u8]) -> usize {
    match u16::from_be_bytes([pdu[8], pdu[9]]) {
        0 if pdu[0] >= 4 && PDU_TYPES.contains(&pdu[2]) => pdu.len(),
        length => length.into(),
    }
}

/// What an Entity State has and an update lacks.
fn description(pdu: Pdu<'_>) -> EntityReport {
    // Senders leave anything in the fields that their algorithm does not use.
    let used = |at, algorithms: [u8; 4]| match algorithms.contains(&pdu.0[88]) {
        true => pdu.vector(at),
        false => [0.0; 3],
    };
    EntityReport {
        id: pdu.id(HEADER),
        marking: marking(pdu.array(128)),
        enumeration: pdu.enumeration(20),
        force: pdu.0[18],
        spatial: Spatial {
            algorithm: pdu.0[88],
            acceleration: used(104, [4, 5, 8, 9]),
            angular_velocity: used(116, [3, 4, 7, 8]),
            ..Spatial::default()
        },
        ..EntityReport::default()
    }
}

/// The character sets 2 and 3 are codes of army units, and not text.
fn marking([character_set, bytes @ ..]: [u8; 12]) -> Arc<str> {
    let bytes = bytes.split(|&byte| byte == 0).next().filter(|_| !matches!(character_set, 2 | 3));
    let bytes = bytes.unwrap_or_default();
    let latin = |_| bytes.iter().map(|&byte| char::from(byte)).collect();
    let text = String::from_utf8(bytes.to_vec()).unwrap_or_else(latin);
    text.replace(char::is_control, "").trim().into()
}

fn fire(pdu: Pdu<'_>) -> Fire {
    Fire {
        shooter: pdu.id(12).of_someone(),
        target: pdu.id(18).of_someone(),
        event: pdu.id(30),
        position: pdu.position(40),
        munition: pdu.enumeration(64),
        velocity: pdu.vector(80),
        range: pdu.float(92),
    }
}

fn detonation(pdu: Pdu<'_>) -> Detonation {
    Detonation {
        shooter: pdu.id(12).of_someone(),
        target: pdu.id(18).of_someone(),
        event: pdu.id(30),
        position: pdu.position(48),
        munition: pdu.enumeration(72),
        impact: Impact::from_code(pdu.0[100]),
    }
}
