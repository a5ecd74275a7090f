//! Recording a hidden behavior, as the learner will see it.

use std::sync::Arc;

use drillmaster_learn::gaussian;
use drillmaster_world::{Agent, Command, Dynamics, EntityState, Pair, Recording, Track, Vec2};
use rand::Rng;

use crate::agreement::{Run, SUBJECT, Scene, TARGET};
use crate::hidden::{Hidden, compile};

/// Steps that the other simulator takes in a second.
const FOREIGN_STEPS: usize = 10;

/// The hidden behavior's run against a target's walk, with one state a second.
pub(crate) fn record(hidden: &Hidden, walk: &[Vec2]) -> Run {
    let drill = compile(&hidden.file);
    let dynamics = Dynamics::new(drill.body(), 1.0);
    let start =
        EntityState::at_rest(Vec2::ZERO, walk[0].direction().expect("the target starts elsewhere"));
    let mut run = Run { subject: vec![start], target: walk.to_vec() };
    let mut agent = Agent::new(&drill, SUBJECT, "", Some(TARGET));
    let (mut command, mut velocity) = (Command::Stop, Vec2::ZERO);
    for tick in 0..walk.len() - 1 {
        let mut scene = Scene::new(&run, tick, command);
        agent.tick(drill.behavior(), &mut scene, None);
        command = scene.command;
        let mut state = run.subject[tick];
        match hidden.foreign_lag {
            None => state = dynamics.advance(&state, &command),
            // None of our movement model: the velocity lags as a vector, in small steps, and the
            // subject steers for where the target is now, not where it was at the decision.
            Some(lag) => {
                let step = 1.0 / FOREIGN_STEPS as f64;
                for part in 0..FOREIGN_STEPS {
                    let toward = (walk[tick].lerp(walk[tick + 1], part as f64 * step)
                        - state.position)
                        .direction()
                        .unwrap_or(state.heading);
                    let wanted = if let Command::GoTo { speed, .. } = command {
                        toward * speed
                    } else {
                        Vec2::ZERO
                    };
                    velocity = velocity.lerp(wanted, step / lag);
                    state.position += velocity * step;
                    state.heading = state.heading.lerp(toward, 0.3).direction().unwrap_or(toward);
                }
            }
        }
        run.subject.push(state);
    }
    run
}

/// A run as a recording holds it: positions, with this much noise, and headings only without noise.
pub(crate) fn as_pair(run: &Run, name: &str, noise: f64, random: &mut impl Rng) -> Pair {
    let mut track = |name: &str, positions: Vec<Vec2>| Track {
        name: name.to_owned(),
        times: (0..positions.len()).map(|second| second as f64).collect(),
        positions: positions
            .iter()
            .map(|&point| point + Vec2::new(gaussian(random), gaussian(random)) * noise)
            .collect(),
        ..Track::default()
    };
    let mut subject = track("subject", run.subject.iter().map(|state| state.position).collect());
    if noise == 0.0 {
        subject.headings = run.subject.iter().map(|state| state.heading.heading()).collect();
    }
    let tracks = vec![subject, track("target", run.target.clone())];
    Pair::new(name, Arc::new(Recording { tracks, ..Recording::default() }), 0, 1)
}
