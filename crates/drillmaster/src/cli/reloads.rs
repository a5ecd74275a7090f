//! Reading a scenario's behaviors again while it runs: at stated times, or when they are saved.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::{Changes, Result, Running, Scenario};
use clap::Args;
use drillmaster_world::SAME_TIME;

use super::run::swap;
use super::times::elapsed;

/// How often watched files are read. An edit counts once two readings agree, since editors save in steps.
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// Go on with FILE in the place of the behavior file NAME, from TIME on or else at once
    #[arg(long, value_name = "NAME=FILE[@TIME]", value_parser = reload, conflicts_with = "repeat")]
    pub(super) reload: Vec<(f64, String, PathBuf)>,
    /// Run in real time, and reload behavior files whenever they are saved
    #[arg(long, conflicts_with_all = ["repeat", "reload"])]
    pub(super) watch: bool,
}

fn reload(text: &str) -> Result<(f64, String, PathBuf), String> {
    let timed = text.rsplit_once('@').filter(|it| it.1.starts_with(|it: char| it.is_ascii_digit()));
    let (files, time) = timed.unwrap_or((text, "0"));
    let (name, file) = swap(files)?;
    Ok((elapsed(time)?, name, file))
}

pub(super) struct Reloads {
    /// Each with its time, the latest first.
    planned: Vec<(f64, Scenario)>,
    watch: Option<Watch>,
}

impl Reloads {
    /// Reads all planned files now, so that a mistake in one costs no run.
    pub(super) fn new(
        mut arguments: Arguments,
        path: &Path,
        mut changes: Changes,
        scenario: &Scenario,
    ) -> Result<Self> {
        arguments.reload.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut planned = Vec::new();
        for (time, name, file) in arguments.reload {
            changes.swaps.push((name, file));
            planned.insert(0, (time, Scenario::load_with(path, &changes)?));
        }
        let watch = arguments.watch.then(|| Watch::new(path, changes, scenario));
        Ok(Self { planned, watch })
    }

    /// Call it before each step.
    pub(super) fn apply(&mut self, running: &mut Running) -> Result<()> {
        let now = running.elapsed() + SAME_TIME;
        while let Some((_, edited)) = self.planned.pop_if(|(time, _)| *time <= now) {
            running.reload(&edited)?;
        }
        self.watch.iter_mut().for_each(|watch| watch.look(running));
        Ok(())
    }

    /// Call it after the last step.
    pub(super) fn warn_of_unused(&self) {
        if let Some((time, _)) = self.planned.last() {
            tracing::warn!("the run stopped before the reload at {time} s");
        }
    }
}

struct Watch {
    scenario: PathBuf,
    changes: Changes,
    files: Vec<PathBuf>,
    /// Their contents when they were last loaded, or refused.
    tried: Vec<Vec<u8>>,
    seen: Vec<Vec<u8>>,
    looked: Instant,
}

impl Watch {
    fn new(path: &Path, changes: Changes, scenario: &Scenario) -> Self {
        let files = scenario.behavior_files();
        let seen = contents(&files);
        tracing::info!("watching the behaviors of {}", path.display());
        Self {
            scenario: path.into(),
            changes,
            files,
            tried: seen.clone(),
            seen,
            looked: Instant::now(),
        }
    }

    fn look(&mut self, running: &mut Running) {
        if self.looked.elapsed() < WATCH_INTERVAL {
            return;
        }
        self.looked = Instant::now();
        let before = std::mem::replace(&mut self.seen, contents(&self.files));
        if self.seen != before || self.seen == self.tried {
            return;
        }
        self.tried = before;
        match Scenario::load_with(&self.scenario, &self.changes).and_then(|it| running.reload(&it))
        {
            Ok(()) => tracing::info!("reloaded at {} s", running.elapsed()),
            Err(error) => tracing::warn!("the old behaviors go on: {error}"),
        }
    }
}

fn contents(files: &[PathBuf]) -> Vec<Vec<u8>> {
    files.iter().map(|file| std::fs::read(file).unwrap_or_default()).collect()
}
