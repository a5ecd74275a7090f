//! The sections on what each behavior says, and on which of its parts the recordings test.

use drillmaster_behavior::ast::{File, Tree};
use drillmaster_learn::validate::{Assessment, Branch, Measurement, Threshold};
use drillmaster_report::{
    Note, Page, Picture, Tone, body_in_words, draw_tree_with, number, tree_in_words,
};

use super::{Validation, counted, introduce, percent};

/// Past these, a list is no longer read.
const MOST_SENTENCES: usize = 120;
const MOST_QUOTED_LETTERS: usize = 90;

pub(super) fn write_behaviors(page: &mut Page, validation: &Validation) {
    let Validation { measured, behaviors, vocabulary, .. } = validation;
    let sources = || behaviors.iter().map(|it| it.source()).zip(&measured.behaviors);
    page.heading(if behaviors.len() > 1 { "The behaviors" } else { "The behavior" });
    page.paragraph(match measured.behaviors[0].errors.stretches {
        Some(_) => "Under each action is its share of the decisions, with the subject held to its recorded track.",
        None => "Under each action is its share of the decisions in whole runs.",
    });
    page.pictures(sources().map(|(source, behavior)| {
        let stem = behavior.name.trim_end_matches(".drill");
        (format!("tree-{stem}"), draw(source.file(), behavior, validation))
    }));
    if !measured.has_heading {
        page.paragraph(
            "The recordings do not hold every subject's heading, so turning on the spot and waiting cannot be told apart: either would fit wherever the subject stands still.",
        );
    }
    for (source, behavior) in sources() {
        introduce(page, behavior, measured);
        if let Some(entry) = source.file().trees().next() {
            let sentences = tree_in_words(entry, vocabulary, source.file());
            page.sentences(&sentences[..sentences.len().min(MOST_SENTENCES)]);
            if sentences.len() > MOST_SENTENCES {
                page.paragraph("The rest is too long to spell out; see the source.");
            }
        }
        let uses_speed = behavior.branches.iter().any(|it| it.text.starts_with("move_to_target"));
        page.paragraph(body_in_words(&behavior.body, uses_speed));
        let unexercised = behavior.branches.iter().filter(|branch| branch.is_unexercised);
        for branch in unexercised.take(MOST_SENTENCES / 10) {
            page.notice(Tone::Warning, never_called_for(branch));
        }
        page.folded(format!("Source of {}", behavior.name), |page| _ = page.code(source.text()));
    }
}

/// All trees of the file, with notes on their use.
fn draw(file: &File, behavior: &Assessment, validation: &Validation) -> Picture {
    let draw = |(index, tree): (usize, &Tree)| {
        let own = behavior.branches.iter().filter(|branch| branch.tree_index == index);
        let note = |branch: &Branch| match (branch.is_unexercised, branch.decisions) {
            (true, _) => Some((branch.node, Note::new("never called for").dimmed())),
            (false, 0) => None,
            (false, _) => Some((branch.node, Note::new(percent(branch.share)))),
        };
        let title = if index == 0 { behavior.name.clone() } else { tree.heading() };
        let notes: Vec<_> = own.filter_map(note).collect();
        draw_tree_with(title, &tree.root, &validation.vocabulary, file, &notes)
    };
    Picture::stack(&file.trees().enumerate().map(draw).collect::<Vec<_>>())
}

fn never_called_for(branch: &Branch) -> String {
    let mut text: String = branch.text.chars().take(MOST_QUOTED_LETTERS).collect();
    if text.len() < branch.text.len() {
        text.push('…');
    }
    let replayed = match branch.replayed_decisions {
        0 => String::new(),
        count => format!(" Left to itself, the behavior took it {}.", counted(count, "time")),
    };
    format!(
        "The recordings never call for “{text}” on line {}, so they say nothing about what it does.{replayed}",
        branch.line
    )
}

pub(super) fn write_thresholds(page: &mut Page, measured: &Measurement) {
    if measured.behaviors.iter().all(|behavior| behavior.thresholds.is_empty()) {
        return;
    }
    page.heading("Thresholds").paragraph(
        "Each number in a condition was changed in turn, with the others as written. Within its plausible range, the behavior foresees the next few seconds of the recordings about equally well, so the data cannot tell those values apart.",
    );
    for behavior in measured.behaviors.iter().filter(|it| !it.thresholds.is_empty()) {
        introduce(page, behavior, measured);
        let (personal, shared): (Vec<_>, Vec<_>) =
            behavior.thresholds.iter().partition(|it| it.individual.is_some());
        let table = |page: &mut Page, thresholds: &[&Threshold]| {
            let headers = ["Condition", "Line", "Value", "Plausible range", ""];
            page.table(headers, thresholds.iter().map(|threshold| row(threshold)));
        };
        if !shared.is_empty() {
            table(page, &shared);
        }
        if !personal.is_empty() {
            page.folded("The individuals' own values", |page| table(page, &personal));
        }
        if behavior.examined < 1.0 {
            page.paragraph(format!(
                "To bound the work, only the first {} of the runs and thresholds was examined; the rest may narrow these ranges.",
                percent(behavior.examined)
            ));
        }
    }
}

fn row(threshold: &Threshold) -> [String; 5] {
    let Threshold { condition, low, high, value, unit, .. } = threshold;
    let with_unit = |text: String| format!("{text} {unit}").trim_end().to_owned();
    let (range, remark) = match (*low, *high) {
        (Some(low), Some(high)) => {
            let (low, high) = distinct(low, high);
            (with_unit(if low == high { low } else { format!("{low} to {high}") }), "")
        }
        (Some(low), None) => (with_unit(number(low)) + " or more", "The data sets no upper bound."),
        (None, Some(high)) => {
            (with_unit(number(high)) + " or less", "The data sets no lower bound.")
        }
        (None, None) => ("any".to_owned(), "The data does not bound it at all."),
    };
    let remark = match threshold.is_plausible {
        true => remark.to_owned(),
        false => format!("The written value fits worse. {remark}"),
    };
    let condition = match (&threshold.parameter, &threshold.individual) {
        (Some(parameter), Some(name)) => format!("{parameter} of {name} in {condition}"),
        (Some(parameter), None) => format!("{parameter} in {condition}"),
        _ => condition.clone(),
    };
    let range = range.replace(' ', "\u{a0}");
    [condition, threshold.line.to_string(), with_unit(value.to_string()), range, remark]
}

/// Both ends, with enough decimals to show the width between them.
fn distinct(low: f64, high: f64) -> (String, String) {
    let shows_width = |&decimals: &i32| (high - low) * 10_f64.powi(decimals) >= 5.0;
    let decimals = (0..4).find(shows_width).unwrap_or(4) as usize;
    let written = |value: f64| {
        let text = format!("{value:.decimals$}");
        text.parse::<f64>().map_or(text, |rounded| (rounded + 0.0).to_string())
    };
    (written(low), written(high))
}
