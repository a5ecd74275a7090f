//! What the Python package needs of `learn`: its options, and a place for a Ray cluster.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use clap::Parser;

use super::{Arguments, is_experiment, spare_recordings};
use crate::cli;
use crate::learning::{Experiment, Farm, Options};
use crate::models::ModelExperiment;
use crate::{Error, Result};

/// Gives a farm for the command that is running, from the cluster's address, the number of actors
/// that were asked for, and the most that can be used.
pub type Cluster =
    dyn Fn(&str, Option<usize>, Option<usize>) -> Result<Arc<dyn Farm>> + Send + Sync;

static CLUSTER: OnceLock<Box<Cluster>> = OnceLock::new();

/// Makes `--ray` work.
pub fn set_cluster(cluster: Box<Cluster>) {
    CLUSTER.get_or_init(|| cluster);
}

impl Arguments {
    pub(super) fn farm(&self, most_workers: Option<usize>) -> Result<Option<Arc<dyn Farm>>> {
        let Some(address) = &self.ray else { return Ok(None) };
        let cluster = CLUSTER.get().ok_or_else(|| {
            Error::input("--ray needs the `drillmaster` command of the Python package; install its wheel with the extra `ray`")
        })?;
        if most_workers == Some(0) {
            tracing::warn!(
                "this kind of learning has no evaluations to spread, so Ray is not used"
            );
            return Ok(None);
        }
        cluster(address, self.actors.map(Into::into), most_workers).map(Some)
    }
}

/// A `learn` command that has been read and not run.
pub struct Request {
    arguments: Box<Arguments>,
    /// What its options say.
    pub options: Options,
}

impl Request {
    /// Reads the words after the program's name.
    pub fn parse(words: impl IntoIterator<Item = OsString>) -> Result<Self> {
        let parsed =
            cli::Arguments::try_parse_from(["drillmaster".into()].into_iter().chain(words));
        let cause = |usage: clap::Error| {
            let text = usage.to_string();
            Error::input(text.trim_start_matches("error: ").split("\n\n").next().unwrap_or(&text))
        };
        match parsed.map_err(cause)?.command {
            cli::Command::Learn(arguments) => Ok(Self { options: arguments.options()?, arguments }),
            _ => Err(Error::input("this is no `learn` command")),
        }
    }

    /// The recordings, or the experiment's file.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.arguments.inputs
    }

    /// Its experiment, if that learns models.
    pub fn models(&self) -> Result<Option<ModelExperiment>> {
        match self.inputs() {
            [path] if is_experiment(path) && ModelExperiment::is_in(path) => {
                ModelExperiment::load(path, &self.options).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Its experiment otherwise.
    pub fn experiment(&self) -> Result<Experiment> {
        let experiment = self.arguments.experiment(&self.options)?;
        self.arguments.hla.require_address(&experiment.hla)?;
        Ok(experiment)
    }

    /// Refuses a result folder whose `tracks.csv` is one of the recordings.
    pub fn spare_recordings(recordings: &[PathBuf], out: &Path) -> Result<()> {
        spare_recordings(recordings, out)
    }
}
