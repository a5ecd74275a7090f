//! Learning from beginning to end.

use drillmaster_behavior::ast::File;
use drillmaster_world::{Body, Pair, Simulator};

use crate::error::Result;
use crate::refine::front;
use crate::{
    Algorithm, Epoch, Evaluate, Judge, Problem, Score, Scored, Split, Study, Watcher, answer,
    individuals,
};

/// A tree that a search ended with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finalist {
    /// Complete, with its body.
    pub file: File,
    /// The nodes of the part that was learned.
    pub nodes: usize,
    /// Its errors in the search.
    pub score: Score,
}

/// All that learning found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learned {
    /// The result. With individuals, its score is the mean of theirs.
    pub best: Finalist,
    /// Its body.
    pub body: Body,
    /// The best of each size that gains on all smaller ones, smallest first.
    pub front: Vec<Finalist>,
    /// The final population, smallest first.
    pub population: Vec<Finalist>,
    /// What the search held to be best before it refined anything.
    pub unrefined: Option<Finalist>,
    /// Whether the result had a last fit to the stretches that were held out until then.
    pub is_refitted: bool,
    /// The share of held-out decisions at which the induced tree agrees with the recording, where
    /// it foresees them well enough to be relied on.
    pub agreement: Option<f64>,
    /// The names of the values in each epoch.
    pub objectives: Vec<String>,
    /// Each generation.
    pub epochs: Vec<Epoch>,
    /// The different candidates that were run in closed loop.
    pub evaluations: usize,
    /// The ticks of those runs.
    pub simulated_ticks: u64,
    /// Meters of noise on the subjects' positions.
    pub noise: f64,
    /// The pairs that were used: those for training, then any that were held out whole.
    pub pairs: Vec<Pair>,
    /// Which of their stretches were held out.
    pub split: Split,
    /// Whether the watcher ended it early.
    pub was_stopped: bool,
}

/// Learns a behavior. The result depends on the inputs and the seed, not on the number of threads.
pub fn learn(
    problem: &Problem,
    algorithm: &dyn Algorithm,
    simulator: &dyn Simulator,
    watcher: &dyn Watcher,
) -> Result<Learned> {
    if problem.individuals {
        individuals::check(&problem.skeleton)?;
    }
    let study = Study::new(problem, &algorithm.plan()?, simulator, watcher)?;
    watcher.stage("searching");
    let mut judge = Judge::new(&study, watcher);
    let mut findings = algorithm.search(&mut judge)?;
    let finalist = |scored: &Scored| Finalist {
        file: study.file(&scored.candidate),
        nodes: scored.nodes,
        score: scored.score.clone(),
    };
    let mut best = finalist(&findings.best);
    if problem.individuals {
        watcher.stage("fitting individuals");
        best = individuals::personalize(&findings.best, &mut judge)?;
        if individuals::induced_trees(&study).is_some() {
            (findings.best.candidate.body, findings.unrefined, findings.is_refitted) =
                (study.body(), None, false);
        }
    }
    findings.population.sort_by(|a, b| {
        a.nodes.cmp(&b.nodes).then(a.score.training_error().total_cmp(&b.score.training_error()))
    });
    let (objectives, evaluations, was_stopped) =
        (judge.objective_names(), judge.evaluations(), judge.should_stop());
    let (simulated_ticks, epochs) = judge.finish();
    Ok(Learned {
        best,
        body: findings.best.candidate.body,
        front: front(&findings.population).iter().map(finalist).collect(),
        population: findings.population.iter().map(finalist).collect(),
        unrefined: findings.unrefined.as_ref().map(finalist),
        is_refitted: findings.is_refitted,
        agreement: study
            .induction()
            .filter(|induction| induction.trust.is_some())
            .and_then(|induction| induction.agreement),
        objectives,
        epochs,
        evaluations,
        simulated_ticks,
        noise: study.calibration().noise,
        pairs: study.episodes().iter().map(|episode| episode.pair.clone()).collect(),
        split: study.split().clone(),
        was_stopped,
    })
}

/// Prepares as [`learn`] does, and then lends `work` the means to do the jobs of its farm.
pub fn serve(
    problem: &Problem,
    algorithm: &dyn Algorithm,
    simulator: &dyn Simulator,
    work: impl FnOnce(&Evaluate<'_>),
) -> Result<()> {
    let study = Study::new(problem, &algorithm.plan()?, simulator, &())?;
    let judge = Judge::new(&study, &());
    work(&|job| answer(job, |job| judge.score_job(job)));
    Ok(())
}
