//! Behaviors in the built-in world: in a recorded subject's place, or in a scenario.

use std::path::PathBuf;

use drillmaster::cli::Request;
use drillmaster::hla::Mapping;
use drillmaster::{Behavior, Changes, Error, Result, Scenario, replay_team, score_teams};
use pyo3::prelude::*;

use crate::jobs::{Job, Output};
use crate::learning::Task;
use crate::recordings::Table;

/// A name and a text.
type Text = (String, String);

fn read(mut task: Task, texts: &[Text]) -> Result<(Request, Vec<Behavior>)> {
    let mut request = task.request()?;
    request.options.selection.seed = request.options.seed;
    let vocabulary = Mapping::vocabulary(request.options.selection.stage.mapping());
    let behaviors = texts.iter().map(|(name, text)| Behavior::parse(name, text, &vocabulary));
    Ok((request, behaviors.collect::<Result<_>>()?))
}

#[pyfunction]
pub(crate) fn score(task: Task, behaviors: Vec<Text>, threads: usize) -> Job {
    Job::start(threads, move |_| {
        let (request, behaviors) = read(task, &behaviors)?;
        let (selection, inputs) = (&request.options.selection, request.inputs());
        let output = if selection.team.is_empty() {
            let scores =
                drillmaster::score(&behaviors, &selection.read(inputs)?, &selection.stage)?;
            Output::new(scores.validation(), |folder| scores.add_to(folder))
        } else {
            let scores = score_teams(&behaviors, &selection.read_teams(inputs)?, &selection.stage)?;
            Output::new(&scores, |folder| scores.add_to(folder))
        };
        Ok(output?.made_from(inputs))
    })
}

#[pyfunction]
pub(crate) fn replay(task: Task, behavior: Text) -> Job {
    fn only<T>(all: Vec<T>) -> Result<T> {
        <[T; 1]>::try_from(all).map(|[one]| one).map_err(|all| {
            let count = all.len();
            Error::input(format!("a replay has one pair or team, and there are {count}; name one"))
        })
    }
    Job::start(1, move |_| {
        let (request, behaviors) = read(task, &[behavior])?;
        let (selection, inputs) = (&request.options.selection, request.inputs());
        Ok(Table::of(&match selection.team.is_empty() {
            true => drillmaster::replay(
                &behaviors[0],
                &only(selection.read(inputs)?)?,
                &selection.stage,
            )?,
            false => {
                replay_team(&behaviors[0], &only(selection.read_teams(inputs)?)?, &selection.stage)?
            }
        }))
    })
}

#[pyfunction]
pub(crate) fn run(scenario: PathBuf, swaps: Vec<(String, PathBuf)>, seed: u64) -> Job {
    Job::start(1, move |signals| {
        let mut changes = Changes::default();
        changes.swaps = swaps;
        let scenario = Scenario::load_with(scenario, &changes)?;
        scenario.require_entities()?;
        let mut running = scenario.start(seed);
        while !running.has_ended() && !signals.should_stop() {
            running.step();
        }
        let run = running.result();
        Output::new(run.summary(), |folder| run.add_to(folder))
    })
}
