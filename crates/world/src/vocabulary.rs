//! The standard vocabulary: the words that every world with positions understands.
//!
//! A word's id is its place in the order of declaration, which the constants here repeat so that
//! [`EntityHost`](crate::EntityHost) can match on them. Worlds add their own words after these.

use drillmaster_behavior::{ActionId, Dimension, ObservationId, Parameter, Type, Vocabulary, Word};

pub(crate) const IS_WITHIN: ObservationId = ObservationId(0);
pub(crate) const IS_APPROACHING: ObservationId = ObservationId(1);
pub(crate) const DISTANCE: ObservationId = ObservationId(2);
pub(crate) const APPROACH_ANGLE: ObservationId = ObservationId(3);
pub(crate) const SPEED: ObservationId = ObservationId(4);
pub(crate) const TARGET_SPEED: ObservationId = ObservationId(5);
pub(crate) const CLOSING_SPEED: ObservationId = ObservationId(6);
pub(crate) const BEARING: ObservationId = ObservationId(7);

pub(crate) const WAIT: ActionId = ActionId(0);
pub(crate) const TURN_TO_TARGET: ActionId = ActionId(1);
pub(crate) const MOVE_TO_TARGET: ActionId = ActionId(2);
pub(crate) const MOVE_TOWARD: ActionId = ActionId(3);
pub(crate) const MOVE_AWAY: ActionId = ActionId(4);
pub(crate) const FOLLOW: ActionId = ActionId(5);

/// The observations and actions that every world with positions offers.
pub fn vocabulary() -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    for (id, word, ty) in observations() {
        assert_eq!(vocabulary.observation(word, ty), id);
    }
    for (id, word) in actions() {
        assert_eq!(vocabulary.action(word), id);
    }
    vocabulary
}

fn number(name: &str, dimension: Dimension) -> Parameter {
    Parameter::new(name, Type::Number(dimension)).range(0.0, f64::INFINITY)
}

/// Left out, it is the `target` of the behavior that uses the word.
fn target() -> Parameter {
    Parameter::new("target", Type::entity()).default("target")
}

fn observations() -> [(ObservationId, Word, Type); 8] {
    let cosine = |degrees: f64| libm::cos(degrees.clamp(0.0, 180.0).to_radians());
    [
        (
            IS_WITHIN,
            Word::new("is_within")
                .parameter(number("range", Dimension::LENGTH))
                .parameter(target())
                .doc("Whether the target is no farther away than the range.")
                .phrase("the target is within {range}"),
            Type::Bool,
        ),
        (
            IS_APPROACHING,
            Word::new("is_approaching")
                .parameter(number("angle", Dimension::ANGLE).range(0.0, 180.0).prepared(cosine))
                .parameter(target())
                .doc("Whether the target travels toward this entity, to within the angle on either side. A target at rest does not.")
                .phrase("the target is coming this way, to within {angle}"),
            Type::Bool,
        ),
        (
            DISTANCE,
            Word::new("distance")
                .parameter(target())
                .range(0.0, f64::INFINITY)
                .doc("The distance to the target, on the map.")
                .phrase("the distance to the target"),
            Type::Number(Dimension::LENGTH),
        ),
        (
            APPROACH_ANGLE,
            Word::new("approach_angle")
                .parameter(target())
                .range(0.0, 360.0)
                .doc("The target's direction of travel, counterclockwise from straight at this entity. Unknown while it is at rest.")
                .phrase("the target's approach angle"),
            Type::Number(Dimension::ANGLE),
        ),
        (
            SPEED,
            Word::new("speed")
                .range(0.0, f64::INFINITY)
                .doc("This entity's speed over the body's window.")
                .phrase("its own speed"),
            Type::Number(Dimension::SPEED),
        ),
        (
            TARGET_SPEED,
            Word::new("target_speed")
                .parameter(target())
                .range(0.0, f64::INFINITY)
                .doc("The target's speed over the body's window.")
                .phrase("the target's speed"),
            Type::Number(Dimension::SPEED),
        ),
        (
            CLOSING_SPEED,
            Word::new("closing_speed")
                .parameter(target())
                .doc("How fast the distance to the target shrinks; negative while it grows.")
                .phrase("the closing speed"),
            Type::Number(Dimension::SPEED),
        ),
        (
            BEARING,
            Word::new("bearing")
                .parameter(target())
                .range(-180.0, 180.0)
                .doc("The direction of the target from this entity's heading; positive to the right.")
                .phrase("the target's bearing"),
            Type::Number(Dimension::ANGLE),
        ),
    ]
}

fn actions() -> [(ActionId, Word); 6] {
    let paths = Type::choice(["direct", "trail"]);
    [
        (
            WAIT,
            Word::new("wait")
                .parameter(number("duration", Dimension::TIME).default("0 s"))
                .doc("Stands still for one decision, or for the duration if that is longer.")
                .phrase("stand still"),
        ),
        (
            TURN_TO_TARGET,
            Word::new("turn_to_target")
                .parameter(target())
                .doc("Stands still and turns toward the target.")
                .phrase("stand and face the target"),
        ),
        (
            MOVE_TO_TARGET,
            Word::new("move_to_target")
                .parameter(target())
                .doc("Goes to where the target is now, at the body's speed.")
                .phrase("move to the target"),
        ),
        (
            MOVE_TOWARD,
            Word::new("move_toward")
                .parameter(number("speed", Dimension::SPEED))
                .parameter(target())
                .doc("Goes to where the target is now, at the given speed.")
                .phrase("move toward the target at {speed}"),
        ),
        (
            MOVE_AWAY,
            Word::new("move_away")
                .parameter(number("speed", Dimension::SPEED))
                .parameter(target())
                .doc("Goes straight away from where the target is now, at the given speed.")
                .phrase("move away from the target at {speed}"),
        ),
        (
            FOLLOW,
            Word::new("follow")
                .parameter(number("gap", Dimension::LENGTH))
                .parameter(number("headway", Dimension::TIME).default("1 s"))
                .parameter(number("response", Dimension::TIME).default("headway"))
                .parameter(number("top_speed", Dimension::SPEED).default("0 m/s"))
                .parameter(Parameter::new("path", paths).default("direct"))
                .parameter(target())
                .doc("Keeps the gap plus the distance that the target covers in the headway: goes at the target's speed, plus what would close the difference in the response time. With a top speed other than zero, it eases off as it nears that speed, and so hangs back at a fast pace.")
                .phrase("follow the target, keeping {gap} plus {headway} behind it"),
        ),
    ]
}
