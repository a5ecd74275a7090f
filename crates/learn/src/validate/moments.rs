//! The moments at which a behavior and a recorded subject part ways fastest.

use std::ops::Range;

use drillmaster_world::{Change, EntityState, Episode};
use serde::Serialize;

use super::{Bench, Branch, Run, restarts_every, tick_of};
use crate::Difference;
use crate::calibrate::noise;
use crate::error::Result;
use crate::numeric::least;

/// Seconds between restarts.
const HORIZON: f64 = 4.0;
/// Standard deviations of a track's noise that two positions can be apart by chance.
const NOISE_MULTIPLE: f64 = 6.0;
/// Meters apart that nobody would notice.
const LEAST_ERROR: f64 = 0.05;
/// Neighbors on each side that a moment may take in, if their error is at least half of its own.
const REACH: usize = 3;
const MOST_MOMENTS: usize = 8;

/// A time at which the behavior, started from the recorded state, does not do as the subject did.
/// Speeds, distances and the action are those of its worst few seconds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Moment {
    /// The index of the pair.
    pub pair: usize,
    /// When it begins, on the recording's clock.
    pub from: f64,
    /// When it ends.
    pub to: f64,
    /// Meters between the two subjects, at most.
    pub error: f64,
    /// Meters to the target, from which both started.
    pub distance: f64,
    /// What the recorded subject did.
    pub recorded: Conduct,
    /// What the behavior did.
    pub simulated: Conduct,
    /// The source text of the action that is most to blame, if it was in any.
    pub action: Option<String>,
}

/// How a subject moved for a few seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Conduct {
    /// Its mean speed, in meters per second.
    pub speed: f64,
    /// Meters to the target at the end.
    pub distance: f64,
}

/// The ticks from one restart to the next.
struct Window {
    pair: usize,
    ticks: Range<usize>,
    error: f64,
    /// The part of `error` that noise cannot explain.
    excess: f64,
}

/// Worst first.
pub(super) fn find(bench: &Bench<'_>, branches: &[Branch]) -> Result<Vec<Moment>> {
    let period = bench.ticks_in(HORIZON);
    let runs = bench.run(|_, episode| restarts_every(period, episode))?;
    let mut windows = Vec::new();
    for (pair, (episode, run)) in bench.episodes.iter().zip(&runs).enumerate() {
        let floor = LEAST_ERROR + NOISE_MULTIPLE * noise(episode.pair.subject());
        for start in (0..episode.ticks() - 1).step_by(period).filter(|&it| episode.is_known[it]) {
            let known = (start + 1..episode.ticks()).take_while(|&tick| episode.is_known[tick]);
            let ticks = start + 1..start + 1 + known.take(period).count();
            let errors = Difference::over(episode, &run.states, ticks.clone());
            let error = errors.map(|off| off.position_squared).fold(0.0, f64::max).sqrt();
            windows.push(Window { pair, ticks, error, excess: error - floor });
        }
    }
    windows.retain(|window| window.excess > 0.0);

    let mut moments = Vec::new();
    while moments.len() < MOST_MOMENTS
        && let Some(peak) = least(0..windows.len(), |&index| -windows[index].excess)
    {
        let joins = |index: usize, left: usize| {
            let (before, after) = (&windows[left], &windows[left + 1]);
            (before.pair, before.ticks.end) == (after.pair, after.ticks.start)
                && 2.0 * windows[index].excess >= windows[peak].excess
        };
        let earlier = (0..peak).rev().take(REACH).take_while(|&index| joins(index, index));
        let later = (peak + 1..windows.len()).take(REACH).take_while(|&it| joins(it, it - 1));
        let (first, last) = (earlier.last().unwrap_or(peak), later.last().unwrap_or(peak));
        let Window { pair, ref ticks, error, .. } = windows[peak];
        let (episode, run) = (&bench.episodes[pair], &runs[pair]);
        moments.push(Moment {
            pair,
            from: episode.time(windows[first].ticks.start - 1),
            to: episode.time(windows[last].ticks.end - 1),
            error,
            distance: episode.distances()[ticks.start - 1],
            recorded: Conduct::of(&episode.subject, episode, ticks),
            simulated: Conduct::of(&run.states, episode, ticks),
            action: main_action(run, episode, ticks, branches),
        });
        windows.drain(first..=last);
    }
    Ok(moments)
}

impl Conduct {
    fn of(states: &[EntityState], episode: &Episode, ticks: &Range<usize>) -> Self {
        let speeds = states[ticks.clone()].iter().map(|state| state.speed);
        Self {
            speed: speeds.sum::<f64>() / ticks.len() as f64,
            distance: states[ticks.end - 1].position.distance(episode.target()[ticks.end - 1]),
        }
    }
}

/// The action in force over the steps that lead to `ticks` and add the most to the error.
fn main_action(
    run: &Run,
    episode: &Episode,
    ticks: &Range<usize>,
    branches: &[Branch],
) -> Option<String> {
    let starts: Vec<_> = run.activities.iter().filter(|it| it.change == Change::Start).collect();
    let in_force = |tick: usize| {
        starts[..starts.partition_point(|start| tick_of(start, episode) < tick)].last()?.node
    };
    let blame = |node| {
        let own = ticks.clone().filter(|&tick| in_force(tick) == node);
        own.map(|tick| 1e-6 + (run.states[tick].speed - episode.subject[tick].speed).abs())
            .sum::<f64>()
    };
    let mut nodes: Vec<_> = ticks.clone().map(in_force).collect();
    nodes.sort_unstable();
    nodes.dedup();
    let node = least(nodes, |&node| -blame(node))??;
    Some(branches.iter().find(|branch| branch.ids.contains(&node))?.text.clone())
}
