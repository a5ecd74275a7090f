//! The report of `learn`: the validation of the result, and how the search went.

use drillmaster_behavior::ast::{ExprKind, Node};
use drillmaster_learn::validate::Unseen;
use drillmaster_learn::{Epoch, Finalist, Learned};
use drillmaster_report::{Chart, Page, Picture, Rendered, Tone, number};

use super::{Validation, amount, counted, meters, percent};
use crate::hla::ExternalSummary;

/// Scores from here up mark a tree that could not be run.
const HOPELESS: f64 = 1e20;
const MOST_OBJECTIVES: usize = 12;
const MOST_LISTED: usize = 100;

/// The first behavior of `validation` is the learned one; any others are shown beside it.
pub(crate) fn learning_report(
    learned: &Learned,
    validation: &Validation,
    method: &str,
    external: Option<&ExternalSummary>,
) -> Rendered {
    let mut page = Page::new("A learned behavior")
        .subtitle(format!("From {}. Method: {method}.", validation.scope()));
    validation.write_verdict(&mut page);
    if learned.was_stopped {
        page.notice(
            Tone::Warning,
            "The search was stopped early. This is the best tree that it had found by then.",
        );
    }
    let mut figures = validation.figures();
    figures.push(("Nodes".to_owned(), number(learned.best.nodes as f64)));
    figures.push(("Trees tried".to_owned(), number(learned.evaluations as f64)));
    page.figures(&figures).paragraph(what_was_held_out(learned, validation.measured.unseen));
    external.iter().for_each(|it| _ = page.paragraph(it.to_string()));
    validation.write_findings(&mut page);
    write_search(&mut page, learned);
    page.finish()
}

fn what_was_held_out(learned: &Learned, unseen: Unseen) -> String {
    let part = match unseen {
        Unseen::Pairs => "The pairs that the experiment holds out were".to_owned(),
        Unseen::Stretches => {
            format!("Every fourth stretch of {} s was", number(learned.split.seconds()))
        }
        Unseen::All | Unseen::Nothing => {
            return "Nothing was held out, so every error here is on the data that the tree was fitted to, and flatters it. For a fair test, use “drillmaster score” on another recording.".to_owned();
        }
    };
    let before = learned.unrefined.as_ref().and_then(|it| it.score.held_out_error());
    let refit = match (before, learned.best.score.held_out_error()) {
        (Some(before), Some(after)) if learned.is_refitted => format!(
            ", and the thresholds had a last fit to it (the search's held-out score was {} before refinement and is now {})",
            amount(before),
            amount(after),
        ),
        _ if learned.is_refitted => ", and the thresholds had a last fit to it".to_owned(),
        _ => String::new(),
    };
    format!(
        "{part} held out of the search. That data also chose the winner among the finalists{refit}, so the held-out error is somewhat hopeful. For a clean test, use “drillmaster score” on another recording."
    )
}

fn write_search(page: &mut Page, learned: &Learned) {
    let fitness = &learned.objectives[..learned.objectives.len().saturating_sub(1)];
    page.heading("The search").paragraph(format!(
        "It ran {} in closed loop, for {} in all. Its score is the mean over the ticks of {}; less is better. The built-in objectives are squared differences, so scores are not in meters.",
        counted(learned.evaluations, "tree"),
        counted(learned.simulated_ticks as usize, "tick"),
        match fitness {
            [only] => format!("the objective “{only}”"),
            _ => format!("{} objectives, averaged", fitness.len()),
        },
    ));
    let mut facts =
        vec![format!("The noise on the subjects' positions is about {}.", meters(learned.noise))];
    facts.extend(learned.agreement.map(|share| {
        format!(
            "Before any refinement, the tree that was induced from the recordings agreed with {} of the held-out decisions.",
            percent(share)
        )
    }));
    page.list(facts);
    let stages = learned.unrefined.iter().map(|it| ("Before refinement", it));
    let row = |(stage, finalist): (&str, &Finalist)| {
        [stage.to_owned()].into_iter().chain(cells(finalist))
    };
    page.table([""].into_iter().chain(COLUMNS), stages.chain([("Result", &learned.best)]).map(row));

    page.picture("trade-off", trade_off(learned));
    let objectives = learned.objectives.iter().enumerate();
    let drawn = objectives.filter(|&(index, _)| index < MOST_OBJECTIVES || index == fitness.len());
    page.pictures(drawn.map(|(index, name)| {
        (format!("fitness-{}", index + 1), progress(learned, index, name, index == fitness.len()))
    }));
    page.folded("The trade-offs, as saved in front/", |page| list(page, &learned.front, learned));
    let population =
        format!("The final population of {}", counted(learned.population.len(), "tree"));
    page.folded(population, |page| list(page, &learned.population, learned));
}

const COLUMNS: [&str; 3] = ["Nodes", "Training score", "Held-out score"];

fn cells(finalist: &Finalist) -> [String; 3] {
    let held_out = finalist.score.held_out_error().unwrap_or(f64::NAN);
    [finalist.nodes as f64, finalist.score.training_error(), held_out].map(shown).map(amount)
}

/// NaN for the score of a tree that could not be run, and zero for one that only rounding gives.
fn shown(score: f64) -> f64 {
    if score < HOPELESS { (score * 1e9).round() / 1e9 } else { f64::NAN }
}

fn list(page: &mut Page, finalists: &[Finalist], learned: &Learned) {
    let finalists = &finalists[..finalists.len().min(MOST_LISTED)];
    let row = |finalist: &Finalist| {
        let trees: Vec<_> =
            finalist.file.trees().map(|tree| rounded(&tree.root).to_string()).collect();
        let text = trees.join(" / ").split_whitespace().collect::<Vec<_>>().join(" ");
        cells(finalist).into_iter().chain([text])
    };
    let best = &learned.best;
    let chosen = finalists.iter().position(|it| (it.nodes, &it.score) == (best.nodes, &best.score));
    page.table_with_emphasis(
        COLUMNS.into_iter().chain(["Tree"]),
        finalists.iter().map(row),
        chosen,
    );
}

/// With four significant digits, to fit a table.
fn rounded(node: &Node) -> Node {
    let mut node = node.clone();
    node.visit_mut(&mut |expr| {
        if let ExprKind::Number { value, .. } = &mut expr.kind {
            *value = format!("{value:.3e}").parse().unwrap_or(*value);
        }
    });
    node
}

fn trade_off(learned: &Learned) -> Picture {
    let training = |it: &Finalist| (it.nodes as f64, shown(it.score.training_error()));
    let held_out = |it: &Finalist| Some((it.nodes as f64, shown(it.score.held_out_error()?)));
    let mut chart = Chart::new("Size against error", "Nodes", "Score")
        .log_y()
        .whole_x()
        .dots("final population", learned.population.iter().map(training))
        .steps("best of each size", learned.front.iter().map(training))
        .dots("best of each size", learned.front.iter().map(training));
    if held_out(&learned.best).is_some() {
        chart = chart.dots("the same, on held-out data", learned.front.iter().filter_map(held_out));
    }
    chart.highlight("chosen", training(&learned.best)).draw()
}

fn progress(learned: &Learned, objective: usize, name: &str, is_size: bool) -> Picture {
    let series = |of: fn(&Epoch) -> &Vec<f64>| {
        let epochs = learned.epochs.iter().enumerate();
        epochs.map(move |(number, epoch)| (number as f64, shown(of(epoch)[objective])))
    };
    let chart = match is_size {
        true => Chart::new("Size by epoch", "Epoch", "Nodes"),
        false => Chart::new(format!("Fitness by epoch: {name}"), "Epoch", "Score").log_y(),
    };
    (chart.whole_x().line("best", series(|epoch| &epoch.best)))
        .line("mean", series(|epoch| &epoch.mean))
        .line("worst", series(|epoch| &epoch.worst))
        .draw()
}
