//! A scenario in which some entities of a recording form a unit, to be simulated or watched.

use std::sync::Arc;

use drillmaster_behavior::{Source, Type};
use drillmaster_world::{
    AT_REST, Bindings, Drill, EntityId, EntityState, Polyline, ROUTE, Team, Track, Vec2, WorldError,
};

use super::casting::row_at;
use super::organization::Unit;
use super::{Assignment, Control, Route, Scenario};
use crate::simulation::Sharing;

/// The name of the unit, if its members have none in common.
const UNIT: &str = "the team";

impl Scenario {
    /// This scenario with a team's recording replayed in it, on the ticks of a behavior's body. The
    /// members are its first entities. Gives what the behavior's names mean to each.
    pub(crate) fn cast_team(
        &self,
        team: &Team,
        drill: &Drill,
    ) -> Result<(Self, Vec<Bindings>), WorldError> {
        let mut cast = self.recast(&team.recording, &team.members);
        (cast.start, cast.step, cast.duration) = (team.start(), drill.body().tick, 0.0);
        cast.form_unit(team.members.len());
        if let Some(line) = &team.route {
            cast.lay_route(line);
        }
        let mut bindings = Vec::new();
        for (index, track) in team.tracks().enumerate() {
            let bound = cast.bind(index, drill, self)?;
            let is_route = |it: &&(usize, f64)| &*drill.behavior().parameters()[it.0].name == ROUTE;
            let own = bound.parameters.iter().find(is_route).map(|it| it.1 as usize);
            let route = cast.given_route.or(own).filter(|&it| it < cast.routes.len());
            let placement = &mut cast.entities[index];
            (placement.body, placement.route) = (drill.body_of(&track.name), route);
            placement.is_surveyed = true;
            bindings.push(bound);
        }
        cast.cue_replayed_events();
        Ok((cast, bindings))
    }

    /// Hands the members of a [`cast_team`](Self::cast_team) over to the behavior.
    pub(crate) fn take_over(
        &mut self,
        team: &Team,
        drill: &Drill,
        bindings: Vec<Bindings>,
    ) -> Result<(), WorldError> {
        let (drill, source) = (Arc::new(drill.clone()), Arc::new(Source::parse("", "drill 1")));
        let fire = ["fire", "fire_at"].map(|it| crate::words::WORDS.vocabulary.find_action(it));
        let fires = drill.behavior().actions().into_iter().any(|it| fire.contains(&Some(it)));
        for ((index, track), bound) in team.tracks().enumerate().zip(bindings) {
            let way = self.entities[index].route.map(|route| &self.routes[route].line);
            let start = starting_state(track, self.start, way.map(|it| &**it));
            let placement = &mut self.entities[index];
            placement.resume(track, row_at(track, self.start));
            (placement.start, placement.is_surveyed) = (start, false);
            // A table of bare positions does not say who is armed.
            if let Some(soldier) = self.catalog.types.get("soldier")
                && let Some(weapon) = &soldier.weapon
                && fires
                && track.entity_type.is_none()
                && placement.entity_type.weapon.is_none()
            {
                (placement.magazine, placement.reserve) = (weapon.magazine, weapon.reserve);
                placement.entity_type = soldier.clone();
            }
            placement.control = Control::Behavior(Assignment {
                drill: drill.clone(),
                source: source.clone(),
                target: (index > 0).then_some(EntityId(0)),
                arguments: bound.parameters,
                variables: bound.variables,
                drawn: Default::default(),
                rules: Default::default(),
                spread: Default::default(),
            });
        }
        // Those whose tracks tell of no damage are replayed whatever hits them.
        for placement in &mut self.entities {
            if let Control::Replay { recording, track } = &placement.control
                && recording.tracks[*track].damages.is_empty()
                && fires
            {
                Arc::make_mut(&mut placement.entity_type).health = f64::MAX;
            }
        }
        self.record_period = u64::MAX;
        self.cue_replayed_events();
        Sharing::check(self).map_err(|error| WorldError(error.to_string()))
    }

    /// The route that this scenario gives the behavior of an entity, or else the one called `route`.
    pub fn route_of(&self, entity: &str) -> Option<Arc<Polyline>> {
        let given = self.entity(entity).and_then(|id| match &self.placement(id).control {
            Control::Behavior(Assignment { drill, arguments, .. }) => {
                let kind = Type::Handle(ROUTE.into());
                let is_route = |it: &&(usize, f64)| drill.behavior().parameters()[it.0].ty == kind;
                self.routes.by_value(arguments.iter().find(is_route)?.1)
            }
            Control::Route { route, .. } => Some(route),
            _ => None,
        });
        given.or(self.routes.get(ROUTE)).map(|route| route.line.clone())
    }

    /// Makes a line the route called `route`, before any that the scenario gives.
    pub(super) fn lay_route(&mut self, line: &Arc<Polyline>) {
        let route = Arc::new(Route::along(line.clone()));
        self.given_route = Some(Arc::make_mut(&mut self.routes).insert(ROUTE, route));
    }

    /// The first entities become a unit, in the place and formation of their leader's.
    fn form_unit(&mut self, count: usize) {
        let members: Vec<EntityId> = (0..count as u32).map(EntityId).collect();
        let (leader, organization) = (&self.entities[0], Arc::make_mut(&mut self.organization));
        // Without a side they would be strangers to each other.
        let side = leader
            .side
            .or_else(|| (count > 1).then(|| organization.sides.insert(UNIT, Default::default())));
        let is_shared = self.entities[..count].iter().all(|it| it.unit == leader.unit);
        if count == 1 && leader.unit.is_some() {
            return;
        }
        for unit in 0..organization.units.len() {
            organization.units[unit].members.retain(|it| !members.contains(it));
        }
        let number = match leader.unit {
            Some(unit) if is_shared => unit,
            _ => organization.units.insert(UNIT, Unit::new(side)),
        };
        organization.units[number].members.splice(0..0, members);
        for member in &mut self.entities[..count] {
            (member.unit, member.side) = (Some(number), member.side.or(side));
        }
    }
}

/// One row means at rest. Without a heading it faces the way that it goes, or else its route.
fn starting_state(track: &Track, time: f64, route: Option<&Polyline>) -> EntityState {
    let (row, position) = (row_at(track, time), track.position_at(time));
    let velocity = match row.checked_sub(1).filter(|_| row + 1 < track.times.len()) {
        Some(_) => position - track.position_at(time - 1.0),
        None => Vec2::ZERO,
    };
    let stated = track.speeds.get(row).copied().filter(|it| *it >= 0.0 && track.times.len() > 1);
    let heading = (track.heading_at(time))
        .or(velocity.direction().filter(|_| velocity.length() >= AT_REST))
        .or(route.map(|line| line.direction(line.nearest(position))));
    let speed = stated.unwrap_or(velocity.length());
    EntityState { position, heading: heading.unwrap_or(Vec2::NORTH), speed }
}
