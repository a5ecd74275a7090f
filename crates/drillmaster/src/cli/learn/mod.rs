//! `drillmaster learn`: from recordings to a behavior tree.

mod embedding;
mod models;
mod progress;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::files::spare_recordings;
use crate::learning::{Checkpoint, Experiment, LearningResult, MethodName, Options};
use crate::models::ModelExperiment;
use crate::{Behavior, Error, Result, ResultFolder};
use clap::{Args, ValueEnum};

use serde::Serialize;

pub use self::embedding::{Cluster, Request, set_cluster};
use self::progress::Progress;
use super::console;
use super::file_kinds::Kind;
use super::hla_options::HlaArguments;
use super::subjects::{SubjectArguments, warn_of_reversed};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The recordings, or one experiment as a .toml file, which the options then override
    #[arg(value_name = "RECORDING", required = true)]
    inputs: Vec<PathBuf>,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Induce trees and refine them, or evolve random ones as in the thesis [default: induce]
    #[arg(long, value_enum)]
    method: Option<Method>,
    /// The most candidates that the method `induce` runs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    evaluations: Option<u32>,
    /// The generations after the first, of the method `thesis` or of practice
    #[arg(long, value_name = "N")]
    epochs: Option<u32>,
    /// Improve on this behavior, keeping what is marked @locked; or learn only its part marked @learn
    #[arg(long, value_name = "FILE.drill")]
    start: Option<PathBuf>,
    /// Learn only from the subjects of this type
    #[arg(long = "type", value_name = "TYPE")]
    entity_type: Option<String>,
    /// Give each subject numbers of its own, in one shape of tree
    #[arg(long)]
    individuals: bool,
    /// Use this recording only to choose and judge the result; repeats
    #[arg(long, value_name = "RECORDING")]
    hold_out: Vec<PathBuf>,
    /// Show this behavior beside the result; the search never sees it; repeats
    #[arg(long, value_name = "FILE.drill")]
    compare: Vec<PathBuf>,
    /// Go on from the checkpoint of a run in the same folder that was stopped or killed
    #[arg(long)]
    resume: bool,
    /// The seed of every random choice [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many threads to use; the result is the same [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Spread the evaluations over this Ray cluster: HOST:PORT, ray://HOST:PORT, auto or local; the
    /// result is the same. It needs the Python package
    #[arg(long, value_name = "ADDRESS")]
    ray: Option<String>,
    /// How many Ray actors to use, each with a world of its own [default: one per core of the cluster]
    #[arg(long, value_name = "N", requires = "ray", value_parser = clap::value_parser!(u16).range(1..=1024))]
    actors: Option<u16>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    subjects: SubjectArguments,
    #[command(flatten)]
    hla: HlaArguments,
    /// The most runs that the method `induce` spends in the simulator [default: 20]
    #[arg(long, value_name = "N", help_heading = "HLA")]
    external_evaluations: Option<usize>,
    /// Average N runs, for a simulator that does not repeat itself exactly [default: 1]
    #[arg(long, value_name = "N", help_heading = "HLA", value_parser = clap::value_parser!(u16).range(1..=1000))]
    repeats: Option<u16>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    Induce,
    Thesis,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    if let [path] = &arguments.inputs[..]
        && is_experiment(path)
        && ModelExperiment::is_in(path)
    {
        return models::run(path, &arguments);
    }
    let recordings = arguments.inputs.iter().filter(|path| !is_experiment(path));
    recordings.chain(&arguments.hold_out).try_for_each(|path| Kind::Recording.require(path))?;
    arguments
        .start
        .iter()
        .chain(&arguments.compare)
        .try_for_each(|it| Kind::Behavior.require(it))?;
    let out = &arguments.out;
    let mut folder = ResultFolder::new(out)?;
    let mut experiment = arguments.experiment(&arguments.options()?)?;
    arguments.hla.require_address(&experiment.hla)?;
    let counts_runs = arguments.repeats.is_some() || arguments.external_evaluations.is_some();
    if counts_runs && !experiment.hla.has_address() {
        return Err(Error::input(
            "--repeats and --external-evaluations are for a federation; add --hla ADDR",
        ));
    }
    spare_recordings(experiment.recordings(), out)?;
    warn_of_reversed(&experiment.pairs);
    let journal = out.join("checkpoint.jsonl");
    let checkpoint = Checkpoint::open(&journal, &experiment, arguments.resume)?;
    experiment.farm = arguments.farm(experiment.most_workers())?;
    let compared = experiment.compare.clone();
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.map_or(0, Into::into));
    let threads = threads.build().map_err(Error::failure)?;
    let began = Instant::now();
    let progress = Progress::new(&checkpoint, out.join("drillmaster.log"));
    if experiment.is_practice() {
        let result = threads.install(|| experiment.practice(&progress))?;
        result.add_to(&mut folder);
        folder.write()?;
        drop(progress);
        checkpoint.close()?;
        return announce(result.best(), result.summary(), &arguments);
    }
    if experiment.has_teams() {
        let result = threads.install(|| experiment.learn_team(&progress))?;
        result.add_to(&mut folder);
        folder.write()?;
        drop(progress);
        checkpoint.close()?;
        return announce(result.best(), result.summary(), &arguments);
    }
    let result = threads.install(|| experiment.learn(&progress))?;
    result.add_to(&mut folder);
    folder.write()?;
    drop(progress);
    checkpoint.close()?;
    tracing::info!("done in {:.1} s", began.elapsed().as_secs_f64());
    match arguments.json {
        true => console::print_json(result.summary()),
        false => console::print(account(&result, &compared, out)),
    }
}

impl Arguments {
    fn options(&self) -> Result<Options> {
        let mut options = Options::default();
        options.selection = self.subjects.selection()?;
        options.hla = self.hla.options(None, &self.out);
        options.hla.external_evaluations = self.external_evaluations;
        options.hla.repeats = self.repeats.map(Into::into);
        options.held_out = self.hold_out.clone();
        options.method = self.method.map(|method| match method {
            Method::Induce => MethodName::Induce,
            Method::Thesis => MethodName::Thesis,
        });
        options.evaluations = self.evaluations.map(|count| count as usize);
        options.epochs = self.epochs.map(|count| count as usize);
        options.seed = self.seed;
        options.start = self.start.clone();
        options.individuals = self.individuals.then_some(true);
        options.compare = self.compare.clone();
        options.entity_type = self.entity_type.clone();
        Ok(options)
    }

    fn experiment(&self, options: &Options) -> Result<Experiment> {
        match (self.inputs.iter().find(|path| is_experiment(path)), self.inputs.len()) {
            (None, _) => Experiment::of_recordings(&self.inputs, options),
            (Some(path), 1) => Experiment::load(path, options),
            (Some(path), _) => Err(Error::input(format!(
                "give the experiment {} alone; it names its own recordings",
                path.display()
            ))),
        }
    }
}

fn is_experiment(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))
}

fn account(result: &LearningResult, compared: &[Behavior], out: &Path) -> String {
    let validation = &result.summary().validation;
    let mut text = match validation.beats_baselines() {
        true => String::new(),
        false => format!("{}\n\n", validation.verdict()),
    };
    text += &format!("{}\n", result.best().source().text());
    for source in compared.iter().map(Behavior::source) {
        let trees: Vec<String> = source.file().trees().map(ToString::to_string).collect();
        text += &format!("To compare, {}:\n\n{}\n\n", source.file_name(), trees.join("\n\n"));
    }
    if result.summary().stopped {
        text += "Stopped early: this is the best so far. Add --resume to go on.\n";
    }
    text + &format!("{}\n{validation}\n{}", result.summary(), where_to_look(out))
}

fn announce(
    best: &Behavior,
    summary: &(impl Serialize + Display),
    arguments: &Arguments,
) -> Result<()> {
    let (text, places) = (best.source().text(), where_to_look(&arguments.out));
    match arguments.json {
        true => console::print_json(summary),
        false => console::print(format!("{text}\n{summary}\n{places}")),
    }
}

fn where_to_look(out: &Path) -> String {
    let (best, report) = (out.join("best.drill"), out.join("report.html"));
    format!("Behavior: {}\nReport: {}", best.display(), report.display())
}
