//! One member's part: when it moves, where to and how, and what it does in between.

use std::ops::Range;

use drillmaster_world::Stance;

use super::goal::Goal;
use super::habits::{Firing, Signals, facing};
use crate::team::Lesson;
use crate::team::choices::{Choice, body_speed};
use crate::team::cue::{Cue, Search, Test};
use crate::team::pace::Pace;
use crate::team::record::{Record, Stay};
use crate::team::words::{self, Sense, amount};

/// The share of its time on the move for which another must be still, for it to wait for that.
const COVERED: f64 = 0.85;
/// Seconds beyond its usual wait for which a first move may be late without that being learned.
const PROMPT: f64 = 2.0;

/// The numbers that are set by replaying.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tuning {
    /// Seconds added to each wait.
    pub(super) delay: f64,
    /// A factor on each speed.
    pub(super) haste: f64,
}

pub(super) struct Part<'a> {
    record: &'a Record,
    /// None for a member that never moves.
    movement: Option<(Goal, Pace)>,
    /// For each recording, whether it is among the first to move.
    goes_first: Vec<bool>,
    pub(super) cue: Option<Cue>,
    moving_stance: Option<Choice>,
    halted_stance: Option<Choice>,
    facing: Option<f64>,
    signals: Signals,
    pub(super) firing: Option<Firing>,
}

impl<'a> Part<'a> {
    /// All but its cue.
    pub(super) fn new(
        lesson: &Lesson<'_>,
        records: &'a [Record],
        member: usize,
        goal: Option<Goal>,
        messages: &[String],
    ) -> Self {
        let (record, seed) = (&records[member], lesson.problem.seed);
        let departures = |it: &Record| -> Vec<usize> {
            it.stays.iter().filter(|stay| stay.is_first).map(|stay| stay.to).collect()
        };
        let all: Vec<Vec<usize>> = records.iter().map(departures).collect();
        let slack = record.ticks(2.0 * record.blur);
        let is_first = |run: usize| all.iter().all(|other| all[member][run] <= other[run] + slack);
        let halts: Vec<Range<usize>> = record.stays.iter().map(Stay::ticks).collect();
        // Before its first move and after its last, a member may be at ease.
        let inner = record.stays.iter().filter(|it| !it.is_first && !it.is_last).map(Stay::ticks);
        let inner: Vec<Range<usize>> = inner.collect();
        Self {
            record,
            movement: goal.zip(Pace::fit(record)),
            goes_first: (0..lesson.teams().len()).map(is_first).collect(),
            cue: None,
            moving_stance: Choice::of_stance(record, &record.moving(), seed),
            halted_stance: Choice::of_stance(
                record,
                if inner.is_empty() { &halts } else { &inner },
                seed,
            ),
            facing: facing(record),
            signals: Signals::of(record, lesson.teams(), member, messages),
            firing: Firing::of(record, &halts, seed),
        }
    }

    pub(super) fn find_cue(&mut self, hears_messages: bool) {
        let Some((Goal { is_in_waypoints, .. }, _)) = self.movement else { return };
        let allows = |sense| match sense {
            Sense::Message(_) => hears_messages,
            Sense::Lead(_) => !is_in_waypoints,
            Sense::WaypointsAhead(_) => is_in_waypoints,
            Sense::Rest(_)
            | Sense::Movement(_)
            | Sense::OwnRest
            | Sense::Range
            | Sense::Stimulus => true,
            _ => false,
        };
        let (record, goes_first) = (self.record, &self.goes_first);
        self.cue =
            Search { record, stays: record.stays.iter().collect(), goes_first, allows: &allows }
                .best();
    }

    fn tests(&self) -> impl Iterator<Item = &Test> {
        self.cue.iter().flat_map(|cue| cue.gates.iter().chain([&cue.trigger]))
    }

    pub(super) fn waits_for_a_message(&self) -> bool {
        self.tests().any(|test| matches!(test.sense(self.record), Sense::Message(_)))
    }

    /// The speed that its body needs.
    pub(super) fn body_speed(&self) -> Option<f64> {
        let (_, pace) = self.movement.as_ref()?;
        Some(body_speed(
            crate::numeric::to_digits(pace.mean, 2),
            pace.fastest(),
            self.moving_stance.as_ref(),
        ))
    }

    /// The stance in which it moves, if it never halts in that.
    fn telltale_stance(&self) -> Option<Stance> {
        let moving = self.moving_stance.as_ref()?.constant()?;
        (!self.halted_stance.as_ref()?.can_be(moving)).then_some(Stance::ALL[moving])
    }

    /// What must hold for it to set out: its cue, and whatever always held as it moved.
    fn conditions(&self, parts: &[Part<'_>], messages: &[String], tuning: Tuning) -> Vec<String> {
        let (record, size) = (self.record, parts.len());
        let mut lines = vec!["not has_finished(route)".to_owned()];
        // Seconds after which a first move is late enough for that to be learned.
        let mut late = PROMPT;
        if let Some(Cue { trigger, gates, spares_first, .. }) = &self.cue {
            lines.extend(gates.iter().map(|gate| match gate.sense(record) {
                // The last move of the one ahead may be too short to open such a gap.
                Sense::Lead(other) if !gate.is_above && gate.threshold < -1.5 => {
                    let (gate, who) = (gate.text(record, messages), words::member(other, size));
                    format!("{gate} or along(route, {who}) >= route_length(route)")
                }
                _ => gate.text(record, messages),
            }));
            let mut trigger = *trigger;
            if record.columns[trigger.column].word.unit == "s" {
                trigger.threshold = (trigger.threshold + tuning.delay).max(0.0);
                late = if *spares_first { record.blur } else { trigger.threshold + PROMPT };
            }
            let first = if *spares_first { "has_not_moved or " } else { "" };
            lines.push(format!("{first}{}", trigger.text(record, messages)));
        }
        let openings = record.stays.iter().filter(|it| it.is_first && self.goes_first[it.run]);
        let opening = openings.map(|it| (it.to - it.from) as f64 * record.tick).reduce(f64::min);
        if let Some(seconds) = opening.filter(|&it| it > late) {
            lines.push(format!("time_since_start >= {}", amount(seconds.round(), "s")));
        }
        let moving: Vec<usize> = record.moving().into_iter().flatten().collect();
        for column in &record.columns {
            let Sense::Rest(other) = column.word.sense else { continue };
            let covered = moving.iter().filter(|&&tick| column.values[tick] > 0.0).count();
            if covered as f64 >= COVERED * moving.len() as f64 {
                if self.tests().all(|test| test.sense(record) != column.word.sense) {
                    lines.push(column.word.test(true, 0.0));
                }
                let who = words::member(other, size);
                lines.extend(
                    parts[other]
                        .telltale_stance()
                        .map(|it| format!("stance({who}) != {}", it.name())),
                );
            }
        }
        lines
    }

    /// The body of its tree.
    pub(super) fn text(&self, parts: &[Part<'_>], messages: &[String], tuning: Tuning) -> String {
        let stances = [&self.moving_stance, &self.halted_stance];
        let is_upright = stances
            .into_iter()
            .flatten()
            .all(|it| it.constant() == Some(Stance::Standing as usize));
        let [moving, halted] =
            stances.map(|it| it.as_ref().filter(|_| !is_upright).map(Choice::stance_text));
        let still = match self.facing {
            None => "wait".to_owned(),
            Some(0.0) => "face_ahead(route)".to_owned(),
            Some(angle) => format!("face_ahead(route, {})", amount(angle, "deg")),
        };
        let watching = words::sequence([Some(still), halted.clone()].into_iter().flatten());
        let mut branches = Vec::new();
        if let Some((goal, pace)) = &self.movement {
            let Signals { on_departure, on_arrival, .. } = &self.signals;
            let mut lines = self.conditions(parts, messages, tuning);
            lines.extend(on_departure.iter().cloned().chain(moving));
            lines.push(goal.text(parts.len(), &pace.text(self.record, tuning.haste)));
            branches.push(words::sequence(lines.into_iter().chain(on_arrival.iter().cloned())));
        }
        let mut has_default = false;
        if let Some(Firing { choice, foe, .. }) = &self.firing {
            let shooting = words::sequence(halted.into_iter().chain([format!("shoot({foe})")]));
            let options = [watching.clone(), shooting];
            branches.extend(choice.branches(&|option| options[option].clone()));
            has_default = branches.last() == Some(&watching);
        }
        branches.extend((!has_default).then_some(watching));
        let selector = format!("selector {{\n{}\n}}", branches.join("\n"));
        match &self.signals.at_start[..] {
            [] => selector,
            sends => format!("{}\nrepeat {{\n{selector}\n}}", sends.join("\n")),
        }
    }

    /// For a report.
    pub(super) fn describe(&self, name: &str, names: &[&str]) -> String {
        let Some((goal, pace)) = &self.movement else {
            return format!("{name} stays where it is.");
        };
        let moves = self.record.moves().count();
        let mut text = format!(
            "{name} moves {moves} times, and {}. {}",
            pace.describe(self.record),
            goal.describe(names)
        );
        if let Some(cue) = &self.cue {
            text += &format!(
                " Its rule for setting out misses the recorded departures by {:.1} s on average.",
                cue.miss
            );
        }
        if self.record.headings.iter().all(Option::is_none) {
            text += " Its heading was not recorded, so it is assumed to face the way ahead.";
        }
        if let Some(Firing { shots, .. }) = &self.firing {
            text += &format!(" It fires {shots} rounds while halted.");
        }
        text
    }
}
