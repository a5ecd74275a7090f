//! What behaviors can do in the built-in world.

use drillmaster_behavior::{Dimension, Parameter, Type};

use super::{
    AREA, Audience, ENTITY, FORMATION, MESSAGE, Observation, ROUTE, Words, a, handle, number, size,
    stances, target, word,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    GoTo,
    GoToPoint,
    Wander,
    FollowRoute,
    GoToWaypoint,
    FaceWaypoint,
    Advance,
    AdvanceToWaypoint,
    FaceAhead,
    Steer,
    Turn,
    TakeCover,
    KeepFormation,
    KeepPlace,
    SetStance,
    AimAt,
    Look,
    Fire,
    FireAt,
    Reload,
    SetFormation,
    Send,
    Tell,
    TakeMessage,
    Escort,
    Release,
    PassTo,
    Report,
    Reassign,
    CallOn,
    CloseOrder,
}

#[rustfmt::skip]
pub(super) fn declare(words: &mut Words<Observation>) {
    use Action::*;
    let speed = || size("speed", Dimension::SPEED).default("usual_speed");
    let angle = || number("angle", Dimension::ANGLE);
    let waypoint = || number("number", Dimension::NONE);
    let moving = || Parameter::new("moving", Type::Bool).default("false");
    let value = || number("value", Dimension::NONE).default("0");
    let about = || handle("about", ENTITY).default("none");
    let audience = Parameter::new("to", Type::choice(Audience::ALL.map(Audience::name))).default("unit");

    words.act(GoTo, word("go_to", [a(AREA), speed()], "go to {area}",
        "Heads for the area's center, around whatever is in the way."));
    words.act(GoToPoint, word("go_to_point", [number("east", Dimension::LENGTH), number("north", Dimension::LENGTH), speed()],
        "go to the point {east} east and {north} north", "Heads for a point of the map, around whatever is in the way."));
    words.act(Wander, word("wander", [a(AREA), speed()], "wander in {area}",
        "Heads for a random point of the area, and for a new one on getting there."));
    words.act(FollowRoute, word("follow_route", [a(ROUTE), speed()], "follow {route}",
        "Goes on along the route from where it left off, keeping its pauses and speeds. Fails at the end."));
    words.act(GoToWaypoint, word("go_to_waypoint", [a(ROUTE), waypoint(), speed()], "go to waypoint {number} of {route}",
        "Heads for one waypoint, counted from 1."));
    words.act(FaceWaypoint, word("face_waypoint", [a(ROUTE), waypoint()], "face waypoint {number} of {route}",
        "Stands still and turns toward one waypoint, counted from 1."));
    let offset = |name| number(name, Dimension::LENGTH).default("0 m");
    words.act(Advance, word("advance", [a(ROUTE), number("to", Dimension::LENGTH), speed(), offset("aside")], "advance on {route} to {to}",
        "Goes on along the route, `aside` to the right of it, and runs until it has come to the place that `to` gave at its start, or to the end if that is within 3 m of it. Never goes back."));
    words.act(AdvanceToWaypoint, word("advance_to_waypoint", [a(ROUTE), waypoint(), speed(), offset("aside"), offset("beyond")], "advance on {route} to waypoint {number}",
        "As `advance`, to the waypoint nearest to the number, or a distance `beyond` it."));
    words.act(FaceAhead, word("face_ahead", [a(ROUTE), angle().default("0 deg")], "face the way ahead on {route}",
        "Stands still and turns toward the next waypoint, or to the angle to the right of that. Runs until the turn is all but made."));
    words.act(Steer, word("steer", [angle(), speed()], "steer {angle} to the right",
        "Goes in the direction that lies at the angle from its heading; positive to the right."));
    words.act(Turn, word("turn", [angle()], "turn {angle} to the right",
        "Stands still and turns by the angle; positive to the right."));
    words.act(TakeCover, word("take_cover", [target(), size("range", Dimension::LENGTH).default("30 m"), speed()], "take cover from the target",
        "Heads for the nearest place within the range that has protection from the target. Fails if there is none."));
    words.act(KeepFormation, word("keep_formation", [], "keep its place in the formation",
        "Keeps to its place in its unit's formation. Fails for the leader."));
    words.act(KeepPlace, word("keep_place", [
            number("right", Dimension::LENGTH), number("ahead", Dimension::LENGTH),
            Parameter::new("path", Type::choice(["heading", "trail"])).default("heading"),
            size("response", Dimension::TIME).default("2 s"), handle("of", ENTITY).default("leader"),
        ], "keep {right} to the right and {ahead} ahead of {of}",
        "Keeps a place beside another, and makes up for a difference in the response time. With `trail`, meters behind count along the way that the other has come, so that the formation bends at a corner instead of swinging. Fails if the other is itself or out of sight."));
    words.act(SetStance, word("set_stance", [Parameter::new("stance", stances())], "take the {stance} stance",
        "Changes stance, which takes one decision; succeeds at once if there is nothing to change."));
    words.act(AimAt, word("aim_at", [target()], "aim at the target",
        "Turns its eyes and weapon toward the target, without changing how it moves."));
    words.act(Look, word("look", [angle()], "look {angle} to the right",
        "Turns its eyes and weapon to the angle from its heading, without changing how it moves."));
    words.act(Fire, word("fire", [target(), moving()], "fire on the target",
        "Stops, unless `moving`, aims, and fires at the target's known position. Fails if the magazine is empty, or the target is unknown, dead or out of range."));
    words.act(FireAt, word("fire_at", [a(AREA), moving()], "fire into {area}",
        "As `fire`, at a random point of the area, to suppress or shell whoever is there."));
    words.act(Reload, word("reload", [], "reload",
        "Fills the magazine from the reserve, which takes the weapon's reloading time. Fails if the magazine is full or the reserve empty."));
    words.act(SetFormation, word("set_formation", [a(FORMATION)], "order {formation}",
        "Gives its unit another formation, and succeeds at once. Fails for any but the leader."));
    words.act(Send, word("send", [a(MESSAGE), audience, value(), about()], "send {message} to {to}",
        "Sends a message, and succeeds at once. `upward` is its `superior`, and `subunits` are the leaders of the units below its own."));
    words.act(Tell, word("tell", [handle("whom", ENTITY), a(MESSAGE), value(), about()], "send {message} to {whom}",
        "Sends a message to one entity, and succeeds at once."));
    words.act(TakeMessage, word("take_message", [a(MESSAGE)], "take {message}",
        "Takes the oldest such message from its inbox, and succeeds at once. Fails if there is none."));
    words.act(Escort, word("escort", [target(), size("range", Dimension::LENGTH).default("3 m")], "escort the target",
        "Takes charge of the target, who then follows unless something else moves it. Fails if the target is beyond the range, out of sight, an enemy or escorted."));
    words.act(Release, word("release", [], "release those it escorts",
        "Lets go of all that it escorts, and succeeds at once. Fails if there are none."));
    words.act(PassTo, word("pass_to", [target(), size("speed", Dimension::SPEED).default("12 m/s")], "pass to the target",
        "Sends the object that it holds toward where the target will be. Whoever it comes near first catches it."));
}
