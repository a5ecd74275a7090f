//! The models that growth starts from.
//!
//! A sluggish body that flickers between stop and go retraces much the same track as a brisk one
//! with steady actions, and no single change leads from one to the other. So growth starts from
//! several guesses, and the shortest description wins.

use drillmaster_world::{Body, Setting};
use rand::Rng;
use rayon::prelude::*;

use super::evidence::Segment;
use super::growth::on_beat;
use super::labeling::Explanation;
use super::{Context, Model};
use crate::numeric::least;

/// Nats per tick of misses below which a model needs no rival.
const EXACT: f64 = 0.02;

impl Context<'_> {
    /// The best model that grows from any start.
    pub(super) fn best_model(
        &self,
        body: Body,
        segments: &[Segment],
        random: &mut impl Rng,
    ) -> Explanation {
        let standing = Explanation::new(self, self.standing(body, random), segments);
        let [plain, flexible] = [false, true]
            .map(|is_flexible| self.further_actions(&standing, is_flexible, random).concat());
        let moving = |models| Some(self.polished(self.likeliest(models, segments)?, segments, 2));
        let plain = self.at_likeliest_speed(moving(plain).unwrap_or(standing), segments);
        let start = self.best_guess(self.on_each_beat(&plain), segments);
        let mut best = self.grown(start.model.clone(), segments, random);
        let is_exact = |explanation: &Explanation| {
            let labels = || explanation.labels.iter().flatten();
            labels().map(|label| label.surprise).sum::<f64>()
                < EXACT * labels().map(|label| label.ticks.len()).sum::<usize>() as f64
        };
        if !is_exact(&best) {
            let flexible = moving(flexible).map(|it| self.best_guess(vec![it.model], segments));
            let rival = flexible.filter(|flexible| self.cost(flexible) < self.cost(&start));
            let limited = Model { body: plain.model.body.with(&self.seen_limits()), ..plain.model };
            let rival = self.grown(rival.map_or(limited, |rival| rival.model), segments, random);
            best =
                least([best, rival], |explanation| self.cost(explanation)).expect("there are two");
        }
        best
    }

    /// `plain` with the speed of its one moving action scanned. Under noise a random guess at it is
    /// seldom near, and fitting stays wherever the first labels put it.
    fn at_likeliest_speed(&self, plain: Explanation, segments: &[Segment]) -> Explanation {
        let moving =
            plain.model.actions.iter().position(|action| self.chooses_speed(action.template));
        let Some(moving) = moving.filter(|_| self.evidence.is_noisy()) else { return plain };
        let scan = |share: f64| {
            let mut model = Model { habits: Default::default(), ..plain.model.clone() };
            model.actions[moving].values[0] = share * self.brisk_speed();
            self.polished(Explanation::new(self, model, segments), segments, 4)
        };
        let scanned: Vec<Explanation> = [0.8, 1.0, 1.25].into_par_iter().map(scan).collect();
        least(scanned.into_iter().chain([plain]), |explanation| self.cost(explanation))
            .expect("there are four")
    }

    /// The open limits as the recording shows them, unless noise would pass for them.
    fn seen_limits(&self) -> Vec<(Setting, f64)> {
        let mut limits = self.evidence.extremes();
        limits.retain(|(setting, _)| self.free.contains(setting) && !self.evidence.is_noisy());
        limits
    }

    /// A model that decides at every tick and has only the actions that need no fitting.
    fn standing(&self, body: Body, random: &mut impl Rng) -> Model {
        let is_plain = |&template: &usize| {
            self.leaves.template(template).slots().is_empty() && !self.uses_body_speed(template)
        };
        let mut first: Vec<usize> = self.templates.iter().copied().filter(is_plain).collect();
        first.sort_by_key(|&template| self.leaves.template(template).called() != Some("wait"));
        // Only a heading tells the kinds of standing apart.
        first.truncate(if self.evidence.has_heading() { 2 } else { 1 });
        first.extend(first.is_empty().then_some(self.templates[0]));
        Model {
            body: Body { ticks_per_decision: 1, ..body },
            actions: first.into_iter().map(|template| self.leaves.draw(template, random)).collect(),
            phases: vec![0; self.evidence.episodes.len()],
            homes: false,
            habits: Default::default(),
        }
    }

    /// The model at each cadence worth trying. Noise blurs a beat of a few ticks beyond
    /// recognition, so under noise those are tried without any sign of them.
    fn on_each_beat(&self, explanation: &Explanation) -> Vec<Model> {
        let mut cadences = match self.cadence {
            Some(known) => vec![known],
            None if self.evidence.is_noisy() => vec![1, 2, 3, 4],
            None => vec![1],
        };
        cadences.extend(
            self.other_cadences(explanation)
                .iter()
                .map(|model| model.body.ticks_per_decision as usize),
        );
        cadences.sort_unstable();
        cadences.dedup();
        cadences.into_iter().map(|cadence| on_beat(explanation, cadence).1).collect()
    }

    /// The best of these models, each with several guesses at how fast its speed can change.
    fn best_guess(&self, models: Vec<Model>, segments: &[Segment]) -> Explanation {
        let second = models[0].body.tick.max(0.5);
        let ramp = |seconds: f64| self.brisk_speed() / (seconds * second);
        let seen = self.seen_limits();
        let guesses: [&[(Setting, f64)]; 5] = [
            &[],
            &seen,
            &[(Setting::Acceleration, ramp(1.5)), (Setting::Braking, ramp(1.2))],
            &[(Setting::Acceleration, ramp(3.0)), (Setting::Braking, ramp(1.5))],
            &[(Setting::Lag, 0.7 * second)],
        ];
        let mut guessed = Vec::new();
        for (model, guess) in models.iter().flat_map(|model| guesses.map(|guess| (model, guess))) {
            if guess.iter().all(|(setting, _)| self.free.contains(setting)) {
                let mut body = model.body.with(guess);
                body.step = self.small_step(&body).filter(|_| body.lag > 0.0).unwrap_or(body.step);
                let is_new = guessed.iter().all(|other: &Model| other.body != body);
                guessed.extend(is_new.then(|| Model { body, ..model.clone() }));
            }
        }
        let polish =
            |model: Model| self.polished(Explanation::new(self, model, segments), segments, 4);
        let polished: Vec<Explanation> =
            guessed.into_par_iter().with_max_len(1).map(polish).collect();
        least(polished, |explanation| self.cost(explanation))
            .expect("the first guess needs nothing free")
    }
}
