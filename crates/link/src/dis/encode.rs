//! From messages to PDUs. Each goes in a datagram of its own, since some tools read no bundles.

use std::collections::BTreeMap;

use super::layout::*;
use crate::exercise::{
    Detonation, EntityReport, Enumeration, Fire, Identifier, Message, Request, damage_to_code,
    fitted_marking, stance_to_code,
};

/// The versions of DIS that can be sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Version {
    /// IEEE 1278.1a-1998.
    Six = 6,
    /// IEEE 1278.1-2012.
    #[default]
    Seven = 7,
}

/// A PDU that is being written.
struct Pdu(Vec<u8>);

impl Pdu {
    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend(bytes);
        self
    }

    fn zeros(&mut self, count: usize) -> &mut Self {
        self.0.resize(self.0.len() + count, 0);
        self
    }

    fn word(&mut self, word: u32) -> &mut Self {
        self.bytes(&word.to_be_bytes())
    }

    fn float(&mut self, number: f64) -> &mut Self {
        self.bytes(&(number as f32).to_be_bytes())
    }

    fn vector(&mut self, [x, y, z]: [f64; 3]) -> &mut Self {
        self.float(x).float(y).float(z)
    }

    fn position(&mut self, position: [f64; 3]) -> &mut Self {
        self.bytes(position.map(f64::to_be_bytes).as_flattened())
    }

    fn id(&mut self, id: impl Into<Option<Identifier>>) -> &mut Self {
        self.bytes(&id.into().unwrap_or_default().to_bytes())
    }

    /// One round, with no warhead, fuse or rate stated.
    fn burst(&mut self, munition: Enumeration) -> &mut Self {
        self.bytes(&munition.to_bytes()).bytes(&[0, 0, 0, 0, 0, 1, 0, 0])
    }

    fn finish(&mut self) -> Vec<u8> {
        let length = self.0.len() as u16;
        self.0[8..10].copy_from_slice(&length.to_be_bytes());
        std::mem::take(&mut self.0)
    }
}

/// Writes the PDUs of one application.
#[derive(Clone, Debug)]
pub struct Encoder {
    version: Version,
    exercise: u8,
    application: Identifier,
    /// Of each entity of ours, since leaving takes a last full state.
    latest: BTreeMap<Identifier, (f64, EntityReport)>,
    requests: u32,
}

impl Encoder {
    /// Only the site and the application of `application` count.
    pub fn new(version: Version, exercise: u8, application: Identifier) -> Self {
        let application = Identifier { entity: 0, ..application };
        Self { version, exercise, application, latest: BTreeMap::new(), requests: 0 }
    }

    /// Whether this entity has been reported by us.
    pub(super) fn owns(&self, id: Identifier) -> bool {
        self.latest.contains_key(&id)
    }

    /// The PDU of a message at this time in seconds; none if a stranger is said to leave.
    pub fn encode(&mut self, time: f64, message: &Message) -> Option<Vec<u8>> {
        Some(match message {
            Message::Entity(report) => {
                self.latest.insert(report.id, (time, report.clone()));
                self.state(time, report, 0)
            }
            Message::Left(id) => {
                let (then, report) = self.latest.get(id)?;
                let spatial = report.spatial.after(time - then);
                self.state(time, &EntityReport { spatial, ..report.clone() }, DEACTIVATED)
            }
            Message::Action { .. } => return None,
            Message::Fire(fire) => self.fire(time, fire),
            Message::Detonation(detonation) => self.detonation(time, detonation),
            // Times of zero ask for it to happen at once.
            Message::Start => self.order(time, START, &[0; 16]),
            Message::Stop { is_final } => {
                let reason = if *is_final { TERMINATION } else { RECESS };
                self.order(time, STOP, &[0, 0, 0, 0, 0, 0, 0, 0, reason, 0, 0, 0])
            }
        })
    }

    /// Says that we comply with a start or a stop.
    pub(super) fn acknowledge(&self, time: f64, request: Request) -> Vec<u8> {
        let mut pdu = self.begin(time, ACKNOWLEDGE);
        pdu.id(self.application)
            .id(request.from)
            .bytes(request.flags().as_flattened())
            .word(request.number)
            .finish()
    }

    fn begin(&self, time: f64, kind: u8) -> Pdu {
        let family = match kind {
            ENTITY_STATE => 1,
            FIRE | DETONATION => 2,
            _ => 5,
        };
        let mut pdu = Pdu(Vec::with_capacity(160));
        pdu.bytes(&[self.version as u8, self.exercise, kind, family]);
        pdu.word(timestamp(time)).zeros(4);
        pdu
    }

    fn order(&mut self, time: f64, kind: u8, body: &[u8]) -> Vec<u8> {
        self.requests += 1;
        let everybody = Identifier::from_bytes([0xff; 6]);
        let mut pdu = self.begin(time, kind);
        pdu.id(self.application).id(everybody).bytes(body).word(self.requests).finish()
    }

    fn state(&self, time: f64, report: &EntityReport, mut appearance: u32) -> Vec<u8> {
        let (spatial, enumeration) = (&report.spatial, report.enumeration.to_bytes());
        appearance |= damage_to_code(report.damage) << DAMAGE_SHIFT;
        appearance |= if spatial.is_frozen { FROZEN } else { 0 };
        if report.enumeration.is_life_form() {
            appearance |= stance_to_code(report.stance, spatial.speed()) << STANCE_SHIFT;
        }
        let marking = fitted_marking(&report.marking);
        let mut pdu = self.begin(time, ENTITY_STATE);
        pdu.id(report.id).bytes(&[report.force, report.aim.is_some().into()]);
        pdu.bytes(&enumeration).bytes(&enumeration);
        pdu.vector(spatial.velocity).position(spatial.position).vector(spatial.orientation);
        pdu.word(appearance).bytes(&[spatial.algorithm]).zeros(15);
        pdu.vector(spatial.acceleration).vector(spatial.angular_velocity);
        pdu.bytes(&[1]).bytes(marking.as_bytes()).zeros(11 - marking.len()).word(0);
        if let Some(aim) = report.aim {
            let azimuth = (aim - spatial.pose().heading + 180.0).rem_euclid(360.0) - 180.0;
            // The second byte must change when the part does.
            pdu.bytes(&[0, azimuth as i32 as u8, 0, 0]);
            pdu.word(TURRET_AZIMUTH).float(azimuth.to_radians()).word(0);
        }
        pdu.finish()
    }

    fn fire(&self, time: f64, fire: &Fire) -> Vec<u8> {
        let mut pdu = self.begin(time, FIRE);
        pdu.id(fire.shooter).id(fire.target).id(None).id(fire.event).word(0);
        pdu.position(fire.position).burst(fire.munition);
        pdu.vector(fire.velocity).float(fire.range).finish()
    }

    fn detonation(&self, time: f64, detonation: &Detonation) -> Vec<u8> {
        let mut pdu = self.begin(time, DETONATION);
        pdu.id(detonation.shooter).id(detonation.target).id(None).id(detonation.event);
        pdu.zeros(12).position(detonation.position).burst(detonation.munition).zeros(12);
        pdu.bytes(&[detonation.impact.code(), 0, 0, 0]).finish()
    }
}
