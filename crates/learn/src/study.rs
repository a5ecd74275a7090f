//! A problem made ready for searching.

use drillmaster_behavior::ast::{Block, File, Item, Node, Parameter};
use drillmaster_world::{Body, Drill, Episode, Pair, Setting, Simulator, setting_entries};

use crate::calibrate::{Calibration, Givens, brisk_speed, calibrate};
use crate::error::{LearnError, Result};
use crate::induce::{Induction, induce_from_recordings};
use crate::leaves::Scales;
use crate::numeric::{quantile, to_digits};
use crate::split::{Holding, Split};
use crate::{
    Farm, Leaves, Objective, Plan, Problem, Scoring, Skeleton, Stock, Tree, Watcher, Words,
};

/// The least that can be learned from: rows of a subject beside its target, and seconds.
const SHORTEST: (usize, f64) = (20, 5.0);

/// A tree and the body that it runs in.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// What fills the open part of the skeleton.
    pub tree: Tree,
    /// Its tick is the study's.
    pub body: Body,
}

/// A problem with its leaves checked, its recordings sampled and its body calibrated.
pub struct Study<'a> {
    problem: &'a Problem,
    simulator: &'a dyn Simulator,
    scoring: Scoring,
    default_objective: [Box<dyn Objective>; 1],
    leaves: Leaves,
    start: Option<Tree>,
    open: Vec<Setting>,
    training_episodes: usize,
    calibration: Calibration,
    induction: Option<Induction>,
    split: Split,
    episodes: Vec<Episode>,
}

impl<'a> Study<'a> {
    /// Checks the input, then calibrates, and induces if the plan asks for it.
    pub(crate) fn new(
        problem: &'a Problem,
        plan: &Plan,
        simulator: &'a dyn Simulator,
        watcher: &dyn Watcher,
    ) -> Result<Self> {
        let skeleton = &problem.skeleton;
        let suggested = simulator.suggested_leaves().iter().filter(|_| plan.induces.is_some());
        let usual: Vec<String> =
            plan.leaves.iter().cloned().chain(suggested.map(|&leaf| leaf.to_owned())).collect();
        let words = &Words::of(simulator);
        let mut leaves = Leaves::parse(problem.leaves.as_ref().unwrap_or(&usual), skeleton, words)?;
        let start = skeleton.users_part().map(|part| leaves.adopt(part, skeleton, words));
        let mut pairs = long_enough(&problem.pairs)?;
        let training_episodes = pairs.len();
        if !problem.held_out.is_empty() {
            pairs.extend(long_enough(&problem.held_out)?);
        }
        let (body, open) = given_body(problem, plan, &pairs)?;
        let episodes = pairs
            .iter()
            .map(|pair| Episode::new(pair, body.tick))
            .collect::<Result<Vec<_>, _>>()?;
        let farthest = episodes.iter().flat_map(Episode::distances).copied().fold(1.0, f64::max);
        leaves.fit_ranges(Scales {
            distance: to_digits(1.1 * farthest, 2),
            speed: to_digits(brisk_speed(&episodes), 2),
        });
        watcher.accepted()?;

        watcher.stage("fitting the body");
        let vocabulary = simulator.vocabulary();
        let givens = Givens {
            leaves: &leaves,
            skeleton,
            vocabulary,
            body,
            open: &open,
            training: training_episodes,
            seed: problem.seed,
        };
        let calibration = calibrate(&episodes, &givens);
        let holding = match plan.scoring {
            _ if training_episodes < pairs.len() => Holding::PairsFrom(training_episodes),
            Scoring::Stretches => Holding::Stretches,
            Scoring::WholeRecordings => Holding::Nothing,
        };
        let split = Split::new(&pairs, calibration.body.get(Setting::Cadence), holding)?;
        let mut study = Self {
            problem,
            simulator,
            scoring: plan.scoring,
            default_objective: [crate::objective(plan.objective)?],
            leaves,
            start,
            open,
            training_episodes,
            calibration,
            induction: None,
            split,
            episodes,
        };
        if let Some(max_nodes) = plan.induces.filter(|_| simulator.can_restart()) {
            watcher.stage("inducing trees");
            study.induction = induce_from_recordings(&study, max_nodes)?;
        }
        for &(template, low, high) in study.induction.iter().flat_map(|induction| &induction.ranges)
        {
            study.leaves.narrow(template, low, high);
        }
        if plan.scoring == Scoring::Stretches {
            study.episodes = study.episodes_on_the_beat();
        }
        Ok(study)
    }

    /// The cleaned episodes, each from a tick at which its subject decided.
    fn episodes_on_the_beat(&self) -> Vec<Episode> {
        let body = self.body();
        let (cadence, delay) =
            (body.ticks_per_decision as usize, (body.delay / body.tick).round() as usize);
        let align = |(episode, phase): (&Episode, &usize)| {
            episode
                .skipping(((phase + cadence - delay % cadence) % cadence).min(episode.ticks() - 2))
        };
        self.calibration.episodes.iter().zip(&self.calibration.phases).map(align).collect()
    }

    /// The leaves that trees may use.
    pub fn leaves(&self) -> &Leaves {
        &self.leaves
    }

    /// The body: as given, and otherwise as fitted.
    pub fn body(&self) -> Body {
        self.induction.as_ref().map_or(self.calibration.body, |induction| induction.body)
    }

    /// What the user wrote in the open part, if the search starts from that.
    pub fn start(&self) -> Option<&Tree> {
        self.start.as_ref()
    }

    /// The seed of every random choice.
    pub fn seed(&self) -> u64 {
        self.problem.seed
    }

    /// Whether `tree` has each locked part of the user's tree once, in the same order.
    pub fn keeps_locks(&self, tree: &Tree) -> bool {
        Stock::keeps_locks(self, tree)
    }

    /// The complete file of a candidate.
    pub fn file(&self, candidate: &Candidate) -> File {
        self.file_of(self.leaves.node(&candidate.tree), &[], &candidate.body)
    }

    pub(crate) fn file_of(&self, part: Node, parameters: &[Parameter], body: &Body) -> File {
        let mut file = self.skeleton().filled(part, parameters);
        file.items
            .insert(0, Item::Block(Block::new("body", None, setting_entries(&body.settings()))));
        file
    }

    /// None for a tree that breaks a rule of the language, such as its limit on nesting.
    pub(crate) fn drill(&self, candidate: &Candidate) -> Option<Drill> {
        let behavior = self
            .skeleton()
            .compile(self.leaves.node(&candidate.tree), self.simulator.vocabulary())
            .ok()?;
        Some(Drill::new(behavior, candidate.body))
    }

    pub(crate) fn objectives(&self) -> &[Box<dyn Objective>] {
        if self.problem.objectives.is_empty() {
            &self.default_objective
        } else {
            &self.problem.objectives
        }
    }

    /// The names of the subjects that are learned from, each once.
    pub(crate) fn subjects(&self) -> Vec<&str> {
        let mut subjects = Vec::new();
        for episode in &self.episodes[..self.training_episodes] {
            let name = episode.pair.subject().name.as_str();
            subjects.extend((!subjects.contains(&name)).then_some(name));
        }
        subjects
    }

    pub(crate) fn wants_individuals(&self) -> bool {
        self.problem.individuals
    }

    pub(crate) fn is_open(&self, setting: Setting) -> bool {
        self.open.contains(&setting)
    }

    pub(crate) fn open_settings(&self) -> &[Setting] {
        &self.open
    }

    pub(crate) fn skeleton(&self) -> &Skeleton {
        &self.problem.skeleton
    }

    pub(crate) fn simulator(&self) -> &dyn Simulator {
        self.simulator
    }

    pub(crate) fn farm(&self) -> Option<&dyn Farm> {
        self.problem.farm.as_deref()
    }

    pub(crate) fn scoring(&self) -> Scoring {
        self.scoring
    }

    pub(crate) fn calibration(&self) -> &Calibration {
        &self.calibration
    }

    pub(crate) fn induction(&self) -> Option<&Induction> {
        self.induction.as_ref()
    }

    pub(crate) fn split(&self) -> &Split {
        &self.split
    }

    /// The episodes that score candidates: those for training, then any that are held out whole.
    pub(crate) fn episodes(&self) -> &[Episode] {
        &self.episodes
    }

    pub(crate) fn training_episodes(&self) -> usize {
        self.training_episodes
    }
}

impl Stock for Study<'_> {
    fn leaves(&self) -> &Leaves {
        &self.leaves
    }

    fn start(&self) -> Option<&Tree> {
        self.start.as_ref()
    }
}

/// The pairs that are long enough to learn from, each ending where its subject's track does.
pub(crate) fn long_enough(pairs: &[Pair]) -> Result<Vec<Pair>> {
    let check = |pair: &Pair| {
        let pair = pair.while_recorded();
        let is_one_row = pair.subject().times.len() == 1;
        let (start, end) = if is_one_row { (pair.to, pair.to) } else { pair.span()? };
        let rows = pair.rows_between(start, end);
        if rows < SHORTEST.0 || end - start < SHORTEST.1 {
            return Err(LearnError::Input(format!(
                "{} is too short to learn from: the subject has {rows} rows over {:.1} s beside its target, and at least {} rows and {} s are needed",
                pair.name(),
                end - start,
                SHORTEST.0,
                SHORTEST.1,
            )));
        }
        Ok(pair)
    };
    let (usable, short): (Vec<_>, Vec<_>) = pairs.iter().map(check).partition(Result::is_ok);
    let mut faults = short.into_iter().filter_map(Result::err);
    if usable.is_empty() {
        return Err(faults
            .next()
            .unwrap_or(LearnError::Input("there is no subject to learn from".into())));
    }
    faults.for_each(|fault| tracing::warn!("{fault}; it is left out"));
    usable.into_iter().collect()
}

/// The body as far as it is known, and the settings that are left to find.
fn given_body(problem: &Problem, plan: &Plan, pairs: &[Pair]) -> Result<(Body, Vec<Setting>)> {
    let is_stated = |setting: Setting| problem.body.iter().any(|stated| stated.0 == setting);
    let fallback = Body { tick: usual_tick(pairs), ..Body::default() };
    let mut body = fallback.with(&problem.body);
    if body.misfit_cadence(&problem.body).is_some() && !is_stated(Setting::Tick) {
        let cadence = problem
            .body
            .iter()
            .find(|stated| stated.0 == Setting::Cadence)
            .map_or(1.0, |stated| stated.1);
        body = Body { tick: cadence / (cadence / fallback.tick).ceil(), ..fallback }
            .with(&problem.body);
    }
    if let Some(message) = body.misfit_cadence(&problem.body) {
        return Err(LearnError::Input(message));
    }
    let is_open = |&setting: &Setting| {
        problem.fits_body
            && !is_stated(setting)
            && setting != Setting::Tick
            && (setting != Setting::Cadence || plan.fits_cadence)
    };
    Ok((body, Setting::ALL.into_iter().filter(is_open).collect()))
}

/// The usual time between the subjects' samples; for fast recordings, a round multiple of it.
fn usual_tick(pairs: &[Pair]) -> f64 {
    let interval = quantile(pairs.iter().map(Pair::usual_interval), 0.5).unwrap_or(1.0);
    // Steady samples keep their exact interval; unsteady ones have none worth keeping.
    let is_steady = pairs.iter().all(|pair| {
        let steady = pair
            .subject()
            .times
            .windows(2)
            .filter(|times| (times[1] - times[0] - interval).abs() < 1e-4 * interval);
        2 * steady.count() >= pair.subject().times.len() - 1
    });
    let interval = to_digits(interval, if is_steady { 5 } else { 1 }).min(Setting::Tick.range().1);
    let fits = |tick: &f64| ((tick / interval).round() * interval - tick).abs() < 1e-4;
    if interval >= 0.1 { interval } else { [0.1, 0.2, 0.25].into_iter().find(fits).unwrap_or(0.1) }
}
