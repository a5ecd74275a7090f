//! From samples in any order to tracks that keep their invariants.

use std::cmp::Ordering;
use std::collections::HashMap;

use drillmaster_world::{Coordinates, Geodetic, LocalFrame, Recording, Track, Values, Vec2};

use crate::error::{Result, quoted};
use crate::options::Repeated;
use crate::source::Source;
use crate::table::Skipped;

/// The samples of all entities, as a file has them.
#[derive(Default)]
pub(crate) struct Samples {
    /// Every sample, as if of one entity. Geographic positions are longitude and latitude here,
    /// and sides and types are text columns.
    pub(crate) all: Track,
    lines: Vec<usize>,
    /// Each entity's name, and its indices in `all`.
    entities: Vec<(String, Vec<usize>)>,
    by_name: HashMap<String, usize>,
    latest: usize,
}

impl Samples {
    /// Adds a sample. The caller then adds to each optional column of `all` that it uses.
    #[inline]
    pub(crate) fn push(&mut self, entity: &str, time: f64, position: Vec2, line: usize) {
        // Files go entity by entity, or round all of them at each time.
        let is_named = |index: &usize| self.entities.get(*index).is_some_and(|it| it.0 == entity);
        let known = [self.latest, self.latest + 1].into_iter().find(is_named);
        self.latest = known.or_else(|| self.by_name.get(entity).copied()).unwrap_or_else(|| {
            self.by_name.insert(entity.to_owned(), self.entities.len());
            self.entities.push((entity.to_owned(), Vec::new()));
            self.entities.len() - 1
        });
        self.entities[self.latest].1.push(self.lines.len());
        self.lines.push(line);
        self.all.times.push(time + 0.0);
        self.all.positions.push(position);
    }

    /// The entities, in the order of their first samples.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.entities.iter().map(|(name, _)| name.as_str())
    }

    /// Whose sample was added last, as an index into [`names`](Self::names).
    pub(crate) fn latest_entity(&self) -> usize {
        self.latest
    }

    /// The same for every sample.
    pub(crate) fn entity_of_each(&self) -> Vec<usize> {
        let mut owners = vec![0; self.lines.len()];
        for (entity, (_, indices)) in self.entities.iter().enumerate() {
            indices.iter().for_each(|&index| owners[index] = entity);
        }
        owners
    }

    /// Leaves out the geographic samples that `frame` does not reach, or else a frame where most
    /// entities are, which it then gives. A live recording cannot know which ones are the strays.
    pub(crate) fn drop_strays(
        &mut self,
        source: &Source,
        frame: Option<LocalFrame>,
    ) -> Option<LocalFrame> {
        let places = &self.all.positions;
        let first =
            |indices: &[usize]| Geodetic::new(places[indices[0]].y, places[indices[0]].x, 0.0);
        let starts: Vec<_> = self.entities.iter().map(|(_, indices)| first(indices)).collect();
        let (frame, mut strays) = (frame.or(LocalFrame::around_most(&starts))?, Skipped::default());
        let mut is_near = |&index: &usize| {
            let is_near = frame.reaches(places[index].y, places[index].x);
            if !is_near {
                strays.add(self.lines[index]);
            }
            is_near
        };
        self.entities.iter_mut().for_each(|(_, indices)| indices.retain(&mut is_near));
        self.entities.retain(|(_, indices)| !indices.is_empty());
        strays.warn(source, "a place more than 2,000 km from the origin; left out");
        let origin = Vec2::new(frame.origin().lon, frame.origin().lat);
        let strays = self.all.positions.iter_mut().filter(|it| !frame.reaches(it.y, it.x));
        // They belong to no entity now, but are still projected.
        strays.for_each(|place| *place = origin);
        Some(frame)
    }

    /// Sorts entities by name and samples by time, so that the order of a file never matters.
    /// Geographic samples go into `frame`, or else into one around the earliest.
    pub(crate) fn finish(
        mut self,
        source: &Source,
        coordinates: Coordinates,
        mut frame: Option<LocalFrame>,
        repeated: Option<Repeated>,
    ) -> Result<Recording> {
        if self.entities.is_empty() {
            return Err(source.error("it has no sample with both a time and a position"));
        }
        let mut entities = std::mem::take(&mut self.entities);
        entities.sort_by(|a, b| natural_order(&a.0, &b.0));
        let mut dropped = Skipped::default();
        for (name, indices) in &mut entities {
            indices.sort_by(|&a, &b| self.all.times[a].total_cmp(&self.all.times[b]));
            let mut conflict = None;
            indices.dedup_by(|later, kept| {
                let is_repeat = self.all.times[*later] == self.all.times[*kept];
                if is_repeat && !self.are_alike(*kept, *later) {
                    conflict.get_or_insert((*kept, *later));
                    if repeated == Some(Repeated::Last) {
                        std::mem::swap(kept, later);
                    }
                    dropped.add(self.lines[*later]);
                }
                is_repeat
            });
            if let (Some((first, second)), None) = (conflict, repeated) {
                let message = format!(
                    "this row and line {} give {} different states at one time; keep one with \
                     --repeated first or --repeated last, or, if they are different entities, \
                     add --column entity=HEADER",
                    self.lines[first],
                    quoted(name),
                );
                return Err(source.error(message).at(self.lines[second]));
            }
        }
        dropped.warn(source, "the time of another sample of the same entity; left out");
        if coordinates == Coordinates::Geographic {
            let firsts = entities.iter().map(|(_, indices)| indices[0]);
            let earliest = firsts.min_by(|&a, &b| self.all.times[a].total_cmp(&self.all.times[b]));
            frame = Some(self.project(source, frame, earliest.unwrap_or(0))?);
        }
        let track = |(name, indices): (String, Vec<usize>)| {
            tidy(Track { name, ..self.all.select(&indices) })
        };
        let tracks = entities.into_iter().map(track).collect();
        Ok(Recording { tracks, frame, coordinates, ..Recording::default() })
    }

    fn are_alike(&self, a: usize, b: usize) -> bool {
        let all = &self.all;
        let same_number = |numbers: &Vec<f64>| {
            numbers.get(a).is_none_or(|&x| x == numbers[b] || x.is_nan() && numbers[b].is_nan())
        };
        let numbers = [&all.heights, &all.headings, &all.speeds, &all.aims, &all.damages];
        all.positions[a] == all.positions[b]
            && all.stances.get(a) == all.stances.get(b)
            && numbers.into_iter().all(same_number)
            && all.columns.iter().all(|column| match &column.values {
                Values::Numbers(numbers) => same_number(numbers),
                Values::Text(texts) => texts[a] == texts[b],
            })
    }

    fn project(
        &mut self,
        source: &Source,
        frame: Option<LocalFrame>,
        earliest: usize,
    ) -> Result<LocalFrame> {
        let is_invalid = |place: &Vec2| !Geodetic::new(place.y, place.x, 0.0).is_valid();
        if let Some(index) = self.all.positions.iter().position(is_invalid) {
            let Vec2 { x: lon, y: lat } = self.all.positions[index];
            let message = format!(
                "latitude {lat} and longitude {lon} are no place on earth; \
                 they must be degrees, and not swapped"
            );
            return Err(source.error(message).at(self.lines[index]));
        }
        let Vec2 { x: lon, y: lat } = self.all.positions[earliest];
        let frame = frame.unwrap_or_else(|| LocalFrame::at(lat, lon));
        let origin = frame.origin();
        for (position, &line) in self.all.positions.iter_mut().zip(&self.lines) {
            let Vec2 { x: lon, y: lat } = *position;
            *position = frame.try_project(lat, lon).ok_or_else(|| {
                let message = format!(
                    "{lat}, {lon} lies more than {} km from the recording's origin at {}, {}; \
                     remove whichever is a bad fix, or split the recording",
                    LocalFrame::REACH / 1e3,
                    origin.lat,
                    origin.lon
                );
                source.error(message).at(line)
            })?;
        }
        self.all.heights.iter_mut().for_each(|height| *height -= origin.alt);
        Ok(frame)
    }
}

/// Drops the columns in which an entity has no value, and lifts out its side and type.
fn tidy(mut track: Track) -> Track {
    let Track { heights, headings, speeds, aims, damages, .. } = &mut track;
    for numbers in [heights, headings, speeds, aims, damages] {
        if numbers.iter().all(|number| number.is_nan()) {
            *numbers = Vec::new();
        }
    }
    if track.stances.iter().all(Option::is_none) {
        track.stances = Vec::new();
    }
    track.columns.retain(|column| match &column.values {
        Values::Numbers(numbers) => numbers.iter().any(|number| !number.is_nan()),
        Values::Text(texts) => {
            let mut given = texts.iter().filter(|text| !text.is_empty());
            let Some(first) = given.next() else { return false };
            match column.name.as_str() {
                "side" => track.side = Some(first.to_string()),
                "type" => track.entity_type = Some(first.to_string()),
                _ => return true,
            }
            given.any(|text| text != first)
        }
    });
    track
}

/// Orders names as people do, with `car2` before `car10`.
pub(crate) fn natural_order(a: &str, b: &str) -> Ordering {
    fn pieces(name: &str) -> impl Iterator<Item = (usize, &[u8])> {
        (name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()))
            .map(|piece| (if piece[0].is_ascii_digit() { piece.len() } else { usize::MAX }, piece))
    }
    pieces(a).cmp(pieces(b))
}

/// The frame in which a position has this latitude and longitude.
pub(crate) fn frame_through(position: Vec2, lat: f64, lon: f64) -> Option<LocalFrame> {
    if !Geodetic::new(lat, lon, 0.0).is_valid() || position.length() > 100_000.0 {
        return None;
    }
    let mut frame = LocalFrame::at(lat, lon);
    for _ in 0..8 {
        let origin = frame.unproject(frame.project(lat, lon) - position);
        let rounded = |degrees: f64| (degrees * 1e9).round() / 1e9;
        frame = LocalFrame::at(rounded(origin.lat), rounded(origin.lon));
    }
    (frame.project(lat, lon).distance(position) < 0.01).then_some(frame)
}
