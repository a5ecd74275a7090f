//! Fitting the numbers of a model, with its labels held still.

use drillmaster_world::Setting;
use rayon::prelude::*;

use super::labeling::Explanation;
use super::{Context, Model};
use crate::Knob;
use crate::numeric::{gauss_newton_step, to_digits};

impl Context<'_> {
    /// The numbers of `model` that are to be found.
    pub(super) fn knobs(&self, model: &Model) -> Vec<Knob> {
        let slots = (model.actions.iter().enumerate()).flat_map(|(leaf, action)| {
            (0..action.values.len()).map(move |slot| Knob::Slots(vec![(leaf, slot)]))
        });
        let is_needed = |setting: &Setting| match setting {
            Setting::Speed => {
                model.actions.iter().any(|action| self.uses_body_speed(action.template))
            }
            _ => crate::knobs::is_limiting(&model.body, *setting),
        };
        slots.chain(self.free.iter().copied().filter(is_needed).map(Knob::Body)).collect()
    }

    fn read(&self, model: &Model, knob: &Knob) -> f64 {
        match knob {
            Knob::Slots(places) => model.actions[places[0].0].values[places[0].1],
            Knob::Body(setting) => model.body.get(*setting),
        }
    }

    fn turned(&self, model: &Model, knob: &Knob, value: f64) -> Model {
        let mut model = model.clone();
        match knob {
            Knob::Slots(places) => {
                let (action, slot) = (&mut model.actions[places[0].0], places[0].1);
                let range = self.leaves.template(action.template).slots()[slot];
                action.values[slot] = value.clamp(range.low, range.high);
            }
            Knob::Body(setting) => {
                model.body.set(*setting, crate::knobs::within_range(*setting, value))
            }
        }
        model
    }

    /// The mean miss along the way, beyond what noise accounts for, in strides.
    pub(super) fn misfit(&self, explanation: &Explanation) -> f64 {
        let along: Vec<f64> =
            explanation.misses(self, &explanation.model).into_iter().step_by(3).collect();
        let mean = along.iter().map(|miss| miss.abs()).sum::<f64>() / along.len().max(1) as f64;
        (mean - 1.2 * self.evidence.noise).max(0.0) / self.evidence.stride
    }

    /// Factors that make least squares follow the heavy-tailed surprise near these misses. The
    /// tolerance is widened to the present misfit, so that a rough model still feels every tick.
    fn weights(&self, misses: &[f64]) -> Vec<f64> {
        let scales = self.evidence.scales();
        let widened = [0, 1, 2].map(|part| {
            let mean = misses.iter().skip(part).step_by(3).map(|miss| miss.abs()).sum::<f64>()
                * 3.0
                / misses.len() as f64;
            scales[part].1.max(mean * mean)
        });
        let weight = |(index, miss): (usize, &f64)| {
            (scales[index % 3].0 / (widened[index % 3] + miss * miss)).sqrt()
        };
        misses.iter().enumerate().map(weight).collect()
    }

    /// The model after up to `steps` steps of reweighted least squares.
    pub(super) fn fitted(&self, explanation: &Explanation, steps: usize) -> Model {
        let mut model = explanation.model.clone();
        let knobs = self.knobs(&model);
        let mut misses = explanation.misses(self, &model);
        for _ in 0..if knobs.is_empty() { 0 } else { steps } {
            let weights = self.weights(&misses);
            let residuals: Vec<f64> =
                misses.iter().zip(&weights).map(|(miss, weight)| miss * weight).collect();
            let slope = |knob: &Knob| -> Vec<f64> {
                let value = self.read(&model, knob);
                let nudge = 1e-6 * (value.abs() + 0.01);
                let nudged = explanation.misses(self, &self.turned(&model, knob, value + nudge));
                (0..misses.len())
                    .map(|row| (nudged[row] - misses[row]) * weights[row] / nudge)
                    .collect()
            };
            let slopes: Vec<Vec<f64>> = knobs.par_iter().map(slope).collect();
            let before = squares(&misses, &weights);
            let improved = [1e-6, 0.1, 3.0].into_iter().find_map(|damping| {
                let changes = gauss_newton_step(&slopes, &residuals, damping);
                let moved =
                    knobs.iter().zip(changes).fold(model.clone(), |moved, (knob, change)| {
                        let value = self.read(&model, knob);
                        self.turned(
                            &moved,
                            knob,
                            (value + change).clamp(value / 3.0 - 0.01, value.abs() * 3.0 + 0.1),
                        )
                    });
                let misses = explanation.misses(self, &moved);
                (squares(&misses, &weights) < before).then_some((moved, misses))
            });
            let Some(better) = improved else { break };
            (model, misses) = better;
            if squares(&misses, &weights) > 0.999 * before {
                break;
            }
        }
        model
    }

    /// The model with each number as short as the recording allows.
    pub(super) fn rounded(&self, explanation: &Explanation) -> Model {
        let mut model = explanation.model.clone();
        let misses = explanation.misses(self, &model);
        let (weights, count) = (self.weights(&misses), misses.len() as f64);
        // Noise allows two standard errors. Without it the misfit is the body's, and 1% more is nothing.
        let slack = if self.evidence.is_noisy() { 6.0 / count } else { 0.01 };
        let mut misfit = squares(&misses, &weights);
        for knob in self.knobs(&model) {
            let (value, allowed) = (self.read(&model, &knob), misfit * (1.0 + slack) + 1e-9);
            let shortened = |digits: &_| {
                let short = self.turned(&model, &knob, to_digits(value, *digits));
                let misfit = squares(&explanation.misses(self, &short), &weights);
                (misfit <= allowed).then_some((short, misfit))
            };
            let mut digits = [1, 2, 3, 4, 5, 6, 7, 8, 9].chunks(rayon::current_num_threads());
            if let Some(short) = digits.find_map(|it| it.par_iter().find_map_first(shortened)) {
                (model, misfit) = short;
            }
        }
        model
    }
}

fn squares(misses: &[f64], weights: &[f64]) -> f64 {
    misses.iter().zip(weights).map(|(miss, weight)| miss * weight * (miss * weight)).sum()
}
