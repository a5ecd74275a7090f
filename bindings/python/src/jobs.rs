//! Long work runs on a thread of its own, while Python's stays free to hear Ctrl-C.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use drillmaster::{Error, Report, Result, Watcher};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::{logging, raise};

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What a job and its caller tell each other.
#[derive(Default)]
pub(crate) struct Signals {
    is_stopping: AtomicBool,
    /// Nobody waits for the result, or Python code has failed. It is not called again.
    is_broken: AtomicBool,
    exception: Mutex<Option<PyErr>>,
    progress: Mutex<Option<(usize, usize, f64)>>,
}

impl Signals {
    /// Calls Python from any thread. The first exception is kept for [`blame`](Self::blame).
    pub(crate) fn call<T>(&self, call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T> {
        self.require_whole()?;
        match Python::try_attach(call) {
            Some(Ok(value)) => return Ok(value),
            Some(Err(exception)) => _ = lock(&self.exception).get_or_insert(exception),
            None => {}
        }
        self.is_broken.store(true, Ordering::SeqCst);
        Err(broken_off())
    }

    fn require_whole(&self) -> Result<()> {
        if self.is_broken.load(Ordering::SeqCst) { Err(broken_off()) } else { Ok(()) }
    }

    /// The exception that Python code raised, if that is what went wrong.
    pub(crate) fn blame(&self, error: Error) -> PyErr {
        let exception = lock(&self.exception).take();
        exception.unwrap_or_else(|| raise(error))
    }
}

impl Watcher for Signals {
    fn stage(&self, name: &str) {
        tracing::info!("{name}");
    }

    fn progress(&self, done: usize, total: usize, best: f64) {
        *lock(&self.progress) = Some((done, total, best));
    }

    fn should_stop(&self) -> bool {
        self.is_stopping.load(Ordering::Relaxed) || self.require_whole().is_err()
    }
}

fn broken_off() -> Error {
    Error::failure("the work was broken off")
}

type Outcome = Result<Box<dyn FnOnce(Python<'_>) -> PyResult<Py<PyAny>> + Send>>;

/// Work that is under way.
#[pyclass(frozen, module = "drillmaster._native")]
pub(crate) struct Job {
    signals: Arc<Signals>,
    outcome: Mutex<Receiver<Outcome>>,
}

impl Job {
    /// With 0 `threads` there is one for each core.
    pub(crate) fn start<T: for<'py> IntoPyObject<'py> + Send + 'static>(
        threads: usize,
        work: impl FnOnce(&Arc<Signals>) -> Result<T> + Send + 'static,
    ) -> Self {
        logging::start();
        let (signals, (sender, outcome)) = (Arc::<Signals>::default(), mpsc::channel::<Outcome>());
        let own = signals.clone();
        std::thread::spawn(move || {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            let value = pool.map_err(Error::failure).and_then(|pool| pool.install(|| work(&own)));
            let value = value.and_then(|value| own.require_whole().map(|()| value));
            // The caller may have given up waiting.
            _ = sender.send(value.map(|it| Box::new(|py: Python<'_>| it.into_py_any(py)) as _));
        });
        Self { signals, outcome: Mutex::new(outcome) }
    }
}

#[pymethods]
impl Job {
    /// The result, if it comes within these seconds.
    fn wait(&self, py: Python<'_>, seconds: f64) -> PyResult<Option<Py<PyAny>>> {
        match py.detach(|| lock(&self.outcome).recv_timeout(Duration::from_secs_f64(seconds))) {
            Ok(outcome) => outcome.map_err(|error| self.signals.blame(error))?(py).map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(_) => Err(raise(Error::failure("the work has ended without a result"))),
        }
    }

    /// The latest progress, if there is any news.
    fn take_progress(&self) -> Option<(usize, usize, f64)> {
        lock(&self.signals.progress).take()
    }

    /// Asks for the best so far.
    fn stop(&self) {
        self.signals.is_stopping.store(true, Ordering::Relaxed);
    }

    /// Has it end as soon as it can, and write no result.
    fn abandon(&self) {
        self.signals.is_broken.store(true, Ordering::SeqCst);
    }
}

/// The files of a result, and a few lines about it.
#[pyclass(frozen, module = "drillmaster._native")]
pub(crate) struct Output(pub(crate) Report);

#[pymethods]
impl Output {
    #[getter]
    fn account(&self) -> String {
        self.0.to_string()
    }

    fn files(&self) -> BTreeMap<&str, &[u8]> {
        self.0.files().collect()
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(raise)
    }
}
