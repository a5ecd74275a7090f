//! Route finding over places just off every corner, and a lattice across the open ground between.
//!
//! Each place links only to those nearby, so a search costs the same on a map of any size. Links
//! are worked out when first needed and then kept. They depend on the terrain alone, so routes do
//! not depend on who asked first.

use std::sync::OnceLock;

use drillmaster_world::Vec2;
use pathfinding::prelude::{astar, bfs_reach};

use super::geometry::{Bounds, Segment, left_of};
use super::index::{Footprint, Index};
use super::travel::ELBOW_ROOM;
use super::{Ground, Hazards, Kind, Mover};

/// Meters between places on the lattice and along straight sides.
const SPACING: f64 = 32.0;
/// How many spacings a link may span: enough for a diagonal.
const REACH: f64 = 1.5;
/// The lattice of a very large map is widened to keep within this.
const MOST_LATTICE_ACROSS: f64 = 512.0;
/// Radii are rounded up to a multiple of this, so that like entities share a roadmap.
const RADIUS_STEP: f64 = 0.25;
const RADII: usize = (Mover::LARGEST_RADIUS / RADIUS_STEP) as usize;
/// Routes may be this much longer than the best, which spares most of the search on open ground.
const HASTE: f64 = 1.08;

/// A roadmap for each mobility and radius that has needed one.
#[derive(Debug, Default)]
pub(super) struct Roadmaps([[OnceLock<Box<Roadmap>>; RADII]; 3]);

#[derive(Debug)]
struct Roadmap {
    bounds: Bounds,
    places: Vec<Place>,
    index: Index<u32>,
}

#[derive(Debug)]
struct Place {
    position: Vec2,
    /// Meters within which it links to other places.
    reach: f64,
    links: OnceLock<Box<[Link]>>,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    to: u32,
    /// Unknown where a bridge or a minefield has a say.
    effort: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Node {
    Start,
    Place(u32),
    Goal,
}

impl Ground<'_> {
    /// The points to pass, in order, on a quick way from `from` to `to`, if there is any way.
    /// The last is `to`, or the nearest free place if the mover cannot be there.
    pub(crate) fn route(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let (start, goal) = (self.nearest_passable(from)?, self.nearest_passable(to)?);
        let mut path = match self.effort(start, goal) {
            Some(effort) if effort <= start.distance(goal) * HASTE => vec![start, goal],
            direct => self.tightened(&self.roadmap().search(self, start, goal, direct)?),
        };
        if start == from {
            path.remove(0);
        }
        Some(path)
    }

    fn roadmap(&self) -> &Roadmap {
        self.terrain.roadmaps.0[self.mover.mobility as usize][self.radius_steps() - 1]
            .get_or_init(|| Box::new(Roadmap::new(&self.rounded())))
    }

    fn radius_steps(&self) -> usize {
        (self.mover.clearance() / RADIUS_STEP).ceil() as usize
    }

    /// This ground for the largest mover that shares its roadmap.
    fn rounded(&self) -> Self {
        let radius = self.radius_steps() as f64 * RADIUS_STEP;
        Self { mover: Mover { radius, ..self.mover }, ..*self }
    }

    /// A path without the points that it is no slower to skip.
    fn tightened(&self, path: &[Vec2]) -> Vec<Vec2> {
        let effort = |from, to| self.effort(from, to).unwrap_or(f64::INFINITY);
        let mut kept: Vec<Vec2> = Vec::new();
        for &next in path {
            while let [.., before, middle] = kept[..]
                && (self.effort(before, next)).is_some_and(|direct| {
                    direct <= effort(before, middle) + effort(middle, next) + 1e-6
                })
            {
                kept.pop();
            }
            kept.push(next);
        }
        kept
    }
}

impl Roadmap {
    fn new(ground: &Ground<'_>) -> Self {
        let (terrain, gap) = (ground.terrain, ground.mover.radius + ELBOW_ROOM);
        let mut positions = Vec::new();
        for feature in terrain.features.iter().filter(|it| !matches!(it.kind, Kind::Cover { .. })) {
            feature.shape.corners().for_each(|corner| around_corner(corner, gap, &mut positions));
            for side in feature.shape.sides() {
                along_side(side, gap, &mut positions);
                if matches!(feature.kind, Kind::Bridge { .. }) {
                    terrain.borders.each(side, 0.0, |bank| {
                        around_crossing(side, bank.side, gap, &mut positions);
                    });
                }
            }
        }
        let bounds = Bounds::around(positions.iter().copied())
            .unwrap_or(Bounds { low: Vec2::ZERO, high: Vec2::ZERO })
            .grown(SPACING / 2.0);
        let size = bounds.size();
        let spacing = SPACING.max(size.x.max(size.y) / MOST_LATTICE_ACROSS);
        let [columns, rows] = [size.x, size.y].map(|side| (side / spacing).ceil());
        let lattice = (0..=rows as u32).flat_map(|row| {
            (0..=columns as u32).map(move |column| {
                let (east, north) = (f64::from(column) / columns, f64::from(row) / rows);
                bounds.low + Vec2::new(size.x * east, size.y * north)
            })
        });

        let at_best = Ground { hazards: &Hazards::default(), ..*ground };
        let places: Vec<Place> = (positions.into_iter().map(|position| (position, SPACING)))
            .chain(lattice.map(|position| (position, spacing)))
            .filter(|&(position, _)| at_best.is_free(position))
            .map(|(position, spacing)| Place {
                position,
                reach: spacing * REACH,
                links: OnceLock::new(),
            })
            .collect();
        // A place is listed wherever it reaches beyond the usual, so that links run both ways.
        let footprint = |place: &Place| {
            let point = Bounds { low: place.position, high: place.position };
            Footprint::Within(point.grown(place.reach - SPACING * REACH))
        };
        let index = Index::new(&places.iter().map(footprint).zip(0..).collect::<Vec<_>>());
        Self { bounds, places, index }
    }

    fn position(&self, place: u32) -> Vec2 {
        self.places[place as usize].position
    }

    /// The places that lie within `reach` of a point, or reach it themselves.
    fn near(&self, point: Vec2, reach: f64) -> Vec<u32> {
        let mut near = Vec::new();
        self.index.each(Segment(point, point), reach, |&id| {
            let place = &self.places[id as usize];
            if place.position.distance(point) <= reach.max(place.reach) {
                near.push(id);
            }
        });
        near.sort_unstable();
        near.dedup();
        near
    }

    fn links(&self, ground: &Ground<'_>, from: u32) -> &[Link] {
        let place = &self.places[from as usize];
        place.links.get_or_init(|| {
            let at_best = Ground { hazards: &Hazards::default(), ..ground.rounded() };
            let terrain = ground.terrain;
            let link = |to: u32| {
                let way = Segment(place.position, self.position(to));
                let effort = at_best.effort(way.0, way.1).filter(|_| to != from)?;
                let can_change = (terrain.areas)
                    .any(way, at_best.mover.radius, |&id| terrain.feature(id).kind.can_change());
                Some(Link { to, effort: (!can_change).then_some(effort as f32) })
            };
            self.near(place.position, place.reach).into_iter().filter_map(link).collect()
        })
    }

    /// The places that the mover can go straight to from `from`, with the effort of each.
    fn onward<'a>(&'a self, ground: &'a Ground<'_>, from: u32) -> impl Iterator<Item = (u32, f64)> {
        self.links(ground, from).iter().filter_map(move |link| {
            let now = || {
                ground.effort_without_walls(Segment(self.position(from), self.position(link.to)))
            };
            Some((link.to, link.effort.map(f64::from).or_else(now)?))
        })
    }

    /// As [`onward`](Self::onward) from any point, in order of place.
    fn entrances(&self, ground: &Ground<'_>, point: Vec2) -> Vec<(u32, f64)> {
        (self.near(self.bounds.clamp(point), SPACING * REACH).into_iter())
            .filter_map(|place| Some((place, ground.effort(point, self.position(place))?)))
            .collect()
    }

    fn search(
        &self,
        ground: &Ground<'_>,
        start: Vec2,
        goal: Vec2,
        direct: Option<f64>,
    ) -> Option<Vec<Vec2>> {
        let exits = self.entrances(ground, goal);
        let position = |node: Node| match node {
            Node::Start => start,
            Node::Place(place) => self.position(place),
            Node::Goal => goal,
        };
        let entrances = self.entrances(ground, start);
        let millimeters = |meters: f64| (meters * 1000.0) as u64 + 1;

        // A goal that is walled in would cost a search of the whole map, so a slower flood from
        // the goal looks for its walls meanwhile.
        let mut flood = bfs_reach(None, |place: &Option<u32>| -> Vec<_> {
            match *place {
                None => exits.iter().map(|exit| Some(exit.0)).collect(),
                Some(place) => self.onward(ground, place).map(|link| Some(link.0)).collect(),
            }
        });
        let (mut expanded, mut is_reachable, mut is_walled_in) = (0_u32, direct.is_some(), false);
        let successors = |&node: &Node| {
            expanded += 1;
            if !is_reachable && !is_walled_in && expanded % 8 == 0 {
                match flood.next() {
                    Some(place) => is_reachable = entrances.iter().any(|it| Some(it.0) == place),
                    None => is_walled_in = true,
                }
            }
            let step = |(place, effort)| (Node::Place(place), millimeters(effort));
            let (mut steps, last): (Vec<_>, _) = match node {
                Node::Start => (entrances.iter().copied().map(step).collect(), direct),
                Node::Place(place) if !is_walled_in => {
                    let exit = exits.binary_search_by_key(&place, |exit| exit.0).ok();
                    (self.onward(ground, place).map(step).collect(), exit.map(|exit| exits[exit].1))
                }
                _ => (Vec::new(), None),
            };
            steps.extend(last.map(|effort| (Node::Goal, millimeters(effort))));
            steps
        };
        let estimate = |&node: &Node| millimeters(position(node).distance(goal) * HASTE);
        let (nodes, _) = astar(&Node::Start, successors, estimate, |&node| node == Node::Goal)?;
        Some(nodes.into_iter().map(position).collect())
    }
}

/// Places on the outside of a bend, `gap` meters from both of its sides.
fn around_corner([before, corner, after]: [Vec2; 3], gap: f64, places: &mut Vec<Vec2>) {
    let [into, back] = [before, after].map(|end| (corner - end).direction().unwrap_or(Vec2::NORTH));
    let Some(out) = (into + back).direction() else { return };
    let (cosine, sine) = (out.dot(into), out.cross(into).abs());
    if sine > 0.7 {
        places.push(corner + out * (gap / sine));
    } else {
        // One place would lie far off a sharp corner, so its tip is cut square.
        let across = left_of(out) * (gap * (1.0 - sine) / cosine);
        places.extend([corner + out * gap + across, corner + out * gap - across]);
    }
}

fn along_side(side: Segment, gap: f64, places: &mut Vec<Vec2>) {
    let (pieces, across) = ((side.length() / SPACING).ceil(), side.normal() * gap);
    for point in (1..pieces as u32).map(|piece| side.at(f64::from(piece) / pieces)) {
        places.extend([point + across, point - across]);
    }
}

/// Places in the four angles where the side of a bridge meets a bank.
fn around_crossing(side: Segment, bank: Segment, gap: f64, places: &mut Vec<Vec2>) {
    let Some(point) = side.crossing(bank).map(|share| side.at(share)) else { return };
    let [a, b] = [side, bank].map(|line| left_of(line.normal()) * gap);
    places.extend([a + b, a - b, b - a, -a - b].map(|offset| point + offset));
}
