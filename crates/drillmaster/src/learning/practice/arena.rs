//! Where practice tries its behaviors: in the scenario, and in the place of recorded subjects.

use std::sync::Arc;

use drillmaster_behavior::ast::{File, Item};
use drillmaster_behavior::compile;
use drillmaster_learn::LearnError;
use drillmaster_learn::practice::Arena;
use drillmaster_learn::team::compare;
use drillmaster_sim::{Simulation, Staging};
use drillmaster_world::{Body, Drill, Recording, SAME_TIME, Team, TeamSimulator, TeamTrial};

use super::Regimen;
use crate::{Behavior, Error, Result, RunResult, Scenario, Stage};

/// Ticks after which a subject is put back on its recorded track. The others are replayed and do
/// not react to it, so a longer run would mostly measure that.
const STRETCH: f64 = 10.0;
/// Of one recording. Longer ones are sampled evenly.
const MOST_STRETCHES: usize = 40;

pub(super) struct Field<'a> {
    pub(super) regimen: &'a Regimen,
    pub(super) scenario: &'a Scenario,
    start: &'a Behavior,
    body: Body,
    stretches: Vec<Team>,
    staging: Staging,
}

impl<'a> Field<'a> {
    pub(super) fn new(
        regimen: &'a Regimen,
        scenario: &'a Scenario,
        start: &'a Behavior,
        teams: &[Team],
        stage: &Stage,
    ) -> Result<Self> {
        let body = scenario.0.body_with(start.name()).ok_or_else(|| {
            Error::input(format!("no entity of the scenario has `{}`", regimen.behavior))
        })?;
        let mut stretches = Vec::new();
        for team in teams {
            let length = STRETCH * body.tick;
            let count = ((team.end() - team.start() + SAME_TIME) / length) as usize;
            if count == 0 {
                let name = team.name();
                return Err(Error::input(format!("{name} is too short: it needs {length} s")));
            }
            stretches.extend((0..count).step_by(count.div_ceil(MOST_STRETCHES)).map(|index| {
                let from = team.start() + index as f64 * length;
                Team { from, to: from + length, ..team.clone() }
            }));
        }
        let field =
            Self { regimen, scenario, start, body, stretches, staging: stage.team_simulator() };
        field.unlikeness(start.source().file())?;
        Ok(field)
    }

    pub(super) fn has_recordings(&self) -> bool {
        !self.stretches.is_empty()
    }

    /// A candidate's file, with the user's `body`, `individual` and `spread` blocks.
    pub(super) fn completed(&self, file: &File) -> File {
        let blocks = self.start.source().file().blocks().cloned().map(Item::Block);
        File { items: blocks.chain(file.items.iter().cloned()).collect() }
    }

    pub(super) fn scenario_for(&self, file: &File) -> Option<Scenario> {
        let name = self.start.name();
        Some(Scenario(Arc::new(self.scenario.0.replacing(name, &self.completed(file))?)))
    }

    /// A run as long as the search's.
    pub(super) fn recorded(&self, scenario: &Scenario, seed: u64) -> Recording {
        finished(Simulation::recorded(scenario.0.clone(), seed), self.regimen.until).recording()
    }
}

pub(super) fn play(scenario: &Scenario, seed: u64, until: f64) -> RunResult {
    RunResult::of(&finished(Simulation::new(scenario.0.clone(), seed), until))
}

fn finished(mut simulation: Simulation, until: f64) -> Simulation {
    while !simulation.has_ended() && simulation.elapsed() < until - SAME_TIME {
        simulation.advance();
    }
    simulation
}

impl Arena for Field<'_> {
    fn play(&self, behavior: &File, seeds: &[u64]) -> Result<Option<Vec<f64>>, LearnError> {
        let Some(scenario) = self.scenario_for(behavior) else { return Ok(None) };
        let runs: Vec<_> =
            seeds.iter().map(|&it| play(&scenario, it, self.regimen.until)).collect();
        let mean = |criterion: &super::Criterion| {
            let sum: f64 = runs.iter().map(|run| criterion.value(run)).sum();
            criterion.signed(sum / runs.len() as f64)
        };
        Ok(Some(self.regimen.criteria.iter().map(mean).collect()))
    }

    fn unlikeness(&self, behavior: &File) -> Result<Option<f64>, LearnError> {
        let Ok(compiled) = compile(behavior, None, self.staging.vocabulary()) else {
            return Ok(None);
        };
        let (drill, mut sum) = (&Drill::new(compiled, self.body), 0.0);
        for team in &self.stretches {
            let trial = TeamTrial { team, drill, until: Some(team.to), keeps_events: false };
            let run = self.staging.run(&trial).map_err(|it| LearnError::Input(it.to_string()))?;
            sum += compare(team, &run).error();
        }
        // To the centimeter: anything finer would pass for a trade-off.
        Ok(self
            .has_recordings()
            .then(|| (100.0 * sum / self.stretches.len() as f64).round() / 100.0))
    }
}
