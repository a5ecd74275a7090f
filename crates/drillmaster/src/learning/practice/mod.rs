//! Learning by practice: from how a scenario comes out, alone or beside likeness to recordings.

mod arena;
mod criteria;
mod farming;
mod report;
mod result;

use std::path::PathBuf;

use drillmaster_learn::practice::{Arena, Exercise, Likeness, Practice};
use drillmaster_learn::{Farm, Watcher, Words};
use drillmaster_world::Recording;

use self::arena::Field;
pub(super) use self::criteria::Criterion;
use self::farming::Farmed;
pub(crate) use self::result::{Estimate, PracticeResult, Tested};
use super::Experiment;
use super::farming::{Work, inside, with_threads};
use crate::{Behavior, Changes, Error, Result, Scenario};

/// What an experiment's `[practice]` table says.
#[derive(Clone, Debug)]
pub(super) struct Regimen {
    pub(super) search: Practice,
    pub(super) scenario: PathBuf,
    /// The file that is practiced, as the scenario names it.
    pub(super) behavior: String,
    pub(super) criteria: Vec<Criterion>,
    /// Seconds after which the search breaks a run off.
    pub(super) until: f64,
    pub(super) test_seeds: usize,
    /// Whether to search for an imitation of the recordings first.
    pub(super) imitates: bool,
}

impl Regimen {
    pub(super) fn scenario_with(&self, behavior: &Behavior) -> Result<Scenario> {
        let swap = (self.behavior.clone(), behavior.name().into());
        Scenario::load_with(&self.scenario, &Changes { swaps: vec![swap], ..Changes::default() })
    }

    /// What the scores of a checkpoint depend on.
    pub(super) fn identity(&self) -> String {
        let Self { search, behavior, criteria, until, imitates, .. } = self;
        format!("{:?}", (&search.breeding, search.seeds, behavior, criteria, until, imitates))
    }
}

impl Experiment {
    /// Whether its file has a `[practice]` table.
    pub fn is_practice(&self) -> bool {
        self.regimen.is_some()
    }

    /// Evolves a behavior as its `[practice]` table says, on the threads of the current `rayon`
    /// pool; their number does not change the result.
    pub fn practice(self, watcher: &dyn Watcher) -> Result<PracticeResult> {
        let (field, simulator) = (self.field()?, self.stage.simulator()?);
        let (regimen, scenario) = (field.regimen, field.scenario);
        let compared = self.compare.iter().map(|it| Ok((it, regimen.scenario_with(it)?)));
        let compared = compared.collect::<Result<Vec<_>>>()?;
        let usual_leaves = self.method.algorithm().plan()?.leaves;
        let exercise = Exercise {
            skeleton: &self.skeleton()?,
            leaves: self.leaves.as_ref().unwrap_or(&usual_leaves),
            words: &Words::of(&*simulator),
            reach: reach(&field.recorded(scenario, 0)),
            objectives: regimen.criteria.len(),
            likeness: match (self.teams.is_empty(), regimen.imitates) {
                (true, _) => Likeness::Ignored,
                (false, false) => Likeness::Kept,
                (false, true) => Likeness::Learned,
            },
            seed: self.seed,
        };
        let farm = self.dispatcher()?;
        let farmed = farm.as_deref().map(|farm| Farmed(farm));
        let arena = farmed.as_ref().map_or(&field as &dyn Arena, |farmed| farmed);
        let width = farm.as_deref().map_or(0, Farm::width);
        let training = with_threads(width, || regimen.search.run(&exercise, arena, watcher))??;
        watcher.stage("testing on unseen seeds");
        PracticeResult::new(&self, &field, training, &compared)
    }

    pub(super) fn serve_practice(&self, serve: &dyn Fn(&Work<'_>)) -> Result<()> {
        let field = self.field()?;
        serve(&inside(&|job| farming::evaluate(job, &field)));
        Ok(())
    }

    fn field(&self) -> Result<Field<'_>> {
        let ((regimen, start), scenario) = (self.regimen.as_ref().zip(self.start.as_ref()))
            .zip(self.stage.scenario())
            .ok_or_else(|| Error::input("the experiment has no `[practice]` table"))?;
        if !self.pairs.is_empty() {
            return Err(Error::input(
                "practice has no pairs; name the recorded entity with `subject`, or several with `team`",
            ));
        }
        Field::new(regimen, scenario, start, &self.teams, &self.stage)
    }
}

/// The meters across all that happens in a run, and the highest speed in it.
fn reach(run: &Recording) -> (f64, f64) {
    let positions = || run.tracks.iter().flat_map(|track| &track.positions);
    let first = positions().next().copied().unwrap_or_default();
    let farthest = positions().map(|it| it.distance(first)).fold(10.0, f64::max);
    let speeds = run.tracks.iter().flat_map(|track| &track.speeds);
    (farthest.ceil(), speeds.copied().fold(2.0, f64::max))
}
