//! A scenario in which a caller chooses the actions of one entity, as in reinforcement learning.

use std::collections::BTreeMap;

use drillmaster_behavior::Type;
use drillmaster_sim::{Simulation, Takeover};

use super::{RunResult, Scenario};
use crate::{Error, Result};

/// A run of a scenario in which you choose each action of one entity.
#[derive(Clone, Debug)]
pub struct Environment {
    scenario: Scenario,
    takeover: Takeover,
    actions: usize,
    simulation: Simulation,
}

impl Environment {
    /// Puts you in the place of an entity's behavior. `observations` are expressions and `actions`
    /// nodes, which may use that behavior's parameters and the features and trees of its file.
    pub fn new(
        scenario: Scenario,
        entity: &str,
        observations: &[String],
        actions: &[String],
    ) -> Result<Self> {
        let takeover =
            Takeover::new(&scenario.0, entity, observations, actions).map_err(Error::input)?;
        Ok(Self { simulation: takeover.start(1), actions: actions.len(), takeover, scenario })
    }

    /// Starts a new run.
    pub fn reset(&mut self, seed: u64) {
        self.simulation = self.takeover.start(seed);
    }

    /// What each observation gives.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.takeover.types()
    }

    /// The observations now, in meters, seconds and degrees; NaN where unknown.
    pub fn observe(&mut self) -> Vec<f64> {
        self.takeover.observe(&mut self.simulation)
    }

    /// Lets one of the entity's ticks pass, in which it starts or goes on with an action.
    pub fn step(&mut self, action: usize) -> Result<()> {
        if action >= self.actions {
            return Err(Error::input(format!(
                "there is no action {action} among {}",
                self.actions
            )));
        }
        self.takeover.step(&mut self.simulation, action);
        Ok(())
    }

    /// Whether an end condition has held, or the entity is destroyed.
    pub fn is_decided(&self) -> bool {
        self.takeover.is_decided(&self.simulation)
    }

    /// Whether it is decided, or the scenario's time has run out.
    pub fn has_ended(&self) -> bool {
        self.is_decided() || self.simulation.has_ended()
    }

    /// The outcome so far, and each number that practice could aim at.
    pub fn standing(&self) -> (String, BTreeMap<String, f64>) {
        let result = RunResult::of(&self.simulation);
        let outcome = |name: &str| (name.to_owned(), f64::from(name == result.outcome));
        let numbers = self.scenario.0.outcomes().map(outcome).chain(result.numbers()).collect();
        (result.outcome, numbers)
    }
}
