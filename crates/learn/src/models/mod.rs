//! Decision trees and small neural networks, learned from a table of examples.
//!
//! [`Examples::fit`] gives a model in the behavior language, and [`Examples::foresee`] what models
//! make of rows that they have not seen. Nothing here knows where the table came from.

mod growing;
mod network;
mod perceptron;
mod pruning;
mod tree;

use drillmaster_behavior::ast::{Decision, Expr};
use drillmaster_behavior::{Dimension, Type};

use self::network::Network;
pub use self::perceptron::Perceptron;
use self::tree::Tree;
use crate::error::{LearnError, Result};
use crate::numeric::to_digits;

/// The parts into which rows are dealt, so that each can be held out in turn.
pub const FOLDS: usize = 4;
/// Neighboring rows of a recording are nearly copies, so folds are made of this many stretches.
const STRETCHES: usize = 5 * FOLDS;

/// Something that a model may read, with its value in each row. NaN is unknown.
#[derive(Clone, Debug)]
pub struct Column {
    /// How a behavior reads it.
    pub expr: Expr,
    /// A number, a condition or a choice.
    pub ty: Type,
    /// One for each row.
    pub values: Vec<f64>,
}

/// What a model can answer.
#[derive(Clone, Debug)]
pub enum Answers {
    /// One of these. A label is its index.
    Among(Vec<Expr>),
    /// Any quantity of this kind.
    Number(Dimension),
}

/// Rows of inputs, each with the right answer, in order of time.
#[derive(Clone, Debug)]
pub struct Examples {
    /// Of two that explain the labels equally well, a tree takes the earlier.
    pub inputs: Vec<Column>,
    /// One for each row; all finite.
    pub labels: Vec<f64>,
    /// What the labels stand for.
    pub answers: Answers,
}

/// A kind of model, and its settings.
#[derive(Clone, Debug, PartialEq)]
pub enum Learner {
    /// A decision tree.
    Tree {
        /// The most conditions on the way to an answer.
        depth: usize,
        /// Whether branches that do not help on unseen rows are cut off.
        prunes: bool,
        /// Whether a leaf draws among the answers that it saw, rather than give the commonest.
        draws: bool,
    },
    /// A neural network.
    Network {
        /// The neurons of each layer but the last.
        hidden: Vec<usize>,
        /// Corrections of the weights, each from a few rows.
        steps: usize,
    },
}

/// A learned model.
#[derive(Clone, Debug)]
pub struct Fitted {
    /// The body of the model.
    pub decision: Decision,
    /// For each answer of a tree in the order written, the rows that had it.
    pub support: Vec<usize>,
    /// For each input of a network, its median.
    pub usual: Vec<f64>,
    form: Form,
}

#[derive(Clone, Debug)]
enum Form {
    Tree(Tree),
    Network(Network),
}

impl Examples {
    /// Learns from some of the rows. Labels that never vary, or inputs that never do, give a model
    /// with one answer.
    pub fn fit(&self, learner: &Learner, rows: &[usize], seed: u64) -> Result<Fitted> {
        if rows.is_empty() {
            return Err(LearnError::Input("there are no rows to learn from".into()));
        }
        let tree = match *learner {
            Learner::Tree { depth, prunes, draws } => Tree::learn(self, rows, depth, prunes, draws),
            Learner::Network { ref hidden, steps } => {
                if let Some(network) = Network::learn(self, rows, hidden, steps, seed)? {
                    let (decision, usual) = (network.decision(), network.medians(self, rows));
                    let form = Form::Network(network);
                    return Ok(Fitted { decision, support: Vec::new(), usual, form });
                }
                Tree::learn(self, rows, 0, false, false)
            }
        };
        let (decision, support) = tree.decision(self);
        Ok(Fitted { decision, support, usual: Vec::new(), form: Form::Tree(tree) })
    }

    /// For each of the rows, the answer of a model that learned from the other [`folds`]. It is NaN
    /// where there are no other rows.
    pub fn foresee(&self, learner: &Learner, rows: &[usize], seed: u64) -> Result<Vec<f64>> {
        let mut answers = vec![f64::NAN; rows.len()];
        for (learned, places) in deal(rows) {
            let fitted = self.fit(learner, &learned, seed)?;
            places.into_iter().for_each(|at| answers[at] = fitted.answer(self, rows[at]));
        }
        Ok(answers)
    }

    fn classes(&self) -> Option<usize> {
        match &self.answers {
            Answers::Among(answers) => Some(answers.len()),
            Answers::Number(_) => None,
        }
    }
}

impl Fitted {
    /// The label that it gives a row; where it would draw, the likeliest.
    pub fn answer(&self, examples: &Examples, row: usize) -> f64 {
        match &self.form {
            Form::Tree(tree) => tree.leaf_of(examples, row).answer,
            Form::Network(network) => network.answer(examples, row),
        }
    }
}

/// The fold of each of so many rows.
pub fn folds(count: usize) -> impl Iterator<Item = usize> + Clone {
    (0..count).map(move |at| at * STRETCHES.min(count) / count % FOLDS)
}

/// For each fold that has rows both in and outside it: the rows outside, and the places of its own.
fn deal(rows: &[usize]) -> impl Iterator<Item = (Vec<usize>, Vec<usize>)> {
    (0..FOLDS).filter_map(|held| {
        let places = || folds(rows.len()).enumerate();
        let learned = Vec::from_iter(places().filter(|it| it.1 != held).map(|it| rows[it.0]));
        let own = Vec::from_iter(places().filter(|it| it.1 == held).map(|it| it.0));
        (!learned.is_empty() && !own.is_empty()).then_some((learned, own))
    })
}

/// A learned number, to the digits that are written.
fn written(value: f64) -> f64 {
    to_digits(value, 6) + 0.0
}
