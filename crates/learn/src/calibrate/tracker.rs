//! Leading a body along a recorded track, one supposed action at a time.

use std::ops::Range;
use std::sync::Arc;

use drillmaster_behavior::Status;
use drillmaster_world::{
    Agent, Body, Command, Drill, Dynamics, EntityId, EntityState, Episode, Motion, Vec2, World,
    WorldError,
};

use super::evidence::{Evidence, Miss, Segment};
use super::{Context, Model};

const SUBJECT: EntityId = EntityId(0);
const TARGET: EntityId = EntityId(1);

/// Where the subject is taken to be.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub(super) state: EntityState,
    /// Samples so far. The first few count for more, as there is nothing else to go by.
    samples: f64,
}

/// One tick of a supposed action.
pub(super) struct Step {
    /// The tick that it leads to.
    pub(super) tick: usize,
    /// The move that the body makes.
    pub(super) moved: Vec2,
    /// After the correction by the recording.
    pub(super) state: EntityState,
    /// None where the recording has no sample.
    pub(super) miss: Option<Miss>,
}

/// An action's arguments may remember the past, so each segment gets a fresh copy.
#[derive(Clone)]
pub(super) struct Tracker<'a> {
    pub(super) evidence: &'a Evidence,
    body: Body,
    dynamics: Dynamics,
    window: usize,
    /// One per action of the model.
    agents: Vec<(Arc<Drill>, Agent)>,
}

impl<'a> Tracker<'a> {
    pub(super) fn new(context: &'a Context<'_>, model: &Model) -> Self {
        let body =
            if model.homes { Body { ticks_per_decision: 1, ..model.body } } else { model.body };
        let agents = (model.actions.iter())
            .map(|action| {
                let drill = Drill::new(
                    context.compile(action).expect("only actions that compile are tried"),
                    body,
                );
                let agent = Agent::new(&drill, SUBJECT, "", Some(TARGET));
                (Arc::new(drill), agent)
            })
            .collect();
        Self {
            evidence: &context.evidence,
            body: model.body,
            dynamics: Dynamics::new(&model.body, model.body.tick),
            window: model.body.window_steps(model.body.tick),
            agents,
        }
    }

    pub(super) fn start(&self, segment: &Segment) -> Estimate {
        let episode = &self.evidence.episodes[segment.episode];
        let state = match segment.ticks.start {
            0 => episode.starting_state(&self.body),
            tick => episode.subject[tick],
        };
        Estimate { state, samples: 1.0 }
    }

    /// Takes `action` for the ticks of one decision, telling `visit` of each.
    #[inline]
    pub(super) fn take(
        &mut self,
        action: usize,
        episode: usize,
        ticks: Range<usize>,
        mut estimate: Estimate,
        mut visit: impl FnMut(Step),
    ) -> Estimate {
        let episode = &self.evidence.episodes[episode];
        let (drill, agent) = &mut self.agents[action];
        let window = self.window;
        let mut glimpse =
            Glimpse { episode, window, tick: 0, state: estimate.state, command: Command::Stop };
        let mut status = Status::Success;
        let last = ticks.end - 1;
        for tick in ticks {
            (glimpse.tick, glimpse.state) = (tick, estimate.state);
            status = agent.tick(drill.behavior(), &mut glimpse, None);
            let before = estimate.state.position;
            let mut state = self.dynamics.advance(&estimate.state, &glimpse.command);
            let (moved, recorded) = (state.position - before, &episode.subject[tick + 1]);
            let miss = episode.is_sampled[tick + 1].then(|| {
                let mut miss = self.evidence.miss(moved, recorded.position - before);
                estimate.samples += 1.0;
                state.position = state
                    .position
                    .lerp(recorded.position, self.evidence.gain.max(1.0 / estimate.samples));
                if episode.has_heading {
                    miss.heading = state
                        .heading
                        .distance(recorded.heading)
                        .copysign(state.heading.cross(recorded.heading));
                    // Within a decision it runs free, or a turn would be pulled back at each tick.
                    if tick == last {
                        state.heading = recorded.heading;
                    }
                }
                miss
            });
            estimate.state = state;
            visit(Step { tick: tick + 1, moved, state, miss });
        }
        if status == Status::Running {
            agent.halt(drill.behavior(), &mut glimpse, None);
        }
        estimate
    }

    /// [`take`](Self::take), giving how surprising the recording is if that was the action.
    pub(super) fn suppose(
        &mut self,
        action: usize,
        episode: usize,
        ticks: Range<usize>,
        estimate: Estimate,
    ) -> (Estimate, f64) {
        let (evidence, mut surprise) = (self.evidence, 0.0);
        let after = self.take(action, episode, ticks, estimate, |step| {
            surprise += step.miss.map_or(0.0, |miss| evidence.surprise(miss));
        });
        (after, surprise)
    }
}

/// One moment of an episode, as a world in which to ask an action for its command.
struct Glimpse<'a> {
    episode: &'a Episode,
    window: usize,
    tick: usize,
    state: EntityState,
    command: Command,
}

impl World for Glimpse<'_> {
    fn time(&self) -> f64 {
        self.episode.time(self.tick)
    }

    fn state(&self, _: EntityId) -> EntityState {
        self.state
    }

    fn motion(&self, _: EntityId, entity: EntityId) -> Option<Motion> {
        Some(match entity {
            TARGET => self.episode.target_motion(self.tick, self.window),
            _ => Motion {
                position: self.state.position,
                velocity: self.state.heading * self.state.speed,
            },
        })
    }

    fn command(&mut self, _: EntityId, command: Command) {
        self.command = command;
    }

    fn step(&mut self) -> Result<(), WorldError> {
        Err(WorldError("a glimpse of a recording does not move".to_owned()))
    }
}
