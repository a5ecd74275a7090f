//! How fast an entity goes while it moves: by the slope, and by what happens around it.

mod factor;
mod fit;

use self::factor::{Factor, product};
use self::fit::Fit;
use super::record::Record;
use super::words::{Sense, amount};
use crate::numeric::{least, to_digits};

/// Meters of the shortest stretch whose speed is measured: on a clean track, and for each meter of noise.
const SHORTEST: f64 = 8.0;
const ABOVE_NOISE: f64 = 25.0;
/// The longest, in shortest ones: where something may happen on the way, and where nothing can.
const LONGEST: (f64, f64) = (3.0, 10.0);
const MOST_STRETCHES: usize = 2000;
/// Shares of its least and greatest value on the recordings, beyond which a formula is not trusted.
/// Steeper ground slows people further, but seldom speeds them up.
const TRUSTED: (f64, f64) = (0.5, 1.05);

/// A piece of a move.
struct Stretch {
    meters: f64,
    seconds: f64,
    /// In its middle.
    tick: usize,
    slope: f64,
}

impl Stretch {
    fn speed(&self) -> f64 {
        self.meters / self.seconds
    }
}

/// A speed times some factors, within limits.
#[derive(Clone, Debug)]
pub(super) struct Pace {
    speed: f64,
    factors: Vec<Factor>,
    limits: (f64, f64),
    /// The mean meters per second on the move.
    pub(super) mean: f64,
}

impl Pace {
    /// None if the entity never gets on along its route.
    pub(super) fn fit(record: &Record) -> Option<Self> {
        let stretches = stretches(record);
        let seconds: f64 =
            record.moves().map(|(from, to)| (to.from - from.to) as f64 * record.tick).sum();
        let along = record.values(Sense::Along);
        let meters: f64 = record.moves().map(|(from, to)| along[to.from] - along[from.to]).sum();
        let mean = Some(meters / seconds).filter(|it| *it > 0.0 && it.is_finite())?.min(1e4);
        // A smooth factor, once taken, hides the steps that would have fitted better.
        let [smooth, stepped] =
            [true, false].map(|allows_hills| Fit { record, stretches: &stretches, allows_hills });
        let factors = least([smooth.factors(), stepped.factors()], |it| {
            if it.is_empty() { f64::INFINITY } else { smooth.cost(it) }
        })?;
        // The speed is what makes the moves take as long in all as they did.
        let at_unit_speed = |it: &Stretch| it.meters / product(&factors, it, record);
        let effort = stretches.iter().map(at_unit_speed).sum::<f64>()
            / stretches.iter().map(|it| it.meters).sum::<f64>();
        let speed = if factors.is_empty() { mean } else { mean * effort };
        let speeds = || stretches.iter().map(|it| speed * product(&factors, it, record));
        let limits = (
            to_digits(TRUSTED.0 * speeds().fold(mean, f64::min), 2),
            to_digits(TRUSTED.1 * speeds().fold(mean, f64::max), 3),
        );
        Some(Self { speed, factors, limits, mean })
    }

    /// The most that it asks for.
    pub(super) fn fastest(&self) -> f64 {
        if self.is_constant() { 1.1 * self.speed } else { self.limits.1 }
    }

    pub(super) fn is_constant(&self) -> bool {
        self.factors.is_empty()
    }

    /// As an expression, with the speed multiplied by `scale`.
    pub(super) fn text(&self, record: &Record, scale: f64) -> String {
        let factors: String = self.factors.iter().map(|it| it.text(record)).collect();
        let product = amount(to_digits(self.speed * scale, 3), "m/s") + &factors;
        match self.factors.iter().all(|it| matches!(it, Factor::Step { .. } | Factor::Curve(_))) {
            true => product,
            false => format!(
                "clamp({product}, {}, {})",
                amount(self.limits.0, "m/s"),
                amount(self.limits.1, "m/s")
            ),
        }
    }

    /// For a report.
    pub(super) fn describe(&self, record: &Record) -> String {
        let word = |factor: &Factor| match *factor {
            Factor::Hill(_) | Factor::Curve(_) => "slope",
            Factor::Step { column, .. } | Factor::Trend { column, .. } => {
                &record.columns[column].word.text
            }
        };
        let mut words: Vec<&str> = self.factors.iter().map(word).collect();
        words.sort_unstable();
        words.dedup();
        let mean = amount(to_digits(self.mean, 3), "m/s");
        match words.is_empty() {
            true => format!("goes at {mean}"),
            false => format!(
                "goes at {mean} on average, at a pace that depends on {}",
                words.join(" and ")
            ),
        }
    }
}

/// The moves, cut at waypoints where those are far enough apart.
fn stretches(record: &Record) -> Vec<Stretch> {
    let (along, slopes) = (record.values(Sense::Along), record.values(Sense::Slope));
    let total: f64 = record.moves().map(|(from, to)| along[to.from] - along[from.to]).sum();
    let shortest = SHORTEST.max(ABOVE_NOISE * record.noise).max(total / MOST_STRETCHES as f64);
    let is_event = |sense| matches!(sense, Sense::Range | Sense::Stimulus | Sense::Message(_));
    let is_eventful = record.columns.iter().any(|it| is_event(it.word.sense));
    let longest = shortest * if is_eventful { LONGEST.0 } else { LONGEST.1 };
    let mut stretches = Vec::new();
    for (before, after) in record.moves() {
        let (route, mut first) = (&record.routes[before.run], before.to);
        for tick in before.to + 1..=after.from {
            let meters = along[tick] - along[first];
            let turns =
                route.progress(along[tick]).floor() != route.progress(along[tick - 1]).floor();
            if meters >= shortest && (turns || tick == after.from || meters >= longest) {
                let slope = slopes[first..tick].iter().sum::<f64>() / (tick - first) as f64;
                let seconds = (tick - first) as f64 * record.tick;
                stretches.push(Stretch { meters, seconds, tick: first.midpoint(tick), slope });
                first = tick;
            } else if turns
                && meters < shortest
                && route.places().len() as f64 * shortest * 2.0 < route.length()
            {
                // A scrap before a corner would mix two slopes.
                first = tick;
            }
        }
    }
    stretches
}
