//! What `inspect` says of a recording.

use std::collections::BTreeMap;
use std::fmt;

use crate::Suggestion;
use drillmaster_world::{Coordinates, Geodetic, Marking, Recording, Track};
use serde::Serialize;

use super::{brief, printable, table};

/// A step between samples is a hole if it is this many times the median step.
const HOLE_FACTOR: f64 = 1.75;

#[derive(Serialize)]
pub(super) struct Summary<'a> {
    start: f64,
    end: f64,
    duration: f64,
    coordinates: Coordinates,
    origin: Option<Geodetic>,
    metadata: serde_json::Map<String, serde_json::Value>,
    entities: Vec<Entity<'a>>,
    pairs: Vec<Pair<'a>>,
    suggestions: Vec<Suggestion>,
    events: usize,
    event_counts: BTreeMap<String, usize>,
}

#[derive(Serialize)]
struct Pair<'a> {
    subject: &'a str,
    target: &'a str,
}

/// In seconds and meters. Speeds come from positions, whatever a speed column says.
#[derive(Serialize)]
struct Entity<'a> {
    name: &'a str,
    samples: usize,
    start: f64,
    end: f64,
    rate: Option<f64>,
    holes: usize,
    longest_hole: Option<f64>,
    distance: f64,
    mean_speed: Option<f64>,
    max_speed: Option<f64>,
    side: Option<&'a str>,
    #[serde(rename = "type")]
    entity_type: Option<&'a str>,
    columns: Vec<&'a str>,
    marking: Marking<'a>,
}

impl<'a> Summary<'a> {
    pub(super) fn of(recording: &'a Recording, suggestions: Vec<Suggestion>) -> Self {
        let (start, end) = recording.span().unwrap_or_default();
        let mut event_counts = BTreeMap::new();
        for event in &recording.events {
            *event_counts.entry(format!("{} {}", event.event, event.name)).or_default() += 1;
        }
        Self {
            start,
            end,
            duration: end - start,
            coordinates: recording.coordinates,
            origin: recording.frame.map(|frame| frame.origin()),
            metadata: (recording.metadata.iter())
                .map(|(key, value)| (key.clone(), value.as_str().into()))
                .collect(),
            entities: recording.tracks.iter().map(Entity::of).collect(),
            pairs: (recording.marked_pairs().into_iter())
                .map(|(subject, target)| Pair { subject: &subject.name, target: &target.name })
                .collect(),
            suggestions,
            events: recording.events.len(),
            event_counts,
        }
    }
}

impl<'a> Entity<'a> {
    fn of(track: &'a Track) -> Self {
        let (start, end) = (track.times[0], track.times[track.times.len() - 1]);
        let lengths = || track.positions.windows(2).map(|pair| pair[0].distance(pair[1]));
        let mut steps: Vec<f64> = track.times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let max_speed = lengths().zip(&steps).map(|(length, step)| length / step).reduce(f64::max);
        steps.sort_by(f64::total_cmp);
        let usual = steps.get(steps.len().saturating_sub(1) / 2).copied();
        let holes =
            &steps[steps.partition_point(|&step| step <= HOLE_FACTOR * usual.unwrap_or(0.0))..];
        let distance = lengths().sum::<f64>() + 0.0;
        let optional = [
            ("z", track.heights.len()),
            ("heading", track.headings.len()),
            ("speed", track.speeds.len()),
            ("stance", track.stances.len()),
            ("aim", track.aims.len()),
            ("damage", track.damages.len()),
        ];
        Self {
            name: &track.name,
            samples: track.times.len(),
            start,
            end,
            rate: usual.map(|step| 1.0 / step),
            holes: holes.len(),
            longest_hole: holes.last().copied(),
            distance,
            mean_speed: (end > start).then(|| distance / (end - start)),
            max_speed,
            side: track.side.as_deref(),
            entity_type: track.entity_type.as_deref(),
            columns: (optional.into_iter().filter(|(_, length)| *length > 0).map(|(name, _)| name))
                .chain(track.columns.iter().map(|column| column.name.as_str()))
                .collect(),
            marking: track.marking(),
        }
    }

    fn row(&self) -> [String; 12] {
        let optional = |number: Option<f64>| number.map(brief).unwrap_or_default();
        [
            self.name.to_owned(),
            self.samples.to_string(),
            brief(self.start),
            brief(self.end),
            optional(self.rate),
            match self.longest_hole {
                Some(longest) => format!("{}, up to {} s", self.holes, brief(longest)),
                None => "0".to_owned(),
            },
            format!("{:.1}", self.distance),
            optional(self.mean_speed),
            optional(self.max_speed),
            self.side.unwrap_or_default().to_owned(),
            self.entity_type.unwrap_or_default().to_owned(),
            self.columns.join(", "),
        ]
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [start, end, duration] = [self.start, self.end, self.duration].map(brief);
        writeln!(out, "Time: {start} to {end} s ({duration} s)")?;
        write!(out, "Coordinates: {}", coordinates(self.coordinates))?;
        if let Some(Geodetic { lat, lon, .. }) = self.origin {
            write!(out, ", origin at {lat:.6}, {lon:.6}")?;
        }
        writeln!(out, "\nEntities: {}", self.entities.len())?;
        for (key, value) in &self.metadata {
            let value = value.as_str().unwrap_or_default();
            writeln!(out, "# {}: {}", printable(key), printable(value))?;
        }
        let header = [
            "entity", "samples", "from s", "to s", "Hz", "holes", "path m", "mean m/s", "max m/s",
            "side", "type", "columns",
        ];
        write!(out, "\n{}", table(header, self.entities.iter().map(Entity::row)))?;
        if !self.pairs.is_empty() {
            let row = |pair: &Pair| {
                let controlled = if Marking::parse(pair.subject).controlled { "yes" } else { "no" };
                [pair.subject, pair.target, controlled].map(str::to_owned)
            };
            let pairs = table(["subject", "target", "controlled"], self.pairs.iter().map(row));
            write!(out, "\nPairs, from markings:\n{pairs}")?;
        }
        if self.events > 0 {
            let rows =
                self.event_counts.iter().map(|(kind, count)| [kind.clone(), count.to_string()]);
            write!(out, "\nEvents: {}\n{}", self.events, table(["event", "count"], rows))?;
        }
        if !self.suggestions.is_empty() {
            writeln!(out, "\nSuggestions, from the tracks alone:")?;
        } else if self.entities.len() > 1 {
            writeln!(out, "\nNo suggestions: nobody clearly keeps behind or beside another.")?;
        }
        self.suggestions.iter().try_for_each(|suggestion| writeln!(out, "\n{suggestion}"))
    }
}

pub(super) fn coordinates(coordinates: Coordinates) -> &'static str {
    match coordinates {
        Coordinates::Meters => "x and y in meters",
        Coordinates::Geographic => "latitude and longitude",
    }
}
