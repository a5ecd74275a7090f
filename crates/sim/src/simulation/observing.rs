//! What the built-in world's observations give.

use drillmaster_world::{AT_REST, EntityId, Vec2, World, bearing};

use super::Simulation;
use super::state::{Entity, Letter};
use crate::scenario::share_along;
use crate::words::{CrowdMeasure, Observation, Relation};

pub(super) fn truth(holds: bool) -> f64 {
    f64::from(u8::from(holds))
}

impl Simulation {
    /// None is unknown.
    pub(super) fn measure(
        &self,
        id: EntityId,
        observation: Observation,
        arguments: &[f64],
    ) -> Option<f64> {
        use Observation::*;
        let (scenario, own, now) = (&*self.scenario, self.entity(id), self.time());
        let (here, first) = (own.state.position, arguments.first().copied().unwrap_or(f64::NAN));
        let belief = |value: f64| self.belief(id, EntityId::from_value(value)?);
        let place = |value: f64| belief(value).map(|belief| belief.position);
        let in_sight = |value: f64| -> Option<&Entity> {
            belief(value)
                .filter(|it| it.memory.is_none())
                .and(EntityId::from_value(value))
                .map(|it| self.entity(it))
        };
        let letter =
            || -> Option<&Letter> { own.inbox.iter().find(|it| it.message as f64 == first) };
        let (area, route) = (|| scenario.areas.by_value(first), || scenario.routes.by_value(first));
        Some(match observation {
            Me => id.value(),
            Time => now,
            TimeSinceStart => now - scenario.start,
            Random => own.dice.peek(!first.to_bits(), self.state.steps),
            UsualSpeed => scenario.placement(id).body.speed,
            Health => own.health,
            Suppression => own.suppression,
            Magazine => own.gun.magazine.into(),
            MagazineSize => self.weapon(id).map_or(0, |weapon| weapon.magazine).into(),
            Reserve => own.gun.reserve.into(),
            TimeSince => now - own.felt.get(first as usize).filter(|_| first >= 0.0)?,
            TimeAtRest => {
                in_sight(first).map(|it| if it.gait.0 { 0.0 } else { now - it.gait.1 })?
            }
            TimeMoving => {
                in_sight(first).map(|it| if it.gait.0 { now - it.gait.1 } else { 0.0 })?
            }
            Along => self.place_on(first, id, arguments[1])?,
            RouteLength => route()?.line.length(),
            Rank => self.ranks(id).iter().position(|&it| it == id).unwrap_or(0) as f64 + 1.0,
            Slope if scenario.terrain.relief_extent().is_none() => {
                own.place.and_then(|it| scenario.routes[it.0].line.slope(it.1)).unwrap_or(0.0)
            }
            Slope => {
                scenario.terrain.height(here + own.state.heading * 0.5)
                    - scenario.terrain.height(here - own.state.heading * 0.5)
            }
            IsBlocked => truth(own.navigator.has_no_way()),
            Protection => scenario.terrain.protection(here, self.posture(id).height, place(first)?),
            Knows => truth(belief(first).is_some()),
            CanSee => {
                truth(in_sight(first).is_some() && self.sees(id, EntityId::from_value(first)?))
            }
            CanFire => truth(self.can_fire(id, first) == Some(true)),
            IsAlive => truth(belief(first).is_some_and(|belief| belief.is_alive)),
            TimeSinceSeen => {
                belief(first).map_or(f64::INFINITY, |it| it.memory.map_or(0.0, |it| now - it.time))
            }
            Stance => f64::from(in_sight(first)?.stance as u8),
            East => place(first)?.x,
            North => place(first)?.y,
            Heading => in_sight(first)?.state.heading.heading(),
            Aim => in_sight(first).map(|entity| bearing(entity.state.heading, entity.aim))?,
            DistanceBetween => place(first)?.distance(place(arguments[1])?),
            Nearest(relation) => self.nearest(id, relation, first)?.value(),
            Count(relation) => {
                let mut count = 0.0;
                self.each_known(id, relation, |_, there| {
                    count += truth(there.distance(here) <= first)
                });
                count
            }
            Crowd(measure) => {
                let relation = Observation::CROWDS.get(first as usize).filter(|_| first >= 0.0)?;
                self.crowd(id, *relation, arguments[1], measure)?
            }
            IsIn => truth(
                area().zip(place(arguments[1])).is_some_and(|(area, there)| area.contains(there)),
            ),
            DistanceTo => area()?.distance(place(arguments[1])?),
            BearingTo => bearing(own.state.heading, area()?.center - here),
            Progress => match in_sight(arguments[1]).and_then(|it| it.place) {
                Some((on, meters)) if on as f64 == first && !route()?.is_loop => {
                    route()?.line.progress(meters)
                }
                _ => route()?.progress(place(arguments[1])?),
            },
            Waypoints => route()?.waypoints.len() as f64,
            DistanceToWaypoint => route()?.waypoint(arguments[1])?.distance(place(arguments[2])?),
            BearingToWaypoint => {
                bearing(own.state.heading, route()?.waypoint(arguments[1])? - here)
            }
            HasFinished => {
                truth(route()?.waypoints.len() <= own.progress_on(Some(first as usize)).waypoint)
            }
            Leader => self.ranks(id).first()?.value(),
            Superior => self.superior(id)?.value(),
            IsLeader => truth(self.ranks(id).first() == Some(&id)),
            Member => self.ranks(id).get((first as usize).checked_sub(1)?)?.value(),
            UnitStrength => {
                let members = &scenario.organization.units[scenario.placement(id).unit?].members;
                members.iter().filter(|&&it| self.entity(it).is_alive()).count() as f64
                    / members.len().max(1) as f64
            }
            PresentOrder => self.present_order(id) as f64,
            TasksToReassign => self.reassignments(id).count() as f64,
            IsObstructed => {
                let (route, known) = (route()?, own.navigator.known(&scenario.terrain));
                let points = || route.waypoints.iter().map(|it| it.at);
                let ends = points().skip(1).chain(points().take(route.is_loop.into()));
                truth(
                    points()
                        .zip(ends)
                        .any(|(from, to)| scenario.terrain.is_obstructed(from, to, known)),
                )
            }
            HasMessage => truth(letter().is_some()),
            MessageSender => letter()?.sender?.value(),
            MessageValue => letter()?.value,
            MessageSubject => letter()?.about?.value(),
            TimeSinceMessage => own
                .heard
                .iter()
                .find(|it| it.0 as f64 == first)
                .map_or(f64::INFINITY, |it| now - it.1),
            Keeper => in_sight(first)?.keeper?.value(),
            Escorting => own.escorting.into(),
            HasObject => truth(own.held.is_some()),
            IsCovered => {
                let (there, mut is_covered) = (place(first)?, false);
                self.each_known(id, Relation::Enemy, |_, enemy| {
                    is_covered |= here.lerp(there, share_along(here, there, enemy)).distance(enemy)
                        <= arguments[1];
                });
                truth(is_covered)
            }
        })
    }

    fn can_fire(&self, id: EntityId, target: f64) -> Option<bool> {
        let target = EntityId::from_value(target).filter(|&target| target != id)?;
        let (belief, weapon) = (self.belief(id, target)?, self.weapon(id)?);
        let is_exposed = || {
            belief.memory.is_none()
                && self.has_line(id, belief.position, self.posture(target).height)
        };
        Some(
            belief.is_alive
                && self.can_reach(id, belief.position)
                && (weapon.is_indirect || is_exposed()),
        )
    }

    /// `rank` counts from 1. Ties go to the earlier entity.
    pub(super) fn nearest(&self, id: EntityId, relation: Relation, rank: f64) -> Option<EntityId> {
        let (here, skipped) = (self.entity(id).state.position, (rank as usize).checked_sub(1)?);
        let mut passed = None;
        for _ in 0..=skipped {
            let mut nearest = None;
            self.each_known(id, relation, |other, there| {
                let key = Some(((there - here).length_squared(), other));
                if key > passed && (nearest.is_none() || key < nearest) {
                    nearest = key;
                }
            });
            passed = Some(nearest?);
        }
        passed.map(|it| it.1)
    }

    fn crowd(
        &self,
        id: EntityId,
        relation: Relation,
        range: f64,
        measure: CrowdMeasure,
    ) -> Option<f64> {
        let own = self.entity(id).state;
        let (mut sum, mut count) = (Vec2::ZERO, 0.0);
        self.each_known(id, relation, |other, there| {
            if there.distance(own.position) <= range {
                count += 1.0;
                sum += match measure {
                    CrowdMeasure::Heading => self.motion(id, other).unwrap_or_default().velocity,
                    _ => there - own.position,
                };
            }
        });
        (count > 0.0).then(|| match measure {
            CrowdMeasure::Distance => sum.length() / count,
            CrowdMeasure::Heading if sum.length() < AT_REST * count => 0.0,
            _ => bearing(own.heading, sum),
        })
    }
}
