//! A run's events, as rows to read, marks on the time line and shots on the map.

use drillmaster_report::Moment;
use drillmaster_world::{Event, SAME_TIME, Vec2};
use serde::Deserialize;
use serde_json::{Value, json};

use super::view::Figure;
use crate::scenario::timeline::{moments, text};

/// The events that the rows of one frame are made from.
const LATEST: usize = 150;
const MOST_MARKS: usize = 200;
const MOST_SHOTS: usize = 300;

/// Which rows the page shows.
#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub(super) enum Scope {
    Nothing,
    /// Those that change the course of the run.
    #[default]
    Key,
    Selected,
    All,
}

#[derive(Default)]
pub(super) struct Log {
    /// In the order in which they became known.
    events: Vec<Event>,
    /// The indices of the key events.
    keys: Vec<usize>,
}

impl Log {
    pub(super) fn events(&self) -> &[Event] {
        &self.events
    }

    pub(super) fn extend(&mut self, events: Vec<Event>) {
        for event in events {
            let is_action =
                event.details.contains_key("action") || event.details.contains_key("times");
            if !is_action && moments(std::slice::from_ref(&event)).iter().any(|it| it.is_key) {
                self.keys.push(self.events.len());
            }
            self.events.push(event);
        }
    }

    pub(super) fn truncate(&mut self, count: usize) {
        self.events.truncate(count);
        self.keys.retain(|&index| index < count);
    }

    fn first(&self, count: usize) -> &[Event] {
        &self.events[..count.min(self.events.len())]
    }

    /// The latest among the first `count` events, newest first.
    pub(super) fn rows(&self, count: usize, scope: Scope, selected: Option<&str>) -> Value {
        let all = self.first(count).iter().rev();
        let is_about = |event: &&Event| {
            let is_for_unit = event.event != "situation" || event.details.contains_key("task");
            selected == Some(&event.entity) || is_for_unit && selected == text(event, "by")
        };
        let mut events: Vec<Event> = match scope {
            Scope::Nothing => Vec::new(),
            Scope::Key => {
                let keys = self.keys[..self.keys.partition_point(|&it| it < count)].iter().rev();
                keys.take(LATEST).map(|&index| self.events[index].clone()).collect()
            }
            Scope::Selected if selected.is_none() => Vec::new(),
            Scope::Selected => all.filter(is_about).take(LATEST).cloned().collect(),
            Scope::All => all.take(LATEST).cloned().collect(),
        };
        events.reverse();
        events.sort_by(|a, b| a.time.total_cmp(&b.time));
        let row = |Moment { time, who, what, why, is_key }| json!({ "time": time, "who": who, "what": what, "why": why, "isKey": is_key });
        moments(&events).into_iter().rev().map(row).collect()
    }

    /// The times of key events, thinned out.
    pub(super) fn marks(&self) -> Vec<f64> {
        let keys = self.keys.iter().step_by(self.keys.len().div_ceil(MOST_MARKS).max(1));
        let mut times: Vec<f64> = keys.map(|&index| self.events[index].time).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        times
    }

    /// The rounds that were fired or burst after a time, among the first `count` events.
    pub(super) fn shots(&self, count: usize, since: f64, figures: &[Figure]) -> Value {
        let place = |name: &str| figures.iter().find(|it| it.name == name).map(Figure::position);
        let point = |at: &Value| Some(Vec2::new(at[0].as_f64()?, at[1].as_f64()?));
        let shot = |event: &Event| {
            let stated = event.details.get("at").and_then(point);
            let to = stated.or_else(|| place(text(event, "target")?))?;
            Some(match &*event.name {
                "fired" => json!({ "from": place(&event.entity)?, "to": to }),
                _ => json!({ "to": to, "radius": event.details.get("radius") }),
            })
        };
        // The end of an action is known a tick after its time.
        let recent = (self.first(count).iter().rev().filter(|it| it.event == "situation"))
            .take_while(|it| it.time > since + SAME_TIME);
        let rounds = recent.filter(|it| matches!(&*it.name, "fired" | "burst"));
        rounds.take(MOST_SHOTS).filter_map(shot).collect()
    }
}
