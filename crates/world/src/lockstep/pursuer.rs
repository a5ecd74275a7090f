//! A behavior of the standard words, in the form that a lane runs.

use drillmaster_behavior::{ActionId, FlatLeaf, FlatStep, ObservationId};

use super::course::Timing;
use super::senses::Sense;
use crate::vocabulary as word;
use crate::{Agent, Body, Drill, Dynamics, EntityId, MOST_TICKS};

const TARGET: EntityId = EntityId(1);
/// With no argument beyond this, an action cannot fail while its distance is finite.
const LARGEST_ARGUMENT: f64 = 1e12;

/// A behavior and a body that can run in lock step.
pub struct Pursuer {
    pub(super) steps: Vec<Step>,
    pub(super) body: Body,
    pub(super) dynamics: Dynamics,
    pub(super) timing: Timing,
}

pub(super) struct Step {
    pub(super) leaf: Leaf,
    /// As in [`FlatStep`].
    pub(super) next: [u32; 2],
}

#[repr(u8)]
pub(super) enum Leaf {
    Between {
        sense: Sense,
        low: f64,
        high: f64,
    },
    /// The cosine of the angle, squared with its sign kept.
    Approaching(f64),
    Lasted {
        low: f64,
        high: f64,
    },
    Doing(u64),
    Act(Action),
}

pub(super) struct Action {
    pub(super) way: Way,
    /// Until it succeeds.
    pub(super) ticks: u32,
    /// As in [`FlatLeaf::Act`].
    pub(super) same: u64,
    /// The speed; or for following the gap, headway, response and top speed.
    pub(super) numbers: [f64; 4],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Wait,
    Face,
    Toward,
    Away,
    Follow,
    FollowTrail,
}

impl Pursuer {
    /// None for a behavior with other nodes than sequences and selectors, with words of a richer
    /// world or the two that measure angles, or with numbers that change as it runs.
    pub fn new(drill: &Drill) -> Option<Self> {
        let (behavior, agent) =
            (drill.behavior(), Agent::new(drill, EntityId(0), "", Some(TARGET)));
        let mut parameters = 0..behavior.parameters().len();
        if parameters.any(|index| behavior.parameter(&agent.state, index).is_nan()) {
            return None;
        }
        let steps = behavior.flattened(&agent.state)?.into_iter();
        let steps = steps.map(|step| Step::of(step, &agent.body)).collect::<Option<_>>()?;
        let dynamics = Dynamics::new(&agent.body, agent.body.tick);
        Some(Self { steps, body: agent.body, timing: Timing::of(&agent.body, &dynamics), dynamics })
    }
}

impl Step {
    fn of(FlatStep { leaf, mut next }: FlatStep, body: &Body) -> Option<Self> {
        let leaf = match leaf {
            FlatLeaf::Observed { id, arguments, low, high } => test(id, &arguments, low, high)?,
            FlatLeaf::Lasted { low, high } => Leaf::Lasted { low, high },
            FlatLeaf::Doing(steps) => Leaf::Doing(steps),
            FlatLeaf::Constant(holds) => {
                next = [next[usize::from(holds)]; 2];
                Leaf::Doing(0)
            }
            FlatLeaf::Act { id, arguments, same } => Leaf::Act(action(id, &arguments, same, body)?),
        };
        Some(Self { leaf, next })
    }
}

fn test(id: ObservationId, arguments: &[f64], low: f64, high: f64) -> Option<Leaf> {
    let between = |sense| Leaf::Between { sense, low, high };
    let asks_if_true = 0.0 < low && (low..=high).contains(&1.0);
    Some(match (id, arguments) {
        (word::SPEED, []) => between(Sense::Speed),
        _ if arguments.last() != Some(&TARGET.value()) => return None,
        (word::DISTANCE, _) => between(Sense::Distance),
        (word::TARGET_SPEED, _) => between(Sense::TargetSpeed),
        (word::CLOSING_SPEED, _) => between(Sense::ClosingSpeed),
        (word::IS_WITHIN, &[range, _]) if asks_if_true => Leaf::Between {
            sense: Sense::DistanceSquared,
            low: f64::NEG_INFINITY,
            high: range * range.abs(),
        },
        (word::IS_APPROACHING, &[cosine, _]) if asks_if_true => {
            Leaf::Approaching(cosine * cosine.abs())
        }
        _ => return None,
    })
}

fn action(id: ActionId, arguments: &[f64], same: u64, body: &Body) -> Option<Action> {
    if !arguments.iter().all(|argument| argument.abs() <= LARGEST_ARGUMENT) {
        return None;
    }
    let at = |speed: f64| [if speed > 0.0 { speed } else { 0.0 }, 0.0, 0.0, 0.0];
    let mut ticks = body.ticks_per_decision.max(1);
    let (way, numbers) = match (id, arguments) {
        (word::WAIT, &[duration]) => {
            let estimate = ((duration / body.tick) as usize).min(MOST_TICKS) as u32;
            let mut waits = estimate.saturating_sub(2)..=estimate + 2;
            let waited = waits.find(|&it| !crate::host::is_waiting(it.into(), body.tick, duration));
            ticks = ticks.max(1 + waited.unwrap_or(estimate));
            (Way::Wait, at(0.0))
        }
        _ if arguments.last() != Some(&TARGET.value()) => return None,
        (word::TURN_TO_TARGET, _) => (Way::Face, at(0.0)),
        (word::MOVE_TO_TARGET, _) => (Way::Toward, [body.speed, 0.0, 0.0, 0.0]),
        (word::MOVE_TOWARD, &[speed, _]) => (Way::Toward, at(speed)),
        (word::MOVE_AWAY, &[speed, _]) => (Way::Away, at(speed)),
        (word::FOLLOW, &[gap, headway, response, top_speed, path, _]) => (
            if path == 0.0 { Way::Follow } else { Way::FollowTrail },
            [gap, headway, response.max(body.tick), top_speed],
        ),
        _ => return None,
    };
    Some(Action { way, ticks, same, numbers })
}
