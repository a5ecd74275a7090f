//! What ends a halt: the rule that first comes true nearest to each recorded departure.
//!
//! A rule is a *trigger*, which says when, and up to two *gates*, which say whether. A recording has
//! only a few departures, so each test has a price, and the member's own clock a high one: it fits
//! whenever the moves happen to be equally long, and then on no other route.

use super::record::{Record, Stay};
use super::words::{Sense, amount};
use crate::numeric::{quantile, to_digits};

/// What each test adds to the logarithm of the timing error.
const PRICE: f64 = 0.15;
const PRICE_OF_OWN_CLOCK: f64 = 1.0;
/// What a message takes off it. A call on arrival fits as well as the arrival itself, and those
/// who call each other presumably listen.
const WORTH_OF_A_MESSAGE: f64 = 0.3;
const MOST_GATES: usize = 2;
/// Meters, and waypoints, within which two are level.
const LEVEL: f64 = 1.0;
const LEVEL_IN_WAYPOINTS: f64 = 0.5;

/// One column against a threshold. An unknown value never passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Test {
    pub(super) column: usize,
    pub(super) is_above: bool,
    pub(super) threshold: f64,
}

impl Test {
    /// A message counts only if it has come during the present halt.
    fn value(&self, record: &Record, stay: &Stay, tick: usize) -> f64 {
        let column = &record.columns[self.column];
        let is_stale = matches!(column.word.sense, Sense::Message(_))
            && column.values[tick] > (tick - stay.from) as f64 * record.tick + 1e-6;
        if is_stale { f64::NAN } else { column.values[tick] }
    }

    fn holds(&self, record: &Record, stay: &Stay, tick: usize) -> bool {
        let value = self.value(record, stay, tick);
        match self.sense(record) {
            Sense::Rest(_) | Sense::Movement(_) if value <= 0.0 => false,
            _ if self.is_above => value >= self.threshold - 1e-6,
            _ => value < self.threshold,
        }
    }

    pub(super) fn sense(&self, record: &Record) -> Sense {
        record.columns[self.column].word.sense
    }

    /// Whether it comes true by itself while nothing happens.
    fn is_patient(&self, record: &Record) -> bool {
        matches!(self.sense(record), Sense::Rest(_) | Sense::OwnRest | Sense::Stimulus)
    }

    pub(super) fn text(&self, record: &Record, messages: &[String]) -> String {
        let word = &record.columns[self.column].word;
        match word.sense {
            Sense::Message(index) if self.threshold <= 0.0 => {
                format!("has_come({})", messages[index])
            }
            Sense::Message(index) => {
                format!("has_come({}) and {}", messages[index], word.test(true, self.threshold))
            }
            // Nobody at all is as good as somebody far away.
            Sense::Range if self.is_above => {
                format!("not {} < {}", word.text, amount(self.threshold, "m"))
            }
            _ => word.test(self.is_above, self.threshold),
        }
    }
}

/// When a member sets out.
#[derive(Clone, Debug)]
pub(super) struct Cue {
    pub(super) trigger: Test,
    pub(super) gates: Vec<Test>,
    /// Whether the trigger is not waited for before the first move.
    pub(super) spares_first: bool,
    /// The mean seconds by which it misses the recorded departures.
    pub(super) miss: f64,
}

/// The search for the cue that ends some stays.
pub(super) struct Search<'a> {
    pub(super) record: &'a Record,
    pub(super) stays: Vec<&'a Stay>,
    /// For each recording, whether this member is among the first to move.
    pub(super) goes_first: &'a [bool],
    /// Which words it may use.
    pub(super) allows: &'a dyn Fn(Sense) -> bool,
}

impl Search<'_> {
    /// None without a departure to go by.
    pub(super) fn best(&self) -> Option<Cue> {
        let gates = self.gates();
        let longest = quantile(self.timed().map(|it| (it.to - it.from) as f64), 0.5)?;
        let longest = (longest * self.record.tick).max(3.0);
        let cost = |cue: &Cue| {
            let bias = match cue.trigger.sense(self.record) {
                Sense::OwnRest if self.is_member() => PRICE_OF_OWN_CLOCK,
                Sense::Message(_) => -WORTH_OF_A_MESSAGE,
                _ => 0.0,
            };
            libm::log(cue.miss + self.record.blur.max(self.record.tick))
                + PRICE * cue.gates.len() as f64
                + bias
        };
        let gated = |trigger: Test| {
            let mut cue = self.judged(trigger, Vec::new(), longest);
            for _ in 0..MOST_GATES {
                let with = |&gate: &Test| {
                    self.judged(trigger, [&cue.gates[..], &[gate]].concat(), longest)
                };
                let others = gates.iter().filter(|it| it.column != trigger.column).map(with);
                let best = crate::numeric::least(others, cost);
                cue = best.filter(|best| cost(best) < cost(&cue)).unwrap_or(cue);
            }
            cue
        };
        crate::numeric::least(self.triggers().into_iter().map(gated), cost)
    }

    fn is_member(&self) -> bool {
        self.record.columns.iter().any(|it| matches!(it.word.sense, Sense::Rest(_)))
    }

    fn is_opening(&self, stay: &Stay) -> bool {
        stay.is_first && self.goes_first[stay.run]
    }

    /// The stays whose ends have a cause in the recording.
    fn timed(&self) -> impl Iterator<Item = &Stay> {
        self.stays.iter().copied().filter(|stay| !stay.is_last && !self.is_opening(stay))
    }

    fn allowed(&self) -> impl Iterator<Item = (usize, Sense)> {
        let senses = self.record.columns.iter().map(|column| column.word.sense);
        senses.enumerate().filter(|it| (self.allows)(it.1))
    }

    /// How fast a column changes as a stay ends.
    fn rate(&self, column: usize, stay: &Stay) -> f64 {
        let values = &self.record.columns[column].values;
        let ticks = self.record.ticks(1.0).max(1).min(stay.to - stay.from);
        match ticks > 0 && values[stay.to] != values[stay.to - 1] {
            true => (values[stay.to] - values[stay.to - ticks]) / (ticks as f64 * self.record.tick),
            false => 0.0,
        }
    }

    fn triggers(&self) -> Vec<Test> {
        let (record, count) = (self.record, self.timed().count());
        let trigger = |(column, sense): (usize, Sense)| {
            let test = Test { column, is_above: true, threshold: 0.0 };
            let at_ends = self.timed().map(|stay| (stay, test.value(record, stay, stay.to)));
            let at_ends: Vec<(&Stay, f64)> = at_ends.filter(|it| it.1.is_finite()).collect();
            let median = quantile(at_ends.iter().map(|it| it.1), 0.5)?;
            if record.columns[column].word.unit == "s" {
                // The mean keeps the pace of the whole, as long as no stray wait is in it.
                let usual = at_ends.iter().map(|it| it.1).filter(|&it| it <= 4.0 * median + 3.0);
                let mean = usual.clone().sum::<f64>() / usual.count() as f64;
                let threshold = (to_digits(mean, 3) / record.tick).round() * record.tick;
                return (mean > 0.0 || matches!(sense, Sense::Message(_)))
                    .then_some(Test { threshold, ..test });
            }
            let rising = at_ends.iter().filter(|it| self.rate(column, it.0) > 0.0).count();
            let falling = at_ends.iter().filter(|it| self.rate(column, it.0) < 0.0).count();
            (2 * rising.max(falling) > count).then(|| Test {
                column,
                is_above: rising > falling,
                threshold: to_digits(median, 2),
            })
        };
        self.allowed().filter_map(trigger).collect()
    }

    /// In order of preference.
    fn gates(&self) -> Vec<Test> {
        let (record, mut gates) = (self.record, Vec::new());
        let departures = || self.stays.iter().copied().filter(|stay| !stay.is_last);
        for (column, sense) in self.allowed() {
            let values = &record.columns[column].values;
            let extreme = |share| {
                quantile(departures().map(|it| values[it.to]).filter(|it| !it.is_nan()), share)
            };
            let (Some(lowest), Some(highest)) = (extreme(0.0), extreme(1.0)) else { continue };
            let mut add = |is_above, threshold: f64| {
                if threshold.is_finite() {
                    gates.push(Test { column, is_above, threshold: to_digits(threshold, 2) });
                }
            };
            match sense {
                Sense::Rest(_) | Sense::Movement(_) | Sense::Message(_) => add(true, 0.0),
                Sense::Range | Sense::Stimulus => add(true, 0.9 * lowest),
                Sense::Lead(_) | Sense::WaypointsAhead(_) => {
                    let level =
                        if matches!(sense, Sense::Lead(_)) { LEVEL } else { LEVEL_IN_WAYPOINTS };
                    // Where the recordings leave it open, a tie goes to the one who moved first.
                    let tie = if self.goes_first[0] { level } else { -level };
                    let at_start = values[0];
                    for limit in [tie, -tie, at_start + tie, 2.0 * tie, highest + level] {
                        add(false, limit);
                    }
                    for limit in [-tie, tie, at_start - tie, lowest - level] {
                        add(true, limit);
                    }
                }
                _ => {}
            }
        }
        gates
    }

    /// `longest` is the most seconds that one departure can be missed by.
    fn judged(&self, trigger: Test, gates: Vec<Test>, longest: f64) -> Cue {
        let (record, mut spares_first, mut missed) = (self.record, false, 0.0);
        let is_open = |stay: &Stay, tick| gates.iter().all(|it| it.holds(record, stay, tick));
        for &stay in &self.stays {
            if self.is_opening(stay) {
                spares_first |=
                    !trigger.is_patient(record) && !trigger.holds(record, stay, stay.to);
                let is_met = |it: &Test| it.is_patient(record) || it.holds(record, stay, stay.to);
                missed += if gates.iter().all(is_met) { 0.0 } else { 2.0 * longest };
                continue;
            }
            // It must not be able to set out along with the first, however long that one waits.
            let is_ready = |it: &Test| it.is_patient(record) || it.holds(record, stay, stay.from);
            let is_timed = trigger.sense(record) == Sense::OwnRest;
            if stay.is_first && !is_timed && is_ready(&trigger) && gates.iter().all(is_ready) {
                missed += 2.0 * longest;
            }
            let fires =
                stay.ticks().find(|&it| trigger.holds(record, stay, it) && is_open(stay, it));
            let seconds = match fires {
                _ if stay.is_last && record.is_at_end(stay) => 0.0,
                Some(tick) => (stay.to - tick) as f64 * record.tick,
                None if stay.is_last => 0.0,
                None if is_open(stay, stay.to) => self.lateness(trigger, stay),
                None => longest,
            };
            missed += seconds.min(longest);
        }
        Cue { trigger, gates, spares_first, miss: missed / self.timed().count() as f64 }
    }

    /// The seconds after a stay's end in which a trigger would have come true.
    fn lateness(&self, trigger: Test, stay: &Stay) -> f64 {
        let value = trigger.value(self.record, stay, stay.to);
        let rate = match trigger.sense(self.record) {
            Sense::Rest(_) | Sense::Movement(_) if value <= 0.0 => 0.0,
            _ if self.record.columns[trigger.column].word.unit == "s" => 1.0,
            _ => self.rate(trigger.column, stay),
        };
        Some((trigger.threshold - value) / rate).filter(|&it| it >= 0.0).unwrap_or(f64::INFINITY)
    }
}
