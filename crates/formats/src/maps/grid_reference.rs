//! Places given as UTM or MGRS references.

use drillmaster_world::{Geodetic, UtmZone, Vec2};

/// The alphabet without I and O. Latitude bands of 8° run from C, at 80° south, to X.
const LETTERS: &str = "ABCDEFGHJKLMNPQRSTUVWXYZ";

/// Reads a zone such as `33V`, and gives the southern latitude of its band too.
fn zone(text: &str) -> Option<(UtmZone, f64)> {
    let band = text.chars().next_back().filter(char::is_ascii_alphabetic)?;
    let number = text[..text.len() - 1].trim().parse().ok().filter(|it| (1..=60).contains(it))?;
    let edge = LETTERS[2..22].find(band.to_ascii_uppercase())? as f64 * 8.0 - 80.0;
    Some((UtmZone { number, south: edge < 0.0 }, edge))
}

/// A place outside the band means that the letter was N or S for a hemisphere, or is a mistake.
fn in_band(zone: UtmZone, edge: f64, grid: Vec2) -> Option<Geodetic> {
    let height = if edge == 72.0 { 12.0 } else { 8.0 };
    Some(zone.unproject(grid)).filter(|place| (-0.5..height + 0.5).contains(&(place.lat - edge)))
}

pub(super) fn utm(zone_and_band: &str, grid: Vec2) -> Option<Geodetic> {
    let (zone, edge) = zone(zone_and_band)?;
    in_band(zone, edge, grid)
}

/// `within` is in meters from the southwest corner of the 100 km square.
pub(super) fn mgrs(zone_and_band: &str, square: &str, within: Vec2) -> Option<Geodetic> {
    let (zone, edge) = zone(zone_and_band)?;
    let &[column, row] = square.as_bytes() else { return None };
    let index = |letters: &str, letter: u8| letters.find(char::from(letter.to_ascii_uppercase()));
    let set = usize::from(zone.number - 1);
    let column = index(&LETTERS[set % 3 * 8..][..8], column)? + 1;
    // Row letters repeat every 2,000 km, and start five later in even zones.
    let row = (index(&LETTERS[..20], row)? + 20 - set % 2 * 5) % 20;
    (0..5).find_map(|repeat| {
        in_band(zone, edge, Vec2::new(column as f64, (row + 20 * repeat) as f64) * 1e5 + within)
    })
}
