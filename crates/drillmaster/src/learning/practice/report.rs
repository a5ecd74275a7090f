//! The report of practice.

use drillmaster_report::{Chart, Page, Picture, Tone, draw_behavior, number, tree_in_words};

use super::{Criterion, PracticeResult, Tested};
use crate::scenario::add_review;
use crate::vocabulary;

const UNLIKENESS: &str = "Distance from the recordings (m)";

pub(super) fn page(result: &PracticeResult) -> Page {
    let PracticeResult { summary, criteria, .. } = result;
    let mut page = Page::new("A practiced behavior").subtitle(&summary.scenario);
    if summary.stopped {
        page.notice(Tone::Warning, "The search was stopped early. This is its best by then.");
    }
    let is_no_better =
        |((criterion, best), start): ((&Criterion, &super::Estimate), &super::Estimate)| {
            criterion.signed(best.mean) >= criterion.signed(start.mean)
        };
    if criteria
        .iter()
        .zip(&summary.best.objectives)
        .zip(&summary.start.objectives)
        .all(is_no_better)
    {
        page.notice(Tone::Warning, "It does no better than the behavior that it started from.");
    }
    let mut figures: Vec<_> =
        summary.best.objectives.iter().map(|it| (it.name.clone(), number(it.mean))).collect();
    figures.push(("Nodes".to_owned(), number(summary.nodes as f64)));
    figures.push(("Trees tried".to_owned(), number(summary.evaluations as f64)));
    page.figures(&figures);
    write_results(&mut page, result);
    write_behavior(&mut page, result);

    page.heading("The search").paragraph(format!(
        "{} generations of {} trees took {} runs of the scenario. Each generation had {} seeds of its own, so these curves can rise by chance. They are of the trees that became parents.",
        summary.generations,
        summary.settings.breeding.population,
        number(summary.runs as f64),
        summary.settings.seeds,
    ));
    let charts = criteria.iter().enumerate();
    page.pictures(
        charts.map(|(index, it)| (format!("fitness-{}", index + 1), progress(result, index, it))),
    );
    page.paragraph("The rest of this page is one run of the result, with seed 1.");
    add_review(&mut page, &result.tracks, &result.scenario.0);
    page
}

fn write_results(page: &mut Page, result: &PracticeResult) {
    let PracticeResult { summary, criteria, .. } = result;
    page.heading("On unseen seeds").paragraph(format!(
        "Means and standard errors over the seeds 1 to {}, which had no part in the search or in choosing its result.",
        summary.test_seeds
    ));
    let has_recordings = summary.best.unlikeness.is_some();
    let columns = ["Behavior".to_owned(), "Nodes".to_owned()].into_iter();
    let columns = columns.chain(criteria.iter().map(label));
    let row = |it: &Tested| {
        let mut cells = vec![it.name.clone(), it.nodes.map_or(String::new(), |it| it.to_string())];
        cells
            .extend(it.objectives.iter().map(ToString::to_string).chain(it.unlikeness.map(number)));
        cells
    };
    let columns = columns.chain(has_recordings.then(|| UNLIKENESS.to_owned()));
    page.table_with_emphasis(columns, summary.all().map(row), Some(0));
    if has_recordings {
        page.paragraph("The distance is the mean position error over short stretches, each from the recorded state with everyone else replayed, plus up to 5 m for wrong stances.");
    }
    page.picture("trade-off", trade_off(result));
}

fn label(criterion: &Criterion) -> String {
    let better = if criterion.is_maximized { "more" } else { "less" };
    format!("{} ({better} is better)", criterion.name)
}

/// The first objective against likeness, or else against the second objective, or else size.
fn trade_off(PracticeResult { summary, criteria, .. }: &PracticeResult) -> Picture {
    let (title, across) = match (summary.best.unlikeness, criteria.get(1)) {
        (Some(_), _) => ("Likeness against performance", UNLIKENESS.to_owned()),
        (None, Some(second)) => ("One objective against another", label(second)),
        (None, None) => ("Size against performance", "Nodes".to_owned()),
    };
    let point = |it: &Tested| {
        let second = it.objectives.get(1).map(|it| it.mean);
        let across = it.unlikeness.or(second).or(it.nodes.map(|nodes| nodes as f64));
        Some((across?, it.objectives[0].mean))
    };
    let mut chart = Chart::new(title, across, label(&criteria[0]))
        .line("trade-offs", summary.front.iter().filter_map(point))
        .dots("trade-offs", summary.front.iter().filter_map(point));
    if summary.best.unlikeness.is_none() && criteria.len() == 1 {
        chart = chart.whole_x();
    }
    for other in &summary.compared {
        chart = chart.level(&other.name, other.objectives[0].mean);
    }
    point(&summary.best)
        .into_iter()
        .fold(chart, |chart, best| chart.highlight("chosen", best))
        .draw()
}

fn write_behavior(page: &mut Page, result: &PracticeResult) {
    let (source, vocabulary) = (result.best.source(), vocabulary());
    page.heading("The behavior");
    for tree in source.file().trees() {
        page.picture(
            format!("tree-{}", tree.name),
            draw_behavior(tree, &vocabulary, source.file()),
        );
    }
    if let Some(entry) = source.file().trees().next() {
        page.sentences(&tree_in_words(entry, &vocabulary, source.file()));
    }
    for behavior in [&result.best].into_iter().chain(&result.imitated).chain(&result.front) {
        let source = behavior.source();
        page.folded(format!("Source of {}", source.file_name()), |page| {
            _ = page.code(source.text())
        });
    }
}

fn progress(result: &PracticeResult, objective: usize, criterion: &Criterion) -> Picture {
    let series = |of: fn(&drillmaster_learn::Epoch) -> &Vec<f64>| {
        let values = result.generations.iter().map(move |it| criterion.signed(of(it)[objective]));
        // Trees that could not run have an absurd score.
        (1..).map(f64::from).zip(values).filter(|it| it.1.abs() < 1e20)
    };
    Chart::new(format!("By generation: {}", criterion.name), "Generation", label(criterion))
        .whole_x()
        .line("best", series(|it| &it.best))
        .line("mean", series(|it| &it.mean))
        .draw()
}
