//! Where one entity can go, how fast, and what happens when it runs into something.

use drillmaster_world::{Command, Dynamics, EntityState, Vec2};

use super::geometry::Segment;
use super::{Border, Hazards, Kind, Mover, Terrain};

/// The share of its speed that an entity keeps on the steepest slopes, and while it gets out of
/// ground that it could not have entered.
const CRAWL: f64 = 0.1;
/// Meters short of impassable ground at which a move ends.
const BRINK: f64 = 0.01;
/// Meters of room that routes leave beyond the mover's radius, for bodies that turn wide.
pub(super) const ELBOW_ROOM: f64 = 0.25;

/// A [`Terrain`] as one entity meets it, or believes it to be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground<'a> {
    pub(super) terrain: &'a Terrain,
    pub(super) mover: Mover,
    pub(super) hazards: &'a Hazards,
}

impl Ground<'_> {
    /// The share of its speed that the mover keeps at a point; zero on impassable ground.
    pub(crate) fn speed_factor(&self, point: Vec2) -> f64 {
        let steepness = self.terrain.slope(point) / self.mover.mobility.steepest();
        self.footing(point) * (1.0 - steepness * steepness).max(CRAWL)
    }

    /// The speed factor without the slope: that of a standing bridge, or else of the worst ground.
    pub(super) fn footing(&self, point: Vec2) -> f64 {
        if self.terrain.borders.is_empty() {
            return 1.0;
        }
        let mobility = self.mover.mobility as usize;
        let (mut ground, mut bridge) = (1.0_f64, 0.0_f64);
        self.terrain.areas.each(Segment(point, point), 0.0, |&id| {
            let feature = self.terrain.feature(id);
            match feature.kind {
                Kind::Ground { speeds } if feature.shape.contains(point) => {
                    ground = ground.min(speeds[mobility]);
                }
                Kind::Bridge { speeds }
                    if !self.hazards.contains(id) && feature.shape.contains(point) =>
                {
                    bridge = bridge.max(speeds[mobility]);
                }
                _ => {}
            }
        });
        if bridge > 0.0 { bridge } else { ground }
    }

    /// Whether a point is off buildings, impassable ground and live minefields.
    fn is_passable(&self, point: Vec2) -> bool {
        self.terrain.building_at(point).is_none()
            && self.terrain.minefield_at(point, self.hazards).is_none()
            && self.footing(point) > 0.0
    }

    pub(super) fn touches_wall(&self, point: Vec2) -> bool {
        let radius = self.mover.clearance() - 1e-6;
        self.terrain.barriers.any(Segment(point, point), radius, |barrier| {
            barrier.is_solid && barrier.side.distance_squared(point) < radius * radius
        })
    }

    /// Whether the mover can stand at a point: on passable ground, off live minefields, and its
    /// radius away from walls.
    pub(crate) fn is_free(&self, point: Vec2) -> bool {
        self.is_passable(point) && !self.touches_wall(point)
    }

    /// `point` if it is [free](Self::is_free), or else a free place about as near as any,
    /// within a kilometer.
    pub(crate) fn nearest_free(&self, point: Vec2) -> Option<Vec2> {
        if self.is_free(point) {
            return Some(point);
        }
        let (here, gap) = (Segment(point, point), self.mover.clearance() + ELBOW_ROOM);
        [4.0, 16.0, 64.0, 256.0, 1000.0].into_iter().find_map(|range| {
            let mut places = Vec::new();
            let mut beside = |side: Segment| {
                let inset = (2.0 * gap / side.length()).min(0.5);
                for anchor in [side.nearest(point), side.at(inset), side.at(1.0 - inset)] {
                    places.extend([gap, -gap].map(|gap| anchor + side.normal() * gap));
                }
            };
            self.terrain.barriers.each(here, range, |barrier| beside(barrier.side));
            self.terrain.borders.each(here, range, |border| beside(border.side));
            places.retain(|place| place.distance(point) <= range);
            places.sort_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
            places.dedup();
            places.into_iter().find(|&place| self.is_free(place))
        })
    }

    /// As [`nearest_free`](Self::nearest_free), but a point that only lies close to a wall stays.
    pub(super) fn nearest_passable(&self, point: Vec2) -> Option<Vec2> {
        if self.is_passable(point) { Some(point) } else { self.nearest_free(point) }
    }

    /// Where a way crosses from one kind of ground to another, in order, as shares of it.
    fn crossings(&self, way: Segment) -> Vec<(f64, Segment)> {
        let mut crossings = Vec::new();
        self.terrain.borders.each(way, 0.0, |border| {
            crossings.extend(way.crossing(border.side).map(|share| (share, border.side)));
        });
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
        crossings.dedup_by(|later, earlier| later.0 - earlier.0 < 1e-9);
        crossings
    }

    pub(super) fn is_walled(&self, way: Segment) -> bool {
        let radius = self.mover.clearance();
        (self.terrain.barriers)
            .any(way, radius, |barrier| barrier.is_solid && way.grazes(barrier.side, radius))
    }

    /// The meters of open ground that take as long as going straight from a passable point to
    /// another, unless something is in the way.
    pub(super) fn effort(&self, from: Vec2, to: Vec2) -> Option<f64> {
        let way = Segment(from, to);
        if self.is_walled(way) { None } else { self.effort_without_walls(way) }
    }

    pub(super) fn effort_without_walls(&self, way: Segment) -> Option<f64> {
        let radius = self.mover.clearance();
        let is_mined = |border: &Border| {
            self.hazards.contains(border.feature)
                && matches!(self.terrain.feature(border.feature).kind, Kind::Minefield { .. })
                && way.grazes(border.side, radius)
        };
        if self.terrain.borders.any(way, radius, is_mined) {
            return None;
        }
        let (mut start, mut effort) = (0.0, 0.0);
        for end in self.crossings(way).iter().map(|crossing| crossing.0).chain([1.0]) {
            if end > start {
                effort += (end - start) / self.footing(way.at((start + end) / 2.0));
            }
            start = end;
        }
        effort.is_finite().then(|| effort * way.length())
    }

    /// Where a move ends, having slid along any walls and impassable ground that it met. An
    /// entity that is already inside a building or on such ground may leave.
    pub(crate) fn slide(&self, from: Vec2, to: Vec2) -> Vec2 {
        let mut way = Segment(from, to);
        // Two slides reach any corner, and a third could only turn back.
        for _ in 0..3 {
            let Some((share, normal)) = self.first_contact(way) else { return way.1 };
            let (stop, rest) = (way.at(share), way.vector() * (1.0 - share));
            let along = rest - normal * rest.dot(normal);
            way = Segment(stop, stop + along);
            if along.dot(to - from) <= 0.0 {
                break;
            }
        }
        way.0
    }

    fn first_contact(&self, way: Segment) -> Option<(f64, Vec2)> {
        let radius = self.mover.clearance();
        let mut first: Option<(f64, Vec2)> = None;
        self.terrain.barriers.each(way, radius, |barrier| {
            if barrier.is_solid
                && let Some(contact) = way.contact(barrier.side, radius)
                && first.is_none_or(|first| contact.0 < first.0)
            {
                first = Some(contact);
            }
        });
        first = first.filter(|_| self.terrain.building_at(way.0).is_none());

        let crossings = self.crossings(way);
        let ends = crossings.iter().skip(1).map(|crossing| crossing.0).chain([1.0]);
        let brink = (crossings.iter().zip(ends))
            .find(|&(&(start, _), end)| self.footing(way.at((start + end) / 2.0)) == 0.0)
            .filter(|_| self.footing(way.0) > 0.0)
            .map(|(&(share, side), _)| ((share - BRINK / way.length()).max(0.0), side.normal()));
        brink.into_iter().chain(first).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// [`Dynamics::advance`] on this ground: slowed by it, and kept out of walls.
    pub(crate) fn advance(
        &self,
        dynamics: &Dynamics,
        state: &EntityState,
        command: &Command,
    ) -> EntityState {
        let mut command = *command;
        let mut wanted_speed = 0.0;
        if let Command::Go { speed, .. } | Command::GoTo { speed, .. } = &mut command {
            let factor = self.speed_factor(state.position);
            *speed = speed.min(dynamics.max_speed()) * if factor > 0.0 { factor } else { CRAWL };
            wanted_speed = *speed;
        }
        let free = dynamics.advance(state, &command);
        if free.speed == 0.0 {
            return free;
        }
        let position = self.slide(state.position, free.position);
        if position == free.position {
            return free;
        }
        // A vehicle turns only as it moves, and would stay against a wall forever. Turning as if
        // it were under way stands in for backing up.
        let under_way = EntityState { speed: state.speed.max(wanted_speed), ..*state };
        let heading = dynamics.advance(&under_way, &command).heading;
        EntityState {
            position,
            heading,
            speed: position.distance(state.position) / dynamics.step(),
        }
    }
}
