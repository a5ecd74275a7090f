//! How well behaviors stand in for recorded subjects, and what the recordings say about each part
//! of them. Behaviors run on the recordings as they are, exactly as a replay runs them.

mod baselines;
mod branches;
mod errors;
mod literals;
mod moments;
mod thresholds;

use std::sync::Arc;

pub use baselines::Baseline;
pub use branches::Branch;
use drillmaster_behavior::Source;
use drillmaster_world::{
    Activity, Body, Drill, EntityState, Episode, Outcome, Pair, Setting, Simulator, Trial,
};
pub use errors::{Errors, Measures};
pub use moments::{Conduct, Moment};
use rayon::prelude::*;
use serde::Serialize;
pub use thresholds::Threshold;

use crate::error::{LearnError, Result};
use crate::{Holding, Split};

/// Which part of the recordings the behaviors were not fitted to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unseen {
    /// All of it, as far as is known.
    All,
    /// Some stretches of the runs.
    Stretches,
    /// Some pairs, whole.
    Pairs,
    /// None of it.
    Nothing,
}

/// All that was measured.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Measurement {
    /// Which part of the recordings is a test.
    pub unseen: Unseen,
    /// Seconds between the restarts of [`Measures::stretches`].
    pub stretch_seconds: f64,
    /// Whether the subjects' headings were recorded. If not, turning and waiting look alike.
    pub has_heading: bool,
    /// The names of the pairs, in the order of [`Measures::pairs`].
    pub pairs: Vec<String>,
    /// In the order given.
    pub behaviors: Vec<Assessment>,
    /// Best first.
    pub baselines: Vec<Baseline>,
}

/// What was measured of one behavior.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Assessment {
    /// As given.
    pub name: String,
    /// Whether its [`Measures::decisive`] error in distance is less than every baseline's.
    pub beats_baselines: bool,
    /// How far it is from the recordings.
    pub errors: Measures,
    /// The numbers in its conditions, in the order of the text.
    pub thresholds: Vec<Threshold>,
    /// The share of the recordings and thresholds that were examined: below 1 for large inputs.
    pub examined: f64,
    /// Its actions, and the branches that never ran.
    pub branches: Vec<Branch>,
    /// Where it departs most from the recordings, worst first.
    pub moments: Vec<Moment>,
    /// The body of any subject without an `individual` block.
    #[serde(skip)]
    pub body: Body,
    /// The pairs, on the ticks of its body.
    #[serde(skip)]
    pub episodes: Arc<[Episode]>,
    /// Its state at each tick of each episode, with no restarts.
    #[serde(skip)]
    pub runs: Vec<Vec<EntityState>>,
}

/// Measures named behaviors on `pairs`. With no `split`, all of the recordings count as unseen.
/// The result does not depend on the number of threads.
pub fn measure(
    behaviors: &[(&str, &Source)],
    pairs: &[Pair],
    split: Option<&Split>,
    simulator: &dyn Simulator,
) -> Result<Measurement> {
    let pairs: Vec<Pair> = pairs.iter().map(comparable).collect::<Result<_>>()?;
    let mut benches: Vec<Bench<'_>> = Vec::new();
    for &(name, source) in behaviors {
        benches.push(Bench::new(name, source, &pairs, &benches, simulator)?);
    }
    let finest = crate::numeric::least(&benches, |bench| bench.drill.body().tick);
    let Some(finest) = finest.filter(|_| !pairs.is_empty()) else {
        return Err(LearnError::Input("there must be a behavior and a pair to score".into()));
    };
    let unseen = match split {
        None => Unseen::All,
        Some(split) if split.blocks() == 0 => Unseen::Nothing,
        Some(split) if is_whole(split, finest) => Unseen::Pairs,
        Some(_) => Unseen::Stretches,
    };
    let slowest = benches.iter().map(Bench::cadence).fold(0.0, f64::max);
    let split = match split {
        Some(split) => split.clone(),
        None => Split::new(&pairs, slowest, Holding::Nothing)?,
    };
    let baselines = baselines::measure(&finest.episodes, &split, finest.can_restart());
    let assess = |bench: &Bench<'_>| bench.assess(&split, &baselines[0]);
    Ok(Measurement {
        unseen,
        stretch_seconds: split.seconds(),
        has_heading: finest.episodes.iter().all(|episode| episode.has_heading),
        pairs: pairs.iter().map(Pair::name).collect(),
        behaviors: benches.iter().map(assess).collect::<Result<_>>()?,
        baselines,
    })
}

/// Whether each pair is either held out whole or not at all.
fn is_whole(split: &Split, bench: &Bench<'_>) -> bool {
    bench.episodes.iter().enumerate().all(|(index, episode)| {
        let stretches = split.stretches(index, episode);
        stretches.windows(2).all(|two| two[0].block.is_some() == two[1].block.is_some())
    })
}

/// The part of a pair in which there is a recorded subject to compare with.
fn comparable(pair: &Pair) -> Result<Pair> {
    let (start, end) = pair.span()?;
    match pair.rows_between(start, end) {
        0 | 1 => Err(LearnError::Input(format!(
            "{} is too short to score: the subject needs at least two rows beside its target; `replay` can start from one",
            pair.name()
        ))),
        _ => Ok(pair.while_recorded()),
    }
}

/// One behavior with all that is needed to try it.
struct Bench<'a> {
    name: &'a str,
    source: &'a Source,
    drill: Drill,
    episodes: Arc<[Episode]>,
    simulator: &'a dyn Simulator,
}

/// What a behavior did in one episode.
struct Run {
    states: Vec<EntityState>,
    activities: Vec<Activity>,
}

impl<'a> Bench<'a> {
    /// Shares the episodes of any of `others` that has the same tick.
    fn new(
        name: &'a str,
        source: &'a Source,
        pairs: &[Pair],
        others: &[Self],
        simulator: &'a dyn Simulator,
    ) -> Result<Self> {
        let drill = Drill::compile(source.file(), None, simulator.vocabulary())
            .map_err(|errors| LearnError::Input(source.render(&errors)))?;
        let tick = drill.body().tick;
        let episodes: Arc<[Episode]> = match others.iter().find(|it| it.drill.body().tick == tick) {
            Some(other) => other.episodes.clone(),
            None => pairs.iter().map(|pair| Episode::new(pair, tick)).collect::<Result<_, _>>()?,
        };
        let is_known = |episode: &Episode| episode.is_known[1..].contains(&true);
        if !episodes.is_empty() && !episodes.iter().any(is_known) {
            return Err(LearnError::Input(format!(
                "{name} cannot be scored: none of its ticks, {tick} s apart, falls where both tracks are recorded; give its `body` a shorter `tick`"
            )));
        }
        Ok(Self { name, source, drill, episodes, simulator })
    }

    /// Distances alone give no state to put a subject back in.
    fn can_restart(&self) -> bool {
        self.simulator.can_restart() && self.episodes.iter().all(|episode| episode.has_positions)
    }

    fn cadence(&self) -> f64 {
        self.drill.body().get(Setting::Cadence)
    }

    /// The ticks in the fewest decisions that last `seconds`, and outlast the body's delay.
    fn ticks_in(&self, seconds: f64) -> usize {
        let body = self.drill.body();
        let decisions = ((seconds + body.delay) / self.cadence() - 1e-9).ceil().max(1.0);
        decisions as usize * body.ticks_per_decision as usize
    }

    /// Runs every episode, restarting at the ticks that `restarts` gives for its index.
    fn run(&self, restarts: impl Fn(usize, &Episode) -> Vec<usize> + Sync) -> Result<Vec<Run>> {
        let run = |(index, episode): (usize, &Episode)| {
            let trial = Trial { episode, drill: &self.drill, restarts: &restarts(index, episode) };
            let mut outcome = Outcome { activities: Some(Vec::new()), ..Outcome::default() };
            self.simulator.simulate(&trial, &mut outcome)?;
            Ok(Run { states: outcome.states, activities: outcome.activities.unwrap_or_default() })
        };
        self.episodes.par_iter().enumerate().map(run).collect()
    }

    fn assess(&self, split: &Split, best_baseline: &Baseline) -> Result<Assessment> {
        let states = |runs: Vec<Run>| runs.into_iter().map(|run| run.states).collect::<Vec<_>>();
        let can_restart = self.can_restart();
        let whole = self.run(|_, _| Vec::new())?;
        let branches = branches::count(self, &whole)?;
        let runs = states(whole);
        let restarted = can_restart
            .then(|| self.run(|index, episode| errors::restarts(split, index, episode)).map(states))
            .transpose()?;
        let errors = Measures::new(&self.episodes, split, &runs, restarted.as_deref());
        let ((thresholds, examined), moments) = match can_restart {
            true => (thresholds::examine(self)?, moments::find(self, &branches)?),
            false => Default::default(),
        };
        Ok(Assessment {
            name: self.name.to_owned(),
            beats_baselines: errors.decisive().distance < best_baseline.errors.decisive().distance,
            errors,
            thresholds,
            examined,
            branches,
            moments,
            body: *self.drill.body(),
            episodes: self.episodes.clone(),
            runs,
        })
    }
}

/// Every `period`th tick at which the subject's state is known.
fn restarts_every(period: usize, episode: &Episode) -> Vec<usize> {
    (period..episode.ticks() - 1).step_by(period).filter(|&tick| episode.is_known[tick]).collect()
}

/// The tick of an activity.
fn tick_of(activity: &Activity, episode: &Episode) -> usize {
    (((activity.time - episode.start) / episode.tick).round() as usize).min(episode.ticks() - 1)
}
