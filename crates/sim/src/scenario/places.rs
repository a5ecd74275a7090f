//! Routes.

use drillmaster_behavior::Dimension;
use drillmaster_world::Vec2;

use super::document::{Read, Value};

/// Points to visit in order; never empty.
#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub(crate) waypoints: Vec<Waypoint>,
    /// Whether the first point comes again after the last.
    pub(crate) is_loop: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Waypoint {
    pub(crate) at: Vec2,
    /// Meters per second on the way here, in place of the entity's own pace.
    pub(crate) speed: Option<f64>,
    /// Seconds to stay here.
    pub(crate) pause: f64,
}

impl Route {
    pub(super) fn read(points: Value<'_>, is_loop: bool) -> Read<Self> {
        let waypoints: Vec<_> =
            points.list()?.into_iter().map(Waypoint::read).collect::<Read<_>>()?;
        match waypoints.is_empty() {
            true => {
                Err(points.error("this route has no points", "list some: `[[0, 0], [50, 20]]`"))
            }
            false => Ok(Self { waypoints, is_loop }),
        }
    }
}

impl Waypoint {
    fn read(value: Value<'_>) -> Read<Self> {
        if !value.is_table() {
            return Ok(Self { at: value.point()?, speed: None, pause: 0.0 });
        }
        let table = value.table(&["at", "speed", "pause"])?;
        Ok(Self {
            at: table.need("at", "[0, 0]")?.point()?,
            speed: table.optional("speed", |it| it.quantity(Dimension::SPEED, 0.001..=1e4))?,
            pause: table.optional("pause", Value::seconds)?.unwrap_or(0.0),
        })
    }
}
