//! Has workers do a search's evaluations. Jobs and answers are bytes, so any transport can stand
//! where this example makes a plain call. The Python package puts Ray there.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use drillmaster::learning::{Experiment, Farm, LearnError, Method, Thesis, Worker};
use drillmaster::{Result, Scenario, Selection};

struct InTurns {
    workers: Vec<Worker>,
    jobs: AtomicUsize,
}

impl Farm for InTurns {
    fn width(&self) -> usize {
        self.workers.len()
    }

    fn evaluate(&self, job: &[u8]) -> Result<Vec<u8>, LearnError> {
        let turn = self.jobs.fetch_add(1, Ordering::Relaxed) % self.workers.len();
        Ok(self.workers[turn].evaluate(job)?)
    }
}

/// The search and each worker make this for themselves.
fn experiment() -> Result<Experiment> {
    let scenario = r#"
        scenario = 1
        duration = "120 s"
        entity = [
            { name = "dog", position = [0, 0], behavior = "heel.drill", target = "owner" },
            { name = "owner", route = [[0, 20], [0, 60], [60, 60]], speed = "1 m/s" },
        ]
    "#;
    let heel = "drill 1  tree heel(target: entity) {
        selector { sequence { is_within(10 m)  wait }  move_to_target }
    }";
    let mut selection = Selection::of(["dog:owner"]);
    let recording = Scenario::parse("walk", scenario, &[("heel.drill", heel)])?.record(1);
    selection.in_memory.insert("walk".into(), recording);
    let mut experiment = Experiment::new(selection.read(&["walk".into()])?);
    experiment.method = Method::Thesis(Thesis { epochs: 10, ..Thesis::default() });
    Ok(experiment)
}

fn main() -> Result<()> {
    let workers = (0..3).map(|number| experiment()?.worker(number)).collect::<Result<_>>()?;
    let farm = Arc::new(InTurns { workers, jobs: AtomicUsize::new(0) });
    let mut spread = experiment()?;
    spread.farm = Some(farm.clone());
    let (there, here) = (spread.learn(&())?, experiment()?.learn(&())?);

    let jobs = farm.jobs.load(Ordering::Relaxed);
    println!("{}\nThe workers did {jobs} jobs.", there.best().source().text());
    assert_eq!(there.best().source().text(), here.best().source().text());
    assert!(jobs >= here.summary().evaluations);
    Ok(())
}

#[test]
fn the_result_is_the_same_as_here() {
    main().unwrap();
}

#[test]
fn a_worker_of_another_experiment_refuses_the_jobs() {
    let (mut own, mut other) = (experiment().unwrap(), experiment().unwrap());
    other.seed += 1;
    let workers = vec![other.worker(0).unwrap()];
    own.farm = Some(Arc::new(InTurns { workers, jobs: AtomicUsize::new(0) }));
    let error = own.learn(&()).unwrap_err();
    assert!(error.is_bad_input() && error.to_string().contains("in its seed;"), "{error}");
}
