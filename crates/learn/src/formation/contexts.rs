//! Splitting a recording into spells of marching, of halting and of contact with an enemy.

use std::ops::Range;

use drillmaster_behavior::{Expression, parse_expr};
use drillmaster_world::{Stance, Team, Track, WorldError};

use crate::course::Course;
use crate::error::Result;
use crate::numeric::{least, quantile};
use crate::team::Lesson;

/// Times its pace above which a leader is no longer marching.
const RUSH: f64 = 1.4;
/// The share of its usual halt below which a leader only falters.
const PAUSE: f64 = 0.25;
/// Seconds by which a reaction may come after its cause.
pub(super) const REACTION: f64 = 6.0;
/// Meters beyond which an enemy is not taken to explain a single stop.
const FARTHEST_CONTACT: f64 = 300.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Context {
    Marching,
    Halted,
    InContact,
}

impl Context {
    pub(super) fn name(self) -> &'static str {
        ["marching", "halted", "in_contact"][self as usize]
    }
}

/// What the leader can observe of an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sense {
    Distance,
    FiredOn,
    Shelled,
    Gunfire,
    Bearing,
    EnemyEast,
    EnemyNorth,
}

impl Sense {
    const TEXTS: [&str; 7] = [
        "distance(nearest_enemy)",
        "time_since(fired_on)",
        "time_since(shelled)",
        "time_since(gunfire)",
        "bearing(nearest_enemy)",
        "east(nearest_enemy)",
        "north(nearest_enemy)",
    ];

    pub(super) fn text(self) -> &'static str {
        Self::TEXTS[self as usize]
    }
}

#[derive(Clone, Debug)]
pub(super) struct Spell {
    pub(super) context: Context,
    pub(super) steps: Range<usize>,
}

/// One recording of a team, on the ticks of the behavior.
pub(super) struct Outing<'a> {
    /// In order of command, as are `courses` and `shots`.
    pub(super) tracks: Vec<&'a Track>,
    pub(super) courses: Vec<Course>,
    /// The steps at which each member fired.
    pub(super) shots: Vec<Vec<usize>>,
    /// The steps at which anyone else did.
    other_shots: Vec<usize>,
    /// By [`Sense`], and then by step.
    senses: Vec<Vec<f64>>,
    /// In order and without gaps, from the leader's first move until its last.
    pub(super) spells: Vec<Spell>,
}

impl<'a> Outing<'a> {
    pub(super) fn new(team: &'a Team, lesson: &Lesson<'_>) -> Result<Self> {
        let (start, tick) = (team.start(), lesson.body().tick);
        let senses = survey(team, lesson)?;
        let count = senses[0].len();
        let tracks: Vec<&Track> = team.tracks().collect();
        let (mut shots, mut other_shots) = (vec![Vec::new(); tracks.len()], Vec::new());
        let events = team.recording.events.iter().filter(|it| it.time >= start);
        for event in events.filter(|it| it.name.eq_ignore_ascii_case("fired")) {
            let member = tracks.iter().position(|it| it.name == event.entity);
            member
                .map_or(&mut other_shots, |it| &mut shots[it])
                .push(((event.time - start) / tick) as usize);
        }
        let courses = tracks.iter().map(|it| Course::new(it, start, tick, count)).collect();
        let mut outing = Self { tracks, courses, shots, other_shots, senses, spells: Vec::new() };
        outing.split();
        Ok(outing)
    }

    pub(super) fn leader(&self) -> &Course {
        &self.courses[0]
    }

    pub(super) fn sense(&self, sense: Sense) -> &[f64] {
        &self.senses[sense as usize]
    }

    pub(super) fn seconds(&self, steps: usize) -> f64 {
        steps as f64 * self.leader().step
    }

    pub(super) fn spells_of(&self, context: Context) -> impl Iterator<Item = Range<usize>> + Clone {
        self.spells.iter().filter(move |it| it.context == context).map(|it| it.steps.clone())
    }

    /// Whether the recording ends before these steps are over.
    pub(super) fn is_cut(&self, steps: &Range<usize>) -> bool {
        self.leader().is_seen.get(steps.end) != Some(&true)
    }

    /// The stance that a member has for most of some steps, if stances were recorded.
    pub(super) fn stance(
        &self,
        member: usize,
        steps: impl Iterator<Item = usize>,
    ) -> Option<Stance> {
        let (track, mut counts) = (self.tracks[member], [0_usize; 3]);
        for step in steps {
            let row = track.times.partition_point(|&it| it <= self.leader().time(step)).max(1) - 1;
            track
                .stances
                .get(row)
                .copied()
                .flatten()
                .into_iter()
                .for_each(|it| counts[it as usize] += 1);
        }
        Stance::ALL
            .into_iter()
            .rev()
            .filter(|&it| counts[it as usize] > 0)
            .max_by_key(|&it| counts[it as usize])
    }

    /// The least reading from some seconds before a step until just after it.
    pub(super) fn least_at(&self, sense: Sense, step: usize, before: f64) -> f64 {
        let (course, values) = (self.leader(), self.sense(sense));
        let around =
            step.saturating_sub(course.steps(before))..(step + course.steps(1.5)).min(values.len());
        values[around].iter().copied().fold(f64::INFINITY, f64::min)
    }

    /// Whether a spell follows on shots of others, rather than on the team's own.
    pub(super) fn follows_gunfire(&self, steps: &Range<usize>) -> bool {
        let lead_up = steps.start.saturating_sub(self.leader().steps(REACTION))
            ..steps.start + self.leader().steps(1.5);
        let first = |shots: &Vec<usize>| shots.iter().copied().find(|it| lead_up.contains(it));
        let own = self.shots.iter().filter_map(first).min().unwrap_or(usize::MAX);
        first(&self.other_shots).is_some_and(|other| other < own)
            && self.least_at(Sense::Gunfire, steps.start, REACTION) < REACTION
    }

    fn split(&mut self) {
        let course = self.leader();
        let Some(first) = (0..course.len()).find(|&it| course.is_moving(it)) else { return };
        let end = course.is_seen.iter().rposition(|&it| it).map_or(first, |last| last + 1);
        let breaks = self.breaks(first..end);
        let mut are_contacts: Vec<bool> = breaks.iter().map(|it| self.is_firefight(it)).collect();
        self.near_an_enemy(&breaks).into_iter().for_each(|it| are_contacts[it] = true);
        let (mut spells, mut at, mut last) = (Vec::<Spell>::new(), first, end);
        let stops = breaks.iter().zip(&are_contacts).filter(|it| !it.1 && it.0.end != end);
        let usual = quantile(stops.map(|it| it.0.len() as f64), 0.5).unwrap_or(0.0);
        for (index, (steps, is_contact)) in breaks.iter().cloned().zip(are_contacts).enumerate() {
            let is_cut_short = breaks.get(index + 1).map_or(end, |next| next.start) == steps.end;
            let is_pause = (steps.len() as f64) < PAUSE * usual && !is_cut_short;
            let moving = steps.clone().filter(|&it| course.is_moving(it)).count();
            if !is_contact && (is_pause || 2 * moving > steps.len()) {
                continue;
            } else if !is_contact && steps.end == end {
                last = steps.start;
                break;
            }
            let context = if is_contact { Context::InContact } else { Context::Halted };
            spells.extend(
                (at < steps.start)
                    .then_some(Spell { context: Context::Marching, steps: at..steps.start }),
            );
            at = steps.end;
            match spells.last_mut().filter(|it| it.context == context) {
                Some(earlier) => earlier.steps.end = steps.end,
                None => spells.push(Spell { context, steps }),
            }
        }
        spells.extend((at < last).then_some(Spell { context: Context::Marching, steps: at..last }));
        self.spells = spells;
    }

    /// The stretches in which the leader stands or rushes. A halt may run into a contact, so one
    /// also ends at a change between kneeling and prone.
    fn breaks(&self, span: Range<usize>) -> Vec<Range<usize>> {
        let course = self.leader();
        let is_off = |&step: &usize| {
            course.is_seen[step]
                && !(0.5..=RUSH).contains(&(course.velocities[step].length() / course.pace))
        };
        let mut breaks: Vec<Range<usize>> = Vec::new();
        for step in span.clone().filter(is_off) {
            match breaks.last_mut().filter(|it| step <= it.end + course.reach + course.steps(1.0)) {
                Some(open) => open.end = step + 1,
                None => breaks.push(step..step + 1),
            }
        }
        // Smoothing makes a sharp corner look like a brief stop.
        let shortest = 3 * course.reach + course.steps(1.0);
        breaks.retain(|it| it.len() >= shortest || it.end == span.end);
        let parts = |steps: Range<usize>| {
            let changes = |&step: &usize| {
                let [early, before, after, late] =
                    [step - shortest, step - 1, step, step + shortest - 1]
                        .map(|it| self.stance(0, it..it + 1));
                early == before
                    && after == late
                    && after != before
                    && after.min(before) > Some(Stance::Standing)
            };
            let cuts = (steps.start + shortest..steps.end.saturating_sub(shortest)).filter(changes);
            let ends: Vec<usize> =
                [steps.start].into_iter().chain(cuts).chain([steps.end]).collect();
            ends.windows(2).map(|it| it[0]..it[1]).collect::<Vec<_>>()
        };
        breaks.into_iter().flat_map(parts).collect()
    }

    fn is_firefight(&self, steps: &Range<usize>) -> bool {
        let is_felt = |sense| self.least_at(sense, steps.start, REACTION) < REACTION;
        let early = steps.start..steps.start + steps.len() * 3 / 4;
        // Shots that go on all the time explain no stop.
        let heard = self.sense(Sense::Gunfire).iter().filter(|&&it| it < REACTION).count();
        self.shots.iter().flatten().any(|it| early.contains(it))
            || is_felt(Sense::FiredOn)
            || is_felt(Sense::Shelled)
            || self.follows_gunfire(steps) && 2 * heard < self.leader().len()
    }

    /// The breaks that begin as an enemy comes within one range, if that nearly always brings one.
    fn near_an_enemy(&self, breaks: &[Range<usize>]) -> Vec<usize> {
        const MOST_TRIED: usize = 50;
        let whole = || (0..breaks.len()).filter(|&it| !self.is_cut(&breaks[it]));
        let range = |index: usize| self.least_at(Sense::Distance, breaks[index].start, 0.0);
        let mut ranges: Vec<f64> = whole().map(range).filter(|it| it.is_finite()).collect();
        ranges.sort_by(f64::total_cmp);
        let stands_out = |one: usize| {
            let others = || whole().filter(|&it| it != one);
            let stance = |it: usize| self.stance(0, breaks[it].clone());
            let is_as_long = |it: usize| {
                (0.75..1.33).contains(&(breaks[it].len() as f64 / breaks[one].len() as f64))
            };
            let is_lower =
                stance(one) > others().map(stance).max().flatten().or(Some(Stance::Standing));
            range(one) < FARTHEST_CONTACT && (is_lower || !others().any(is_as_long))
        };
        let answers = |threshold: f64| {
            let crossings = self.crossings(threshold);
            let is_near = |it: usize| {
                (range(it) - threshold).abs() <= 0.05 * threshold + 2.0 * self.leader().pace
            };
            let answer = |&step: &usize| {
                whole().find(|&it| {
                    breaks[it].start.abs_diff(step) <= self.leader().steps(REACTION) && is_near(it)
                })
            };
            let answered: Vec<usize> = crossings.iter().filter_map(answer).collect();
            let is_rule = 5 * answered.len() >= 4 * crossings.len();
            (is_rule && (answered.len() > 1 || answered.first().is_some_and(|&it| stands_out(it))))
                .then_some(answered)
        };
        let rules = ranges.into_iter().take(MOST_TRIED).filter_map(answers);
        least(rules, |it| -(it.len() as f64)).unwrap_or_default()
    }

    /// The steps at which an enemy comes within a range, after having been clearly beyond it.
    fn crossings(&self, range: f64) -> Vec<usize> {
        let (mut is_beyond, mut crossings) = (false, Vec::new());
        let near = range + self.leader().pace;
        for (step, &distance) in self.sense(Sense::Distance).iter().enumerate() {
            if is_beyond && distance <= near {
                crossings.push(step);
            }
            is_beyond = distance.is_nan() || distance > if is_beyond { near } else { 1.1 * near };
        }
        crossings
    }
}

/// Each [`Sense`] of the leader at each tick.
fn survey(team: &Team, lesson: &Lesson<'_>) -> Result<Vec<Vec<f64>>> {
    let (source, drill) =
        lesson.compile(&format!("{}tree watch {{ wait }}", lesson.preamble(&lesson.body())))?;
    let compile = |text: &&str| {
        let compiled = parse_expr(text).and_then(|it| {
            Expression::compile(&it, &[], source.file(), lesson.simulator.vocabulary())
        });
        compiled.map_err(|errors| WorldError(format!("`{text}`: {}", errors[0])))
    };
    let expressions: Vec<Expression> =
        Sense::TEXTS.iter().map(compile).collect::<Result<_, _>>()?;
    let mut senses = vec![Vec::new(); expressions.len()];
    lesson.simulator.survey(team, &drill, &mut |mut glimpse| {
        if glimpse.member == 0 {
            for (values, expression) in senses.iter_mut().zip(&expressions) {
                values.push(expression.evaluate(&[], &mut glimpse.host));
            }
        }
    })?;
    Ok(senses)
}
