//! Reads Tacview's ACMI 2 text, in which a line gives only what has changed.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use drillmaster_world::{Column, Coordinates, Event, Recording, Track, Values, Vec2};

use super::acmi_write::{EVENT_COMMENT, FILE_TYPE, NO_DATE};
use super::csv_read::stance_named;
use super::events;
use super::samples::Samples;
use crate::error::{Result, quoted};
use crate::source::{Source, largest_expansion};
use crate::table::clock::Moment;
use crate::table::text::shared;

const MOST_PROPERTIES: usize = 256;
/// Type tags of things that are drawn but are no entities: marks, flares, bullets.
const SCENERY: [&str; 3] = ["Navaid", "Misc", "Projectile"];

pub(crate) fn recognizes(text: &str) -> bool {
    text.get(..FILE_TYPE.len()).is_some_and(|start| start.eq_ignore_ascii_case(FILE_TYPE))
}

/// A line, with those that continue it.
struct Entry<'a> {
    time: f64,
    line: usize,
    text: &'a str,
}

/// Longitude and latitude from the reference point, altitude and yaw; NaN until stated.
type Pose = [f64; 4];

#[derive(Default)]
struct Object<'a> {
    id: u64,
    /// With their times and lines.
    poses: Vec<(f64, usize, Pose)>,
    /// Each property's values, with the times from which they hold.
    properties: BTreeMap<&'a str, Vec<(f64, Cow<'a, str>)>>,
}

#[derive(Default)]
struct Reader<'a> {
    objects: Vec<Object<'a>>,
    /// Indices in `objects`. An id may be used again after its object is removed.
    present: BTreeMap<u64, usize>,
    reference: Vec2,
    metadata: Vec<(String, String)>,
    /// With the objects that they concern.
    events: Vec<(Event, Vec<usize>)>,
    /// An event of ours in full, which stands for the message that follows it.
    announced: Option<Event>,
}

pub(crate) fn read(source: &Source) -> Result<Recording> {
    let mut reader = Reader::default();
    for entry in entries(source)? {
        reader.take(source, &entry)?;
    }
    check_expansion(source, &reader.objects)?;
    let names = names(&reader.objects);
    let mut samples = Samples::default();
    let mut by_name = BTreeMap::new();
    let mut scenery = 0;
    for (object, name) in reader.objects.iter().zip(&names) {
        if object.is_scenery() {
            scenery += 1;
            continue;
        }
        by_name.insert(name.as_str(), object);
        for &(time, line, [lon, lat, alt, yaw]) in &object.poses {
            samples.push(name, time, reader.reference + Vec2::new(lon, lat), line);
            samples.all.heights.push(alt);
            samples.all.headings.push(yaw);
        }
    }
    if scenery > 0 {
        source.warn(format!(
            "left out objects that are only marks, decoys or projectiles: {scenery}"
        ));
    }
    let mut recording = samples.finish(source, Coordinates::Geographic, None, None)?;
    for track in &mut recording.tracks {
        by_name[track.name.as_str()].describe(track);
    }
    let named = |(mut event, objects): (Event, Vec<usize>)| {
        let mut objects = objects.into_iter().map(|index| names[index].clone());
        event.entity = objects.next().unwrap_or(event.entity);
        event.details.extend(objects.next().map(|other| ("other".to_owned(), other.into())));
        event
    };
    let events = reader.events.into_iter().map(named).collect();
    Ok(Recording { metadata: reader.metadata, events, ..recording })
}

/// A property is stated once and holds for every later row, so a small file can be a vast table.
fn check_expansion(source: &Source, objects: &[Object]) -> Result<()> {
    let entities = || objects.iter().filter(|it| !it.is_scenery());
    let columns = entities().flat_map(|it| it.properties.keys()).collect::<BTreeSet<_>>().len();
    let longest = |changes: &Vec<(f64, Cow<str>)>| changes.iter().map(|it| it.1.len()).max();
    let bytes = |object: &Object| {
        let row = columns + object.properties.values().filter_map(longest).sum::<usize>();
        row as u64 * object.poses.len() as u64
    };
    let limit = largest_expansion(source.text.len());
    if entities().map(bytes).sum::<u64>() > limit {
        return Err(source.error(format!(
            "with their properties in every row, its objects would take more than {} MiB; \
             remove long or needless properties",
            limit >> 20
        )));
    }
    Ok(())
}

/// The lines after the header, in order of time, which frames need not be in.
fn entries(source: &Source) -> Result<Vec<Entry<'_>>> {
    let (mut entries, mut time, mut line) = (Vec::new(), 0.0, 1);
    for whole in split_unescaped(&source.text, '\n') {
        let text = whole.trim();
        if let Some(seconds) = text.strip_prefix('#') {
            time = source.number(seconds, "the time", line)?;
        } else if let Some(version) = text.strip_prefix("FileVersion=") {
            if !version.starts_with("2.") {
                let message = format!("it is ACMI {}; save it as 2.2 in Tacview", quoted(version));
                return Err(source.error(message).at(line));
            }
        } else if !text.is_empty() && !recognizes(text) {
            entries.push(Entry { time, line, text });
        }
        line += 1 + whole.matches('\n').count();
    }
    entries.sort_by(|a, b| a.time.total_cmp(&b.time));
    Ok(entries)
}

fn split_unescaped(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut previous = ' ';
    text.split(move |character| {
        std::mem::replace(&mut previous, character) != '\\' && character == separator
    })
}

fn unescaped(value: &str) -> Cow<'_, str> {
    match value.contains('\\') {
        true => value.trim().replace("\\,", ",").replace("\\\n", "\n").into(),
        false => value.trim().into(),
    }
}

impl<'a> Reader<'a> {
    fn take(&mut self, source: &Source, entry: &Entry<'a>) -> Result<()> {
        let &Entry { time, line, text } = entry;
        let refuse = |message: String| source.error(message).at(line);
        if text.starts_with("//") {
            let json = text.strip_prefix(EVENT_COMMENT);
            self.announced =
                json.and_then(|it| serde_json::from_str(it).and_then(events::event).ok());
            return Ok(());
        }
        let mut parts = split_unescaped(text, ',');
        let first = parts.next().unwrap_or_default().trim();
        let id = u64::from_str_radix(first.trim_start_matches('-'), 16).map_err(|_| {
            refuse(format!("{} is not an object's hexadecimal id; correct the line", quoted(first)))
        })?;
        if first.starts_with('-') {
            self.present.remove(&id);
            return Ok(());
        }
        for part in parts.filter(|part| !part.trim().is_empty()) {
            let (key, value) = (part.split_once('=')).ok_or_else(|| {
                refuse(format!("{} is not NAME=VALUE; write a comma in text as \\,", quoted(part)))
            })?;
            let (key, value) = (key.trim(), unescaped(value));
            if id == 0 {
                self.take_global(source, entry, key, &value)?;
                continue;
            }
            let index = *self.present.entry(id).or_insert_with(|| {
                self.objects.push(Object { id, ..Object::default() });
                self.objects.len() - 1
            });
            let object = &mut self.objects[index];
            match key {
                "T" => object.take_pose(source, entry, &value)?,
                _ => object.properties.entry(key).or_default().push((time, value)),
            }
            if object.properties.len() > MOST_PROPERTIES {
                return Err(refuse(format!(
                    "an object may have {MOST_PROPERTIES} properties at most"
                )));
            }
        }
        Ok(())
    }

    fn take_global(
        &mut self,
        source: &Source,
        entry: &Entry,
        key: &str,
        value: &str,
    ) -> Result<()> {
        match key {
            "ReferenceLongitude" => self.reference.x = source.number(value, key, entry.line)?,
            "ReferenceLatitude" => self.reference.y = source.number(value, key, entry.line)?,
            "ReferenceTime" if value == NO_DATE => {}
            "ReferenceTime" => {
                let message = format!("{} is not a time like 2024-05-31T14:05:09Z", quoted(value));
                let start =
                    Moment::parse(value).ok_or_else(|| source.error(message).at(entry.line))?;
                self.metadata.push(start.note());
            }
            "Event" => {
                let ours = self.announced.take().map(|event| (event, Vec::new()));
                self.events.push(ours.unwrap_or_else(|| self.event(entry.time, value)));
            }
            // A signature of the file's bytes, which no copy shares.
            "AuthenticationKey" => {}
            _ => self.metadata.push((key.to_owned(), value.to_owned())),
        }
        Ok(())
    }

    /// Reads `Kind|ids...|text`.
    fn event(&self, time: f64, value: &str) -> (Event, Vec<usize>) {
        let (kind, mut text) = value.split_once('|').unwrap_or((value, ""));
        let mut objects = Vec::new();
        while let Some((id, rest)) = text.split_once('|')
            && let Some(&index) =
                u64::from_str_radix(id, 16).ok().and_then(|id| self.present.get(&id))
        {
            objects.push(index);
            text = rest;
        }
        let is_report = ["Message", "Bookmark", "Debug"].contains(&kind);
        let event = Event {
            time,
            event: if is_report { "report" } else { "situation" }.to_owned(),
            name: kind.to_owned(),
            details: (!text.is_empty())
                .then(|| ("text".to_owned(), text.into()))
                .into_iter()
                .collect(),
            ..Event::default()
        };
        (event, objects)
    }
}

impl Object<'_> {
    /// Reads `lon|lat|alt`, then `roll|pitch|yaw`, the simulator's own `u|v`, or both and a heading.
    fn take_pose(&mut self, source: &Source, entry: &Entry, value: &str) -> Result<()> {
        let count = value.split('|').count();
        if ![3, 5, 6, 9].contains(&count) {
            let message = format!("T has {count} values, not 3, 5, 6 or 9; is the line cut short?");
            return Err(source.error(message).at(entry.line));
        }
        let mut pose = self.poses.last().map_or([0.0, 0.0, f64::NAN, f64::NAN], |last| last.2);
        let stated = value.split('|').enumerate().filter(|(at, _)| matches!(at, 0..=2 | 5));
        for (slot, (_, text)) in pose.iter_mut().zip(stated) {
            if !text.trim().is_empty() {
                *slot = source.number(text, "a value of T", entry.line)?;
            }
        }
        self.poses.pop_if(|last| last.0 == entry.time);
        self.poses.push((entry.time, entry.line, pose));
        Ok(())
    }

    fn first(&self, key: &str) -> Option<&str> {
        self.properties.get(key)?.iter().map(|(_, value)| &**value).find(|value| !value.is_empty())
    }

    fn is_scenery(&self) -> bool {
        self.first("Type").is_some_and(|tags| tags.split('+').any(|tag| SCENERY.contains(&tag)))
    }

    /// Gives a track the properties that hold at each of its samples.
    fn describe(&self, track: &mut Track) {
        let either = |key, other| self.first(key).or(self.first(other)).map(str::to_owned);
        track.side = either("Coalition", "Color");
        track.entity_type = either("EntityType", "Type");
        for (&key, changes) in &self.properties {
            let texts = track.times.iter().map(|&time| {
                let known = changes.partition_point(|(from, _)| *from <= time);
                known.checked_sub(1).map_or("", |latest| &changes[latest].1)
            });
            let number = |text: &str| match text {
                "" => Some(f64::NAN),
                _ => text.parse().ok().filter(|number: &f64| number.is_finite()),
            };
            let values = match (key, texts.clone().map(number).collect::<Option<Vec<f64>>>()) {
                ("Coalition" | "Color" | "EntityType" | "Type" | "CallSign", _) => continue,
                ("Name" | "Pilot", _) if self.first(key) == Some(&track.name) => continue,
                ("Stance", _) => {
                    track.stances = texts.map(stance_named).collect();
                    continue;
                }
                (_, Some(numbers)) => Values::Numbers(numbers),
                (_, None) => Values::Text(shared(texts)),
            };
            match (key, values) {
                ("Speed", Values::Numbers(speeds)) => track.speeds = speeds,
                ("Aim", Values::Numbers(aims)) => track.aims = aims,
                ("Health", Values::Numbers(healths)) => {
                    track.damages = healths.into_iter().map(complement).collect();
                }
                (_, values) => track.columns.push(Column { name: key.to_owned(), values }),
            }
        }
    }
}

/// Health from damage or damage from health, without the noise of 1 - 0.9.
pub(super) fn complement(share: f64) -> f64 {
    ((1.0 - share) * 1e12).round() / 1e12
}

/// Each object's call sign, pilot or model, with its id added where that is not unique.
fn names(objects: &[Object]) -> Vec<String> {
    let label = |object: &Object| {
        let stated = ["CallSign", "Pilot", "Name"].into_iter().find_map(|key| object.first(key));
        stated.map_or_else(|| format!("{:x}", object.id), str::to_owned)
    };
    let mut names: Vec<String> = objects.iter().map(label).collect();
    for round in 0.. {
        let mut counts = BTreeMap::<String, usize>::new();
        names.iter().for_each(|name| *counts.entry(name.clone()).or_default() += 1);
        if counts.len() == names.len() {
            break;
        }
        for (index, name) in names.iter_mut().enumerate().filter(|(_, name)| counts[*name] > 1) {
            *name += &match round {
                0 => format!("_{:x}", objects[index].id),
                _ => format!("_{}", index + 1),
            };
        }
    }
    names
}
