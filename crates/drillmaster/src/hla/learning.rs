//! Learning with an outside simulator.
//!
//! Its runs are slow, so the default method spends them only on what the built-in world cannot
//! tell: how the simulator's body answers tasks, and whether the result does there what it should.

use std::collections::BTreeMap;
use std::fmt;

use drillmaster_behavior::ast::File;
use drillmaster_learn::response::{Response, fit_response, miss};
use drillmaster_learn::{Evaluate, LearnError, Learned, Problem, Score, Watcher};
use drillmaster_report::number;
use drillmaster_sim::Mirror;
use drillmaster_world::{
    Drill, EntityId, Episode, Outcome, Pair, Recording, Setting, Simulator, Team, Trial, World,
};
use serde::{Serialize, Serializer};
use serde_json::json;

use super::carrying::{check_drill, check_words};
use super::outside::{Cue, Outside};
use crate::learning::Experiment;
use crate::learning::farming::{Dispatcher, Work, with_threads};
use crate::{Behavior, Error, Result};

const USUAL_BUDGET: usize = 20;
/// Meters by which a body may miss the simulator's, on average, and need no calibrating.
const CLOSE_ENOUGH: f64 = 0.05;

/// What an outside simulator had to do with learning.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExternalSummary {
    /// The runs of a scenario there. Those whose scores a checkpoint kept are not among them.
    pub evaluations: usize,
    /// The most that calibrating and confirming could take; none if every candidate ran there.
    pub budget: Option<usize>,
    /// How many runs each score is the mean of.
    pub repeats: usize,
    /// Meters between the result's track there and the recorded one, on average.
    pub error: Option<f64>,
    /// Meters by which the result's body misses that track on average, given the same commands.
    pub body_error: Option<f64>,
    /// The settings of the simulator's body, if that of the recordings did not fit its runs.
    pub simulator_body: BTreeMap<String, f64>,
    /// Whether the result was learned anew with those, because it then did better there.
    pub calibrated: bool,
}

/// As two keys of the summary that it is part of.
impl Serialize for ExternalSummary {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self { evaluations, budget, repeats, error, body_error, simulator_body, calibrated } =
            self;
        let details = json!({
            "budget": budget, "repeats": repeats, "error": error, "body_error": body_error,
            "simulator_body": simulator_body, "calibrated": calibrated,
        });
        json!({ "external_evaluations": evaluations, "external": details }).serialize(out)
    }
}

impl fmt::Display for ExternalSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Runs in the outside simulator: {}.", self.evaluations)?;
        if let Some(error) = self.error {
            write!(
                out,
                " There the result keeps within {} m of the recordings, on average.",
                number(error.max(0.001))
            )?;
        }
        match (self.calibrated, self.simulator_body.is_empty()) {
            (true, _) => out.write_str(" Its body was calibrated there."),
            (false, false) => out.write_str(
                " The simulator's body is not that of the recordings; see summary.json.",
            ),
            (false, true) => Ok(()),
        }
    }
}

/// Learns with the federations of an experiment's options.
pub(crate) fn learn(
    experiment: &Experiment,
    mut problem: Problem,
    local: &dyn Simulator,
    farm: Option<&Dispatcher>,
    watcher: &dyn Watcher,
) -> Result<(Learned, ExternalSummary)> {
    let (options, algorithm) = (&experiment.hla, experiment.method.algorithm());
    let model = options.settings()?.remove(0).model;
    let leaves = problem.leaves.clone().unwrap_or(algorithm.plan()?.leaves);
    let words =
        leaves.iter().flat_map(|leaf| leaf.split(|it: char| !it.is_alphanumeric() && it != '_'));
    check_words("a leaf", words, &model)?;
    let staging = experiment.stage.staging(true);
    if let Some(start) = &experiment.start {
        let words = staging.vocabulary();
        check_drill(start.name(), &start.drill_for(&[], words)?, words, &model)?;
    }
    let outside = match farm.filter(|_| experiment.scores_outside()) {
        Some(_) => Outside::unopened(options, &experiment.stage, sources(experiment))?,
        None => Outside::open(options, &experiment.stage, sources(experiment))?,
    };
    let mut summary = ExternalSummary { repeats: outside.repeats(), ..ExternalSummary::default() };
    let learned = if experiment.scores_outside() {
        let search = || drillmaster_learn::learn(&problem, algorithm, &outside, watcher);
        with_threads(outside.federations(), search)??
    } else {
        let budget = *summary.budget.insert(options.external_evaluations.unwrap_or(USUAL_BUDGET));
        let first = drillmaster_learn::learn(&problem, algorithm, local, watcher)?;
        // Half is kept for confirming what calibration leads to.
        let tried = (budget / (2 * summary.repeats)).max(usize::from(budget >= summary.repeats));
        let pairs: Vec<Pair> = first.pairs.iter().take(tried).cloned().collect();
        let mut best = first;
        if !pairs.is_empty() && !best.was_stopped {
            watcher.stage("confirming outside");
            let mut trials = Trials::run(&best.best.file, &pairs, &outside)?;
            let is_open = |it: &(Setting, f64)| problem.body.iter().all(|stated| stated.0 != it.0);
            let may_calibrate = problem.fits_body
                && 2 * outside.runs() <= budget
                && trials.body_error > CLOSE_ENOUGH;
            let (fitted, fitted_miss) = if may_calibrate {
                fit_response(&best.body, &trials.responses)
            } else {
                (Vec::new(), f64::INFINITY)
            };
            if 2.0 * fitted_miss < trials.body_error && !watcher.should_stop() {
                watcher.stage("learning again with the outside simulator's body");
                let told = fitted.iter().filter(|it| it.1.is_finite());
                summary.simulator_body = told.map(|it| (it.0.name().to_owned(), it.1)).collect();
                let fitted: Vec<_> = fitted.into_iter().filter(is_open).collect();
                problem.body.extend(&fitted);
                // The workers have the old body.
                problem.farm = None;
                let second = drillmaster_learn::learn(&problem, algorithm, local, &Again(watcher))?;
                let again = Trials::run(&second.best.file, &pairs, &outside)?;
                if again.error <= trials.error {
                    summary.calibrated = true;
                    let (evaluations, simulated_ticks) = (best.evaluations, best.simulated_ticks);
                    (best, trials) = (second, again);
                    best.evaluations += evaluations;
                    best.simulated_ticks += simulated_ticks;
                }
            }
            (summary.error, summary.body_error) = (Some(trials.error), Some(trials.body_error));
        }
        best
    };
    summary.evaluations = outside.runs() + farm.map_or(0, Dispatcher::outside_runs);
    Ok((learned, summary))
}

/// Scores a farm's candidates in the federation of the worker with this number.
pub(crate) fn serve_learning(
    experiment: &Experiment,
    problem: &Problem,
    number: usize,
    serve: &dyn Fn(&Work<'_>),
) -> Result<()> {
    let options = experiment.hla.for_worker(number)?;
    let outside = Outside::open(&options, &experiment.stage, sources(experiment))?;
    let work = |evaluate: &Evaluate<'_>| {
        serve(&|job| {
            let before = outside.runs();
            Ok((evaluate(job)?, outside.runs() - before))
        });
    };
    Ok(drillmaster_learn::serve(problem, experiment.method.algorithm(), &outside, work)?)
}

fn sources(experiment: &Experiment) -> impl Iterator<Item = (&str, &Recording)> {
    experiment.pairs.iter().chain(&experiment.held_out).map(|it| (&*it.source, &*it.recording))
}

/// How a behavior did outside. Both errors are mean meters.
struct Trials {
    error: f64,
    body_error: f64,
    responses: Vec<Response>,
}

impl Trials {
    fn run(file: &File, pairs: &[Pair], outside: &Outside) -> Result<Self> {
        let drill = Drill::compile(file, None, outside.vocabulary())
            .map_err(|errors| Error::failure(&errors[0]))?;
        let (mut misses, mut responses) = (Vec::new(), Vec::new());
        for pair in pairs {
            let episode = Episode::new(pair, drill.body().tick).map_err(Error::input)?;
            for _ in 0..outside.repeats() {
                let mut outcome = Outcome::default();
                let commands = outside
                    .try_out(
                        &Trial { episode: &episode, drill: &drill, restarts: &[] },
                        &mut outcome,
                    )
                    .map_err(Error::failure)?;
                misses.extend(
                    outcome.states.iter().enumerate().filter(|it| episode.is_known[it.0]).map(
                        |(tick, state)| match episode.has_positions {
                            true => state.position.distance(episode.subject[tick].position),
                            false => (state.position.distance(episode.target()[tick])
                                - episode.distances()[tick])
                                .abs(),
                        },
                    ),
                );
                responses.push(Response { commands, states: outcome.states });
            }
        }
        Ok(Self { error: mean(&misses), body_error: miss(drill.body(), &responses), responses })
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

/// The watcher of a second search, whose scores must not be taken for the first's.
struct Again<'a>(&'a dyn Watcher);

impl Watcher for Again<'_> {
    fn stage(&self, name: &str) {
        self.0.stage(name);
    }

    fn progress(&self, done: usize, total: usize, best: f64) {
        self.0.progress(done, total, best);
    }

    fn generation(&self, generation: &drillmaster_learn::Generation<'_>) {
        self.0.generation(generation);
    }

    fn should_stop(&self) -> bool {
        self.0.should_stop()
    }

    fn recall(&self, key: u128) -> Option<Score> {
        self.0.recall(!key)
    }

    fn remember(&self, key: u128, score: &Score) -> Result<(), LearnError> {
        self.0.remember(!key, score)
    }
}

/// Runs a team's learned behavior outside, on as many of its recordings as the budget allows.
pub(crate) fn confirm_team(
    experiment: &Experiment,
    teams: &[Team],
    best: &Behavior,
) -> Result<ExternalSummary> {
    let options = &experiment.hla;
    let outside = Outside::open(
        options,
        &experiment.stage,
        teams.iter().map(|it| (&*it.source, &*it.recording)),
    )?;
    let (budget, repeats) =
        (options.external_evaluations.unwrap_or(USUAL_BUDGET), outside.repeats());
    let drill = best.drill_for(&[], outside.vocabulary())?;
    check_drill(
        "the learned behavior",
        &drill,
        outside.vocabulary(),
        &options.settings()?[0].model,
    )?;
    let mut misses = Vec::new();
    for team in
        teams.iter().take(budget / repeats).flat_map(|team| std::iter::repeat_n(team, repeats))
    {
        let scenario = outside.staging.team_scenario(team, &drill).map_err(Error::input)?;
        let members: Vec<EntityId> = (0..team.members.len() as u32).map(EntityId).collect();
        let cue = Cue {
            recording: &team.recording,
            identities: scenario.roll(),
            awaited: members.len(),
            start: team.start(),
        };
        let run = outside.perform(&cue, &mut |controller| {
            let mut mirror = Mirror::new(&scenario, 1, &members, controller)?;
            while !mirror.has_ended() {
                mirror.step()?;
            }
            Ok(mirror.simulation().recording())
        });
        for (track, recorded) in run.map_err(Error::failure)?.tracks.iter().zip(team.tracks()) {
            misses.extend(
                track
                    .times
                    .iter()
                    .zip(&track.positions)
                    .map(|(&time, it)| it.distance(recorded.position_at(time))),
            );
        }
    }
    let error = (!misses.is_empty()).then(|| mean(&misses));
    Ok(ExternalSummary {
        evaluations: outside.runs(),
        budget: Some(budget),
        repeats,
        error,
        ..ExternalSummary::default()
    })
}
