//! A decision tree, and how it is written in the behavior language.

use drillmaster_behavior::ast::{Argument, BinaryOperator, Decision, Expr, UnaryOperator};
use drillmaster_behavior::{Type, Unit};

use super::{Answers, Column, Examples, growing, pruning};
use crate::numeric::to_digits;

#[derive(Clone, Debug)]
pub(super) struct Tree {
    /// Parents first. Rows that pass a node's test go on to the node right after it.
    pub(super) nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    /// The commonest class or the mean number of its rows.
    pub(super) answer: f64,
    /// Its rows by class; empty for numbers.
    pub(super) counts: Vec<usize>,
    pub(super) rows: usize,
    pub(super) draws: bool,
    /// The loss on its rows if it is a leaf.
    pub(super) risk: f64,
    /// With the node for the rows that fail.
    pub(super) split: Option<(Test, usize)>,
}

/// A condition on one input. An unknown value fails all of them, as it does in a behavior.
#[derive(Clone, Copy, Debug)]
pub(super) enum Test {
    Below(usize, f64),
    AtLeast(usize, f64),
    Is(usize, f64),
    Known(usize),
}

impl Test {
    pub(super) fn value(self, examples: &Examples, row: usize) -> f64 {
        let (Self::Below(at, _) | Self::AtLeast(at, _) | Self::Is(at, _) | Self::Known(at)) = self;
        examples.inputs[at].values[row]
    }

    pub(super) fn holds(self, examples: &Examples, row: usize) -> bool {
        let value = self.value(examples, row);
        match self {
            Self::Below(_, threshold) => value < threshold,
            Self::AtLeast(_, threshold) => value >= threshold,
            Self::Is(_, wanted) => value == wanted,
            Self::Known(_) => !value.is_nan(),
        }
    }

    pub(super) fn expr(self, examples: &Examples) -> Expr {
        let (at, operator, value) = match self {
            Self::Below(at, threshold) => (at, BinaryOperator::Less, threshold),
            Self::AtLeast(at, threshold) => (at, BinaryOperator::GreaterOrEqual, threshold),
            Self::Is(at, wanted) => (at, BinaryOperator::Equal, wanted),
            Self::Known(at) => {
                let input = examples.inputs[at].expr.clone();
                return Expr::call("known", vec![Argument::positional(input)]);
            }
        };
        let Column { expr, ty, .. } = &examples.inputs[at];
        let other = match ty {
            Type::Number(dimension) => Expr::number(value, *dimension),
            Type::Choice(names) => Expr::name(names[value as usize].clone()),
            _ => return expr.clone(),
        };
        Expr::binary(operator, expr.clone(), other)
    }

    /// A condition that holds exactly where this one fails, if that reads as easily.
    fn opposite(self, examples: &Examples) -> Option<Expr> {
        let Self::Is(at, _) = self else { return None };
        let Column { expr, ty, .. } = &examples.inputs[at];
        (*ty == Type::Bool && expr.as_call().is_some())
            .then(|| Expr::unary(UnaryOperator::Not, expr.clone()))
    }
}

impl Node {
    /// How wrong it is about a row: the squared error of a number or of the shares that it draws
    /// with, and else 0 or 1.
    pub(super) fn loss(&self, label: f64) -> f64 {
        if self.counts.is_empty() {
            return (label - self.answer) * (label - self.answer);
        } else if !self.draws {
            return f64::from(label != self.answer);
        }
        let error = |(class, &count): (usize, &usize)| {
            count as f64 / self.rows as f64 - f64::from(class as f64 == label)
        };
        self.counts.iter().enumerate().map(error).map(|error| error * error).sum()
    }
}

impl Tree {
    pub(super) fn learn(
        examples: &Examples,
        rows: &[usize],
        depth: usize,
        prunes: bool,
        draws: bool,
    ) -> Self {
        let nodes = growing::grow(examples, rows, depth, draws);
        let price = match prunes && nodes.len() > 1 {
            true => pruning::fair_price(examples, rows, depth, draws),
            false => 0,
        };
        pruning::pruned(&nodes, price)
    }

    pub(super) fn leaf_of(&self, examples: &Examples, row: usize) -> &Node {
        let mut index = 0;
        while let Some((test, no)) = self.nodes[index].split {
            index = if test.holds(examples, row) { index + 1 } else { no };
        }
        &self.nodes[index]
    }

    /// With the rows behind each answer, in the order written.
    pub(super) fn decision(&self, examples: &Examples) -> (Decision, Vec<usize>) {
        let mut support = Vec::new();
        (self.write(0, examples, &mut support), support)
    }

    fn write(&self, mut index: usize, examples: &Examples, support: &mut Vec<usize>) -> Decision {
        let mut branches = Vec::new();
        while let Some((test, no)) = self.nodes[index].split {
            // Settling the plain case first keeps the text flat.
            let is_leaf = |index: usize| self.nodes[index].split.is_none();
            let opposite = test.opposite(examples).filter(|_| is_leaf(no) && !is_leaf(index + 1));
            let (then, otherwise) =
                if opposite.is_some() { (no, index + 1) } else { (index + 1, no) };
            let condition = opposite.unwrap_or_else(|| test.expr(examples));
            branches.push((condition, self.write(then, examples, support)));
            index = otherwise;
        }
        let last = write_leaf(&self.nodes[index], &examples.answers, support);
        if branches.is_empty() { last } else { Decision::If(branches, last.into()) }
    }
}

fn write_leaf(leaf: &Node, answers: &Answers, support: &mut Vec<usize>) -> Decision {
    let seen = Vec::from_iter(leaf.counts.iter().copied().enumerate().filter(|it| it.1 > 0));
    let answer = |label: f64| {
        Decision::Answer(match answers {
            Answers::Among(answers) => answers[label as usize].clone(),
            Answers::Number(dimension) => Expr::number(label, *dimension),
        })
    };
    if !leaf.draws || seen.len() < 2 {
        support.push(leaf.rows);
        return answer(leaf.answer);
    }
    support.extend(seen.iter().map(|it| it.1));
    let percent = Unit::parse("%").expect("percent is a unit");
    let share = |count: usize| to_digits(100.0 * count as f64 / leaf.rows as f64, 3);
    let branch = |(class, count)| (Expr::number(share(count), percent), answer(class as f64));
    Decision::Chance(seen.into_iter().map(branch).collect())
}
