//! Between a scenario's meters and an exercise's earth-centered ones.

use drillmaster_link::exercise::{EntityReport, Pose, Spatial};
use drillmaster_world::{Condition, EntityState, Geodetic, LocalFrame, Vec2};

use crate::Scenario;

/// Meters above the ground from which rounds are fired, and at which they strike.
const WEAPON_HEIGHT: f64 = 1.0;

/// A scenario's ground, at its place on earth.
pub(super) struct Ground {
    pub(super) scenario: Scenario,
    pub(super) frame: LocalFrame,
}

impl Ground {
    fn height(&self, position: Vec2) -> f64 {
        self.scenario.0.terrain().height(position)
    }

    /// One who stands on it, and will be at `next` after some seconds.
    pub(super) fn spatial(&self, state: EntityState, next: Vec2, seconds: f64) -> Spatial {
        let (height, Vec2 { x, y }) = (self.height(state.position), next - state.position);
        let velocity = [x, y, self.height(next) - height].map(|meters| meters / seconds);
        Pose::in_frame(&self.frame, state.position, height, state.heading.heading(), velocity)
            .into()
    }

    /// The earth-centered place of a weapon or a round at this position.
    pub(super) fn above(&self, position: Vec2) -> [f64; 3] {
        let height = self.height(position) + WEAPON_HEIGHT;
        Pose::in_frame(&self.frame, position, height, 0.0, [0.0; 3]).place.to_ecef()
    }

    /// The position beneath an earth-centered place, unless that is far away.
    pub(super) fn position(&self, place: [f64; 3]) -> Option<Vec2> {
        let Geodetic { lat, lon, alt } = Geodetic::from_ecef(place);
        // The earth's center, which tools send for "nowhere", lies beneath every place.
        self.frame.try_project(lat, lon).filter(|_| alt.abs() < 1e5)
    }

    /// What dead reckoning makes of a report some seconds later.
    pub(super) fn reckon(
        &self,
        report: &EntityReport,
        seconds: f64,
    ) -> Option<(EntityState, Condition)> {
        let pose = report.spatial.after(seconds).pose();
        let position = self.frame.try_project(pose.place.lat, pose.place.lon)?;
        let heading = Vec2::from_heading(pose.heading);
        let aim = report.aim.map_or(heading, Vec2::from_heading);
        let condition = Condition { stance: report.stance, aim, damage: report.damage };
        Some((EntityState { position, heading, speed: pose.speed() }, condition))
    }
}
