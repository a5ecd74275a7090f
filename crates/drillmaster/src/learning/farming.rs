//! Spreading evaluations over other processes and machines.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use drillmaster_learn::{self as learn, Evaluate, LearnError, answer, ask};

use super::fingerprint::{Fingerprint, differences};
use crate::api::Failure;
use crate::{Error, Result};

/// A job, with the inputs that it is meant for.
type Question = (Fingerprint, Vec<u8>);
/// Its answer, and the runs in an outside simulator that this took.
pub(crate) type Answer = (Vec<u8>, usize);
/// How a worker does a job, once it is prepared.
pub(crate) type Work<'a> = dyn Fn(&[u8]) -> Result<Answer, LearnError> + 'a;

/// Carries a search's evaluations to [`Worker`]s elsewhere, as bytes that it need not understand.
/// See `examples/farm.rs`.
pub trait Farm: Send + Sync {
    /// How many evaluations it can have under way at once.
    fn width(&self) -> usize;

    /// Has any worker evaluate a job, and waits for the answer. It is called from many threads. A
    /// job may safely be done twice, so one whose worker is lost should go to another.
    fn evaluate(&self, job: &[u8]) -> Result<Vec<u8>>;
}

/// The user's farm, with the search's type of error.
struct Carrier(Arc<dyn Farm>);

impl learn::Farm for Carrier {
    fn width(&self) -> usize {
        self.0.width()
    }

    fn evaluate(&self, job: &[u8]) -> Result<Vec<u8>, LearnError> {
        Ok(self.0.evaluate(job)?)
    }
}

/// The user's farm, as one search uses it.
pub(crate) struct Dispatcher {
    farm: Carrier,
    inputs: Fingerprint,
    outside_runs: AtomicUsize,
}

impl Dispatcher {
    pub(super) fn new(farm: Arc<dyn Farm>, inputs: Fingerprint) -> Self {
        Self { farm: Carrier(farm), inputs, outside_runs: AtomicUsize::new(0) }
    }

    pub(crate) fn outside_runs(&self) -> usize {
        self.outside_runs.load(Ordering::Relaxed)
    }
}

impl learn::Farm for Dispatcher {
    fn width(&self) -> usize {
        self.farm.width()
    }

    fn evaluate(&self, job: &[u8]) -> Result<Vec<u8>, LearnError> {
        let (answer, runs): Answer = ask(&self.farm, &(&self.inputs, job))?;
        self.outside_runs.fetch_add(runs, Ordering::Relaxed);
        Ok(answer)
    }
}

/// Searches with a thread for each of `width` evaluations. One that waits uses no core.
pub(crate) fn with_threads<T: Send>(width: usize, search: impl FnOnce() -> T + Send) -> Result<T> {
    if width <= rayon::current_num_threads() {
        return Ok(search());
    }
    let threads = rayon::ThreadPoolBuilder::new().num_threads(width).build();
    Ok(threads.map_err(Error::failure)?.install(search))
}

/// The far end of a [`Farm`]: a world of its own, in which it does one job after another.
///
/// Make one from the same [`Learning`](crate::Learning::worker) or
/// [`Practice`](crate::Practice::worker) as the search, in the same release. It refuses the jobs
/// of any other.
#[derive(Debug)]
pub struct Worker {
    line: Mutex<Option<Line>>,
    /// What it has prepared borrows from its inputs, so it lives on the stack of this thread.
    thread: Option<JoinHandle<()>>,
    failure: Failure,
}

type Line = (Sender<Vec<u8>>, Receiver<Result<Vec<u8>>>);

impl Worker {
    /// `serve` prepares, and then calls its argument once.
    pub(super) fn start(
        inputs: Fingerprint,
        serve: impl FnOnce(&dyn Fn(&Work<'_>)) -> Result<()> + Send + 'static,
    ) -> Result<Self> {
        let ((jobs, inbox), (outbox, answers)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
        let thread = std::thread::spawn(move || {
            let served = serve(&|work| {
                let checked = |(wanted, job): Question| match differences(&wanted, &inputs) {
                    None => work(&job),
                    Some(names) => Err(LearnError::Input(format!(
                        "a worker differs from the search in its {names}; give every machine the same inputs"
                    ))),
                };
                let all = inbox.iter().map(|job| Ok(answer(&job, checked)?));
                // The first message says that it is ready.
                let _ =
                    std::iter::once(Ok(Vec::new())).chain(all).try_for_each(|it| outbox.send(it));
            });
            // Nobody may be left to tell.
            let _ = served.map_err(|error| outbox.send(Err(error)));
        });
        answers.recv().map_err(|_| crashed())??;
        let line = Mutex::new(Some((jobs, answers)));
        Ok(Self { line, thread: Some(thread), failure: Failure::default() })
    }

    /// Has it give no answer once an objective has failed.
    pub(crate) fn minding(mut self, failure: Failure) -> Self {
        self.failure = failure;
        self
    }

    /// The answer to a job that [`Farm::evaluate`] was given.
    pub fn evaluate(&self, job: &[u8]) -> Result<Vec<u8>> {
        let line = self.line.lock().unwrap_or_else(PoisonError::into_inner);
        let (jobs, answers) = line.as_ref().expect("only dropping hangs up");
        jobs.send(job.to_vec()).map_err(|_| crashed())?;
        let answer = answers.recv().map_err(|_| crashed())?;
        self.failure.check().and(answer)
    }
}

impl Drop for Worker {
    /// Waits until it has left its federation and ended the programs that it started.
    fn drop(&mut self) {
        self.line.get_mut().unwrap_or_else(PoisonError::into_inner).take();
        // A panic has been reported by then.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// For worlds that are no outside simulator.
pub(super) fn inside<'a>(
    evaluate: &'a Evaluate<'a>,
) -> impl Fn(&[u8]) -> Result<Answer, LearnError> + 'a {
    move |job| Ok((evaluate(job)?, 0))
}

fn crashed() -> Error {
    Error::failure("the worker has crashed; see its messages")
}
