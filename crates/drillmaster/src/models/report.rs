//! The `report.html` of learned models.

use std::collections::BTreeMap;

use drillmaster_behavior::ast::Decision;
use drillmaster_learn::models::{Answers, FOLDS};
use drillmaster_report::{
    Chart, Page, Playback, Tone, draw_behavior, draw_decision, draw_responses,
};

use super::course::Taught;
use super::tables::titled;
use super::{Accuracy, ModelResult, ModelSummary, Shown};
use crate::vocabulary;

/// Roles whose models are shown unfolded.
const OPEN_ROLES: usize = 2;
const MOST_DOTS: usize = 500;

pub(super) fn page(result: &ModelResult) -> Page {
    let summary = &result.summary;
    let mut page = Page::new("Learned models").subtitle(format!("seed {}", summary.seed));
    if let Some(best) = &result.best {
        add_accuracy(&mut page, result);
        let (file, vocabulary) = (best.source().file(), vocabulary());
        page.heading("The behavior").link("best.drill", "best.drill");
        if let Some(tree) = file.trees().next() {
            page.picture("behavior", draw_behavior(tree, &vocabulary, file));
        }
    }
    for versions in result.taught.chunk_by(|a, b| a.model.name == b.model.name) {
        page.heading(format!("Model {}", versions[0].model.name)).code(versions[0].model.heading());
        for (index, taught) in versions.iter().enumerate() {
            match index < OPEN_ROLES {
                true => add_model(page.subheading(format!("Role {}", taught.role)), taught),
                false => {
                    _ = page.folded(format!("Role {}", taught.role), |it| add_model(it, taught))
                }
            }
        }
    }
    match &result.shown {
        Some(Shown::Trial(run)) => run.add_review(&mut page),
        Some(Shown::Replay(recording)) => {
            page.heading("In the place of the subjects").playback(&Playback::new(recording));
        }
        None => {}
    }
    page.heading("Tables");
    result.tables.iter().for_each(|(name, _)| _ = page.link(name, name));
    page
}

fn add_accuracy(page: &mut Page, result: &ModelResult) {
    let models = &result.summary.models;
    let is_no_better = |model: &&ModelSummary| match model.held_out {
        Some(Accuracy::Answers { accuracy, baseline }) => accuracy < baseline,
        Some(Accuracy::Numbers { error, baseline, .. }) => error > baseline + 1e-6,
        None => false,
    };
    // The likeliest side of a fair coin is wrong half the time, however well it was learned.
    let judged = models.iter().zip(&result.taught).filter(|it| !it.1.draws).map(|it| it.0);
    let poor = judged.filter(is_no_better).map(|it| format!("{} of {}", it.name, it.role));
    let poor = Vec::from_iter(poor).join(", ");
    if !poor.is_empty() {
        let advice = "More rows or other inputs may help";
        page.notice(
            Tone::Warning,
            format!("Worse on held-out rows than the baseline: {poor}. {advice}."),
        );
    }
    if let Some(trial) = &result.summary.trial {
        let duration = drillmaster_report::clock(trial.result.duration);
        page.figures(&[
            ("Tried in", &trial.scenario),
            ("Outcome", &trial.result.outcome),
            ("Duration", &duration),
        ]);
    }
    page.heading("Held-out accuracy");
    page.table(ModelSummary::HEADINGS, models.iter().map(ModelSummary::cells));
    if result.taught.iter().any(|taught| taught.has_held_out_recordings) {
        page.paragraph("A model that has rows in a held-out recording was tested on those, and did not learn from them.");
    }
    if result.taught.iter().any(|taught| !taught.has_held_out_recordings) {
        page.paragraph(format!(
            "Where no recording is held out, the rows were dealt into {FOLDS} folds by stretches of time, and each fold was \
             answered by a model learned from the others. The model that is kept has learned from all rows."
        ));
    }
    page.paragraph("The baseline always gives the commonest or the mean label. Errors are root mean squares. A model that draws by chance is scored by its likeliest answer.");
}

fn add_model(page: &mut Page, taught: &Taught) {
    let Taught { model, role, fitted, examples, .. } = taught;
    let (title, stem) =
        (format!("{} of {role}", model.name), format!("model-{}-{role}", model.name));
    let mut pictures = Vec::new();
    match &fitted.decision {
        Decision::Neural(neural) => pictures = draw_responses(&title, neural, &fitted.usual),
        tree => _ = page.picture(&stem, draw_decision(&title, tree, &fitted.support)),
    }
    let mut mistakes = BTreeMap::new();
    match &examples.answers {
        Answers::Number(_) if taught.tested().next().is_some() => {
            let axis = |name| titled(name, &model.ty);
            let dots = taught.tested().step_by(taught.rows.len().div_ceil(MOST_DOTS));
            let chart = Chart::new(
                format!("{title}, on held-out rows"),
                axis("Recorded"),
                axis("Answered"),
            );
            pictures.push(chart.dots("", dots).draw());
        }
        Answers::Number(_) => {}
        Answers::Among(_) => {
            for (label, answer) in taught.tested().filter(|(label, answer)| label != answer) {
                *mistakes.entry([label as usize, answer as usize]).or_insert(0_usize) += 1;
            }
        }
    }
    if !pictures.is_empty() {
        page.pictures((1..).map(|number| format!("{stem}-{number}")).zip(pictures));
    }
    if let Answers::Among(answers) = &examples.answers
        && !mistakes.is_empty()
    {
        let row = |([label, answer], count): ([usize; 2], usize)| {
            [answers[label].to_string(), answers[answer].to_string(), count.to_string()]
        };
        page.table(["Recorded", "But answered", "Held-out rows"], mistakes.into_iter().map(row));
    }
}
