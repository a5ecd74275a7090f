//! What the words of the standard vocabulary mean for one entity in a world.

use drillmaster_behavior::{ActionId, Call, Host, NodeId, ObservationId, Status};

use crate::vocabulary as word;
use crate::{Body, Command, EntityId, Motion, Vec2, World, bearing};

/// Seconds of travel ahead of itself at which a follower aims, on a trail.
const LOOK_AHEAD: f64 = 0.5;
/// Meters ahead at which it aims however slowly it goes; less would copy the sway of each step.
const LEAST_LOOK_AHEAD: f64 = 0.4;

/// Meters ahead of itself at which a follower aims, on a trail.
#[inline]
pub(crate) fn reach(speed: f64, tick: f64) -> f64 {
    (speed * LOOK_AHEAD.max(tick)).max(LEAST_LOOK_AHEAD)
}

/// Whether a `wait` goes on after so many ticks.
#[inline]
pub(crate) fn is_waiting(ticks: f64, tick: f64, duration: f64) -> bool {
    (ticks + 1e-6) * tick < duration
}

/// An action starting or stopping.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Activity {
    /// Simulation seconds.
    pub time: f64,
    /// Who acted.
    pub entity: EntityId,
    /// What happened to the action.
    pub change: Change,
    /// Which action.
    pub action: ActionId,
    /// The node that asked for it, where the runtime says.
    pub node: Option<NodeId>,
}

/// What happened to an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// It began.
    Start,
    /// It succeeded or failed.
    End,
    /// It was interrupted.
    Halt,
}

impl Change {
    /// The word for it in `events.jsonl`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::End => "end",
            Self::Halt => "halt",
        }
    }
}

/// One entity's view of a world, as the host of its behavior.
pub struct EntityHost<'a, W> {
    /// Where it lives.
    pub world: &'a mut W,
    /// Who it is.
    pub entity: EntityId,
    /// How it moves and how often it decides.
    pub body: &'a Body,
    /// How far it has come along the trail of the entity that it follows.
    pub trail_place: &'a mut Option<(EntityId, usize)>,
    /// Where to note its actions, if anywhere.
    pub log: Option<&'a mut Vec<Activity>>,
}

impl<W: World> EntityHost<'_, W> {
    #[inline]
    fn here(&self) -> Vec2 {
        self.world.state(self.entity).position
    }

    #[inline]
    fn position(&self, entity: f64) -> Option<Vec2> {
        self.world.position(self.entity, EntityId::from_value(entity)?)
    }

    #[inline]
    fn motion(&self, entity: f64) -> Option<Motion> {
        self.world.motion(self.entity, EntityId::from_value(entity)?)
    }

    #[inline]
    fn measure(&mut self, id: ObservationId, arguments: &[f64]) -> Option<f64> {
        let truth = |holds: bool| f64::from(u8::from(holds));
        Some(match id {
            word::IS_WITHIN => truth(self.position(arguments[1]).is_some_and(|target| {
                (target - self.here()).length_squared() <= arguments[0] * arguments[0].abs()
            })),
            word::IS_APPROACHING => truth(
                (self.motion(arguments[1]))
                    .is_some_and(|target| target.is_approaching(self.here(), arguments[0])),
            ),
            word::DISTANCE => self.position(arguments[0])?.distance(self.here()),
            word::APPROACH_ANGLE => self.motion(arguments[0])?.approach_angle(self.here()),
            word::SPEED => self.motion(self.entity.value())?.velocity.length(),
            word::TARGET_SPEED => self.motion(arguments[0])?.velocity.length(),
            word::CLOSING_SPEED => {
                self.motion(self.entity.value())?.closing_speed(&self.motion(arguments[0])?)
            }
            word::BEARING => bearing(
                self.world.state(self.entity).heading,
                self.position(arguments[0])? - self.here(),
            ),
            _ => self.world.observe(self.entity, id, arguments),
        })
    }

    /// The command that a standard action gives now; none if its target or speed is unknown.
    #[inline]
    fn command(&mut self, id: ActionId, arguments: &[f64]) -> Option<Command> {
        let known = |speed: f64| speed.is_finite().then_some(if speed > 0.0 { speed } else { 0.0 });
        Some(match id {
            word::WAIT => Command::Stop,
            word::TURN_TO_TARGET => Command::Face(self.position(arguments[0])?),
            word::MOVE_TO_TARGET => {
                Command::GoTo { point: self.position(arguments[0])?, speed: self.body.speed }
            }
            word::MOVE_TOWARD => {
                Command::GoTo { point: self.position(arguments[1])?, speed: known(arguments[0])? }
            }
            word::MOVE_AWAY => {
                let away = (self.here() - self.position(arguments[1])?).direction();
                let direction = away.unwrap_or(self.world.state(self.entity).heading);
                Command::Go { direction, speed: known(arguments[0])? }
            }
            _ => {
                let &[gap, headway, response, top_speed, keeps_to_trail, target] = arguments else {
                    return None;
                };
                let leader = self.motion(target)?;
                let pace = leader.velocity.length();
                let excess = leader.position.distance(self.here()) - gap - headway * pace;
                // Closing a difference in less than a tick would overshoot.
                let mut speed = known(pace + excess / response.max(self.body.tick))?;
                if top_speed > 0.0 {
                    // The fourth power, as in Treiber's intelligent driver model, leaves low speeds alone.
                    let share = speed * speed / (top_speed * top_speed);
                    speed /= (1.0 + share * share).sqrt().sqrt();
                }
                let along_trail = match keeps_to_trail != 0.0 && speed > 0.0 {
                    true => self.along_trail(EntityId::from_value(target)?, speed),
                    false => None,
                };
                along_trail.unwrap_or(Command::GoTo { point: leader.position, speed })
            }
        })
    }

    fn along_trail(&mut self, leader: EntityId, speed: f64) -> Option<Command> {
        let here = self.here();
        let reach = reach(speed, self.body.tick);
        let mut place = self.trail_place.filter(|&(on, _)| on == leader).map(|(_, place)| place);
        let point = self.world.trail(self.entity, leader).point_ahead(&mut place, here, reach);
        *self.trail_place = place.map(|place| (leader, place));
        Some(Command::Go { direction: (point? - here).direction()?, speed })
    }

    /// A standard action takes the ticks of one decision, and succeeds on the last of them.
    #[inline]
    fn take(&mut self, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        if call.starting
            || id == word::FOLLOW
            || self.world.helm(self.entity).is_some_and(|helm| helm.is_free())
        {
            let Some(command) = self.command(id, arguments) else { return Status::Failure };
            self.world.command(self.entity, command);
            self.world.helm(self.entity).into_iter().for_each(|helm| helm.take(id));
        }
        let ticks_before = *call.memory;
        *call.memory = ticks_before + 1.0;
        let is_waiting = id == word::WAIT && is_waiting(ticks_before, self.body.tick, arguments[0]);
        match is_waiting || *call.memory < f64::from(self.body.ticks_per_decision) {
            true => Status::Running,
            false => Status::Success,
        }
    }

    #[inline]
    fn note(&mut self, change: Change, action: ActionId, node: Option<NodeId>) {
        if let Some(log) = &mut self.log {
            log.push(Activity {
                time: self.world.time(),
                entity: self.entity,
                change,
                action,
                node,
            });
        }
    }
}

impl<W: World> Host for EntityHost<'_, W> {
    #[inline]
    fn now(&self) -> f64 {
        self.world.time()
    }

    #[inline]
    fn observe(&mut self, id: ObservationId, arguments: &[f64]) -> f64 {
        self.measure(id, arguments).unwrap_or(f64::NAN)
    }

    #[inline]
    fn act(&mut self, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        let node = Some(call.node);
        if call.starting {
            self.note(Change::Start, id, node);
        }
        let status = match id.0 <= word::FOLLOW.0 {
            true => self.take(id, arguments, call),
            false => self.world.act(self.entity, id, arguments, call),
        };
        if status != Status::Running {
            self.note(Change::End, id, node);
        }
        status
    }

    fn halt(&mut self, id: ActionId) {
        self.note(Change::Halt, id, None);
        if id.0 > word::FOLLOW.0 {
            self.world.halt(self.entity, id);
        } else if self.world.helm(self.entity).is_none_or(|helm| helm.release(id)) {
            self.world.command(self.entity, Command::Stop);
        }
    }
}
