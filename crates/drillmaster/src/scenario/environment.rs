//! A scenario in which a caller chooses the actions of one entity, as in reinforcement learning.

use drillmaster_behavior::Type;
use drillmaster_sim::{Simulation, Takeover};

use super::{RunResult, Scenario};
use crate::{Error, Result};

/// A run of a scenario in which you choose each action of one entity.
#[derive(Clone, Debug)]
pub struct Environment {
    takeover: Takeover,
    actions: usize,
    simulation: Simulation,
}

impl Scenario {
    /// Puts you in the place of an entity's behavior. `observations` are expressions and `actions`
    /// nodes, which may use that behavior's parameters and the features and trees of its file.
    pub fn environment(
        &self,
        entity: &str,
        observations: &[String],
        actions: &[String],
    ) -> Result<Environment> {
        let takeover =
            Takeover::new(&self.0, entity, observations, actions).map_err(Error::input)?;
        Ok(Environment { simulation: takeover.start(1), actions: actions.len(), takeover })
    }

    /// The names of its end conditions.
    pub fn outcomes(&self) -> impl Iterator<Item = &str> {
        self.0.outcomes()
    }
}

impl Environment {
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

    /// How the run stands.
    pub fn result(&self) -> RunResult {
        RunResult::of(&self.simulation)
    }
}
