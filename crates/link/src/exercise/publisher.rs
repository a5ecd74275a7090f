//! Deciding when an entity of ours must be reported again.

use std::collections::BTreeMap;

use drillmaster_world::SAME_TIME;

use super::{EntityReport, Identifier, stance_to_code};

/// How far an entity may stray from what the others reckon before they are told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thresholds {
    /// Meters.
    pub position: f64,
    /// Degrees, of the body or of the weapon.
    pub angle: f64,
    /// Seconds after which it is reported even if nothing has changed.
    pub heartbeat: f64,
}

impl Default for Thresholds {
    /// Those of IEEE 1278.1, but for the position: a meter is too much for people on foot.
    fn default() -> Self {
        Self { position: 0.1, angle: 3.0, heartbeat: 5.0 }
    }
}

/// Remembers what the others were last told of each entity.
#[derive(Clone, Debug)]
pub struct Publisher {
    thresholds: Thresholds,
    told: BTreeMap<Identifier, (f64, EntityReport)>,
}

impl Publisher {
    /// One that has told nothing yet.
    pub fn new(thresholds: Thresholds) -> Self {
        Self { thresholds, told: BTreeMap::new() }
    }

    /// Whether this state must be sent; if so, it is taken to have been.
    pub fn is_due(&mut self, time: f64, report: &EntityReport) -> bool {
        let is_known = |(then, told): &(f64, EntityReport)| self.follows(told, time - then, report);
        let is_due = !self.told.get(&report.id).is_some_and(is_known);
        if is_due {
            self.told.insert(report.id, (time, report.clone()));
        }
        is_due
    }

    /// Forgets an entity, and says whether the others knew of it.
    pub fn forget(&mut self, id: Identifier) -> bool {
        self.told.remove(&id).is_some()
    }

    fn follows(&self, told: &EntityReport, elapsed: f64, report: &EntityReport) -> bool {
        let Thresholds { position, angle, heartbeat } = self.thresholds;
        let reckoned = told.spatial.after(elapsed);
        let looks = |it: &EntityReport| {
            let gait = stance_to_code(it.stance, it.spatial.speed());
            (gait, it.damage, it.force, it.spatial.is_frozen, it.aim.is_some())
        };
        let swing =
            told.aim.zip(report.aim).map_or(0.0, |(old, new)| (new - old).rem_euclid(360.0));
        elapsed < heartbeat - SAME_TIME
            && looks(told) == looks(report)
            && told.values == report.values
            && reckoned.distance(&report.spatial) < position
            && reckoned.turn(&report.spatial) < angle
            && swing.min(360.0 - swing) < angle
    }
}
