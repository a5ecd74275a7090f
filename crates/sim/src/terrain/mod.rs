//! The ground of a scenario: what stops movement and sight, and the ways around it.
//!
//! A [`Terrain`] never changes, so any number of runs share one. A run keeps its own `Hazards`,
//! and each entity a `Navigator`, which moves it.

mod feature;
mod geometry;
mod index;
mod navigator;
mod relief;
mod roadmap;

mod layout;
mod sight;
#[cfg(test)]
mod tests;
mod travel;

use drillmaster_world::{LocalFrame, Vec2};

pub use feature::{Feature, FeatureId, Kind, Mobility};
pub(crate) use feature::{Hazards, Mover};
pub use geometry::Shape;
use geometry::{Bounds, Segment};
use index::{Footprint, Index};
pub(crate) use layout::{Hill, KINDS, Layout, USUAL_WIDTH};
pub(crate) use navigator::{Navigator, News};
use relief::Relief;
use roadmap::Roadmaps;
pub(crate) use travel::Ground;

/// Elevation and features. The default is open, level ground.
#[derive(Debug, Default)]
pub struct Terrain {
    features: Vec<Feature>,
    relief: Option<Relief>,
    frame: Option<LocalFrame>,
    /// The sides of buildings, walls and cover.
    barriers: Index<Barrier>,
    /// The sides of ground, bridges and minefields.
    borders: Index<Border>,
    /// The features that have an inside.
    areas: Index<FeatureId>,
    /// The hazards that all know of from the start.
    charted: Hazards,
    /// Meters from which an entity notices a hazard, if there can be any.
    discovery_range: Option<f64>,
    roadmaps: Roadmaps,
}

#[derive(Clone, Copy, Debug)]
struct Barrier {
    side: Segment,
    height: f32,
    is_solid: bool,
}

#[derive(Clone, Copy, Debug)]
struct Border {
    side: Segment,
    feature: FeatureId,
}

impl Terrain {
    /// Level ground with features whose shapes are [tidy](Shape::tidied).
    fn new(features: Vec<Feature>, discovery_range: f64) -> Self {
        let (mut barriers, mut borders, mut areas) = (Vec::new(), Vec::new(), Vec::new());
        let mut charted = Hazards::default();
        for (id, Feature { kind, shape, .. }) in (0..).map(FeatureId).zip(&features) {
            let is_solid = !matches!(kind, Kind::Cover { .. });
            for side in shape.sides() {
                let along = Footprint::Along(side);
                match kind.height().map(|height| height as f32) {
                    Some(height) => barriers.push((along, Barrier { side, height, is_solid })),
                    None => borders.push((along, Border { side, feature: id })),
                }
            }
            if !matches!(kind, Kind::Wall { .. } | Kind::Cover { .. }) {
                areas
                    .extend(Bounds::around(shape.points()).map(|all| (Footprint::Within(all), id)));
            }
            charted.set(id, matches!(kind, Kind::Minefield { hidden: false, laid: true }));
        }
        let can_change = features.iter().any(|feature| feature.kind.can_change());
        Self {
            features,
            barriers: Index::new(&barriers),
            borders: Index::new(&borders),
            areas: Index::new(&areas),
            charted,
            discovery_range: can_change.then_some(discovery_range),
            ..Self::default()
        }
    }

    /// Whether this is level ground with nothing on it.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.features.is_empty() && self.relief.is_none()
    }

    /// Everything on the ground.
    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    /// One of the [`features`](Self::features).
    pub(crate) fn feature(&self, id: FeatureId) -> &Feature {
        &self.features[id.0 as usize]
    }

    fn identified(&self) -> impl Iterator<Item = (FeatureId, &Feature)> {
        (0..).map(FeatureId).zip(&self.features)
    }

    /// The bridges and minefields, which are all that a run can change.
    pub(crate) fn changeable(&self) -> impl Iterator<Item = (FeatureId, &Feature)> {
        self.identified().filter(|(_, feature)| feature.kind.can_change())
    }

    /// The hazards with which a run starts.
    pub(crate) fn hazards(&self) -> Hazards {
        let mut hazards = Hazards::default();
        for (id, feature) in self.changeable() {
            hazards.set(id, matches!(feature.kind, Kind::Minefield { laid: true, .. }));
        }
        hazards
    }

    /// The frame that it was laid in: the scenario's, or else the one around its first map.
    pub(crate) fn frame(&self) -> Option<LocalFrame> {
        self.frame
    }

    /// The southwest and northeast corners of the ground that is not level, if any.
    pub fn relief_extent(&self) -> Option<(Vec2, Vec2)> {
        self.relief.as_ref().map(|relief| (relief.bounds.low, relief.bounds.high))
    }

    /// Whether a point lies on the relief, or within some hundred meters of a feature.
    pub fn is_near(&self, point: Vec2) -> bool {
        const NEAR: f64 = 300.0;
        let here = Segment(point, point);
        self.relief.as_ref().is_some_and(|relief| relief.bounds.clamp(point).distance(point) < NEAR)
            || self.barriers.any(here, NEAR, |_| true)
            || self.areas.any(here, NEAR, |_| true)
    }

    /// Meters up.
    #[inline]
    pub fn height(&self, point: Vec2) -> f64 {
        self.relief.as_ref().map_or(0.0, |relief| relief.surface(point).0)
    }

    /// The rise per meter in the steepest direction.
    #[inline]
    pub(crate) fn slope(&self, point: Vec2) -> f64 {
        self.relief.as_ref().map_or(0.0, |relief| relief.surface(point).1.length())
    }

    /// The building that stands on a point.
    pub fn building_at(&self, point: Vec2) -> Option<FeatureId> {
        self.area_at(point, |_, kind| matches!(kind, Kind::Building { .. }))
    }

    /// The live minefield under a point.
    pub(crate) fn minefield_at(&self, point: Vec2, hazards: &Hazards) -> Option<FeatureId> {
        self.area_at(point, |id, kind| {
            matches!(kind, Kind::Minefield { .. }) && hazards.contains(id)
        })
    }

    /// Whether one of `hazards` lies on the straight way between two points.
    pub(crate) fn is_obstructed(&self, from: Vec2, to: Vec2, hazards: &Hazards) -> bool {
        hazards.iter().map(|id| &self.feature(id).shape).any(|shape| {
            shape.contains(from)
                || shape.sides().any(|side| side.crossing(Segment(from, to)).is_some())
        })
    }

    /// The first feature that covers a point and is `wanted`.
    fn area_at(&self, point: Vec2, wanted: impl Fn(FeatureId, Kind) -> bool) -> Option<FeatureId> {
        let mut found = None;
        self.areas.any(Segment(point, point), 0.0, |&id| {
            let Feature { kind, shape, .. } = self.feature(id);
            found = (wanted(id, *kind) && shape.contains(point)).then_some(id);
            found.is_some()
        });
        found
    }

    /// This terrain as one entity meets it.
    #[inline]
    pub(crate) fn ground<'a>(&'a self, mover: Mover, hazards: &'a Hazards) -> Ground<'a> {
        Ground { terrain: self, mover, hazards }
    }
}
