//! What a client is shown, each beside the rows that carry it.

use std::fmt::Display;

use super::rows::{Maybe, Row, Rows};
use super::{Inspection, Line, Score, Value};
use crate::{EntityId, Result};

/// Where an entity is, for the debugger's map.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Meters east.
    pub x: f64,
    /// Meters north.
    pub y: f64,
    /// Meters up.
    pub z: f64,
    /// Degrees clockwise from north.
    pub heading: f64,
}

/// A host between two ticks.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overview {
    /// The simulation seconds of the last tick.
    pub time: f64,
    /// How many ticks there have been.
    pub ticks: u64,
    /// Whether the host is told not to tick.
    pub is_paused: bool,
    /// The breakpoint that has paused it.
    pub stop: Option<Stop>,
    /// All that are loaded.
    pub behaviors: Vec<ListedBehavior>,
    /// In order of id.
    pub entities: Vec<ListedEntity>,
}

/// An entity has come to a breakpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stop {
    /// Its index among those that were [set](super::client::Client::set_breakpoints) last.
    pub breakpoint: usize,
    /// The first that has.
    pub entity: EntityId,
}

/// A behavior of the host.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListedBehavior {
    /// Under which the host has loaded it.
    pub name: String,
    /// The tree, network or task of its file that entities run.
    pub entry: String,
    /// It changes whenever the text does.
    pub revision: u64,
}

/// An entity of the host.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ListedEntity {
    /// The host's number for it.
    pub id: EntityId,
    /// The host's name for it, or else that number.
    pub name: String,
    /// The name of its behavior.
    pub behavior: String,
    /// The action that it is running.
    pub action: Option<String>,
    /// Its group of the kind `side`.
    pub side: Option<u32>,
    /// If the host [tells](crate::Host::pose).
    pub pose: Option<Pose>,
}

impl Overview {
    pub(super) fn write(&self, rows: &mut Rows) {
        rows.add("clock", &[&self.time, &self.ticks, &self.is_paused]);
        self.stop.iter().for_each(|stop| rows.add("stop", &[&stop.breakpoint, &stop.entity]));
        for ListedBehavior { name, entry, revision } in &self.behaviors {
            rows.add("behavior", &[name, entry, revision]);
        }
        for ListedEntity { id, name, behavior, action, side, pose } in &self.entities {
            let (action, side) = (Maybe(action.as_ref()), Maybe(*side));
            let place = pose.map(|Pose { x, y, z, heading }| [x, y, z, heading]);
            let mut fields: Vec<&dyn Display> = vec![id, name, behavior, &action, &side];
            fields.extend(place.iter().flatten().map(|it| it as &dyn Display));
            rows.add("entity", &fields);
        }
    }

    pub(super) fn read(rows: Vec<Row>) -> Result<Self> {
        let mut all = Self::default();
        for mut row in rows {
            match row.kind.as_str() {
                "clock" => {
                    (all.time, all.ticks, all.is_paused) = (row.get()?, row.get()?, row.get()?)
                }
                "stop" => {
                    all.stop = Some(Stop { breakpoint: row.get()?, entity: EntityId(row.get()?) })
                }
                "behavior" => all.behaviors.push(ListedBehavior {
                    name: row.text(),
                    entry: row.text(),
                    revision: row.get()?,
                }),
                "entity" => all.entities.push(ListedEntity {
                    id: EntityId(row.get()?),
                    name: row.text(),
                    behavior: row.text(),
                    action: row.maybe()?,
                    side: row.maybe()?,
                    pose: match row.maybe()? {
                        Some(x) => {
                            Some(Pose { x, y: row.get()?, z: row.get()?, heading: row.get()? })
                        }
                        None => None,
                    },
                }),
                _ => {}
            }
        }
        Ok(all)
    }
}

pub(super) fn write_inspection(inspection: &Inspection, rows: &mut Rows) {
    let Inspection { active, stack, plan, reasons, scores, values } = inspection;
    active.iter().for_each(|start| rows.add("active", &[start]));
    for (kind, lines) in [("stack", stack), ("plan", plan), ("reason", reasons)] {
        lines.iter().for_each(|line| write_line(rows, kind, line, &[]));
    }
    for Score { reasoner, option, score, chosen } in scores {
        write_line(rows, "score", option, &[reasoner, &Maybe(*score), chosen]);
    }
    for Value { name, kind, ty, value, choices } in values {
        let fields = [name, kind, ty, value].into_iter().chain(choices);
        rows.add("value", &fields.map(|it| it as &dyn Display).collect::<Vec<_>>());
    }
}

fn write_line(rows: &mut Rows, row: &str, line: &Line, more: &[&dyn Display]) {
    let Line { depth, kind, text, note, definition, start, time } = line;
    let fields: [&dyn Display; 7] = [depth, kind, text, note, definition, start, &Maybe(*time)];
    rows.add(row, &[&fields, more].concat());
}

pub(super) fn read_inspection(rows: Vec<Row>) -> Result<Inspection> {
    let mut all = Inspection::default();
    for mut row in rows {
        match row.kind.as_str() {
            "active" => all.active.push(row.get()?),
            "stack" => all.stack.push(read_line(&mut row)?),
            "plan" => all.plan.push(read_line(&mut row)?),
            "reason" => all.reasons.push(read_line(&mut row)?),
            "score" => all.scores.push(Score {
                option: read_line(&mut row)?,
                reasoner: row.get()?,
                score: row.maybe()?,
                chosen: row.get()?,
            }),
            "value" => all.values.push(Value {
                name: row.text(),
                kind: row.text(),
                ty: row.text(),
                value: row.text(),
                choices: row.rest(),
            }),
            _ => {}
        }
    }
    Ok(all)
}

fn read_line(row: &mut Row) -> Result<Line> {
    Ok(Line {
        depth: row.get()?,
        kind: row.text(),
        text: row.text(),
        note: row.text(),
        definition: row.text(),
        start: row.get()?,
        time: row.maybe()?,
    })
}
