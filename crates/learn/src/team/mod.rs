//! Learning the behavior of a team, or of a lone subject, on a route.
//!
//! Each [`Inducer`] reads the recordings in its own way, and proposes whole `.drill` files.
//! [`learn_team`] replays them all in closed loop, and keeps the best for its size.

mod choices;
mod comparison;
mod cue;
mod gait;
mod halts;
mod lesson;
mod pace;
mod record;
mod route;
mod steady;
mod turns;
mod walking;
mod words;

use drillmaster_world::{Setting, Team, TeamSimulator};

pub use self::comparison::{Comparison, MemberErrors, compare};
pub use self::lesson::{Lesson, Tried};
pub use self::route::{infer_route, with_heights};
use crate::error::Result;
pub use crate::formation::in_order_of_command;
use crate::{LearnError, Watcher};

/// The share by which each node of a behavior must lower the error to be worth having.
const PRICE_OF_A_NODE: f64 = 0.005;
/// How many times the error counts again for a behavior that never halts in the place of a team
/// that always does. Gliding between the halts is nearer on average than halting a little late.
const WRONG_GAIT: f64 = 10.0;
/// Meters of error that are as good as none.
const NEGLIGIBLE: f64 = 0.5;

/// A way to read behaviors off the recordings of a team.
pub trait Inducer: Sync {
    /// What reports call it.
    fn name(&self) -> &'static str;

    /// Its candidates; none if the recordings are not of its kind.
    fn propose(&self, lesson: &Lesson<'_>) -> Result<Vec<Proposal>>;
}

/// A candidate.
#[derive(Clone, Debug, Default)]
pub struct Proposal {
    /// A whole file with its body. Its first tree takes `route: route`, and picks a part by `rank`.
    pub text: String,
    /// What was found in the recordings, as sentences for the report.
    pub findings: Vec<String>,
}

/// The inducers that `learn` uses. The first is the baseline.
pub fn inducers() -> Vec<Box<dyn Inducer>> {
    vec![
        Box::new(steady::Steady),
        Box::new(walking::Walking),
        Box::new(turns::TakingTurns),
        Box::new(crate::formation::Formation),
    ]
}

/// What to learn a team's behavior from.
#[derive(Clone, Debug)]
pub struct TeamProblem {
    /// One for each recording; all are of one size, and have a route.
    pub teams: Vec<Team>,
    /// Whether the routes were given, rather than inferred from the tracks.
    pub has_given_routes: bool,
    /// What is known of the body.
    pub body: Vec<(Setting, f64)>,
    /// The seed of every random choice.
    pub seed: u64,
}

/// A candidate that has been replayed.
#[derive(Clone, Debug)]
pub struct TeamFinalist {
    /// The name of its inducer.
    pub inducer: &'static str,
    /// Its text and findings.
    pub proposal: Proposal,
    /// Its size and error.
    pub tried: Tried,
}

/// What [`learn_team`] found.
#[derive(Clone, Debug)]
pub struct TeamLearned {
    /// Every candidate, in the order of the inducers.
    pub candidates: Vec<TeamFinalist>,
    /// The index of the one that was chosen.
    pub best: usize,
    /// How many times a behavior was replayed on the recordings.
    pub evaluations: usize,
}

impl TeamLearned {
    /// The candidates that gain on all smaller ones, smallest first.
    pub fn front(&self) -> Vec<&TeamFinalist> {
        let mut all: Vec<&TeamFinalist> = self.candidates.iter().collect();
        all.sort_by(|a, b| {
            a.tried.nodes.cmp(&b.tried.nodes).then(a.tried.error.total_cmp(&b.tried.error))
        });
        let mut least = f64::INFINITY;
        all.retain(|it| {
            let gains = it.tried.error < least;
            least = least.min(it.tried.error);
            gains
        });
        all
    }
}

/// Gathers the candidates of all inducers, and chooses among them.
pub fn learn_team(
    problem: &TeamProblem,
    inducers: &[Box<dyn Inducer>],
    simulator: &dyn TeamSimulator,
    watcher: &dyn Watcher,
) -> Result<TeamLearned> {
    let lesson = Lesson::new(problem, simulator, watcher)?;
    watcher.accepted()?;
    let mut candidates = Vec::new();
    for inducer in inducers {
        if watcher.should_stop() && !candidates.is_empty() {
            break;
        }
        watcher.stage(&format!("trying: {}", inducer.name()));
        for proposal in inducer.propose(&lesson)? {
            let tried = lesson.replay(&proposal.text)?;
            candidates.push(TeamFinalist { inducer: inducer.name(), proposal, tried });
        }
    }
    let cost = |&index: &usize| {
        let Tried { nodes, error, rest_error, .. } = candidates[index].tried;
        (error + NEGLIGIBLE)
            * (1.0 + WRONG_GAIT * rest_error)
            * (1.0 + PRICE_OF_A_NODE * nodes as f64)
    };
    let best = crate::numeric::least(0..candidates.len(), cost)
        .ok_or_else(|| LearnError::Input("no behavior fits the recordings".to_owned()))?;
    Ok(TeamLearned { candidates, best, evaluations: lesson.evaluations() })
}
