//! What calibration hands on: the decisions that the subjects made, and their tracks without noise.

use drillmaster_world::{EntityState, Episode, Vec2};

use super::Context;
use super::labeling::{Explanation, Label};
use super::tracker::Tracker;
use crate::numeric::quantile;

/// What a subject did at one of its decisions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decision {
    /// When its effect began.
    pub(crate) tick: usize,
    /// The likeliest action, by index.
    pub(crate) action: usize,
    /// One bit for each action that would have looked the same; none where the track has a hole.
    pub(crate) fitting: u32,
}

/// How one action would have moved the body during one decision.
#[derive(Clone, Copy, Default)]
struct Movement {
    moved: Vec2,
    length: f64,
    speed: f64,
    heading_miss: f64,
    has_hole: bool,
}

/// The decisions of each episode.
pub(super) fn decisions(context: &Context<'_>, explanation: &Explanation) -> Vec<Vec<Decision>> {
    let model = &explanation.model;
    let mut tracker = Tracker::new(context, model);
    let mut movements_at = |label: &Label| -> Vec<Movement> {
        let movement = |action: usize| {
            let mut movement = Movement::default();
            tracker.take(action, label.episode, label.ticks.clone(), label.before, |step| {
                movement.moved += step.moved;
                movement.length += step.moved.length();
                movement.speed = step.state.speed;
                movement.heading_miss += step.miss.map_or(0.0, |miss| miss.heading.abs());
                movement.has_hole |= step.miss.is_none();
            });
            movement
        };
        (0..model.actions.len()).map(movement).collect()
    };
    let labels: Vec<(&Label, Vec<Movement>)> =
        explanation.labels.iter().flatten().map(|label| (label, movements_at(label))).collect();
    let heading_noise =
        quantile(labels.iter().map(|(label, movements)| movements[label.action].heading_miss), 0.1);
    let heading_margin = 0.003 + 10.0 * heading_noise.unwrap_or(0.0);
    let margin = 0.02 * context.evidence.stride;

    let mut decisions: Vec<Vec<Decision>> = vec![Vec::new(); context.evidence.episodes.len()];
    for (label, movements) in labels {
        let chosen = movements[label.action];
        let goes_alike = |other: &Movement| {
            (other.length - chosen.length).abs() <= margin * label.ticks.len() as f64
                && (other.speed - chosen.speed).abs() * model.body.tick <= margin
                && other.moved.dot(chosen.moved) >= -margin * margin
        };
        let alike = || movements.iter().enumerate().filter(|(_, other)| goes_alike(other));
        let closest = alike().map(|(_, other)| other.heading_miss).fold(f64::INFINITY, f64::min);
        let fitting: u32 = alike()
            .filter(|(_, other)| other.heading_miss <= closest + heading_margin)
            .map(|(action, _)| 1 << action)
            .sum();
        let earlier = &mut decisions[label.episode];
        let likeliest = earlier
            .last()
            .map(|last| last.action)
            .into_iter()
            .chain([label.action])
            .find(|action| fitting >> action & 1 == 1);
        let is_whole =
            !chosen.has_hole && label.ticks.len() == model.body.ticks_per_decision as usize;
        earlier.push(Decision {
            tick: label.ticks.start,
            action: likeliest.unwrap_or(fitting.trailing_zeros() as usize),
            fitting: if is_whole { fitting } else { 0 },
        });
    }
    decisions
}

/// The episodes with the best estimate of each subject's true states.
pub(super) fn cleaned(context: &Context<'_>, explanation: &Explanation) -> Vec<Episode> {
    let evidence = &context.evidence;
    let mut subjects: Vec<Vec<EntityState>> =
        evidence.episodes.iter().map(|episode| episode.subject.clone()).collect();
    if evidence.is_noisy() {
        let mut steps = Vec::new();
        explanation
            .retrace(context, &explanation.model, |label, step| steps.push((label.episode, step)));
        for (episode, step) in &steps {
            subjects[*episode][step.tick] = step.state;
        }
        // The backward pass of a Rauch-Tung-Striebel smoother: later samples correct earlier ones.
        for (episode, step) in steps.iter().rev() {
            let states = &mut subjects[*episode];
            let carried_back = states[step.tick].position - step.moved;
            let earlier = &mut states[step.tick - 1].position;
            *earlier = earlier.lerp(carried_back, 1.0 - evidence.gain);
        }
    } else if explanation.model.body.step > 0.0 {
        // The recording shows only the mean speed of each tick, not the one that it ends with.
        explanation.retrace(context, &explanation.model, |label, step| {
            subjects[label.episode][step.tick].speed = step.state.speed
        });
    } else if evidence.noise < 0.005 * evidence.stride {
        // Single steps are exact, and tell more than the second around them.
        for (states, episode) in subjects.iter_mut().zip(&evidence.episodes) {
            for tick in (1..states.len())
                .filter(|&tick| episode.is_sampled[tick - 1] && episode.is_sampled[tick])
            {
                states[tick].speed =
                    states[tick].position.distance(states[tick - 1].position) / episode.tick;
            }
        }
    }
    let clean = |(episode, states): (&Episode, Vec<EntityState>)| match episode.has_positions {
        true => episode.with_tracks(states, episode.target()),
        false => episode.clone(),
    };
    evidence.episodes.iter().zip(subjects).map(clean).collect()
}
