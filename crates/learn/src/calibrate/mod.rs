//! Finding the body, the cadence and the actions that produced a recording.
//!
//! A model is a body and a few actions with their numbers. It explains a track when some sequence
//! of those actions, taken through that body, retraces it. No behavior runs here.

mod decisions;
mod evidence;
mod fitting;
mod growth;
mod habits;
mod labeling;
pub(crate) mod noise;
mod starts;
mod tracker;

use std::sync::Arc;

use drillmaster_behavior::{Behavior, Vocabulary};
use drillmaster_world::{Body, Episode, Setting};

pub(crate) use self::decisions::Decision;
use self::evidence::Evidence;
pub(crate) use self::evidence::brisk_speed;
use self::habits::Habits;
use self::labeling::Explanation;
pub(crate) use self::noise::noise;
use crate::numeric::{least, seeded};
use crate::{Leaf, Leaves, Skeleton};

/// The settings of a body that its motion can reveal.
const FITTED: [Setting; 8] = [
    Setting::Speed,
    Setting::MaxSpeed,
    Setting::Acceleration,
    Setting::Braking,
    Setting::TurnRate,
    Setting::TurnRadius,
    Setting::Lag,
    Setting::Step,
];

/// What the recordings reveal before any behavior runs.
#[derive(Clone, Debug)]
pub(crate) struct Calibration {
    pub(crate) body: Body,
    /// The actions that the subjects were seen to take.
    pub(crate) actions: Vec<Leaf>,
    /// Per episode, in order of time.
    pub(crate) decisions: Vec<Vec<Decision>>,
    /// Per episode, the tick at which a decision first takes effect.
    pub(crate) phases: Vec<usize>,
    /// The episodes with noise removed.
    pub(crate) episodes: Vec<Episode>,
    /// Meters of noise on the subjects' positions.
    pub(crate) noise: f64,
    /// How far the actions miss the recorded steps on average, beyond the noise, in strides.
    /// None where noise hides that.
    pub(crate) misfit: Option<f64>,
}

/// What is known before calibrating.
pub(crate) struct Givens<'a> {
    pub(crate) leaves: &'a Leaves,
    pub(crate) skeleton: &'a Skeleton,
    pub(crate) vocabulary: &'a Vocabulary,
    /// With every setting that is known.
    pub(crate) body: Body,
    /// The settings that are not known.
    pub(crate) open: &'a [Setting],
    /// How many of the episodes, from the first, may be fitted to.
    pub(crate) training: usize,
    pub(crate) seed: u64,
}

#[derive(Clone, Debug)]
struct Model {
    body: Body,
    actions: Vec<Leaf>,
    /// Per episode, the tick of its first whole decision.
    phases: Vec<usize>,
    /// Whether a command follows the target between decisions, as in most other simulators. Our
    /// bodies do not, but labeling must not mistake such steering for deciding.
    homes: bool,
    habits: Arc<Habits>,
}

struct Context<'a> {
    evidence: Evidence,
    leaves: &'a Leaves,
    skeleton: &'a Skeleton,
    vocabulary: &'a Vocabulary,
    /// The settings that are to be found.
    free: Vec<Setting>,
    /// Ticks per decision, if known.
    cadence: Option<usize>,
    /// The actions that may be tried.
    templates: Vec<usize>,
}

impl Context<'_> {
    fn compile(&self, action: &Leaf) -> Option<Behavior> {
        self.skeleton.compile_alone(
            self.leaves.template(action.template).node(&action.values),
            self.vocabulary,
        )
    }

    fn uses_body_speed(&self, template: usize) -> bool {
        self.leaves.template(template).called() == Some("move_to_target")
    }

    /// Whether this is `move_toward` at any speed, which can stand in for `move_to_target`.
    fn chooses_speed(&self, template: usize) -> bool {
        let template = self.leaves.template(template);
        template.called() == Some("move_toward")
            && matches!(template.slots(), [slot] if slot.is_open)
    }

    fn brisk_speed(&self) -> f64 {
        self.evidence.stride / self.evidence.episodes[0].tick
    }

    /// Gives the body the usual speed toward the target, and says `move_to_target` where that is
    /// the only one.
    fn name_the_usual_speed(&self, explanation: &mut Explanation) {
        let Explanation { model, labels, .. } = explanation;
        let speeds: Vec<usize> = (0..model.actions.len())
            .filter(|&index| self.chooses_speed(model.actions[index].template))
            .collect();
        let uses = |index: &usize| {
            -(labels.iter().flatten().filter(|label| label.action == *index).count() as f64)
        };
        let Some(usual) =
            least(speeds.iter().copied(), uses).filter(|_| self.free.contains(&Setting::Speed))
        else {
            return;
        };
        let action = &mut model.actions[usual];
        model.body.speed =
            self.leaves.template(action.template).slots()[0].unit.to_runtime(action.values[0]);
        let plain = self.leaves.actions().find(|&template| self.uses_body_speed(template));
        if let (Some(template), 1) = (plain, speeds.len()) {
            *action = Leaf { template, values: Vec::new() };
        }
    }
}

pub(crate) fn calibrate(episodes: &[Episode], givens: &Givens<'_>) -> Calibration {
    let Givens { leaves, skeleton, vocabulary, body, open, .. } = *givens;
    let random = &mut seeded(givens.seed, crate::streams::CALIBRATION);
    let mut context = Context {
        evidence: Evidence::new(episodes),
        leaves,
        skeleton,
        vocabulary,
        free: FITTED.into_iter().filter(|setting| open.contains(setting)).collect(),
        cadence: (!open.contains(&Setting::Cadence)).then_some(body.ticks_per_decision as usize),
        templates: Vec::new(),
    };
    context.templates = movements(&context);
    let sample = context.evidence.sample(givens.training);
    let phases = vec![0; episodes.len()];
    let noise = context.evidence.noise;
    if sample.is_empty() || context.templates.is_empty() {
        let decisions = vec![Vec::new(); episodes.len()];
        return Calibration {
            body,
            actions: Vec::new(),
            decisions,
            phases,
            episodes: context.evidence.episodes,
            noise,
            misfit: None,
        };
    }

    let mut best = context.best_model(body, &sample, random);
    if let Some(known) =
        context.cadence.filter(|&known| known != best.model.body.ticks_per_decision as usize)
    {
        best = context.grown(growth::on_beat(&best, known).1, &sample, random);
    }
    best.model = context.fitted(&best, 12);
    let mut model = context.rounded(&best);

    let segments = context.evidence.segments();
    let cadence = std::mem::replace(&mut model.body.ticks_per_decision, 1) as usize;
    let mut whole = Explanation::new(&context, model, &segments);
    if cadence > 1 {
        whole = Explanation::new(&context, growth::on_beat(&whole, cadence).1, &segments);
    }
    context.name_the_usual_speed(&mut whole);
    let (decisions, episodes) =
        (decisions::decisions(&context, &whole), decisions::cleaned(&context, &whole));
    let misfit = (!context.evidence.is_noisy()).then(|| context.misfit(&whole));
    let Model { body, actions, phases, .. } = whole.model;
    Calibration { body, actions, decisions, phases, episodes, noise, misfit }
}

/// The offered actions that a track can reveal, without those that would retrace it alike.
fn movements(context: &Context<'_>) -> Vec<usize> {
    let (leaves, standard) = (context.leaves, drillmaster_world::vocabulary());
    let any_speed = context.free.contains(&Setting::Speed)
        && leaves.actions().any(|template| context.chooses_speed(template));
    let mut templates: Vec<usize> = Vec::new();
    for template in leaves.actions() {
        let own = leaves.template(template);
        let lowest = Leaf { template, values: own.slots().iter().map(|slot| slot.low).collect() };
        // Two ways to follow differ in their path, which labeling hardly weighs.
        let is_twin = |&other: &usize| {
            let other = leaves.template(other);
            own.slots().len() > 1
                && other.called() == own.called()
                && other.slots().len() == own.slots().len()
                && other.slots().iter().zip(own.slots()).all(|(a, b)| a.unit == b.unit)
        };
        let action = own.called().and_then(|name| context.vocabulary.find_action(name));
        let moves = standard.actions().any(|(id, _)| Some(id) == action);
        let is_covered =
            any_speed && context.uses_body_speed(template) || templates.iter().any(is_twin);
        if moves && !is_covered && context.compile(&lowest).is_some() {
            templates.push(template);
        }
    }
    templates
}
