//! A run's events as rows for people to read.

use std::collections::BTreeMap;

use drillmaster_report::{Moment, number};
use drillmaster_world::Event;
use serde_json::Value;

use super::plans::{Told, tell};

/// Situations that come many times a minute in a fight.
const FREQUENT: [&str; 5] = ["fired", "fired on", "shelled", "burst", "enemy seen"];
/// Situations that do not change the course of a run.
const MINOR: [&str; 4] = ["hit", "noticed", "passed", "caught"];
/// Seconds of quiet after which a frequent situation gets a new row.
const LULL: f64 = 10.0;
/// Details that are the reason for an event, and those that are shown elsewhere or say too little.
const REASONS: [&str; 2] = ["because", "cause"];
const UNSAID: [&str; 7] = ["action", "behavior", "at", "radius", "times", "result", "ends"];

/// The rows, in order of time. An action's end shows only if it failed, and a spell of fire is one row.
pub(crate) fn moments(events: &[Event]) -> Vec<Moment> {
    let mut moments: Vec<(Moment, u32)> = Vec::new();
    // For each entity and frequent situation: its row, and when it last happened.
    let mut spells: BTreeMap<(&str, &str), (usize, f64)> = BTreeMap::new();
    for event in events {
        if let Some(Told { what, why, is_key }) = tell(event) {
            moments.push((
                Moment { time: event.time, who: event.entity.clone(), what, why, is_key },
                1,
            ));
            continue;
        }
        let is_frequent = event.event == "situation" && FREQUENT.contains(&&*event.name);
        if is_frequent {
            let spell =
                spells.entry((&event.entity, &event.name)).or_insert((0, f64::NEG_INFINITY));
            if event.time - std::mem::replace(&mut spell.1, event.time) <= LULL {
                moments[spell.0].1 += 1;
                continue;
            }
            spell.0 = moments.len();
        }
        let what = match &*event.event {
            "start" if text(event, "kind") == Some("state") => {
                let verb =
                    if event.details.contains_key("resumed") { "went on with" } else { "entered" };
                format!("{verb} {} of {}", event.name, text(event, "behavior").unwrap_or_default())
            }
            "start" if text(event, "kind") == Some("network") => continue,
            "start" => text(event, "action").unwrap_or(&event.name).to_owned(),
            "end" if text(event, "result") == Some("failure") => format!("{} failed", event.name),
            "end" | "halt" => continue,
            "report" => format!("reported “{}”{}", event.name, circumstances(event)),
            _ if event.details.contains_key("ends") => format!("the run ended: {}", event.name),
            _ => format!("{}{}", event.name, circumstances(event)),
        };
        let is_action = matches!(&*event.event, "start" | "end");
        let moment = Moment {
            time: event.time,
            who: event.entity.clone(),
            what,
            why: REASONS.iter().find_map(|key| text(event, key)).unwrap_or_default().to_owned(),
            is_key: !(is_action || is_frequent || MINOR.contains(&&*event.name)),
        };
        moments.push((moment, 1));
    }
    let counted = |(moment, times): (Moment, u32)| match times {
        1 => moment,
        _ => Moment { what: format!("{}, the first of {times}", moment.what), ..moment },
    };
    moments.into_iter().map(counted).collect()
}

pub(crate) fn text<'a>(event: &'a Event, key: &str) -> Option<&'a str> {
    event.details.get(key)?.as_str()
}

/// The other details, as words to follow the event's name.
fn circumstances(event: &Event) -> String {
    let phrase = |(key, value): (&String, &Value)| {
        let value = match value {
            Value::String(text) => text.clone(),
            Value::Number(value) => number(value.as_f64()?),
            _ => return None,
        };
        Some(match &**key {
            key if REASONS.contains(&key) || UNSAID.contains(&key) || value.is_empty() => {
                return None;
            }
            "value" if value == "0" => return None,
            "by" | "to" | "from" | "about" => format!(" {key} {value}"),
            "target" if event.name == "fired" => format!(" at {value}"),
            "audience" if value == "upward" => " upward".to_owned(),
            "audience" => format!(" to {value}"),
            "weapon" | "feature" => format!(" ({value})"),
            "target" | "kind" | "object" | "unit" | "mode" => format!(": {value}"),
            _ => format!(", {key} {value}"),
        })
    };
    event.details.iter().filter_map(phrase).collect()
}
