//! Growing a model one action, limit or cadence at a time, while that shortens the description of
//! the recording.

use drillmaster_world::{Body, Setting};
use rand::Rng;
use rand::distr::weighted::WeightedIndex;
use rayon::prelude::*;

use super::evidence::Segment;
use super::labeling::{Explanation, Label, switches};
use super::tracker::Tracker;
use super::{Context, Model};
use crate::Leaf;
use crate::knobs::is_limiting;
use crate::numeric::{least, to_digits};

const MOST_ACTIONS: usize = 8;
const MOST_ROUNDS: usize = 14;
/// Nats that one more fitted number must save.
const PRICE_OF_A_NUMBER: f64 = 8.0;
/// The share of the description that a larger model must save besides. Misses that no model
/// explains come in runs, which the count of nats takes for independent evidence.
const LEAST_GAIN: f64 = 0.015;
/// The longest time between decisions that is looked for, in seconds.
const LONGEST_CADENCE: f64 = 6.0;

impl Context<'_> {
    pub(super) fn cost(&self, explanation: &Explanation) -> f64 {
        let numbers = self.knobs(&explanation.model).len() as f64;
        // Flickering toward a speed that was never reached can soak up noise, and explains nothing.
        let is_unreached = |action: &Leaf| {
            self.chooses_speed(action.template) && action.values[0] > self.evidence.top_speed
        };
        let unreached =
            explanation.model.actions.iter().filter(|action| is_unreached(action)).count() as f64;
        let numbers = numbers + 3.0 * unreached;
        explanation.length + numbers * (PRICE_OF_A_NUMBER + LEAST_GAIN * explanation.length)
    }

    /// The one of `models` that costs least as it is.
    pub(super) fn likeliest(
        &self,
        models: Vec<Model>,
        segments: &[Segment],
    ) -> Option<Explanation> {
        let explained = models.into_par_iter().map(|model| Explanation::new(self, model, segments));
        least(explained.collect::<Vec<_>>(), |explanation| self.cost(explanation))
    }

    /// Fits and labels in turn, while that helps.
    pub(super) fn polished(
        &self,
        mut best: Explanation,
        segments: &[Segment],
        rounds: usize,
    ) -> Explanation {
        for _ in 0..rounds {
            let next = Explanation::new(self, self.fitted(&best, 3), segments);
            let gain = best.length - next.length;
            if gain > -1e-6 {
                best = next;
            }
            if gain < 0.005 * best.length {
                break;
            }
        }
        best
    }

    /// The best model that greedy changes reach from `model`.
    pub(super) fn grown(
        &self,
        model: Model,
        segments: &[Segment],
        random: &mut impl Rng,
    ) -> Explanation {
        let mut best = self.polished(Explanation::new(self, model, segments), segments, 3);
        for _ in 0..MOST_ROUNDS {
            let mut kinds = self.further_actions(&best, false, random);
            kinds.extend(self.further_limits(&best.model));
            kinds.extend([
                self.other_limits(&best.model),
                self.other_cadences(&best),
                self.reductions(&best.model),
            ]);
            kinds.extend(self.other_phases(&best.model));
            // An action with several numbers fits anything somewhat, and would hide a plainer cause.
            let better = (self.best_change(&best, kinds, segments)).or_else(|| {
                self.best_change(&best, self.further_actions(&best, true, random), segments)
            });
            let Some(better) = better else { break };
            best = self.polished(better, segments, 6);
            tracing::debug!("calibrating: {:.0} nats with {:?}", best.length, best.model);
        }
        best
    }

    /// The best of the likeliest model of each kind, once fitted, if it is better than `best`.
    fn best_change(
        &self,
        best: &Explanation,
        kinds: Vec<Vec<Model>>,
        segments: &[Segment],
    ) -> Option<Explanation> {
        let try_kind = |models: Vec<Model>| {
            let likeliest = self.likeliest(models, segments)?;
            // Fitting seldom rescues a change that starts far behind.
            (likeliest.length < 1.6 * best.length).then(|| self.polished(likeliest, segments, 2))
        };
        let tried: Vec<Explanation> =
            kinds.into_par_iter().with_max_len(1).filter_map(try_kind).collect();
        least(tried, |explanation| self.cost(explanation))
            .filter(|better| self.cost(better) < self.cost(best) - 2.0)
    }

    /// The model deciding a tick sooner, and a tick later. Under noise, a body that starts early and
    /// sluggishly looks much like one that starts late and briskly.
    fn other_phases(&self, model: &Model) -> Vec<Vec<Model>> {
        let cadence = model.body.ticks_per_decision as usize;
        let shifted = |(shift, briskness): (usize, f64)| {
            let mut body = model.body;
            for setting in [Setting::Acceleration, Setting::Braking]
                .into_iter()
                .filter(|setting| self.free.contains(setting))
            {
                body.set(setting, briskness * body.get(setting));
            }
            let phases = |only: Option<usize>| {
                let phases = model.phases.iter().enumerate();
                phases
                    .map(|(index, phase)| {
                        if only.is_none_or(|only| only == index) {
                            (phase + shift) % cadence
                        } else {
                            *phase
                        }
                    })
                    .collect()
            };
            let singly = (0..model.phases.len().min(4))
                .map(|index| Model { phases: phases(Some(index)), ..model.clone() });
            singly.chain([Model { body, phases: phases(None), ..model.clone() }]).collect()
        };
        [(1, 2.5), (cadence - 1, 0.4)]
            .into_iter()
            .filter(|_| cadence > 1 && self.evidence.is_noisy())
            .map(shifted)
            .collect()
    }

    /// The model with each limit far from where fitting left it.
    fn other_limits(&self, model: &Model) -> Vec<Model> {
        let changed = |setting: Setting, value: f64| {
            let mut model = model.clone();
            model.body.set(setting, crate::knobs::within_range(setting, value));
            model
        };
        let limits = self.free.iter().filter(|&&setting| is_limiting(&model.body, setting));
        limits
            .flat_map(|&setting| {
                [0.4, 2.5].map(|factor| changed(setting, factor * model.body.get(setting)))
            })
            .collect()
    }

    /// For each kind of action, the model with the form of it that would explain the most.
    /// The flexible kinds are those with several numbers.
    pub(super) fn further_actions(
        &self,
        best: &Explanation,
        is_flexible: bool,
        random: &mut impl Rng,
    ) -> Vec<Vec<Model>> {
        let labels: Vec<&Label> = best.labels.iter().flatten().collect();
        let weights = labels.iter().map(|it| (it.surprise * it.surprise).clamp(0.0, 1e30));
        let Ok(by_surprise) = WeightedIndex::new(weights) else { return Vec::new() };
        let puzzling = [(); 80].map(|()| labels[random.sample(&by_surprise)]);
        if best.model.actions.len() >= MOST_ACTIONS {
            return Vec::new();
        }
        let is_new = |&template: &usize| {
            !self.leaves.template(template).slots().is_empty()
                || best.model.actions.iter().all(|action| action.template != template)
        };
        let propose = |template: usize| {
            let draws_speed = self.uses_body_speed(template) && self.free.contains(&Setting::Speed);
            let count =
                1 + 60 * (self.leaves.template(template).slots().len() + usize::from(draws_speed));
            let draw = |_| {
                let mut model = Model {
                    actions: vec![self.leaves.draw(template, random)],
                    ..best.model.clone()
                };
                if draws_speed {
                    model.body.speed = random.random_range(0.0..1.5) * self.brisk_speed();
                }
                model
            };
            let unexplained = |model: &Model| {
                let mut tracker = Tracker::new(self, model);
                let left = |label: &&Label| {
                    tracker
                        .suppose(0, label.episode, label.ticks.clone(), label.before)
                        .1
                        .min(label.surprise)
                };
                puzzling.iter().map(left).sum()
            };
            let drawn = Vec::from_iter((0..count).map(draw)).into_par_iter();
            let judged: Vec<(f64, Model)> = drawn.map(|it| (unexplained(&it), it)).collect();
            let (_, mut model) = least(judged, |it| it.0)?;
            model.actions.splice(0..0, best.model.actions.iter().cloned());
            Some(vec![model])
        };
        let is_wanted =
            |&template: &usize| (self.leaves.template(template).slots().len() > 1) == is_flexible;
        self.templates
            .iter()
            .copied()
            .filter(is_wanted)
            .filter(is_new)
            .filter_map(propose)
            .collect()
    }

    /// For each kind of limit that the body lacks, a few guesses at it.
    fn further_limits(&self, model: &Model) -> Vec<Vec<Model>> {
        let (tick, speed) = (model.body.tick, self.brisk_speed());
        let lacks = |setting: &Setting| {
            self.free.contains(setting) && model.body.get(*setting) == Body::default().get(*setting)
        };
        let times = || {
            [1.4, 3.0, 8.0, 24.0]
                .map(|ticks| ticks * tick)
                .into_iter()
                .filter(|&time| time <= 10.0_f64.max(1.5 * tick))
        };
        let ramps: Vec<f64> = times().map(|time| speed / time).collect();
        let can_top_out = model.actions.iter().any(|action| action.values.len() > 1);
        let kinds: [(&[Setting], Vec<f64>); 8] = [
            (&[Setting::Acceleration, Setting::Braking], ramps.clone()),
            (&[Setting::Acceleration], ramps[..1].to_vec()),
            (&[Setting::Braking], ramps[..1].to_vec()),
            (&[Setting::Lag], times().map(|time| time / 2.5).collect()),
            (
                &[Setting::TurnRate],
                [15.0, 45.0, 120.0].map(|degrees| degrees / tick.max(0.5)).to_vec(),
            ),
            (&[Setting::Step], self.small_step(&model.body).into_iter().collect()),
            (&[Setting::TurnRadius], vec![speed / 2.0]),
            (&[Setting::MaxSpeed], if can_top_out { vec![speed] } else { Vec::new() }),
        ];
        let guesses = |(settings, values): (&[Setting], Vec<f64>)| {
            let limited = |value: f64| {
                let mut model = model.clone();
                settings
                    .iter()
                    .filter(|setting| lacks(setting))
                    .for_each(|&setting| model.body.set(setting, value));
                model
            };
            values.into_iter().map(limited).collect()
        };
        let is_moving = !self.knobs(model).is_empty()
            || model.actions.iter().any(|action| self.uses_body_speed(action.template));
        kinds
            .into_iter()
            .filter(|(settings, _)| is_moving && settings.iter().any(lacks))
            .map(guesses)
            .collect()
    }

    /// The step to try for a body whose speed takes time to change.
    pub(super) fn small_step(&self, body: &Body) -> Option<f64> {
        let is_gradual = [Setting::Acceleration, Setting::Braking, Setting::Lag]
            .iter()
            .any(|&setting| is_limiting(body, setting));
        let would_show = body.tick >= 0.25 && !self.evidence.is_noisy();
        (is_gradual && would_show && self.free.contains(&Setting::Step))
            .then(|| to_digits(body.tick / 10.0, 6))
    }

    /// The model without each of its numbered actions and limits in turn.
    fn reductions(&self, model: &Model) -> Vec<Model> {
        let numbered = (0..model.actions.len())
            .filter(|&index| model.actions.len() > 1 && !model.actions[index].values.is_empty());
        let fewer_actions = numbered.map(|index| {
            let mut model = model.clone();
            model.actions.remove(index);
            model
        });
        let limits = (self.free.iter()).filter(|&&setting| {
            setting != Setting::Speed && model.body.get(setting) != Body::default().get(setting)
        });
        let fewer_limits = limits.map(|&setting| {
            let mut model = model.clone();
            model.body.set(setting, Body::default().get(setting));
            model
        });
        fewer_actions.chain(fewer_limits).collect()
    }

    /// The slower cadences on whose beat the changes of action fall most clearly, with either way
    /// of steering between decisions.
    pub(super) fn other_cadences(&self, best: &Explanation) -> Vec<Model> {
        let present = best.model.body.ticks_per_decision as usize;
        let longest = ((LONGEST_CADENCE / best.model.body.tick) as usize).clamp(4, 60);
        let mut beats: Vec<(f64, Model)> = (2..=longest.max(self.cadence.unwrap_or(0)))
            .filter(|&cadence| {
                cadence > present
                    && cadence % present == 0
                    && self.cadence.is_none_or(|known| known == cadence)
            })
            .map(|cadence| on_beat(best, cadence))
            .filter(|(evidence, _)| *evidence > 3.0)
            .collect();
        beats.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut models: Vec<Model> = beats.into_iter().take(2).map(|(_, model)| model).collect();
        models.extend((present > 1).then(|| best.model.clone()));
        models
            .into_iter()
            .flat_map(|model| [false, true].map(|homes| Model { homes, ..model.clone() }))
            .collect()
    }
}

/// The model deciding every `cadence` ticks, at the phase where each episode's actions change most
/// often, with the nats by which that beat is likelier than chance.
pub(super) fn on_beat(explanation: &Explanation, cadence: usize) -> (f64, Model) {
    let mut model = explanation.model.clone();
    let choices = (cadence / model.body.ticks_per_decision as usize) as f64;
    let mut counts = vec![vec![0.0; cadence]; model.phases.len()];
    switches(&explanation.labels)
        .for_each(|label| counts[label.episode][label.ticks.start % cadence] += 1.0);
    let (mut on, mut all, mut evidence) = (0.0, 0.0, 0.0);
    for (phase, counts) in model.phases.iter_mut().zip(&counts) {
        *phase = least(0..cadence, |&phase| -counts[phase]).unwrap_or(0);
        on += counts[*phase];
        all += counts.iter().sum::<f64>();
        evidence -= if counts[*phase] > 0.0 { libm::log(choices) } else { 0.0 };
    }
    let term = |count: f64, chance: f64| {
        if count > 0.0 { count * libm::log(count / all / chance) } else { 0.0 }
    };
    model.body.ticks_per_decision = cadence as u32;
    (evidence + term(on, 1.0 / choices) + term(all - on, 1.0 - 1.0 / choices), model)
}
