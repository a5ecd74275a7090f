//! Turning routes into movement commands.

use drillmaster_world::{Body, Command, EntityState, SAME_TIME, Vec2};
use serde::{Deserialize, Serialize};

use crate::scenario::Route;
use crate::terrain::Navigator;

/// Meters from a point at which a walker has reached it.
const REACHED: f64 = 0.25;

/// How far an entity has come along a route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// The index of the waypoint that it is going to or pausing at.
    pub(crate) waypoint: usize,
    /// The time at which its pause there ends, once it has arrived.
    pub(crate) leaves_at: Option<f64>,
}

/// A body at one moment, as far as steering needs to know it.
#[derive(Clone, Copy)]
pub(crate) struct Driver<'a> {
    pub(crate) state: EntityState,
    pub(crate) body: &'a Body,
    /// Seconds until its next command.
    pub(crate) interval: f64,
    /// Meters within which it cannot approach whoever it last ran into.
    pub(crate) kept_off: f64,
    /// Unless the ground is open.
    pub(crate) navigator: Option<&'a Navigator>,
}

impl Driver<'_> {
    pub(crate) fn has_reached(&self, point: Vec2, stops: bool) -> bool {
        let radius = self.body.turn_radius;
        let reach = match stops {
            true => radius / 4.0,
            false => radius.max(self.state.speed * self.interval),
        };
        let point = self.navigator.and_then(|it| it.destination(point)).unwrap_or(point);
        self.state.position.distance(point) <= reach.max(REACHED + 2.0 * self.kept_off)
    }

    pub(crate) fn steer(&self, point: Vec2, speed: f64, stops: bool) -> Command {
        let EntityState { position, heading, .. } = self.state;
        let offset = point - position;
        let mut speed = speed.min(self.cornering_speed(offset));
        if stops {
            // Braking in steps overshoots, unless only half of it is counted on.
            speed = speed.min((self.body.braking * offset.length()).sqrt());
        }
        // A vehicle would circle a point inside its turning circle forever, so it first gains room.
        // It gains more than it needs, so as not to break off the turn once the point is ahead.
        let room = self.body.turn_radius * if heading.dot(offset) > 0.0 { 0.9 } else { 1.3 };
        if offset.length_squared() < 2.0 * room * heading.cross(offset).abs() {
            return Command::Go { direction: heading, speed };
        }
        // Only a `GoTo` finds its way around things.
        match offset.direction().filter(|_| self.navigator.is_none()) {
            Some(direction) if !stops && offset.length() > speed * self.interval => {
                Command::Go { direction, speed }
            }
            _ => Command::GoTo { point, speed },
        }
    }

    /// The speed at which a vehicle's turn rate, with some to spare, brings it round to a point.
    fn cornering_speed(&self, offset: Vec2) -> f64 {
        let (heading, distance) = (self.state.heading, offset.length());
        let aside = if heading.dot(offset) > 0.0 { heading.cross(offset).abs() } else { distance };
        if self.body.turn_radius == 0.0 || aside == 0.0 {
            return f64::INFINITY;
        }
        let radius = (distance * distance / (2.0 * aside)).max(self.body.turn_radius);
        0.7 * self.body.turn_rate.to_radians() * radius
    }

    /// The command for a body that has reached the point where it is to stay.
    pub(crate) fn settle(&self, point: Vec2, speed: f64) -> Command {
        let is_ahead = (point - self.state.position).dot(self.state.heading) > 0.0;
        match self.body.turn_radius == 0.0 && is_ahead {
            true => Command::GoTo { point, speed },
            false => Command::Stop,
        }
    }

    /// The command that keeps to a route at time `now`; none once it is finished.
    pub(crate) fn along(
        &self,
        route: &Route,
        progress: &mut Progress,
        pace: f64,
        now: f64,
    ) -> Option<Command> {
        let count = route.waypoints.len();
        for _ in 0..count {
            let waypoint = route.waypoints.get(progress.waypoint)?;
            let speed = waypoint.speed.unwrap_or(pace);
            let stops = waypoint.pause > 0.0 || !route.is_loop && progress.waypoint + 1 == count;
            if progress.leaves_at.is_none() && !self.has_reached(waypoint.at, stops) {
                return Some(self.steer(waypoint.at, speed, stops));
            }
            if now + SAME_TIME < *progress.leaves_at.get_or_insert(now + waypoint.pause) {
                return Some(self.settle(waypoint.at, speed));
            }
            let next = progress.waypoint + 1;
            *progress = Progress {
                waypoint: if route.is_loop { next % count } else { next },
                leaves_at: None,
            };
        }
        Some(Command::Stop)
    }

    /// The same, for one who then stays at the route's end.
    pub(crate) fn along_to_rest(
        &self,
        route: &Route,
        progress: &mut Progress,
        pace: f64,
        now: f64,
    ) -> Command {
        let end = route.waypoints[route.waypoints.len() - 1].at;
        self.along(route, progress, pace, now).unwrap_or_else(|| self.settle(end, pace))
    }
}
