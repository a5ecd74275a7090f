//! Where entities are along routes, and going from one such place to another.

use drillmaster_world::{AT_REST, Command, EntityId, Polyline, Vec2, World};

use super::Simulation;
use super::navigation::Progress;
use crate::words::Action;

/// Meters within which a waypoint is underfoot rather than ahead.
const UNDERFOOT: f64 = 2.0;
/// Meters from its goal at which an advance is over.
const THERE: f64 = 0.05;

/// Meters before the end of a route at which `advance` does not stop.
const REMNANT: f64 = 3.0;

/// An advance under way.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Advance {
    /// The place on the route where it ends.
    goal: f64,
    /// The index of the next waypoint to pass.
    waypoint: usize,
    /// Whether it finishes the route.
    is_final: bool,
}

impl Simulation {
    /// Brings up to date, after a step, each entity's place on its route and whether it rests.
    pub(super) fn note_movement(&mut self) {
        let (scenario, began) = (&self.scenario, self.time() - self.scenario.step);
        for entity in &mut self.state.entities {
            let stride = entity.state.position.distance(entity.history.previous());
            let is_moving = stride >= AT_REST * scenario.step;
            if is_moving != entity.gait.0 {
                entity.gait = (is_moving, began);
            }
            if let Some((route, place)) = entity.place.as_mut().filter(|_| is_moving) {
                let line = &scenario.routes[*route].line;
                *place = line.next_place(entity.state.position, *place, stride);
            }
        }
    }

    /// Meters along a route at which an observer takes an entity to be.
    pub(super) fn place_on(&self, route: f64, observer: EntityId, who: f64) -> Option<f64> {
        let (line, who) = (&self.scenario.routes.by_value(route)?.line, EntityId::from_value(who)?);
        let belief = self.belief(observer, who)?;
        let own = self.entity(who).place.filter(|it| it.0 as f64 == route);
        let own = own.filter(|_| belief.memory.is_none());
        Some(own.map_or_else(|| line.nearest(belief.position), |it| it.1))
    }

    /// From now on the entity's place on this route is followed. Gives that place.
    pub(super) fn enter_route(&mut self, id: EntityId, route: f64) -> Option<f64> {
        let place = self.place_on(route, id, id.value())?;
        self.entity_mut(id).place = Some((route as usize, place));
        Some(place)
    }

    /// Keeps one who follows a route on the leg that leads to its next waypoint.
    pub(super) fn keep_to_leg(&mut self, id: EntityId, route: usize, waypoint: usize) {
        let scenario = self.scenario.clone();
        let (line, entity) = (&scenario.routes[route].line, self.entity_mut(id));
        let before = entity.place.filter(|it| it.0 == route);
        if before.is_some() || !line.heights().is_empty() {
            let end = |number: usize| line.place_of_waypoint(number as f64);
            let place = before.map_or(0.0, |it| it.1).clamp(end(waypoint), end(waypoint + 1));
            entity.place = Some((route, place));
        }
    }

    /// The waypoint at which one who is some way along its route takes it up.
    pub(super) fn first_waypoint(&self, id: EntityId, route: usize) -> usize {
        let place = self.entity(id).place.filter(|it| it.0 == route && it.1 > 0.0);
        let places = self.scenario.routes[route].line.places();
        place.map_or(0, |it| places.partition_point(|&at| at <= it.1).min(places.len() - 1))
    }

    /// Steers for one tick of `advance` or `advance_to_waypoint`. Gives whether it is there.
    pub(super) fn advance_along(
        &mut self,
        id: EntityId,
        action: Action,
        arguments: &[f64],
        is_starting: bool,
    ) -> Option<bool> {
        let scenario = self.scenario.clone();
        let (route, to, speed, aside) = (arguments[0], arguments[1], arguments[2], arguments[3]);
        let line = &*scenario.routes.by_value(route)?.line;
        let place = self.enter_route(id, route)?;
        (!speed.is_nan() && aside.is_finite()).then_some(())?;
        if is_starting {
            let goal = match action {
                Action::Advance if to > line.length() - REMNANT => line.length(),
                Action::Advance => to,
                _ => line.place_of_waypoint(to) + arguments[4],
            };
            let waypoint = line.places().partition_point(|&at| at <= place + aside.abs() + THERE);
            // One who starts short of the route joins it at its first waypoint.
            let short_by =
                (line.points()[0] - self.entity(id).state.position).dot(line.direction(0.0));
            let waypoint = if place <= 0.0 && short_by > 2.0 * REMNANT { 0 } else { waypoint };
            let is_known = !(to.is_nan() || goal.is_nan());
            let goal = is_known.then(|| goal.min(line.length()))?;
            let is_last = action != Action::Advance && line.place_of_waypoint(to) >= line.length();
            let is_final = is_last || goal >= line.length();
            self.entity_mut(id).advance = Some(Advance { goal, waypoint, is_final });
        }
        let Advance { goal, mut waypoint, is_final } = self.entity(id).advance?;
        let (driver, speed) = (self.driver(id, scenario.placement(id).body.tick), speed.max(0.0));
        let on_the_way = |waypoint: usize| {
            let at = line.places().get(waypoint).filter(|&&at| at < goal - aside.abs() - THERE)?;
            Some(line.point_beside(*at, aside))
        };
        while on_the_way(waypoint).is_some_and(|point| driver.has_reached(point, false)) {
            waypoint += 1;
        }
        let end = line.point_beside(goal, aside);
        let is_exact = driver.body.turn_radius == 0.0 && driver.kept_off == 0.0;
        let is_there = match is_exact && driver.navigator.is_none() {
            true => driver.state.position.distance(end) < THERE,
            false => driver.has_reached(end, true),
        };
        let is_over = on_the_way(waypoint).is_none() && is_there || is_starting && goal < place;
        let command = match on_the_way(waypoint) {
            _ if is_over => Command::Stop,
            Some(point) => driver.steer(point, speed, false),
            None => driver.steer(end, speed, true),
        };
        self.command(id, command);
        let entity = self.entity_mut(id);
        entity.advance = Some(Advance { goal, waypoint, is_final });
        // Beside a corner the nearest place is not the one that it was sent to.
        if is_over && is_there {
            entity.place = Some((route as usize, goal));
        }
        if is_over && is_final {
            let finished = Progress { waypoint: line.points().len(), leaves_at: None };
            entity.set_progress(Some(route as usize), finished);
        }
        Some(is_over)
    }

    /// The direction of the next waypoint of a route, or at its end that of the last leg.
    pub(super) fn way_ahead(&self, id: EntityId, route: f64) -> Option<Vec2> {
        let line: &Polyline = &self.scenario.routes.by_value(route)?.line;
        let (place, here) = (self.place_on(route, id, id.value())?, self.entity(id).state.position);
        let passed = place + UNDERFOOT + here.distance(line.point(place));
        let next = line.points().get(line.places().partition_point(|&at| at <= passed));
        Some(next.and_then(|&it| (it - here).direction()).unwrap_or(line.direction(passed)))
    }
}
