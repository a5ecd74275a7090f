//! All the results for one payoff, and their summary.

use std::fmt;

use drillmaster_behavior::Span;
use drillmaster_odds::{
    Estimate, Evidence, Extreme, Goal, Polynomial, Prior, Range, Ranking, Share, Survey,
    Undetermined, bounds_over, highest, lowest, tropical_form,
};
use drillmaster_report::number;
use serde_json::{Map, Value, json};

use super::file::{Plan, Strategy};
use super::{Stored, reasoner, report};
use crate::{Result, ResultFolder};

/// What [`Odds`](super::Odds) found.
#[derive(Clone, Debug)]
pub(crate) struct Analysis {
    pub(super) plan: Plan,
    stored: Option<Stored>,
    seed: u64,
    pub(super) estimate: Option<Estimate>,
    /// `A`.
    pub(super) values: Vec<Polynomial>,
    /// `A·X`.
    pub(super) payoff: Polynomial,
    pub(super) ranking: Ranking,
    pub(super) best: Extreme,
    pub(super) worst: Extreme,
    /// The least favorable payoff that still counts as favorable.
    pub(super) threshold: f64,
    pub(super) survey: Survey,
    /// The text of `reasoner.drill`.
    pub(super) reasoner: String,
}

impl Analysis {
    pub(super) fn new(plan: Plan, stored: Option<Stored>, seed: u64) -> Result<Self> {
        let estimate = stored.as_ref().map(|it| estimate(&plan, &it.evidence)).transpose()?;
        let (mut values, mut payoff) =
            (Vec::new(), Polynomial::constant(0.0, plan.variables.len()));
        for (index, strategy) in plan.strategies.iter().enumerate() {
            let value = match (&estimate, &strategy.value) {
                (Some(it), _) => Polynomial::constant(it.values[index], plan.variables.len()),
                (None, Some(value)) => value.clone(),
                (None, None) => {
                    let help = "give it a `value`, or name runs to estimate one from";
                    return Err(plan.error(strategy.span, "this strategy has no value", help));
                }
            };
            payoff = (value.times(&strategy.emphasis).and_then(|part| payoff.plus(&part)))
                .map_err(|limit| plan.error(strategy.span, limit, "simplify the payoff"))?;
            values.push(value);
        }
        if !payoff.magnitude(&plan.space).is_finite() {
            return Err(plan.error(Span::default(), "the payoff overflows", "use larger units"));
        }
        let (high, low) = (highest(&payoff, &plan.space), lowest(&payoff, &plan.space));
        let (best, worst) = if plan.goal == Goal::Gain { (high, low) } else { (low, high) };
        let ranking = Ranking::new(&values, estimate.as_ref(), &plan.space, plan.goal, seed);
        Ok(Self {
            threshold: plan.favorable.unwrap_or(best.payoff.midpoint(worst.payoff)),
            survey: Survey::new(&payoff, &plan.space, plan.points, seed),
            reasoner: reasoner::write(&plan, &ranking)?,
            plan,
            stored,
            seed,
            estimate,
            values,
            payoff,
            ranking,
            best,
            worst,
        })
    }

    /// The contents of `summary.json`.
    pub(crate) fn summary(&self) -> Value {
        let (plan, names) = (&self.plan, self.plan.names());
        let by_name =
            |values: Vec<Value>| Map::from_iter(plan.variables.iter().cloned().zip(values));
        let extreme = |it: &Extreme| {
            let emphasis: Vec<f64> =
                plan.strategies.iter().map(|of| of.emphasis.at(&it.at)).collect();
            let at = by_name(it.at.iter().map(|&x| x.into()).collect());
            json!({ "payoff": it.payoff, "gap": it.gap, "at": at, "emphasis": emphasis })
        };
        let name = |index: usize| &plan.strategies[index].name;
        let strategies = (0..plan.strategies.len()).map(|index| {
            json!({
                "name": name(index),
                "value": self.ranking.means[index],
                "error": self.estimate.as_ref().map(|it| it.errors[index]),
                "chance_best": self.ranking.firsts[index],
            })
        });
        let terms = self.payoff.terms().iter().zip(&self.survey.dominance).map(|(term, region)| {
            json!({
                "term": term.text(&names),
                "form": tropical_form(term, &names),
                "dominates": region.share,
                "extent": by_name(region.extent.iter().map(|range| json!(range)).collect()),
            })
        });
        let edges = self.ranking.edges.iter().map(|&(a, b)| [name(a), name(b)]);
        json!({
            "version": 1,
            "name": plan.name,
            "goal": plan.goal,
            "seed": self.seed,
            "points": plan.points,
            "runs": self.runs(),
            "payoff": self.payoff.text(&names),
            "mean": self.payoff.mean(&plan.space),
            "strategies": strategies.collect::<Value>(),
            "ranking": self.ranking.order.iter().map(|&index| name(index)).collect::<Vec<_>>(),
            "clearly_better": edges.collect::<Vec<_>>(),
            "best": extreme(&self.best),
            "worst": extreme(&self.worst),
            "threshold": self.threshold,
            "favorable": self.favorable(),
            "tropical": { "bounds": self.bounds(), "terms": terms.collect::<Value>() },
        })
    }

    /// Adds `summary.json`, `reasoner.drill`, `report.html` and its pictures, and `evidence.json`
    /// if there were runs.
    pub(crate) fn add_to(&self, folder: &mut ResultFolder) {
        folder.add("summary.json", format!("{:#}\n", self.summary()));
        folder.add("reasoner.drill", self.reasoner.as_str());
        if let Some(stored) = &self.stored {
            folder.add("evidence.json", format!("{}\n", json!(stored)));
        }
        let page = report::page(self).finish();
        folder.add("report.html", page.html);
        for (name, svg) in page.pictures {
            folder.add(name, svg);
        }
        folder.supersede("", "odds-");
    }

    pub(super) fn runs(&self) -> f64 {
        self.stored.as_ref().map_or(0.0, |stored| stored.evidence.runs())
    }

    pub(super) fn favorable(&self) -> Share {
        self.survey.favorable(self.plan.goal, self.threshold)
    }

    pub(super) fn bounds(&self) -> Range {
        bounds_over(&self.payoff, &self.plan.space)
    }

    /// As in "at least 3".
    pub(super) fn favorable_text(&self) -> String {
        let side = if self.plan.goal == Goal::Gain { "at least" } else { "at most" };
        format!("{side} {}", number(self.threshold))
    }

    /// A strategy's value with its error, and its chance to be the best.
    pub(super) fn standing(&self, index: usize) -> String {
        let value = number(self.ranking.means[index]);
        let value = match (&self.estimate, self.values[index].as_number()) {
            (Some(estimate), _) => format!("{value} ± {}", number(estimate.errors[index])),
            (None, Some(_)) => value,
            (None, None) => format!("{value} on average"),
        };
        format!("{value}; best in {} of draws", percent(self.ranking.firsts[index]))
    }

    /// What to tell the reader if a search ended before it had made sure.
    pub(super) fn doubt(&self) -> Option<String> {
        let gap = self.best.gap.max(self.worst.gap);
        (gap > 1e-6 * (self.best.payoff - self.worst.payoff).abs()).then(|| {
            format!(
                "The search stopped early: the true extremes may lie up to {} beyond these.",
                number(gap)
            )
        })
    }
}

fn estimate(plan: &Plan, evidence: &Evidence) -> Result<Estimate> {
    let prior = |strategy: &Strategy| match strategy.value.as_ref().map(Polynomial::as_number) {
        Some(None) => {
            let help = "move its variables from `value` to `emphasis`";
            Err(plan.error(strategy.span, "runs can only estimate a value that is a number", help))
        }
        value => Ok(value.flatten().map(|value| Prior { value, weight: strategy.weight })),
    };
    let priors = plan.strategies.iter().map(prior).collect::<Result<Vec<_>>>()?;
    evidence.estimate(&priors).map_err(|cause| match cause {
        Undetermined::Strategy(index) => plan.error(
            plan.strategies[index].span,
            "the runs never use this strategy, or only in step with others",
            "add runs of it alone, or give it a `value`",
        ),
        Undetermined::Scatter => plan.error(
            Span::default(),
            "there are too few runs to tell luck from merit",
            "give more runs than there are strategies",
        ),
    })
}

pub(super) fn percent(share: f64) -> String {
    format!("{}%", number(100.0 * share))
}

impl fmt::Display for Analysis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.plan.names();
        let goal = if self.plan.goal == Goal::Gain { "Gain" } else { "Loss" };
        writeln!(out, "{goal}: {}", self.payoff.text(&names))?;
        for (place, &index) in self.ranking.order.iter().enumerate() {
            let name = &self.plan.strategies[index].name;
            writeln!(out, "  {}. {name}: {}", place + 1, self.standing(index))?;
        }
        for (label, extreme) in [("Best", &self.best), ("Worst", &self.worst)] {
            let at =
                names.iter().zip(&extreme.at).map(|(name, &x)| format!("{name} = {}", number(x)));
            writeln!(
                out,
                "{label}: {} at {}",
                number(extreme.payoff),
                at.collect::<Vec<_>>().join(", ")
            )?;
        }
        self.doubt().iter().try_for_each(|doubt| writeln!(out, "{doubt}"))?;
        let (Share { share, interval, .. }, bounds) = (self.favorable(), self.bounds());
        let [share, low, high] = [share, interval.low, interval.high].map(percent);
        let rule = self.favorable_text();
        writeln!(out, "Favorable ({rule}): {share} of the space (95% interval {low} to {high})")?;
        writeln!(out, "Tropical bounds: {} to {}", number(bounds.low), number(bounds.high))
    }
}
