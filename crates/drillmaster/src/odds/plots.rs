//! The charts of an analysis.

use drillmaster_odds::{Goal, Range, Space, bounds_at, dominant_term};
use drillmaster_report::{Chart, Picture};

use super::Analysis;

/// Points along each side of a plane.
const GRID: u8 = 31;
/// The palette has this many colors, less one for all other terms.
const NAMED_TERMS: usize = 6;

fn fractions(steps: u8) -> impl Iterator<Item = f64> + Clone {
    (0..=steps).map(move |step| f64::from(step) / f64::from(steps))
}

/// The payoff and its tropical bounds on the straight way from the worst point to the best.
pub(super) fn worst_to_best(analysis: &Analysis) -> Picture {
    let Analysis { payoff, best, worst, .. } = analysis;
    let along = |height: &dyn Fn(&[f64]) -> f64| -> Vec<(f64, f64)> {
        let point = |t: f64| worst.at.iter().zip(&best.at).map(|(a, b)| a + t * (b - a)).collect();
        fractions(200)
            .map(|t| (t, point(t)))
            .map(|(t, at): (_, Vec<f64>)| (t, height(&at)))
            .collect()
    };
    Chart::new("From the worst emphasis to the best", "Share of the way", "Payoff")
        .line("payoff", along(&|at| payoff.at(at)))
        .dashed("tropical bounds", along(&|at| bounds_at(payoff, at).low))
        .dashed("tropical bounds", along(&|at| bounds_at(payoff, at).high))
        .level("favorable", analysis.threshold)
        .draw()
}

/// Equation 4 for every threshold.
pub(super) fn shares(analysis: &Analysis) -> Picture {
    let Analysis { plan, survey, best, worst, threshold, .. } = analysis;
    let point = |payoff: f64| (payoff, 100.0 * survey.favorable(plan.goal, payoff).share);
    let side = if plan.goal == Goal::Gain { "At least" } else { "At most" };
    Chart::new(
        "The favorable share, by threshold",
        format!("{side} this payoff"),
        "Share of the space (%)",
    )
    .line("", fractions(200).map(|t| point(worst.payoff + t * (best.payoff - worst.payoff))))
    .highlight(analysis.favorable_text(), point(*threshold))
    .draw()
}

/// A flat cut through the space, along two variables.
pub(super) struct Plane<'a> {
    analysis: &'a Analysis,
    axes: [usize; 2],
    points: Vec<Vec<f64>>,
    /// Where the other variables are.
    pub note: String,
}

impl<'a> Plane<'a> {
    /// There is none if fewer than two variables are free.
    pub(super) fn of(analysis: &'a Analysis) -> Option<Self> {
        let Analysis { plan, ranking, .. } = analysis;
        let grid = fractions(GRID - 1).flat_map(|s| fractions(GRID - 1).map(move |t| (s, t)));
        let (axes, points, note) = match &plan.space {
            Space::Ranges(ranges) => {
                let mut free = (0..ranges.len()).filter(|&index| ranges[index].width() > 0.0);
                let [a, b] = [free.next()?, free.next()?];
                let point = |(s, t)| {
                    let mut point: Vec<f64> = ranges.iter().map(|it| Range::at(*it, 0.5)).collect();
                    (point[a], point[b]) = (ranges[a].at(s), ranges[b].at(t));
                    point
                };
                let note = "In the maps, any further variables are in the middle of their ranges.";
                ([a, b], grid.map(point).collect(), note)
            }
            &Space::Shares(count) if count > 2 => {
                let [a, b] = [ranking.order[0], ranking.order[1]];
                let point = |(s, t): (f64, f64)| {
                    let mut point = vec![(1.0 - s - t).max(0.0) / (count - 2) as f64; count];
                    (point[a], point[b]) = (s, t);
                    point
                };
                let note =
                    "In the maps, the other strategies share the rest of the emphasis evenly.";
                ([a, b], grid.filter(|(s, t)| s + t < 1.001).map(point).collect(), note)
            }
            Space::Shares(_) => return None,
        };
        Some(Self { analysis, axes, points, note: note.to_owned() })
    }

    pub(super) fn favorable(&self) -> Picture {
        let Analysis { plan, payoff, threshold, .. } = self.analysis;
        let is_short = |at: &[f64]| plan.goal.merit(payoff.at(at)) < plan.goal.merit(*threshold);
        let labels = ["favorable", "unfavorable"].map(str::to_owned);
        self.draw("Where the payoff is favorable", &labels, |at| usize::from(is_short(at)))
    }

    pub(super) fn dominance(&self) -> Picture {
        let Analysis { plan, payoff, survey, .. } = self.analysis;
        let share = |term: usize| survey.dominance[term].share.share;
        let mut terms: Vec<usize> = (0..payoff.terms().len()).collect();
        terms.sort_by(|&a, &b| share(b).total_cmp(&share(a)));
        terms.truncate(NAMED_TERMS);
        let named = terms.iter().map(|&term| payoff.terms()[term].text(&plan.names()));
        let labels: Vec<String> = named.chain(["other terms".to_owned()]).collect();
        self.draw("Which term dominates", &labels, |at| {
            let dominant = dominant_term(payoff, at);
            terms.iter().position(|&term| Some(term) == dominant).unwrap_or(terms.len())
        })
    }

    fn draw(&self, title: &str, labels: &[String], label_of: impl Fn(&[f64]) -> usize) -> Picture {
        let ([a, b], names) = (self.axes, &self.analysis.plan.variables);
        let mut chart = Chart::new(title, &names[a], &names[b]);
        for (index, label) in labels.iter().enumerate() {
            let points = self.points.iter().filter(|at| label_of(at) == index);
            let dots: Vec<_> = points.map(|at| (at[a], at[b])).collect();
            if !dots.is_empty() {
                chart = chart.dots(label, dots);
            }
        }
        chart.draw()
    }
}
