//! Objectives, worlds and farms that are written in Python.

use std::sync::Arc;

use drillmaster::runtime::{ActionId, Vocabulary};
use drillmaster::{Behavior, Comparison, Farm, Objective, Result, World};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::jobs::Signals;

pub(crate) struct PythonObjective {
    pub(crate) name: String,
    /// Takes the rows that `_objective.py` describes, and gives their total error.
    pub(crate) function: Py<PyAny>,
    pub(crate) signals: Arc<Signals>,
}

impl Objective for PythonObjective {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn error(&self, ticks: &[Comparison]) -> Result<f64> {
        let row = |it: &Comparison| {
            let numbers = [it.time, it.recorded_distance, it.recorded_speed, it.simulated_speed];
            numbers.into_iter().chain(it.recorded).chain(it.simulated).chain(it.target)
        };
        let rows: Vec<u8> = ticks.iter().flat_map(row).flat_map(f64::to_ne_bytes).collect();
        let call =
            |py: Python<'_>| self.function.bind(py).call1((PyBytes::new(py, &rows),))?.extract();
        self.signals.call(call)
    }
}

pub(crate) struct PythonWorld {
    pub(crate) name: String,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) never_fails: bool,
    /// Takes a behavior's text and a seed.
    pub(crate) play: Py<PyAny>,
    pub(crate) signals: Arc<Signals>,
}

impl World for PythonWorld {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn vocabulary(&self) -> Vocabulary {
        self.vocabulary.clone()
    }

    fn never_fails(&self, _: ActionId) -> bool {
        self.never_fails
    }

    fn play(&self, behavior: &Behavior, seed: u64) -> Result<f64> {
        self.signals.call(|py| self.play.bind(py).call1((behavior.text(), seed))?.extract())
    }
}

/// The `Farm` of `_ray.py`.
pub(crate) struct PythonFarm {
    farm: Py<PyAny>,
    width: usize,
    signals: Arc<Signals>,
}

impl PythonFarm {
    /// Starts its actors, of which at most `most` are of any use.
    pub(crate) fn start(
        farm: Py<PyAny>,
        most: Option<usize>,
        signals: &Arc<Signals>,
    ) -> Result<Arc<dyn Farm>> {
        let width = signals.call(|py| farm.bind(py).call_method1("start", (most,))?.extract())?;
        Ok(Arc::new(Self { farm, width, signals: signals.clone() }))
    }
}

impl Farm for PythonFarm {
    fn width(&self) -> usize {
        self.width
    }

    fn evaluate(&self, job: &[u8]) -> Result<Vec<u8>> {
        let call = |py: Python<'_>| self.farm.bind(py).call_method1("evaluate", (job,))?.extract();
        self.signals.call(call)
    }
}
