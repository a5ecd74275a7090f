//! A scenario with one entity to steer.

use std::collections::BTreeMap;
use std::path::PathBuf;

use drillmaster::{Scenario, unsupported};
use pyo3::prelude::*;

use crate::{logging, raise};

#[pyclass(module = "drillmaster._native")]
pub(crate) struct Environment(unsupported::Environment);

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
        unsupported::Environment::new(scenario, entity, &observations, &actions)
            .map(Self)
            .map_err(raise)
    }

    fn types(&self) -> Vec<String> {
        self.0.types().map(ToString::to_string).collect()
    }

    fn reset(&mut self, seed: u64) {
        self.0.reset(seed);
    }

    fn observe(&mut self) -> Vec<f64> {
        self.0.observe()
    }

    /// Whether the run is then decided, and whether it has ended.
    fn step(&mut self, py: Python<'_>, action: usize) -> PyResult<(bool, bool)> {
        py.detach(|| self.0.step(action)).map_err(raise)?;
        Ok((self.0.is_decided(), self.0.has_ended()))
    }

    /// The outcome so far, and each number that practice could aim at.
    fn standing(&self) -> (String, BTreeMap<String, f64>) {
        self.0.standing()
    }
}
