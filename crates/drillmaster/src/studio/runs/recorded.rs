//! A run of which only the tracks and the log are left.

use std::sync::Arc;

use drillmaster_behavior::Inspection;
use drillmaster_behavior::ast::TaskKind;
use drillmaster_behavior::inspect::Line;
use drillmaster_studio::{Folder, Refusal};
use drillmaster_world::{Event, Recording, SAME_TIME, Track, Vec2};
use serde_json::Value;

use super::log::Log;
use super::not_here;
use super::sources::Sources;
use super::view::{Figure, Source, Standing, Subject};
use crate::scenario::timeline::text;
use crate::studio::scene::{rounded, scene};

const TRAIL_POINTS: usize = 1500;

#[derive(Clone)]
pub(super) struct Recorded {
    recording: Arc<Recording>,
    log: Arc<Log>,
    /// Null without a scenario.
    scene: Value,
    scenario: Option<String>,
    pub(super) remark: String,
    time: f64,
    span: (f64, f64),
    step: f64,
}

impl Recorded {
    pub(super) fn new(mut recording: Recording, sources: Option<&Sources>) -> Self {
        let (mut log, span) = (Log::default(), recording.span().unwrap_or_default());
        log.extend(std::mem::take(&mut recording.events));
        let intervals = recording.tracks.iter().map(Track::usual_interval).filter(|&it| it > 0.0);
        Self {
            step: intervals.reduce(f64::min).unwrap_or(1.0).clamp(0.02, 60.0),
            recording: recording.into(),
            log: log.into(),
            scene: sources.map_or(Value::Null, |it| scene(&it.written.0)),
            scenario: sources.map(|it| it.path.clone()),
            remark: String::new(),
            time: span.0,
            span,
        }
    }

    fn rows_so_far(&self, track: &Track) -> usize {
        track.times.partition_point(|&it| it <= self.time + SAME_TIME)
    }
}

impl Source for Recorded {
    fn scene(&self) -> Value {
        self.scene.clone()
    }

    fn clock(&self) -> (f64, f64) {
        (self.time, self.step)
    }

    fn standing(&self) -> Standing {
        Standing {
            kind: "recorded",
            time: self.time,
            start: self.span.0,
            reached: self.span.1,
            end: self.span.1,
            step: self.step,
            scenario: self.scenario.clone(),
            is_review: true,
            remark: Some(self.remark.clone()),
            ..Standing::default()
        }
    }

    fn figures(&self) -> Vec<Figure> {
        let figure = |track: &Track| {
            let is_gone = self.time > track.times.last()? + SAME_TIME && track.times.len() > 1;
            let row = self.rows_so_far(track).checked_sub(1).filter(|_| !is_gone)?;
            let known = |column: &[f64]| column.get(row).copied().filter(|it| it.is_finite());
            let position = track.position_at(self.time);
            Some(Figure {
                name: track.name.clone(),
                x: rounded(position.x),
                y: rounded(position.y),
                heading: track.heading_at(self.time).map(|it| it.heading().round()),
                speed: known(&track.speeds).map(rounded),
                aim: known(&track.aims).map(f64::round),
                side: track.side.clone(),
                entity_type: track.entity_type.clone(),
                stance: track.stances.get(row).copied().flatten(),
                damage: known(&track.damages),
                leads: None,
            })
        };
        self.recording.tracks.iter().filter_map(figure).collect()
    }

    fn log(&self) -> (&Log, usize) {
        (&self.log, self.log.events().partition_point(|it| it.time <= self.time + SAME_TIME))
    }

    fn trail(&self, name: &str, seconds: f64) -> Vec<[f32; 2]> {
        let Some(track) = self.recording.track(name) else { return Vec::new() };
        let first = track.times.partition_point(|&it| it < self.time - seconds);
        let points = &track.positions[first..self.rows_so_far(track).max(first)];
        let kept = points.iter().step_by(points.len().div_ceil(TRAIL_POINTS).max(1));
        kept.map(|&Vec2 { x, y }| [x as f32, y as f32]).collect()
    }

    fn subject(&self, name: &str) -> Option<Subject> {
        self.recording.track(name)?;
        let is_own = |it: &&Event| {
            it.entity == name
                || it.event != "report"
                    && text(it, "by") == Some(name)
                    && text(it, "kind").or(text(it, "task")).is_some()
        };
        let inspection = told_by(self.log.events()[..self.log().1].iter().filter(is_own));
        let inspection = Some(inspection).filter(|it| *it != Inspection::default());
        Some(Subject { name: name.to_owned(), inspection, ..Subject::default() })
    }

    fn advance(&mut self) -> bool {
        self.seek(self.time + self.step);
        self.time < self.span.1
    }

    fn seek(&mut self, time: f64) {
        let on_a_step = self.span.0 + ((time - self.span.0) / self.step + 1e-3).floor() * self.step;
        self.time = if time >= self.span.1 { self.span.1 } else { on_a_step.max(self.span.0) };
    }

    fn call(&mut self, method: &str, _: Value, _: &Folder) -> Result<Value, Refusal> {
        match method {
            "edit" => Ok(Value::Null),
            _ => Err(not_here(self, method)),
        }
    }
}

/// What one entity's events say that it is doing after the last of them.
fn told_by<'a>(events: impl Iterator<Item = &'a Event>) -> Inspection {
    let (mut open, mut last_action, mut to_come) = (Vec::<(&Event, bool)>::new(), None, Vec::new());
    for event in events {
        let is_same = |it: &(&Event, bool)| {
            it.0.name == event.name && text(it.0, "kind") == text(event, "kind")
        };
        match (&*event.event, open.iter().rposition(is_same)) {
            ("start", Some(place)) if open[place].1 => open[place].1 = false,
            ("start", _) => {
                open.push((event, false));
                to_come.retain(|&step| step != event.name);
                last_action = Some(event).filter(|it| text(it, "action").is_some()).or(last_action);
            }
            ("halt", Some(place)) if event.details.contains_key("suspended") => {
                open[place].1 = true
            }
            ("end" | "halt", Some(place)) => _ = open.remove(place),
            _ => {
                if let Some(Value::Array(steps)) = event.details.get("steps") {
                    to_come = steps.iter().filter_map(Value::as_str).collect();
                }
            }
        }
    }
    let line = |depth, kind: &str, said: &str, note: &str| Line {
        depth,
        kind: kind.to_owned(),
        text: said.to_owned(),
        note: note.to_owned(),
        ..Line::default()
    };
    open.sort_by_key(|it| text(it.0, "kind").is_none());
    let stack = open.iter().enumerate().map(|(depth, &(event, is_suspended))| {
        let (kind, said) = (text(event, "kind").unwrap_or("action"), text(event, "action"));
        line(depth, kind, said.unwrap_or(&event.name), if is_suspended { "suspended" } else { "" })
    });
    let stack: Vec<Line> = stack.collect();
    let tasks = stack.iter().filter(|it| TaskKind::named(&it.kind).is_some()).enumerate();
    let mut plan: Vec<Line> = tasks
        .map(|(depth, it)| {
            line(depth, &it.kind, &it.text, if it.note.is_empty() { "running" } else { &it.note })
        })
        .collect();
    if let Some(depth) = plan.len().checked_sub(1) {
        plan.extend(to_come.iter().map(|step| line(depth.max(1), "task", step, "planned")));
    }
    let reasons = last_action.and_then(|action| {
        Some(Line { time: Some(action.time), ..line(0, "reason", text(action, "because")?, "") })
    });
    Inspection { stack, plan, reasons: reasons.into_iter().collect(), ..Inspection::default() }
}
