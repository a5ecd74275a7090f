//! Finding the actions that best explain a track, by beam search through the body.

use std::ops::Range;

use rayon::prelude::*;

use super::evidence::{Evidence, Segment};
use super::habits::{Choice, Habits};
use super::tracker::{Estimate, Step, Tracker};
use super::{Context, Model};

/// Nats by which an explanation may trail the best one and still be carried on.
const HOPELESS: f64 = 12.0;

/// The action supposed for the ticks of one decision.
#[derive(Clone, Debug)]
pub(super) struct Label {
    pub(super) episode: usize,
    pub(super) ticks: Range<usize>,
    /// An index among the model's actions.
    pub(super) action: usize,
    /// Where the subject was taken to be when it decided.
    pub(super) before: Estimate,
    pub(super) surprise: f64,
}

/// A model with the labels that suit it best.
#[derive(Clone, Debug)]
pub(super) struct Explanation {
    pub(super) model: Model,
    /// One list per segment.
    pub(super) labels: Vec<Vec<Label>>,
    /// Nats to describe the recording by these labels: the misses, and the labels themselves.
    pub(super) length: f64,
}

#[derive(Clone, Copy)]
struct Hypothesis {
    total: f64,
    surprise: f64,
    action: usize,
    after: Estimate,
    /// Its place in the previous decision's beam.
    parent: usize,
}

impl Explanation {
    pub(super) fn new(context: &Context<'_>, mut model: Model, segments: &[Segment]) -> Self {
        let tracker = Tracker::new(context, &model);
        let labels: Vec<Vec<Label>> =
            segments.par_iter().map(|segment| label(tracker.clone(), &model, segment)).collect();
        let Evidence { situations, episodes, .. } = &context.evidence;
        let choice = |pair: &[Label]| {
            let Label { episode, ticks, action, before, .. } = &pair[1];
            (
                situations.at(&episodes[*episode], ticks.start, before.state.position),
                pair[0].action,
                *action,
            )
        };
        let choices: Vec<Choice> =
            labels.iter().flat_map(|labels| labels.windows(2)).map(choice).collect();
        let (habits, length) = Habits::of(&choices, model.actions.len(), situations);
        model.habits = habits.into();
        let misses: f64 = labels.iter().flatten().map(|label| label.surprise).sum();
        Self { model, labels, length: misses + length }
    }

    /// Leads `model`'s body through these labels.
    pub(super) fn retrace(
        &self,
        context: &Context<'_>,
        model: &Model,
        mut visit: impl FnMut(&Label, Step),
    ) {
        let tracker = Tracker::new(context, model);
        self.labels.iter().for_each(|labels| retrace(tracker.clone(), labels, &mut visit));
    }

    /// The three parts of each miss of `model`'s body, when it is led through these labels.
    pub(super) fn misses(&self, context: &Context<'_>, model: &Model) -> Vec<f64> {
        let tracker = Tracker::new(context, model);
        let of_segment = |labels: &Vec<Label>| {
            let mut misses = Vec::with_capacity(labels.iter().map(|it| it.ticks.len()).sum());
            retrace(tracker.clone(), labels, |_, step| {
                misses.extend(step.miss.map(|miss| [miss.along, miss.across, miss.heading]));
            });
            misses.into_flattened()
        };
        self.labels.par_iter().map(of_segment).collect::<Vec<_>>().concat()
    }
}

fn retrace(mut tracker: Tracker<'_>, labels: &[Label], mut visit: impl FnMut(&Label, Step)) {
    let mut estimate = labels[0].before;
    for label @ Label { action, episode, ticks, .. } in labels {
        estimate =
            tracker.take(*action, *episode, ticks.clone(), estimate, |step| visit(label, step));
    }
}

/// The labels whose action differs from the one before.
pub(super) fn switches(labels: &[Vec<Label>]) -> impl Iterator<Item = &Label> {
    let pairs = labels.iter().flat_map(|labels| labels.windows(2));
    pairs.filter(|pair| pair[0].action != pair[1].action).map(|pair| &pair[1])
}

fn label(mut tracker: Tracker<'_>, model: &Model, segment: &Segment) -> Vec<Label> {
    let decisions = decisions(model, segment);
    let (stride, tick) = (tracker.evidence.stride, model.body.tick);
    let Evidence { situations, episodes, .. } = tracker.evidence;
    let width = if tracker.evidence.is_noisy() { 8 } else { 3 };
    let is_alike = |a: &Hypothesis, b: &Hypothesis| {
        a.action == b.action
            && (a.after.state.position - b.after.state.position).length_squared()
                < 0.09 * stride * stride
            && (a.after.state.speed - b.after.state.speed).abs() * tick < 0.1 * stride
    };
    // All beams end to end, the start first. `beam` is the range of the latest.
    let start = Hypothesis {
        total: 0.0,
        surprise: 0.0,
        action: usize::MAX,
        after: tracker.start(segment),
        parent: 0,
    };
    let (mut kept, mut beam, mut grown) = (vec![start], 0..1, Vec::new());
    for ticks in &decisions {
        let mut least = f64::INFINITY;
        for parent in beam {
            let from = &kept[parent];
            let situation =
                situations.at(&episodes[segment.episode], ticks.start, from.after.state.position);
            for action in 0..model.actions.len() {
                let price =
                    model.habits.price((situation, from.action, action), model.actions.len());
                // No surprise is negative, so this could never be kept.
                if from.total + price > least + HOPELESS {
                    continue;
                }
                let (after, surprise) =
                    tracker.suppose(action, segment.episode, ticks.clone(), from.after);
                let total = from.total + surprise + price;
                least = least.min(total);
                grown.push(Hypothesis { total, surprise, action, after, parent });
            }
        }
        grown.sort_by(|a, b| a.total.total_cmp(&b.total));
        let (first, limit) = (kept.len(), grown[0].total + HOPELESS);
        kept.push(grown[0]);
        for hypothesis in grown.drain(..).skip(1).take_while(|hypothesis| hypothesis.total <= limit)
        {
            if kept.len() - first < width
                && !kept[first..].iter().any(|other| is_alike(other, &hypothesis))
            {
                kept.push(hypothesis);
            }
        }
        beam = first..kept.len();
    }
    let mut place = beam.start;
    let trace_back = |ticks: Range<usize>| {
        let Hypothesis { action, surprise, parent, .. } = kept[place];
        place = parent;
        Label { episode: segment.episode, ticks, action, before: kept[parent].after, surprise }
    };
    let mut labels: Vec<Label> = decisions.into_iter().rev().map(trace_back).collect();
    labels.reverse();
    labels
}

/// The ticks of each decision. The first and last may be cut short.
fn decisions(model: &Model, segment: &Segment) -> Vec<Range<usize>> {
    let (cadence, phase) = (model.body.ticks_per_decision as usize, model.phases[segment.episode]);
    let Range { start, end } = segment.ticks;
    let beats = (start + 1..end).filter(|tick| tick % cadence == phase);
    let bounds: Vec<usize> = [start].into_iter().chain(beats).chain([end]).collect();
    bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
}
