//! What behaviors can read in the built-in world.

use drillmaster_behavior::{Dimension, Parameter, Type};

use super::{
    ANY_RANGE, AREA, ENTITY, MESSAGE, ROUTE, Stimulus, Words, a, handle, number, size, stances,
    target, word,
};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Observation {
    Me,
    Time,
    Random,
    UsualSpeed,
    Health,
    Suppression,
    Magazine,
    MagazineSize,
    Reserve,
    TimeSince,
    Slope,
    TimeSinceStart,
    TimeAtRest,
    TimeMoving,
    Along,
    RouteLength,
    IsBlocked,
    Protection,
    Knows,
    CanSee,
    CanFire,
    IsAlive,
    TimeSinceSeen,
    Stance,
    East,
    North,
    Heading,
    Aim,
    DistanceBetween,
    Nearest(Relation),
    Count(Relation),
    Crowd(CrowdMeasure),
    IsIn,
    DistanceTo,
    BearingTo,
    Progress,
    Waypoints,
    DistanceToWaypoint,
    BearingToWaypoint,
    HasFinished,
    Leader,
    Superior,
    IsLeader,
    Member,
    Rank,
    UnitStrength,
    HasMessage,
    MessageSender,
    MessageValue,
    MessageSubject,
    TimeSinceMessage,
    Keeper,
    Escorting,
    HasObject,
    IsCovered,
    IsObstructed,
    PresentOrder,
    TasksToReassign,
}

/// What one entity is to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Enemy,
    Friend,
    Neutral,
    /// A neutral who has no escort.
    Unescorted,
    Object,
    /// Anyone, but no object.
    Any,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum CrowdMeasure {
    Distance,
    Bearing,
    Heading,
}

impl Observation {
    /// The choices of the crowd words, in order.
    pub(crate) const CROWDS: [Relation; 3] = [Relation::Friend, Relation::Enemy, Relation::Neutral];
}

const PLAIN: Dimension = Dimension::NONE;

fn who() -> Parameter {
    handle("who", ENTITY).default("me")
}

fn rank() -> Parameter {
    size("rank", PLAIN).range(1.0, f64::INFINITY).default("1")
}

fn range() -> Parameter {
    size("range", Dimension::LENGTH).default(&format!("{} km", ANY_RANGE / 1000.0))
}

pub(super) fn declare(words: &mut Words<Observation>) {
    declare_self(words);
    declare_others(words);
    declare_places(words);
    declare_cooperation(words);
}

#[rustfmt::skip]
fn declare_self(words: &mut Words<Observation>) {
    use Observation::*;
    words.observe(Me, Type::entity(), word("me", [], "itself", "This entity."));
    words.observe(Time, Dimension::TIME, word("time", [], "the time", "The time on the scenario's clock."));
    words.observe(TimeSinceStart, Dimension::TIME, word("time_since_start", [], "the time since the start",
        "The time since the run or replay began, whatever its clock shows.").range(0.0, f64::INFINITY));
    words.observe(Random, PLAIN, word("random", [size("draw", PLAIN).default("1")], "a random number",
        "A number from 0 up to 1, new at each tick. Within a tick, one `draw` gives one number.").range(0.0, 1.0));
    words.observe(UsualSpeed, Dimension::SPEED, word("usual_speed", [], "its usual speed",
        "The speed of this entity's body."));
    words.observe(Health, PLAIN, word("health", [], "its health",
        "From 1, unharmed, to 0, destroyed.").range(0.0, 1.0));
    words.observe(Suppression, PLAIN, word("suppression", [], "how suppressed it is",
        "From 0 to 1. Rounds that land near raise it and time lowers it. It spoils this entity's aim.").range(0.0, 1.0));
    words.observe(Magazine, PLAIN, word("magazine", [], "the rounds in its magazine",
        "The rounds that it can fire before reloading."));
    words.observe(MagazineSize, PLAIN, word("magazine_size", [], "the size of its magazine",
        "The rounds in a full magazine; 0 without a weapon."));
    words.observe(Reserve, PLAIN, word("reserve", [], "its spare rounds",
        "The rounds that it carries beside those in the magazine."));
    words.observe(TimeSince, Dimension::TIME, word("time_since", [Parameter::new("what", Type::choice(Stimulus::NAMES))],
        "the time since {what}",
        "The time since this last happened to the entity, or was last heard or seen; infinite if it never was.").range(0.0, f64::INFINITY));
    words.observe(Slope, PLAIN, word("slope", [], "the slope ahead",
        "The rise of the ground per meter ahead; negative downhill. Without terrain, that of the route that it is on, if the route has heights."));
    words.observe(IsBlocked, Type::Bool, word("is_blocked", [], "its way is blocked",
        "Whether it knows of no way to where it last set out for."));
    words.observe(Protection, PLAIN, word("protection", [target()], "its cover from the target",
        "The share of its body that is behind something close by, as seen from the target.").range(0.0, 1.0));
}

#[rustfmt::skip]
fn declare_others(words: &mut Words<Observation>) {
    use Observation::*;
    let angle = Dimension::ANGLE;
    words.observe(Knows, Type::Bool, word("knows", [target()], "it knows where the target is or was",
        "Whether it has a position for the target, present or remembered."));
    words.observe(CanSee, Type::Bool, word("can_see", [target()], "it can see the target",
        "Whether it has noticed the target and has it in sight now."));
    words.observe(CanFire, Type::Bool, word("can_fire", [target()], "it can fire on the target",
        "Whether its weapon is loaded and the target is known, alive and in range; for direct fire, with a clear line too."));
    words.observe(IsAlive, Type::Bool, word("is_alive", [target()], "the target is alive",
        "Whether the target was alive when last perceived."));
    words.observe(TimeSinceSeen, Dimension::TIME, word("time_since_seen", [target()], "the time since it last perceived the target",
        "The age of the target's known position: zero in sight, infinite if there is none.").range(0.0, f64::INFINITY));
    words.observe(Stance, stances(), word("stance", [who()], "the stance of {who}",
        "Its stance. Unknown for another who is out of sight."));
    words.observe(TimeAtRest, Dimension::TIME, word("time_at_rest", [who()], "the time that {who} has been still",
        "Zero while it moves. Unknown for another who is out of sight.").range(0.0, f64::INFINITY));
    words.observe(TimeMoving, Dimension::TIME, word("time_moving", [who()], "the time that {who} has been moving",
        "Zero while it is still. Unknown for another who is out of sight.").range(0.0, f64::INFINITY));
    words.observe(East, Dimension::LENGTH, word("east", [who()], "how far east {who} is", "The known position's x."));
    words.observe(North, Dimension::LENGTH, word("north", [who()], "how far north {who} is", "The known position's y."));
    words.observe(Heading, angle, word("heading", [who()], "the heading of {who}",
        "Clockwise from north. Unknown for another who is out of sight.").range(0.0, 360.0));
    words.observe(Aim, angle, word("aim", [who()], "the aim of {who}",
        "Where its eyes and weapon point, from its heading; positive to the right. Unknown for another who is out of sight.").range(-180.0, 180.0));
    words.observe(DistanceBetween, Dimension::LENGTH, word("distance_between", [handle("one", ENTITY), handle("other", ENTITY)],
        "the distance from {one} to {other}", "The distance between two known positions."));
    for (name, relation, what) in [
        ("enemy", Relation::Enemy, "enemy"),
        ("friend", Relation::Friend, "entity of its own side"),
        ("neutral", Relation::Neutral, "entity that is neither friend nor enemy"),
        ("unescorted", Relation::Unescorted, "neutral without an escort"),
        ("object", Relation::Object, "object"),
        ("entity", Relation::Any, "entity of any side"),
    ] {
        words.observe(Nearest(relation), Type::entity(), word(&format!("nearest_{name}"), [rank()], &format!("the nearest {what}"),
            &format!("The nearest known, living {what}, or with a rank of 2 the next; `none` if there are too few.")));
    }
    for (name, relation) in [("enemies", Relation::Enemy), ("friends", Relation::Friend)] {
        words.observe(Count(relation), PLAIN, word(name, [range()], &format!("the number of known {name}"),
            &format!("How many living {name} it knows of within the range.")).range(0.0, f64::INFINITY));
    }
    let crowd = || [Parameter::new("of", Type::choice(["own_side", "enemy_side", "neutrals"])), range()];
    words.observe(Crowd(CrowdMeasure::Distance), Dimension::LENGTH, word("crowd_distance", crowd(), "the distance to the center of {of}",
        "The distance to the mean position of those known within the range. Unknown if there are none."));
    words.observe(Crowd(CrowdMeasure::Bearing), angle, word("crowd_bearing", crowd(), "the bearing of the center of {of}",
        "The direction of that mean position from this entity's heading; positive to the right.").range(-180.0, 180.0));
    words.observe(Crowd(CrowdMeasure::Heading), angle, word("crowd_heading", crowd(), "the way that {of} is going",
        "The direction of their mean velocity from this entity's heading; zero if they are at rest.").range(-180.0, 180.0));
}

#[rustfmt::skip]
fn declare_places(words: &mut Words<Observation>) {
    use Observation::*;
    words.observe(IsIn, Type::Bool, word("is_in", [a(AREA), who()], "{who} is in {area}",
        "Whether the known position lies in the area."));
    words.observe(DistanceTo, Dimension::LENGTH, word("distance_to", [a(AREA), who()], "the distance from {who} to {area}",
        "The distance to the area's edge; zero inside.").range(0.0, f64::INFINITY));
    words.observe(BearingTo, Dimension::ANGLE, word("bearing_to", [a(AREA)], "the bearing of {area}",
        "The direction of the area's center from this entity's heading; positive to the right.").range(-180.0, 180.0));
    words.observe(Progress, PLAIN, word("progress", [a(ROUTE), who()], "how far {who} is along {route}",
        "The nearest place on the route, in waypoints: 1 at the first, 2.5 halfway from the second to the third."));
    words.observe(Along, Dimension::LENGTH, word("along", [a(ROUTE), who()], "the distance that {who} has come on {route}",
        "Its place on the route, in meters from the first waypoint."));
    words.observe(RouteLength, Dimension::LENGTH, word("route_length", [a(ROUTE)], "the length of {route}",
        "The distance from the first waypoint to the last."));
    words.observe(Waypoints, PLAIN, word("waypoints", [a(ROUTE)], "the number of waypoints of {route}",
        "How many waypoints the route has."));
    words.observe(DistanceToWaypoint, Dimension::LENGTH, word("distance_to_waypoint", [a(ROUTE), number("number", PLAIN), who()],
        "the distance from {who} to waypoint {number} of {route}", "The distance to one waypoint, counted from 1.").range(0.0, f64::INFINITY));
    words.observe(BearingToWaypoint, Dimension::ANGLE, word("bearing_to_waypoint", [a(ROUTE), number("number", PLAIN)],
        "the bearing of waypoint {number} of {route}",
        "The direction of one waypoint from this entity's heading; positive to the right.").range(-180.0, 180.0));
    words.observe(HasFinished, Type::Bool, word("has_finished", [a(ROUTE)], "it has finished {route}",
        "Whether `follow_route` or an advance has brought it to the route's end."));
}

#[rustfmt::skip]
fn declare_cooperation(words: &mut Words<Observation>) {
    use Observation::*;
    words.observe(Leader, Type::entity(), word("leader", [], "its leader",
        "The leader of its unit, who may be itself: the first living member in order of command."));
    words.observe(Superior, Type::entity(), word("superior", [], "its superior",
        "Whom it reports to: its leader or, if it leads, the next leader above."));
    words.observe(IsLeader, Type::Bool, word("is_leader", [], "it leads its unit", "Whether it leads its unit."));
    words.observe(Member, Type::entity(), word("member", [rank()], "member {rank} of its unit",
        "A living member of its unit in order of command, the leader being 1."));
    words.observe(Rank, PLAIN, word("rank", [], "its place in the order of command",
        "Its place among the living members of its unit, the leader being 1. Without a unit it is 1.").range(1.0, f64::INFINITY));
    words.observe(UnitStrength, PLAIN, word("unit_strength", [], "its unit's strength",
        "The share of its unit's members who are alive.").range(0.0, 1.0));
    words.observe(HasMessage, Type::Bool, word("has_message", [a(MESSAGE)], "{message} has come",
        "Whether such a message waits in its inbox."));
    words.observe(MessageSender, Type::entity(), word("message_sender", [a(MESSAGE)], "the sender of {message}",
        "Who sent the oldest such message that waits."));
    words.observe(MessageValue, PLAIN, word("message_value", [a(MESSAGE)], "the value of {message}",
        "The number in the oldest such message that waits."));
    words.observe(MessageSubject, Type::entity(), word("message_about", [a(MESSAGE)], "the entity that {message} is about",
        "The entity that the oldest such message is about."));
    words.observe(TimeSinceMessage, Dimension::TIME, word("time_since_message", [a(MESSAGE)], "the time since {message} came",
        "The time since such a message last came, taken or not; infinite if none has.").range(0.0, f64::INFINITY));
    words.observe(Keeper, Type::entity(), word("escorted_by", [who()], "the escort of {who}",
        "Its escort, or `none`."));
    words.observe(Escorting, PLAIN, word("escorting", [], "how many it escorts", "How many entities it escorts."));
    words.observe(Keeper, Type::entity(), word("holder", [handle("object", ENTITY).default("nearest_object")], "the holder of {object}",
        "Who holds an object that is in sight; `none` while it is loose."));
    words.observe(HasObject, Type::Bool, word("has_object", [], "it has the object", "Whether it holds an object."));
    words.observe(IsCovered, Type::Bool, word("is_covered", [target(), size("range", Dimension::LENGTH).default("2 m")], "the target is covered",
        "Whether a known enemy is within the range of the straight line from this entity to the target."));
}
