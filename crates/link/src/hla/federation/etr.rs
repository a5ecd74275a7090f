//! Tasks, their status and perceived truth, as the interactions of NETN-ETR and of our own module.

use drillmaster_world::{
    Command, EntityId, EntityState, Geodetic, LocalFrame, Sighting, Task, Vec2,
};

use super::{Model, Uuid};
use crate::exercise::{Pose, stance_from_code, stance_to_code};
use crate::hla::fom::Value;

pub(super) const TASK: &str = "SMC_EntityControl.Task";
pub(super) const CANCEL: &str = "SMC_EntityControl.CancelTasks";
pub(super) const REQUEST_STATUS: &str = "SMC_EntityControl.RequestTaskStatus";
pub(super) const STATUS: &str = "ETR_TaskStatus";
pub(super) const SENSOR_UPDATE: &str = "ETR_SensorEvent.EntitySensorUpdate";
const MOVE_TO: &str = "SMC_EntityControl.Task.MoveToLocation";
const MOVE_IN_DIRECTION: &str = "SMC_EntityControl.Task.MoveInDirection";
const CHANGE_SPEED: &str = "SMC_EntityControl.Task.ChangeSpeed";
const CHANGE_HEADING: &str = "SMC_EntityControl.Task.ChangeHeading";
const DIRECT_FIRE: &str = "SMC_EntityControl.Task.DirectFire";
const FOLLOW: &str = "SMC_EntityControl.Task.FollowEntity";
const WAIT: &str = "SMC_EntityControl.Task.OtherActivity";
const FACE: &str = "SMC_EntityControl.Task.DrillmasterFace";
const SET_STANCE: &str = "SMC_EntityControl.Task.DrillmasterSetStance";
const AIM: &str = "SMC_EntityControl.Task.DrillmasterAim";
const RELOAD: &str = "SMC_EntityControl.Task.DrillmasterReload";
pub(super) const TASKS: [&str; 11] = [
    MOVE_TO,
    MOVE_IN_DIRECTION,
    CHANGE_SPEED,
    CHANGE_HEADING,
    DIRECT_FIRE,
    FOLLOW,
    WAIT,
    FACE,
    SET_STANCE,
    AIM,
    RELOAD,
];

/// Milliseconds of a task that lasts until it is canceled: a year.
const UNTIL_CANCELED: f64 = 31_536_000_000.0;
/// Meters ahead of the point that an entity faces in order to take a heading.
const FAR_AHEAD: f64 = 1e4;
/// A sensor's levels of identification.
const LOST: i128 = 0;
const IDENTIFIED: i128 = 3;

/// How a task stands, by ETR's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Refused = 1,
    Canceled = 2,
    Executing = 3,
    Completed = 4,
    Error = 5,
}

/// What a task of movement asks beyond its first command.
pub(super) enum Course {
    /// Going on to these points, of which the last comes first, and stopping there.
    Through(Vec<Vec2>),
    /// Keeping a place by another entity, in meters.
    Beside { leader: EntityId, ahead: f64, right: f64 },
    /// Coming to this heading.
    Turn(Vec2),
    /// Standing until its time is up.
    Wait,
}

/// A kind of task that a FOM may be able to carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ability {
    /// Moving, turning and stopping.
    Move,
    /// Changing stance.
    Stance,
    /// Pointing a weapon.
    Aim,
    /// Firing on an entity.
    Fire,
    /// Reloading.
    Reload,
}

impl Model {
    /// What the FOM lacks for a kind of task, if anything.
    pub fn lack(&self, ability: Ability) -> Option<&'static str> {
        let needed: &[&str] = match ability {
            Ability::Move => &[MOVE_TO, MOVE_IN_DIRECTION, CHANGE_SPEED, CHANGE_HEADING, CANCEL],
            Ability::Stance => &[SET_STANCE],
            Ability::Aim => &[AIM],
            Ability::Fire => &[DIRECT_FIRE],
            Ability::Reload => &[RELOAD],
        };
        let missing = needed.iter().copied().find(|name| self.interaction(name).is_none());
        missing.or((!self.has_unique_ids()).then_some("HLAobjectRoot.UniqueId"))
    }
}

/// Between positions on a map and earth-centered ones.
#[derive(Clone, Copy)]
pub(super) struct Ground {
    pub(super) frame: LocalFrame,
    /// Of the positions that are sent.
    pub(super) height: f64,
}

impl Ground {
    pub(super) fn location(self, point: Vec2) -> Value {
        let [x, y, z] =
            Pose::in_frame(&self.frame, point, self.height, 0.0, [0.0; 3]).place.to_ecef();
        Value::record([("X", x.into()), ("Y", y.into()), ("Z", z.into())])
    }

    /// To the micrometer, which undoes the rounding on the way there and back: those who start in
    /// one place, or stand on a waypoint, are still exactly there.
    pub(super) fn project(self, place: Geodetic) -> Option<Vec2> {
        let Vec2 { x, y } = self.frame.try_project(place.lat, place.lon)?;
        Some(Vec2::new(super::tidy(x), super::tidy(y)))
    }

    pub(super) fn point(self, location: &Value) -> Option<Vec2> {
        let part = |name| location.at(name).number();
        self.project(Geodetic::from_ecef([part("X")?, part("Y")?, part("Z")?]))
    }
}

/// The interactions that carry a task, each with its `TaskParameters`.
pub(super) fn encode(
    task: &Task,
    model: &Model,
    (ground, here): (Ground, Vec2),
    unique_id: &dyn Fn(EntityId) -> Value,
) -> Vec<(&'static str, Value)> {
    let one = |class, fields: Vec<(&str, Value)>| vec![(class, Value::record(fields))];
    let duration = |seconds: f64| ("Duration", (seconds * 1000.0).into());
    let stop = || one(CHANGE_SPEED, vec![("Speed", 0.0.into())]);
    match *task {
        Task::Move(Command::Stop) => stop(),
        Task::Move(Command::Face(point)) if model.interaction(FACE).is_some() => {
            one(FACE, vec![("Location", ground.location(point))])
        }
        Task::Move(Command::Face(point)) => {
            let turn = (point - here)
                .direction()
                .map(|it| one(CHANGE_HEADING, vec![("Heading", it.heading().into())]));
            [stop(), turn.unwrap_or_default()].concat()
        }
        Task::Move(Command::GoTo { point, speed }) => {
            // Encoders disagree on an empty path, and agree on one of just the destination.
            let path = Value::List(vec![ground.location(point)]);
            one(
                MOVE_TO,
                vec![
                    ("Location", ground.location(point)),
                    ("Path", path),
                    ("MoveType", Value::Integer(0)),
                    ("Speed", speed.into()),
                ],
            )
        }
        Task::Move(Command::Go { direction, speed }) => one(
            MOVE_IN_DIRECTION,
            vec![
                ("Direction", direction.heading().into()),
                ("Speed", speed.into()),
                ("Duration", UNTIL_CANCELED.into()),
            ],
        ),
        Task::Stance(stance) => one(
            SET_STANCE,
            vec![("Stance", Value::Integer(stance_to_code(Some(stance), 0.0).into()))],
        ),
        Task::AimAt(target, seconds) => {
            one(AIM, vec![("Target", unique_id(target)), duration(seconds)])
        }
        Task::Look(degrees, seconds) => {
            one(AIM, vec![("Angle", degrees.into()), duration(seconds)])
        }
        Task::Fire(target, seconds) => {
            one(DIRECT_FIRE, vec![("Target", unique_id(target)), duration(seconds)])
        }
        Task::Reload => one(RELOAD, Vec::new()),
        Task::TakeOver | Task::HoldFire | Task::Added(..) => Vec::new(),
    }
}

/// The task in an interaction and its course, for an entity in a state that has a command in force.
/// None if it is unknown or malformed.
pub(super) fn decode(
    class: &str,
    parameters: &Value,
    (ground, state, command): (Ground, EntityState, Command),
    entity: &dyn Fn(&Value) -> Option<EntityId>,
) -> Option<(Task, Option<Course>)> {
    let number = |name| parameters.at(name).number().filter(|it| it.is_finite()).map(as_written);
    let (speed, seconds) =
        (number("Speed").filter(|it| *it >= 0.0), number("Duration").map(|it| it / 1000.0));
    let (point, target) = (|| ground.point(parameters.at("Location")), parameters.at("Target"));
    let mut course = None;
    let task = match class {
        MOVE_TO => {
            let path = parameters.at("Path").items().iter().map(|it| ground.point(it));
            let mut points = way(state.position, &path.collect::<Option<Vec<_>>>()?, point()?);
            let point = points.pop()?;
            course = Some(Course::Through(points));
            Task::Move(Command::GoTo { point, speed: speed? })
        }
        FOLLOW => {
            let leader = entity(parameters.at("FollowedEntity"))?;
            course =
                Some(Course::Beside { leader, ahead: -number("Behind")?, right: number("Right")? });
            Task::Move(Command::Stop)
        }
        WAIT => {
            course = Some(Course::Wait);
            Task::Move(Command::Stop)
        }
        MOVE_IN_DIRECTION => Task::Move(Command::Go {
            direction: Vec2::from_heading(number("Direction")?),
            speed: speed?,
        }),
        CHANGE_SPEED => Task::Move(match (command, speed?) {
            (_, 0.0) => Command::Stop,
            (Command::GoTo { point, .. }, speed) => Command::GoTo { point, speed },
            (Command::Go { direction, .. }, speed) => Command::Go { direction, speed },
            (_, speed) => Command::Go { direction: state.heading, speed },
        }),
        CHANGE_HEADING => {
            let direction = Vec2::from_heading(number("Heading")?);
            course = Some(Course::Turn(direction));
            Task::Move(match command {
                Command::Go { speed, .. } | Command::GoTo { speed, .. } => {
                    Command::Go { direction, speed }
                }
                _ => Command::Face(state.position + direction * FAR_AHEAD),
            })
        }
        FACE => Task::Move(Command::Face(point()?)),
        SET_STANCE => Task::Stance(stance_from_code(number("Stance")? as u32)?),
        AIM if target.bytes() == [0; 16] => Task::Look(number("Angle")?, seconds?),
        AIM => Task::AimAt(entity(target)?, seconds?),
        RELOAD => Task::Reload,
        DIRECT_FIRE => Task::Fire(entity(target)?, seconds?),
        _ => return None,
    };
    Some((task, course))
}

/// The points to go to, the first one last. ETR has an entity join a path at the point that is
/// nearest to it, and leave it at the one that is nearest to its destination.
fn way(here: Vec2, path: &[Vec2], destination: Vec2) -> Vec<Vec2> {
    let nearest = |to: Vec2| {
        (0..path.len()).min_by(|&a, &b| path[a].distance(to).total_cmp(&path[b].distance(to)))
    };
    let taken =
        nearest(here).zip(nearest(destination)).and_then(|(first, last)| path.get(first..=last));
    let mut points = vec![destination];
    points.extend(taken.unwrap_or_default().iter().rev());
    points.dedup();
    points
}

/// The shortest decimal that gives a single-precision number: 1.2, not 1.2000000477.
pub(super) fn as_written(number: f64) -> f64 {
    let single = number as f32;
    if f64::from(single) == number { single.to_string().parse().unwrap_or(number) } else { number }
}

pub(super) fn uuid(id: Uuid) -> Value {
    Value::Bytes(id.into())
}

pub(super) fn status(task: &Value, status: Status) -> Value {
    Value::record([("Task", task.clone()), ("TaskStatus", Value::Integer(status as i128))])
}

/// A sighting as a sensor's track.
pub(super) fn track(sighting: &Sighting, ground: Ground, entity: Value) -> Value {
    let level = Value::Integer(if sighting.is_in_sight { IDENTIFIED } else { LOST });
    let location = ground.location(sighting.position);
    Value::record([
        ("Track", entity.clone()),
        ("Entity", entity),
        ("IdentificationLevel", level),
        ("Location", location),
        ("Activity", Value::Integer(0)),
    ])
}

pub(super) fn sighting(
    track: &Value,
    ground: Ground,
    entity: &dyn Fn(&Value) -> Option<EntityId>,
) -> Option<Sighting> {
    let is_in_sight = track.at("IdentificationLevel").number()? as i128 != LOST;
    Some(Sighting {
        entity: entity(track.at("Entity"))?,
        position: ground.point(track.at("Location"))?,
        is_in_sight,
    })
}
