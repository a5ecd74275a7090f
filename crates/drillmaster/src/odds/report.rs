//! The `report.html` of an analysis.

use drillmaster_odds::{CLEAR, Dominance, Goal, Range, Share, Term, tropical_form};
use drillmaster_report::{Page, Picture, Tone, draw_ranking, number};

use super::Analysis;
use super::analysis::percent;
use super::plots::{self, Plane};

pub(super) fn page(analysis: &Analysis) -> Page {
    let Analysis { plan, best, worst, .. } = analysis;
    let (names, plane) = (plan.names(), Plane::of(analysis));
    let aim = if plan.goal == Goal::Gain { "A gain to maximize" } else { "A loss to minimize" };
    let mut page = Page::new(&plan.name).subtitle(match analysis.estimate {
        Some(_) => {
            format!("{aim}: {}, estimated from {} runs", plan.outcome.text, number(analysis.runs()))
        }
        None => aim.to_owned(),
    });
    if let Some(doubt) = analysis.doubt() {
        page.notice(Tone::Warning, doubt);
    }
    let Share { share, error, interval } = analysis.favorable();
    page.figures(&[
        ("First strategy", plan.strategies[analysis.ranking.order[0]].name.clone()),
        ("Best payoff", number(best.payoff)),
        ("Worst payoff", number(worst.payoff)),
        ("Favorable share", percent(share)),
    ]);
    page.code(format!("payoff = {}", analysis.payoff.text(&names)));

    page.heading("Ranking").paragraph(format!(
        "Strategies are ranked by their value, the payoff for one unit of emphasis. An arrow leads \
         to one that is worse in at least {} of the draws; where no arrows lead from one strategy \
         to another, their order is not settled.",
        percent(CLEAR)
    ));
    page.picture("odds-ranking", ranking(analysis));

    page.heading("Best and worst emphasis");
    let rows = plan.space.ranges().into_iter().enumerate().map(|(index, range)| {
        let numbers = [range.low, range.high, best.at[index], worst.at[index]].map(number);
        [names[index].to_owned()].into_iter().chain(numbers)
    });
    page.table(["Variable", "From", "To", "Best", "Worst"], rows);
    page.picture("odds-payoff", plots::worst_to_best(analysis));

    page.heading("The favorable share").paragraph(format!(
        "The payoff is {} at {} of {} random points, with a standard error of {}. The 95% \
         interval for the whole space is {} to {}.",
        analysis.favorable_text(),
        percent(share),
        number(plan.points as f64),
        percent(error),
        percent(interval.low),
        percent(interval.high),
    ));
    let map = plane.as_ref().map(|plane| ("odds-favorable", plane.favorable()));
    page.pictures([("odds-shares", plots::shares(analysis))].into_iter().chain(map));
    if let Some(plane) = plane.as_ref().filter(|_| names.len() > 2) {
        page.paragraph(&plane.note);
    }

    tropical(&mut page, analysis);
    if let Some(plane) = &plane {
        page.picture("odds-dominance", plane.dominance());
    }
    page.heading("The reasoner").link("reasoner.drill", "reasoner.drill");
    page.folded("Its text", |page| _ = page.code(&analysis.reasoner));
    page
}

fn ranking(analysis: &Analysis) -> Picture {
    let order = &analysis.ranking.order;
    let entry = |(place, &index): (usize, &usize)| {
        let name = &analysis.plan.strategies[index].name;
        (format!("{}. {name}", place + 1), analysis.standing(index))
    };
    let place = |index| order.iter().take_while(|&&other| other != index).count();
    let entries: Vec<_> = order.iter().enumerate().map(entry).collect();
    let edges: Vec<_> = analysis.ranking.edges.iter().map(|&(a, b)| (place(a), place(b))).collect();
    draw_ranking("The strategies, best first", &entries, &edges)
}

fn tropical(page: &mut Page, analysis: &Analysis) {
    let (names, bounds) = (analysis.plan.names(), analysis.bounds());
    page.heading("The tropical form").paragraph(format!(
        "A term dominates where its form is the greatest of those below. From the largest terms \
         alone, the payoff must lie between {} and {}.",
        number(bounds.low),
        number(bounds.high)
    ));
    let ranges = analysis.plan.space.ranges();
    let row = |(term, region): (&Term, &Dominance)| {
        let spans = names.iter().zip(&region.extent).zip(&ranges);
        let limits = spans.filter_map(|((name, extent), whole)| limits(name, *extent, *whole));
        let limits = limits.collect::<Vec<_>>().join(", ");
        [term.text(&names), tropical_form(term, &names), percent(region.share.share), limits]
    };
    let rows = analysis.payoff.terms().iter().zip(&analysis.survey.dominance).map(row);
    page.table(["Term", "Form", "Dominates in", "Seen only with"], rows);
}

/// Those ends of `extent` that stop short of the variable's whole range.
fn limits(name: &str, extent: Range, whole: Range) -> Option<String> {
    let (low, high) = (number(extent.low), number(extent.high));
    match (extent.low > whole.at(0.03), extent.high < whole.at(0.97)) {
        (true, true) => Some(format!("{low} ≤ {name} ≤ {high}")),
        (true, false) => Some(format!("{name} ≥ {low}")),
        (false, true) => Some(format!("{name} ≤ {high}")),
        (false, false) => None,
    }
}
