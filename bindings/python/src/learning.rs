//! The three ways to learn, and the workers that help with two of them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use drillmaster::cli::Request;
use drillmaster::learning::{self, Checkpoint, Experiment, Imitation, Objective, Practice};
use drillmaster::{Behavior, Error, Result};
use pyo3::prelude::*;

use crate::behaviors::Vocabulary;
use crate::callbacks::{PythonFarm, PythonObjective, PythonWorld};
use crate::jobs::{Follower, Job, Output, Signals};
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
            request.options.selection.in_memory.insert(name.into(), recording);
        }
        Ok(request)
    }

    fn experiment(self, request: &Request, signals: &Arc<Signals>) -> Result<Experiment> {
        let mut experiment = request.experiment()?;
        let objective = |(name, function)| -> Result<Box<dyn Objective>> {
            match function {
                Some(function) => {
                    Ok(Box::new(PythonObjective { name, function, signals: signals.clone() }))
                }
                None => Ok(learning::objective(&name)?),
            }
        };
        if !self.objectives.is_empty() {
            if experiment.is_practice() || experiment.has_teams() {
                return Err(Error::input(
                    "an objective is for pairs of a subject and its target; leave it out",
                ));
            }
            experiment.objectives =
                self.objectives.into_iter().map(objective).collect::<Result<_>>()?;
        }
        experiment.leaves = self.leaves.or(experiment.leaves.take());
        Ok(experiment)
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
        let mut practice = Practice::new(world, &self.leaves);
        let parse =
            |(name, text): &(String, String)| Behavior::parse(name, text, &words.clone().into());
        practice.start = self.start.as_ref().map(parse).transpose()?;
        (practice.breeding.population, practice.breeding.max_nodes) =
            (self.population, self.max_nodes);
        (practice.generations, practice.seeds) = (self.generations, self.seeds);
        (practice.test_seeds, practice.seed) = (self.test_seeds, self.seed);
        Ok(practice)
    }
}

/// The result folder, if there is one, and whether to go on from its checkpoint.
type Journal = Option<(PathBuf, bool)>;

const CHECKPOINT: &str = "checkpoint.jsonl";

#[pyfunction]
pub(crate) fn learn(
    mut task: Task,
    journal: Journal,
    farm: Option<Py<PyAny>>,
    threads: usize,
) -> Job {
    Job::start(threads, move |signals| {
        let request = task.request()?;
        if let Some(models) = request.models()? {
            if task.leaves.is_some() || !task.objectives.is_empty() {
                return Err(Error::input("learning models takes no leaves and no objective"));
            }
            let result = models.learn()?;
            return Ok(Output::new(result.summary(), |it| result.add_to(it))?
                .made_from(models.recordings()));
        }
        let mut experiment = task.experiment(&request, signals)?;
        let recordings = experiment.recordings().to_vec();
        let open = |(out, resumes): (PathBuf, bool)| {
            Request::spare_recordings(&recordings, &out)?;
            let open = if resumes { Checkpoint::resume } else { Checkpoint::new };
            open(&out.join(CHECKPOINT), &experiment)
        };
        let follower = Follower(signals, journal.map(open).transpose()?);
        let most = experiment.most_workers();
        let farm = farm.filter(|_| most != Some(0)).map(|it| PythonFarm::start(it, most, signals));
        experiment.farm = farm.transpose()?;
        let output = if experiment.is_practice() {
            let result = experiment.practice(&follower)?;
            Output::new(result.summary(), |folder| result.add_to(folder))
        } else if experiment.has_teams() {
            let result = experiment.learn_team(&follower)?;
            Output::new(result.summary(), |folder| result.add_to(folder))
        } else {
            let result = experiment.learn(&follower)?;
            let summary = result.summary();
            Output::new(format!("{summary}\n{}", summary.validation), |folder| {
                result.add_to(folder)
            })
        };
        follower.1.map_or(Ok(()), Checkpoint::close)?;
        Ok(output?.made_from(&recordings))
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
        let open =
            |(out, resumes): (PathBuf, bool)| practice.checkpoint(&out.join(CHECKPOINT), resumes);
        let follower = Follower(signals, journal.map(open).transpose()?);
        practice.farm = farm.map(|farm| PythonFarm::start(farm, None, signals)).transpose()?;
        let result = practice.learn(&follower)?;
        follower.1.map_or(Ok(()), Checkpoint::close)?;
        Output::new(result.summary(), |folder| result.add_to(folder))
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
    Job::start(threads, move |_| {
        let mut imitation = Imitation::new(&task.words.get().0, &task.columns)?;
        (imitation.max_nodes, imitation.sums, imitation.seed) =
            (task.max_nodes, task.sums, task.seed);
        for (row, action) in task.values.chunks(task.columns.len()).zip(&task.actions) {
            imitation.add(row, action)?;
        }
        let result = imitation.learn()?;
        Output::new(result.summary(), |folder| result.add_to(folder))
    })
}

/// What a Ray actor holds.
#[pyclass(frozen, module = "drillmaster._native")]
pub(crate) struct Worker {
    worker: Option<learning::Worker>,
    signals: Arc<Signals>,
}

impl Worker {
    fn start(
        py: Python<'_>,
        start: impl FnOnce(&Arc<Signals>) -> Result<learning::Worker> + Send,
    ) -> PyResult<Self> {
        let signals = Arc::<Signals>::default();
        let worker = py.detach(|| start(&signals)).map_err(|error| signals.blame(error))?;
        Ok(Self { worker: Some(worker), signals })
    }
}

#[pymethods]
impl Worker {
    #[staticmethod]
    fn of_learning(py: Python<'_>, mut task: Task, number: usize) -> PyResult<Self> {
        Self::start(py, move |signals| {
            let request = task.request()?;
            task.experiment(&request, signals)?.worker(number)
        })
    }

    #[staticmethod]
    fn of_practice(py: Python<'_>, task: PracticeTask) -> PyResult<Self> {
        Self::start(py, move |signals| task.practice(signals)?.worker())
    }

    fn evaluate(&self, py: Python<'_>, job: &[u8]) -> PyResult<Vec<u8>> {
        let worker = self.worker.as_ref().expect("only dropping takes it");
        let answer = py.detach(|| worker.evaluate(job));
        answer
            .and_then(|it| self.signals.require_whole().map(|()| it))
            .map_err(|it| self.signals.blame(it))
    }
}

impl Drop for Worker {
    /// Its thread may need the interpreter while it ends.
    fn drop(&mut self) {
        let worker = self.worker.take();
        Python::try_attach(|py| py.detach(|| drop(worker)));
    }
}
