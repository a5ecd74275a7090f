//! A scenario in motion.

mod acting;
mod added;
mod advancing;
mod collisions;
mod combat;
mod command;
mod cooperation;
mod driving;
mod explaining;
mod forking;
mod grid;
mod history;
mod inspecting;
mod intervening;
mod knowledge;
mod mirror;
mod movement;
mod navigation;
mod noticing;
mod obeying;
mod observing;
mod perception;
mod playback;
mod recorder;
mod reloading;
mod remote;
mod roles;
mod saving;
mod sharing;
mod start;
mod state;
mod takeover;
mod task_log;
mod teamwork;
mod umpire;
mod witness;

use std::collections::BTreeMap;
use std::sync::Arc;

use drillmaster_behavior::{ActionId, Call, ObservationId, Status, Trace};
use drillmaster_world::{
    Agent, Command, Condition, EntityId, EntityState, Helm, Motion, Trail, Vec2, World, WorldError,
};

use self::collisions::{Collider, Stride};
pub use self::driving::Steering;
use self::history::Retention;
pub use self::inspecting::{Circumstances, Perceived};
use self::intervening::Interventions;
pub use self::mirror::Mirror;
use self::mirror::Told;
use self::perception::Surroundings;
use self::recorder::Recorder;
pub use self::reloading::ReloadError;
use self::remote::Exchange;
pub use self::remote::{Firing, Identity, Shot};
pub use self::saving::RestoreError;
pub(crate) use self::sharing::Sharing;
use self::start::Traits;
pub(crate) use self::start::starting_states;
use self::state::{Contact, Entity, State};
pub use self::takeover::Takeover;
pub use self::umpire::{Conclusion, SideLosses};
use self::witness::Witness;
use crate::Scenario;
use crate::scenario::{Control, Posture};
use crate::words::{Stimulus, WORDS};

/// The built-in world. A clone goes on exactly as the original does.
#[derive(Clone, Debug)]
pub struct Simulation {
    scenario: Arc<Scenario>,
    /// By entity.
    traits: Arc<[Traits]>,
    retention: Retention,

    sharing: Sharing,
    /// Set if it takes part in an exercise.
    exchange: Option<Exchange>,
    interventions: Interventions,

    // What is saved.
    traces: BTreeMap<EntityId, Trace>,
    /// Set in a [`Mirror`].
    told: Option<Told>,
    state: State,
    /// In order of entity.
    agents: Vec<Agent>,
    recorder: Option<Recorder>,

    // What is worked out anew in each step.
    surroundings: Surroundings,
    collider: Collider,
    strides: Vec<Stride>,
    are_ranks_stale: bool,
    /// What those driven from outside knew and had felt before they looked around in this step.
    before_looking: Vec<(EntityId, Vec<Contact>, [f64; Stimulus::COUNT])>,
}

impl Simulation {
    /// The world at the start of a scenario.
    pub fn new(scenario: Arc<Scenario>, seed: u64) -> Self {
        Self::unstarted(scenario, seed).started()
    }

    /// The same, keeping a [`recording`](Self::recording) as it runs. That changes nothing else.
    pub fn recorded(scenario: Arc<Scenario>, seed: u64) -> Self {
        let recorder = Some(Recorder::new(scenario.entities.len()));
        Self { recorder, ..Self::unstarted(scenario, seed) }.started()
    }

    fn unstarted(scenario: Arc<Scenario>, seed: u64) -> Self {
        let scenario = scenario.drawn(seed);
        let traits: Arc<[Traits]> =
            scenario.entities.iter().map(|it| Traits::new(&scenario, it)).collect();
        let retention = start::retention(&scenario, &traits);
        let mut agents = start::agents(&scenario, seed);
        Self {
            sharing: Sharing::new(&scenario, &mut agents),
            traces: BTreeMap::new(),
            told: None,
            traits,
            retention,
            state: start::state(&scenario, seed, retention),
            agents,
            scenario,
            recorder: None,
            exchange: None,
            interventions: Interventions::default(),
            surroundings: Surroundings::default(),
            collider: Collider::default(),
            strides: Vec::new(),
            are_ranks_stale: false,
            before_looking: Vec::new(),
        }
    }

    fn started(mut self) -> Self {
        self.are_ranks_stale = true;
        self.log_draws();
        self.muster();
        self.conclude_step();
        self
    }

    /// The seed of all its chance.
    pub fn seed(&self) -> u64 {
        self.state.seed
    }

    /// Whether an end condition has held, or the scenario's time has run out.
    pub fn has_ended(&self) -> bool {
        self.state.end.is_some() || self.state.steps >= self.scenario.steps()
    }

    /// Steps until the scenario has ended.
    pub fn run(&mut self) {
        while !self.has_ended() {
            self.advance();
        }
    }

    /// Lets one step of time pass. All entities decide and fire from the state at its start, and
    /// what they do shows at its end.
    pub fn advance(&mut self) {
        self.decide();
        self.steer_scripted();
        self.lead_units();
        self.steer_driven();
        self.use_weapons();
        self.state.steps += 1;
        self.move_bodies();
        self.surroundings.is_current = false;
        self.move_objects();
        for entity in &mut self.state.entities {
            entity.history.push(entity.state.position, self.retention);
        }
        self.note_movement();
        self.recover();
        self.grant_requests();
        self.land_rounds();
        self.conclude_step();
    }

    fn conclude_step(&mut self) {
        self.play_cues();
        self.run_events();
        self.muster();
        self.direct();
        self.perceive();
        self.judge();
        let (time, is_due) =
            (self.time(), self.state.steps.is_multiple_of(self.scenario.record_period));
        if let Some(recorder) = self.recorder.as_mut().filter(|_| is_due) {
            recorder.sample(time, &self.state.entities);
        }
    }

    /// Ticks the behaviors whose time it is, and halts those of the destroyed.
    fn decide(&mut self) {
        let (scenario, now) = (self.scenario.clone(), self.time());
        let mut agents = std::mem::take(&mut self.agents);
        self.bind(&mut agents);
        let mut recorder = self.recorder.take();
        let (mut findings, mut traces) = (Vec::new(), std::mem::take(&mut self.traces));
        for agent in &mut agents {
            let id = agent.entity;
            let is_due = self.state.steps.is_multiple_of(self.traits[id.0 as usize].tick_period);
            let Control::Behavior(assignment) = &scenario.placement(id).control else { continue };
            if !is_due || self.is_driven(id) {
                continue;
            }
            let behavior = assignment.drill.behavior();
            let is_active = self.entity(id).is_active() && !self.takes_unit_route(id);
            match &mut recorder {
                None if is_active => _ = agent.tick(behavior, self, None),
                None => agent.halt(behavior, self, None),
                Some(recorder) => {
                    recorder.close_spells(id, now - agent.body.tick, &scenario);
                    findings.clear();
                    let (state, host) = agent.parts(self);
                    let witness = &mut Witness::new(
                        host,
                        &scenario,
                        behavior.name(),
                        recorder,
                        &mut findings,
                    );
                    match traces.get_mut(&id) {
                        _ if !is_active => behavior.halt(state, witness),
                        Some(trace) => _ = behavior.tick_traced(state, witness, trace),
                        None => _ = behavior.tick(state, witness),
                    }
                    witness.log_starts();
                }
            }
        }
        self.sharing.exchange(&mut agents);
        (self.agents, self.recorder, self.traces) = (agents, recorder, traces);
    }

    #[inline]
    fn entity(&self, id: EntityId) -> &Entity {
        &self.state.entities[id.0 as usize]
    }

    #[inline]
    fn entity_mut(&mut self, id: EntityId) -> &mut Entity {
        &mut self.state.entities[id.0 as usize]
    }

    fn posture(&self, id: EntityId) -> Posture {
        self.scenario.placement(id).entity_type.posture(self.entity(id).stance)
    }
}

impl World for Simulation {
    fn condition(&self, id: EntityId) -> Option<Condition> {
        let (entity, kind) = (self.entity(id), &self.scenario.placement(id).entity_type);
        let stance = kind.stances.is_some().then_some(entity.stance);
        Some(Condition { stance, aim: entity.aim, damage: 1.0 - entity.health })
    }

    #[inline]
    fn time(&self) -> f64 {
        self.scenario.start + self.state.steps as f64 * self.scenario.step
    }

    #[inline]
    fn state(&self, entity: EntityId) -> EntityState {
        self.entity(entity).state
    }

    /// One who is out of sight is taken to be at rest where last perceived.
    #[inline]
    fn motion(&self, observer: EntityId, entity: EntityId) -> Option<Motion> {
        let (belief, window) =
            (self.belief(observer, entity)?, self.traits[observer.0 as usize].window);
        Some(match belief.memory {
            Some(_) => Motion { position: belief.position, velocity: Vec2::ZERO },
            None => self.entity(entity).history.motion(window, self.scenario.step),
        })
    }

    #[inline]
    fn position(&self, observer: EntityId, entity: EntityId) -> Option<Vec2> {
        self.belief(observer, entity).map(|belief| belief.position)
    }

    fn trail(&self, observer: EntityId, entity: EntityId) -> Trail<'_> {
        let length = self
            .belief(observer, entity)
            .map_or(0, |it| it.memory.map_or(usize::MAX, |it| it.trail_length));
        self.entity(entity).history.trail(length)
    }

    #[inline]
    fn command(&mut self, entity: EntityId, command: Command) {
        let index = entity.0 as usize;
        match &mut self.told {
            None => self.state.entities[index].orders.issue(command, &self.traits[index].dynamics),
            Some(told) => told.commands.push((entity, command)),
        }
    }

    #[inline]
    fn helm(&mut self, entity: EntityId) -> Option<&mut Helm> {
        Some(&mut self.entity_mut(entity).orders.helm)
    }

    fn step(&mut self) -> Result<(), WorldError> {
        self.advance();
        Ok(())
    }

    fn restart(&mut self, id: EntityId, past: &[EntityState]) -> Result<(), WorldError> {
        let Some(last) = past.len().checked_sub(1) else { return Ok(()) };
        let period = self.traits[id.0 as usize].tick_period as usize;
        let entity = self.entity_mut(id);
        // The past is one tick apart, and the history one step.
        entity.history.rewrite((0..=last * period).map(|steps| {
            let (later, within) = (last - steps / period, steps % period);
            past[later]
                .position
                .lerp(past[later.saturating_sub(1)].position, within as f64 / period as f64)
        }));
        if entity.aim == entity.state.heading {
            entity.aim = past[last].heading;
        }
        entity.state = past[last];
        self.look_again(id);
        Ok(())
    }

    fn observe(&mut self, entity: EntityId, id: ObservationId, arguments: &[f64]) -> f64 {
        match WORDS.observation(id) {
            Some(observation) => self.measure(entity, observation, arguments),
            None => self.observe_added(id, arguments),
        }
        .unwrap_or(f64::NAN)
    }

    fn act(&mut self, entity: EntityId, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        let Some(action) = WORDS.action(id) else {
            return self.take_added(entity, id, arguments, call);
        };
        let steers = action.steers(call.starting);
        let status = self.take(entity, action, arguments, call);
        if steers && status != Status::Failure {
            self.entity_mut(entity).orders.helm.take(id);
        }
        status
    }

    fn halt(&mut self, entity: EntityId, id: ActionId) {
        if let Some(action) = WORDS.action(id)
            && (!action.steers(true) || self.entity_mut(entity).orders.helm.release(id))
        {
            self.abandon(entity, action);
        } else if WORDS.action(id).is_none() && self.entity_mut(entity).orders.helm.release(id) {
            self.command(entity, Command::Stop);
        }
    }
}
