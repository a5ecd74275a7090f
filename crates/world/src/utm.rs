//! The Universal Transverse Mercator grid on WGS 84, in which most military maps come.

use std::fmt;

use crate::{Geodetic, Vec2};

/// The ellipsoid's third flattening, in which Krüger's series are written.
const N: f64 = 1.0 / (2.0 * 298.257_223_563 - 1.0);
/// Grid meters per radian along the central meridian.
const RADIUS: f64 = 0.9996 * 6_378_137.0 / (1.0 + N) * (1.0 + N * N / 4.0 + N * N * N * N / 64.0);
const FALSE_EASTING: f64 = 500_000.0;

/// One of the grid's 120 zones. Conversions are good to a millimeter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UtmZone {
    /// From 1 to 60.
    pub number: u8,
    /// Whether northings count from 10,000 km south of the equator.
    pub south: bool,
}

impl UtmZone {
    fn central_meridian(self) -> f64 {
        f64::from(self.number) * 6.0 - 183.0
    }

    fn false_origin(self) -> Vec2 {
        Vec2::new(FALSE_EASTING, if self.south { 10_000_000.0 } else { 0.0 })
    }

    /// The easting and northing of a place.
    pub fn project(self, lat: f64, lon: f64) -> Vec2 {
        let eccentricity = 2.0 * N.sqrt() / (1.0 + N);
        let sin_lat = libm::sin(lat.to_radians());
        let slope =
            libm::sinh(libm::atanh(sin_lat) - eccentricity * libm::atanh(eccentricity * sin_lat));
        let (sin, cos) = libm::sincos((lon - self.central_meridian()).to_radians());
        let sphere =
            Vec2::new(libm::atanh(sin / (1.0 + slope * slope).sqrt()), libm::atan2(slope, cos));
        let terms = [
            N / 2.0 - N * N * 2.0 / 3.0 + N * N * N * 5.0 / 16.0,
            N * N * 13.0 / 48.0 - N * N * N * 3.0 / 5.0,
            N * N * N * 61.0 / 240.0,
        ];
        self.false_origin() + (sphere + series(terms, sphere)) * RADIUS
    }

    /// The place with this easting and northing.
    pub fn unproject(self, grid: Vec2) -> Geodetic {
        let plane = (grid - self.false_origin()) * (1.0 / RADIUS);
        let terms = [
            N / 2.0 - N * N * 2.0 / 3.0 + N * N * N * 37.0 / 96.0,
            N * N / 48.0 + N * N * N / 15.0,
            N * N * N * 17.0 / 480.0,
        ];
        let sphere = plane - series(terms, plane);
        let conformal = libm::asin(libm::sin(sphere.y) / libm::cosh(sphere.x));
        let terms = [
            N * 2.0 - N * N * 2.0 / 3.0 - N * N * N * 2.0,
            N * N * 7.0 / 3.0 - N * N * N * 8.0 / 5.0,
            N * N * N * 56.0 / 15.0,
        ];
        let lat = conformal + series(terms, Vec2::new(0.0, conformal)).y;
        let east = libm::atan2(libm::sinh(sphere.x), libm::cos(sphere.y)).to_degrees();
        let lon = (self.central_meridian() + east + 180.0).rem_euclid(360.0) - 180.0;
        Geodetic::new(lat.to_degrees(), lon, 0.0)
    }
}

/// The sum of `terms[k] sin(2 (k + 1) z)`, for the complex number z = y + ix.
fn series(terms: [f64; 3], at: Vec2) -> Vec2 {
    terms.into_iter().zip([2.0, 4.0, 6.0]).fold(Vec2::ZERO, |sum, (term, order)| {
        let (sin, cos) = libm::sincos(order * at.y);
        sum + Vec2::new(cos * libm::sinh(order * at.x), sin * libm::cosh(order * at.x)) * term
    })
}

impl fmt::Display for UtmZone {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "UTM zone {} {}", self.number, if self.south { "south" } else { "north" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_agrees_with_proj() {
        for (number, south, lat, lon, east, north) in [
            (33, false, 58.544, 15.0375, 502182.8781, 6489278.5729),
            (32, false, 70.2, 11.9, 609599.1185, 7790787.2317),
            (56, true, -33.86, 151.21, 334416.3940, 6251925.3604),
            (1, false, 0.5, -179.9, 177176.0374, 55336.3776),
        ] {
            let (zone, grid) = (UtmZone { number, south }, Vec2::new(east, north));
            assert!(zone.project(lat, lon).distance(grid) < 0.001, "{zone}");
            assert!(zone.unproject(grid).distance(Geodetic::new(lat, lon, 0.0)) < 0.001, "{zone}");
        }
    }
}
