//! Has workers do a search's evaluations. Jobs and answers are bytes, so any transport can stand
//! where this example makes a plain call. The Python package puts Ray there.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use drillmaster::{Farm, Learning, Result, Scenario, Subjects, Worker};

struct InTurns {
    workers: Vec<Worker>,
    jobs: AtomicUsize,
}

impl Farm for InTurns {
    fn width(&self) -> usize {
        self.workers.len()
    }

    fn evaluate(&self, job: &[u8]) -> Result<Vec<u8>> {
        let turn = self.jobs.fetch_add(1, Ordering::Relaxed) % self.workers.len();
        self.workers[turn].evaluate(job)
    }
}

/// The search and each worker make this for themselves.
fn learning() -> Result<Learning> {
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
    let recording = Scenario::parse("walk", scenario, &[("heel.drill", heel)])?.record(1);
    Ok(Learning::of(&Subjects::new().recording(recording).pair("dog", "owner"))?.thesis(10))
}

fn main() -> Result<()> {
    let workers = (0..3).map(|number| learning()?.worker(number)).collect::<Result<_>>()?;
    let farm = Arc::new(InTurns { workers, jobs: AtomicUsize::new(0) });
    let there = learning()?.farm(farm.clone()).learn(&())?;
    let here = learning()?.learn(&())?;

    let jobs = farm.jobs.load(Ordering::Relaxed);
    println!("{}\nThe workers did {jobs} jobs.", there.best()?.text());
    assert_eq!(there.best()?.text(), here.best()?.text());
    assert!(here.summary()["evaluations"].as_u64().is_some_and(|count| jobs as u64 >= count));
    Ok(())
}

#[test]
fn the_result_is_the_same_as_here() {
    main().unwrap();
}

#[test]
fn a_worker_of_another_experiment_refuses_the_jobs() {
    let workers = vec![learning().unwrap().seed(2).worker(0).unwrap()];
    let farm = Arc::new(InTurns { workers, jobs: AtomicUsize::new(0) });
    let error = learning().unwrap().farm(farm).learn(&()).unwrap_err();
    assert!(error.is_bad_input() && error.to_string().contains("in its seed;"), "{error}");
}
