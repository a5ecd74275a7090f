//! `drillmaster learn` with an experiment that learns models.

use std::path::Path;

use crate::models::ModelExperiment;
use crate::{Error, Result, ResultFolder};

use super::{Arguments, spare_recordings, where_to_look};
use crate::cli::console;
use crate::cli::hla_options::HlaArguments;

pub(super) fn run(path: &Path, arguments: &Arguments) -> Result<()> {
    if arguments.resume {
        return Err(Error::input("learning models keeps no checkpoint; leave out --resume"));
    } else if arguments.hla != HlaArguments::default() {
        return Err(Error::input(
            "models are learned from recordings alone; leave out the options for HLA, and `run` the result there",
        ));
    }
    arguments.farm(Some(0))?;
    let out = &arguments.out;
    let mut folder = ResultFolder::new(out)?;
    let experiment = ModelExperiment::load(path, &arguments.options()?)?;
    spare_recordings(experiment.recordings(), out)?;
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.map_or(0, Into::into));
    let result = threads.build().map_err(Error::failure)?.install(|| experiment.learn())?;
    result.add_to(&mut folder);
    folder.write()?;
    let tables = format!("Tables: {}", out.join("tables").display());
    match (arguments.json, result.summary(), result.best()) {
        (true, summary, _) => console::print_json(summary),
        (_, summary, Some(_)) => {
            console::print(format!("{summary}{}\n{tables}", where_to_look(out)))
        }
        (_, summary, None) => console::print(format!("{summary}{tables}")),
    }
}
