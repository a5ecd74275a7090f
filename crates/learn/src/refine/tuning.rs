//! Guided search for the numbers of one candidate.

use crate::error::Result;
use crate::judge::Clerk;
use crate::numeric::{minimize, to_digits};
use crate::{Candidate, Knob, Scored, Study};

/// The share by which rounding one number may raise the training error.
const ROUNDING_SLACK: f64 = 0.002;

/// The knobs of a candidate's tree and of its body.
pub(crate) fn knobs(candidate: &Candidate, study: &Study<'_>) -> Vec<Knob> {
    let move_to_target = study.simulator().vocabulary().find_action("move_to_target");
    let uses_speed = study
        .drill(candidate)
        .zip(move_to_target)
        .is_some_and(|(drill, id)| drill.behavior().actions().contains(&id));
    [
        Knob::of_tree(candidate, study.leaves()),
        Knob::of_body(candidate, study.open_settings(), uses_speed),
    ]
    .concat()
}

/// `start` with `knobs` tuned and then rounded, within the clerk's allowance.
pub(crate) fn tune(start: Scored, knobs: &[Knob], clerk: &mut Clerk<'_>) -> Result<Scored> {
    let leaves = clerk.study().leaves();
    let for_rounding = (2 * knobs.len()).min(clerk.allowance / 4);
    clerk.allowance -= for_rounding;
    let mut best = start;
    let thresholds: Vec<&Knob> =
        knobs.iter().filter(|knob| knob.is_threshold(&best.candidate, leaves)).collect();
    let for_the_rest = if thresholds.len() < knobs.len() { clerk.allowance / 2 } else { 0 };
    clerk.allowance -= for_the_rest;
    // Error is flat along a threshold until a decision flips, so a scan finds what slopes cannot.
    for level in 0..4 {
        for knob in &thresholds {
            best = scanned(best, knob, level, clerk)?;
        }
    }
    clerk.allowance += for_the_rest;
    if thresholds.len() < knobs.len() {
        best = descended(best, knobs, clerk)?;
    }
    clerk.allowance += for_rounding;
    rounded(best, knobs, clerk)
}

/// Tries values on either side: across the range at level 0, and a fifth as far at each after it.
fn scanned(mut best: Scored, knob: &Knob, level: i32, clerk: &mut Clerk<'_>) -> Result<Scored> {
    let leaves = clerk.study().leaves();
    let (center, low, high) = knob.read(&best.candidate, leaves);
    let reach = (high - low) / libm::pow(5.0, f64::from(level));
    let values = [0.07, -0.07, 0.15, -0.15, 0.3, -0.3].map(|it| to_digits(center + it * reach, 4));
    for (index, value) in values.iter().enumerate() {
        let turned = |&value: &f64| {
            let mut candidate = best.candidate.clone();
            knob.turn(&mut candidate, leaves, value);
            candidate
        };
        let scored = clerk.score_before(turned(value), values[index + 1..].iter().map(turned))?;
        best = better(best, scored);
    }
    Ok(best)
}

fn descended(start: Scored, knobs: &[Knob], clerk: &mut Clerk<'_>) -> Result<Scored> {
    let leaves = clerk.study().leaves();
    let readings: Vec<(f64, f64, f64)> =
        knobs.iter().map(|knob| knob.read(&start.candidate, leaves)).collect();
    let values: Vec<f64> = readings.iter().map(|reading| reading.0).collect();
    let step = |&(value, low, high): &(f64, f64, f64)| {
        let size = (0.25 * value.abs()).max(0.02 * (high - low));
        if value + size > high { -size } else { size }
    };
    let (mut best, mut failure) = (start.clone(), None);
    // The candidate nearest to a point, and the share of the ranges by which the point is outside.
    let at = |point: &[f64]| {
        let mut candidate = start.candidate.clone();
        let mut outside = 0.0;
        for ((knob, &value), &(_, low, high)) in knobs.iter().zip(point).zip(&readings) {
            knob.turn(&mut candidate, leaves, value.clamp(low, high));
            outside += (value - value.clamp(low, high)).abs() / (high - low);
        }
        (candidate, outside)
    };
    minimize(&values, &readings.iter().map(step).collect::<Vec<_>>(), |point, next| {
        let (candidate, outside) = at(point);
        let scored = clerk.score_before(candidate, next.iter().map(|point| at(point).0));
        let scored = scored.map_err(|error| failure = Some(error)).ok()??;
        // A slope back toward the range keeps the search from stalling outside it.
        let cost = scored.score.training_error() * (1.0 + 0.1 * outside);
        best = better(best.clone(), Some(scored));
        Some(cost)
    });
    failure.map_or(Ok(best), Err)
}

/// `start` with each number as short as its training error allows.
pub(crate) fn rounded(mut best: Scored, knobs: &[Knob], clerk: &mut Clerk<'_>) -> Result<Scored> {
    let leaves = clerk.study().leaves();
    for knob in knobs {
        let value = knob.read(&best.candidate, leaves).0;
        let shorts = (2..=5).map(|digits| to_digits(value, digits)).take_while(|&it| it != value);
        let turned = |short: f64| {
            let mut candidate = best.candidate.clone();
            knob.turn(&mut candidate, leaves, short);
            candidate
        };
        let mut candidates = Vec::from_iter(shorts.map(turned)).into_iter();
        while let Some(candidate) = candidates.next() {
            let scored = clerk.score_before(candidate, candidates.as_slice().iter().cloned())?;
            let allowed = best.score.training_error() * (1.0 + ROUNDING_SLACK);
            if let Some(scored) = scored.filter(|scored| scored.score.training_error() <= allowed) {
                best = scored;
                break;
            }
        }
    }
    Ok(best)
}

fn better(best: Scored, other: Option<Scored>) -> Scored {
    other.filter(|other| other.score.training_error() < best.score.training_error()).unwrap_or(best)
}
