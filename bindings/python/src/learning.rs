//! The three ways to learn, and the workers that help with two of them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use drillmaster::unsupported::Request;
use drillmaster::{Behavior, Imitation, Learning, Practice, Result};
use pyo3::prelude::*;

use crate::behaviors::Vocabulary;
use crate::callbacks::{PythonFarm, PythonObjective, PythonWorld};
use crate::jobs::{Job, Output, Signals};
use crate::recordings::Table;

/// `LearningTask` of `_tasks.py`.
#[derive(FromPyObject)]
pub(crate) struct Task {
    words: Vec<OsString>,
    recordings: BTreeMap<String, Table>,
    /// Each a built-in one or an expression, or else a name with a function.
    objectives: Vec<(String, Option<Py<PyAny>>)>,
    leaves: Option<Vec<String>>,
}

impl Task {
    pub(crate) fn request(&mut self) -> Result<Request> {
        let mut request = Request::parse(std::mem::take(&mut self.words))?;
        for (name, table) in std::mem::take(&mut self.recordings) {
            let recording = table.read(&name, &Default::default())?;
            request.options.selection.in_memory.insert(name.into(), recording.into());
        }
        Ok(request)
    }

    fn learning(mut self, out: Option<&Path>, signals: &Arc<Signals>) -> Result<Learning> {
        let mut learning = self.request()?.learning(out)?;
        for (name, function) in self.objectives {
            learning = match function {
                Some(function) => {
                    learning.objective(PythonObjective { name, function, signals: signals.clone() })
                }
                None => learning.minimize(&name),
            };
        }
        Ok(self.leaves.iter().fold(learning, |learning, leaves| learning.leaves(leaves)))
    }
}

/// `PracticeTask` of `_tasks.py`.
#[derive(FromPyObject)]
pub(crate) struct PracticeTask {
    name: String,
    words: Py<Vocabulary>,
    never_fails: bool,
    play: Py<PyAny>,
    leaves: Vec<String>,
    start: Option<(String, String)>,
    population: usize,
    generations: usize,
    seeds: usize,
    test_seeds: usize,
    max_nodes: usize,
    seed: u64,
}

impl PracticeTask {
    fn practice(self, signals: &Arc<Signals>) -> Result<Practice> {
        let (Self { name, never_fails, play, .. }, words) = (&self, &self.words.get().0);
        let play = signals.call(|py| Ok(play.clone_ref(py)))?;
        let (name, never_fails, signals) = (name.clone(), *never_fails, signals.clone());
        let world = PythonWorld { name, vocabulary: words.clone(), never_fails, play, signals };
        let practice = Practice::new(world, &self.leaves)
            .population(self.population)
            .max_nodes(self.max_nodes)
            .generations(self.generations)
            .seeds(self.seeds)
            .test_seeds(self.test_seeds)
            .seed(self.seed);
        Ok(match &self.start {
            Some((name, text)) => practice.start(Behavior::parse_with(name, text, words)?),
            None => practice,
        })
    }
}

/// The result folder, if there is one, and whether to go on from its checkpoint.
type Journal = Option<(PathBuf, bool)>;

const CHECKPOINT: &str = "checkpoint.jsonl";

#[pyfunction]
pub(crate) fn learn(task: Task, journal: Journal, farm: Option<Py<PyAny>>, threads: usize) -> Job {
    Job::start(threads, move |signals| {
        let mut learning = task.learning(journal.as_ref().map(|it| &*it.0), signals)?;
        if let Some((out, resumes)) = journal {
            let keep = if resumes { Learning::resume } else { Learning::checkpoint };
            learning = keep(learning, out.join(CHECKPOINT));
        }
        let most = learning.most_workers();
        if let Some(farm) = farm.filter(|_| most != Some(0)) {
            learning = learning.farm(PythonFarm::start(farm, most, signals)?);
        }
        learning.learn(&**signals).map(Output)
    })
}

#[pyfunction]
pub(crate) fn practice(
    task: PracticeTask,
    journal: Journal,
    farm: Option<Py<PyAny>>,
    threads: usize,
) -> Job {
    Job::start(threads, move |signals| {
        let mut practice = task.practice(signals)?;
        if let Some((out, resumes)) = journal {
            let keep = if resumes { Practice::resume } else { Practice::checkpoint };
            practice = keep(practice, out.join(CHECKPOINT));
        }
        if let Some(farm) = farm {
            practice = practice.farm(PythonFarm::start(farm, None, signals)?);
        }
        practice.learn(&**signals).map(Output)
    })
}

/// `ImitationTask` of `_imitation.py`.
#[derive(FromPyObject)]
pub(crate) struct ImitationTask {
    words: Py<Vocabulary>,
    columns: Vec<String>,
    /// Row after row.
    values: Vec<f64>,
    actions: Vec<String>,
    max_nodes: usize,
    sums: bool,
    seed: u64,
}

#[pyfunction]
pub(crate) fn imitate(task: ImitationTask, threads: usize) -> Job {
    Job::start(threads, move |signals| {
        let imitation = Imitation::new(&task.words.get().0, &task.columns)?;
        let mut imitation = imitation.max_nodes(task.max_nodes).sums(task.sums).seed(task.seed);
        for (row, action) in task.values.chunks(task.columns.len()).zip(&task.actions) {
            imitation.add(row, action)?;
        }
        imitation.learn(&**signals).map(Output)
    })
}

/// What a Ray actor holds.
#[pyclass(frozen, module = "drillmaster._native")]
pub(crate) struct Worker {
    worker: Option<drillmaster::Worker>,
    signals: Arc<Signals>,
}

impl Worker {
    fn start(
        py: Python<'_>,
        start: impl FnOnce(&Arc<Signals>) -> Result<drillmaster::Worker> + Send,
    ) -> PyResult<Self> {
        let signals = Arc::<Signals>::default();
        let worker = py.detach(|| start(&signals)).map_err(|error| signals.blame(error))?;
        Ok(Self { worker: Some(worker), signals })
    }
}

#[pymethods]
impl Worker {
    #[staticmethod]
    fn of_learning(py: Python<'_>, task: Task, number: usize) -> PyResult<Self> {
        Self::start(py, move |signals| task.learning(None, signals)?.worker(number))
    }

    #[staticmethod]
    fn of_practice(py: Python<'_>, task: PracticeTask) -> PyResult<Self> {
        Self::start(py, move |signals| task.practice(signals)?.worker())
    }

    fn evaluate(&self, py: Python<'_>, job: &[u8]) -> PyResult<Vec<u8>> {
        let worker = self.worker.as_ref().expect("only dropping takes it");
        py.detach(|| worker.evaluate(job)).map_err(|error| self.signals.blame(error))
    }
}

impl Drop for Worker {
    /// Its thread may need the interpreter while it ends.
    fn drop(&mut self) {
        let worker = self.worker.take();
        Python::try_attach(|py| py.detach(|| drop(worker)));
    }
}
