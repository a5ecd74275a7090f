//! A scenario with one entity to steer.

use std::collections::BTreeMap;
use std::path::PathBuf;

use drillmaster::Scenario;
use pyo3::prelude::*;

use crate::{logging, raise};

#[pyclass(module = "drillmaster._native")]
pub(crate) struct Environment {
    scenario: Scenario,
    environment: drillmaster::Environment,
}

#[pymethods]
impl Environment {
    #[new]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        entity: &str,
        observations: Vec<String>,
        actions: Vec<String>,
    ) -> PyResult<Self> {
        logging::start();
        let scenario = py.detach(|| Scenario::load(path)).map_err(raise)?;
        let environment = scenario.environment(entity, &observations, &actions).map_err(raise)?;
        Ok(Self { scenario, environment })
    }

    fn types(&self) -> Vec<String> {
        self.environment.types().map(ToString::to_string).collect()
    }

    fn reset(&mut self, seed: u64) {
        self.environment.reset(seed);
    }

    fn observe(&mut self) -> Vec<f64> {
        self.environment.observe()
    }

    /// Whether the run is then decided, and whether it has ended.
    fn step(&mut self, py: Python<'_>, action: usize) -> PyResult<(bool, bool)> {
        py.detach(|| self.environment.step(action)).map_err(raise)?;
        Ok((self.environment.is_decided(), self.environment.has_ended()))
    }

    /// The outcome so far, and each number that practice could aim at.
    fn standing(&self) -> (String, BTreeMap<String, f64>) {
        let result = self.environment.result();
        let outcomes =
            self.scenario.outcomes().map(|it| (it.to_owned(), f64::from(it == result.outcome)));
        let losses = result.sides.iter().map(|it| (format!("{} lost", it.side), it.lost as f64));
        let numbers =
            [("duration".to_owned(), result.duration)].into_iter().chain(losses).chain(outcomes);
        (result.outcome.clone(), numbers.chain(result.measures.iter().cloned()).collect())
    }
}
