//! Why a lone subject halts: because of something near or sudden, or because a halt is due.

use super::cue::{Cue, Search, Test};
use super::record::{Record, Stay};
use super::words::{Sense, amount};
use crate::numeric::{least, quantile, to_digits};

const MOST_REACTIONS: usize = 3;
/// Seconds that a reaction may take.
const REACTING: f64 = 2.0;
/// The mean deviation, as a share of the mean, up to which intervals count as regular.
const REGULAR: f64 = 0.25;
/// Meters of the mean leg below which waypoints are only a way to draw a line.
const REAL_LEG: f64 = 15.0;

/// Halts that follow on something.
pub(super) struct Reaction<'a> {
    pub(super) trigger: Test,
    /// What ends them; none if the recordings end first.
    pub(super) cue: Option<Cue>,
    pub(super) stays: Vec<&'a Stay>,
}

/// Halts that fall due.
pub(super) struct Rests<'a> {
    /// What is counted between them.
    pub(super) sense: Sense,
    pub(super) interval: f64,
    /// The count at which the halt before the first would have ended.
    pub(super) origin: f64,
    /// Whether a reaction counts as a rest.
    pub(super) counts_reactions: bool,
    /// The mean deviation of the intervals, as a share of their mean.
    irregularity: f64,
    pub(super) seconds: f64,
    pub(super) stays: Vec<&'a Stay>,
}

/// Whether a subject chose to halt, rather than arrived or ceased to be recorded.
fn is_chosen(record: &Record, stay: &Stay) -> bool {
    !(stay.is_first || stay.is_last && (stay.from == stay.to || record.is_at_end(stay)))
}

/// The reactions, each explaining halts that the earlier ones leave, and the rests for the others.
pub(super) fn explain(
    record: &Record,
    has_given_routes: bool,
) -> (Vec<Reaction<'_>>, Option<Rests<'_>>) {
    let mut left: Vec<&Stay> = record.stays.iter().filter(|it| is_chosen(record, it)).collect();
    let mut reactions = Vec::new();
    while reactions.len() < MOST_REACTIONS
        && let Some(reaction) = Reaction::find(record, &left)
    {
        left.retain(|stay| reaction.stays.iter().all(|it| it.from != stay.from));
        reactions.push(reaction);
    }
    left.retain(|stay| !stay.is_last);
    let has_real_waypoints = has_given_routes
        && record.routes.iter().all(|it| it.length() > REAL_LEG * it.points().len() as f64);
    let senses = [Sense::SinceStart, Sense::Along]
        .into_iter()
        .chain(has_real_waypoints.then_some(Sense::Progress));
    let ways = senses.flat_map(|sense| [(sense, true), (sense, false)]);
    // Time is what people usually count, so another measure must be clearly more regular.
    let doubt = |it: &Rests<'_>| match it.sense {
        Sense::SinceStart => it.irregularity.min(REGULAR),
        Sense::Along => 1.5 * it.irregularity + 0.005,
        _ => 1.5 * it.irregularity - 0.005,
    };
    (reactions, least(ways.filter_map(|(sense, all)| Rests::fit(record, &left, sense, all)), doubt))
}

impl<'a> Reaction<'a> {
    /// The threshold that is first passed just as the most halts begin, less the moves on which it
    /// is passed without one.
    fn find(record: &'a Record, left: &[&Stay]) -> Option<Self> {
        let near = record.ticks(REACTING + record.blur).max(1);
        let of_column = |(index, column): (usize, &super::record::Column)| {
            let is_event = matches!(column.word.sense, Sense::Stimulus | Sense::Message(_));
            (is_event || column.word.sense == Sense::Range).then_some(())?;
            let lowest = |from: usize, to: usize| {
                column.values[from.min(to)..to].iter().fold(f64::INFINITY, |low, &it| low.min(it))
            };
            // For each move: the least value on the way, that as it ends, and the halt.
            let lows = |(before, after): (&'a Stay, &'a Stay)| {
                let ending = after.from.saturating_sub(near).max(before.to);
                let is_left = left.binary_search_by_key(&after.from, |it| it.from).is_ok();
                let at_end = lowest(ending, after.to.min(after.from + near) + 1);
                (
                    lowest(before.to + near, ending),
                    if is_left { at_end } else { f64::INFINITY },
                    after,
                )
            };
            let moves: Vec<(f64, f64, &Stay)> = record.moves().map(lows).collect();
            let explained =
                |limit: f64| moves.iter().filter(move |it| it.1 <= limit && limit < it.0);
            let merit = |limit: f64| {
                explained(limit).count() as f64
                    - moves.iter().filter(|it| it.0 <= limit).count() as f64
            };
            let recent = 1.0_f64.max(2.0 * record.tick);
            let limits = moves.iter().map(|it| it.1).filter(|it| it.is_finite()).take(500);
            let limit = if is_event { recent } else { least(limits, |&it| -merit(it))? };
            let stays: Vec<&Stay> = explained(limit).map(|it| it.2).collect();
            let at_halts = quantile(
                stays.iter().map(|it| column.values[it.from]).filter(|it| it.is_finite()),
                0.5,
            );
            let threshold = if is_event { recent } else { to_digits(at_halts?, 2) };
            // One halt near somebody is a coincidence.
            (merit(limit) >= if is_event { 1.0 } else { 2.0 })
                .then(|| (merit(limit), Test { column: index, is_above: false, threshold }, stays))
        };
        let (_, trigger, stays) =
            least(record.columns.iter().enumerate().filter_map(of_column), |it| -it.0)?;
        let allows = |sense| {
            matches!(sense, Sense::OwnRest | Sense::Message(_)) || sense == trigger.sense(record)
        };
        let goes_first = &vec![false; record.routes.len()];
        let mut cue = Search { record, stays: stays.clone(), goes_first, allows: &allows }.best();
        let is_range =
            |it: &&mut Cue| it.trigger.sense(record) == Sense::Range && it.trigger.is_above;
        if let Some(Cue { trigger: ending, .. }) = cue.as_mut().filter(is_range) {
            // A behavior moves on only a tick after its wait has ended.
            let values = &record.columns[ending.column].values;
            let ended = stays.iter().filter(|it| !it.is_last && it.to >= it.from + 2);
            let earlier = ended.map(|it| values[it.to - 2].midpoint(values[it.to - 1]));
            if let Some(meters) = quantile(earlier.filter(|it| it.is_finite()), 0.5) {
                ending.threshold =
                    to_digits(meters, 2).max(trigger.threshold.min(ending.threshold));
            }
        }
        Some(Self { trigger, cue, stays })
    }
}

impl<'a> Rests<'a> {
    fn fit(
        record: &Record,
        stays: &[&'a Stay],
        sense: Sense,
        counts_reactions: bool,
    ) -> Option<Self> {
        let counts = record.values(sense);
        let (mut firsts, mut later, mut unfinished) = (Vec::new(), Vec::new(), Vec::new());
        let (mut since, mut is_first) = (0.0, true);
        for stay in &record.stays {
            let is_rest = stays.binary_search_by_key(&stay.from, |it| it.from).is_ok();
            if is_rest {
                if is_first { &mut firsts } else { &mut later }.push(counts[stay.from] - since);
            } else if stay.is_last && !stay.is_first {
                unfinished.push(counts[stay.from] - since);
            }
            if stay.is_first || is_rest || counts_reactions {
                (since, is_first) = (counts[stay.to], stay.is_first);
            }
        }
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        // A recording may begin at any point of the cycle.
        let mut intervals =
            if later.len() >= 2 { later.clone() } else { [&firsts[..], &later].concat() };
        let usual = mean(&intervals);
        intervals.extend(unfinished.iter().filter(|&&it| it > usual));
        let deviations: Vec<f64> = intervals.iter().map(|it| (it - usual).abs()).collect();
        let irregularity =
            Some(mean(&deviations) / usual).filter(|it| it.is_finite() && usual > 0.0)?;
        let total: f64 = [firsts.clone(), later, unfinished].concat().iter().sum();
        let mut interval = if irregularity <= REGULAR { usual } else { total / stays.len() as f64 };
        let phase = mean(&firsts) - interval;
        let mut origin = match irregularity <= REGULAR {
            true if phase.abs() > 0.05 * interval => phase,
            true => 0.0,
            // A walk of any length then has as many halts as it should, on average.
            false => -interval / 2.0,
        };
        if sense == Sense::Progress {
            let is_at_waypoint =
                |stay: &&Stay| (counts[stay.from] - counts[stay.from].round()).abs() < 0.1;
            (stays.iter().all(is_at_waypoint) && stays.len() >= 2).then_some(())?;
            (interval, origin) = (interval.round().max(1.0), 1.0 + origin.round());
        }
        let durations: Vec<f64> =
            stays.iter().map(|it| (it.to - it.from) as f64 * record.tick).collect();
        Some(Self {
            sense,
            interval: to_digits(interval, 3),
            origin: origin.round(),
            counts_reactions,
            irregularity,
            seconds: to_digits(mean(&durations), 3).round().max(1.0),
            stays: stays.to_vec(),
        })
    }

    /// For a report.
    pub(super) fn describe(&self) -> String {
        let unit = match self.sense {
            Sense::SinceStart => "s",
            Sense::Along => "m",
            _ => "waypoints",
        };
        let (count, every) = (self.stays.len(), amount(self.interval, unit));
        let rule = format!("for {} s after every {every}", self.seconds);
        match count {
            1 => format!("It halts once, which is taken to be a rule: {rule}."),
            _ if self.irregularity <= REGULAR => format!("It halts {count} times, {rule}."),
            _ => format!(
                "It halts {count} times with no pattern. The same time is spent by halting {rule}."
            ),
        }
    }
}
