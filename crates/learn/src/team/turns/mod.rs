//! The inducer for members who move at different times, each by what the others do.
//!
//! A member's track is halts and moves. Its part says what ends a halt, where a move ends, and what
//! goes with each. All of that is chosen from the same words, whatever the tactic.

mod goal;
mod habits;
mod part;

use drillmaster_world::{Body, Setting};

use self::habits::Firing;
use self::part::{Part, Tuning};
use super::gait::take_turns;
use super::record::Record;
use super::{Inducer, Lesson, Proposal, words};
use crate::error::Result;

const MOST_MEMBERS: usize = 8;
/// Seconds. One member needs two ticks to answer another, which a long tick would add to each wait.
const TICK: f64 = 0.1;
/// Seconds of recordings, beyond which the lesson's own tick is used.
const MOST_AT_THAT_TICK: f64 = 4000.0;
/// The share of the error that a change must leave at the most: more would fit the recording's luck.
const GAIN: f64 = 0.9;
/// Meters of error at which tuning stops.
const CLOSE: f64 = 0.3;

pub(super) struct TakingTurns;

impl Inducer for TakingTurns {
    fn name(&self) -> &'static str {
        "taking turns"
    }

    fn propose(&self, lesson: &Lesson<'_>) -> Result<Vec<Proposal>> {
        if lesson.size() > MOST_MEMBERS || !lesson.gaits().iter().any(|it| take_turns(it)) {
            return Ok(Vec::new());
        }
        let (messages, body) = (words::messages(lesson), body(lesson));
        let records = Record::of_all(lesson, body.tick, &messages)?;
        let goals =
            goal::fit_all(&records, lesson.problem.has_given_routes).into_iter().enumerate();
        let parts =
            goals.map(|(member, goal)| Part::new(lesson, &records, member, goal, &messages));
        let mut draft = Draft { lesson, body, messages: &messages, parts: parts.collect() };
        draft.parts.iter_mut().for_each(|part| part.find_cue(true));
        let (mut text, error) = draft.tuned()?;
        // A message that is waited for may be one that no part learned to send.
        if draft.parts.iter().any(Part::waits_for_a_message) {
            let cues: Vec<_> = draft.parts.iter().map(|part| part.cue.clone()).collect();
            draft.parts.iter_mut().for_each(|part| part.find_cue(false));
            match draft.tuned()? {
                (silent, less) if 1.5 * less + 1.0 < error => text = silent,
                _ => draft.parts.iter_mut().zip(cues).for_each(|(part, cue)| part.cue = cue),
            }
        }
        let names: Vec<&str> =
            lesson.teams()[0].tracks().map(|track| track.name.as_str()).collect();
        let findings =
            draft.parts.iter().zip(&names).map(|(part, name)| part.describe(name, &names));
        Ok(vec![Proposal { text, findings: findings.collect() }])
    }
}

fn body(lesson: &Lesson<'_>) -> Body {
    let seconds: f64 = lesson.teams().iter().map(|team| team.end() - team.start()).sum();
    let is_stated =
        lesson.problem.body.iter().any(|it| matches!(it.0, Setting::Tick | Setting::Cadence));
    match is_stated || seconds > MOST_AT_THAT_TICK {
        true => lesson.body(),
        false => Body { tick: TICK, ..lesson.body() },
    }
}

struct Draft<'a> {
    lesson: &'a Lesson<'a>,
    body: Body,
    messages: &'a [String],
    parts: Vec<Part<'a>>,
}

impl Draft<'_> {
    fn text(&self, tuning: Tuning) -> String {
        let size = self.parts.len();
        let name = |member: usize| match size {
            2 => ["first", "second"][member].to_owned(),
            _ => format!("part_{}", member + 1),
        };
        let pick = |member: usize| match member + 1 < size {
            true => format!("sequence {{ rank == {}  {}(route) }}\n", member + 1, name(member)),
            false => format!("sequence {{ rank >= {size}  {}(route) }}\n", name(member)),
        };
        let picks: String = (0..size).map(pick).collect();
        let mut trees = format!("tree team(route: route) {{\nselector {{\n{picks}}}\n}}\n");
        for (member, part) in self.parts.iter().enumerate() {
            let body = part.text(&self.parts, self.messages, tuning);
            trees += &format!("\ntree {}(route: route) {{\n{body}\n}}\n", name(member));
        }
        trees.extend(Firing::tree(self.parts.iter().filter_map(|part| part.firing.as_ref())));
        let speed = self.parts.iter().filter_map(Part::body_speed).reduce(f64::max);
        let body = Body { speed: speed.unwrap_or(self.body.speed), ..self.body };
        words::file(&self.lesson.preamble(&body), &[], self.messages, &trees)
    }

    /// The text and error with the waits, and then the speeds, that keep best to the recordings.
    /// Errors of a tick in each move add up, and only a replay shows by how much.
    fn tuned(&self) -> Result<(String, f64)> {
        let mut best = Tuning { delay: 0.0, haste: 1.0 };
        let mut error = self.lesson.replay(&self.text(best))?.error;
        let delays = [8.0, 4.0, 2.0, 1.0].map(|ticks| (ticks * self.body.tick, 0.0));
        for (delay, haste) in delays.into_iter().chain([0.02, 0.01, 0.004].map(|it| (0.0, it))) {
            for sign in [1.0, -1.0] {
                let before = best;
                for _ in 0..4 {
                    let next = Tuning {
                        delay: best.delay + sign * delay,
                        haste: best.haste + sign * haste,
                    };
                    if error < CLOSE
                        || self.lesson.watcher.should_stop()
                        || self.text(next) == self.text(best)
                    {
                        break;
                    }
                    match self.lesson.replay(&self.text(next))?.error {
                        less if less < GAIN * error => (best, error) = (next, less),
                        _ => break,
                    }
                }
                if best != before {
                    break;
                }
            }
        }
        Ok((self.text(best), error))
    }
}
