//! Learning with another algorithm and objective than the built-in ones.

use std::ops::Range;

use drillmaster::unsupported::{Experiment, Method, Selection, Stage, replay};
use drillmaster_learn::{Algorithm, Candidate, Findings, Judge, Leaf, LearnError, Objective, Tree};
use drillmaster_world::{EntityState, Episode};

use super::*;

/// Tries the first leaf with each of a few values.
struct Sweep;

impl Algorithm for Sweep {
    fn name(&self) -> &str {
        "sweep"
    }

    fn search(&self, judge: &mut Judge<'_>) -> Result<Findings, LearnError> {
        let body = judge.study().body();
        let candidate =
            |value| Candidate { tree: Tree::Leaf(Leaf { template: 0, values: vec![value] }), body };
        let mut all = judge.score([0.25, 0.5, 0.75, 1.0].map(candidate).to_vec())?;
        all.sort_by(|a, b| a.score.training_error().total_cmp(&b.score.training_error()));
        Ok(Findings::new(all[0].clone(), all))
    }
}

/// Wants half of the recorded speed, which no built-in objective would.
struct HalfSpeed;

impl Objective for HalfSpeed {
    fn name(&self) -> String {
        "half speed".to_owned()
    }

    fn error(&self, episode: &Episode, simulated: &[EntityState], ticks: Range<usize>) -> f64 {
        ticks.map(|tick| (simulated[tick].speed - episode.subject[tick].speed / 2.0).abs()).sum()
    }
}

#[test]
fn the_algorithm_and_the_objective_can_be_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", column_of(&["a", "b"]));
    let pairs = Selection::of(["b:a"]).read(&[sandbox.path("in.csv")]).unwrap();
    let mut experiment = Experiment::new(pairs.clone());
    experiment.method = Method::Custom(Box::new(Sweep));
    experiment.objectives = vec![Box::new(HalfSpeed)];
    experiment.leaves = Some(vec!["move_toward(0..2 m/s)".to_owned()]);
    let result = experiment.learn(&()).unwrap();
    assert!(result.best().text().contains("move_toward(0.5 m/s)"));
    let summary = result.summary();
    assert_eq!((summary.method.as_str(), summary.evaluations), ("sweep", 4));
    assert!(summary.errors.contains_key("half speed"));
    let replayed = replay(result.best(), &pairs[0], &Stage::default()).unwrap();
    assert_eq!(replayed.track("b").unwrap().speeds[30], 0.5);
}
