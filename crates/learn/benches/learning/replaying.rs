//! Errors over whole runs, as `replay` would give them.

use drillmaster_learn::Difference;
use drillmaster_sim::OpenGround;
use drillmaster_world::{Drill, EntityState, Episode, Outcome, Pair, Simulator, Trial};

/// Root mean squares, pooled over all pairs and ticks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Errors {
    /// Meters.
    pub(crate) distance: f64,
    /// Meters per second.
    pub(crate) speed: f64,
}

pub(crate) fn episodes(pairs: &[Pair], tick: f64) -> Vec<Episode> {
    pairs
        .iter()
        .map(|pair| Episode::new(&pair.while_recorded(), tick).expect("the pair overlaps"))
        .collect()
}

pub(crate) fn errors(
    episodes: &[Episode],
    mut simulate: impl FnMut(&Episode) -> Vec<EntityState>,
) -> Errors {
    let (mut distance, mut speed, mut count) = (0.0, 0.0, 0.0);
    for episode in episodes {
        for off in Difference::over(episode, &simulate(episode), 1..episode.ticks()) {
            distance += off.distance * off.distance;
            speed += off.speed * off.speed;
            count += 1.0;
        }
    }
    Errors { distance: (distance / count).sqrt(), speed: (speed / count).sqrt() }
}

pub(crate) fn replayed(drill: &Drill, pairs: &[Pair]) -> Errors {
    let ground = OpenGround::default();
    errors(&episodes(pairs, drill.body().tick), |episode| {
        let mut outcome = Outcome::default();
        ground
            .simulate(&Trial { episode, drill, restarts: &[] }, &mut outcome)
            .expect("open ground does not fail");
        outcome.states
    })
}
