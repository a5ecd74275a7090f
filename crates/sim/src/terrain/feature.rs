//! What lies on the ground, and who travels over it.

use serde::{Deserialize, Serialize};

use super::Shape;

/// How an entity travels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mobility {
    /// Walking.
    #[default]
    Foot,
    /// On wheels.
    Wheeled,
    /// On tracks.
    Tracked,
}

impl Mobility {
    /// The rise per meter at which travel has slowed to a crawl.
    pub(super) fn steepest(self) -> f64 {
        match self {
            Self::Foot => 1.0,
            Self::Wheeled => 0.45,
            Self::Tracked => 0.6,
        }
    }
}

/// What the ground needs to know about an entity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mover {
    /// How it travels.
    pub mobility: Mobility,
    /// Meters that its center keeps from walls, up to [`LARGEST_RADIUS`](Self::LARGEST_RADIUS).
    pub radius: f64,
}

impl Mover {
    /// A larger radius counts as this one.
    pub(crate) const LARGEST_RADIUS: f64 = 4.0;

    /// The radius as it counts. Even a point needs some, to stay on one side of a wall.
    pub(super) fn clearance(self) -> f64 {
        self.radius.clamp(0.01, Self::LARGEST_RADIUS)
    }
}

/// One thing on the ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    /// What reports and scenario events call it; may be empty.
    pub name: String,
    /// What it does.
    pub kind: Kind,
    /// Where it lies.
    pub shape: Shape,
}

/// What a [`Feature`] does. Heights are meters above the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Kind {
    /// Solid: stops movement, sight and fire.
    Building { height: f64 },
    /// As a building, but a polygon is only a ring of wall.
    Wall { height: f64 },
    /// Stops sight and fire, and can be crossed.
    Cover { height: f64 },
    /// The share of its speed that each [`Mobility`] keeps here; with zero it cannot enter.
    Ground { speeds: [f64; 3] },
    /// Takes the place of the ground below it for as long as it stands.
    Bridge { speeds: [f64; 3] },
    /// Routes avoid it once they know of it. One that is not `laid` waits for a scenario event.
    Minefield { hidden: bool, laid: bool },
}

impl Kind {
    /// What messages call this kind.
    pub fn name(self) -> &'static str {
        match self {
            Self::Building { .. } => "building",
            Self::Wall { .. } => "wall",
            Self::Cover { .. } => "cover",
            Self::Ground { speeds } if speeds == [0.0; 3] => "impassable ground",
            Self::Ground { .. } => "slow ground",
            Self::Bridge { .. } => "bridge",
            Self::Minefield { .. } => "minefield",
        }
    }

    /// The height of something that stands up from the ground.
    pub(super) fn height(self) -> Option<f64> {
        match self {
            Self::Building { height } | Self::Wall { height } | Self::Cover { height } => {
                Some(height)
            }
            _ => None,
        }
    }

    pub(super) fn can_change(self) -> bool {
        matches!(self, Self::Bridge { .. } | Self::Minefield { .. })
    }
}

/// A feature's place in [`Terrain::features`](super::Terrain::features).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FeatureId(pub u32);

/// The bridges that are down and the minefields that are live: in a run, or as far as one entity knows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hazards(Vec<FeatureId>);

impl Hazards {
    /// Whether this bridge is down, or this minefield live.
    pub(crate) fn contains(&self, feature: FeatureId) -> bool {
        self.0.binary_search(&feature).is_ok()
    }

    /// Fells a bridge or lays a minefield, or with `false` mends or clears it. Returns whether
    /// that was a change.
    pub(crate) fn set(&mut self, feature: FeatureId, is_hazard: bool) -> bool {
        match (self.0.binary_search(&feature), is_hazard) {
            (Err(place), true) => self.0.insert(place, feature),
            (Ok(place), false) => _ = self.0.remove(place),
            _ => return false,
        }
        true
    }

    /// All of them, in order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = FeatureId> {
        self.0.iter().copied()
    }
}
