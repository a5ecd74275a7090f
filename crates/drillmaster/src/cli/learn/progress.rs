//! What a person sees of learning, and how they stop it.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once, OnceLock};
use std::time::Duration;

use crate::learning::{Checkpoint, LearnError, Score, Watcher};
use drillmaster_report::number;
use drillmaster_world::WorldError;
use indicatif::ProgressBar;
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::cli::console;

/// Set by Ctrl-C. While it is set, Ctrl-C ends the program as usual.
static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let interrupted = Arc::new(AtomicBool::new(true));
    let registered = flag::register_conditional_default(SIGINT, interrupted.clone())
        .and_then(|_| flag::register(SIGINT, interrupted.clone()));
    if let Err(error) = registered {
        tracing::warn!("Ctrl-C will not keep the best so far: {error}");
    }
    interrupted
});

pub(super) struct Progress<'a> {
    checkpoint: &'a Checkpoint,
    log: PathBuf,
    /// From when the input is accepted.
    bar: OnceLock<ProgressBar>,
    stopping: Once,
}

impl<'a> Progress<'a> {
    pub(super) fn new(checkpoint: &'a Checkpoint, log: PathBuf) -> Self {
        Self { checkpoint, log, bar: OnceLock::new(), stopping: Once::new() }
    }
}

impl Watcher for Progress<'_> {
    fn accepted(&self) -> Result<(), LearnError> {
        INTERRUPTED.store(false, Ordering::Relaxed);
        self.checkpoint.accepted()?;
        console::log_to(&self.log).map_err(|error| WorldError(error.to_string()))?;
        self.bar
            .get_or_init(|| console::progress_bar(1))
            .enable_steady_tick(Duration::from_secs(1));
        Ok(())
    }

    fn stage(&self, name: &str) {
        tracing::info!("{name}");
        self.bar.get().inspect(|bar| bar.set_message(name.to_owned()));
    }

    fn progress(&self, done: usize, total: usize, best: f64) {
        if let Some(bar) = self.bar.get() {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(format!("least error {}", number(best)));
        }
    }

    fn should_stop(&self) -> bool {
        let is_interrupted = INTERRUPTED.load(Ordering::Relaxed);
        if is_interrupted {
            let explain =
                || tracing::warn!("stopping with the best so far; Ctrl-C again ends at once");
            self.stopping.call_once(explain);
        }
        is_interrupted
    }

    fn recall(&self, key: u128) -> Option<Score> {
        self.checkpoint.recall(key)
    }

    fn remember(&self, key: u128, score: &Score) -> Result<(), LearnError> {
        self.checkpoint.remember(key, score)
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
            INTERRUPTED.store(true, Ordering::Relaxed);
        }
    }
}
