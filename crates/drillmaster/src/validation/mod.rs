//! How well behaviors stand in for recorded subjects: the verdict, the summary and the report.

mod anatomy;
mod errors;
mod learning;
mod runs;

use std::fmt;

use drillmaster_behavior::Vocabulary;
use drillmaster_learn::Split;
use drillmaster_learn::validate::{Assessment, Baseline, Measurement, Unseen, measure};
use drillmaster_report::{Page, Rendered, Tone, number};
use drillmaster_world::{Pair, Simulator};
pub(crate) use learning::learning_report;
use serde::Serialize;

use crate::{Behavior, Result, ResultFolder};

/// What the recordings say about some behaviors. Prints as a verdict and a small table.
#[derive(Clone, Debug, Serialize)]
pub struct Validation {
    verdict: String,
    beats_baselines: bool,
    #[serde(flatten)]
    measured: Measurement,
    #[serde(skip)]
    behaviors: Vec<Behavior>,
    #[serde(skip)]
    vocabulary: Vocabulary,
}

/// Measures named behaviors on `pairs`. With a `split`, the first is the one that was learned on
/// it, and the verdict is about that; with none, all is unseen and the verdict is about the best.
pub(crate) fn validate(
    behaviors: &[(String, Behavior)],
    pairs: &[Pair],
    split: Option<&Split>,
    simulator: &dyn Simulator,
) -> Result<Validation> {
    let vocabulary = simulator.vocabulary();
    for (_, behavior) in behaviors {
        behavior.drill_in(pairs, simulator)?;
    }
    let sources: Vec<_> = behaviors.iter().map(|(name, it)| (&**name, it.source())).collect();
    let measured = measure(&sources, pairs, split, simulator)?;
    Ok(Validation {
        verdict: verdict(&measured),
        beats_baselines: judged(&measured).beats_baselines,
        measured,
        behaviors: behaviors.iter().map(|(_, behavior)| behavior.clone()).collect(),
        vocabulary: vocabulary.clone(),
    })
}

/// Adds `report.html`, and its pictures in place of those of any earlier result.
pub(crate) fn add_report(report: &Rendered, folder: &mut ResultFolder) {
    folder.add("report.html", report.html.as_str());
    for (name, svg) in &report.pictures {
        folder.add(format!("pictures/{name}"), svg.as_str());
    }
    for prefix in ["tree-", "distance-", "speed-", "map-", "fitness-", "trade-off.svg"] {
        folder.supersede("pictures", prefix);
    }
}

impl Validation {
    /// Whether the learned behavior, or the best of those scored, is closer to the recorded
    /// distances than every baseline is.
    pub fn beats_baselines(&self) -> bool {
        self.beats_baselines
    }

    /// That in a sentence, with the numbers.
    pub fn verdict(&self) -> &str {
        &self.verdict
    }

    /// The report of `score`.
    pub(crate) fn report(&self) -> Rendered {
        let names: Vec<&str> = self.measured.behaviors.iter().map(|it| &*it.name).collect();
        let mut page = Page::new(format!("Scores of {}", names.join(", "))).subtitle(self.scope());
        self.write_verdict(&mut page);
        page.figures(&self.figures());
        self.write_findings(&mut page);
        page.finish()
    }

    fn write_verdict(&self, page: &mut Page) {
        page.notice(if self.beats_baselines { Tone::Good } else { Tone::Warning }, &self.verdict);
    }

    /// The errors that matter most, each after its name.
    pub(crate) fn figures(&self) -> Vec<(String, String)> {
        let (own, baseline) = (judged(&self.measured), &self.measured.baselines[0]);
        let part = if own.errors.held_out.is_some() { ", held out" } else { "" };
        let errors = own.errors.decisive();
        let mut figures = vec![
            (format!("Distance error{part}"), meters(errors.distance)),
            (format!("Best baseline{part}"), meters(baseline.errors.decisive().distance)),
        ];
        if !errors.speed.is_nan() {
            figures.push((format!("Speed error{part}"), format!("{} m/s", amount(errors.speed))));
        }
        figures
    }

    fn write_findings(&self, page: &mut Page) {
        anatomy::write_behaviors(page, self);
        errors::write(page, &self.measured);
        anatomy::write_thresholds(page, &self.measured);
        runs::write_moments(page, &self.measured);
        runs::write_tracks(page, &self.measured);
    }

    /// How much was recorded, and where.
    fn scope(&self) -> String {
        let episodes = &self.measured.behaviors[0].episodes;
        let seconds: f64 = episodes.iter().map(|it| (it.ticks() - 1) as f64 * it.tick).sum();
        let mut sources: Vec<&str> = episodes.iter().map(|it| &*it.pair.source).collect();
        sources.sort_unstable();
        sources.dedup();
        let sources = match sources.len() {
            0..=3 => sources.join(", "),
            count => counted(count, "recording"),
        };
        format!(
            "{} in {sources}: {} s in all",
            counted(episodes.len(), "pair"),
            number(seconds.round())
        )
    }
}

impl fmt::Display for Validation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = ["", "distance (m)", "position (m)", "speed (m/s)"].map(str::to_owned);
        let mut rows = vec![header];
        for (name, measures) in errors::contenders(&self.measured) {
            let errors = measures.decisive();
            rows.push([
                name,
                amount(errors.distance),
                amount(errors.position),
                amount(errors.speed),
            ]);
        }
        let width = rows.iter().map(|row| row[0].chars().count()).max().unwrap_or(0);
        write!(out, "{}", self.verdict)?;
        rows.iter().try_for_each(|[name, distance, position, speed]| {
            write!(out, "\n  {name:width$}  {distance:>12}  {position:>12}  {speed:>11}")
        })
    }
}

/// The behavior that the verdict is about.
fn judged(measured: &Measurement) -> &Assessment {
    let error = |it: &&Assessment| it.errors.decisive().distance.abs();
    let best = measured.behaviors.iter().min_by(|a, b| error(a).total_cmp(&error(b)));
    best.filter(|_| measured.unseen == Unseen::All).unwrap_or(&measured.behaviors[0])
}

fn verdict(measured: &Measurement) -> String {
    let (own, baseline) = (judged(measured), &measured.baselines[0]);
    let is_among_several = measured.unseen == Unseen::All && measured.behaviors.len() > 1;
    let name = if measured.unseen == Unseen::All { &own.name } else { "The learned tree" };
    let data = match measured.unseen {
        Unseen::All => "",
        _ if own.errors.held_out.is_some() => " on held-out data",
        _ => " on the data that it was learned from",
    };
    let opening = match (own.beats_baselines, is_among_several) {
        (true, true) => format!("{name} is the closest, and beats the simple baselines:"),
        (true, false) => format!("{name} beats the simple baselines{data}:"),
        (false, true) => format!("No behavior beats the simple baselines. The closest is {name}:"),
        (false, false) => format!("{name} does not beat the simple baselines{data}:"),
    };
    format!(
        "{opening} its distance to the target is off by {}, against {} for {}.",
        meters(own.errors.decisive().distance),
        meters(baseline.errors.decisive().distance),
        baseline_name(baseline),
    )
}

fn baseline_name(baseline: &Baseline) -> String {
    match baseline.gap {
        Some(gap) => format!("{} of {}", baseline.name, meters(gap)),
        None => baseline.name.to_owned(),
    }
}

/// An error, less the digits that only rounding gives.
fn amount(value: f64) -> String {
    number(if value.abs() < 5e-5 { 0.0 } else { value })
}

fn meters(value: f64) -> String {
    format!("{} m", amount(value))
}

fn percent(share: f64) -> String {
    match 100.0 * share {
        percent if percent > 0.0 && percent < 0.1 => "<0.1%".to_owned(),
        percent if percent > 99.9 && percent < 100.0 => ">99.9%".to_owned(),
        percent => format!("{}%", (percent * 10.0).round() / 10.0),
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(count as f64), if count == 1 { "" } else { "s" })
}

/// The pairs' names, without the recording's if there is only one.
fn pair_names(measured: &Measurement) -> Vec<String> {
    let pairs = || measured.behaviors[0].episodes.iter().map(|episode| &episode.pair);
    match pairs().zip(pairs().skip(1)).all(|(a, b)| a.source == b.source) {
        true => pairs().map(|it| format!("{}:{}", it.subject().name, it.target().name)).collect(),
        false => measured.pairs.clone(),
    }
}

/// Starts a behavior's part of a section, if there are several.
fn introduce(page: &mut Page, behavior: &Assessment, measured: &Measurement) {
    if measured.behaviors.len() > 1 {
        page.subheading(&behavior.name);
    }
}
