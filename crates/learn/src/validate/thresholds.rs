//! The range over which each threshold fits the recordings about equally well.
//!
//! One number at a time is changed, and the behavior is restarted from the recorded state every
//! few seconds: over whole runs, one early decision would drown out all the others.

use drillmaster_behavior::ast::Expr;
use drillmaster_world::{Drill, Episode, Outcome, Pair, Trial};
use rayon::prelude::*;
use serde::Serialize;

use super::literals::{self, Holders, Literal};
use super::{Bench, restarts_every};
use crate::Objective;
use crate::error::Result;
use crate::numeric::{least, to_digits};
use crate::objective::Squares;

/// Seconds between restarts: enough for a wrong decision to move a heavy body.
const HORIZON: f64 = 2.0;
/// Restarts whose errors are pooled, because neighbors are not independent.
const RESTARTS_PER_BLOCK: usize = 5;
/// A value whose squared error exceeds the least by up to this share fits as well.
const ALWAYS_AS_GOOD: f64 = 0.01;
/// Up to this share, it fits as well if chance could explain the excess.
const NEVER_AS_GOOD: f64 = 0.10;
/// The first values tried lie this many times the written one to either side of it.
const LADDER: [f64; 11] = [0.02, 0.06, 0.15, 0.3, 0.5, 0.75, 1.0, 2.0, 5.0, 30.0, 1000.0];
/// Times that the gap at each end of the range is halved.
const HALVINGS: usize = 10;
/// Ticks times thresholds that are examined for one behavior, each about 40 times.
const MOST_TICKS: f64 = 500_000.0;
const MOST_THRESHOLDS: usize = 200;

/// A number in a condition, and what the recordings say about it. All values are in `unit`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Threshold {
    /// The first condition that reads it, as source text.
    pub condition: String,
    /// The parameter of the first tree that it is a value of, if any.
    pub parameter: Option<String>,
    /// The individual whose own value it is, if any.
    pub individual: Option<String>,
    /// Its line in the file.
    pub line: usize,
    /// As written.
    pub value: f64,
    /// As written.
    pub unit: String,
    /// The least value that fits about as well as any; none if the recordings set no such bound.
    pub low: Option<f64>,
    /// The greatest.
    pub high: Option<f64>,
    /// Whether `value` lies in that range.
    pub is_plausible: bool,
}

/// The thresholds that apply to some subject, and the share of the work that was done.
pub(super) fn examine(bench: &Bench<'_>) -> Result<(Vec<Threshold>, f64)> {
    let file = bench.source.file();
    let Some(entry) = file.tree(bench.drill.behavior().name()) else { return Ok((vec![], 1.0)) };
    let mut literals = literals::find(file, entry, bench.simulator.vocabulary());
    literals.retain(|literal| holders(literal, &bench.episodes).next().is_some());
    let found = literals.len();
    literals.truncate(MOST_THRESHOLDS);

    let episodes = literals.iter().flat_map(|literal| holders(literal, &bench.episodes));
    let share = (MOST_TICKS / episodes.map(Episode::ticks).sum::<usize>() as f64).min(1.0);
    let beginning = |episode: &Episode| {
        let ticks = (share * episode.ticks() as f64).ceil() as usize;
        let to = episode.time(ticks).min(episode.pair.to);
        Episode::new(&Pair { to, ..episode.pair.clone() }, episode.tick)
    };
    let episodes = bench.episodes.iter().map(beginning).collect::<Result<Vec<_>, _>>()?;
    let examine = |literal| Probe { bench, literal, episodes: &episodes }.threshold();
    let thresholds: Vec<_> =
        literals.par_iter().with_max_len(1).map(examine).collect::<Result<_>>()?;
    let examined = share * literals.len().max(1) as f64 / found.max(1) as f64;
    Ok((thresholds.into_iter().flatten().collect(), examined))
}

fn holders<'a>(literal: &'a Literal, episodes: &'a [Episode]) -> impl Iterator<Item = &'a Episode> {
    episodes.iter().filter(|episode| literal.holders.include(&episode.pair.subject().name))
}

struct Probe<'a> {
    bench: &'a Bench<'a>,
    literal: &'a Literal,
    episodes: &'a [Episode],
}

/// The squared error in each block of restarts, with the threshold at one value.
struct Sample {
    value: f64,
    blocks: Vec<f64>,
    total: f64,
}

impl Probe<'_> {
    /// None for a number that cannot be anything else, such as an exponent.
    fn threshold(&self) -> Result<Option<Threshold>> {
        let &Literal { value, unit, limits: (least, most), .. } = self.literal;
        let scale = if value == 0.0 { 1.0 } else { value.abs() };
        let offsets = LADDER.iter().flat_map(|step| [-step * scale, step * scale]);
        let within = |value: f64| value.clamp(least / unit.factor(), most / unit.factor());
        let mut samples = Vec::new();
        self.sample(
            offsets.map(|it| within(to_digits(value + it, 6))).chain([value]),
            &mut samples,
        )?;
        if samples.len() < 2 {
            return Ok(None);
        }
        for _ in 0..HALVINGS {
            let (first, last) = plausible(&samples, value);
            let middle = |index: usize| {
                let (left, right) = (samples.get(index)?, samples.get(index + 1)?);
                Some(to_digits(left.value.midpoint(right.value), 6))
            };
            let middles = [first.checked_sub(1).and_then(middle), middle(last)];
            self.sample(middles.into_iter().flatten(), &mut samples)?;
        }
        let (first, last) = plausible(&samples, value);
        let (low, high) = (samples[first].value, samples[last].value);
        Ok(Some(Threshold {
            condition: self.literal.condition.clone(),
            parameter: self.literal.parameter.clone(),
            individual: match &self.literal.holders {
                Holders::Only(name) => Some(name.clone()),
                Holders::AllBut(_) => None,
            },
            line: self.bench.source.position(self.literal.span).map_or(0, |(line, _)| line),
            value,
            unit: unit.to_string(),
            low: (first > 0).then_some(low),
            high: (last + 1 < samples.len()).then_some(high),
            is_plausible: (low..=high).contains(&value),
        }))
    }

    /// Adds, in order, those of `values` that are new and that the language accepts here.
    fn sample(&self, values: impl Iterator<Item = f64>, samples: &mut Vec<Sample>) -> Result<()> {
        let Bench { source, simulator, .. } = self.bench;
        let (period, mut outcome) = (self.bench.ticks_in(HORIZON), Outcome::default());
        for value in values.filter(|value| value.is_finite()).map(|value| value + 0.0) {
            let Err(place) = samples.binary_search_by(|it| it.value.total_cmp(&value)) else {
                continue;
            };
            let number = Expr::number(value, self.literal.unit).to_string();
            let changed = source.replace(self.literal.span, &number);
            let drill = Drill::compile(changed.file(), None, simulator.vocabulary());
            let Some(drill) = drill.ok().filter(|_| !changed.has_errors()) else { continue };
            let mut blocks = Vec::new();
            for episode in holders(self.literal, self.episodes) {
                let restarts = &restarts_every(period, episode);
                simulator.simulate(&Trial { episode, drill: &drill, restarts }, &mut outcome)?;
                let length = period * RESTARTS_PER_BLOCK;
                blocks.extend((1..episode.ticks()).step_by(length).map(|first| {
                    let ticks = first..episode.ticks().min(first + length);
                    Squares::LIKENESS.error(episode, &outcome.states, ticks)
                }));
            }
            samples.insert(place, Sample { value, total: blocks.iter().sum(), blocks });
        }
        Ok(())
    }
}

/// The first and last index of the run of samples that fit about as well as the best: around the
/// written value if that is one of them, and otherwise around the best.
fn plausible(samples: &[Sample], written: f64) -> (usize, usize) {
    let best = least(0..samples.len(), |&index| samples[index].total).unwrap_or(0);
    let fits = |index: &usize| samples[*index].fits_like(&samples[best]);
    let start = samples.iter().position(|it| it.value == written).filter(fits).unwrap_or(best);
    let first = (0..start).rev().take_while(fits).last();
    let last = (start + 1..samples.len()).take_while(fits).last();
    (first.unwrap_or(start), last.unwrap_or(start))
}

impl Sample {
    fn fits_like(&self, best: &Self) -> bool {
        const ROUNDING: f64 = 1e-9;
        let differences = self.blocks.iter().zip(&best.blocks).map(|(own, other)| own - other);
        let by_chance = 2.0 * differences.map(|it| it * it).sum::<f64>().sqrt();
        let allowed = by_chance.min(NEVER_AS_GOOD * best.total).max(ALWAYS_AS_GOOD * best.total);
        self.total - best.total <= allowed + ROUNDING
    }
}
