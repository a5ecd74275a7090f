//! What the built-in world's actions do.
//!
//! Like the standard ones, most take one decision and then succeed, and leave their movement
//! command in force. A behavior therefore looks at its conditions again after each decision.

use drillmaster_behavior::{Call, Status};
use drillmaster_world::{AT_REST, Command, EntityId, Stance, Vec2, World, bearing};

use super::Simulation;
use super::movement::CATCHING_UP;
use super::state::{AimOrder, Contact, Letter, Mark, Request};
use crate::scenario::Recipient;
use crate::words::{Action, Audience, Relation};

/// Meters from its place in a halted formation within which an entity stays put.
const IN_PLACE: f64 = 0.5;
/// Meters ahead of the point that an entity faces in order to take a heading.
const FAR_AHEAD: f64 = 1e4;

/// How an action that has not failed goes on.
enum Course {
    Done,
    ForOneDecision,
    UntilFurtherNotice,
}

impl Action {
    /// Whether this tick of it gives a movement command.
    pub(super) fn steers(self, is_starting: bool) -> bool {
        use Action::*;
        matches!(self, FollowRoute | KeepFormation | KeepPlace | GoTo | GoToWaypoint | Wander)
            || matches!(self, GoToPoint | Advance | AdvanceToWaypoint | FaceAhead)
            || (is_starting && matches!(self, FaceWaypoint | Steer | Turn | TakeCover))
    }
}

impl Simulation {
    pub(super) fn take(
        &mut self,
        id: EntityId,
        action: Action,
        arguments: &[f64],
        call: Call<'_>,
    ) -> Status {
        *call.memory += 1.0;
        let is_last_tick =
            *call.memory >= f64::from(self.scenario.placement(id).body.ticks_per_decision);
        match self.attempt(id, action, arguments, call.starting) {
            None => Status::Failure,
            Some(Course::Done) => Status::Success,
            Some(Course::ForOneDecision) if is_last_tick => Status::Success,
            Some(_) => Status::Running,
        }
    }

    pub(super) fn abandon(&mut self, id: EntityId, action: Action) {
        use Action::*;
        match action {
            AimAt | Look | Fire | FireAt => self.entity_mut(id).gun.order = None,
            Reload => self.entity_mut(id).gun.loaded_at = None,
            SetStance | SetFormation | Send | Tell | TakeMessage | Escort | Release | PassTo
            | Report | Reassign | CallOn | CloseOrder => {}
            _ => self.command(id, Command::Stop),
        }
    }

    /// None is failure.
    fn attempt(
        &mut self,
        id: EntityId,
        action: Action,
        arguments: &[f64],
        is_starting: bool,
    ) -> Option<Course> {
        use Action::*;
        let first = arguments.first().copied().unwrap_or(f64::NAN);
        match action {
            FollowRoute | KeepFormation | KeepPlace | GoTo | GoToPoint | GoToWaypoint | Wander => {
                let command = self.travel(id, action, arguments)?;
                self.command(id, command);
            }
            Advance | AdvanceToWaypoint => {
                let is_there = self.advance_along(id, action, arguments, is_starting)?;
                return Some(if is_there { Course::Done } else { Course::UntilFurtherNotice });
            }
            FaceAhead => {
                let ((cos, sin), state) = (rightward(arguments[1])?, self.entity(id).state);
                let way = self.way_ahead(id, first)?.rotated(cos, sin);
                self.command(id, Command::Face(state.position + way * FAR_AHEAD));
                let body = &self.scenario.placement(id).body;
                let is_far = || bearing(state.heading, way).abs() > body.turn_rate * body.tick;
                if body.turn_radius == 0.0 && body.turn_rate.is_finite() && is_far() {
                    return Some(Course::UntilFurtherNotice);
                }
            }
            Reload => return self.reload(id, is_starting),
            _ if !is_starting => {}
            FaceWaypoint | Steer | Turn | TakeCover => {
                let command = self.maneuver(id, action, arguments)?;
                self.command(id, command);
            }
            AimAt | Look | Fire | FireAt => self.point_weapon(id, action, arguments)?,
            SetStance => {
                let stance = *Stance::ALL.get(first as usize).filter(|_| first >= 0.0)?;
                if stance == self.entity(id).stance {
                    return Some(Course::Done);
                }
                self.scenario.placement(id).entity_type.stances?;
                self.state.requests.push((id, Request::Stance(stance)));
            }
            TakeMessage => {
                let inbox = &mut self.entity_mut(id).inbox;
                inbox.remove(inbox.iter().position(|letter| letter.message as f64 == first)?);
                return Some(Course::Done);
            }
            SetFormation | Send | Tell | Release | Escort | PassTo | Report | Reassign | CallOn
            | CloseOrder => {
                let request = self.request(id, action, arguments)?;
                self.state.requests.push((id, request));
                if !matches!(action, Escort | PassTo | Reassign) {
                    return Some(Course::Done);
                }
            }
        }
        Some(Course::ForOneDecision)
    }

    /// The movement actions that steer anew at each tick.
    fn travel(&mut self, id: EntityId, action: Action, arguments: &[f64]) -> Option<Command> {
        match action {
            Action::KeepFormation => return self.keep_formation(id),
            Action::KeepPlace => return self.keep_place(id, arguments),
            _ => {}
        }
        let (scenario, speed) = (self.scenario.clone(), bounded(*arguments.last()?)?);
        let tick = scenario.placement(id).body.tick;
        let point = match action {
            Action::GoTo => scenario.areas.by_value(arguments[0])?.center,
            Action::GoToPoint => {
                Some(Vec2::new(arguments[0], arguments[1])).filter(|it| it.length() < 1e9)?
            }
            Action::GoToWaypoint => {
                scenario.routes.by_value(arguments[0])?.waypoint(arguments[1])?
            }
            Action::Wander => {
                let (area, entity) = (scenario.areas.by_value(arguments[0])?, self.entity(id));
                let is_open = |point: &Vec2| {
                    let is_hopeless = entity.navigator.has_no_way();
                    area.contains(*point)
                        && !is_hopeless
                        && !self.driver(id, tick).has_reached(*point, false)
                };
                let errand = entity.errand.filter(is_open);
                let entity = self.entity_mut(id);
                *entity.errand.insert(errand.unwrap_or_else(|| area.draw(&mut entity.dice)))
            }
            _ => {
                let (route, number) =
                    (scenario.routes.by_value(arguments[0])?, Some(arguments[0] as usize));
                let mut progress = self.entity(id).progress_on(number);
                if self.entity(id).progress.iter().all(|it| it.0 != number) {
                    progress.waypoint = self.first_waypoint(id, arguments[0] as usize);
                }
                let command = self.driver(id, tick).along(route, &mut progress, speed, self.time());
                let was_finished =
                    self.entity(id).progress_on(number).waypoint == route.waypoints.len();
                self.entity_mut(id).set_progress(number, progress);
                self.keep_to_leg(id, arguments[0] as usize, progress.waypoint);
                let end = route.waypoints[route.waypoints.len() - 1].at;
                return command
                    .or_else(|| (!was_finished).then(|| self.driver(id, tick).settle(end, speed)));
            }
        };
        let driver = self.driver(id, tick);
        Some(match driver.has_reached(point, true) {
            true => driver.settle(point, speed),
            false => driver.steer(point, speed, true),
        })
    }

    fn keep_formation(&self, id: EntityId) -> Option<Command> {
        let (unit, ranks) = (self.scenario.placement(id).unit?, self.ranks(id));
        let follower = ranks.iter().position(|&member| member == id)?.checked_sub(1)?;
        let (leader, here) = (self.entity(ranks[0]).state, self.entity(id).state.position);
        let formation = &self.scenario.catalog.formations[self.state.units[unit].formation];
        let spacing = self.scenario.organization.units[unit].spacing;
        let place = leader.position + formation.offset(follower, spacing, leader.heading);
        let slack = IN_PLACE + self.scenario.placement(id).body.turn_radius;
        Some(match leader.speed < AT_REST && here.distance(place) < slack {
            true => Command::Face(here + leader.heading * FAR_AHEAD),
            false => self.keeping(id, place, leader.heading * leader.speed, CATCHING_UP),
        })
    }

    /// The movement actions whose command is fixed when they start.
    fn maneuver(&self, id: EntityId, action: Action, arguments: &[f64]) -> Option<Command> {
        let (scenario, state) = (&self.scenario, self.entity(id).state);
        let turned = || rightward(arguments[0]).map(|(cos, sin)| state.heading.rotated(cos, sin));
        Some(match action {
            Action::FaceWaypoint => {
                Command::Face(scenario.routes.by_value(arguments[0])?.waypoint(arguments[1])?)
            }

            Action::Steer => {
                Command::Go { direction: turned()?.direction()?, speed: bounded(arguments[1])? }
            }
            Action::Turn => Command::Face(state.position + turned()? * FAR_AHEAD),
            _ => {
                let threat = self.position(id, EntityId::from_value(arguments[0])?)?;
                let mover = scenario.placement(id).entity_type.mover();
                let ground = scenario
                    .terrain
                    .ground(mover, self.entity(id).navigator.known(&scenario.terrain));
                let range = bounded(arguments[1])?;
                Command::GoTo {
                    point: ground.nearest_cover(state.position, threat, range)?,
                    speed: bounded(arguments[2])?,
                }
            }
        })
    }

    fn point_weapon(&mut self, id: EntityId, action: Action, arguments: &[f64]) -> Option<()> {
        let (scenario, fires) =
            (self.scenario.clone(), matches!(action, Action::Fire | Action::FireAt));
        let (mark, point) = match action {
            Action::Look => {
                rightward(arguments[0]).map(|(cos, sin)| (Mark::Aside(cos, sin), Vec2::ZERO))?
            }
            Action::FireAt => {
                let point =
                    scenario.areas.by_value(arguments[0])?.draw(&mut self.entity_mut(id).dice);
                (Mark::Point(point), point)
            }
            _ => {
                let target = EntityId::from_value(arguments[0]).filter(|&target| target != id)?;
                (
                    Mark::Entity(target),
                    self.belief(id, target).filter(|it| it.is_alive || !fires)?.position,
                )
            }
        };
        if fires && !self.can_reach(id, point) {
            return None;
        }
        let is_on_the_move = !fires || arguments[1] > 0.0;
        if !is_on_the_move {
            self.command(id, Command::Stop);
        }
        let body = &scenario.placement(id).body;
        let until = self.time() + body.tick * f64::from(body.ticks_per_decision);
        self.entity_mut(id).gun.order = Some(AimOrder { mark, fires, until });
        Some(())
    }

    fn reload(&mut self, id: EntityId, is_starting: bool) -> Option<Course> {
        let (weapon, gun) = (self.weapon(id)?, self.entity(id).gun);
        if !is_starting {
            return Some(if gun.loaded_at.is_some() {
                Course::UntilFurtherNotice
            } else {
                Course::Done
            });
        }
        let loaded_at = (gun.magazine < weapon.magazine && gun.reserve > 0)
            .then(|| self.time() + weapon.reload)?;
        self.entity_mut(id).gun.loaded_at = Some(loaded_at);
        Some(Course::UntilFurtherNotice)
    }

    fn request(&self, id: EntityId, action: Action, arguments: &[f64]) -> Option<Request> {
        let (scenario, own) = (&self.scenario, self.entity(id));
        let other = || EntityId::from_value(arguments[0]).filter(|&other| other != id);
        let letter = |message: f64, value: f64, about: f64| {
            scenario.messages.by_value(message)?;
            let about = EntityId::from_value(about);
            let subject = about.and_then(|about| -> Option<Contact> {
                Some(self.belief(id, about)?.memory.unwrap_or_else(|| self.sighting(about)))
            });
            Some((Letter { message: message as usize, sender: Some(id), value, about }, subject))
        };
        let sending = |to: Recipient, message: f64| {
            letter(message, arguments[2], arguments[3]).map(|it| Request::Send(to, it.0, it.1))
        };
        match action {
            Action::Report => {
                letter(arguments[0], 0.0, arguments[1]).map(|it| Request::Report(it.0, it.1))
            }
            Action::Reassign => self.reassignments(id).next().map(|_| Request::Reassign),
            Action::CallOn => {
                let message =
                    scenario.messages.by_value(arguments[0]).map(|()| arguments[0] as usize)?;
                self.callable(id, message).first().map(|_| Request::CallOn(message))
            }
            Action::CloseOrder => {
                let (order, is_done) = (self.present_order(id), arguments[1] > 0.0);
                (order > 0 && order as f64 == arguments[0])
                    .then_some(Request::CloseOrder { order, is_done })
            }
            Action::Send => {
                sending(Recipient::All(*Audience::ALL.get(arguments[1] as usize)?), arguments[0])
            }
            Action::Tell => sending(Recipient::One(other()?), arguments[1]),
            Action::SetFormation => {
                scenario.catalog.formations.by_value(arguments[0])?;
                (self.ranks(id).first() == Some(&id))
                    .then_some(Request::Formation(arguments[0] as usize))
            }
            Action::Release => (own.escorting > 0).then_some(Request::Release),
            Action::Escort => {
                let charge = other()?;
                let belief =
                    self.belief(id, charge).filter(|it| it.memory.is_none() && it.is_alive)?;
                let is_willing = [Relation::Friend, Relation::Neutral]
                    .iter()
                    .any(|&it| self.is_related(id, charge, it));
                let is_near = belief.position.distance(own.state.position) <= arguments[1];
                (is_willing && is_near && self.entity(charge).keeper.is_none())
                    .then_some(Request::Escort(charge))
            }
            _ => {
                own.held?;
                let (to, speed) = (other()?, bounded(arguments[1]).filter(|speed| *speed > 0.0)?);
                let receiver = self.motion(id, to)?;
                // The object leaves at the end of this step.
                let seconds =
                    scenario.step + receiver.position.distance(own.state.position) / speed;
                Some(Request::Pass {
                    to,
                    point: receiver.position + receiver.velocity * seconds,
                    speed,
                })
            }
        }
    }
}

/// A known speed or range, within what any body can use.
fn bounded(argument: f64) -> Option<f64> {
    (!argument.is_nan()).then(|| argument.clamp(0.0, 1e4))
}

/// The cosine and sine with which `Vec2::rotated` turns some degrees to the right.
fn rightward(degrees: f64) -> Option<(f64, f64)> {
    degrees.is_finite().then(|| Vec2::from_heading(degrees)).map(|turn| (turn.y, -turn.x))
}
