//! A recording as the messages of an exercise.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use drillmaster_world::{Event, LocalFrame, Recording, Track, Values, Vec2};

use super::sampler::EXERCISE;
use super::{
    Detonation, ENUMERATION_COLUMN, EntityReport, Enumeration, Fire, IDENTIFIER_COLUMN, Identifier,
    Impact, Mapping, Message, Pose, Spatial, Stamped, fitted_marking,
};

/// A report for every row of a recording, and its fire, in order of time.
pub fn messages(recording: &Recording, frame: &LocalFrame) -> Vec<Stamped> {
    let mut mapping = Mapping::default();
    mapping.add_sides(recording.tracks.iter().filter_map(|track| track.side.as_deref()));
    let ids = identifiers(&recording.tracks);
    let mut messages = Vec::new();
    for (track, &id) in recording.tracks.iter().zip(&ids) {
        reports(track, id, frame, &mapping, &mut messages);
    }
    let named = recording.tracks.iter().zip(ids).map(|(track, id)| (&*track.name, (id, track)));
    let cast = Cast { entities: named.collect(), frame, mapping };
    for moment in recording.events.chunk_by(|a, b| a.time == b.time) {
        let hits = moment.iter().filter(|event| event.name == "hit");
        let hits: BTreeSet<_> = hits.map(|it| (it.entity.as_str(), text(it, "by"))).collect();
        for event in moment {
            // A hit is also felt as fire, and one detonation tells both.
            if event.name == "hit" || !hits.contains(&(event.entity.as_str(), text(event, "by"))) {
                let message = cast.message(event, messages.len() as u16);
                messages.extend(message.map(|message| Stamped { time: event.time, message }));
            }
        }
    }
    messages.sort_by(|a, b| a.time.total_cmp(&b.time));
    messages
}

/// Each track keeps the identifier that it was recorded with, or is named by; others are numbered.
fn identifiers(tracks: &[Track]) -> Vec<Identifier> {
    let mut taken = BTreeSet::new();
    let own = |track: &Track| {
        let id = first_in(track, IDENTIFIER_COLUMN).or_else(|| track.name.parse().ok());
        id.filter(|&id: &Identifier| taken.insert(id))
    };
    let own: Vec<_> = tracks.iter().map(own).collect();
    let numbers = 1..=Identifier::LAST_ENTITY;
    let all = (1..).flat_map(|application| numbers.clone().map(move |it| (application, it)));
    let all = all.map(|(application, entity)| Identifier::new(1, application, entity));
    let mut free = all.filter(|id| !taken.contains(id));
    own.into_iter().filter_map(|id| id.or_else(|| free.next())).collect()
}

fn first_in<T: FromStr>(track: &Track, column: &str) -> Option<T> {
    match track.column(column)? {
        Values::Text(texts) => texts.first()?.parse().ok(),
        Values::Numbers(_) => None,
    }
}

fn reports(
    track: &Track,
    id: Identifier,
    frame: &LocalFrame,
    mapping: &Mapping,
    messages: &mut Vec<Stamped>,
) {
    let known = |column: &[f64], row: usize| column.get(row).copied().filter(|it| it.is_finite());
    let mapped = || mapping.enumeration(track.entity_type.as_deref()?);
    // Only life forms carry a stance.
    let guessed = || mapping.enumeration("soldier").filter(|_| !track.stances.is_empty());
    let enumeration: Option<Enumeration> =
        first_in(track, ENUMERATION_COLUMN).or_else(mapped).or_else(guessed);
    let mut report = EntityReport {
        id,
        marking: fitted_marking(&track.name).into(),
        enumeration: enumeration.unwrap_or_default(),
        force: mapping.force(track.side.as_deref()),
        ..EntityReport::default()
    };
    let (mut heading, mut height) = (0.0, 0.0);
    for (row, &time) in track.times.iter().enumerate() {
        // The velocity toward the next row makes dead reckoning draw the line between them.
        let next = (row + 1).min(track.times.len() - 1);
        let from = next.saturating_sub(1);
        let rate = if next == from { 0.0 } else { 1.0 / (track.times[next] - track.times[from]) };
        let velocity = (track.positions[next] - track.positions[from]) * rate;
        let climb = known(&track.heights, next).zip(known(&track.heights, from));
        let velocity_up = climb.map_or(0.0, |(to, from)| (to - from) * rate);
        let traveling = velocity.direction().map(Vec2::heading);
        heading = known(&track.headings, row).or(traveling).unwrap_or(heading);
        height = known(&track.heights, row).unwrap_or(height);
        let velocity = [velocity.x, velocity.y, velocity_up];
        report.spatial =
            Pose::in_frame(frame, track.positions[row], height, heading, velocity).into();
        report.stance = track.stances.get(row).copied().flatten();
        report.damage = known(&track.damages, row).unwrap_or(report.damage);
        report.aim = known(&track.aims, row);
        messages.push(Stamped { time, message: Message::Entity(report.clone()) });
    }
}

struct Cast<'a> {
    entities: BTreeMap<&'a str, (Identifier, &'a Track)>,
    frame: &'a LocalFrame,
    mapping: Mapping,
}

impl Cast<'_> {
    fn message(&self, event: &Event, serial: u16) -> Option<Message> {
        match (event.entity.as_str(), event.name.as_str()) {
            (EXERCISE, "started") => return Some(Message::Start),
            (EXERCISE, "stopped") => return Some(Message::Stop { is_final: false }),
            (EXERCISE, "ended") => return Some(Message::Stop { is_final: true }),
            _ if event.event != "situation" => return None,
            _ => {}
        }
        let &(id, track) = self.entities.get(event.entity.as_str())?;
        let other = |key| Some(self.entities.get(text(event, key)?)?.0);
        let row = track.times.partition_point(|&time| time <= event.time).saturating_sub(1);
        let height = track.heights.get(row).copied().filter(|it| it.is_finite()).unwrap_or(0.0);
        let pose = Pose::in_frame(self.frame, track.position_at(event.time), height, 0.0, [0.0; 3]);
        let position = Spatial::from(pose).position;
        let usual = if event.name == "shelled" { "mortar" } else { "rifle" };
        let munition = text(event, "weapon").and_then(|it| self.mapping.munition(it));
        let munition = munition.or(self.mapping.munition(usual))?;
        let number = Identifier { entity: serial.max(1), ..id };
        let impact = match event.name.as_str() {
            "fired" => {
                let (shooter, target) = (Some(id), other("target"));
                let fire = Fire { event: number, shooter, target, munition, ..Fire::default() };
                return Some(Message::Fire(Fire { position, ..fire }));
            }
            "hit" => Impact::Hit,
            "fired on" | "shelled" => Impact::Near,
            _ => return None,
        };
        let (event, shooter, target) = (number, other("by"), Some(id));
        Some(Message::Detonation(Detonation { event, shooter, target, munition, position, impact }))
    }
}

fn text<'a>(event: &'a Event, key: &str) -> Option<&'a str> {
    event.details.get(key)?.as_str()
}
