//! Episodes without a scenario: one simulated subject and a replayed target, on open ground,
//! with ground truth and no collisions. This is the inner loop of learning.

use drillmaster_behavior::{ActionId, Vocabulary};
use drillmaster_world::{
    Body, Cast, Command, Dynamics, EntityId, EntityState, Episode, Helm, Motion, Orders, Outcome,
    Simulator, Trail, Trial, Vec2, Visitor, World, WorldError,
};

const CAST: Cast = Cast { subject: EntityId(0), target: EntityId(1) };

/// Stages episodes on open ground.
#[derive(Clone, Debug)]
pub struct OpenGround {
    vocabulary: Vocabulary,
}

impl Default for OpenGround {
    fn default() -> Self {
        Self { vocabulary: drillmaster_world::vocabulary() }
    }
}

impl Simulator for OpenGround {
    fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    fn can_restart(&self) -> bool {
        true
    }

    /// The standard actions fail only for want of a target, which is always known here.
    fn never_fails(&self, _action: ActionId) -> bool {
        true
    }

    fn simulate(&self, trial: &Trial<'_>, outcome: &mut Outcome) -> Result<(), WorldError> {
        let body = trial.drill.body_of(&trial.episode.pair.subject().name);
        CAST.conduct(&mut Pursuit::new(trial.episode, &body), trial, outcome)
    }

    fn survey(
        &self,
        episode: &Episode,
        body: &Body,
        visit: &mut Visitor<'_>,
    ) -> Result<(), WorldError> {
        CAST.survey(&mut Pursuit::new(episode, body), episode, body, visit)
    }
}

struct Pursuit<'a> {
    episode: &'a Episode,
    dynamics: Dynamics,
    window: usize,
    step: usize,
    state: EntityState,
    orders: Orders,
    /// The subject's position at each tick so far.
    path: Vec<Vec2>,
}

impl<'a> Pursuit<'a> {
    fn new(episode: &'a Episode, body: &Body) -> Self {
        let state = episode.starting_state(body);
        let mut path = Vec::with_capacity(episode.ticks());
        path.push(state.position);
        Self {
            episode,
            dynamics: Dynamics::new(body, episode.tick),
            window: body.window_steps(episode.tick),
            step: 0,
            state,
            orders: Orders::coasting(&state),
            path,
        }
    }
}

impl World for Pursuit<'_> {
    #[inline]
    fn time(&self) -> f64 {
        self.episode.time(self.step)
    }

    #[inline]
    fn state(&self, _entity: EntityId) -> EntityState {
        self.state
    }

    #[inline]
    fn motion(&self, _observer: EntityId, entity: EntityId) -> Option<Motion> {
        Some(match entity == CAST.target {
            true => self.episode.target_motion(self.step, self.window),
            false => Motion::along(&self.path, self.window, self.episode.tick),
        })
    }

    #[inline]
    fn position(&self, _observer: EntityId, entity: EntityId) -> Option<Vec2> {
        Some(if entity == CAST.target {
            self.episode.target()[self.step]
        } else {
            self.state.position
        })
    }

    #[inline]
    fn trail(&self, _observer: EntityId, _entity: EntityId) -> Trail<'_> {
        self.episode.target_trail(self.step)
    }

    #[inline]
    fn command(&mut self, _entity: EntityId, command: Command) {
        self.orders.issue(command, &self.dynamics);
    }

    #[inline]
    fn helm(&mut self, _entity: EntityId) -> Option<&mut Helm> {
        Some(&mut self.orders.helm)
    }

    #[inline]
    fn step(&mut self) -> Result<(), WorldError> {
        self.state = self.dynamics.advance(&self.state, self.orders.next_command());
        self.path.push(self.state.position);
        self.step += 1;
        Ok(())
    }

    fn restart(&mut self, _entity: EntityId, past: &[EntityState]) -> Result<(), WorldError> {
        let recent = self.path.iter_mut().rev().zip(past.iter().rev()).take(self.window + 1);
        recent.for_each(|(position, recorded)| *position = recorded.position);
        self.state = past[past.len() - 1];
        Ok(())
    }
}
