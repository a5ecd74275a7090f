//! Episodes without a scenario: one simulated subject and a replayed target, on open ground,
//! with ground truth and no collisions. This is the inner loop of learning.

use drillmaster_behavior::{ActionId, Behavior, Call, Host, ObservationId, Status, Vocabulary};
use drillmaster_world::{
    Body, Command, Drill, Dynamics, EntityHost, EntityId, EntityState, Episode, Helm, Motion,
    Orders, Outcome, Pair, Simulator, Trail, Trial, Vec2, Visitor, World, WorldError,
};

use crate::scenario::open_parameters;
use crate::staging::CAST;
use crate::words::WORDS;
use crate::{Simulation, Staging};

/// Stages episodes on open ground. The standard words need only the subject and its target, which
/// is many times faster; any other word brings in the whole recording with its events.
#[derive(Debug)]
pub struct OpenGround {
    whole: Staging,
    allows_lock_step: bool,
}

impl Default for OpenGround {
    fn default() -> Self {
        Self { whole: Staging::on_open_ground(), allows_lock_step: true }
    }
}

impl OpenGround {
    /// One that has every trial run alone, for comparing with lock step.
    pub fn one_by_one() -> Self {
        Self { allows_lock_step: false, ..Self::default() }
    }
}

impl Simulator for OpenGround {
    fn vocabulary(&self) -> &Vocabulary {
        self.whole.vocabulary()
    }

    fn can_restart(&self) -> bool {
        true
    }

    fn allows_lock_step(&self) -> bool {
        self.allows_lock_step
    }

    fn never_fails(&self, action: ActionId) -> bool {
        self.whole.never_fails(action)
    }

    fn admit(&self, drill: &Drill, pair: &Pair) -> Result<(), WorldError> {
        if is_pursuit(drill, pair) { Ok(()) } else { self.whole.admit(drill, pair) }
    }

    fn simulate(&self, trial: &Trial<'_>, outcome: &mut Outcome) -> Result<(), WorldError> {
        if !is_pursuit(trial.drill, &trial.episode.pair) {
            return self.whole.simulate(trial, outcome);
        }
        let body = trial.drill.body_of(&trial.episode.pair.subject().name);
        CAST.conduct(&mut Pursuit::new(trial.episode, &body), trial, outcome)
    }

    fn survey(
        &self,
        episode: &Episode,
        body: &Body,
        visit: &mut Visitor<'_>,
    ) -> Result<(), WorldError> {
        let mut whole = None;
        CAST.survey(&mut Pursuit::new(episode, body), episode, body, &mut |step, host, target| {
            let staging = &self.whole;
            visit(
                step,
                &mut Onlooker { host, staging, episode, body, step, whole: &mut whole },
                target,
            );
        })
    }
}

/// Whether the subject and its target are all that a behavior needs.
fn is_pursuit(drill: &Drill, pair: &Pair) -> bool {
    is_standard(drill.behavior()) && open_parameters(drill, &pair.subject().name).next().is_none()
}

fn is_standard(behavior: &Behavior) -> bool {
    behavior.observations().into_iter().all(|id| WORDS.observation(id).is_none())
        && behavior.actions().into_iter().all(|id| WORDS.action(id).is_none())
}

/// A surveyed subject's host, which builds the whole world only once a word needs it.
struct Onlooker<'a> {
    host: &'a mut dyn Host,
    staging: &'a Staging,
    episode: &'a Episode,
    body: &'a Body,
    step: usize,
    /// The whole world, and the step that it has been led to.
    whole: &'a mut Option<(Simulation, usize)>,
}

impl Host for Onlooker<'_> {
    fn now(&self) -> f64 {
        self.host.now()
    }

    fn observe(&mut self, id: ObservationId, arguments: &[f64]) -> f64 {
        if self.whole.is_none() && WORDS.observation(id).is_none() {
            return self.host.observe(id, arguments);
        }
        let (episode, body) = (self.episode, self.body);
        let put_back = |world: &mut Simulation, step: usize| {
            world
                .restart(CAST.subject, &episode.subject[..=step])
                .expect("the built-in world restarts");
        };
        let (world, reached) = self.whole.get_or_insert_with(|| {
            let mut world = self.staging.world(episode, body);
            put_back(&mut world, 0);
            (world, 0)
        });
        while *reached < self.step {
            world.advance();
            *reached += 1;
            put_back(world, *reached);
        }
        EntityHost { world, entity: CAST.subject, body, trail_place: &mut None, log: None }
            .observe(id, arguments)
    }

    fn act(&mut self, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        self.host.act(id, arguments, call)
    }

    fn halt(&mut self, id: ActionId) {
        self.host.halt(id);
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
