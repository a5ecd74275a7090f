//! Fire, detonation, start and stop. They refer to entities by the names of their object instances.

use super::{Numbers, doubles, singles};
use crate::exercise::{Detonation, Enumeration, Fire, Identifier, Impact, Message, Request};

/// The classes of the interactions.
pub(crate) const INTERACTIONS: [&str; 4] = [FIRE, DETONATION, START, STOP];
const FIRE: &str = "WeaponFire";
const DETONATION: &str = "MunitionDetonation";
const START: &str = "StartResume";
const STOP: &str = "StopFreeze";

const RECESS: u8 = 1;
const TERMINATION: u8 = 2;

/// Encoded values, each after its parameter's name.
pub type Parameters = Vec<(&'static str, Vec<u8>)>;

/// The class and parameters of a message; none for a message that RPR has no interaction for.
/// `request` numbers a start or a stop.
pub fn to_interaction(
    message: &Message,
    request: u32,
    instance_name: &dyn Fn(Identifier) -> Option<String>,
) -> Option<(&'static str, Parameters)> {
    let object = |id: Option<Identifier>| {
        [id.and_then(instance_name).unwrap_or_default().as_bytes(), &[0]].concat()
    };
    let shot = |event: Identifier, shooter, target, munition: Enumeration| {
        vec![
            ("EventIdentifier", [&event.entity.to_be_bytes()[..], &object(shooter)].concat()),
            ("FiringObjectIdentifier", object(shooter)),
            ("TargetObjectIdentifier", object(target)),
            ("MunitionType", munition.to_bytes().into()),
            ("FuseType", vec![0; 2]),
            ("WarheadType", vec![0; 2]),
            ("QuantityFired", 1_u16.to_be_bytes().into()),
        ]
    };
    // To everybody, and at once.
    let order = || {
        vec![
            ("OriginatingEntity", vec![0; 6]),
            ("ReceivingEntity", vec![0xFF; 6]),
            ("RealWorldTime", vec![0; 8]),
            ("RequestIdentifier", request.to_be_bytes().into()),
        ]
    };
    let (class, common, own) = match *message {
        Message::Entity(_) | Message::Left(_) | Message::Action { .. } => return None,
        Message::Fire(Fire { event, shooter, target, munition, position, velocity, range }) => (
            FIRE,
            shot(event, shooter, target, munition),
            vec![
                ("FiringLocation", doubles(position)),
                ("InitialVelocityVector", singles(velocity)),
                ("FireControlSolutionRange", (range as f32).to_be_bytes().into()),
            ],
        ),
        Message::Detonation(Detonation { event, shooter, target, munition, position, impact }) => (
            DETONATION,
            shot(event, shooter, target, munition),
            vec![
                ("DetonationLocation", doubles(position)),
                ("DetonationResultCode", vec![impact.code()]),
            ],
        ),
        Message::Start => (START, order(), vec![("SimulationTime", vec![0; 8])]),
        Message::Stop { is_final } => (
            STOP,
            order(),
            vec![
                ("Reason", vec![if is_final { TERMINATION } else { RECESS }]),
                ("ReflectValues", vec![1]),
                ("RunInternalSimulationClock", vec![0]),
                ("UpdateAttributes", vec![0]),
            ],
        ),
    };
    Some((class, [common, own].concat()))
}

/// The message in an interaction of one of the [`INTERACTIONS`]. What is missing is taken as zero.
pub fn from_interaction<'a>(
    class: &str,
    parameter: &dyn Fn(&str) -> Option<&'a [u8]>,
    identifier: &dyn Fn(&str) -> Option<Identifier>,
) -> Option<Message> {
    let numbers = |name| Numbers(parameter(name).unwrap_or_default());
    let object = |name| {
        let text = parameter(name)?.split(|&byte| byte == 0).next()?;
        identifier(std::str::from_utf8(text).ok()?)
    };
    let (shooter, target) = (object("FiringObjectIdentifier"), object("TargetObjectIdentifier"));
    let count = numbers("EventIdentifier").take().map_or(0, u16::from_be_bytes);
    let event = Identifier { entity: count, ..shooter.unwrap_or_default() };
    let munition = numbers("MunitionType").take().map(Enumeration::from_bytes).unwrap_or_default();
    Some(match class {
        FIRE => Message::Fire(Fire {
            event,
            shooter,
            target,
            munition,
            position: numbers("FiringLocation").doubles().unwrap_or_default(),
            velocity: numbers("InitialVelocityVector").singles().unwrap_or_default(),
            range: numbers("FireControlSolutionRange").single().unwrap_or_default(),
        }),
        DETONATION => Message::Detonation(Detonation {
            event,
            shooter,
            target,
            munition,
            position: numbers("DetonationLocation").doubles().unwrap_or_default(),
            impact: Impact::from_code(
                numbers("DetonationResultCode").take::<1>().map_or(0, |it| it[0]),
            ),
        }),
        START => Message::Start,
        STOP => Message::Stop { is_final: numbers("Reason").take() == Some([TERMINATION]) },
        _ => return None,
    })
}

/// The request in a start or a stop, and whom it is for.
pub(crate) fn request_in<'a>(
    class: &str,
    parameter: &dyn Fn(&str) -> Option<&'a [u8]>,
) -> Option<(Request, Identifier)> {
    let numbers = |name| Numbers(parameter(name).unwrap_or_default());
    let id = |name| numbers(name).take().map(Identifier::from_bytes).unwrap_or_default();
    let number = numbers("RequestIdentifier").take().map_or(0, u32::from_be_bytes);
    let request = Request { from: id("OriginatingEntity"), number, is_start: class == START };
    [START, STOP].contains(&class).then(|| (request, id("ReceivingEntity")))
}

/// The class and parameters that say that an application complies.
pub(crate) fn acknowledgment(request: Request, own: Identifier) -> (&'static str, Parameters) {
    let [what, response] = request.flags();
    let parameters = vec![
        ("OriginatingEntity", Identifier { entity: 0, ..own }.to_bytes().into()),
        ("ReceivingEntity", request.from.to_bytes().into()),
        ("RequestIdentifier", request.number.to_be_bytes().into()),
        ("AcknowledgeFlag", what.into()),
        ("ResponseFlag", response.into()),
    ];
    ("Acknowledge", parameters)
}
