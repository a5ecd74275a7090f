//! One run of learning on a thread of its own, and what the page sees of it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use drillmaster_learn::{Epoch, nsga2};
use serde::Serialize;
use serde_json::{Value, json};

use super::results::last_change;
use crate::files::spare_recordings;
use crate::learning::{
    Checkpoint, Experiment, Generation, LearnError, Options, Score, Scored, Watcher,
};
use crate::models::ModelExperiment;
use crate::studio::lock;
use crate::{Error, Result, ResultFolder};

/// Of each group of trees, for the page.
const MOST_MEMBERS: usize = 60;
/// Earlier generations keep only their points in the plots.
const GENERATIONS_KEPT: usize = 400;

#[derive(Default)]
pub(super) struct Job {
    must_stop: AtomicBool,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    stage: String,
    done: usize,
    total: usize,
    has_ended: bool,
    error: Option<String>,
    objectives: Vec<String>,
    points: Vec<Value>,
    groups: Vec<Groups>,
}

#[derive(Default)]
struct Groups {
    offspring: Vec<Member>,
    population: Vec<Member>,
}

#[derive(Serialize)]
struct Member {
    text: String,
    nodes: usize,
    error: f64,
    /// Whether another of its group is better in one objective and worse in none.
    dominated: bool,
}

impl Job {
    /// Learns the experiment in a file, into a result folder.
    pub(super) fn start(experiment: &str, out: &str, resumes: bool) -> Arc<Self> {
        let job = Arc::new(Self::default());
        job.seen().stage = "reading the recordings".to_owned();
        let (worker, experiment, out) = (job.clone(), experiment.to_owned(), out.to_owned());
        std::thread::spawn(move || {
            let learn = || worker.learn(experiment.as_ref(), out.as_ref(), resumes);
            let threads = rayon::ThreadPoolBuilder::new().build().map_err(Error::failure);
            let result =
                catch_unwind(AssertUnwindSafe(|| threads?.install(learn))).unwrap_or_else(|_| {
                    Err(Error::failure("a fault in Drillmaster; its log has more"))
                });
            let mut seen = worker.seen();
            (seen.has_ended, seen.error) = (true, result.err().map(|error| error.to_string()));
        });
        job
    }

    pub(super) fn stop(&self) {
        self.must_stop.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_running(&self) -> bool {
        !self.seen().has_ended
    }

    /// With the points of the plots from the generation `since` on.
    pub(super) fn status(&self, since: usize) -> Value {
        let seen = self.seen();
        json!({
            "running": !seen.has_ended,
            "stopping": self.must_stop.load(Ordering::Relaxed),
            "stage": seen.stage,
            "done": seen.done,
            "total": seen.total,
            "error": seen.error,
            "objectives": seen.objectives,
            "points": seen.points.get(since..).unwrap_or_default(),
        })
    }

    pub(super) fn generation(&self, index: usize) -> Option<Value> {
        let seen = self.seen();
        let Groups { offspring, population } = seen.groups.get(index)?;
        let old = index.checked_sub(1).map_or(&[][..], |before| &seen.groups[before].population);
        Some(json!({ "old": old, "offspring": offspring, "population": population }))
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        lock(&self.seen)
    }

    fn learn(&self, path: &Path, out: &Path, resumes: bool) -> Result<()> {
        let (mut folder, before) = (ResultFolder::new(out)?, last_change(out));
        let write = |folder: ResultFolder| match last_change(out) == before {
            true => folder.write(),
            false => Err(Error::input(
                "files of the result were changed while it learned, and are kept; rename them, and learn again",
            )),
        };
        if ModelExperiment::is_in(path) {
            let experiment = ModelExperiment::load(path, &Options::default())?;
            spare_recordings(experiment.recordings(), out)?;
            self.seen().stage = "training the models".to_owned();
            experiment.learn()?.add_to(&mut folder);
            return write(folder);
        }
        let experiment = Experiment::load(path, &Options::default())?;
        if experiment.hla.has_address() {
            return Err(Error::input(
                "this experiment names an outside simulator, and the studio contacts no address \
                 that it finds in a file; run it with `drillmaster learn`",
            ));
        }
        spare_recordings(experiment.recordings(), out)?;
        let journal = out.join("checkpoint.jsonl");
        let checkpoint = Checkpoint::open(&journal, &experiment, resumes)?;
        let watcher = Watching { job: self, checkpoint: &checkpoint };
        if experiment.is_practice() {
            experiment.practice(&watcher)?.add_to(&mut folder);
        } else if experiment.has_teams() {
            experiment.learn_team(&watcher)?.add_to(&mut folder);
        } else {
            experiment.learn(&watcher)?.add_to(&mut folder);
        }
        write(folder)?;
        checkpoint.close()
    }
}

struct Watching<'a> {
    job: &'a Job,
    checkpoint: &'a Checkpoint,
}

impl Watcher for Watching<'_> {
    fn accepted(&self) -> Result<(), LearnError> {
        self.checkpoint.accepted()
    }

    fn stage(&self, name: &str) {
        self.job.seen().stage = name.to_owned();
    }

    fn progress(&self, done: usize, total: usize, _best: f64) {
        let mut seen = self.job.seen();
        (seen.done, seen.total) = (done, total);
    }

    fn generation(&self, generation: &Generation<'_>) {
        let Generation { offspring, population, evaluations, objectives, .. } = *generation;
        let groups = Groups {
            offspring: members(offspring, generation),
            population: members(population, generation),
        };
        let mut seen = self.job.seen();
        if seen.objectives != objectives {
            // A hybrid first imitates and then practices, and the two do not share an axis.
            seen.points.iter_mut().for_each(|point| *point = Value::Null);
            seen.objectives = objectives.to_vec();
        }
        seen.points.push(json!(Epoch::of(population, evaluations)));
        seen.groups.push(groups);
        if let Some(old) = seen.groups.len().checked_sub(GENERATIONS_KEPT + 1) {
            seen.groups[old] = Groups::default();
        }
    }

    fn should_stop(&self) -> bool {
        self.job.must_stop.load(Ordering::Relaxed)
    }

    fn recall(&self, key: u128) -> Option<Score> {
        self.checkpoint.recall(key)
    }

    fn remember(&self, key: u128, score: &Score) -> Result<(), LearnError> {
        self.checkpoint.remember(key, score)
    }
}

/// The best of a group, with those that nothing dominates first.
fn members(group: &[Scored], generation: &Generation<'_>) -> Vec<Member> {
    let objectives: Vec<Vec<f64>> = group.iter().map(Scored::objectives).collect();
    let is_dominated = |own: &Vec<f64>| objectives.iter().any(|other| nsga2::dominates(other, own));
    let mut ranked: Vec<(bool, &Scored)> = objectives.iter().map(is_dominated).zip(group).collect();
    ranked.sort_by(|a, b| {
        a.0.cmp(&b.0).then(a.1.score.training_error().total_cmp(&b.1.score.training_error()))
    });
    let member = |(dominated, scored): (bool, &Scored)| Member {
        text: (generation.file)(&scored.candidate).to_string(),
        nodes: scored.nodes,
        error: scored.score.training_error(),
        dominated,
    };
    ranked.into_iter().take(MOST_MEMBERS).map(member).collect()
}
