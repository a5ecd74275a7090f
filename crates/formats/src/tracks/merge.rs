//! Several recordings of one run, brought onto one clock and into one frame.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use drillmaster_world::{Coordinates, Recording};

use super::samples::natural_order;
use crate::error::{FormatError, quoted};
use crate::table::clock::{Moment, START_TIME};

fn start(recording: &Recording) -> Option<Moment> {
    Moment::parse(recording.note(START_TIME)?)
}

/// Joins recordings of different entities, each with the path that messages should name.
///
/// Dated recordings are aligned by their dates; undated ones are taken to share a clock. Likewise
/// those with a place on earth go into the frame of the earliest, and others keep their numbers.
pub fn merge_recordings(mut parts: Vec<(PathBuf, Recording)>) -> Result<Recording, FormatError> {
    parts.sort_by_key(|(path, part)| (start(part).map(|start| start.at), path.clone()));
    let mut parts = parts.into_iter();
    let Some((first, mut whole)) = parts.next() else { return Ok(Recording::default()) };
    let mut owners: BTreeMap<String, PathBuf> =
        whole.tracks.iter().map(|track| (track.name.clone(), first.clone())).collect();
    for (path, part) in parts {
        let part = aligned(part, &whole).map_err(|cause| {
            FormatError::new(&path, format!("cannot merge it with {}: {cause}", first.display()))
        })?;
        warn_if_apart(&path, &part, &whole);
        for track in &part.tracks {
            if let Some(owner) = owners.insert(track.name.clone(), path.clone()) {
                let (name, owner) = (quoted(&track.name), owner.display());
                let message = format!("{owner} also has an entity {name}; rename one of them");
                return Err(FormatError::new(&path, message));
            }
        }
        let is_new = |(key, _): &(String, String)| whole.note(key).is_none();
        let notes: Vec<_> = part.metadata.into_iter().filter(is_new).collect();
        whole.metadata.extend(notes);
        whole.tracks.extend(part.tracks);
        whole.events.extend(part.events);
        if part.coordinates == Coordinates::Meters {
            whole.coordinates = Coordinates::Meters;
        }
    }
    whole.tracks.sort_by(|a, b| natural_order(&a.name, &b.name));
    whole.events.sort_by(|a, b| a.time.total_cmp(&b.time));
    Ok(whole)
}

fn aligned(mut part: Recording, whole: &Recording) -> Result<Recording, &'static str> {
    match (start(&part), start(whole)) {
        (None, None) => {}
        (Some(own), Some(zero)) if own.has_zone == zero.has_zone => {
            let shift = |time: &mut f64| *time += own.seconds_since(zero);
            part.events.iter_mut().for_each(|event| shift(&mut event.time));
            for track in &mut part.tracks {
                track.times.iter_mut().for_each(shift);
                if !track.times.is_sorted_by(|a, b| a < b) {
                    return Err("their dates are too far apart for one clock");
                }
            }
        }
        (Some(_), Some(_)) => return Err("only one has a time zone; give both one"),
        _ => {
            return Err(
                "only one has dates; add `# start time: 2024-05-31T14:05:09Z` to the other",
            );
        }
    }
    match (part.frame.map(|own| own.origin()), whole.frame) {
        (None, None) => Ok(part),
        (Some(own), Some(frame)) if frame.reaches(own.lat, own.lon) => Ok(part.reframed(frame)),
        (Some(_), Some(_)) => {
            Err("they lie thousands of kilometers apart; use files of one outing")
        }
        _ => Err("only one has a place on earth; add `# origin: LAT LON` to the other"),
    }
}

fn warn_if_apart(path: &Path, part: &Recording, whole: &Recording) {
    if let (Some((start, end)), Some((first, last))) = (part.span(), whole.span())
        && (start > last || end < first)
    {
        tracing::warn!("{}: it shares no time with the others; check their clocks", path.display());
    }
}
