//! A scenario in motion.

mod history;
mod navigation;
mod recorder;

use std::sync::Arc;

use drillmaster_world::{
    AT_REST, Agent, Command, Dynamics, EntityId, EntityState, Motion, Orders, Recording, Track,
    Trail, Vec2, World, WorldError,
};

use self::history::{History, Retention};
use self::navigation::{Driver, Progress};
use self::recorder::Recorder;
use crate::Scenario;
use crate::scenario::{Assignment, Control, Placement};

/// The built-in world. Each step ticks the scenario's behaviors and then moves every body.
#[derive(Clone, Debug)]
pub struct Simulation {
    scenario: Arc<Scenario>,
    seed: u64,
    steps: u64,
    entities: Vec<Entity>,
    agents: Vec<Agent>,
    retention: Retention,
    recorder: Option<Recorder>,
}

#[derive(Clone, Debug)]
struct Entity {
    state: EntityState,
    dynamics: Dynamics,
    /// Steps over which it measures velocities.
    window: usize,
    orders: Orders,
    history: History,
    progress: Progress,
}

impl Simulation {
    /// The world at the start of a scenario.
    pub fn new(scenario: Arc<Scenario>, seed: u64) -> Self {
        let window = |placement: &Placement| placement.body.window_steps(scenario.step);
        let steps = scenario.entities.iter().map(window).max().unwrap_or(1);
        let retention = Retention { steps, trails: true };
        let (mut entities, mut agents) = (Vec::new(), Vec::new());
        for (index, placement) in (0..).zip(&scenario.entities) {
            let mut state = placement.start;
            match &placement.control {
                Control::Behavior(it) => agents.push(agent(it, EntityId(index), placement)),
                Control::Replay { recording, track } => {
                    let track = &recording.tracks[*track];
                    state.position = track.position_at(scenario.start - scenario.step);
                    state = replayed(track, &state, scenario.start, scenario.step);
                }
                _ => {}
            }
            let mut history = History::default();
            history.push(state.position, retention);
            entities.push(Entity {
                state,
                dynamics: Dynamics::new(&placement.body, scenario.step),
                window: window(placement),
                orders: Orders::coasting(&state),
                history,
                progress: Progress::default(),
            });
        }
        Self { scenario, seed, steps: 0, entities, agents, retention, recorder: None }
    }

    /// The same, keeping a [`recording`](Self::recording) as it runs.
    pub fn recorded(scenario: Arc<Scenario>, seed: u64) -> Self {
        let mut simulation =
            Self { recorder: Some(Recorder::default()), ..Self::new(scenario, seed) };
        simulation.sample();
        simulation
    }

    /// Whether the scenario is over.
    pub fn has_ended(&self) -> bool {
        self.steps >= self.scenario.steps()
    }

    /// Steps until the scenario is over.
    pub fn run(&mut self) {
        while !self.has_ended() {
            self.advance();
        }
    }

    /// The run so far; empty unless the world was made by [`recorded`](Self::recorded).
    pub fn recording(&self) -> Recording {
        let recording = |recorder: &Recorder| recorder.recording(&self.scenario, self.seed);
        self.recorder.as_ref().map(recording).unwrap_or_default()
    }

    /// Lets one step of time pass.
    pub fn advance(&mut self) {
        self.decide();
        let (now, step) = (self.time(), self.scenario.step);
        self.steps += 1;
        let next = self.time();
        for (entity, placement) in self.entities.iter_mut().zip(&self.scenario.entities) {
            if let Control::Route { route, speed } = &placement.control {
                let driver = Driver { state: entity.state, body: &placement.body, interval: step };
                let command = driver.along(route, &mut entity.progress, *speed, now);
                let end = route.waypoints[route.waypoints.len() - 1].at;
                entity
                    .orders
                    .issue(command.unwrap_or(driver.settle(end, *speed)), &entity.dynamics);
            }
            entity.state = match &placement.control {
                Control::Replay { recording, track } => {
                    replayed(&recording.tracks[*track], &entity.state, next, step)
                }
                _ => entity.dynamics.advance(&entity.state, entity.orders.next_command()),
            };
            entity.history.push(entity.state.position, self.retention);
        }
        self.sample();
    }

    fn decide(&mut self) {
        let scenario = self.scenario.clone();
        let (mut agents, mut recorder) = (std::mem::take(&mut self.agents), self.recorder.take());
        for agent in &mut agents {
            let period = (agent.body.tick / scenario.step).round().max(1.0) as u64;
            if let Control::Behavior(it) = &scenario.entities[agent.entity.0 as usize].control
                && self.steps.is_multiple_of(period)
            {
                let log = recorder.as_mut().map(|recorder| &mut recorder.activities);
                agent.tick(it.drill.behavior(), self, log);
            }
        }
        (self.agents, self.recorder) = (agents, recorder);
    }

    fn sample(&mut self) {
        let time = self.time();
        if let Some(recorder) = &mut self.recorder {
            recorder.sample(time, self.entities.iter().map(|entity| entity.state));
        }
    }

    fn entity(&self, id: EntityId) -> &Entity {
        &self.entities[id.0 as usize]
    }
}

fn agent(assignment: &Assignment, id: EntityId, placement: &Placement) -> Agent {
    let mut agent = Agent::new(&assignment.drill, id, &placement.name, assignment.target);
    agent.body = placement.body;
    for &(parameter, value) in &assignment.arguments {
        assignment.drill.behavior().set_parameter(&mut agent.state, parameter, value);
    }
    agent
}

/// The state of a track at `time`, one step after the state `before`.
fn replayed(track: &Track, before: &EntityState, time: f64, step: f64) -> EntityState {
    let position = track.position_at(time);
    let speed = position.distance(before.position) / step;
    let traveling = (position - before.position).direction().filter(|_| speed >= AT_REST);
    let heading = track.heading_at(time).or(traveling).unwrap_or(before.heading);
    EntityState { position, heading, speed }
}

impl World for Simulation {
    fn time(&self) -> f64 {
        self.scenario.start + self.steps as f64 * self.scenario.step
    }

    fn state(&self, entity: EntityId) -> EntityState {
        self.entity(entity).state
    }

    fn motion(&self, observer: EntityId, entity: EntityId) -> Option<Motion> {
        Some(self.entity(entity).history.motion(self.entity(observer).window, self.scenario.step))
    }

    fn position(&self, _observer: EntityId, entity: EntityId) -> Option<Vec2> {
        Some(self.entity(entity).state.position)
    }

    fn trail(&self, _observer: EntityId, entity: EntityId) -> Trail<'_> {
        self.entity(entity).history.trail()
    }

    fn command(&mut self, entity: EntityId, command: Command) {
        let entity = &mut self.entities[entity.0 as usize];
        entity.orders.issue(command, &entity.dynamics);
    }

    fn step(&mut self) -> Result<(), WorldError> {
        self.advance();
        Ok(())
    }

    fn restart(&mut self, entity: EntityId, past: &[EntityState]) -> Result<(), WorldError> {
        let entity = &mut self.entities[entity.0 as usize];
        entity.history.rewrite(past.iter().rev().map(|state| state.position));
        entity.state = past[past.len() - 1];
        Ok(())
    }
}
