//! Reads GPX tracks. A file is one person, named after the file.

use drillmaster_world::{Coordinates, Geodetic, Recording, Vec2};

use super::samples::Samples;
use crate::error::{Result, quoted};
use crate::options::{ReadOptions, Repeated};
use crate::source::Source;
use crate::table::Skipped;
use crate::table::clock::Moment;
use crate::xml::Element;

/// No receiver logs all of its points within this many seconds.
const SHORTEST_SPAN: f64 = 0.01;

pub(crate) fn points<'a>(track: &'a Element<'a>) -> impl Iterator<Item = &'a Element<'a>> {
    track.children("trkseg").flat_map(|segment| segment.children("trkpt"))
}

/// Longitude and latitude.
pub(crate) fn position(source: &Source, point: &Element) -> Result<Vec2> {
    let degrees =
        |name| source.number(&point.attribute(name).unwrap_or_default(), name, point.line);
    let (lat, lon) = (degrees("lat")?, degrees("lon")?);
    if !Geodetic::new(lat, lon, 0.0).is_valid() {
        let message = format!("latitude {lat} and longitude {lon} are no place on earth");
        return Err(source.error(message).at(point.line));
    }
    Ok(Vec2::new(lon, lat))
}

/// GPX times are in UTC, whether they say so or not.
fn moment(source: &Source, point: &Element) -> Result<Option<Moment>> {
    let parse = |text| match Moment::parse(text) {
        Some(moment) => Ok(Moment { has_zone: true, ..moment }),
        None => {
            let message = format!("{} is not a time like 2024-05-31T14:05:09Z", quoted(text));
            Err(source.error(message).at(point.line))
        }
    };
    point.text_of("time").map(parse).transpose()
}

pub(crate) fn read(source: &Source, root: &Element, options: &ReadOptions) -> Result<Recording> {
    let unusable = |reason: &str| {
        source.error(format!(
            "it has no usable times: {reason}. A recording needs the time of each point; \
             this file can still serve as the `file` of a route in a scenario"
        ))
    };
    let mut timeless = Skipped::default();
    let mut tracks = Vec::new();
    for track in root.children("trk") {
        let mut timed = Vec::new();
        for point in points(track) {
            match moment(source, point)? {
                Some(moment) => timed.push((moment, point)),
                None => timeless.add(point.line),
            }
        }
        timed.sort_by_key(|(moment, _)| moment.at);
        if let (Some(&(first, _)), Some(&(last, _))) = (timed.first(), timed.last()) {
            tracks.push((first, last, track, timed));
        }
    }
    tracks.sort_by_key(|(first, ..)| first.at);
    let Some(&(start, ..)) = tracks.first() else { return Err(unusable("no track point has one")) };
    let count: usize = tracks.iter().map(|(.., timed)| timed.len()).sum();
    if count > tracks.len() && tracks.iter().all(|it| it.1.seconds_since(start) < SHORTEST_SPAN) {
        return Err(unusable(&format!("all {count} points are at {:.0}", start.at)));
    }
    timeless.warn(source, "a point without a time; left out");
    let overlap = tracks.windows(2).any(|pair| pair[1].0.at < pair[0].1.at);
    if overlap {
        source.warn("its tracks overlap in time, so each was read as an entity of its own");
    }
    let (mut samples, mut names) = (Samples::default(), std::collections::BTreeSet::new());
    for (index, (_, _, track, timed)) in tracks.iter().enumerate() {
        let own_name = track.children("name").next().and(track.text_of("name"));
        let name = match own_name.filter(|name| names.insert(*name)) {
            _ if !overlap => source.stem(),
            Some(name) => name.to_owned(),
            None => format!("{}_{}", source.stem(), index + 1),
        };
        for (moment, point) in timed {
            let number = |name| point.number_of(name, source).map(|it| it.unwrap_or(f64::NAN));
            samples.push(&name, moment.seconds_since(start), position(source, point)?, point.line);
            samples.all.heights.push(number("ele")?);
            samples.all.headings.push(number("course")?);
            samples.all.speeds.push(number("speed")?);
        }
    }
    // Receivers stamp in whole seconds or minutes, so repeated times are ordinary.
    let repeated = options.repeated.or(Some(Repeated::First));
    let recording = samples.finish(source, Coordinates::Geographic, None, repeated)?;
    Ok(Recording { metadata: vec![start.note()], ..recording })
}
