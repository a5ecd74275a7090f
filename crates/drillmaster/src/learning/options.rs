//! The choices that a command line makes, alone or over an experiment's file.

use std::path::PathBuf;

use drillmaster_learn::{Refinement, Thesis};
use serde::Deserialize;

use super::types::keep_one_type;
use super::{Experiment, Method};
use crate::hla::HlaOptions;
use crate::pairs::Source;
use crate::{Behavior, Error, Result, Selection};

/// One of the built-in methods.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MethodName {
    /// See [`Method::Induce`].
    #[default]
    Induce,
    /// See [`Method::Thesis`].
    Thesis,
}

/// Choices that go before those of an experiment's file, and before the defaults.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The pairs, their times, and how to read tables.
    pub selection: Selection,
    /// Recordings that only validate.
    pub held_out: Vec<PathBuf>,
    /// How to search.
    pub method: Option<MethodName>,
    /// The budget of the default method.
    pub evaluations: Option<usize>,
    /// The generations of the thesis's method.
    pub epochs: Option<usize>,
    /// The seed of every random choice.
    pub seed: Option<u64>,
    /// The file of [`Experiment::start`].
    pub start: Option<PathBuf>,
    /// Whether each subject gets numbers of its own.
    pub individuals: Option<bool>,
    /// The files of [`Experiment::compare`].
    pub compare: Vec<PathBuf>,
    /// The type of the subjects to learn: one of the file's, or else their tracks'.
    pub entity_type: Option<String>,
    /// The outside simulator.
    pub hla: HlaOptions,
}

impl Experiment {
    /// Reads recordings, to learn from them with no other set-up.
    pub fn of_recordings(paths: &[PathBuf], options: &Options) -> Result<Self> {
        let method =
            options.method(MethodName::default(), Default::default(), Default::default())?;

        let recordings = [paths, &options.held_out].concat();
        let mut experiment = Self { method, recordings, ..Self::new(Vec::new()) };
        experiment
            .take(&options.selection, options.selection.sources(paths, &options.held_out)?)?;
        options.apply(&mut experiment)?;
        keep_one_type(&[], options.entity_type.as_deref(), &mut experiment)?;
        Ok(experiment)
    }

    /// Adds the pairs or teams that a selection finds.
    pub(super) fn take(&mut self, selection: &Selection, sources: Vec<Source>) -> Result<()> {
        let sources = selection.with_suggestions(sources)?;
        if selection.team.is_empty() && !sources.iter().any(Source::has_suggested_team) {
            let (pairs, held_out) = selection.pick(sources)?;
            self.pairs.extend(pairs);
            self.held_out.extend(held_out);
        } else {
            let (teams, held_out) = selection.pick_teams(sources)?;
            self.teams.extend(teams);
            self.held_out_teams.extend(held_out);
        }
        match self.has_teams() && !(self.pairs.is_empty() && self.held_out.is_empty()) {
            true => Err(Error::input("an experiment is of pairs or of teams; split it in two")),
            false => Ok(()),
        }
    }
}

impl Options {
    /// The method, given the one that a file names and its settings for each.
    pub(super) fn method(
        &self,
        named: MethodName,
        induce: Refinement,
        thesis: Thesis,
    ) -> Result<Method> {
        match (self.method.unwrap_or(named), self.evaluations, self.epochs) {
            (MethodName::Induce, evaluations, None) => {
                let evaluations = evaluations.unwrap_or(induce.evaluations);
                Ok(Method::Induce(Refinement { evaluations, ..induce }))
            }
            (MethodName::Thesis, None, epochs) => {
                Ok(Method::Thesis(Thesis { epochs: epochs.unwrap_or(thesis.epochs), ..thesis }))
            }
            (MethodName::Induce, ..) => Err(Error::input(
                "--epochs is for --method thesis; the method `induce` takes --evaluations",
            )),
            (MethodName::Thesis, ..) => Err(Error::input(
                "--evaluations is for --method induce; the method `thesis` takes --epochs",
            )),
        }
    }

    /// Lays all but the recordings and the method over an experiment.
    pub(super) fn apply(&self, experiment: &mut Experiment) -> Result<()> {
        experiment.stage = self.selection.stage.clone();
        experiment.hla =
            HlaOptions { mapping: experiment.stage.mapping().cloned(), ..self.hla.clone() };
        let load = |path| Behavior::load_mapped(path, self.selection.stage.mapping());
        experiment.seed = self.seed.unwrap_or(experiment.seed);
        experiment.individuals = self.individuals.unwrap_or(experiment.individuals);
        if let Some(path) = &self.start {
            experiment.start = Some(load(path)?);
        }
        if !self.compare.is_empty() {
            experiment.compare = self.compare.iter().map(load).collect::<Result<_>>()?;
        }
        Ok(())
    }
}
