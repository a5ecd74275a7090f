//! Objectives, worlds and farms that are written in Python.

use std::ops::Range;
use std::sync::Arc;

use drillmaster::learning::{EntityState, Episode, Farm, LearnError, Objective, World};
use drillmaster::runtime::{ActionId, Vocabulary};
use drillmaster::{Behavior, Result};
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

    fn error(&self, episode: &Episode, simulated: &[EntityState], ticks: Range<usize>) -> f64 {
        let row = |tick: usize| {
            let states = [episode.subject[tick], simulated[tick]];
            let points = [states[0].position, states[1].position, episode.target()[tick]];
            [episode.time(tick), episode.distances()[tick], states[0].speed, states[1].speed]
                .into_iter()
                .chain(points.into_iter().flat_map(|point| [point.x, point.y]))
        };
        let known = ticks.filter(|&tick| episode.is_known[tick]);
        let rows: Vec<u8> = known.flat_map(row).flat_map(f64::to_ne_bytes).collect();
        if rows.is_empty() {
            return 0.0;
        }
        let call =
            |py: Python<'_>| self.function.bind(py).call1((PyBytes::new(py, &rows),))?.extract();
        self.signals.call(call).unwrap_or(f64::INFINITY)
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
        self.signals
            .call(|py| self.play.bind(py).call1((behavior.source().text(), seed))?.extract())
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

    fn evaluate(&self, job: &[u8]) -> Result<Vec<u8>, LearnError> {
        let call = |py: Python<'_>| self.farm.bind(py).call_method1("evaluate", (job,))?.extract();
        Ok(self.signals.call(call)?)
    }
}
