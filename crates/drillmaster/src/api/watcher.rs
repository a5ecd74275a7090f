//! Following a search, stopping it, and keeping its scores.

use std::path::PathBuf;

use drillmaster_learn::{LearnError, Score};

use super::Failure;
use crate::Result;
use crate::learning::Checkpoint;

/// Follows a search, and may stop it. It is called from any thread. `&()` does neither.
pub trait Watcher: Sync {
    /// A stage of the work begins. Its name is for people, and may change.
    fn stage(&self, _name: &str) {}

    /// The search has done `done` of `total` steps, and its least error is `best`.
    fn progress(&self, _done: usize, _total: usize, _best: f64) {}

    /// Whether to end early, with the best so far.
    fn should_stop(&self) -> bool {
        false
    }
}

impl Watcher for () {}

/// Where a checkpoint is to be.
#[derive(Clone, Debug)]
pub(crate) struct Journal {
    pub(crate) path: PathBuf,
    /// Whether to go on from the one that is there.
    pub(crate) resumes: bool,
}

/// A user's watcher and a checkpoint, as a search calls them.
pub(crate) struct Follower<'a> {
    pub(crate) watcher: &'a dyn Watcher,
    pub(crate) checkpoint: Option<Checkpoint>,
    pub(crate) failure: Failure,
}

impl Follower<'_> {
    /// Runs a search, and closes the checkpoint after it.
    pub(crate) fn follow<T>(self, search: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let found = search(&self);
        self.failure.check()?;
        let found = found?;
        self.checkpoint.map_or(Ok(()), Checkpoint::close)?;
        Ok(found)
    }
}

impl drillmaster_learn::Watcher for Follower<'_> {
    fn accepted(&self) -> Result<(), LearnError> {
        self.checkpoint.as_ref().map_or(Ok(()), Checkpoint::accepted)
    }

    fn stage(&self, name: &str) {
        self.watcher.stage(name);
    }

    fn progress(&self, done: usize, total: usize, best: f64) {
        self.watcher.progress(done, total, best);
    }

    fn should_stop(&self) -> bool {
        self.watcher.should_stop() || self.failure.check().is_err()
    }

    fn recall(&self, key: u128) -> Option<Score> {
        self.checkpoint.as_ref()?.recall(key)
    }

    fn remember(&self, key: u128, score: &Score) -> Result<(), LearnError> {
        // An objective that has failed has still given some number.
        self.failure.check()?;
        self.checkpoint.as_ref().map_or(Ok(()), |it| it.remember(key, score))
    }
}
