//! Writes a reasoner that chooses among the strategies.

use drillmaster_behavior::ast::Expr;
use drillmaster_behavior::{Diagnostic, Source, Span};
use drillmaster_odds::{Goal, Ranking};
use serde::Deserialize;

use super::file::Plan;
use crate::{Behavior, Result, vocabulary};

/// What the reasoner's scores are.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Scores {
    /// Each strategy's chance to be the best.
    #[default]
    Chance,
    /// Each strategy's value for a gain, and one over that for a loss.
    Value,
}

/// A behavior in which the reasoner takes the place of one tree's body.
#[derive(Clone, Debug)]
pub(super) struct Host {
    behavior: Behavior,
    body: Span,
}

impl Host {
    /// `place` is where the analysis names the tree.
    pub(super) fn new(behavior: Behavior, tree: &str, place: Span) -> Result<Self, Diagnostic> {
        let (file, name) = (behavior.source().file(), behavior.name());
        let Some(found) = file.tree(tree) else {
            let error = Diagnostic::error(place, format!("{name} has no tree named `{tree}`"));
            let error = error.with_help("name the tree whose body the reasoner replaces");
            return Err(error.suggesting(tree, file.trees().map(|tree| &*tree.name)));
        };
        Ok(Self { body: found.root.span, behavior })
    }
}

/// The text of `reasoner.drill`.
pub(super) fn write(plan: &Plan, ranking: &Ranking) -> Result<String> {
    let meaning = match (plan.scores, plan.goal) {
        (Scores::Chance, _) => "the chance that its strategy is the best",
        (Scores::Value, Goal::Gain) => "its strategy's gain",
        (Scores::Value, Goal::Loss) => "one over its strategy's loss",
    };
    let mut node =
        format!("reasoner(pick: draw) {{\n# From `drillmaster odds`. Each score is {meaning}.\n");
    for &index in &ranking.order {
        let (strategy, value) = (&plan.strategies[index], ranking.means[index]);
        let score = match (plan.scores, plan.goal) {
            (Scores::Chance, _) => ranking.firsts[index],
            (Scores::Value, Goal::Gain) if value >= 0.0 => value,
            (Scores::Value, Goal::Loss) if value > 1e-100 => 1.0 / value,
            (Scores::Value, _) => {
                let message = format!("a value of {value} gives no score");
                return Err(plan.error(strategy.span, message, "use `scores = \"chance\"`"));
            }
        };
        let score: f64 = format!("{score:.3e}").parse().unwrap_or(score);
        let action = strategy.node.clone().unwrap_or_else(|| match plan.host {
            Some(_) => strategy.name.clone(),
            None => format!("placeholder({})", Expr::text(&*strategy.name)),
        });
        let is_long = action.contains(['\n', '#']) || action.contains("//");
        let gap = if is_long { '\n' } else { ' ' };
        node += &format!("option({score}) {{{gap}{action}{gap}}}\n");
    }
    node.push('}');
    let Some(Host { behavior, body }) = &plan.host else {
        return Ok(
            Source::parse("", format!("drill 1\n\ntree choose {{\n{node}\n}}\n")).formatted()
        );
    };
    let text = behavior.source().replace(*body, &node).formatted();
    Behavior::checked(&format!("{} with the reasoner", behavior.name()), &text, &vocabulary())?;
    Ok(text)
}
