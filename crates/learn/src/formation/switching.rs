//! What makes a team go from one context to another.

use std::ops::Range;

use super::condition::{Condition, Probe};
use super::contexts::{Context, Outing, REACTION, Sense};
use crate::numeric::{least, quantile};

/// Seconds around a change of context in which noise decides the side that a step falls on.
const BLUR: f64 = 1.5;
/// Rows that the beginning of a contact counts as, against the many steps without one.
const WEIGHT: usize = 40;
/// Seconds after a contact that show what ended it.
const SEQUEL: f64 = 20.0;
/// Of 15°: the least turn at a halt that shows a waypoint.
const CORNER: f64 = 0.966;

/// A number that was measured several times.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub(super) usual: f64,
    pub(super) deviation: f64,
}

impl Estimate {
    /// The mean of those near the median, so that one disturbed spell does not count.
    pub(super) fn of(values: &[f64]) -> Option<Self> {
        let median = quantile(values.iter().copied(), 0.5)?;
        let typical = quantile(values.iter().map(|it| (it - median).abs()), 0.5)?;
        let is_near = |it: &f64| (it - median).abs() <= (4.0 * typical).max(0.08 * median);
        let near: Vec<f64> = values.iter().copied().filter(is_near).collect();
        let usual = near.iter().sum::<f64>() / near.len() as f64;
        let squares: f64 = near.iter().map(|it| (it - usual) * (it - usual)).sum();
        Some(Self { usual, deviation: (squares / (near.len() - 1).max(1) as f64).sqrt() })
    }
}

/// When a team halts, and for how long.
#[derive(Clone, Copy, Debug)]
pub(super) struct Halts {
    pub(super) length: Estimate,
    /// None if it halts at each waypoint.
    pub(super) schedule: Option<Schedule>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Schedule {
    /// Seconds from the end of one halt to the next.
    pub(super) interval: Estimate,
    pub(super) clock: Clock,
    /// Seconds by which the first halt comes sooner.
    pub(super) head_start: f64,
}

/// What a contact does to the time until the next halt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Clock {
    Runs,
    Restarts,
    Pauses,
}

impl Halts {
    /// By the clock, and whether the halts might as well be at waypoints.
    pub(super) fn learn(outings: &[Outing<'_>]) -> Option<(Self, bool)> {
        let halts = || {
            outings
                .iter()
                .flat_map(|it| it.spells_of(Context::Halted).map(move |steps| (it, steps)))
        };
        let seconds = |(outing, steps): (&Outing<'_>, Range<usize>)| outing.seconds(steps.len());
        let is_whole = |(outing, steps): &(&Outing<'_>, Range<usize>)| {
            outing.spells_of(Context::InContact).all(|it| it.start != steps.end)
        };
        let whole: Vec<f64> = halts().filter(is_whole).map(seconds).collect();
        let lengths: Vec<f64> = halts().map(seconds).collect();
        let length = Estimate::of(&whole).or(Estimate::of(&lengths))?;
        let at_corners = halts().filter(|(outing, steps)| is_at_corner(outing, steps)).count();
        let clocks =
            [Clock::Runs, Clock::Restarts, Clock::Pauses].map(|it| Schedule::by(it, outings));
        let (schedule, irregularity) = least(clocks.into_iter().flatten(), |it| it.1)?;
        let is_regular = lengths.len() > 2 && irregularity < 0.02 * schedule.interval.usual;
        let at_waypoints = lengths.len() >= 2 && 4 * at_corners >= 3 * lengths.len() && !is_regular;
        Some((Self { length, schedule: Some(schedule) }, at_waypoints))
    }
}

fn is_at_corner(outing: &Outing<'_>, steps: &Range<usize>) -> bool {
    let course = outing.leader();
    let span = course.steps(2.0) + 3 * course.reach;
    let place = course.points[steps.start.midpoint(steps.end)];
    let before = place - course.points[steps.start.saturating_sub(span)];
    let after = course.points[(steps.end + span).min(course.len() - 1)] - place;
    before.dot(after) < CORNER * before.length() * after.length()
}

impl Schedule {
    /// With the mean seconds by which the halts miss it.
    fn by(clock: Clock, outings: &[Outing<'_>]) -> Option<(Self, f64)> {
        // A recording may begin anywhere between two halts.
        let (mut firsts, mut intervals) = (Vec::new(), Vec::new());
        for outing in outings {
            let (mut elapsed, mut is_whole, mut before) = (0.0, false, Context::Marching);
            for spell in &outing.spells {
                let was_in_contact =
                    std::mem::replace(&mut before, spell.context) == Context::InContact;
                match (spell.context, clock) {
                    // It fell due during the contact, at no telling what time.
                    (Context::Halted, Clock::Runs) if was_in_contact => {
                        (elapsed, is_whole) = (0.0, true)
                    }
                    (Context::Halted, _) => {
                        if is_whole { &mut intervals } else { &mut firsts }.push(elapsed);
                        (elapsed, is_whole) = (0.0, true);
                    }
                    (Context::InContact, Clock::Restarts) => (elapsed, is_whole) = (0.0, true),
                    (Context::InContact, Clock::Pauses) => {}
                    _ => elapsed += outing.seconds(spell.steps.len()),
                }
            }
        }
        let so_far = Estimate::of(&intervals).or(Estimate::of(&firsts))?;
        let miss = |it: &f64| (it - so_far.usual).abs();
        let tolerance = (2.0 * so_far.deviation).max(0.05 * so_far.usual);
        let is_early = |it: &f64| *it < so_far.usual - tolerance;
        let first_miss = |it: &f64| if is_early(it) { tolerance } else { miss(it) };
        let misses = intervals.iter().map(miss).chain(firsts.iter().map(first_miss)).sum::<f64>();
        let irregularity = misses / (intervals.len() + firsts.len()) as f64;
        let head_start = firsts.first().filter(|it| is_early(it)).map_or(0.0, miss);
        intervals.extend(firsts.iter().filter(|it| !is_early(it)));
        Some((Self { interval: Estimate::of(&intervals)?, clock, head_start }, irregularity))
    }
}

/// What begins a contact, and what ends it.
#[derive(Clone, Debug)]
pub(super) struct Contacts {
    /// A contact begins when this comes to hold.
    pub(super) threat: String,
    pub(super) ending: Ending,
}

#[derive(Clone, Debug)]
pub(super) enum Ending {
    /// Seconds.
    After(Estimate),
    When(String),
}

const THREAT_SENSES: [Sense; 4] = [Sense::Distance, Sense::FiredOn, Sense::Shelled, Sense::Gunfire];
/// Seconds for which a shot is news.
const FRESH: f64 = 2.0;

impl Contacts {
    /// None if there are none, or nothing that the leader can observe sets them apart.
    pub(super) fn learn(outings: &[Outing<'_>], seed: u64) -> Option<Self> {
        let probes = THREAT_SENSES.map(|sense| match sense {
            Sense::Distance => Probe::Below(sense.text(), "m"),
            _ => Probe::Recent(sense.text(), FRESH),
        });
        let rows: Vec<_> = outings.iter().flat_map(threat_rows).collect();
        let threat = Condition::induce(&probes, &rows, seed);
        if matches!(threat, Condition::Always(_)) {
            return None;
        }
        let is_threatened = |outing: &Outing<'_>, step: usize| {
            threat.holds(&probes, &THREAT_SENSES.map(|sense| outing.sense(sense)[step]))
        };
        Some(Self { threat: threat.text(&probes), ending: ending(outings, &is_threatened, seed) })
    }
}

/// The beginning of each contact, against the steps that are neither in one nor in its aftermath.
fn threat_rows(outing: &Outing<'_>) -> Vec<(Vec<f64>, bool)> {
    let (course, mut rows) = (outing.leader(), Vec::new());
    let readings = |step: usize| THREAT_SENSES.map(|sense| outing.sense(sense)[step]).to_vec();
    let mut last_range = None;
    for (index, spell) in outing.spells.iter().enumerate() {
        let Range { start, end } = spell.steps;
        if spell.context == Context::InContact {
            let mut row =
                THREAT_SENSES.map(|sense| outing.least_at(sense, start, REACTION)).to_vec();
            row[0] = outing.least_at(Sense::Distance, start, 0.0);
            row[3] = if outing.follows_gunfire(&spell.steps) { row[3] } else { f64::INFINITY };
            last_range = Some(row[0]);
            rows.extend(std::iter::repeat_n((row, true), WEIGHT));
            continue;
        }
        let leads_up =
            outing.spells.get(index + 1).is_some_and(|it| it.context == Context::InContact);
        for step in start..end.saturating_sub(if leads_up { course.steps(BLUR) } else { 0 }) {
            let mut row = readings(step);
            let is_loud = row[1..].iter().any(|&it| it < FRESH);
            last_range = last_range.filter(|range| is_loud || row[0] <= 1.1 * range);
            if leads_up && step + course.steps(REACTION) >= end {
                row[1..].fill(f64::INFINITY);
            }
            rows.extend(last_range.is_none().then_some((row, false)));
        }
    }
    rows
}

/// Sets the steps of each contact against those just after it, as if its clocks had run on.
fn ending(
    outings: &[Outing<'_>],
    is_threatened: &dyn Fn(&Outing<'_>, usize) -> bool,
    seed: u64,
) -> Ending {
    const BY_THE_CALM: usize = 0;
    const BY_THE_CLOCK: usize = 1;
    let probes = [
        Probe::Above("time - last_threat", "s"),
        Probe::Above("time - context_began", "s"),
        Probe::Below(Sense::Distance.text(), "m"),
        Probe::Above(Sense::Gunfire.text(), "s"),
    ];
    let (mut rows, mut lengths) = (Vec::new(), Vec::new());
    for outing in outings {
        let course = outing.leader();
        for steps in outing.spells_of(Context::InContact) {
            let next =
                outing.spells_of(Context::InContact).map(|it| it.start).find(|&it| it >= steps.end);
            let last = (steps.end + course.steps(SEQUEL)).min(next.unwrap_or(course.len()));
            let mut last_threat = steps.start;
            for step in steps.start..if outing.is_cut(&steps) { steps.end } else { last } {
                last_threat = if is_threatened(outing, step) { step } else { last_threat };
                let clocks = [last_threat, steps.start].map(|since| outing.seconds(step - since));
                let senses = [Sense::Distance, Sense::Gunfire].map(|it| outing.sense(it)[step]);
                if step.abs_diff(steps.end) > course.steps(BLUR) {
                    rows.push(([clocks, senses].concat(), step >= steps.end));
                }
            }
            lengths.extend((!outing.is_cut(&steps)).then(|| outing.seconds(steps.len())));
        }
    }
    let ending = Condition::induce(&probes, &rows, seed);
    match (&ending, Estimate::of(&lengths)) {
        (Condition::Test(BY_THE_CLOCK, _) | Condition::Always(_), Some(length)) => {
            Ending::After(length)
        }
        // Where the threat was brief both clocks fit, and this one ends a contact with any enemy.
        (&Condition::Test(BY_THE_CALM, calm), Some(length))
            if calm > length.usual / 2.0
                && lengths.iter().all(|it| (it - length.usual).abs() <= BLUR) =>
        {
            Ending::After(length)
        }
        // No contact was seen to end, so the team waits for the threat to pass.
        (_, None) => Ending::When(format!("time - last_threat > {SEQUEL} s")),
        _ => Ending::When(ending.text(&probes)),
    }
}
