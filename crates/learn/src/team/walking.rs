//! The inducer for a lone subject: its pace, its halts and its stance.

use std::ops::Range;

use drillmaster_world::{Body, Stance};

use super::choices::{Choice, body_speed};
use super::halts::{Reaction, Rests, explain};
use super::pace::Pace;
use super::record::{Record, Stay};
use super::words::{self, Sense, amount, sequence};
use super::{Inducer, Lesson, Proposal};
use crate::error::Result;
use crate::numeric::to_digits;

/// Seconds of a wait before setting out that is not worth learning.
const PROMPT: f64 = 5.0;

pub(super) struct Walking;

impl Inducer for Walking {
    fn name(&self) -> &'static str {
        "pace and halts"
    }

    fn propose(&self, lesson: &Lesson<'_>) -> Result<Vec<Proposal>> {
        if lesson.size() > 1 {
            return Ok(Vec::new());
        }
        let messages = words::messages(lesson);
        let record = &Record::of_all(lesson, lesson.body().tick, &messages)?[0];
        let Some(pace) = Pace::fit(record) else { return Ok(Vec::new()) };
        let stance = Choice::of_stance(record, &record.moving(), lesson.problem.seed);
        let walker = Walker { lesson, record, messages, pace, stance };
        let (reactions, rests) = explain(record, lesson.problem.has_given_routes);
        let mut proposals = vec![walker.with_halts(&reactions, rests.as_ref())];
        if !walker.pace.is_constant() && (rests.is_some() || !reactions.is_empty()) {
            proposals.push(walker.without_halts());
        }
        Ok(proposals)
    }
}

struct Walker<'a> {
    lesson: &'a Lesson<'a>,
    record: &'a Record,
    messages: Vec<String>,
    pace: Pace,
    /// On the move.
    stance: Option<Choice>,
}

impl Walker<'_> {
    fn is_always_upright(&self) -> bool {
        self.record.stances.iter().flatten().all(|&stance| stance == Stance::Standing)
    }

    fn stance_during(&self, stays: &[&Stay]) -> Option<String> {
        let spans: Vec<Range<usize>> = stays.iter().map(|stay| stay.ticks()).collect();
        let choice = Choice::of_stance(self.record, &spans, self.lesson.problem.seed)?;
        (!self.is_always_upright()).then(|| choice.stance_text())
    }

    fn with_halts(&self, reactions: &[Reaction<'_>], rests: Option<&Rests<'_>>) -> Proposal {
        let (record, mut branches, mut variables) = (self.record, Vec::new(), Vec::new());
        let mut findings = vec![format!("It {}.", self.pace.describe(record))];
        let firsts: Vec<&Stay> = record.stays.iter().filter(|it| it.is_first).collect();
        let opening =
            firsts.iter().map(|it| it.to - it.from).min().unwrap_or(0) as f64 * record.tick;
        let opening = if opening > PROMPT { opening.round() } else { 0.0 };
        if opening > 0.0 {
            let early = format!("time_since_start < {}", amount(opening, "s"));
            let lines = [Some(early), self.stance_during(&firsts), Some("wait".to_owned())];
            branches.push(sequence(lines.into_iter().flatten()));
            findings.push(format!("It waits {opening} s before it sets out."));
        }
        let count = |rests: &Rests<'_>| match rests.sense {
            Sense::SinceStart => ("time_since_start", "s"),
            Sense::Along => ("along(route)", "m"),
            _ => ("progress(route)", ""),
        };
        let reset = |rests: &Rests<'_>| match count(rests) {
            (count, "") => format!("set last_rest = round({count})"),
            (count, _) => format!("set last_rest = {count}"),
        };
        for Reaction { trigger, cue, stays } in reactions {
            let cause = record.columns[trigger.column].word.test(false, trigger.threshold);
            findings.push(format!(
                "It halts when {cause}, which explains {} of its halts.",
                stays.len()
            ));
            let staying = match cue {
                None => "repeat { wait }".to_owned(),
                Some(cue)
                    if cue.gates.is_empty() && cue.trigger.sense(record) == Sense::OwnRest =>
                {
                    format!("wait({})", amount(cue.trigger.threshold, "s"))
                }
                Some(cue) => {
                    let tests = cue
                        .gates
                        .iter()
                        .chain([&cue.trigger])
                        .map(|it| it.text(record, &self.messages));
                    format!("# Until:\nretry {{ wait  {} }}", tests.collect::<Vec<_>>().join("  "))
                }
            };
            let counted = rests.filter(|it| it.counts_reactions).map(reset);
            let lines = [Some(cause), self.stance_during(stays), Some(staying), counted];
            branches.push(sequence(lines.into_iter().flatten()));
        }
        if let Some(rests) = rests {
            let (counter, unit) = count(rests);
            let origin = rests.origin + if unit == "s" { opening } else { 0.0 };
            let kind = if unit.is_empty() { "number" } else { unit };
            variables.push(format!("last_rest: {kind} = {}", amount(origin, unit)));
            let is_due = format!("{counter} - last_rest >= {}", amount(rests.interval, unit));
            let wait = format!("wait({})", amount(rests.seconds, "s"));
            let lines =
                [Some(is_due), self.stance_during(&rests.stays), Some(wait), Some(reset(rests))];
            branches.push(sequence(lines.into_iter().flatten()));
            findings.push(rests.describe());
        }
        Proposal { text: self.text(branches, &variables, 1.0), findings }
    }

    /// Slower by as much as the halts took.
    fn without_halts(&self) -> Proposal {
        let moving: usize = self.record.moving().iter().map(Range::len).sum();
        let halted = self.record.stays.iter().filter(|it| !it.is_last).map(|it| it.to - it.from);
        let share = moving as f64 / (moving + halted.sum::<usize>()) as f64;
        let findings = vec![
            format!("It {}.", self.pace.describe(self.record)),
            "Its halts fit no rule well, so the behavior goes slower instead.".to_owned(),
        ];
        Proposal { text: self.text(Vec::new(), &[], share), findings }
    }

    /// The file, with the branch that moves after some others.
    fn text(&self, mut branches: Vec<String>, variables: &[String], scale: f64) -> String {
        let stance =
            self.stance.as_ref().filter(|_| !self.is_always_upright()).map(Choice::stance_text);
        branches.push(sequence(stance.into_iter().chain(["follow_route(route, pace)".to_owned()])));
        let root = match &branches[..] {
            [only] => only.clone(),
            _ => format!("selector {{\n{}\n}}", branches.join("\n")),
        };
        let pace = self.pace.text(self.record, scale);
        let trees = format!("tree walk(route: route) {{\n{root}\n}}\n\nfeature pace = {pace}");
        let speed =
            body_speed(to_digits(self.pace.mean, 2), self.pace.fastest(), self.stance.as_ref());
        let preamble = self.lesson.preamble(&Body { speed, ..self.lesson.body() });
        words::file(&preamble, variables, &self.messages, &trees)
    }
}
