//! One entity's way over the ground: its route, and the hazards that it knows of.

use drillmaster_world::{Command, Dynamics, EntityState, Vec2};
use serde::{Deserialize, Serialize};

use super::geometry::Segment;
use super::{FeatureId, Ground, Hazards, Terrain};

/// Meters off its leg at which an entity checks that the rest of the leg is still clear.
const STRAYED: f64 = 0.1;
/// Meters from a corner within which an entity looks whether it can turn already.
const NEAR_CORNER: f64 = 8.0;
/// A route is kept until its goal has moved by this share of the distance left.
const GOAL_DRIFT: f64 = 0.25;

/// Something that a [`Navigator`] found out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum News {
    /// It noticed a minefield or a fallen bridge that is not in its way.
    Noticed(FeatureId),
    /// It found its way blocked by this minefield or fallen bridge, and planned again.
    Blocked(FeatureId),
    /// There is no way to the goal, so the entity stops.
    NoWay,
}

/// Moves one entity, by a route wherever it cannot go straight.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Navigator {
    /// Left out until it differs from what all know at the start.
    known: Option<Hazards>,
    plan: Option<Plan>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Plan {
    /// The point of the command.
    goal: Vec2,
    /// The goal as it was when the route was found.
    planned_goal: Vec2,
    /// The points to pass, the next one last. Empty when there is no way.
    points: Vec<Vec2>,
    /// Where the way to the next point was last seen to be clear from.
    leg_start: Vec2,
}

impl Navigator {
    /// The state one step later. On open ground this is [`Dynamics::advance`]. `ground` has the
    /// run's true hazards, and `tell` hears each piece of news once.
    #[inline]
    pub(crate) fn advance(
        &mut self,
        ground: &Ground<'_>,
        dynamics: &Dynamics,
        state: &EntityState,
        command: &Command,
        mut tell: impl FnMut(News),
    ) -> EntityState {
        if ground.terrain.is_open() {
            return dynamics.advance(state, command);
        }
        match (self.steer(ground, dynamics, state, command, &mut tell), *command) {
            (Command::Face(point), Command::GoTo { speed, .. }) => {
                let halting = ground.advance(dynamics, state, &Command::Stop);
                let under_way = EntityState { speed: speed.min(dynamics.max_speed()), ..*state };
                let heading = dynamics.advance(&under_way, &Command::Face(point)).heading;
                EntityState { heading, ..halting }
            }
            (command, _) => ground.advance(dynamics, state, &command),
        }
    }

    /// Turns a [`Command::GoTo`] into the command toward the next corner of a route. Other
    /// commands come back unchanged, as does one whose straight way is clear.
    fn steer(
        &mut self,
        ground: &Ground<'_>,
        dynamics: &Dynamics,
        state: &EntityState,
        command: &Command,
        tell: &mut dyn FnMut(News),
    ) -> Command {
        let position = state.position;
        let Command::GoTo { point: goal, speed } = *command else {
            if let Command::Go { speed, .. } = *command {
                let stride = speed.min(dynamics.max_speed()) * dynamics.step();
                self.look_around(ground, position, stride, false, tell);
            }
            return *command;
        };
        let stride = speed.min(dynamics.max_speed()) * dynamics.step();
        self.look_around(ground, position, stride, true, tell);

        let had_no_way = self.has_no_way();
        let hazards = self.known.as_ref().unwrap_or(&ground.terrain.charted);
        let believed = Ground { hazards, ..*ground };
        let plan = match &mut self.plan {
            Some(plan) => {
                if !(plan.retarget(&believed, position, goal)
                    && plan.progress(&believed, position, stride))
                {
                    *plan = Plan::new(&believed, position, goal);
                }
                plan
            }
            none => none.insert(Plan::new(&believed, position, goal)),
        };
        match plan.points[..] {
            [] => {
                if !had_no_way {
                    tell(News::NoWay);
                }
                Command::Stop
            }
            [point] => Command::GoTo { point, speed },
            // A vehicle would circle a corner that lies inside its turning circle, so it shunts.
            [.., _, corner] if is_too_tight(dynamics, state, corner) => Command::Face(corner),
            [.., after, corner] => {
                // Going to the corner would mean stopping there, which only a tight one calls for.
                let is_roomy = |direction: &Vec2| {
                    let beyond = position + *direction * stride;
                    position.distance(corner) > stride
                        || believed
                            .effort(corner, beyond)
                            .and(believed.effort(beyond, after))
                            .is_some()
                };
                match (corner - position).direction().filter(is_roomy) {
                    Some(direction) => Command::Go { direction, speed },
                    None => Command::GoTo { point: corner, speed },
                }
            }
        }
    }

    /// Whether there was no way to the latest goal.
    pub(crate) fn has_no_way(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| plan.points.is_empty())
    }

    /// Where a command to go to `goal` ends, if that is the latest goal and there is a way: the
    /// goal itself, or the nearest free place if the entity cannot be there.
    pub(crate) fn destination(&self, goal: Vec2) -> Option<Vec2> {
        self.plan.as_ref().filter(|plan| plan.goal == goal)?.points.first().copied()
    }

    /// The hazards that the entity knows of.
    pub(crate) fn known<'a>(&'a self, terrain: &'a Terrain) -> &'a Hazards {
        self.known.as_ref().unwrap_or(&terrain.charted)
    }

    /// Tells the entity that a bridge or minefield is a hazard, or no longer is. Returns whether
    /// that blocks its route from `position`; it then plans again at its next step.
    pub(crate) fn learn(
        &mut self,
        ground: &Ground<'_>,
        position: Vec2,
        feature: FeatureId,
        is_hazard: bool,
    ) -> bool {
        let known = self.known.get_or_insert_with(|| ground.terrain.charted.clone());
        if !known.set(feature, is_hazard) {
            return false;
        }
        let believed = Ground { hazards: known, ..*ground };
        let is_blocked = is_hazard
            && self.plan.as_ref().is_some_and(|plan| {
                let points = || plan.points.iter().rev().copied();
                ([position].into_iter().chain(points()).zip(points()))
                    .any(|(from, to)| believed.effort_without_walls(Segment(from, to)).is_none())
            });
        if is_blocked || !is_hazard {
            self.plan = None;
        }
        is_blocked
    }

    fn look_around(
        &mut self,
        ground: &Ground<'_>,
        position: Vec2,
        stride: f64,
        is_on_route: bool,
        tell: &mut dyn FnMut(News),
    ) {
        let Some(range) = ground.terrain.discovery_range else { return };
        let known = self.known(ground.terrain);
        if known == ground.hazards {
            return;
        }
        // However long a step is, it does not carry an entity into a hazard unseen.
        let range = if range > 0.0 { range.max(stride) } else { 0.0 };
        let here = Segment(position, position);
        let mut noticed = Vec::new();
        ground.terrain.areas.each(here, range, |&id| {
            let shape = &ground.terrain.feature(id).shape;
            if known.contains(id) != ground.hazards.contains(id)
                && !noticed.contains(&id)
                && (shape
                    .sides()
                    .any(|side| side.distance_squared(position) <= (range + 0.1) * (range + 0.1))
                    || shape.contains(position))
            {
                noticed.push(id);
            }
        });
        for id in noticed {
            let is_hazard = ground.hazards.contains(id);
            match self.learn(ground, position, id, is_hazard) {
                true if is_on_route => tell(News::Blocked(id)),
                _ if is_hazard => tell(News::Noticed(id)),
                _ => {}
            }
        }
    }
}

fn is_too_tight(dynamics: &Dynamics, state: &EntityState, point: Vec2) -> bool {
    let offset = point - state.position;
    offset.length_squared() < 2.0 * dynamics.turn_radius() * state.heading.cross(offset).abs()
}

impl Plan {
    fn new(ground: &Ground<'_>, position: Vec2, goal: Vec2) -> Self {
        let mut points = ground.route(position, goal).unwrap_or_default();
        points.reverse();
        Self { goal, planned_goal: goal, points, leg_start: position }
    }

    /// Bends the end of the route to a goal that has moved, if that will do.
    fn retarget(&mut self, ground: &Ground<'_>, position: Vec2, goal: Vec2) -> bool {
        if goal == self.goal {
            return true;
        }
        self.goal = goal;
        if ground
            .effort(position, goal)
            .is_some_and(|effort| effort <= position.distance(goal) + 1e-6)
            && ground.nearest_passable(goal) == Some(goal)
        {
            self.points.clear();
            self.points.push(goal);
            (self.planned_goal, self.leg_start) = (goal, position);
            return true;
        }
        if goal.distance(self.planned_goal) > GOAL_DRIFT * position.distance(goal) {
            return false;
        }
        let Some(end) = self.points.first().copied() else { return true };
        let Some(new_end) = ground.nearest_passable(goal) else { return false };
        let last_corner = self.points.get(1).copied().unwrap_or(position);
        if ground.effort(last_corner, new_end).is_some() {
            self.points[0] = new_end;
            return true;
        }
        // The goal has gone around a corner; where it was leads there.
        self.points.insert(0, new_end);
        ground.is_free(end) && ground.effort(end, new_end).is_some()
    }

    /// Drops the corners that are behind. Returns whether the way to the next point is still clear.
    fn progress(&mut self, ground: &Ground<'_>, position: Vec2, stride: f64) -> bool {
        while let [.., after, corner] = self.points[..] {
            let distance = position.distance(corner);
            let is_no_slower = |direct: f64| {
                let around = ground.effort(position, corner).zip(ground.effort(corner, after));
                around.is_none_or(|(first, second)| direct <= first + second + stride)
            };
            let can_turn = distance < 0.01
                || distance <= NEAR_CORNER.max(stride)
                    && ground.nearest_passable(position) == Some(position)
                    && ground.effort(position, after).is_some_and(is_no_slower);
            if !can_turn {
                break;
            }
            self.points.pop();
            self.leg_start = position;
        }
        let Some(&next) = self.points.last() else {
            return position.distance(self.leg_start) <= NEAR_CORNER;
        };
        if Segment(self.leg_start, next).distance_squared(position) <= STRAYED * STRAYED {
            return true;
        }
        self.leg_start = position;
        ground.effort(position, next).is_some()
    }
}
