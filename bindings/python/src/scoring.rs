//! Behaviors in the built-in world: in a recorded subject's place, or in a scenario.

use std::path::PathBuf;

use drillmaster::unsupported::contents_of;
use drillmaster::{Behavior, Changes, Result, Scenario, Subjects, Watcher};
use pyo3::prelude::*;

use crate::jobs::{Job, Output};
use crate::learning::Task;
use crate::recordings::Table;

/// A name and a text.
type Text = (String, String);

fn read(mut task: Task, texts: &[Text]) -> Result<(Subjects, Vec<Behavior>)> {
    let request = task.request()?;
    let behaviors = texts.iter().map(|(name, text)| request.behavior(name, text));
    let behaviors = behaviors.collect::<Result<_>>()?;
    Ok((request.subjects(), behaviors))
}

#[pyfunction]
pub(crate) fn score(task: Task, behaviors: Vec<Text>, threads: usize) -> Job {
    Job::start(threads, move |_| {
        let (subjects, behaviors) = read(task, &behaviors)?;
        subjects.score(&behaviors).map(Output)
    })
}

#[pyfunction]
pub(crate) fn replay(task: Task, behavior: Text) -> Job {
    Job::start(1, move |_| {
        let (subjects, behaviors) = read(task, &[behavior])?;
        Ok(Table::of(contents_of(&subjects.replay(&behaviors[0])?)))
    })
}

#[pyfunction]
pub(crate) fn run(scenario: PathBuf, swaps: Vec<(String, PathBuf)>, seed: u64) -> Job {
    Job::start(1, move |signals| {
        let changes = swaps.into_iter().fold(Changes::new(), |all, it| all.swap(&it.0, it.1));
        let scenario = Scenario::load_with(scenario, &changes)?;
        scenario.require_entities()?;
        let mut running = scenario.start(seed);
        while !running.has_ended() && !signals.should_stop() {
            running.step();
        }
        Ok(Output(running.result().report()))
    })
}
