//! What the Python package needs of `learn`: its options, and a place for a Ray cluster.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use clap::Parser;

use super::{Arguments, is_experiment};
use crate::cli;
use crate::files::spare_recordings;
use crate::hla::Mapping;
use crate::learning::Options;
use crate::models::ModelExperiment;
use crate::{Behavior, Error, Farm, Learning, Result, Subjects};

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

    /// What it would learn. A result folder whose `tracks.csv` is a recording is refused.
    pub fn learning(&self, out: Option<&Path>) -> Result<Learning> {
        let learning = match self.inputs() {
            [path] if is_experiment(path) && ModelExperiment::is_in(path) => {
                Learning::of_models(ModelExperiment::load(path, &self.options)?)
            }
            _ => {
                let experiment = self.arguments.experiment(&self.options)?;
                self.arguments.hla.require_address(&experiment.hla)?;
                Learning::of_trees(experiment)
            }
        };
        out.map_or(Ok(()), |out| spare_recordings(learning.recordings(), out))?;
        Ok(learning)
    }

    /// Its recordings and subjects, for replaying and scoring.
    pub fn subjects(self) -> Subjects {
        let mut selection = self.options.selection;
        selection.seed = self.options.seed;
        Subjects { selection, paths: self.arguments.inputs, held_out: Vec::new() }
    }

    /// Checks a behavior, which may use the words of the mapping.
    pub fn behavior(&self, name: &str, text: &str) -> Result<Behavior> {
        Behavior::checked(name, text, &Mapping::vocabulary(self.options.selection.stage.mapping()))
    }
}
