//! Small neural networks, and what they compute. Learning, running and drawing all use this.

use std::fmt::{self, Display, Formatter};

use super::print::InParentheses;
use super::{Expr, Span};
use crate::{Unit, limits};

/// Layers of neurons. All but the last pass their sums through the hyperbolic tangent.
#[derive(Clone, Debug)]
pub struct Neural {
    /// What the first layer reads.
    pub inputs: Vec<Input>,
    /// For each neuron of each layer, its bias and then a weight for each value before the layer.
    pub layers: Vec<Vec<Vec<f64>>>,
    /// What the last layer means.
    pub output: Output,
    /// Of the word `neural`.
    pub span: Span,
}
equal_but_for_span!(Neural: inputs, layers, output);

/// `input(NUMBER, FROM, TO)` or `input(CONDITION)`
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// What is read.
    pub value: Expr,
    /// None for a condition.
    pub interval: Option<Interval>,
}

/// The values that stand for -1 and 1 in a network.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// As written, so in `unit`.
    pub from: f64,
    /// Above `from`.
    pub to: f64,
    /// Of both.
    pub unit: Unit,
}

/// The meaning of a network's last layer.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    /// `output(FROM, TO)`: its one neuron gives a number, which is kept within these.
    Within(Interval),
    /// `among(ANSWER, ...)`: each answer has a neuron, and the first with the greatest sum wins.
    Among(Vec<Expr>),
}

impl Interval {
    /// Its ends in run-time units.
    pub fn ends(self) -> (f64, f64) {
        (self.unit.to_runtime(self.from), self.unit.to_runtime(self.to))
    }
}

impl Input {
    /// The least and the greatest value that the network tells apart, in run-time units.
    pub fn ends(&self) -> (f64, f64) {
        self.interval.map_or((0.0, 1.0), Interval::ends)
    }

    /// A value as the first layer gets it. A network knows nothing beyond what it has seen, so
    /// that counts as the nearer end; unknown counts as the middle.
    pub fn scaled(&self, value: f64) -> f64 {
        let (from, to) = self.ends();
        let scaled = (2.0 * (value - from) / (to - from) - 1.0).clamp(-1.0, 1.0);
        if scaled.is_nan() { 0.0 } else { scaled }
    }
}

impl Neural {
    /// The sums of the last layer, followed by leftovers, for a value of each input.
    pub fn sums(&self, values: impl IntoIterator<Item = f64>) -> [f64; limits::PARAMETERS] {
        let mut before = [0.0; limits::PARAMETERS];
        for ((place, input), value) in before.iter_mut().zip(&self.inputs).zip(values) {
            *place = input.scaled(value);
        }
        for (index, layer) in self.layers.iter().enumerate() {
            let mut after = [0.0; limits::PARAMETERS];
            for (place, neuron) in after.iter_mut().zip(layer) {
                let sum =
                    neuron[1..].iter().zip(&before).fold(neuron[0], |sum, (w, x)| sum + w * x);
                *place = if index + 1 < self.layers.len() { sum.max(0.0) } else { sum };
            }
            before = after;
        }
        before
    }

    /// The number that it gives, in run-time units, or else the index of its answer.
    pub fn respond(&self, values: impl IntoIterator<Item = f64>) -> f64 {
        let sums = self.sums(values);
        match &self.output {
            Output::Within(interval) => {
                let (from, to) = interval.ends();
                from + (to - from) * (sums[0].clamp(-1.0, 1.0) + 1.0) / 2.0
            }
            Output::Among(answers) => {
                let greater = |best: usize, next| if sums[next] > sums[best] { next } else { best };
                (0..answers.len()).fold(0, greater) as f64
            }
        }
    }

    /// The number of its biases and weights.
    pub fn size(&self) -> usize {
        self.layers.iter().flatten().map(Vec::len).sum()
    }
}

impl Display for Interval {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{}, {}", Expr::number(self.from, self.unit), Expr::number(self.to, self.unit))
    }
}

impl Display for Neural {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str("neural {\n")?;
        for Input { value, interval } in &self.inputs {
            let ends = interval.map(|interval| format!(", {interval}")).unwrap_or_default();
            writeln!(out, "  input({value}{ends})")?;
        }
        for layer in &self.layers {
            out.write_str("  layer {\n")?;
            for neuron in layer {
                let numbers = neuron.iter().map(|&weight| Expr::number(weight, Unit::NONE));
                writeln!(out, "    neuron{}", InParentheses(&Vec::from_iter(numbers)))?;
            }
            out.write_str("  }\n")?;
        }
        match &self.output {
            Output::Within(interval) => write!(out, "  output({interval})\n}}"),
            Output::Among(answers) => write!(out, "  among{}\n}}", InParentheses(answers)),
        }
    }
}
