//! `drillmaster score`: how well behaviors stand in for recorded subjects.

use std::path::PathBuf;

use crate::{Behavior, Error, Result, ResultFolder, score, score_teams};
use clap::Args;

use super::console;
use super::file_kinds::Kind;
use super::subjects::{SubjectArguments, warn_of_reversed};
use crate::files::spare_recordings;

#[derive(Args)]
#[command(override_usage = "drillmaster score [OPTIONS] --out <DIR> <BEHAVIOR>... <RECORDING>...")]
pub(crate) struct Arguments {
    /// The behaviors, which end in .drill, and the recordings
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many threads to use; the result is the same [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    /// The seed of the behavior's and the world's chance [default: that of the recorded run]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    subjects: SubjectArguments,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let Arguments { files, out, threads, json, seed, subjects } = arguments;
    let is_behavior =
        |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("drill"));
    let (behaviors, recordings): (Vec<_>, Vec<_>) = files.into_iter().partition(is_behavior);
    for path in &recordings {
        Kind::Recording.require(path)?;
        let best = path.join("best.drill");
        if best.is_file() {
            let (folder, best) = (path.display(), best.display());
            tracing::warn!("{folder} is taken as a recording; to score its behavior, name {best}");
        }
    }
    if behaviors.is_empty() {
        return Err(Error::input("there is no behavior to score; name a file that ends in .drill"));
    }
    if recordings.is_empty() {
        return Err(Error::input("there is no recording; name one after the behaviors"));
    }
    let mut folder = ResultFolder::new(&out)?;
    spare_recordings(&recordings, &out)?;

    let mut selection = subjects.selection()?;
    let load = |path| Behavior::load_mapped(path, selection.stage.mapping());
    let behaviors = behaviors.iter().map(load).collect::<Result<Vec<_>>>()?;
    selection.seed = seed;
    let report = out.join("report.html");
    if !selection.team.is_empty() {
        let scores =
            score_teams(&behaviors, &selection.read_teams(&recordings)?, &selection.stage)?;
        scores.add_to(&mut folder);
        folder.write()?;
        return match json {
            true => console::print_json(&scores),
            false => console::print(format!("{scores}\nReport: {}", report.display())),
        };
    }
    let (pairs, stage) = (selection.read(&recordings)?, selection.stage);
    warn_of_reversed(&pairs);
    let threads = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, Into::into));
    let threads = threads.build().map_err(Error::failure)?;
    let scores = threads.install(|| score(&behaviors, &pairs, &stage))?;
    scores.add_to(&mut folder);
    folder.write()?;

    match json {
        true => console::print_json(&scores),
        false => console::print(format!("{}\nReport: {}", scores.validation(), report.display())),
    }
}
