//! Places on the WGS 84 ellipsoid, and flat local frames around them.

use serde::{Deserialize, Serialize};

use crate::Vec2;

/// Meters.
const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;
const ECCENTRICITY_SQUARED: f64 = FLATTENING * (2.0 - FLATTENING);

/// A place in WGS 84.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Geodetic {
    /// Degrees north.
    pub lat: f64,
    /// Degrees east.
    pub lon: f64,
    /// Meters above the ellipsoid.
    #[serde(default)]
    pub alt: f64,
}

impl Geodetic {
    /// The place at these degrees north, degrees east and meters above the ellipsoid.
    pub const fn new(lat: f64, lon: f64, alt: f64) -> Self {
        Self { lat, lon, alt }
    }

    /// Whether this is a place at all. Longitudes may run from 0 to 360, as some sources' do.
    pub fn is_valid(self) -> bool {
        self.lat.abs() <= 90.0 && (-180.0..=360.0).contains(&self.lon) && self.alt.is_finite()
    }

    /// Earth-centered, earth-fixed coordinates in meters.
    pub fn to_ecef(self) -> [f64; 3] {
        let (sin_lat, cos_lat) = libm::sincos(self.lat.to_radians());
        let (sin_lon, cos_lon) = libm::sincos(self.lon.to_radians());
        let normal = EQUATORIAL_RADIUS / (1.0 - ECCENTRICITY_SQUARED * sin_lat * sin_lat).sqrt();
        let from_axis = (normal + self.alt) * cos_lat;
        let north = (normal * (1.0 - ECCENTRICITY_SQUARED) + self.alt) * sin_lat;
        [from_axis * cos_lon, from_axis * sin_lon, north]
    }

    /// The place at these earth-centered coordinates: good to nanometers near the surface, and
    /// meaningless near the earth's center.
    pub fn from_ecef([x, y, z]: [f64; 3]) -> Self {
        // Bowring's iteration, on directions in the meridian plane so that it needs no angles.
        let unit = |x, y| Vec2::new(x, y).direction().unwrap_or(Vec2::new(1.0, 0.0));
        let from_axis = (x * x + y * y).sqrt();
        let focal = ECCENTRICITY_SQUARED * EQUATORIAL_RADIUS;
        let mut up = unit(from_axis * (1.0 - ECCENTRICITY_SQUARED), z);
        for _ in 0..2 {
            let Vec2 { x: cos, y: sin } = unit(up.x, (1.0 - FLATTENING) * up.y);
            let rise = z + focal / (1.0 - FLATTENING) * sin * sin * sin;
            up = unit(from_axis - focal * cos * cos * cos, rise);
        }
        let surface = EQUATORIAL_RADIUS * (1.0 - ECCENTRICITY_SQUARED * up.y * up.y).sqrt();
        Self {
            lat: libm::atan2(up.y, up.x).to_degrees(),
            lon: libm::atan2(y, x).to_degrees(),
            alt: from_axis * up.x + z * up.y - surface,
        }
    }

    /// Meters in a straight line, through the earth if need be.
    pub fn distance(self, other: Self) -> f64 {
        let offset = difference(other.to_ecef(), self.to_ecef());
        dot(offset, offset).sqrt()
    }
}

/// Meters east, north and up of a place.
///
/// [`to_enu`](Self::to_enu) is the rigid frame, in which level ground falls away by 8 m at 10 km.
/// Tracks and maps use [`project`](Self::project), in which a position does not depend on its
/// altitude, and a height is the altitude less the origin's, so that level ground stays level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Geodetic", into = "Geodetic")]
pub struct LocalFrame {
    origin: Geodetic,
    center: [f64; 3],
    /// East, north and up, in earth-centered coordinates.
    axes: [[f64; 3]; 3],
}

impl LocalFrame {
    /// How many meters from the origin a frame may be used. Distances are too short by 1 part in
    /// a million at 9 km, 1 in 1,000 at 280 km, and 5% here.
    pub const REACH: f64 = 2_000_000.0;

    /// The frame around this place.
    pub fn new(origin: Geodetic) -> Self {
        let (sin_lat, cos_lat) = libm::sincos(origin.lat.to_radians());
        let (sin_lon, cos_lon) = libm::sincos(origin.lon.to_radians());
        let axes = [
            [-sin_lon, cos_lon, 0.0],
            [-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat],
            [cos_lat * cos_lon, cos_lat * sin_lon, sin_lat],
        ];
        Self { origin, center: origin.to_ecef(), axes }
    }

    /// The frame around this place on the ellipsoid, in which heights equal altitudes.
    pub fn at(lat: f64, lon: f64) -> Self {
        Self::new(Geodetic::new(lat, lon, 0.0))
    }

    /// The frame [at](Self::at) the first of some places that lies among most of them, so that a
    /// stray on another continent does not put the rest out of reach.
    pub fn around_most(places: &[Geodetic]) -> Option<Self> {
        let sample = || places.iter().step_by(places.len().div_ceil(100).max(1));
        let frames = sample().map(|place| Self::at(place.lat, place.lon));
        frames.rev().max_by_key(|frame| sample().filter(|it| frame.reaches(it.lat, it.lon)).count())
    }

    /// The place that has the coordinates 0, 0, 0.
    pub fn origin(&self) -> Geodetic {
        self.origin
    }

    /// Whether a place lies within [`REACH`](Self::REACH).
    pub fn reaches(&self, lat: f64, lon: f64) -> bool {
        self.try_project(lat, lon).is_some()
    }

    /// Turns an earth-centered direction or velocity into east, north and up.
    pub fn vector_to_enu(&self, vector: [f64; 3]) -> [f64; 3] {
        self.axes.map(|axis| dot(axis, vector))
    }

    /// Turns a direction or velocity in east, north and up into an earth-centered one.
    pub fn vector_to_ecef(&self, vector: [f64; 3]) -> [f64; 3] {
        [0, 1, 2].map(|index| dot(self.axes.map(|axis| axis[index]), vector))
    }

    /// Meters east, north and up of a place, in the rigid frame.
    pub fn to_enu(&self, place: Geodetic) -> [f64; 3] {
        self.vector_to_enu(difference(place.to_ecef(), self.center))
    }

    /// The inverse of [`to_enu`](Self::to_enu).
    pub fn to_geodetic(&self, enu: [f64; 3]) -> Geodetic {
        let offset = self.vector_to_ecef(enu);
        Geodetic::from_ecef([0, 1, 2].map(|index| self.center[index] + offset[index]))
    }

    /// Meters east and north of a place on the origin's level.
    pub fn project(&self, lat: f64, lon: f64) -> Vec2 {
        let [east, north, _] = self.to_enu(Geodetic::new(lat, lon, self.origin.alt));
        Vec2::new(east, north)
    }

    /// As [`project`](Self::project), unless the place lies beyond [`REACH`](Self::REACH).
    pub fn try_project(&self, lat: f64, lon: f64) -> Option<Vec2> {
        let enu = self.to_enu(Geodetic::new(lat, lon, self.origin.alt));
        (dot(enu, enu) <= Self::REACH * Self::REACH).then_some(Vec2::new(enu[0], enu[1]))
    }

    /// The inverse of [`project`](Self::project): the place on the origin's level.
    pub fn unproject(&self, position: Vec2) -> Geodetic {
        // Newton's method finds how far the level lies below the tangent plane.
        let sag = position.length_squared() / (2.0 * EQUATORIAL_RADIUS);
        let slope = (1.0 - 2.0 * sag / EQUATORIAL_RADIUS).max(0.25).sqrt();
        let mut up = -sag;
        let mut place = self.origin;
        for _ in 0..12 {
            place = self.to_geodetic([position.x, position.y, up]);
            let excess = place.alt - self.origin.alt;
            if excess.abs() < 1e-8 {
                break;
            }
            up -= excess / slope;
        }
        Geodetic { alt: self.origin.alt, ..place }
    }
}

impl From<Geodetic> for LocalFrame {
    fn from(origin: Geodetic) -> Self {
        Self::new(origin)
    }
}

impl From<LocalFrame> for Geodetic {
    fn from(frame: LocalFrame) -> Self {
        frame.origin
    }
}

/// How a file gives positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Coordinates {
    /// `x` and `y` in meters east and north.
    #[default]
    Meters,
    /// Latitude and longitude in WGS 84 degrees.
    Geographic,
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn difference(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[cfg(test)]
mod tests {
    use geographiclib_rs::{DirectGeodesic, Geodesic};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_axes_have_their_published_lengths() {
        assert_eq!(Geodetic::new(0.0, 0.0, 0.0).to_ecef(), [6_378_137.0, 0.0, 0.0]);
        assert!((Geodetic::new(90.0, 0.0, 0.0).to_ecef()[2] - 6_356_752.314_245).abs() < 1e-6);
        let pole = Geodetic::from_ecef([0.0, 0.0, -6_356_852.314_245]);
        assert!(pole.lat == -90.0 && (pole.alt - 100.0).abs() < 1e-6);
    }

    #[test]
    fn the_far_side_of_the_earth_is_out_of_reach() {
        assert!(!LocalFrame::at(10.0, 20.0).reaches(-10.0, -160.0));
        assert!(LocalFrame::at(10.0, 179.9).reaches(10.0, -179.9));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn earth_centered_coordinates_lead_back(
            lat in -90.0..=90.0, lon in -180.0..180.0, alt in -1e4..1e6,
        ) {
            let place = Geodetic::new(lat, lon, alt);
            prop_assert!(Geodetic::from_ecef(place.to_ecef()).distance(place) < 1e-8);
        }

        #[test]
        fn projection_agrees_with_geographiclib(
            lat in -89.0..89.0, lon in -180.0..180.0, heading in 0.0..360.0, meters in 0.0..3000.0,
        ) {
            let (end_lat, end_lon) = Geodesic::wgs84().direct(lat, lon, heading, meters);
            let projected = LocalFrame::at(lat, lon).project(end_lat, end_lon);
            prop_assert!(projected.distance(Vec2::from_heading(heading) * meters) < 2e-4);
        }

        #[test]
        fn a_projected_place_is_found_again(
            lat in -90.0..=90.0, lon in -180.0..180.0, alt in -100.0..5000.0,
            heading in 0.0..360.0, meters in 0.0..LocalFrame::REACH,
        ) {
            let frame = LocalFrame::new(Geodetic::new(lat, lon, alt));
            let (lat, lon) = Geodesic::wgs84().direct(lat, lon, heading, meters);
            let place = Geodetic::new(lat, lon, alt);
            prop_assert!(frame.unproject(frame.project(lat, lon)).distance(place) < 2e-8);
            prop_assert!(frame.to_geodetic(frame.to_enu(place)).distance(place) < 2e-8);
        }
    }
}
